//! Finding the parts of a shape that matter, without visiting the rest.

use std::cmp::Ordering;

use arrayvec::ArrayVec;
use glam::Vec2;

use super::Shape;
use super::compound::open_ends;
use crate::base::each::Each;
use crate::base::math::{Aabb, Pose};

#[derive(Clone, Copy, Debug)]
enum Content {
    Part(u32),
    /// The first child follows its parent; this is the index of the second.
    Branch(u32),
}

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Aabb,
    content: Content,
}

/// A balanced binary tree over the core bounds of a compound's parts. It never changes.
#[derive(Clone, Debug)]
pub(crate) struct PartTree(Vec<Node>);

impl PartTree {
    pub fn new(parts: impl Iterator<Item = (Aabb, u32)>) -> Self {
        let mut parts: Vec<_> = parts.collect();
        let mut tree = Self(Vec::with_capacity(2 * parts.len()));
        tree.grow(&mut parts);
        tree
    }

    fn grow(&mut self, parts: &mut [(Aabb, u32)]) {
        let bounds = parts.iter().fold(Aabb::EMPTY, |all, part| all.union(part.0));
        let index = self.0.len();
        self.0.push(Node { bounds, content: Content::Part(parts[0].1) });
        if parts.len() > 1 {
            let spread = Aabb::around(parts.iter().map(|part| part.0.center())).size();
            let key = |part: &(Aabb, u32)| (part.0.center()[usize::from(spread.y > spread.x)], part.1);
            let middle = parts.len() / 2;
            parts.select_nth_unstable_by(middle, |a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
            self.grow(&mut parts[..middle]);
            self.0[index].content = Content::Branch(self.0.len() as u32);
            self.grow(&mut parts[middle..]);
        }
    }

    pub fn bounds(&self) -> Aabb {
        self.0[0].bounds
    }

    /// Visits the parts whose bounds overlap a region.
    pub fn overlap(&self, region: Aabb, mut visit: impl FnMut(u32)) {
        overlap(&self.0, 0, region, &mut visit);
    }

    /// A distance from a point within which no part's bounds come, if it is over `least`.
    pub fn clearance(&self, point: Vec2, least: f32) -> Option<f32> {
        let (mut stack, mut best) = (ArrayVec::<_, { u32::BITS as usize + 1 }>::new(), f32::MAX);
        stack.push((0, self.bounds().distance_to(point)));
        while let Some((node, distance)) = stack.pop() {
            match self.0[node as usize].content {
                // Looking into bounds that are far off for their size would add little.
                Content::Branch(second)
                    if distance <= least || distance < best.min(0.25 * self.0[node as usize].bounds.girth()) =>
                {
                    let [a, b] =
                        [node + 1, second].each(|child| (child, self.0[child as usize].bounds.distance_to(point)));
                    stack.extend(if a.1 < b.1 { [b, a] } else { [a, b] });
                }
                _ if distance > least => best = best.min(distance),
                _ => return None,
            }
        }
        Some(best)
    }

    /// Visits parts, cheapest bounds first. `visit` returns the best cost so far, and bounds that
    /// cost more are skipped.
    pub fn search(&self, cost: impl Fn(Aabb) -> f32, mut visit: impl FnMut(u32) -> f32) {
        let mut stack = [(0u32, cost(self.bounds())); u32::BITS as usize + 1];
        let (mut depth, mut best) = (1, f32::MAX);
        while depth > 0 {
            depth -= 1;
            let (node, least) = stack[depth];
            match self.0[node as usize].content {
                _ if least > best => {}
                Content::Part(part) => best = visit(part),
                Content::Branch(second) => {
                    let [a, b] = [node + 1, second].each(|child| (child, cost(self.0[child as usize].bounds)));
                    (stack[depth], stack[depth + 1]) = if a.1 < b.1 { (b, a) } else { (a, b) };
                    depth += 2;
                }
            }
        }
    }
}

/// What of a compound is looked at.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Solid,
    /// Only its boundary, which is all that something from outside can meet first.
    Skin,
}

/// A walk down two trees at once, in the frame of the first.
struct Traversal<'a, F> {
    trees: [&'a [Node]; 2],
    other: &'a Shape,
    depth: Depth,
    pose: Pose,
    sweep: Vec2,
    reach: f32,
    visit: F,
}

