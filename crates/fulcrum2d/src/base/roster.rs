//! Lists that keep their order, and lose an item in constant time.

use std::ops::Range;

use super::arena::Table;
use super::editions::BySlot;
use super::math::NONE;
use super::saved::{Layout, Stored, stored, stored_as};
use super::wide::prefetch;

#[derive(Clone, Copy, Debug)]
struct Head {
    first: u32,
    last: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug)]
struct Entry<T> {
    previous: u32,
    next: u32,
    note: T,
}

/// A doubly linked list for each owner. An item is in one list at most, with a note.
#[derive(Debug, Default)]
pub(crate) struct Rosters<T> {
    heads: Table<Head>,
    entries: Table<Entry<T>>,
}

stored!(Head { first, last, len });
stored_as!(Entry<u32> => [u32; 3], |entry| [entry.previous, entry.next, entry.note], |[previous, next, note]: [u32; 3]| Some(Self { previous, next, note }));

/// What is read must pass [`Rosters::are_sound`].
impl Stored for Rosters<u32> {
    fn write(&self, out: &mut Vec<u8>) {
        self.heads.write(out);
        self.entries.write(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        Some(Self { heads: Stored::read(input)?, entries: Stored::read(input)? })
    }

    fn describe(layout: &mut Layout) {
        <(Table<Head>, Table<Entry<u32>>)>::describe(layout);
    }
}

/// The slots are those of the owners.
impl<T: Clone> BySlot for Rosters<T> {
    fn copy_stretch(&mut self, source: &Self, stretch: Range<usize>) {
        self.heads.copy_stretch(&source.heads, stretch);
    }

    fn copy_rest(&mut self, source: &Self) {
        self.heads.copy_rest(&source.heads);
        self.entries.clone_from(&source.entries);
    }
}

/// A place in a list, which borrows nothing.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    next: u32,
    left: u32,
}

impl<T: Copy> Rosters<T> {
    /// Gives an owner an empty list.
    pub fn reset(&mut self, owner: u32) {
        self.heads.put(owner, Head { first: NONE, last: NONE, len: 0 });
    }

    #[inline]
    pub fn len(&self, owner: u32) -> usize {
        self.heads[owner].len as usize
    }

    pub fn last(&self, owner: u32) -> Option<u32> {
        Some(self.heads[owner].last).filter(|&last| last != NONE)
    }

    pub fn push(&mut self, owner: u32, item: u32, note: T) {
        let head = &mut self.heads[owner];
        self.entries.put(item, Entry { previous: head.last, next: NONE, note });
        *if head.len == 0 { &mut head.first } else { &mut self.entries[head.last].next } = item;
        (head.last, head.len) = (item, head.len + 1);
    }

    pub fn remove(&mut self, owner: u32, item: u32) {
        let (head, Entry { previous, next, .. }) = (&mut self.heads[owner], self.entries[item]);
        *if previous == NONE { &mut head.first } else { &mut self.entries[previous].next } = next;
        *if next == NONE { &mut head.last } else { &mut self.entries[next].previous } = previous;
        head.len -= 1;
    }

    pub fn set_note(&mut self, item: u32, note: T) {
        self.entries[item].note = note;
    }

    #[inline]
    pub fn start(&self, owner: u32) -> Cursor {
        Cursor { next: self.heads[owner].first, left: self.heads[owner].len }
    }

    /// The item at a cursor, which then moves on.
    #[inline]
    pub fn advance(&self, cursor: &mut Cursor) -> Option<(u32, T)> {
        cursor.left = cursor.left.checked_sub(1)?;
        let entry = &self.entries[cursor.next];
        Some((std::mem::replace(&mut cursor.next, entry.next), entry.note))
    }

    /// Whether it has so many owners, and each one's links agree with each other and with its length.
    pub fn are_sound(&self, owners: usize) -> bool {
        let total: u64 = self.heads.0.iter().map(|head| u64::from(head.len)).sum();
        let is_sound = |head: &Head| {
            let step = |(previous, item): (u32, u32), _| {
                self.entries
                    .0
                    .get(item as usize)
                    .filter(|entry| entry.previous == previous)
                    .map(|entry| (item, entry.next))
            };
            (0..head.len).try_fold((NONE, head.first), step) == Some((head.last, NONE))
        };
        self.heads.0.len() == owners && total <= self.entries.0.len() as u64 && self.heads.0.iter().all(is_sound)
    }

    /// Starts to fetch what adding or removing an item reads first.
    #[inline]
    pub fn prefetch(&self, owner: u32, item: u32) {
        prefetch(&self.heads[owner]);
        self.entries.0.get(item as usize).into_iter().for_each(prefetch);
    }

    /// Oldest first.
    #[inline]
    pub fn iter(&self, owner: u32) -> impl Iterator<Item = (u32, T)> + '_ {
        let mut cursor = self.start(owner);
        (0..cursor.left).map(move |_| self.advance(&mut cursor).expect("a list is as long as its head says"))
    }
}
