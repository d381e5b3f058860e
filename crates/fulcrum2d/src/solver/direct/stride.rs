//! Taking a system through its strides, beside the substeps of the passes.

use glam::Vec2;

use super::contacts::POINTS;
use super::newton::Newton;
use super::tolerance::Tolerance;
use super::{CORRECTION, Surroundings, System, Topology, UNTURNING, Workspace, joints, quad_of, twist_of};
use crate::base::each::Each;
use crate::base::thresholds::{
    BELT_ACCELERATIONS, CORRECTING_ACCELERATION, LOOP_ACCELERATIONS, MAX_LOOP_ACCELERATION, RELAX_SPEEDS, RIGID_WEIGHT,
    STRIDE_LAG,
};
use crate::base::twist::Twist;
use crate::base::wide::{Four, LANES, Mask, Real, Simd, dispatch, pick};
use crate::solver::{Context, Standing};

/// The most substeps in a stride.
const MAX_STRIDE: u32 = 4;

/// How a body's velocity changes in each substep, until the next solve.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trend {
    seat: u32,
    change: Twist,
    /// The part of that which is the system's doing.
    share: Twist,
}

impl System {
    /// Has each body fall or keep its velocity, so that what else acts on it finds it borne as it will be. A trend that
    /// followed the last step's forces would lag them, and add energy.
    pub(in crate::solver) fn set_trends(
        &mut self,
        Workspace { context, seats, bodies: rows, .. }: &mut Workspace<'_, '_>,
    ) {
        self.trends.clear();
        for &body in &self.plan.bodies {
            let seat = context.links.seats()[body];
            let (start, now) = (context.tables.velocities.get(body), seats.velocities.get(seat));
            let change =
                if self.plan.supported { Twist::ZERO } else { rows[seat as usize / LANES].gain(seat as usize) };
            let share = start.plus(change).minus(now);
            seats.velocities.set(seat, now.plus(share));
            self.trends.push(Trend { seat, change, share });
        }
    }

    /// The most substeps that it may take in one solve, of the numbers that divide them evenly.
    pub(super) fn choose_stride(&self, &Surroundings { context, seats, batch, bodies, .. }: &Surroundings<'_>) -> u32 {
        let is_in_area =
            |trend: &Trend| bodies[trend.seat as usize / LANES].in_area >> (trend.seat as usize % LANES) & 1 != 0;
        if self.plan.jostled || self.plan.pressed || self.trends.iter().any(is_in_area) {
            return 1;
        }
        let (slop, Tolerance { closing, open, .. }) = (context.settings.slop, self.newton.tolerance);
        let urgency =
            self.joints.iter().map(|joint| joint.loan.urgency(context, seats, open * slop)).fold(0.0, f32::at_least);
        let mut velocity = Vec2::ZERO;
        for (trend, mass) in self.trends.iter().zip(&self.newton.masses).filter(|_| self.plan.supported) {
            velocity += seats.velocities.get(trend.seat).linear * mass.0[0] as f32;
        }
        let climb = velocity.dot(context.settings.gravity.normalize_or_zero()).abs() / self.newton.scales.mass as f32;

        let fits = |&stride: &u32| {
            let time = context.h * stride as f32;
            batch.substeps().is_multiple_of(stride)
                && urgency * time * time < 1.0
                && self.plan.closing * time < closing * slop
                && 0.5 * climb * time < STRIDE_LAG * slop
        };
        (2..=MAX_STRIDE).rev().find(fits).unwrap_or(1)
    }

