//! Batches: awake islands that share lanes and a substep count.
//!
//! A batch is solved from start to finish before the next is touched, so small islands are packed
//! into batches that fit a core's own cache, and threads take whole batches without ever meeting.
//! Within a batch, constraints are *colored*: no two of one color share a dynamic body, so a color
//! can be spread over lanes and threads at will.

use super::zones::{Cuts, zone_between};
use crate::base::each::Each;
use crate::base::math::NONE;
use crate::base::memory;
use crate::base::saved::{Layout, Stored, carry};
use crate::base::wide::{LANES, Lanes};
use crate::graph::records::ContactLane;
use crate::graph::{ContactBlock, Edit, JointBlock, JointSet, Linkage, Pair, Place, Watch, WatchBlock};

/// Bodies to a batch. With three contacts each, their working data is under half a megabyte. A world of few bodies has
/// smaller ones, so that threads have some to share.
const BATCH_SIZE: usize = crate::base::team::sized(512);
const LEAST_BATCH_SIZE: usize = crate::base::team::sized(128);

/// A batch's first block of seats is for what does not move.
pub(super) const FIRST_SEAT: u32 = LANES as u32;

// Colors are solved in rising order. Contacts with something that cannot yield are *anchored*, and
// come last so that they have the last word. Each kind begins with an overflow color, for the
// contacts of bodies that have used up the others.
const OVERFLOW: u8 = 0;
const ANCHORED_OVERFLOW: u8 = 17;
const COLORS: u8 = 26;

/// A batch's sets are numbered through all of its zones, with so many numbers to each.
const SETS: usize = u32::BITS as usize;

/// The contacts of one [zone](super::zones), by color.
#[derive(Debug, Default)]
pub(crate) struct Zone {
    /// A bit for each color that has any.
    used: u32,
    /// How many blocks they fill, in this step.
    pub(super) rows: usize,
    sets: [ContactSet; COLORS as usize],
}

carry!(Zone { rebuilt: [used, sets], scratch: [rows] });

impl Stored for Zone {
    fn write(&self, out: &mut Vec<u8>) {
        self.sets.write(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        let sets: [ContactSet; COLORS as usize] = Stored::read(input)?;
        let is_used = |set: &ContactSet| set.watches.len() + set.contacts.len() > 0;
        Some(Self { used: sets.iter().rfold(0, |used, set| used << 1 | u32::from(is_used(set))), rows: 0, sets })
    }

    fn describe(layout: &mut Layout) {
        <[ContactSet; COLORS as usize]>::describe(layout);
    }
}

impl Zone {
    /// The colors that have contacts, each with its set.
    #[inline]
    pub(super) fn sets_mut(&mut self) -> SetsMut<'_> {
        SetsMut { used: self.used, passed: 0, sets: &mut self.sets }
    }

    /// Gives back the memory of lists that most contacts have left.
    pub(super) fn trim(&mut self) {
        for set in &mut self.sets {
            set.watches.trim();
            set.contacts.trim();
        }
    }
}

/// The sets of a zone that have contacts and are yet to come, and how many colors came before them.
pub(super) struct SetsMut<'a> {
    used: u32,
    passed: usize,
    sets: &'a mut [ContactSet],
}

impl<'a> Iterator for SetsMut<'a> {
    type Item = (usize, &'a mut ContactSet);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // With no bit left, that is past the last set.
        let color = self.used.trailing_zeros() as usize;
        let (set, rest) = std::mem::take(&mut self.sets).get_mut(color - self.passed..)?.split_first_mut()?;
        *self = Self { used: self.used & (self.used - 1), passed: color + 1, sets: rest };
        Some((color, set))
    }
}

#[inline]
fn colors_in(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let color = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        color
    })
}

pub(crate) fn zone_of(set: usize) -> usize {
    set / SETS
}

pub(crate) fn color_of(set: usize) -> usize {
    set % SETS
}

pub(crate) fn is_anchored(set: usize) -> bool {
    color_of(set) >= usize::from(ANCHORED_OVERFLOW)
}

pub(crate) fn is_overflow(set: usize) -> bool {
    color_of(set) == usize::from(OVERFLOW) || color_of(set) == usize::from(ANCHORED_OVERFLOW)
}

