//! Reading and changing the velocities of a block's bodies.

use super::{ContactRows, Setting, load_both};
use crate::base::each::Each;
use crate::base::twist::{SolverVelocity, Twist};
use crate::base::wide::{Column, LANES, Real, Simd, Vector, Wide, WideVec, gather, lanes_in, splat, store_records};
use crate::graph::Color;
use crate::solver::{Impulses, Seats};

/// How fast each point opens, and how fast the second body slides past the first.
#[derive(Clone, Copy)]
pub(super) struct Speeds<S: Simd> {
    pub opening: [Wide<S>; 2],
    pub slip: Wide<S>,
}

impl ContactRows {
    #[inline(always)]
    fn fetch_first<S: Simd>(&self, simd: S, setting: &Setting<'_>) -> SolverVelocity<Wide<S>> {
        let (zero, seated) = (splat(simd, 0.0), setting.seats.velocities);
        match self.still {
            true => Twist::new(WideVec::new(zero, zero), zero).with_turned(zero),
            false => setting.context.tables.velocities.or(setting.color.anchored, seated).gather(simd, &self.seats[0]),
        }
    }

    #[inline(always)]
    pub(super) fn fetch<S: Simd>(&self, simd: S, setting: &Setting<'_>) -> [SolverVelocity<Wide<S>>; 2] {
        [self.fetch_first(simd, setting), setting.seats.velocities.gather(simd, &self.seats[1])]
    }

    #[inline(always)]
    pub(super) fn speeds<S: Simd, const PAIRED: bool>(
        &self,
        simd: S,
        [a, b]: [SolverVelocity<Wide<S>>; 2],
    ) -> Speeds<S> {
        let (jacobian, levers) = (self.jacobian(simd), load_both(simd, &self.tangent_levers));
        let slip = jacobian.normal.perp_dot(b.linear - a.linear) + (levers[1] * b.angular - levers[0] * a.angular);
        let opening = jacobian.opening([a, b]);
        Speeds { opening: [opening[0], opening[usize::from(PAIRED)]], slip }
    }

    /// The gaps `elapsed` seconds into the step, given the angles that the bodies have turned through.
    #[inline(always)]
    pub(super) fn gaps_now<S: Simd>(
        &self,
        simd: S,
        setting: &Setting<'_>,
        [a, b]: [Wide<S>; 2],
        elapsed: f32,
    ) -> [Wide<S>; 2] {
        let shifts = setting.seats.shifts;
        let first = match setting.color.anchored {
            true => self.fetch_first(simd, setting).scaled(splat(simd, elapsed)),
            false => Twist::new(gather(simd, shifts, &self.seats[0]).position, a),
        };
        let second = Twist::new(gather(simd, shifts, &self.seats[1]).position, b);
        let opened = self.jacobian(simd).opening([first, second]);
        [self.gaps[0].load(simd) + opened[0], self.gaps[1].load(simd) + opened[1]]
    }

    /// How each body's velocity changes when the impulse on the second falls by some amount, and its moments by these.
    #[inline(always)]
    pub(super) fn answer_to<S: Simd>(
        &self,
        simd: S,
        impulse: WideVec<S>,
        moments: [Wide<S>; 2],
    ) -> [Twist<Wide<S>>; 2] {
        let [a, b] = self.inverse_masses(simd);
        [Twist::new(impulse * a.x, moments[0] * a.y), Twist::new(impulse * -b.x, moments[1] * -b.y)]
    }

    /// The same for a fall of the impulses along its rows.
    #[inline(always)]
    pub(super) fn answer<S: Simd, const PAIRED: bool>(
        &self,
        simd: S,
        Impulses { normal, tangent }: Impulses<Wide<S>>,
    ) -> [Twist<Wide<S>>; 2] {
        let (jacobian, levers) = (self.jacobian(simd), load_both(simd, &self.tangent_levers));
        let (pressure, [a, b]) = match PAIRED {
            true => (normal[0] + normal[1], jacobian.moments(normal)),
            false => (normal[0], [jacobian.levers[0][0] * normal[0], jacobian.levers[1][0] * normal[0]]),
        };
        let impulse = jacobian.normal.rotate(WideVec::new(pressure, tangent));
        self.answer_to(simd, impulse, [a + levers[0] * tangent, b + levers[1] * tangent])
    }

    /// Adds to the bodies' velocities.
    #[inline(always)]
    pub(super) fn give<S: Simd>(
        &self,
        simd: S,
        Setting { seats, color, .. }: &Setting<'_>,
        [a, b]: [Twist<Wide<S>>; 2],
    ) {
        if color.overflow {
            let mut changes = [[Twist::ZERO; LANES]; 2];
            store_records(simd, &mut changes[0], a);
            store_records(simd, &mut changes[1], b);
            return self.give_in_turn(seats, *color, &changes);
        }
        // Empty lanes have the seats of the first, and so do not count.
        let velocities = seats.velocities.cast::<Twist>();
        if !color.anchored {
            velocities.add(simd, &self.seats[0], a);
        }
        velocities.add(simd, &self.seats[1], b);
    }

    #[inline(never)]
    fn give_in_turn(&self, seats: &Seats<'_>, color: Color, changes: &[[Twist; LANES]; 2]) {
        for (own, changes) in self.seats.iter().zip(changes).skip(color.anchored.into()) {
            for lane in lanes_in(self.masks.live) {
                seats.velocities.set(own.get(lane), seats.velocities.get(own.get(lane)).plus(changes[lane]));
            }
        }
    }

    /// How many lanes have each lane's body on each side.
    #[inline(never)]
    fn count_sharers(&self, color: Color) -> [Column<f32>; 2] {
        let seats = self.seats.each(|own| -> [u32; LANES] { std::array::from_fn(|lane| own.get(lane)) });
        let mut counts = [Column::<f32>::default(); 2];
        for &seat in seats[usize::from(color.anchored)..].as_flattened() {
            for (counts, own) in counts.iter_mut().zip(&seats) {
                (0..LANES).for_each(|lane| counts[lane] += f32::from(own[lane] == seat));
            }
        }
        counts
    }

    /// The inverse masses that its rows are solved for. Lanes that share a body each get their share of its mass.
    #[inline(always)]
    pub(super) fn split_inverse_masses<S: Simd>(&self, simd: S, color: Color) -> [WideVec<S>; 2] {
        let [a, b] = self.inverse_masses(simd);
        if !color.overflow {
            return [a, b];
        }
        let sharers = load_both(simd, &self.count_sharers(color));
        [a * sharers[0], b * sharers[1]]
    }

    #[inline(always)]
    pub(super) fn rolling_mass<S: Simd>(&self, simd: S, color: Color) -> Wide<S> {
        let [a, b] = self.split_inverse_masses(simd, color);
        (a.y + b.y).inverse()
    }
}
