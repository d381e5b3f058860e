//! Walking a tree.

use glam::Vec2;

use super::boxes::Boxes;
use super::tree::Tree;
use super::{BoxBlock, BroadPhase, Layer};
use crate::base::math::{Aabb, reciprocal};
use crate::base::wide::{
    Column, Level, Mask, Real, Simd, Wide, WideVec, dispatch, lanes_in, live_lanes, splat, splat_vec,
};

/// Seven waiting children at each level. Nodes split when full, so 14 levels hold 4¹⁴ leaves.
const STACK: usize = 7 * 14 + 1;

/// The leaves whose bounds overlap a box, a node at a time.
pub(super) struct LeafWalk {
    stack: [u32; STACK],
    depth: usize,
}

impl LeafWalk {
    #[inline(always)]
    pub fn new() -> Self {
        Self { stack: [0; STACK], depth: 0 }
    }

    #[inline(always)]
    pub fn start(&mut self, tree: &Tree) {
        (self.stack[0], self.depth) = (tree.root, usize::from(tree.len > 0));
    }

    /// The next node that holds leaves, and the lanes of those that overlap.
    #[inline(always)]
    pub fn next<'t, S: Simd>(
        &mut self,
        simd: S,
        tree: &'t Tree,
        query: Boxes<S>,
    ) -> Option<(&'t super::tree::Node, u8)> {
        while self.depth > 0 {
            self.depth -= 1;
            let node = &tree.nodes[self.stack[self.depth] as usize];
            let hits = node.bounds.load(simd).overlaps(query) & live_lanes(node.link.len.into());
            if node.level == 0 {
                return Some((node, hits));
            }
            for lane in lanes_in(hits) {
                self.stack[self.depth] = node.children[lane];
                self.depth += 1;
            }
        }
        None
    }
}

#[inline(always)]
fn overlap<S: Simd>(simd: S, tree: &Tree, bounds: Aabb, visit: &mut dyn FnMut(u32)) {
    let query = Boxes::splat(simd, bounds);
    let mut walk = LeafWalk::new();
    walk.start(tree);
    while let Some((node, hits)) = walk.next(simd, tree, query) {
        for lane in lanes_in(hits) {
            let leaf = &tree.leaves[node.children[lane] as usize];
            for lane in lanes_in(leaf.bounds.load(simd).overlaps(query)).filter(|&lane| leaf.holds(lane)) {
                visit(leaf.collider[lane]);
            }
        }
    }
}

/// What a nearest-first search minimizes.
trait Cost<S: Simd> {
    /// A lower bound for anything inside each box; `f32::MAX` if nothing inside can count.
    fn of(&self, simd: S, boxes: &BoxBlock) -> Wide<S>;
}

/// The fraction of its sweep at which a moving box first meets another.
struct Sweep<S: Simd> {
    from: Boxes<S>,
    inverse: WideVec<S>,
    backward: [bool; 2],
}

impl<S: Simd> Cost<S> for Sweep<S> {
    #[inline(always)]
    fn of(&self, simd: S, boxes: &BoxBlock) -> Wide<S> {
        let boxes = boxes.load(simd);
        let (low, high) = (boxes.min - self.from.max, boxes.max - self.from.min);
        let (enter_x, leave_x) = if self.backward[0] { (high.x, low.x) } else { (low.x, high.x) };
        let (enter_y, leave_y) = if self.backward[1] { (high.y, low.y) } else { (low.y, high.y) };
        let enter = (enter_x * self.inverse.x).at_least(enter_y * self.inverse.y).floored(0.0);
        let leave = (leave_x * self.inverse.x).at_most(leave_y * self.inverse.y);
        crate::base::wide::pick(enter.above(leave), splat(simd, f32::MAX), enter)
    }
}

/// The distance from a point.
struct Distance<S: Simd>(WideVec<S>);

impl<S: Simd> Cost<S> for Distance<S> {
    #[inline(always)]
    fn of(&self, simd: S, boxes: &BoxBlock) -> Wide<S> {
        let boxes = boxes.load(simd);
        let (low, high) = (boxes.min - self.0, self.0 - boxes.max);
        let (x, y) = (low.x.at_least(high.x).floored(0.0), low.y.at_least(high.y).floored(0.0));
        (x * x + y * y).sqrt()
    }
}

/// Marks an entry of the stack as a leaf.
const LEAF: u32 = 1 << 31;

#[inline(always)]
fn nearest_first<S: Simd>(
    simd: S,
    tree: &Tree,
    cost: &impl Cost<S>,
    mut best: f32,
    visit: &mut dyn FnMut(u32) -> f32,
) -> f32 {
    let mut stack = [(tree.root, 0.0); STACK];
    let mut depth = usize::from(tree.len > 0);
    let mut costs = Column::default();
    while depth > 0 {
        depth -= 1;
        let (entry, least) = stack[depth];
        if least > best {
            continue;
        }
        let index = (entry & !LEAF) as usize;
        let wide =
            cost.of(simd, if entry & LEAF != 0 { &tree.leaves[index].bounds } else { &tree.nodes[index].bounds });
        costs.store(wide);
        let near = !wide.over(best).bits();
        if entry & LEAF != 0 {
            for lane in lanes_in(near) {
                if costs[lane] <= best && tree.leaves[index].holds(lane) {
                    best = visit(tree.leaves[index].collider[lane]);
                }
            }
            continue;
        }
        let (node, bottom) = (&tree.nodes[index], depth);
        for lane in lanes_in(near & live_lanes(node.link.len.into())) {
            // An insertion sort leaves the cheapest child on top.
            let mut at = depth;
            while at > bottom && stack[at - 1].1 < costs[lane] {
                stack[at] = stack[at - 1];
                at -= 1;
            }
            stack[at] = (node.children[lane] | if node.level == 0 { LEAF } else { 0 }, costs[lane]);
            depth += 1;
        }
    }
    best
}

impl BroadPhase {
    fn trees_of(&self, layers: &[Layer]) -> impl Iterator<Item = &Tree> {
        layers.iter().map(|&layer| &self.trees[layer as usize]).filter(|tree| tree.len > 0)
    }

    /// Visits the colliders whose proxies overlap a box, in an order that depends on the trees' shape.
    pub fn overlap(&self, level: Level, layers: &[Layer], bounds: Aabb, visit: &mut dyn FnMut(u32)) {
        for tree in self.trees_of(layers) {
            dispatch!(level, simd => overlap(simd, tree, bounds, visit));
        }
    }

    /// Visits the colliders that a box may meet as it moves by `sweep`, roughly nearest first.
    /// `visit` returns the fraction of the sweep that is still of interest.
    pub fn cast(&self, level: Level, layers: &[Layer], from: Aabb, sweep: Vec2, visit: &mut dyn FnMut(u32) -> f32) {
        let inverse = reciprocal(sweep);
        let backward = [inverse.x < 0.0, inverse.y < 0.0];
        self.trees_of(layers).fold(1.0, |best, tree| {
            dispatch!(level, simd => {
                let cost = Sweep { from: Boxes::splat(simd, from), inverse: splat_vec(simd, inverse), backward };
                nearest_first(simd, tree, &cost, best, visit)
            })
        });
    }

    /// Visits the colliders that may lie within `range` of a point, roughly nearest first.
    /// `visit` returns the range that is still of interest.
    pub fn nearest(&self, level: Level, point: Vec2, range: f32, visit: &mut dyn FnMut(u32) -> f32) {
        self.trees_of(Layer::ALL).fold(range, |best, tree| {
            dispatch!(level, simd => nearest_first(simd, tree, &Distance(splat_vec(simd, point)), best, visit))
        });
    }
}
