//! Integrating bodies, by symplectic Euler with implicit damping `c`. In each substep:
//!
//! ```text
//! v ← (v + h (g + F/m)) / (1 + h c),   then the solve,   x ← x + h v,   then the relax.
//! ```

use bytemuck::{cast_mut, cast_slice};
use glam::Vec2;

use super::Context;
use crate::base::error::LARGEST;
use crate::base::math::Pose;
use crate::base::thresholds::{LEAST_ACCELERATION, REST_TIME, STEADY_RATE};
use crate::base::twist::{SolverVelocity, Twist};
use crate::base::wide::{
    Block, Column, Field, LANES, Mask, Offsets, Real, Simd, Vector, Wide, WideMask, dispatch, gather, lanes_in,
    load_records, pick, sin_cos, splat, splat_vec, store_records, third_to_fourth,
};
use crate::graph::SeatBlock;

#[derive(Clone, Copy)]
pub(super) enum Phase {
    /// Fetches the bodies, and accelerates them for the first substep.
    Load,
    /// Moves them by one substep. With `turn`, keeps up their rotation as well as their angle.
    Move { turn: bool },
    /// Accelerates them for the next substep, and repeats what constraints did in the last.
    Accelerate,
    /// Writes them back.
    Store,
}

/// What [bounces](super::bounce) need done to the bodies.
#[derive(Clone, Copy)]
pub(super) enum Kick {
    /// Fills in the velocities that they coast into a substep with, which may be the first.
    Begin {
        first: bool,
    },
    /// Gives them what bounces have added to those, but for the late part.
    Early {
        first: bool,
    },
    Late,
}

/// Eight seats.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BodyRows {
    pub seats: SeatBlock,
    /// What loads add to the velocity in a substep, and what damping then leaves of it.
    gain: <Twist as Field>::Block,
    linear_keep: Column<f32>,
    angular_keep: Column<f32>,
    /// The velocity in this substep before any constraint acted.
    free: <Twist as Field>::Block,

    /// Lanes that have a force or a torque.
    loaded: u8,
    /// Lanes that have rested long enough to sleep.
    pub resting: u8,
    /// Lanes that ended off their predicted path by enough to sink into a wall, and to pass through a body.
    pub off_path: u8,
    pub far_off_path: u8,
    /// The same for lanes that turned further than their contacts, if they have any, can follow.
    pub off_tangent: u8,
    pub far_off_tangent: u8,
    /// Lanes that were stopped because they would have left the range.
    pub runaway: u8,
    /// Lanes whose gain an area changes from substep to substep.
    pub in_area: u8,
}

impl BodyRows {
    /// What the next substep will add to a lane's velocity before its first pass.
    pub fn next_change(&self, lane: usize, velocity: SolverVelocity) -> Twist {
        let gained = velocity.plus(self.gain.get(lane));
        Twist::new(gained.linear * self.linear_keep[lane], gained.angular * self.angular_keep[lane])
            .minus(self.free.get(lane))
    }

    pub fn gain(&self, lane: usize) -> Twist {
        self.gain.get(lane)
    }

    /// What damping leaves of a lane's velocity and of its spin in a substep.
    pub fn keep(&self, lane: usize) -> Vec2 {
        Vec2::new(self.linear_keep[lane], self.angular_keep[lane])
    }

    /// Replaces what the coming substep adds to a lane.
    #[inline(always)]
    pub fn set_gain(&mut self, lane: usize, gain: Twist) {
        self.gain.set(lane, gain);
    }

    /// Replaces a lane's velocity before any constraint acts, in a substep that has been begun.
    #[inline(always)]
    pub fn set_free(&mut self, lane: usize, free: Twist) {
        self.free.set(lane, free);
    }

    /// Has the next substep add less.
    pub fn withhold(&mut self, lane: usize, change: Twist) {
        self.free.set(lane, self.free.get(lane).plus(change));
    }

    #[inline(always)]
    fn accelerate<S: Simd>(&mut self, simd: S, velocity: SolverVelocity<Wide<S>>) -> SolverVelocity<Wide<S>> {
        let gained = velocity.plus(self.gain.load(simd));
        let free =
            Twist::new(gained.linear * self.linear_keep.load(simd), gained.angular * self.angular_keep.load(simd));
        self.free.store(free);
        free.with_turned(velocity.turned())
    }
}

