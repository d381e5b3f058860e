//! Welding a sticky body to what it hits, and knocking it loose again.

use super::Resolver;
use super::impulse::Colliding;
use crate::base::arena::JointId;
use crate::base::each::Each;
use crate::base::math::angle_of;
use crate::base::wide::Real;
use crate::model::events::{Collision, Stuck};
use crate::model::joint::{JointData, JointDef, Weld};

impl Resolver<'_, '_> {
    /// Welds the bodies of an impact if it sticks, and returns how they move then. `moving` is how
    /// they moved before it. The collision's impulses become those of the weld.
    pub(super) fn try_to_stick(
        &mut self,
        colliders: [u32; 2],
        mut moving: Colliding,
        collision: &mut Collision,
    ) -> Option<Colliding> {
        let (rider, sticky) = self.edit.model.sticking(colliders).filter(|_| collision.speed > 0.0)?;
        let impulse = moving.join(collision.poses.each(|pose| collision.point - pose.position));
        if impulse.length() < sticky.impulse {
            return None;
        }
        let [target, body] = [1 - rider, rider].each(|side| self.edit.model.colliders[colliders[side]].body);
        if self.state.stuck.are_joined([target, body]) {
            return None;
        }
        // The weld is at the rider's center, where its own weight has no lever.
        let on_target = collision.poses[1 - rider].relative(collision.poses[rider]);
        let mut def =
            JointDef::new(self.edit.model.bodies.id(target), self.edit.model.bodies.id(body), Weld::default())
                .local_anchors(
                    on_target.position + self.edit.model.bodies.local_center(target),
                    self.edit.model.bodies.local_center(body),
                )
                .reference_angle(angle_of(on_target.rotation));
        if let Some(impulse) = sticky.release_impulse {
            def = def.break_force((impulse / self.edit.model.dt).capped(f32::MAX));
        }
        let index = self.edit.create_joint(&def).ok()?;
        self.edit.model.replace_joint(index, JointData { stuck: true, ..self.edit.model.joints[index] });
        let joint = JointId(self.edit.model.joints.handle(index));
        self.state.mounts.forget(body);
        self.state.stuck.add(body, target, on_target);
        collision.impulses = [impulse.dot(collision.normal), impulse.dot(collision.normal.perp())];
        let stuck = Stuck {
            joint,
            body: self.edit.model.bodies.id(body),
            target: self.edit.model.bodies.id(target),
            hit: self.edit.model.hit_of(colliders, collision),
        };
        self.edit.events.stuck.push(stuck);
        Some(moving)
    }

    /// Frees those of two bodies that an impulse is enough to knock loose. Returns whether any was.
    pub(super) fn knock_loose(&mut self, bodies: [u32; 2], impulse: f32) -> bool {
        let welds = bodies.each(|body| {
            self.edit
                .model
                .stuck_by(body)
                .filter(|&joint| impulse / self.edit.model.dt > self.edit.model.joints[joint].break_force)
        });
        for (body, weld) in bodies.into_iter().zip(welds) {
            if let Some(joint) = weld {
                self.edit.break_joint(joint);
                self.state.mounts.forget(body);
            }
        }
        welds != [None; 2]
    }
}
