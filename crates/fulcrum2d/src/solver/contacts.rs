//! The passes over contacts.
//!
//! A contact's two points are solved together and exactly, so one pass stops a lone impact at any
//! speed. They lie along one tangent, so they share one row of friction. Within a step the gap is
//! taken to change as the rows' own velocities say, which makes it exact for a rolling wheel.

use super::rows::{Kind, Rows, SOFTNESS};
use super::{Context, Pass, Seats};
use crate::narrow_phase::Geometry;
use crate::pair::{ContactBlock, WatchBlock};
use crate::wide::{LANES, Mask, Real, Simd, Vector, Wide, WideVec, dispatch, pick, splat};

/// Finds the levers, and how fast each row opens per unit of its own impulse and of the other point's.
#[inline(always)]
fn weigh<S: Simd>(simd: S, rows: &mut Rows, geometry: &Geometry<Wide<S>>, yields: [WideVec<S>; 2], paired: Wide<S>) {
    let (normal, nearer) = (geometry.normal, geometry.gaps[1].below(geometry.gaps[0]));
    rows.normal.store(normal);
    let linear = yields[0].x + yields[1].x;
    let (mut responses, mut coupling, mut tangent_response) = ([linear; 2], linear, linear);
    for (side, yields) in yields.into_iter().enumerate() {
        let (arms, turning) = (geometry.arms[side], yields.y);
        let levers = [arms[0].perp_dot(normal), arms[1].perp_dot(normal)];
        let tangent_lever = pick(nearer, arms[1], arms[0]).dot(normal);
        responses = [responses[0] + levers[0] * levers[0] * turning, responses[1] + levers[1] * levers[1] * turning];
        coupling += levers[0] * levers[1] * turning;
        tangent_response += tangent_lever * tangent_lever * turning;
        rows.levers[side][0].store(levers[0]);
        rows.levers[side][1].store(levers[1]);
        rows.tangent_levers[side].store(tangent_lever);
        rows.yields[side].store(yields);
    }
    let masses = [responses[0].inverse(), responses[1].inverse() * paired];
    // Points that act almost as one have no useful inverse, and are solved in turn.
    let independence = -(coupling * masses[0]) * (coupling * masses[1]) + 1.0;
    let distinct = independence.over(1e-3);
    let first = pick(distinct, masses[0] / independence, masses[0]);
    rows.inverse[0].store(first);
    rows.inverse[1].store(pick(distinct, -first * (coupling * masses[1]), splat(simd, 0.0)));
    rows.coupling.store(coupling);
    rows.tangent_mass.store(tangent_response.inverse());
    for i in 0..2 {
        rows.masses[i].store(masses[i]);
        rows.give[i].store(responses[i] * SOFTNESS.yielding);
    }
}

