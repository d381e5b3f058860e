//! The wide joint kernels. Each fetches its bodies once, solves all of its rows, and stores them once.
//!
//! With `d = xB + rB − xA − rA` between the anchors, every row of every kernel is one of three:
//!
//! ```text
//!                 C              J over [vA, ωA, vB, ωB]
//! along u         u · d          [−u, −(rA × u), u, rB × u]          u is x or y, or d/|d| for a distance
//! along A's axis  a · d          [−a, −((rA + d) × a), a, rB × a]    a turns with A, which adds ωA a⊥ · d
//! angle           θB − θA − θ₀   [0, −1, 0, 1]
//! ```
//!
//! The second is the first with both arms ending at B's anchor, so [`JointFrame`] moves the arms and one formula serves.
//! The rows that a kernel fixes are solved as a block, `Δλ = −K⁻¹ (Ċ + bias)` with `K = J M⁻¹ Jᵀ`, after its freedoms.

use std::mem::offset_of;

use arrayvec::ArrayVec;

use super::freedom::{Gains, Row, SOFTNESS, solve_freedom, spring_gains};
use crate::base::math::Pose;
use crate::base::thresholds::STRAINED_GAP;
use crate::base::twist::Twist;
use crate::base::wide::{LANES, Mask, Real, Simd, Vector, Wide, WideVec, dispatch, gather, pick, prefetch_part, splat};
use crate::graph::{JointBlock, JointState, unwound};
use crate::model::joint::Kernel;
use crate::solver::{BodyPair, Context, Pass, Seats};

/// The blocks that go through each phase of a pass together.
const RUN: usize = 8;

/// A joint, or eight, as their bodies stand now.
pub(super) struct JointFrame<R: Real> {
    /// From each center to where the force acts.
    pub arms: [R::Vec; 2],
    /// From the first anchor to the second.
    pub apart: R::Vec,
    pub angle: R,
    /// The direction of sliding.
    pub axis: R::Vec,
}

impl<R: Real> JointFrame<R> {
    /// From how far the bodies have shifted, and the joint as it stood at the start of the step.
    #[inline(always)]
    pub fn new(
        kernel: Kernel,
        [a, b]: [Pose<R>; 2],
        arms: [R::Vec; 2],
        between: R::Vec,
        axis: R::Vec,
        angle: R,
        share: R,
    ) -> Self {
        let arms = [a.rotation.rotate(arms[0]), b.rotation.rotate(arms[1])];
        let apart = (between + (arms[1] - arms[0])) + (b.position - a.position);
        let axis = match kernel {
            Kernel::Slider | Kernel::Slot => a.rotation.rotate(axis),
            Kernel::Distance => pick(apart.length().over(1e-9), apart * apart.length().inverse(), axis),
            Kernel::Hinge | Kernel::Weld | Kernel::Servo => apart,
        };
        // A distance joint pulls along the line between its anchors, and so makes no couple.
        let shift = apart * share;
        let arms = if kernel == Kernel::Distance { arms } else { [arms[0] + shift, arms[1] + (shift - apart)] };
        Self { arms, apart, axis, angle }
    }
}

impl<S: Simd> JointFrame<Wide<S>> {
    /// Keeps in a block where its joints are now. A relax and the solve after it both work there.
    #[inline(always)]
    fn follow(simd: S, seats: Seats<'_>, kernel: Kernel, block: &mut JointBlock) -> Self {
        let shifts = [gather(simd, seats.shifts, &block.seats()[0]), gather(simd, seats.shifts, &block.seats()[1])];
        let (arms, share) = ([block.arms[0].load(simd), block.arms[1].load(simd)], block.share.load(simd));
        let frame =
            Self::new(kernel, shifts, arms, block.between.load(simd), block.axis.load(simd), share.zero(), share);
        block.force_arms[0].store(frame.arms[0]);
        block.force_arms[1].store(frame.arms[1]);
        block.apart.store(frame.apart);
        if kernel.has_axis() {
            block.moved_axis.store(frame.axis);
        }
        frame
    }

