//! A tree of boxes with eight children to a node and all leaves at one depth, like Guttman's R-tree.

use glam::Vec2;

use super::BoxBlock;
use super::bounds::CHUNK;
use super::register::{Register, Spot};
use crate::base::each::Each;
use crate::base::math::{Aabb, NONE};
use crate::base::saved::carry;
use crate::base::sort::sort_by_key;
use crate::base::team::Team;
use crate::base::wide::{Block, LANES, lane_record};
use crate::model::body::NOBODY;

/// A collider as the broad phase knows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub bounds: Aabb,
    /// The bounds at the last search for pairs. Two proxies whose settled bounds overlap have
    /// been offered already, so no table needs asking.
    pub settled: Aabb,
    pub collider: u32,
    pub body: u32,
    /// The middle and half size of the shape's core, in the body's frame.
    pub middle: Vec2,
    pub half: Vec2,
    pub radius: f32,
}

lane_record!(impl Proxy / Leaf { bounds: Aabb, settled: Aabb, collider: u32, body: u32, middle: Vec2, half: Vec2, radius: f32, });

impl Leaf {
    /// Whether a lane has a proxy. The box of one that has none is missed by all but boxes that are
    /// not finite, which a forged snapshot can bring.
    #[inline(always)]
    pub(super) fn holds(&self, lane: usize) -> bool {
        self.body[lane] != NOBODY
    }

    pub(super) fn empty() -> Self {
        Self { bounds: BoxBlock::empty(), settled: BoxBlock::empty(), ..Self::default() }
    }
}

/// How a leaf or a node hangs in the tree.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub parent: u32,
    pub lane: u8,
    pub len: u8,
    /// For a leaf: it is in [`Tree::dirty`]. For a node: its bounds need passing up.
    pub dirty: bool,
}

impl Link {
    pub const LOOSE: Self = Self { parent: NONE, lane: 0, len: 0, dirty: false };
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub bounds: BoxBlock,
    pub children: [u32; LANES],
    pub link: Link,
    /// Zero if its children are leaves.
    pub level: u8,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    pub leaves: Vec<Leaf>,
    pub links: Vec<Link>,
    pub nodes: Vec<Node>,
    pub root: u32,
    pub len: usize,
    /// Leaves with a proxy that has changed since the last search for pairs.
    pub dirty: Vec<u32>,
    /// Insertions and removals since the tree was built.
    pub edits: usize,
    /// The summed girth of the leaves when it was built.
    pub built_girth: f32,
    /// The excess over that, as a fraction, added up over the steps since.
    pub wear: f32,
    /// By leaf, while the tree is being refitted: its new bounds, if they have changed.
    pub moved: Vec<Option<Aabb>>,
    refitting: [Vec<u32>; 2],
}

carry!(Tree {
    rebuilt: [leaves, links, nodes, root, len, dirty, edits, built_girth, wear],
    scratch: [moved, refitting]
});

/// Orders nine entries so that the first five and the last four make compact groups.
fn order_for_split<T>(entries: &mut [T; LANES + 1], bounds: impl Fn(&T) -> Aabb) {
    let spread = Aabb::around(entries.iter().map(|entry| bounds(entry).center())).size();
    let key = |entry: &T| bounds(entry).center()[usize::from(spread.y > spread.x)];
    sort_by_key(entries, key);
}

impl Tree {
    pub fn add_leaf(&mut self) -> u32 {
        crate::base::memory::push(&mut self.leaves, Leaf::empty());
        self.links.push(Link::LOOSE);
        self.leaves.len() as u32 - 1
    }

    pub fn add_node(&mut self, level: u8) -> u32 {
        self.nodes.push(Node { bounds: BoxBlock::empty(), children: [0; LANES], link: Link::LOOSE, level });
        self.nodes.len() as u32 - 1
    }

    fn mark_dirty(&mut self, leaf: u32) {
        if !std::mem::replace(&mut self.links[leaf as usize].dirty, true) {
            self.dirty.push(leaf);
        }
    }

    /// Appends a proxy to a leaf that has room.
    #[inline]
    pub fn append(&mut self, leaf: u32, proxy: Proxy, register: &mut Register) {
        let link = &mut self.links[leaf as usize];
        self.leaves[leaf as usize].set(link.len.into(), proxy);
        register.set_spot(proxy.collider, Spot { leaf, lane: link.len.into() });
        link.len += 1;
        if proxy.bounds != proxy.settled {
            self.mark_dirty(leaf);
        }
    }

