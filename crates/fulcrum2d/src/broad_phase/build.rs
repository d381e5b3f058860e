//! Building a tree afresh, when insertions or motion have worn it.

use super::register::Register;
use super::tree::{Proxy, Tree};
use super::{BroadPhase, Layer};
use crate::base::math::Aabb;
use crate::base::wide::{Block, LANES, Real};

/// The wear at which a rebuild pays for itself: a rebuild costs about this many searches for pairs.
const WORN: f32 = 2.0;

/// A proxy's four bounds and its index. Splitting on any of the four, rather than on centers, also
/// sorts the large from the small.
pub(super) type Item = ([f32; 4], u32);

/// Arranges the items so that each run of `run` of them is compact, and calls `emit` on each run.
fn partition(items: &mut [Item], run: usize, emit: &mut impl FnMut(&mut [Item])) {
    if items.len() <= run {
        return emit(items);
    }
    let (mut low, mut high) = (items[0].0, items[0].0);
    for (key, _) in items.iter() {
        low = std::array::from_fn(|axis| low[axis].at_most(key[axis]));
        high = std::array::from_fn(|axis| high[axis].at_least(key[axis]));
    }
    let spread = |axis: usize| high[axis] - low[axis];
    let axis = (1..4).fold(0, |best, axis| if spread(axis) > spread(best) { axis } else { best });
    let middle = items.len().div_ceil(run) / 2 * run;
    items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (left, right) = items.split_at_mut(middle);
    partition(left, run, emit);
    partition(right, run, emit);
}

impl Tree {
    fn is_worn(&self) -> bool {
        self.wear > WORN || self.edits > self.len / 2 + LANES
    }

    fn rebuild(&mut self, proxies: &mut Vec<Proxy>, items: &mut Vec<Item>, register: &mut Register) {
        proxies.clear();
        for (leaf, link) in self.leaves.iter().zip(&self.links) {
            proxies.extend((0..link.len.into()).map(|lane| leaf.get(lane)));
        }
        items.clear();
        items.extend(proxies.iter().map(|proxy| proxy.bounds).map(|b| [b.min.x, b.min.y, b.max.x, b.max.y]).zip(0..));
        self.leaves.clear();
        self.links.clear();
        self.nodes.clear();
        self.dirty.clear();
        if !items.is_empty() {
            let level = (items.len() - 1).max(LANES).ilog(LANES) - 1;
            self.root = self.grow(level as u8, items, proxies, register).0;
        }
        (self.edits, self.wear, self.built_girth) = (0, 0.0, self.girth());
    }

    fn grow(&mut self, level: u8, items: &mut [Item], proxies: &[Proxy], register: &mut Register) -> (u32, Aabb) {
        let node = self.add_node(level);
        partition(items, LANES.pow(u32::from(level) + 1), &mut |run| {
            let (child, bounds) = if level == 0 {
                let leaf = self.add_leaf();
                run.iter().for_each(|item| self.append(leaf, proxies[item.1 as usize], register));
                (leaf, self.leaves[leaf as usize].bounds.union())
            } else {
                self.grow(level - 1, run, proxies, register)
            };
            self.adopt(node, child, bounds);
        });
        (node, self.nodes[node as usize].bounds.union())
    }
}

impl BroadPhase {
    /// No result depends on a tree's shape, so this may be done at any time.
    pub(super) fn rebuild_worn_trees(&mut self) {
        for &layer in Layer::ALL {
            if self.trees[layer].is_worn() {
                self.trees[layer].rebuild(&mut self.proxies, &mut self.items, &mut self.register);
            }
        }
    }
}
