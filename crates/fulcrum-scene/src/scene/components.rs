//! Components by type: those of the file, and users' own.

use std::any::{Any, TypeId};
use std::ops::Deref;

use super::Scene;
use crate::error::Result;
use crate::{
    Body, Camera, Character, Collider, Component, Entity, EntityDef, Explosion, Joint, PhysicsRoot, Properties, Script,
    Sprite, Text, Transform,
};

/// Lists the fields of an [`EntityDef`] that are components: those that it may lack, and those
/// that it always has, if only empty.
macro_rules! built_in {
    (optional { $($optional:ident: $Optional:ty,)* } always { $($always:ident: $Always:ty,)* }) => {
        fn is_built_in<T: 'static>() -> bool {
            [$(TypeId::of::<$Optional>(),)* $(TypeId::of::<$Always>(),)*].contains(&TypeId::of::<T>())
        }

        fn read<T: 'static>(def: &EntityDef) -> Option<&T> {
            None$(.or_else(|| (def.$optional.as_ref()? as &dyn Any).downcast_ref()))*
                $(.or_else(|| (&def.$always as &dyn Any).downcast_ref()))*
        }

        /// Swaps `value` with the component of its type.
        fn swap<T: 'static>(def: &mut EntityDef, value: &mut Option<T>) {
            let value: &mut dyn Any = value;
            $(if let Some(value) = value.downcast_mut::<Option<$Optional>>() {
                std::mem::swap(value, &mut def.$optional);
            })*
            $(if let Some(value) = value.downcast_mut::<Option<$Always>>() {
                *value = Some(std::mem::replace(&mut def.$always, value.take().unwrap_or_default()));
            })*
        }
    };
}

built_in! {
    optional {
        physics_root: PhysicsRoot,
        body: Body,
        character: Character,
        explosion: Explosion,
        sprite: Sprite,
        text: Text,
        camera: Camera,
        script: Script,
    }
    always {
        transform: Transform,
        colliders: Vec<Collider>,
        joints: Vec<Joint>,
        properties: Properties,
    }
}

enum Guard<'a, T: Component> {
    Stored(&'a T),
    Live(T),
    Extra(hecs::Ref<'a, T>),
}

impl<T: Component> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Stored(component) => component,
            Self::Live(component) => component,
            Self::Extra(component) => component,
        }
    }
}

impl Scene {
    /// An entity's component of some type, as it is now.
    ///
    /// The built-in ones are [`Transform`], [`Body`], `Vec<`[`Collider`]`>`, `Vec<`[`Joint`]`>`,
    /// [`Character`], [`Explosion`], [`Sprite`], [`Text`], [`Camera`], [`Script`], [`PhysicsRoot`]
    /// and [`Properties`]. Any other type is one of your own.
    pub fn get<T: Component>(&self, entity: Entity) -> Option<impl Deref<Target = T>> {
        let view = self.entity(entity)?;
        if !is_built_in::<T>() {
            return self.extras.get(entity).map(Guard::Extra);
        }
        if self.is_playing() && [TypeId::of::<Transform>(), TypeId::of::<Body>()].contains(&TypeId::of::<T>()) {
            return read::<T>(&view.to_def()).cloned().map(Guard::Live);
        }
        read(view.def()).map(Guard::Stored)
    }

    /// One of your own components, for changing. Built-in ones have to be checked, and so are
    /// changed through [`Scene::insert`] or [`Scene::edit`]; for them this gives `None`.
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.extras.get_mut(entity)
    }

    /// Adds or replaces a component.
    pub fn insert<T: Component>(&mut self, entity: Entity, component: T) -> Result<()> {
        if is_built_in::<T>() {
            return self.edit(entity, |def| swap(def, &mut Some(component)));
        }
        self.extras.insert(self.tree.find(entity)?.entity, component);
        Ok(())
    }

    /// Takes a component off. A transform, a list or the properties go back to their default.
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Result<Option<T>> {
        if !is_built_in::<T>() {
            return Ok(self.extras.remove(self.tree.find(entity)?.entity));
        }
        let mut component = None;
        self.edit(entity, |def| swap(def, &mut component))?;
        Ok(component)
    }

    /// The entities that have a component of some type, oldest first.
    pub fn with<T: Component>(&self) -> Vec<Entity> {
        if !is_built_in::<T>() {
            return self.extras.holders::<T>().collect();
        }
        let holders = self.entities().filter(|entity| read::<T>(entity.def()).is_some());
        let mut holders: Vec<Entity> = holders.map(|entity| entity.handle()).collect();
        holders.sort_unstable();
        holders
    }
}
