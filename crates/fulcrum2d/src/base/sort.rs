//! Sorting that is quick to compile.
//!
//! Each type and comparison that the standard library sorts by is another 5 to 15 KB of code. So the step's
//! long lists are sorted as `u32` or `u64` keys, and all else goes through this file.

use std::cmp::Ordering;

/// Two indices as one key, which sorts by the first and then by the second.
#[inline(always)]
pub(crate) fn key_of([high, low]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline(always)]
pub(crate) fn indices_of(key: u64) -> [u32; 2] {
    [(key >> 32) as u32, key as u32]
}

/// A stable sort for long lists of indices. It allocates.
pub(crate) fn sort_indices(indices: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
    indices.sort_by(|&a, &b| compare(a, b));
}

/// Heapsort, which allocates nothing. The order of equal items is arbitrary, but the same in every build.
pub(crate) fn sort_by_key<T, K: PartialOrd>(items: &mut [T], key: impl Fn(&T) -> K) {
    // While `top` is past the end, the heap is being built; after that its root is moved out.
    let len = items.len();
    for top in (1..len + len / 2).rev() {
        let (mut parent, end) = if top >= len { (top - len, len) } else { (0, top) };
        if top < len {
            items.swap(0, top);
        }
        while 2 * parent + 1 < end {
            let left = 2 * parent + 1;
            let child = left + usize::from(left + 1 < end && key(&items[left]) < key(&items[left + 1]));
            if key(&items[parent]).partial_cmp(&key(&items[child])) != Some(Ordering::Less) {
                break;
            }
            items.swap(parent, child);
            parent = child;
        }
    }
}

/// Sorts keys that are under `N`, for items that are costly to move: `swap` is told of each exchange, and a key that is in
/// its range already stays there. It is the American flag sort of McIlroy, Bostic and McIlroy.
pub(crate) fn sort_by_swaps<const N: usize>(keys: &mut [u32], mut swap: impl FnMut(u32, u32)) {
    let mut ends = [0; N];
    keys.iter().for_each(|&key| ends[key as usize] += 1);
    // Before its `next`, a key's range holds nothing else.
    let (mut next, mut total) = ([0; N], 0);
    for (next, end) in next.iter_mut().zip(&mut ends) {
        *next = total;
        total += *end;
        *end = total;
    }
    for key in 0..N {
        for here in next[key]..ends[key] {
            while let other = keys[here] as usize
                && other != key
            {
                while keys[next[other]] as usize == other {
                    next[other] += 1;
                }
                keys.swap(here, next[other]);
                swap(here as u32, next[other] as u32);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_of_every_length_come_out_as_the_standard_library_sorts_them() {
        let mut rng = fastrand::Rng::with_seed(0);
        for len in 0..200 {
            let mut items: Vec<u32> = (0..len).map(|_| rng.u32(..=len)).collect();
            let mut expected = items.clone();
            expected.sort_unstable();
            sort_by_key(&mut items, |&item| item);
            assert_eq!(items, expected);
        }
    }

    #[test]
    fn swaps_sort_items_by_their_keys_and_leave_alone_those_that_are_in_place() {
        let mut rng = fastrand::Rng::with_seed(0);
        for len in 0..200 {
            let keys: Vec<u32> = (0..len).map(|_| rng.u32(..=len % 8) * (1 + len % 2)).collect();
            let (mut items, mut expected) = (keys.clone(), keys.clone());
            expected.sort_unstable();
            sort_by_swaps::<15>(&mut keys.clone(), |i, j| {
                let [i, j] = [i as usize, j as usize];
                assert!(items[i] != expected[i] && items[j] != expected[j]);
                items.swap(i, j);
            });
            assert_eq!(items, expected);
        }
    }
}