/// What a kernel must know of a color.
#[derive(Clone, Copy, Default)]
pub(crate) struct Color {
    /// The first body cannot yield, and has no seat.
    pub anchored: bool,
    /// The lanes of a block may share bodies. Each lane then works on its share of a shared body's
    /// mass, and their changes are averaged: the mass splitting of Tonge, Benevolenski and Voroshilov.
    pub overflow: bool,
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

#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(super) substeps: u32,
    /// The body at each seat, from [`FIRST_SEAT`] on.
    pub(super) members: Vec<u32>,
    /// Driven bodies that this step's joints hold on to. They get read-only seats after the members.
    pub(super) guests: Vec<u32>,
    /// By zone.
    pub(super) contacts: Vec<Zone>,
    pub(super) cuts: Cuts,
    /// Sorted by color, then by kernel.
    pub(super) joints: Vec<JointSet>,
    pub(super) linkages: Vec<Linkage>,
}

carry!(Batch { cached: [substeps, members, contacts, cuts, joints, linkages], scratch: [guests] });

impl Batch {
    pub fn substeps(&self) -> u32 {
        self.substeps
    }

    pub fn members(&self) -> &[u32] {
        &self.members
    }

    /// The sets that have contacts, each with its number.
    #[inline]
    pub fn sets(&self) -> impl Iterator<Item = (usize, &ContactSet)> {
        let zones = self.contacts.iter().enumerate();
        zones.flat_map(|(index, zone)| colors_in(zone.used).map(move |color| (index * SETS + color, &zone.sets[color])))
    }

    #[inline]
    pub fn set(&self, set: usize) -> &ContactSet {
        &self.contacts[zone_of(set)].sets[color_of(set)]
    }

    pub fn joints(&self) -> &[JointSet] {
        &self.joints
    }

    pub fn linkages(&self) -> &[Linkage] {
        &self.linkages
    }

    /// The block that holds a contact. It says nothing of which bodies that is between.
    #[inline]
    pub fn contact_block_mut(&mut self, set: u16, index: u32) -> &mut ContactBlock {
        self.set_mut(set).contacts.block_mut(index)
    }

    #[inline]
    pub fn joint_block_mut(&mut self, set: u32, index: u32) -> &mut JointBlock {
        self.joints[set as usize].lanes.block_mut(index)
    }

    /// These are solved on one thread, and so need no guarding.
    pub fn linkages_mut(&mut self) -> &mut [Linkage] {
        &mut self.linkages
    }

    /// Gives each set its first row, and returns how many rows there are.
    pub fn number_rows(&mut self) -> usize {
        let mut rows = 0;
        for zone in &mut self.contacts {
            let start = rows;
            for (_, set) in zone.sets_mut() {
                set.first_row = rows;
                rows += set.watches.blocks.len();
            }
            zone.rows = rows - start;
        }
        rows
    }

    /// How many blocks its contacts fill, and its joints.
    pub(super) fn constraint_blocks(&self) -> [usize; 2] {
        let contacts = self.sets().map(|(_, set)| set.watches.blocks.len());
        [contacts.sum(), self.joints.iter().map(|set| set.lanes.blocks.len()).sum()]
    }

    /// How many blocks its seats fill, with the first.
    pub fn seat_count(&self) -> usize {
        (self.first_guest_seat() + self.guests.len()).div_ceil(LANES)
    }

    #[inline]
    pub(super) fn set_mut(&mut self, set: u16) -> &mut ContactSet {
        &mut self.contacts[zone_of(set.into())].sets[color_of(set.into())]
    }

    /// Adds a contact to a set, and returns its index there.
    #[inline]
    fn push(&mut self, set: u16, watch: Watch, contact: ContactLane) -> u32 {
        let (zone, color) = (&mut self.contacts[zone_of(set.into())], color_of(set.into()));
        zone.used |= 1 << color;
        zone.sets[color].contacts.push(contact);
        zone.sets[color].watches.push(watch)
    }

