//! Sixteen contacts as the solver holds them during a step, and the algebra on them.

use std::sync::atomic::Ordering::Relaxed;

use glam::Vec2;

use super::{BodyPair, Context, Seats, Softness, bounce};
use crate::base::twist::{Extra, SolverVelocity, Twist};
use crate::base::wide::{
    Column, LANES, Line, Long, Mask, Real, Simd, TWIN_LANES, Twin, Vector, Wide, Xy, gather, lanes_in, store_records,
};
use crate::graph::{Color, ContactSeats, ReadOnly};

/// That is `hω` = 0.84 and `ζ` = 11.5, or 32 Hz in substeps of 1/240 s. Stiffer contacts outrun what two passes can
/// settle, and a tall pile then sways and never sleeps.
pub(super) const SOFTNESS: Softness = Softness { correction: 0.035, yielding: 0.05 };

/// One bit for each contact of a block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LaneMasks {
    /// The lanes that hold a contact.
    pub live: u8,
    /// The lanes in which each point came fast enough to be a hit.
    pub fast: [u8; 2],
    /// Lanes that may bounce in the coming substep, and that have in this step.
    pub due: u8,
    pub bounced: u8,
    /// Lanes that began or ceased to touch, that were hit, that sank too deep or may have, that are strained where
    /// light meets heavy, and that are strained and flat.
    pub toggled: u8,
    pub struck: u8,
    pub sunk: u8,
    pub strained: u8,
    pub stacked: u8,
}

/// The rows of two blocks of contacts. A large pile is solved only as fast as these can be read, so
/// what few contacts need stays in their blocks.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct ContactRows {
    pub masks: [LaneMasks; 2],
    /// Whether any of them bounces, resists rolling, is on a conveyor, or may sink only so far.
    pub bounces: bool,
    pub rolls: bool,
    pub conveys: bool,
    pub guarded: bool,
    /// In an overflow color, the number of lanes that share each body.
    pub sharers: [[u8; TWIN_LANES]; 2],

    pub seats: ContactSeats,
    /// Each body's inverse mass and inverse inertia.
    pub inverse_masses: [[Line; 2]; 2],
    pub normal: [Line; 2],
    /// The lever of the normal about each body's center, at each point.
    pub levers: [[Line; 2]; 2],
    /// The effective mass at each point, and how an impulse at one moves the other.
    pub masses: [Line; 2],
    pub coupling: Line,
    /// The first row of the inverse of the two points' response.
    pub inverse: [Line; 2],
    pub impulses: [Line; 2],
    /// The approach speed that the next solve allows at each point. After the last relax there is
    /// no next solve, and this holds the final gaps.
    pub allowed: [Line; 2],
    pub tangent_levers: [Line; 2],
    pub tangent_mass: Line,
    pub friction: Line,
    pub friction_impulse: Line,

    /// The gap at each point at the start of the step.
    pub gaps: [Line; 2],
    /// Sums over the substeps.
    pub totals: [Line; 2],
    pub friction_total: Line,
}

/// The direction in which a contact pushes, and its lever about each body's center at each point.
#[derive(Clone, Copy)]
pub(super) struct Jacobian<R: Real> {
    pub normal: R::Vec,
    pub levers: [[R; 2]; 2],
}

impl<R: Real> Jacobian<R> {
    /// How fast each point opens under two velocities; or, given displacements, how far.
    #[inline(always)]
    pub fn opening<X: Extra>(&self, [a, b]: [Twist<R, X>; 2]) -> [R; 2] {
        let shared = self.normal.dot(b.linear - a.linear);
        [
            shared + (self.levers[1][0] * b.angular - self.levers[0][0] * a.angular),
            shared + (self.levers[1][1] * b.angular - self.levers[0][1] * a.angular),
        ]
    }

    /// The moment on each body of an impulse at each point.
    #[inline(always)]
    pub fn moments(&self, [first, second]: [R; 2]) -> [R; 2] {
        [self.levers[0][0] * first + self.levers[0][1] * second, self.levers[1][0] * first + self.levers[1][1] * second]
    }
}

