//! Reads a call's arguments, and makes its result.

use std::fmt::Display;

use fulcrum2d::{BodyId, BodyMut, ColliderId, World};
use glam::{DVec2, Vec2};
use rhai::{Array, Dynamic, ImmutableString, Map};

use crate::script::host::{self, Host};
use crate::script::memory::Memory;
use crate::script::value::{JointRef, StateRef, cast, describe, number};
use crate::{Entity, EntityDef, EntityRef, Scene};

/// Why a call failed.
pub(super) struct Fault(pub String);

impl<E: Display> From<E> for Fault {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// What a change to the scene costs, in operations. It takes about as long as so many do.
pub(super) const CHANGE: usize = 20;

pub(super) struct Args<'a, 'v> {
    pub host: &'a mut Host,
    pub values: &'a mut [&'v mut Dynamic],
    pub names: &'a [&'a str],
}

impl Args<'_, '_> {
    pub fn read<T>(&self, index: usize, what: &str, convert: impl FnOnce(&Dynamic) -> Option<T>) -> Result<T> {
        let (name, value) = (self.names[index], &*self.values[index]);
        convert(value).ok_or_else(|| Fault(format!("`{name}` must be {what}, not {}", describe(value))))
    }

    /// An argument that only the longer form of a call has.
    pub fn optional<T>(&self, index: usize, read: impl FnOnce(&Self, usize) -> Result<T>) -> Result<Option<T>> {
        (index < self.values.len()).then(|| read(self, index)).transpose()
    }

    pub fn number(&self, index: usize) -> Result<f64> {
        self.read(index, "a number", number)
    }

    /// A number for the scene, which is finite and has 32 bits.
    pub fn float(&self, index: usize) -> Result<f32> {
        self.read(index, "a finite number", |value| Some(number(value)? as f32).filter(|value| value.is_finite()))
    }

    /// An angle, given in degrees, for the engine.
    pub fn radians(&self, index: usize) -> Result<f32> {
        Ok(f64::from(self.float(index)?).to_radians() as f32)
    }

    pub fn integer(&self, index: usize) -> Result<i64> {
        self.read(index, "a whole number", |value| value.as_int().ok())
    }

    pub fn flag(&self, index: usize) -> Result<bool> {
        self.read(index, "true or false", |value| value.as_bool().ok())
    }

    pub fn text(&self, index: usize) -> Result<ImmutableString> {
        self.read(index, "text", cast)
    }

    pub fn map(&self, index: usize) -> Result<Map> {
        self.read(index, "a map such as #{key: 1}", cast)
    }

    pub fn vector(&self, index: usize) -> Result<DVec2> {
        self.read(index, "a vector or an array of two numbers", vector_of)
    }

    /// A vector for the scene, which is finite and has 32 bits.
    pub fn point(&self, index: usize) -> Result<Vec2> {
        let point = self.vector(index)?.as_vec2();
        if point.is_finite() {
            Ok(point)
        } else {
            Err(Fault(format!("`{}` must be finite, not {point}", self.names[index])))
        }
    }

    /// An entity, which may be gone.
    pub fn handle(&self, index: usize) -> Result<Entity> {
        self.read(index, "an entity", cast)
    }

