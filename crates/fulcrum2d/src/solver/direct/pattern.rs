//! Choosing the order in which a sparse matrix is eliminated, and finding the blocks that this fills in.
//!
//! It is Liu's multiple minimum degree: each sweep takes leaves, and bodies that have the fewest neighbors left and
//! are not each other's. A tree then fills in little, and takes work in proportion to its bodies; a net or a pile of
//! `n` takes about `n^1.5`.

use std::hint::select_unpredictable;

use crate::base::math::NONE;

/// A matrix that would take more block products than this to factor is given up.
const MAX_WORK: usize = 400_000;

/// One body's turn to be eliminated.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot {
    pub node: u32,
    /// How many bodies are still coupled to it then. Their blocks follow those of the pivot before.
    pub degree: u32,
}

/// Blocks are numbered from the diagonal ones, by node. Then come the rest, pivot by pivot.
#[derive(Clone, Debug, Default)]
pub(super) struct Pattern {
    pub pivots: Vec<Pivot>,
    /// The row of each block that is off the diagonal. Those of one pivot are in the order of their own turns.
    pub rows: Vec<u32>,
    /// For each two blocks of each pivot, the one that their product is taken from.
    pub updates: Vec<u32>,
    /// For each coupling: its block, and whether its second body is the row of that.
    pub slots: Vec<(u32, bool)>,
    /// The greatest degree of any pivot.
    pub widest: usize,
    /// What it was last found for, and whether that was too much work.
    couplings: Vec<[u32; 2]>,
    dense: bool,
    /// For each node: a row of bits for its neighbors, their number, its turn, and its first block.
    neighbors: Vec<u64>,
    degrees: Vec<u32>,
    turns: Vec<u32>,
    starts: Vec<u32>,
    waiting: Vec<u32>,
}

impl Pattern {
    /// Fits it to so many bodies, of which some are coupled. Returns false if that is too much work.
    pub fn fit(&mut self, count: usize, couplings: &Vec<[u32; 2]>) -> bool {
        if self.turns.len() != count || self.couplings != *couplings {
            self.couplings.clone_from(couplings);
            // Most structures have one word of bits for each node, and get code of their own with those loops folded away.
            self.dense = !if count <= 64 { self.arrange(count, 1) } else { self.arrange(count, count.div_ceil(64)) };
        }
        !self.dense
    }

    #[inline(always)]
    fn arrange(&mut self, count: usize, words: usize) -> bool {
        let fits = self.eliminate(count, words);
        if fits {
            self.widest = self.pivots.iter().fold(0, |most, pivot| most.max(pivot.degree as usize));
            self.number_blocks(words);
        }
        fits
    }

    #[inline(always)]
    fn eliminate(&mut self, count: usize, words: usize) -> bool {
        let Self { pivots, rows, couplings, neighbors, degrees, turns, starts, waiting, .. } = self;

        refill(neighbors, count * words, 0);
        refill(degrees, count, 0);
        refill(turns, count, NONE);
        // Until blocks are numbered, this has the last sweep in which a neighbor was eliminated.
        refill(starts, count, 0);
        pivots.clear();
        rows.clear();
        waiting.clear();
        waiting.extend(0..count as u32);
        let (neighbors, degrees, turns, starts) =
            (&mut neighbors[..], &mut degrees[..count], &mut turns[..count], &mut starts[..count]);
        let link = |neighbors: &mut [u64], degrees: &mut [u32], a: u32, b: u32| {
            let (word, bit) = (&mut neighbors[a as usize * words + b as usize / 64], 1 << (b % 64));
            degrees[a as usize] += u32::from(*word & bit == 0);
            *word |= bit;
        };
        for &[a, b] in &*couplings {
            link(neighbors, degrees, a, b);
            link(neighbors, degrees, b, a);
        }

        let (mut work, mut sweep) = (0, 0);
        while let Some(least) = waiting.iter().map(|&node| degrees[node as usize]).min() {
            let most = (least + least / 4).max(2);
            sweep += 1;
            let mut kept = 0;
            for index in 0..waiting.len() {
                let node = waiting[index];
                let (at, degree) = (node as usize, degrees[node as usize]);
                if degree > most || starts[at] == sweep && degree > 1 || work > MAX_WORK {
                    (waiting[kept], kept) = (node, kept + 1);
                    continue;
                }
                turns[at] = pivots.len() as u32;
                pivots.push(Pivot { node, degree });
                work += (degree * (degree + 1) / 2) as usize;
                let first = rows.len();
                for (index, mut word) in neighbors[at * words..][..words].iter().copied().enumerate() {
                    while word != 0 {
                        rows.push(64 * index as u32 + word.trailing_zeros());
                        word &= word - 1;
                    }
                }
                // Its neighbors lose it, and gain each other.
                for row in rows[first..].iter().map(|&row| row as usize) {
                    let mut gained = 0;
                    for word in 0..words {
                        let (own, new) = (neighbors[row * words + word], neighbors[at * words + word]);
                        (neighbors[row * words + word], gained) = (own | new, gained + (new & !own).count_ones());
                    }
                    // It has just gained itself.
                    neighbors[row * words + row / 64] &= !(1 << (row % 64));
                    neighbors[row * words + at / 64] &= !(1 << (at % 64));
                    (degrees[row], starts[row]) = (degrees[row] + gained - 2, sweep);
                }
            }
            waiting.truncate(kept);
            if work > MAX_WORK {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn number_blocks(&mut self, words: usize) {
        let Self { pivots, rows, updates, slots, couplings, neighbors, turns, starts, .. } = self;
        // By node, a bit for the turn of each of its rows. Those bits sort the rows, and count the blocks before each.
        let (pivots, rows, neighbors, turns, starts) =
            (&pivots[..], &mut rows[..], &mut neighbors[..], &turns[..], &mut starts[..]);
        let mut start = 0;
        neighbors.fill(0);
        for pivot in pivots {
            let bits = &mut neighbors[pivot.node as usize * words..][..words];
            for turn in rows[start..][..pivot.degree as usize].iter().map(|&row| turns[row as usize]) {
                bits[turn as usize / 64] |= 1 << (turn % 64);
            }
            starts[pivot.node as usize] = start as u32;
            for (index, mut word) in bits.iter().copied().enumerate() {
                while word != 0 {
                    (rows[start], start) = (pivots[64 * index + word.trailing_zeros() as usize].node, start + 1);
                    word &= word - 1;
                }
            }
        }
        let block_at = |column: u32, row: u32| {
            let (bits, turn) = (&neighbors[column as usize * words..][..words], turns[row as usize]);
            let word = (turn as usize / 64).min(words - 1);
            let whole: u32 = bits[..word].iter().map(|word| word.count_ones()).sum();
            let before = whole + (bits[word] & ((1 << (turn % 64)) - 1)).count_ones();
            pivots.len() as u32 + starts[column as usize] + before
        };
        updates.clear();
        for pivot in pivots {
            let own = &rows[starts[pivot.node as usize] as usize..][..pivot.degree as usize];
            for (i, &column) in own.iter().enumerate() {
                updates.push(column);
                own[i + 1..].iter().for_each(|&row| updates.push(block_at(column, row)));
            }
        }
        slots.clear();
        slots.extend(couplings.iter().map(|&[a, b]| {
            let later = turns[b as usize] > turns[a as usize];
            let [column, row] = select_unpredictable(later, [a, b], [b, a]);
            (block_at(column, row), later)
        }));
    }
}

pub(super) fn refill<T: Clone>(list: &mut Vec<T>, len: usize, value: T) {
    list.clear();
    list.resize(len, value);
}
