//! Pairs: the edges of the contact graph.
//!
//! Two colliders whose proxies overlap make a *root* pair. If either is a compound, the root is only
//! a *family*, and each two parts that come near each other make a child pair. A pair's working data
//! lives wherever the stage that needs it can stream through it; its [`Place`] says where.

use crate::base::each::Each;
use crate::base::math::NONE;
use crate::base::saved::{stored, stored_as};
use crate::graph::{Edit, Links, Watch};
use crate::model::Model;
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
///
/// It fills one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Pair {
    pub colliders: [u32; 2],
    pub bodies: [u32; 2],
    pub parts: [u32; 2],
    /// Links in each collider's list. An edge is a pair's index times two, plus the side.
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

    /// A collider's pairs, each with the side that it is on.
    #[inline]
    pub fn edges_at(&self, collider: u32) -> impl Iterator<Item = (u32, usize)> + '_ {
        let linked = |edge: u32| (edge != NONE).then_some((edge / 2, edge as usize % 2));
        std::iter::successors(linked(self.first_edges[collider]), move |&(pair, side)| {
            linked(self.pairs[pair].next[side])
        })
    }

    /// The same for all of a body's colliders.
    pub fn edges_of<'a>(&'a self, model: &'a Model, body: u32) -> impl Iterator<Item = (u32, usize)> + 'a {
        model.bodies.colliders_of(body).flat_map(|collider| self.edges_at(collider))
    }

    /// Those of a dynamic body's pairs that are contacts, oldest first, each with the other body too.
    #[inline]
    pub fn contacts_of(&self, body: u32) -> impl Iterator<Item = (u32, usize, u32)> + '_ {
        self.contacts.iter(body).map(|(edge, other)| (edge / 2, edge as usize % 2, other))
    }

    /// Tells a pair's dynamic bodies that it has become a contact, or has ceased to be one.
    #[inline]
    pub(super) fn list_contact(&mut self, pair: u32, is_contact: bool) {
        let bodies = self.pairs[pair].bodies;
        for side in usize::from(!self.nodes[bodies[0]].is_dynamic())..2 {
            let edge = 2 * pair + side as u32;
            if is_contact {
                self.contacts.push(bodies[side], edge, bodies[1 - side])
            } else {
                self.contacts.remove(bodies[side], edge)
            }
        }
    }

    /// Makes one edge follow another in a collider's list. Either may be [`NONE`].
    #[inline(always)]
    fn join_edges(&mut self, collider: u32, previous: u32, next: u32) {
        if next != NONE {
            self.pairs[next / 2].previous[next as usize % 2] = previous;
        }
        if previous == NONE {
            self.first_edges[collider] = next;
        } else {
            self.pairs[previous / 2].next[previous as usize % 2] = next;
        }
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
        let bodies = colliders.each(|collider| self.model.colliders[collider].body);
        let links = &mut self.graph.links;
        let index = links.pairs.insert(Pair {
            colliders,
            bodies,
            parts,
            next: [NONE; 2],
            previous: [NONE; 2],
            place: Place::Idle,
            root,
            family: NONE,
            touches: 0,
            flags: Flags::empty(),
        });
        if root == NONE {
            links.pairs[index].root = index;
        }
        for (collider, edge) in colliders.into_iter().zip(2 * index..) {
            links.join_edges(collider, edge, links.first_edges[collider]);
            links.first_edges[collider] = edge;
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
        let links = &mut self.graph.links;
        for side in 0..2 {
            links.join_edges(pair.colliders[side], pair.previous[side], pair.next[side]);
        }
        (links.pairs[index].touches, links.pairs[index].flags) = (0, Flags::empty());
        links.pairs.remove(index);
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
        self.for_each_collider(body, |edit, collider| edit.for_each_edge_at(collider, &mut visit));
    }

    /// The same for one collider.
    pub(super) fn for_each_edge_at(&mut self, collider: u32, mut visit: impl FnMut(&mut Self, u32, usize)) {
        let mut edge = self.graph.links.first_edges[collider];
        while edge != NONE {
            visit(self, edge / 2, edge as usize % 2);
            edge = self.graph.links.pairs[edge / 2].next[edge as usize % 2];
        }
    }

    /// The same for the contacts of a dynamic body, which must stay contacts.
    pub fn for_each_contact(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32, usize)) {
        let mut cursor = self.graph.links.contacts.start(body);
        while let Some((edge, _)) = self.graph.links.contacts.advance(&mut cursor) {
            visit(self, edge / 2, edge as usize % 2);
        }
    }

    /// Visits a collider's root pairs, which `visit` may destroy.
    fn for_each_root(&mut self, collider: u32, visit: &mut dyn FnMut(&mut Self, u32)) {
        let (mut roots, links) = (std::mem::take(&mut self.graph.scratch), &self.graph.links);
        roots.extend(links.edges_at(collider).map(|(pair, _)| pair).filter(|&pair| links.pairs[pair].root == pair));
        roots.drain(..).for_each(|root| visit(self, root));
        self.graph.scratch = roots;
    }

    pub fn destroy_pairs_at(&mut self, collider: u32, doomed: impl Fn(&Pair) -> bool) {
        self.for_each_root(collider, &mut |edit, root| {
            if doomed(&edit.graph.links.pairs[root]) {
                edit.destroy_pair(root);
            }
        });
    }

    pub fn destroy_pairs_of(&mut self, body: u32, doomed: impl Fn(&Pair) -> bool) {
        self.for_each_collider(body, |edit, collider| edit.destroy_pairs_at(collider, &doomed));
    }

    /// Brings a collider's pairs in line with an edit, keeping those that it leaves valid.
    pub fn revise_pairs_of(&mut self, collider: u32, old: &ColliderData) {
        let new = &self.model.colliders[collider];
        let (traits, other_parts) = ([old.traits, new.traits], !new.shape.has_corners_of(&old.shape));
        self.for_each_root(collider, &mut |edit, root| {
            let pair = edit.graph.links.pairs[root];
            let other = edit.model.colliders[pair.colliders[usize::from(pair.colliders[0] == collider)]].traits;
            let [was, is] = traits.each(|own| {
                let is_family = (own | other).intersection(Traits::SENSOR | Traits::COMPOUND) == Traits::COMPOUND;
                (own.senses(other), other.senses(own), (own | other).contains(Traits::SENSOR), is_family)
            });
            if was != is || !edit.model.may_go_on(pair.colliders) {
                // The end of a sensor's overlap is told with the sensor first, as it was.
                let traits = std::mem::replace(&mut edit.model.colliders[collider].traits, old.traits);
                edit.destroy_pair(root);
                edit.model.colliders[collider].traits = traits;
            } else if other_parts && pair.family != NONE {
                edit.destroy_children(root);
            }
        });
        self.refresh_pairs_of(collider);
    }
}
