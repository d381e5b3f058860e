//! One definition for every kind of joint, to and from the engine's.

use fulcrum2d::{
    self as engine, BodyId, Distance, Drag, Friction, Gear, Ignore, JointId, JointKind as Kind, MotorJoint, PinSlot,
    Prismatic, Pulley, Revolute, Vec2, Weld, Wheel,
};

use super::defs::chain;
use crate::status::{Fault, Result, Status};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JointKind {
    Revolute,
    Prismatic,
    PinSlot,
    Wheel,
    Distance,
    Weld,
    Motor,
    Friction,
    Drag,
    Pulley,
    Gear,
    Ignore,
}

enums! {
    ENUMS;
    /// What a joint does.
    JointKind {
        /// A hinge.
        Revolute,
        /// A slider that does not turn.
        Prismatic,
        /// A slider that turns freely.
        PinSlot,
        /// The second body on a suspension. Its motor turns it.
        Wheel,
        /// A rod or, with limits, a motor or a spring, something that gives.
        Distance,
        /// Holds two bodies as one.
        Weld,
        /// Drives the second body to a pose relative to the first.
        Motor,
        /// Resists all relative motion.
        Friction,
        /// Pulls the second body's anchor toward a target. The first should be static.
        Drag,
        /// A rope over two fixed points.
        Pulley,
        /// Couples two revolute or prismatic joints. Its bodies are their moving ones.
        Gear,
        /// Holds nothing, and keeps its bodies from colliding.
        Ignore,
    }
}

