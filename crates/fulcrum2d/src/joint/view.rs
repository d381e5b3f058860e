//! Reading a joint.

use super::JointData;
use super::def::Given;
use super::lane::unwound;
use crate::math::rotation_of;
use crate::wide::Vector;
use crate::{BodyId, JointDef, JointId, JointKind, Vec2, World};

/// A joint, for reading. See [`World::joint`]; to change one, [`World::tune_joint`].
#[derive(Clone, Copy, Debug)]
pub struct Joint<'w> {
    pub(crate) world: &'w World,
    pub(crate) index: u32,
}

impl<'w> Joint<'w> {
    fn data(self) -> &'w JointData {
        &self.world.joints[self.index]
    }

    /// Its handle.
    pub fn id(self) -> JointId {
        JointId(self.world.joints.handle(self.index))
    }

    /// Its first body.
    pub fn body_a(self) -> BodyId {
        self.world.bodies.id(self.data().bodies[0])
    }

    /// Its second body.
    pub fn body_b(self) -> BodyId {
        self.world.bodies.id(self.data().bodies[1])
    }

    /// Its kind and settings.
    pub fn kind(self) -> JointKind {
        self.data().kind
    }

    /// Where the first and the second body's anchors are in the world.
    pub fn anchors(self) -> [Vec2; 2] {
        let data = self.data();
        let [a, b] = [0, 1].map(|i| self.world.bodies.frame(data.bodies[i]).apply(data.mounting.anchors[i]));
        [if let JointKind::Drag(drag) = data.kind { drag.target } else { a }, b]
    }

    /// Where the first and the second body's anchors are in those bodies' own frames.
    pub fn local_anchors(self) -> [Vec2; 2] {
        self.data().mounting.anchors
    }

    /// The direction along which it slides, if it does, in the first body's frame.
    pub fn local_axis(self) -> Vec2 {
        self.data().mounting.axis
    }

    /// The second body's angle less the first's at which its angle is zero, in radians.
    pub fn reference_angle(self) -> f32 {
        self.data().mounting.reference_angle
    }

    /// The world direction along which it slides, if it does.
    pub fn axis(self) -> Vec2 {
        self.world.bodies.poses[self.data().bodies[0]].rotation.rotate(self.data().mounting.axis)
    }

    /// The second body's angle relative to the first, less the reference angle, in radians.
    /// Whole turns count.
    pub fn angle(self) -> f32 {
        let [a, b] = self.data().bodies.map(|body| self.world.bodies.poses[body].rotation);
        let reference = rotation_of(self.data().mounting.reference_angle.into());
        unwound::<f32>(self.world.joint_memory(self.index).angle, reference.unrotate(a.unrotate(b)))
    }

    /// How far the second anchor is from the first along the axis.
    pub fn translation(self) -> f32 {
        let [a, b] = self.anchors();
        self.axis().dot(b - a)
    }

    /// The distance between the anchors.
    pub fn length(self) -> f32 {
        let [a, b] = self.anchors();
        a.distance(b)
    }

    /// Its mean force on the second body over the last step, in kg·units/s².
    pub fn force(self) -> Vec2 {
        self.world.joint_memory(self.index).load.linear
    }

    /// Its mean torque on the second body, about that body's anchor, in kg·units²/s².
    pub fn torque(self) -> f32 {
        self.world.joint_memory(self.index).load.angular
    }

    /// The value that you gave it.
    pub fn user_data(self) -> u64 {
        self.data().user_data
    }

    /// A description that would make this joint again.
    pub fn def(self) -> JointDef {
        let data = self.data();
        JointDef {
            bodies: [self.body_a(), self.body_b()],
            kind: data.kind,
            anchors: Given::Local(data.mounting.anchors),
            axis: Given::Local(data.mounting.axis),
            reference_angle: Some(data.mounting.reference_angle),
            collide_connected: data.collide_connected,
            break_force: data.break_force,
            break_torque: data.break_torque,
            user_data: data.user_data,
        }
    }
}
