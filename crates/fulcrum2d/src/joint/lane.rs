//! A joint as the wide kernels hold it.

use super::freedom::{Efforts, Freedom};
use super::{Distance, JointData, Kernel, Weld};
use crate::math::{Twist, rotation_of};
use crate::wide::{Real, Vector, atan2, lane_record, sin_cos};
use crate::{JointKind, Motor, Vec2, World};

lane_record! {
    /// What a joint carries from step to step.
    struct Memory / MemoryBlock {
        /// The impulse in the directions that the kernel fixes: see [`Kernel`].
        impulse: Vec2,
        /// The mean force and torque on the second body. During a step, the impulses so far.
        load: Twist,
        /// The joint's angle with its whole turns, at the start of the step.
        angle: f32,
        /// The substep that the impulses are for; zero if there are none yet.
        substep: f32,
        /// The impulse that keeps a weld from turning.
        weld_impulse: f32,
        turning: Efforts,
        sliding: Efforts,
    }
}

lane_record! {
    /// What every pass reads comes first.
    struct JointLane / JointBlock {
        /// The features of the two freedoms. During a step the first lane has those of all eight.
        features: [u32; 2],
        /// During a step, the first lane has a bit for each that is lent to the direct solve.
        lent: u32,
        seats: [u32; 2],
        /// Each body's inverse mass and inverse inertia.
        yields: [Vec2; 2],
        /// From each center to its anchor, and from the first center to the second, at the start of the step.
        arms: [Vec2; 2],
        between: Vec2,
        /// Where the force acts, as a share of the way from the first anchor to the second.
        share: f32,
        /// The impulse that the joint gave the bodies in this substep; after a relax, what is missing
        /// from it now that they have moved. `angular` is on the second body and `extra` on the first.
        applied: Twist,
        memory: Memory,

        joint: u32,
        bodies: [u32; 2],
        /// The seat, for this step, of a body that is a guest in the batch; otherwise zero.
        guest_seats: [u32; 2],
        /// Relative to the centers, in the bodies' frames.
        anchors: [Vec2; 2],
        /// The reference angle as a rotation.
        reference: Vec2,
        /// The force and the torque that break it.
        strength: Vec2,
        /// After a step, the first lane has a bit for each that was overloaded, and the second for each that is strained.
        alerts: u32,
        local_axis: Vec2,
        axis: Vec2,
        turning: Freedom,
        sliding: Freedom,
    }
}

/// The angle nearest to `guess` that has this rotation.
#[inline(always)]
pub(super) fn unwound<R: Real>(guess: R, rotation: R::Vec) -> R {
    guess + atan2::<R>(sin_cos(guess).unrotate(rotation))
}

/// Where between two anchors their force should act.
///
/// It must be at one point for both bodies, or the two ends of a joint that is open would make a couple, and change the
/// angular momentum. The body that swings on the longer arm hardly notices the shift, so the point is at the other's anchor:
/// the pivot of a pendulum, or the center of a wheel.
fn share_of(arms: [Vec2; 2], yields: [Vec2; 2]) -> f32 {
    let [a, b] = [0, 1].map(|i| arms[i].length_squared() * yields[i].y + 0.01 * yields[1 - i].x);
    a * (a + b).inverse()
}

impl Memory {
    /// What is still true after the joint's settings change.
    pub fn kept_for(self, kind: &JointKind) -> Self {
        // A weld changes kernel with its springs.
        if matches!(kind, JointKind::Weld(_)) { Self { angle: self.angle, ..Self::default() } } else { self }
    }
}

impl Distance {
    pub(super) fn is_rod(&self) -> bool {
        self.limits.is_none() && self.motor.is_none() && self.spring.is_none()
    }
}

