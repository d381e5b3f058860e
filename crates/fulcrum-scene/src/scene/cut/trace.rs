//! Components that say what a cut has left in the engine.

use fulcrum2d::{Body as LiveBody, Collider as LiveCollider};
use glam::{Mat2, Vec2};

use crate::physics::body_of;
use crate::tree::Frame;
use crate::{Body, BodyType, Collider, EntityDef, Form, Geometry, PolygonPart};

pub(super) fn shifted(point: [f32; 2], by: Vec2) -> [f32; 2] {
    (Vec2::from(point) - by).into()
}

/// A collider with the shape that the engine has now, and its form. `mount` is the entity's frame in the body's. `None` if
/// that shape is round or a line, and so has not been cut, or is too thin to be written.
pub(super) fn traced(old: &Collider, live: LiveCollider<'_>, mount: Frame) -> Option<(Collider, Form)> {
    let shape = Some(live.shape()).filter(|shape| shape.radius() == 0.0)?;
    let back = mount.rigid().relative(Frame::IDENTITY);
    let outline = match mount.rigid() == Frame::IDENTITY {
        true => shape.to_outline(0.0),
        false => shape.clone().placed(back.position.as_vec2(), back.radians()).and_then(|shape| shape.to_outline(0.0)),
    };
    let outline = outline.ok()?;
    let (mut geometry, stretch) = (Geometry::outline(&outline), mount.stretch.matrix());
    if let Geometry::Polygon(polygon) = &mut geometry
        && stretch != Mat2::IDENTITY
    {
        let parts = polygon.parts.iter_mut().map(|PolygonPart { points, holes }| (points, holes));
        let rings = parts
            .chain([(&mut polygon.points, &mut polygon.holes)])
            .flat_map(|(ring, holes)| holes.iter_mut().chain([ring]));
        let inverse = stretch.inverse();
        rings.flatten().for_each(|point| *point = (inverse * Vec2::from(*point)).into());
    }
    let breakable = old.breakable.clone().filter(|_| live.breakable().is_some());
    let collider = Collider { geometry, offset: [0.0; 2], angle: 0.0, breakable, ..old.clone() };
    Some((collider, Form::of_outline(outline)))
}

/// Has a mass that was given follow the engine, which has shared it out.
pub(super) fn reweigh(body: &mut Body, live: LiveBody<'_>) {
    if live.body_type() == BodyType::Dynamic {
        (body.mass, body.center_of_mass, body.inertia) = (body.mass.map(|_| live.mass()), None, None);
    }
}

/// The `body` of a piece of an entity's.
pub(super) fn body_of_piece(parent: &EntityDef, live: LiveBody<'_>) -> Body {
    let mut body = Body {
        body_type: live.body_type(),
        awake: true,
        launch: None,
        tail_drag: None,
        ..body_of(parent).into_owned()
    };
    if body.body_type == BodyType::Dynamic {
        body.mass = body.mass.filter(|_| body_of(parent).body_type == BodyType::Dynamic);
        (body.pivot, body.velocity, body.spin) = (None, live.velocity().into(), live.spin().to_degrees());
    }
    reweigh(&mut body, live);
    body
}

/// What a piece takes over of an entity, but for colliders and joints. Its origin is at `shift` in that entity's frame.
pub(super) fn likeness(def: &EntityDef, shift: Vec2) -> EntityDef {
    let sprite =
        def.sprite.clone().map(|sprite| crate::Sprite { offset: shifted(sprite.offset, shift), clip: true, ..sprite });
    let name = def.name.clone().or_else(|| def.id.clone());
    let (tags, properties) = (def.tags.clone(), def.properties.clone());
    EntityDef { name, tags, color: def.color, sprite, properties, ..EntityDef::default() }
}
