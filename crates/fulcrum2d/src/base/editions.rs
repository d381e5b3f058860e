//! Copying tables to and from snapshots, without the slots that have not changed.
//!
//! A run of slots that steps never change has an *edition*, which each call that changes one of them replaces. Two runs of
//! one edition are equal, whichever worlds they are in. No result depends on the numbers.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

const RUN: usize = 32;

/// The edition of a run that steps may change.
const MOVING: u64 = 0;

#[derive(Debug, Default)]
pub(crate) struct Editions(Vec<u64>);

impl Editions {
    /// Notes that a slot is about to change, or has just been added.
    #[inline]
    pub fn revise(&mut self, slot: u32) {
        static LAST: AtomicU64 = AtomicU64::new(MOVING);
        let run = slot as usize / RUN;
        if self.0.get(run) != Some(&MOVING) {
            self.0.resize(self.0.len().max(run + 1), MOVING);
            self.0[run] = LAST.fetch_add(1, Ordering::Relaxed) + 1;
        }
    }

    /// Notes that a slot may change at any time from now on.
    pub fn unfix(&mut self, slot: u32) {
        self.0[slot as usize / RUN] = MOVING;
    }

    pub fn is_fixed(&self, slot: u32) -> bool {
        self.0[slot as usize / RUN] != MOVING
    }

    /// The stretches in which a source may differ from this. The last may go past its slots.
    pub fn differences<'a>(&'a self, source: &'a Self) -> impl Iterator<Item = Range<usize>> + 'a {
        let differs = |run: usize| source.0[run] == MOVING || self.0.get(run) != Some(&source.0[run]);
        let (runs, mut end) = (source.0.len(), 0);
        std::iter::from_fn(move || {
            let start = (end..runs).find(|&run| differs(run))?;
            end = (start..runs).find(|&run| !differs(run)).unwrap_or(runs);
            Some(start * RUN..end * RUN)
        })
    }

    /// Takes a source's editions, once its differences have been copied.
    pub fn adopt(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// Something that is kept by slot. Copying each stretch that differs, and then the rest, makes it equal to a source.
pub(crate) trait BySlot {
    /// Copies those of some slots that both have.
    fn copy_stretch(&mut self, source: &Self, stretch: Range<usize>);
    /// Takes the source's number of slots, and copies the new ones and whatever belongs to no slot.
    fn copy_rest(&mut self, source: &Self);
}

impl<T: Clone> BySlot for Vec<T> {
    #[inline(never)]
    fn copy_stretch(&mut self, source: &Self, Range { start, end }: Range<usize>) {
        let known = self.len().min(source.len());
        let stretch = start.min(known)..end.min(known);
        self[stretch.clone()].clone_from_slice(&source[stretch]);
    }

    #[inline(never)]
    fn copy_rest(&mut self, source: &Self) {
        self.truncate(source.len());
        self.extend_from_slice(&source[self.len()..]);
    }
}

/// Implements `Clone` for a struct that has `editions`. The fields of the first list are copied by stretches, and
/// those of the second whole. A field that is left out is a compile error.
macro_rules! clone_by_editions {
    ($name:ident, [$($by_run:ident),* $(,)?], [$($whole:ident),* $(,)?]) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                let mut copy = Self::default();
                copy.clone_from(self);
                copy
            }

            fn clone_from(&mut self, source: &Self) {
                use $crate::base::editions::BySlot;
                let Self { $($by_run,)* $($whole,)* editions } = source;
                for stretch in self.editions.differences(editions) {
                    $(self.$by_run.copy_stretch($by_run, stretch.clone());)*
                }
                $(self.$by_run.copy_rest($by_run);)*
                $(self.$whole.clone_from($whole);)*
                self.editions.adopt(editions);
            }
        }
    };
}
pub(crate) use clone_by_editions;
