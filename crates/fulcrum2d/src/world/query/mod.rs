//! Asking the world what is where.

mod custom;
mod single;

pub use custom::Query;
use glam::Vec2;

use crate::base::arena::ColliderId;
use crate::base::error::{Result, bounded, bounded_vector};
use crate::base::math::{Aabb, Pose};
use crate::geometry::shape::Shape;
use crate::stages::query::{CastHit, ClosestPoint, QueryFilter};
use crate::world::World;

#[inline]
fn checked_ray(origin: Vec2, translation: Vec2) -> Result<(Vec2, Vec2)> {
    Ok((bounded_vector("origin", origin)?, bounded_vector("translation", translation)?))
}

fn checked_pose(position: Vec2, angle: f32) -> Result<Pose> {
    Ok(Pose::new(bounded_vector("position", position)?, bounded("angle", angle)?))
}

fn listed<T>(fill: impl FnOnce(&mut Vec<T>) -> Result<()>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    fill(&mut list).map(|()| list)
}

impl World {
    /// The first surface that a ray enters on its way from `origin` by `translation`.
    ///
    /// A ray does not hit a surface that it leaves, a two-sided line that it starts on, or the back of a one-sided one.
    /// So the next ray of a reflection can start right at [`CastHit::point`].
    pub fn cast_ray(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Result<Option<CastHit>> {
        self.query(filter).cast_ray(origin, translation)
    }

    /// Where a ray first enters each collider on its way, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Result<Vec<CastHit>> {
        listed(|hits| self.query(filter).cast_ray_all(origin, translation, hits))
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
        self.query(filter).cast_shape(shape, position, angle, translation)
    }

    /// Where a shape would first run into each collider on its way, nearest first.
    pub fn cast_shape_all(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Result<Vec<CastHit>> {
        listed(|hits| self.query(filter).cast_shape_all(shape, position, angle, translation, hits))
    }

    /// The colliders that contain a point.
    pub fn overlap_point(&self, point: impl Into<Vec2>, filter: QueryFilter) -> Result<Vec<ColliderId>> {
        listed(|found| self.query(filter).overlap_point(point, found))
    }

    /// The colliders whose shapes, not merely their bounds, overlap a box. It may be of any finite size.
    pub fn overlap_box(&self, bounds: Aabb, filter: QueryFilter) -> Result<Vec<ColliderId>> {
        listed(|found| self.query(filter).overlap_box(bounds, found))
    }

    /// The colliders that overlap or touch a shape at a pose.
    pub fn overlap_shape(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        filter: QueryFilter,
    ) -> Result<Vec<ColliderId>> {
        listed(|found| self.query(filter).overlap_shape(shape, position, angle, found))
    }

    /// The collider that is nearest to a point, if any lies within `range`, which may be infinite.
    pub fn closest_point(
        &self,
        point: impl Into<Vec2>,
        range: f32,
        filter: QueryFilter,
    ) -> Result<Option<ClosestPoint>> {
        self.query(filter).closest_point(point, range)
    }
}
