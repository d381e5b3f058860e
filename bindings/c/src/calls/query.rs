//! Queries of a world. They see every enabled collider where it is now, with no step needed.

use fulcrum2d::{Aabb, CastHit, ClosestPoint, ColliderId, Placement, Vec2};

use super::world::filled;
use crate::types::Shape;
use crate::types::defs::QueryFilter;
use crate::wire::Def;

calls! {
    CALLS;
    world [read world] {
        /// The first surface that a ray enters.
        fn f2d_world_cast_ray(origin: Vec2, translation: Vec2, filter: Def<QueryFilter>) -> Option<CastHit> {
            filter.0.ask(world, world.key, |query| query.cast_ray(origin, translation))?
        }
        /// One for each collider that a ray enters, the nearest first.
        fn f2d_world_cast_ray_all(origin: Vec2, translation: Vec2, filter: Def<QueryFilter>) -> Vec<CastHit> {
            filter.0.ask(world, world.key, |query| filled(|hits| query.cast_ray_all(origin, translation, hits)))?
        }
        /// The first thing that a moving shape runs into.
        fn f2d_world_cast_shape(shape: Shape, start: Placement, translation: Vec2, filter: Def<QueryFilter>) -> Option<CastHit> {
            filter.0.ask(world, world.key, |query| query.cast_shape(&shape, start.position, start.angle, translation))?
        }
        /// All that it runs into, the nearest first.
        fn f2d_world_cast_shape_all(shape: Shape, start: Placement, translation: Vec2, filter: Def<QueryFilter>) -> Vec<CastHit> {
            let Placement { position, angle, .. } = start;
            filter.0.ask(world, world.key, |query| filled(|hits| query.cast_shape_all(&shape, position, angle, translation, hits)))?
        }
        /// The colliders that cover a point.
        fn f2d_world_overlap_point(point: Vec2, filter: Def<QueryFilter>) -> Vec<ColliderId> {
            filter.0.ask(world, world.key, |query| filled(|found| query.overlap_point(point, found)))?
        }
        /// The colliders whose shapes reach into an upright box.
        fn f2d_world_overlap_box(bounds: Aabb, filter: Def<QueryFilter>) -> Vec<ColliderId> {
            filter.0.ask(world, world.key, |query| filled(|found| query.overlap_box(bounds, found)))?
        }
        /// The colliders that overlap a shape.
        fn f2d_world_overlap_shape(shape: Shape, at: Placement, filter: Def<QueryFilter>) -> Vec<ColliderId> {
            filter.0.ask(world, world.key, |query| filled(|found| query.overlap_shape(&shape, at.position, at.angle, found)))?
        }
        /// The nearest collider within some range of a point.
        fn f2d_world_closest_point(point: Vec2, range: f32, filter: Def<QueryFilter>) -> Option<ClosestPoint> {
            filter.0.ask(world, world.key, |query| query.closest_point(point, range))?
        }
    }
}
