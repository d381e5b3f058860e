//! Finding the proxies that have come to overlap.

use std::cmp::Ordering;

use super::boxes::Boxes;
use super::search::LeafWalk;
use super::tree::{Leaf, Tree};
use super::{Layer, Trees};
use crate::base::math::Aabb;
use crate::base::sort::{indices_of, key_of};
use crate::base::team::{PerWorker, Team};
use crate::base::wide::{Block, LANES, Level, Shortlist, Simd, dispatch, lanes_in};
use crate::broad_phase::BroadPhase;

/// The least number of dirty leaves in one piece of work.
const CHUNK: usize = crate::base::team::sized(32);
/// The most pairs that a worker can come upon between two looks at the limit.
const UNCOUNTED: usize = 1 << 24;

/// The most probes that wait at once.
const PROBES: usize = 256;

/// A search by some dirty leaves of one node.
///
/// It goes in three loops, each of which lists what passes a test of eight boxes against one: leaves that overlap, proxies
/// that overlap the other leaf, and proxies that overlap and did not before. A fourth notes those as pairs.
struct Search<'a> {
    /// The searching leaves, their boxes and lanes in their parent, and how many they are.
    seekers: [&'a Leaf; LANES],
    boxes: [(Aabb, u8); LANES],
    count: usize,
    /// For each, the lanes whose bounds have changed so as to cover something new.
    changed: [u8; LANES],
    /// In octal: a node, a searching leaf, and a child of the node.
    meetings: Shortlist<192>,
    /// In octal: a leaf of the other tree, a searching leaf, and a lane of that.
    probes: Shortlist<PROBES>,
    /// For each probe that met something new, the lanes that it met.
    hits: [u8; PROBES],
    found: &'a mut Vec<u64>,
}

/// The three parts of an entry of those lists.
#[inline(always)]
fn digits(entry: u32) -> [usize; 3] {
    [entry as usize / (LANES * LANES), entry as usize / LANES % LANES, entry as usize % LANES]
}

impl Search<'_> {
    #[inline(always)]
    fn meet_leaves<S: Simd>(&mut self, simd: S, Tree { nodes, leaves, links, .. }: &Tree) {
        let Self { seekers, changed, meetings, probes, hits, found, .. } = self;
        let (nodes, leaves, mut meetings) = (&nodes[..], &leaves[..], meetings.take());
        while !meetings.is_empty() {
            while probes.has_room(1)
                && let Some(&mut entry) = meetings.split_off_first_mut()
            {
                let [node, seeker, lane] = digits(entry);
                let lanes =
                    seekers[seeker].bounds.load(simd).overlaps(Boxes::splat(simd, nodes[node].bounds.get(lane)));
                // A proxy that has not changed can be newly met only by one that has, and those of its own leaf find it.
                let child = nodes[node].children[lane];
                let is_needed = links[child as usize].dirty & !std::ptr::eq(seekers[seeker], &leaves[child as usize]);
                probes.add(
                    child * LANES as u32 + seeker as u32,
                    lanes & (changed[seeker] | u8::from(is_needed).wrapping_neg()),
                );
            }
            // Few probes find anything new, and a branch on which do would be mispredicted for each of those.
            let (probes, mut count) = (probes.take(), 0);
            for index in 0..probes.len() {
                let [child, seeker, mine] = digits(probes[index]);
                let (leaf, theirs) = (seekers[seeker], &leaves[child]);
                let overlapping = theirs.bounds.load(simd).overlaps(Boxes::splat(simd, leaf.bounds.get(mine)));
                let fresh =
                    overlapping & !theirs.settled.load(simd).overlaps(Boxes::splat(simd, leaf.settled.get(mine)));
                (probes[count], hits[count]) = (probes[index], fresh);
                count += usize::from(fresh != 0);
            }
            for (&entry, &fresh) in probes[..count].iter().zip(&*hits) {
                let [child, seeker, mine] = digits(entry);
                let (leaf, theirs) = (seekers[seeker], &leaves[child]);
                let eligible = if std::ptr::eq(leaf, theirs) { ((1 << mine) - 1) | !changed[seeker] } else { u8::MAX };
                note_pairs((leaf, mine), (theirs, fresh & eligible), found);
            }
        }
    }

    /// Two dirty leaves find each other, and the later one does the work. `order` compares a node with the seekers' own.
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        walk: &mut LeafWalk,
        around: Boxes<S>,
        order: impl Fn(u32) -> Ordering,
    ) {
        walk.start(tree);
        loop {
            while self.meetings.has_room(LANES)
                && let Some((index, hits)) = walk.next(simd, tree, around)
            {
                let (node, order) = (&tree.nodes[index as usize], order(index));
                let is_dirty = |lane: usize| u8::from(tree.links[node.children[lane] as usize].dirty) << lane;
                let dirty = if order.is_lt() { 0 } else { (0..LANES).map(is_dirty).fold(0, |all, bit| all | bit) };
                let (children, count) =
                    (node.bounds.load(simd), if hits & !dirty == 0 && order.is_gt() { 0 } else { self.count });
                for (&(bounds, lane), seeker) in self.boxes[..count].iter().zip(0..) {
                    let later = if order.is_eq() { !1 << lane } else { u8::MAX };
                    let lanes = children.overlaps(Boxes::splat(simd, bounds)) & hits & !(dirty & later);
                    self.meetings.add(index * LANES as u32 + seeker, lanes);
                }
            }
            let is_over = self.meetings.has_room(LANES);
            self.meet_leaves(simd, tree);
            if is_over {
                return;
            }
        }
    }
}