#[inline(always)]
fn prepare<S: Simd>(
    simd: S,
    context: &Context<'_>,
    seats: Seats<'_>,
    kind: Kind,
    rows: &mut Rows,
    contact: &ContactBlock,
    watch: &WatchBlock,
) {
    let (tables, zero) = (&context.tables, splat(simd, 0.0));
    for lane in 0..LANES {
        rows.seats[0][lane] = tables.seats[watch.bodies[0][lane] as usize];
        rows.seats[1][lane] = tables.seats[watch.bodies[1][lane] as usize];
    }
    let mut yields = [contact.surface.yields[0].load(simd), contact.surface.yields[1].load(simd)];
    rows.live = yields[1].x.over(0.0).bits();
    if kind.overflow {
        rows.share_out();
        yields = [yields[0] * rows.shares[0].load(simd).inverse(), yields[1] * rows.shares[1].load(simd).inverse()];
    }

    // A contact that is yet to happen is set up at the poses that the bodies will have then.
    let manifold = contact.manifold.load(simd);
    let velocities =
        [tables.velocities.gather(simd, &watch.bodies[0]), tables.velocities.gather(simd, &watch.bodies[1])];
    let mut poses = [tables.poses.gather(simd, &watch.bodies[0]), tables.poses.gather(simd, &watch.bodies[1])];
    if manifold.time.over(0.0).any() {
        poses = [poses[0].advanced(velocities[0], manifold.time), poses[1].advanced(velocities[1], manifold.time)];
    }
    let geometry = manifold.at(poses);
    weigh(simd, rows, &geometry, yields, manifold.paired);
    (rows.friction, rows.conveyor_speed) = (contact.surface.friction, contact.surface.conveyor_speed);
    rows.friction_total.store(zero);
    if kind.anchored {
        rows.anchor.store(velocities[0]);
        rows.allowance = contact.surface.allowance;
    }

    let speeds = rows.opening(simd, velocities);
    let gaps = [geometry.gaps[0] - speeds[0] * manifold.time, geometry.gaps[1] - speeds[1] * manifold.time];
    let impulses = [contact.forces.normal[0].load(simd) * context.h, contact.forces.normal[1].load(simd) * context.h];
    for i in 0..2 {
        rows.gaps[i].store(gaps[i]);
        rows.approach[i].store(-speeds[i]);
        rows.impulses[i].store(impulses[i]);
        rows.totals[i].store(zero);
    }
    rows.allow(simd, context, kind, gaps, impulses);

    let friction = contact.forces.friction.load(simd) * context.h;
    rows.friction_impulse.store(friction);
    let moments = rows.normal_moments(simd, impulses);
    let moments = [
        moments[0] + rows.tangent_levers[0].load(simd) * friction,
        moments[1] + rows.tangent_levers[1].load(simd) * friction,
    ];
    let mut ends = rows.fetch(simd, seats, kind);
    ends.push(geometry.normal * (impulses[0] + impulses[1]) + geometry.normal.perp() * friction, moments);
    rows.rolls = contact.surface.rolling.load(simd).over(0.0).any();
    if rows.rolls {
        let rolling = contact.forces.rolling.load(simd) * context.h;
        rows.rolling = contact.surface.rolling;
        rows.rolling_impulse.store(rolling);
        ends.twist([rolling; 2]);
    }
    rows.put_back(simd, seats, kind, ends);
}

/// Friction comes first here, so that the normals have the last word before each move.
#[inline(always)]
fn solve<S: Simd>(simd: S, seats: Seats<'_>, kind: Kind, rows: &mut Rows) {
    let mut ends = rows.fetch(simd, seats, kind);
    rows.solve_friction(simd, &mut ends, rows.impulses[0].load(simd) + rows.impulses[1].load(simd));
    rows.solve_normals(simd, &mut ends, [rows.allowed[0].load(simd), rows.allowed[1].load(simd)]);
    rows.put_back(simd, seats, kind, ends);
}

#[inline(always)]
fn relax<S: Simd>(simd: S, context: &Context<'_>, seats: Seats<'_>, kind: Kind, rows: &mut Rows, elapsed: f32) {
    let mut ends = rows.fetch(simd, seats, kind);
    let gaps = rows.gaps_now(simd, seats, kind, ends.velocities, elapsed);
    let impulses =
        rows.solve_normals(simd, &mut ends, [gaps[0].floored(0.0) * context.rate, gaps[1].floored(0.0) * context.rate]);
    if elapsed < context.dt - 0.5 * context.h {
        rows.allow(simd, context, kind, gaps, impulses);
    } else {
        rows.allowed[0].store(gaps[0]);
        rows.allowed[1].store(gaps[1]);
    }
    let pressure = impulses[0] + impulses[1];

    if rows.rolls {
        let ([a, b], old) = (ends.velocities, rows.rolling_impulse.load(simd));
        let mass = (ends.yields[0].y + ends.yields[1].y).inverse();
        let rolling = (old - mass * (b.angular - a.angular)).within(rows.rolling.load(simd) * pressure);
        rows.rolling_impulse.store(rolling);
        ends.twist([rolling - old; 2]);
    }

    let friction = rows.solve_friction(simd, &mut ends, pressure);
    rows.put_back(simd, seats, kind, ends);

    rows.totals[0].store(rows.totals[0].load(simd) + impulses[0]);
    rows.totals[1].store(rows.totals[1].load(simd) + impulses[1]);
    rows.friction_total.store(rows.friction_total.load(simd) + friction);
}

