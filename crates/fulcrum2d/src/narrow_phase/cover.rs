//! Seams that hold for some sliders, or for some time.
//!
//! A flush neighbor hides an edge only from what it would stop itself, and only while it stays where it is. Where
//! that is not certain, what the neighbor covers is kept by itself, and is judged at each contact.

use crate::collider::{ColliderData, Traits};
use crate::math::Pose;
use crate::pair::Flags;
use crate::shape::{Hull, Rim};
use crate::snapshot::stored;
use crate::{Vec2, World};

/// What one neighbor covers of one part of a collider.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cover {
    pub part: u32,
    pub neighbor: u32,
    /// The neighbor's frame as seen from the collider's, and how far it may be from there.
    pub pose: Pose,
    pub tolerance: f32,
    pub rims: Vec<Rim>,
}

stored!(Cover { part, neighbor, pose, tolerance, rims });

/// A hull that meets a collider.
#[derive(Clone, Copy)]
pub(super) struct Slider<'a> {
    /// `None` for a shape that a query brought along.
    pub collider: Option<u32>,
    pub hull: Hull<'a>,
    /// As seen from the collider that it meets.
    pub pose: Pose,
}

impl Slider<'_> {
    fn lowest(&self, up: Vec2) -> f32 {
        let heights = self.hull.corners.iter().map(|corner| up.dot(self.pose.apply(corner.point)));
        heights.fold(f32::MAX, f32::min) - self.hull.radius
    }
}

impl Cover {
    /// Whether the neighbor is still there, and is solid to a slider.
    pub(super) fn holds(&self, world: &World, own: &ColliderData, slider: Slider<'_>) -> bool {
        let Some(neighbor) = world.colliders.get(self.neighbor) else { return false };
        let in_place = own.body == neighbor.body || {
            let now = world.bodies.frame(own.body).relative(world.bodies.frame(neighbor.body));
            let turned =
                now.rotation.distance(self.pose.rotation) * neighbor.shape.core_bounds().reach_from(Vec2::ZERO);
            now.position.distance(self.pose.position) + turned <= self.tolerance
        };
        let meets = slider.collider.map_or(neighbor.filter == own.filter, |slider| {
            let is_vetoed = |pair: u32| world.pairs.list[pair].flags.contains(Flags::VETOED);
            world.may_meet([self.neighbor, slider])
                && !(neighbor.traits.contains(Traits::HOOKED)
                    && world.pairs.between([self.neighbor, slider]).is_some_and(is_vetoed))
        });
        // A one-way neighbor is solid only to what is on top of it.
        let bears = |up: Vec2| {
            let top = neighbor.shape.corners.iter().map(|corner| up.dot(corner.point)).fold(f32::MIN, f32::max);
            let up = self.pose.rotation.rotate(up);
            slider.lowest(up) - up.dot(self.pose.position) > top - 2.0 * world.settings.slop
        };
        in_place && meets && neighbor.one_way().is_none_or(bears)
    }
}
