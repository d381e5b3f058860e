//! Calls on any entity: its place, its looks, its state and its life.

use glam::Vec2;
use rhai::Dynamic;

use super::args::{Args, CHANGE, Result, give};
use super::world::property;
use super::{Call, keys};
use crate::catalog::Table;
use crate::script::host;
use crate::script::memory::GAME;
use crate::script::value::{StateRef, Stored, cast, to_json};
use crate::{Color, EntityDef, EntityRef, Transform};

pub(super) const CALLS: &[Call] = &[
    ("entity.exists", |a| give(if_any(a)?.is_some())),
    ("entity.id", |a| give(if_any(a)?.and_then(|this| this.id()).map(String::from))),
    ("entity.name", |a| give(if_any(a)?.map(|this| this.name().into_owned()))),
    ("entity.property(name)", |a| property(a, if_any(a)?.map(|this| &this.def().properties), 1)),
    ("entity.property(name, fallback)", |a| property(a, if_any(a)?.map(|this| &this.def().properties), 1)),
    ("entity.state", |a| give(StateRef(a.handle(0)?))),
    ("state[name]", recall),
    ("state[name] = value", keep),
    ("entity.enabled", |a| give(a.this()?.def().enabled)),
    ("entity.enabled = enabled", |a| a.flag(1).and_then(|enabled| a.edit(|def| def.enabled = enabled))),
    ("entity.parent", |a| give(a.this()?.parent())),
    ("entity.parent = parent", reparent),
    ("entity.children", |a| give(a.this()?.children().to_vec())),
    ("entity.child(name)", child),
    ("entity.remove()", remove),
    ("spawn_from(template)", spawn),
    ("spawn_from(template, position)", spawn),
    ("spawn_from(template, position, degrees)", spawn),
    ("create(keys)", |a| keys::with_keys(a, 0, keys::create)),
    ("create(keys, parent)", |a| keys::with_keys(a, 0, keys::create)),
    ("entity.set(keys)", |a| keys::with_keys(a, 1, keys::set)),
    ("entity.get(key)", |a| keys::get(&Table::values_of(&a.this()?.to_def()), &a.text(1)?)),
    ("entity.position", |a| give(a.this()?.pose().translation)),
    ("entity.position = point", |a| set_pose(a, a.point(1)?, a.this()?.angle())),
    ("entity.angle", |a| give(a.this()?.angle())),
    ("entity.angle = degrees", |a| set_pose(a, a.this()?.pose().translation, a.float(1)?)),
    ("entity.local_position", |a| give(Vec2::from(a.this()?.transform().position))),
    ("entity.local_position = point", |a| a.point(1).and_then(|to| transform(a, |local| local.position = to.into()))),
    ("entity.local_angle", |a| give(a.this()?.transform().angle)),
    ("entity.local_angle = degrees", |a| a.float(1).and_then(|to| transform(a, |local| local.angle = to))),
    ("entity.scale", |a| give(Vec2::from(a.this()?.transform().scale))),
    ("entity.scale = factors", |a| a.point(1).and_then(|to| transform(a, |local| local.scale = to.into()))),
    ("entity.world_point(local)", |a| give(frame(a)?.transform_point2(a.point(1)?))),
    ("entity.local_point(point)", |a| give(frame(a)?.inverse().transform_point2(a.point(1)?))),
    ("entity.text", |a| give(a.this()?.def().text.as_ref().map(|text| text.string.clone()))),
    ("entity.text = text", |a| {
        a.text(1).and_then(|to| a.edit(|def| def.text.get_or_insert_default().string = to.into()))
    }),
    ("entity.color", color),
    ("entity.color = color", set_color),
];

/// The call's entity, unless it is gone.
fn if_any<'a>(args: &'a Args) -> Result<Option<EntityRef<'a>>> {
    Ok(args.scene()?.entity(args.handle(0)?))
}

