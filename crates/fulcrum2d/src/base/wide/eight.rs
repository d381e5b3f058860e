//! Eight numbers and eight truth values: the only arithmetic that names a level's instructions.

use fearless_simd::{SimdBase, f32x8, mask32x8};
use glam::Vec2;

use super::level::{Simd, operation};
use super::real::{Pick, operators};
use super::{LANES, Mask, Real, Xy, pick};

/// Eight numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wide<S: Simd>(pub(super) f32x8<S>);

/// Eight truth values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WideMask<S: Simd>(mask32x8<S>, S);

/// Eight vectors.
pub(crate) type WideVec<S> = Xy<Wide<S>>;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> Wide<S> {
    operation!(Wide(simd.splat_f32x8(value)))
}

#[inline(always)]
pub(crate) fn splat_vec<S: Simd>(simd: S, value: Vec2) -> WideVec<S> {
    WideVec { x: splat(simd, value.x), y: splat(simd, value.y) }
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn load(simd: S, numbers: &[f32; LANES]) -> Self {
        Self(f32x8::load_array_ref(simd, numbers))
    }

    #[inline(always)]
    pub fn store(self, numbers: &mut [f32; LANES]) {
        self.0.store_array(numbers);
    }

    /// The first lane that has the greatest number, and that number. None may be NaN.
    #[inline(always)]
    pub fn greatest(self) -> (usize, f32) {
        operation!({
            let lane = (!self.under(self.0.simd.reduce_max_f32x8(self.0))).bits().trailing_zeros() as usize % LANES;
            (lane, <[f32; LANES]>::from(self.0)[lane])
        })
    }
}

impl<S: Simd> Mask for WideMask<S> {
    const COMPACT: bool = S::COMPACT;

    #[inline(always)]
    fn bits(self) -> u8 {
        operation!(self.1.to_bitmask_mask32x8(self.0) as u8)
    }
}

impl<S: Simd> Pick for Wide<S> {
    type Mask = WideMask<S>;

    #[inline(always)]
    fn pick(mask: WideMask<S>, yes: Self, no: Self) -> Self {
        operation!(Self(mask.1.select_f32x8(mask.0, yes.0, no.0)))
    }
}

impl<S: Simd> Real for Wide<S> {
    type Vec = WideVec<S>;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        splat(self.0.simd, value)
    }

    #[inline(always)]
    fn below(self, other: Self) -> WideMask<S> {
        operation!(WideMask(self.0.simd.simd_lt_f32x8(self.0, other.0), self.0.simd))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        operation!(Self(self.0.simd.sqrt_f32x8(self.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        operation!(Self(self.0.simd.abs_f32x8(self.0)))
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        if S::EXACT_EXTREMES {
            Self(self.0.simd.max_f32x8(self.0, floor.0))
        } else {
            operation!(pick(floor.below(self), self, floor))
        }
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        if S::EXACT_EXTREMES {
            Self(self.0.simd.min_f32x8(self.0, ceiling.0))
        } else {
            operation!(pick(self.below(ceiling), self, ceiling))
        }
    }
}

operators!(Wide<S: Simd> {
    Add: fn add(self, other: Self) => Self(self.0 + other.0);
    Sub: fn sub(self, other: Self) => Self(self.0 - other.0);
    Mul: fn mul(self, other: Self) => Self(self.0 * other.0);
    Div: fn div(self, other: Self) => Self(self.0 / other.0);
    Neg: fn neg(self) => Self(-self.0);
    Add<f32>: fn add(self, other: f32) => Self(self.0 + other);
    Sub<f32>: fn sub(self, other: f32) => Self(self.0 - other);
    Mul<f32>: fn mul(self, other: f32) => Self(self.0 * other);
});

operators!(WideMask<S: Simd> {
    BitAnd: fn bitand(self, other: Self) => Self(self.0 & other.0, self.1);
    BitOr: fn bitor(self, other: Self) => Self(self.0 | other.0, self.1);
    Not: fn not(self) => Self(!self.0, self.1);
});

impl<S: Simd> std::ops::AddAssign for Wide<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
