//! Pairs: the edges of the contact graph.
//!
//! Two colliders whose proxies overlap make a *root* pair. If either is a compound, the root is only
//! a *family*, and each two parts that come near each other make a child pair. A pair's working data
//! lives wherever the stage that needs it can stream through it; its [`Place`] says where.

use crate::base::math::NONE;
use crate::base::saved::{stored, stored_as};
use crate::graph::{Edit, Links, Watch};
use crate::model::collider::{ColliderData, Traits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// Nowhere: neither body is moving, and they do not touch.
    Idle,
    /// In [`Graph::apart`].
    Apart(u32),
    /// In [`Graph::watched_families`].
    Family(u32),
    /// In [`Graph::sensing`].
    Sensing(u32),
    /// In the solver's lanes.
    Solving { batch: u32, set: u16, index: u32 },
    /// In [`Graph::dormant`].
    Dormant(u32),
}

stored!(enum Place {
    0 => Idle, 1 => Apart(at), 2 => Family(at), 3 => Sensing(at), 4 => Solving { batch, set, index }, 5 => Dormant(at),
});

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

stored_as!(Flags => u8, |flags| flags.bits(), Flags::from_bits);

/// Side 0 is the one that cannot yield, or else the larger body. Side 1 of a solid pair is dynamic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub colliders: [u32; 2],
    pub bodies: [u32; 2],
    pub parts: [u32; 2],
    /// Links in each body's list. An edge is a pair's index times two, plus the side.
    pub(super) next: [u32; 2],
    pub(super) previous: [u32; 2],
    pub place: Place,
    pub root: u32,
    /// For a family, its index in [`Graph::families`].
    pub family: u32,
    /// For a root, how many reasons there are to say that its colliders touch.
    pub touches: u16,
    pub flags: Flags,
}

stored!(Pair { colliders, bodies, parts, next, previous, place, root, family, touches, flags });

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

stored!(Sensing { pair, slack });

fn key([a, b]: [u32; 2]) -> (u32, u32) {
    (a.min(b), a.max(b))
}

impl Links {
    /// Fills the map of roots from the list.
    pub(super) fn index_roots(&mut self) {
        let roots = self.pairs.indices().filter(|&pair| self.pairs[pair].root == pair);
        self.roots = roots.map(|root| (key(self.pairs[root].colliders), root)).collect();
    }

    /// The root pair of two colliders.
    pub fn between(&self, colliders: [u32; 2]) -> Option<u32> {
        self.roots.get(&key(colliders)).copied()
    }

    /// A body's pairs, each with the side that the body is on.
    #[inline]
    pub fn edges_of(&self, body: u32) -> impl Iterator<Item = (u32, usize)> + '_ {
        let linked = |edge: u32| (edge != NONE).then_some((edge / 2, edge as usize % 2));
        std::iter::successors(linked(self.nodes[body].first_edge), move |&(pair, side)| {
            linked(self.pairs[pair].next[side])
        })
    }
}

