//! What an instance changes of its prefab: a merge patch, as in RFC 7386, that can also reach into lists.

use serde::{Deserialize, Serialize};

use super::data::{Map, Value};

/// The key under which a patch adds to a list.
const APPEND: &str = "+";
/// A patch for one of these is for a list, even where there is none.
const LISTS: [&str; 5] = ["children", "colliders", "joints", "sounds", "animations"];

/// Keys to change in a prefab. Maps merge, and `null` gives a key its default. In a list, a map picks items by their
/// place, from 0, and children by their name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Overrides(Map);

impl Overrides {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What turns the entity `old` into `new`.
    pub(super) fn between(old: &Value, new: &Value) -> Self {
        match difference("", old, new) {
            Some(Value::Map(map)) => Self(map),
            _ => Self::default(),
        }
    }

    /// Changes an entity, and returns the ways to what it does not have.
    pub(super) fn apply(&self, entity: &mut Value) -> Vec<String> {
        let mut missed = Vec::new();
        merge(entity, &self.0, "", &mut missed);
        missed
    }

    /// Lends out each value that is the path of a file.
    pub(super) fn for_each_path(&mut self, visit: &mut dyn FnMut(&mut String)) {
        self.0.iter_mut().for_each(|(key, value)| paths(key, value, visit));
    }
}

fn paths(key: &str, value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        _ if key == "properties" => {}
        Value::Text(path) if ["image", "script", "file", "prefab"].contains(&key) => visit(path),
        Value::List(items) => items.iter_mut().for_each(|item| paths("", item, visit)),
        Value::Map(map) => map.iter_mut().for_each(|(key, value)| paths(key, value, visit)),
        _ => {}
    }
}

/// What a patch calls each of some children: its name, with `#2` for the second of that name, or else its place.
pub(super) fn child_keys<'a>(names: impl Iterator<Item = Option<&'a str>>) -> Vec<String> {
    let mut counts = std::collections::BTreeMap::new();
    let key = |(index, name): (usize, Option<&'a str>)| match name.map(|name| (name, counts.entry(name).or_insert(0))) {
        Some((name, count)) => {
            *count += 1;
            if *count == 1 { name.into() } else { format!("{name}#{count}") }
        }
        None => index.to_string(),
    };
    names.enumerate().map(key).collect()
}

fn item_keys(list: &str, items: &[Value]) -> Vec<String> {
    child_keys(items.iter().map(|item| item.get("name").filter(|_| list == "children").and_then(Value::text)))
}

/// `way` leads to `old`, and ends in its key.
fn merge(old: &mut Value, patch: &Map, way: &str, missed: &mut Vec<String>) {
    let list = way.rsplit('/').next().unwrap_or(way);
    if *old == Value::Null && LISTS.contains(&list) && !way.contains("/properties/") {
        *old = Value::List(Vec::new());
    }
    let change = |slot: &mut Value, key: &str, new: &Value, missed: &mut Vec<String>| match new {
        Value::Map(inner) => merge(slot, inner, &format!("{way}/{key}"), missed),
        _ => slot.clone_from(new),
    };
    if let Value::List(items) = old {
        let keys = item_keys(list, items);
        for (key, new) in patch {
            match keys.iter().position(|known| known == key) {
                Some(index) => change(&mut items[index], key, new, missed),
                None if key == APPEND => items.extend_from_slice(new.items()),
                None if *new == Value::Null => {}
                None => missed.push(format!("{way}/{key}")[1..].into()),
            }
        }
        return items.retain(|item| *item != Value::Null);
    }
    let mut map = if let Value::Map(map) = std::mem::take(old) { map } else { Map::new() };
    for (key, new) in patch {
        match new {
            Value::Null => drop(map.shift_remove(key)),
            _ => change(map.entry(key.clone()).or_default(), key, new, &mut *missed),
        }
    }
    *old = Value::Map(map);
}

/// The patch for the value of `key`, unless it needs none.
fn difference(key: &str, old: &Value, new: &Value) -> Option<Value> {
    let entries = |keys: Vec<String>, items: &[Value]| keys.into_iter().zip(items.iter().cloned()).collect::<Map>();
    let changes = |old: &Map, new: &Map| -> Map {
        let changed = new.iter().filter_map(|(key, value)| {
            Some((key.clone(), old.get(key).map_or(Some(value.clone()), |old| difference(key, old, value))?))
        });
        changed.chain(old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key.clone(), Value::Null))).collect()
    };
    Some(match (old, new) {
        _ if old == new => return None,
        (Value::Map(old), Value::Map(new)) => Value::Map(changes(old, new)),
        (Value::List(before), Value::List(after)) if LISTS.contains(&key) => {
            let known = entries(item_keys(key, before), before);
            let (kept, added): (Map, Map) =
                entries(item_keys(key, after), after).into_iter().partition(|(key, _)| known.contains_key(key));
            let mut patch = changes(&known, &kept);
            patch.extend((!added.is_empty()).then(|| (APPEND.into(), Value::List(added.into_values().collect()))));
            // A new order, or a `null` that is meant as a value, can only be given with the whole list.
            let mut tried = old.clone();
            merge(&mut tried, &patch, &format!("/{key}"), &mut Vec::new());
            if tried == *new { Value::Map(patch) } else { new.clone() }
        }
        _ => new.clone(),
    })
}
