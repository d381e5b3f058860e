//! The passes over contacts.
//!
//! A contact has a normal `n` from body A to body B, and one or two points, with arms `rA` and `rB` from the centers.
//!
//! ```text
//! gap         C = n · (xB + rB − xA − rA)                         C ≥ 0
//! speed       Ċ = n · (vB − vA) + (rB × n) ωB − (rA × n) ωA
//! Jacobian    J = [−n, −(rA × n), n, rB × n]                      r × n is the lever
//! Delassus    K = J M⁻¹ Jᵀ = 1/mA + 1/mB + (rA × n)²/IA + (rB × n)²/IB,   effective mass m = 1/K
//!
//! normal      0 ≤ λ  ⊥  Ċ + b ≥ 0                                 at each point
//!   solve     b = max(C, βC)/h + γ λ/m                            β and γ as in `Softness`
//!   relax     b = max(C, 0)/h
//! friction    λt = clamp(λt − mt · slip, ±μ Σλ)                   the same J, with n⊥ for n
//! rolling     λr = clamp(λr − (ωB − ωA)/(1/IA + 1/IB), ±μr Σλ)
//! ```
//!
//! Where `C > 0` the contact is *speculative*: `b` lets it close its gap and no more. The two points are solved together
//! and exactly, so one pass stops a lone impact at any speed. They lie along one tangent, so they share one row of
//! friction. Within a step `J` is held fixed and `C` changes by `J` times the displacement, which is exact for a rolling wheel.

use super::rows::{ContactRows, Jacobian, SOFTNESS, load_both, load_half};
use super::{Context, Pass, Seats, bounce};
use crate::base::error::LARGEST;
use crate::base::twist::Twist;
use crate::base::wide::{
    Column, Line, Long, Mask, Real, Simd, Twin, Vector, Wide, WideVec, Xy, dispatch, gather, lanes_in, pick, splat,
};
use crate::geometry::manifold::Geometry;
use crate::graph::{Color, ContactBlock, WatchBlock};

/// Finds the levers, and how fast each row opens per unit of its own impulse and of the other point's.
#[inline(always)]
fn weigh<S: Simd>(
    rows: &mut ContactRows,
    half: usize,
    geometry: &Geometry<Wide<S>>,
    inverse_masses: [WideVec<S>; 2],
    paired: Wide<S>,
) -> Jacobian<Wide<S>> {
    let (normal, nearer) = (geometry.normal, geometry.gaps[1].below(geometry.gaps[0]));
    store_both(&mut rows.normal, half, [normal.x, normal.y]);
    let linear = inverse_masses[0].x + inverse_masses[1].x;
    let (mut responses, mut coupling, mut tangent_response) = ([linear; 2], linear, linear);
    let mut jacobian = Jacobian { normal, levers: [[linear; 2]; 2] };
    for (side, inverse_masses) in inverse_masses.into_iter().enumerate() {
        let (arms, turning) = (geometry.arms[side], inverse_masses.y);
        let levers = [arms[0].perp_dot(normal), arms[1].perp_dot(normal)];
        let tangent_lever = pick(nearer, arms[1], arms[0]).dot(normal);
        responses = [responses[0] + levers[0] * levers[0] * turning, responses[1] + levers[1] * levers[1] * turning];
        coupling += levers[0] * levers[1] * turning;
        tangent_response += tangent_lever * tangent_lever * turning;
        jacobian.levers[side] = levers;
        store_both(&mut rows.levers[side], half, levers);
        store_both(&mut rows.inverse_masses[side], half, [inverse_masses.x, inverse_masses.y]);
        rows.tangent_levers[side].0[half].store(tangent_lever);
    }
    let masses = [responses[0].inverse(), responses[1].inverse() * paired];
    // Points that act almost as one have no useful inverse, and are solved in turn.
    let independence = -(coupling * masses[0]) * (coupling * masses[1]) + 1.0;
    let distinct = independence.over(1e-3);
    let first = pick(distinct, masses[0] / independence, masses[0]);
    store_both(&mut rows.inverse, half, [first, pick(distinct, -first * (coupling * masses[1]), first.zero())]);
    store_both(&mut rows.masses, half, masses);
    rows.coupling.0[half].store(coupling);
    rows.tangent_mass.0[half].store(tangent_response.inverse());
    jacobian
}

