//! Removes detail: first vertices, by Douglas and Peucker's method, then slivers.

use std::collections::BinaryHeap;
use std::ops::Range;

use glam::Vec2;

use super::Outline;
use super::clean::{Rule, clean};
use super::grid::{predecessors, successors};
use super::mass::{Moments, cross, dot, offset, signed_area};
use crate::base::each::Each;
use crate::base::sort::sort_indices;

/// The share of the area that dropping vertices may add or take.
const AREA_BUDGET: f64 = 0.0015;
/// Slivers are sought among pieces of the size that most engines take.
const PIECE_VERTICES: usize = 8;
/// How far, in tolerances, the boundary may move to be rid of a sliver.
const MAX_SHIFT: f64 = 4.0;
/// How far, in tolerances, a corner must stand out from its neighbors to count.
const LEAST_CORNER: f64 = 0.55;
/// Removing a sliver can leave another, but seldom more than a few times over.
const MAX_SLIVER_ROUNDS: usize = 32;

pub(super) fn simplify(outline: &Outline, tolerance: f64) -> Option<Outline> {
    let area = Moments::of(outline).area;
    let budget = AREA_BUDGET * area;
    let rebuild = |rings| Some(Outline { least_corner: LEAST_CORNER * tolerance, ..clean(rings, Rule::Positive)? });
    let mut simple = rebuild(drop_vertices(outline, tolerance, budget))?;
    for _ in 0..MAX_SLIVER_ROUNDS {
        let excess = Moments::of(&simple).area - area;
        match collapse_slivers(&simple, tolerance, excess, budget) {
            Some(rings) => simple = rebuild(rings)?,
            None => break,
        }
    }
    Some(simple)
}

/// The rings with fewer vertices, and their area within `budget` if the vertices allow it.
fn drop_vertices(outline: &Outline, tolerance: f64, budget: f64) -> Vec<Vec<Vec2>> {
    // Each ring becomes a path that ends where it starts. A span is a run of a
    // path that one edge will replace; its range includes both ends.
    let mut path = Vec::new();
    let mut rings = Vec::new();
    for ring in outline.rings() {
        rings.push(path.len()..path.len() + ring.len() + 1);
        path.extend(ring.iter().chain(&ring[..1]));
    }
    let mut kept = vec![false; path.len()];
    let mut split = |span: &Range<usize>, at: usize| {
        kept[span.start + at] = true;
        [span.start..span.start + at + 1, span.start + at..span.end]
    };

    let mut open = rings.clone();
    let mut spans = Vec::new();
    while let Some(span) = open.pop() {
        match farthest(&path[span.clone()]) {
            Some((at, distance)) if distance > tolerance => open.extend(split(&span, at)),
            _ => spans.push(span),
        }
    }

    // Chords cut a round shape short on every side. Split the spans that add most
    // to the error in area, until it is small.
    let lost = |span: &Range<usize>| signed_area(&path[span.clone()]);
    let mut error: f64 = spans.iter().map(lost).sum();
    let sign = error.signum();
    // Positive floats order as their bits do.
    let entry = |span: Range<usize>| {
        let share = sign * lost(&span);
        (share > 0.0).then_some((share.to_bits(), span.start, span.end))
    };
    let mut worst: BinaryHeap<_> = spans.into_iter().filter_map(entry).collect();
    while sign * error > budget
        && let Some((_, start, end)) = worst.pop()
    {
        let span = start..end;
        let run = &path[span.clone()];
        let ends = [path[start], path[end - 1]];
        let regained = |&at: &usize| sign * signed_area(&[ends[0], run[at], ends[1]]);
        let best = (1..run.len() - 1)
            .filter(|&at| ends.iter().all(|&end| distance(run[at], end) > tolerance))
            .max_by(|a, b| regained(a).total_cmp(&regained(b)));
        if let Some(at) = best {
            let halves = split(&span, at);
            error += halves.iter().map(lost).sum::<f64>() - lost(&span);
            worst.extend(halves.into_iter().filter_map(entry));
        }
    }

    let survivors = |ring: Range<usize>| {
        let first = ring.start;
        let indices = ring.filter(|&i| i == first || kept[i]);
        indices.map(|i| path[i]).collect()
    };
    rings.into_iter().map(survivors).collect()
}

/// The inner point of `path` that is farthest from the edge between its ends.
fn farthest(path: &[Vec2]) -> Option<(usize, f64)> {
    let last = path.len() - 1;
    // Ties go to the middle, or a regular zigzag would take quadratic time.
    let off_center = |i: usize| i.abs_diff(last / 2);
    (1..last).map(|i| (i, distance_to_edge(path[i], path[0], path[last]))).max_by(|a, b| {
        let by_center = off_center(b.0).cmp(&off_center(a.0));
        a.1.total_cmp(&b.1).then(by_center)
    })
}

