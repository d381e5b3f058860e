//! Asking the world what is where.

use glam::Vec2;

use crate::base::arena::ColliderId;
use crate::base::error::{Result, bounded, bounded_vector, require};
use crate::base::math::{Aabb, Pose};
use crate::base::sort::sort_by_key;
use crate::geometry::shape::Shape;
use crate::stages::query::{
    CastHit, ClosestPoint, QueryFilter, closest_point, first_hit, nearest_point_of, overlap_shape, ray_against, select,
    shape_against,
};
use crate::world::World;

impl World {
    /// The first surface that a ray enters on its way from `origin` by `translation`.
    /// A ray does not hit a surface that it leaves, nor the back of a one-sided polyline.
    pub fn cast_ray(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Result<Option<CastHit>> {
        let (origin, translation) =
            (bounded_vector("origin", origin.into())?, bounded_vector("translation", translation.into())?);
        Ok(first_hit(self.view(), Aabb::new(origin, origin), translation, filter, |collider| {
            ray_against(&self.model, collider, origin, translation)
        }))
    }

    /// Where a ray first enters each collider on its way, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Result<Vec<CastHit>> {
        let (origin, translation) =
            (bounded_vector("origin", origin.into())?, bounded_vector("translation", translation.into())?);
        let mut hits = Vec::new();
        first_hit(self.view(), Aabb::new(origin, origin), translation, filter, |collider| {
            hits.extend(ray_against(&self.model, collider, origin, translation));
            None
        });
        sort_by_key(&mut hits, |hit| (hit.fraction, hit.collider));
        Ok(hits)
    }

    /// The first thing that a shape runs into as it moves from a pose by `translation`.
    ///
    /// What it touches at the start counts, at a fraction of zero, only if it is moving further in.
    /// Seams do not stop it, and one-way colliders do only from their solid side.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Result<Option<CastHit>> {
        let pose = Pose::new(bounded_vector("position", position.into())?, bounded("angle", angle)?);
        let translation = bounded_vector("translation", translation.into())?;
        let from = shape.bounds().placed(pose);
        Ok(first_hit(self.view(), from, translation, filter, |collider| {
            shape_against(self.view(), collider, shape, pose, translation)
        }))
    }

    /// The colliders that contain a point.
    pub fn overlap_point(&self, point: impl Into<Vec2>, filter: QueryFilter) -> Result<Vec<ColliderId>> {
        let point = bounded_vector("point", point.into())?;
        Ok(select(self.view(), Aabb::new(point, point), filter, |collider| {
            nearest_point_of(&self.model, collider, point) == point
        }))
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
        Ok(overlap_shape(self.view(), shape, pose, filter))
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
        Ok(closest_point(self.view(), from, range, filter))
    }
}
