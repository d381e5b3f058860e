//! Overlap and distance queries.

use glam::Vec2;

use super::passes;
use crate::base::arena::{BodyId, ColliderId};
use crate::base::each::Each;
use crate::base::math::{Aabb, Pose};
use crate::base::wide::Vector;
use crate::geometry::lone::collide_hulls;
use crate::geometry::shape::{Corner, Depth, Hull, Shape};
use crate::graph::View;
use crate::model::Model;
use crate::stages::query::QueryFilter;
use crate::stages::screen::PartPair;

/// The part of the world that is nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoint {
    /// The collider.
    pub collider: ColliderId,
    /// Its body.
    pub body: BodyId,
    /// Its nearest point: the point itself, if that is inside it.
    pub point: Vec2,
    /// The distance to that point.
    pub distance: f32,
}

pub(crate) fn nearest_point_of(model: &Model, collider: u32, point: Vec2) -> Vec2 {
    let frame = model.bodies.frame(model.colliders[collider].body);
    let local = frame.unapply(point);
    let nearest = model.colliders[collider].shape.nearest_point(local);
    if nearest == local { point } else { frame.apply(nearest) }
}

pub(crate) fn overlaps_shape(view: View<'_>, collider: u32, shape: &Shape, pose: Pose) -> bool {
    let (local, mut overlaps) = (view.model.bodies.frame(view.model.colliders[collider].body).relative(pose), false);
    view.model.colliders[collider].shape.near_parts(shape, Depth::Solid, local, Vec2::ZERO, 0.0, |parts| {
        overlaps = overlaps || PartPair::with_shape(view, collider, shape, parts, local).collide().gap <= 0.0;
    });
    overlaps
}

pub(crate) fn overlaps_box(model: &Model, collider: u32, bounds: Aabb) -> bool {
    let (frame, shape) = (model.bodies.frame(model.colliders[collider].body), &model.colliders[collider].shape);
    let own = shape.bounds().placed(frame);
    if bounds.contains(own) {
        return true;
    }
    // Only the box's part around the collider counts, and the corners of a vast one would round all else away.
    let around = own.grown(own.girth());
    let (min, max) = (bounds.min.max(around.min), bounds.max.min(around.max));
    let sides = [(min, -Vec2::Y), (max.with_y(min.y), Vec2::X), (max, Vec2::Y), (min.with_y(max.y), -Vec2::X)];
    let corners =
        sides.each(|(point, normal)| Corner { point: frame.unapply(point), normal: frame.rotation.unrotate(normal) });
    let (hull, region) = (Hull { corners: &corners, radius: 0.0 }, Aabb::around(corners.each(|corner| corner.point)));
    let mut overlaps = false;
    shape.search_parts(
        |bounds| if bounds.overlaps(region) { 0.0 } else { f32::INFINITY },
        |part| {
            let patch =
                collide_hulls(&hull, &shape.part(part), &Pose::IDENTITY, model.settings.level, model.settings.slop);
            overlaps |= patch.gap <= 0.0;
            if overlaps { -1.0 } else { 0.0 }
        },
    );
    overlaps && bounds.overlaps(around)
}

pub(crate) fn closest_point_on(model: &Model, index: u32, from: Vec2) -> ClosestPoint {
    let (body, point) = (model.bodies.id(model.colliders[index].body), nearest_point_of(model, index, from));
    ClosestPoint { collider: model.collider_id(index), body, point, distance: point.distance(from) }
}

pub(crate) fn closest_point(
    view: View<'_>,
    from: Vec2,
    range: f32,
    filter: &QueryFilter,
    accepts: impl Fn(u32) -> bool,
) -> Option<ClosestPoint> {
    let mut best: Option<ClosestPoint> = None;
    view.broad.nearest(view.model.settings.level, from, range, &mut |index| {
        if passes(view.model, index, filter) && accepts(index) {
            let found @ ClosestPoint { distance, collider, .. } = closest_point_on(view.model, index, from);
            if best.map_or(distance <= range, |best| (distance, collider) < (best.distance, best.collider)) {
                best = Some(found);
            }
        }
        best.map_or(range, |best| best.distance)
    });
    best
}
