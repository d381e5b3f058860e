//! The `body` and `character` components.

use fulcrum2d::BodyType;

use super::keys::{keys, words};

keys! {
    /// Makes an entity a rigid body.
    pub struct Body {
        /// What moves it. The file's key is `type`.
        body_type("type"): BodyType as BodyKind = BodyType::Static,
        /// Starting velocity, in units/s.
        velocity: [f32; 2] [Speed in World] = [0.0; 2],
        /// Starting angular velocity, in degrees/s.
        spin: f32 [Spin] = 0.0,
        /// Keeps it from turning.
        fixed_rotation: bool = false,
        /// Keeps its center of mass from moving along the world's x axis.
        fixed_x: bool = false,
        /// The same for the y axis.
        fixed_y: bool = false,
        /// The fastest that it moves when it is dynamic, in units/s.
        max_speed: Option<f32> [Speed] = None,
        /// How fast its velocity decays, in 1/s.
        linear_damping: f32 [Rate] = 0.0,
        /// How fast its spin decays, in 1/s.
        angular_damping: f32 [Rate] = 0.0,
        /// Multiplies the world's gravity.
        gravity_scale: f32 [Plain] = 1.0,
        /// Whether it starts awake.
        awake: bool = true,
        /// Whether it may fall asleep.
        can_sleep: bool = true,
        /// A disabled body does not move or collide.
        enabled: bool = true,
        /// Replaces the colliders' mass, in kg. Their inertia is scaled to match.
        mass: Option<f32> [Mass] = None => auto,
        /// Replaces the colliders' center of mass, in the entity's frame.
        center_of_mass: Option<[f32; 2]> [Length in Entity] = None => auto,
        /// Replaces the colliders' inertia about the center of mass, in kg·units².
        inertia: Option<f32> [Inertia] = None => auto,
        /// Whether its collisions are found along its whole path.
        continuous: bool = true,
        /// The least number of solver substeps for it and all that it touches.
        substeps: Option<u32> = None,
        /// Keeps a static or kinematic body turning about a point.
        pivot: Option<Pivot> = None,
        /// Turns a dynamic body into its flight.
        tail_drag: Option<TailDrag> = None,
        /// Aims it at a point and sends it that way.
        launch: Option<Launch> = None,
    }
}

impl Body {
    /// A body of the given type, at rest.
    pub fn new(body_type: BodyType) -> Self {
        Self { body_type, ..Self::default() }
    }
}

/// A body's type, as a word.
#[derive(Clone, Copy, Debug, PartialEq)]
struct BodyKind(BodyType);

words!(BodyKind {
    "static" => BodyKind(BodyType::Static),
    "kinematic" => BodyKind(BodyType::Kinematic),
    "dynamic" => BodyKind(BodyType::Dynamic),
});

keys! {
    /// A steady turn about a fixed point, which by default is the entity's origin.
    pub struct Pivot {
        /// The point, in the world.
        point: Option<[f32; 2]> [Length in World] = None,
        /// The point, in the entity's frame.
        local_point: Option<[f32; 2]> [Length in Entity] = None,
        /// Degrees a second, counter-clockwise.
        rate: f32 [Spin],
    }

    /// Drag on a body's tail, like that of an arrow's feathers.
    pub struct TailDrag {
        /// The tail, in the entity's frame.
        tail: [f32; 2] [Length in Entity],
        /// The strength of the drag, per meter.
        coefficient: f32 [Plain],
    }

    /// A start with the body's x axis and its velocity toward a point.
    pub struct Launch {
        /// The point, in the world.
        target: [f32; 2] [Length in World],
        /// In units/s.
        speed: f32 [Speed],
    }

    /// Makes a kinematic body walk: it slides along what it meets, climbs steps and rides platforms.
    /// Its shape and mass are those of its colliders, and it falls as the body's `gravity_scale` says.
    pub struct Character {
        /// The steepest slope that it stands on, in degrees from 0 to below 90.
        max_slope: f32 [Angle] = 45.0,
        /// The tallest step that it walks up, in units. The default is 0.3 m.
        step_height: Option<f32> [Length] = None => auto,
        /// How far it reaches down to stay on the ground, in units. The default is `step_height`.
        snap_distance: Option<f32> [Length] = None => auto,
        /// The most force with which it pushes dynamic bodies, in kg·units/s². The default is 30 m/s²
        /// times its mass.
        push_force: Option<f32> [Force] = None => auto,
        /// Which way is up for it. The default is against gravity.
        up: Option<[f32; 2]> [Plain in World] = None => auto,
        /// Whether impulses, forces, explosions, joints and heavy bodies move it.
        knock_back: bool = false,
        /// How fast it loses the speed of a knock on the ground, in units/s². The default is 20 m/s².
        recovery: Option<f32> [Acceleration] = None => auto,
    }
}
