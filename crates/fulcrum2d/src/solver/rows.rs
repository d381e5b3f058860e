//! Eight contacts as the solver holds them during a step, and the algebra on them.

use super::{CORRECTION, Context, Ends, Law, Response, Seats, Softness, Visitor};
use crate::Vec2;
use crate::math::Twist;
use crate::wide::{Block, Column, Field, LANES, Real, Simd, Vector, Wide, gather, lanes_in, splat, store_records};

/// Stiffer contacts outrun what two passes can settle, and a tall pile then sways and never sleeps.
pub(super) const SOFTNESS: Softness = Softness { correction: 0.035, yielding: 0.05 };

type VecBlock = <Vec2 as Field>::Block;

#[derive(Clone, Copy)]
pub(super) struct Kind {
    /// The first body cannot yield, and has no seat.
    pub anchored: bool,
    /// The lanes of a block may share bodies. Each lane then works on its share of a shared body's
    /// mass, and their changes are averaged: the mass splitting of Tonge, Benevolenski and Voroshilov.
    pub overflow: bool,
}

/// What every pass reads comes first, and what few contacts need comes last.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Rows {
    /// The lanes that hold a contact, and whether any of them resists rolling.
    pub live: u8,
    pub rolls: bool,
    /// Lanes that began or ceased to touch, that were hit, that sank too deep, and that are strained.
    pub toggled: u8,
    pub struck: u8,
    pub sunk: u8,
    pub strained: u8,

    pub seats: [Column<u32>; 2],
    /// Each body's inverse mass and inverse inertia.
    pub yields: [VecBlock; 2],
    pub normal: VecBlock,
    /// The lever of the normal about each body's center, at each point.
    pub levers: [[Column<f32>; 2]; 2],
    /// The effective mass at each point, and how an impulse at one moves the other.
    pub masses: [Column<f32>; 2],
    pub coupling: Column<f32>,
    /// The first row of the inverse of the two points' response.
    pub inverse: [Column<f32>; 2],
    pub impulses: [Column<f32>; 2],
    /// The approach speed that the next solve allows at each point. After the last relax there is
    /// no next solve, and this holds the final gaps.
    pub allowed: [Column<f32>; 2],

    /// The gap at each point at the start of the step.
    pub gaps: [Column<f32>; 2],
    /// The speed by which each point gives way per unit of impulse.
    pub give: [Column<f32>; 2],
    pub tangent_levers: [Column<f32>; 2],
    pub tangent_mass: Column<f32>,
    pub friction: Column<f32>,
    pub conveyor_speed: Column<f32>,
    pub friction_impulse: Column<f32>,
    /// Sums over the substeps.
    pub totals: [Column<f32>; 2],
    pub friction_total: Column<f32>,

    /// Each point's approach speed before the step.
    pub approach: [Column<f32>; 2],
    /// The velocity of a first body that cannot yield.
    pub anchor: <Twist as Field>::Block,
    pub allowance: Column<f32>,
    pub rolling: Column<f32>,
    pub rolling_impulse: Column<f32>,
    /// In an overflow color, one over the number of lanes that share each body.
    pub shares: [Column<f32>; 2],
}

impl Rows {
    #[inline(always)]
    pub fn fetch<S: Simd>(&self, simd: S, seats: Seats<'_>, kind: Kind) -> Ends<S> {
        let first = if kind.anchored { self.anchor.load(simd) } else { seats.velocities.gather(simd, &self.seats[0]) };
        Ends {
            velocities: [first, seats.velocities.gather(simd, &self.seats[1])],
            yields: [self.yields[0].load(simd), self.yields[1].load(simd)],
        }
    }

    #[inline(always)]
    pub fn put_back<S: Simd>(&self, simd: S, seats: Seats<'_>, kind: Kind, ends: Ends<S>) {
        if !kind.overflow {
            if !kind.anchored {
                seats.velocities.scatter(simd, &self.seats[0], ends.velocities[0], self.live);
            }
            return seats.velocities.scatter(simd, &self.seats[1], ends.velocities[1], self.live);
        }
        let (before, mut changes) = (self.fetch(simd, seats, kind).velocities, [[Twist::ZERO; LANES]; 2]);
        store_records(simd, &mut changes[0], ends.velocities[0].minus(before[0]).scaled(self.shares[0].load(simd)));
        store_records(simd, &mut changes[1], ends.velocities[1].minus(before[1]).scaled(self.shares[1].load(simd)));
        for (column, changes) in self.seats.iter().zip(&changes).skip(kind.anchored.into()) {
            for lane in lanes_in(self.live) {
                seats.velocities.set(column[lane], seats.velocities.get(column[lane]).plus(changes[lane]));
            }
        }
    }

