//! How a body is described.

use glam::Vec2;

use crate::base::error::Quantity;
use crate::base::error::{Result, bounded, bounded_vector, non_negative, positive, require};
use crate::base::setters::{setters, unsetters};
use crate::base::settings::checked_substeps;
use crate::geometry::shape::MassProperties;
use crate::model::body::TailDrag;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BodyType {
    /// Stands still, unless it is turned about a point or teleported.
    #[default]
    Static,
    /// Moves as it is told to, and never yields.
    Kinematic,
    /// Moves under gravity, forces, contacts and joints.
    Dynamic,
}

impl BodyType {
    /// Its name in lower case, as files have it.
    pub fn as_str(self) -> &'static str {
        ["static", "kinematic", "dynamic"][self as usize]
    }
}

/// A description of a body, for [`World::create_body`](crate::World::create_body).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct BodyDef {
    pub(crate) body_type: BodyType,
    pub(crate) position: Vec2,
    pub(crate) angle: f32,
    pub(crate) velocity: Vec2,
    pub(crate) spin: f32,
    pub(crate) linear_damping: f32,
    pub(crate) angular_damping: f32,
    pub(crate) gravity_scale: f32,
    pub(crate) fixed_rotation: bool,
    pub(crate) fixed_x: bool,
    pub(crate) fixed_y: bool,
    pub(crate) max_speed: Option<f32>,
    pub(crate) awake: bool,
    pub(crate) can_sleep: bool,
    pub(crate) enabled: bool,
    pub(crate) continuous: bool,
    pub(crate) substeps: Option<u32>,
    pub(crate) mass: Option<MassProperties>,
    pub(crate) tail_drag: Option<TailDrag>,
    pub(crate) user_data: u64,
}

impl Default for BodyDef {
    fn default() -> Self {
        Self::new(BodyType::Static)
    }
}

impl BodyDef {
    /// A body at the origin, at rest.
    pub fn new(body_type: BodyType) -> Self {
        Self {
            body_type,
            position: Vec2::ZERO,
            angle: 0.0,
            velocity: Vec2::ZERO,
            spin: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            fixed_rotation: false,
            fixed_x: false,
            fixed_y: false,
            max_speed: None,
            awake: true,
            can_sleep: true,
            enabled: true,
            continuous: true,
            substeps: None,
            mass: None,
            tail_drag: None,
            user_data: 0,
        }
    }

    setters! {
        /// Where the body's origin is.
        position: impl Into<Vec2>,
        /// Its angle, in radians counter-clockwise.
        angle: f32,
        /// The velocity of its center of mass, in units/s. A static body ignores it.
        velocity: impl Into<Vec2>,
        /// Its angular velocity, in rad/s. A static body ignores it.
        spin: f32,
        /// The rate at which it loses velocity, in 1/s. Default: 0.
        linear_damping: f32,
        /// The rate at which it loses spin, in 1/s. Default: 0.
        angular_damping: f32,
        /// What gravity is multiplied by for this body. Default: 1.
        gravity_scale: f32,
        /// Keeps a dynamic body from turning. Default: false.
        fixed_rotation: bool,
        /// Keeps a dynamic body's center of mass from moving along the world's x axis. Default: false.
        fixed_x: bool,
        /// The same along the y axis. Default: false.
        fixed_y: bool,
        /// The top speed of a dynamic body's center of mass, in units/s. Default: none.
        max_speed: f32,
        /// Whether it starts awake. A body with a velocity always does. Default: true.
        awake: bool,
        /// Whether it, and so its island, may sleep. Default: true.
        can_sleep: bool,
        /// Whether it takes part in steps and queries. Default: true.
        enabled: bool,
        /// Whether its collisions are found along its whole path. Without this a fast body may
        /// pass through things, and costs less. Default: true.
        continuous: bool,
        /// The least number of substeps for its island, from 1 to 256. Default: the world's.
        substeps: u32,
        /// Replaces the mass that its colliders would give it.
        mass: MassProperties,
        /// Makes it turn into its flight, like an arrow.
        tail_drag: TailDrag,
        /// Yours to use. Default: 0.
        user_data: u64,
    }

    unsetters! {
        without_max_speed: max_speed,
        without_substeps: substeps,
        without_mass: mass,
        without_tail_drag: tail_drag,
    }

    pub(crate) fn check(&self) -> Result<()> {
        bounded_vector(Quantity::Position, self.position)?;
        bounded(Quantity::Angle, self.angle)?;
        bounded_vector(Quantity::Velocity, self.velocity)?;
        bounded(Quantity::Spin, self.spin)?;
        non_negative(Quantity::LinearDamping, self.linear_damping)?;
        non_negative(Quantity::AngularDamping, self.angular_damping)?;
        bounded(Quantity::GravityScale, self.gravity_scale)?;
        self.max_speed.map(|speed| positive(Quantity::MaxSpeed, speed)).transpose()?;
        self.substeps.map(checked_substeps).transpose()?;
        self.mass.map_or(Ok(()), check_mass)?;
        self.tail_drag.map_or(Ok(()), TailDrag::check)
    }
}

/// The solver squares inverse masses, which must stay within `f32`.
pub(crate) const MASS_RANGE: std::ops::RangeInclusive<f32> = 1e-15..=1e18;

pub(crate) fn check_mass(mass: MassProperties) -> Result<()> {
    require(MASS_RANGE.contains(&mass.mass), Quantity::Mass, "from 1e-15 to 1e18", mass.mass)?;
    non_negative(Quantity::Inertia, mass.inertia)?;
    bounded_vector(Quantity::CenterOfMass, mass.center).map(drop)
}
