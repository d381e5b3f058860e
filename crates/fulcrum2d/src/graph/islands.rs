//! Islands: sets of dynamic bodies that contacts and joints connect.
//!
//! An island sleeps, wakes and chooses its substep count as a whole. Islands merge as soon as a link
//! joins them, but split only when something hangs on it, since splitting takes a full walk.

use crate::base::each::Each;
use crate::base::math::NONE;
use crate::base::saved::stored;
use crate::base::thresholds::FEW_BODIES;
use crate::base::wide::Real;
use crate::graph::{Edit, Links};
use crate::model::Model;
use crate::model::body::State;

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
    pub log_sum: u64,
    /// Steps for which some, but not all, of its bodies have been ready to sleep.
    pub restless: u16,
    /// In this step: how many of its bodies are ready to sleep.
    pub resting: u32,
}

impl Island {
    /// Whether it has so few bodies that each impact in it can be seen.
    pub fn is_few(&self) -> bool {
        self.len <= FEW_BODIES
    }

    /// About the geometric mean of the inverse masses of its bodies, but for one.
    pub fn typical_inverse_mass_without(&self, inverse_mass: f32) -> f32 {
        let others = self.log_sum.wrapping_sub(inverse_mass.to_bits().into());
        f32::from_bits((others / u64::from(self.len.max(2) - 1)) as u32)
    }

    /// Takes note that a body's inverse mass has changed. That is zero while it is not in the island.
    pub(super) fn reweigh(&mut self, old: f32, new: f32) {
        self.log_sum = self.log_sum.wrapping_sub(old.to_bits().into()).wrapping_add(new.to_bits().into());
    }

    fn of(body: u32, inverse_mass: f32, wish: u32, batch: u32) -> Self {
        let log_sum = inverse_mass.to_bits().into();
        Self { first: body, len: 1, batch, cut: false, wish, log_sum, restless: 0, resting: 0 }
    }
}

stored!(Island { first, len, batch, cut, wish, log_sum, restless } scratch { resting });

impl Links {
    pub fn members_of(&self, island: u32) -> impl Iterator<Item = u32> + '_ {
        let next = |&body: &u32| Some(self.nodes[body].next).filter(|&next| next != NONE);
        std::iter::successors(Some(self.islands[island].first), next)
    }

    /// The batch of a dynamic body's island; [`NONE`] if it sleeps.
    pub fn batch_of(&self, body: u32) -> u32 {
        self.islands[self.nodes[body].island].batch
    }

    /// How many times more than a few bodies a dynamic body's island has; one if it has only a few.
    pub fn crowd_of(&self, body: u32) -> f32 {
        (self.islands[self.nodes[body].island].len as f32 / FEW_BODIES as f32).floored(1.0)
    }

    /// The bodies that a contact or a joint links to a dynamic one.
    pub fn linked_to<'a>(&'a self, model: &'a Model, body: u32) -> impl Iterator<Item = u32> + 'a {
        let touched = self.contacts_of(body).map(|(_, _, other)| other);
        touched.chain(model.bodies.partners_of(body).map(|(_, other)| other))
    }

    /// The substep count of a body's island, or the world's if it has none.
    pub fn substeps_of(&self, model: &Model, body: u32) -> u32 {
        match self.nodes[body].island {
            NONE => model.settings.substeps,
            island => self.island_substeps(model, island),
        }
    }

    pub(super) fn island_substeps(&self, model: &Model, island: u32) -> u32 {
        let island = &self.islands[island];
        island.wish.max(model.settings.substeps)
    }
}

