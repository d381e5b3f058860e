//! The worlds, shapes, outlines and snapshots that callers hold. They hold keys and no pointers, so a stale one can be told.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, TryLockError, TryLockResult};

use bytemuck::Zeroable;

use crate::status::{Fault, Result, Status};

/// A slot, and how often that had been filled. No key is all zero.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(C)]
pub struct Key {
    index: u32,
    generation: u32,
}

type Object = Arc<dyn Any + Send + Sync>;

struct Registry {
    slots: Vec<(u32, Option<Object>)>,
    free: Vec<u32>,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry { slots: Vec::new(), free: Vec::new() });

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn insert(object: Object) -> Key {
    let registry = &mut *registry();
    let index = registry.free.pop().unwrap_or_else(|| {
        registry.slots.push((0, None));
        registry.slots.len() as u32 - 1
    });
    let slot = &mut registry.slots[index as usize];
    *slot = (slot.0 + 1, Some(object));
    Key { index, generation: slot.0 }
}

/// A thing that callers can hold.
pub trait Held: Any + Send + Sync {
    /// What to say of a key that names none.
    const STALE: &str;
}

fn find(key: Key) -> Option<Object> {
    registry().slots.get(key.index as usize).filter(|slot| slot.0 == key.generation)?.1.clone()
}

#[inline(never)]
pub fn get<T: Held>(key: Key) -> Result<Arc<T>> {
    find(key).and_then(|object| object.downcast().ok()).ok_or_else(|| Fault::new(Status::StaleId, T::STALE))
}

/// Makes a key stale. The thing itself lasts until the calls that are using it have ended.
pub fn remove<T: Held>(key: Key) -> Result<Arc<T>> {
    let (object, registry) = (get::<T>(key)?, &mut *registry());
    let slot = &mut registry.slots[key.index as usize];
    // Another thread may have got here first. A slot whose generations are used up is retired.
    if slot.0 == key.generation && slot.1.take().is_some() && key.generation < u32::MAX {
        registry.free.push(key.index);
    }
    Ok(object)
}

/// Something that can be changed. Nothing ever waits for it, so a callback that calls back in gets an error and does not hang.
pub struct Guarded<T>(RwLock<T>);

fn taken<G>(attempt: TryLockResult<G>) -> Result<G> {
    attempt.map_err(|error| match error {
        TryLockError::WouldBlock => {
            Fault::new(Status::Busy, "it is in use, by another thread or by the call that is calling back")
        }
        TryLockError::Poisoned(_) => Fault::new(Status::Internal, "an earlier call has panicked in it"),
    })
}

impl<T> Guarded<T> {
    pub fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    #[inline(never)]
    pub fn read(&self) -> Result<std::sync::RwLockReadGuard<'_, T>> {
        taken(self.0.try_read())
    }

    #[inline(never)]
    pub fn write(&self) -> Result<std::sync::RwLockWriteGuard<'_, T>> {
        taken(self.0.try_write())
    }
}
