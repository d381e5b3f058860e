//! Turning the sums of a body's terms into what a substep adds to its velocity.
//!
//! Drag, wind and damping are all *dampers*: weights `w` at points `r`, each of which pulls with `w (U − v)` toward the velocity
//! `U` of its fluid there. Together they give the load `drive − D v`. That is taken at the end of the substep, so it is
//! stable for a feather in water:
//!
//! ```text
//! (M + h D) Δ = h (buoyancy + drive − D v*),      v* = v + h g + c.
//! ```
//!
//! `c` is what constraints did in the last substep. Without it, a body that they hold would be taken to give way, and a
//! light raft would bear less than Archimedes says. Friction with a floor then takes what it can of `v* + Δ`.

use glam::Vec2;

use super::terms::{Moment, TermBlock, resistance};
use super::{Bather, Seated, Tread};
use crate::base::math::TINY;
use crate::base::thresholds::STIFFEST_WATER;
use crate::base::twist::Twist;
use crate::base::wide::{
    Aligned, Block, Column, Field, LANES, Real, Shared, Simd, Vector, Wide, WideVec, lanes_in, load_records, pick,
    record, sin_cos, splat, splat_vec,
};
use crate::geometry::wetted::Spread;
use crate::solver::Context;
use crate::solver::bodies::{BodyRows, in_range};

/// How often the tires of one body answer each other in a substep.
const TIRE_SWEEPS: usize = 4;

/// The most tires of one body that hold it.
const MAX_TIRES: usize = 32;

/// A vector and two numbers.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Quartet<R: Real = f32> {
    vector: R::Vec,
    first: R,
    second: R,
}

record!(Quartet [x, y, first, second] { vector: WideVec { x, y }, first, second });

impl<R: Real> Quartet<R> {
    #[inline(always)]
    pub fn new(vector: R::Vec, first: R, second: R) -> Self {
        Self { vector, first, second }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self::new(self.vector + other.vector, self.first + other.first, self.second + other.second)
    }

    /// A [pull](Loads::pull) with its area's gravity, which acts on as much of the body as smaller areas have not `taken`.
    #[inline(always)]
    fn with_gravity(self, gravity: R::Vec, taken: R) -> Self {
        let share = self.second.at_most(-taken + 1.0);
        Self::new(self.vector + gravity * share, share, self.second)
    }
}

impl Quartet {
    pub const ZERO: Self = Self { vector: Vec2::ZERO, first: 0.0, second: 0.0 };
}

impl Default for Quartet {
    fn default() -> Self {
        Self::ZERO
    }
}

/// What areas do to a body. Moments are about its center.
pub(super) struct Loads<R: Real> {
    /// The moment of the mass that it displaces, and that mass.
    pub displaced: Quartet<R>,
    /// The moment, the total and the polar moment of its dampers.
    pub dampers: Quartet<R>,
    /// The force and the torque with which those pull it while it stands still, and the share of it that is in water.
    pub drive: Quartet<R>,
    /// The acceleration that fields give it, the share of it for which the world's gravity is replaced, and the share that is inside.
    pub pull: Quartet<R>,
}

/// The fields of [`Loads`] of the terms that do not lead, by lane, which are zero between substeps.
#[derive(Default)]
pub(super) struct Sums([Aligned<Quartet>; 4]);

impl Sums {
    pub fn grow(&mut self, blocks: usize) {
        self.0.iter_mut().for_each(|table| table.grow(blocks, Quartet::ZERO));
    }

    #[inline(always)]
    pub fn add(&mut self, lane: usize, mut loads: [Quartet; 4], gravity: Option<Vec2>) {
        loads[3] = gravity.map_or(loads[3], |gravity| loads[3].with_gravity(gravity, self.0[3][lane].first));
        self.0.iter_mut().zip(loads).for_each(|(table, load)| table[lane] = table[lane].plus(load));
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, table: usize, block: usize) -> Quartet<Wide<S>> {
        let records = &mut self.0[table].as_chunks_mut::<LANES>().0[block];
        let sums = load_records(simd, records);
        *records = [Quartet::ZERO; LANES];
        sums
    }
}

/// A gain, or what stops a speed outright if that leaves next to nothing of it. Drag would soon make it a subnormal number, on
/// which processors are slow.
#[inline(always)]
fn stopping<R: Real>(gain: R, speed: R) -> R {
    pick((speed + gain).abs().under(1e-12), -speed, gain)
}

