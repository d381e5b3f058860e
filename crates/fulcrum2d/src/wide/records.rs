//! Moving 16-byte records in and out of lanes: eight loads and a transpose stand in for a gather.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, SimdBase, f32x4, u32x8};

use super::{Column, LANES, Wide, WideVec, lanes_in};
use crate::body::{Extent, Inertia};
use crate::math::{Pose, Twist};
use crate::shape::Corner;

/// Four numbers that have a wide form.
pub(crate) trait Record: Pod {
    type Wide<S: Simd>: Copy;

    fn from_columns<S: Simd>(columns: [Wide<S>; 4]) -> Self::Wide<S>;
    fn to_columns<S: Simd>(wide: Self::Wide<S>) -> [Wide<S>; 4];
}

macro_rules! records {
    ($($name:ident [$($column:ident),*] $fields:tt)*) => {$(
        // SAFETY: the type is `repr(C)` and holds four `f32`s with no padding, so any bits are valid.
        unsafe impl Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl Pod for $name {}

        impl Record for $name {
            type Wide<S: Simd> = $name<Wide<S>>;

            #[inline(always)]
            fn from_columns<S: Simd>([$($column),*]: [Wide<S>; 4]) -> Self::Wide<S> {
                $name $fields
            }

            #[inline(always)]
            fn to_columns<S: Simd>($name $fields: Self::Wide<S>) -> [Wide<S>; 4] {
                [$($column),*]
            }
        }
    )*};
}

records! {
    Pose [x, y, cos, sin] { position: WideVec { x, y }, rotation: WideVec { x: cos, y: sin } }
    Twist [x, y, angular, extra] { linear: WideVec { x, y }, angular, extra }
    Corner [x, y, nx, ny] { point: WideVec { x, y }, normal: WideVec { x: nx, y: ny } }
    Inertia [inverse_mass, inverse_inertia, linear_damping, angular_damping] { inverse_mass, inverse_inertia, linear_damping, angular_damping }
    Extent [reach, swing, thickness, sleep_speed] { reach, swing, thickness, sleep_speed }
}

