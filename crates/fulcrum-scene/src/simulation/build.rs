//! Checks a scene's values and turns its entities into bodies and colliders.

use std::collections::BTreeMap;

use fulcrum2d::{BodyDef, BodyId, BodyType, ColliderDef, MassProperties, TailDrag, World, WorldDef};
use glam::{Affine2, Vec2};

use super::error::{Result, SceneError, Within, finite, not_negative, positive, radians, refuse, size, vector};
use super::{Form, Record, Settings, Simulation, blast, joint, motion};
use crate::{Body, BodyKind, Collider, EntityDef, SceneFile, Sprite, Sticky, WorldSettings};

/// Each id of the file, with the index of its entity.
pub(super) type Ids<'a> = BTreeMap<&'a str, usize>;

pub(super) fn build(scene: &SceneFile, settings: &Settings) -> Result<Simulation> {
    let mut world = new_world(&scene.world, settings).within("world")?;
    let ids = collect_ids(scene)?;
    let mut records = Vec::with_capacity(scene.entities.len());
    for (index, entity) in scene.entities.iter().enumerate() {
        records.push(blame(add_entity(&mut world, entity, index, &ids), index, entity)?);
    }
    let mut pins = Vec::new();
    let mut blasts = Vec::new();
    for (index, entity) in scene.entities.iter().enumerate() {
        for (i, def) in entity.joints.iter().enumerate() {
            let added = joint::add(&mut world, &records, &ids, index, def);
            pins.extend(blame(added.within_item("joints", i), index, entity)?);
        }
        let planned = blast::plan(&mut world, &records[index], index, scene.world.rate);
        blasts.extend(blame(planned.within("explosion"), index, entity)?);
    }
    blasts.sort_by_key(|blast| blast.step);
    blasts.reverse();
    Ok(Simulation { world, settings: scene.world.clone(), records, pins, blasts, steps: 0 })
}

fn blame<T>(result: Result<T>, index: usize, entity: &EntityDef) -> Result<T> {
    result.map_err(|error| error.in_entity(index, entity.name.as_deref().or(entity.id.as_deref())))
}

fn new_world(world: &WorldSettings, settings: &Settings) -> Result<World> {
    finite("rate", 1.0 / positive("rate", world.rate)?)?;
    if world.substeps == 0 {
        return refuse("substeps", "must be at least 1");
    }
    let mut def = WorldDef::default()
        .units_per_meter(positive("units_per_meter", world.units_per_meter)?)
        .substeps(world.substeps)
        .sleep(world.sleep)
        .threads(settings.threads)
        .simd(settings.simd);
    if let Some(gravity) = world.gravity {
        def = def.gravity(vector("gravity", gravity)?);
    }
    Ok(World::new(def)?)
}

fn collect_ids(scene: &SceneFile) -> Result<Ids<'_>> {
    let mut ids = Ids::new();
    for (index, entity) in scene.entities.iter().enumerate() {
        if let Some(id) = &entity.id
            && ids.insert(id, index).is_some()
        {
            let problem = format_args!("must be unique, and an earlier entity is also `{id}`");
            return refuse("id", problem).map_err(|error| error.in_entity(index, None));
        }
    }
    Ok(ids)
}

fn add_entity(world: &mut World, entity: &EntityDef, index: usize, ids: &Ids) -> Result<Record> {
    if !entity.children.is_empty() {
        return refuse("children", "is not supported yet; list those entities at the top level");
    }
    entity.sprite.as_ref().map(check_sprite).transpose().within("sprite")?;
    let camera_height = entity.camera.as_ref().and_then(|camera| camera.height);
    camera_height.map(|height| positive("height", height)).transpose().within("camera")?;

    let position = vector("position", entity.transform.position).within("transform")?;
    let angle = radians("angle", entity.transform.angle).within("transform")?;
    let scale = vector("scale", entity.transform.scale).within("transform")?;
    if scale.x == 0.0 || scale.y == 0.0 {
        return refuse("scale", "must not be zero").within("transform");
    }
    let mut record = Record {
        entity: entity.clone(),
        id: entity.id.clone().unwrap_or_else(|| unused_id(index, ids)),
        start: Affine2::from_angle_translation(angle, position),
        start_degrees: entity.transform.angle,
        body: None,
        forms: Vec::new(),
    };
    if entity.body.is_none() && entity.colliders.is_empty() {
        return Ok(record);
    }

    let body = entity.body.clone().unwrap_or_default();
    let def = body_def(&body, scale).within("body")?.enabled(entity.enabled && body.enabled);
    let def = def.position(position).angle(angle).user_data(index as u64);
    let id = world.create_body(def)?;
    record.body = Some(id);
    for (i, collider) in entity.colliders.iter().enumerate() {
        record.forms.push(add_collider(world, id, collider, scale).within_item("colliders", i)?);
    }
    override_mass(world, id, &body, scale).within("body")?;
    motion::start(world, id, &body, &mut record).within("body")?;
    Ok(record)
}

