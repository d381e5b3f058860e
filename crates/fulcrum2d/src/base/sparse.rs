//! A map for what few objects have.

use arrayvec::ArrayVec;

/// The most entries that a change has to move.
const RUN: usize = 64;

/// Values in the order of their keys. Unlike the standard maps it is cloned into the room that it has, as snapshots need.
///
/// It is a B-tree of two levels: sorted runs, none of them empty, and a list of those in order.
#[derive(Debug)]
pub(crate) struct Sparse<K, V = ()> {
    runs: Vec<ArrayVec<(K, V), RUN>>,
    order: Vec<u32>,
    /// The runs that are not in use.
    spare: Vec<u32>,
}

impl<K, V> Default for Sparse<K, V> {
    fn default() -> Self {
        Self { runs: Vec::new(), order: Vec::new(), spare: Vec::new() }
    }
}

impl<K: Copy, V: Copy> Clone for Sparse<K, V> {
    fn clone(&self) -> Self {
        Self { runs: self.runs.clone(), order: self.order.clone(), spare: self.spare.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.runs.clone_from(&source.runs);
        self.order.clone_from(&source.order);
        self.spare.clone_from(&source.spare);
    }
}

impl<K: Copy + Ord, V: Copy> Sparse<K, V> {
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    pub fn entries(&self) -> impl Iterator<Item = (K, V)> + '_ {
        self.order.iter().flat_map(|&run| &self.runs[run as usize]).copied()
    }

    /// Where a key is or would be: the rank of its run, and its place in that. There must be a run.
    fn locate(&self, key: K) -> (usize, Result<usize, usize>) {
        let rank = self.order[1..].partition_point(|&run| self.runs[run as usize][0].0 <= key);
        (rank, self.runs[self.order[rank] as usize].binary_search_by_key(&key, |entry| entry.0))
    }

    /// The entries from a key on.
    pub fn onward(&self, key: K) -> impl Iterator<Item = (K, V)> + '_ {
        let (rank, Ok(mut at) | Err(mut at)) = if self.is_empty() { (0, Err(0)) } else { self.locate(key) };
        self.order[rank..].iter().flat_map(move |&run| &self.runs[run as usize][std::mem::take(&mut at)..]).copied()
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<V> {
        let (rank, at) = (!self.is_empty()).then(|| self.locate(key))?;
        Some(self.runs[self.order[rank] as usize][at.ok()?].1)
    }

    /// Gives a key a value, or with `None` takes it out.
    pub fn set(&mut self, key: K, value: Option<V>) {
        if self.is_empty() {
            return value.into_iter().for_each(|value| self.add_run(0, ArrayVec::from_iter([(key, value)])));
        }
        let (rank, at) = self.locate(key);
        let run = &mut self.runs[self.order[rank] as usize];
        match (at, value) {
            (Ok(at), Some(value)) => run[at].1 = value,
            (Ok(at), None) => drop(run.remove(at)),
            (Err(at), Some(value)) => run.insert(at, (key, value)),
            (Err(_), None) => {}
        }
        if run.is_empty() {
            self.spare.push(self.order.remove(rank));
        } else if run.is_full() {
            let upper = run.drain(RUN / 2..).collect();
            self.add_run(rank + 1, upper);
        }
    }

    fn add_run(&mut self, rank: usize, entries: ArrayVec<(K, V), RUN>) {
        let run = self.spare.pop().unwrap_or_else(|| {
            self.runs.push(ArrayVec::new());
            self.runs.len() as u32 - 1
        });
        self.runs[run as usize] = entries;
        self.order.insert(rank, run);
    }
}

/// A set of items for each owner, where few have any.
#[derive(Debug, Default)]
pub(crate) struct Holdings<Owner = u32>(Sparse<(Owner, u32)>);

impl<Owner: Copy> Clone for Holdings<Owner> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<Owner: Copy + Ord> Holdings<Owner> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In rising order.
    pub fn of(&self, owner: Owner) -> impl Iterator<Item = u32> + '_ {
        self.0.onward((owner, 0)).map_while(move |((own, item), ())| (own == owner).then_some(item))
    }

    pub fn first(&self, owner: Owner) -> Option<u32> {
        self.of(owner).next()
    }

    pub fn set(&mut self, owner: Owner, item: u32, holds: bool) {
        self.0.set((owner, item), holds.then_some(()));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::{RUN, Sparse};

    #[test]
    fn it_agrees_with_the_standard_map_as_it_fills_and_empties() {
        for (seed, keys) in (0..).zip([1, RUN - 1, RUN, RUN + 1, 3 * RUN, 20 * RUN]) {
            let (mut rng, mut ours, mut theirs) = (fastrand::Rng::with_seed(seed), Sparse::default(), BTreeMap::new());
            let mut copy = ours.clone();
            for share in [1.0, 0.0, 0.6, 0.05, 1.0] {
                for _ in 0..8 * keys {
                    let (key, value) = (rng.usize(..keys), (rng.f32() < share).then(|| rng.u32(..)));
                    ours.set(key, value);
                    match value {
                        Some(value) => theirs.insert(key, value),
                        None => theirs.remove(&key),
                    };
                    let key = rng.usize(..=keys);
                    assert_eq!(ours.get(key), theirs.get(&key).copied());
                    assert!(ours.onward(key).take(3).eq(theirs.range(key..).take(3).map(|(&key, &it)| (key, it))));
                    assert_eq!(ours.is_empty(), theirs.is_empty());
                }
                copy.clone_from(&ours);
                assert!(copy.entries().eq(theirs.clone()));
                std::mem::swap(&mut ours, &mut copy);
            }
            assert!(ours.runs.len() <= 4 * keys / RUN + 1, "{} runs for {keys} keys", ours.runs.len());
        }
    }
}
