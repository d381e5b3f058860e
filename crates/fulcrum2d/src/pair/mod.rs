//! Pairs: the edges of the contact graph.
//!
//! Two colliders whose proxies overlap make a *root* pair. If either is a compound, the root is only
//! a *family*, and each two parts that come near each other make a child pair. A pair's working data
//! lives wherever the stage that needs it can stream through it; its [`Place`] says where.

mod contact;
mod records;
mod touch;

use rustc_hash::FxHashMap;

pub use contact::{Contact, ContactPoint};
pub(crate) use records::{ContactBlock, ContactLane, Forces, Watch, WatchBlock};

use crate::World;
use crate::arena::Arena;
use crate::collider::{ColliderData, Traits};
use crate::math::NONE;
use crate::snapshot::carry;
use crate::wide::Lanes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// Nowhere: neither body is moving, and they do not touch.
    Idle,
    /// In [`Pairs::apart`].
    Apart(u32),
    /// In [`Pairs::watched_families`].
    Family(u32),
    /// In [`Pairs::sensing`].
    Sensing(u32),
    /// In the solver's lanes.
    Solving { batch: u32, set: u16, index: u32 },
    /// In [`Pairs::dormant`].
    Dormant(u32),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Flags: u8 {
        const SENSOR = 1;
        /// The solver found this pair touching.
        const TOUCHING = 1 << 1;
        /// An impact between this root's colliders counts as touching until the next step.
        const GRAZED = 1 << 2;
        /// Users have been told that this root's colliders meet.
        const ANNOUNCED = 1 << 3;
        /// The hook last let this root's colliders pass through each other.
        const VETOED = 1 << 4;
    }
}

/// Side 0 is the one that cannot yield, or else the larger body. Side 1 of a solid pair is dynamic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub colliders: [u32; 2],
    pub bodies: [u32; 2],
    pub parts: [u32; 2],
    /// Links in each body's list. An edge is a pair's index times two, plus the side.
    pub next: [u32; 2],
    pub previous: [u32; 2],
    pub place: Place,
    pub root: u32,
    /// For a family, its index in [`Pairs::families`].
    pub family: u32,
    /// For a root, how many reasons there are to say that its colliders touch.
    pub touches: u16,
    pub flags: Flags,
}

impl Pair {
    pub fn is_sensor(&self) -> bool {
        self.flags.contains(Flags::SENSOR)
    }

    pub fn is_sensing(&self) -> bool {
        self.flags.contains(Flags::SENSOR | Flags::ANNOUNCED)
    }

    pub fn is_contact(&self) -> bool {
        matches!(self.place, Place::Solving { .. } | Place::Dormant(_))
    }
}

/// The parts of a child pair, and its index.
pub(crate) type Child = ([u32; 2], u32);

/// A sensor pair, and how far its bodies can move before their overlap could change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sensing {
    pub pair: u32,
    pub slack: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Pairs {
    pub list: Arena<Pair>,
    /// Root pairs by their colliders. Never iterated.
    roots: FxHashMap<(u32, u32), u32>,
    /// Each family's children, sorted.
    pub families: Arena<Vec<Child>>,
    spare_families: Vec<Vec<Child>>,
    pub apart: Lanes<WatchBlock>,
    pub watched_families: Lanes<WatchBlock>,
    pub sensing: Vec<Sensing>,
    /// The contacts of sleeping islands.
    pub dormant: Vec<(Watch, ContactLane)>,
    /// Roots whose count of touches has changed in this step.
    pub changed: Vec<u32>,
    pub grazed: Vec<u32>,
    scratch: Vec<u32>,
}

carry!(Pairs {
    cached: [list, families, apart, watched_families, sensing, dormant, changed, grazed],
    rebuilt: [roots],
    scratch: [spare_families, scratch],
});

fn key([a, b]: [u32; 2]) -> (u32, u32) {
    (a.min(b), a.max(b))
}

/// The pairs of the body whose list begins with some edge, each with the side that the body is on.
pub(crate) fn edges(pairs: &Arena<Pair>, first: u32) -> impl Iterator<Item = (u32, usize)> + '_ {
    let linked = |edge: u32| (edge != NONE).then_some((edge / 2, edge as usize % 2));
    std::iter::successors(linked(first), move |&(pair, side)| linked(pairs[pair].next[side]))
}

impl Pairs {
    /// Fills the map of roots from the list.
    pub fn index_roots(&mut self) {
        let roots = self.list.indices().filter(|&pair| self.list[pair].root == pair);
        self.roots = roots.map(|root| (key(self.list[root].colliders), root)).collect();
    }

    pub fn trim(&mut self) {
        self.apart.blocks.shrink_to_fit();
        crate::memory::trim(&mut self.changed);
    }

    pub fn between(&self, colliders: [u32; 2]) -> Option<u32> {
        self.roots.get(&key(colliders)).copied()
    }
}

impl World {
    /// Whether types, filters and joints let two colliders meet.
    pub(crate) fn may_meet(&self, colliders: [u32; 2]) -> bool {
        let [a, b] = colliders.map(|collider| &self.colliders[collider]);
        if a.body == b.body || !a.filter.meets(b.filter) {
            return false;
        }
        let dynamic = self.bodies.nodes[a.body].is_dynamic() || self.bodies.nodes[b.body].is_dynamic();
        match (a.is_sensor(), b.is_sensor()) {
            (false, false) => dynamic && !self.joints_forbid_contact(a.body, b.body),
            (true, true) => false,
            _ => dynamic || [a, b].iter().any(|collider| self.bodies.data[collider.body].drive.is_some()),
        }
    }