    /// Appends a child to a node that has room.
    pub fn adopt(&mut self, parent: u32, child: u32, bounds: Aabb) {
        let node = &mut self.nodes[parent as usize];
        let lane = node.link.len;
        node.link.len += 1;
        node.children[usize::from(lane)] = child;
        node.bounds.set(lane.into(), bounds);
        let link = if node.level == 0 { &mut self.links[child as usize] } else { &mut self.nodes[child as usize].link };
        (link.parent, link.lane) = (parent, lane);
    }

    pub fn insert(&mut self, proxy: Proxy, register: &mut Register) {
        if self.nodes.is_empty() {
            self.root = self.add_node(0);
            let leaf = self.add_leaf();
            self.adopt(self.root, leaf, proxy.bounds);
        }
        self.len += 1;
        self.edits += 1;
        let leaf = self.make_way(proxy.bounds);
        if usize::from(self.links[leaf as usize].len) < LANES {
            return self.append(leaf, proxy, register);
        }

        let mut proxies: [Proxy; LANES + 1] =
            std::array::from_fn(|i| if i < LANES { self.leaves[leaf as usize].get(i) } else { proxy });
        order_for_split(&mut proxies, |proxy| proxy.bounds);
        let sibling = self.add_leaf();
        (self.leaves[leaf as usize], self.links[leaf as usize].len) = (Leaf::empty(), 0);
        for (i, proxy) in proxies.into_iter().enumerate() {
            self.append(if i <= LANES / 2 { leaf } else { sibling }, proxy, register);
        }
        let [kept, split] = [leaf, sibling].each(|leaf| self.leaves[leaf as usize].bounds.union());
        self.add_sibling(self.links[leaf as usize], kept, sibling, split);
    }

    /// Finds the leaf that grows least by taking `bounds`, and grows the nodes above it.
    fn make_way(&mut self, bounds: Aabb) -> u32 {
        let mut index = self.root;
        loop {
            let node = &mut self.nodes[index as usize];
            // The small share of the girth itself favors the tighter of two children that need not grow.
            let costs: [f32; LANES] = std::array::from_fn(|lane| {
                let child = node.bounds.get(lane);
                child.union(bounds).girth() - 0.99 * child.girth()
            });
            let lane =
                (1..node.link.len.into()).fold(0, |best, lane| if costs[lane] < costs[best] { lane } else { best });
            node.bounds.set(lane, node.bounds.get(lane).union(bounds));
            index = node.children[lane];
            if node.level == 0 {
                return index;
            }
        }
    }

    /// After a split: shrinks the half that hangs at `link`, and hangs the other beside it.
    fn add_sibling(&mut self, link: Link, kept: Aabb, sibling: u32, split: Aabb) {
        let parent = link.parent;
        self.nodes[parent as usize].bounds.set(link.lane.into(), kept);
        let node = self.nodes[parent as usize];
        if usize::from(node.link.len) < LANES {
            return self.adopt(parent, sibling, split);
        }

        let mut children: [(u32, Aabb); LANES + 1] =
            std::array::from_fn(|i| if i < LANES { (node.children[i], node.bounds.get(i)) } else { (sibling, split) });
        order_for_split(&mut children, |child| child.1);
        let uncle = self.add_node(node.level);
        (self.nodes[parent as usize].bounds, self.nodes[parent as usize].link.len) = (BoxBlock::empty(), 0);
        for (i, (child, bounds)) in children.into_iter().enumerate() {
            self.adopt(if i <= LANES / 2 { parent } else { uncle }, child, bounds);
        }
        let [kept, split] = [parent, uncle].each(|node| self.nodes[node as usize].bounds.union());
        if parent == self.root {
            self.root = self.add_node(node.level + 1);
            self.adopt(self.root, parent, kept);
        }
        self.add_sibling(self.nodes[parent as usize].link, kept, uncle, split);
    }