fn unused_id(index: usize, ids: &Ids) -> String {
    let mut id = format!("#{index}");
    while ids.contains_key(id.as_str()) {
        id.insert(0, '#');
    }
    id
}

fn check_sprite(sprite: &Sprite) -> Result<()> {
    sprite.size.map(|value| size("size", value)).transpose()?;
    vector("offset", sprite.offset)?;
    if positive("thickness", sprite.thickness)? > 1.0 {
        return refuse("thickness", "is a share of the sprite, and must be at most 1");
    }
    Ok(())
}

fn body_def(body: &Body, scale: Vec2) -> Result<BodyDef> {
    let kind = match body.kind {
        BodyKind::Static => BodyType::Static,
        BodyKind::Kinematic => BodyType::Kinematic,
        BodyKind::Dynamic => BodyType::Dynamic,
    };
    let mut def = BodyDef::new(kind);
    if let Some(drag) = &body.tail_drag {
        let tail = vector("tail", drag.tail).within("tail_drag")? * scale;
        def = def.tail_drag(TailDrag::new(tail, not_negative("coefficient", drag.coefficient).within("tail_drag")?));
    }
    Ok(def
        .continuous(body.continuous)
        .velocity(vector("velocity", body.velocity)?)
        .spin(radians("spin", body.spin)?)
        .fixed_rotation(body.fixed_rotation)
        .linear_damping(not_negative("linear_damping", body.linear_damping)?)
        .angular_damping(not_negative("angular_damping", body.angular_damping)?)
        .gravity_scale(finite("gravity_scale", body.gravity_scale)?)
        .awake(body.awake)
        .can_sleep(body.can_sleep))
}

fn add_collider(world: &mut World, body: BodyId, collider: &Collider, scale: Vec2) -> Result<Form> {
    let form = Form::new(collider, scale)?;
    let shape = form.shape().map_err(SceneError::new).within(collider.geometry.key())?;
    let filter = fulcrum2d::Filter::default()
        .category(collider.filter.category)
        .mask(collider.filter.mask)
        .group(collider.filter.group);
    let mut def = ColliderDef::new(shape)
        .density(not_negative("density", collider.density)?)
        .friction(not_negative("friction", collider.friction)?)
        .restitution(not_negative("restitution", collider.restitution)?)
        .rolling_resistance(not_negative("rolling_resistance", collider.rolling_resistance)?)
        .conveyor_speed(finite("conveyor_speed", collider.conveyor_speed)?)
        .filter(filter)
        .sensor(collider.sensor);
    if let Some(threshold) = collider.restitution_threshold {
        def = def.restitution_threshold(not_negative("restitution_threshold", threshold)?);
    }
    if let Some(sticky) = &collider.sticky {
        def = def.sticky(sticky_def(sticky).within("sticky")?);
    }
    if let Some(up) = collider.one_way {
        // It is a surface's normal, so it scales inversely.
        let Some(up) = (vector("one_way", up)? / scale).try_normalize() else {
            return refuse("one_way", "must be a direction, such as [0, 1]");
        };
        def = def.one_way(up);
    }
    world.create_collider(body, def)?;
    Ok(form)
}

fn sticky_def(sticky: &Sticky) -> Result<fulcrum2d::Sticky> {
    let def = fulcrum2d::Sticky::default()
        .impulse(not_negative("impulse", sticky.impulse)?)
        .mask(sticky.mask)
        .to_sticky(sticky.to_sticky);
    Ok(match sticky.release_impulse {
        Some(impulse) => def.release_impulse(not_negative("release_impulse", impulse)?),
        None => def,
    })
}

fn override_mass(world: &mut World, id: BodyId, body: &Body, scale: Vec2) -> Result<()> {
    if body.mass.is_none() && body.center_of_mass.is_none() && body.inertia.is_none() {
        return Ok(());
    }
    let own = world.body(id)?;
    let mass = body.mass.map_or(Ok(own.mass()), |mass| positive("mass", mass))?;
    let center = match body.center_of_mass {
        Some(center) => vector("center_of_mass", center)? * scale,
        None => own.local_center_of_mass(),
    };
    let inertia = match body.inertia {
        Some(inertia) => not_negative("inertia", inertia)?,
        None => own.inertia() * (mass / own.mass()),
    };
    if body.kind == BodyKind::Dynamic {
        let was_awake = own.is_awake();
        let mut edit = world.body_mut(id)?;
        edit.set_mass(Some(MassProperties::new(mass, center, inertia)))?;
        if !was_awake {
            edit.sleep();
        }
    }
    Ok(())
}
