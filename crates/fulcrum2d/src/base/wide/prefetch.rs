//! Asking for memory before it is needed.

use std::ops::Range;

#[inline(always)]
fn prefetch_bytes<T>(item: *const T, bytes: Range<usize>) {
    let start = item.cast::<i8>();
    for _address in (0..bytes.len().div_ceil(64)).map(|line| start.wrapping_add(bytes.start + 64 * line)) {
        #[cfg(all(target_arch = "x86_64", not(miri)))]
        // SAFETY: every x86-64 processor has the instruction, and it neither reads nor faults at any address.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address)
        };
    }
}

/// Starts to bring some bytes into the cache, of the item that is so many `places` after one in its list, if there is any.
/// It is only a hint, and does nothing on most targets.
#[inline(always)]
pub(crate) fn prefetch_part<T>(item: &T, places: usize, bytes: Range<usize>) {
    prefetch_bytes(std::ptr::from_ref(item).wrapping_add(places), bytes);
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

/// The same for one item of a list, if it has that.
#[inline(always)]
pub(crate) fn prefetch_at<T>(list: &[T], index: u32) {
    prefetch_bytes(list.as_ptr().wrapping_add(index as usize), 0..size_of::<T>());
}

/// The same for so many bytes from the start of a list.
#[inline(always)]
pub(crate) fn prefetch_start<T>(list: &[T], bytes: usize) {
    prefetch_bytes(list.as_ptr(), 0..bytes);
}

/// The same for all of a list.
#[inline(never)]
pub(crate) fn prefetch_all<T>(list: &[T]) {
    prefetch_start(list, size_of_val(list));
}
