//! Asking for memory before it is needed.

use std::ops::Range;

/// Starts to bring some bytes into the cache, of the item that is so many `places` after one in its list, if there is any.
/// It is only a hint, and does nothing on most targets.
#[inline(always)]
pub(crate) fn prefetch_part<T>(item: &T, places: usize, bytes: Range<usize>) {
    let start = std::ptr::from_ref(item).wrapping_add(places).cast::<i8>();
    for _address in (0..bytes.len().div_ceil(64)).map(|line| start.wrapping_add(bytes.start + 64 * line)) {
        #[cfg(all(target_arch = "x86_64", not(miri)))]
        // SAFETY: every x86-64 processor has the instruction, and it neither reads nor faults at any address.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address)
        };
    }
}

/// The same for all of that item.
#[inline(always)]
pub(crate) fn prefetch_ahead<T>(item: &T, places: usize) {
    prefetch_part(item, places, 0..size_of::<T>());
}

/// The same for all of a value itself.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    prefetch_ahead(value, 0);
}

/// The same for all of a list.
#[inline(never)]
pub(crate) fn prefetch_all<T>(list: &[T]) {
    list.first().into_iter().for_each(|first| prefetch_part(first, 0, 0..size_of_val(list)));
}
