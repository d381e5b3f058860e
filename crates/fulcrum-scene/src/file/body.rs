//! The `body` component.

use serde::{Deserialize, Deserializer};

/// Makes an entity a rigid body.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Body {
    /// What moves it. The file's key is `type`.
    #[serde(rename = "type")]
    pub kind: BodyKind,
    /// Starting velocity, in units/s.
    pub velocity: [f32; 2],
    /// Starting angular velocity, in degrees/s.
    pub spin: f32,
    /// Keeps it from turning.
    pub fixed_rotation: bool,
    /// How fast its velocity decays, in 1/s.
    pub linear_damping: f32,
    /// How fast its spin decays, in 1/s.
    pub angular_damping: f32,
    /// Multiplies the world's gravity.
    pub gravity_scale: f32,
    /// Whether it starts awake.
    pub awake: bool,
    /// Whether it may fall asleep.
    pub can_sleep: bool,
    /// A disabled body does not move or collide.
    pub enabled: bool,
    /// Replaces the colliders' mass, in kg. Their inertia is scaled to match.
    pub mass: Option<f32>,
    /// Replaces the colliders' center of mass, in the entity's frame.
    pub center_of_mass: Option<[f32; 2]>,
    /// Replaces the colliders' inertia about the center of mass, in kg·units².
    pub inertia: Option<f32>,
    /// Whether its collisions are found along its whole path.
    pub continuous: bool,
    /// Keeps a static or kinematic body turning about a point.
    pub pivot: Option<Pivot>,
    /// Turns a dynamic body into its flight.
    pub tail_drag: Option<TailDrag>,
    /// Aims it at a point and sends it that way.
    pub launch: Option<Launch>,
}

impl Body {
    /// A body of the given kind, at rest.
    pub fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            velocity: [0.0; 2],
            spin: 0.0,
            fixed_rotation: false,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            awake: true,
            can_sleep: true,
            enabled: true,
            mass: None,
            center_of_mass: None,
            inertia: None,
            continuous: true,
            pivot: None,
            tail_drag: None,
            launch: None,
        }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::new(BodyKind::Static)
    }
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BodyKind {
    /// Nothing.
    #[default]
    Static,
    /// Its own velocity alone.
    Kinematic,
    /// Gravity, contacts and joints.
    Dynamic,
}

impl BodyKind {
    const WORDS: &[&str] = &["static", "kinematic", "dynamic"];

    /// The word that files use.
    pub fn as_str(self) -> &'static str {
        Self::WORDS[self as usize]
    }
}

impl<'de> Deserialize<'de> for BodyKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::keyword(deserializer, Self::WORDS, &[Self::Static, Self::Kinematic, Self::Dynamic])
    }
}

/// A steady turn about a fixed point, which by default is the entity's origin.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Pivot {
    /// The point, in the world.
    pub point: Option<[f32; 2]>,
    /// The point, in the entity's frame.
    pub local_point: Option<[f32; 2]>,
    /// Degrees a second, counter-clockwise.
    pub rate: f32,
}

/// Drag on a body's tail, like that of an arrow's feathers.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TailDrag {
    /// The tail, in the entity's frame.
    pub tail: [f32; 2],
    /// The strength of the drag, per meter.
    pub coefficient: f32,
}

/// A start with the body's x axis and its velocity toward a point.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Launch {
    /// The point, in the world.
    pub target: [f32; 2],
    /// In units/s.
    pub speed: f32,
}
