//! Finding the parts of a shape that matter, without visiting the rest.

use std::cmp::Ordering;

use super::Shape;
use crate::math::Pose;
use crate::{Aabb, Vec2};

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
    pub fn new(bounds: impl Iterator<Item = Aabb>) -> Self {
        let mut parts: Vec<(Aabb, u32)> = bounds.zip(0..).collect();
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
                    let [a, b] = [node + 1, second].map(|child| (child, cost(self.0[child as usize].bounds)));
                    (stack[depth], stack[depth + 1]) = if a.1 < b.1 { (b, a) } else { (a, b) };
                    depth += 2;
                }
            }
        }
    }
}

/// A walk down two trees at once, in the frame of the first.
struct Meeting<'a, F> {
    trees: [&'a [Node]; 2],
    other: &'a Shape,
    pose: Pose,
    sweep: Vec2,
    reach: f32,
    visit: F,
}

impl<F: FnMut([u32; 2])> Meeting<'_, F> {
    /// The space that a node of the second tree may come to occupy.
    fn region(&self, node: u32) -> Aabb {
        let node = self.trees[1][node as usize];
        let bounds = match node.content {
            Content::Part(part) => Aabb::around(self.other.part(part).corners.iter().map(|c| self.pose.apply(c.point))),
            Content::Branch(_) => node.bounds.placed(self.pose),
        };
        bounds.swept(self.sweep).grown(self.reach)
    }

    fn descend(&mut self, a: u32, b: u32, region: Aabb) {
        let (first, second) = (self.trees[0][a as usize], self.trees[1][b as usize]);
        if !first.bounds.overlaps(region) {
            return;
        }
        let second_is_larger = second.bounds.girth() > first.bounds.girth();
        match (first.content, second.content, second_is_larger) {
            (Content::Part(i), Content::Part(j), _) => (self.visit)([i, j]),
            (Content::Part(_), Content::Branch(next), _) | (_, Content::Branch(next), true) => {
                self.descend(a, b + 1, self.region(b + 1));
                self.descend(a, next, self.region(next));
            }
            (Content::Branch(next), _, _) => {
                self.descend(a + 1, b, region);
                self.descend(next, b, region);
            }
        }
    }
}

impl Shape {
    /// Visits every pair of a part of this shape and a part of `other` that may come within
    /// `distance` as `other` moves from `pose` by `sweep`, both in this shape's frame.
    pub(crate) fn near_parts(
        &self,
        other: &Shape,
        pose: Pose,
        sweep: Vec2,
        distance: f32,
        visit: impl FnMut([u32; 2]),
    ) {
        let shapes = [self, other];
        let lone = shapes.map(|shape| [Node { bounds: shape.core_bounds(), content: Content::Part(0) }]);
        let trees = [0, 1].map(|i| shapes[i].compound.as_ref().map_or(&lone[i][..], |compound| &compound.tree.0));
        let mut meeting = Meeting { trees, other, pose, sweep, reach: distance + self.radius + other.radius, visit };
        meeting.descend(0, 0, meeting.region(0));
    }

    /// Like [`PartTree::search`], for any shape. `cost` sees bounds that include the radius.
    pub(crate) fn search_parts(&self, cost: impl Fn(Aabb) -> f32, mut visit: impl FnMut(u32) -> f32) {
        match &self.compound {
            Some(compound) => compound.tree.search(|bounds| cost(bounds.grown(self.radius)), visit),
            None => drop(visit(0)),
        }
    }
}