#[inline(always)]
fn store_both<S: Simd>(lines: &mut [Line; 2], half: usize, values: [Wide<S>; 2]) {
    lines[0].0[half].store(values[0]);
    lines[1].0[half].store(values[1]);
}

/// One column of one or two blocks. A lone block also stands in for the second, whose rows move nothing.
#[inline(always)]
fn column_of<S: Simd>(simd: S, blocks: &[ContactBlock], column: impl Fn(&ContactBlock) -> &Column<f32>) -> Long<S> {
    Twin([column(&blocks[0]).load(simd), column(&blocks[blocks.len() - 1]).load(simd)])
}

#[inline(always)]
fn conveyor_of<S: Simd>(simd: S, rows: &ContactRows, blocks: &[ContactBlock]) -> Long<S> {
    if rows.conveys { column_of(simd, blocks, |it| &it.surface.conveyor_speed) } else { Twin([splat(simd, 0.0); 2]) }
}

#[inline(always)]
fn allowance_of<S: Simd>(simd: S, rows: &ContactRows, blocks: &[ContactBlock]) -> Option<Long<S>> {
    if rows.guarded { Some(column_of(simd, blocks, |it| &it.surface.allowance)) } else { None }
}

/// Allows for the turning of the first body, which rows with a fixed normal `n` do not see.
///
/// If it turns by θ in the step, and the point at `r` from its center moves by `s`, the gap `n · r` changes by
/// `θ (n⊥ · s − θ n · r / 2)` more than they say. A wall that carries a body makes that up, through its lever.
/// Any other contact in which it is large is left for the sweeps to check.
#[inline(always)]
fn follow_turning<S: Simd>(
    simd: S,
    context: &Context<'_>,
    color: Color,
    (rows, half): (&mut ContactRows, usize),
    (contact, watch): (&ContactBlock, &WatchBlock),
    geometry: &Geometry<Wide<S>>,
    [a, b]: [Twist<Wide<S>>; 2],
) {
    let (turn, normal, surface) = (a.angular * context.dt, geometry.normal, &contact.surface);
    let lever = normal.perp_dot(b.linear - a.linear) * context.dt - turn * normal.dot(geometry.arms[0][0]) * 0.5;
    let tolerated = (surface.allowance.load(simd) * 0.5).at_most(surface.slop.load(simd) * 8.0);
    let mut unseen = (-turn * lever).above(tolerated);
    if color.anchored {
        // A wheel's normal does not turn with it.
        let has_faces = gather(simd, context.tables.extents, &watch.bodies[0]).swing.over(0.0);
        let lever = pick(has_faces & contact.forces.touching.load(simd).over(0.5), lever, lever.zero());
        let levers = load_half(simd, &rows.levers[0], half);
        store_both(&mut rows.levers[0], half, [levers[0] - lever, levers[1] - lever]);
        unseen = unseen & has_faces;
    }
    rows.masks[half].sunk = unseen.bits();
}

