//! Setting contacts up for a step.

use super::rows::store_both;
use super::{ContactRows, RUN, Setting, load_both};
use crate::base::error::LARGEST;
use crate::base::twist::Twist;
use crate::base::wide::{
    Mask, Offsets, Real, Simd, Vector, Wide, WideVec, gather, pick, prefetch, prefetch_ahead, prefetch_part, splat,
};
use crate::graph::{ContactBlock, WatchBlock};
use crate::solver::Impulses;

#[inline(always)]
fn find_bodies<S: Simd>(simd: S, setting: &Setting<'_>, rows: &mut ContactRows, watch: &WatchBlock) -> [Offsets; 2] {
    let (inertias, zero) = (setting.context.tables.inertias, splat(simd, 0.0));
    let bodies = rows.seats.find(simd, setting.context.links, setting.color, watch);
    if setting.color.anchored {
        store_both(&mut rows.inverse_masses[0], [zero; 2]);
    } else {
        let a = gather(simd, inertias, &bodies[0]);
        store_both(&mut rows.inverse_masses[0], [a.inverse_mass, a.inverse_inertia]);
    }
    let b = gather(simd, inertias, &bodies[1]);
    store_both(&mut rows.inverse_masses[1], [b.inverse_mass, b.inverse_inertia]);
    rows.masks = super::LaneMasks { live: b.inverse_mass.over(0.0).bits(), ..Default::default() };
    bodies
}

#[inline(always)]
fn start_velocities<S: Simd>(simd: S, setting: &Setting<'_>, [a, b]: &[Offsets; 2]) -> [Twist<Wide<S>>; 2] {
    let table = setting.context.tables.velocities;
    [table.gather(simd, a), table.gather(simd, b)]
}

/// A contact that is yet to happen is set up at the poses that the bodies will have then.
#[inline(always)]
fn find_levers<S: Simd>(
    simd: S,
    setting: &Setting<'_>,
    rows: &mut ContactRows,
    contact: &ContactBlock,
    bodies: &[Offsets; 2],
) {
    let (table, time) = (setting.context.tables.poses, contact.manifold.time.load(simd));
    let mut poses = [table.gather(simd, &bodies[0]), table.gather(simd, &bodies[1])];
    if time.over(0.0).any() {
        let velocities = start_velocities(simd, setting, bodies);
        poses = [poses[0].advanced(velocities[0], time), poses[1].advanced(velocities[1], time)];
    }
    let levers = contact.manifold.load(simd).levers_at(poses);
    store_both(&mut rows.normal, [levers.normal.x, levers.normal.y]);
    store_both(&mut rows.levers[0], levers.of_normal[0]);
    store_both(&mut rows.levers[1], levers.of_normal[1]);
    store_both(&mut rows.tangent_levers, levers.of_tangent);
    store_both(&mut rows.gaps, levers.gaps);
}

/// Allows for the turning of the first body, which rows with a fixed normal `n` do not see.
///
/// If it turns by θ in the step, and the point at `r` from its center moves by `s`, the gap `n · r` changes by
/// `θ (n⊥ · s − θ n · r / 2)` more than they say. A wall that carries a body makes that up, through its lever.
/// Any other contact in which it is large is left for the sweeps to check.
#[inline(always)]
fn follow_turning<S: Simd>(
    simd: S,
    Setting { context, color, .. }: &Setting<'_>,
    rows: &mut ContactRows,
    contact: &ContactBlock,
    [a, b]: [Twist<Wide<S>>; 2],
) {
    let (turn, normal, surface) = (a.angular * context.dt, rows.jacobian(simd).normal, &contact.surface);
    let lever = normal.perp_dot(b.linear - a.linear) * context.dt - turn * rows.tangent_levers[0].load(simd) * 0.5;
    let tolerated = (surface.allowance.load(simd) * 0.5).at_most(surface.slop.load(simd) * 8.0);
    let mut unseen = (-turn * lever).above(tolerated);
    if color.anchored {
        // A wheel's normal does not turn with it.
        let has_faces = gather(simd, context.tables.extents, &rows.seats[0]).swing.over(0.0);
        let lever = pick(has_faces & contact.forces.touching.load(simd).over(0.5), lever, lever.zero());
        let levers = load_both(simd, &rows.levers[0]);
        store_both(&mut rows.levers[0], [levers[0] - lever, levers[1] - lever]);
        unseen = unseen & has_faces;
    }
    rows.masks.unseen = unseen.bits();
}

