//! Seating the bodies that stuck in this step on their targets.
//!
//! Until the step ends, a new weld between dynamic bodies does nothing: each later impact moves one of them alone. So at
//! the end they pool their momentum, and each rider is put back where it struck.

use std::cmp::Reverse;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::impulse::{Colliding, Composite, to_twist, to_vector};
use super::mobility::Mounts;
use crate::base::each::Each;
use crate::base::math::Pose;
use crate::base::twist::Twist;
use crate::model::Model;

#[derive(Clone, Copy)]
struct Rider {
    body: u32,
    target: u32,
    /// Its pose on the target.
    pose: Pose,
    /// How many stuck before it.
    order: usize,
}

/// The bodies that have stuck in this step.
#[derive(Default)]
pub(super) struct Seating {
    riders: Vec<Rider>,
    /// Disjoint sets of the bodies that this step's welds have joined. A set's root has no entry.
    parents: FxHashMap<u32, u32>,
}

impl Seating {
    /// Whether two bodies are in one piece already. They can meet only because its parts have drifted, and a weld
    /// between them would make a ring that cannot close.
    pub fn are_joined(&mut self, [a, b]: [u32; 2]) -> bool {
        self.root_of(a) == self.root_of(b)
    }

    /// Notes that a body has stuck at some pose on a target, to which it was not [joined](Self::are_joined).
    pub fn add(&mut self, body: u32, target: u32, pose: Pose) {
        let [child, parent] = [body, target].each(|body| self.root_of(body));
        self.parents.insert(child, parent);
        self.riders.push(Rider { body, target, pose, order: self.riders.len() });
    }

    fn root_of(&mut self, mut body: u32) -> u32 {
        while let Some(&parent) = self.parents.get(&body) {
            let above = self.parents.get(&parent).copied().unwrap_or(parent);
            self.parents.insert(body, above);
            body = above;
        }
        body
    }

    /// Seats every rider that still holds, and forgets them all.
    pub fn finish(&mut self, model: &mut Model, mounts: &mut Mounts) {
        let riders = &mut self.riders;
        // One that was knocked loose may have stuck again, and then its last weld is the one that holds.
        riders.sort_unstable_by_key(|rider| (rider.body, Reverse(rider.order)));
        riders.dedup_by_key(|rider| rider.body);
        riders.retain(|rider| model.stuck_by(rider.body).is_some());
        refer_to_roots(riders);
        riders.sort_unstable_by_key(|rider| (rider.target, rider.body));
        riders.chunk_by(|a, b| a.target == b.target).for_each(|riders| seat(model, mounts, riders));
        riders.clear();
        self.parents.clear();
    }
}

/// Where riders have stuck to riders, refers each to the body at the end of its chain. They must be in order of body.
/// This is pointer jumping, so it takes O(log n) rounds.
fn refer_to_roots(riders: &mut [Rider]) {
    let mut again = true;
    while std::mem::take(&mut again) {
        for i in 0..riders.len() {
            if let Ok(next) = riders.binary_search_by_key(&riders[i].target, |rider| rider.body) {
                let Rider { target, pose, .. } = riders[next];
                (riders[i].target, riders[i].pose, again) = (target, pose.compose(riders[i].pose), true);
            }
        }
    }
}

/// Places the riders of one target, and has them all meet it in one plastic impact.
fn seat(model: &mut Model, mounts: &mut Mounts, riders: &[Rider]) {
    let target = riders[0].target;
    let pose = model.bodies.poses[target];
    riders.iter().for_each(|rider| model.bodies.poses[rider.body] = pose.compose(rider.pose));
    if model.bodies.is_dynamic(target) {
        let part = |rider: &Rider| {
            (rider.body, model.bodies.poses[rider.body].position, model.bodies.velocities[rider.body].plain())
        };
        let ((_, place, twist), own) = (part(&riders[0]), model.bodies.velocities[target]);
        let load = Composite::of(model, (place, twist.linear), riders.iter().map(part));
        let mut both = Colliding::new(
            [to_vector(own), to_vector(load.velocity)],
            [mounts.mobility_of(model, target), load.mobility],
        );
        both.join([load.center - pose.position, Vec2::ZERO]);
        model.bodies.velocities[target] = to_twist(both.velocities[0]);
    }
    let bodies = &mut model.bodies;
    let velocity = bodies.velocities[target];
    for &Rider { body, .. } in riders {
        let turns = bodies.inertias[body].inverse_inertia > 0.0;
        let spin = if turns { velocity.angular } else { bodies.velocities[body].angular };
        bodies.velocities[body] = Twist::new(velocity.at(bodies.poses[body].position - pose.position), spin);
    }
}