    /// Keeps the factors of its point's response, once it has been followed.
    #[inline(always)]
    fn factor(simd: S, kernel: Kernel, block: &mut JointBlock) {
        if !kernel.has_axis() {
            let arms = [block.force_arms[0].load(simd), block.force_arms[1].load(simd)];
            let Factors { first, ratio, second } = Factors::of_point(inverse_masses_of(simd, block), arms);
            block.factors.store(WideVec { x: first, y: ratio });
            block.last_factor.store(second);
        }
    }

    /// What was kept. Its angle is that of the start of the step.
    #[inline(always)]
    fn kept(simd: S, kernel: Kernel, block: &JointBlock) -> Self {
        let (arms, apart) = ([block.force_arms[0].load(simd), block.force_arms[1].load(simd)], block.apart.load(simd));
        let angle = block.state.angle.load(simd);
        Self { arms, apart, angle, axis: if kernel.has_axis() { block.moved_axis.load(simd) } else { apart } }
    }

    /// The joint's whole impulse on the second body, with the moment about its anchor.
    #[inline(always)]
    fn impulse(&self, simd: S, kernel: Kernel, block: &JointBlock) -> Twist<Wide<S>> {
        let (state, zero) = (&block.state, splat(simd, 0.0));
        let fixed = state.impulse.load(simd);
        let turning = if block.flags[1] != 0 { state.turning.total(simd) } else { zero };
        match kernel {
            Kernel::Hinge | Kernel::Servo => Twist::new(fixed, turning),
            Kernel::Weld => Twist::new(fixed, state.weld_impulse.load(simd)),
            Kernel::Slider | Kernel::Slot => {
                Twist::new(self.axis.perp() * fixed.x + self.axis * state.sliding.total(simd), turning + fixed.y)
            }
            Kernel::Distance => Twist::new(self.axis * state.sliding.total(simd), zero),
        }
    }

    /// The moment of an impulse about each center.
    #[inline(always)]
    fn moments(&self, Twist { linear, angular, .. }: Twist<Wide<S>>) -> [Wide<S>; 2] {
        [self.arms[0].perp_dot(linear) + angular, self.arms[1].perp_dot(linear) + angular]
    }

    #[inline(always)]
    fn push(&self, ends: &mut BodyPair<Wide<S>>, impulse: WideVec<S>) {
        ends.push(impulse, [self.arms[0].perp_dot(impulse), self.arms[1].perp_dot(impulse)]);
    }

    /// The velocity of the second anchor relative to the first.
    #[inline(always)]
    fn slip(&self, ends: &BodyPair<Wide<S>>) -> WideVec<S> {
        ends.velocities[1].at(self.arms[1]) - ends.velocities[0].at(self.arms[0])
    }
}

/// The symmetric matrix `[a b; b c]`, factored. Dividing before multiplying keeps the smallest and largest masses in range.
#[derive(Clone, Copy)]
struct Factors<S: Simd> {
    first: Wide<S>,
    ratio: Wide<S>,
    second: Wide<S>,
}

impl<S: Simd> Factors<S> {
    #[inline(always)]
    fn new(a: Wide<S>, b: Wide<S>, c: Wide<S>) -> Self {
        let first = a.inverse();
        let ratio = b * first;
        Self { first, ratio, second: (c - ratio * b).at_least(c * 1e-7).inverse() }
    }

    /// Of how an impulse at the ends of two arms changes their relative velocity.
    ///
    /// `K = (1/mA + 1/mB) 1 + Σ r⊥ r⊥ᵀ / I`, summed over both bodies, where `r⊥ = (−r.y, r.x)`.
    #[inline(always)]
    fn of_point(inverse_masses: [WideVec<S>; 2], [a, b]: [WideVec<S>; 2]) -> Self {
        let (linear, turn_a, turn_b) =
            (inverse_masses[0].x + inverse_masses[1].x, a * inverse_masses[0].y, b * inverse_masses[1].y);
        Self::new(
            linear + a.y * turn_a.y + b.y * turn_b.y,
            -(a.x * turn_a.y + b.x * turn_b.y),
            linear + a.x * turn_a.x + b.x * turn_b.x,
        )
    }