    /// Takes a contact out. Also returns the pair that has moved into its lane, if any.
    #[inline(always)]
    fn take(&mut self, set: u16, index: u32) -> ((Watch, ContactLane), Option<u32>) {
        let (zone, color) = (&mut self.contacts[zone_of(set.into())], color_of(set.into()));
        let ContactSet { watches, contacts, .. } = &mut zone.sets[color];
        let taken = (watches.get(index), contacts.get(index));
        zone.used &= !(u32::from(watches.len() == 1) << color);
        contacts.swap_remove(index);
        (taken, watches.swap_remove(index).map(|moved| moved.pair))
    }

    fn first_guest_seat(&self) -> usize {
        FIRST_SEAT as usize + self.members.len().next_multiple_of(LANES)
    }

    pub(super) fn seat_guest(&mut self, body: u32) -> u32 {
        self.guests.push(body);
        (self.first_guest_seat() + self.guests.len() - 1) as u32
    }

    /// Gives back most of the memory that its lists have to spare.
    pub(super) fn fit(&mut self) {
        for (_, set) in self.contacts.iter_mut().flat_map(Zone::sets_mut) {
            memory::fit(&mut set.watches.blocks);
            memory::fit(&mut set.contacts.blocks);
        }
        self.joints.iter_mut().for_each(|set| memory::fit(&mut set.lanes.blocks));
    }

    pub(super) fn memory_size(&self) -> usize {
        let contacts =
            self.sets().map(|(_, set)| size_of_val(&*set.watches.blocks) + size_of_val(&*set.contacts.blocks));
        let joints = self.joints.iter().map(|set| size_of_val(&*set.lanes.blocks));
        size_of::<Self>() + size_of_val(&*self.linkages) + contacts.chain(joints).sum::<usize>()
    }
}

