//! Users' own components, of any Rust type.

use std::any::TypeId;
use std::collections::BTreeMap;

use crate::Entity;

/// A type that can be attached to an entity. It is cloned for play, stop and snapshots.
pub trait Component: Clone + Send + Sync + 'static {}

impl<T: Clone + Send + Sync + 'static> Component for T {}

/// Copies of the components of some entities.
#[derive(Clone, Default)]
pub(crate) struct Copies {
    rows: Vec<(Entity, hecs::BuiltEntityClone)>,
    /// They go along, for a scene that has never seen these types.
    copiers: Copiers,
}

impl Copies {
    pub fn renamed(&self, rename: impl Fn(Entity) -> Entity) -> Self {
        let rows = self.rows.iter().map(|(entity, components)| (rename(*entity), components.clone()));
        Self { rows: rows.collect(), copiers: self.copiers.clone() }
    }
}

/// How to clone each type out of a row.
type Copiers = BTreeMap<TypeId, fn(hecs::EntityRef, &mut hecs::EntityBuilderClone)>;

/// Only entities that have such components take up room here, so only they cost a snapshot anything.
#[derive(Default)]
pub(crate) struct Extras {
    world: hecs::World,
    rows: BTreeMap<Entity, hecs::Entity>,
    copiers: Copiers,
}

impl Extras {
    pub fn get<T: Component>(&self, entity: Entity) -> Option<hecs::Ref<'_, T>> {
        self.world.get::<&T>(*self.rows.get(&entity)?).ok()
    }

    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.world.query_one_mut::<&mut T>(*self.rows.get(&entity)?).ok()
    }

    pub fn holders<T: Component>(&self) -> impl Iterator<Item = Entity> {
        self.rows.iter().filter(|&(_, &row)| self.world.satisfies::<&T>(row)).map(|(&entity, _)| entity)
    }

    pub fn insert<T: Component>(&mut self, entity: Entity, component: T) {
        self.copiers.insert(TypeId::of::<T>(), |row, copy| {
            if let Some(component) = row.get::<&T>() {
                copy.add(T::clone(&component));
            }
        });
        let row = *self.rows.entry(entity).or_insert_with(|| self.world.spawn(()));
        self.world.insert_one(row, component).expect("each row is in the world");
    }

    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        self.world.remove_one(*self.rows.get(&entity)?).ok()
    }

    /// Copies the components of the first of each pair, to be [put](Extras::put) on the second.
    pub fn copy(&self, pairs: impl Iterator<Item = (Entity, Entity)>) -> Copies {
        let copy = |(from, to)| {
            let row = self.world.entity(*self.rows.get(&from)?).ok()?;
            let mut copy = hecs::EntityBuilderClone::new();
            self.copiers.values().for_each(|copier| copier(row, &mut copy));
            Some((to, copy.build()))
        };
        Copies { rows: pairs.filter_map(copy).collect(), copiers: self.copiers.clone() }
    }

    pub fn copy_all(&self) -> Copies {
        self.copy(self.rows.keys().map(|&entity| (entity, entity)))
    }

    /// What a copy takes, if the components are small and own nothing.
    pub fn estimated_bytes(&self) -> usize {
        self.rows.len() * 256
    }

    pub fn retain(&mut self, keep: impl Fn(Entity) -> bool) {
        let gone: Vec<Entity> = self.rows.keys().copied().filter(|&entity| !keep(entity)).collect();
        gone.into_iter().for_each(|entity| self.forget(entity));
    }

    pub fn put(&mut self, copies: &Copies) {
        self.copiers.extend(&copies.copiers);
        for (entity, components) in &copies.rows {
            self.forget(*entity);
            self.rows.insert(*entity, self.world.spawn(components));
        }
    }

    pub fn forget(&mut self, entity: Entity) {
        if let Some(row) = self.rows.remove(&entity) {
            self.world.despawn(row).expect("each row is in the world");
        }
    }

    pub fn reset(&mut self, copies: &Copies) {
        self.world.clear();
        self.rows.clear();
        self.put(copies);
    }
}