/// Takes the gaps back to the start of the step, and notes what the first speeds and the surfaces call for.
#[inline(always)]
fn note_speeds<S: Simd>(
    simd: S,
    setting: &Setting<'_>,
    rows: &mut ContactRows,
    contact: &ContactBlock,
    bodies: &[Offsets; 2],
) {
    let ([a, b], surface, time) =
        (start_velocities(simd, setting, bodies), &contact.surface, contact.manifold.time.load(simd));
    let (speeds, then) = (rows.jacobian(simd).opening([a, b]), load_both(simd, &rows.gaps));
    let (gaps, hit_speed) =
        ([then[0] - speeds[0] * time, then[1] - speeds[1] * time], setting.context.settings.hit_speed);
    store_both(&mut rows.gaps, gaps);
    rows.masks.fast = [speeds[0].under(-hit_speed).bits(), speeds[1].under(-hit_speed).bits()];
    rows.still = setting.color.anchored && !(a.linear.x.abs() + a.linear.y.abs() + a.angular.abs()).over(0.0).any();
    if !rows.still {
        follow_turning(simd, setting, rows, contact, [a, b]);
    }
    rows.bounces = surface.event_speed.load(simd).under(f32::MAX).bits() & rows.masks.live != 0;
    rows.paired = contact.manifold.paired.load(simd).over(0.0).bits() & rows.masks.live != 0;
    rows.rolls = surface.rolling.load(simd).over(0.0).any();
    rows.guarded = surface.allowance.load(simd).under(LARGEST).bits() & rows.masks.live != 0;
    rows.conveys = surface.conveyor_speed.load(simd).abs().over(0.0).any();
    if rows.bounces {
        rows.foresee_bounces(simd, setting, contact, gaps, speeds);
    }
}

/// Finds how fast each row opens per unit of impulse along each.
#[inline(always)]
fn weigh<S: Simd>(simd: S, setting: &Setting<'_>, rows: &mut ContactRows, contact: &ContactBlock) {
    let delassus = rows.delassus(simd, rows.split_inverse_masses(simd, setting.color));
    let masses = [delassus.normal[0].inverse(), delassus.normal[1].inverse() * contact.manifold.paired.load(simd)];
    // Points that act almost as one have no useful inverse, and are solved in turn.
    let coupling = delassus.coupling;
    let independence = -(coupling * masses[0]) * (coupling * masses[1]) + 1.0;
    let distinct = independence.over(1e-3);
    let first = pick(distinct, masses[0] / independence, masses[0]);
    store_both(&mut rows.inverse, [first, pick(distinct, -first * (coupling * masses[1]), first.zero())]);
    store_both(&mut rows.masses, masses);
    store_both(&mut rows.cross, delassus.cross);
    rows.coupling.store(coupling);
    rows.tangent_mass.store(delassus.tangent.inverse());
}

/// Applies the last step's impulses.
#[inline(always)]
fn warm_start<S: Simd>(simd: S, setting: &Setting<'_>, rows: &mut ContactRows, contact: &ContactBlock) {
    let (h, forces, zero) = (setting.context.h, &contact.forces, splat(simd, 0.0));
    let normal = [forces.normal[0].load(simd) * h, forces.normal[1].load(simd) * h];
    let tangent = forces.friction.load(simd) * h;
    store_both(&mut rows.impulses, normal);
    store_both(&mut rows.totals, [zero; 2]);
    rows.friction_impulse.store(tangent);
    rows.friction_total.store(zero);
    rows.friction = contact.surface.friction;
    let [mut a, mut b] = rows.answer::<S, true>(simd, Impulses { normal: [-normal[0], -normal[1]], tangent: -tangent });
    if rows.rolls {
        let [first, second] = rows.answer_to(simd, WideVec::new(zero, zero), [forces.rolling.load(simd) * -h; 2]);
        (a.angular, b.angular) = (a.angular + first.angular, b.angular + second.angular);
    }
    rows.give(simd, setting, [a, b]);
    rows.allow::<S, true>(simd, setting.context, contact, load_both(simd, &rows.gaps));
}

#[inline(always)]
pub(super) fn prepare<S: Simd>(
    simd: S,
    setting: &Setting<'_>,
    rows: &mut [ContactRows],
    contacts: &[ContactBlock],
    watches: &[WatchBlock],
) {
    let mut bodies = arrayvec::ArrayVec::<_, RUN>::new();
    for ((rows, contact), watch) in rows.iter_mut().zip(contacts).zip(watches) {
        prefetch(contact);
        prefetch_part(watch, RUN, 0..96);
        bodies.push(find_bodies(simd, setting, rows, watch));
    }
    for ((rows, contact), bodies) in rows.iter_mut().zip(contacts).zip(&bodies) {
        find_levers(simd, setting, rows, contact, bodies);
    }
    for ((rows, contact), bodies) in rows.iter_mut().zip(contacts).zip(&bodies) {
        note_speeds(simd, setting, rows, contact, bodies);
    }
    for (rows, contact) in rows.iter_mut().zip(contacts) {
        if setting.streams {
            prefetch_ahead(rows, RUN);
        }
        weigh(simd, setting, rows, contact);
    }
    for (rows, contact) in rows.iter_mut().zip(contacts) {
        warm_start(simd, setting, rows, contact);
    }
}
