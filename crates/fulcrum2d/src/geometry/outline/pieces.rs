//! Convex decomposition, after Hertel and Mehlhorn: triangulate, then remove
//! every inner edge that convexity does not need.
//!
//! Delaunay triangles avoid slivers and fans, and removing the longest edges
//! first leaves cuts across the narrow places. Flat triangles go before all
//! others, smallest first, while their neighbors still have room for them.

use super::Outline;
use super::grid::{Point, distance_squared, turn};
use super::triangulate::{Triangles, triangulate};
use crate::base::each::Each;
use crate::base::sort::sort_indices;

/// A triangle is flat if its longest side is more than this many times its height.
const FLAT_RATIO: i128 = 10;

pub(super) fn convex_pieces(outline: &Outline, max_vertices: usize) -> Vec<Vec<u32>> {
    let snap = |&point| outline.grid.snap(point);
    let points: Vec<Point> = outline.points.iter().map(snap).collect();
    let Triangles { origin, twin } = triangulate(outline, &points);
    let start = |edge: usize| points[origin[edge] as usize];

    let pairs = twin.iter().enumerate();
    let inner: Vec<(usize, usize)> =
        pairs.filter_map(|(a, &b)| Some((a, b? as usize)).filter(|(a, b)| a < b)).collect();
    let mut faces = Faces::new(origin.len());
    let rank = |&(a, b): &(usize, usize)| {
        let length = distance_squared(start(a), start(b));
        let is_flat = |edge: usize| {
            let [from, to, apex] = [edge, faces.next[edge], faces.previous[edge]].each(start);
            let is_base = distance_squared(from, apex).max(distance_squared(to, apex)) < length;
            is_base && turn(from, to, apex) < length / FLAT_RATIO
        };
        if is_flat(a) || is_flat(b) { (0, length) } else { (1, -length) }
    };
    let (ranks, mut order): (Vec<_>, Vec<_>) = inner.iter().map(rank).zip(0..).unzip();
    sort_indices(&mut order, &|i, j| ranks[i].cmp(&ranks[j]));
    let least_corner = outline.grid.steps(outline.least_corner);
    for (a, b) in order.into_iter().map(|i| inner[i]) {
        let stays_convex = |edge: usize, twin: usize| {
            let before = start(faces.previous[edge]);
            let after = start(faces.next[faces.next[twin]]);
            let chord = (distance_squared(before, after) as f64).sqrt();
            turn(before, start(edge), after) as f64 > least_corner * chord
        };
        if stays_convex(a, b) && stays_convex(b, a) {
            faces.merge(a, b, max_vertices);
        }
    }
    faces.into_corners(&origin)
}

/// Loops of half-edges, with a union-find over triangles that counts their corners.
struct Faces {
    next: Vec<usize>,
    previous: Vec<usize>,
    removed: Vec<bool>,
    parent: Vec<usize>,
    corners: Vec<usize>,
}

impl Faces {
    fn new(edges: usize) -> Self {
        let rotated = |by: usize| (0..edges).map(|e| e - e % 3 + (e + by) % 3).collect();
        Self {
            next: rotated(1),
            previous: rotated(2),
            removed: vec![false; edges],
            parent: (0..edges / 3).collect(),
            corners: vec![3; edges / 3],
        }
    }

    fn face(&mut self, edge: usize) -> usize {
        let mut face = edge / 3;
        while self.parent[face] != face {
            self.parent[face] = self.parent[self.parent[face]];
            face = self.parent[face];
        }
        face
    }

    /// Removes the twins `a` and `b`, unless the joined face would be too large.
    fn merge(&mut self, a: usize, b: usize, max_corners: usize) {
        let (kept, joined) = (self.face(a), self.face(b));
        let corners = self.corners[kept] + self.corners[joined] - 2;
        if corners > max_corners {
            return;
        }
        self.parent[joined] = kept;
        self.corners[kept] = corners;
        for (edge, twin) in [(a, b), (b, a)] {
            let (before, after) = (self.previous[edge], self.next[twin]);
            self.next[before] = after;
            self.previous[after] = before;
            self.removed[edge] = true;
        }
    }

    fn into_corners(mut self, origin: &[u32]) -> Vec<Vec<u32>> {
        let mut pieces = Vec::new();
        for first in 0..origin.len() {
            let mut edge = first;
            let mut piece = Vec::new();
            while !self.removed[edge] {
                self.removed[edge] = true;
                piece.push(origin[edge]);
                edge = self.next[edge];
            }
            if !piece.is_empty() {
                pieces.push(piece);
            }
        }
        pieces
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::grid::successors;
    use super::*;

    /// Rings on a small lattice touch and overlap in every way there is.
    #[test]
    fn each_ring_edge_is_in_one_piece_and_each_cut_in_two() {
        let mut rng = fastrand::Rng::with_seed(1);
        for case in 0..3000 {
            let size = rng.u8(2..9);
            let rings: Vec<Vec<[f32; 2]>> = (0..rng.usize(1..5))
                .map(|_| {
                    let count = rng.usize(3..9);
                    let point = |_| [(); 2].map(|()| f32::from(rng.u8(0..=size)));
                    (0..count).map(point).collect()
                })
                .collect();
            let Ok(outline) = Outline::new(rings) else {
                continue;
            };
            let point = |i: u32| outline.grid.snap(outline.points[i as usize]);
            let mut edges = BTreeSet::new();
            for piece in outline.indexed_pieces(3 + case % 6) {
                for k in 0..piece.len() {
                    let [a, b, c] = [0, 1, 2].map(|j| piece[(k + j) % piece.len()]);
                    assert!(turn(point(a), point(b), point(c)) > 0, "case {case}");
                    assert!(edges.insert((a as usize, b as usize)), "case {case}");
                }
            }
            let next = successors(outline.rings.iter().cloned());
            for edge in next.into_iter().enumerate() {
                assert!(edges.remove(&edge), "case {case}");
            }
            let has_twin = |&(a, b): &(usize, usize)| edges.contains(&(b, a));
            assert!(edges.iter().all(has_twin), "case {case}");
        }
    }
}
