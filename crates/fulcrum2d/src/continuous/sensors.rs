//! Sensors, which are judged after all else, on the paths that bodies really took.

use super::sweep::{Encounter, Path};
use crate::collider::Traits;
use crate::shape::Depth;
use crate::wide::Real;
use crate::{Vec2, World};

/// Samples after which a body that is still grazing a sensor is taken to have missed it.
const MAX_SAMPLES: usize = 64;

impl Encounter<'_> {
    /// The gap between the colliders at the end of the step, or less if it is wide.
    fn final_gap(&self) -> f32 {
        let (relative, range) = (self.relative_at(self.world.dt), 4.0 * self.world.settings.margin);
        if !self.traits().contains(Traits::COMPOUND) {
            return self.meeting([0, 0], &relative).collide().gap;
        }
        let ([a, b], mut least) = (self.colliders.map(|collider| &self.world.colliders[collider].shape), range);
        a.near_parts(b, Depth::Solid, relative.frame(self.origins()), Vec2::ZERO, range, |parts| {
            if least >= -range {
                least = least.at_most(self.meeting(parts, &relative).collide().gap);
            }
        });
        least
    }

    /// Whether the colliders overlap at any time between two others.
    fn crosses(&self, from: f32, until: f32) -> bool {
        let (start, mut crossed) = (self.relative_at(from), false);
        self.for_each_near(Depth::Solid, &start, until - from, |parts| {
            let mut time = from;
            for _ in 0..MAX_SAMPLES {
                if crossed || time > until {
                    return;
                }
                let relative = self.relative_at(time);
                let patch = self.meeting(parts, &relative).collide();
                crossed = patch.gap < 0.0;
                time += relative.safe_time(
                    patch.normal,
                    patch.gap.floored(0.0) + 0.2 * self.world.settings.slop,
                    self.swings(),
                    until - time,
                );
            }
        });
        crossed
    }
}

impl World {
    /// The stretches of a body's way through this step: when each begins and ends, and its path.
    fn legs_of(&self, body: u32) -> impl Iterator<Item = (f32, f32, Path)> + '_ {
        let legs = &self.continuous.legs;
        let ended = &legs[legs.partition_point(|leg| leg.body < body)..legs.partition_point(|leg| leg.body <= body)];
        let last = (ended.last().map_or(0.0, |leg| leg.until), self.dt, self.path_of(body));
        ended.iter().map(|leg| (leg.from, leg.until, leg.path)).chain([last])
    }

    /// A bound on how far any point of a body's outline moved in this step.
    fn distance_moved(&self, body: u32) -> f32 {
        let swing = self.bodies.extents[body].swing;
        self.legs_of(body)
            .map(|(from, until, path)| {
                (path.velocity.linear.length() + path.velocity.angular.abs() * swing) * (until - from)
            })
            .sum()
    }

    fn passed_through(&self, encounter: Encounter<'_>) -> bool {
        self.legs_of(encounter.bodies[0]).any(|a| {
            self.legs_of(encounter.bodies[1]).any(|b| {
                let (from, until) = (a.0.at_least(b.0), a.1.at_most(b.1));
                from < until && Encounter { paths: [a.2, b.2], ..encounter }.crosses(from, until)
            })
        })
    }

    pub(crate) fn update_sensors(&mut self) {
        if self.continuous.sensors == 0 {
            return;
        }
        // Bodies that left their predicted paths may have reached sensors that they had no pair with.
        self.find_pairs();
        self.trace_bounces();

        // Going backward, a pair that leaves the list is replaced by one that is done.
        for at in (0..self.pairs.sensing.len()).rev() {
            let sensing = self.pairs.sensing[at];
            let pair = self.pairs.list[sensing.pair];
            let moved = self.distance_moved(pair.bodies[0]) + self.distance_moved(pair.bodies[1]);
            let mut slack = sensing.slack - moved;
            if slack < 0.0 {
                let encounter = self.encounter_at(pair.colliders, self.dt);
                let gap = encounter.final_gap();
                let fast = gap >= 0.0 && moved > gap && !encounter.traits().contains(Traits::DISCRETE);
                if fast && !pair.is_sensing() && self.passed_through(encounter) {
                    self.announce_as(sensing.pair, true);
                }
                self.announce_as(sensing.pair, gap < 0.0);
                slack = gap.abs();
                if gap > 0.0 && !self.broad.bounds(pair.colliders[0]).overlaps(self.broad.bounds(pair.colliders[1])) {
                    self.destroy_pair(sensing.pair);
                    continue;
                }
            }
            self.pairs.sensing[at].slack = slack;
            if !pair.bodies.iter().any(|&body| self.bodies.nodes[body].is_moving()) {
                self.idle_pair(sensing.pair);
            }
        }
    }
}
