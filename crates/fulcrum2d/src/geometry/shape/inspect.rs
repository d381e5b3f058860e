//! Reading a shape back.

use glam::Vec2;

use super::{Form, HalfEdge, PolylineDef, Shape, hull};
use crate::base::each::Each;

/// What a shape is, whichever call made it. Any but a circle, a capsule and a segment may be rounded too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ShapeKind {
    /// One point and a radius.
    Circle,
    /// Two points and a radius.
    Capsule,
    /// Two points.
    Segment,
    /// One convex ring.
    Polygon,
    /// A solid that is concave, or has holes or several parts.
    Outline,
    /// A chain of segments.
    Polyline,
}

/// Shapes are equal if they have the same points, in the same order, and the same radius and sides.
impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        self.radius == other.radius
            && (self.shares_points_with(other) || self.has_corners_of(other) && self.boundary() == other.boundary())
    }
}

/// What a compound is bounded by.
#[derive(Clone, Copy, PartialEq)]
enum Boundary<'a> {
    Rings(&'a [Vec<Vec2>]),
    /// So many segments.
    Line {
        segments: usize,
        one_sided: bool,
    },
}

/// The ring that has one of the points of all, and its place in that.
fn ring_of(rings: &[Vec<Vec2>], mut index: usize) -> Option<(&[Vec2], usize)> {
    for ring in rings {
        match index.checked_sub(ring.len()) {
            Some(rest) => index = rest,
            None => return Some((ring, index)),
        }
    }
    None
}

impl Shape {
    fn boundary(&self) -> Option<Boundary<'_>> {
        self.compound.as_ref().map(|compound| match compound.form {
            Form::Solid => Boundary::Rings(compound.rings()),
            Form::Line { one_sided } => Boundary::Line { segments: compound.slots() as usize, one_sided },
        })
    }

    /// What it is.
    pub fn kind(&self) -> ShapeKind {
        match (self.boundary(), self.corners.len()) {
            (None, 1) => ShapeKind::Circle,
            (None, 2) if self.radius > 0.0 => ShapeKind::Capsule,
            (None, 2) => ShapeKind::Segment,
            (None, _) => ShapeKind::Polygon,
            (Some(Boundary::Rings(rings)), _) if rings.len() == 1 && hull::turns_left_throughout(&rings[0]) => {
                ShapeKind::Polygon
            }
            (Some(Boundary::Rings(_)), _) => ShapeKind::Outline,
            (Some(Boundary::Line { .. }), _) => ShapeKind::Polyline,
        }
    }

    /// How far it reaches beyond its points and the edges between them.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// A circle's center, the ends of a capsule or segment, a polygon's corners counter-clockwise, a polyline's
    /// points, or all of an outline's [rings](Shape::rings) end to end. None is repeated to close a loop.
    pub fn points(&self) -> Vec<Vec2> {
        match self.boundary() {
            None => self.corners.iter().map(|corner| corner.point).collect(),
            Some(Boundary::Rings(rings)) => rings.concat(),
            Some(Boundary::Line { segments, .. }) => {
                let is_open = self.polyline_def().is_some_and(|def| !def.closed);
                let end = is_open.then(|| self.part(segments as u32 - 1).corners[1].point);
                self.parts().map(|part| self.part(part).corners[0].point).chain(end).collect()
            }
        }
    }

    /// Its [points](Shape::points), ring by ring. Only an outline has more than one, with the solid on the left of each.
    pub fn rings(&self) -> Vec<Vec<Vec2>> {
        match self.boundary() {
            Some(Boundary::Rings(rings)) => rings.to_vec(),
            _ => vec![self.points()],
        }
    }

    /// How its points are joined, if it is a polyline.
    pub fn polyline_def(&self) -> Option<PolylineDef> {
        let Form::Line { one_sided } = self.compound.as_ref()?.form else { return None };
        let closed = self.part(0).corners[0].point == self.part(self.part_slots() - 1).corners[1].point;
        Some(PolylineDef { closed, one_sided })
    }

    /// How many edges it has: none for a circle, and one for a capsule or a segment.
    pub fn edge_count(&self) -> usize {
        match (self.boundary(), self.corners.len()) {
            (None, len @ (1 | 2)) => len - 1,
            (None, len) => len,
            (Some(Boundary::Rings(rings)), _) => rings.iter().map(Vec::len).sum(),
            (Some(Boundary::Line { segments, .. }), _) => segments,
        }
    }

    /// The ends of an edge. It runs from the [point](Shape::points) of the same index to the next in its ring or line.
    pub fn edge(&self, index: usize) -> Option<[Vec2; 2]> {
        let (hull, corner) = match self.boundary() {
            _ if index >= self.edge_count() => return None,
            None => (self.part(0), index),
            Some(Boundary::Line { .. }) => (self.part(index as u32), 0),
            Some(Boundary::Rings(rings)) => {
                let (ring, index) = ring_of(rings, index)?;
                return Some([ring[index], ring[(index + 1) % ring.len()]]);
            }
        };
        Some([hull.corners[corner].point, hull.edge_end(corner)])
    }

    /// The point before an edge of a compound and the one after it, where its boundary goes on.
    pub(crate) fn beside_edge(&self, index: usize) -> [Option<Vec2>; 2] {
        if let Some(Boundary::Rings(rings)) = self.boundary() {
            return [-1, 2].each(|step| {
                ring_of(rings, index).map(|(ring, i)| ring[(i + ring.len()).wrapping_add_signed(step) % ring.len()])
            });
        }
        let (count, closed) = (self.edge_count(), self.polyline_def().is_some_and(|def| def.closed));
        let edge = |i: usize| (closed || (count..2 * count).contains(&i)).then(|| self.edge(i % count)).flatten();
        [edge(count + index - 1).map(|ends| ends[0]), edge(count + index + 1).map(|ends| ends[1])]
    }

    /// The index of the edge that leaves a corner of a part.
    #[inline]
    pub(crate) fn edge_from(&self, part: u32, corner: usize) -> Option<usize> {
        match (&self.compound, self.corners.len()) {
            (None, 1) => None,
            (None, 2) => Some(0),
            (None, _) => Some(corner),
            (Some(compound), _) if compound.form == Form::Solid => {
                compound.place_of(HalfEdge::new(part, corner)).map(|place| place as usize)
            }
            (Some(_), _) => Some(part as usize),
        }
    }

    /// The index of the edge of a part that something lies beyond, along a normal.
    pub(crate) fn edge_facing(&self, part: u32, normal: Vec2) -> Option<usize> {
        let hull = self.part(part);
        let corner = hull.support(normal);
        let before = corner.checked_sub(1).unwrap_or(hull.corners.len() - 1);
        let fit = |i: usize| {
            let is_open = self.rims(part).is_none_or(|rims| rims[i].has_open_edge());
            is_open.then(|| hull.corners[i].normal.dot(normal))
        };
        self.edge_from(part, if fit(before) > fit(corner) { before } else { corner })
    }
}
