//! Walking a tree.

use arrayvec::ArrayVec;
use glam::Vec2;

use super::boxes::Boxes;
use super::tree::Tree;
use super::{BoxBlock, BroadPhase, Layer};
use crate::base::math::Aabb;
use crate::base::sort::{indices_of, key_of};
use crate::base::wide::{
    Column, LANES, Level, Mask, Real, Simd, Wide, WideVec, dispatch, lanes_in, live_lanes, prefetch, splat_vec,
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

    /// The next node that holds leaves which overlap, and the lanes of those.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S, tree: &Tree, query: Boxes<S>) -> Option<(u32, u8)> {
        while self.depth > 0 {
            self.depth -= 1;
            let index = self.stack[self.depth];
            let node = &tree.nodes[index as usize];
            let hits = node.bounds.load(simd).overlaps(query) & live_lanes(node.link.len.into());
            if node.level == 0 && hits != 0 {
                return Some((index, hits));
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
            let leaf = &tree.leaves[tree.nodes[node as usize].children[lane] as usize];
            for lane in lanes_in(leaf.bounds.load(simd).overlaps(query)).filter(|&lane| leaf.holds(lane)) {
                visit(leaf.collider[lane]);
            }
        }
    }
}

/// What a nearest-first search minimizes.
pub(super) trait Cost<S: Simd> {
    /// A lower bound for anything inside each box; `f32::MAX` if nothing inside can count.
    fn of(&self, simd: S, boxes: &BoxBlock) -> Wide<S>;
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
pub(super) const LEAF: u32 = 1 << 31;

#[inline(always)]
pub(super) fn nearest_first<S: Simd>(
    simd: S,
    (tree, mut entry): (&Tree, u32),
    cost: &impl Cost<S>,
    mut best: f32,
    visit: &mut dyn FnMut(u32) -> f32,
) -> f32 {
    // An entry is the bits of a cost, which sort as it does, and a node or a leaf.
    let (mut stack, mut costs) = (ArrayVec::<u64, STACK>::new(), Column::default());
    loop {
        if entry & LEAF != 0 {
            let leaf = &tree.leaves[(entry & !LEAF) as usize];
            prefetch(&leaf.collider);
            prefetch(&leaf.body);
            let wide = cost.of(simd, &leaf.bounds);
            costs.store(wide);
            let mut near = !wide.over(best).bits();
            while near != 0 {
                let lane = cheapest(&costs, near);
                if leaf.holds(lane) {
                    best = visit(leaf.collider[lane]);
                }
                near &= !(1 << lane) & !costs.load(simd).over(best).bits();
            }
        } else {
            let node = &tree.nodes[entry as usize];
            let wide = cost.of(simd, &node.bounds);
            let near = !wide.over(best).bits() & live_lanes(node.link.len.into());
            if near != 0 {
                costs.store(wide);
                let kind = if node.level == 0 { LEAF } else { 0 };
                let key = |lane: usize| key_of([costs[lane].to_bits(), node.children[lane] | kind]);
                // The cheapest is taken next, and the others wait as they come.
                let mut least = key(near.trailing_zeros() as usize);
                for other in lanes_in(near & (near - 1)).map(key) {
                    stack.push(least.max(other));
                    least = least.min(other);
                }
                entry = least as u32;
                continue;
            }
        }
        entry = loop {
            let Some([least, waiting]) = stack.pop().map(indices_of) else { return best };
            if f32::from_bits(least) <= best {
                break waiting;
            }
        };
    }
}

/// Of some lanes, the one that costs least.
#[inline(always)]
fn cheapest(costs: &Column<f32>, lanes: u8) -> usize {
    let key = |lane: usize| key_of([costs[lane].to_bits(), lane as u32]);
    lanes_in(lanes).map(key).fold(u64::MAX, u64::min) as usize % LANES
}

impl BroadPhase {
    pub(super) fn trees_of(&self, layers: &[Layer]) -> impl Iterator<Item = &Tree> {
        layers.iter().map(|&layer| &self.trees[layer]).filter(|tree| tree.len > 0)
    }

    /// Visits the colliders whose proxies overlap a box, in an order that depends on the trees' shape.
    pub fn overlap(&self, level: Level, layers: &[Layer], bounds: Aabb, visit: &mut dyn FnMut(u32)) {
        for tree in self.trees_of(layers) {
            dispatch!(level, simd => overlap(simd, tree, bounds, visit));
        }
    }

    /// Visits the colliders that may lie within `range` of a point, roughly nearest first.
    /// `visit` returns the range that is still of interest.
    pub fn nearest(&self, level: Level, point: Vec2, range: f32, visit: &mut dyn FnMut(u32) -> f32) {
        self.trees_of(Layer::ALL).fold(range, |best, tree| {
            dispatch!(level, simd => nearest_first(simd, (tree, tree.root), &Distance(splat_vec(simd, point)), best, visit))
        });
    }
}
