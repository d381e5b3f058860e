//! Queries of one collider.

use glam::Vec2;

use super::{checked_pose, checked_ray};
use crate::base::error::{Result, bounded_vector};
use crate::geometry::shape::Shape;
use crate::stages::query::{CastHit, ClosestPoint, closest_point_on, overlaps_shape, ray_against, shape_against};
use crate::world::Collider;

/// The world's queries, of this collider alone. They take no filter, and answer even if it is disabled.
impl Collider<'_> {
    /// Whether a world point is in it.
    pub fn contains_point(self, point: impl Into<Vec2>) -> Result<bool> {
        Ok(self.closest_point(point)?.distance == 0.0)
    }

    /// Its point that is nearest to a world point.
    pub fn closest_point(self, point: impl Into<Vec2>) -> Result<ClosestPoint> {
        Ok(closest_point_on(&self.world.model, self.index, bounded_vector("point", point.into())?))
    }

    /// See [`World::cast_ray`](crate::World::cast_ray).
    pub fn cast_ray(self, origin: impl Into<Vec2>, translation: impl Into<Vec2>) -> Result<Option<CastHit>> {
        let (origin, translation) = checked_ray(origin.into(), translation.into())?;
        Ok(ray_against(&self.world.model, self.index, origin, translation))
    }

    /// See [`World::cast_shape`](crate::World::cast_shape).
    pub fn cast_shape(
        self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        translation: impl Into<Vec2>,
    ) -> Result<Option<CastHit>> {
        let (pose, translation) =
            (checked_pose(position.into(), angle)?, bounded_vector("translation", translation.into())?);
        Ok(shape_against(self.world.view(), self.index, shape, pose, translation))
    }

    /// Whether it overlaps or touches a shape at a pose.
    pub fn overlaps_shape(self, shape: &Shape, position: impl Into<Vec2>, angle: f32) -> Result<bool> {
        Ok(overlaps_shape(self.world.view(), self.index, shape, checked_pose(position.into(), angle)?))
    }
}
