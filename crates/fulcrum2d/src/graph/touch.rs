//! Turning the states of pairs into events about colliders.
//!
//! Changes are told at the end of the step, so that a ball which rolls from one part of an outline
//! to the next is never said to have left it.

use crate::base::each::Each;
use crate::graph::{Edit, Flags, Graph};
use crate::model::body::State;
use crate::model::collider::Traits;
use crate::model::events::Touch;

impl Edit<'_> {
    pub(super) fn set_reason(&mut self, index: u32, reason: Flags, holds: bool) {
        let pair = &mut self.graph.links.pairs[index];
        if pair.flags.contains(reason) != holds {
            pair.flags.set(reason, holds);
            let root = pair.root;
            let touches = &mut self.graph.links.pairs[root].touches;
            *touches = touches.wrapping_add_signed(if holds { 1 } else { -1 });
            self.graph.changed.push(root);
        }
    }

    pub fn set_touching(&mut self, pair: u32, touching: bool) {
        self.set_reason(pair, Flags::TOUCHING, touching);
    }

    /// Counts two colliders as touching for this step, because they met within it.
    pub fn graze(&mut self, colliders: [u32; 2]) {
        let root = self.graph.links.between(colliders).unwrap_or_else(|| self.revive_pair(colliders));
        self.set_reason(root, Flags::GRAZED, true);
        self.graph.grazed.push(root);
    }

    fn revive_pair(&mut self, colliders @ [a, b]: [u32; 2]) -> u32 {
        self.graph.revived.insert([a.min(b), a.max(b)]);
        self.create_pair(colliders)
    }

    /// Takes back what was said earlier in this step of colliders that parted, if they have met again.
    fn recant_partings(&mut self) {
        let (Graph { revived, links, .. }, model) = (&mut *self.graph, &*self.model);
        self.events.contacts_ended.retain(|touch| {
            let [a, b] = [touch.a.0.index, touch.b.0.index];
            let is_revived = revived.contains(&[a.min(b), a.max(b)])
                && [touch.a, touch.b] == [a, b].each(|collider| model.collider_id(collider));
            let Some(root) = is_revived.then(|| links.between([a, b])).flatten() else { return true };
            let flags = &mut links.pairs[root].flags;
            std::mem::replace(flags, *flags | Flags::ANNOUNCED).contains(Flags::ANNOUNCED)
        });
        revived.clear();
    }

    /// Keeps the next step from announcing that two colliders begin to meet, and has it announce if they part.
    pub fn resume_meeting(&mut self, colliders: [u32; 2]) {
        if self.model.may_go_on(colliders) && self.graph.links.between(colliders).is_none() {
            let index = self.create_pair(colliders);
            let pair = &mut self.graph.links.pairs[index];
            pair.flags.insert(Flags::ANNOUNCED);
            if !pair.is_sensor() && pair.bodies.iter().any(|&body| self.model.bodies.is_moving(body)) {
                self.graze(colliders);
            }
        }
    }

    pub fn forget_grazes(&mut self) {
        while let Some(root) = self.graph.grazed.pop() {
            self.set_reason(root, Flags::GRAZED, false);
        }
    }

    /// Tells users that a root pair's colliders meet or do not, unless they know.
    pub fn announce_as(&mut self, root: u32, meeting: bool) {
        let pair = &mut self.graph.links.pairs[root];
        if pair.flags.contains(Flags::ANNOUNCED) == meeting {
            return;
        }
        pair.flags.set(Flags::ANNOUNCED, meeting);
        let (events, [a, b]) = (&mut *self.events, self.model.parties_on(pair.colliders, pair.bodies));
        if !pair.is_sensor() {
            let list = if meeting { &mut events.contacts_begun } else { &mut events.contacts_ended };
            return list.push(Touch::between([a, b]));
        }
        let list = if meeting { &mut events.sensors_entered } else { &mut events.sensors_exited };
        let [first, second] = pair.colliders.each(|collider| self.model.colliders[collider].traits);
        list.extend(first.senses(second).then(|| Touch::between([a, b])));
        list.extend(second.senses(first).then(|| Touch::between([b, a])));
    }

    /// Makes a change that destroys pairs only to have them made again, and takes back what it says of colliders that can
    /// go on meeting as they did. The next step tells if they have really parted.
    pub fn keeping_meetings(&mut self, change: impl FnOnce(&mut Self)) {
        let known = [self.events.contacts_ended.len(), self.events.sensors_exited.len()];
        change(self);
        for (sensing, known) in [false, true].into_iter().zip(known) {
            let list = if sensing { &mut self.events.sensors_exited } else { &mut self.events.contacts_ended };
            let mut partings = list.split_off(known);
            partings.retain(|touch| {
                let colliders = [touch.a.0.index, touch.b.0.index];
                let [a, b] = colliders.each(|collider| self.model.colliders[collider].traits);
                let is_alike = if sensing { a.senses(b) } else { !(a | b).contains(Traits::SENSOR) };
                let goes_on = is_alike && self.model.may_go_on(colliders);
                if goes_on {
                    self.resume_meeting(colliders);
                }
                !goes_on
            });
            if sensing { &mut self.events.sensors_exited } else { &mut self.events.contacts_ended }
                .append(&mut partings);
        }
    }

    /// Reports the contacts that began and ended, and the bodies that moved.
    pub fn announce(&mut self) {
        if !self.graph.revived.is_empty() {
            self.recant_partings();
        }
        let mut changed = std::mem::take(&mut self.graph.changed);
        for root in changed.drain(..) {
            // The slot may have been reused since, by a pair that has nothing to tell.
            let pair = &self.graph.links.pairs[root];
            if !pair.is_sensor() {
                self.announce_as(root, pair.touches > 0);
            }
        }
        self.graph.changed = changed;

        let (bodies, moved) = (&self.model.bodies, &mut self.events.moved);
        for batch in &self.graph.batches {
            moved.extend(batch.members.iter().map(|&body| bodies.id(body)));
        }
        let driven = bodies.driven.iter().filter(|&&body| bodies.status[body].state == State::Driven);
        moved.extend(driven.map(|&body| bodies.id(body)));
    }
}

impl Graph {
    /// Notes whether the hook last let the colliders of a root pair pass through each other.
    pub fn set_vetoed(&mut self, root: u32, vetoed: bool) {
        self.links.pairs[root].flags.set(Flags::VETOED, vetoed);
    }
}
