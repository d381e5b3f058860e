//! Cutting a large batch into strips of space, which threads can solve without meeting.
//!
//! Each body of such a batch is in a *zone*, numbered from one. A contact is in the zone of its dynamic
//! bodies, or if they differ, in the *common* zone, which is solved first. A small batch has only that.
//! So threads wait for each other twice in a pass, rather than after each color, and seldom write to the
//! same line of the cache. Zones follow from the bodies alone, whatever the number of threads.

use glam::Vec2;

use super::batches::{FIRST_SEAT, Zone};
use crate::base::math::Pose;
use crate::base::saved::carry;
use crate::base::sort::sort_by_key;
use crate::graph::Edit;

/// The most zones in a batch, besides the common one.
pub(crate) const MAX_ZONES: usize = 32;
/// A zone is made with at least this many bodies, but for the first two.
const ZONE_SIZE: usize = crate::base::team::sized(1200);
/// One body in so many has a say in where the cuts are.
const SAMPLE: u32 = 8;
/// Steps from one look at the zones to the next.
const PERIOD: u8 = 8;

/// The lines between a batch's zones.
#[derive(Debug, Default)]
pub(crate) struct Cuts {
    /// Where each zone but the last ends, in rising order. Empty if the batch has no zones.
    pub ends: Vec<f32>,
    /// Whether those are heights, rather than places along x.
    level: bool,
    /// Steps until they are looked at again.
    wait: u8,
}

carry!(Cuts { cached: [ends, level, wait] });

impl Cuts {
    pub fn zones(&self) -> usize {
        if self.ends.is_empty() { 0 } else { self.ends.len() + 1 }
    }

    fn zone_at(&self, pose: Pose, offset: f32) -> u8 {
        let place = pose.position[usize::from(self.level)] + offset;
        u8::from(!self.ends.is_empty()) + self.ends.iter().filter(|&&end| place > end).count() as u8
    }

    pub fn zone_of(&self, pose: Pose) -> u8 {
        self.zone_at(pose, 0.0)
    }

    /// How many zones some bodies are to have. The present number is kept for as long as it will do.
    fn wanted(&self, bodies: usize) -> usize {
        match self.zones() {
            0 if bodies <= ZONE_SIZE => 0,
            2 if (ZONE_SIZE * 3 / 4..ZONE_SIZE * 4).contains(&bodies) => 2,
            zones @ 3.. if (zones * ZONE_SIZE * 3 / 4..zones * ZONE_SIZE * 2).contains(&bodies) => zones,
            _ if bodies <= ZONE_SIZE => 0,
            _ => (1 << (bodies / ZONE_SIZE).ilog2()).clamp(2, MAX_ZONES),
        }
    }
}

impl Edit<'_> {
    pub fn review_zones(&mut self) {
        for index in 0..self.graph.batches.len() {
            let batch = &mut self.graph.batches[index];
            let (zones, wanted) = (batch.cuts.zones(), batch.cuts.wanted(batch.members.len()));
            batch.cuts.wait = batch.cuts.wait.saturating_sub(1);
            if wanted != zones || zones > 0 && batch.cuts.wait == 0 {
                batch.cuts.wait = PERIOD;
                self.cut(index, wanted);
                (0..self.graph.batches[index].members.len()).for_each(|member| self.rezone(index, member));
                self.sort_seats(index);
            }
            // Most contacts have then left the lists that they were in.
            if wanted != zones {
                for set in self.graph.batches[index].contacts.as_flattened_mut() {
                    set.watches.trim();
                    set.contacts.trim();
                }
            }
        }
    }

    /// Lays the cuts across the bodies' longer way, with about as many contacts between each two.
    pub(super) fn cut(&mut self, batch: usize, zones: usize) {
        let (batch, bodies, sample) = (&mut self.graph.batches[batch], &self.model.bodies, &mut self.graph.sample);
        batch.cuts.ends.clear();
        if zones == 0 {
            return;
        }
        batch.contacts.resize_with(batch.contacts.len().max(zones + 1), Zone::default);
        // Going by slot keeps the sample, and so the cuts, steady. Mixing its bits keeps patterns out.
        let is_chosen = |body: &&u32| body.wrapping_mul(0x9e37_79b9) < u32::MAX / SAMPLE;
        let chosen = || batch.members.iter().filter(is_chosen);
        let positions = || chosen().map(|&body| bodies.poses[body].position);
        let mean = positions().sum::<Vec2>() / chosen().count().max(1) as f32;
        let spread: Vec2 = positions().map(|position| (position - mean).abs()).sum();
        // Turning the cuts moves nearly every contact, so it is not done for a small gain.
        let level = spread.y > spread.x * if batch.cuts.level { 0.5 } else { 2.0 };

        sample.clear();
        let work = |body: u32| 1 + self.graph.links.nodes[body].contacts();
        sample.extend(chosen().map(|&body| (bodies.poses[body].position[usize::from(level)], work(body))));
        sort_by_key(sample, |&entry| entry);
        let (total, mut passed, ends) = (sample.iter().map(|it| it.1).sum::<usize>(), 0, &mut batch.cuts.ends);
        for &(place, work) in &*sample {
            passed += work;
            ends.resize((passed * zones / total).min(zones - 1), place);
        }
        ends.resize(zones - 1, 0.0);
        batch.cuts.level = level;
    }

    /// Moves a body and its contacts to another zone, if it is well inside that.
    pub(super) fn rezone(&mut self, batch: usize, member: usize) {
        let (cuts, body) = (&self.graph.batches[batch].cuts, self.graph.batches[batch].members[member]);
        let (pose, old) = (self.model.bodies.poses[body], self.graph.links.nodes[body].zone);
        let (zone, reach) = (cuts.zone_of(pose), || self.model.bodies.extents[body].reach);
        if zone == old || (cuts.zone_at(pose, -reach())..=cuts.zone_at(pose, reach())).contains(&old) {
            return;
        }
        self.graph.links.nodes[body].zone = zone;
        self.for_each_edge(body, |edit, pair, _| edit.rezone_contact(pair));
    }

    /// Puts the seats of each zone together.
    pub(super) fn sort_seats(&mut self, batch: usize) {
        let (members, sorted) = (&mut self.graph.batches[batch].members, &mut self.graph.members);
        let zone_of = |body: u32| usize::from(self.graph.links.nodes[body].zone);
        let mut starts = [0; MAX_ZONES + 2];
        members.iter().for_each(|&body| starts[zone_of(body) + 1] += 1);
        (1..starts.len()).for_each(|zone| starts[zone] += starts[zone - 1]);
        sorted.append(members);
        members.resize(sorted.len(), 0);
        for body in sorted.drain(..) {
            let next = &mut starts[zone_of(body)];
            (members[*next as usize], self.graph.links.seats[body]) = (body, FIRST_SEAT + *next);
            *next += 1;
        }
    }
}