impl Edit<'_> {
    /// A batch with room for an island and the substep count that it needs.
    pub(super) fn batch_for(&mut self, island: u32) -> u32 {
        let (len, substeps) =
            (self.graph.links.islands[island].len as usize, self.graph.links.island_substeps(self.model, island));
        let (batches, size) =
            (&mut self.graph.batches, (self.model.bodies.data.len() / 4).clamp(LEAST_BATCH_SIZE, BATCH_SIZE));
        let fits = |batch: &Batch| {
            batch.substeps == substeps && !batch.members.is_empty() && batch.members.len() + len <= size
        };
        if !batches.get(self.graph.open as usize).is_some_and(fits) {
            let found =
                batches.iter().position(fits).or_else(|| batches.iter().position(|batch| batch.members.is_empty()));
            let index = found.unwrap_or(batches.len());
            if index == batches.len() {
                batches.push(Batch { contacts: vec![Zone::default()], ..Batch::default() });
            }
            batches[index].substeps = substeps;
            self.graph.open = index as u32;
        }
        self.graph.open
    }

    /// Moves an awake island to another batch if its own has the wrong substep count.
    pub(super) fn rebatch_for_substeps(&mut self, index: u32) {
        let (island, substeps) = (self.graph.links.islands[index], self.graph.links.island_substeps(self.model, index));
        let Some(batch) = self.graph.batches.get_mut(island.batch as usize) else { return };
        if batch.members.len() == island.len as usize {
            batch.substeps = substeps;
        } else if batch.substeps != substeps {
            let batch = self.batch_for(index);
            self.move_island(index, batch);
        }
    }

    /// The same for all, after the world's own count has changed.
    pub fn rebatch_all(&mut self) {
        for island in self.graph.links.islands.indices().collect::<Vec<_>>() {
            self.rebatch_for_substeps(island);
        }
    }

    /// Moves an island's bodies and constraints between batches, where [`NONE`] stands for sleep.
    pub(super) fn move_island(&mut self, island: u32, to: u32) {
        let from = std::mem::replace(&mut self.graph.links.islands[island].batch, to);
        if from == to {
            return;
        }
        self.for_each_member(island, |edit, body| {
            if from != NONE {
                edit.unseat_body(body, from);
            }
            if let Some(batch) = edit.graph.batches.get_mut(to as usize) {
                edit.graph.links.seats[body] = FIRST_SEAT + batch.members.len() as u32;
                batch.members.push(body);
            }
            let strip = |batch: &Batch| batch.cuts.strip_of(edit.model.bodies.poses[body]);
            edit.graph.links.nodes[body].strip = edit.graph.batches.get(to as usize).map_or(0, strip);
        });
        // A pile that wakes is cut before its contacts are placed, or they would all move again.
        if from == NONE && self.graph.links.islands[island].len as usize > BATCH_SIZE {
            self.fit_strips(to as usize);
        }
        self.for_each_member(island, |edit, body| {
            edit.for_each_contact(body, |edit, pair, side| {
                if side == 1 {
                    let (watch, contact) = edit.lift_contact(pair);
                    edit.place_contact(watch, contact);
                }
            });
            edit.for_each_joint(body, Self::relocate_joint);
        });
    }

    pub(super) fn unseat_body(&mut self, body: u32, batch: u32) {
        let members = &mut self.graph.batches[batch as usize].members;
        let seat = std::mem::take(&mut self.graph.links.seats[body]);
        members.swap_remove((seat - FIRST_SEAT) as usize);
        if let Some(&moved) = members.get((seat - FIRST_SEAT) as usize) {
            self.graph.links.seats[moved] = seat;
        }
    }

    /// Puts an idle pair's contact with its island: in a color of its batch, or to sleep.
    pub(super) fn place_contact(&mut self, watch: Watch, contact: ContactLane) {
        let [a, b] = watch.bodies;
        let batch = self.graph.links.batch_of(b);
        if batch == NONE {
            self.graph.links.pairs[watch.pair].place = Place::Dormant(self.graph.dormant.len() as u32);
            return self.graph.dormant.push((watch, contact));
        }
        let nodes = &mut self.graph.links.nodes;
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
    pub(super) fn set_for(&self, bodies: [u32; 2], color: u8) -> u16 {
        let [a, b] = bodies.each(|body| &self.graph.links.nodes[body]);
        let zone = zone_between(if a.is_dynamic() { a.strip } else { b.strip }, b.strip);
        (zone * SETS) as u16 + u16::from(color)
    }

    #[inline]
    pub(super) fn push_contact(&mut self, batch: u32, color: u8, watch: Watch, contact: ContactLane) {
        let set = self.set_for(watch.bodies, color);
        let index = self.graph.batches[batch as usize].push(set, watch, contact);
        self.graph.links.pairs[watch.pair].place = Place::Solving { batch, set, index };
    }

    /// Moves a contact that is being solved to the zone that its bodies are in now. It keeps its color.
    pub(super) fn rezone_contact(&mut self, pair: u32) {
        let Pair { place: place @ Place::Solving { batch, set, index }, bodies, .. } = self.graph.links.pairs[pair]
        else {
            return;
        };
        let color = color_of(set.into()) as u8;
        if self.set_for(bodies, color) != set {
            let ((watch, contact), moved) = self.graph.batches[batch as usize].take(set, index);
            moved.into_iter().for_each(|moved| self.graph.links.pairs[moved].place = place);
            self.push_contact(batch, color, watch, contact);
        }
    }

    /// Takes a contact out of its lane. Also returns the pair that has moved into the lane, if any.
    #[inline]
    pub(super) fn take_contact(&mut self, batch: u32, set: u16, index: u32) -> ((Watch, ContactLane), Option<u32>) {
        let ((watch, contact), moved) = self.graph.batches[batch as usize].take(set, index);
        for body in watch.bodies {
            self.graph.links.nodes[body].colors &= !(1 << color_of(set.into()));
        }
        ((watch, contact), moved)
    }

    /// Joins two batches that sleep has nearly emptied, to keep lanes full. One pair a step is enough.
    pub fn merge_small_batches(&mut self) {
        let batches = &self.graph.batches;
        let small = || (0..batches.len()).filter(|&i| (1..LEAST_BATCH_SIZE / 2).contains(&batches[i].members.len()));
        let Some((to, from)) =
            small().find_map(|i| Some((i, small().find(|&j| j > i && batches[j].substeps == batches[i].substeps)?)))
        else {
            return;
        };
        while let Some(&body) = self.graph.batches[from].members.last() {
            self.move_island(self.graph.links.nodes[body].island, to as u32);
        }
    }
}
