//! Which rows are marked as invalid. Only those in view are checked, and each once for every change to the scene.

use fulcrum_scene::{Entity, EntityRef, Scene};
use rustc_hash::FxHashMap;

/// How many entities of a folded branch are checked for its row.
const MAX_FOLDED: usize = 200;

#[derive(Default)]
pub struct Faults {
    known: FxHashMap<(Entity, bool), Option<String>>,
    revision: u64,
    is_playing: bool,
}

impl Faults {
    pub fn refresh(&mut self, scene: &Scene) {
        if (self.revision, self.is_playing) != (scene.revision(), scene.is_playing()) {
            *self = Self { revision: scene.revision(), is_playing: scene.is_playing(), ..Self::default() };
        }
    }

    /// What is wrong with an entity or, if it is folded, with one below it. A scene that plays has no faults.
    pub fn of(&mut self, entity: EntityRef, is_folded: bool) -> Option<&str> {
        let find = || {
            let mut parts = entity.subtree().take(if is_folded { MAX_FOLDED } else { 1 }).filter(|_| !self.is_playing);
            parts.find_map(|part| {
                Some(format!("{}: {}", part.name(), part.problems().first()?.cause().replace('`', "")))
            })
        };
        self.known.entry((entity.handle(), is_folded)).or_insert_with(find).as_deref()
    }
}
