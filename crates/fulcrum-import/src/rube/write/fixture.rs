//! Colliders as fixtures, within what Box2D accepts.

use fulcrum_scene::{Collider, EntityRef, Form, Geometry, Transform};
use fulcrum2d::Outline;
use glam::{Affine2, Vec2};
use serde_json::{Value, json};

use super::welding::{MAX_VERTICES, SLOP, cover};
use super::{Writer, merge, radians, vector, vertices};
use crate::edges;
use crate::rube::BOUNCE_SPEED;

impl Writer<'_> {
    /// From the frame of an entity's pose to that of its body, or of the physics root, in meters.
    pub(super) fn mount(&self, entity: EntityRef) -> (Option<usize>, Affine2) {
        let owner = entity.owner().and_then(|owner| self.scene.entity(owner)).filter(|owner| owner.body().is_some());
        let frame = match owner {
            Some(owner) if owner.handle() == entity.handle() => Affine2::IDENTITY,
            // By way of the transforms between them, which keeps the digits that distant poses would lose.
            Some(owner) => {
                let lineage = std::iter::successors(Some(entity), |below| self.scene.entity(below.parent()?));
                let between = lineage.take_while(|below| below.handle() != owner.handle());
                let origin = between.fold(Vec2::ZERO, |point, below| {
                    let Transform { position, angle, scale, .. } = below.def().transform;
                    Vec2::from(position) + Vec2::from_angle(radians(angle)).rotate(point * Vec2::from(scale))
                });
                Affine2::from_angle_translation(radians(entity.angle() - owner.angle()), owner.stretch() * origin)
            }
            None if entity.is_in_physics() => entity.pose(),
            None => self.scene.physics_to_world().inverse() * entity.pose(),
        };
        let body = owner.and_then(|owner| self.indices.get(&owner.body_id()?).copied());
        (body, Affine2::from_scale(Vec2::splat(self.scale)) * frame)
    }

    pub(super) fn fixtures(&mut self, entity: EntityRef) {
        let (Some(body), frame) = self.mount(entity) else { return };
        for (_, collider, form) in entity.forms().take(entity.collider_ids().len()) {
            let name = entity.name();
            self.lose(&name, [(!collider.enabled, "colliders that are disabled or on no body")]);
            if !collider.enabled {
                continue;
            }
            let material = self.material(collider, &name);
            let shapes = shapes(form, frame, self.scale);
            self.lose(
                &name,
                [
                    (shapes.contains(&None), "detail finer than 50 mm in polygons, or 5 mm in chains"),
                    (matches!(form, Form::Polyline { one_sided: true, .. }), "a polyline's being one-sided"),
                ],
            );
            let fixtures = shapes.into_iter().flatten().map(|mut shape| {
                merge(&mut shape, material.clone());
                shape
            });
            if let Value::Array(list) = &mut self.bodies[body]["fixture"] {
                list.extend(fixtures);
            }
        }
    }

    fn material(&mut self, collider: &Collider, owner: &str) -> Value {
        let filter = &collider.filter;
        let threshold = collider.restitution_threshold.map(|speed| speed * self.scale);
        let is_wide = filter.category > 0xffff || i16::try_from(filter.group).is_err();
        self.lose(
            owner,
            [
                (collider.sticky.is_some(), "sticking"),
                (collider.area.is_some(), "what an area does"),
                (collider.tire.is_some(), "tires"),
                (collider.breakable.is_some(), "breaking"),
                (collider.one_way.is_some(), "a platform's being one-way"),
                (collider.friction_mixing.or(collider.restitution_mixing).is_some(), "mixing rules"),
                (
                    matches!(&collider.geometry, Geometry::Polyline(line) if !line.segments.is_empty()),
                    "the materials of segments",
                ),
                (collider.conveyor_speed != 0.0, "conveyor speed"),
                (collider.rolling_resistance != 0.0, "rolling resistance"),
                (
                    collider.restitution > 0.0 && threshold.is_some_and(|speed| speed != BOUNCE_SPEED),
                    "a restitution threshold other than 1 m/s",
                ),
                (is_wide, "filter categories and groups past 16 bits"),
            ],
        );
        let mut material = json!({
            "density": if collider.area.is_some() { 0.0 } else { collider.density } / (self.scale * self.scale),
            "friction": collider.friction,
            "restitution": collider.restitution,
            "sensor": !collider.is_solid(),
            "filter-categoryBits": filter.category as u16,
            "filter-maskBits": filter.mask as u16,
            "filter-groupIndex": i16::try_from(filter.group).unwrap_or(0),
        });
        if let Some(name) = &collider.name {
            material["name"] = name.as_str().into();
        }
        self.properties(&mut material, &collider.properties, owner);
        material
    }
}

