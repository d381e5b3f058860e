//! Finding the proxies that have come to overlap.

use super::Layer;
use super::boxes::Boxes;
use super::search::LeafWalk;
use super::tree::Tree;
use crate::base::sort::{indices_of, key_of};
use crate::base::team::{PerWorker, Team};
use crate::base::wide::{Block, Level, Simd, dispatch, lanes_in};
use crate::broad_phase::BroadPhase;

/// Dirty leaves in one piece of work.
const CHUNK: usize = crate::base::team::sized(32);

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

/// Working lists of pairs of colliders, as [keys](key_of).
#[derive(Default)]
pub(crate) struct Candidates {
    found: PerWorker<Vec<u64>>,
    fresh: Vec<u64>,
}

impl Candidates {
    /// What the last search found, in an order that depends on neither the threads nor the shape of the trees.
    pub fn drain(&mut self) -> impl Iterator<Item = [u32; 2]> + '_ {
        self.fresh.drain(..).map(indices_of)
    }
}

impl BroadPhase {
    #[inline(never)]
    fn search_leaves(&self, level: Level, layer: usize, dirty: &[u32], found: &mut Vec<u64>) {
        dispatch!(level, simd => search(simd, &self.trees, layer, dirty, found));
    }

    /// Lists every two colliders whose proxies have come to overlap since the last search, and that are `wanted`.
    pub fn find_pairs(
        &mut self,
        level: Level,
        team: &mut Team,
        wanted: impl Fn([u32; 2]) -> bool + Sync,
        candidates: &mut Candidates,
    ) {
        let Candidates { found, fresh } = candidates;
        self.rebuild_worn_trees();
        found.fit(team);
        for (layer, tree) in self.trees.iter().enumerate() {
            team.for_each(tree.dirty.len() > 2 * CHUNK, tree.dirty.chunks(CHUNK), |dirty, worker| {
                let found = &mut *found.of(worker);
                let start = found.len();
                self.search_leaves(level, layer, dirty, found);
                let mut kept = start;
                for i in start..found.len() {
                    found[kept] = found[i];
                    kept += usize::from(wanted(indices_of(found[i])));
                }
                found.truncate(kept);
            });
        }
        found.all().for_each(|mut found| fresh.append(&mut found));
        fresh.sort_unstable();
        for tree in &mut self.trees {
            for leaf in tree.dirty.drain(..) {
                tree.links[leaf as usize].dirty = false;
                tree.leaves[leaf as usize].settled = tree.leaves[leaf as usize].bounds;
            }
        }
    }
}
