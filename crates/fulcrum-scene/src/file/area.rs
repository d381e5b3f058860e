//! A collider's `area` and `tire`.

use super::keys::keys;

keys! {
    /// Makes a collider act on the dynamic bodies inside it, and not be solid. Its directions turn with the entity.
    pub struct Area {
        /// What floats things.
        water: Option<Water> = None,
        /// What blows on them.
        wind: Option<Wind> = None,
        /// What pulls them to the collider's center, on top of gravity.
        attract: Option<Attraction> = None,
        /// The acceleration that replaces the world's gravity, in units/s².
        gravity: Option<[f32; 2]> [Acceleration in Entity] = None,
        /// The rate at which things lose velocity, in 1/s.
        linear_damping: f32 [Rate] = 0.0,
        /// The rate at which they lose spin, in 1/s.
        angular_damping: f32 [Rate] = 0.0,
        /// What they slide on, in a view from above.
        floor: Option<Floor> = None,
    }

    /// A fluid that bears up the part of a body that is in it.
    pub struct Water {
        /// Mass per area, in kg/unit². What is less dense floats.
        density: f32 [Density],
        /// The rate at which it slows what floats, in 1/s.
        drag: f32 [Rate] = 2.0,
        /// The coefficient of the drag that grows with the square of the speed, over the width that faces the way.
        form_drag: f32 [Plain] = 1.0,
        /// Its current, in units/s.
        flow: [f32; 2] [Speed in Entity] = [0.0; 2],
    }

    /// Air that pushes a body by the width that faces it.
    pub struct Wind {
        /// Its velocity, in units/s.
        velocity: [f32; 2] [Speed in Entity],
        /// Mass per area, in kg/unit². It floats nothing.
        density: f32 [Density] = 0.1,
    }

    /// A pull toward the center of the collider.
    pub struct Attraction {
        /// The acceleration at `at_distance`, in units/s². A negative one repels.
        acceleration: f32 [Acceleration],
        /// The distance from the center at which it has that acceleration.
        at_distance: f32 [Length],
        /// The power by which it falls off, from -2 to 4: 2 for a planet, 0 for an even pull.
        falloff: f32 [Plain] = 2.0,
    }

    /// The ground of a view from above, on which bodies are pressed at 10 m/s².
    pub struct Floor {
        /// The coefficient of friction.
        friction: f32 [Plain],
    }

    /// Makes a collider roll one way on a `floor`, and grip the other.
    pub struct Tire {
        /// The way that it rolls, in the entity's frame.
        forward: [f32; 2] [Plain in Entity] = [1.0, 0.0],
        /// What the floor's friction is multiplied by across that way.
        grip: f32 [Plain] = 1.0,
        /// The same along it: its rolling resistance, or as much as `grip` to lock it.
        brake: f32 [Plain] = 0.02,
        /// The mass that it bears, in kg. The default is its body's, shared among that body's tires.
        load: Option<f32> [Mass] = None => auto,
    }
}
