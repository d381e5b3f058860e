//! Velocities, displacements and loads.
//!
//! Each has three numbers, and one vector load fetches four. So a table of them keeps something else that its kernel needs
//! in the fourth, and its type says what. Only that type has the methods that read it.

use std::marker::PhantomData;

use glam::Vec2;

use super::saved::{Layout, Stored, stored};
use super::wide::{Block, Column, Field, Real, Record, Simd, Vector, Wide, WideVec};

/// A linear and an angular part. `X` says what the fourth number is.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Twist<R: Real = f32, X: Extra = Padding> {
    pub linear: R::Vec,
    pub angular: R,
    extra: R,
    meaning: PhantomData<X>,
}

/// A meaning of a twist's fourth number.
pub(crate) trait Extra: Copy + std::fmt::Debug + 'static {}

/// The fourth number is zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Padding;

impl Extra for Padding {}

macro_rules! extras {
    ($($(#[$doc:meta])* $twist:ident has $meaning:ident: $get:ident, $with:ident;)*) => {$(
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $meaning;

        impl Extra for $meaning {}

        $(#[$doc])*
        pub(crate) type $twist<R = f32> = Twist<R, $meaning>;

        impl<R: Real> $twist<R> {
            #[inline(always)]
            pub fn $get(self) -> R {
                self.extra
            }
        }

        impl<R: Real, X: Extra> Twist<R, X> {
            #[inline(always)]
            pub fn $with(self, $get: R) -> $twist<R> {
                Twist { linear: self.linear, angular: self.angular, extra: $get, meaning: PhantomData }
            }
        }
    )*};
}

extras! {
    /// A body's velocity during a solve, and the angle that it has turned through so far in the step, in radians.
    SolverVelocity has Turned: turned, with_turned;
    /// A body's displacement over the last step, and how long it has been at rest, in seconds.
    Move has RestTime: rest_time, with_rest_time;
    /// The force and torque on a body, and what gravity is multiplied by for it.
    Load has GravityScale: gravity_scale, with_gravity_scale;
}

impl<X: Extra> Twist<f32, X> {
    pub const ZERO: Self = Self { linear: Vec2::ZERO, angular: 0.0, extra: 0.0, meaning: PhantomData };

    pub fn is_zero(self) -> bool {
        self.linear == Vec2::ZERO && self.angular == 0.0
    }
}

impl Twist {
    /// A unit of turning.
    pub const TURN: Self = Self { angular: 1.0, ..Self::ZERO };
}

impl<X: Extra> Default for Twist<f32, X> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<R: Real> Twist<R> {
    #[inline(always)]
    pub fn new(linear: R::Vec, angular: R) -> Self {
        Self { linear, angular, extra: angular.zero(), meaning: PhantomData }
    }
}

impl<R: Real, X: Extra> Twist<R, X> {
    /// The linear and angular parts alone.
    #[inline(always)]
    pub fn plain(self) -> Twist<R> {
        Twist::new(self.linear, self.angular)
    }

    /// The linear part at `arm` from the center: `v + ω × r`.
    #[inline(always)]
    pub fn at(self, arm: R::Vec) -> R::Vec {
        self.linear + arm.perp() * self.angular
    }

    #[inline(always)]
    pub fn scaled(self, factor: R) -> Twist<R> {
        Twist::new(self.linear * factor, self.angular * factor)
    }

    /// The work of a load along a motion, or a row of a Jacobian times a velocity.
    #[inline(always)]
    pub fn dot<Y: Extra>(self, other: Twist<R, Y>) -> R {
        self.linear.dot(other.linear) + self.angular * other.angular
    }

    /// It keeps its own fourth number.
    #[inline(always)]
    pub fn plus<Y: Extra>(self, other: Twist<R, Y>) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular, ..self }
    }

    /// It keeps its own fourth number.
    #[inline(always)]
    pub fn minus<Y: Extra>(self, other: Twist<R, Y>) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular, ..self }
    }
}

// SAFETY: it is `repr(C)`, and holds four `f32`s and a marker of no size. So it has no padding, and any bits are valid.
#[allow(unsafe_code)]
unsafe impl<X: Extra> bytemuck::Zeroable for Twist<f32, X> {}
// SAFETY: as above.
#[allow(unsafe_code)]
unsafe impl<X: Extra> bytemuck::Pod for Twist<f32, X> {}

impl<X: Extra> Record for Twist<f32, X> {
    type Wide<S: Simd> = Twist<Wide<S>, X>;

    #[inline(always)]
    fn from_columns<S: Simd>([x, y, angular, extra]: [Wide<S>; 4]) -> Self::Wide<S> {
        Twist { linear: WideVec { x, y }, angular, extra, meaning: PhantomData }
    }

    #[inline(always)]
    fn to_columns<S: Simd>(twist: Self::Wide<S>) -> [Wide<S>; 4] {
        [twist.linear.x, twist.linear.y, twist.angular, twist.extra]
    }
}

impl<X: Extra> Stored for Twist<f32, X> {
    fn write(&self, out: &mut Vec<u8>) {
        (self.linear, (self.angular, self.extra)).write(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        Stored::read(input).map(|(linear, (angular, extra))| Self { linear, angular, extra, meaning: PhantomData })
    }

    fn describe(layout: &mut Layout) {
        layout.word("twist");
    }
}

/// Eight plain twists.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct TwistBlock {
    pub linear: <Vec2 as Field>::Block,
    pub angular: Column<f32>,
}

stored!(TwistBlock { linear, angular });

impl Field for Twist {
    type Block = TwistBlock;
}

impl Block for TwistBlock {
    type Lane = Twist;

    #[inline(always)]
    fn get(&self, lane: usize) -> Twist {
        Twist::new(self.linear.get(lane), self.angular[lane])
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, value: Twist) {
        self.linear.set(lane, value.linear);
        self.angular[lane] = value.angular;
    }
}

impl TwistBlock {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Twist<Wide<S>> {
        Twist::new(self.linear.load(simd), self.angular.load(simd))
    }

    #[inline(always)]
    pub fn store<S: Simd, X: Extra>(&mut self, value: Twist<Wide<S>, X>) {
        self.linear.store(value.linear);
        self.angular.store(value.angular);
    }
}
