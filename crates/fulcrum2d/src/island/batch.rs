//! Batches: awake islands that share lanes and a substep count.
//!
//! A batch is solved from start to finish before the next is touched, so small islands are packed
//! into batches that fit a core's own cache, and threads take whole batches without ever meeting.
//! Within a batch, constraints are *colored*: no two of one color share a dynamic body, so a color
//! can be spread over lanes and threads at will.

use crate::World;
use crate::joint::{JointSet, Linkage};
use crate::math::NONE;
use crate::pair::{ContactBlock, ContactLane, Place, Watch, WatchBlock};
use crate::snapshot::carry;
use crate::solver::Reports;
use crate::wide::{LANES, Lanes};

/// Bodies to a batch. With three contacts each, their working data is under half a megabyte.
const BATCH_SIZE: usize = 512;

/// A batch's first block of seats is for what does not move.
const FIRST_SEAT: u32 = LANES as u32;

// Colors are solved in rising order. Contacts with something that cannot yield are *anchored*, and
// come last so that they have the last word. Each kind begins with an overflow color, for the
// contacts of bodies that have used up the others.
const OVERFLOW: u8 = 0;
const ANCHORED_OVERFLOW: u8 = 17;
const COLORS: u8 = 26;

pub(crate) fn is_anchored(color: usize) -> bool {
    color >= usize::from(ANCHORED_OVERFLOW)
}

pub(crate) fn is_overflow(color: usize) -> bool {
    color == usize::from(OVERFLOW) || color == usize::from(ANCHORED_OVERFLOW)
}

/// The contacts of one color, in two lists with the same indices.
#[derive(Debug, Default)]
pub(crate) struct ContactSet {
    pub watches: Lanes<WatchBlock>,
    pub contacts: Lanes<ContactBlock>,
}

carry!(ContactSet { cached: [watches, contacts] });

#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub substeps: u32,
    /// The body at each seat, from [`FIRST_SEAT`] on.
    pub members: Vec<u32>,
    /// Driven bodies that this step's joints hold on to. They get read-only seats after the members.
    pub guests: Vec<u32>,
    pub contacts: [ContactSet; COLORS as usize],
    /// Sorted by color, then by kernel.
    pub joints: Vec<JointSet>,
    pub linkages: Vec<Linkage>,
    /// Whether it may hold an island that is small enough to be laden, in this step.
    pub heeds_strain: bool,
    pub reports: Reports,
}

carry!(Batch { cached: [substeps, members, contacts, joints, linkages], scratch: [heeds_strain, guests, reports] });

impl Batch {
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
                batches.push(Batch::default());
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
        let set = &mut self.islands.batches[batch as usize].contacts[usize::from(color)];
        set.contacts.push(contact);
        self.pairs.list[watch.pair].place = Place::Solving { batch, color, index: set.watches.push(watch) };
    }

    /// Takes a contact out of its lane. Also returns the pair that has moved into the lane, if any.
    #[inline]
    pub(crate) fn unseat_contact(&mut self, batch: u32, color: u8, index: u32) -> ((Watch, ContactLane), Option<u32>) {
        let set = &mut self.islands.batches[batch as usize].contacts[usize::from(color)];
        let (watch, contact) = (set.watches.get(index), set.contacts.get(index));
        for body in watch.bodies {
            self.bodies.nodes[body].colors &= !(1 << color);
        }
        set.contacts.swap_remove(index);
        ((watch, contact), set.watches.swap_remove(index).map(|moved| moved.pair))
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