/// The bodies of a block of leads.
#[derive(Clone, Copy, Default)]
pub(super) struct Response {
    /// The lanes that have a body which has not been stopped.
    live: u8,
    /// Whether they have other terms, and whether any is on a floor.
    has_more: bool,
    rubs: bool,
    /// What the world's gravity and the forces add in a substep, and what areas add to that in this one.
    gain: <Twist as Field>::Block,
    change: <Twist as Field>::Block,
    /// What each body's own damping leaves of its velocity and its spin.
    keep: <Vec2 as Field>::Block,
    /// The velocity that this substep began with.
    velocity: <Twist as Field>::Block,
    /// The velocity before any constraint acted in the last substep. At the start of a step, what they did then.
    pub free: <Twist as Field>::Block,
    /// The velocity that this substep is expected to end with.
    expected: <Twist as Field>::Block,
    floor: <Twist as Field>::Block,
    /// The most that the floor takes from the speed in a substep.
    grip: Column<f32>,
    density: Column<f32>,
    gravity_scale: Column<f32>,
    pub submerged: Column<f32>,
}

impl Response {
    /// Makes an empty one that of a block's bathers.
    #[inline]
    pub fn fill<'a>(
        &mut self,
        Context { tables, h, .. }: &Context<'_>,
        block: &TermBlock,
        bathers: impl Iterator<Item = &'a Bather>,
        rows: &mut [BodyRows],
        has_more: bool,
    ) {
        self.has_more = has_more;
        for (lane, bather) in bathers.enumerate() {
            let seat = block.seats.get(lane) as usize;
            let rows = &mut rows[seat / LANES];
            rows.in_area |= 1 << (seat % LANES);
            self.live |= (!rows.runaway >> (seat % LANES) & 1) << lane;
            self.gain.set(lane, rows.gain(seat));
            self.keep.set(lane, rows.keep(seat));
            self.free.set(lane, bather.reaction.scaled(*h));
            (self.density[lane], self.gravity_scale[lane]) =
                (bather.density, tables.loads.get(bather.body).gravity_scale());
            if bather.grip > 0.0 {
                self.floor.set(lane, bather.floor);
                (self.grip[lane], self.rubs) = (bather.grip * h, true);
            }
        }
    }

    /// Works out what areas add in a substep. It is the response at `index`, by which it finds its sums.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        moment: &Moment<'_>,
        block: &TermBlock,
        seats: &Seated<'_>,
        (sums, index): (&mut Sums, usize),
        lifts: &mut [Twist],
    ) {
        let (context, h, first) = (moment.context, moment.context.h, moment.elapsed == 0.0);
        let (zero, one, velocity) = (splat(simd, 0.0), splat(simd, 1.0), block.velocities(simd, moment, seats));
        let Loads { mut displaced, mut dampers, mut drive, mut pull } = block.loads(simd, moment, seats, velocity);
        let mut pulled = Quartet::new(splat_vec(simd, Vec2::ZERO), zero, zero);
        if self.has_more {
            (displaced, dampers) = (displaced.plus(sums.take(simd, 0, index)), dampers.plus(sums.take(simd, 1, index)));
            (drive, pulled) = (drive.plus(sums.take(simd, 2, index)), sums.take(simd, 3, index));
        }
        if let Some(gravity) = block.gravity(moment) {
            pull = pull.with_gravity(splat_vec(simd, gravity), pulled.first);
        }
        let (pull, velocity, scale) = (pull.plus(pulled), velocity.plain(), self.gravity_scale.load(simd));
        let inverse_mass = block.inverse_masses[0].load(simd);
        let (lightness, agility) = (inverse_mass * h, block.inverse_masses[1].load(simd) * h);
        let reaction = if first { self.free.load(simd) } else { velocity.minus(self.free.load(simd)) };
        self.velocity.store(velocity);

        let world = splat_vec(simd, context.settings.gravity);
        let field = (pull.vector - world * pull.first) * scale;
        let gravity = world * scale + field;
        // A waterline of width `2r` is a spring of `ρ g 2r` in heave, and of a third of `r²` times that in roll.
        let reach = block.reach.load(simd);
        let yielding = lightness.at_least(agility * reach * reach * (1.0 / 3.0));
        let stiffness = self.density.load(simd) * gravity.length() * reach * yielding * (2.0 * h / STIFFEST_WATER);
        // Water that is too stiff acts as if it were less dense, in its drag too.
        let softening = pick(displaced.first.over(0.0), one / stiffness.floored(1.0), one);
        let lift = -gravity * softening;
        let coasting = velocity.plus(self.gain.load(simd)).plus(reaction).plus(Twist::new(field * (zero + h), zero));
        let dampers = Spread { total: dampers.first, moment: dampers.vector, polar: dampers.second }.times(softening);
        let load = Twist::new(lift * displaced.first, displaced.vector.perp_dot(lift));
        let load =
            load.plus(Twist::new(drive.vector, drive.first).scaled(softening)).minus(resistance(dampers, coasting));

        // The linear part is eliminated first, which leaves one equation for the spin.
        let (lever, keep) = (dampers.moment.perp(), one / (one + lightness * dampers.total));
        let linear = load.linear * (lightness * keep);
        let polar = (dampers.polar - lever.dot(lever) * lightness * keep).floored(0.0);
        let angular = agility * (load.angular - lever.dot(linear)) / (one + agility * polar);
        let mut change = Twist::<Wide<S>>::new(linear - lever * (angular * lightness * keep), angular);

        // Sliding and turning share the floor's friction, as if all of the weight lay at the radius of gyration.
        if self.rubs {
            let slip = coasting.plus(change).minus(self.floor.load(simd));
            let (gyration, turns) = (lightness * agility.inverse(), agility.over(0.0));
            let speed = (slip.linear.dot(slip.linear) + slip.angular * slip.angular * gyration).sqrt();
            let held = (self.grip.load(simd) / speed.floored(TINY)).capped(1.0);
            change = change.minus(Twist::new(slip.linear * held, pick(turns, slip.angular * held, zero)));
        }
        self.expected.store(coasting.plus(change));
        self.change.store(change.plus(Twist::new(field * (zero + h), zero)));
        self.submerged.store(drive.second);
        if first {
            let at_rest = field + lift * (displaced.first * inverse_mass);
            Shared::new(lifts).scatter(simd, &block.seats, Twist::new(at_rest, zero), self.live);
        }
    }

    /// Adds what the tires of the body in some lane do.
    pub fn roll(
        &mut self,
        context: &Context<'_>,
        block: &TermBlock,
        lane: usize,
        treads: &[Tread],
        seats: &Seated<'_>,
    ) {
        let (body, seat, treads) =
            (block.bodies.get(lane), block.seats.get(lane) as usize, &treads[..treads.len().min(MAX_TIRES)]);
        let rotation = context.tables.poses.get(body).rotation.rotate(sin_cos(seats.velocities[seat].turned()));
        let (inertia, expected) = (context.tables.inertias[body as usize], self.expected.get(lane));
        let (mut change, mut impulses): (Twist, _) = (Twist::ZERO, [[0.0; 2]; MAX_TIRES]);
        for _ in 0..if treads.len() == 1 { 2 } else { TIRE_SWEEPS } {
            for (tread, impulses) in treads.iter().zip(&mut impulses) {
                let (arm, forward) = (rotation.rotate(tread.arm), rotation.rotate(tread.forward));
                for ((way, limit), impulse) in [forward, forward.perp()].into_iter().zip(tread.limits).zip(impulses) {
                    let (row, old) = (Twist::new(way, arm.perp_dot(way)), *impulse);
                    let answer = Twist::new(way * inertia.inverse_mass, row.angular * inertia.inverse_inertia);
                    let slip = row.dot(expected.plus(change)) - way.dot(tread.velocity);
                    *impulse = (old - slip * row.dot(answer).inverse()).within(limit * context.h);
                    change = change.plus(answer.scaled(*impulse - old));
                }
            }
        }
        self.change.set(lane, self.change.get(lane).plus(change));
    }

    /// Hands the result to the seats. The `first` substep has been begun, and is begun again.
    #[inline(always)]
    pub fn apply<S: Simd>(&mut self, simd: S, block: &TermBlock, seats: &mut Seated<'_>, first: bool) {
        // Loads that overflow are left out, so that nothing out of range reaches another body.
        let (change, zero, keep) = (self.change.load(simd), splat(simd, 0.0), self.keep.load(simd));
        let sound = in_range(change);
        let change =
            Twist::new(pick(sound, change.linear, splat_vec(simd, Vec2::ZERO)), pick(sound, change.angular, zero));
        let (gain, velocity) = (self.gain.load(simd).plus(change), self.velocity.load(simd));
        let linear =
            WideVec::new(stopping(gain.linear.x, velocity.linear.x), stopping(gain.linear.y, velocity.linear.y));
        let gain = Twist::new(linear, stopping(gain.angular, velocity.angular));
        let gained = velocity.plus(gain);
        let free = Twist::<Wide<S>>::new(gained.linear * keep.x, gained.angular * keep.y);
        self.free.store(free);
        self.change.store(gain);
        for lane in lanes_in(self.live) {
            let seat = block.seats.get(lane) as usize;
            let rows = &mut seats.rows[seat / LANES];
            rows.set_gain(seat, self.change.get(lane));
            if first {
                rows.set_free(seat, self.free.get(lane));
            }
        }
        if first {
            Shared::new(seats.velocities).scatter(simd, &block.seats, free.with_turned(zero), self.live);
        }
    }
}
