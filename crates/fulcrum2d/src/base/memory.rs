//! Keeping a world's lists near the size that they need.

/// Makes room in a list for `len` items. A full list grows by an eighth rather than doubling, since a world's large lists
/// are most of its memory. But the allocator must copy a list of aligned blocks each time, so that grows by half.
#[inline]
pub(crate) fn make_room<T>(list: &mut Vec<T>, len: usize) {
    if len > list.capacity() {
        let spare = if align_of::<T>() > align_of::<u128>() { len / 2 } else { len / 8 };
        list.reserve_exact(len + spare + 256 / size_of::<T>().max(1) - list.len());
    }
}

/// Leaves a list that has been filled all at once with no more than a little to spare.
pub(crate) fn fit<T>(list: &mut Vec<T>) {
    list.shrink_to(list.len() + list.len() / 32);
}

#[inline]
pub(crate) fn push<T>(list: &mut Vec<T>, value: T) {
    make_room(list, list.len() + 1);
    list.push(value);
}

/// Gives a working array at least `len` items.
#[inline]
pub(crate) fn grow<T>(list: &mut Vec<T>, len: usize, item: impl FnMut() -> T) {
    if list.len() < len {
        // A pile that is loaded whole may never need more.
        if list.is_empty() {
            list.reserve_exact(len);
        } else {
            make_room(list, len);
        }
        list.resize_with(len, item);
    }
}

/// Gives back a list's memory if it has room for many items and holds few of them.
pub(crate) fn trim<T>(list: &mut Vec<T>) {
    if list.capacity() > BULK && list.len() < list.capacity() / 2 {
        fit(list);
    }
}

/// So many things at once mean that a scene is being loaded, and say nothing of the steps to come.
pub(crate) const BULK: usize = 2048;
