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
        /// Makes `impulse` one for each unit of the width that faces the blast, so that a chip gets less than a wall.
        by_width: bool = false,
        /// Lets static and kinematic bodies shield what is behind them.
        blocked: bool = false,
        /// The most speed that it gives a body, in units/s.
        max_speed: Option<f32> [Speed] = None,
    }
}
