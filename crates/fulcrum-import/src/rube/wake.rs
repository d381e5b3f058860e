//! Box2D 2.3 wakes two bodies as it makes a contact between them, which it does as soon as their padded bounds overlap.
//! So most bodies that are saved asleep are awake from the first step, and files rely on that.

use std::collections::{BTreeMap, BTreeSet};

use fulcrum_scene::{BodyType, Collider, EntityDef, Geometry};
use fulcrum2d::{Aabb, BodyDef, ColliderDef, QueryFilter, Shape, World};
use glam::{Affine2, Vec2};

/// Box2D's `b2_aabbExtension` and `b2_polygonRadius`, in meters.
const PADDING: f32 = 0.1;
const SKIN: f32 = 0.01;

pub(super) fn wake_neighbors(bodies: &mut [EntityDef]) {
    let is_asleep = |entity: &EntityDef| entity.body.as_ref().is_some_and(|body| !body.awake);
    if !bodies.iter().any(is_asleep) {
        return;
    }
    let mut proxies: Vec<(usize, &Collider, Aabb)> = Vec::new();
    for (index, entity) in bodies.iter().enumerate().filter(|(_, it)| it.body.as_ref().is_some_and(|body| body.enabled))
    {
        let pose =
            Affine2::from_angle_translation(entity.transform.angle.to_radians(), entity.transform.position.into());
        for collider in entity.colliders.iter().filter(|collider| !collider.sensor) {
            proxies.extend(padded_bounds(collider, pose).into_iter().map(|bounds| (index, collider, bounds)));
        }
    }
    // A world of those boxes, only to search them. One that is out of its range is refused later, with its body.
    let mut boxes = World::default();
    for (&(_, _, Aabb { min, max }), place) in proxies.iter().zip(0..) {
        let _ = Shape::rectangle(max.x - min.x, max.y - min.y).and_then(|shape| {
            let body = boxes.create_body(BodyDef::default().position(min.midpoint(max)))?;
            boxes.create_collider(body, ColliderDef::new(shape).sensor(true).user_data(place))
        });
    }
    let joined = kept_apart(bodies);
    let is_dynamic = |index: usize| bodies[index].body.as_ref().is_some_and(|body| body.body_type == BodyType::Dynamic);
    let (mut woken, mut near) = (BTreeSet::new(), Vec::new());
    for &(own, collider, bounds) in &proxies {
        if !is_asleep(&bodies[own]) || woken.contains(&own) {
            continue;
        }
        near.clear();
        let _ = boxes.query(QueryFilter::default().sensors(true)).overlap_box(bounds, &mut near);
        for (other, theirs, _) in
            near.iter().flat_map(|&id| boxes.collider(id)).map(|it| proxies[it.user_data() as usize])
        {
            let may_meet = own != other && (is_dynamic(own) || is_dynamic(other));
            if may_meet && !joined.contains(&[own, other]) && pass_filters(collider, theirs) {
                woken.extend([own, other]);
            }
        }
    }
    for index in woken {
        bodies[index].body.iter_mut().for_each(|body| body.awake = true);
    }
}

/// A chain has a box for each of its edges.
fn padded_bounds(collider: &Collider, pose: Affine2) -> Vec<Aabb> {
    let around = |points: &[[f32; 2]], margin: f32| {
        let placed = || points.iter().map(|&point| pose.transform_point2(point.into()));
        let margin = margin + PADDING;
        Aabb::new(placed().fold(Vec2::MAX, Vec2::min) - margin, placed().fold(Vec2::MIN, Vec2::max) + margin)
    };
    match &collider.geometry {
        Geometry::Circle(circle) => vec![around(&[collider.offset], circle.radius)],
        Geometry::Polygon(polygon) => vec![around(&polygon.points, SKIN)],
        Geometry::Segment(segment) => vec![around(&segment.points, SKIN)],
        Geometry::Polyline(line) => {
            let ends = line.points.iter().chain(line.points.first().filter(|_| line.closed)).skip(1);
            line.points.iter().zip(ends).map(|(&from, &to)| around(&[from, to], 0.0)).collect()
        }
        _ => Vec::new(),
    }
}

/// The pairs of bodies that a joint keeps from colliding, each in both orders.
fn kept_apart(bodies: &[EntityDef]) -> BTreeSet<[usize; 2]> {
    let indices: BTreeMap<_, _> = bodies.iter().map(|body| &body.id).zip(0..).collect();
    let mut pairs = BTreeSet::new();
    for (own, body) in bodies.iter().enumerate() {
        let others = body.joints.iter().filter(|joint| !joint.collide_connected).filter_map(|it| indices.get(&it.to));
        pairs.extend(others.flat_map(|&other| [[own, other], [other, own]]));
    }
    pairs
}

fn pass_filters(Collider { filter: a, .. }: &Collider, Collider { filter: b, .. }: &Collider) -> bool {
    if a.group == b.group && a.group != 0 { a.group > 0 } else { a.category & b.mask != 0 && b.category & a.mask != 0 }
}
