//! The `explosion` component.

use serde::Deserialize;

/// One radial blast, from wherever the entity's origin is at the time.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Explosion {
    /// The distance at which it has faded to nothing, in units.
    pub radius: f32,
    /// What a body at its center gets, in kg·units/s. A negative one pulls inward.
    pub impulse: f32,
    /// Seconds from the start, rounded to a whole number of steps.
    #[serde(default)]
    pub time: f32,
}