/// Fills half of the rows from a block.
#[inline(always)]
fn set_up<S: Simd>(
    simd: S,
    context: &Context<'_>,
    seats: Seats<'_>,
    color: Color,
    (rows, half): (&mut ContactRows, usize),
    contact: &ContactBlock,
    watch: &WatchBlock,
) {
    let (tables, zero, surface) = (&context.tables, splat(simd, 0.0), &contact.surface);
    let [a, b] = [gather(simd, tables.inertias, &watch.bodies[0]), gather(simd, tables.inertias, &watch.bodies[1])];
    let mut inverse_masses =
        [Xy { x: a.inverse_mass, y: a.inverse_inertia }, Xy { x: b.inverse_mass, y: b.inverse_inertia }];
    if color.overflow {
        inverse_masses =
            [inverse_masses[0] * rows.sharers_of(simd, 0, half), inverse_masses[1] * rows.sharers_of(simd, 1, half)];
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
    let speeds = weigh(rows, half, &geometry, inverse_masses, manifold.paired).opening(velocities);
    for (i, speed) in speeds.into_iter().enumerate() {
        rows.gaps[i].0[half].store(geometry.gaps[i] - speed * manifold.time);
        rows.impulses[i].0[half].store(contact.forces.normal[i].load(simd) * context.h);
        rows.totals[i].0[half].store(zero);
        rows.masks[half].fast[i] = (-speed).over(context.settings.hit_speed).bits();
    }
    rows.friction.0[half] = surface.friction;
    rows.friction_impulse.0[half].store(contact.forces.friction.load(simd) * context.h);
    rows.friction_total.0[half].store(zero);
    rows.masks[half].live = b.inverse_mass.over(0.0).bits();
    rows.masks[half].sunk = 0;
    if velocities[0].angular.abs().over(0.0).any() {
        follow_turning(simd, context, color, (rows, half), (contact, watch), &geometry, velocities);
    }
    (rows.masks[half].due, rows.masks[half].bounced) = (0, 0);
    if surface.event_speed.load(simd).under(f32::MAX).any() {
        rows.bounces = true;
        let gaps = load_half(simd, &rows.gaps, half);
        rows.foresee_bounces(context, seats, half, surface.event_speed.load(simd), gaps, speeds);
    }
    rows.rolls |= surface.rolling.load(simd).over(0.0).any();
    rows.guarded |= surface.allowance.load(simd).under(LARGEST).bits() & rows.masks[half].live != 0;
    rows.conveys |= surface.conveyor_speed.load(simd).abs().over(0.0).any();
}

#[inline(always)]
fn prepare<S: Simd>(
    simd: S,
    context: &Context<'_>,
    seats: Seats<'_>,
    color: Color,
    rows: &mut ContactRows,
    blocks: &[ContactBlock],
    watches: &[WatchBlock],
) {
    if blocks.len() < 2 {
        *rows = ContactRows::default();
    }
    (rows.bounces, rows.rolls, rows.conveys, rows.guarded) = (false, false, false, false);
    rows.seats.find(context.links, color, watches);
    if color.overflow {
        rows.count_sharers(color);
    }
    for (half, (contact, watch)) in blocks.iter().zip(watches).enumerate() {
        set_up(simd, context, seats, color, (rows, half % 2), contact, watch);
    }
    rows.allow(simd, context, load_both(simd, &rows.gaps), allowance_of(simd, rows, blocks));

    let (impulses, friction) = (load_both(simd, &rows.impulses), rows.friction_impulse.load(simd));
    let (jacobian, levers) = (rows.jacobian(simd), load_both(simd, &rows.tangent_levers));
    let (mut ends, moments) = (rows.fetch(simd, context, seats, color), jacobian.moments(impulses));
    ends.push(
        jacobian.normal * (impulses[0] + impulses[1]) + jacobian.normal.perp() * friction,
        [moments[0] + levers[0] * friction, moments[1] + levers[1] * friction],
    );
    if rows.rolls {
        ends.twist([column_of(simd, blocks, |it| &it.forces.rolling) * context.h; 2]);
    }
    rows.put_back(simd, seats, color, ends.velocities);
}

/// Friction comes first here, so that the normals have the last word before each move.
#[inline(always)]
fn solve<S: Simd>(
    simd: S,
    context: &Context<'_>,
    seats: Seats<'_>,
    color: Color,
    rows: &mut ContactRows,
    blocks: &[ContactBlock],
) {
    let (mut ends, impulses) = (rows.fetch(simd, context, seats, color), load_both(simd, &rows.impulses));
    rows.solve_friction(simd, &mut ends, conveyor_of(simd, rows, blocks), impulses[0] + impulses[1]);
    rows.solve_normals(simd, &mut ends, load_both(simd, &rows.allowed));
    rows.put_back(simd, seats, color, ends.velocities);
}

#[inline(always)]
fn relax<S: Simd>(
    simd: S,
    context: &Context<'_>,
    seats: Seats<'_>,
    color: Color,
    rows: &mut ContactRows,
    blocks: &mut [ContactBlock],
    elapsed: f32,
) {
    let mut ends = rows.fetch(simd, context, seats, color);
    let gaps = rows.gaps_now(simd, seats, color, ends.velocities, elapsed);
    let mut allowed = [gaps[0].floored(0.0) * context.rate, gaps[1].floored(0.0) * context.rate];
    if rows.bounces {
        let (event_speed, pushed) =
            (column_of(simd, blocks, |it| &it.surface.event_speed), load_both(simd, &rows.impulses));
        allowed = [
            bounce::unhindered(allowed[0], event_speed, pushed[0]),
            bounce::unhindered(allowed[1], event_speed, pushed[1]),
        ];
    }
    let impulses = rows.solve_normals(simd, &mut ends, allowed);
    let pressure = impulses[0] + impulses[1];

    if rows.rolls {
        let ([a, b], old) = (ends.velocities, column_of(simd, blocks, |it| &it.forces.rolling) * context.h);
        let mass = (ends.inverse_masses[0].y + ends.inverse_masses[1].y).inverse();
        let most = column_of(simd, blocks, |it| &it.surface.rolling) * pressure;
        let rolling = (old - mass * (b.angular - a.angular)).within(most);
        for (block, torque) in blocks.iter_mut().zip((rolling * context.rate).0) {
            block.forces.rolling.store(torque);
        }
        ends.twist([rolling - old; 2]);
    }

    let friction = rows.solve_friction(simd, &mut ends, conveyor_of(simd, rows, blocks), pressure);
    rows.put_back(simd, seats, color, ends.velocities);

    if elapsed < context.dt - 0.5 * context.h {
        rows.allow(simd, context, gaps, allowance_of(simd, rows, blocks));
        if rows.bounces {
            let speeds = rows.jacobian(simd).opening(ends.velocities);
            for (half, block) in blocks.iter().enumerate().take(2) {
                let (gaps, speeds) = ([gaps[0].0[half], gaps[1].0[half]], [speeds[0].0[half], speeds[1].0[half]]);
                rows.foresee_bounces(context, seats, half, block.surface.event_speed.load(simd), gaps, speeds);
            }
        }
    } else {
        rows.allowed[0].store(gaps[0]);
        rows.allowed[1].store(gaps[1]);
    }
    rows.totals[0].store(rows.totals[0].load(simd) + impulses[0]);
    rows.totals[1].store(rows.totals[1].load(simd) + impulses[1]);
    rows.friction_total.store(rows.friction_total.load(simd) + friction);
}

#[inline(always)]
fn finish<S: Simd>(
    simd: S,
    context: &Context<'_>,
    rows: &mut ContactRows,
    half: usize,
    contact: &mut ContactBlock,
    watch: &WatchBlock,
) {
    let (settings, rate, zero) = (context.settings, context.rate, splat(simd, 0.0));
    let slop = contact.surface.slop.load(simd);
    let (forces, masks, impulses) = (&mut contact.forces, &mut rows.masks[half], load_half(simd, &rows.impulses, half));
    forces.normal[0].store(impulses[0] * rate);
    forces.normal[1].store(impulses[1] * rate);
    forces.friction.store(rows.friction_impulse.0[half].load(simd) * rate);

    if rows.bounces {
        contact.surface.event_speed = contact.surface.bounce_speed;
    }

    let (totals, gaps) = (load_half(simd, &rows.totals, half), load_half(simd, &rows.allowed, half));
    let (pushed, gap) = ([totals[0].over(0.0), totals[1].over(0.0)], gaps[0].at_most(gaps[1]));
    // Colliders that touch must part by a little more than it took them to meet.
    let touched = forces.touching.load(simd);
    let touching = pushed[0] | pushed[1] | gap.below((touched + 1.0) * slop);
    masks.toggled = ((touching.bits() | masks.bounced) ^ touched.over(0.5).bits()) & masks.live;
    forces.touching.store(pick(touching, zero + 1.0, zero));
    lanes_in(masks.bounced).for_each(|lane| forces.touching[lane] = 1.0);
    masks.struck = (pushed[0].bits() & masks.fast[0] | pushed[1].bits() & masks.fast[1]) & masks.live & !masks.bounced;

    // Between two dynamic bodies, settling a little further under load is not sinking.
    let [a, b] = [rows.inverse_masses[0][0].0[half].load(simd), rows.inverse_masses[1][0].0[half].load(simd)];
    let (allowance, start) = (contact.surface.allowance.load(simd), load_half(simd, &rows.gaps, half));
    let floor = (allowance * -2.0).at_most(start[0].at_most(start[1]) - pick(a.over(0.0), allowance * 0.25, zero));
    masks.sunk = (masks.sunk | gap.below(floor).bits()) & masks.live;

    // It may be on the path of a load where light meets heavy, and in a tower if it is flat.
    let strain = (totals[0] + totals[1]) * (a + b) * (1.0 / context.dt);
    let unlike = a.over(0.0) & a.at_least(b).above(a.at_most(b) * 2.0);
    masks.strained = (unlike & strain.over(SOFTNESS.strain_at(settings.slop, context))).bits() & masks.live;
    masks.stacked = 0;
    if context.scrutiny.strain {
        let deflection = strain / (zero + SOFTNESS.strain_at(1.0, context));
        let flat = deflection.above(settings.tower_deflection(zero)) & contact.manifold.paired.load(simd).over(0.0);
        if flat.any() {
            let thickness = gather(simd, context.tables.extents, &watch.bodies[1]).thickness;
            masks.stacked = (flat & deflection.above(settings.tower_deflection(thickness))).bits() & masks.live;
        }
    }
}

/// One pass over some contacts of one color. There is one of `rows` for every two blocks.
pub(super) fn visit(
    context: &Context<'_>,
    seats: Seats<'_>,
    color: Color,
    pass: Pass,
    rows: &mut [ContactRows],
    contacts: &mut [ContactBlock],
    watches: &[WatchBlock],
) {
    let (level, all) = (context.settings.level, rows.iter_mut().zip(contacts.chunks_mut(2)));
    match pass {
        Pass::Prepare => dispatch!(level, simd => for ((rows, blocks), watches) in all.zip(watches.chunks(2)) {
            prepare(simd, context, seats, color, rows, blocks, watches);
        }),
        Pass::Realign => {}
        Pass::Bounce(elapsed) => bounce::visit(context, seats, color, elapsed, rows, contacts, watches),
        Pass::Solve => dispatch!(level, simd => for (rows, blocks) in all {
            solve(simd, context, seats, color, rows, blocks);
        }),
        Pass::Relax(elapsed) => dispatch!(level, simd => for (rows, blocks) in all {
            relax(simd, context, seats, color, rows, blocks, elapsed);
        }),
        Pass::Finish => dispatch!(level, simd => for ((rows, blocks), watches) in all.zip(watches.chunks(2)) {
            for (half, (block, watch)) in blocks.iter_mut().zip(watches).enumerate() {
                finish(simd, context, rows, half % 2, block, watch);
            }
        }),
    }
}
