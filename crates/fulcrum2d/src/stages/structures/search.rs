//! The working lists of a search for structures: the walk that is under way, and the parts that walks have found.

use glam::Vec2;

use crate::base::each::Each;
use crate::base::math::NONE;
use crate::base::sort::key_of;
use crate::graph::Claim;
use crate::solver::Topology;

bitflags::bitflags! {
    /// What this step's search has made of a body.
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Marks: u8 {
        /// It is in the walk that is under way.
        const FOUND = 1;
        /// A walk of each kind has been there.
        const MACHINE = 1 << 1;
        const LOAD = 1 << 2;
        const TOWER = 1 << 3;
        /// It touches a machine that was taken, and has been claimed as a load for that.
        const RIDER = 1 << 4;
    }
}

/// The bodies that one walk has added, as a range of the members.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub members: [u32; 2],
    /// A part that it shares a body with, or itself.
    parent: u32,
    /// The lowest slot among its bodies; for a root, once parts are joined, among those of its structure.
    lowest: u32,
    pub whole: bool,
    pub topology: Topology,
}

/// Working lists for finding structures.
#[derive(Debug, Default)]
pub(super) struct Search {
    /// By body: its marks, and its part or [`NONE`].
    marks: Vec<Marks>,
    pub parts_of: Vec<u32>,
    marked: Vec<u32>,
    /// The walk that is under way, and the direction in which each of its bodies is pushed.
    pub found: Vec<u32>,
    pub pushes: Vec<Vec2>,
    pub topology: Topology,
    /// The contacts that a load has with other bodies, each as its pair, the load's side of that, and the other body.
    pub outside: Vec<(u32, usize, u32)>,
    pub members: Vec<u32>,
    pub parts: Vec<Part>,
    pub order: Vec<u64>,
    /// Claims for the next step, and more for this one.
    pub claims: Vec<Claim>,
    pub riders: Vec<Claim>,
}

impl Search {
    #[inline]
    pub(super) fn has(&self, body: u32, marks: Marks) -> bool {
        self.marks[body as usize].intersects(marks)
    }

    #[inline]
    pub(super) fn mark(&mut self, body: u32, marks: Marks) {
        if self.marks[body as usize].is_empty() {
            self.marked.push(body);
        }
        self.marks[body as usize] |= marks;
    }

    /// Adds a body to the walk. Returns whether it is new to it.
    #[inline]
    pub(super) fn reach(&mut self, body: u32) -> bool {
        let new = !self.has(body, Marks::FOUND);
        if new {
            self.mark(body, Marks::FOUND);
            self.found.push(body);
        }
        new
    }

    /// Keeps only the first so many bodies in the walk.
    pub(super) fn truncate(&mut self, len: usize) {
        let len = len.min(self.found.len());
        self.found.drain(len..).for_each(|body| self.marks[body as usize].remove(Marks::FOUND));
    }

    fn root_of(&mut self, mut part: u32) -> u32 {
        while self.parts[part as usize].parent != part {
            let above = self.parts[self.parts[part as usize].parent as usize].parent;
            (self.parts[part as usize].parent, part) = (above, above);
        }
        part
    }

    /// Readies it for a world with so many slots of bodies.
    pub(super) fn begin(&mut self, slots: usize) {
        self.marks.resize(slots, Marks::empty());
        self.parts_of.resize(slots, NONE);
    }

    /// Forgets the step, and leaves the bodies of its structures in `members`.
    pub(super) fn end(&mut self, members: &mut Vec<u32>) {
        self.marked.drain(..).for_each(|body| self.marks[body as usize] = Marks::empty());
        self.members.iter().for_each(|&body| self.parts_of[body as usize] = NONE);
        std::mem::swap(members, &mut self.members);
        self.members.clear();
        self.parts.clear();
        self.order.clear();
    }

    /// Points each part and each body at its root, and puts the parts in the order of their structures' lowest bodies. That order does not
    /// change with the claims, so a structure finds the order of elimination that it had in the last step.
    pub(super) fn join_parts(&mut self) {
        for part in 0..self.parts.len() as u32 {
            let root = self.root_of(part);
            self.parts[part as usize].parent = root;
            self.parts[root as usize].whole &= self.parts[part as usize].whole;
            self.parts[root as usize].lowest = self.parts[root as usize].lowest.min(self.parts[part as usize].lowest);
        }
        let keys =
            self.parts.iter().zip(0..).map(|(part, index)| key_of([self.parts[part.parent as usize].lowest, index]));
        self.order.extend(keys);
        for &body in &self.members {
            self.parts_of[body as usize] = self.parts[self.parts_of[body as usize] as usize].parent;
        }
        self.order.sort_unstable();
    }

    /// Once parts are joined: the root of a body's structure, or [`NONE`].
    #[inline]
    pub(super) fn root_at(&self, body: u32) -> u32 {
        self.parts_of[body as usize]
    }

    /// Makes the bodies of the walk a structure, which is `whole` if the walk was not cut short, and ends the walk.
    pub(super) fn keep(&mut self, whole: bool) {
        let (index, start) = (self.parts.len() as u32, self.members.len() as u32);
        self.parts.push(Part {
            members: [start; 2],
            parent: index,
            lowest: self.found.iter().copied().fold(NONE, u32::min),
            whole,
            topology: std::mem::take(&mut self.topology),
        });
        for i in 0..self.found.len() {
            let body = self.found[i];
            if self.parts_of[body as usize] == NONE {
                self.parts_of[body as usize] = index;
                self.members.push(body);
            } else {
                let [a, b] = [self.parts_of[body as usize], index].each(|part| self.root_of(part));
                self.parts[a.max(b) as usize].parent = a.min(b);
            }
        }
        self.parts[index as usize].members[1] = self.members.len() as u32;
        self.truncate(0);
    }
}