/// The shapes that make up a form. `None` stands for a part that is too fine for Box2D.
fn shapes(form: &Form, frame: Affine2, scale: f32) -> Vec<Option<Value>> {
    let place = |points: &[Vec2]| points.iter().map(|&point| frame.transform_point2(point)).collect::<Vec<_>>();
    match form {
        Form::Outline(outline) => pieces(outline).iter().flat_map(|piece| polygon(place(piece))).collect(),
        Form::Polyline { points, closed, .. } => vec![chain(place(points), *closed)],
        Form::Convex { points, radius } => match (&place(points)[..], radius * scale) {
            (&[center], radius) => vec![Some(circle(center, radius))],
            (&[a, b], 0.0) => vec![Some(json!({"edge": {"vertex1": vector(a), "vertex2": vector(b)}}))],
            (points, 0.0) => convex(points.to_vec()),
            // Box2D 2 has no rounded shapes. The same solid is a polygon with its corners cut, and
            // a circle at each of them. The body's stored mass keeps the overlaps from counting twice.
            (points, radius) => {
                let grown = edges(points)
                    .flat_map(|[a, b]| [a, b].map(|end| end - (b - a).perp().normalize_or_zero() * radius));
                let corners = points.iter().map(|&corner| Some(circle(corner, radius)));
                convex(grown.collect()).into_iter().chain(corners).collect()
            }
        },
    }
}

fn circle(center: Vec2, radius: f32) -> Value {
    json!({"circle": {"center": vector(center), "radius": radius}})
}

fn pieces(outline: &Outline) -> Vec<Vec<Vec2>> {
    outline.convex_pieces(MAX_VERTICES).expect("eight vertices are at least three")
}

fn convex(points: Vec<Vec2>) -> Vec<Option<Value>> {
    if points.len() <= MAX_VERTICES {
        return polygon(points);
    }
    Outline::new([points]).map_or(vec![None], |outline| pieces(&outline).into_iter().flat_map(polygon).collect())
}

fn polygon(points: Vec<Vec2>) -> Vec<Option<Value>> {
    let cover = cover(&points);
    let polygons = cover.polygons.iter().map(|ring| json!({"polygon": {"vertices": vertices(ring)}}));
    let shapes = polygons.chain(cover.circle.map(|(center, radius)| circle(center, radius)));
    shapes.map(Some).chain((!cover.is_faithful).then_some(None)).collect()
}

fn chain(mut points: Vec<Vec2>, closed: bool) -> Option<Value> {
    // Box2D asserts on neighbors that are closer than its slop.
    let are_close = |a: Vec2, b: Vec2| a.distance(b) <= 1.01 * SLOP;
    points.dedup_by(|point, kept| are_close(*point, *kept));
    while closed && points.len() > 1 && are_close(points[0], points[points.len() - 1]) {
        points.pop();
    }
    let mut chain = match points[..] {
        [] | [_] => return None,
        [first, second, .., last] if closed => {
            points.push(first);
            json!({"hasPrevVertex": true, "prevVertex": vector(last), "hasNextVertex": true, "nextVertex": vector(second)})
        }
        _ => json!({}),
    };
    chain["vertices"] = vertices(&points);
    Some(json!({"chain": chain}))
}