    /// Two colliders in the order of a pair's sides.
    pub(crate) fn in_pair_order(&self, [a, b]: [u32; 2]) -> [u32; 2] {
        let rank = |collider: u32| {
            let body = self.colliders[collider].body;
            (!self.bodies.nodes[body].is_dynamic(), self.bodies.extents[body].reach, std::cmp::Reverse(collider))
        };
        if rank(b) > rank(a) { [b, a] } else { [a, b] }
    }

    pub(crate) fn create_pair(&mut self, colliders: [u32; 2]) -> u32 {
        let colliders = self.in_pair_order(colliders);
        let traits = self.colliders[colliders[0]].traits | self.colliders[colliders[1]].traits;
        let index = self.add_pair(colliders, [0, 0], NONE);
        self.pairs.roots.insert(key(colliders), index);
        let pair = &mut self.pairs.list[index];
        if traits.contains(Traits::SENSOR) {
            pair.flags = Flags::SENSOR;
        } else if traits.contains(Traits::COMPOUND) {
            pair.family = self.pairs.families.insert(self.pairs.spare_families.pop().unwrap_or_default());
        }
        if pair.is_sensor() || pair.bodies.iter().any(|&body| self.bodies.nodes[body].is_moving()) {
            self.rouse_pair(index);
        }
        index
    }

    /// Adds an idle pair to the graph: a child of `root`, or a root if that is [`NONE`].
    pub(crate) fn add_pair(&mut self, colliders: [u32; 2], parts: [u32; 2], root: u32) -> u32 {
        let bodies = colliders.map(|collider| self.colliders[collider].body);
        let next = bodies.map(|body| self.bodies.nodes[body].first_edge);
        let list = &mut self.pairs.list;
        let index = list.insert(Pair {
            colliders,
            bodies,
            parts,
            next,
            previous: [NONE; 2],
            place: Place::Idle,
            root,
            family: NONE,
            touches: 0,
            flags: Flags::empty(),
        });
        if root == NONE {
            list[index].root = index;
        }
        for side in 0..2 {
            let edge = index * 2 + side as u32;
            if next[side] != NONE {
                list[next[side] / 2].previous[next[side] as usize % 2] = edge;
            }
            self.bodies.nodes[bodies[side]].first_edge = edge;
        }
        index
    }

    pub(crate) fn destroy_pair(&mut self, index: u32) {
        let family = self.pairs.list[index].family;
        if family != NONE {
            self.destroy_children(index);
            self.pairs.spare_families.push(std::mem::take(&mut self.pairs.families[family]));
            self.pairs.families.remove(family);
        }
        self.idle_pair(index);
        let pair = self.pairs.list[index];
        if pair.root == index {
            self.announce_as(index, false);
            self.pairs.roots.remove(&key(pair.colliders));
        }
        let list = &mut self.pairs.list;
        for side in 0..2 {
            let (next, previous) = (pair.next[side], pair.previous[side]);
            if next != NONE {
                list[next / 2].previous[next as usize % 2] = previous;
            }
            if previous == NONE {
                self.bodies.nodes[pair.bodies[side]].first_edge = next;
            } else {
                list[previous / 2].next[previous as usize % 2] = next;
            }
        }
        (list[index].touches, list[index].flags) = (0, Flags::empty());
        list.remove(index);
    }

    fn destroy_children(&mut self, root: u32) {
        let family = self.pairs.list[root].family;
        while let Some((_, child)) = self.pairs.families[family].pop() {
            self.destroy_pair(child);
        }
    }

    /// A body's pairs, each with the side that the body is on.
    pub(crate) fn edges_of(&self, body: u32) -> impl Iterator<Item = (u32, usize)> + '_ {
        edges(&self.pairs.list, self.bodies.nodes[body].first_edge)
    }

    /// Like [`World::edges_of`]. `visit` may move pairs between places, but not destroy them.
    pub(crate) fn for_each_edge(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32, usize)) {
        let mut edge = self.bodies.nodes[body].first_edge;
        while edge != NONE {
            visit(self, edge / 2, edge as usize % 2);
            edge = self.pairs.list[edge / 2].next[edge as usize % 2];
        }
    }

    fn for_each_root(&mut self, body: u32, chosen: impl Fn(&Pair) -> bool, mut visit: impl FnMut(&mut Self, u32)) {
        let mut roots = std::mem::take(&mut self.pairs.scratch);
        let list = &self.pairs.list;
        roots.extend(
            self.edges_of(body).map(|(pair, _)| pair).filter(|&pair| list[pair].root == pair && chosen(&list[pair])),
        );
        roots.drain(..).for_each(|root| visit(self, root));
        self.pairs.scratch = roots;
    }

    pub(crate) fn destroy_pairs_of(&mut self, body: u32, doomed: impl Fn(&Pair) -> bool) {
        self.for_each_root(body, doomed, Self::destroy_pair);
    }

    /// Brings a collider's pairs in line with an edit, keeping those that it leaves valid.
    pub(crate) fn revise_pairs_of(&mut self, collider: u32, old: &ColliderData) {
        let new = &self.colliders[collider];
        let other_kind = (new.traits ^ old.traits).intersects(Traits::SENSOR | Traits::COMPOUND);
        let other_parts = !new.shape.has_corners_of(&old.shape);
        self.for_each_root(
            old.body,
            |pair| pair.colliders.contains(&collider),
            |world, root| {
                let pair = world.pairs.list[root];
                if other_kind || !world.may_meet(pair.colliders) {
                    // The end of a sensor's overlap is told with the sensor first, as it was.
                    let traits = std::mem::replace(&mut world.colliders[collider].traits, old.traits);
                    world.destroy_pair(root);
                    world.colliders[collider].traits = traits;
                } else if other_parts && pair.family != NONE {
                    world.destroy_children(root);
                }
            },
        );
        self.refresh_pairs_of(collider);
    }
}
