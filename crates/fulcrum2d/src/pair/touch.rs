//! Turning the states of pairs into events about colliders.
//!
//! Changes are told at the end of the step, so that a ball which rolls from one part of an outline
//! to the next is never said to have left it.

use super::Flags;
use crate::body::State;
use crate::{Touch, World};

impl World {
    fn set_reason(&mut self, index: u32, reason: Flags, holds: bool) {
        let pair = &mut self.pairs.list[index];
        if pair.flags.contains(reason) != holds {
            pair.flags.set(reason, holds);
            let root = pair.root;
            let touches = &mut self.pairs.list[root].touches;
            *touches = touches.wrapping_add_signed(if holds { 1 } else { -1 });
            self.pairs.changed.push(root);
        }
    }

    pub(crate) fn set_touching(&mut self, pair: u32, touching: bool) {
        self.set_reason(pair, Flags::TOUCHING, touching);
    }

    /// Counts two colliders as touching for this step, because they met within it.
    pub(crate) fn graze(&mut self, colliders: [u32; 2]) {
        let root = self.pairs.between(colliders).unwrap_or_else(|| self.revive_pair(colliders));
        self.set_reason(root, Flags::GRAZED, true);
        self.pairs.grazed.push(root);
    }

    /// Makes a pair. If its colliders were said to have parted earlier in this step, that is taken back.
    fn revive_pair(&mut self, colliders: [u32; 2]) -> u32 {
        let (root, [a, b]) = (self.create_pair(colliders), colliders.map(|collider| self.collider_id(collider)));
        let ended = &mut self.upcoming.contacts_ended;
        if let Some(at) = ended.iter().position(|touch| [[a, b], [b, a]].contains(&[touch.a, touch.b])) {
            ended.remove(at);
            self.pairs.list[root].flags.insert(Flags::ANNOUNCED);
        }
        root
    }

    pub(crate) fn forget_grazes(&mut self) {
        while let Some(root) = self.pairs.grazed.pop() {
            self.set_reason(root, Flags::GRAZED, false);
        }
    }

    pub(crate) fn touch_of(&self, colliders: [u32; 2]) -> Touch {
        let [a, b] = colliders.map(|collider| self.collider_id(collider));
        let [body_a, body_b] = colliders.map(|collider| self.bodies.id(self.colliders[collider].body));
        Touch { a, b, body_a, body_b }
    }

    /// Tells users that a root pair's colliders meet or do not, unless they know.
    pub(crate) fn announce_as(&mut self, root: u32, meeting: bool) {
        let pair = &mut self.pairs.list[root];
        if pair.flags.contains(Flags::ANNOUNCED) == meeting {
            return;
        }
        pair.flags.set(Flags::ANNOUNCED, meeting);
        let (sensor, [a, b]) = (pair.is_sensor(), pair.colliders);
        let touch = self.touch_of(if sensor && self.colliders[b].is_sensor() { [b, a] } else { [a, b] });
        let events = &mut self.upcoming;
        match (sensor, meeting) {
            (false, true) => events.contacts_begun.push(touch),
            (false, false) => events.contacts_ended.push(touch),
            (true, true) => events.sensors_entered.push(touch),
            (true, false) => events.sensors_exited.push(touch),
        }
    }

    /// Reports the contacts that began and ended, and the bodies that moved.
    pub(crate) fn announce(&mut self) {
        let mut changed = std::mem::take(&mut self.pairs.changed);
        for root in changed.drain(..) {
            // The slot may have been reused since, by a pair that has nothing to tell.
            let pair = &self.pairs.list[root];
            if !pair.is_sensor() {
                self.announce_as(root, pair.touches > 0);
            }
        }
        self.pairs.changed = changed;

        let (bodies, moved) = (&self.bodies, &mut self.upcoming.moved);
        for batch in &self.islands.batches {
            moved.extend(batch.members.iter().map(|&body| bodies.id(body)));
        }
        let driven = bodies.driven.iter().filter(|&&body| bodies.nodes[body].state == State::Driven);
        moved.extend(driven.map(|&body| bodies.id(body)));
    }
}
