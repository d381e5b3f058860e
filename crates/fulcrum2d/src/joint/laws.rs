//! A wide joint's rows, one by one, for the direct solve.

use super::freedom::{Efforts, Freedom, LIMITS, MOTOR, SPRING, short_of_limits, spring_terms};
use super::kernels::Stance;
use super::{JointSet, Kernel, Memory};
use crate::Vec2;
use crate::math::Twist;
use crate::solver::{CORRECTION, Context, Law, Response, Seats, Visitor};
use crate::wide::{Block, Real};

// A joint that pulls with the impulse `p` on an arm `r` acts on its body's angle as a spring, and a
// damper of `h · p · r` is what it takes to follow that in substeps of `h`. These are the margins over that.
/// For bending at a hinge, which costs a swing nothing, and has to serve for long waves too.
const BEND_BRACE: f32 = 8.0;
/// For motion that a swing has too, and so is slowed by.
const SWING_BRACE: f32 = 1.5;

/// One joint being visited.
struct Visit<'a, 'b> {
    context: &'a Context<'a>,
    relax: bool,
    seats: [u32; 2],
    arms: [Vec2; 2],
    visitor: Visitor<'b>,
    /// What the visitor has added: with the moments about the centers, and about the second anchor.
    applied: Twist,
    load: Twist,
}

impl Visit<'_, '_> {
    /// Shows a row along an axis, or with none, one that turns. Returns its new impulse.
    fn row(
        &mut self,
        axis: Option<Vec2>,
        bias: f32,
        response: Response,
        limits: Option<[f32; 2]>,
        impulse: f32,
    ) -> f32 {
        let (linear, levers) =
            (axis.unwrap_or(Vec2::ZERO), self.arms.map(|arm| axis.map_or(1.0, |axis| arm.perp_dot(axis))));
        let terms = [(self.seats[0], Twist::new(-linear, -levers[0])), (self.seats[1], Twist::new(linear, levers[1]))];
        let change = (self.visitor)(Law::new(&terms, bias, response, limits), impulse);
        if !matches!(response, Response::Brace(_)) {
            self.applied = self.applied.plus(terms[1].1.scaled(change));
            self.applied.extra += levers[0] * change;
            self.load = self.load.plus(Twist::new(linear, if axis.is_some() { 0.0 } else { 1.0 }).scaled(change));
        }
        impulse + change
    }

    fn correction(&self, error: f32) -> f32 {
        if self.relax { 0.0 } else { CORRECTION * self.context.rate * error }
    }

    fn fixed(&mut self, axis: Option<Vec2>, error: f32, impulse: &mut f32) {
        *impulse = self.row(axis, self.correction(error), Response::Rigid, None, *impulse);
    }

    fn freedom(&mut self, axis: Option<Vec2>, position: f32, freedom: Freedom, efforts: &mut Efforts) {
        let (context, offset) = (self.context, position - freedom.rest);
        if freedom.features & SPRING != 0 {
            let (stiffness, damping) = spring_terms(freedom.hertz, freedom.damping_ratio, context);
            let spring = Response::Spring { pull: -stiffness * offset, damping };
            efforts.spring = self.row(axis, 0.0, spring, None, efforts.spring);
        }
        if freedom.features & MOTOR != 0 {
            let (aim, most) =
                (freedom.speed - freedom.response.capped(context.rate) * offset, freedom.max_effort * context.h);
            let rooms = [position - freedom.lower, freedom.upper - position];
            let aim = short_of_limits(aim, rooms, context, if self.relax { 0.0 } else { CORRECTION });
            efforts.motor = self.row(axis, -aim, Response::Rigid, Some([-most, most]), efforts.motor);
        }
        if freedom.features & LIMITS != 0 {
            // Short of a limit, the row may close the gap and no more.
            let [below, above] = [position - freedom.lower, freedom.upper - position]
                .map(|room| if room > 0.0 { room * context.rate } else { self.correction(room) });
            efforts.limit = if freedom.lower == freedom.upper {
                self.row(axis, self.correction(position - freedom.lower), Response::Rigid, None, efforts.limit)
            } else {
                self.row(axis, below, Response::Rigid, Some([0.0, f32::MAX]), efforts.limit.floored(0.0))
                    + self.row(axis, -above, Response::Rigid, Some([-f32::MAX, 0.0]), efforts.limit.capped(0.0))
            };
        }
    }

