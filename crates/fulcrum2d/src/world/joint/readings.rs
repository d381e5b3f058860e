//! How fast a joint moves, how hard its motor works, and how well it holds.

use crate::base::each::Each;
use crate::model::joint::{Freedom, JointKind, JointRows, Kernel, MOTOR};
use crate::world::{Body, Joint};

/// How far a value lies outside a freedom's limits.
fn excess(freedom: Freedom, value: f32) -> f32 {
    (freedom.lower - value).max(value - freedom.upper).max(0.0)
}

impl<'w> Joint<'w> {
    fn ends(self) -> [Body<'w>; 2] {
        self.data().bodies.each(|index| Body { world: self.world, index })
    }

    fn rows(self) -> Option<JointRows> {
        self.world.model.joint_rows(self.data())
    }

    /// The rate at which its [angle](Joint::angle) grows, in rad/s.
    pub fn spin(self) -> f32 {
        let [a, b] = self.ends();
        b.spin() - a.spin()
    }

    /// The rate at which its [translation](Joint::translation) grows if it slides along an axis, and otherwise its
    /// [length](Joint::length), in units/s.
    pub fn speed(self) -> f32 {
        let ([a, b], [from, to]) = (self.ends(), self.anchors());
        match self.rows().map(|rows| rows.kernel) {
            // The axis turns with the first body, so that body's velocity counts where the second anchor is.
            Some(Kernel::Slider | Kernel::Slot) => self.axis().dot(b.velocity_at(to) - a.velocity_at(to)),
            _ => (to - from).normalize_or_zero().dot(b.velocity_at(to) - a.velocity_at(from)),
        }
    }

    /// The torque or force of its [motor](crate::Motor) on the second body as the last step ended, in kg·units²/s² or
    /// kg·units/s². Zero if it has none.
    pub fn motor_effort(self) -> f32 {
        let state = self.world.graph.joint_state(self.index);
        match self.rows().filter(|rows| rows.kernel != Kernel::Servo && state.substep > 0.0) {
            Some(rows) if rows.turning.features & MOTOR != 0 => state.turning.motor / state.substep,
            Some(rows) if rows.sliding.features & MOTOR != 0 => state.sliding.motor / state.substep,
            _ => 0.0,
        }
    }

    /// How far its second anchor is from anywhere that the joint and its limits allow, or from where it is driven to.
    pub fn linear_error(self) -> f32 {
        let (model, [first, second]) = (&self.world.model, self.anchors());
        let Some(JointRows { kernel, sliding, .. }) = self.rows() else { return self.linkage_errors()[0] };
        match kernel {
            _ if matches!(self.kind(), JointKind::Friction(_)) => 0.0,
            Kernel::Hinge | Kernel::Weld => first.distance(second),
            Kernel::Servo => self.ends()[0].world_point(model.aim_of(self.data())).distance(second),
            Kernel::Slider | Kernel::Slot => {
                libm::hypotf(self.axis().perp_dot(second - first), excess(sliding, self.translation()))
            }
            Kernel::Distance => excess(sliding, self.length()),
        }
    }

    /// The same for its angle, in radians.
    pub fn angular_error(self) -> f32 {
        match (self.kind(), self.rows()) {
            (JointKind::Weld(_) | JointKind::Prismatic(_), _) => self.angle().abs(),
            (JointKind::MotorJoint(motor), _) => (self.angle() - motor.angle).abs(),
            (_, Some(rows)) => excess(rows.turning, self.angle()),
            (_, None) => self.linkage_errors()[1],
        }
    }

    /// The linear and the angular error of a pulley or a gear. A gear's is in the units of its first joint.
    fn linkage_errors(self) -> [f32; 2] {
        let model = &self.world.model;
        let error = self.world.graph.linkage_error(model, self.index).unwrap_or(0.0);
        match self.kind() {
            JointKind::Gear(gear) if matches!(model.joints[gear.joints[0].0.index].kind, JointKind::Revolute(_)) => {
                [0.0, error.abs()]
            }
            JointKind::Gear(_) => [error.abs(), 0.0],
            _ => [error.max(0.0), 0.0],
        }
    }
}
