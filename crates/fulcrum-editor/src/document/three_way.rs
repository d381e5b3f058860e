//! Making, in one value, the change that was made to another like it.

use fulcrum_scene::catalog::{Table, Value};
use fulcrum_scene::{Entity, EntityDef};

use super::{Editing, Refusal, Result};

/// Changes `value` as `before` was changed into `after`. A change within a part that it lacks is passed over.
pub(super) fn follow(value: &mut Value, before: &Value, after: &Value) {
    match (value, before, after) {
        _ if before == after => {}
        (Value::Map(own), Value::Map(before), Value::Map(after)) => {
            own.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
            for (key, new) in after.iter().filter(|(key, new)| before.get(*key) != Some(new)) {
                match (own.get_mut(key), before.get(key)) {
                    (Some(own), Some(old)) => follow(own, old, new),
                    // It has that component already, or is without the one that was changed.
                    (Some(Value::Map(_)), None) | (None, Some(Value::Map(_))) => {}
                    _ => drop(own.insert(key.clone(), new.clone())),
                }
            }
        }
        (Value::List(own), Value::List(before), Value::List(after)) => {
            let same = before.iter().zip(after).take_while(|(old, new)| old == new).count();
            if before.len() == after.len() {
                own.iter_mut().zip(before.iter().zip(after)).for_each(|(own, (old, new))| follow(own, old, new));
            } else if same == before.len() {
                own.extend_from_slice(&after[same..]);
            } else if before[same + 1..] != after[same..] {
                own.clone_from(after);
            } else if same < own.len() {
                own.remove(same);
            }
        }
        (value, ..) => value.clone_from(after),
    }
}

impl Editing<'_> {
    /// Makes in an entity the change that was made to some components.
    pub(super) fn repeat_change(&mut self, entity: Entity, before: &Value, after: &Value) -> Result {
        let mut value = Table::values_of(&self.entity(entity)?.to_def());
        follow(&mut value, before, after);
        self.set_def(entity, value.to().map_err(|error| Refusal::new(error.to_string()))?)
    }

    /// Gives the rest of the selection the value that `entity` has at `path`.
    pub fn share(&mut self, entity: Entity, path: &[String]) -> Result {
        let after = Table::values_of(&self.entity(entity)?.to_def());
        let mut before = after.clone();
        // No key has this value, so all of the one at `path` counts as changed.
        before.put(path, Value::Number(f64::NAN));
        Vec::from_iter(self.selection.iter())
            .into_iter()
            .try_for_each(|other| self.repeat_change(other, &before, &after))
    }

    /// Replaces an entity's components, and makes the same change in the rest of the selection, but for the id.
    pub fn set_def_of_selection(&mut self, entity: Entity, def: EntityDef) -> Result {
        let others: Vec<Entity> = self.selection.iter().filter(|&other| other != entity).collect();
        if others.is_empty() {
            return self.set_def(entity, def);
        }
        let [before, after] =
            [self.entity(entity)?.to_def(), def.clone()].map(|def| Table::values_of(&def.id(None::<String>)));
        self.set_def(entity, def)?;
        others.into_iter().try_for_each(|other| self.repeat_change(other, &before, &after))
    }
}