    /// Takes a proxy out. The nodes above keep their bounds until they are next refitted.
    pub fn remove(&mut self, spot: Spot, register: &mut Register) -> Proxy {
        let (leaf, link) = (&mut self.leaves[spot.leaf as usize], &mut self.links[spot.leaf as usize]);
        link.len -= 1;
        let (proxy, last) = (leaf.get(spot.lane as usize), leaf.get(link.len.into()));
        leaf.set(spot.lane as usize, last);
        register.set_spot(last.collider, spot);
        leaf.set(link.len.into(), Leaf::empty().get(0));
        self.len -= 1;
        self.edits += 1;
        proxy
    }

    /// Replaces one proxy's bounds, and grows the nodes above it to match.
    pub fn set_bounds(&mut self, spot: Spot, bounds: Aabb) {
        self.leaves[spot.leaf as usize].bounds.set(spot.lane as usize, bounds);
        self.mark_dirty(spot.leaf);
        let mut link = self.links[spot.leaf as usize];
        while let Some(node) = self.nodes.get_mut(link.parent as usize) {
            let old = node.bounds.get(link.lane.into());
            if old.contains(bounds) {
                return;
            }
            node.bounds.set(link.lane.into(), old.union(bounds));
            link = node.link;
        }
    }

    /// Notes that the dirty leaves have been searched.
    pub fn settle(&mut self, team: &mut Team) {
        let Self { leaves, links, dirty, .. } = self;
        let (size, share) = team.pieces(leaves.len(), CHUNK);
        if share && 2 * dirty.len() > leaves.len() {
            // These are the pieces in which the bounds are predicted, so a leaf stays in one thread's cache.
            team.for_each(true, leaves.chunks_mut(size), |leaves, _| {
                leaves.iter_mut().for_each(|leaf| leaf.settled = leaf.bounds)
            });
        } else {
            dirty.iter().for_each(|&leaf| leaves[leaf as usize].settled = leaves[leaf as usize].bounds);
        }
        dirty.drain(..).for_each(|leaf| links[leaf as usize].dirty = false);
    }

    pub fn unsettle(&mut self, spot: Spot) {
        self.leaves[spot.leaf as usize].settled.set(spot.lane as usize, Aabb::EMPTY);
        self.mark_dirty(spot.leaf);
    }

    /// Passes the bounds of the leaves that have [moved](Self::moved) up the tree, a level at a time.
    pub fn refit(&mut self) {
        let [mut level, mut above] = std::mem::take(&mut self.refitting);
        let pass_up = |nodes: &mut [Node], link: Link, bounds: Aabb, queue: &mut Vec<u32>| {
            let Some(node) = nodes.get_mut(link.parent as usize) else { return };
            node.bounds.set(link.lane.into(), bounds);
            if !std::mem::replace(&mut node.link.dirty, true) {
                queue.push(link.parent);
            }
        };
        for leaf in 0..self.moved.len() {
            if let Some(bounds) = self.moved[leaf] {
                self.mark_dirty(leaf as u32);
                pass_up(&mut self.nodes, self.links[leaf], bounds, &mut level);
            }
        }
        if !level.is_empty() {
            self.wear += (self.girth() / self.built_girth - 1.0).max(0.0);
        }
        while !level.is_empty() {
            for index in level.drain(..) {
                let node = &mut self.nodes[index as usize];
                node.link.dirty = false;
                let (link, bounds) = (node.link, node.bounds.union());
                pass_up(&mut self.nodes, link, bounds, &mut above);
            }
            std::mem::swap(&mut level, &mut above);
        }
        self.refitting = [level, above];
    }

    /// The summed girth of the leaves.
    pub fn girth(&self) -> f32 {
        let mut sums = [0.0; LANES];
        for node in self.nodes.iter().filter(|node| node.level == 0) {
            (0..LANES).for_each(|lane| sums[lane] += node.bounds.get(lane).girth());
        }
        sums.iter().sum()
    }

    pub fn shift(&mut self, origin: Vec2) {
        let leaves = self.leaves.iter_mut().map(|leaf| &mut leaf.bounds);
        for block in leaves.chain(self.nodes.iter_mut().map(|node| &mut node.bounds)) {
            for lane in 0..LANES {
                let Aabb { min, max } = block.get(lane);
                block.set(lane, Aabb { min: min - origin, max: max - origin });
            }
        }
        // Rounding may have made boxes touch that did not before.
        for leaf in 0..self.leaves.len() {
            self.leaves[leaf].settled = BoxBlock::empty();
            self.mark_dirty(leaf as u32);
        }
    }
}
