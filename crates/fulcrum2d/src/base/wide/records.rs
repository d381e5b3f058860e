//! Moving 16-byte records in and out of lanes: eight loads and a transpose stand in for a gather.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{SimdBase, f32x4, u32x8};

use super::level::operation;
use super::transpose::{to_columns, to_row_pairs, to_rows};
use super::{Column, EVERY_LANE, LANES, Simd, Wide, WideVec};
use crate::base::each::Each;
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

/// The size of a [`Record`], in bytes.
const STRIDE: usize = 16;

/// Where eight records are in a table.
///
/// # Safety
///
/// If `check` returns, `offset` must give for each lane a multiple of [`STRIDE`] that is under `len` times that.
pub(crate) unsafe trait Indices {
    /// Panics unless all eight are in a table of `len` records.
    fn check<S: Simd>(&self, simd: S, len: usize);

    /// In bytes.
    fn offset(&self, lane: usize) -> usize;
}

// SAFETY: `check` compares every index with `len`.
unsafe impl Indices for Column<u32> {
    #[inline(always)]
    fn check<S: Simd>(&self, simd: S, len: usize) {
        let len = simd.splat_u32x8(u32::try_from(len).unwrap_or(u32::MAX));
        let inside = simd.simd_lt_u32x8(u32x8::load_array_ref(simd, &self.0), len);
        assert!(simd.all_true_mask32x8(inside), "a lane refers to a record that does not exist");
    }

    /// It reads the index from memory again. Left alone, the compiler picks it out of the vector that was checked, which
    /// is slower.
    #[inline(always)]
    fn offset(&self, lane: usize) -> usize {
        // SAFETY: a reference is valid to read, and what it borrows cannot change.
        STRIDE * unsafe { std::ptr::read_volatile(&self[lane]) as usize }
    }
}

/// Eight indices in the form that is quickest to use many times, or in many tables.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Offsets {
    bytes: [u32; LANES],
    /// The greatest of the indices.
    last: u32,
}

impl Offsets {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, indices: &Column<u32>) -> Self {
        Self::filled(simd, indices, 0)
    }

    /// Those of the two sides of some constraints.
    #[inline(always)]
    pub fn of_both<S: Simd>(simd: S, [a, b]: &[Column<u32>; 2]) -> [Self; 2] {
        [Self::of(simd, a), Self::of(simd, b)]
    }

    /// With another index in place of each zero. Written as a loop, this compiles to a chain of scalar comparisons.
    #[inline(always)]
    pub fn filled<S: Simd>(simd: S, Column(indices): &Column<u32>, filler: u32) -> Self {
        operation!({
            let indices = u32x8::load_array_ref(simd, indices);
            let is_zero = simd.simd_eq_u32x8(indices, simd.splat_u32x8(0));
            let indices = simd.select_u32x8(is_zero, simd.splat_u32x8(filler), indices);
            let last = simd.reduce_max_u32x8(indices);
            assert!(last <= u32::MAX / STRIDE as u32, "a lane refers to a record that does not exist");
            Self { bytes: simd.shl_u32x8(indices, STRIDE.ilog2()).into(), last }
        })
    }

    /// The number at each of the indices in a table.
    #[inline(always)]
    pub fn look_up(&self, table: &[u32]) -> Column<u32> {
        assert!((self.last as usize) < table.len(), "a lane refers to a record that does not exist");
        // SAFETY: no index is greater than `last`, which was just checked.
        Column(EVERY_LANE.each(|lane| unsafe { *table.get_unchecked(self.get(lane) as usize) }))
    }

    /// The index in a lane.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> u32 {
        self.bytes[lane % LANES] / STRIDE as u32
    }
}

// SAFETY: only `filled` sets the fields, and no index is greater than `last`.
unsafe impl Indices for Offsets {
    #[inline(always)]
    fn check<S: Simd>(&self, _: S, len: usize) {
        assert!((self.last as usize) < len, "a lane refers to a record that does not exist");
    }

    #[inline(always)]
    fn offset(&self, lane: usize) -> usize {
        self.bytes[lane % LANES] as usize
    }
}

/// # Safety
///
/// `base` must point to `len` records, and no thread may be writing those that `indices` names.
#[inline(always)]
unsafe fn gather_raw<S: Simd, T: Record>(simd: S, base: *const T, len: usize, indices: &impl Indices) -> T::Wide<S> {
    const { assert!(size_of::<T>() == STRIDE) };
    indices.check(simd, len);
    // SAFETY: the indices were just checked against `len`; the caller vouches for the rest.
    transposed(simd, EVERY_LANE.each(|lane| unsafe { &*base.byte_add(indices.offset(lane)) }))
}

