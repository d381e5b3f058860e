//! Which parts of a hull's boundary lie in the open.

use glam::Vec2;

use super::Hull;
use crate::base::each::Each;
use crate::base::saved::stored;
use crate::base::thresholds::FLAT_CORNER;

/// What is exposed of one corner of a hull, and of the edge that leaves it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rim {
    /// The exposed stretch of the edge, as distances from the corner. Empty if it runs backward.
    pub open: [f32; 2],
    /// The solid around the corner, neighbors included, which runs counter-clockwise from the first
    /// direction to the second. `None` if that is half a turn or more, so no normal can leave it.
    pub wedge: Option<[Vec2; 2]>,
}

stored!(Rim { open, wedge });

impl Rim {
    pub const WHOLE_EDGE: [f32; 2] = [f32::MIN, f32::MAX];
    pub const HIDDEN_EDGE: [f32; 2] = [f32::MAX, f32::MIN];

    /// The rim of a corner that has no neighbors.
    pub fn bare(hull: Hull<'_>, corner: usize) -> Self {
        let before = hull.corners[(corner + hull.corners.len() - 1) % hull.corners.len()];
        Self { open: Self::WHOLE_EDGE, wedge: Some([hull.corners[corner].normal.perp(), -before.normal.perp()]) }
    }

    pub fn has_open_edge(&self) -> bool {
        self.open[0] < self.open[1]
    }

    /// Widens the wedge to hold solid that lies in a direction from the corner.
    pub fn cover(&mut self, direction: Vec2) {
        let Some([first, last]) = self.wedge else { return };
        let (before, after) = (first.perp_dot(direction) < 0.0, last.perp_dot(direction) > 0.0);
        let [first, last] = match (before, after) {
            (true, false) => [direction, last],
            (false, true) => [first, direction],
            _ if (first + last).dot(direction) > 0.0 => [first, last],
            _ => return self.wedge = None,
        };
        let sharp = first.perp_dot(last) > FLAT_CORNER || first.dot(last) > 0.0;
        self.wedge = sharp.then_some([first, last]);
    }

    /// What is exposed of it when another's neighbors are there too.
    pub fn and(mut self, other: Self) -> Self {
        self.open = [self.open[0].max(other.open[0]), self.open[1].min(other.open[1])];
        match other.wedge {
            Some(sides) => sides.into_iter().for_each(|side| self.cover(side)),
            None => self.wedge = None,
        }
        self
    }

    /// Whether a contact normal can leave the corner: nothing around it lies farther that way.
    pub fn corner_admits(&self, normal: Vec2) -> bool {
        self.wedge.is_some_and(|[first, last]| normal.dot(first) < FLAT_CORNER && normal.dot(last) < FLAT_CORNER)
    }

    pub(super) fn turned(self, rotation: Vec2) -> Self {
        Self { wedge: self.wedge.map(|wedge| wedge.each(|side| rotation.rotate(side))), ..self }
    }
}
