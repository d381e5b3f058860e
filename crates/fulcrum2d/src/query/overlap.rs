//! Overlap and distance queries.

use crate::error::{bounded, bounded_vector, require};
use crate::math::Pose;
use crate::narrow_phase::Meeting;
use crate::shape::Depth;
use crate::{Aabb, BodyId, ColliderId, QueryFilter, Result, Shape, Vec2, World};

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

impl Shape {
    /// The shape's nearest point: the point itself, if that is inside.
    pub(super) fn nearest_point(&self, point: Vec2) -> Vec2 {
        let (mut core, mut distance) = (point, f32::MAX);
        self.search_parts(
            |bounds| bounds.distance_to(point),
            |part| {
                let nearest = self.part(part).nearest_in_core(point);
                if nearest.distance(point) < distance {
                    (core, distance) = (nearest, nearest.distance(point));
                }
                (distance - self.radius).max(0.0)
            },
        );
        // On a cut between two pieces of an outline, rounding can leave a point just outside both.
        let rounding = if self.compound.is_some() { 4.0 * f32::EPSILON * point.abs().max_element() } else { 0.0 };
        if distance <= self.radius + rounding { point } else { core + (point - core) * (self.radius / distance) }
    }
}

impl World {
    pub(crate) fn nearest_point_of(&self, collider: u32, point: Vec2) -> Vec2 {
        let frame = self.bodies.frame(self.colliders[collider].body);
        let local = frame.unapply(point);
        let nearest = self.colliders[collider].shape.nearest_point(local);
        if nearest == local { point } else { frame.apply(nearest) }
    }

    fn select(&self, bounds: Aabb, filter: QueryFilter, overlaps: impl Fn(u32) -> bool) -> Vec<ColliderId> {
        let mut found = Vec::new();
        self.each_near(bounds, filter, |collider| found.extend(overlaps(collider).then(|| self.collider_id(collider))));
        crate::sort::sort_by_key(&mut found, |&collider| collider);
        found
    }

    /// The colliders that contain a point.
    pub fn overlap_point(&self, point: impl Into<Vec2>, filter: QueryFilter) -> Result<Vec<ColliderId>> {
        let point = bounded_vector("point", point.into())?;
        Ok(self.select(Aabb::new(point, point), filter, |collider| self.nearest_point_of(collider, point) == point))
    }

    /// The colliders whose shapes, not merely their bounds, overlap a box.
    pub fn overlap_box(&self, bounds: Aabb, filter: QueryFilter) -> Result<Vec<ColliderId>> {
        let bounds = Aabb::new(bounded_vector("a corner", bounds.min)?, bounded_vector("a corner", bounds.max)?);
        let shape = Shape::rectangle(bounds.size().x, bounds.size().y)
            .or_else(|_| Shape::segment(bounds.size() * -0.5, bounds.size() * 0.5));
        match shape {
            Ok(shape) => self.overlap_shape(&shape, bounds.center(), 0.0, filter),
            Err(_) => self.overlap_point(bounds.center(), filter),
        }
    }

    /// The colliders that overlap or touch a shape at a pose.
    pub fn overlap_shape(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        filter: QueryFilter,
    ) -> Result<Vec<ColliderId>> {
        let pose = Pose::new(bounded_vector("position", position.into())?, bounded("angle", angle)?);
        Ok(self.select(shape.bounds().placed(pose), filter, |collider| {
            let (local, mut overlaps) = (self.bodies.frame(self.colliders[collider].body).relative(pose), false);
            self.colliders[collider].shape.near_parts(shape, Depth::Solid, local, Vec2::ZERO, 0.0, |parts| {
                overlaps = overlaps || Meeting::with_shape(self, collider, shape, parts, local).collide().gap <= 0.0;
            });
            overlaps
        }))
    }

    /// The collider that is nearest to a point, if any lies within `range`, which may be infinite.
    pub fn closest_point(
        &self,
        point: impl Into<Vec2>,
        range: f32,
        filter: QueryFilter,
    ) -> Result<Option<ClosestPoint>> {
        let from = bounded_vector("point", point.into())?;
        let range = require(range >= 0.0, "range", "zero or more", range)?.min(1e18);
        let mut best: Option<ClosestPoint> = None;
        self.broad.nearest(self.settings.level, from, range, &mut |index| {
            if self.passes(index, filter) {
                let (collider, point) = (self.collider_id(index), self.nearest_point_of(index, from));
                let distance = point.distance(from);
                if best.map_or(distance <= range, |best| (distance, collider) < (best.distance, best.collider)) {
                    best = Some(ClosestPoint {
                        collider,
                        body: self.bodies.id(self.colliders[index].body),
                        point,
                        distance,
                    });
                }
            }
            best.map_or(range, |best| best.distance)
        });
        Ok(best)
    }
}