impl<F: FnMut([u32; 2])> Traversal<'_, F> {
    /// The space that a node of the second tree may come to occupy.
    fn region(&self, node: u32) -> Aabb {
        let node = self.trees[1][node as usize];
        let bounds = match (node.content, &self.other.compound) {
            (Content::Part(part), Some(compound)) if self.depth == Depth::Skin => {
                let ends = open_ends(self.other.part(part).corners, &compound.rims[self.other.part_range(part)]);
                Aabb::around(ends.map(|point| self.pose.apply(point)))
            }
            (Content::Part(part), _) => {
                Aabb::around(self.other.part(part).corners.iter().map(|corner| self.pose.apply(corner.point)))
            }
            (Content::Branch(_), _) => node.bounds.placed(self.pose),
        };
        bounds.swept(self.sweep).grown(self.reach)
    }

    fn descend(&mut self, a: u32, b: u32, region: Aabb) {
        let (first, second) = (self.trees[0][a as usize], self.trees[1][b as usize]);
        if let Content::Part(j) = second.content {
            return overlap(self.trees[0], a, region, &mut |i| (self.visit)([i, j]));
        }
        if !first.bounds.overlaps(region) {
            return;
        }
        match (first.content, second.content) {
            (Content::Branch(next), _) if second.bounds.girth() <= first.bounds.girth() => {
                self.descend(a + 1, b, region);
                self.descend(next, b, region);
            }
            (_, Content::Branch(next)) => {
                self.descend(a, b + 1, self.region(b + 1));
                self.descend(a, next, self.region(next));
            }
            (_, Content::Part(_)) => {}
        }
    }
}

/// Visits the parts under a node whose bounds overlap a region.
#[inline]
fn overlap(nodes: &[Node], root: u32, region: Aabb, visit: &mut impl FnMut(u32)) {
    let (mut stack, mut depth, mut index) = ([0u32; u32::BITS as usize], 0, root);
    while let Some(node) = nodes.get(index as usize) {
        match node.content {
            _ if !node.bounds.overlaps(region) => {}
            Content::Part(part) => visit(part),
            Content::Branch(second) => {
                (stack[depth], depth, index) = (second, depth + 1, index + 1);
                continue;
            }
        }
        let Some(top) = depth.checked_sub(1) else { return };
        (index, depth) = (stack[top], top);
    }
}

impl Shape {
    /// Visits every pair of a part of this shape and a part of `other` that may come within
    /// `distance` as `other` moves from `pose` by `sweep`, both in this shape's frame.
    pub(crate) fn near_parts(
        &self,
        other: &Shape,
        depth: Depth,
        pose: Pose,
        sweep: Vec2,
        distance: f32,
        visit: impl FnMut([u32; 2]),
    ) {
        let lone = [self, other].each(|shape| {
            let bounds = if shape.compound.is_none() { shape.core_bounds() } else { Aabb::EMPTY };
            [Node { bounds, content: Content::Part(0) }]
        });
        let tree = |i: usize, shape: &Shape| if shape.compound.is_some() { None } else { Some(&lone[i][..]) };
        let trees = [tree(0, self).unwrap_or(self.nodes(depth)), tree(1, other).unwrap_or(other.nodes(depth))];
        let reach = distance + self.radius + other.radius;
        let mut traversal = Traversal { trees, other, depth, pose, sweep, reach, visit };
        traversal.descend(0, 0, traversal.region(0));
    }

    /// A compound's tree.
    fn nodes(&self, depth: Depth) -> &[Node] {
        let Some(compound) = &self.compound else { return &[] };
        &compound.skin.as_ref().filter(|_| depth == Depth::Skin).unwrap_or(&compound.tree).0
    }

    /// Visits the parts of a compound whose cores are within `distance` of a point.
    pub(crate) fn parts_at(&self, point: Vec2, distance: f32, mut visit: impl FnMut(u32)) {
        overlap(self.nodes(Depth::Solid), 0, Aabb { min: point, max: point }.grown(distance), &mut |part| {
            if self.part(part).corners.iter().all(|corner| corner.normal.dot(point - corner.point) <= distance) {
                visit(part);
            }
        });
    }

    /// Like [`PartTree::search`], for any shape. `cost` sees bounds that include the radius.
    pub(crate) fn search_parts(&self, cost: impl Fn(Aabb) -> f32, mut visit: impl FnMut(u32) -> f32) {
        match &self.compound {
            Some(compound) => compound.tree.search(|bounds| cost(bounds.grown(self.radius)), visit),
            None => drop(visit(0)),
        }
    }
}
