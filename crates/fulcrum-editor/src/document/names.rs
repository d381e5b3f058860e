//! Names and ids for new things.

use fulcrum_scene::Scene;
use rustc_hash::{FxHashMap, FxHashSet};

/// Hands out names that no entity has.
pub struct Names {
    taken: FxHashSet<String>,
    /// The number to try next after each stem, so that many copies need no long search.
    next: FxHashMap<String, u64>,
}

impl Names {
    pub fn of(scene: &Scene) -> Self {
        Self { taken: scene.entities().map(|entity| entity.name().into_owned()).collect(), next: FxHashMap::default() }
    }

    /// `wish` if it is free, and else the same with another number at its end.
    pub fn take(&mut self, wish: &str) -> String {
        let stem = wish.rsplit_once(' ').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(wish, |(stem, _)| stem);
        let next = self.next.entry(stem.into()).or_insert(2);
        let mut name = wish.to_owned();
        while !self.taken.insert(name.clone()) {
            name = format!("{stem} {next}");
            *next += 1;
        }
        name
    }
}

pub fn fresh_name(scene: &Scene, wish: &str) -> String {
    Names::of(scene).take(wish)
}

/// An id, made from a name, that no entity and no joint has.
pub fn fresh_id(scene: &Scene, name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = if words.is_empty() { "entity".into() } else { words.join("_").to_lowercase() };
    let (mut id, mut number) = (stem.clone(), 1);
    while scene.find(&id).is_some() || scene.find_joint(&id).is_some() {
        number += 1;
        id = format!("{stem}_{number}");
    }
    id
}
