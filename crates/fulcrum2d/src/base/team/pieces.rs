//! Handing out the pieces of a stage, with no lock.
//!
//! The pieces are dealt into one *hand* for each worker, in their order. A worker plays its own hand first, and so meets
//! the same data at every stage. Then it helps with the others.

use std::cell::UnsafeCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

/// The most pieces that are dealt at once, and the most hands.
pub(super) const MAX_PIECES: usize = 128;
const MAX_HANDS: usize = 32;

/// A range of pieces, alone in its cache line.
#[repr(align(128))]
struct Hand {
    next: AtomicUsize,
    end: usize,
}

pub(super) struct Pieces<T> {
    pieces: ArrayVec<UnsafeCell<Option<T>>, MAX_PIECES>,
    hands: ArrayVec<Hand, MAX_HANDS>,
}

// SAFETY: each piece is reached by one thread only, which moves it out.
unsafe impl<T: Send> Sync for Pieces<T> {}

impl<T> Pieces<T> {
    pub fn new() -> Self {
        Self { pieces: ArrayVec::new(), hands: ArrayVec::new() }
    }

    /// Deals the next of some items to so many workers. Returns how many there were.
    pub fn deal(&mut self, items: &mut dyn Iterator<Item = T>, workers: usize) -> usize {
        self.pieces.clear();
        self.hands.clear();
        items.take(MAX_PIECES).for_each(|item| self.pieces.push(UnsafeCell::new(Some(item))));
        let (count, hands) = (self.pieces.len(), workers.min(MAX_HANDS));
        let start = |hand: usize| (hand * count).div_ceil(hands);
        (0..hands).for_each(|hand| self.hands.push(Hand { next: start(hand).into(), end: start(hand + 1) }));
        count
    }

    /// The pieces that fall to a worker, each as it asks for it.
    pub fn claim(&self, worker: usize) -> impl Iterator<Item = T> {
        let mut turn = 0;
        std::iter::from_fn(move || {
            let index = next_piece(&self.hands, worker, &mut turn)?;
            // SAFETY: the hands' ranges do not overlap, and a hand's counter gives each number out once.
            unsafe { &mut *self.pieces[index].get() }.take()
        })
    }
}

/// `turn` counts the hands that the worker has found empty.
fn next_piece(hands: &[Hand], worker: usize, turn: &mut usize) -> Option<usize> {
    while *turn < hands.len() {
        let Hand { next, end } = &hands[(worker + *turn) % hands.len()];
        // Looking first keeps the line of another's empty hand from going back and forth.
        if (*turn == 0 || next.load(Relaxed) < *end)
            && let index = next.fetch_add(1, Relaxed)
            && index < *end
        {
            return Some(index);
        }
        *turn += 1;
    }
    None
}
