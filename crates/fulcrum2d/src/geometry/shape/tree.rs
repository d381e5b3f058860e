//! Finding the parts of a shape that matter, without visiting the rest.

use std::cmp::Ordering;
use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::Vec2;

use super::Shape;
use super::page::{Page, open_ends};
use crate::base::each::Each;
use crate::base::math::{Aabb, Pose};

#[derive(Clone, Copy, Debug)]
enum Content {
    Part(u32),
    /// The tree goes on in this page.
    Page(u32),
    /// The first child follows its parent; this is how far on the second is.
    Branch(u32),
}

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Aabb,
    content: Content,
}

/// A node, and the nodes after it. It is empty for a tree that has none.
type Subtree<'a> = &'a [Node];

/// The most subtrees that wait at once: one for each level of a tree over pages, and of a page's own.
const DEPTH: usize = u32::BITS as usize + 2;

/// A balanced binary tree over the core bounds of some parts, or over the trees of a compound's pages. It never changes.
#[derive(Clone, Debug, Default)]
pub(crate) struct PartTree(Vec<Node>);

/// Puts before `middle` the boxes whose centers come first, along the axis on which those are spread the widest.
pub(super) fn halve(parts: &mut [(Aabb, u32)], middle: usize) {
    let spread = Aabb::around(parts.iter().map(|part| part.0.center())).size();
    let key = |part: &(Aabb, u32)| (part.0.center()[usize::from(spread.y > spread.x)], part.1);
    parts.select_nth_unstable_by(middle, |a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
}

impl PartTree {
    pub fn of_parts(parts: Vec<(Aabb, u32)>) -> Self {
        Self::new(parts, Content::Part)
    }

    pub(super) fn of_pages(trees: &mut dyn Iterator<Item = &Self>) -> Self {
        let roots = trees.zip(0..).filter_map(|(tree, page)| Some((tree.0.first()?.bounds, page)));
        Self::new(roots.collect(), Content::Page)
    }

    fn new(mut items: Vec<(Aabb, u32)>, leaf: fn(u32) -> Content) -> Self {
        let mut tree = Self(Vec::with_capacity(2 * items.len()));
        if !items.is_empty() {
            tree.grow(&mut items, leaf);
        }
        tree
    }

    fn grow(&mut self, items: &mut [(Aabb, u32)], leaf: fn(u32) -> Content) -> Aabb {
        let index = self.0.len();
        self.0.push(Node { bounds: items[0].0, content: leaf(items[0].1) });
        if items.len() > 1 {
            let middle = items.len() / 2;
            halve(items, middle);
            let first = self.grow(&mut items[..middle], leaf);
            let content = Content::Branch((self.0.len() - index) as u32);
            self.0[index] = Node { bounds: first.union(self.grow(&mut items[middle..], leaf)), content };
        }
        self.0[index].bounds
    }

    /// It as the top of the trees of some pages.
    #[inline(always)]
    pub(super) fn over<'a>(&'a self, pages: &'a [Arc<Page>], depth: Depth) -> Trees<'a> {
        Trees { root: &self.0, pages, depth }
    }

    /// Visits the parts whose bounds overlap a region.
    pub fn overlap(&self, region: Aabb, visit: &mut dyn FnMut(u32)) {
        self.over(&[], Depth::Solid).overlap(region, visit);
    }
}

/// The trees of a compound, as one.
#[derive(Clone, Copy)]
pub(crate) struct Trees<'a> {
    root: Subtree<'a>,
    pages: &'a [Arc<Page>],
    depth: Depth,
}