impl Edit<'_> {
    pub fn create_pair(&mut self, colliders: [u32; 2]) -> u32 {
        let colliders = self.model.in_pair_order(colliders);
        let traits = self.model.colliders[colliders[0]].traits | self.model.colliders[colliders[1]].traits;
        let index = self.add_pair(colliders, [0, 0], NONE);
        self.graph.links.roots.insert(key(colliders), index);
        let pair = &mut self.graph.links.pairs[index];
        if traits.contains(Traits::SENSOR) {
            pair.flags = Flags::SENSOR;
        } else if traits.contains(Traits::COMPOUND) {
            pair.family = self.graph.families.insert(self.graph.spare_families.pop().unwrap_or_default());
        }
        if pair.is_sensor() || pair.bodies.iter().any(|&body| self.model.bodies.is_moving(body)) {
            self.activate_pair(index);
        }
        index
    }

    /// Adds an idle pair to the graph: a child of `root`, or a root if that is [`NONE`].
    pub(super) fn add_pair(&mut self, colliders: [u32; 2], parts: [u32; 2], root: u32) -> u32 {
        let bodies = colliders.map(|collider| self.model.colliders[collider].body);
        let next = bodies.map(|body| self.graph.links.nodes[body].first_edge);
        let list = &mut self.graph.links.pairs;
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
            self.graph.links.nodes[bodies[side]].first_edge = edge;
        }
        index
    }

    pub fn destroy_pair(&mut self, index: u32) {
        let family = self.graph.links.pairs[index].family;
        if family != NONE {
            self.destroy_children(index);
            self.graph.spare_families.push(std::mem::take(&mut self.graph.families[family]));
            self.graph.families.remove(family);
        }
        self.idle_pair(index);
        let pair = self.graph.links.pairs[index];
        if pair.root == index {
            self.announce_as(index, false);
            self.graph.links.roots.remove(&key(pair.colliders));
        }
        let list = &mut self.graph.links.pairs;
        for side in 0..2 {
            let (next, previous) = (pair.next[side], pair.previous[side]);
            if next != NONE {
                list[next / 2].previous[next as usize % 2] = previous;
            }
            if previous == NONE {
                self.graph.links.nodes[pair.bodies[side]].first_edge = next;
            } else {
                list[previous / 2].next[previous as usize % 2] = next;
            }
        }
        (list[index].touches, list[index].flags) = (0, Flags::empty());
        list.remove(index);
    }

    pub(super) fn destroy_children(&mut self, root: u32) {
        let family = self.graph.links.pairs[root].family;
        while let Some((_, child)) = self.graph.families[family].pop() {
            self.destroy_pair(child);
        }
    }

    /// Gives a family one child for each of some sorted pairs of parts.
    pub fn renew_family(&mut self, watch: Watch, near: &[[u32; 2]]) {
        let mut children = std::mem::take(&mut self.graph.children);
        let pair = self.graph.links.pairs[watch.pair];
        if let Place::Family(at) = pair.place {
            self.graph.watched_families.set(at, watch);
        }
        children.append(&mut self.graph.families[pair.family]);
        let mut old = children.drain(..).peekable();
        for parts in near.chunk_by(PartialEq::eq).map(|same| same[0]) {
            while let Some((_, child)) = old.next_if(|child| child.0 < parts) {
                self.destroy_pair(child);
            }
            let child = old
                .next_if(|child| child.0 == parts)
                .map_or_else(|| self.add_pair(pair.colliders, parts, watch.pair), |child| child.1);
            self.activate_pair(child);
            self.graph.families[pair.family].push((parts, child));
        }
        old.for_each(|(_, child)| self.destroy_pair(child));
        self.graph.children = children;
    }

    /// Like [`Links::edges_of`]. `visit` may move pairs between places, but not destroy them.
    pub fn for_each_edge(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32, usize)) {
        let mut edge = self.graph.links.nodes[body].first_edge;
        while edge != NONE {
            visit(self, edge / 2, edge as usize % 2);
            edge = self.graph.links.pairs[edge / 2].next[edge as usize % 2];
        }
    }

    pub(super) fn for_each_root(
        &mut self,
        body: u32,
        chosen: impl Fn(&Pair) -> bool,
        mut visit: impl FnMut(&mut Self, u32),
    ) {
        let mut roots = std::mem::take(&mut self.graph.scratch);
        let list = &self.graph.links.pairs;
        roots.extend(
            self.graph
                .links
                .edges_of(body)
                .map(|(pair, _)| pair)
                .filter(|&pair| list[pair].root == pair && chosen(&list[pair])),
        );
        roots.drain(..).for_each(|root| visit(self, root));
        self.graph.scratch = roots;
    }

    pub fn destroy_pairs_of(&mut self, body: u32, doomed: impl Fn(&Pair) -> bool) {
        self.for_each_root(body, doomed, Self::destroy_pair);
    }

    /// Brings a collider's pairs in line with an edit, keeping those that it leaves valid.
    pub fn revise_pairs_of(&mut self, collider: u32, old: &ColliderData) {
        let new = &self.model.colliders[collider];
        let other_kind = (new.traits ^ old.traits).intersects(Traits::SENSOR | Traits::COMPOUND);
        let other_parts = !new.shape.has_corners_of(&old.shape);
        self.for_each_root(
            old.body,
            |pair| pair.colliders.contains(&collider),
            |edit, root| {
                let pair = edit.graph.links.pairs[root];
                if other_kind || !edit.model.may_meet(pair.colliders) {
                    // The end of a sensor's overlap is told with the sensor first, as it was.
                    let traits = std::mem::replace(&mut edit.model.colliders[collider].traits, old.traits);
                    edit.destroy_pair(root);
                    edit.model.colliders[collider].traits = traits;
                } else if other_parts && pair.family != NONE {
                    edit.destroy_children(root);
                }
            },
        );
        self.refresh_pairs_of(collider);
    }
}
