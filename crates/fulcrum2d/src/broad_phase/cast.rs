//! Finding the proxies that a moving box meets.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use glam::Vec2;

use super::search::{Cost, LEAF, nearest_first};
use super::tree::{Node, Tree};
use super::{BoxBlock, BroadPhase, Layer};
use crate::base::math::{Aabb, reciprocal};
use crate::base::sort::{indices_of, key_of};
use crate::base::wide::{
    Column, LANES, Level, Mask, Real, Shortlist, Simd, Wide, WideVec, dispatch, live_lanes, pick, prefetch, splat,
    splat_vec,
};

/// The fraction of its sweep at which a moving box first meets another.
struct Sweep<S: Simd> {
    /// The corners of the moving box that are in front and behind.
    leading: WideVec<S>,
    trailing: WideVec<S>,
    inverse: WideVec<S>,
    backward: [bool; 2],
}

impl<S: Simd> Sweep<S> {
    /// The fractions at which it enters each box, or starts in it, and at which it leaves.
    #[inline(always)]
    fn through(&self, simd: S, BoxBlock { min, max }: &BoxBlock) -> [Wide<S>; 2] {
        let ends =
            |back: bool, low, high| [select_unpredictable(back, high, low), select_unpredictable(back, low, high)];
        let [x, y]: [[&Column<f32>; 2]; 2] =
            [ends(self.backward[0], &min.x, &max.x), ends(self.backward[1], &min.y, &max.y)];
        let enter_x = (x[0].load(simd) - self.leading.x) * self.inverse.x;
        let enter = enter_x.at_least((y[0].load(simd) - self.leading.y) * self.inverse.y).floored(0.0);
        let leave_x = (x[1].load(simd) - self.trailing.x) * self.inverse.x;
        [enter, leave_x.at_most((y[1].load(simd) - self.trailing.y) * self.inverse.y)]
    }

    /// The fraction at which it enters each box, and the lanes in which it does so at all.
    #[inline(always)]
    fn meets(&self, simd: S, boxes: &BoxBlock) -> (Wide<S>, u8) {
        let [enter, leave] = self.through(simd, boxes);
        (enter, !enter.above(leave.capped(1.0)).bits())
    }
}

impl<S: Simd> Cost<S> for Sweep<S> {
    #[inline(always)]
    fn of(&self, simd: S, boxes: &BoxBlock) -> Wide<S> {
        let [enter, leave] = self.through(simd, boxes);
        pick(enter.above(leave), splat(simd, f32::MAX), enter)
    }
}

/// The most nodes that a [`Front`] opens, and the most nodes or leaves that it lets wait.
const MAX_OPENED: usize = 32;
const MAX_WAITING: usize = 12;

/// A search of several trees, breadth first, for all that a sweep meets.
///
/// Going nearest first takes a branch at each node that cannot be predicted, and that costs far more than testing the
/// node. This takes none, and is quicker for as long as little is met. When much is, it hands over to [`nearest_first`].
struct Front<'a> {
    opened: ArrayVec<(&'a Tree, &'a Node), MAX_OPENED>,
    /// The children that were met, each as an opened node and a lane of that.
    nodes: Shortlist<{ MAX_OPENED + MAX_WAITING + LANES }>,
    leaves: Shortlist<{ 4 * LANES }>,
}

impl<'a> Front<'a> {
    #[inline(always)]
    fn new() -> Self {
        Self { opened: ArrayVec::new(), nodes: Shortlist::new(), leaves: Shortlist::new() }
    }

    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, (tree, index): (&'a Tree, u32), cost: &Sweep<S>) {
        let (node, number) = (&tree.nodes[index as usize], self.opened.len() as u32);
        let (met, live) = (cost.meets(simd, &node.bounds).1, live_lanes(node.link.len.into()));
        let leaves = select_unpredictable(node.level == 0, live, 0);
        self.nodes.add(number, met & (live ^ leaves));
        self.leaves.add(number, met & leaves);
        self.opened.push((tree, node));
    }

    #[inline(always)]
    fn child(&self, entry: u32) -> (&'a Tree, u32) {
        let (tree, node) = self.opened[entry as usize / LANES];
        (tree, node.children[entry as usize % LANES])
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, cost: &Sweep<S>, visit: &mut dyn FnMut(u32) -> f32) {
        let mut next = 0;
        while let Some(&entry) = self.nodes.as_slice().get(next)
            && (self.nodes.len() - next <= MAX_WAITING) & (self.leaves.len() <= MAX_WAITING) & !self.opened.is_full()
        {
            self.open(simd, self.child(entry), cost);
            next += 1;
        }
        // Each key is the bits of a cost, which sort as it does, and what has that cost.
        let (mut keys, mut best) = (ArrayVec::<u64, { MAX_WAITING * LANES }>::new(), 1.0);
        let is_narrow = next == self.nodes.len() && self.leaves.len() <= MAX_WAITING;
        if is_narrow {
            let mut tested = ArrayVec::<_, MAX_WAITING>::new();
            let mut proxies = Shortlist::<{ MAX_WAITING * LANES }>::new();
            for &entry in self.leaves.as_slice() {
                let ((tree, index), mut costs) = (self.child(entry), Column::default());
                let leaf = &tree.leaves[index as usize];
                prefetch(&leaf.collider);
                let (enter, met) = cost.meets(simd, &leaf.bounds);
                costs.store(enter);
                proxies.add(tested.len() as u32, met & live_lanes(tree.links[index as usize].len.into()));
                tested.push((leaf, costs));
            }
            for lane in proxies.as_slice().iter().map(|&entry| entry as usize) {
                let (leaf, costs) = &tested[lane / LANES];
                keys.push(key_of([costs[lane].to_bits(), leaf.collider[lane]]));
            }
        } else {
            for &entry in self.nodes.as_slice()[next..].iter().chain(self.leaves.as_slice()) {
                let mut costs = Column::default();
                costs.store(cost.of(simd, &self.opened[entry as usize / LANES].1.bounds));
                keys.push(key_of([costs[entry as usize].to_bits(), entry]));
            }
        }
        keys.sort_unstable();
        for [least, found] in keys.iter().copied().map(indices_of) {
            if f32::from_bits(least) > best {
                return;
            }
            best = if is_narrow {
                visit(found)
            } else {
                let ((tree, child), is_leaf) = (self.child(found), self.opened[found as usize / LANES].1.level == 0);
                nearest_first(simd, (tree, if is_leaf { child | LEAF } else { child }), cost, best, visit)
            };
        }
    }
}

impl BroadPhase {
    /// Visits the colliders that a box may meet as it moves by `sweep`, roughly nearest first.
    /// `visit` returns the fraction of the sweep that is still of interest.
    pub fn cast(&self, level: Level, layers: &[Layer], from: Aabb, sweep: Vec2, visit: &mut dyn FnMut(u32) -> f32) {
        let inverse = reciprocal(sweep);
        let backward = inverse.cmplt(Vec2::ZERO);
        let (leading, trailing) =
            (Vec2::select(backward, from.min, from.max), Vec2::select(backward, from.max, from.min));
        dispatch!(level, simd => {
            let (leading, trailing, inverse) = (splat_vec(simd, leading), splat_vec(simd, trailing), splat_vec(simd, inverse));
            let cost = Sweep { leading, trailing, inverse, backward: backward.into() };
            let mut front = Front::new();
            for tree in self.trees_of(layers) {
                front.open(simd, (tree, tree.root), &cost);
            }
            front.search(simd, &cost, visit);
        });
    }
}