/// The records at eight indices, in wide form.
#[inline(always)]
pub(crate) fn gather<S: Simd, T: Record>(simd: S, records: &[T], indices: &impl Indices) -> T::Wide<S> {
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
    pub fn gather<S: Simd>(self, simd: S, indices: &impl Indices) -> T::Wide<S> {
        // SAFETY: the pointer is from a slice that is still borrowed, and no other thread has the record.
        operation!(unsafe { gather_raw(simd, self.base, self.len, indices) })
    }

    /// Writes every lane, from the last to the first.
    #[inline(always)]
    fn write_all<S: Simd>(self, simd: S, indices: &impl Indices, rows: [f32x4<S>; LANES]) {
        const { assert!(size_of::<T>() == STRIDE) };
        indices.check(simd, self.len);
        for lane in (0..LANES).rev() {
            // SAFETY: the index was just checked, and no other thread has the record.
            rows[lane].store_array(bytemuck::cast_mut(unsafe { &mut *self.base.byte_add(indices.offset(lane)) }));
        }
    }

    /// Adds to all four numbers of each lane's record. Of lanes that name one record, only the first counts.
    #[inline(always)]
    pub fn add<S: Simd>(self, simd: S, indices: &Offsets, change: T::Wide<S>) {
        operation!({
            // A copy cannot be changed by the writes, and so is read once.
            let (indices, changes) = (*indices, to_row_pairs(simd, T::to_columns(change)));
            indices.check(simd, self.len);
            let mut rows = [simd.splat_f32x4(0.0); LANES];
            for (lane, old) in rows.iter_mut().enumerate() {
                // SAFETY: the index was just checked, and no other thread has the record.
                *old = row(simd, unsafe { &*self.base.byte_add(indices.offset(lane)) });
            }
            for (low, change) in changes.into_iter().enumerate() {
                let high = low + LANES / 2;
                (rows[low], rows[high]) = simd.split_f32x8(simd.combine_f32x4(rows[low], rows[high]) + change);
            }
            self.write_all(simd, &indices, rows);
        });
    }

    /// Writes the lanes whose bits are set in `lanes`.
    #[inline(always)]
    pub fn scatter<S: Simd>(self, simd: S, indices: &impl Indices, wide: T::Wide<S>, lanes: u8) {
        operation!({
            let rows = to_rows(simd, T::to_columns(wide));
            if lanes == u8::MAX {
                return self.write_all(simd, indices, rows);
            }
            // The other lanes go to a spare record, which takes no branch.
            let mut spare = T::zeroed();
            indices.check(simd, self.len);
            for (lane, row) in rows.into_iter().enumerate() {
                let own = self.base.wrapping_byte_add(indices.offset(lane));
                let target = std::hint::select_unpredictable(lanes >> lane & 1 != 0, own, &raw mut spare);
                // SAFETY: it is the spare, or else its index was just checked and no other thread has the record.
                row.store_array(bytemuck::cast_mut(unsafe { &mut *target }));
            }
        });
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

/// A table that is only read through this, whether or not others may write it.
#[derive(Clone, Copy)]
pub(crate) struct ReadOnly<'a, T>(Shared<'a, T>);

impl<'a, T: Record> ReadOnly<'a, T> {
    pub fn new(records: &'a [T]) -> Self {
        Self(Shared { base: records.as_ptr().cast_mut(), len: records.len(), borrow: PhantomData })
    }

    #[inline(always)]
    pub fn of(records: Shared<'a, T>) -> Self {
        Self(records)
    }

    #[inline(always)]
    pub fn get(self, index: u32) -> T {
        self.0.get(index)
    }

    #[inline(always)]
    pub fn gather<S: Simd>(self, simd: S, indices: &impl Indices) -> T::Wide<S> {
        self.0.gather(simd, indices)
    }
}

/// The bytes of eight records.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Lines([u32; 4 * LANES]);

/// Whole blocks of records, which begin at a line of the cache so that no vector of them straddles two.
#[derive(Default)]
pub(crate) struct Aligned<T>(Vec<Lines>, PhantomData<T>);

impl<T: Record> Aligned<T> {
    /// Gives it at least so many blocks.
    #[inline]
    pub fn grow(&mut self, blocks: usize, record: T) {
        crate::base::memory::grow(&mut self.0, blocks, || bytemuck::cast([record; LANES]));
    }
}

impl<T: Record> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Record> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
