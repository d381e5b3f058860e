//! Sleeping and waking.

use crate::base::math::Aabb;
use crate::base::math::NONE;
use crate::base::thresholds::SPLIT_STEPS;
use crate::base::twist::Twist;
use crate::broad_phase::Layer;
use crate::graph::{Edit, Place};
use crate::model::body::State;
use crate::model::collider::Traits;

impl Edit<'_> {
    /// Wakes a dynamic body's island, and restarts the body's wait for sleep.
    #[inline]
    pub fn wake(&mut self, body: u32) {
        self.wake_island_of(body);
        self.model.bodies.moves[body] = self.model.bodies.moves[body].with_rest_time(0.0);
    }

    #[inline]
    pub fn wake_island_of(&mut self, body: u32) {
        if self.model.bodies.status[body].state == State::Asleep {
            self.wake_island(self.graph.links.nodes[body].island);
        }
    }

    #[inline(never)]
    fn wake_island(&mut self, island: u32) {
        self.for_each_member(island, |edit, body| {
            edit.model.bodies.status[body].state = State::Awake;
            edit.for_each_collider(body, |edit, collider| edit.broad.move_to(collider, Layer::Awake));
            edit.activate_pairs_of(body);
            edit.claim_for_waking(body);
        });
        let batch = self.batch_for(island);
        self.move_island(island, batch);
    }

    /// Wakes the body across a pair from one of its sides, since it may be leaning on that, or floating in it.
    fn wake_across(&mut self, pair: u32, side: usize) {
        let pair = &self.graph.links.pairs[pair];
        if !pair.is_sensor() || self.model.colliders[pair.colliders[side]].traits.contains(Traits::AREA) {
            self.wake(pair.bodies[1 - side]);
        }
    }

    /// Wakes a body and all that may depend on it.
    pub fn wake_around(&mut self, body: u32) {
        self.wake(body);
        self.for_each_edge(body, Self::wake_across);
        self.for_each_joint(body, |edit, joint| edit.wake(edit.model.joints[joint].other(body)));
    }

    /// Wakes a collider's body and all that may lean on the collider.
    pub fn wake_at(&mut self, collider: u32) {
        self.wake(self.model.colliders[collider].body);
        self.for_each_edge_at(collider, Self::wake_across);
    }

    /// Wakes the sleepers where an area, or a solid static or kinematic collider, has appeared. Until the first
    /// step the world is being put together, and what was made asleep stays so.
    pub fn wake_under(&mut self, collider: u32) {
        let data = &self.model.colliders[collider];
        let is_felt =
            data.traits.contains(Traits::AREA) || !(data.is_sensor() || self.model.bodies.is_dynamic(data.body));
        if self.model.dt > 0.0 && is_felt {
            self.wake_within(collider, self.broad.bounds(collider));
        }
    }

    /// Wakes the sleepers in a box that may meet a collider.
    pub fn wake_within(&mut self, collider: u32, bounds: Aabb) {
        let mut sleepers = std::mem::take(&mut self.graph.stack);
        self.broad.overlap(self.model.settings.level, &[Layer::Asleep], bounds, &mut |other| {
            if self.model.may_meet([collider, other]) {
                sleepers.push(self.model.colliders[other].body);
            }
        });
        sleepers.sort_unstable();
        sleepers.drain(..).for_each(|body| self.wake(body));
        self.graph.stack = sleepers;
    }

    #[inline]
    pub fn set_dynamic_velocity(&mut self, body: u32, velocity: Twist) {
        if !velocity.is_zero() {
            self.wake(body);
            self.model.bodies.mark_stale(body);
        }
        self.model.bodies.velocities[body] = velocity;
    }

    pub fn sleep_island(&mut self, island: u32) {
        self.for_each_member(island, |edit, body| {
            let bodies = &mut edit.model.bodies;
            edit.events.fell_asleep.push(bodies.id(body));
            bodies.status[body].state = State::Asleep;
            (bodies.velocities[body], bodies.previous[body], bodies.moves[body]) =
                (Twist::ZERO, Twist::ZERO, Twist::ZERO);
            edit.for_each_collider(body, |edit, collider| edit.broad.move_to(collider, Layer::Asleep));
            edit.for_each_edge(body, |edit, index, side| {
                let pair = &edit.graph.links.pairs[index];
                // Sensor pairs go idle by themselves, once they have seen where the body stopped.
                if matches!(pair.place, Place::Apart(_) | Place::Family(_))
                    && !edit.model.bodies.is_moving(pair.bodies[1 - side])
                {
                    edit.idle_pair(index);
                }
            });
        });
        self.move_island(island, NONE);
    }

    /// Splits off the part of an awake body's island that it is still connected to, and returns that.
    pub fn isolate(&mut self, body: u32) -> u32 {
        self.split_island(self.graph.links.nodes[body].island, &mut Vec::new());
        self.graph.links.nodes[body].island
    }

    /// Visits the islands that have only bodies which have rested long enough to sleep, given all such bodies.
    pub fn for_each_resting_island(&mut self, resting: &[u32], mut visit: impl FnMut(&mut Self, u32)) {
        let mut chosen = std::mem::take(&mut self.graph.chosen);
        for &body in resting {
            let index = self.graph.links.nodes[body].island;
            self.graph.links.islands[index].resting += 1;
            if self.graph.links.islands[index].resting == 1 {
                chosen.push(index);
            }
        }
        let candidates = chosen.len();
        for i in 0..candidates {
            let island = &mut self.graph.links.islands[chosen[i]];
            let all = std::mem::take(&mut island.resting) == island.len;
            island.restless = (island.restless + 1) % SPLIT_STEPS;
            if all || island.restless == 0 {
                let start = chosen.len();
                self.split_island(chosen[i], &mut chosen);
                // The parts of a restless island that are at rest will be found in the next step.
                if !all {
                    chosen.truncate(start);
                }
            }
        }
        chosen.drain(..).skip(candidates).for_each(|island| visit(self, island));
        self.graph.chosen = chosen;
    }
}
