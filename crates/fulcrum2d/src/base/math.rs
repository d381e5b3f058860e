//! Poses and boxes. The generic ones serve one value or eight lanes alike.

use glam::Vec2;

use crate::base::twist::{Extra, Twist};
use crate::base::wide::{Real, Vector, sin_cos};

/// Marks an index that refers to nothing.
pub(crate) const NONE: u32 = u32::MAX;

/// Keeps divisors away from zero. Far below any meaningful length, speed or mass.
pub(crate) const TINY: f32 = 1e-18;

/// The unit vector `(cos, sin)` of an angle, with the same bits on every machine.
pub(crate) fn rotation_of(angle: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(angle);
    Vec2::new(cos as f32, sin as f32)
}

/// The angle of a rotation, in [-π, π].
pub(crate) fn angle_of(rotation: Vec2) -> f32 {
    // Adding zero turns -0 into +0, whose angles differ by a full turn.
    libm::atan2f(rotation.y + 0.0, rotation.x)
}

/// A position and a rotation, the latter as `(cos, sin)`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Pose<R: Real = f32> {
    pub position: R::Vec,
    pub rotation: R::Vec,
}

impl Pose {
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, rotation: Vec2::X };

    pub fn new(position: Vec2, angle: f32) -> Self {
        Self { position, rotation: rotation_of(angle.into()) }
    }

    pub fn moved_by(self, offset: Vec2) -> Self {
        Self { position: self.position + offset, ..self }
    }

    /// The pose that `local`, given in this frame, has outside it.
    pub fn compose(self, local: Self) -> Self {
        Self { position: self.apply(local.position), rotation: self.rotation.rotate(local.rotation) }
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position && self.rotation == other.rotation
    }
}

impl<R: Real> Pose<R> {
    /// Takes a point out of this frame.
    #[inline(always)]
    pub fn apply(self, point: R::Vec) -> R::Vec {
        self.position + self.rotation.rotate(point)
    }

    /// Takes a point into this frame.
    #[inline(always)]
    pub fn unapply(self, point: R::Vec) -> R::Vec {
        self.rotation.unrotate(point - self.position)
    }

    /// `other` as seen from this frame.
    #[inline(always)]
    pub fn relative(self, other: Self) -> Self {
        Self { position: self.unapply(other.position), rotation: self.rotation.unrotate(other.rotation) }
    }

    /// The same frame with its origin moved to one of its own points.
    #[inline(always)]
    pub fn at(self, point: R::Vec) -> Self {
        Self { position: self.apply(point), rotation: self.rotation }
    }

    /// The pose after moving at `velocity` for `time` seconds.
    #[inline(always)]
    pub fn advanced<X: Extra>(self, velocity: Twist<R, X>, time: R) -> Self {
        Self {
            position: self.position + velocity.linear * time,
            rotation: self.rotation.rotate(sin_cos(velocity.angular * time)),
        }
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The lower left corner.
    pub min: Vec2,
    /// The upper right corner.
    pub max: Vec2,
}

impl Aabb {
    /// Overlaps nothing, and vanishes in a union.
    pub(crate) const EMPTY: Self = Self { min: Vec2::splat(1e30), max: Vec2::splat(-1e30) };

    /// The box that has these two opposite corners.
    pub fn new(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The middle of the box.
    pub fn center(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// The width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub(crate) fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, p| all.union(Self { min: p, max: p }))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn swept(self, by: Vec2) -> Self {
        Self { min: self.min + by.min(Vec2::ZERO), max: self.max + by.max(Vec2::ZERO) }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// Width plus height: what a box costs a tree, since it follows how often a query meets it.
    pub(crate) fn girth(self) -> f32 {
        self.size().max(Vec2::ZERO).element_sum()
    }

    pub(crate) fn distance_to(self, point: Vec2) -> f32 {
        (self.min - point).max(point - self.max).max(Vec2::ZERO).length()
    }

    /// The distance from `point` to the farthest corner.
    pub(crate) fn reach_from(self, point: Vec2) -> f32 {
        (point - self.min).max(self.max - point).length()
    }

    /// The bounds of this box once it is placed at `pose`.
    pub(crate) fn placed(self, pose: Pose) -> Self {
        let center = pose.apply(self.center());
        let half = turned_extents::<f32>(self.size() * 0.5, pose.rotation);
        Self { min: center - half, max: center + half }
    }
}

/// The half extents, along the axes, of a box with half extents `half` after `rotation`.
#[inline(always)]
pub(crate) fn turned_extents<R: Real>(half: R::Vec, rotation: R::Vec) -> R::Vec {
    let (cos, sin) = (rotation.x().abs(), rotation.y().abs());
    R::Vec::new(cos * half.x() + sin * half.y(), sin * half.x() + cos * half.y())
}

/// The point of the segment from `start` to `end` that is nearest to `point`.
pub(crate) fn nearest_on_segment(start: Vec2, end: Vec2, point: Vec2) -> Vec2 {
    let edge = end - start;
    start + edge * ((point - start).dot(edge) / edge.length_squared().at_least(TINY)).clamp(0.0, 1.0)
}

/// One over each component, with zero taken as very small and positive.
pub(crate) fn reciprocal(sweep: Vec2) -> Vec2 {
    sweep.map(|along| 1.0 / if along.abs() < TINY { TINY } else { along })
}

/// A point as a key, which is the same for zeros of either sign.
pub(crate) fn bits_of(point: Vec2) -> u64 {
    u64::from((point.x + 0.0).to_bits()) << 32 | u64::from((point.y + 0.0).to_bits())
}
