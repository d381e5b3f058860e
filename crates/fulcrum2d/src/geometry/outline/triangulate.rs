//! The constrained Delaunay triangulation of an outline, as half-edges.

use super::Outline;
use super::grid::{Point, compare_angles, successors};
use crate::base::each::Each;
use crate::base::sort::sort_indices;

/// Triangle `t` owns the half-edges `3t`, `3t + 1` and `3t + 2`, counter-clockwise.
pub(super) struct Triangles {
    /// The outline vertex at which each half-edge starts.
    pub origin: Vec<u32>,
    /// The same edge in the neighboring triangle, unless it is a ring edge.
    pub twin: Vec<Option<u32>>,
}

/// `points` are the outline's points on its grid.
pub(super) fn triangulate(outline: &Outline, points: &[Point]) -> Triangles {
    let next = successors(outline.rings.iter().cloned());
    let points = &turned_for_sweep(points, &next);
    let mut origin = Vec::with_capacity(3 * points.len());
    let mut twin = Vec::with_capacity(3 * points.len());
    for part in &outline.parts {
        let rings = &outline.rings[part.clone()];
        let shape: Vec<Vec<Point>> = rings.iter().map(|r| points[r.clone()].to_vec()).collect();
        let triangles = fulcrum2d_rings::triangulate(shape);

        // Vertices by position, and those at one position by their leaving edge.
        let compare = |i: usize, position: Point, toward: Point| {
            let by_angle = || compare_angles(position, points[next[i]], toward);
            points[i].cmp(&position).then_with(by_angle)
        };
        let mut order: Vec<usize> = rings.iter().cloned().flatten().collect();
        sort_indices(&mut order, &|i, j| compare(i, points[j], points[next[j]]));
        // A corner of the solid opens counter-clockwise from its leaving edge.
        let vertex = |position: Point, toward: Point| {
            let mut end = order.partition_point(|&i| compare(i, position, toward).is_le());
            if end == 0 || points[order[end - 1]] != position {
                end = order.partition_point(|&i| points[i] <= position);
            }
            order[end - 1] as u32
        };

        let base = origin.len();
        for triangle in triangles {
            origin.extend((0..3).map(|k| vertex(triangle.corners[k], triangle.corners[(k + 1) % 3])));
            twin.extend(triangle.twins.each(|twin| twin.map(|(other, corner)| (base + 3 * other + corner) as u32)));
        }
    }
    Triangles { origin, twin }
}

/// The points, turned by a right angle if the boundary then doubles back along x
/// less often. The triangulator sweeps along x, and takes quadratic time on a comb
/// whose teeth all point that way.
fn turned_for_sweep(points: &[Point], next: &[usize]) -> Vec<Point> {
    let reversals = |points: &[Point]| {
        let forward = |i: usize| points[i].x < points[next[i]].x;
        let backward = |i: usize| points[i].x > points[next[i]].x;
        // An edge along y may lie between the two.
        let reverses = |&i: &usize| forward(i) && (backward(next[i]) || backward(next[next[i]]));
        (0..points.len()).filter(reverses).count()
    };
    let turned: Vec<Point> = points.iter().map(|p| Point::new(p.y, -p.x)).collect();
    if reversals(&turned) < reversals(points) { turned } else { points.to_vec() }
}