#[inline(always)]
fn transpose<S: Simd>(simd: S, [a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (ac_low, ac_high) = (simd.zip_low_f32x4(a, c), simd.zip_high_f32x4(a, c));
    let (bd_low, bd_high) = (simd.zip_low_f32x4(b, d), simd.zip_high_f32x4(b, d));
    [
        simd.zip_low_f32x4(ac_low, bd_low),
        simd.zip_high_f32x4(ac_low, bd_low),
        simd.zip_low_f32x4(ac_high, bd_high),
        simd.zip_high_f32x4(ac_high, bd_high),
    ]
}

#[inline(always)]
fn row<S: Simd, T: Record>(simd: S, record: &T) -> f32x4<S> {
    f32x4::load_array_ref(simd, bytemuck::cast_ref(record))
}

/// Eight records, from anywhere, in wide form.
#[inline(always)]
pub(crate) fn transposed<S: Simd, T: Record>(simd: S, r: [&T; LANES]) -> T::Wide<S> {
    let low = transpose(simd, [row(simd, r[0]), row(simd, r[1]), row(simd, r[2]), row(simd, r[3])]);
    let high = transpose(simd, [row(simd, r[4]), row(simd, r[5]), row(simd, r[6]), row(simd, r[7])]);
    T::from_columns([
        simd.combine_f32x4(low[0], high[0]),
        simd.combine_f32x4(low[1], high[1]),
        simd.combine_f32x4(low[2], high[2]),
        simd.combine_f32x4(low[3], high[3]),
    ])
}

#[inline(always)]
fn untransposed<S: Simd, T: Record>(simd: S, wide: T::Wide<S>) -> [f32x4<S>; LANES] {
    let [x, y, z, w] = T::to_columns(wide);
    let (x, y) = (simd.split_f32x8(x), simd.split_f32x8(y));
    let (z, w) = (simd.split_f32x8(z), simd.split_f32x8(w));
    let [a, b, c, d] = transpose(simd, [x.0, y.0, z.0, w.0]);
    let [e, f, g, h] = transpose(simd, [x.1, y.1, z.1, w.1]);
    [a, b, c, d, e, f, g, h]
}

#[inline(always)]
pub(crate) fn load_records<S: Simd, T: Record>(simd: S, r: &[T; LANES]) -> T::Wide<S> {
    transposed(simd, [&r[0], &r[1], &r[2], &r[3], &r[4], &r[5], &r[6], &r[7]])
}

#[inline(always)]
pub(crate) fn store_records<S: Simd, T: Record>(simd: S, records: &mut [T; LANES], wide: T::Wide<S>) {
    let rows = untransposed::<S, T>(simd, wide);
    for lane in 0..LANES {
        rows[lane].store_array(bytemuck::cast_mut(&mut records[lane]));
    }
}

/// Panics unless every index is under `len`: one comparison for all eight.
#[inline(always)]
fn check_bounds<S: Simd>(simd: S, indices: &Column<u32>, len: usize) {
    let len = simd.splat_u32x8(u32::try_from(len).unwrap_or(u32::MAX));
    let inside = simd.simd_lt_u32x8(u32x8::load_array_ref(simd, &indices.0), len);
    assert!(simd.all_true_mask32x8(inside), "a lane refers to a record that does not exist");
}

/// # Safety
///
/// `base` must point to `len` records, and no thread may be writing those that `indices` names.
#[inline(always)]
unsafe fn gather_raw<S: Simd, T: Record>(simd: S, base: *const T, len: usize, indices: &Column<u32>) -> T::Wide<S> {
    check_bounds(simd, indices, len);
    // SAFETY: the indices were just checked against `len`; the caller vouches for the rest.
    let mut records = [unsafe { &*base.add(indices[0] as usize) }; LANES];
    for lane in 1..LANES {
        // SAFETY: as above.
        records[lane] = unsafe { &*base.add(indices[lane] as usize) };
    }
    transposed(simd, records)
}

/// The records at eight indices, in wide form.
#[inline(always)]
pub(crate) fn gather<S: Simd, T: Record>(simd: S, records: &[T], indices: &Column<u32>) -> T::Wide<S> {
    // SAFETY: the slice is borrowed, so it is valid and nothing writes it.
    unsafe { gather_raw(simd, records.as_ptr(), records.len(), indices) }
}

/// Records that several threads read and write at once, each at indices of its own.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a, T> {
    base: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: the records are plain data, and `Shared::new` rules out races on any one of them.
unsafe impl<T: Record> Sync for Shared<'_, T> {}

impl<'a, T: Record> Shared<'a, T> {
    /// # Safety
    ///
    /// While one thread may write a record through the result, no other may read or write it.
    pub unsafe fn new(records: &'a mut [T]) -> Self {
        Self { base: records.as_mut_ptr(), len: records.len(), borrow: PhantomData }
    }

    #[inline(always)]
    pub fn gather<S: Simd>(self, simd: S, indices: &Column<u32>) -> T::Wide<S> {
        // SAFETY: the pointer is from a slice that is still borrowed, and `new` rules out races.
        unsafe { gather_raw(simd, self.base, self.len, indices) }
    }

    /// Writes the lanes whose bits are set in `lanes`.
    #[inline(always)]
    pub fn scatter<S: Simd>(self, simd: S, indices: &Column<u32>, wide: T::Wide<S>, lanes: u8) {
        check_bounds(simd, indices, self.len);
        let rows = untransposed::<S, T>(simd, wide);
        if lanes == u8::MAX {
            for lane in 0..LANES {
                // SAFETY: the index was just checked, and `new` rules out races.
                rows[lane].store_array(bytemuck::cast_mut(unsafe { &mut *self.base.add(indices[lane] as usize) }));
            }
        } else {
            let mut records = [[0.0; 4]; LANES];
            for lane in 0..LANES {
                rows[lane].store_array(&mut records[lane]);
            }
            for lane in lanes_in(lanes) {
                self.set(indices[lane], bytemuck::cast(records[lane]));
            }
        }
    }

    #[inline(always)]
    pub fn get(self, index: u32) -> T {
        assert!((index as usize) < self.len);
        // SAFETY: the index was just checked, and `new` rules out races.
        unsafe { self.base.add(index as usize).read() }
    }

    #[inline(always)]
    pub fn set(self, index: u32, record: T) {
        assert!((index as usize) < self.len);
        // SAFETY: the index was just checked, and `new` rules out races.
        unsafe { self.base.add(index as usize).write(record) }
    }
}