fn recall(args: &mut Args) -> Result<Dynamic> {
    let (StateRef(entity), name) = (args.read(0, "a state", cast)?, args.text(1)?);
    let exists = entity == GAME || args.scene()?.entity(entity).is_some();
    give(args.memory()?.get(entity, &name).filter(|_| exists).map(|value| {
        host::spend(value.bytes() / 256);
        value.to_dynamic()
    }))
}

fn keep(args: &mut Args) -> Result<Dynamic> {
    let (StateRef(entity), name) = (args.read(0, "a state", cast)?, args.text(1)?);
    if entity != GAME {
        args.scene()?.entity(entity).ok_or("the entity has been removed")?;
    }
    let value = (!args.values[2].is_unit()).then(|| Stored::new(args.values[2])).transpose()?;
    host::spend(value.as_ref().map_or(0, Stored::bytes) / 256);
    give(args.memory()?.set(entity, &name, value)?)
}

fn reparent(args: &mut Args) -> Result<Dynamic> {
    let parent = if args.values[1].is_unit() { None } else { Some(args.entity(1)?.handle()) };
    // Rhai also sets `a.parent` after `a.parent.angle = 0`.
    if parent == args.this()?.parent() {
        return give(());
    }
    let entity = args.touch()?;
    give(args.scene_mut()?.reparent(entity, parent, usize::MAX, crate::Keep::World)?)
}

fn child(args: &mut Args) -> Result<Dynamic> {
    let name = args.text(1)?;
    let mut below = args.this()?.subtree().skip(1).inspect(|_| host::spend(1));
    give(below.find(|entity| entity.name() == name.as_str()).map(|entity| entity.handle()))
}

fn remove(args: &mut Args) -> Result<Dynamic> {
    if let Some(entity) = if_any(args)?.map(|this| this.handle()) {
        args.scene_mut()?.despawn(entity)?;
    }
    give(())
}

fn spawn(args: &mut Args) -> Result<Dynamic> {
    let template = args.entity(0)?;
    let (source, count) = (template.handle(), template.subtree().count());
    let (position, angle) = (args.optional(1, Args::point)?, args.optional(2, Args::float)?);
    let place =
        position.map(|position| args.host.scene.transform_for(source, position, angle.unwrap_or(template.angle())));
    let place = place.transpose()?;
    args.host.make_room(count)?;
    host::spend(count * CHANGE);
    give(args.scene_mut()?.spawn_from(source, |def| def.transform = place.unwrap_or(def.transform.clone()))?)
}

fn set_pose(args: &mut Args, position: Vec2, angle: f32) -> Result<Dynamic> {
    let entity = args.touch()?;
    if args.scene()?.physics_root() == Some(entity) {
        return Err("the physics root is the frame of positions; set its `local_position` or `local_angle`".into());
    }
    give(args.scene_mut()?.set_pose(entity, position, angle)?)
}

fn transform(args: &mut Args, change: impl FnOnce(&mut Transform)) -> Result<Dynamic> {
    let (entity, mut transform) = (args.touch()?, args.this()?.transform());
    change(&mut transform);
    give(args.scene_mut()?.set_transform(entity, transform)?)
}

fn frame(args: &Args) -> Result<glam::Affine2> {
    args.this().map(|this| this.pose() * glam::Affine2::from_mat2(this.stretch()))
}

fn color(args: &mut Args) -> Result<Dynamic> {
    let def = args.this()?.def();
    let shown = def.sprite.as_ref().and_then(|sprite| sprite.color).or(def.text.as_ref().and_then(|text| text.color));
    give(serde_json::to_value(shown.or(def.color))?.as_str().map(String::from))
}

fn set_color(args: &mut Args) -> Result<Dynamic> {
    let value = to_json(args.values[1], 0, &mut |_| Err("an entity is no color".into()))?;
    let color: Option<Color> = serde_json::from_value(value)?;
    args.edit(|EntityDef { color: own, sprite, text, .. }| {
        *own = color;
        sprite.iter_mut().for_each(|sprite| sprite.color = color);
        text.iter_mut().for_each(|text| text.color = color);
    })
}