impl World {
    /// The kernel that solves a joint and its turning and sliding freedoms; `None` for a linkage.
    fn freedoms_of(&self, joint: &JointData) -> Option<(Kernel, Freedom, Freedom)> {
        let free = Freedom::new(None, None, None, 0.0);
        let servo = |max_effort: f32, response: f32, rest: f32| Freedom {
            response,
            ..Freedom::new(None, Some(Motor { speed: 0.0, max_effort }), None, rest)
        };
        let pull = |spring, max_effort: f32| Freedom {
            max_effort,
            response: f32::MAX,
            ..Freedom::new(None, None, spring, 0.0)
        };
        Some(match joint.kind {
            JointKind::Revolute(k) => (Kernel::Hinge, Freedom::new(k.limits, k.motor, k.spring, k.rest), free),
            JointKind::Prismatic(k) => (Kernel::Slider, free, Freedom::new(k.limits, k.motor, k.spring, k.rest)),
            JointKind::PinSlot(k) => (Kernel::Slot, free, Freedom::new(k.limits, k.motor, k.spring, k.rest)),
            JointKind::Wheel(k) => {
                (Kernel::Slot, Freedom::new(None, k.motor, None, 0.0), Freedom::new(k.limits, None, k.spring, k.rest))
            }
            JointKind::Distance(k) => {
                let length = k.length.unwrap_or(0.0);
                // A rope's lower limit of zero is no limit: the anchors may pass each other.
                let limits = if k.is_rod() {
                    Some([length; 2])
                } else {
                    k.limits.map(|[low, high]| [if low > 0.0 { low } else { -crate::error::LARGEST }, high])
                };
                (Kernel::Tether, free, Freedom::new(limits, k.motor, k.spring, length))
            }
            JointKind::Weld(Weld { spring: None, linear_spring: None }) => (Kernel::Weld, free, free),
            JointKind::Weld(Weld { spring, linear_spring: None }) => {
                (Kernel::Hinge, Freedom::new(None, None, spring, 0.0), free)
            }
            JointKind::Weld(k) => (
                Kernel::Servo,
                Freedom::new(k.spring.is_none().then_some([0.0; 2]), None, k.spring, 0.0),
                pull(k.linear_spring, f32::MAX),
            ),
            JointKind::MotorJoint(k) => {
                (Kernel::Servo, servo(k.max_torque, k.response, k.angle), servo(k.max_force, k.response, 0.0))
            }
            JointKind::Friction(k) => (Kernel::Servo, servo(k.max_torque, 0.0, 0.0), servo(k.max_force, 0.0, 0.0)),
            JointKind::Drag(k) => {
                let mass = self.bodies.data[joint.bodies[1]].mass.mass;
                (Kernel::Servo, free, pull(k.spring, k.max_force.unwrap_or(1000.0 * self.settings.unit * mass)))
            }
            JointKind::Pulley(_) | JointKind::Gear(_) => return None,
        })
    }

    pub(super) fn lane_of(&self, index: u32) -> Option<(Kernel, JointLane)> {
        let joint = &self.joints[index];
        let (kernel, turning, sliding) = self.freedoms_of(joint)?;
        let mut anchors = joint.mounting.anchors;
        match joint.kind {
            JointKind::MotorJoint(motor) => anchors[0] += motor.offset,
            JointKind::Drag(drag) => anchors[0] = self.bodies.frame(joint.bodies[0]).unapply(drag.target),
            _ => {}
        }
        let anchors = [0, 1].map(|i| anchors[i] - self.bodies.local_center(joint.bodies[i]));
        let yields = joint.bodies.map(|body| self.bodies.inertias[body].yields());
        let lane = JointLane {
            yields,
            share: if matches!(kernel, Kernel::Hinge | Kernel::Weld) { share_of(anchors, yields) } else { 1.0 },
            memory: Memory {
                turning: joint.memory.turning.kept_for(&turning),
                sliding: joint.memory.sliding.kept_for(&sliding),
                ..joint.memory
            },
            joint: index,
            bodies: joint.bodies,
            anchors,
            reference: rotation_of(joint.mounting.reference_angle.into()),
            strength: Vec2::new(joint.break_force, joint.break_torque),
            local_axis: joint.mounting.axis,
            turning,
            sliding,
            ..JointLane::default()
        };
        Some((kernel, lane))
    }
}
