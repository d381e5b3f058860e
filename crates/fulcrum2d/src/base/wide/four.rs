//! Four numbers in double precision, for the direct solve. They are a body's three unknowns, or four rows.

use fearless_simd::{SimdBase, f64x4, mask64x4};

use super::level::{Simd, operation};
use super::real::{Pick, operators};
use super::{Mask, pick};

/// Four numbers in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Quad(pub [f64; 4]);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Four<S: Simd>(f64x4<S>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct FourMask<S: Simd>(mask64x4<S>, S);

impl Quad {
    pub const ZERO: Self = Self([0.0; 4]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Four<S> {
        Four(f64x4::load_array_ref(simd, &self.0))
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: Four<S>) {
        value.0.store_array(&mut self.0);
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, value: Four<S>) {
        self.store(self.load(value.0.simd) + value);
    }

    /// The sum of some vectors, each times one of these numbers.
    #[inline(always)]
    pub fn mix<S: Simd, const N: usize>(&self, vectors: &[Four<S>; N]) -> Four<S> {
        operation!({
            let mut sum = vectors[0] * self.0[0];
            for (&vector, &times) in vectors[1..].iter().zip(&self.0[1..]) {
                sum = sum + vector * times;
            }
            sum
        })
    }
}

impl<S: Simd> Four<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self(simd.splat_f64x4(value))
    }

    /// The sum of the four numbers of each.
    #[inline(always)]
    pub fn sums([a, b, c, d]: [Self; 4]) -> Self {
        let simd = a.0.simd;
        operation!({
            let (a, b) = (simd.split_f64x4(a.0), simd.split_f64x4(b.0));
            let (c, d) = (simd.split_f64x4(c.0), simd.split_f64x4(d.0));
            let (a, b, c, d) = (a.0 + a.1, b.0 + b.1, c.0 + c.1, d.0 + d.1);
            let first = simd.zip_low_f64x2(a, b) + simd.zip_high_f64x2(a, b);
            Self(simd.combine_f64x2(first, simd.zip_low_f64x2(c, d) + simd.zip_high_f64x2(c, d)))
        })
    }

    #[inline(always)]
    pub fn numbers(self) -> Quad {
        Quad(self.0.into())
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.simd.abs_f64x4(self.0))
    }

    #[inline(always)]
    pub fn below(self, other: Self) -> FourMask<S> {
        operation!(FourMask(self.0.simd.simd_lt_f64x4(self.0, other.0), self.0.simd))
    }

    #[inline(always)]
    pub fn above(self, other: Self) -> FourMask<S> {
        other.below(self)
    }

    /// The larger, defined to the bit like [`Real::at_least`](super::Real::at_least).
    #[inline(always)]
    pub fn at_least(self, floor: Self) -> Self {
        if S::EXACT_EXTREMES {
            Self(self.0.simd.max_f64x4(self.0, floor.0))
        } else {
            pick(floor.below(self), self, floor)
        }
    }

    #[inline(always)]
    pub fn at_most(self, ceiling: Self) -> Self {
        if S::EXACT_EXTREMES {
            Self(self.0.simd.min_f64x4(self.0, ceiling.0))
        } else {
            pick(self.below(ceiling), self, ceiling)
        }
    }
}

impl<S: Simd> Mask for FourMask<S> {
    const COMPACT: bool = S::COMPACT;

    #[inline(always)]
    fn bits(self) -> u8 {
        operation!(self.1.to_bitmask_mask64x4(self.0) as u8)
    }
}

impl<S: Simd> Pick for Four<S> {
    type Mask = FourMask<S>;

    #[inline(always)]
    fn pick(mask: FourMask<S>, yes: Self, no: Self) -> Self {
        operation!(Self(mask.1.select_f64x4(mask.0, yes.0, no.0)))
    }
}

operators!(Four<S: Simd> {
    Add: fn add(self, other: Self) => Self(self.0 + other.0);
    Sub: fn sub(self, other: Self) => Self(self.0 - other.0);
    Mul: fn mul(self, other: Self) => Self(self.0 * other.0);
    Div: fn div(self, other: Self) => Self(self.0 / other.0);
    Neg: fn neg(self) => Self(-self.0);
    Mul<f64>: fn mul(self, other: f64) => Self(self.0 * other);
});

operators!(FourMask<S: Simd> {
    BitAnd: fn bitand(self, other: Self) => Self(self.0 & other.0, self.1);
    BitOr: fn bitor(self, other: Self) => Self(self.0 | other.0, self.1);
    Not: fn not(self) => Self(!self.0, self.1);
});
