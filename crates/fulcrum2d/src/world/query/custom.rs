//! Queries with a predicate, and with lists that the caller keeps.

use std::fmt;

use glam::Vec2;

use super::{checked_pose, checked_ray};
use crate::base::arena::ColliderId;
use crate::base::error::{LARGEST, Result, bounded_vector, finite_vector, require};
use crate::base::math::Aabb;
use crate::base::sort::sort_by_key;
use crate::geometry::shape::Shape;
use crate::stages::query::{
    CastHit, ClosestPoint, QueryFilter, closest_point, each_near, first_hit, nearest_point_of, overlaps_box,
    overlaps_shape, ray_against, shape_against,
};
use crate::world::{Collider, World};

/// The queries of a [`World`], with a predicate and without allocation. See [`World::query`].
///
/// Those that find several things replace the contents of a list of yours, and so allocate only if it is too short.
///
/// ```
/// # use fulcrum2d::*;
/// # let mut world = World::default();
/// # let body = world.create_body(BodyDef::default())?;
/// const ENEMY: u64 = 7;
/// let target = world.create_collider(body, ColliderDef::new(Shape::circle(1.0)?).user_data(ENEMY))?;
/// let mut found = Vec::new();
/// let is_enemy = |collider: Collider| collider.user_data() == ENEMY;
/// world.query(QueryFilter::default()).matching(&is_enemy).overlap_point([0.5, 0.0], &mut found)?;
/// assert_eq!(found, [target]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Query<'w> {
    world: &'w World,
    filter: QueryFilter,
    predicate: Option<&'w dyn Fn(Collider<'_>) -> bool>,
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("filter", &self.filter).finish_non_exhaustive()
    }
}

impl World {
    /// Starts a query of the colliders that pass a filter.
    #[inline]
    pub fn query(&self, filter: QueryFilter) -> Query<'_> {
        Query { world: self, filter, predicate: None }
    }
}

impl<'w> Query<'w> {
    /// Makes it see only the colliders that a predicate accepts, in place of any earlier one. The predicate is asked in
    /// no set order, and about near misses too.
    pub fn matching(self, predicate: &'w dyn Fn(Collider<'_>) -> bool) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    fn accepts(&self, index: u32) -> bool {
        self.predicate.is_none_or(|predicate| predicate(Collider { world: self.world, index }))
    }

    /// The first hit along a box's sweep; or with a list to put them in, all.
    fn cast(
        &self,
        from: Aabb,
        translation: Vec2,
        mut all: Option<&mut Vec<CastHit>>,
        test: impl Fn(u32) -> Option<CastHit>,
    ) -> Result<Option<CastHit>> {
        self.filter.check()?;
        all.iter_mut().for_each(|all| all.clear());
        let first = first_hit(self.world.view(), from, translation, &self.filter, |collider| {
            let hit = self.accepts(collider).then(|| test(collider))??;
            all.as_mut().map(|all| all.push(hit)).is_none().then_some(hit)
        });
        all.into_iter().for_each(|all| sort_hits(all));
        Ok(first)
    }

    fn ray(&self, origin: Vec2, translation: Vec2, all: Option<&mut Vec<CastHit>>) -> Result<Option<CastHit>> {
        let (origin, translation) = checked_ray(origin, translation)?;
        let test = |collider| ray_against(&self.world.model, collider, origin, translation);
        self.cast(Aabb::new(origin, origin), translation, all, test)
    }

    fn sweep(
        &self,
        shape: &Shape,
        (position, angle): (Vec2, f32),
        translation: Vec2,
        all: Option<&mut Vec<CastHit>>,
    ) -> Result<Option<CastHit>> {
        let (pose, translation) = (checked_pose(position, angle)?, bounded_vector("translation", translation)?);
        let test = |collider| shape_against(self.world.view(), collider, shape, pose, translation);
        self.cast(shape.bounds().placed(pose), translation, all, test)
    }

    fn select(&self, bounds: Aabb, found: &mut Vec<ColliderId>, overlaps: &dyn Fn(u32) -> bool) -> Result<()> {
        self.filter.check()?;
        found.clear();
        each_near(self.world.view(), bounds, &self.filter, |collider| {
            if self.accepts(collider) && overlaps(collider) {
                found.push(self.world.model.collider_id(collider));
            }
        });
        sort_by_key(found, |&collider| collider);
        Ok(())
    }

    /// See [`World::cast_ray`].
    pub fn cast_ray(&self, origin: impl Into<Vec2>, translation: impl Into<Vec2>) -> Result<Option<CastHit>> {
        self.ray(origin.into(), translation.into(), None)
    }

    /// See [`World::cast_ray_all`].
    pub fn cast_ray_all(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        hits: &mut Vec<CastHit>,
    ) -> Result<()> {
        self.ray(origin.into(), translation.into(), Some(hits)).map(drop)
    }

    /// See [`World::cast_shape`].
    pub fn cast_shape(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        translation: impl Into<Vec2>,
    ) -> Result<Option<CastHit>> {
        self.sweep(shape, (position.into(), angle), translation.into(), None)
    }

    /// See [`World::cast_shape_all`].
    pub fn cast_shape_all(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        translation: impl Into<Vec2>,
        hits: &mut Vec<CastHit>,
    ) -> Result<()> {
        self.sweep(shape, (position.into(), angle), translation.into(), Some(hits)).map(drop)
    }

    /// See [`World::overlap_point`].
    pub fn overlap_point(&self, point: impl Into<Vec2>, found: &mut Vec<ColliderId>) -> Result<()> {
        let point = bounded_vector("point", point.into())?;
        self.select(Aabb::new(point, point), found, &|collider| {
            nearest_point_of(&self.world.model, collider, point) == point
        })
    }

    /// See [`World::overlap_box`].
    pub fn overlap_box(&self, bounds: Aabb, found: &mut Vec<ColliderId>) -> Result<()> {
        finite_vector("a corner", bounds.min).and(finite_vector("a corner", bounds.max))?;
        // Nothing lies farther out, and the trees mark an empty lane by a box that does.
        let within = |corner: Vec2| corner.clamp(Vec2::splat(-1e3 * LARGEST), Vec2::splat(1e3 * LARGEST));
        let bounds = Aabb::new(within(bounds.min), within(bounds.max));
        self.select(bounds, found, &|collider| overlaps_box(&self.world.model, collider, bounds))
    }

    /// See [`World::overlap_shape`].
    pub fn overlap_shape(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        found: &mut Vec<ColliderId>,
    ) -> Result<()> {
        let pose = checked_pose(position.into(), angle)?;
        self.select(shape.bounds().placed(pose), found, &|collider| {
            overlaps_shape(self.world.view(), collider, shape, pose)
        })
    }

    /// See [`World::closest_point`].
    pub fn closest_point(&self, point: impl Into<Vec2>, range: f32) -> Result<Option<ClosestPoint>> {
        self.nearest(bounded_vector("point", point.into())?, range)
    }

    fn nearest(&self, from: Vec2, range: f32) -> Result<Option<ClosestPoint>> {
        let range = require(range >= 0.0, "range", "zero or more", range)?.min(1e18);
        self.filter.check()?;
        Ok(closest_point(self.world.view(), from, range, &self.filter, |collider| self.accepts(collider)))
    }
}

fn sort_hits(hits: &mut [CastHit]) {
    sort_by_key(hits, |hit| (hit.fraction, hit.collider));
}
