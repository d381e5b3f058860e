//! Listing the lanes that pass a test, with no branch on which do.
//!
//! A loop over the set bits of each mask is mispredicted about once a block, which costs more than the test did. So a
//! stage lists the lanes of many blocks first, and then works through the list.

use super::LANES;
use crate::base::each::Each;

/// For each mask, the lanes that it has, in rising order.
static LANES_OF: [[u8; LANES]; 256] = {
    let (mut table, mut mask) = ([[0; LANES]; 256], 0);
    while mask < 256 {
        let (mut bits, mut count) = (mask as u8, 0);
        while bits != 0 {
            table[mask][count] = bits.trailing_zeros() as u8;
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        mask += 1;
    }
    table
};

/// Up to `N` numbers, each with a lane in its lowest three bits.
pub(crate) struct Shortlist<const N: usize> {
    entries: [u32; N],
    len: usize,
}

impl<const N: usize> Shortlist<N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { entries: [0; N], len: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u32] {
        &self.entries[..self.len]
    }

    /// Whether the lanes of so many more blocks are sure to fit.
    #[inline(always)]
    pub fn has_room(&self, blocks: usize) -> bool {
        self.len <= N - blocks * LANES
    }

    /// Adds `block * LANES + lane` for each lane whose bit is set.
    #[inline(always)]
    pub fn add(&mut self, block: u32, bits: u8) {
        let (start, lanes) = (self.len, &LANES_OF[usize::from(bits)]);
        assert!(start <= N - LANES, "a shortlist is full");
        let first = block * LANES as u32;
        self.entries[start..start + LANES].copy_from_slice(&lanes.each(|lane| first + u32::from(lane)));
        self.len = start + bits.count_ones() as usize;
    }

    /// Empties it.
    #[inline(always)]
    pub fn take(&mut self) -> &mut [u32] {
        &mut self.entries[..std::mem::take(&mut self.len)]
    }
}
