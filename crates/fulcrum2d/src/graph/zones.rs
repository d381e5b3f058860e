//! Cutting a large batch into *strips* of space, which threads can solve without meeting.
//!
//! It is a nested dissection. One cut halves the batch, another halves each half, and so on down to the strips. A
//! contact within a strip is in that strip's *zone*, and any other is in the zone of the first cut that parts its bodies:
//!
//! ```text
//! zone    0   1   2   3   4   5   6
//!                    cut
//!            cut             cut
//! strip   0       1       2       3
//! ```
//!
//! A pass solves a cut before the two sides of it, which then share no body. So with `2ⁿ` threads it has `n + 1` stages,
//! rather than one for each color, and threads seldom write to the same line of the cache. A small batch is one strip.
//! Strips follow from the bodies alone, whatever the number of threads.

use glam::Vec2;

use super::batches::{FIRST_SEAT, Zone, zone_of};
use crate::base::math::Pose;
use crate::base::saved::carry;
use crate::base::sort::{indices_of, key_of, sort_by_key};
use crate::graph::{Edit, Graph};

/// The most strips in a batch.
pub(crate) const MAX_STRIPS: usize = 32;
/// A strip is made with at least this many bodies, but for the first two. With half as many, a large pile takes 5% longer
/// on one thread, since each zone has colors of its own to begin and end.
const STRIP_SIZE: usize = crate::base::team::sized(1200);
/// One body in so many has a say in where the cuts are.
const SAMPLE: u32 = 8;
/// Steps from one look at the strips to the next.
const PERIOD: u8 = 16;

/// The zone of a contact whose bodies are in two strips, or in one.
pub(super) fn zone_between(a: u8, b: u8) -> usize {
    // The strips under that zone are those that share the bits which these two do.
    let height = u8::BITS - (a ^ b).leading_zeros();
    (usize::from(a) >> height << (height + 1)) + (1 << height) - 1
}

/// The lines between a batch's strips.
#[derive(Debug, Default)]
pub(crate) struct Cuts {
    /// Where each strip but the last ends, in rising order.
    pub ends: Vec<f32>,
    /// Whether those are heights, rather than places along x.
    level: bool,
    /// Steps until they are looked at again.
    wait: u8,
}

carry!(Cuts { cached: [ends, level, wait] });

impl Cuts {
    /// It is a power of two.
    pub fn strips(&self) -> usize {
        self.ends.len() + 1
    }

    pub fn zones(&self) -> usize {
        2 * self.ends.len() + 1
    }

    fn strip_at(&self, pose: Pose, offset: f32) -> u8 {
        let place = pose.position[usize::from(self.level)] + offset;
        self.ends.iter().filter(|&&end| place > end).count() as u8
    }

    pub fn strip_of(&self, pose: Pose) -> u8 {
        self.strip_at(pose, 0.0)
    }

    /// How many strips some bodies are to have. The present number is kept for as long as it will do.
    fn wanted(&self, bodies: usize) -> usize {
        let fitting = |bodies: usize| match bodies / STRIP_SIZE {
            0 => 1,
            strips => (1 << strips.ilog2()).clamp(2, MAX_STRIPS),
        };
        self.strips().clamp(fitting(bodies), fitting(bodies + bodies / 3))
    }
}

