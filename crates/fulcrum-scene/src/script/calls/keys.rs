//! Calls that take the keys of the scene file, and so reach every component.

use std::collections::BTreeSet;

use rhai::Dynamic;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::args::{Args, CHANGE, Fault, Result, give};
use crate::script::host;
use crate::script::value::{from_data, to_json};
use crate::{Entity, EntityDef, catalog};

/// What going through the file's form costs, in operations.
const TRANSLATION: usize = 100;

/// Runs a call with a map argument as a scene file would have it. An entity in it becomes its id. One that has none is
/// given one, and keeps that only if the call succeeds.
pub(super) fn with_keys(
    args: &mut Args,
    index: usize,
    call: impl FnOnce(&mut Args, Value) -> Result<Dynamic>,
) -> Result<Dynamic> {
    let keys = Dynamic::from(args.map(index)?);
    let (scene, mut named) = (args.scene_mut()?, Vec::new());
    let mut id_of = |entity: Entity| {
        let view = scene.entity(entity).ok_or("the entity has been removed")?;
        let label = view.label().into_owned();
        if view.id().is_none() {
            scene.set_unused_id(entity, Some(label.clone()));
            named.push(entity);
        }
        Ok(label)
    };
    let result = to_json(&keys, 0, &mut id_of).map_err(Fault).and_then(|mut keys| {
        host::spend(TRANSLATION + size(&keys));
        as_bits(&mut keys);
        call(args, keys)
    });
    if result.is_err() {
        named.into_iter().for_each(|entity| args.host.scene.set_unused_id(entity, None));
    }
    result
}

/// A script's whole numbers have a sign, so a filter's highest bit comes as one that is negative.
fn as_bits(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(as_bits),
        Value::Object(map) => {
            for (key, value) in map.iter_mut().filter(|(key, _)| *key != "properties") {
                match value.as_i64().filter(|_| ["mask", "category"].contains(&key.as_str())) {
                    Some(bits) => *value = bits.cast_unsigned().into(),
                    None => as_bits(value),
                }
            }
        }
        _ => {}
    }
}

fn size(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(map) => map.values().map(size).sum(),
        _ => 1,
    }
}

/// `old` with some keys changed.
pub(super) fn patched<T: Serialize + DeserializeOwned>(old: &T, keys: Value) -> Result<T> {
    let mut value = serde_json::to_value(old)?;
    host::spend(size(&value));
    merge(&mut value, keys);
    Ok(serde_json::from_value(value)?)
}

/// Maps merge, null takes a key out, and anything else replaces.
fn merge(old: &mut Value, new: Value) {
    let Value::Object(keys) = new else { return *old = new };
    let mut merged = if let Value::Object(map) = old.take() { map } else { Default::default() };
    for (key, value) in keys {
        match value {
            Value::Null => drop(merged.remove(&key)),
            value => merge(merged.entry(key).or_insert(Value::Null), value),
        }
    }
    *old = merged.into();
}

/// Naming a file would have it read.
fn refuse_new_files(old: &EntityDef, new: &EntityDef) -> Result<()> {
    let paths = |def: &EntityDef| {
        let (mut paths, mut named) =
            (BTreeSet::new(), EntityDef::default().sprite(def.sprite.clone()).sounds(def.sounds.clone()));
        (named.prefab, named.instance_of) = (def.prefab.clone(), def.instance_of.clone());
        named.for_each_path(&mut |path| _ = paths.insert(path.clone()));
        paths
    };
    if (new.script.is_some() && new.script != old.script) || !paths(new).is_subset(&paths(old)) {
        return Err(
            "a script cannot give `script`, `image` or another file; spawn from a template that has them".into()
        );
    }
    Ok(())
}

/// What lies at a path such as `colliders.0.friction`, among keys whose defaults are filled in.
pub(super) fn get(keys: &catalog::Value, path: &str) -> Result<Dynamic> {
    host::spend(TRANSLATION);
    let path: Vec<String> = path.split(['.', '/']).map(String::from).collect();
    give(keys.at(&path).map(from_data))
}

pub(super) fn set(args: &mut Args, keys: Value) -> Result<Dynamic> {
    if keys.get("children").is_some() {
        return Err("`children` cannot be set; use `create(keys, parent)`".into());
    }
    let (old, sets_properties) = (args.this()?.to_def(), keys.get("properties").is_some());
    let mut new = patched(&old, keys)?;
    refuse_new_files(&old, &new)?;
    if !sets_properties {
        // On the way here they lost their order.
        new.properties = old.properties;
    } else if serde_json::to_vec(&new.properties)?.len() > crate::script::limit::ENTITY_STATE_BYTES {
        return Err("the properties would be larger than an entity's state may be".into());
    }
    args.edit(|def| *def = new)
}

pub(super) fn create(args: &mut Args, keys: Value) -> Result<Dynamic> {
    let parent = args.optional(1, Args::handle)?.or(args.scene()?.physics_root());
    let def: EntityDef = serde_json::from_value(keys)?;
    let (mut open, mut count) = (vec![&def], 0);
    while let Some(def) = open.pop() {
        refuse_new_files(&EntityDef::default(), def)?;
        open.extend(&def.children);
        count += 1;
    }
    args.host.make_room(count)?;
    host::spend(count * CHANGE);
    give(args.scene_mut()?.spawn(&def, parent)?)
}