    /// The step as the system sees it, with its strides for substeps.
    pub(super) fn striding<'a>(&self, context: &Context<'a>) -> Context<'a> {
        let stride = self.stride as f32;
        Context { h: context.h * stride, rate: context.rate / stride, ..*context }
    }

    /// Sets how stiff the joints are, given the mean speed at which they are asked to close.
    ///
    /// They are rigid, unless they make a loop that stays open. That may be one which is too short, and which no force
    /// would close. So they turn into springs, all alike so that they share the error.
    fn stiffen(&mut self, context: &Context<'_>, push: f64) {
        let (scales, h, slop) = (&mut self.newton.scales, f64::from(context.h), f64::from(context.settings.slop));
        scales.rigid = scales.mass * (RIGID_WEIGHT[0] + RIGID_WEIGHT[1] * self.trends.len() as f64);
        (scales.joint, scales.keep) = (scales.rigid, self.newton.tolerance.keep);
        if self.plan.topology > Topology::Tree && push > 0.0 {
            // A row of weight `W` that is open by `e` pulls with the force `W c e / h²`.
            let open = push * h / (f64::from(CORRECTION) * slop);
            let [preload, spring] =
                if self.plan.topology == Topology::Belt { BELT_ACCELERATIONS } else { LOOP_ACCELERATIONS };
            let pull = (spring * open).max(preload).min(MAX_LOOP_ACCELERATION) * scales.unit;
            scales.joint = scales.rigid.min(scales.mass * pull * h / push);
        }
    }

    /// Brings the rows up to date, `elapsed` seconds into the step.
    #[inline(always)]
    fn pose<S: Simd>(&mut self, simd: S, context: &Context<'_>, seats: Standing<'_>, elapsed: f32) {
        let (joints, first) = (self.newton.blocks.len() - self.contacts.len(), elapsed == 0.0);
        if !first {
            joints::pose::<false>(&mut self.joints, context, seats, &mut self.newton);
        }
        // Against a heavy load, closing a joint that has been torn open does work, so that is done no faster than a push.
        let (mut pushes, fastest) = (Four::splat(simd, 0.0), Four::splat(simd, context.settings.push_speed.into()));
        for block in self.newton.blocks[..joints].iter_mut().filter(|_| self.plan.topology > Topology::Tree) {
            let speed = block.push.load(simd).abs() * block.scale.load(simd);
            if speed.above(fastest).any() {
                block.push.store(block.push.load(simd) * (fastest / speed.at_least(fastest)));
            }
            pushes = pushes + speed.at_most(fastest);
        }
        let [x, y, ..] = pushes.numbers().0;
        self.stiffen(context, (x + y) / self.joints.len().max(1) as f64);

        let Newton { blocks, terms, scales, factored, velocities: shifts, .. } = &mut self.newton;
        *factored &= self.joints.is_empty();
        for block in &mut *blocks {
            block.weigh(simd, scales, !*factored);
            if first && block.bounded {
                block.guess(simd);
            }
        }
        // At the start of the step nothing has shifted yet, and the same list is lent to the velocities.
        for ((shift, &Trend { seat, .. }), &body) in
            shifts.iter_mut().zip(&self.trends).zip(&self.plan.bodies).filter(|_| joints < blocks.len())
        {
            *shift = quad_of(match first {
                true => context.tables.velocities.get(body),
                false => Twist::new(seats.shifts[seat as usize].position, seats.velocities.get(seat).turned()),
            });
        }
        let effort = scales.mass * CORRECTING_ACCELERATION * scales.unit * f64::from(context.h);
        for (contact, block) in self.contacts.iter().zip(&mut blocks[joints..]) {
            let moved = block.speeds(simd, terms, shifts);
            let opened = if first { Four::splat(simd, 0.0) } else { moved };
            contact.pose(simd, context, (opened, elapsed), effort, block);
            if first {
                contact.guess(context, moved.numbers(), block);
            }
        }
    }

    /// Whether the solve has left speeds that are only there to close gaps and errors, and are too large to leave.
    #[inline(always)]
    fn is_pushed<S: Simd>(&self, simd: S) -> bool {
        let (zero, Newton { blocks, scales, .. }) = (Four::splat(simd, 0.0), &self.newton);
        let (mut work, mut fastest, (joints, contacts)) =
            (zero, zero, blocks.split_at(blocks.len() - self.contacts.len()));
        for block in joints {
            let closing = (block.speed.load(simd) + block.bias.load(simd)).abs().at_most(block.push.load(simd).abs());
            fastest = fastest.at_least(closing * block.scale.load(simd).at_most(Four::splat(simd, 1.0)));
            if block.bounded {
                work = work + pick(block.low.load(simd).below(zero), zero, closing * block.impulse.load(simd).abs());
            }
        }
        for (contact, block) in self.contacts.iter().zip(contacts) {
            let speed = (block.speed.load(simd) + contact.offsets.load(simd)) * POINTS.load(simd);
            work = work + (speed * block.impulse.load(simd)).abs();
        }
        let ([a, b, c, d], [whole, joint]) = (work.numbers().0, RELAX_SPEEDS.each(|speed| speed * scales.unit));
        let whole = (0.15 * f64::from(self.plan.closing)).max(0.05 * whole).min(whole);
        (a + b) + (c + d) > scales.mass * whole * whole || fastest.above(Four::splat(simd, joint)).any()
    }

    /// Solves for a stride that begins `elapsed` seconds into the step, or with `relax`, at the end of one.
    ///
    /// Over a stride of `n` substeps, in each of which its velocity changes by `Δ`, a body's mean velocity is `Δ (n − 1) / 2`
    /// over its first. The rows are solved for that mean, with all else that acts on the body repeated `n` times.
    #[inline(always)]
    fn solve<S: Simd>(
        &mut self,
        simd: S,
        context: &Context<'_>,
        workspace: &Surroundings<'_>,
        elapsed: f32,
        relax: bool,
    ) {
        let (seats, stride) = (workspace.seats, self.stride as f32);
        if !std::mem::replace(&mut self.posed, relax) {
            self.pose(simd, context, seats, elapsed);
        }
        let (later, Newton { velocities, shares, blocks, .. }) =
            (if relax { 0.0 } else { stride - 1.0 }, &mut self.newton);
        for (trend, (velocity, share)) in self.trends.iter_mut().zip(velocities.iter_mut().zip(shares)) {
            let (lane, now) = (trend.seat as usize, seats.velocities.get(trend.seat));
            let repeated = workspace.bodies[lane / LANES].next_change(lane, now);
            *velocity = quad_of(now.plus(repeated.minus(trend.change.scaled(0.5)).scaled(later)).plain());
            *share = quad_of(trend.share.scaled(stride));
            if !relax {
                trend.share = trend.share.plus(trend.change.minus(repeated));
            }
        }
        // A joint keeps its pull through a relax, and is only kept from moving.
        for block in blocks.iter_mut().filter(|block| relax && !block.presses) {
            block.reanchor(simd);
        }
        let converged = self.newton.solve(simd, !relax);
        self.converged &= converged;

        for block in self.newton.blocks.iter_mut().filter(|_| relax) {
            block.reanchor(simd);
        }
        (self.pushed, self.solved) = (!relax && self.is_pushed(simd), true);
    }

    /// Gives the bodies the velocities of a solve, or of a `relax`, if there was one.
    pub(in crate::solver) fn apply(&mut self, workspace: &mut Workspace<'_, '_>, relax: bool) {
        if !std::mem::take(&mut self.solved) {
            return;
        }
        let (seats, later, Newton { velocities, masses, .. }) =
            (workspace.seats, if relax { 0.0 } else { self.stride as f32 - 1.0 }, &self.newton);
        for (trend, (velocity, mass)) in self.trends.iter().zip(velocities.iter().zip(masses)) {
            let (lane, old) = (trend.seat as usize, seats.velocities.get(trend.seat));
            let (rows, new) =
                (&mut workspace.bodies[lane / LANES], twist_of(*velocity).minus(trend.change.scaled(0.5 * later)));
            let new = Twist::new(new.linear, if mass.0[2] < UNTURNING { new.angular } else { old.angular })
                .with_turned(old.turned());
            seats.velocities.set(trend.seat, new);
            rows.withhold(
                lane,
                if relax { new.minus(old).plain() } else { rows.next_change(lane, new).minus(trend.change) },
            );
        }
    }

    /// Whether a stride begins, or ends, once so many substeps are done.
    #[inline]
    pub(in crate::solver) fn is_due(&self, done: u32) -> bool {
        done == self.next_stride
    }

    /// Follows the pass that solves a substep, counted from zero, or its `relax`.
    ///
    /// An exact solve sets each row's speed whatever that was before, so a relax is needed only to take back a large
    /// correction. Without joints it takes no new matrix, and so one also ends every step, and answers the passes.
    pub(in crate::solver) fn follow_pass(&mut self, workspace: &Surroundings<'_>, substep: u32, relax: bool) {
        let done = substep + u32::from(relax);
        self.next_stride += if relax { 0 } else { self.stride };
        let (elapsed, striding, last) =
            (done as f32 * workspace.context.h, self.striding(workspace.context), done == workspace.batch.substeps());
        dispatch!(striding.settings.level, simd => {
            if !relax || self.pushed || (last || self.plan.pressed) && self.joints.is_empty() {
                self.solve(simd, &striding, workspace, elapsed, relax);
            }
            for block in self.newton.blocks.iter_mut().filter(|_| relax) {
                block.total.add(block.impulse.load(simd));
            }
        });
    }
}