#[inline(always)]
pub(super) fn load_both<S: Simd>(simd: S, lines: &[Line; 2]) -> [Long<S>; 2] {
    [lines[0].load(simd), lines[1].load(simd)]
}

#[inline(always)]
pub(super) fn load_half<S: Simd>(simd: S, lines: &[Line; 2], half: usize) -> [Wide<S>; 2] {
    [lines[0].0[half].load(simd), lines[1].0[half].load(simd)]
}

#[inline(always)]
fn load_vector<S: Simd>(simd: S, lines: &[Line; 2]) -> Xy<Long<S>> {
    Xy { x: lines[0].load(simd), y: lines[1].load(simd) }
}

#[inline(always)]
fn gather_twists<S: Simd>(simd: S, table: ReadOnly<'_, SolverVelocity>, at: &Line<u32>) -> SolverVelocity<Long<S>> {
    Twist::join([table.gather(simd, &at.0[0]), table.gather(simd, &at.0[1])])
}

impl ContactRows {
    #[inline(always)]
    pub fn jacobian<S: Simd>(&self, simd: S) -> Jacobian<Long<S>> {
        Jacobian {
            normal: load_vector(simd, &self.normal),
            levers: [load_both(simd, &self.levers[0]), load_both(simd, &self.levers[1])],
        }
    }

    pub fn jacobian_at(&self, lane: usize) -> Jacobian<f32> {
        let [a, b] = &self.levers;
        Jacobian {
            normal: Vec2::new(self.normal[0][lane], self.normal[1][lane]),
            levers: [[a[0][lane], a[1][lane]], [b[0][lane], b[1][lane]]],
        }
    }

    pub fn points_at(&self, lane: usize) -> usize {
        if self.masses[1][lane] > 0.0 { 2 } else { 1 }
    }

    /// The seats of a contact, and how each one's velocity adds to the speed of a point or, with none, of the slip.
    pub fn terms_at(&self, lane: usize, point: Option<usize>) -> [(u32, Twist); 2] {
        let normal = Vec2::new(self.normal[0][lane], self.normal[1][lane]);
        let (axis, levers) = match point {
            Some(i) => (normal, [self.levers[0][i][lane], self.levers[1][i][lane]]),
            None => (normal.perp(), [self.tangent_levers[0][lane], self.tangent_levers[1][lane]]),
        };
        [(self.seats[0][lane], Twist::new(-axis, -levers[0])), (self.seats[1][lane], Twist::new(axis, levers[1]))]
    }

    /// Marks the lanes that may bounce in the coming substep, given how their points open.
    #[inline(always)]
    pub fn foresee_bounces<S: Simd>(
        &mut self,
        context: &Context<'_>,
        seats: Seats<'_>,
        half: usize,
        event_speed: Wide<S>,
        gaps: [Wide<S>; 2],
        speeds: [Wide<S>; 2],
    ) {
        let (threshold, fall) = (bounce::threshold(context, event_speed), 2.0 * bounce::gravity_step(context));
        self.masks[half].due = 0;
        if !(-speeds[0].at_most(speeds[1])).above(threshold).any() {
            return;
        }
        let first = (-speeds[0]).above(threshold) & (gaps[0] + (speeds[0] - fall) * context.h).under(0.0);
        let second = (-speeds[1]).above(threshold) & (gaps[1] + (speeds[1] - fall) * context.h).under(0.0);
        self.masks[half].due = (first | second).bits() & self.masks[half].live;
        if self.masks[half].due != 0 && !seats.bounces.due.load(Relaxed) {
            seats.bounces.due.store(true, Relaxed);
        }
    }

    #[inline(always)]
    pub fn fetch<S: Simd>(&self, simd: S, context: &Context<'_>, seats: Seats<'_>, color: Color) -> BodyPair<Long<S>> {
        let bodies = context.tables.velocities;
        let (first, second) = (bodies.or(color.anchored, seats.velocities), bodies.or(false, seats.velocities));
        BodyPair {
            velocities: [gather_twists(simd, first, &self.seats[0]), gather_twists(simd, second, &self.seats[1])],
            inverse_masses: [load_vector(simd, &self.inverse_masses[0]), load_vector(simd, &self.inverse_masses[1])],
        }
    }

