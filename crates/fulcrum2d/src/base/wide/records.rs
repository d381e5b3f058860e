//! Moving 16-byte records in and out of lanes: eight loads and a transpose stand in for a gather.

use std::marker::PhantomData;

use bytemuck::Pod;
use fearless_simd::{SimdBase, f32x4, u32x8};

use super::level::operation;
use super::transpose::{to_columns, to_rows};
use super::{Column, LANES, Simd, Wide, WideVec, lanes_in};
use crate::base::math::Pose;

/// Four numbers that have a wide form.
pub(crate) trait Record: Pod {
    type Wide<S: Simd>: Copy;

    fn from_columns<S: Simd>(columns: [Wide<S>; 4]) -> Self::Wide<S>;
    fn to_columns<S: Simd>(wide: Self::Wide<S>) -> [Wide<S>; 4];
}

/// Makes a `repr(C)` struct of four numbers a [`Record`], given the columns and the fields that they fill.
macro_rules! record {
    ($name:ident [$($column:ident),*] $fields:tt) => {
        const _: () = assert!(size_of::<$name>() == 16);
        // SAFETY: the pattern below shows that the type holds four `f32`s, and its size that it has no padding.
        #[allow(unsafe_code)]
        unsafe impl bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        #[allow(unsafe_code)]
        unsafe impl bytemuck::Pod for $name {}

        impl $crate::base::wide::Record for $name {
            type Wide<S: $crate::base::wide::Simd> = $name<$crate::base::wide::Wide<S>>;

            #[inline(always)]
            fn from_columns<S: $crate::base::wide::Simd>([$($column),*]: [$crate::base::wide::Wide<S>; 4]) -> Self::Wide<S> {
                $name $fields
            }

            #[inline(always)]
            fn to_columns<S: $crate::base::wide::Simd>($name $fields: Self::Wide<S>) -> [$crate::base::wide::Wide<S>; 4] {
                [$($column),*]
            }
        }
    };
}
pub(crate) use record;

record!(Pose [x, y, cos, sin] { position: WideVec { x, y }, rotation: WideVec { x: cos, y: sin } });

#[inline(always)]
fn row<S: Simd, T: Record>(simd: S, record: &T) -> f32x4<S> {
    f32x4::load_array_ref(simd, bytemuck::cast_ref(record))
}

/// Eight records, from anywhere, in wide form.
#[inline(always)]
pub(crate) fn transposed<S: Simd, T: Record>(simd: S, r: [&T; LANES]) -> T::Wide<S> {
    operation!({
        let mut rows = [row(simd, r[0]); LANES];
        for lane in 1..LANES {
            rows[lane] = row(simd, r[lane]);
        }
        T::from_columns(to_columns(simd, rows))
    })
}

#[inline(always)]
pub(crate) fn load_records<S: Simd, T: Record>(simd: S, r: &[T; LANES]) -> T::Wide<S> {
    transposed(simd, [&r[0], &r[1], &r[2], &r[3], &r[4], &r[5], &r[6], &r[7]])
}

#[inline(always)]
pub(crate) fn store_records<S: Simd, T: Record>(simd: S, records: &mut [T; LANES], wide: T::Wide<S>) {
    operation!({
        let rows = to_rows(simd, T::to_columns(wide));
        for lane in 0..LANES {
            rows[lane].store_array(bytemuck::cast_mut(&mut records[lane]));
        }
    });
}

/// Panics unless every index is under `len`: one comparison for all eight.
#[inline(always)]
fn check_bounds<S: Simd>(simd: S, indices: &Column<u32>, len: usize) {
    let len = simd.splat_u32x8(u32::try_from(len).unwrap_or(u32::MAX));
    let inside = simd.simd_lt_u32x8(u32x8::load_array_ref(simd, &indices.0), len);
    assert!(simd.all_true_mask32x8(inside), "a lane refers to a record that does not exist");
}