impl<'a> Trees<'a> {
    #[inline(always)]
    fn page(self, page: u32) -> Subtree<'a> {
        &self.pages[page as usize].tree_for(self.depth).0
    }

    pub fn bounds(self) -> Aabb {
        self.root.first().map_or(Aabb::EMPTY, |root| root.bounds)
    }

    /// Visits the parts whose bounds overlap a region.
    pub fn overlap(self, region: Aabb, mut visit: &mut dyn FnMut(u32)) {
        self.overlap_under(self.root, region, &mut visit);
    }

    #[inline]
    fn overlap_under(self, mut nodes: Subtree<'a>, region: Aabb, visit: &mut impl FnMut(u32)) {
        let mut stack = ArrayVec::<Subtree<'a>, DEPTH>::new();
        while let Some((node, rest)) = nodes.split_first() {
            nodes = match node.content {
                _ if !node.bounds.overlaps(region) => stack.pop().unwrap_or_default(),
                Content::Part(part) => {
                    visit(part);
                    stack.pop().unwrap_or_default()
                }
                Content::Page(page) => self.page(page),
                Content::Branch(second) => {
                    stack.push(&nodes[second as usize..]);
                    rest
                }
            };
        }
    }

    /// The children of a branch with their costs, the cheaper last.
    #[inline(always)]
    fn children(nodes: Subtree<'a>, second: u32, cost: impl Fn(Aabb) -> f32) -> [(Subtree<'a>, f32); 2] {
        let [a, b] = [&nodes[1..], &nodes[second as usize..]].each(|child| (child, cost(child[0].bounds)));
        if a.1 < b.1 { [b, a] } else { [a, b] }
    }

    /// A distance from a point within which no part's bounds come, if it is over `least`.
    pub fn clearance(self, point: Vec2, least: f32) -> Option<f32> {
        let (mut stack, mut best) = (ArrayVec::<_, DEPTH>::new(), f32::MAX);
        stack.push((self.root, self.bounds().distance_to(point)));
        while let Some((nodes @ [node, ..], distance)) = stack.pop() {
            // Looking into bounds that are far off for their size would add little.
            let is_near = distance <= least || distance < best.min(0.25 * node.bounds.girth());
            match node.content {
                Content::Page(page) if is_near => stack.push((self.page(page), distance)),
                Content::Branch(second) if is_near => {
                    stack.extend(Self::children(nodes, second, |bounds| bounds.distance_to(point)));
                }
                _ if distance > least => best = best.min(distance),
                _ => return None,
            }
        }
        Some(best)
    }

    /// Visits parts, cheapest bounds first. `visit` returns the best cost so far, and bounds that
    /// cost more are skipped.
    pub fn search(self, cost: impl Fn(Aabb) -> f32, mut visit: impl FnMut(u32) -> f32) {
        let (mut stack, mut best) = (ArrayVec::<_, DEPTH>::new(), f32::MAX);
        stack.push((self.root, cost(self.bounds())));
        while let Some((nodes @ [node, ..], least)) = stack.pop() {
            match node.content {
                _ if least > best => {}
                Content::Part(part) => best = visit(part),
                Content::Page(page) => stack.push((self.page(page), least)),
                Content::Branch(second) => {
                    let [dearer, cheaper] = Self::children(nodes, second, &cost);
                    stack.push(dearer);
                    stack.push(cheaper);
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
    trees: [Trees<'a>; 2],
    other: &'a Shape,
    pose: Pose,
    sweep: Vec2,
    reach: f32,
    visit: F,
}

impl<'a, F: FnMut([u32; 2])> Traversal<'a, F> {
    /// The space that a node of the second tree may come to occupy.
    fn region(&self, node: Node) -> Aabb {
        let bounds = match (node.content, &self.other.compound) {
            (Content::Part(part), Some(compound)) if self.trees[1].depth == Depth::Skin => {
                Aabb::around(open_ends(compound.corners(part), compound.rims(part)).map(|point| self.pose.apply(point)))
            }
            (Content::Part(part), _) => {
                Aabb::around(self.other.part(part).corners.iter().map(|corner| self.pose.apply(corner.point)))
            }
            (Content::Page(_) | Content::Branch(_), _) => node.bounds.placed(self.pose),
        };
        bounds.swept(self.sweep).grown(self.reach)
    }

    fn enter(&mut self, a: Subtree<'a>, b: Subtree<'a>) {
        if let Some(&node) = b.first() {
            self.descend(a, b, self.region(node));
        }
    }

    fn descend(&mut self, a: Subtree<'a>, b: Subtree<'a>, region: Aabb) {
        let ([first, ..], [second, ..]) = (a, b) else { return };
        match (first.content, second.content) {
            (_, Content::Part(j)) => self.trees[0].overlap_under(a, region, &mut |i| (self.visit)([i, j])),
            _ if !first.bounds.overlaps(region) => {}
            (Content::Page(page), _) => self.descend(self.trees[0].page(page), b, region),
            (_, Content::Page(page)) => self.enter(a, self.trees[1].page(page)),
            (Content::Branch(next), _) if second.bounds.girth() <= first.bounds.girth() => {
                self.descend(&a[1..], b, region);
                self.descend(&a[next as usize..], b, region);
            }
            (_, Content::Branch(next)) => {
                self.enter(a, &b[1..]);
                self.enter(a, &b[next as usize..]);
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
        let trees = [(self, &lone[0]), (other, &lone[1])].each(|(shape, root)| match &shape.compound {
            Some(compound) => compound.trees(depth),
            None => Trees { root, pages: &[], depth },
        });
        let reach = distance + self.radius + other.radius;
        Traversal { trees, other, pose, sweep, reach, visit }.enter(trees[0].root, trees[1].root);
    }

    /// Visits the parts whose cores' bounds overlap a region. Of a compound, `depth` says which count.
    pub(crate) fn parts_in(&self, depth: Depth, region: Aabb, visit: &mut dyn FnMut(u32)) {
        match &self.compound {
            Some(compound) => compound.trees(depth).overlap(region, visit),
            None if self.core_bounds().overlaps(region) => visit(0),
            None => {}
        }
    }

    /// Visits the parts of a compound whose cores are within `distance` of a point.
    pub(crate) fn parts_at(&self, point: Vec2, distance: f32, mut visit: impl FnMut(u32)) {
        let Some(trees) = self.compound.as_ref().map(|compound| compound.trees(Depth::Solid)) else { return };
        trees.overlap_under(trees.root, Aabb { min: point, max: point }.grown(distance), &mut |part| {
            if self.part(part).corners.iter().all(|corner| corner.normal.dot(point - corner.point) <= distance) {
                visit(part);
            }
        });
    }

    /// Like [`Trees::search`], for any shape. `cost` sees bounds that include the radius.
    pub(crate) fn search_parts(&self, cost: impl Fn(Aabb) -> f32, mut visit: impl FnMut(u32) -> f32) {
        match &self.compound {
            Some(compound) => compound.trees(Depth::Solid).search(|bounds| cost(bounds.grown(self.radius)), visit),
            None => drop(visit(0)),
        }
    }
}
