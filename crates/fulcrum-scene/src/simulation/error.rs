//! Values that a scene must not have, and where they are.

use std::fmt;

use glam::Vec2;

use crate::text::KeyPath;
use crate::{Diagnostic, Source};

/// Why a scene cannot be simulated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    path: KeyPath,
    /// The name of the entity at fault, if it has one.
    entity: Option<String>,
    cause: String,
}

impl SceneError {
    /// The error at its line of `source`, which the scene was parsed from.
    pub fn locate(&self, source: &Source) -> Diagnostic {
        let diagnostic = source.diagnostic(self.to_string());
        match self.path.position(source) {
            Some((line, column)) => diagnostic.at(line, column),
            None => diagnostic,
        }
    }

    pub(super) fn new(cause: impl fmt::Display) -> Self {
        Self { path: KeyPath::default(), entity: None, cause: cause.to_string() }
    }

    pub(super) fn in_entity(mut self, index: usize, name: Option<&str>) -> Self {
        self.entity = name.map(String::from);
        self.path = KeyPath::default().key("entities").index(index).join(self.path);
        self
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.cause)?;
        match &self.entity {
            Some(name) => write!(f, " (entity `{name}`)"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for SceneError {}

impl From<fulcrum2d::Error> for SceneError {
    fn from(error: fulcrum2d::Error) -> Self {
        let mut converted = Self::new(&error);
        // The engine mostly calls a value what the file does. Where it does not, the
        // key is not found, and the error stays at the mapping around it.
        if let fulcrum2d::Error::InvalidValue { what, .. } = error {
            converted.path = KeyPath::default().key(&what.replace(' ', "_"));
        }
        converted
    }
}

pub(super) type Result<T, E = SceneError> = std::result::Result<T, E>;

/// An error gains its path on the way out, one key for each level that it leaves.
pub(super) trait Within<T> {
    fn within(self, key: &str) -> Result<T>;
    fn within_item(self, key: &str, index: usize) -> Result<T>;
}

impl<T> Within<T> for Result<T> {
    fn within(self, key: &str) -> Result<T> {
        self.map_err(|e| SceneError { path: KeyPath::default().key(key).join(e.path), ..e })
    }

    fn within_item(self, key: &str, index: usize) -> Result<T> {
        self.map_err(|e| SceneError { path: KeyPath::default().key(key).index(index).join(e.path), ..e })
    }
}

/// Fails at `key` with the message "`key` `problem`".
pub(super) fn refuse<T>(key: &str, problem: impl fmt::Display) -> Result<T> {
    Err(SceneError::new(format_args!("`{key}` {problem}"))).within(key)
}

fn require(key: &str, value: f32, holds: bool, what: &str) -> Result<f32> {
    if !value.is_finite() {
        refuse(key, format_args!("must be a finite number, not {value}"))
    } else if !holds {
        refuse(key, format_args!("must be {what}, not {value}"))
    } else {
        Ok(value)
    }
}

pub(super) fn finite(key: &str, value: f32) -> Result<f32> {
    require(key, value, true, "")
}

pub(super) fn positive(key: &str, value: f32) -> Result<f32> {
    require(key, value, value > 0.0, "more than zero")
}

pub(super) fn not_negative(key: &str, value: f32) -> Result<f32> {
    require(key, value, value >= 0.0, "zero or more")
}

pub(super) fn vector(key: &str, [x, y]: [f32; 2]) -> Result<Vec2> {
    Ok(Vec2::new(finite(key, x)?, finite(key, y)?))
}

pub(super) fn size(key: &str, [x, y]: [f32; 2]) -> Result<Vec2> {
    Ok(Vec2::new(positive(key, x)?, positive(key, y)?))
}

/// Converts a value in degrees.
pub(super) fn radians(key: &str, degrees: f32) -> Result<f32> {
    Ok(f64::from(finite(key, degrees)?).to_radians() as f32)
}
