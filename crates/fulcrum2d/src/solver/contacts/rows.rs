//! Eight contacts as the solver holds them during a step, and the algebra on them.

use glam::Vec2;

use super::Setting;
use crate::base::twist::{Extra, Twist};
use crate::base::wide::{Column, Mask, Real, Simd, Vector, Wide, WideVec};
use crate::graph::{ContactBlock, ContactSeats};
use crate::solver::{Context, Delassus, Softness, bounce};

/// That is `hω` = 0.84 and `ζ` = 11.5, or 32 Hz in substeps of 1/240 s. Stiffer contacts outrun what two passes can
/// settle, and a tall pile then sways and never sleeps.
pub(in crate::solver) const SOFTNESS: Softness = Softness { correction: 0.035, yielding: 0.05 };

/// One bit for each contact of a block.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::solver) struct LaneMasks {
    /// The lanes that hold a contact.
    pub live: u8,
    /// Those that are lent to the direct solve.
    pub lent: u8,
    /// The lanes in which each point came fast enough to be a hit.
    pub fast: [u8; 2],
    /// Lanes that have bounced in this step.
    pub bounced: u8,
    /// Lanes that may sink too deep for a reason that their rows do not see.
    pub unseen: u8,
}

/// The rows of a block of contacts. A large pile is solved only as fast as these can be read, so
/// what few contacts need stays in their blocks.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(in crate::solver) struct ContactRows {
    pub masks: LaneMasks,
    /// Whether any of them bounces, resists rolling, is on a conveyor, or may sink only so far.
    pub bounces: bool,
    pub rolls: bool,
    pub conveys: bool,
    pub guarded: bool,
    /// Whether any has two points. Else the passes work out only the first.
    pub paired: bool,
    /// Whether every first body is anchored and stands still.
    pub still: bool,

    /// Its place among its batch's rows.
    pub index: u32,
    pub seats: ContactSeats,
    /// Each body's inverse mass and inverse inertia.
    pub inverse_masses: [[Column<f32>; 2]; 2],
    pub normal: [Column<f32>; 2],
    /// The lever of the normal about each body's center, at each point.
    pub levers: [[Column<f32>; 2]; 2],
    pub tangent_levers: [Column<f32>; 2],
    /// The effective mass at each point, and how an impulse at one moves the other.
    pub masses: [Column<f32>; 2],
    pub coupling: Column<f32>,
    /// How an impulse of friction moves each point.
    pub cross: [Column<f32>; 2],
    /// The first row of the inverse of the two points' response.
    pub inverse: [Column<f32>; 2],
    pub impulses: [Column<f32>; 2],
    /// The approach speed that the next solve allows at each point. A relax works out the gaps in it, and
    /// after the last one it keeps them.
    pub allowed: [Column<f32>; 2],

    pub tangent_mass: Column<f32>,
    pub friction: Column<f32>,
    pub friction_impulse: Column<f32>,

    /// The gap at each point at the start of the step.
    pub gaps: [Column<f32>; 2],
    /// Sums over the substeps.
    pub totals: [Column<f32>; 2],
    pub friction_total: Column<f32>,
}

/// The direction in which a contact pushes, and its lever about each body's center at each point.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Jacobian<R: Real> {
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
pub(in crate::solver) fn load_both<S: Simd>(simd: S, [a, b]: &[Column<f32>; 2]) -> [Wide<S>; 2] {
    [a.load(simd), b.load(simd)]
}

#[inline(always)]
pub(super) fn store_both<S: Simd>([a, b]: &mut [Column<f32>; 2], values: [Wide<S>; 2]) {
    a.store(values[0]);
    b.store(values[1]);
}

#[inline(always)]
fn load_vector<S: Simd>(simd: S, [x, y]: &[Column<f32>; 2]) -> WideVec<S> {
    WideVec { x: x.load(simd), y: y.load(simd) }
}

impl ContactRows {
    #[inline(always)]
    pub fn jacobian<S: Simd>(&self, simd: S) -> Jacobian<Wide<S>> {
        Jacobian {
            normal: load_vector(simd, &self.normal),
            levers: [load_both(simd, &self.levers[0]), load_both(simd, &self.levers[1])],
        }
    }

    #[inline(always)]
    pub fn inverse_masses<S: Simd>(&self, simd: S) -> [WideVec<S>; 2] {
        [load_vector(simd, &self.inverse_masses[0]), load_vector(simd, &self.inverse_masses[1])]
    }

