//! What hulls that lie flush with another hide of its corners and edges.

use glam::Vec2;

use crate::base::math::nearest_on_segment;
use crate::base::sort::sort_by_key;
use crate::base::thresholds::FLUSH_GAP;
use crate::base::wide::Real;
use crate::geometry::shape::{Corner, Hull, Rim};

/// The stretch of a segment, as distances along it, that lies within `tolerance` of a core.
fn stretch_inside(core: &[Corner], start: Vec2, direction: Vec2, length: f32, tolerance: f32) -> Option<[f32; 2]> {
    let [mut from, mut to] = [0.0, length];
    for face in core {
        let (outside, rate) = (face.normal.dot(start - face.point) - tolerance, face.normal.dot(direction));
        if rate > 0.0 {
            to = to.at_most(-outside / rate);
        } else if rate < 0.0 {
            from = from.at_least(-outside / rate);
        } else if outside > 0.0 {
            return None;
        }
    }
    (to - from > 3.0 * tolerance).then_some([from, to])
}

/// Widens a corner's wedge by a neighbor that reaches it.
fn cover_corner(rim: &mut Rim, corner: Vec2, core: &[Corner], tolerance: f32) {
    if (Hull { corners: core, radius: 0.0 }).nearest_in_core(corner).distance(corner) > tolerance {
        return;
    }
    for offset in core.iter().map(|other| other.point - corner).filter(|offset| offset.length() > 2.0 * tolerance) {
        // A side of the neighbor that passes by the corner is moved onto it, so that a small step
        // does not tilt it.
        let side = core.iter().find(|face| {
            face.normal.dot(offset).abs() <= tolerance && face.normal.dot(corner - face.point).abs() <= tolerance
        });
        rim.cover(side.map_or(offset, |face| offset - face.normal * face.normal.dot(offset)).normalize());
    }
}

/// Whether a neighbor meets an end of an edge and leans over it, so that the two make a sharp notch.
fn leans_over(core: &[Corner], end: Vec2, along: Vec2, normal: Vec2, tolerance: f32) -> bool {
    let is_over = |offset: Vec2| offset.dot(normal) > 2.0 * tolerance && offset.dot(along) > 2.0 * tolerance;
    let meets = |i: usize| core[i].point.distance(end) <= tolerance;
    let n = core.len();
    (0..n).any(|i| meets(i) && [1, n - 1].iter().any(|step| is_over(core[(i + step) % n].point - end)))
}

/// Covers a hull's rims with its neighbors, which are given in its frame.
pub(crate) fn cover(rims: &mut [Rim], hull: Hull<'_>, neighbors: &[Vec<Corner>], tolerance: f32) {
    for (i, (rim, corner)) in rims.iter_mut().zip(hull.corners).enumerate() {
        neighbors.iter().for_each(|core| cover_corner(rim, corner.point, core, tolerance));

        // An edge is hidden where the space just outside it is solid. Only its ends count: between
        // two open stretches it goes on as one surface.
        let (start, length) = (corner.point + corner.normal * 2.0 * tolerance, corner.point.distance(hull.edge_end(i)));
        let solids = neighbors.iter().filter(|core| core.len() > 2);
        let mut hidden: Vec<_> =
            solids.filter_map(|core| stretch_inside(core, start, corner.normal.perp(), length, tolerance)).collect();
        // A sharp tip hides next to nothing, but what rests on it sinks by up to a slop, and must not meet the edge.
        let (along, sunk) = (corner.normal.perp(), (tolerance / FLUSH_GAP).min(0.25 * length));
        let ends = [(corner.point, along, [0.0, sunk]), (hull.edge_end(i), -along, [length - sunk, length])];
        for (end, along, span) in ends {
            if neighbors.iter().any(|core| core.len() > 2 && leans_over(core, end, along, corner.normal, tolerance)) {
                hidden.push(span);
            }
        }
        sort_by_key(&mut hidden, |span| span[0]);
        let from = hidden
            .iter()
            .fold(0.0, |from: f32, span| if span[0] <= from + tolerance { from.max(span[1]) } else { from });
        sort_by_key(&mut hidden, |span| -span[1]);
        let to =
            hidden.iter().fold(length, |to: f32, span| if span[1] >= to - tolerance { to.min(span[0]) } else { to });
        if from >= to {
            rim.open = Rim::HIDDEN_EDGE;
        } else if rim.has_open_edge() {
            rim.open = [if from > 0.0 { from } else { f32::MIN }, if to < length { to } else { f32::MAX }];
        }
    }
}

/// Whether a corner of a core lies on another's boundary.
pub(crate) fn abuts(core: &[Corner], other: &[Corner], tolerance: f32) -> bool {
    let other = Hull { corners: other, radius: 0.0 };
    let is_on_edge = |point: Vec2, i: usize| {
        nearest_on_segment(other.corners[i].point, other.edge_end(i), point).distance(point) <= tolerance
    };
    core.iter().any(|corner| (0..other.corners.len()).any(|i| is_on_edge(corner.point, i)))
}
