//! Overlap and distance queries.

use glam::Vec2;

use crate::base::arena::{BodyId, ColliderId};
use crate::base::math::{Aabb, Pose};
use crate::geometry::shape::{Depth, Shape};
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

use super::{each_near, passes};

pub(crate) fn nearest_point_of(model: &Model, collider: u32, point: Vec2) -> Vec2 {
    let frame = model.bodies.frame(model.colliders[collider].body);
    let local = frame.unapply(point);
    let nearest = model.colliders[collider].shape.nearest_point(local);
    if nearest == local { point } else { frame.apply(nearest) }
}

pub(crate) fn select(
    view: View<'_>,
    bounds: Aabb,
    filter: QueryFilter,
    overlaps: impl Fn(u32) -> bool,
) -> Vec<ColliderId> {
    let mut found = Vec::new();
    each_near(view, bounds, filter, |collider| {
        found.extend(overlaps(collider).then(|| view.model.collider_id(collider)))
    });
    crate::base::sort::sort_by_key(&mut found, |&collider| collider);
    found
}

pub(crate) fn overlap_shape(view: View<'_>, shape: &Shape, pose: Pose, filter: QueryFilter) -> Vec<ColliderId> {
    select(view, shape.bounds().placed(pose), filter, |collider| {
        let (local, mut overlaps) =
            (view.model.bodies.frame(view.model.colliders[collider].body).relative(pose), false);
        view.model.colliders[collider].shape.near_parts(shape, Depth::Solid, local, Vec2::ZERO, 0.0, |parts| {
            overlaps = overlaps || PartPair::with_shape(view, collider, shape, parts, local).collide().gap <= 0.0;
        });
        overlaps
    })
}

pub(crate) fn closest_point(view: View<'_>, from: Vec2, range: f32, filter: QueryFilter) -> Option<ClosestPoint> {
    let mut best: Option<ClosestPoint> = None;
    view.broad.nearest(view.model.settings.level, from, range, &mut |index| {
        if passes(view.model, index, filter) {
            let (collider, point) = (view.model.collider_id(index), nearest_point_of(view.model, index, from));
            let distance = point.distance(from);
            if best.map_or(distance <= range, |best| (distance, collider) < (best.distance, best.collider)) {
                best = Some(ClosestPoint {
                    collider,
                    body: view.model.bodies.id(view.model.colliders[index].body),
                    point,
                    distance,
                });
            }
        }
        best.map_or(range, |best| best.distance)
    });
    best
}
