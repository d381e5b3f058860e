//! Generational handles and the slots that they name.

use std::ops::{Index, IndexMut};

/// A slot and the generation that it had when the handle was made. Live generations are odd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Handle {
    pub index: u32,
    generation: u32,
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        ///
        /// Once its object is removed, a handle never resolves again, even if the storage is
        /// reused. It has meaning only in the world that made it.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) Handle);

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({}v{})", stringify!($name), self.0.index, self.0.generation / 2)
            }
        }
    )*};
}

handles! {
    /// Names a body.
    BodyId,
    /// Names a collider.
    ColliderId,
    /// Names a joint.
    JointId,
}

/// Values at indices that never move. A freed slot keeps its old value until it is reused.
#[derive(Clone, Debug)]
pub(crate) struct Arena<T> {
    values: Vec<T>,
    generations: Vec<u32>,
    free: Vec<u32>,
    live: usize,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { values: Vec::new(), generations: Vec::new(), free: Vec::new(), live: 0 }
    }
}

impl<T> Arena<T> {
    pub fn insert(&mut self, value: T) -> u32 {
        self.live += 1;
        if let Some(index) = self.free.pop() {
            self.values[index as usize] = value;
            self.generations[index as usize] += 1;
            return index;
        }
        self.values.push(value);
        self.generations.push(1);
        self.values.len() as u32 - 1
    }

    pub fn remove(&mut self, index: u32) {
        debug_assert!(self.is_live(index));
        self.live -= 1;
        let generation = &mut self.generations[index as usize];
        *generation = generation.wrapping_add(1);
        // A slot that has used up its generations is retired, or old handles would resolve again.
        if *generation != 0 {
            self.free.push(index);
        }
    }

    pub fn len(&self) -> usize {
        self.live
    }

    pub fn is_live(&self, index: u32) -> bool {
        self.generations[index as usize] % 2 == 1
    }

    pub fn handle(&self, index: u32) -> Handle {
        Handle { index, generation: self.generations[index as usize] }
    }

    pub fn resolve(&self, handle: Handle) -> Option<u32> {
        (self.generations.get(handle.index as usize) == Some(&handle.generation)).then_some(handle.index)
    }

    /// The live indices, in rising order.
    pub fn indices(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.values.len() as u32).filter(|&index| self.is_live(index))
    }
}

impl<T> Index<u32> for Arena<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.values[index as usize]
    }
}

impl<T> IndexMut<u32> for Arena<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.values[index as usize]
    }
}

/// An array that runs beside an [`Arena`], with the same indices.
#[derive(Clone, Debug)]
pub(crate) struct Table<T>(pub Vec<T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Table<T> {
    /// Sets an entry, growing the table if it is new.
    pub fn put(&mut self, index: u32, value: T) {
        match self.0.get_mut(index as usize) {
            Some(entry) => *entry = value,
            None => self.0.resize(index as usize + 1, value),
        }
    }
}

impl<T> Index<u32> for Table<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.0[index as usize]
    }
}

impl<T> IndexMut<u32> for Table<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.0[index as usize]
    }
}
