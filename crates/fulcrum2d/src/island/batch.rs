//! Batches: awake islands that share lanes and a substep count.
//!
//! A batch is solved from start to finish before the next is touched, so small islands are packed
//! into batches that fit a core's own cache, and threads take whole batches without ever meeting.
//! Within a batch, constraints are *colored*: no two of one color share a dynamic body, so a color
//! can be spread over lanes and threads at will.

use super::zones::Cuts;
use crate::World;
use crate::joint::{JointSet, Linkage};
use crate::math::NONE;
use crate::pair::{ContactBlock, ContactLane, Pair, Place, Watch, WatchBlock};
use crate::snapshot::carry;
use crate::solver::Reports;
use crate::wide::{LANES, Lanes};

/// Bodies to a batch. With three contacts each, their working data is under half a megabyte.
const BATCH_SIZE: usize = crate::team::sized(512);

/// A batch's first block of seats is for what does not move.
pub(super) const FIRST_SEAT: u32 = LANES as u32;

// Colors are solved in rising order. Contacts with something that cannot yield are *anchored*, and
// come last so that they have the last word. Each kind begins with an overflow color, for the
// contacts of bodies that have used up the others.
const OVERFLOW: u8 = 0;
const ANCHORED_OVERFLOW: u8 = 17;
const COLORS: u8 = 26;

/// The contacts of one [zone](super::zones), by color. A batch's sets are numbered through all of its zones.
pub(crate) type Zone = [ContactSet; COLORS as usize];

pub(crate) fn zone_of(set: usize) -> usize {
    set / usize::from(COLORS)
}

pub(crate) fn color_of(set: usize) -> usize {
    set % usize::from(COLORS)
}

pub(crate) fn is_anchored(set: usize) -> bool {
    color_of(set) >= usize::from(ANCHORED_OVERFLOW)
}

pub(crate) fn is_overflow(set: usize) -> bool {
    color_of(set) == usize::from(OVERFLOW) || color_of(set) == usize::from(ANCHORED_OVERFLOW)
}

/// Contacts of one color, in two lists with the same indices.
#[derive(Debug, Default)]
pub(crate) struct ContactSet {
    pub watches: Lanes<WatchBlock>,
    pub contacts: Lanes<ContactBlock>,
    /// Where its rows begin among those of its batch, in this step.
    pub first_row: usize,
}

carry!(ContactSet { cached: [watches, contacts], scratch: [first_row] });

impl ContactSet {
    /// Takes a contact out. Also returns the pair that has moved into its lane, if any.
    #[inline]
    fn take(&mut self, index: u32) -> ((Watch, ContactLane), Option<u32>) {
        let taken = (self.watches.get(index), self.contacts.get(index));
        self.contacts.swap_remove(index);
        (taken, self.watches.swap_remove(index).map(|moved| moved.pair))
    }

    /// How many sets of the solver's rows it fills, each of which is for two blocks.
    pub fn rows(&self) -> usize {
        self.watches.blocks.len().div_ceil(2)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub substeps: u32,
    /// The body at each seat, from [`FIRST_SEAT`] on.
    pub members: Vec<u32>,
    /// Driven bodies that this step's joints hold on to. They get read-only seats after the members.
    pub guests: Vec<u32>,
    /// The common zone comes first.
    pub contacts: Vec<Zone>,
    pub cuts: Cuts,
    /// Sorted by color, then by kernel.
    pub joints: Vec<JointSet>,
    pub linkages: Vec<Linkage>,
    pub reports: Reports,
}

carry!(Batch { cached: [substeps, members, contacts, cuts, joints, linkages], scratch: [guests, reports] });

impl Batch {
    /// The sets of contacts of all its zones.
    pub fn sets(&self) -> &[ContactSet] {
        self.contacts.as_flattened()
    }

    pub fn set_mut(&mut self, set: u16) -> &mut ContactSet {
        &mut self.contacts.as_flattened_mut()[usize::from(set)]
    }

    /// Whether all threads solve it together.
    pub fn is_large(&self) -> bool {
        self.cuts.zones() > 0
    }

    pub fn first_guest_seat(&self) -> usize {
        FIRST_SEAT as usize + self.members.len().next_multiple_of(LANES)
    }

    pub fn seat_guest(&mut self, body: u32) -> u32 {
        self.guests.push(body);
        (self.first_guest_seat() + self.guests.len() - 1) as u32
    }
}

impl World {
    /// A batch with room for an island and the substep count that it needs.
    pub(super) fn batch_for(&mut self, island: u32) -> u32 {
        let (len, substeps) = (self.islands.list[island].len as usize, self.island_substeps(island));
        let batches = &mut self.islands.batches;
        let fits = |batch: &Batch| {
            batch.substeps == substeps && !batch.members.is_empty() && batch.members.len() + len <= BATCH_SIZE
        };
        if !batches.get(self.islands.open as usize).is_some_and(fits) {
            let found =
                batches.iter().position(fits).or_else(|| batches.iter().position(|batch| batch.members.is_empty()));
            let index = found.unwrap_or(batches.len());
            if index == batches.len() {
                batches.push(Batch { contacts: vec![Zone::default()], ..Batch::default() });
            }
            batches[index].substeps = substeps;
            self.islands.open = index as u32;
        }
        self.islands.open
    }

    /// Moves an awake island to another batch if its own has the wrong substep count.
    pub(super) fn reseat_for_substeps(&mut self, index: u32) {
        let (island, substeps) = (self.islands.list[index], self.island_substeps(index));
        let Some(batch) = self.islands.batches.get_mut(island.batch as usize) else { return };
        if batch.members.len() == island.len as usize {
            batch.substeps = substeps;
        } else if batch.substeps != substeps {
            let batch = self.batch_for(index);
            self.move_island(index, batch);
        }
    }

