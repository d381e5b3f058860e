//! Axis-aligned boxes.

use glam::{Affine2, Vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

impl Bounds {
    /// Contains nothing, and changes nothing in a union.
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    /// Overlaps everything.
    pub const ALL: Self = Self { min: Vec2::MIN, max: Vec2::MAX };

    pub fn point(point: Vec2) -> Self {
        Self { min: point, max: point }
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn size(self) -> Vec2 {
        (self.max - self.min).max(Vec2::ZERO)
    }

    /// The longer side.
    pub fn extent(self) -> f32 {
        self.size().max_element()
    }

    pub fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn contains(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    /// The part of this box that is nearest to `other`: their overlap, or else a
    /// piece of an edge, or a corner.
    pub fn nearest_part(self, other: Self) -> Self {
        let clamp = |point: Vec2| point.max(self.min).min(self.max);
        Self { min: clamp(other.min), max: clamp(other.max) }
    }

    /// The box around this one after it is moved and turned.
    pub fn placed(self, pose: Affine2) -> Self {
        if self.is_empty() {
            return self;
        }
        let center = pose.transform_point2(self.center());
        let half = pose.matrix2.abs() * self.size() / 2.0;
        Self { min: center - half, max: center + half }
    }
}

impl FromIterator<Bounds> for Bounds {
    fn from_iter<I: IntoIterator<Item = Bounds>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}
