//! Removing the slivers that a cut leaves: stubs of edges, needles, and necks between two craters.
//!
//! All three are a vertex that is very near an edge of which it is no end. Near an end, it is welded to that; elsewhere the
//! edge is bent to pass through it. Cleaning then cancels the edges that have come to coincide. Only what the cut made is
//! touched, so fine detail that was there before stays.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::Outline;
use super::clean::{Points, Rule, clean_keeping};
use super::simplify::{distance, distance_to_edge};
use crate::base::math::{Aabb, bits_of};
use crate::base::sort::sort_by_key;
use crate::geometry::shape::PartTree;

/// Removing a sliver can leave another, but seldom more than a few times over.
const MAX_ROUNDS: usize = 8;

pub(crate) struct Tidying<'a> {
    /// The least width that is left, in length units.
    pub tolerance: f32,
    /// The vertices that were there before the cut, which are never moved.
    pub old: &'a Points,
    /// Those of them that must also stay vertices.
    pub pinned: &'a Points,
}

impl Tidying<'_> {
    /// An outline without its slivers, unless it is one.
    pub fn of(&self, mut outline: Outline) -> Option<Outline> {
        for _ in 0..MAX_ROUNDS {
            let Some(rings) = self.snapped(&outline) else { break };
            outline = clean_keeping(rings, Rule::Positive, self.pinned)?;
        }
        Some(outline)
    }

    /// The rings with their vertices welded and their edges bent, if any needs to be.
    fn snapped(&self, outline: &Outline) -> Option<Vec<Vec<Vec2>>> {
        let edges_of =
            |ring: &'_ [Vec2]| (0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]]).collect::<Vec<_>>();
        let edges: Vec<[Vec2; 2]> = outline.rings().flat_map(edges_of).collect();
        let tree = PartTree::of_parts(edges.iter().map(|&[a, b]| Aabb::new(a, b)).zip(0..).collect());
        let (is_old, tolerance) = (|point: Vec2| self.old.contains(&bits_of(point)), f64::from(self.tolerance));
        // Of two that are welded, the one that ranks lower stays.
        let rank = |point: Vec2| (!is_old(point), bits_of(point));
        let (mut welds, mut bends) = (FxHashMap::<u64, Vec2>::default(), Vec::new());
        for &point in &outline.points {
            tree.overlap(Aabb::new(point, point).grown(self.tolerance), &mut |edge| {
                let [a, b] = edges[edge as usize];
                if a == point || b == point || distance_to_edge(point, a, b) >= tolerance {
                    return;
                }
                match [a, b].into_iter().find(|&end| distance(point, end) < tolerance) {
                    Some(end) if !is_old(point) && rank(end) < rank(point) => {
                        let target = welds.entry(bits_of(point)).or_insert(end);
                        *target = if rank(end) < rank(*target) { end } else { *target };
                    }
                    None if ![point, a, b].into_iter().all(is_old) => bends.push((edge, distance(a, point), point)),
                    _ => {}
                }
            });
        }
        if welds.is_empty() && bends.is_empty() {
            return None;
        }
        // Welds go first, since they change which edges are near.
        bends.retain(|_| welds.is_empty());
        sort_by_key(&mut bends, |&(edge, along, point)| (edge, along, bits_of(point)));
        let mut bends = bends.into_iter().peekable();
        let ring = |ring: &std::ops::Range<usize>| {
            let mut points = Vec::new();
            for index in ring.clone() {
                let point = outline.points[index];
                points.push(welds.get(&bits_of(point)).copied().unwrap_or(point));
                points.extend(std::iter::from_fn(|| bends.next_if(|bend| bend.0 as usize == index)).map(|bend| bend.2));
            }
            points
        };
        Some(outline.rings.iter().map(ring).collect())
    }
}
