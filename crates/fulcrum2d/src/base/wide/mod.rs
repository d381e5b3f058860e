//! Eight lanes at a time.
//!
//! Kernels are written once against [`Real`] and [`Vector`], and run over eight logical lanes at
//! every SIMD level, or over a lone `f32` for one-off questions. They use only operations that IEEE
//! 754 defines to the bit, so the level never shows in a result.
//!
//! A kernel and all that it calls must be `#[inline(always)]`, and closures are best avoided in
//! one: whatever is not inlined into [`dispatch!`] is compiled without the level's instructions.

mod eight;
mod four;
mod lanes;
mod level;
#[allow(unsafe_code)]
mod prefetch;
mod real;
#[allow(unsafe_code)]
mod records;
mod shortlist;
mod transpose;
mod trig;

pub(crate) use eight::{Wide, WideMask, WideVec, splat, splat_vec};
pub(crate) use fearless_simd::Level;
pub(crate) use four::{Four, Quad};
pub(crate) use lanes::{Block, Column, Field, Lanes, lane_record, lanes_in, live_lanes};
pub use level::SimdLevel;
pub(crate) use level::{HAS_SCALAR, Simd, call, dispatch};
pub(crate) use prefetch::{prefetch, prefetch_ahead, prefetch_all, prefetch_at, prefetch_part, prefetch_start};
pub(crate) use real::{Mask, Real, Vector, Xy, pick};
pub(crate) use records::{
    Aligned, Indices, Offsets, ReadOnly, Record, Shared, gather, load_records, record, store_records, transposed,
};
pub(crate) use shortlist::Shortlist;
pub(crate) use transpose::third_to_fourth;
pub(crate) use trig::{atan2, sin_cos};

/// The number of logical lanes.
pub(crate) const LANES: usize = 8;

/// For [`each`](crate::base::each::Each::each), which leaves no loop. With `codegen-units = 1`, the compiler vectorizes a loop
/// that lists eight addresses instead of unrolling it, and a gather then takes twice as long.
pub(crate) const EVERY_LANE: [usize; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];
