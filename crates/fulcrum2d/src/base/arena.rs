//! Generational handles and the slots that they name.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

use super::editions::BySlot;
use crate::base::memory;
use crate::base::saved::{carry, stored_as};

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
        /// reused. It has meaning only in the world that made it, and in those restored from that
        /// world's snapshots.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) Handle);

        impl $name {
            /// The handle as a number, to store beside a [`Snapshot`](crate::Snapshot)'s bytes.
            pub fn to_bits(self) -> u64 {
                u64::from(self.0.generation) << 32 | u64::from(self.0.index)
            }

            /// The handle that `to_bits` made this number of. A number that names nothing gives a
            /// stale handle.
            pub fn from_bits(bits: u64) -> Self {
                Self(Handle { index: bits as u32, generation: (bits >> 32) as u32 })
            }
        }

        stored_as!($name => u64, |id| id.to_bits(), |bits| Some(Self::from_bits(bits)));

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

/// What an [`Arena`] keeps its values in.
pub(crate) trait Slots<T>: Default + IndexMut<usize, Output = T> {
    fn append(&mut self, value: T);
}

impl<T> Slots<T> for Vec<T> {
    fn append(&mut self, value: T) {
        memory::push(self, value);
    }
}

/// Values at indices that never move. A freed slot keeps its old value until it is reused.
#[derive(Debug)]
pub(crate) struct Arena<T, L = Vec<T>> {
    values: L,
    generations: Vec<u32>,
    free: Vec<u32>,
    live: usize,
    item: PhantomData<T>,
}

carry!(Arena<T, L> { rebuilt: [values, generations, free, live, item] });

impl<T, L: Default> Default for Arena<T, L> {
    fn default() -> Self {
        Self { values: L::default(), generations: Vec::new(), free: Vec::new(), live: 0, item: PhantomData }
    }
}

impl<T, L: Slots<T>> Arena<T, L> {
    pub fn insert(&mut self, value: T) -> u32 {
        self.live += 1;
        if let Some(index) = self.free.pop() {
            self.values[index as usize] = value;
            self.generations[index as usize] += 1;
            return index;
        }
        self.values.append(value);
        memory::push(&mut self.generations, 1);
        self.generations.len() as u32 - 1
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

    /// The number of slots, live or not.
    pub fn slots(&self) -> usize {
        self.generations.len()
    }

    /// The value in a slot that may be dead or out of range.
    pub fn get(&self, index: u32) -> Option<&T> {
        ((index as usize) < self.slots() && self.is_live(index)).then(|| &self[index])
    }

    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.get(index).is_some().then(|| &mut self[index])
    }

    pub fn generation(&self, index: u32) -> u32 {
        self.generations[index as usize]
    }

    /// Replaces every slot's generation, and so decides which are live. The lowest free slot is reused first.
    pub fn set_generations(&mut self, generations: Vec<u32>) {
        assert_eq!(generations.len(), self.slots());
        self.generations = generations;
        self.live = self.indices().count();
        let is_free = |&index: &u32| !self.is_live(index) && self.generation(index) != 0;
        self.free = (0..self.slots() as u32).rev().filter(is_free).collect();
    }

    pub fn free_slots(&self) -> &[u32] {
        &self.free
    }

    /// Puts the free slots in another order. Returns false if these are not the free slots.
    pub fn reorder_free_slots(&mut self, order: Vec<u32>) -> bool {
        let (mut given, mut own) = (order.clone(), self.free.clone());
        given.sort_unstable();
        own.sort_unstable();
        let same = given == own;
        if same {
            self.free = order;
        }
        same
    }

    pub fn is_live(&self, index: u32) -> bool {
        self.generations[index as usize] % 2 == 1
    }

    pub fn handle(&self, index: u32) -> Handle {
        Handle { index, generation: self.generations[index as usize] }
    }

    pub fn resolve(&self, handle: Handle) -> Option<u32> {
        let current = self.generations.get(handle.index as usize) == Some(&handle.generation);
        (current && handle.generation % 2 == 1).then_some(handle.index)
    }

    /// The live indices, in rising order.
    pub fn indices(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.generations.len() as u32).filter(|&index| self.is_live(index))
    }
}

impl<T: Clone> Arena<T> {
    /// Gives back most of the memory that it has to spare.
    pub fn fit(&mut self) {
        memory::fit(&mut self.values);
    }
}

impl<T: Clone> BySlot for Arena<T> {
    fn copy_stretch(&mut self, source: &Self, stretch: Range<usize>) {
        self.values.copy_stretch(&source.values, stretch.clone());
        self.generations.copy_stretch(&source.generations, stretch);
    }

    fn copy_rest(&mut self, source: &Self) {
        let Self { values, generations, free, live, item: _ } = source;
        self.values.copy_rest(values);
        self.generations.copy_rest(generations);
        self.free.clone_from(free);
        self.live = *live;
    }
}

impl<T, L: Slots<T>> Index<u32> for Arena<T, L> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.values[index as usize]
    }
}

impl<T, L: Slots<T>> IndexMut<u32> for Arena<T, L> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.values[index as usize]
    }
}

/// An array that runs beside an [`Arena`], with the same indices.
#[derive(Debug)]
pub(crate) struct Table<T>(pub Vec<T>);

impl<T: Clone> Clone for Table<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> BySlot for Table<T> {
    fn copy_stretch(&mut self, source: &Self, stretch: Range<usize>) {
        self.0.copy_stretch(&source.0, stretch);
    }

    fn copy_rest(&mut self, source: &Self) {
        self.0.copy_rest(&source.0);
    }
}

impl<T: Clone> Table<T> {
    /// Sets an entry, growing the table if it is new.
    #[inline]
    pub fn put(&mut self, index: u32, value: T) {
        match self.0.get_mut(index as usize) {
            Some(entry) => *entry = value,
            None => self.extend_to(index, value),
        }
    }

    #[inline(never)]
    fn extend_to(&mut self, index: u32, value: T) {
        memory::make_room(&mut self.0, index as usize + 1);
        self.0.resize(index as usize + 1, value);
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