#[derive(Clone, Copy, Default)]
pub struct Limits {
    lower: f32,
    upper: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Motor {
    speed: f32,
    max_effort: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Spring {
    hertz: f32,
    damping_ratio: f32,
}

values! {
    PARTS;
    /// The least and the greatest angle, in radians, or distance.
    Limits = Limits::default() => { lower: f32, upper: f32, }
    /// With a speed of zero, it is a brake.
    Motor = Motor::default() => {
        /// In rad/s or units/s.
        speed: f32,
        /// The most torque or force that it has.
        max_effort: f32,
    }
    /// A damped spring, which suits any mass.
    Spring = Spring::default() => {
        /// Its natural frequency. Zero is no spring.
        hertz: f32,
        /// Zero rings for ever, and one settles fastest.
        damping_ratio: f32,
    }
}

defs! {
    DEFS;
    /// A joint of any kind. Each kind reads only the fields that it has a use for.
    JointDef, f2d_init_joint_def {
        /// Default: revolute.
        kind: JointKind = JointKind::Revolute,
        body_a: BodyId = BodyId::from_bits(0),
        body_b: BodyId = BodyId::from_bits(0),
        /// Where it holds the first body. Default: the second body's origin, or for a distance joint or a pulley its own.
        anchor: Option<Vec2> = None,
        /// Where it holds the second. Default: at `anchor`.
        anchor_b: Option<Vec2> = None,
        /// The way that it slides. Default: the first body's y axis for a wheel, and else its x axis.
        axis: Option<Vec2> = None,
        /// Whether the anchors are in their bodies' frames and the axis in the first's, and not in the world.
        is_local: bool = false,
        /// The second body's angle less the first's at which the joint's is zero. Default: what it is now.
        reference_angle: Option<f32> = None,
        /// Whether its bodies collide with each other.
        collide_connected: bool = false,
        /// Default: true.
        enabled: bool = true,
        /// It breaks when its mean force over a step passes this, in kg·units/s².
        break_force: Option<f32> = None,
        /// The same for its torque, in kg·units²/s².
        break_torque: Option<f32> = None,
        /// For the first five kinds. A rope is a distance joint whose lower limit is zero.
        limits: Option<Limits> = None,
        /// For the same.
        motor: Option<Motor> = None,
        /// For the same, a weld's angle and a drag. Default: 4 Hz for a wheel, 5 Hz for a drag, and else none.
        spring: Option<Spring> = None,
        /// Lets a weld's anchors part.
        linear_spring: Option<Spring> = None,
        /// The angle or travel that the spring pulls toward, or the angle that a motor joint drives to.
        rest: f32 = 0.0,
        /// Of a distance joint or a pulley's rope. Default: what it is now.
        length: Option<f32> = None,
        /// Where a drag pulls to, in the world, or where a motor joint drives its second anchor, from its first.
        target: Vec2 = Vec2::ZERO,
        /// Of a motor, friction or drag joint. Default: 0, or for a drag 1,000 m/s² times the mass.
        max_force: Option<f32> = None,
        /// Of a motor or friction joint.
        max_torque: f32 = 0.0,
        /// The speed that a motor joint asks for per unit of error, in 1/s. Default: 18.
        response: f32 = 18.0,
        /// The world point that a pulley's first body hangs from.
        ground_a: Vec2 = Vec2::ZERO,
        ground_b: Vec2 = Vec2::ZERO,
        /// How many times a pulley's second length counts, or a gear's second joint. Default: 1.
        ratio: f32 = 1.0,
        /// What a gear couples.
        joint_a: Option<JointId> = None,
        joint_b: Option<JointId> = None,
        /// Yours to use. It has room for a pointer.
        user_data: u64 = 0,
    }
}

impl Spring {
    /// The engine's springs come only from its joints.
    fn to_engine(given: Option<Self>, default: Option<engine::Spring>) -> Option<engine::Spring> {
        let made = |spring: Self| Weld::default().spring(spring.hertz, spring.damping_ratio).spring;
        given.map_or(default, |spring| made(spring).filter(|_| spring.hertz != 0.0))
    }

    /// `has_default` is for a kind that would get a spring if it were given none.
    fn of(spring: Option<engine::Spring>, has_default: bool) -> Option<Self> {
        spring.map(|it| Self { hertz: it.hertz, damping_ratio: it.damping_ratio }).or(has_default.then(Self::default))
    }
}

impl JointDef {
    fn kind(&self) -> Result<Kind> {
        macro_rules! free {
            ($kind:expr) => {{
                let mut kind = self.motor.map_or($kind, |motor| $kind.motor(motor.speed, motor.max_effort));
                kind.limits = self.limits.map(|limits| [limits.lower, limits.upper]);
                kind.spring = Spring::to_engine(self.spring, kind.spring);
                kind
            }};
        }
        let refuse = |cause| Err(Fault::new(Status::InvalidValue, cause));
        if self.kind as u32 > JointKind::Distance as u32 && (self.limits.is_some() || self.motor.is_some()) {
            return refuse("a joint of that kind has no `limits` and no `motor`");
        }
        let force = self.max_force.unwrap_or(0.0);
        Ok(match self.kind {
            JointKind::Revolute => free!(Revolute::default()).rest(self.rest).into(),
            JointKind::Prismatic => free!(Prismatic::default()).rest(self.rest).into(),
            JointKind::PinSlot => free!(PinSlot::default()).rest(self.rest).into(),
            JointKind::Wheel => free!(Wheel::default()).rest(self.rest).into(),
            JointKind::Distance => chain!(free!(Distance::default()), self: ; length?).into(),
            JointKind::Weld => {
                let mut weld = Weld::default();
                [weld.spring, weld.linear_spring] =
                    [self.spring, self.linear_spring].map(|it| Spring::to_engine(it, None));
                weld.into()
            }
            JointKind::Motor => MotorJoint::new(force, self.max_torque)
                .offset(self.target)
                .angle(self.rest)
                .response(self.response)
                .into(),
            JointKind::Friction => Friction::new(force, self.max_torque).into(),
            JointKind::Drag => {
                let mut drag = chain!(Drag::new(self.target), self: ; max_force?);
                drag.spring = Spring::to_engine(self.spring, drag.spring);
                drag.into()
            }
            JointKind::Pulley => chain!(Pulley::new(self.ground_a, self.ground_b), self: ratio; length?).into(),
            JointKind::Gear => match self.joint_a.zip(self.joint_b) {
                Some((a, b)) => Gear::new(a, b, self.ratio).into(),
                None => return refuse("a gear needs `joint_a` and `joint_b`"),
            },
            JointKind::Ignore => Ignore::default().into(),
        })
    }

    pub fn to_engine(&self) -> Result<engine::JointDef> {
        let def = chain!(engine::JointDef::new(self.body_a, self.body_b, self.kind()?), self:
            collide_connected, enabled, user_data; reference_angle?, break_force?, break_torque?);
        let def = match (self.anchor, self.anchor_b.or(self.anchor)) {
            (Some(a), Some(b)) if self.is_local => def.local_anchors(a, b),
            (Some(a), Some(b)) => def.anchors(a, b),
            (None, Some(_)) => {
                return Err(Fault::new(Status::InvalidValue, "a joint that has `anchor_b` needs `anchor` too"));
            }
            _ => def,
        };
        Ok(match self.axis {
            Some(axis) if self.is_local => def.local_axis(axis),
            Some(axis) => def.axis(axis),
            None => def,
        })
    }

    pub fn of(joint: engine::Joint) -> Self {
        let [anchor, anchor_b] = joint.local_anchors().map(Some);
        let base = Self {
            body_a: joint.body_a(),
            body_b: joint.body_b(),
            anchor,
            anchor_b,
            axis: Some(joint.local_axis()),
            is_local: true,
            reference_angle: Some(joint.reference_angle()),
            collide_connected: joint.collides_connected(),
            enabled: joint.is_enabled(),
            break_force: joint.break_force(),
            break_torque: joint.break_torque(),
            user_data: joint.user_data(),
            ..Self::default()
        };
        macro_rules! free {
            ($kind:ident, $it:ident, $field:ident) => {
                Self {
                    kind: JointKind::$kind,
                    limits: $it.limits.map(|[lower, upper]| Limits { lower, upper }),
                    motor: $it.motor.map(|it| Motor { speed: it.speed, max_effort: it.max_effort }),
                    spring: Spring::of($it.spring, JointKind::$kind == JointKind::Wheel),
                    $field: $it.$field,
                    ..base
                }
            };
        }
        match joint.kind() {
            Kind::Revolute(it) => free!(Revolute, it, rest),
            Kind::Prismatic(it) => free!(Prismatic, it, rest),
            Kind::PinSlot(it) => free!(PinSlot, it, rest),
            Kind::Wheel(it) => free!(Wheel, it, rest),
            Kind::Distance(it) => free!(Distance, it, length),
            Kind::Weld(it) => {
                let [spring, linear_spring] = [it.spring, it.linear_spring].map(|it| Spring::of(it, false));
                Self { kind: JointKind::Weld, spring, linear_spring, ..base }
            }
            Kind::MotorJoint(MotorJoint { offset: target, angle: rest, max_force, max_torque, response, .. }) => {
                Self { kind: JointKind::Motor, target, rest, max_force: Some(max_force), max_torque, response, ..base }
            }
            Kind::Friction(Friction { max_force, max_torque, .. }) => {
                Self { kind: JointKind::Friction, max_force: Some(max_force), max_torque, ..base }
            }
            Kind::Drag(Drag { target, max_force, spring, .. }) => {
                Self { kind: JointKind::Drag, target, max_force, spring: Spring::of(spring, true), ..base }
            }
            Kind::Pulley(Pulley { grounds: [ground_a, ground_b], ratio, length, .. }) => {
                Self { kind: JointKind::Pulley, ground_a, ground_b, ratio, length, ..base }
            }
            Kind::Gear(Gear { joints: [a, b], ratio, .. }) => {
                Self { kind: JointKind::Gear, joint_a: Some(a), joint_b: Some(b), ratio, ..base }
            }
            _ => Self { kind: JointKind::Ignore, ..base },
        }
    }
}
