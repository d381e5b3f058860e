//! Which entities are selected.

use std::sync::Arc;

use fulcrum_scene::{Entity, EntityRef, Scene};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Entities in the order in which they were selected. Clones share their memory.
#[derive(Clone, Debug, Default)]
pub struct Selection(Arc<IndexSet<Entity, FxBuildHasher>>);

impl Selection {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, entity: Entity) -> bool {
        self.0.contains(&entity)
    }

    pub fn iter(&self) -> impl Iterator<Item = Entity> {
        self.0.iter().copied()
    }

    /// The one that was selected last, which the inspector shows.
    pub fn primary(&self) -> Option<Entity> {
        self.0.last().copied()
    }

    /// The selected entity, if there is exactly one.
    pub fn single(&self) -> Option<Entity> {
        self.primary().filter(|_| self.len() == 1)
    }

    /// Whether the entity, or one above it, is selected.
    pub fn covers(&self, scene: &Scene, entity: Entity) -> bool {
        std::iter::successors(Some(entity), |&entity| scene.entity(entity)?.parent())
            .any(|entity| self.contains(entity))
    }

    /// The selected entities that lie below no other selected one, in file order.
    pub fn tops(&self, scene: &Scene) -> Vec<Entity> {
        let is_top = |entity: &EntityRef| {
            self.contains(entity.handle()) && !entity.parent().is_some_and(|parent| self.covers(scene, parent))
        };
        scene.entities().filter(is_top).map(EntityRef::handle).collect()
    }

    /// Whether the two are clones of each other, which is quicker to tell than equality.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn with(&self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.iter().chain(entities).collect()
    }

    pub fn toggled(&self, entity: Entity) -> Self {
        if self.contains(entity) { self.iter().filter(|&other| other != entity).collect() } else { self.with([entity]) }
    }

    /// Forgets the entities that are gone.
    pub(super) fn prune(&mut self, scene: &Scene) {
        let exists = |&entity: &Entity| scene.entity(entity).is_some();
        if !self.0.iter().all(exists) {
            Arc::make_mut(&mut self.0).retain(exists);
        }
    }
}

impl FromIterator<Entity> for Selection {
    fn from_iter<I: IntoIterator<Item = Entity>>(entities: I) -> Self {
        Self(Arc::new(entities.into_iter().collect()))
    }
}
