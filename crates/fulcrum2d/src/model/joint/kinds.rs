//! The kinds of joint, and their settings.
//!
//! Angles are those of the second body relative to the first, less the reference angle. Distances
//! along an axis are those of the second anchor from the first.

use glam::Vec2;

use crate::base::arena::JointId;
use crate::base::each::Each;
use crate::base::error::Quantity;
use crate::base::error::{Error, Result, bounded, bounded_vector, non_negative, positive, require};
use crate::base::setters::{setters, unsetters};

/// A damped spring. Giving its frequency rather than its stiffness makes it suit any mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spring {
    /// The natural frequency, in Hz.
    pub hertz: f32,
    /// Zero rings for ever; one settles fastest.
    pub damping_ratio: f32,
}

/// A motor. With a speed of zero it is a brake.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// The speed that it aims for, in rad/s or units/s.
    pub speed: f32,
    /// The most torque or force that it has, in kg·units²/s² or kg·units/s².
    pub max_effort: f32,
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident [$($feature:ident),*] { $($(#[$note:meta])* $field:ident: $type:ty,)* })*) => {
        /// Any kind of joint.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum JointKind {
            $($(#[$doc])* $name($name),)*
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq)]
            #[must_use]
            #[non_exhaustive]
            pub struct $name {
                $($(#[$note])* pub $field: $type,)*
            }

            impl $name {
                $(kinds!(@$feature);)*
            }

            impl From<$name> for JointKind {
                fn from(kind: $name) -> Self {
                    Self::$name(kind)
                }
            }

            impl TryFrom<JointKind> for $name {
                type Error = Error;

                fn try_from(kind: JointKind) -> Result<Self> {
                    match kind {
                        JointKind::$name(kind) => Ok(kind),
                        _ => Err(Error::Unsupported(concat!("the joint is not a `", stringify!($name), "`"))),
                    }
                }
            }
        )*
    };
    (@limits) => {
        /// Keeps it between two limits.
        pub fn limits(self, lower: f32, upper: f32) -> Self {
            Self { limits: Some([lower, upper]), ..self }
        }

        unsetters! { without_limits: limits, }
    };
    (@motor) => {
        /// Drives it toward a speed, with at most this torque or force.
        pub fn motor(self, speed: f32, max_effort: f32) -> Self {
            Self { motor: Some(Motor { speed, max_effort }), ..self }
        }

        unsetters! { without_motor: motor, }
    };
    (@spring) => {
        /// Gives it a spring with a frequency in Hz and a damping ratio.
        pub fn spring(self, hertz: f32, damping_ratio: f32) -> Self {
            Self { spring: Some(Spring { hertz, damping_ratio }), ..self }
        }

        unsetters! { without_spring: spring, }
    };
    (@rest) => {
        setters! {
            /// Sets where the spring is at rest. Default: 0.
            rest: f32,
        }
    };
}

kinds! {
    /// A hinge: the anchors stay together, and the bodies turn about them.
    Revolute [limits, motor, spring, rest] {
        /// The least and greatest angle, in radians. They may span more than a turn.
        limits: Option<[f32; 2]>,
        /// Turns the second body against the first.
        motor: Option<Motor>,
        /// Pulls the angle toward `rest`.
        spring: Option<Spring>,
        /// In radians.
        rest: f32,
    }
    /// A slider: the second body moves along the axis, and does not turn.
    Prismatic [limits, motor, spring, rest] {
        /// The least and greatest distance along the axis.
        limits: Option<[f32; 2]>,
        /// Pushes along the axis.
        motor: Option<Motor>,
        /// Pulls the distance toward `rest`.
        spring: Option<Spring>,
        /// A distance along the axis.
        rest: f32,
    }
    /// A pin in a slot: the second anchor moves along the axis, and the body turns freely.
    PinSlot [limits, motor, spring, rest] {
        /// The ends of the slot, as distances along the axis.
        limits: Option<[f32; 2]>,
        /// Pushes along the axis.
        motor: Option<Motor>,
        /// Pulls the distance toward `rest`.
        spring: Option<Spring>,
        /// A distance along the axis.
        rest: f32,
    }
    /// A wheel, the second body, on a suspension along the axis.
    Wheel [limits, motor, spring, rest] {
        /// The suspension's travel, as distances along the axis.
        limits: Option<[f32; 2]>,
        /// Turns the wheel.
        motor: Option<Motor>,
        /// The suspension. Default: 4 Hz, with a damping ratio of 0.7.
        spring: Option<Spring>,
        /// A distance along the axis.
        rest: f32,
    }
    /// Holds the anchors at a distance: a rod, or with a spring, limits or a motor, something that gives.
    Distance [limits, motor, spring] {
        /// The length of the rod, or of the spring at rest. Default: the distance when it is made.
        length: Option<f32>,
        /// The least and greatest distance. A rope has a least distance of zero.
        limits: Option<[f32; 2]>,
        /// Lengthens it, like a ram or a winch.
        motor: Option<Motor>,
        /// Pulls the distance toward `length`.
        spring: Option<Spring>,
    }
    /// Holds two bodies as one.
    Weld [spring] {
        /// Lets it bend.
        spring: Option<Spring>,
        /// Lets the anchors part.
        linear_spring: Option<Spring>,
    }
    /// Drives the second body to a pose relative to the first, with limited strength.
    MotorJoint [] {
        /// Where the second anchor should be, from the first and in the first body's frame.
        offset: Vec2,
        /// The angle to reach, in radians.
        angle: f32,
        /// In kg·units/s².
        max_force: f32,
        /// In kg·units²/s².
        max_torque: f32,
        /// The speed that it asks for per unit of error, in 1/s.
        response: f32,
    }
    /// Resists all relative motion with limited strength, like a floor seen from above.
    Friction [] {
        /// In kg·units/s².
        max_force: f32,
        /// In kg·units²/s².
        max_torque: f32,
    }
    /// Pulls the second body's anchor toward a world point, such as the pointer. The first body
    /// should be static, and is not otherwise used.
    Drag [spring] {
        /// The world point.
        target: Vec2,
        /// In kg·units/s². Default: 1,000 m/s² times the body's mass.
        max_force: Option<f32>,
        /// Default: 5 Hz, with a damping ratio of 0.7. Without one it follows as closely as it can.
        spring: Option<Spring>,
    }
    /// A rope from the first anchor, over two fixed points, to the second. It can go slack.
    Pulley [] {
        /// The world points that the first and the second body hang from.
        grounds: [Vec2; 2],
        /// The first length plus `ratio` times the second stays within `length`.
        ratio: f32,
        /// Default: that sum when it is made.
        length: Option<f32>,
    }
    /// Couples two revolute or prismatic joints: the first one's angle or distance, plus `ratio` times
    /// the second's, stays constant. Its two bodies are the moving ones of those joints, and it is
    /// removed with either joint.
    Gear [] {
        /// The joints that it couples.
        joints: [JointId; 2],
        /// Positive makes two hinged wheels turn opposite ways, as meshed gears do.
        ratio: f32,
    }
    /// Holds nothing, and makes its two bodies neither collide with nor sense each other.
    Ignore [] {}
}

macro_rules! free_by_default {
    ($($name:ident: $spring:expr,)*) => {$(
        impl Default for $name {
            fn default() -> Self {
                Self { limits: None, motor: None, spring: $spring, rest: 0.0 }
            }
        }
    )*};
}

free_by_default! {
    Revolute: None,
    Prismatic: None,
    PinSlot: None,
    Wheel: Some(Spring { hertz: 4.0, damping_ratio: 0.7 }),
}

impl Default for Distance {
    /// A rod.
    fn default() -> Self {
        Self { length: None, limits: None, motor: None, spring: None }
    }
}

impl Distance {
    /// A rope of this length.
    pub fn rope(length: f32) -> Self {
        Self::default().limits(0.0, length)
    }

    setters! {
        /// Sets the length of the rod, or of the spring at rest.
        length: f32,
    }

    unsetters! { without_length: length, }
}

impl Default for Ignore {
    /// It has no settings.
    fn default() -> Self {
        Self {}
    }
}

impl Default for Weld {
    /// A rigid weld.
    fn default() -> Self {
        Self { spring: None, linear_spring: None }
    }
}

impl Weld {
    /// Lets the anchors part against a spring with a frequency in Hz and a damping ratio.
    pub fn linear_spring(self, hertz: f32, damping_ratio: f32) -> Self {
        Self { linear_spring: Some(Spring { hertz, damping_ratio }), ..self }
    }

    unsetters! { without_linear_spring: linear_spring, }
}

impl MotorJoint {
    /// Holds the anchors together and the angle at zero, with at most this force and torque.
    pub fn new(max_force: f32, max_torque: f32) -> Self {
        Self { offset: Vec2::ZERO, angle: 0.0, max_force, max_torque, response: 18.0 }
    }

    setters! {
        /// Sets where the second anchor should be.
        offset: impl Into<Vec2>,
        /// Sets the angle to reach.
        angle: f32,
        /// Sets the speed that it asks for per unit of error. Default: 18/s.
        response: f32,
        /// Sets the most force that it has.
        max_force: f32,
        /// Sets the most torque that it has.
        max_torque: f32,
    }
}

impl Friction {
    /// Resists with at most this force and torque.
    pub fn new(max_force: f32, max_torque: f32) -> Self {
        Self { max_force, max_torque }
    }
}

impl Drag {
    /// Pulls toward a world point.
    pub fn new(target: impl Into<Vec2>) -> Self {
        Self { target: target.into(), max_force: None, spring: Some(Spring { hertz: 5.0, damping_ratio: 0.7 }) }
    }

    setters! {
        /// Moves the point that it pulls toward.
        target: impl Into<Vec2>,
        /// Sets the most that it pulls with.
        max_force: f32,
    }

    unsetters! { without_max_force: max_force, }
}

impl Pulley {
    /// A rope over the world points that the first and the second body hang from, with a ratio of one.
    pub fn new(ground_a: impl Into<Vec2>, ground_b: impl Into<Vec2>) -> Self {
        Self { grounds: [ground_a.into(), ground_b.into()], ratio: 1.0, length: None }
    }

    setters! {
        /// Sets how many times the second length counts, as in a block and tackle.
        ratio: f32,
        /// Sets the rope's whole length.
        length: f32,
    }

    unsetters! { without_length: length, }
}

impl Gear {
    /// Couples two joints at a ratio.
    pub fn new(joint_a: JointId, joint_b: JointId, ratio: f32) -> Self {
        Self { joints: [joint_a, joint_b], ratio }
    }

    setters! {
        /// Changes the ratio.
        ratio: f32,
    }
}

fn check_spring(spring: Option<Spring>) -> Result<()> {
    let Some(spring) = spring else { return Ok(()) };
    require(
        spring.hertz > 0.0 && spring.hertz <= 1e6,
        "a spring's frequency",
        "more than 0 and at most 1e6",
        spring.hertz,
    )?;
    require((0.0..=1e6).contains(&spring.damping_ratio), "a damping ratio", "from 0 to 1e6", spring.damping_ratio)
        .map(drop)
}

fn check_freedom(limits: Option<[f32; 2]>, motor: Option<Motor>, spring: Option<Spring>, rest: f32) -> Result<()> {
    if let Some([lower, upper]) = limits {
        require(
            bounded("the lower limit", lower)? <= bounded("the upper limit", upper)?,
            "the lower limit",
            "at most the upper",
            lower,
        )?;
    }
    if let Some(motor) = motor {
        bounded("motor speed", motor.speed)?;
        non_negative("a motor's greatest torque or force", motor.max_effort)?;
    }
    bounded("the rest position", rest)?;
    check_spring(spring)
}

fn check_strength(max_force: f32, max_torque: f32) -> Result<()> {
    non_negative("the greatest force", max_force)?;
    non_negative("the greatest torque", max_torque).map(drop)
}

fn check_length(length: Option<f32>) -> Result<f32> {
    non_negative(Quantity::Length, bounded(Quantity::Length, length.unwrap_or(0.0))?)
}

impl JointKind {
    pub(crate) fn check(&self) -> Result<()> {
        match *self {
            Self::Revolute(Revolute { limits, motor, spring, rest })
            | Self::Prismatic(Prismatic { limits, motor, spring, rest })
            | Self::PinSlot(PinSlot { limits, motor, spring, rest })
            | Self::Wheel(Wheel { limits, motor, spring, rest }) => check_freedom(limits, motor, spring, rest),
            Self::Distance(Distance { length, limits, motor, spring }) => {
                check_length(limits.map(|limits| limits[0]))?;
                check_freedom(limits, motor, spring, check_length(length)?)
            }
            Self::Weld(weld) => check_spring(weld.spring).and(check_spring(weld.linear_spring)),
            Self::MotorJoint(motor) => {
                bounded_vector(Quantity::Offset, motor.offset)?;
                bounded(Quantity::Angle, motor.angle)?;
                non_negative(Quantity::Response, motor.response)?;
                check_strength(motor.max_force, motor.max_torque)
            }
            Self::Friction(friction) => check_strength(friction.max_force, friction.max_torque),
            Self::Drag(drag) => {
                bounded_vector(Quantity::Target, drag.target)?;
                check_strength(drag.max_force.unwrap_or(0.0), 0.0).and(check_spring(drag.spring))
            }
            Self::Pulley(pulley) => {
                pulley.grounds.iter().try_for_each(|&ground| bounded_vector("a ground point", ground).map(drop))?;
                positive(Quantity::Ratio, pulley.ratio).and(check_length(pulley.length)).map(drop)
            }
            Self::Gear(gear) => {
                require(bounded(Quantity::Ratio, gear.ratio)? != 0.0, Quantity::Ratio, "other than zero", gear.ratio)
                    .map(drop)
            }
            Self::Ignore(_) => Ok(()),
        }
    }

    /// Moves the world points in its settings.
    pub(crate) fn shift(&mut self, origin: Vec2) {
        match self {
            Self::Drag(drag) => drag.target -= origin,
            Self::Pulley(pulley) => pulley.grounds = pulley.grounds.each(|ground| ground - origin),
            Self::Revolute(_)
            | Self::Prismatic(_)
            | Self::PinSlot(_)
            | Self::Wheel(_)
            | Self::Distance(_)
            | Self::Weld(_)
            | Self::MotorJoint(_)
            | Self::Friction(_)
            | Self::Gear(_)
            | Self::Ignore(_) => {}
        }
    }
}