    #[inline(always)]
    fn kept(simd: S, block: &JointBlock) -> Self {
        let factors = block.factors.load(simd);
        Self { first: factors.x, ratio: factors.y, second: block.last_factor.load(simd) }
    }

    #[inline(always)]
    fn solve(self, right: WideVec<S>) -> WideVec<S> {
        let y = (right.y - self.ratio * right.x) * self.second;
        WideVec { x: right.x * self.first - self.ratio * y, y }
    }
}

#[inline(always)]
fn solve_weld<S: Simd>(
    simd: S,
    gains: Gains<f32>,
    block: &mut JointBlock,
    frame: &JointFrame<Wide<S>>,
    ends: &mut BodyPair<Wide<S>>,
) {
    // The point rows are coupled to the angle's by `rA⊥/IA + rB⊥/IB`. Measuring both arms from the pivot
    // `(rA/IA + rB/IB) / (1/IA + 1/IB)` makes that zero, so the three rows part into one and two.
    let ([a, b], turning) = (frame.arms, Row::turning(simd));
    let (mass, old) =
        (turning.response(ends).inverse(), (block.state.impulse.load(simd), block.state.weld_impulse.load(simd)));
    let pivot = (a * ends.inverse_masses[0].y + b * ends.inverse_masses[1].y) * mass;
    let twist = turning.speed(ends) * gains.damping + frame.angle * gains.stiffness;
    let slide = frame.slip(ends) * splat(simd, gains.damping) + frame.apart * splat(simd, gains.stiffness)
        - pivot.perp() * twist;
    let force = Factors::of_point(ends.inverse_masses, [a - pivot, b - pivot]).solve(slide);
    let new = (old.0 * splat(simd, gains.keep) - force, old.1 * gains.keep - (mass * twist - pivot.perp_dot(force)));
    block.state.impulse.store(new.0);
    block.state.weld_impulse.store(new.1);
    frame.push(ends, new.0 - old.0);
    turning.push(ends, new.1 - old.1);
}

#[inline(always)]
fn solve_servo<S: Simd>(
    simd: S,
    context: &Context<'_>,
    relax: bool,
    block: &mut JointBlock,
    frame: &JointFrame<Wide<S>>,
    ends: &mut BodyPair<Wide<S>>,
) {
    let (pull, one, old) = (&block.sliding, splat(simd, 1.0), block.state.impulse.load(simd));
    let sprung = pull.hertz.load(simd).over(0.0);
    let spring = if relax {
        Gains { keep: one, damping: one.zero(), stiffness: one.zero() }
    } else {
        spring_gains(pull, simd, context)
    };
    let stiffness = pick(sprung, spring.stiffness, pull.response.load(simd).capped(context.rate));
    let change = frame.slip(ends) * pick(sprung, spring.damping, one) + frame.apart * stiffness;
    let new = old * pick(sprung, spring.keep, one) - Factors::kept(simd, block).solve(change);
    let (size, most) = (new.length(), pull.max_effort.load(simd) * context.h);
    let new = pick(size.above(most), new * (most / size), new);
    block.state.impulse.store(new);
    frame.push(ends, new - old);
}

