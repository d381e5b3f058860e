//! The wide joint kernels. Each fetches its bodies once, solves all of its rows, and stores them once.

use super::freedom::{Gains, Row, SOFTNESS, STRAINED, solve_freedom, spring_gains};
use crate::base::math::Pose;
use crate::base::twist::Twist;
use crate::base::wide::{LANES, Mask, Real, Simd, Vector, Wide, WideVec, dispatch, gather, pick, splat};
use crate::graph::{JointBlock, Memory, unwound};
use crate::model::joint::Kernel;
use crate::solver::{Context, Ends, Pass, Seats};

/// A joint, or eight, as their bodies stand now.
pub(super) struct Stance<R: Real> {
    /// From each center to where the force acts.
    pub arms: [R::Vec; 2],
    /// From the first anchor to the second.
    pub apart: R::Vec,
    pub angle: R,
    /// The direction of sliding.
    pub axis: R::Vec,
}

impl<R: Real> Stance<R> {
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
            Kernel::Tether => pick(apart.length().over(1e-9), apart * apart.length().inverse(), axis),
            _ => apart,
        };
        // A tether pulls along the line between its anchors, and so makes no couple.
        let shift = apart * share;
        let arms = if kernel == Kernel::Tether { arms } else { [arms[0] + shift, arms[1] + (shift - apart)] };
        Self { arms, apart, axis, angle }
    }
}

impl<S: Simd> Stance<Wide<S>> {
    #[inline(always)]
    fn of(simd: S, seats: Seats<'_>, kernel: Kernel, block: &JointBlock, ends: &Ends<Wide<S>>) -> Self {
        let shifts = [gather(simd, seats.shifts, &block.seats()[0]), gather(simd, seats.shifts, &block.seats()[1])];
        let arms = [block.arms[0].load(simd), block.arms[1].load(simd)];
        let angle = block.memory.angle.load(simd) + (ends.velocities[1].turned() - ends.velocities[0].turned());
        Self::new(kernel, shifts, arms, block.between.load(simd), block.axis.load(simd), angle, block.share.load(simd))
    }

    /// The joint's whole impulse on the second body, with the moment about its anchor.
    #[inline(always)]
    fn impulse(&self, simd: S, kernel: Kernel, block: &JointBlock) -> Twist<Wide<S>> {
        let (memory, zero) = (&block.memory, splat(simd, 0.0));
        let fixed = memory.impulse.load(simd);
        let turning = if block.features[0][0] != 0 { memory.turning.total(simd) } else { zero };
        match kernel {
            Kernel::Hinge | Kernel::Servo => Twist::new(fixed, turning),
            Kernel::Weld => Twist::new(fixed, memory.weld_impulse.load(simd)),
            Kernel::Slider | Kernel::Slot => {
                Twist::new(self.axis.perp() * fixed.x + self.axis * memory.sliding.total(simd), turning + fixed.y)
            }
            Kernel::Tether => Twist::new(self.axis * memory.sliding.total(simd), zero),
        }
    }

    /// The moment of an impulse about each center.
    #[inline(always)]
    fn moments(&self, Twist { linear, angular, .. }: Twist<Wide<S>>) -> [Wide<S>; 2] {
        [self.arms[0].perp_dot(linear) + angular, self.arms[1].perp_dot(linear) + angular]
    }

    #[inline(always)]
    fn push(&self, ends: &mut Ends<Wide<S>>, impulse: WideVec<S>) {
        ends.push(impulse, [self.arms[0].perp_dot(impulse), self.arms[1].perp_dot(impulse)]);
    }

    /// The velocity of the second anchor relative to the first.
    #[inline(always)]
    fn slip(&self, ends: &Ends<Wide<S>>) -> WideVec<S> {
        ends.velocities[1].at(self.arms[1]) - ends.velocities[0].at(self.arms[0])
    }
}

/// Solves the symmetric system `[a b; b c] · x = right`. Dividing before multiplying keeps the
/// smallest and largest masses in range.
#[inline(always)]
fn solve_pair<S: Simd>(a: Wide<S>, b: Wide<S>, c: Wide<S>, right: WideVec<S>) -> WideVec<S> {
    let first = a.inverse();
    let ratio = b * first;
    let y = (right.y - ratio * right.x) * (c - ratio * b).at_least(c * 1e-7).inverse();
    WideVec { x: right.x * first - ratio * y, y }
}

