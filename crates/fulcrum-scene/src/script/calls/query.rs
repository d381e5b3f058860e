//! Calls that ask what lies along a path or in a place.

use fulcrum2d::{Aabb, BodyId, CastHit, Collider, ColliderId, Query, Shape};
use glam::Vec2;
use rhai::{Array, Dynamic};

use super::args::{Args, Give, Result, give};
use super::options::Options;
use super::world::oldest_first;
use super::{Call, record};
use crate::Entity;
use crate::script::host;
use crate::script::value::cast;

pub(super) const CALLS: &[Call] = &[
    ("cast_ray(from, to)", cast_ray),
    ("cast_ray(from, to, options)", cast_ray),
    ("cast_ray_all(from, to)", cast_ray_all),
    ("cast_ray_all(from, to, options)", cast_ray_all),
    ("cast_circle(from, to, radius)", cast_circle),
    ("cast_circle(from, to, radius, options)", cast_circle),
    ("entities_at(point)", entities_at),
    ("entities_at(point, options)", entities_at),
    ("entities_in(corner, opposite)", entities_in),
    ("entities_in(corner, opposite, options)", entities_in),
];

/// Runs a query with the options that the argument at `index` gives, if the call has that.
fn ask<T>(args: &Args, index: usize, run: impl FnOnce(Query) -> fulcrum2d::Result<T>) -> Result<T> {
    let options = Options::new(args, index, &["ignore", "mask", "sensors"])?;
    let (filter, ignored) =
        (options.filter(args)?, options.get("ignore").map_or(Ok(Vec::new()), |it| bodies(args, it.clone()))?);
    host::spend(20 + ignored.len());
    let is_seen = |collider: Collider| ignored.binary_search(&collider.body()).is_err();
    Ok(run(args.world()?.query(filter).matching(&is_seen))?)
}

/// The bodies of an entity or of an array of them, sorted.
fn bodies(args: &Args, value: Dynamic) -> Result<Vec<BodyId>> {
    let (scene, mut bodies) = (args.scene()?, Vec::new());
    for value in cast::<Array>(&value).unwrap_or_else(|| vec![value]) {
        let entity: Entity = cast(&value).ok_or("`ignore` must be an entity, or an array of them")?;
        bodies.extend(scene.entity(entity).and_then(|entity| args.body_under(entity)));
    }
    bodies.sort_unstable();
    Ok(bodies)
}

/// Where a cast starts, and how far it goes.
fn path(args: &Args) -> Result<(Vec2, Vec2)> {
    let from = args.point(0)?;
    Ok((from, args.point(1)? - from))
}

fn hit_record(args: &Args, hit: CastHit, way: Vec2) -> Dynamic {
    let distance = ("distance", (hit.fraction * way.length()).give());
    record(args.surface(hit.body, hit.collider, hit.point, hit.normal).into_iter().chain([distance]))
}

fn cast_ray(args: &mut Args) -> Result<Dynamic> {
    let (from, way) = path(args)?;
    give(ask(args, 2, |query| query.cast_ray(from, way))?.map(|hit| hit_record(args, hit, way)))
}

fn cast_ray_all(args: &mut Args) -> Result<Dynamic> {
    let ((from, way), mut hits) = (path(args)?, Vec::new());
    ask(args, 2, |query| query.cast_ray_all(from, way, &mut hits))?;
    host::spend(10 * hits.len());
    give(Vec::from_iter(hits.into_iter().map(|hit| hit_record(args, hit, way))))
}

fn cast_circle(args: &mut Args) -> Result<Dynamic> {
    let ((from, way), circle) = (path(args)?, Shape::circle(args.float(2)?)?);
    give(ask(args, 3, |query| query.cast_shape(&circle, from, 0.0, way))?.map(|hit| hit_record(args, hit, way)))
}

fn entities_at(args: &mut Args) -> Result<Dynamic> {
    let (point, mut found) = (args.point(0)?, Vec::new());
    ask(args, 1, |query| query.overlap_point(point, &mut found))?;
    owners(args, found)
}

fn entities_in(args: &mut Args) -> Result<Dynamic> {
    let (corner, opposite, mut found) = (args.point(0)?, args.point(1)?, Vec::new());
    ask(args, 2, |query| query.overlap_box(Aabb::new(corner.min(opposite), corner.max(opposite)), &mut found))?;
    owners(args, found)
}

fn owners(args: &Args, colliders: Vec<ColliderId>) -> Result<Dynamic> {
    let scene = args.scene()?;
    host::spend(colliders.len());
    give(oldest_first(colliders.into_iter().filter_map(|id| scene.entity(scene.entity_of_collider(id)?)?.owner())))
}