#[inline(always)]
fn solve_rows<S: Simd>(
    simd: S,
    context: &Context<'_>,
    kernel: Kernel,
    relax: bool,
    block: &mut JointBlock,
    frame: &JointFrame<Wide<S>>,
    ends: &mut BodyPair<Wide<S>>,
) {
    let (turns, slides, arms) = (block.flags[1], block.flags[2], frame.arms);
    if turns != 0 && matches!(kernel, Kernel::Hinge | Kernel::Slot | Kernel::Servo) {
        solve_freedom(
            &block.turning,
            simd,
            context,
            relax,
            turns,
            &mut block.state.turning,
            ends,
            Row::turning(simd),
            frame.angle,
        );
    }
    if slides != 0 && kernel.has_axis() {
        let (row, position) = (Row::along(frame.axis, arms), frame.axis.dot(frame.apart));
        solve_freedom(&block.sliding, simd, context, relax, slides, &mut block.state.sliding, ends, row, position);
    }

    let (gains, old) = (Gains::rigid(context, relax), block.state.impulse.load(simd));
    let kept = if relax { old } else { old * splat(simd, gains.keep) };
    match kernel {
        Kernel::Hinge => {
            let slip = frame.slip(ends);
            let change = if relax {
                slip
            } else {
                slip * splat(simd, gains.damping) + frame.apart * splat(simd, gains.stiffness)
            };
            let new = kept - Factors::kept(simd, block).solve(change);
            block.state.impulse.store(new);
            frame.push(ends, new - old);
        }
        Kernel::Slider | Kernel::Slot => {
            let (across, turning) = (Row::along(frame.axis.perp(), arms), Row::turning(simd));
            let x = across.speed(ends) * gains.damping + frame.axis.perp_dot(frame.apart) * gains.stiffness;
            let new = kept
                - if kernel == Kernel::Slider {
                    let coupling =
                        across.levers[0] * ends.inverse_masses[0].y + across.levers[1] * ends.inverse_masses[1].y;
                    let y = turning.speed(ends) * gains.damping + frame.angle * gains.stiffness;
                    Factors::new(across.response(ends), coupling, turning.response(ends)).solve(WideVec { x, y })
                } else {
                    WideVec { x: x * across.response(ends).inverse(), y: x.zero() }
                };
            block.state.impulse.store(new);
            across.push(ends, new.x - old.x);
            turning.push(ends, new.y - old.y);
        }
        Kernel::Weld => solve_weld(simd, gains, block, frame, ends),
        Kernel::Servo => solve_servo(simd, context, relax, block, frame, ends),
        Kernel::Distance => {}
    }
}

#[inline(always)]
fn fetch<S: Simd>(simd: S, seats: Seats<'_>, block: &JointBlock) -> BodyPair<Wide<S>> {
    let velocities =
        [seats.velocities.gather(simd, &block.seats()[0]), seats.velocities.gather(simd, &block.seats()[1])];
    BodyPair { velocities, inverse_masses: inverse_masses_of(simd, block) }
}

#[inline(always)]
fn inverse_masses_of<S: Simd>(simd: S, block: &JointBlock) -> [WideVec<S>; 2] {
    [block.inverse_masses()[0].load(simd), block.inverse_masses()[1].load(simd)]
}

#[inline(always)]
fn put_back<S: Simd>(simd: S, seats: Seats<'_>, block: &JointBlock, ends: BodyPair<Wide<S>>) {
    let own = !block.flags[0] as u8;
    seats.velocities.scatter(
        simd,
        &block.seats()[0],
        ends.velocities[0],
        ends.inverse_masses[0].x.over(0.0).bits() & own,
    );
    seats.velocities.scatter(
        simd,
        &block.seats()[1],
        ends.velocities[1],
        ends.inverse_masses[1].x.over(0.0).bits() & own,
    );
}

#[inline(always)]
fn store_missing<S: Simd>(block: &mut JointBlock, impulse: WideVec<S>, moments: [Wide<S>; 2]) {
    block.missing.store(impulse);
    block.missing_moments[0].store(moments[0]);
    block.missing_moments[1].store(moments[1]);
}

/// Whether all of a block's joints are lent to the direct solve.
#[inline(always)]
fn is_lent<S: Simd>(simd: S, block: &JointBlock) -> bool {
    block.flags[0] != 0
        && block.flags[0]
            == (block.inverse_masses()[0].x.load(simd) + block.inverse_masses()[1].x.load(simd)).over(0.0).bits().into()
}

