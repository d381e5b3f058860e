//! Islands: sets of dynamic bodies that contacts and joints connect.
//!
//! An island sleeps, wakes and chooses its substep count as a whole. Islands merge as soon as a link
//! joins them, but split only when something hangs on it, since splitting takes a full walk.

mod batch;
mod sleep;
mod zones;

pub(crate) use batch::{Batch, ContactSet, Zone, color_of, is_anchored, is_overflow, zone_of};
pub(crate) use sleep::SPLIT_PATIENCE;
pub(crate) use zones::MAX_ZONES;

use crate::World;
use crate::arena::Arena;
use crate::body::State;
use crate::math::NONE;
use crate::snapshot::carry;

/// So few bodies that what becomes of each can be seen.
pub(crate) const FEW: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Island {
    /// The head of its list of bodies.
    pub first: u32,
    pub len: u32,
    /// The batch that solves it; [`NONE`] while it sleeps.
    pub batch: u32,
    /// Whether a link was removed since it was last known to be connected.
    pub cut: bool,
    /// The most substeps that any of its bodies asks for.
    pub wish: u32,
    /// The sum of the bits of its bodies' inverse masses, which are nearly their logarithms.
    pub heft: u64,
    /// Steps for which some, but not all, of its bodies have been ready to sleep.
    pub restless: u16,
    /// In this step: how many of its bodies are ready to sleep.
    pub drowsy: u32,
}

impl Island {
    /// Whether it has so few bodies that each impact in it can be seen.
    pub fn is_few(&self) -> bool {
        self.len <= FEW
    }

    /// About the geometric mean of the inverse masses of its bodies, but for one.
    pub fn typical_yield_without(&self, inverse_mass: f32) -> f32 {
        let others = self.heft.wrapping_sub(inverse_mass.to_bits().into());
        f32::from_bits((others / u64::from(self.len.max(2) - 1)) as u32)
    }

    /// Takes note that a body's inverse mass has changed. That is zero while it is not in the island.
    pub fn reweigh(&mut self, old: f32, new: f32) {
        self.heft = self.heft.wrapping_sub(old.to_bits().into()).wrapping_add(new.to_bits().into());
    }

    fn of(body: u32, inverse_mass: f32, wish: u32, batch: u32) -> Self {
        let heft = inverse_mass.to_bits().into();
        Self { first: body, len: 1, batch, cut: false, wish, heft, restless: 0, drowsy: 0 }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Islands {
    pub list: Arena<Island>,
    pub batches: Vec<Batch>,
    /// The batch that last took an island, and is the first to be offered the next.
    open: u32,
    /// Scratch lists of islands and of bodies.
    chosen: Vec<u32>,
    members: Vec<u32>,
    stack: Vec<u32>,
    /// Scratch places and amounts of work, by which a batch is cut into zones.
    sample: Vec<(f32, usize)>,
}

carry!(Islands { cached: [list, batches, open], scratch: [chosen, members, stack, sample] });

impl World {
    pub(crate) fn members_of(&self, island: u32) -> impl Iterator<Item = u32> + '_ {
        let next = |&body: &u32| Some(self.bodies.nodes[body].next).filter(|&next| next != NONE);
        std::iter::successors(Some(self.islands.list[island].first), next)
    }

    fn for_each_member(&mut self, island: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut body = self.islands.list[island].first;
        while body != NONE {
            let next = self.bodies.nodes[body].next;
            visit(self, body);
            body = next;
        }
    }

    /// Makes an island of a dynamic body that has no links yet.
    pub(crate) fn found_island(&mut self, body: u32, awake: bool) {
        let island = self.islands.list.insert(Island::of(
            body,
            self.bodies.inertias[body].inverse_mass,
            self.bodies.data[body].substeps,
            NONE,
        ));
        let node = &mut self.bodies.nodes[body];
        (node.island, node.next, node.previous) = (island, NONE, NONE);
        node.state = if awake { State::Awake } else { State::Asleep };
        if awake {
            let batch = self.batch_for(island);
            self.move_island(island, batch);
        }
    }

    /// Takes an awake body that has no links left out of its island.
    pub(crate) fn leave_island(&mut self, body: u32) {
        let node = self.bodies.nodes[body];
        self.unseat_body(body, self.islands.list[node.island].batch);
        match node.previous {
            NONE => self.islands.list[node.island].first = node.next,
            previous => self.bodies.nodes[previous].next = node.next,
        }
        if node.next != NONE {
            self.bodies.nodes[node.next].previous = node.previous;
        }
        self.bodies.nodes[body].island = NONE;
        self.islands.list[node.island].len -= 1;
        self.islands.list[node.island].reweigh(self.bodies.inertias[body].inverse_mass, 0.0);
        if self.islands.list[node.island].len == 0 {
            self.islands.list.remove(node.island);
        } else if self.bodies.data[body].substeps > 0 {
            self.reconsider_substeps(self.islands.list[node.island].first);
        }
    }

    fn join_island(&mut self, body: u32, index: u32) {
        let island = &mut self.islands.list[index];
        let node = &mut self.bodies.nodes[body];
        (node.island, node.next, node.previous) = (index, island.first, NONE);
        self.bodies.nodes[island.first].previous = body;
        island.first = body;
        island.len += 1;
        island.reweigh(0.0, self.bodies.inertias[body].inverse_mass);
    }

    /// Puts the dynamic ones of two bodies in one island, which is awake if either body is moving.
    pub(crate) fn add_link(&mut self, bodies: [u32; 2]) {
        let [a, b] = bodies.map(|body| self.bodies.nodes[body]);
        if a.island != b.island && (a.is_moving() || b.is_moving()) {
            bodies.into_iter().for_each(|body| self.wake_island_of(body));
        }
        if a.island == b.island || a.island == NONE || b.island == NONE {
            return;
        }
        let list = &mut self.islands.list;
        let (large, small) =
            if list[a.island].len < list[b.island].len { (b.island, a.island) } else { (a.island, b.island) };
        let absorbed = list[small];
        let island = &mut list[large];
        island.cut |= absorbed.cut;
        island.wish = island.wish.max(absorbed.wish);
        self.reseat_for_substeps(large);
        self.move_island(small, self.islands.list[large].batch);
        self.for_each_member(small, |world, body| world.join_island(body, large));
        self.islands.list.remove(small);
    }

    /// Notes that a link between two bodies is gone.
    pub(crate) fn cut_link(&mut self, [a, b]: [u32; 2]) {
        let island = self.bodies.nodes[a].island;
        if island != NONE && self.bodies.nodes[b].island != NONE {
            self.islands.list[island].cut = true;
        }
    }

    /// The bodies that a contact or a joint links to this one.
    pub(crate) fn linked_to(&self, body: u32) -> impl Iterator<Item = u32> + '_ {
        let pairs = self.edges_of(body).map(|(pair, side)| (&self.pairs.list[pair], side));
        let touched = pairs.filter(|(pair, _)| pair.is_contact()).map(|(pair, side)| pair.bodies[1 - side]);
        touched.chain(self.bodies.data[body].joints.iter().map(move |&joint| self.joints[joint].other(body)))
    }