/// The impulse at the ends of two arms that changes their relative velocity by `change`.
#[inline(always)]
fn point_impulse<S: Simd>(ends: &Ends<Wide<S>>, [a, b]: [WideVec<S>; 2], change: WideVec<S>) -> WideVec<S> {
    let (linear, turn_a, turn_b) = (ends.yields[0].x + ends.yields[1].x, a * ends.yields[0].y, b * ends.yields[1].y);
    solve_pair(
        linear + a.y * turn_a.y + b.y * turn_b.y,
        -(a.x * turn_a.y + b.x * turn_b.y),
        linear + a.x * turn_a.x + b.x * turn_b.x,
        change,
    )
}

#[inline(always)]
fn solve_weld<S: Simd>(
    simd: S,
    gains: Gains<f32>,
    block: &mut JointBlock,
    stance: &Stance<Wide<S>>,
    ends: &mut Ends<Wide<S>>,
) {
    // About the point that divides the bodies' arms by their inertias, turning and sliding do not
    // affect each other. So the three rows part into one and two.
    let ([a, b], turning) = (stance.arms, Row::turning(simd));
    let (mass, old) =
        (turning.response(ends).inverse(), (block.memory.impulse.load(simd), block.memory.weld_impulse.load(simd)));
    let pivot = (a * ends.yields[0].y + b * ends.yields[1].y) * mass;
    let twist = turning.speed(ends) * gains.damping + stance.angle * gains.stiffness;
    let slide = stance.slip(ends) * splat(simd, gains.damping) + stance.apart * splat(simd, gains.stiffness)
        - pivot.perp() * twist;
    let force = point_impulse(ends, [a - pivot, b - pivot], slide);
    let new = (old.0 * splat(simd, gains.keep) - force, old.1 * gains.keep - (mass * twist - pivot.perp_dot(force)));
    block.memory.impulse.store(new.0);
    block.memory.weld_impulse.store(new.1);
    stance.push(ends, new.0 - old.0);
    turning.push(ends, new.1 - old.1);
}

#[inline(always)]
fn solve_servo<S: Simd>(
    simd: S,
    context: &Context<'_>,
    relax: bool,
    block: &mut JointBlock,
    stance: &Stance<Wide<S>>,
    ends: &mut Ends<Wide<S>>,
) {
    let (pull, one, old) = (&block.sliding, splat(simd, 1.0), block.memory.impulse.load(simd));
    let sprung = pull.hertz.load(simd).over(0.0);
    let spring = if relax {
        Gains { keep: one, damping: one.zero(), stiffness: one.zero() }
    } else {
        spring_gains(pull, simd, context)
    };
    let stiffness = pick(sprung, spring.stiffness, pull.response.load(simd).capped(context.rate));
    let change = stance.slip(ends) * pick(sprung, spring.damping, one) + stance.apart * stiffness;
    let new = old * pick(sprung, spring.keep, one) - point_impulse(ends, stance.arms, change);
    let (size, most) = (new.length(), pull.max_effort.load(simd) * context.h);
    let new = pick(size.above(most), new * (most / size), new);
    block.memory.impulse.store(new);
    stance.push(ends, new - old);
}

#[inline(always)]
fn solve_rows<S: Simd>(
    simd: S,
    context: &Context<'_>,
    kernel: Kernel,
    relax: bool,
    block: &mut JointBlock,
    stance: &Stance<Wide<S>>,
    ends: &mut Ends<Wide<S>>,
) {
    let (turns, slides, arms) = (block.features[0][0], block.features[1][0], stance.arms);
    if turns != 0 && matches!(kernel, Kernel::Hinge | Kernel::Slot | Kernel::Servo) {
        solve_freedom(
            &block.turning,
            simd,
            context,
            relax,
            turns,
            &mut block.memory.turning,
            ends,
            Row::turning(simd),
            stance.angle,
        );
    }
    if slides != 0 && matches!(kernel, Kernel::Slider | Kernel::Slot | Kernel::Tether) {
        let (row, position) = (Row::along(stance.axis, arms), stance.axis.dot(stance.apart));
        solve_freedom(&block.sliding, simd, context, relax, slides, &mut block.memory.sliding, ends, row, position);
    }

    let (gains, old) = (Gains::rigid(context, relax), block.memory.impulse.load(simd));
    let kept = if relax { old } else { old * splat(simd, gains.keep) };
    match kernel {
        Kernel::Hinge => {
            let slip = stance.slip(ends);
            let change = if relax {
                slip
            } else {
                slip * splat(simd, gains.damping) + stance.apart * splat(simd, gains.stiffness)
            };
            let new = kept - point_impulse(ends, arms, change);
            block.memory.impulse.store(new);
            stance.push(ends, new - old);
        }
        Kernel::Slider | Kernel::Slot => {
            let (across, turning) = (Row::along(stance.axis.perp(), arms), Row::turning(simd));
            let x = across.speed(ends) * gains.damping + stance.axis.perp_dot(stance.apart) * gains.stiffness;
            let new = kept
                - if kernel == Kernel::Slider {
                    let coupling = across.levers[0] * ends.yields[0].y + across.levers[1] * ends.yields[1].y;
                    let y = turning.speed(ends) * gains.damping + stance.angle * gains.stiffness;
                    solve_pair(across.response(ends), coupling, turning.response(ends), WideVec { x, y })
                } else {
                    WideVec { x: x * across.response(ends).inverse(), y: x.zero() }
                };
            block.memory.impulse.store(new);
            across.push(ends, new.x - old.x);
            turning.push(ends, new.y - old.y);
        }
        Kernel::Weld => solve_weld(simd, gains, block, stance, ends),
        Kernel::Servo => solve_servo(simd, context, relax, block, stance, ends),
        Kernel::Tether => {}
    }
}

