//! How a collider is described.

use glam::Vec2;

use crate::base::error::Quantity;
use crate::base::error::{Result, bounded, direction, non_negative, require};
use crate::base::setters::setters;
use crate::geometry::shape::Shape;

/// Decides which colliders meet. By default all do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Filter {
    /// The categories that the collider is in, one to a bit.
    pub category: u64,
    /// The categories that it meets. Each of a pair must accept the other.
    pub mask: u64,
    /// Colliders that share a positive group always meet, and those that share a negative one never do.
    pub group: i32,
}

impl Default for Filter {
    fn default() -> Self {
        Self { category: 1, mask: u64::MAX, group: 0 }
    }
}

impl Filter {
    setters! {
        /// Sets the categories that the collider is in. Default: 1.
        category: u64,
        /// Sets the categories that it meets. Default: all.
        mask: u64,
        /// Sets the group, which overrides the bits when both share it. Default: 0, for none.
        group: i32,
    }

    pub(crate) fn meets_nothing(self) -> bool {
        self.group <= 0 && (self.mask == 0 || self.category == 0)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        if self.group != 0 && self.group == other.group {
            return self.group > 0;
        }
        self.category & other.mask != 0 && other.category & self.mask != 0
    }
}

/// Makes a collider weld its body to what it hits, at the pose of impact and in the same step.
///
/// A body holds to one thing at a time. If the sticky collider is on a static or kinematic body,
/// it is the other body that sticks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Sticky {
    pub(crate) impulse: f32,
    pub(crate) mask: u64,
    pub(crate) to_sticky: bool,
    pub(crate) release_impulse: Option<f32>,
}

impl Default for Sticky {
    fn default() -> Self {
        Self { impulse: 0.0, mask: u64::MAX, to_sticky: false, release_impulse: None }
    }
}

impl Sticky {
    setters! {
        /// The least impulse that sticks, in kg·units/s. Default: 0.
        impulse: f32,
        /// The categories that it sticks to. Default: all.
        mask: u64,
        /// Whether it sticks to other sticky colliders. Default: false, so arrows do not stick to arrows.
        to_sticky: bool,
        /// The impulse, within one step, that knocks it loose, in kg·units/s. Default: none does.
        release_impulse: f32,
    }

    pub(crate) fn check(self) -> Result<()> {
        non_negative("sticking impulse", self.impulse)?;
        non_negative(Quantity::ReleaseImpulse, self.release_impulse.unwrap_or(0.0)).map(drop)
    }
}

/// A description of a collider, for [`World::create_collider`](crate::World::create_collider).
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct ColliderDef {
    pub(crate) shape: Shape,
    pub(crate) density: f32,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    pub(crate) restitution_threshold: Option<f32>,
    pub(crate) rolling_resistance: f32,
    pub(crate) conveyor_speed: f32,
    pub(crate) filter: Filter,
    pub(crate) sensor: bool,
    pub(crate) hooked: bool,
    pub(crate) one_way: Option<Vec2>,
    pub(crate) sticky: Option<Sticky>,
    pub(crate) user_data: u64,
}

impl From<Shape> for ColliderDef {
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}

impl ColliderDef {
    /// A solid collider of this shape.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            density: 1.0,
            friction: 0.5,
            restitution: 0.0,
            restitution_threshold: None,
            rolling_resistance: 0.0,
            conveyor_speed: 0.0,
            filter: Filter::default(),
            sensor: false,
            hooked: false,
            one_way: None,
            sticky: None,
            user_data: 0,
        }
    }

    setters! {
        /// The shape, in the body's frame.
        shape: Shape,
        /// Mass per area, in kg/units². Sensors weigh too, unless this is zero. Default: 1.
        density: f32,
        /// The coefficient of friction. Pairs mix by geometric mean. Default: 0.5.
        friction: f32,
        /// The share of its approach speed that a bounce gives back. Pairs take the larger. Default: 0.
        restitution: f32,
        /// Slower impacts do not bounce, in units/s. Pairs take the smaller. Default: 0.5 m/s.
        restitution_threshold: f32,
        /// Resists rolling with a torque of this, times the radius, times the normal force. Pairs
        /// take the larger. It acts on round and rounded shapes. Default: 0.
        rolling_resistance: f32,
        /// The speed at which its surface runs clockwise, in units/s: to the right, on top. Default: 0.
        conveyor_speed: f32,
        /// Which colliders it meets.
        filter: Filter,
        /// A sensor reports what overlaps it, and stops nothing. It does not see other sensors.
        /// Default: false.
        sensor: bool,
        /// Sends its contacts to the hook of [`World::step_with`](crate::World::step_with). Default: false.
        hooked: bool,
        /// Makes it weld to what it hits.
        sticky: Sticky,
        /// Yours to use. Default: 0.
        user_data: u64,
    }

    /// Makes it solid only to what comes from the side that `up` points to, in the body's frame.
    pub fn one_way(self, up: impl Into<Vec2>) -> Self {
        Self { one_way: Some(up.into()), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        for (what, value) in [
            (Quantity::Density, self.density),
            (Quantity::Friction, self.friction),
            (Quantity::RollingResistance, self.rolling_resistance),
        ] {
            non_negative(what, bounded(what, value)?)?;
        }
        require((0.0..=10.0).contains(&self.restitution), Quantity::Restitution, "from 0 to 10", self.restitution)?;
        non_negative(Quantity::RestitutionThreshold, self.restitution_threshold.unwrap_or(0.0))?;
        bounded(Quantity::ConveyorSpeed, self.conveyor_speed)?;
        self.one_way.map(|up| direction("the one-way direction", up)).transpose()?;
        self.sticky.map_or(Ok(()), Sticky::check)
    }
}
