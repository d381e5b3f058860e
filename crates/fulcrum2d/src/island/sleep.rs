//! Sleeping and waking.

use crate::World;
use crate::body::State;
use crate::broad_phase::Layer;
use crate::math::{NONE, Twist};
use crate::pair::Place;
use crate::wide::LANES;

/// Steps between attempts to split an island that is only partly at rest.
pub(crate) const SPLIT_PATIENCE: u16 = 45;

impl World {
    /// Wakes a dynamic body's island, and restarts the body's wait for sleep.
    pub(crate) fn wake(&mut self, body: u32) {
        self.wake_island_of(body);
        self.bodies.moves[body].extra = 0.0;
    }

    pub(crate) fn wake_island_of(&mut self, body: u32) {
        if self.bodies.nodes[body].state != State::Asleep {
            return;
        }
        let island = self.bodies.nodes[body].island;
        self.for_each_member(island, |world, body| {
            world.bodies.nodes[body].state = State::Awake;
            world.for_each_collider(body, |world, collider| world.broad.move_to(collider, Layer::Awake));
            world.rouse_pairs_of(body);
            world.claim_for_waking(body);
        });
        let batch = self.batch_for(island);
        self.move_island(island, batch);
    }

    /// Wakes the bodies that may be leaning on the chosen ones of a body's colliders.
    fn wake_neighbors(&mut self, body: u32, chosen: impl Fn(u32) -> bool) {
        self.wake(body);
        self.for_each_edge(body, |world, pair, side| {
            let pair = &world.pairs.list[pair];
            if !pair.is_sensor() && chosen(pair.colliders[side]) {
                world.wake(pair.bodies[1 - side]);
            }
        });
    }

    /// Wakes a body and all that may depend on it.
    pub(crate) fn wake_around(&mut self, body: u32) {
        self.wake_neighbors(body, |_| true);
        self.for_each_joint(body, |world, joint| world.wake(world.joints[joint].other(body)));
    }

    /// Wakes a collider's body and all that may lean on the collider.
    pub(crate) fn wake_at(&mut self, collider: u32) {
        self.wake_neighbors(self.colliders[collider].body, |other| other == collider);
    }

    /// Wakes the sleepers where a solid static or kinematic collider has appeared. Until the first
    /// step the world is being put together, and what was made asleep stays so.
    pub(crate) fn wake_under(&mut self, collider: u32) {
        if self.dt == 0.0
            || self.bodies.nodes[self.colliders[collider].body].is_dynamic()
            || self.colliders[collider].is_sensor()
        {
            return;
        }
        let mut sleepers = std::mem::take(&mut self.islands.stack);
        self.broad.overlap(self.settings.level, &[Layer::Asleep], self.broad.bounds(collider), &mut |other| {
            if self.may_meet([collider, other]) {
                sleepers.push(self.colliders[other].body);
            }
        });
        sleepers.sort_unstable();
        sleepers.drain(..).for_each(|body| self.wake(body));
        self.islands.stack = sleepers;
    }

    fn sleep_island(&mut self, island: u32) {
        self.for_each_member(island, |world, body| {
            let bodies = &mut world.bodies;
            bodies.nodes[body].state = State::Asleep;
            (bodies.velocities[body], bodies.previous[body], bodies.moves[body]) =
                (Twist::ZERO, Twist::ZERO, Twist::ZERO);
            world.for_each_collider(body, |world, collider| world.broad.move_to(collider, Layer::Asleep));
            world.for_each_edge(body, |world, index, side| {
                let pair = &world.pairs.list[index];
                // Sensor pairs go idle by themselves, once they have seen where the body stopped.
                if matches!(pair.place, Place::Apart(_) | Place::Family(_))
                    && !world.bodies.nodes[pair.bodies[1 - side]].is_moving()
                {
                    world.idle_pair(index);
                }
            });
        });
        self.move_island(island, NONE);
    }

    pub(crate) fn force_sleep(&mut self, body: u32) {
        self.split_island(self.bodies.nodes[body].island, &mut Vec::new());
        if self.settings.sleep && !self.is_kept_awake(self.bodies.nodes[body].island) {
            self.sleep_island(self.bodies.nodes[body].island);
        }
    }

    /// Whether something moves an island, however slowly: a driven body, a motor or a conveyor.
    fn is_kept_awake(&self, island: u32) -> bool {
        self.members_of(island).any(|body| {
            self.bodies.extents[body].sleep_speed < 0.0
                || self.linked_to(body).any(|other| self.bodies.nodes[other].state == State::Driven)
                || self.bodies.data[body].joints.iter().any(|&joint| self.is_motor_turning(joint))
                || self.edges_of(body).any(|(pair, _)| self.conveys(pair, body))
        })
    }

    /// Whether a contact is on a conveyor that takes a body along.
    fn conveys(&self, pair: u32, body: u32) -> bool {
        let Place::Solving { batch, set, index } = self.pairs.list[pair].place else { return false };
        let blocks = &self.islands.batches[batch as usize].sets()[usize::from(set)].contacts.blocks;
        let (block, lane) = (&blocks[index as usize / LANES], index as usize);
        let belt = block.surface.conveyor_speed[lane].abs();
        belt > 0.0 && block.forces.touching[lane] > 0.0 && self.bodies.velocities[body].linear.length() > 0.1 * belt
    }

    /// Puts to sleep the islands whose bodies have all rested long enough.
    pub(super) fn put_islands_to_sleep(&mut self) {
        let mut chosen = std::mem::take(&mut self.islands.chosen);
        // An impact since the solve may have woken a body that was drowsy then.
        for body in self.solver.reports.drowsy.drain(..).filter(|&body| self.bodies.moves[body].extra > 0.0) {
            let index = self.bodies.nodes[body].island;
            self.islands.list[index].drowsy += 1;
            if self.islands.list[index].drowsy == 1 {
                chosen.push(index);
            }
        }
        let candidates = chosen.len();
        for i in 0..candidates {
            let island = &mut self.islands.list[chosen[i]];
            let all = std::mem::take(&mut island.drowsy) == island.len;
            island.restless = (island.restless + 1) % SPLIT_PATIENCE;
            if all || island.restless == 0 {
                let start = chosen.len();
                self.split_island(chosen[i], &mut chosen);
                // The parts of a restless island that are at rest will be found in the next step.
                if !all {
                    chosen.truncate(start);
                }
            }
        }
        for island in chosen.drain(..).skip(candidates) {
            if self.is_kept_awake(island) {
                self.for_each_member(island, Self::wake);
            } else {
                self.sleep_island(island);
            }
        }
        self.islands.chosen = chosen;
    }
}