#[inline(always)]
fn fetch<S: Simd>(simd: S, seats: Seats<'_>, block: &JointBlock) -> Ends<Wide<S>> {
    let velocities =
        [seats.velocities.gather(simd, &block.seats()[0]), seats.velocities.gather(simd, &block.seats()[1])];
    Ends { velocities, yields: [block.yields()[0].load(simd), block.yields()[1].load(simd)] }
}

#[inline(always)]
fn put_back<S: Simd>(simd: S, seats: Seats<'_>, block: &JointBlock, ends: Ends<Wide<S>>) {
    let own = !block.lent[0] as u8;
    seats.velocities.scatter(simd, &block.seats()[0], ends.velocities[0], ends.yields[0].x.over(0.0).bits() & own);
    seats.velocities.scatter(simd, &block.seats()[1], ends.velocities[1], ends.yields[1].x.over(0.0).bits() & own);
}

#[inline(always)]
fn load_applied<S: Simd>(simd: S, block: &JointBlock) -> (WideVec<S>, [Wide<S>; 2]) {
    (block.applied.load(simd), [block.applied_moments[0].load(simd), block.applied_moments[1].load(simd)])
}

#[inline(always)]
fn store_applied<S: Simd>(block: &mut JointBlock, impulse: WideVec<S>, moments: [Wide<S>; 2]) {
    block.applied.store(impulse);
    block.applied_moments[0].store(moments[0]);
    block.applied_moments[1].store(moments[1]);
}

/// Whether all of a block's joints are lent to the direct solve.
#[inline(always)]
fn is_lent<S: Simd>(simd: S, block: &JointBlock) -> bool {
    block.lent[0] != 0
        && block.lent[0] == (block.yields()[0].x.load(simd) + block.yields()[1].x.load(simd)).over(0.0).bits().into()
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
    for block in blocks {
        if is_lent(simd, block) {
            continue;
        }
        let mut ends = fetch(simd, seats, block);
        let stance = Stance::of(simd, seats, kernel, block, &ends);
        if relax {
            let (due, (applied, given)) = (stance.impulse(simd, kernel, block), load_applied(simd, block));
            let moments = stance.moments(due);
            store_applied(block, due.linear - applied, [moments[0] - given[0], moments[1] - given[1]]);
        }
        solve_rows(simd, context, kernel, relax, block, &stance, &mut ends);
        put_back(simd, seats, block, ends);
        let impulse = stance.impulse(simd, kernel, block);
        if relax {
            block.memory.load.linear.store(block.memory.load.linear.load(simd) + impulse.linear);
            block.memory.load.angular.store(block.memory.load.angular.load(simd) + impulse.angular);
        } else {
            store_applied(block, impulse.linear, stance.moments(impulse));
        }
    }
}