/// The lanes in which a twist is finite and within the bounds on input.
#[inline(always)]
pub(super) fn in_range<S: Simd>(twist: Twist<Wide<S>>) -> WideMask<S> {
    let limit = LARGEST.next_up();
    twist.linear.x.abs().under(limit) & twist.linear.y.abs().under(limit) & twist.angular.abs().under(limit)
}

#[inline(always)]
fn load<S: Simd>(simd: S, context: &Context<'_>, rows: &mut BodyRows, velocities: &mut [SolverVelocity; LANES]) {
    let (tables, zero) = (&context.tables, splat(simd, 0.0));
    let (load, inertia) =
        (tables.loads.gather(simd, rows.seats.bodies()), gather(simd, tables.inertias, rows.seats.bodies()));
    rows.loaded = (load.linear.x.abs() + load.linear.y.abs() + load.angular.abs()).over(0.0).bits();
    // Guests keep their velocity.
    let h = pick(inertia.inverse_mass.over(0.0), zero + context.h, zero);
    let acceleration =
        load.linear * inertia.inverse_mass + splat_vec(simd, context.settings.gravity) * load.gravity_scale();
    let mut gain = Twist::new(acceleration * h, load.angular * inertia.inverse_inertia * h);
    rows.linear_keep.store((zero + 1.0) / (inertia.linear_damping * h + 1.0));
    rows.angular_keep.store((zero + 1.0) / (inertia.angular_damping * h + 1.0));
    let mut velocity = tables.velocities.gather(simd, rows.seats.bodies());
    // A body that its loads would take out of range is stopped before it can pass that on.
    let sound = in_range(velocity.plus(gain.scaled(zero + context.dt * context.rate)));
    rows.runaway = !sound.bits() & rows.seats.members();
    if rows.runaway != 0 {
        let nowhere = splat_vec(simd, Vec2::ZERO);
        gain = Twist::new(pick(sound, gain.linear, nowhere), pick(sound, gain.angular, zero));
        velocity = Twist::new(pick(sound, velocity.linear, nowhere), pick(sound, velocity.angular, zero));
    }
    rows.gain.store(gain);
    rows.in_area = 0;
    store_records(simd, velocities, rows.accelerate(simd, velocity.with_turned(zero)));
}

/// The lanes that a steady force is speeding up or slowing down, given their velocities two steps ago, one step ago and now.
/// What a pile does as it settles is never steady for long. Damping is no force that would go on moving a body.
#[inline(always)]
fn is_urged<S: Simd>(
    simd: S,
    context: &Context<'_>,
    bodies: &Offsets,
    [a, b, c]: [Twist<Wide<S>>; 3],
    reach: Wide<S>,
) -> WideMask<S> {
    let (inertia, dt) = (gather(simd, context.tables.inertias, bodies), context.dt);
    let damped = Twist::new(c.linear * (inertia.linear_damping * dt), c.angular * inertia.angular_damping * dt);
    let (change, jerk) = (c.minus(b).plus(damped), c.minus(b).minus(b.minus(a)));
    let change = change.linear.x.abs() + change.linear.y.abs() + change.angular.abs() * reach;
    let jerk = jerk.linear.x.abs() + jerk.linear.y.abs() + jerk.angular.abs() * reach;
    change.over(LEAST_ACCELERATION * context.settings.unit * dt) & jerk.below(change * (STEADY_RATE * dt))
}

/// Writes the poses back. Bodies that would leave the range stay where they were, and are stopped.
#[inline(always)]
fn store_poses<S: Simd>(
    simd: S,
    context: &Context<'_>,
    rows: &mut BodyRows,
    velocities: &mut [SolverVelocity; LANES],
    shifts: &mut [Pose; LANES],
) {
    let (poses, seats) = (context.tables.poses, &rows.seats);
    let (pose, velocity) = (poses.gather(simd, seats.bodies()), load_records(simd, velocities));
    let (mut position, mut turned) = (pose.position + load_records(simd, shifts).position, velocity.turned());
    let sound = in_range(velocity.plain()) & in_range(Twist::new(position, turned));
    if (!sound).any() {
        rows.runaway |= !sound.bits() & seats.members();
        (position, turned) = (pick(sound, position, pose.position), pick(sound, turned, turned.zero()));
        lanes_in(!sound.bits()).for_each(|lane| (velocities[lane], shifts[lane]) = (Twist::ZERO, Pose::IDENTITY));
    }
    let rotation = pose.rotation.rotate(sin_cos(turned));
    // One Newton step toward unit length is plenty for rounding error.
    let rotation = rotation * (rotation.dot(rotation) * -0.5 + 1.5);
    poses.store(simd, seats, Pose { position, rotation }, seats.members());
}