impl Edit<'_> {
    pub fn review_zones(&mut self) {
        for batch in 0..self.graph.batches.len() {
            let cuts = &mut self.graph.batches[batch].cuts;
            cuts.wait = cuts.wait.saturating_sub(1);
            self.fit_strips(batch);
        }
    }

    /// Cuts a batch again, if it is time to or it needs another number of strips.
    pub(super) fn fit_strips(&mut self, index: usize) {
        let batch = &mut self.graph.batches[index];
        let (strips, wanted) = (batch.cuts.strips(), batch.cuts.wanted(batch.members.len()));
        if wanted != strips || strips > 1 && batch.cuts.wait == 0 {
            batch.cuts.wait = PERIOD;
            self.cut(index, wanted);
            (0..self.graph.batches[index].members.len()).for_each(|member| self.rezone(index, member));
            self.sort_seats(index);
            self.graph.sort_joints(index);
        }
        if wanted != strips {
            self.graph.batches[index].contacts.iter_mut().for_each(Zone::trim);
        }
    }

    /// Lays the cuts across the bodies' longer way, with about as many contacts between each two.
    pub(super) fn cut(&mut self, batch: usize, strips: usize) {
        let (batch, bodies, sample) = (&mut self.graph.batches[batch], &self.model.bodies, &mut self.graph.sample);
        batch.cuts.ends.clear();
        if strips == 1 {
            return;
        }
        batch.contacts.resize_with(batch.contacts.len().max(2 * strips - 1), Zone::default);
        // Going by slot keeps the sample, and so the cuts, steady. Mixing its bits keeps patterns out.
        let is_chosen = |body: &&u32| body.wrapping_mul(0x9e37_79b9) < u32::MAX / SAMPLE;
        let chosen = || batch.members.iter().filter(is_chosen);
        let positions = || chosen().map(|&body| bodies.poses[body].position);
        let mean = positions().sum::<Vec2>() / chosen().count().max(1) as f32;
        let spread: Vec2 = positions().map(|position| (position - mean).abs()).sum();
        // Turning the cuts moves nearly every contact, so it is not done for a small gain.
        let level = spread.y > spread.x * if batch.cuts.level { 0.5 } else { 2.0 };

        sample.clear();
        let work = |body: u32| 1 + self.graph.links.contacts.len(body);
        sample.extend(chosen().map(|&body| (bodies.poses[body].position[usize::from(level)], work(body))));
        sort_by_key(sample, |&entry| entry);
        let (total, mut passed, ends) = (sample.iter().map(|it| it.1).sum::<usize>(), 0, &mut batch.cuts.ends);
        for &(place, work) in &*sample {
            passed += work;
            ends.resize((passed * strips / total).min(strips - 1), place);
        }
        ends.resize(strips - 1, 0.0);
        batch.cuts.level = level;
    }

    /// Moves a body and its contacts to another strip, if it is well inside that.
    pub(super) fn rezone(&mut self, batch: usize, member: usize) {
        let (cuts, body) = (&self.graph.batches[batch].cuts, self.graph.batches[batch].members[member]);
        let (pose, old) = (self.model.bodies.poses[body], self.graph.links.nodes[body].strip);
        let (strip, reach) = (cuts.strip_of(pose), || self.model.bodies.extents[body].reach);
        if strip == old || (cuts.strip_at(pose, -reach())..=cuts.strip_at(pose, reach())).contains(&old) {
            return;
        }
        self.graph.links.nodes[body].strip = strip;
        self.for_each_contact(body, |edit, pair, _| edit.rezone_contact(pair));
    }

    /// Puts the seats of each strip together, and in the order of the bodies' own tables. But those that a cut's contacts
    /// touch go last, cut by cut: they pass between threads twice in every pass, and so should share lines of the cache.
    ///
    /// A net of joints goes by those tables alone. It folds over on itself, so what was made together tells better than space
    /// does which bodies are linked.
    pub(super) fn sort_seats(&mut self, batch: usize) {
        let Graph { batches, links, order, .. } = &mut *self.graph;
        let [contacts, joints] = batches[batch].constraint_blocks();
        let key = |body: u32, cut: usize| {
            let place = u32::from(links.nodes[body].strip) << u8::BITS | cut as u32;
            key_of([if joints > 2 * contacts { 0 } else { place }, body])
        };
        order.extend(batches[batch].members.iter().map(|&body| key(body, 0)));
        for (number, set) in batches[batch].sets().filter(|&(number, _)| zone_of(number) % 2 == 1) {
            for body in set.watches.iter().flat_map(|watch| watch.bodies) {
                order[(links.seats[body] - FIRST_SEAT) as usize] = key(body, zone_of(number));
            }
        }
        let members = &mut batches[batch].members;
        members.clear();
        order.sort_unstable();
        members.extend(order.drain(..).map(|key| indices_of(key)[1]));
        members.iter().zip(FIRST_SEAT..).for_each(|(&body, seat)| links.seats[body] = seat);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contact_is_in_the_lowest_zone_that_is_over_both_of_its_strips() {
        for (a, b) in (0..MAX_STRIPS).flat_map(|a| (0..MAX_STRIPS).map(move |b| (a, b))) {
            let mut zones = 0..2 * MAX_STRIPS - 1;
            let middle = loop {
                let middle = zones.start.midpoint(zones.end);
                match [2 * a, 2 * b] {
                    own if own.iter().all(|&zone| zone < middle) => zones.end = middle,
                    own if own.iter().all(|&zone| zone > middle) => zones.start = middle + 1,
                    _ => break middle,
                }
            };
            assert_eq!(zone_between(a as u8, b as u8), middle, "for strips {a} and {b}");
        }
    }
}
