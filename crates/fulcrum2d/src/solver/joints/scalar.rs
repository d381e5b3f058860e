//! A joint's rows, one by one, for the direct solve and for bounces.

use glam::Vec2;

use super::freedom::{short_of_limits, spring_terms};
use super::kernels::JointFrame;
use crate::base::each::Each;
use crate::base::thresholds::{BEND_BRACE, SWING_BRACE, WIDE_LIMITS};
use crate::base::twist::Twist;
use crate::base::wide::{Block, Real};
use crate::graph::{FreedomImpulses, JointBlock, JointState};
use crate::model::joint::{Freedom, Kernel, LIMITS, MOTOR, SPRING};
use crate::solver::{CORRECTION, Context, JointRow, Response, RowVisitor, Standing};

/// What the rows need of a joint that has been prepared for the step.
#[derive(Clone, Debug)]
pub(crate) struct Prepared {
    pub(super) kernel: Kernel,
    pub(super) seats: [u32; 2],
    pub(super) arms: [Vec2; 2],
    pub(super) between: Vec2,
    pub(super) state: JointState,
    pub(super) inverse_masses: [Vec2; 2],
    axis: Vec2,
    share: f32,
    /// The turning and the sliding one.
    pub(super) freedoms: [Option<Freedom>; 2],
}

/// A hinge with no spring, motor or limits, as the links of chains and tracks have. It is a third of the size of any other.
#[derive(Clone, Debug)]
pub(crate) struct Pin {
    seats: [u32; 2],
    arms: [Vec2; 2],
    between: Vec2,
    inverse_masses: [Vec2; 2],
    share: f32,
    pub(super) impulse: Vec2,
    pub(super) load: Twist,
}

impl Pin {
    #[inline(always)]
    pub(super) fn of(kernel: Kernel, block: &JointBlock, lane: usize) -> Option<Self> {
        (kernel == Kernel::Hinge && block.turning.features[lane] == 0).then(|| {
            let Prepared { seats, arms, between, state, inverse_masses, share, .. } = Prepared::of(kernel, block, lane);
            Self { seats, arms, between, inverse_masses, share, impulse: state.impulse, load: state.load }
        })
    }

    #[inline(always)]
    pub(in crate::solver) fn visit_rows(
        &mut self,
        context: &Context<'_>,
        seats: Standing<'_>,
        visitor: &mut impl RowVisitor,
    ) {
        let shifts = self.seats.each(|seat| seats.shifts[seat as usize]);
        let JointFrame { arms, apart, .. } =
            JointFrame::<f32>::new(Kernel::Hinge, shifts, self.arms, self.between, Vec2::ZERO, 0.0, self.share);
        let mut builder =
            RowBuilder { context, seats: self.seats, arms, inverse_masses: self.inverse_masses, load: self.load };
        builder.point(visitor, apart, &mut self.impulse);
        builder.brace_bend(visitor, self.impulse);
        self.load = builder.load;
    }

    #[inline(always)]
    pub(super) fn whole(&self) -> Prepared {
        let &Self { seats, arms, between, inverse_masses, share, impulse, load } = self;
        let (kernel, state) = (Kernel::Hinge, JointState { impulse, load, ..JointState::default() });
        Prepared { kernel, seats, arms, between, state, inverse_masses, axis: Vec2::ZERO, share, freedoms: [None; 2] }
    }
}

/// The two bodies of a joint that is being visited.
struct RowBuilder<'a> {
    context: &'a Context<'a>,
    seats: [u32; 2],
    arms: [Vec2; 2],
    inverse_masses: [Vec2; 2],
    /// What the visitor has counted, about the second anchor.
    load: Twist,
}

fn along(axis: Vec2) -> Twist {
    Twist::new(axis, 0.0)
}

