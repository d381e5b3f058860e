//! How a collider is described.

use std::sync::Arc;

use glam::Vec2;

use super::area::{Area, Tire};
use super::material::{Material, Mixing, SegmentMaterial};
use crate::base::error::Quantity;
use crate::base::error::{Error, Result, bounded, counted, direction, non_negative};
use crate::base::setters::{setters, unsetters};
use crate::geometry::shape::Shape;
use crate::model::cut::Breakable;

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
    /// The least impulse that sticks, in kg·units/s.
    pub impulse: f32,
    /// The categories that it sticks to.
    pub mask: u64,
    /// Whether it sticks to other sticky colliders.
    pub to_sticky: bool,
    /// The impulse that knocks it loose, in kg·units/s.
    pub release_impulse: Option<f32>,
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

    unsetters! { without_release_impulse: release_impulse, }

    pub(crate) fn check(self) -> Result<()> {
        non_negative("sticking impulse", self.impulse)?;
        non_negative(Quantity::ReleaseImpulse, self.release_impulse.unwrap_or(0.0)).map(drop)
    }
}

/// A description of a collider, for [`World::create_collider`](crate::World::create_collider).
#[derive(Clone, Debug, PartialEq)]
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
    pub(crate) friction_mixing: Option<Mixing>,
    pub(crate) restitution_mixing: Option<Mixing>,
    pub(crate) segment_materials: Option<Arc<[SegmentMaterial]>>,
    pub(crate) enabled: bool,
    pub(crate) sees_sensors: bool,
    pub(crate) filter: Filter,
    pub(crate) sensor: bool,
    pub(crate) hooked: bool,
    pub(crate) one_way: Option<Vec2>,
    pub(crate) sticky: Option<Sticky>,
    pub(crate) area: Option<Area>,
    pub(crate) tire: Option<Tire>,
    pub(crate) breakable: Option<Breakable>,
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
            friction_mixing: None,
            restitution_mixing: None,
            segment_materials: None,
            enabled: true,
            sees_sensors: false,
            filter: Filter::default(),
            sensor: false,
            hooked: false,
            one_way: None,
            sticky: None,
            area: None,
            tire: None,
            breakable: None,
            user_data: 0,
        }
    }

    setters! {
        /// The shape, in the body's frame.
        shape: Shape,
        /// Mass per area, in kg/units². Sensors weigh too, unless this is zero. Default: 1.
        density: f32,
        /// The coefficient of friction. Default: 0.5.
        friction: f32,
        /// The share of its approach speed that a bounce gives back. Default: 0.
        restitution: f32,
        /// Slower impacts do not bounce, in units/s. Pairs take the smaller. Default: 0.5 m/s.
        restitution_threshold: f32,
        /// Resists rolling with a torque of this, times the radius, times the normal force. Pairs
        /// take the larger. It acts on round and rounded shapes. Default: 0.
        rolling_resistance: f32,
        /// The speed at which its surface runs clockwise, in units/s: to the right, on top. Default: 0.
        conveyor_speed: f32,
        /// How its friction mixes with another's. Default: by that one's rule, or else by geometric mean.
        friction_mixing: Mixing,
        /// How its restitution mixes with another's. Default: by that one's rule, or else the larger holds.
        restitution_mixing: Mixing,
        /// While it is switched off, it weighs nothing and takes no part in steps or queries. Default: true.
        enabled: bool,
        /// Which colliders it meets.
        filter: Filter,
        /// A sensor reports what overlaps it, and stops nothing. Default: false.
        sensor: bool,
        /// Whether a sensor reports other sensors too. Default: false.
        sees_sensors: bool,
        /// Sends its contacts to the hook of [`World::step_with`](crate::World::step_with). Default: false.
        hooked: bool,
        /// Makes it weld to what it hits.
        sticky: Sticky,
        /// Makes it a tire, for views from above.
        tire: Tire,
        /// Makes it shatter when it is hit hard.
        breakable: Breakable,
        /// Yours to use. Default: 0.
        user_data: u64,
    }

    /// Makes it solid only to what comes from the side that `up` points to, in the body's frame.
    pub fn one_way(self, up: impl Into<Vec2>) -> Self {
        Self { one_way: Some(up.into()), ..self }
    }

    /// Makes it a sensor that weighs nothing, and acts on what is inside it.
    pub fn area(self, area: impl Into<Area>) -> Self {
        Self { area: Some(area.into()), ..self }
    }

    /// Gives each segment of a polyline its own surface, in the order of [its edges](Shape::edge).
    pub fn segment_materials(self, materials: impl IntoIterator<Item = SegmentMaterial>) -> Self {
        Self { segment_materials: Some(materials.into_iter().collect()), ..self }
    }

    unsetters! {
        without_restitution_threshold: restitution_threshold,
        without_friction_mixing: friction_mixing,
        without_restitution_mixing: restitution_mixing,
        without_segment_materials: segment_materials,
        without_one_way: one_way,
        without_sticky: sticky,
        without_area: area,
        without_tire: tire,
        without_breakable: breakable,
    }

    /// Its own surface, in a world where a meter is `unit` long.
    pub(super) fn material(&self, unit: f32) -> Material {
        let Self { friction, restitution, rolling_resistance, conveyor_speed, .. } = *self;
        let restitution_threshold = self.restitution_threshold.unwrap_or(0.5 * unit);
        Material { friction, restitution, restitution_threshold, rolling_resistance, conveyor_speed }
    }

    pub(crate) fn check(&self) -> Result<()> {
        non_negative(Quantity::Density, bounded(Quantity::Density, self.density)?)?;
        self.material(1.0).check()?;
        if let Some(segments) = &self.segment_materials {
            if self.shape.polyline_def().is_none() {
                return Err(Error::Unsupported("only a polyline has a material for each segment"));
            }
            counted("materials, one for each segment", self.shape.edge_count(), segments.len())?;
            segments.iter().try_for_each(|segment| segment.over(Material::default()).check())?;
        }
        self.one_way.map(|up| direction("the one-way direction", up)).transpose()?;
        if (self.area.is_some() || self.breakable.is_some()) && !self.shape.is_solid() {
            return Err(Error::NoArea);
        }
        self.area.as_ref().map_or(Ok(()), Area::check)?;
        self.tire.map_or(Ok(()), Tire::check)?;
        self.breakable.map_or(Ok(()), Breakable::check)?;
        self.sticky.map_or(Ok(()), Sticky::check)
    }
}