/// The rings with their slivers flattened and their `excess` of area brought toward
/// `budget`, or `None` if there is nothing to change.
fn collapse_slivers(outline: &Outline, tolerance: f64, mut excess: f64, budget: f64) -> Option<Vec<Vec<Vec2>>> {
    let points = &outline.points;
    let next = successors(outline.rings.iter().cloned());
    let previous = predecessors(&next);
    // How far the boundary moves, and how much area is lost, without a vertex.
    let shift = |i: usize| distance_to_edge(points[i], points[previous[i]], points[next[i]]);
    let ear = |i: usize| signed_area(&[previous[i], i, next[i]].each(|j| points[j]));
    // What each vertex becomes, if it changes.
    let mut edits: Vec<Option<Vec<Vec2>>> = vec![None; points.len()];
    for piece in outline.indexed_pieces(PIECE_VERTICES) {
        let piece: Vec<usize> = piece.into_iter().map(|i| i as usize).collect();
        let corners: Vec<Vec2> = piece.iter().map(|&i| points[i]).collect();
        if !is_sliver(&corners, tolerance) || piece.iter().any(|&i| edits[i].is_some()) {
            continue;
        }
        let corner = |k: usize| piece[k % piece.len()];
        let length = |k: usize| distance(points[corner(k)], points[corner(k + 1)]);
        let on_ring = |k: usize| next[corner(k)] == corner(k + 1);
        let sides = || 0..piece.len();
        let shortest = sides().min_by(|&a, &b| length(a).total_cmp(&length(b)))?;
        let longest = sides().max_by(|&a, &b| length(a).total_cmp(&length(b)))?;

        let is_needle = length(shortest) < tolerance;
        // A flat triangle is of use to other engines as long as its apex stands out.
        if piece.len() == 3 && !is_needle && !is_sliver(&corners, LEAST_CORNER * tolerance) {
            continue;
        }
        let (vertex, replacement) = if is_needle && !on_ring(shortest) {
            // A needle that ends in a neck: weld the neck shut.
            (corner(shortest), vec![points[corner(shortest + 1)]])
        } else if !is_needle && on_ring(longest) {
            // A flat piece along the boundary: bend the long edge in to the corners that face it.
            let around = (2..=piece.len()).rev();
            let path = around.map(|k| points[corner(longest + k)]).collect();
            (corner(longest), path)
        } else {
            // Otherwise drop the corner that the boundary will miss least.
            let cost = |&i: &usize| [shift(i).max(tolerance), (excess - ear(i)).abs()];
            let least = *piece.iter().min_by_key(|i| cost(i).each(f64::to_bits))?;
            if shift(least) > MAX_SHIFT * tolerance {
                continue;
            }
            excess -= ear(least);
            (least, Vec::new())
        };
        // Neighbors wait for the next round, so that no two edits undo each other.
        for &i in &piece {
            edits[i] = Some(vec![points[i]]);
        }
        edits[vertex] = Some(replacement);
    }

    // Flattening slivers tends to fill notches and lose islets. Make up for it by
    // dropping the shallowest corners of the opposite kind.
    let mut shallow: Vec<usize> = (0..points.len()).filter(|&i| shift(i) < 2.0 * tolerance).collect();
    sort_indices(&mut shallow, &|a, b| shift(a).total_cmp(&shift(b)));
    for i in shallow {
        let untouched = [previous[i], i, next[i]].iter().all(|&j| edits[j].is_none());
        if untouched && excess.abs() > 2.0 * budget && (excess - ear(i)).abs() < excess.abs() {
            excess -= ear(i);
            edits[i] = Some(Vec::new());
        }
    }

    let edited = |i: usize| edits[i].as_deref().unwrap_or(&points[i..=i]);
    let ring = |ring: &Range<usize>| ring.clone().flat_map(edited).copied().collect();
    let changed = edits.iter().any(Option::is_some);
    changed.then(|| outline.rings.iter().map(ring).collect())
}

/// Whether a convex polygon fits in a strip narrower than `width`.
fn is_sliver(corners: &[Vec2], width: f64) -> bool {
    let ends = corners.iter().cycle().skip(1);
    corners.iter().zip(ends).any(|(&a, &b)| {
        let limit = width * distance(a, b);
        let within = |&p: &Vec2| cross(offset(b, a), offset(p, a)) < limit;
        corners.iter().all(within)
    })
}

pub(super) fn distance(a: Vec2, b: Vec2) -> f64 {
    let between = offset(b, a);
    dot(between, between).sqrt()
}

pub(super) fn distance_to_edge(point: Vec2, a: Vec2, b: Vec2) -> f64 {
    let (edge, arm) = (offset(b, a), offset(point, a));
    let along = dot(arm, edge);
    if along <= 0.0 {
        distance(point, a)
    } else if along >= dot(edge, edge) {
        distance(point, b)
    } else {
        cross(edge, arm).abs() / distance(a, b)
    }
}
