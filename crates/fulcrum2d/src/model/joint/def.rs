//! How a joint is described.

use glam::Vec2;

use crate::base::arena::BodyId;
use crate::base::error::Quantity;
use crate::base::error::{Error, Result, bounded, bounded_vector, direction, non_negative};
use crate::base::math::{Pose, angle_of};
use crate::base::setters::setters;
use crate::base::wide::Vector;
use crate::model::joint::JointKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Given<T> {
    Default,
    Global(T),
    Local(T),
}

/// A description of a joint, for [`World::create_joint`](crate::World::create_joint).
///
/// Anchors and axes may be given in the world, as the bodies stand now, or in the bodies' own
/// frames. By default both anchors are at the second body's origin; for a distance joint or a
/// pulley, each is at its own body's.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct JointDef {
    pub(crate) bodies: [BodyId; 2],
    pub(crate) kind: JointKind,
    pub(crate) anchors: Given<[Vec2; 2]>,
    pub(crate) axis: Given<Vec2>,
    pub(crate) reference_angle: Option<f32>,
    pub(crate) collide_connected: bool,
    pub(crate) break_force: f32,
    pub(crate) break_torque: f32,
    pub(crate) enabled: bool,
    pub(crate) user_data: u64,
}

/// Where a joint sits on its bodies, in their own frames.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mounting {
    pub anchors: [Vec2; 2],
    /// In the first body's frame.
    pub axis: Vec2,
    pub reference_angle: f32,
}

impl JointKind {
    /// Whether its anchors are by default at each body's own origin, and its default axis.
    fn default_mounting(self) -> (bool, Vec2) {
        match self {
            Self::Distance(_) | Self::Pulley(_) => (true, Vec2::X),
            Self::Wheel(_) => (false, Vec2::Y),
            Self::Revolute(_)
            | Self::Prismatic(_)
            | Self::PinSlot(_)
            | Self::Weld(_)
            | Self::MotorJoint(_)
            | Self::Friction(_)
            | Self::Drag(_)
            | Self::Gear(_)
            | Self::Ignore(_) => (false, Vec2::X),
        }
    }
}

impl JointDef {
    /// A joint of some kind between two bodies.
    pub fn new(body_a: BodyId, body_b: BodyId, kind: impl Into<JointKind>) -> Self {
        Self {
            bodies: [body_a, body_b],
            kind: kind.into(),
            anchors: Given::Default,
            axis: Given::Default,
            reference_angle: None,
            collide_connected: false,
            break_force: f32::MAX,
            break_torque: f32::MAX,
            enabled: true,
            user_data: 0,
        }
    }

    /// Puts both anchors at one world point.
    pub fn anchor(self, point: impl Into<Vec2>) -> Self {
        Self { anchors: Given::Global([point.into(); 2]), ..self }
    }

    /// Puts each body's anchor at a world point.
    pub fn anchors(self, a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        Self { anchors: Given::Global([a.into(), b.into()]), ..self }
    }

    /// Puts each body's anchor at a point of its own frame.
    pub fn local_anchors(self, a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        Self { anchors: Given::Local([a.into(), b.into()]), ..self }
    }

    /// The world direction along which it slides. It turns with the first body. Default: that
    /// body's y axis for a wheel, and its x axis otherwise.
    pub fn axis(self, axis: impl Into<Vec2>) -> Self {
        Self { axis: Given::Global(axis.into()), ..self }
    }

    /// The direction along which it slides, in the first body's frame.
    pub fn local_axis(self, axis: impl Into<Vec2>) -> Self {
        Self { axis: Given::Local(axis.into()), ..self }
    }

    setters! {
        /// The kind of joint, with its settings.
        kind: impl Into<JointKind>,
        /// The second body's angle less the first's at which the joint's angle is zero, in radians.
        /// Default: what it is now.
        reference_angle: f32,
        /// Whether its two bodies collide with each other. Default: false; a drag joint never stops them.
        collide_connected: bool,
        /// It breaks when its mean force over a step passes this, in kg·units/s². Default: never.
        break_force: f32,
        /// It breaks when its mean torque over a step passes this, in kg·units²/s². Default: never.
        break_torque: f32,
        /// While it is switched off, its bodies move and collide as if it were not there, and so do those of a gear
        /// that couples it. Default: true.
        enabled: bool,
        /// Yours to use. Default: 0.
        user_data: u64,
    }

    /// Undoes [`Self::break_force`] and [`Self::break_torque`].
    pub fn unbreakable(self) -> Self {
        Self { break_force: f32::MAX, break_torque: f32::MAX, ..self }
    }

    /// Checks the description, and fixes it to bodies whose origins are at `frames`.
    pub(crate) fn mount(&self, frames: [Pose; 2]) -> Result<Mounting> {
        self.kind.check()?;
        non_negative(Quantity::BreakForce, self.break_force)?;
        non_negative(Quantity::BreakTorque, self.break_torque)?;
        let checked = |[a, b]: [Vec2; 2]| {
            Ok::<_, Error>([bounded_vector(Quantity::Anchor, a)?, bounded_vector(Quantity::Anchor, b)?])
        };
        let anchors = match (self.anchors, self.kind) {
            (Given::Local(anchors), _) => checked(anchors)?,
            (Given::Global(anchors), _) => {
                checked(anchors).map(|[a, b]| [frames[0].unapply(a), frames[1].unapply(b)])?
            }
            (Given::Default, kind) if kind.default_mounting().0 => [Vec2::ZERO; 2],
            (Given::Default, _) => [frames[0].unapply(frames[1].position), Vec2::ZERO],
        };
        let axis = match (self.axis, self.kind) {
            (Given::Local(axis), _) => direction(Quantity::Axis, axis)?,
            (Given::Global(axis), _) => frames[0].rotation.unrotate(direction(Quantity::Axis, axis)?),
            (Given::Default, kind) => kind.default_mounting().1,
        };
        let reference_angle = self.reference_angle.unwrap_or_else(|| angle_of(frames[0].relative(frames[1]).rotation));
        Ok(Mounting { anchors, axis, reference_angle: bounded(Quantity::ReferenceAngle, reference_angle)? })
    }
}
