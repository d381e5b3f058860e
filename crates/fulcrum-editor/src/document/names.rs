//! Names and ids for new things.

use fulcrum_scene::Scene;
use rustc_hash::FxHashSet;

/// `wish` if no entity has that name, and else the same with a number at its end.
pub fn fresh_name(scene: &Scene, wish: &str) -> String {
    let taken: FxHashSet<_> = scene.entities().map(|entity| entity.name()).collect();
    let mut names = std::iter::once(wish.into()).chain((2..).map(|number| format!("{wish} {number}")));
    names.find(|name: &String| !taken.contains(name.as_str())).unwrap_or_default()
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