impl RowBuilder<'_> {
    /// The terms of a row that is along the linear part of a direction, and turns by its angular part, and its mass.
    #[inline(always)]
    fn terms(&self, Twist { linear, angular, .. }: Twist) -> ([(u32, Twist); 2], f32) {
        let ([a, b], [p, q]) = (self.inverse_masses, self.arms);
        let [p, q] = if angular == 0.0 { [p.perp_dot(linear), q.perp_dot(linear)] } else { [angular; 2] };
        let response = p * p * a.y + q * q * b.y + if angular == 0.0 { a.x + b.x } else { 0.0 };
        ([(self.seats[0], Twist::new(-linear, -p)), (self.seats[1], Twist::new(linear, q))], response.inverse())
    }

    #[inline(always)]
    fn rigid(
        &mut self,
        visitor: &mut (impl RowVisitor + ?Sized),
        direction: Twist,
        [bias, push]: [f32; 2],
        limits: Option<[f32; 2]>,
        impulse: &mut f32,
    ) {
        let (terms, mass) = self.terms(direction);
        let joint_row = JointRow { terms: &terms, mass, bias, push, response: Response::Rigid, limits };
        if let Some(counted) = visitor.visit(&joint_row, impulse) {
            self.load = self.load.plus(direction.scaled(counted));
        }
    }

    #[inline(always)]
    fn fixed(&mut self, visitor: &mut (impl RowVisitor + ?Sized), direction: Twist, error: f32, impulse: &mut f32) {
        self.rigid(visitor, direction, [0.0, CORRECTION * self.context.rate * error], None, impulse);
    }

    /// Shows the two rows that hold the anchors together.
    #[inline(always)]
    fn point(&mut self, visitor: &mut impl RowVisitor, apart: Vec2, impulse: &mut Vec2) {
        self.fixed(visitor, along(Vec2::X), apart.x, &mut impulse.x);
        self.fixed(visitor, along(Vec2::Y), apart.y, &mut impulse.y);
    }

    /// Shows a stop that pushes along a direction, or against it if `sign` is negative. Short of it, the row may
    /// close the `room` and no more.
    fn stop(&mut self, visitor: &mut dyn RowVisitor, direction: Twist, sign: f32, room: f32, impulse: f32) -> f32 {
        let (closing, mut impulse) = (room * self.context.rate, (sign * impulse).floored(0.0));
        let speeds = [closing.floored(0.0), CORRECTION * closing.capped(0.0)];
        self.rigid(visitor, direction.scaled(sign), speeds, Some([0.0, f32::MAX]), &mut impulse);
        sign * impulse
    }

    fn spring(
        &mut self,
        visitor: &mut dyn RowVisitor,
        direction: Twist,
        offset: f32,
        freedom: &Freedom,
        impulse: &mut f32,
    ) {
        let ((stiffness, damping), (terms, mass)) =
            (spring_terms(freedom.hertz, freedom.damping_ratio, self.context), self.terms(direction));
        let (push, response) = (stiffness * offset * damping.inverse(), Response::Spring(damping * mass));
        let joint_row = JointRow { terms: &terms, mass, bias: 0.0, push, response, limits: None };
        self.load = self.load.plus(direction.scaled(visitor.visit(&joint_row, impulse).unwrap_or(0.0)));
    }

    /// Shows the two rows by which a servo pulls its anchors together. `arms` are those of the start of the step.
    #[inline(never)]
    fn servo(
        &mut self,
        visitor: &mut dyn RowVisitor,
        pull: &Freedom,
        arms: [Vec2; 2],
        [apart, slip]: [Vec2; 2],
        impulse: &mut Vec2,
    ) {
        if pull.features & SPRING != 0 {
            // Along the eigenvectors of `K`, two rows are the same as its kernel's block. Their angle is half that of
            // `Σ r² / I`, with each arm squared as a complex number.
            let doubled =
                arms[0].rotate(arms[0]) * self.inverse_masses[0].y + arms[1].rotate(arms[1]) * self.inverse_masses[1].y;
            let axis = (doubled + Vec2::X * doubled.length()).normalize_or(Vec2::Y);
            let mut own = Vec2::new(axis.dot(*impulse), axis.perp_dot(*impulse));
            self.spring(visitor, along(axis), axis.dot(apart), pull, &mut own.x);
            self.spring(visitor, along(axis.perp()), axis.perp_dot(apart), pull, &mut own.y);
            return *impulse = axis.rotate(own);
        }
        // Its bound is a circle, and rows have only a box. The box is inscribed, with a corner toward the impulse that the
        // servo wishes for; with strength to spare, it is nearly square.
        let (bias, most) = (apart * pull.response.capped(self.context.rate), pull.max_effort * self.context.h);
        let wish = *impulse - (slip + bias) * (self.inverse_masses[0].x + self.inverse_masses[1].x).inverse();
        let spare = 0.5 * (most - wish.length()).floored(0.0).capped(1e18);
        let bounds = (wish.abs() + spare).normalize_or_zero() * most;
        self.rigid(visitor, along(Vec2::X), [bias.x, 0.0], Some([-bounds.x, bounds.x]), &mut impulse.x);
        self.rigid(visitor, along(Vec2::Y), [bias.y, 0.0], Some([-bounds.y, bounds.y]), &mut impulse.y);
    }

    #[inline(never)]
    fn freedom(
        &mut self,
        visitor: &mut dyn RowVisitor,
        direction: Twist,
        position: f32,
        freedom: &Freedom,
        impulses: &mut FreedomImpulses,
    ) {
        let (context, offset) = (self.context, position - freedom.rest);
        let rooms @ [below, above] = [position - freedom.lower, freedom.upper - position];
        if freedom.features & SPRING != 0 {
            self.spring(visitor, direction, offset, freedom, &mut impulses.spring);
        }
        if freedom.features & MOTOR != 0 {
            let (aim, most) =
                (freedom.speed - freedom.response.capped(context.rate) * offset, freedom.max_effort * context.h);
            let [kept, corrected] = [0.0, CORRECTION].each(|share| short_of_limits(aim, rooms, context, share));
            self.rigid(visitor, direction, [-kept, kept - corrected], Some([-most, most]), &mut impulses.motor);
        }
        if freedom.features & LIMITS == 0 {
            return;
        }
        let (wide, old) =
            (WIDE_LIMITS * if direction.angular == 0.0 { context.settings.unit } else { 1.0 }, impulses.limit);
        if freedom.lower == freedom.upper {
            self.fixed(visitor, direction, below, &mut impulses.limit);
        } else if freedom.upper - freedom.lower > wide {
            impulses.limit =
                self.stop(visitor, direction, if below < above { 1.0 } else { -1.0 }, below.at_most(above), old);
        } else {
            impulses.limit =
                self.stop(visitor, direction, 1.0, below, old) + self.stop(visitor, direction, -1.0, above, old);
        }
    }

    /// Shows a row that is damped as if it had some mass, if that is more than its own.
    ///
    /// A joint that pulls with the force `p / h` on an arm `r` acts on its body's angle as a spring of stiffness `p r / h`:
    /// its *geometric stiffness*. Taken implicitly over a substep, a stiffness `k` adds `h² k = h p r` to the inertia.
    #[inline(always)]
    fn brace(visitor: &mut (impl RowVisitor + ?Sized), (terms, mass): ([(u32, Twist); 2], f32), whole: f32) {
        let response = Response::Brace((whole - mass).floored(0.0));
        visitor.visit(&JointRow { terms: &terms, mass, bias: 0.0, push: 0.0, response, limits: None }, &mut 0.0);
    }

    /// Braces a hinge against bending. A chain cannot zigzag at a wall, and a wheel has no arm to zigzag with.
    #[inline(always)]
    fn brace_bend(&self, visitor: &mut impl RowVisitor, pull: Vec2) {
        let linked = self.inverse_masses[0].x > 0.0 && self.inverse_masses[1].x > 0.0;
        let reach = self.arms[0].length_squared().at_most(self.arms[1].length_squared()).sqrt();
        let brace = if linked { BEND_BRACE * self.context.h * pull.length() * reach } else { 0.0 };
        Self::brace(visitor, self.terms(Twist::TURN), brace);
    }

    /// Braces each body against the way that the joint's pull turns with it, and with a `line`, that too.
    #[inline(never)]
    fn brace_each(&self, visitor: &mut dyn RowVisitor, pull: f32, line: Option<(Vec2, f32)>) {
        let reach = SWING_BRACE * self.context.h * pull;
        if let Some((axis, length)) = line {
            Self::brace(visitor, self.terms(along(axis.perp())), reach / length.at_least(self.context.settings.slop));
        }
        for side in 0..2 {
            let mut terms = self.seats.each(|seat| (seat, Twist::ZERO));
            terms[side].1 = Twist::TURN;
            Self::brace(visitor, (terms, self.inverse_masses[side].y.inverse()), reach * self.arms[side].length());
        }
    }
}