    #[inline(always)]
    pub fn put_back<S: Simd>(&self, simd: S, seats: Seats<'_>, color: Color, [a, b]: [SolverVelocity<Long<S>>; 2]) {
        if color.overflow {
            let mut velocities = [[[SolverVelocity::ZERO; LANES]; 2]; 2];
            for (records, twist) in velocities.iter_mut().zip([a, b]) {
                store_records(simd, &mut records[0], twist.half(0));
                store_records(simd, &mut records[1], twist.half(1));
            }
            return self.average(seats, color, &mut velocities);
        }
        // Empty lanes have the seats of the first, which is written last.
        if !color.anchored {
            seats.velocities.scatter_all(simd, &self.seats[0].0[1], a.half(1));
            seats.velocities.scatter_all(simd, &self.seats[0].0[0], a.half(0));
        }
        seats.velocities.scatter_all(simd, &self.seats[1].0[1], b.half(1));
        seats.velocities.scatter_all(simd, &self.seats[1].0[0], b.half(0));
    }

    /// Gives each body the mean of the velocities that its lanes found.
    fn average(&self, seats: Seats<'_>, color: Color, velocities: &mut [[[SolverVelocity; LANES]; 2]; 2]) {
        let sides = usize::from(color.anchored)..2;
        // Only the last lanes of a color are empty.
        let live = self.masks.iter().map(|masks| lanes_in(masks.live).count()).sum();
        for side in sides.clone() {
            for (lane, found) in velocities[side].as_flattened_mut()[..live].iter_mut().enumerate() {
                let change = found.minus(seats.velocities.get(self.seats[side][lane]));
                *found = change.scaled(1.0 / f32::from(self.sharers[side][lane])).with_turned(0.0);
            }
        }
        for side in sides {
            for (lane, &change) in velocities[side].as_flattened()[..live].iter().enumerate() {
                let seat = self.seats[side][lane];
                seats.velocities.set(seat, seats.velocities.get(seat).plus(change));
            }
        }
    }

    #[inline(always)]
    pub fn sharers_of<S: Simd>(&self, simd: S, side: usize, half: usize) -> Wide<S> {
        Column(std::array::from_fn(|lane| self.sharers[side][half * LANES + lane].into())).load(simd)
    }

    #[inline(always)]
    pub fn count_sharers(&mut self, color: Color) {
        for side in 0..2 {
            let mut counts = [Column::<u32>::default(); 2];
            for column in self.seats[usize::from(color.anchored)..].iter().flat_map(|line| &line.0) {
                for seat in column.0 {
                    for (counts, own) in counts.iter_mut().zip(&self.seats[side].0) {
                        (0..LANES).for_each(|lane| counts[lane] += u32::from(own[lane] == seat));
                    }
                }
            }
            self.sharers[side] = std::array::from_fn(|lane| counts[lane / LANES][lane] as u8);
        }
    }

    /// Finds the impulses, neither of which may pull, that keep both points from approaching faster
    /// than `allowed`. Returns them.
    ///
    /// With `K` the two points' Delassus matrix and `e = Ċ + allowed`, this minimizes `ΔλᵀKΔλ / 2 + eᵀΔλ` over `λ ≥ 0`.
    /// The guess for the first point is that of the case in which both push, `Δλ = −K⁻¹e`, held to `λ₀ ≥ 0`. If the second
    /// should push, the guess is right, and so the second comes out right given it. If it should not, it comes out as zero.
    /// The first is then right given the second. So one sweep is exact in all four cases, and needs no branch.
    #[inline(always)]
    pub fn solve_normals<S: Simd>(
        &mut self,
        simd: S,
        ends: &mut BodyPair<Long<S>>,
        allowed: [Long<S>; 2],
    ) -> [Long<S>; 2] {
        let speeds = self.jacobian(simd).opening(ends.velocities);
        let (excess, old) = ([speeds[0] + allowed[0], speeds[1] + allowed[1]], load_both(simd, &self.impulses));
        let coupling = self.coupling.load(simd);
        let guess = (self.inverse[0].load(simd) * excess[0] + self.inverse[1].load(simd) * excess[1]).at_most(old[0]);
        let second = (old[1] - self.masses[1].load(simd) * (excess[1] - coupling * guess)).floored(0.0);
        let first = (old[0] - self.masses[0].load(simd) * (excess[0] + coupling * (second - old[1]))).floored(0.0);
        self.impulses[0].store(first);
        self.impulses[1].store(second);
        let (change, jacobian) = ([first - old[0], second - old[1]], self.jacobian(simd));
        ends.push(jacobian.normal * (change[0] + change[1]), jacobian.moments(change));
        [first, second]
    }

