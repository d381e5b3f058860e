//! The `joints` component.

use serde::Deserialize;

/// A joint from the entity that lists it to another, or to the world.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Joint {
    /// A hinge.
    Revolute(RevoluteJoint),
    /// Holds two entities as one.
    Weld(WeldJoint),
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
    /// The force that breaks it, in kg·units/s².
    pub break_force: Option<f32>,
    /// The torque that breaks it, in kg·units²/s².
    pub break_torque: Option<f32>,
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

/// A weld, which is rigid unless it has springs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WeldJoint {
    /// The other entity's id. `None` is the world.
    pub to: Option<String>,
    /// The welded point, in this entity's frame.
    pub anchor: [f32; 2],
    /// That point in the other's frame. The default is where `anchor` starts.
    pub to_anchor: Option<[f32; 2]>,
    /// This entity's angle less the other's, in degrees. The default is what it starts as.
    pub reference_angle: Option<f32>,
    /// Whether the two entities collide with each other.
    pub collide_connected: bool,
    /// Lets it bend.
    pub spring: Option<Spring>,
    /// Lets the anchors part.
    pub linear_spring: Option<Spring>,
    /// The force that breaks it, in kg·units/s².
    pub break_force: Option<f32>,
    /// The torque that breaks it, in kg·units²/s².
    pub break_torque: Option<f32>,
}

/// A damped spring.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Spring {
    /// Its natural frequency, in Hz.
    pub hertz: f32,
    /// Zero rings for ever; one settles fastest.
    #[serde(default)]
    pub damping_ratio: f32,
}