#[inline(always)]
fn note_pairs((leaf, mine): (&Leaf, usize), (other, lanes): (&Leaf, u8), found: &mut Vec<u64>) {
    for theirs in lanes_in(lanes) {
        if leaf.body[mine] != other.body[theirs] && leaf.holds(mine) && other.holds(theirs) {
            let (a, b) = (leaf.collider[mine], other.collider[theirs]);
            found.push(key_of([a.min(b), a.max(b)]));
        }
    }
}

/// Meets each of some dirty leaves with every leaf that it overlaps. Siblings walk the trees together.
#[inline(always)]
fn search<S: Simd>(simd: S, trees: &Trees, layer: Layer, mut dirty: &[u32], found: &mut Vec<u64>) {
    let (own, mut walk, boxes) = (&trees[layer], LeafWalk::new(), [(Aabb::EMPTY, 0); LANES]);
    let (seekers, meetings, probes) = ([&own.leaves[0]; LANES], Shortlist::new(), Shortlist::new());
    let mut search =
        Search { seekers, boxes, count: 0, changed: [0; LANES], meetings, probes, hits: [0; PROBES], found };
    while let Some(&first) = dirty.first() {
        let (parent, mut count, mut around) = (own.links[first as usize].parent, 0, Aabb::EMPTY);
        while count < LANES
            && let Some(&leaf) = dirty.get(count)
            && own.links[leaf as usize].parent == parent
        {
            let lane = own.links[leaf as usize].lane;
            let bounds = own.nodes[parent as usize].bounds.get(lane.into());
            (search.seekers[count], search.boxes[count]) = (&own.leaves[leaf as usize], (bounds, lane));
            let leaf = search.seekers[count];
            search.changed[count] = leaf.bounds.load(simd).exceeds(leaf.settled.load(simd));
            (around, count) = (around.union(bounds), count + 1);
        }
        (search.count, dirty) = (count, &dirty[count..]);
        for &other in Layer::ALL {
            if trees[other].len > 0 && [layer, other] != [Layer::Static; 2] {
                search.run(simd, &trees[other], &mut walk, Boxes::splat(simd, around), |node| {
                    (other, node).cmp(&(layer, parent))
                });
            }
        }
    }
}

/// Working lists of pairs of colliders, as [keys](key_of).
#[derive(Default)]
pub(crate) struct Candidates {
    found: PerWorker<Vec<u64>>,
}

impl Candidates {
    /// What the last search found, in an order that depends on neither the threads nor the shape of the trees.
    pub fn drain(&mut self) -> impl Iterator<Item = [u32; 2]> + '_ {
        self.found.merged().drain(..).map(indices_of)
    }
}

impl BroadPhase {
    #[inline(never)]
    fn search_leaves(&self, level: Level, layer: Layer, dirty: &[u32], found: &mut Vec<u64>) {
        dispatch!(level, simd => search(simd, &self.trees, layer, dirty, found));
    }

    /// The most new pairs that one search takes in. A pair in contact takes about 700 bytes, and n colliders in one place
    /// make n²/2 of them. A pile has three or four for each collider.
    pub fn pair_limit(&self) -> usize {
        1_000_000 + 32 * self.len()
    }

    /// Lists every two colliders whose proxies have come to overlap since the last search, and that are `wanted`.
    /// If those are over the limit it lists none, and returns false.
    pub fn list_pairs(
        &mut self,
        level: Level,
        team: &mut Team,
        wanted: &(impl Fn([u32; 2]) -> bool + Sync),
        Candidates { found }: &mut Candidates,
    ) -> bool {
        self.rebuild_worn_trees();
        found.fit(team);
        let (limit, stretch) = (self.pair_limit(), (UNCOUNTED / (LANES * self.len()).max(1)).max(1));
        for &layer in Layer::ALL.iter().filter(|&&layer| !self.trees[layer].dirty.is_empty()) {
            let tree = &self.trees[layer];
            let (size, share) = team.pieces(tree.dirty.len(), CHUNK);
            team.for_each(share, tree.dirty.chunks(size), |dirty, worker| {
                let found = &mut *found.of(worker);
                for dirty in dirty.chunks(stretch) {
                    let start = found.len();
                    // A worker stops only when the sum is over the limit too, so the verdict is the same on any threads.
                    if start > limit {
                        return;
                    }
                    self.search_leaves(level, layer, dirty, found);
                    let mut kept = start;
                    for i in start..found.len() {
                        found[kept] = found[i];
                        kept += usize::from(wanted(indices_of(found[i])));
                    }
                    found.truncate(kept);
                }
            });
        }
        let fits = found.merged().len() <= limit;
        if !fits {
            *found = PerWorker::default();
            found.fit(team);
        }
        fits
    }

    /// [Lists](Self::list_pairs) the new pairs in order, and unless they are too many, has later searches pass over them.
    pub fn find_pairs(
        &mut self,
        level: Level,
        team: &mut Team,
        wanted: &(impl Fn([u32; 2]) -> bool + Sync),
        candidates: &mut Candidates,
    ) -> bool {
        if !self.list_pairs(level, team, wanted, candidates) {
            return false;
        }
        candidates.found.merged().sort_unstable();
        for &layer in Layer::ALL {
            if self.trees[layer].dirty.is_empty() {
                continue;
            }
            self.trees[layer].settle(team);
        }
        true
    }
}
