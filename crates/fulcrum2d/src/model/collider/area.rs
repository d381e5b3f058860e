//! Areas, which act on what is inside them, and the tires that roll on their floors.

use glam::Vec2;

use crate::base::error::{Result, bounded, bounded_vector, direction, non_negative, positive, require};
use crate::base::setters::{setters, unsetters};

fn amount(what: &'static str, value: f32) -> Result<()> {
    non_negative(what, bounded(what, value)?).map(drop)
}

/// Makes a collider act on the dynamic bodies inside it, in every substep. See [`ColliderDef::area`](crate::ColliderDef::area).
///
/// Its directions are in its body's frame, and all that fills it moves with that body. Gravity, attraction and damping act
/// on a body by the share of it that is inside. Areas that overlap add up, but of their gravities and of their floors, that of
/// the smaller area holds.
///
/// ```
/// # use fulcrum2d::*;
/// # let mut world = World::default();
/// let pool = world.create_body(BodyDef::default().position([0.0, -5.0]))?;
/// world.create_collider(pool, ColliderDef::new(Shape::rectangle(40.0, 10.0)?).area(Water::new(4.0)))?;
/// let barrel = world.create_body(BodyDef::new(BodyType::Dynamic).position([0.0, 2.0]))?;
/// world.create_collider(barrel, Shape::circle(0.5)?)?;
/// (0..600).try_for_each(|_| world.step(1.0 / 60.0))?;
/// assert!((world.body(barrel)?.submerged() - 0.25).abs() < 0.002);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Area {
    /// What floats things.
    pub water: Option<Water>,
    /// What blows on them.
    pub wind: Option<Wind>,
    /// What pulls them to its center.
    pub attract: Option<Attraction>,
    /// The acceleration that replaces the world's gravity, in units/s².
    pub gravity: Option<Vec2>,
    /// The rate at which things lose velocity, in 1/s.
    pub linear_damping: f32,
    /// The rate at which they lose spin, in 1/s.
    pub angular_damping: f32,
    /// What they slide on, in a view from above.
    pub floor: Option<Floor>,
}

impl Area {
    setters! {
        /// Fills it with water.
        water: Water,
        /// Fills it with wind.
        wind: Wind,
        /// Has it pull toward the center of its shape, on top of gravity.
        attract: Attraction,
        /// The rate at which things in it lose velocity, in 1/s. Default: 0.
        linear_damping: f32,
        /// The rate at which things in it lose spin, in 1/s. Default: 0.
        angular_damping: f32,
        /// Makes it a floor that is seen from above.
        floor: Floor,
    }

    /// Gives it a gravity in place of the world's, in units/s².
    pub fn gravity(self, gravity: impl Into<Vec2>) -> Self {
        Self { gravity: Some(gravity.into()), ..self }
    }

    unsetters! {
        without_water: water,
        without_wind: wind,
        without_attract: attract,
        without_gravity: gravity,
        without_floor: floor,
    }

    pub(crate) fn check(&self) -> Result<()> {
        if let Some(Water { density, drag, form_drag, flow }) = self.water {
            amount("the water's density", density)?;
            amount("the water's drag", drag)?;
            amount("the water's form drag", form_drag)?;
            bounded_vector("the water's flow", flow)?;
        }
        if let Some(Wind { velocity, density }) = self.wind {
            bounded_vector("the wind's velocity", velocity)?;
            amount("the wind's density", density)?;
        }
        if let Some(Attraction { acceleration, at_distance, falloff }) = self.attract {
            bounded("the attraction's acceleration", acceleration)?;
            positive("the attraction's distance", at_distance)?;
            require((-2.0..=4.0).contains(&falloff), "the attraction's falloff", "from -2 to 4", falloff)?;
        }
        bounded_vector("the area's gravity", self.gravity.unwrap_or_default())?;
        amount("the area's linear damping", self.linear_damping)?;
        amount("the area's angular damping", self.angular_damping)?;
        amount("the floor's friction", self.floor.map_or(0.0, |floor| floor.friction))
    }
}

macro_rules! areas_of {
    ($($type:ident $field:ident),*) => {$(
        /// An area that has nothing else.
        impl From<$type> for Area {
            fn from($field: $type) -> Self {
                Self::default().$field($field)
            }
        }
    )*};
}
areas_of!(Water water, Wind wind, Attraction attract, Floor floor);