    /// Stops the slip past a conveyor of some speed, as far as the normal impulse `pressure` allows.
    /// Returns the friction impulse.
    #[inline(always)]
    pub fn solve_friction<S: Simd>(
        &mut self,
        simd: S,
        ends: &mut BodyPair<Long<S>>,
        conveyor: Long<S>,
        pressure: Long<S>,
    ) -> Long<S> {
        let ([a, b], old) = (ends.velocities, self.friction_impulse.load(simd));
        let (tangent, levers) = (load_vector(simd, &self.normal).perp(), load_both(simd, &self.tangent_levers));
        let slip = tangent.dot(b.linear - a.linear) + (levers[1] * b.angular - levers[0] * a.angular) + conveyor;
        let friction = (old - self.tangent_mass.load(simd) * slip).within(self.friction.load(simd) * pressure);
        self.friction_impulse.store(friction);
        let change = friction - old;
        ends.push(tangent * change, [levers[0] * change, levers[1] * change]);
        friction
    }

    /// Sets the approach speed that the next solve allows: enough to close a gap, or less than none
    /// to correct an overlap, plus what softness gives way by. However hard a body is pressed, a wall or
    /// an outline stops giving way at its `allowance`.
    #[inline(always)]
    pub fn allow<S: Simd>(&mut self, simd: S, context: &Context<'_>, gaps: [Long<S>; 2], allowance: Option<Long<S>>) {
        for (i, gap) in gaps.into_iter().enumerate() {
            let closing = gap * context.rate;
            let bias = closing.at_least(closing * SOFTNESS.correction);
            let speed = self.impulses[i].load(simd) / self.masses[i].load(simd).floored(f32::MIN_POSITIVE);
            // The direct solve can leave a speck with an impulse that is vast for it, and a share of that would fling it.
            let yielding = (speed * SOFTNESS.yielding).capped(context.settings.push_speed);
            let mut allowed = (bias + yielding).floored(-context.settings.push_speed);
            if let Some(allowance) = allowance {
                allowed = allowed.at_most((closing + allowance * context.rate).floored(0.0));
            }
            self.allowed[i].store(allowed);
        }
    }

    #[inline(always)]
    fn shift_of<S: Simd>(&self, simd: S, seats: Seats<'_>, side: usize, angle: Long<S>) -> Twist<Long<S>> {
        let a: Xy<Wide<S>> = gather(simd, seats.shifts, &self.seats[side].0[0]).position;
        let b: Xy<Wide<S>> = gather(simd, seats.shifts, &self.seats[side].0[1]).position;
        Twist::new(Xy { x: Twin([a.x, b.x]), y: Twin([a.y, b.y]) }, angle)
    }

    /// The gaps `elapsed` seconds into the step.
    #[inline(always)]
    pub fn gaps_now<S: Simd>(
        &self,
        simd: S,
        seats: Seats<'_>,
        color: Color,
        [a, b]: [SolverVelocity<Long<S>>; 2],
        elapsed: f32,
    ) -> [Long<S>; 2] {
        let first = if color.anchored {
            a.scaled(a.angular.constant(elapsed))
        } else {
            self.shift_of(simd, seats, 0, a.turned())
        };
        let opened = self.jacobian(simd).opening([first, self.shift_of(simd, seats, 1, b.turned())]);
        [self.gaps[0].load(simd) + opened[0], self.gaps[1].load(simd) + opened[1]]
    }
}