    pub fn entity(&self, index: usize) -> Result<EntityRef<'_>> {
        Ok(self.scene()?.entity(self.handle(index)?).ok_or("the entity has been removed")?)
    }

    /// The entity that the call is on.
    pub fn this(&self) -> Result<EntityRef<'_>> {
        self.entity(0)
    }

    pub fn scene(&self) -> Result<&Scene> {
        Ok(Some(&self.host.scene).filter(|scene| scene.is_playing()).ok_or(OUTSIDE_HOOKS)?)
    }

    pub fn scene_mut(&mut self) -> Result<&mut Scene> {
        host::spend(CHANGE);
        Ok(Some(&mut self.host.scene).filter(|scene| scene.is_playing()).ok_or(OUTSIDE_HOOKS)?)
    }

    pub fn memory(&mut self) -> Result<&mut Memory> {
        Ok(self.host.scene.memory_mut().ok_or(OUTSIDE_HOOKS)?)
    }

    pub fn world(&self) -> Result<&World> {
        Ok(self.host.scene.world().ok_or(OUTSIDE_HOOKS)?)
    }

    pub fn world_mut(&mut self) -> Result<&mut World> {
        Ok(self.scene_mut()?.world_mut().ok_or(OUTSIDE_HOOKS)?)
    }

    /// The body that the call's entity is on.
    pub fn body_id(&self) -> Result<BodyId> {
        let this = self.this()?;
        self.body_under(this).ok_or_else(|| Fault(format!("`{}` has no body that is simulated", this.name())))
    }

    /// The body that any entity is on.
    pub fn body_under(&self, entity: EntityRef) -> Option<BodyId> {
        self.host.scene.entity(entity.owner()?)?.body_id()
    }

    /// The fields that tell of a point on a collider's surface.
    pub fn surface(
        &self,
        body: BodyId,
        collider: ColliderId,
        point: Vec2,
        normal: Vec2,
    ) -> [(&'static str, Dynamic); 4] {
        [
            ("other", self.host.scene.entity_of_body(body).give()),
            ("part", self.host.scene.entity_of_collider(collider).give()),
            ("point", point.give()),
            ("normal", normal.give()),
        ]
    }

    pub fn body(&self) -> Result<fulcrum2d::Body<'_>> {
        Ok(self.world()?.body(self.body_id()?)?)
    }

    /// Acts on the body that the call's entity is on.
    pub fn push<T>(&mut self, value: T, act: fn(&mut BodyMut, T) -> fulcrum2d::Result<()>) -> Result<Dynamic> {
        let body = self.body_id()?;
        give(act(&mut self.world_mut()?.body_mut(body)?, value)?)
    }

    /// Changes the components of the call's entity.
    pub fn edit(&mut self, change: impl FnOnce(&mut EntityDef)) -> Result<Dynamic> {
        let entity = self.touch()?;
        give(self.scene_mut()?.edit(entity, change)?)
    }

    /// The call's entity, once the script has paid for a change that may reach all below it.
    pub fn touch(&self) -> Result<Entity> {
        let this = self.this()?;
        // Moving the physics root visits nothing within it.
        if self.scene()?.physics_root() != Some(this.handle()) {
            host::spend(this.subtree().map(|below| 2 + below.def().colliders.len() + below.def().joints.len()).sum());
        }
        Ok(this.handle())
    }
}

pub(super) fn vector_of(value: &Dynamic) -> Option<DVec2> {
    cast(value).or_else(|| match &value.read_lock::<Array>()?[..] {
        [x, y] => Some(DVec2::new(number(x)?, number(y)?)),
        _ => None,
    })
}

const OUTSIDE_HOOKS: &str = "the scene can be used only in hooks; move this into `fn start()`";

pub(super) fn give(value: impl Give) -> Result<Dynamic> {
    Ok(value.give())
}

/// A value that a script can be given.
pub(super) trait Give {
    fn give(self) -> Dynamic;
}

macro_rules! give_as_is {
    ($($type:ty),*) => {$(
        impl Give for $type {
            fn give(self) -> Dynamic {
                Dynamic::from(self)
            }
        }
    )*};
}

give_as_is!((), bool, i64, f64, String, DVec2, Entity, JointRef, StateRef, Dynamic);

impl Give for f32 {
    fn give(self) -> Dynamic {
        f64::from(self).give()
    }
}

impl Give for Vec2 {
    fn give(self) -> Dynamic {
        self.as_dvec2().give()
    }
}

impl<T: Give> Give for Option<T> {
    fn give(self) -> Dynamic {
        self.map_or(Dynamic::UNIT, T::give)
    }
}

impl<T: Give> Give for Vec<T> {
    fn give(self) -> Dynamic {
        host::spend(self.len());
        self.into_iter().map(T::give).collect::<Array>().into()
    }
}
