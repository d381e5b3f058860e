//! Which entities the hierarchy lists.

use fulcrum_scene::{Entity, EntityRef, Scene};
use rustc_hash::FxHashSet;

/// An entity with more children than this starts folded.
const MANY_CHILDREN: usize = 50;

#[derive(Default)]
pub struct Rows {
    pub search: String,
    /// The entities whose fold is the opposite of what it starts as.
    flipped: FxHashSet<Entity>,
    rows: Vec<Entity>,
    /// The scene's revision and the search that `rows` is for.
    known: Option<(u64, String)>,
}

impl Rows {
    /// From top to bottom. A search lists what matches, with all above it.
    pub fn refresh(&mut self, scene: &Scene) {
        let wanted = self.search.trim().to_lowercase();
        if self.known.as_ref().is_some_and(|known| known.0 == scene.revision() && known.1 == wanted) {
            return;
        }
        self.rows.clear();
        // While searching, the entities above the present one that are not listed yet.
        let mut above: Vec<(usize, Entity)> = Vec::new();
        let mut folded_at = usize::MAX;
        for entity in scene.entities() {
            let depth = entity.depth();
            if !wanted.is_empty() {
                above.retain(|&(other, _)| other < depth);
                above.push((depth, entity.handle()));
                let texts = [Some(&*entity.name()), entity.id()].map(|text| text.map(str::to_lowercase));
                if texts.into_iter().flatten().any(|text| text.contains(&wanted)) {
                    self.rows.extend(above.drain(..).map(|(_, entity)| entity));
                }
            } else if depth <= folded_at {
                self.rows.push(entity.handle());
                folded_at = if self.is_folded(entity) { depth } else { usize::MAX };
            }
        }
        self.known = Some((scene.revision(), wanted));
    }

    pub fn all(&self) -> &[Entity] {
        &self.rows
    }

    pub fn position(&self, entity: Entity) -> Option<usize> {
        self.rows.iter().position(|&row| row == entity)
    }

    pub fn is_folded(&self, entity: EntityRef) -> bool {
        let children = entity.children().len();
        children > 0 && (children > MANY_CHILDREN) != self.flipped.contains(&entity.handle())
    }

    pub fn flip(&mut self, entity: Entity) {
        if !self.flipped.remove(&entity) {
            self.flipped.insert(entity);
        }
        self.known = None;
    }

    /// Unfolds all that is above an entity.
    pub fn reveal(&mut self, scene: &Scene, entity: Entity) {
        let parent = |entity: &EntityRef| scene.entity(entity.parent()?);
        for above in std::iter::successors(scene.entity(entity), parent).skip(1) {
            if self.is_folded(above) {
                self.flip(above.handle());
            }
        }
    }
}
