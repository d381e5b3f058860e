//! Colliders.

use fulcrum2d::{self as engine, Aabb, BodyId, CastHit, ClosestPoint, ColliderId, MassProperties, Placement, Vec2};

use crate::types::Shape;
use crate::types::defs::ColliderDef;
use crate::wire::Def;

calls! {
    CALLS;
    collider [read world, collider: ColliderId => collider] {
        /// Whether it is still in its world.
        fn f2d_collider_exists() -> bool { world.collider(collider).is_ok() }
    }
    collider [read world, collider: ColliderId => world.collider(collider)?] {
        /// Its settings.
        fn f2d_collider_def() -> ColliderDef { ColliderDef::of(collider) }
        /// Its body.
        fn f2d_collider_body() -> BodyId { collider.body() }
        /// Its shape, in its body's frame.
        fn f2d_collider_shape() -> Shape { collider.shape().clone().into() }
        /// The box around it, in the world.
        fn f2d_collider_bounds() -> Aabb { collider.bounds() }
        /// What it adds to its body.
        fn f2d_collider_mass_properties() -> MassProperties { collider.mass_properties() }
        /// The value that you gave it.
        fn f2d_collider_user_data() -> u64 { collider.user_data() }
        /// What is in it, if it is a sensor or an area, and else those that it is in.
        fn f2d_collider_overlaps() -> Vec<ColliderId> { collider.overlaps().collect() }
        /// Whether it covers a world point.
        fn f2d_collider_contains_point(point: Vec2) -> bool { collider.contains_point(point)? }
        /// Its point that is nearest to a world point.
        fn f2d_collider_closest_point(point: Vec2) -> ClosestPoint { collider.closest_point(point)? }
        /// Where a ray enters it.
        fn f2d_collider_cast_ray(origin: Vec2, translation: Vec2) -> Option<CastHit> { collider.cast_ray(origin, translation)? }
        /// Where a moving shape runs into it.
        fn f2d_collider_cast_shape(shape: Shape, start: Placement, translation: Vec2) -> Option<CastHit> {
            collider.cast_shape(&shape, start.position, start.angle, translation)?
        }
        /// Whether a shape overlaps it.
        fn f2d_collider_overlaps_shape(shape: Shape, at: Placement) -> bool { collider.overlaps_shape(&shape, at.position, at.angle)? }
    }
    collider [write world, collider: ColliderId => collider] {
        /// Takes it off its body.
        fn f2d_collider_remove() { world.remove_collider(collider)? }
        /// Changes its settings, in place.
        fn f2d_collider_set_def(def: Def<ColliderDef>) {
            let def = def.0.to_engine(world.collider(collider)?.shape().clone());
            world.edit_collider(collider, |_| def)?;
        }
        /// Changes its shape, in place.
        fn f2d_collider_set_shape(shape: Shape) { world.edit_collider(collider, |def| def.shape(engine::Shape::clone(&shape)))? }
    }
}
