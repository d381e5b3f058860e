//! Exact geometry on an integer grid.
//!
//! The spacing is a power of two, 2^-60 of the largest coordinate. An `f32` has
//! 24 bits, so every coordinate down to 2^-36 of the largest is on the grid as
//! it is, and cross products fit in an `i128`.

use std::cmp::Ordering;
use std::ops::Range;

use glam::Vec2;

pub(super) use fulcrum2d_rings::Point;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Grid {
    /// Grid steps per length unit.
    scale: f64,
}

impl Grid {
    /// The finest grid on which the arithmetic cannot overflow.
    pub fn fine(rings: &[Vec<Vec2>]) -> Self {
        Self::with_bits(rings, 60)
    }

    /// The finest grid whose every point is an `f32` point.
    pub fn coarse(rings: &[Vec<Vec2>]) -> Self {
        let finest_f32 = libm::ldexp(1.0, 149);
        let scale = Self::with_bits(rings, 24).scale.min(finest_f32);
        Self { scale }
    }

    fn with_bits(rings: &[Vec<Vec2>], bits: i32) -> Self {
        let sizes = rings.iter().flatten().map(|p| p.abs().max_element());
        let (_, exponent) = libm::frexp(sizes.fold(0.0, f32::max).into());
        let scale = libm::ldexp(1.0, bits - exponent);
        Self { scale }
    }

    /// A length in grid steps.
    pub fn steps(self, length: f64) -> f64 {
        length * self.scale
    }

    pub fn snap(self, point: Vec2) -> Point {
        let snap = |x: f32| self.steps(x.into()) as i64;
        Point::new(snap(point.x), snap(point.y))
    }

    pub fn snap_rings(self, rings: &[Vec<Vec2>]) -> Vec<Vec<Point>> {
        rings.iter().map(|ring| ring.iter().map(|&point| self.snap(point)).collect()).collect()
    }

    /// The nearest `f32` point.
    pub fn restore(self, point: Point) -> Vec2 {
        let restore = |x: i64| (x as f64 / self.scale) as f32;
        Vec2::new(restore(point.x), restore(point.y))
    }
}

/// Twice the signed area of a triangle: positive if `a`, `b`, `c` turn left.
pub(super) fn turn(a: Point, b: Point, c: Point) -> i128 {
    let product = |x: i64, y: i64| i128::from(x) * i128::from(y);
    product(b.x - a.x, c.y - a.y) - product(b.y - a.y, c.x - a.x)
}

pub(super) fn distance_squared(a: Point, b: Point) -> i128 {
    i128::from(b.x - a.x).pow(2) + i128::from(b.y - a.y).pow(2)
}

/// Orders the directions from `center` to `a` and `b` by their angle from +x.
pub(super) fn compare_angles(center: Point, a: Point, b: Point) -> Ordering {
    let below = |p: Point| (p.y, p.x) < (center.y, center.x);
    below(a).cmp(&below(b)).then_with(|| 0.cmp(&turn(center, a, b)))
}

/// The index that follows each index in its ring. The rings lie end to end from 0.
pub(super) fn successors(rings: impl Iterator<Item = Range<usize>>) -> Vec<usize> {
    rings.flat_map(|ring| (ring.start + 1..ring.end).chain([ring.start])).collect()
}

/// The inverse of [`successors`].
pub(super) fn predecessors(next: &[usize]) -> Vec<usize> {
    let mut previous = vec![0; next.len()];
    for (i, &j) in next.iter().enumerate() {
        previous[j] = i;
    }
    previous
}
