//! The `joints` component.

use serde::Deserialize;

/// A joint from the entity that lists it to another, or to the world.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Joint {
    /// A hinge.
    Revolute(RevoluteJoint),
}

/// A hinge. Its angle is this entity's, less the other's, less the reference angle.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RevoluteJoint {
    /// The other entity's id. `None` is the world.
    pub to: Option<String>,
    /// The hinge, in this entity's frame.
    pub anchor: [f32; 2],
    /// The hinge, in the other's frame. The default is where `anchor` starts.
    pub to_anchor: Option<[f32; 2]>,
    /// Degrees. The default makes the joint's angle start at zero.
    pub reference_angle: Option<f32>,
    /// Whether the two entities collide with each other.
    pub collide_connected: bool,
    /// The least and the greatest angle, in degrees.
    pub limits: Option<[f32; 2]>,
    /// Drives the angle.
    pub motor: Option<RevoluteMotor>,
}

/// Drives a hinge.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RevoluteMotor {
    /// Degrees a second. Zero makes a brake.
    #[serde(default)]
    pub speed: f32,
    /// The most torque that it spends, in kg·units²/s².
    pub max_torque: f32,
}
