//! Welding a sticky body to what it hits, and knocking it loose again.

use super::Blow;
use super::impulse::Colliding;
use crate::math::{Twist, angle_of};
use crate::wide::Real;
use crate::{JointDef, Sticky, Stuck, Weld, World};

impl World {
    /// The weld that a body is stuck by.
    fn stuck_by(&self, body: u32) -> Option<u32> {
        self.bodies.data[body]
            .joints
            .iter()
            .copied()
            .find(|&joint| self.joints[joint].stuck && self.joints[joint].bodies[1] == body)
    }

    /// If an impact of two colliders could stick: the side that would stick to the other, and how.
    pub(crate) fn sticking(&self, colliders: [u32; 2]) -> Option<(usize, Sticky)> {
        [1, 0].into_iter().find_map(|side| {
            let (this, other) = (&self.colliders[colliders[side]], &self.colliders[colliders[1 - side]]);
            let sticky = this.sticky().filter(|sticky| {
                sticky.mask & other.filter.category != 0 && (sticky.to_sticky || other.sticky().is_none())
            })?;
            let rider = if self.bodies.nodes[this.body].is_dynamic() { side } else { 1 - side };
            self.stuck_by(self.colliders[colliders[rider]].body).is_none().then_some((rider, sticky))
        })
    }

    /// Welds the bodies of an impact if it sticks, and returns how they move then. `moving` is how
    /// they moved before it. The blow's impulses become those of the weld.
    pub(super) fn try_to_stick(
        &mut self,
        colliders: [u32; 2],
        mut moving: Colliding,
        blow: &mut Blow,
    ) -> Option<Colliding> {
        let (rider, sticky) = self.sticking(colliders).filter(|_| blow.speed > 0.0)?;
        let impulse = moving.join(blow.poses.map(|pose| blow.point - pose.position));
        if impulse.length() < sticky.impulse {
            return None;
        }
        let [target, body] = [1 - rider, rider].map(|side| self.colliders[colliders[side]].body);
        // The weld is at the rider's center, where its own weight has no lever.
        let on_target = blow.poses[1 - rider].relative(blow.poses[rider]);
        let mut def = JointDef::new(self.bodies.id(target), self.bodies.id(body), Weld::default())
            .local_anchors(on_target.position + self.bodies.local_center(target), self.bodies.local_center(body))
            .reference_angle(angle_of(on_target.rotation));
        if let Some(impulse) = sticky.release_impulse {
            def = def.break_force((impulse / self.dt).capped(f32::MAX));
        }
        let joint = self.create_joint(def).ok()?;
        self.joints[joint.0.index].stuck = true;
        self.continuous.riders.push((body, target, on_target));
        blow.impulses = [impulse.dot(blow.normal), impulse.dot(blow.normal.perp())];
        let stuck = Stuck {
            joint,
            body: self.bodies.id(body),
            target: self.bodies.id(target),
            hit: self.hit_of(colliders, blow),
        };
        self.upcoming.stuck.push(stuck);
        Some(moving)
    }

    /// Frees those of two bodies that an impulse is enough to knock loose. Returns whether any was.
    pub(super) fn knock_loose(&mut self, bodies: [u32; 2], impulse: f32) -> bool {
        let welds =
            bodies.map(|body| self.stuck_by(body).filter(|&joint| impulse / self.dt > self.joints[joint].break_force));
        welds.into_iter().flatten().for_each(|joint| self.break_joint(joint));
        welds != [None; 2]
    }

    /// Puts each body that stuck in this step exactly where it struck its target, and moving with
    /// it, whatever else has struck either since.
    pub(super) fn seat_riders(&mut self) {
        for i in 0..self.continuous.riders.len() {
            let (body, target, on_target) = self.continuous.riders[i];
            if self.stuck_by(body).is_some() {
                let bodies = &mut self.bodies;
                bodies.poses[body] = bodies.poses[target].compose(on_target);
                let (velocity, arm) =
                    (bodies.velocities[target], bodies.poses[body].position - bodies.poses[target].position);
                let spin = if bodies.inertias[body].inverse_inertia > 0.0 {
                    velocity.angular
                } else {
                    bodies.velocities[body].angular
                };
                bodies.velocities[body] = Twist::new(velocity.at(arm), spin);
            }
        }
        self.continuous.riders.clear();
    }
}