impl Edit<'_> {
    pub fn for_each_member(&mut self, island: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut body = self.graph.links.islands[island].first;
        while body != NONE {
            let next = self.graph.links.nodes[body].next;
            visit(self, body);
            body = next;
        }
    }

    /// Makes an island of a dynamic body that has no links yet.
    pub fn found_island(&mut self, body: u32, awake: bool) {
        let island = self.graph.links.islands.insert(Island::of(
            body,
            self.model.bodies.inertias[body].inverse_mass,
            self.model.bodies.data[body].substeps,
            NONE,
        ));
        let node = &mut self.graph.links.nodes[body];
        (node.island, node.next, node.previous) = (island, NONE, NONE);
        self.graph.links.editions.unfix(body);
        self.model.bodies.status[body].state = if awake { State::Awake } else { State::Asleep };
        if awake {
            let batch = self.batch_for(island);
            self.move_island(island, batch);
        }
    }

    /// Takes an awake body that has no links left out of its island.
    pub fn leave_island(&mut self, body: u32) {
        let node = self.graph.links.nodes[body];
        self.unseat_body(body, self.graph.links.islands[node.island].batch);
        match node.previous {
            NONE => self.graph.links.islands[node.island].first = node.next,
            previous => self.graph.links.nodes[previous].next = node.next,
        }
        if node.next != NONE {
            self.graph.links.nodes[node.next].previous = node.previous;
        }
        self.graph.links.nodes[body].island = NONE;
        self.graph.links.islands[node.island].len -= 1;
        self.graph.links.islands[node.island].reweigh(self.model.bodies.inertias[body].inverse_mass, 0.0);
        if self.graph.links.islands[node.island].len == 0 {
            self.graph.links.islands.remove(node.island);
        } else if self.model.bodies.data[body].substeps > 0 {
            self.reconsider_substeps(self.graph.links.islands[node.island].first);
        }
    }

    pub(super) fn join_island(&mut self, body: u32, index: u32) {
        let island = &mut self.graph.links.islands[index];
        let node = &mut self.graph.links.nodes[body];
        (node.island, node.next, node.previous) = (index, island.first, NONE);
        self.graph.links.nodes[island.first].previous = body;
        island.first = body;
        island.len += 1;
        island.reweigh(0.0, self.model.bodies.inertias[body].inverse_mass);
    }

    /// Puts the dynamic ones of two bodies in one island, which is awake if either body is moving.
    pub(super) fn add_link(&mut self, bodies: [u32; 2]) {
        let [a, b] = bodies.each(|body| self.graph.links.nodes[body]);
        if a.island != b.island && bodies.iter().any(|&body| self.model.bodies.is_moving(body)) {
            bodies.into_iter().for_each(|body| self.wake_island_of(body));
        }
        if a.island == b.island || a.island == NONE || b.island == NONE {
            return;
        }
        let list = &mut self.graph.links.islands;
        let (large, small) =
            if list[a.island].len < list[b.island].len { (b.island, a.island) } else { (a.island, b.island) };
        let absorbed = list[small];
        let island = &mut list[large];
        island.cut |= absorbed.cut;
        island.wish = island.wish.max(absorbed.wish);
        self.rebatch_for_substeps(large);
        self.move_island(small, self.graph.links.islands[large].batch);
        self.for_each_member(small, |edit, body| edit.join_island(body, large));
        self.graph.links.islands.remove(small);
    }

    /// Notes that a link between two bodies is gone.
    pub(super) fn cut_link(&mut self, [a, b]: [u32; 2]) {
        let island = self.graph.links.nodes[a].island;
        if island != NONE && self.graph.links.nodes[b].island != NONE {
            self.graph.links.islands[island].cut = true;
        }
    }

    /// Splits an awake island into its connected parts, and appends them to `parts`.
    pub(super) fn split_island(&mut self, index: u32, parts: &mut Vec<u32>) {
        let whole = self.graph.links.islands[index];
        if !whole.cut {
            return parts.push(index);
        }
        let (mut members, mut stack) = (std::mem::take(&mut self.graph.members), std::mem::take(&mut self.graph.stack));
        members.extend(self.graph.links.members_of(index));
        for seed in members.drain(..) {
            if self.graph.links.nodes[seed].island != index {
                continue;
            }
            let part = self.graph.links.islands.insert(Island::of(
                seed,
                self.model.bodies.inertias[seed].inverse_mass,
                whole.wish,
                whole.batch,
            ));
            let node = &mut self.graph.links.nodes[seed];
            (node.island, node.next, node.previous) = (part, NONE, NONE);
            let unclaimed = |edit: &Self, body: u32| edit.graph.links.nodes[body].island == index;
            stack.extend(self.graph.links.linked_to(self.model, seed).filter(|&other| unclaimed(self, other)));
            while let Some(body) = stack.pop() {
                if unclaimed(self, body) {
                    self.join_island(body, part);
                    stack.extend(self.graph.links.linked_to(self.model, body).filter(|&other| unclaimed(self, other)));
                }
            }
            if whole.wish > 0 {
                self.reconsider_substeps(seed);
            }
            parts.push(part);
        }
        self.graph.links.islands.remove(index);
        (self.graph.members, self.graph.stack) = (members, stack);
    }

    /// Takes stock of the wishes in a body's island, after its own has changed or others have left.
    pub fn reconsider_substeps(&mut self, body: u32) {
        let island = self.graph.links.nodes[body].island;
        if island != NONE {
            // Only this body can wish for more than the island did, so the first that wishes as much settles it.
            let (old, mut wish) = (self.graph.links.islands[island].wish, self.model.bodies.data[body].substeps);
            let mut others = self.graph.links.members_of(island);
            while wish < old
                && let Some(other) = others.next()
            {
                wish = wish.max(self.model.bodies.data[other].substeps);
            }
            drop(others);
            self.graph.links.islands[island].wish = wish;
            self.rebatch_for_substeps(island);
        }
    }
}