    /// Braces each body against the way that the joint's pull turns with it.
    fn brace(&mut self, pull: f32) {
        for (seat, arm) in self.seats.into_iter().zip(self.arms) {
            let (terms, inertia) =
                ([(seat, Twist::new(Vec2::ZERO, 1.0))], SWING_BRACE * self.context.h * pull * arm.length());
            (self.visitor)(Law::new(&terms, 0.0, Response::Brace(inertia), None), 0.0);
        }
    }
}

impl JointSet {
    /// Like [`JointSet::laws`], for the impulses of an instant. They count toward its load, and are not kept.
    pub fn strike(&mut self, context: &Context<'_>, seats: Seats<'_>, index: u32, visitor: Visitor<'_>) {
        let before = self.lanes.block_mut(index).memory.get(index as usize);
        self.laws(context, seats, true, index, visitor);
        let memory = &mut self.lanes.block_mut(index).memory;
        memory.set(index as usize, Memory { load: memory.load.get(index as usize), ..before });
    }

    /// Shows a joint's rows to a visitor, and keeps the impulses that it sets. What a servo does along
    /// x and y is bounded by a circle, and is left to its kernel.
    pub fn laws(&mut self, context: &Context<'_>, seats: Seats<'_>, relax: bool, index: u32, visitor: Visitor<'_>) {
        let (kernel, block, lane) = (self.kernel, self.lanes.block_mut(index), index as usize);
        let (own, mut memory) = (block.seats.get(lane), block.memory.get(lane));
        let turned = seats.velocities.get(own[1]).extra - seats.velocities.get(own[0]).extra;
        let shifts = own.map(|seat| seats.shifts[seat as usize]);
        let stance = Stance::<f32>::new(
            kernel,
            shifts,
            block.arms.get(lane),
            block.between.get(lane),
            block.axis.get(lane),
            memory.angle + turned,
        );
        let (arms, nothing) = (stance.force_arms(kernel), Twist::ZERO);
        let mut visit = Visit { context, relax, seats: own, arms, visitor, applied: nothing, load: nothing };
        let pull =
            memory.impulse.length() + (memory.sliding.spring + memory.sliding.motor + memory.sliding.limit).abs();

        if matches!(kernel, Kernel::Hinge | Kernel::Slot | Kernel::Servo) && block.turning.features[lane] != 0 {
            visit.freedom(None, stance.angle, block.turning.get(lane), &mut memory.turning);
        }
        if matches!(kernel, Kernel::Slider | Kernel::Slot | Kernel::Tether) {
            visit.freedom(
                Some(stance.axis),
                stance.axis.dot(stance.apart),
                block.sliding.get(lane),
                &mut memory.sliding,
            );
        }
        match kernel {
            Kernel::Hinge | Kernel::Weld => {
                visit.fixed(Some(Vec2::X), stance.apart.x, &mut memory.impulse.x);
                visit.fixed(Some(Vec2::Y), stance.apart.y, &mut memory.impulse.y);
            }
            Kernel::Slider | Kernel::Slot => {
                visit.fixed(Some(stance.axis.perp()), stance.axis.perp_dot(stance.apart), &mut memory.impulse.x);
            }
            Kernel::Tether => {
                let mass = SWING_BRACE * context.h * pull / stance.apart.length().at_least(context.settings.slop);
                visit.row(Some(stance.axis.perp()), 0.0, Response::Brace(mass), None, 0.0);
            }
            Kernel::Servo => {}
        }
        match kernel {
            Kernel::Weld => visit.fixed(None, stance.angle, &mut memory.weld_impulse),
            Kernel::Slider => visit.fixed(None, stance.angle, &mut memory.impulse.y),
            Kernel::Hinge => {
                // A chain cannot zigzag at a wall, and a wheel has no arm to zigzag with.
                let linked = block.yields.get(lane).iter().all(|yields| yields.x > 0.0);
                let reach = if linked { arms[0].length().at_most(arms[1].length()) } else { 0.0 };
                visit.row(None, 0.0, Response::Brace(BEND_BRACE * context.h * pull * reach), None, 0.0);
            }
            _ => visit.brace(pull),
        }

        if relax {
            memory.load = memory.load.plus(visit.load);
        } else {
            let applied = block.applied.get(lane);
            block
                .applied
                .set(lane, Twist { extra: applied.extra + visit.applied.extra, ..applied.plus(visit.applied) });
        }
        block.memory.set(lane, memory);
    }
}
