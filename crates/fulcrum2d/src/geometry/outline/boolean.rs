//! Differences, intersections and splits.
//!
//! The rings of an outline wind once around its solid, and reversed they wind minus once. So each operation is a sum of
//! windings, of which the positive part is kept.

use glam::Vec2;

use super::clean::{Points, Rule, clean_keeping};
use super::grid::Grid;
use super::{Outline, check_finite, limits};
use crate::base::each::Each;
use crate::base::error::{OutlineError, Result};
use crate::base::math::Aabb;

/// What is inside more of `added` than of `taken`, if anything is. Its rings keep the pinned points.
pub(crate) fn overlay(
    mut added: Vec<Vec<Vec2>>,
    taken: &[Vec<Vec2>],
    pinned: &Points,
) -> Result<Option<Outline>, OutlineError> {
    added.extend(taken.iter().map(|ring| ring.iter().rev().copied().collect()));
    limits::check(&added)?;
    Ok(clean_keeping(added, Rule::Positive, pinned))
}

/// The connected faces into which some segments divide the solid on the left of some rings.
pub(crate) fn split(
    rings: &[Vec<Vec2>],
    segments: &[[Vec2; 2]],
    pinned: &Points,
) -> Result<Vec<Outline>, OutlineError> {
    let mut all = rings.to_vec();
    all.extend(segments.iter().map(|segment| segment.to_vec()));
    limits::check(&all)?;
    let grid = Grid::fine(&all);
    let segments: Vec<_> = segments.iter().map(|segment| segment.each(|point| grid.snap(point))).collect();
    // Two faces round the crossings that they share alike, so nothing is lost between them.
    let face = |rings: Vec<Vec<_>>| {
        let rings = rings.into_iter().map(|ring| ring.into_iter().map(|point| grid.restore(point)).collect());
        clean_keeping(rings.collect(), Rule::Positive, pinned).map_or_else(Vec::new, |face| face.parts())
    };
    Ok(fulcrum2d_rings::split(&grid.snap_rings(rings), &segments).into_iter().flat_map(face).collect())
}

impl Outline {
    /// What this covers and `other` does not, or `None` if that is nothing.
    ///
    /// # Errors
    /// If together they are [too intricate](OutlineError::TooIntricate).
    pub fn difference(&self, other: &Self) -> Result<Option<Self>, OutlineError> {
        overlay(self.to_rings(), &other.to_rings(), &Points::default())
    }

    /// What both cover, or `None` if that is nothing.
    ///
    /// # Errors
    /// If together they are [too intricate](OutlineError::TooIntricate).
    pub fn intersection(&self, other: &Self) -> Result<Option<Self>, OutlineError> {
        // Taking away a box around both leaves a winding of one only where there were two.
        let Aabb { min, max } = Aabb::around(self.points.iter().chain(&other.points).copied());
        let around = vec![min, max.with_y(min.y), max, min.with_y(max.y)];
        overlay([self.to_rings(), other.to_rings()].concat(), &[around], &Points::default())
    }

    /// The connected pieces that are left when it is cut along a line through some points. A stretch of the line that ends
    /// inside the solid cuts nothing.
    ///
    /// ```
    /// # use fulcrum2d::*;
    /// let square = Outline::new([[[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]]])?;
    /// assert_eq!(square.split([[1.0, -1.0], [1.0, 5.0]])?.len(), 2);
    /// assert_eq!(square.split([[1.0, -1.0], [1.0, 3.0]])?.len(), 1);
    /// # Ok::<(), OutlineError>(())
    /// ```
    ///
    /// # Errors
    /// If a point is not finite, or the line is [too intricate](OutlineError::TooIntricate).
    pub fn split(&self, stroke: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Vec<Self>, OutlineError> {
        self.split_along(stroke.into_iter().map(Into::into).collect())
    }

    fn split_along(&self, stroke: Vec<Vec2>) -> Result<Vec<Self>, OutlineError> {
        check_finite(std::slice::from_ref(&stroke))?;
        let segments: Vec<_> = stroke.windows(2).map(|ends| [ends[0], ends[1]]).collect();
        split(&self.to_rings(), &segments, &Points::default())
    }
}
