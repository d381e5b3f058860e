//! Poses and velocities as users see them.

use glam::Vec2;

use crate::base::error::{Quantity, Result, bounded, bounded_vector};
use crate::base::math::Pose;
use crate::base::saved::stored;

/// Where a body or a shape is. A bare position converts to one that is not turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// Its origin.
    pub position: Vec2,
    /// Its angle, in radians.
    pub angle: f32,
}

stored!(Placement { position, angle });

impl Placement {
    /// An origin, and an angle in radians.
    pub fn new(position: impl Into<Vec2>, angle: f32) -> Self {
        Self { position: position.into(), angle }
    }

    pub(crate) fn check(self) -> Result<()> {
        bounded_vector(Quantity::Position, self.position).and(bounded(Quantity::Angle, self.angle)).map(drop)
    }

    pub(crate) fn checked(self) -> Result<Pose> {
        self.check().map(|()| Pose::new(self.position, self.angle))
    }
}

impl From<Vec2> for Placement {
    fn from(position: Vec2) -> Self {
        Self::new(position, 0.0)
    }
}

impl From<[f32; 2]> for Placement {
    fn from(position: [f32; 2]) -> Self {
        Self::new(position, 0.0)
    }
}

/// How fast a body moves and turns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Velocity {
    /// The velocity of its center of mass, in units/s.
    pub linear: Vec2,
    /// Its angular velocity, in rad/s.
    pub spin: f32,
}

impl Velocity {
    /// A velocity in units/s, and a spin in rad/s.
    pub fn new(linear: impl Into<Vec2>, spin: f32) -> Self {
        Self { linear: linear.into(), spin }
    }
}