    pub fn share_out(&mut self) {
        for side in 0..2 {
            for lane in 0..LANES {
                let count =
                    |column: &Column<u32>| column.0.iter().filter(|&&other| other == self.seats[side][lane]).count();
                self.shares[side][lane] = 1.0 / (count(&self.seats[0]) + count(&self.seats[1])) as f32;
            }
        }
    }

    #[inline(always)]
    fn lever<S: Simd>(&self, simd: S, side: usize, point: usize) -> Wide<S> {
        self.levers[side][point].load(simd)
    }

    /// How fast each point opens under two velocities; or, given displacements, how far.
    #[inline(always)]
    pub fn opening<S: Simd>(&self, simd: S, [a, b]: [Twist<Wide<S>>; 2]) -> [Wide<S>; 2] {
        let shared = self.normal.load(simd).dot(b.linear - a.linear);
        [
            shared + (self.lever(simd, 1, 0) * b.angular - self.lever(simd, 0, 0) * a.angular),
            shared + (self.lever(simd, 1, 1) * b.angular - self.lever(simd, 0, 1) * a.angular),
        ]
    }

    #[inline(always)]
    pub fn normal_moments<S: Simd>(&self, simd: S, [first, second]: [Wide<S>; 2]) -> [Wide<S>; 2] {
        [
            self.lever(simd, 0, 0) * first + self.lever(simd, 0, 1) * second,
            self.lever(simd, 1, 0) * first + self.lever(simd, 1, 1) * second,
        ]
    }

    /// Finds the impulses, neither of which may pull, that keep both points from approaching faster
    /// than `allowed`. Returns them.
    ///
    /// The first is guessed from the case in which both push. One sweep from there, over the second
    /// and then the first, is exact in all four cases, and needs no branch.
    #[inline(always)]
    pub fn solve_normals<S: Simd>(&mut self, simd: S, ends: &mut Ends<S>, allowed: [Wide<S>; 2]) -> [Wide<S>; 2] {
        let speeds = self.opening(simd, ends.velocities);
        let (excess, old) = (
            [speeds[0] + allowed[0], speeds[1] + allowed[1]],
            [self.impulses[0].load(simd), self.impulses[1].load(simd)],
        );
        let coupling = self.coupling.load(simd);
        let guess = (self.inverse[0].load(simd) * excess[0] + self.inverse[1].load(simd) * excess[1]).at_most(old[0]);
        let second = (old[1] - self.masses[1].load(simd) * (excess[1] - coupling * guess)).floored(0.0);
        let first = (old[0] - self.masses[0].load(simd) * (excess[0] + coupling * (second - old[1]))).floored(0.0);
        self.impulses[0].store(first);
        self.impulses[1].store(second);
        let change = [first - old[0], second - old[1]];
        ends.push(self.normal.load(simd) * (change[0] + change[1]), self.normal_moments(simd, change));
        [first, second]
    }

    /// Stops the slip, as far as the normal impulse `pressure` allows. Returns the friction impulse.
    #[inline(always)]
    pub fn solve_friction<S: Simd>(&mut self, simd: S, ends: &mut Ends<S>, pressure: Wide<S>) -> Wide<S> {
        let ([a, b], old) = (ends.velocities, self.friction_impulse.load(simd));
        let (tangent, levers) =
            (self.normal.load(simd).perp(), [self.tangent_levers[0].load(simd), self.tangent_levers[1].load(simd)]);
        let slip = tangent.dot(b.linear - a.linear)
            + (levers[1] * b.angular - levers[0] * a.angular)
            + self.conveyor_speed.load(simd);
        let friction = (old - self.tangent_mass.load(simd) * slip).within(self.friction.load(simd) * pressure);
        self.friction_impulse.store(friction);
        let change = friction - old;
        ends.push(tangent * change, [levers[0] * change, levers[1] * change]);
        friction
    }

