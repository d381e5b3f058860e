//! Solid regions of any shape: concave, with holes, in several parts.
//!
//! Every decision about topology is made in exact integer arithmetic (see
//! [`grid`]), so results are the same bits on every machine.

mod boolean;
mod clean;
mod grid;
mod limits;
mod mass;
mod offset;
mod pieces;
mod simplify;
mod tidy;
mod triangulate;

use std::borrow::Borrow;
use std::ops::Range;

pub(crate) use boolean::{overlay, split};
pub(crate) use clean::Points;
use glam::Vec2;
use grid::Grid;
use mass::Moments;
pub(crate) use mass::signed_area;
pub(crate) use tidy::Tidying;

use crate::base::each::Each;
use crate::base::error::{OutlineError, Result};
use crate::geometry::shape::{PIECE_CORNERS, Polygon};

/// Decides which points are solid where rings nest, overlap or cross themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FillRule {
    /// Solid where an odd number of rings enclose the point. Winding does not
    /// matter: a ring inside another is a hole.
    #[default]
    EvenOdd,
    /// Solid where the turns of the rings around the point do not cancel. A
    /// hole must wind against the ring that holds it.
    NonZero,
}

/// A solid region bounded by straight edges, with any number of holes and parts.
///
/// An outline is always clean: it has area, no edges cross or overlap, and the
/// solid lies to the left of every edge, so outer rings run counter-clockwise
/// and holes clockwise. Rings may touch at vertices. A hole that touches another
/// ring of its part is joined to that ring, which then visits the point twice.
///
/// Input points that remain keep their exact bits. Where edges cross, the new
/// vertex is the nearest `f32` point. Only if crossings are packed so tightly
/// that `f32` cannot tell them apart are all points rounded, to the precision of
/// the largest coordinate.
///
/// ```
/// use fulcrum2d::Outline;
///
/// let frame = Outline::new([
///     [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]],
///     [[1.0, 1.0], [3.0, 1.0], [3.0, 3.0], [1.0, 3.0]],
/// ])?;
/// assert_eq!(frame.area(), 12.0);
/// assert_eq!(frame.convex_pieces(8)?.len(), 4);
/// # Ok::<(), fulcrum2d::OutlineError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// All rings, end to end.
    points: Vec<Vec2>,
    /// Each ring's range in `points`.
    rings: Vec<Range<usize>>,
    /// Each part's range in `rings`, with the outer ring first.
    parts: Vec<Range<usize>>,
    /// The grid on which the rings are known to be clean.
    grid: Grid,
    /// Pieces are joined only if the new corners stand this far out from the line
    /// between their neighbors, since other engines cut flatter corners off. It is 0
    /// unless the outline was simplified.
    least_corner: f64,
}

fn check_finite(rings: &[Vec<Vec2>]) -> Result<(), OutlineError> {
    for (ring, points) in rings.iter().enumerate() {
        if let Some(index) = points.iter().position(|point| !point.is_finite()) {
            return Err(OutlineError::NonFinitePoint { ring, index });
        }
    }
    Ok(())
}

impl Outline {
    /// Makes an outline from closed rings of either winding, by the even-odd rule.
    ///
    /// Repeated, collinear and closing points are dropped, as are rings with no area.
    ///
    /// # Errors
    /// If a point is not finite, nothing is enclosed, or the rings are [too intricate](OutlineError::TooIntricate).
    pub fn new(
        rings: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Vec2>>>,
    ) -> Result<Self, OutlineError> {
        Self::with_fill_rule(rings, FillRule::default())
    }

    /// Like [`Outline::new`], with a choice of fill rule.
    ///
    /// # Errors
    /// If a point is not finite, nothing is enclosed, or the rings are [too intricate](OutlineError::TooIntricate).
    pub fn with_fill_rule(
        rings: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Vec2>>>,
        rule: FillRule,
    ) -> Result<Self, OutlineError> {
        let rings: Vec<Vec<Vec2>> = rings.into_iter().map(|ring| ring.into_iter().map(Into::into).collect()).collect();
        check_finite(&rings)?;
        limits::check(&rings)?;
        let rule = match rule {
            FillRule::EvenOdd => clean::Rule::EvenOdd,
            FillRule::NonZero => clean::Rule::NonZero,
        };
        clean::clean(rings, rule).ok_or(OutlineError::NoArea)
    }

    /// The region that at least one of `outlines` covers.
    ///
    /// # Errors
    /// If there are no outlines, or together they are [too intricate](OutlineError::TooIntricate).
    pub fn union(outlines: impl IntoIterator<Item = impl Borrow<Self>>) -> Result<Self, OutlineError> {
        let mut rings = Vec::new();
        for outline in outlines {
            rings.append(&mut outline.borrow().to_rings());
        }
        Self::of_solids(rings)
    }

