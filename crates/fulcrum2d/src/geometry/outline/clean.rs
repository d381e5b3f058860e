//! Turns arbitrary rings into a clean outline.

use std::iter;

pub(super) use fulcrum2d_rings::FillRule as Rule;
use fulcrum2d_rings::{Ring, fill};
use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Outline;
use super::grid::{Grid, Point, compare_angles, predecessors, successors, turn};
use crate::base::each::Each;
use crate::base::math::bits_of;
use crate::base::sort::sort_indices;

/// How often crossings are rounded to `f32` before all points go on a coarse grid.
const MAX_ROUNDINGS: usize = 16;

/// The region that `rule` fills, or `None` if it has no area. Points must be finite.
pub(super) fn clean(rings: Vec<Vec<Vec2>>, rule: Rule) -> Option<Outline> {
    clean_keeping(rings, rule, &Points::default())
}

/// A set of points, by their [bits](bits_of).
pub(crate) type Points = FxHashSet<u64>;

/// The same, and it keeps some of the points even where the boundary goes straight through them.
pub(super) fn clean_keeping(mut rings: Vec<Vec<Vec2>>, mut rule: Rule, pinned: &Points) -> Option<Outline> {
    let mut grid = Grid::fine(&rings);
    // Rounding a crossing to `f32` bends its edges, which may then cross others.
    // So repeat until nothing is rounded, as is certain on the coarse grid.
    for round in 0.. {
        if round == MAX_ROUNDINGS {
            grid = Grid::coarse(&rings);
        }
        let originals = if round < MAX_ROUNDINGS { points_off_grid(&rings, grid) } else { FxHashMap::default() };
        let restore = |p: &Point| originals.get(&[p.x, p.y]).copied().unwrap_or(grid.restore(*p));

        let is_pinned = |point: &Point| pinned.contains(&bits_of(restore(point)));
        let parts = fill(&grid.snap_rings(&rings), rule, !pinned.is_empty());
        let parts: Vec<Vec<Ring>> = parts.iter().map(|part| retrace(part, &is_pinned)).collect();
        let mut outline = Outline::empty(grid);
        for part in &parts {
            outline.push_part(part.iter().map(|ring| ring.iter().map(restore)));
        }
        let mut pairs = parts.iter().flatten().flatten().zip(&outline.points);
        if round == MAX_ROUNDINGS || pairs.all(|(&exact, &point)| grid.snap(point) == exact) {
            return (!parts.is_empty()).then_some(outline);
        }
        rings = outline.to_rings();
        rule = Rule::Positive;
    }
    None
}

/// The points whose bits would not survive the grid, such as 1e-17 beside 1.
fn points_off_grid(rings: &[Vec<Vec2>], grid: Grid) -> FxHashMap<[i64; 2], Vec2> {
    let bits = |point: Vec2| point.to_array().each(f32::to_bits);
    let snapped = rings.iter().flatten().map(|&p| (grid.snap(p), p));
    let lost = snapped.filter(|&(snapped, point)| bits(grid.restore(snapped)) != bits(point));
    lost.map(|(snapped, point)| ([snapped.x, snapped.y], point)).collect()
}

/// Rebuilds a part's rings so that each vertex is one corner of the solid, and
/// drops the corners that are straight and not pinned.
///
/// Where rings touch, the solid has several corners at one point, each between
/// an edge of one ring and an edge of another. Following those pairs gives every
/// corner an index of its own, which pieces and colliders rely on.
fn retrace(part: &[Ring], is_pinned: &dyn Fn(&Point) -> bool) -> Vec<Ring> {
    let points = part.concat();
    let mut end = 0;
    let ahead = successors(part.iter().map(|ring| {
        end += ring.len();
        end - ring.len()..end
    }));
    let behind = predecessors(&ahead);

    let mut order: Vec<usize> = (0..points.len()).collect();
    sort_indices(&mut order, &|i, j| points[i].cmp(&points[j]));
    let mut next = ahead.clone();
    let mut shared = vec![false; points.len()];
    for group in order.chunk_by_mut(|&i, &j| points[i] == points[j]) {
        if group.len() == 1 {
            continue;
        }
        let center = points[group[0]];
        sort_indices(group, &|i, j| compare_angles(center, points[ahead[i]], points[ahead[j]]));
        for &arriving in group.iter() {
            // The solid lies clockwise of the way back, up to the first edge that leaves.
            let back = points[behind[arriving]];
            let after = group.partition_point(|&i| compare_angles(center, points[ahead[i]], back).is_lt());
            next[behind[arriving]] = group[(after + group.len() - 1) % group.len()];
            shared[arriving] = true;
        }
    }

    // The leftmost point is on the outer ring, so that ring comes first.
    let mut rings = Vec::new();
    let mut traced = vec![false; points.len()];
    for &start in &order {
        if traced[start] {
            continue;
        }
        let mut ring = Vec::new();
        for i in iter::successors(Some(start), |&i| Some(next[i]).filter(|&j| j != start)) {
            traced[i] = true;
            if shared[i] || turn(points[behind[i]], points[i], points[ahead[i]]) != 0 || is_pinned(&points[i]) {
                ring.push(points[i]);
            }
        }
        rings.push(ring);
    }
    rings
}
