//! Keeping the poses of a run, without changing what its joints mean.

use glam::Vec2;

use super::{EntityRef, Scene};
use crate::tree::Frame;
use crate::{Entity, Joint, JointKind, Transform};

/// A joint's length or anchor that differs by less than this many meters is the same, and so is an angle in degrees.
const SAME_LENGTH: f32 = 1e-3;
const SAME_ANGLE: f32 = 0.05;

impl EntityRef<'_> {
    /// The joint at a place in its list, with a value for each key that would follow from where things are now.
    #[doc(hidden)]
    pub fn spelled_out_joint(self, index: usize) -> Option<Joint> {
        let (scene, mut joint) = (self.scene, self.def().joints.get(index)?.clone());
        let [this, there] = self.joint_anchors(index)?;
        let other =
            joint.to.as_ref().and_then(|id| scene.find(id)).map_or(Frame::IDENTITY, |to| scene.frame(&scene.tree[to]));
        let (own, to_other) = (scene.frame(self.node), other.affine());
        let sense = own.affine().matrix2.determinant().signum();
        joint.to_anchor.get_or_insert(to_other.inverse().transform_point2(there).into());
        joint.reference_angle.get_or_insert(sense * (own.degrees - other.degrees) as f32 + 0.0);
        match &mut joint.kind {
            JointKind::Distance(rod) => {
                rod.length.get_or_insert(this.distance(there) / to_other.matrix2.determinant().abs().sqrt());
            }
            JointKind::Pulley(pulley) => {
                pulley.length.get_or_insert(
                    there.distance(pulley.to_ground.into()) + pulley.ratio * this.distance(pulley.ground.into()),
                );
            }
            JointKind::Drag(drag) => _ = drag.target.get_or_insert(this.into()),
            _ => {}
        }
        Some(joint)
    }
}

/// Gives `joint` each value of `before` that it needs and would not have `now`.
fn pin(joint: &mut Joint, before: &Joint, now: &Joint, meter: f32) {
    let point = |own: &mut Option<[f32; 2]>, old: Option<[f32; 2]>, new: Option<[f32; 2]>| {
        if old.zip(new).is_some_and(|(old, new)| Vec2::from(old).distance(new.into()) > SAME_LENGTH * meter) {
            *own = old;
        }
    };
    let number = |own: &mut Option<f32>, old: Option<f32>, new: Option<f32>, slack: f32| {
        if old.zip(new).is_some_and(|(old, new)| (old - new).abs() > slack) {
            *own = old;
        }
    };
    let (holds_point, holds_angle) = match (&mut joint.kind, &before.kind, &now.kind) {
        (JointKind::Distance(own), JointKind::Distance(old), JointKind::Distance(new)) => {
            return number(&mut own.length, old.length, new.length, SAME_LENGTH * meter);
        }
        (JointKind::Pulley(own), JointKind::Pulley(old), JointKind::Pulley(new)) => {
            return number(&mut own.length, old.length, new.length, SAME_LENGTH * meter);
        }
        (JointKind::Drag(own), JointKind::Drag(old), JointKind::Drag(new)) => {
            return point(&mut own.target, old.target, new.target);
        }
        (JointKind::Revolute(hinge), ..) => (true, hinge.limits.is_some() || hinge.spring.is_some()),
        (JointKind::Prismatic(_) | JointKind::Weld(_) | JointKind::Motor(_), ..) => (true, true),
        (JointKind::PinSlot(_) | JointKind::Wheel(_), ..) => (true, false),
        _ => (false, false),
    };
    if holds_point {
        point(&mut joint.to_anchor, before.to_anchor, now.to_anchor);
    }
    if holds_angle {
        number(&mut joint.reference_angle, before.reference_angle, now.reference_angle, SAME_ANGLE);
    }
}

impl Scene {
    /// Stops, but leaves each body that was there before play where it is now. Returns the transforms that this replaced.
    ///
    /// Joints keep their meaning: an anchor, a zero or a length that followed from the old poses is written into its key.
    pub fn stop_keeping_poses(&mut self) -> Vec<(Entity, Transform)> {
        let Some(run) = &self.run else { return Vec::new() };
        let before = &run.edited.tree;
        let bodies =
            before.walk(&before.top).filter(|node| node.is_body()).filter_map(|node| self.tree.get(node.entity));
        let poses: Vec<(Entity, Frame)> =
            bodies.filter(|node| self.is_simulated(node.entity)).map(|node| (node.entity, self.frame(node))).collect();
        self.stop();
        let spelled_out = |entity: EntityRef| {
            Vec::from_iter((0..entity.def().joints.len()).map(|index| entity.spelled_out_joint(index)))
        };
        let jointed = self.entities().filter(|entity| !entity.def().joints.is_empty());
        let joints: Vec<_> = jointed.map(|entity| (entity.handle(), spelled_out(entity))).collect();
        let mut replaced = Vec::new();
        for (entity, frame) in poses {
            let node = &self.tree[entity];
            let old = node.def.transform.clone();
            if !self.frame(node).is_at(frame) {
                self.set_pose(entity, frame.position.as_vec2(), frame.degrees as f32)
                    .expect("a stopped scene takes any pose");
                replaced.push((entity, old));
            }
        }
        for (entity, before) in joints {
            let (now, meter) = (spelled_out(self.at(&self.tree[entity])), self.units_per_meter());
            let pinned = self.edit(entity, |def| {
                for (joint, (before, now)) in def.joints.iter_mut().zip(before.iter().zip(&now)) {
                    before.iter().zip(now).for_each(|(before, now)| pin(joint, before, now, meter));
                }
            });
            pinned.expect("a stopped scene takes any joint");
        }
        replaced
    }
}
