//! What keeps a body from moving freely: fixed axes and a top speed.
//!
//! A body that is fixed along x or y has a *lock*: a joint that users never see, from [`NOBODY`] to its center of mass.
//! It is a pin in a slot for one axis, and a hinge for both. So the passes, the direct solve, bounces and sweeps all
//! respect it with no code of their own, and bodies that have none pay nothing.

use glam::{BVec2, Vec2};

use crate::base::twist::Twist;
use crate::model::Model;
use crate::model::body::NOBODY;
use crate::model::joint::{JointData, JointKind, Mounting, PinSlot, Revolute};

impl JointData {
    /// The lock of a body that is fixed along at least one axis. It is yet to be [mounted](Model::mount_lock).
    pub fn lock(body: u32, axes: BVec2) -> Self {
        Self {
            bodies: [NOBODY, body],
            kind: if axes.all() { Revolute::default().into() } else { PinSlot::default().into() },
            mounting: Mounting {
                anchors: [Vec2::ZERO; 2],
                axis: if axes.x { Vec2::Y } else { Vec2::X },
                reference_angle: 0.0,
            },
            collide_connected: true,
            break_force: f32::MAX,
            break_torque: f32::MAX,
            user_data: 0,
            enabled: true,
            idle: false,
            stuck: false,
            constant: 0.0,
        }
    }

    pub fn is_lock(&self) -> bool {
        self.bodies[0] == NOBODY
    }

    /// The axes that it fixes, if it is a lock.
    pub fn axes(&self) -> BVec2 {
        if matches!(self.kind, JointKind::Revolute(_)) { BVec2::TRUE } else { self.mounting.axis.cmpeq(Vec2::ZERO) }
    }
}

impl Model {
    #[inline]
    pub fn lock_of(&self, body: u32) -> Option<u32> {
        if self.bodies.joints.len(NOBODY) == 0 {
            return None;
        }
        self.bodies.partners_of(body).find(|&(_, other)| other == NOBODY).map(|(joint, _)| joint)
    }

    #[inline]
    pub fn fixed_axes(&self, body: u32) -> BVec2 {
        self.lock_of(body).map_or(BVec2::FALSE, |lock| self.joints[lock].axes())
    }

    /// Has a joint, if it is a lock, hold its body where that is now.
    pub fn mount_lock(&mut self, joint: u32) {
        if let data @ &mut JointData { bodies: [NOBODY, body], .. } = &mut self.joints[joint] {
            data.mounting.anchors = [self.bodies.poses[body].position, self.bodies.local_center(body)];
        }
    }

    /// As much of a velocity as a dynamic body may have.
    #[inline]
    pub fn permitted(&self, body: u32, velocity: Twist) -> Twist {
        let linear = Vec2::select(self.fixed_axes(body), Vec2::ZERO, velocity.linear);
        Twist::new(
            self.bodies.max_speeds.get(body).map_or(linear, |most| linear.clamp_length_max(most)),
            if self.bodies.data[body].fixed_rotation { 0.0 } else { velocity.angular },
        )
    }
}