/// Writes the rest back, and notes the bodies that left their paths or may sleep.
#[inline(always)]
fn store_motions<S: Simd>(
    simd: S,
    context: &Context<'_>,
    rows: &mut BodyRows,
    velocities: &[SolverVelocity; LANES],
    shifts: &[Pose; LANES],
) {
    let (tables, settings, seats) = (&context.tables, context.settings, &rows.seats);
    let (bodies, lanes) = (seats.bodies(), seats.members());
    let (zero, nowhere, dt) = (splat(simd, 0.0), splat_vec(simd, Vec2::ZERO), context.dt);
    let velocity = load_records(simd, velocities);
    let (moved, velocity) = (Twist::new(load_records(simd, shifts).position, velocity.turned()), velocity.plain());
    let (start, extent) = (tables.velocities.gather(simd, bodies), gather(simd, tables.extents, bodies));

    tables.velocities.store(simd, seats, velocity, lanes);
    let surprise = moved.minus(start.scaled(zero + dt));
    let off_path = surprise.linear.length() + surprise.angular.abs() * extent.swing;
    let (near, far) =
        ((extent.thickness * 0.5).capped(settings.margin), (extent.thickness * 0.5).floored(settings.slop));
    rows.off_path = off_path.above(near).bits() & lanes;
    rows.far_off_path = off_path.above(far).bits() & lanes;
    // Contacts take each point along its tangent, from which a turn of θ takes it by θ²/2 of its arm.
    let off_tangent = moved.angular * moved.angular * extent.swing * 0.5;
    rows.off_tangent = off_tangent.above(near).bits() & lanes;
    rows.far_off_tangent = off_tangent.above(far).bits() & lanes;

    // Being pushed out of an overlap counts as motion too, though it leaves no velocity behind.
    let went = (moved.linear.length() + moved.angular.abs() * extent.reach) * (1.0 / dt);
    let mut rested = zero;
    if (went * 0.5).below(extent.sleep_speed).any() {
        // And the passes can leave a jammed body the same velocity in every step, which never takes it anywhere.
        let (speed, change) = (velocity.linear.length() + velocity.angular.abs() * extent.reach, velocity.minus(start));
        let unspent = went + change.linear.x.abs() + change.linear.y.abs() + change.angular.abs() * extent.reach;
        let slow = speed.at_most(unspent).at_least(went * 0.5).below(extent.sleep_speed);
        let mut rest = zero + dt;
        if settings.sleep && (slow & speed.over(0.0)).any() {
            let velocities = [tables.previous.gather(simd, bodies), start, velocity];
            rest = pick(is_urged(simd, context, bodies, velocities, extent.reach), -rest, rest);
        }
        rested = pick(slow, (tables.moves.gather(simd, bodies).rest_time() + rest).floored(0.0), zero);
    }
    tables.previous.store(simd, seats, start, lanes);
    tables.moves.store(simd, seats, moved.with_rest_time(rested), lanes);
    rows.resting = if settings.sleep { rested.over(REST_TIME).bits() & lanes } else { 0 };

    if rows.loaded != 0 {
        let scale = tables.loads.gather(simd, bodies).gravity_scale();
        tables.loads.store(simd, seats, Twist::new(nowhere, zero).with_gravity_scale(scale), rows.loaded);
    }
}

/// A move that leaves the rotations alone needs no transposing: it takes the records as they lie, two at a time.
#[inline(always)]
fn slide<S: Simd>(simd: S, h: Wide<S>, velocities: &mut [SolverVelocity; LANES], shifts: &mut [Pose; LANES]) {
    let is_position = Wide::load(simd, &[1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0]).over(0.0);
    let (velocities, shifts): (&mut [[f32; LANES]; 4], &mut [[f32; LANES]; 4]) =
        (cast_mut(velocities), cast_mut(shifts));
    for (velocities, shifts) in velocities.iter_mut().zip(shifts) {
        let (velocity, shift) = (Wide::load(simd, velocities), Wide::load(simd, shifts));
        // Picking between the sum and the old shift would compile to a masked store, which is very slow on AMD.
        (shift + pick(is_position, velocity * h, h.zero())).store(shifts);
        (velocity + third_to_fourth(simd, velocity * h)).store(velocities);
    }
}