impl Prepared {
    #[inline(always)]
    pub(super) fn of(kernel: Kernel, block: &JointBlock, lane: usize) -> Self {
        Self {
            kernel,
            seats: block.seats().get(lane),
            arms: block.arms.get(lane),
            between: block.between.get(lane),
            state: block.state.get(lane),
            inverse_masses: block.inverse_masses().get(lane),
            axis: block.axis.get(lane),
            share: block.share[lane],
            freedoms: [
                (block.turning.features[lane] != 0).then(|| block.turning.get(lane)),
                (block.sliding.features[lane] != 0 || kernel == Kernel::Servo).then(|| block.sliding.get(lane)),
            ],
        }
    }

    /// Shows its rows to a visitor, as its bodies stand now.
    #[inline(always)]
    pub(super) fn visit_rows(&mut self, context: &Context<'_>, seats: Standing<'_>, visitor: &mut impl RowVisitor) {
        let (kernel, [a, b], state) = (self.kernel, self.seats, &mut self.state);
        let angle = state.angle + (seats.velocities.get(b).turned() - seats.velocities.get(a).turned());
        let shifts = [seats.shifts[a as usize], seats.shifts[b as usize]];
        let JointFrame { arms, apart, axis, .. } =
            JointFrame::<f32>::new(kernel, shifts, self.arms, self.between, self.axis, angle, self.share);
        let mut builder =
            RowBuilder { context, seats: self.seats, arms, inverse_masses: self.inverse_masses, load: state.load };

        match kernel {
            Kernel::Hinge | Kernel::Weld => builder.point(visitor, apart, &mut state.impulse),
            Kernel::Slider | Kernel::Slot => {
                builder.fixed(
                    visitor as &mut dyn RowVisitor,
                    along(axis.perp()),
                    axis.perp_dot(apart),
                    &mut state.impulse.x,
                );
            }
            Kernel::Servo => {
                if let Some(pull) = self.freedoms[1].as_ref().filter(|pull| !pull.is_bounded_spring()) {
                    let slip = seats.velocities.get(b).at(arms[1]) - seats.velocities.get(a).at(arms[0]);
                    builder.servo(visitor, pull, self.arms, [apart, slip], &mut state.impulse);
                }
            }
            Kernel::Distance => {}
        }
        if let Some(freedom) = &self.freedoms[0] {
            builder.freedom(visitor, Twist::TURN, angle, freedom, &mut state.turning);
        }
        if let Some(freedom) = self.freedoms[1].as_ref().filter(|_| kernel != Kernel::Servo) {
            builder.freedom(visitor, along(axis), axis.dot(apart), freedom, &mut state.sliding);
        }
        let sliding = || state.sliding.spring + state.sliding.motor + state.sliding.limit;
        match kernel {
            Kernel::Weld | Kernel::Slider => {
                let impulse = if kernel == Kernel::Weld { &mut state.weld_impulse } else { &mut state.impulse.y };
                builder.fixed(visitor, Twist::TURN, angle, impulse);
            }
            Kernel::Hinge => builder.brace_bend(visitor, state.impulse),
            Kernel::Distance => builder.brace_each(visitor, sliding().abs(), Some((axis, apart.length()))),
            Kernel::Slot => builder.brace_each(visitor, state.impulse.x.abs() + sliding().abs(), None),
            Kernel::Servo => {}
        }
        state.load = builder.load;
    }
}