    /// Sets the approach speed that the next solve allows: enough to close a gap, or less than none
    /// to correct an overlap, plus what softness gives way by.
    #[inline(always)]
    pub fn allow<S: Simd>(
        &mut self,
        simd: S,
        context: &Context<'_>,
        kind: Kind,
        gaps: [Wide<S>; 2],
        impulses: [Wide<S>; 2],
    ) {
        for i in 0..2 {
            let closing = gaps[i] * context.rate;
            let bias = closing.at_least(closing * SOFTNESS.correction);
            // The direct solve can leave a speck with an impulse that is vast for it, and a share of that would fling it.
            let give = (self.give[i].load(simd) * impulses[i]).capped(context.settings.push_speed);
            let mut allowed = (bias + give).floored(-context.settings.push_speed);
            if kind.anchored {
                // However hard a body is pressed, a wall stops giving way at the allowance.
                allowed = allowed.at_most((closing + self.allowance.load(simd) * context.rate).floored(0.0));
            }
            self.allowed[i].store(allowed);
        }
    }

    /// Shows one contact's rows to a visitor, `elapsed` seconds into the step, and keeps the impulses that it sets.
    #[expect(clippy::too_many_arguments, reason = "they say which contact, and when")]
    pub fn laws(
        &mut self,
        context: &Context<'_>,
        seats: Seats<'_>,
        anchored: bool,
        relax: bool,
        elapsed: f32,
        lane: usize,
        visitor: Visitor<'_>,
    ) {
        let (own, normal) = (self.seats.get(lane), self.normal.get(lane));
        let anchor = if anchored { self.anchor.get(lane) } else { Twist::ZERO };
        let shifts = own.map(|seat| Twist::new(seats.shifts[seat as usize].position, seats.velocities.get(seat).extra));
        let shifts = [if anchored { anchor.scaled(elapsed) } else { shifts[0] }, shifts[1]];
        let terms = |axis: Vec2, levers: [f32; 2]| {
            [(own[0], Twist::new(-axis, -levers[0])), (own[1], Twist::new(axis, levers[1]))]
        };
        let (counted, first) = (if relax { 1.0 } else { 0.0 }, usize::from(anchored));

        let points = if self.masses[1][lane] > 0.0 { 2 } else { 1 };
        for i in 0..points {
            let terms = terms(normal, [self.levers[0][i][lane], self.levers[1][i][lane]]);
            let closing = (self.gaps[i][lane] + terms[0].1.dot(shifts[0]) + terms[1].1.dot(shifts[1])) * context.rate;
            let pushing = if relax { 0.0 } else { (closing * CORRECTION).floored(-context.settings.push_speed) };
            let bias = closing.at_least(pushing) + terms[0].1.dot(anchor);
            let response = if anchored { Response::Anchored } else { Response::Rigid };
            let change =
                visitor(Law::new(&terms[first..], bias, response, Some([0.0, f32::MAX])), self.impulses[i][lane]);
            self.impulses[i][lane] = (self.impulses[i][lane] + change).floored(0.0);
            self.totals[i][lane] = (self.totals[i][lane] + counted * change).floored(0.0);
        }
        let terms = terms(normal.perp(), self.tangent_levers.get(lane));
        let law = Law::new(&terms[first..], self.conveyor_speed[lane] + terms[0].1.dot(anchor), Response::Rigid, None);
        let change = visitor(Law { friction: Some((self.friction[lane], points)), ..law }, self.friction_impulse[lane]);
        self.friction_impulse[lane] += change;
        self.friction_total[lane] += counted * change;
    }

    /// The gaps `elapsed` seconds into the step.
    #[inline(always)]
    pub fn gaps_now<S: Simd>(
        &self,
        simd: S,
        seats: Seats<'_>,
        kind: Kind,
        velocities: [Twist<Wide<S>>; 2],
        elapsed: f32,
    ) -> [Wide<S>; 2] {
        let first = if kind.anchored {
            velocities[0].scaled(splat(simd, elapsed))
        } else {
            Twist::new(gather(simd, seats.shifts, &self.seats[0]).position, velocities[0].extra)
        };
        let second = Twist::new(gather(simd, seats.shifts, &self.seats[1]).position, velocities[1].extra);
        let opened = self.opening(simd, [first, second]);
        [self.gaps[0].load(simd) + opened[0], self.gaps[1].load(simd) + opened[1]]
    }
}
