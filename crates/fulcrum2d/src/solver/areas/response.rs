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

use super::terms::resistance;
use super::{Bather, Seated, Tread};
use crate::base::each::Each;
use crate::base::math::TINY;
use crate::base::thresholds::STIFFEST_WATER;
use crate::base::twist::Twist;
use crate::base::wide::{
    Aligned, Block, Column, Field, LANES, Real, Simd, Vector, Wide, WideVec, dispatch, gather, load_records, pick,
    record, sin_cos, splat, splat_vec, store_records,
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

/// The fields of [`Loads`] by seat, which are zero between substeps.
#[derive(Default)]
pub(super) struct Sums([Aligned<Quartet>; 4]);

impl Sums {
    pub fn grow(&mut self, blocks: usize) {
        self.0.iter_mut().for_each(|table| table.grow(blocks, Quartet::ZERO));
    }

    /// Adds a term. Its area's gravity acts on as much of the body as no smaller area's does.
    #[inline(always)]
    pub fn add(&mut self, seat: usize, mut loads: [Quartet; 4], gravity: Option<Vec2>) {
        if let Some(gravity) = gravity {
            loads[3].first = loads[3].second.at_most(1.0 - self.0[3][seat].first);
            loads[3].vector += gravity * loads[3].first;
        }
        for (table, load) in self.0.iter_mut().zip(loads) {
            let (sum, load): (&mut [f32; 4], [f32; 4]) = (bytemuck::cast_mut(&mut table[seat]), bytemuck::cast(load));
            *sum = [0, 1, 2, 3].each(|i| sum[i] + load[i]);
        }
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, table: usize, block: usize) -> Quartet<Wide<S>> {
        let records = &mut self.0[table].as_chunks_mut::<LANES>().0[block];
        let sums = load_records(simd, records);
        *records = [Quartet::ZERO; LANES];
        sums
    }
}

/// Eight seats, of which some are in areas.
#[derive(Clone, Copy, Default)]
pub(super) struct Response {
    block: usize,
    /// What the world's gravity and the forces add in a substep, and what areas add to that in this one.
    gain: <Twist as Field>::Block,
    change: <Twist as Field>::Block,
    /// The velocity before any constraint acted in the last substep. At the start of a step, what they did then.
    pub free: <Twist as Field>::Block,
    /// The velocity that this substep is expected to end with.
    expected: <Twist as Field>::Block,
    floor: <Twist as Field>::Block,
    /// The most that the floor takes from the speed in a substep.
    grip: Column<f32>,
    density: Column<f32>,
    pub submerged: Column<f32>,
}

impl Response {
    pub fn new(block: usize, rows: &BodyRows) -> Self {
        Self { block, gain: rows.gains(), ..Self::default() }
    }

    pub fn add(&mut self, lane: usize, bather: &Bather, h: f32) {
        self.free.set(lane, bather.reaction.scaled(h));
        self.floor.set(lane, bather.floor);
        (self.grip[lane], self.density[lane]) = (bather.grip * h, bather.density);
    }

    #[inline(always)]
    fn find<S: Simd>(
        &mut self,
        simd: S,
        context: &Context<'_>,
        seats: &Seated<'_>,
        out: (&mut Sums, &mut [Twist]),
        first: bool,
    ) {
        let (tables, bodies, h, block) =
            (&context.tables, seats.rows[self.block].seats.bodies(), context.h, self.block);
        let (sums, zero, one) = (out.0, splat(simd, 0.0), splat(simd, 1.0));
        let (displaced, dampers) = (sums.take(simd, 0, block), sums.take(simd, 1, block));
        let (drive, pull) = (sums.take(simd, 2, block), sums.take(simd, 3, block));
        let (inertia, scale) =
            (gather(simd, tables.inertias, bodies), tables.loads.gather(simd, bodies).gravity_scale());
        let (lightness, agility) = (inertia.inverse_mass * h, inertia.inverse_inertia * h);
        let (velocity, reaction) = if first {
            (tables.velocities.gather(simd, bodies), self.free.load(simd))
        } else {
            let velocity = load_records(simd, &seats.velocities.as_chunks::<LANES>().0[block]).plain();
            (velocity, velocity.minus(self.free.load(simd)))
        };

        let world = splat_vec(simd, context.settings.gravity);
        let field = (pull.vector - world * pull.first) * scale;
        let gravity = world * scale + field;
        // A waterline of width `2r` is a spring of `ρ g 2r` in heave, and of a third of `r²` times that in roll.
        let reach = gather(simd, tables.extents, bodies).reach;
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
        let change = Twist::<Wide<S>>::new(linear - lever * (angular * lightness * keep), angular);

        // Sliding and turning share the floor's friction, as if all of the weight lay at the radius of gyration.
        let slip = coasting.plus(change).minus(self.floor.load(simd));
        let (gyration, turns) = (lightness * agility.inverse(), agility.over(0.0));
        let speed = (slip.linear.dot(slip.linear) + slip.angular * slip.angular * gyration).sqrt();
        let held = (self.grip.load(simd) / speed.floored(TINY)).capped(1.0);
        let change = change.minus(Twist::new(slip.linear * held, pick(turns, slip.angular * held, zero)));
        self.expected.store(coasting.plus(change));
        self.change.store(change.plus(Twist::new(field * (zero + h), zero)));
        self.submerged.store(drive.second);
        let at_rest = field + lift * (displaced.first * inertia.inverse_mass);
        store_records(simd, &mut out.1.as_chunks_mut::<LANES>().0[block], Twist::new(at_rest, zero));
    }

    /// Adds what the tires of the body at some seat do.
    pub fn roll(&mut self, context: &Context<'_>, seat: usize, treads: &[Tread], seats: &Seated<'_>) {
        let (body, treads) = (treads[0].body, &treads[..treads.len().min(MAX_TIRES)]);
        let rotation = context.tables.poses.get(body).rotation.rotate(sin_cos(seats.velocities[seat].turned()));
        let (inertia, expected) = (context.tables.inertias[body as usize], self.expected.get(seat));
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
        self.change.set(seat, self.change.get(seat).plus(change));
    }

    #[inline(always)]
    fn apply<S: Simd>(&mut self, simd: S, context: &Context<'_>, seats: &mut Seated<'_>, first: bool) {
        let (rows, records) =
            (&mut seats.rows[self.block], &mut seats.velocities.as_chunks_mut::<LANES>().0[self.block]);
        // Loads that overflow are left out, so that nothing out of range reaches another body.
        let (change, zero) = (self.change.load(simd), splat(simd, 0.0));
        let sound = in_range(change);
        let change =
            Twist::new(pick(sound, change.linear, splat_vec(simd, Vec2::ZERO)), pick(sound, change.angular, zero));
        let velocity = match first {
            true => rows.start_of(simd, context).with_turned(zero),
            false => load_records(simd, records),
        };
        let free = rows.regain(simd, self.gain.load(simd).plus(change), velocity, first);
        if first {
            store_records(simd, records, free);
        }
        self.free.store(free);
    }
}

#[inline(never)]
pub(super) fn find(
    context: &Context<'_>,
    responses: &mut [Response],
    seats: &Seated<'_>,
    (sums, lifts): (&mut Sums, &mut [Twist]),
    first: bool,
) {
    dispatch!(context.settings.level, simd => for response in responses {
        response.find(simd, context, seats, (&mut *sums, &mut *lifts), first);
    });
}

#[inline(never)]
pub(super) fn apply(context: &Context<'_>, responses: &mut [Response], seats: &mut Seated<'_>, first: bool) {
    dispatch!(context.settings.level, simd => for response in responses {
        response.apply(simd, context, seats, first);
    });
}