/// Reads an index from memory again. Left alone, the compiler picks it out of the vector that was
/// checked, which is slower.
#[inline(always)]
fn index_at(indices: &Column<u32>, lane: usize) -> usize {
    // SAFETY: a reference is valid to read, and what it borrows cannot change.
    unsafe { std::ptr::read_volatile(&indices[lane]) as usize }
}

/// # Safety
///
/// `base` must point to `len` records, and no thread may be writing those that `indices` names.
#[inline(always)]
unsafe fn gather_raw<S: Simd, T: Record>(simd: S, base: *const T, len: usize, indices: &Column<u32>) -> T::Wide<S> {
    check_bounds(simd, indices, len);
    // SAFETY: the indices were just checked against `len`; the caller vouches for the rest.
    let mut records = [unsafe { &*base.add(index_at(indices, 0)) }; LANES];
    for (lane, record) in records.iter_mut().enumerate().skip(1) {
        // SAFETY: as above.
        *record = unsafe { &*base.add(index_at(indices, lane)) };
    }
    transposed(simd, records)
}

/// The records at eight indices, in wide form.
#[inline(always)]
pub(crate) fn gather<S: Simd, T: Record>(simd: S, records: &[T], indices: &Column<u32>) -> T::Wide<S> {
    // SAFETY: the slice is borrowed, so it is valid and nothing writes it.
    operation!(unsafe { gather_raw(simd, records.as_ptr(), records.len(), indices) })
}

/// Records that can be written through any of several copies of one borrow, like a slice of cells.
///
/// Like cells, it cannot cross threads. Only the graph lends one to several threads, each at indices of its own.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a, T> {
    base: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T: Record> Shared<'a, T> {
    pub fn new(records: &'a mut [T]) -> Self {
        Self { base: records.as_mut_ptr(), len: records.len(), borrow: PhantomData }
    }

    /// The same records as another type of four numbers.
    #[inline(always)]
    pub fn cast<U: Record>(self) -> Shared<'a, U> {
        const { assert!(size_of::<U>() == size_of::<T>() && align_of::<U>() == align_of::<T>()) };
        Shared { base: self.base.cast(), len: self.len, borrow: PhantomData }
    }

    #[inline(always)]
    pub fn gather<S: Simd>(self, simd: S, indices: &Column<u32>) -> T::Wide<S> {
        // SAFETY: the pointer is from a slice that is still borrowed, and no other thread has the record.
        operation!(unsafe { gather_raw(simd, self.base, self.len, indices) })
    }

    /// Writes every lane, from the last to the first.
    #[inline(always)]
    pub fn scatter_all<S: Simd>(self, simd: S, indices: &Column<u32>, wide: T::Wide<S>) {
        operation!({
            check_bounds(simd, indices, self.len);
            let rows = to_rows(simd, T::to_columns(wide));
            for lane in (0..LANES).rev() {
                // SAFETY: the index was just checked, and no other thread has the record.
                rows[lane].store_array(bytemuck::cast_mut(unsafe { &mut *self.base.add(index_at(indices, lane)) }));
            }
        });
    }

    /// Writes the lanes whose bits are set in `lanes`.
    #[inline(always)]
    pub fn scatter<S: Simd>(self, simd: S, indices: &Column<u32>, wide: T::Wide<S>, lanes: u8) {
        if lanes == u8::MAX {
            return self.scatter_all(simd, indices, wide);
        }
        let mut records = [T::zeroed(); LANES];
        store_records(simd, &mut records, wide);
        for lane in lanes_in(lanes) {
            self.set(indices[lane], records[lane]);
        }
    }

    #[inline(always)]
    pub fn get(self, index: u32) -> T {
        assert!((index as usize) < self.len);
        // SAFETY: the index was just checked, and no other thread has the record.
        unsafe { self.base.add(index as usize).read() }
    }

    #[inline(always)]
    pub fn set(self, index: u32, record: T) {
        assert!((index as usize) < self.len);
        // SAFETY: the index was just checked, and no other thread has the record.
        unsafe { self.base.add(index as usize).write(record) }
    }
}