/// One pass of one kernel.
///
/// The solver repeats each body's change of velocity from substep to substep, so a joint's impulse
/// comes again along the arms that it had. The relax notes what the new arms would add, and
/// [`Pass::Realign`] applies that to every joint before any is solved again.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    context: &Context<'_>,
    seats: Seats<'_>,
    kernel: Kernel,
    relax: bool,
    blocks: &mut [JointBlock],
) {
    // As with contacts, short loops let a processor work on several blocks at once.
    for blocks in blocks.chunks_mut(RUN) {
        let mut run = ArrayVec::<_, RUN>::new();
        for block in blocks {
            if relax {
                prefetch_part(block, RUN, 0..offset_of!(JointBlock, flags));
            }
            if is_lent(simd, block) {
                continue;
            }
            if relax {
                let before = JointFrame::kept(simd, kernel, block);
                let (applied, now) =
                    (before.impulse(simd, kernel, block), JointFrame::follow(simd, seats, kernel, block));
                let (due, given) = (now.impulse(simd, kernel, block), before.moments(applied));
                let moments = now.moments(due);
                store_missing(block, due.linear - applied.linear, [moments[0] - given[0], moments[1] - given[1]]);
            }
            run.push(block);
        }
        let mut velocities = ArrayVec::<_, RUN>::new();
        for block in &mut run {
            if relax {
                JointFrame::factor(simd, kernel, block);
            }
            velocities.push(fetch(simd, seats, block).velocities);
        }
        for (block, velocities) in run.iter_mut().zip(&mut velocities) {
            prefetch_part(*block, RUN, offset_of!(JointBlock, flags)..offset_of!(JointBlock, state.substep));
            let mut ends = BodyPair { velocities: *velocities, inverse_masses: inverse_masses_of(simd, block) };
            let mut frame = JointFrame::kept(simd, kernel, block);
            frame.angle += ends.velocities[1].turned() - ends.velocities[0].turned();
            solve_rows(simd, context, kernel, relax, block, &frame, &mut ends);
            *velocities = ends.velocities;
            if relax {
                block.state.load.store(block.state.load.load(simd).plus(frame.impulse(simd, kernel, block)));
            }
        }
        for (block, &velocities) in run.iter().zip(&velocities) {
            put_back(simd, seats, block, BodyPair { velocities, inverse_masses: inverse_masses_of(simd, block) });
        }
    }
}

#[inline(always)]
fn realign<S: Simd>(simd: S, seats: Seats<'_>, block: &JointBlock) {
    prefetch_part(block, RUN, offset_of!(JointBlock, missing)..offset_of!(JointBlock, force_arms));
    if !is_lent(simd, block) {
        let (mut ends, [a, b]) = (fetch(simd, seats, block), &block.missing_moments);
        ends.push(block.missing.load(simd), [a.load(simd), b.load(simd)]);
        put_back(simd, seats, block, ends);
    }
}

#[inline(always)]
fn prepare<S: Simd>(simd: S, context: &Context<'_>, kernel: Kernel, block: &mut JointBlock) {
    let (tables, zero) = (&context.tables, splat(simd, 0.0));
    prefetch_part(block, 2, 0..offset_of!(JointBlock, strength));
    for features in [offset_of!(JointBlock, turning.features), offset_of!(JointBlock, sliding.features)] {
        prefetch_part(block, 2, features..features + 1);
    }
    let bodies = block.find_seats(simd, context.links);
    let mut features = [0; 2];
    for lane in 0..LANES {
        features = [features[0] | block.turning.features[lane], features[1] | block.sliding.features[lane]];
    }
    (block.flags[1], block.flags[2]) = (features[0], features[1]);

    let [a, b] = [tables.poses.gather(simd, &bodies[0]), tables.poses.gather(simd, &bodies[1])];
    block.arms[0].store(a.rotation.rotate(block.anchors[0].load(simd)));
    block.arms[1].store(b.rotation.rotate(block.anchors[1].load(simd)));
    block.between.store(b.position - a.position);
    if kernel.has_axis() {
        block.axis.store(a.rotation.rotate(block.local_axis.load(simd)));
    }
    let state = &mut block.state;
    state
        .angle
        .store(unwound(state.angle.load(simd), block.reference.load(simd).unrotate(a.rotation.unrotate(b.rotation))));
    let substep = state.substep.load(simd);
    let changed = (substep - context.h).abs().over(0.0);
    if changed.any() {
        // The product may round to other than one, which would let a lane's neighbors change its bits.
        let scale = pick(changed, substep.inverse() * context.h, zero + 1.0);
        state.impulse.store(state.impulse.load(simd) * scale);
        state.weld_impulse.store(state.weld_impulse.load(simd) * scale);
        state.turning.scale(simd, scale);
        state.sliding.scale(simd, scale);
        state.substep.store(zero + context.h);
    }
    let nothing = Twist::new(WideVec { x: zero, y: zero }, zero);
    state.load.store(nothing);
    store_missing(block, nothing.linear, [zero; 2]);
}

