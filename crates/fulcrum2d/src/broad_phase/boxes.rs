//! Eight boxes at a time.

use glam::Vec2;

use crate::base::math::Aabb;
use crate::base::wide::{Block, LANES, Mask, Real, Simd, Wide, WideMask, WideVec, lane_record, splat_vec};

#[derive(Clone, Copy)]
pub(crate) struct Boxes<S: Simd> {
    pub min: WideVec<S>,
    pub max: WideVec<S>,
}

lane_record!(impl Aabb / BoxBlock => Boxes<S> { min: Vec2, max: Vec2, });

impl BoxBlock {
    pub fn empty() -> Self {
        let mut block = Self::default();
        (0..LANES).for_each(|lane| block.set(lane, Aabb::EMPTY));
        block
    }

    #[inline(always)]
    pub fn union(&self) -> Aabb {
        #[inline(always)]
        fn fold(v: [f32; LANES], op: impl Fn(f32, f32) -> f32) -> f32 {
            op(op(op(v[0], v[4]), op(v[2], v[6])), op(op(v[1], v[5]), op(v[3], v[7])))
        }
        Aabb {
            min: Vec2::new(fold(self.min.x.0, f32::at_most), fold(self.min.y.0, f32::at_most)),
            max: Vec2::new(fold(self.max.x.0, f32::at_least), fold(self.max.y.0, f32::at_least)),
        }
    }
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub fn splat(simd: S, bounds: Aabb) -> Self {
        Self { min: splat_vec(simd, bounds.min), max: splat_vec(simd, bounds.max) }
    }

    #[inline(always)]
    pub fn is_empty(self) -> WideMask<S> {
        self.min.x.above(self.max.x)
    }

    /// One bit for each lane in which the two overlap or touch.
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> u8 {
        let along_x = self.min.x.above(other.max.x) | other.min.x.above(self.max.x);
        let along_y = self.min.y.above(other.max.y) | other.min.y.above(self.max.y);
        !(along_x | along_y).bits()
    }

    /// One bit for each lane in which it reaches outside the other.
    #[inline(always)]
    pub fn exceeds(self, other: Self) -> u8 {
        let low = self.min.x.below(other.min.x) | self.min.y.below(other.min.y);
        (low | self.max.x.above(other.max.x) | self.max.y.above(other.max.y)).bits()
    }

    #[inline(always)]
    pub fn girth(self) -> Wide<S> {
        (self.max.x - self.min.x) + (self.max.y - self.min.y)
    }
}