    /// Moves an island's bodies and constraints between batches, where [`NONE`] stands for sleep.
    pub(super) fn move_island(&mut self, island: u32, to: u32) {
        let from = std::mem::replace(&mut self.islands.list[island].batch, to);
        if from == to {
            return;
        }
        self.for_each_member(island, |world, body| {
            if from != NONE {
                world.unseat_body(body, from);
            }
            if let Some(batch) = world.islands.batches.get_mut(to as usize) {
                world.bodies.seats[body] = FIRST_SEAT + batch.members.len() as u32;
                batch.members.push(body);
            }
            let zone = |batch: &Batch| batch.cuts.zone_of(world.bodies.poses[body]);
            world.bodies.nodes[body].zone = world.islands.batches.get(to as usize).map_or(0, zone);
        });
        self.for_each_member(island, |world, body| {
            world.for_each_edge(body, |world, pair, side| {
                if side == 1 && world.pairs.list[pair].is_contact() {
                    let (watch, contact) = world.lift_contact(pair);
                    world.seat_contact(watch, contact);
                }
            });
            world.for_each_joint(body, Self::reseat_joint);
        });
    }

    pub(super) fn unseat_body(&mut self, body: u32, batch: u32) {
        let members = &mut self.islands.batches[batch as usize].members;
        let seat = std::mem::take(&mut self.bodies.seats[body]);
        members.swap_remove((seat - FIRST_SEAT) as usize);
        if let Some(&moved) = members.get((seat - FIRST_SEAT) as usize) {
            self.bodies.seats[moved] = seat;
        }
    }

    /// The batch of a dynamic body's island; [`NONE`] if it sleeps.
    pub(crate) fn batch_of(&self, body: u32) -> u32 {
        self.islands.list[self.bodies.nodes[body].island].batch
    }

    /// Puts an idle pair's contact with its island: in a color of its batch, or to sleep.
    pub(crate) fn seat_contact(&mut self, watch: Watch, contact: ContactLane) {
        let [a, b] = watch.bodies;
        let batch = self.batch_of(b);
        if batch == NONE {
            self.pairs.list[watch.pair].place = Place::Dormant(self.pairs.dormant.len() as u32);
            return self.pairs.dormant.push((watch, contact));
        }
        let nodes = &mut self.bodies.nodes;
        let (overflow, end) =
            if nodes[a].is_dynamic() { (OVERFLOW, ANCHORED_OVERFLOW) } else { (ANCHORED_OVERFLOW, COLORS) };
        let free = !(nodes[a].colors | nodes[b].colors) & ((1 << end) - (2 << overflow));
        let color = if free == 0 { overflow } else { free.trailing_zeros() as u8 };
        nodes[b].colors |= 1 << color;
        if nodes[a].is_dynamic() {
            nodes[a].colors |= 1 << color;
        }
        self.push_contact(batch, color, watch, contact);
    }

    /// The set for a contact of some color.
    fn set_for(&self, bodies: [u32; 2], color: u8) -> u16 {
        let [a, b] = bodies.map(|body| &self.bodies.nodes[body]);
        let zone = if a.is_dynamic() && a.zone != b.zone { 0 } else { b.zone };
        u16::from(zone) * u16::from(COLORS) + u16::from(color)
    }

    #[inline]
    fn push_contact(&mut self, batch: u32, color: u8, watch: Watch, contact: ContactLane) {
        let set = self.set_for(watch.bodies, color);
        let ContactSet { watches, contacts, .. } = self.islands.batches[batch as usize].set_mut(set);
        contacts.push(contact);
        self.pairs.list[watch.pair].place = Place::Solving { batch, set, index: watches.push(watch) };
    }

    /// Moves a contact that is being solved to the zone that its bodies are in now. It keeps its color.
    pub(super) fn rezone_contact(&mut self, pair: u32) {
        let Pair { place: place @ Place::Solving { batch, set, index }, bodies, .. } = self.pairs.list[pair] else {
            return;
        };
        let color = color_of(set.into()) as u8;
        if self.set_for(bodies, color) != set {
            let ((watch, contact), moved) = self.islands.batches[batch as usize].set_mut(set).take(index);
            moved.into_iter().for_each(|moved| self.pairs.list[moved].place = place);
            self.push_contact(batch, color, watch, contact);
        }
    }

    /// Takes a contact out of its lane. Also returns the pair that has moved into the lane, if any.
    #[inline]
    pub(crate) fn unseat_contact(&mut self, batch: u32, set: u16, index: u32) -> ((Watch, ContactLane), Option<u32>) {
        let ((watch, contact), moved) = self.islands.batches[batch as usize].set_mut(set).take(index);
        for body in watch.bodies {
            self.bodies.nodes[body].colors &= !(1 << color_of(set.into()));
        }
        ((watch, contact), moved)
    }

    /// Joins two batches that sleep has nearly emptied, to keep lanes full. One pair a step is enough.
    pub(super) fn merge_small_batches(&mut self) {
        let batches = &self.islands.batches;
        let small = || (0..batches.len()).filter(|&i| (1..BATCH_SIZE / 4).contains(&batches[i].members.len()));
        let Some((to, from)) =
            small().find_map(|i| Some((i, small().find(|&j| j > i && batches[j].substeps == batches[i].substeps)?)))
        else {
            return;
        };
        while let Some(&body) = self.islands.batches[from].members.last() {
            self.move_island(self.bodies.nodes[body].island, to as u32);
        }
    }
}