/// Applies the last step's impulses.
#[inline(always)]
fn warm_start<S: Simd>(simd: S, seats: Seats<'_>, kernel: Kernel, block: &mut JointBlock) {
    let (frame, mut ends) = (JointFrame::kept(simd, kernel, block), fetch(simd, seats, block));
    let impulse = frame.impulse(simd, kernel, block);
    ends.push(impulse.linear, frame.moments(impulse));
    put_back(simd, seats, block, ends);
}

#[inline(always)]
fn finish<S: Simd>(simd: S, context: &Context<'_>, seats: Seats<'_>, block: &mut JointBlock) {
    let BodyPair { velocities: [a, b], inverse_masses } = fetch(simd, seats, block);
    let angle = block.state.angle.load(simd) + (b.turned() - a.turned());
    let load = block.state.load.load(simd).scaled(splat(simd, 1.0 / context.dt));
    // A joint whose bodies have overflowed forgets its impulses, or it would never recover.
    let sound = (load.linear.x.abs() + load.linear.y.abs() + load.angular.abs() + angle.abs()).under(f32::MAX);
    if !sound.bits() != 0 {
        for lane in crate::base::wide::lanes_in(!sound.bits()) {
            crate::base::wide::Block::set(&mut block.state, lane, JointState::default());
        }
    }
    let (zero, force) = (splat(simd, 0.0), load.linear.length());
    block.state.angle.store(pick(sound, angle, zero));
    block
        .state
        .load
        .store(Twist::new(pick(sound, load.linear, WideVec { x: zero, y: zero }), pick(sound, load.angular, zero)));

    let strength = block.strength.load(simd);
    let broken = (force.above(strength.x) | load.angular.abs().above(strength.y)) & sound;
    block.alerts[0] = broken.bits().into();
    // Between steps lanes move, and would take the features to where they say what is lent.
    block.flags = Default::default();

    // A torque counts by what it does at the radius of gyration.
    let inverse_masses = inverse_masses[0] + inverse_masses[1];
    let strain = force * inverse_masses.x + load.angular.abs() * (inverse_masses.x.sqrt() * inverse_masses.y.sqrt());
    block.alerts[1] = strain.over(SOFTNESS.strain_at(STRAINED_GAP * context.settings.slop, context)).bits().into();
}

pub(crate) fn visit(context: &Context<'_>, seats: Seats<'_>, kernel: Kernel, pass: Pass, blocks: &mut [JointBlock]) {
    let level = context.settings.level;
    match (pass, kernel) {
        (Pass::Prepare, _) => dispatch!(level, simd => for blocks in blocks.chunks_mut(RUN / 2) {
            for block in &mut *blocks {
                prepare(simd, context, kernel, block);
            }
            for block in &mut *blocks {
                if !is_lent(simd, block) {
                    JointFrame::follow(simd, seats, kernel, block);
                }
            }
            for block in blocks {
                if !is_lent(simd, block) {
                    JointFrame::factor(simd, kernel, block);
                    warm_start(simd, seats, kernel, block);
                }
            }
        }),
        (Pass::Realign, _) => dispatch!(level, simd => for block in blocks {
            realign(simd, seats, block);
        }),
        (Pass::Bounce(_), _) => {}
        (Pass::Finish, _) => dispatch!(level, simd => for block in blocks {
            finish(simd, context, seats, block);
        }),
        // Hinges are by far the commonest, and get code of their own with the branches folded away.
        (Pass::Solve, Kernel::Hinge) => {
            dispatch!(level, simd => sweep(simd, context, seats, Kernel::Hinge, false, blocks))
        }
        (_, Kernel::Hinge) => dispatch!(level, simd => sweep(simd, context, seats, Kernel::Hinge, true, blocks)),
        (_, Kernel::Weld | Kernel::Slider | Kernel::Slot | Kernel::Distance | Kernel::Servo) => {
            dispatch!(level, simd => sweep(simd, context, seats, kernel, pass != Pass::Solve, blocks))
        }
    }
}
