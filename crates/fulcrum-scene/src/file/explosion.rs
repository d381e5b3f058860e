//! The `explosion` component.

use super::keys::keys;

keys! {
    /// One radial blast, from wherever the entity's origin is at the time.
    pub struct Explosion {
        /// The distance at which it has faded to nothing, in units.
        radius: f32 [Length],
        /// What a body at its center gets, in kg·units/s. A negative one pulls inward.
        impulse: f32 [Impulse],
        /// Seconds from the start, rounded to a whole number of steps.
        time: f32 [Time] = 0.0,
    }
}
