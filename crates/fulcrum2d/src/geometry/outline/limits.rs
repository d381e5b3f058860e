//! Refusing rings that would take minutes and gigabytes to clean. A few thousand edges can cross millions of times.

use glam::Vec2;

use super::OutlineError;
use crate::base::each::Each;
use crate::base::error::Result;
use crate::base::math::Aabb;
use crate::geometry::shape::PartTree;

const MAX_POINTS: usize = 4_000_000;
const MAX_CROSSINGS: usize = 100_000;
/// Pairs of edges whose bounds overlap, as those of a fine comb on a slant do.
const MAX_NEIGHBORS: usize = 50_000_000;

/// Whether the ends of one edge lie strictly on either side of another's line.
fn straddles([a, b]: [Vec2; 2], [start, end]: [Vec2; 2]) -> bool {
    let from_start = |point: Vec2| [0, 1].each(|axis| f64::from(point[axis]) - f64::from(start[axis]));
    let side = |point: Vec2| {
        let ([along_x, along_y], [x, y]) = (from_start(end), from_start(point));
        along_x * y - along_y * x
    };
    side(a) * side(b) < 0.0
}

/// Points must be finite.
pub(super) fn check(rings: &[Vec<Vec2>]) -> Result<(), OutlineError> {
    let within = |count: usize, most: usize, what| match count <= most {
        true => Ok(()),
        false => Err(OutlineError::TooIntricate { what, most }),
    };
    let points: usize = rings.iter().map(Vec::len).sum();
    within(points, MAX_POINTS, "points")?;
    if points.saturating_mul(points) <= 2 * MAX_CROSSINGS {
        return Ok(());
    }
    let edges: Vec<[Vec2; 2]> =
        rings.iter().flat_map(|ring| (0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]])).collect();
    let tree = PartTree::of_parts(edges.iter().map(|&[a, b]| Aabb::new(a, b)).zip(0..).collect());
    let (mut crossings, mut neighbors) = (0, 0);
    for (index, &edge) in (0..).zip(&edges) {
        tree.overlap(Aabb::new(edge[0], edge[1]), &mut |other| {
            if other < index {
                neighbors += 1;
                crossings +=
                    usize::from(straddles(edge, edges[other as usize]) && straddles(edges[other as usize], edge));
            }
        });
        within(crossings, MAX_CROSSINGS, "crossings of its edges")?;
        within(neighbors, MAX_NEIGHBORS, "pairs of edges whose bounds overlap")?;
    }
    Ok(())
}