#[inline(always)]
fn run<S: Simd>(
    simd: S,
    context: &Context<'_>,
    phase: Phase,
    rows: &mut [BodyRows],
    velocities: &mut [[SolverVelocity; LANES]],
    shifts: &mut [[Pose; LANES]],
) {
    let h = splat(simd, context.h);
    for (rows, (velocities, shifts)) in rows.iter_mut().zip(velocities.iter_mut().zip(&mut *shifts)) {
        match phase {
            Phase::Load => {
                load(simd, context, rows, velocities);
                *shifts = [Pose::IDENTITY; LANES];
            }
            Phase::Move { turn: false } => slide(simd, h, velocities, shifts),
            Phase::Move { turn: true } => {
                let (mut velocity, mut shift) = (load_records(simd, velocities), load_records(simd, shifts));
                shift.position = shift.position + velocity.linear * h;
                velocity = velocity.with_turned(velocity.turned() + velocity.angular * h);
                shift.rotation = sin_cos(velocity.turned());
                store_records(simd, velocities, velocity);
                store_records(simd, shifts, shift);
            }
            Phase::Accelerate => {
                let velocity = load_records(simd, velocities);
                let constrained = velocity.minus(rows.free.load(simd));
                store_records(simd, velocities, rows.accelerate(simd, velocity).plus(constrained));
            }
            Phase::Store => store_poses(simd, context, rows, velocities, shifts),
        }
    }
    // One loop for both would be too long for a processor to overlap its turns.
    if matches!(phase, Phase::Store) {
        for (rows, (velocities, shifts)) in rows.iter_mut().zip(velocities.iter().zip(&*shifts)) {
            store_motions(simd, context, rows, velocities, shifts);
        }
    }
}

#[inline(always)]
fn kick_block<S: Simd>(
    simd: S,
    context: &Context<'_>,
    kick: Kick,
    rows: &mut BodyRows,
    [velocities, coasting]: [&mut [SolverVelocity; LANES]; 2],
    late: &mut [Twist; LANES],
) {
    // Few blocks have a body that bounces.
    let is_same = |a: &[u32], b: &[u32]| a.iter().zip(b).fold(0, |differences, (a, b)| differences | a ^ b) == 0;
    let is_idle = is_same(cast_slice(late), &[0; 4 * LANES]);
    match kick {
        Kick::Begin { first: false } => return (*coasting, *late) = (*velocities, [Twist::ZERO; LANES]),
        Kick::Early { first: false } if is_idle && is_same(cast_slice(coasting), cast_slice(velocities)) => return,
        Kick::Late if is_idle => return,
        _ => {}
    }
    let velocity = load_records(simd, velocities);
    // The first substep's velocities have been accelerated and warm started by now.
    let before = match kick {
        Kick::Begin { first: true } | Kick::Early { first: true } => {
            context.tables.velocities.gather(simd, rows.seats.bodies()).with_turned(velocity.turned())
        }
        _ => velocity,
    };
    let change = match kick {
        Kick::Begin { .. } => {
            *late = [Twist::ZERO; LANES];
            return store_records(simd, coasting, before);
        }
        Kick::Early { .. } => load_records(simd, coasting).minus(before).minus(load_records(simd, late)).plain(),
        Kick::Late => load_records(simd, late),
    };
    // Counting it as free motion keeps it from being repeated.
    rows.free.store(rows.free.load(simd).plus(change));
    store_records(simd, velocities, velocity.plus(change));
}

#[inline(never)]
pub(super) fn kick(
    context: &Context<'_>,
    kick: Kick,
    rows: &mut [BodyRows],
    [a, b]: [&mut [[SolverVelocity; LANES]]; 2],
    c: &mut [[Twist; LANES]],
) {
    dispatch!(context.settings.level, simd => for ((rows, a), (b, c)) in rows.iter_mut().zip(a).zip(b.iter_mut().zip(c)) {
        kick_block(simd, context, kick, rows, [a, b], c);
    });
}

/// One phase for some blocks of seats.
#[inline(never)]
pub(super) fn visit(
    context: &Context<'_>,
    phase: Phase,
    rows: &mut [BodyRows],
    velocities: &mut [[SolverVelocity; LANES]],
    shifts: &mut [[Pose; LANES]],
) {
    dispatch!(context.settings.level, simd => run(simd, context, phase, rows, velocities, shifts));
}
