//! Values that a scene must not have, and where they are.

use std::fmt;

use fulcrum2d::Quantity;
use glam::Vec2;

use crate::text::KeyPath;
use crate::{Diagnostic, Entity, Source};

/// Why a scene cannot be played, or a change to it was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    /// The way to the value, from its entity if it has one.
    path: KeyPath,
    culprit: Option<Box<Culprit>>,
    cause: String,
}

/// The entity at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Culprit {
    entity: Entity,
    /// The way to it from the top of the file.
    place: KeyPath,
    name: Option<String>,
}

impl SceneError {
    /// The error at its line of `source`, which the scene was parsed from.
    pub fn locate(&self, source: &Source) -> Diagnostic {
        let diagnostic = source.diagnostic(self.to_string());
        let place = self.culprit.as_ref().map(|culprit| culprit.place.clone()).unwrap_or_default();
        match place.join(self.path.clone()).position(source) {
            Some((line, column)) => diagnostic.at(line, column),
            None => diagnostic,
        }
    }

    /// The entity at fault, if there is one.
    pub fn entity(&self) -> Option<Entity> {
        self.culprit.as_ref().map(|culprit| culprit.entity)
    }

    /// The keys and indices that lead to the value, joined by slashes: from its entity, as in
    /// `colliders/1/density`, or else from the top of the file, as in `world/rate`. It may stop at
    /// the mapping around the value, or go on to a name that is no key.
    pub fn key(&self) -> String {
        self.path.to_string()
    }

    /// What is wrong, without the entity's name.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { path: KeyPath::default(), culprit: None, cause: cause.to_string() }
    }

    /// The same error, one key further down.
    pub(crate) fn under(self, key: &str) -> Self {
        Self { path: KeyPath::default().key(key).join(self.path), ..self }
    }

    pub(crate) fn in_entity(mut self, entity: Entity, place: KeyPath, name: Option<&str>) -> Self {
        self.culprit.get_or_insert_with(|| Box::new(Culprit { entity, place, name: name.map(String::from) }));
        self
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.cause)?;
        match self.culprit.as_ref().and_then(|culprit| culprit.name.as_ref()) {
            Some(name) => write!(f, " (entity `{name}`)"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for SceneError {}

impl From<fulcrum2d::Error> for SceneError {
    fn from(error: fulcrum2d::Error) -> Self {
        match error {
            fulcrum2d::Error::InvalidValue { quantity: Some(quantity), .. } => Self::new(error).under(key_of(quantity)),
            _ => Self::new(error),
        }
    }
}

/// The file's key for one of the engine's settings.
fn key_of(quantity: Quantity) -> &'static str {
    match quantity {
        Quantity::Anchor => "anchor",
        Quantity::Angle => "angle",
        Quantity::AngularDamping => "angular_damping",
        Quantity::Axis => "axis",
        Quantity::BreakForce => "break_force",
        Quantity::BreakTorque => "break_torque",
        Quantity::CenterOfMass => "center_of_mass",
        Quantity::ConveyorSpeed => "conveyor_speed",
        Quantity::Density => "density",
        Quantity::Friction => "friction",
        Quantity::Gravity => "gravity",
        Quantity::GravityScale => "gravity_scale",
        Quantity::HitSpeed => "hit_speed",
        Quantity::Impulse => "impulse",
        Quantity::Inertia => "inertia",
        Quantity::Length => "length",
        Quantity::LinearDamping => "linear_damping",
        Quantity::Mass => "mass",
        Quantity::MaxSpeed => "max_speed",
        Quantity::Offset => "offset",
        Quantity::Pivot => "pivot",
        Quantity::Point => "point",
        Quantity::Position => "position",
        Quantity::PushForce => "push_force",
        Quantity::Radius => "radius",
        Quantity::Rate => "rate",
        Quantity::Ratio => "ratio",
        Quantity::Recovery => "recovery",
        Quantity::ReferenceAngle => "reference_angle",
        Quantity::ReleaseImpulse => "release_impulse",
        Quantity::Response => "response",
        Quantity::Restitution => "restitution",
        Quantity::RestitutionThreshold => "restitution_threshold",
        Quantity::RollingResistance => "rolling_resistance",
        Quantity::SnapDistance => "snap_distance",
        Quantity::Speed => "speed",
        Quantity::Spin => "spin",
        Quantity::StepHeight => "step_height",
        Quantity::Substeps => "substeps",
        Quantity::Tail => "tail",
        Quantity::Target => "target",
        Quantity::UnitsPerMeter => "units_per_meter",
        Quantity::Velocity => "velocity",
    }
}

pub(crate) type Result<T, E = SceneError> = std::result::Result<T, E>;

/// An error gains its path on the way out, one key for each level that it leaves.
pub(crate) trait Within<T> {
    fn within(self, key: &str) -> Result<T>;
    fn within_item(self, key: &str, index: usize) -> Result<T>;
}

impl<T> Within<T> for Result<T> {
    fn within(self, key: &str) -> Result<T> {
        self.map_err(|error| error.under(key))
    }

    fn within_item(self, key: &str, index: usize) -> Result<T> {
        self.map_err(|e| SceneError { path: KeyPath::default().key(key).index(index).join(e.path), ..e })
    }
}

/// Fails at `key` with the message "`key` `problem`".
pub(crate) fn refuse<T>(key: &str, problem: impl fmt::Display) -> Result<T> {
    Err(SceneError::new(format_args!("`{key}` {problem}"))).within(key)
}

fn require(key: &str, value: f32, holds: bool, what: &str) -> Result<f32> {
    if !value.is_finite() {
        refuse(key, format_args!("must be a finite number, not {value}"))
    } else if !holds {
        refuse(key, format_args!("must be {what}, not {value}"))
    } else {
        // Adding zero makes -0 plain zero, so that it runs as it does once it has been saved.
        Ok(value + 0.0)
    }
}

pub(crate) fn finite(key: &str, value: f32) -> Result<f32> {
    require(key, value, true, "")
}

pub(crate) fn positive(key: &str, value: f32) -> Result<f32> {
    require(key, value, value > 0.0, "more than zero")
}

pub(crate) fn not_negative(key: &str, value: f32) -> Result<f32> {
    require(key, value, value >= 0.0, "zero or more")
}

pub(crate) fn vector(key: &str, [x, y]: [f32; 2]) -> Result<Vec2> {
    Ok(Vec2::new(finite(key, x)?, finite(key, y)?))
}

pub(crate) fn size(key: &str, [x, y]: [f32; 2]) -> Result<Vec2> {
    Ok(Vec2::new(positive(key, x)?, positive(key, y)?))
}

/// Converts a value in degrees.
pub(crate) fn radians(key: &str, degrees: f32) -> Result<f32> {
    Ok(f64::from(finite(key, degrees)?).to_radians() as f32)
}
