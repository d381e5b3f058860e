//! Sharing out the work of the direct solve among laden islands.

use super::Burden;
use super::load::{HEAVY, LARGEST_LADEN, REST};
use crate::World;
use crate::math::NONE;
use crate::sort::sort_by_key;

/// A structure has at least this many joints to a contact.
const STRUCTURE: usize = 4;

/// The multiplications that a Newton step of one island may take, and one of each together.
const LARGEST_COST: usize = 1 << 18;
const BUDGET: usize = 1 << 19;
/// The Newton steps that an island may take for each substep, and the multiplications that they may come to.
const MAX_NEWTON_STEPS: usize = 48;
const MAX_WORK: usize = 1 << 21;
/// With fewer Newton steps for each substep, an island would only run out of them.
const MIN_NEWTON_STEPS: usize = 6;
/// A heap may take these multiplications in a substep, times the ratio of its greatest mass to its least.
const WORK_PER_CONTRAST: f32 = 2048.0;

impl World {
    /// Whether an island is held together by joints, rather than being a heap.
    pub(super) fn is_structure(&self, island: u32) -> bool {
        let joints: usize = self.members_of(island).map(|body| self.bodies.data[body].joints.len()).sum();
        let pairs = self.members_of(island).flat_map(|body| self.edges_of(body));
        pairs.filter(|&(pair, _)| self.pairs.list[pair].is_contact()).nth(joints / STRUCTURE).is_none()
    }

    /// The multiplications that a laden island is worth, in a substep.
    ///
    /// The usual passes give way in proportion to the contrast of masses, so a heap is worth work in that
    /// proportion. It is worth none unless light bodies are caught between a heavy one and something else.
    fn worth_of(&self, island: u32) -> usize {
        if self.is_structure(island) {
            return MAX_WORK;
        }
        let yields = || self.members_of(island).map(|body| self.inverse_mass(body));
        let (least, most) = yields().fold((f32::MAX, 0.0f32), |(least, most), it| (least.min(it), most.max(it)));
        let is_light = |body: u32| HEAVY * self.inverse_mass(body) > most;
        let is_backed = |body: u32| is_light(body) && self.linked_to(body).any(|it| self.inverse_mass(it) == 0.0);
        let heavies = self.members_of(island).filter(|&body| !is_light(body)).count();
        if heavies == 0 || heavies == 1 && !self.members_of(island).any(is_backed) {
            return 0;
        }
        MAX_WORK.min((most / least * WORK_PER_CONTRAST) as usize)
    }

    /// Gives the solver the laden islands, as far as the budget goes.
    pub(crate) fn plan_direct_solves(&mut self) {
        for batch in &mut self.islands.batches {
            let first = batch.members.first().map_or(0, |&body| self.islands.list[self.bodies.nodes[body].island].len);
            batch.heeds_strain = batch.members.len() <= LARGEST_LADEN || batch.members.len() > first as usize;
        }
        self.try_meetings();
        let (mut burdened, list) = (std::mem::take(&mut self.islands.burdened), &self.islands.list);
        burdened.retain(|&index| list.is_live(index) && list[index].batch != NONE);
        // Small islands are served first, since the budget goes furthest on them.
        sort_by_key(&mut burdened, |&index| (list[index].len, index));
        burdened.dedup();

        let (mut systems, mut budget) = (std::mem::take(&mut self.solver.systems), BUDGET);
        systems.clear(self.islands.batches.len());
        for &index in &burdened {
            let island = self.islands.list[index];
            let worth = match island.burden {
                Burden::Laden(_) if island.len as usize > LARGEST_LADEN => 0,
                Burden::Laden(_) => self.worth_of(index),
                Burden::Struck(_) => MAX_WORK,
                _ => continue,
            };
            if worth == 0 {
                self.islands.list[index].burden = Burden::Light;
                continue;
            }
            let mut system = systems.spare();
            let cost = system.plan(self, index).max(1);
            let steps = MAX_NEWTON_STEPS.min(worth / cost);
            let granted = cost <= LARGEST_COST.min(budget) && steps >= MIN_NEWTON_STEPS;
            if granted {
                budget -= cost;
                system.allow(steps * self.substeps_of(island.first) as usize);
            } else {
                self.islands.list[index].burden = Burden::Resting(REST);
            }
            systems.add(granted.then_some(island.batch), system);
        }
        (self.islands.burdened, self.solver.systems) = (burdened, systems);
    }
}
