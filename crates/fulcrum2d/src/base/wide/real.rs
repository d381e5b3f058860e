//! Arithmetic that reads the same for one number and for eight.

use std::fmt::Debug;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use glam::Vec2;

use super::level::operation;

/// A vector in each lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Xy<R> {
    pub x: R,
    pub y: R,
}

/// `yes` where `mask` is set, `no` elsewhere.
#[inline(always)]
pub(crate) fn pick<T: Pick>(mask: T::Mask, yes: T, no: T) -> T {
    T::pick(mask, yes, no)
}

pub(crate) trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Whether its level is [compact](super::Simd::COMPACT).
    const COMPACT: bool;

    /// One bit per lane.
    fn bits(self) -> u8;

    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }
}

pub(crate) trait Pick: Copy + Debug {
    type Mask: Mask;

    fn pick(mask: Self::Mask, yes: Self, no: Self) -> Self;
}

pub(crate) trait Real:
    Pick
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    type Vec: Vector<Self>;

    const COMPACT: bool = <Self::Mask as Mask>::COMPACT;

    /// `value` in every lane. The receiver only lends its proof that the level is available.
    fn constant(self, value: f32) -> Self;
    fn below(self, other: Self) -> Self::Mask;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;

    /// The larger of the two. Unlike `f32::max`, it is defined to the bit: `floor` wins when the
    /// two are equal, as zeros of either sign are, and when either is NaN.
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        pick(floor.below(self), self, floor)
    }

    /// The smaller of the two, defined like [`Real::at_least`].
    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        pick(self.below(ceiling), self, ceiling)
    }

    #[inline(always)]
    fn zero(self) -> Self {
        self.constant(0.0)
    }

    #[inline(always)]
    fn above(self, other: Self) -> Self::Mask {
        other.below(self)
    }

    #[inline(always)]
    fn under(self, limit: f32) -> Self::Mask {
        operation!(Self, self.below(self.constant(limit)))
    }

    #[inline(always)]
    fn over(self, limit: f32) -> Self::Mask {
        operation!(Self, self.above(self.constant(limit)))
    }

    #[inline(always)]
    fn floored(self, floor: f32) -> Self {
        operation!(Self, self.at_least(self.constant(floor)))
    }

    #[inline(always)]
    fn capped(self, ceiling: f32) -> Self {
        operation!(Self, self.at_most(self.constant(ceiling)))
    }

    /// Clamped to `[-limit, limit]`.
    #[inline(always)]
    fn within(self, limit: Self) -> Self {
        operation!(Self, self.at_least(-limit).at_most(limit))
    }

    /// One over a number that is not negative, or zero if it is zero: nothing moves an infinite mass.
    #[inline(always)]
    fn inverse(self) -> Self {
        operation!(Self, pick(self.over(f32::MIN_POSITIVE), self.constant(1.0) / self, self.zero()))
    }
}

pub(crate) trait Vector<R: Real>:
    Pick<Mask = R::Mask> + Add<Output = Self> + Sub<Output = Self> + Neg<Output = Self> + Mul<R, Output = Self>
{
    fn new(x: R, y: R) -> Self;
    fn x(self) -> R;
    fn y(self) -> R;

    #[inline(always)]
    fn dot(self, other: Self) -> R {
        operation!(R, self.x() * other.x() + self.y() * other.y())
    }

    #[inline(always)]
    fn perp_dot(self, other: Self) -> R {
        operation!(R, self.x() * other.y() - self.y() * other.x())
    }

    /// A quarter turn counter-clockwise.
    #[inline(always)]
    fn perp(self) -> Self {
        Self::new(-self.y(), self.x())
    }

    #[inline(always)]
    fn length(self) -> R {
        self.dot(self).sqrt()
    }

    /// Turns `other` by this rotation.
    #[inline(always)]
    fn rotate(self, other: Self) -> Self {
        operation!(
            R,
            Self::new(self.x() * other.x() - self.y() * other.y(), self.y() * other.x() + self.x() * other.y())
        )
    }

    /// Turns `other` back by this rotation.
    #[inline(always)]
    fn unrotate(self, other: Self) -> Self {
        operation!(R, Self::new(self.dot(other), self.perp_dot(other)))
    }
}

impl Mask for bool {
    const COMPACT: bool = false;

    #[inline(always)]
    fn bits(self) -> u8 {
        self.into()
    }
}

macro_rules! pick_one {
    ($($type:ty),*) => {$(
        impl Pick for $type {
            type Mask = bool;

            #[inline(always)]
            fn pick(mask: bool, yes: Self, no: Self) -> Self {
                std::hint::select_unpredictable(mask, yes, no)
            }
        }
    )*};
}

pick_one!(f32, Vec2);

impl Real for f32 {
    type Vec = Vec2;

    #[inline(always)]
    fn constant(self, value: f32) -> f32 {
        value
    }

    #[inline(always)]
    fn below(self, other: f32) -> bool {
        self < other
    }

    #[inline(always)]
    fn sqrt(self) -> f32 {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn abs(self) -> f32 {
        f32::abs(self)
    }
}

impl Vector<f32> for Vec2 {
    #[inline(always)]
    fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    fn x(self) -> f32 {
        self.x
    }

    #[inline(always)]
    fn y(self) -> f32 {
        self.y
    }
}

impl<R: Real> Pick for Xy<R> {
    type Mask = R::Mask;

    #[inline(always)]
    fn pick(mask: R::Mask, yes: Self, no: Self) -> Self {
        operation!(R, Self { x: pick(mask, yes.x, no.x), y: pick(mask, yes.y, no.y) })
    }
}

impl<R: Real> Vector<R> for Xy<R> {
    #[inline(always)]
    fn new(x: R, y: R) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    fn x(self) -> R {
        self.x
    }

    #[inline(always)]
    fn y(self) -> R {
        self.y
    }
}

/// Implements operators for a type of one parameter.
macro_rules! operators {
    ($type:ident<$t:ident: $bound:ident> {
        $($trait:ident$(<$right:ty>)?: fn $name:ident($this:ident $(, $other:ident: $kind:ty)?) => $body:expr;)*
    }) => {$(
        impl<$t: $bound> std::ops::$trait$(<$right>)? for $type<$t> {
            type Output = Self;

            #[inline(always)]
            fn $name($this $(, $other: $kind)?) -> Self {
                $crate::base::wide::level::operation!($t, $body)
            }
        }
    )*};
}
pub(super) use operators;

operators!(Xy<R: Real> {
    Add: fn add(self, other: Self) => Self { x: self.x + other.x, y: self.y + other.y };
    Sub: fn sub(self, other: Self) => Self { x: self.x - other.x, y: self.y - other.y };
    Mul<R>: fn mul(self, by: R) => Self { x: self.x * by, y: self.y * by };
    Neg: fn neg(self) => Self { x: -self.x, y: -self.y };
});