/// A fluid that bears up the part of a body that is in it, at the center of that part, by the weight of what it displaces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Water {
    /// In kg/units². What is less dense floats.
    pub density: f32,
    /// In 1/s.
    pub drag: f32,
    /// The drag coefficient.
    pub form_drag: f32,
    /// In units/s.
    pub flow: Vec2,
}

impl Water {
    /// Still water of some density, in kg/units². Colliders have a density of 1 by default.
    pub fn new(density: f32) -> Self {
        Self { density, drag: 2.0, form_drag: 1.0, flow: Vec2::ZERO }
    }

    setters! {
        /// Its mass per area, in kg/units².
        density: f32,
        /// The rate at which it slows what floats, in 1/s: each part is held back by this, times the mass that it
        /// displaces, times its velocity through the water. Default: 2.
        drag: f32,
        /// It also holds back by this times ½ · density · speed², over the width that faces the way. Default: 1.
        form_drag: f32,
        /// Its current, in units/s. Default: none.
        flow: impl Into<Vec2>,
    }
}

/// Air that pushes a body with ½ · density · speed² over the width that faces it, where the speed is relative to the body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Wind {
    /// In units/s.
    pub velocity: Vec2,
    /// In kg/units².
    pub density: f32,
}

impl Wind {
    /// Wind of some velocity, in units/s.
    pub fn new(velocity: impl Into<Vec2>) -> Self {
        Self { velocity: velocity.into(), density: 0.1 }
    }

    setters! {
        /// Its velocity, in units/s.
        velocity: impl Into<Vec2>,
        /// Its mass per area, in kg/units². It floats nothing. Default: 0.1.
        density: f32,
    }
}

/// A pull of `acceleration · (at_distance / distance) ^ falloff` on each body's center of mass.
///
/// Very near the center, where a substep could not follow it, the pull fades to nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Attraction {
    /// In units/s². A negative one repels.
    pub acceleration: f32,
    /// The distance from the center at which it has that acceleration.
    pub at_distance: f32,
    /// The power by which it falls off.
    pub falloff: f32,
}

impl Attraction {
    /// That of a planet which has some acceleration, in units/s², at some distance from its center.
    pub fn new(acceleration: f32, at_distance: f32) -> Self {
        Self { acceleration, at_distance, falloff: 2.0 }
    }

    setters! {
        /// The acceleration, in units/s².
        acceleration: f32,
        /// Where it has that acceleration.
        at_distance: f32,
        /// The power by which it falls off, from -2 to 4: 0 for an even pull, and -1 for a spring. Default: 2.
        falloff: f32,
    }
}

/// The ground of a view from above. A body whose center of mass is over it is pressed on it at 10 m/s², and rubs. One that
/// has [tires](Tire) stands on those alone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Floor {
    /// The coefficient of friction.
    pub friction: f32,
}

impl Floor {
    /// A floor with some coefficient of friction.
    pub fn new(friction: f32) -> Self {
        Self { friction }
    }
}

/// Makes a collider roll one way on a [`Floor`] and grip the other, at the center of its bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Tire {
    /// The way that it rolls, in its body's frame.
    pub forward: Vec2,
    /// What the floor's friction is multiplied by across that way.
    pub grip: f32,
    /// The same along it.
    pub brake: f32,
    /// The mass that it bears, in kg.
    pub load: Option<f32>,
}

impl Tire {
    /// A tire that rolls along a direction of its body's frame.
    pub fn new(forward: impl Into<Vec2>) -> Self {
        Self { forward: forward.into(), grip: 1.0, brake: 0.02, load: None }
    }

    setters! {
        /// The way that it rolls, in its body's frame. Change it to steer.
        forward: impl Into<Vec2>,
        /// What the floor's friction is multiplied by across that way. Default: 1.
        grip: f32,
        /// The same along it: its rolling resistance, or as much as its grip to lock it. Default: 0.02.
        brake: f32,
        /// The mass that it bears, in kg. Give it to a wheel that is a body of its own. Default: its body's mass, shared evenly
        /// among that body's tires.
        load: f32,
    }

    unsetters! {
        without_load: load,
    }

    pub(crate) fn check(self) -> Result<()> {
        direction("a tire's forward direction", self.forward)?;
        amount("a tire's grip", self.grip)?;
        amount("a tire's brake", self.brake)?;
        amount("a tire's load", self.load.unwrap_or(0.0))
    }
}