    /// Splits an awake island into its connected parts, and appends them to `parts`.
    fn split_island(&mut self, index: u32, parts: &mut Vec<u32>) {
        let whole = self.islands.list[index];
        if !whole.cut {
            return parts.push(index);
        }
        let (mut members, mut stack) =
            (std::mem::take(&mut self.islands.members), std::mem::take(&mut self.islands.stack));
        members.extend(self.members_of(index));
        for seed in members.drain(..) {
            if self.bodies.nodes[seed].island != index {
                continue;
            }
            let part =
                self.islands.list.insert(Island::of(seed, self.bodies.inertias[seed].inverse_mass, 0, whole.batch));
            let node = &mut self.bodies.nodes[seed];
            (node.island, node.next, node.previous) = (part, NONE, NONE);
            let unclaimed = |world: &Self, body: u32| world.bodies.nodes[body].island == index;
            stack.extend(self.linked_to(seed).filter(|&other| unclaimed(self, other)));
            while let Some(body) = stack.pop() {
                if unclaimed(self, body) {
                    self.join_island(body, part);
                    stack.extend(self.linked_to(body).filter(|&other| unclaimed(self, other)));
                }
            }
            if whole.wish > 0 {
                self.reconsider_substeps(seed);
            }
            parts.push(part);
        }
        self.islands.list.remove(index);
        (self.islands.members, self.islands.stack) = (members, stack);
    }

    /// The substep count of a body's island, or the world's if it has none.
    pub(crate) fn substeps_of(&self, body: u32) -> u32 {
        match self.bodies.nodes[body].island {
            NONE => self.settings.substeps,
            island => self.island_substeps(island),
        }
    }

    fn island_substeps(&self, island: u32) -> u32 {
        let island = &self.islands.list[island];
        island.wish.max(self.settings.substeps)
    }

    /// Takes stock of the wishes in a body's island, after one has changed.
    pub(crate) fn reconsider_substeps(&mut self, body: u32) {
        let island = self.bodies.nodes[body].island;
        if island != NONE {
            self.islands.list[island].wish =
                self.members_of(island).map(|body| self.bodies.data[body].substeps).max().unwrap_or(0);
            self.reseat_for_substeps(island);
        }
    }

    pub(crate) fn update_islands(&mut self) {
        self.put_islands_to_sleep();
        self.merge_small_batches();
    }
}
