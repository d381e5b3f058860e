//! Two blocks of lanes, worked in lockstep.
//!
//! Solving a contact is one long chain of operations, each of which waits for the last. A processor
//! cannot look far enough ahead to begin the next block meanwhile, so a kernel takes two at once.

use std::ops::{Index, IndexMut};

use super::level::operation;
use super::real::{Pick, operators};
use super::{Column, LANES, Mask, Real, Simd, Wide, Xy, pick};

/// The lanes of two blocks.
pub(crate) const TWIN_LANES: usize = 2 * LANES;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Twin<T>(pub [T; 2]);

/// Sixteen numbers.
pub(crate) type Long<S> = Twin<Wide<S>>;

/// Evaluates an expression for each block.
macro_rules! each {
    ($half:ident => $value:expr) => {
        Twin([
            {
                let $half = 0;
                $value
            },
            {
                let $half = 1;
                $value
            },
        ])
    };
}

operators!(Twin<R: Real> {
    Add: fn add(self, other: Self) => each!(i => self.0[i] + other.0[i]);
    Sub: fn sub(self, other: Self) => each!(i => self.0[i] - other.0[i]);
    Mul: fn mul(self, other: Self) => each!(i => self.0[i] * other.0[i]);
    Div: fn div(self, other: Self) => each!(i => self.0[i] / other.0[i]);
    Neg: fn neg(self) => each!(i => -self.0[i]);
    Add<f32>: fn add(self, other: f32) => each!(i => self.0[i] + other);
    Sub<f32>: fn sub(self, other: f32) => each!(i => self.0[i] - other);
    Mul<f32>: fn mul(self, other: f32) => each!(i => self.0[i] * other);
});

operators!(Twin<M: Mask> {
    BitAnd: fn bitand(self, other: Self) => each!(i => self.0[i] & other.0[i]);
    BitOr: fn bitor(self, other: Self) => each!(i => self.0[i] | other.0[i]);
    Not: fn not(self) => each!(i => !self.0[i]);
});

impl<M: Mask> Mask for Twin<M> {
    const COMPACT: bool = M::COMPACT;

    /// The lanes that are set in either block.
    #[inline(always)]
    fn bits(self) -> u8 {
        (self.0[0] | self.0[1]).bits()
    }
}

impl<R: Real> Pick for Twin<R> {
    type Mask = Twin<R::Mask>;

    #[inline(always)]
    fn pick(mask: Self::Mask, yes: Self, no: Self) -> Self {
        operation!(R, each!(i => pick(mask.0[i], yes.0[i], no.0[i])))
    }
}

impl<R: Real> Real for Twin<R> {
    type Vec = Xy<Self>;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self([self.0[0].constant(value); 2])
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self::Mask {
        operation!(R, each!(i => self.0[i].below(other.0[i])))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        operation!(R, each!(i => self.0[i].sqrt()))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        operation!(R, each!(i => self.0[i].abs()))
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        operation!(R, each!(i => self.0[i].at_least(floor.0[i])))
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        operation!(R, each!(i => self.0[i].at_most(ceiling.0[i])))
    }
}

/// One number of two blocks, which fills a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Line<T = f32>(pub [Column<T>; 2]);

impl Line {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Long<S> {
        each!(i => self.0[i].load(simd))
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: Long<S>) {
        self.0[0].store(value.0[0]);
        self.0[1].store(value.0[1]);
    }
}

impl<T> Index<usize> for Line<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, lane: usize) -> &T {
        &self.0[lane / LANES % 2][lane]
    }
}

impl<T> IndexMut<usize> for Line<T> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut T {
        &mut self.0[lane / LANES % 2][lane]
    }
}