    /// The region that is on the left of some rings, which may overlap.
    pub(crate) fn of_solids(rings: Vec<Vec<Vec2>>) -> Result<Self, OutlineError> {
        limits::check(&rings)?;
        clean::clean(rings, clean::Rule::Positive).ok_or(OutlineError::NoArea)
    }

    /// The rings, part by part: an outer ring, then its holes. No ring repeats
    /// its first point at the end.
    pub fn rings(&self) -> impl ExactSizeIterator<Item = &[Vec2]> + Clone {
        self.rings.iter().map(|ring| &self.points[ring.clone()])
    }

    pub(crate) fn to_rings(&self) -> Vec<Vec<Vec2>> {
        self.rings().map(<[Vec2]>::to_vec).collect()
    }

    /// One outline for each connected part, with its holes. Parts that meet only
    /// at points are separate.
    pub fn parts(&self) -> Vec<Self> {
        let part = |rings: &Range<usize>| {
            let mut part = Self::empty(self.grid);
            part.least_corner = self.least_corner;
            let rings = self.rings[rings.clone()].iter();
            part.push_part(rings.map(|ring| self.points[ring.clone()].iter().copied()));
            part
        };
        self.parts.iter().map(part).collect()
    }

    /// The area, in square length units.
    pub fn area(&self) -> f32 {
        Moments::of(self).area as f32
    }

    /// The center of the area.
    pub fn centroid(&self) -> Vec2 {
        Vec2::from(Moments::of(self).centroid.each(|x| x as f32))
    }

    /// The moment of inertia about the centroid at unit density, in length units
    /// to the fourth power.
    pub fn inertia(&self) -> f32 {
        Moments::of(self).inertia as f32
    }

    /// An outline with less detail, made of fewer of the same vertices.
    ///
    /// Vertices within `tolerance` (in length units) of a straighter boundary are
    /// dropped, unless they are needed to keep the area within 0.5%.
    /// Then slivers are removed, with their area, which may move the boundary by a
    /// few tolerances. A sliver is one of the [`Outline::convex_pieces`] of up to 8
    /// vertices that is thinner than `tolerance`; a triangle with no side shorter
    /// than `tolerance` may be about half as thin. If much of the outline is
    /// slivers, more than 0.5% is lost. A tolerance of 0 changes nothing.
    ///
    /// # Errors
    /// If `tolerance` is negative or not finite, or so large that nothing is left.
    pub fn simplified(&self, tolerance: f32) -> Result<Self, OutlineError> {
        if !(tolerance.is_finite() && tolerance >= 0.0) {
            return Err(OutlineError::InvalidTolerance(tolerance));
        }
        if tolerance == 0.0 {
            return Ok(self.clone());
        }
        simplify::simplify(self, tolerance.into()).ok_or(OutlineError::ToleranceTooLarge(tolerance))
    }

    /// Divides the outline into convex pieces of at most `max_vertices` vertices.
    ///
    /// The pieces cover the outline exactly and use only its own vertices. Each is
    /// counter-clockwise and turns left at every corner, and neighbors share whole
    /// edges.
    ///
    /// # Errors
    /// If `max_vertices` is less than 3.
    pub fn convex_pieces(&self, max_vertices: usize) -> Result<Vec<Vec<Vec2>>, OutlineError> {
        if max_vertices < 3 {
            return Err(OutlineError::InvalidMaxVertices(max_vertices));
        }
        let corners = |piece: Vec<u32>| piece.iter().map(|&i| self.points[i as usize]).collect();
        let pieces = self.indexed_pieces(max_vertices);
        Ok(pieces.into_iter().map(corners).collect())
    }

    /// The convex pieces as indices into the concatenation of [`Outline::rings`].
    ///
    /// Every ring edge `(i, next(i))` is an edge of exactly one piece, and every
    /// other edge `(i, j)` has a twin `(j, i)` in another piece.
    pub(crate) fn indexed_pieces(&self, max_vertices: usize) -> Vec<Vec<u32>> {
        pieces::convex_pieces(self, max_vertices)
    }

    /// The convex pieces that a shape is made of.
    pub(crate) fn polygons(&self) -> Vec<Polygon> {
        let corners = |piece: Vec<u32>| piece.iter().map(|&i| self.points[i as usize]).collect();
        self.indexed_pieces(PIECE_CORNERS).into_iter().map(corners).collect()
    }

    fn empty(grid: Grid) -> Self {
        Self { points: Vec::new(), rings: Vec::new(), parts: Vec::new(), grid, least_corner: 0.0 }
    }

    fn push_part(&mut self, rings: impl Iterator<Item = impl Iterator<Item = Vec2>>) {
        let first_ring = self.rings.len();
        for ring in rings {
            let start = self.points.len();
            self.points.extend(ring);
            self.rings.push(start..self.points.len());
        }
        self.parts.push(first_ring..self.rings.len());
    }
}