#[inline(always)]
fn finish<S: Simd>(simd: S, context: &Context<'_>, rows: &mut Rows, contact: &mut ContactBlock) {
    let (settings, rate, zero) = (context.settings, context.rate, splat(simd, 0.0));
    let forces = &mut contact.forces;
    forces.normal[0].store(rows.impulses[0].load(simd) * rate);
    forces.normal[1].store(rows.impulses[1].load(simd) * rate);
    forces.friction.store(rows.friction_impulse.load(simd) * rate);
    if rows.rolls {
        forces.rolling.store(rows.rolling_impulse.load(simd) * rate);
    }

    let totals = [rows.totals[0].load(simd), rows.totals[1].load(simd)];
    let (pushed, gap) =
        ([totals[0].over(0.0), totals[1].over(0.0)], rows.allowed[0].load(simd).at_most(rows.allowed[1].load(simd)));
    // Colliders that touch must part by a little more than it took them to meet.
    let touched = forces.touching.load(simd);
    let touching = pushed[0] | pushed[1] | gap.below((touched + 1.0) * settings.slop);
    rows.toggled = (touching.bits() ^ touched.over(0.5).bits()) & rows.live;
    forces.touching.store(pick(touching, zero + 1.0, zero));

    let speed =
        pick(pushed[0], rows.approach[0].load(simd), zero).at_least(pick(pushed[1], rows.approach[1].load(simd), zero));
    rows.struck = speed.above(contact.surface.bounce_speed.load(simd).capped(settings.hit_speed)).bits() & rows.live;

    // Between two dynamic bodies, settling a little further under load is not sinking.
    let (allowance, start) =
        (contact.surface.allowance.load(simd), rows.gaps[0].load(simd).at_most(rows.gaps[1].load(simd)));
    let floor = (allowance * -2.0).at_most(start - pick(rows.yields[0].x.load(simd).over(0.0), allowance * 0.25, zero));
    rows.sunk = gap.below(floor).bits() & rows.live;

    // Only where light meets heavy: a tall pile of like bodies is too large to be solved directly.
    let [a, b] = [rows.yields[0].x.load(simd), rows.yields[1].x.load(simd)];
    let unlike = a.over(0.0) & a.at_least(b).above(a.at_most(b) * 2.0);
    let strain = (totals[0] + totals[1]) * (a + b) * (1.0 / context.dt);
    let strained = strain.over(SOFTNESS.strain_at(settings.slop, context)) & gap.under(-0.5 * settings.slop);
    rows.strained = (unlike & strained).bits() & rows.live;
}

pub(super) fn visit(
    context: &Context<'_>,
    seats: Seats<'_>,
    kind: Kind,
    pass: Pass,
    rows: &mut [Rows],
    contacts: &mut [ContactBlock],
    watches: &[WatchBlock],
) {
    let level = context.settings.level;
    match pass {
        Pass::Prepare => {
            dispatch!(level, simd => for (rows, (contact, watch)) in rows.iter_mut().zip(contacts.iter().zip(watches)) {
                prepare(simd, context, seats, kind, rows, contact, watch);
            })
        }
        Pass::Realign => {}
        Pass::Solve => dispatch!(level, simd => for rows in rows {
            solve(simd, seats, kind, rows);
        }),
        Pass::Relax(elapsed) => dispatch!(level, simd => for rows in rows {
            relax(simd, context, seats, kind, rows, elapsed);
        }),
        Pass::Finish => dispatch!(level, simd => for (rows, contact) in rows.iter_mut().zip(contacts) {
            finish(simd, context, rows, contact);
        }),
    }
}
