//! Calls on no entity: input, time, chance and the world's settings.

use fulcrum2d::DebugFlags;
use rhai::Dynamic;
use serde_json::json;

use super::Call;
use super::args::{Args, Result, give};
use crate::script::host;
use crate::script::value::from_property;
use crate::{Controls, Entity, Key, Properties, WorldSettings};

pub(super) const CALLS: &[Call] = &[
    ("key_down(key)", |a| give(key(a, 0, Controls::is_down)?)),
    ("key_pressed(key)", |a| give(key(a, 0, Controls::was_pressed)?)),
    ("key_released(key)", |a| give(key(a, 0, Controls::was_released)?)),
    ("key_axis(negative, positive)", |a| {
        give(f64::from(key(a, 1, Controls::is_down)?) - f64::from(key(a, 0, Controls::is_down)?))
    }),
    ("pointer()", |a| {
        let scene = a.scene()?;
        give(scene.physics_to_world().inverse().transform_point2(scene.controls().pointer()))
    }),
    ("scene_pointer()", |a| give(a.scene()?.controls().pointer())),
    ("steps()", |a| give(a.scene()?.steps() as i64)),
    ("time()", |a| give(a.scene().map(|scene| scene.steps() as f64 / f64::from(scene.world_settings().rate))?)),
    ("random()", |a| give(a.memory()?.random())),
    ("random(low, high)", |a| {
        let (low, high) = (a.number(0)?, a.number(1)?);
        give(low + (high - low) * a.memory()?.random())
    }),
    ("random_int(low, high)", random_int),
    ("find(id)", |a| give(a.scene()?.find(&a.text(0)?))),
    ("find_all(name)", find_all),
    ("shift_origin(point)", |a| {
        let origin = a.point(0)?;
        host::spend(2 * a.scene()?.len());
        give(a.scene_mut()?.shift_origin(origin)?)
    }),
    ("gravity()", |a| give(a.world()?.gravity())),
    ("gravity_at(point)", |a| give(a.world()?.gravity_at(a.point(0)?)?)),
    ("set_gravity(acceleration)", |a| {
        let gravity = a.point(0)?;
        change_settings(a, |settings| settings.gravity = Some(gravity.into()))
    }),
    ("world_property(name)", |a| property(a, Some(&a.scene()?.world_settings().properties), 0)),
    ("world_property(name, fallback)", |a| property(a, Some(&a.scene()?.world_settings().properties), 0)),
    ("debug_shows(flag)", |a| give(a.scene()?.world_settings().debug.contains(flags(&[&a.text(0)?])?))),
    ("set_debug(flag, shown)", set_debug),
];

fn key(args: &mut Args, index: usize, test: fn(&Controls, Key) -> bool) -> Result<bool> {
    let (controls, key) = (args.scene()?.controls(), Key::parse(&args.text(index)?)?);
    let known = &mut args.host.scene.library_mut().keys_read;
    known.extend(Some(key).filter(|key| !known.contains(key)));
    Ok(test(&controls, key))
}

fn random_int(args: &mut Args) -> Result<Dynamic> {
    let (low, high) = (args.integer(0)?, args.integer(1)?);
    if low > high {
        return Err("`low` is above `high`".into());
    }
    let offset = (u128::from(args.memory()?.random_bits()) * (u128::from(high.abs_diff(low)) + 1)) >> 64;
    give(low.wrapping_add_unsigned(offset as u64))
}

fn find_all(args: &mut Args) -> Result<Dynamic> {
    let (scene, name) = (args.scene()?, args.text(0)?);
    host::spend(scene.len() / 4);
    let named = scene.entities().filter(|entity| entity.def().name.as_deref().or(entity.id()) == Some(&name));
    give(Vec::from_iter(named.filter(|entity| entity.is_active()).map(|entity| entity.handle())))
}

/// The property that the argument at `index` names, or else the argument after that.
pub(super) fn property(args: &Args, properties: Option<&Properties>, index: usize) -> Result<Dynamic> {
    let name = args.text(index)?;
    let found = properties.and_then(|properties| properties.get(&name)).map(from_property);
    give(found.or_else(|| args.values.get(index + 1).map(|fallback| Dynamic::clone(fallback))))
}

pub(super) fn oldest_first(entities: impl Iterator<Item = Entity>) -> Vec<Entity> {
    entities.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn change_settings(args: &mut Args, change: impl FnOnce(&mut WorldSettings)) -> Result<Dynamic> {
    let scene = args.scene_mut()?;
    let mut settings = scene.world_settings().clone();
    change(&mut settings);
    if settings != *scene.world_settings() {
        host::spend(1000);
        scene.set_world_settings(settings)?;
    }
    give(())
}

/// The flags with the names that the scene file has for them.
fn flags(names: &[&str]) -> Result<DebugFlags> {
    Ok(serde_json::from_value::<WorldSettings>(json!({ "debug": names }))?.debug)
}

fn set_debug(args: &mut Args) -> Result<Dynamic> {
    let (flag, shown) = (flags(&[&args.text(0)?])?, args.flag(1)?);
    // The engine's flags can only be added to, so the others are picked out by name.
    let mut names: Vec<String> = match serde_json::to_value(args.scene()?.world_settings())?.get_mut("debug") {
        Some(names) => serde_json::from_value(names.take())?,
        None => Vec::new(),
    };
    names.retain(|name| flags(&[name]).is_ok_and(|other| !flag.contains(other)));
    let others = flags(&Vec::from_iter(names.iter().map(String::as_str)))?;
    change_settings(args, |settings| settings.debug = if shown { others | flag } else { others })
}
