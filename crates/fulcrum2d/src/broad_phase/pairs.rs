//! Finding the proxies that have come to overlap.

use super::Layer;
use super::boxes::Boxes;
use super::search::LeafWalk;
use super::tree::Tree;
use crate::World;
use crate::sort::{indices_of, key_of};
use crate::wide::{Block, Simd, dispatch, lanes_in};

/// Dirty leaves in one piece of work.
const CHUNK: usize = crate::team::sized(32);

/// Meets each of some dirty leaves with every leaf that it overlaps, eight proxies against one.
#[inline(always)]
fn search<S: Simd>(simd: S, trees: &[Tree; 4], layer: usize, dirty: &[u32], found: &mut Vec<u64>) {
    let mut walk = LeafWalk::new();
    for &index in dirty {
        let leaf = &trees[layer].leaves[index as usize];
        let (boxes, around) = (leaf.bounds.load(simd), Boxes::splat(simd, leaf.bounds.union()));
        for (other_layer, tree) in trees.iter().enumerate() {
            if layer == Layer::Static as usize && other_layer == layer {
                continue;
            }
            walk.start(tree);
            while let Some((node, hits)) = walk.next(simd, tree, around) {
                for lane in lanes_in(hits) {
                    let other_index = node.children[lane];
                    // Two dirty leaves find each other, and the later one does the work.
                    if (other_layer, other_index) > (layer, index) && tree.links[other_index as usize].dirty {
                        continue;
                    }
                    let same = (other_layer, other_index) == (layer, index);
                    let other = &tree.leaves[other_index as usize];
                    let (now, before) = (other.bounds.load(simd), other.settled.load(simd));
                    for mine in lanes_in(boxes.overlaps(Boxes::splat(simd, node.bounds.get(lane)))) {
                        let overlapping = now.overlaps(Boxes::splat(simd, leaf.bounds.get(mine)));
                        let known = before.overlaps(Boxes::splat(simd, leaf.settled.get(mine)));
                        let eligible = if same { (1 << mine) - 1 } else { u8::MAX };
                        for theirs in lanes_in(overlapping & !known & eligible) {
                            if leaf.body[mine] != other.body[theirs] && leaf.holds(mine) && other.holds(theirs) {
                                let (a, b) = (leaf.collider[mine], other.collider[theirs]);
                                found.push(key_of([a.min(b), a.max(b)]));
                            }
                        }
                    }
                }
            }
        }
    }
}

impl World {
    #[inline(never)]
    fn find_fresh_pairs(&self, layer: usize, dirty: &[u32], found: &mut Vec<u64>) {
        let start = found.len();
        dispatch!(self.settings.level, simd => search(simd, &self.broad.trees, layer, dirty, found));
        let mut kept = start;
        for i in start..found.len() {
            let colliders = indices_of(found[i]);
            found[kept] = found[i];
            kept += usize::from(self.may_meet(colliders) && self.pairs.between(colliders).is_none());
        }
        found.truncate(kept);
    }

    /// Makes a pair of every two colliders that may meet and whose proxies overlap.
    pub(crate) fn find_pairs(&mut self) {
        self.broad.rebuild_worn_trees();
        self.broad.found.fit(&self.team);
        let mut team = std::mem::take(&mut self.team);
        for (layer, tree) in self.broad.trees.iter().enumerate() {
            team.for_each(tree.dirty.len() > 2 * CHUNK, tree.dirty.chunks(CHUNK), |dirty, worker| {
                self.find_fresh_pairs(layer, dirty, &mut self.broad.found.of(worker));
            });
        }
        self.team = team;

        let mut fresh = std::mem::take(&mut self.broad.fresh);
        self.broad.found.all().for_each(|mut found| fresh.append(&mut found));
        // Sorting makes the order independent of the threads and of the trees' shape.
        fresh.sort_unstable();
        for tree in &mut self.broad.trees {
            for leaf in tree.dirty.drain(..) {
                tree.links[leaf as usize].dirty = false;
                tree.leaves[leaf as usize].settled = tree.leaves[leaf as usize].bounds;
            }
        }
        for key in fresh.drain(..) {
            self.create_pair(indices_of(key));
        }
        self.broad.fresh = fresh;
    }
}
