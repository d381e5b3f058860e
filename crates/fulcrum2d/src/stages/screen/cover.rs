//! Seams that hold for some sliders, or for some time.
//!
//! A flush neighbor hides an edge only from what it would stop itself, and only while it stays where it is. Where
//! that is not certain, what the neighbor covers is kept by itself, and is judged at each contact.

use glam::Vec2;

use crate::base::math::Pose;
use crate::geometry::shape::Hull;
use crate::graph::{Flags, View};
use crate::model::collider::{ColliderData, Cover, Traits};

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

/// Whether the neighbor is still there, and is solid to a slider.
pub(super) fn holds(cover: &Cover, view: View<'_>, own: &ColliderData, slider: Slider<'_>) -> bool {
    let Some(neighbor) = view.model.colliders.get(cover.neighbor) else { return false };
    let in_place = own.body == neighbor.body || {
        let now = view.model.bodies.frame(own.body).relative(view.model.bodies.frame(neighbor.body));
        let turned = now.rotation.distance(cover.pose.rotation) * neighbor.shape.core_bounds().reach_from(Vec2::ZERO);
        now.position.distance(cover.pose.position) + turned <= cover.tolerance
    };
    let meets = slider.collider.map_or(neighbor.filter == own.filter, |slider| {
        let is_vetoed = |pair: u32| view.links.pairs()[pair].flags.contains(Flags::VETOED);
        view.model.may_meet([cover.neighbor, slider])
            && !(neighbor.traits.contains(Traits::HOOKED)
                && view.links.between([cover.neighbor, slider]).is_some_and(is_vetoed))
    });
    // A one-way neighbor is solid only to what is on top of it.
    let bears = |up: Vec2| {
        let top = neighbor.shape.all_corners().map(|corner| up.dot(corner.point)).fold(f32::MIN, f32::max);
        let up = cover.pose.rotation.rotate(up);
        slider.lowest(up) - up.dot(cover.pose.position) > top - 2.0 * view.model.settings.slop
    };
    in_place && meets && neighbor.one_way().is_none_or(bears)
}