    /// `J M⁻¹ Jᵀ`, for bodies of some inverse masses.
    #[inline(always)]
    pub fn delassus<S: Simd>(&self, simd: S, [a, b]: [WideVec<S>; 2]) -> Delassus<Wide<S>> {
        let ([p, q], t) = (self.jacobian(simd).levers, load_both(simd, &self.tangent_levers));
        let (linear, u, v) = (a.x + b.x, [p[0] * a.y, p[1] * a.y], [q[0] * b.y, q[1] * b.y]);
        Delassus {
            normal: [linear + u[0] * p[0] + v[0] * q[0], linear + u[1] * p[1] + v[1] * q[1]],
            coupling: linear + u[0] * p[1] + v[0] * q[1],
            tangent: linear + t[0] * t[0] * a.y + t[1] * t[1] * b.y,
            cross: [u[0] * t[0] + v[0] * t[1], u[1] * t[0] + v[1] * t[1]],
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
        [
            (self.seats[0].get(lane), Twist::new(-axis, -levers[0])),
            (self.seats[1].get(lane), Twist::new(axis, levers[1])),
        ]
    }

    /// Marks the lanes that may bounce in the coming substep, given how their points open.
    #[inline(always)]
    pub(super) fn foresee_bounces<S: Simd>(
        &self,
        simd: S,
        Setting { context, seats, .. }: &Setting<'_>,
        block: &ContactBlock,
        gaps: [Wide<S>; 2],
        speeds: [Wide<S>; 2],
    ) {
        let threshold = -bounce::threshold(context, block.surface.event_speed.load(simd));
        let fall = 2.0 * bounce::gravity_step(context);
        let first = speeds[0].below(threshold) & (gaps[0] + (speeds[0] - fall) * context.h).under(0.0);
        let second = speeds[1].below(threshold) & (gaps[1] + (speeds[1] - fall) * context.h).under(0.0);
        seats.bounces.foresee(self.index, (first | second).bits() & self.masks.live);
    }

    /// The sum of the normal impulses.
    #[inline(always)]
    pub(super) fn pressure<S: Simd>(&self, simd: S) -> Wide<S> {
        self.impulses[0].load(simd) + self.impulses[1].load(simd)
    }

    /// Finds the impulses, neither of which may pull, that keep both points from approaching faster
    /// than `allowed`. Returns how much each has fallen by.
    ///
    /// With `K` the two points' Delassus matrix and `e = Ċ + allowed`, this minimizes `ΔλᵀKΔλ / 2 + eᵀΔλ` over `λ ≥ 0`.
    /// The guess for the first point is that of the case in which both push, `Δλ = −K⁻¹e`, held to `λ₀ ≥ 0`. If the second
    /// should push, the guess is right, and so the second comes out right given it. If it should not, it comes out as zero.
    /// The first is then right given the second. So one sweep is exact in all four cases, and needs no branch.
    #[inline(always)]
    pub(super) fn solve_normals<S: Simd, const PAIRED: bool>(
        &mut self,
        simd: S,
        speeds: [Wide<S>; 2],
        allowed: [Wide<S>; 2],
    ) -> [Wide<S>; 2] {
        let (excess, old) = ([speeds[0] + allowed[0], speeds[1] + allowed[1]], load_both(simd, &self.impulses));
        let (masses, coupling) = (load_both(simd, &self.masses), self.coupling.load(simd));
        if !PAIRED {
            let fall = (masses[0] * excess[0]).at_most(old[0]);
            self.impulses[0].store(old[0] - fall);
            return [fall, fall.zero()];
        }
        // Only the last product of each line waits for the line before.
        let guess = (self.inverse[0].load(simd) * excess[0] + self.inverse[1].load(simd) * excess[1]).at_most(old[0]);
        let second = (masses[1] * excess[1] - masses[1] * coupling * guess).at_most(old[1]);
        let first = (masses[0] * excess[0] - masses[0] * coupling * second).at_most(old[0]);
        store_both(&mut self.impulses, [old[0] - first, old[1] - second]);
        [first, second]
    }

    /// Stops the slip past any conveyor, as far as the normal impulses allow. Returns how much its impulse has fallen by.
    #[inline(always)]
    pub(super) fn solve_friction<S: Simd>(&mut self, simd: S, block: &ContactBlock, slip: Wide<S>) -> Wide<S> {
        let slip = if self.conveys { slip + block.surface.conveyor_speed.load(simd) } else { slip };
        let (old, most) = (self.friction_impulse.load(simd), self.friction.load(simd) * self.pressure(simd));
        let fall = (self.tangent_mass.load(simd) * slip).at_least(old - most).at_most(old + most);
        self.friction_impulse.store(old - fall);
        fall
    }

    /// Sets the approach speed that the next solve allows: enough to close a gap, or less than none
    /// to correct an overlap, plus what softness gives way by. However hard a body is pressed, a wall or
    /// an outline stops giving way at its allowance.
    #[inline(always)]
    pub(super) fn allow<S: Simd, const PAIRED: bool>(
        &mut self,
        simd: S,
        context: &Context<'_>,
        block: &ContactBlock,
        gaps: [Wide<S>; 2],
    ) {
        for (i, gap) in gaps.into_iter().enumerate().take(1 + usize::from(PAIRED)) {
            let closing = gap * context.rate;
            let bias = closing.at_least(closing * SOFTNESS.correction);
            let speed = self.impulses[i].load(simd) / self.masses[i].load(simd).floored(f32::MIN_POSITIVE);
            // The direct solve can leave a speck with an impulse that is vast for it, and a share of that would fling it.
            let yielding = (speed * SOFTNESS.yielding).capped(context.settings.push_speed);
            let mut allowed = (bias + yielding).floored(-context.settings.push_speed);
            if self.guarded {
                allowed = allowed.at_most((closing + block.surface.allowance.load(simd) * context.rate).floored(0.0));
            }
            self.allowed[i].store(allowed);
        }
    }

    #[inline(always)]
    pub(super) fn add_to_totals<S: Simd, const PAIRED: bool>(&mut self, simd: S) {
        for i in 0..=usize::from(PAIRED) {
            self.totals[i].store(self.totals[i].load(simd) + self.impulses[i].load(simd));
        }
        self.friction_total.store(self.friction_total.load(simd) + self.friction_impulse.load(simd));
    }
}