#[inline(always)]
fn prepare<S: Simd>(simd: S, context: &Context<'_>, seats: Seats<'_>, kernel: Kernel, block: &mut JointBlock) {
    let (tables, zero) = (&context.tables, splat(simd, 0.0));
    block.find_seats(context.links);
    let mut features = [0; 2];
    for lane in 0..LANES {
        features = [features[0] | block.turning.features[lane], features[1] | block.sliding.features[lane]];
    }
    (block.features[0][0], block.features[1][0]) = (features[0], features[1]);

    let [a, b] = [tables.poses.gather(simd, &block.bodies()[0]), tables.poses.gather(simd, &block.bodies()[1])];
    block.arms[0].store(a.rotation.rotate(block.anchors[0].load(simd)));
    block.arms[1].store(b.rotation.rotate(block.anchors[1].load(simd)));
    block.between.store(b.position - a.position);
    if matches!(kernel, Kernel::Slider | Kernel::Slot | Kernel::Tether) {
        block.axis.store(a.rotation.rotate(block.local_axis.load(simd)));
    }
    let memory = &mut block.memory;
    memory
        .angle
        .store(unwound(memory.angle.load(simd), block.reference.load(simd).unrotate(a.rotation.unrotate(b.rotation))));
    let substep = memory.substep.load(simd);
    let changed = (substep - context.h).abs().over(0.0);
    if changed.any() {
        // The product may round to other than one, which would let a lane's neighbors change its bits.
        let scale = pick(changed, substep.inverse() * context.h, zero + 1.0);
        memory.impulse.store(memory.impulse.load(simd) * scale);
        memory.weld_impulse.store(memory.weld_impulse.load(simd) * scale);
        memory.turning.scale(simd, scale);
        memory.sliding.scale(simd, scale);
        memory.substep.store(zero + context.h);
    }
    let nothing = Twist::new(WideVec { x: zero, y: zero }, zero);
    memory.load.store(nothing);
    store_applied(block, nothing.linear, [zero; 2]);
    if is_lent(simd, block) {
        return;
    }

    let mut ends = fetch(simd, seats, block);
    let stance = Stance::of(simd, seats, kernel, block, &ends);
    let impulse = stance.impulse(simd, kernel, block);
    ends.push(impulse.linear, stance.moments(impulse));
    put_back(simd, seats, block, ends);
}

#[inline(always)]
fn finish<S: Simd>(simd: S, context: &Context<'_>, seats: Seats<'_>, block: &mut JointBlock) {
    let Ends { velocities: [a, b], yields } = fetch(simd, seats, block);
    let angle = block.memory.angle.load(simd) + (b.turned() - a.turned());
    let load = block.memory.load.load(simd).scaled(splat(simd, 1.0 / context.dt));
    // A joint whose bodies have overflowed forgets its impulses, or it would never recover.
    let sound = (load.linear.x.abs() + load.linear.y.abs() + load.angular.abs() + angle.abs()).under(f32::MAX);
    if !sound.bits() != 0 {
        for lane in crate::base::wide::lanes_in(!sound.bits()) {
            crate::base::wide::Block::set(&mut block.memory, lane, Memory::default());
        }
    }
    let (zero, force) = (splat(simd, 0.0), load.linear.length());
    block.memory.angle.store(pick(sound, angle, zero));
    block
        .memory
        .load
        .store(Twist::new(pick(sound, load.linear, WideVec { x: zero, y: zero }), pick(sound, load.angular, zero)));

    let strength = block.strength.load(simd);
    let broken = (force.above(strength.x) | load.angular.abs().above(strength.y)) & sound;
    block.alerts[0] = broken.bits().into();

    // A torque counts by what it does at the radius of gyration.
    let yields = yields[0] + yields[1];
    let strain = force * yields.x + load.angular.abs() * (yields.x.sqrt() * yields.y.sqrt());
    block.alerts[1] = strain.over(SOFTNESS.strain_at(STRAINED * context.settings.slop, context)).bits().into();
}

pub(crate) fn visit(context: &Context<'_>, seats: Seats<'_>, kernel: Kernel, pass: Pass, blocks: &mut [JointBlock]) {
    let level = context.settings.level;
    match (pass, kernel) {
        (Pass::Prepare, _) => dispatch!(level, simd => for block in blocks {
            prepare(simd, context, seats, kernel, block);
        }),
        (Pass::Realign, _) => dispatch!(level, simd => for block in blocks {
                    if is_lent(simd, block) {
                        continue;
                    }
                    let (mut ends, (missing, moments)) = (fetch(simd, seats, block), load_applied(simd, block));
        ends.push(missing, moments);
                    put_back(simd, seats, block, ends);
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
        _ => dispatch!(level, simd => sweep(simd, context, seats, kernel, pass != Pass::Solve, blocks)),
    }
}
