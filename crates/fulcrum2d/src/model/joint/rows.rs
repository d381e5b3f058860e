//! The rows of each kind of joint. This is the one place that says what a kind does.
//!
//! A *row* is one scalar constraint: one row of the Jacobian. A [`Kernel`] fixes some directions of relative motion and
//! leaves at most two [`Freedom`]s, one turning and one sliding, each of which may add rows for a spring, a motor and
//! limits. The passes, the direct solve, bounces and sweeps all take a joint's rows from here.

use glam::Vec2;

use crate::base::error::LARGEST;
use crate::base::saved::stored;
use crate::base::twist::Twist;
use crate::base::wide::lane_record;
use crate::model::Model;
use crate::model::body::State;
use crate::model::joint::{Distance, JointData, JointKind, Motor, Spring, Weld};

/// What a kernel fixes, which is also the meaning of its `impulse`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kernel {
    /// The anchors, along x and y.
    Hinge,
    /// Those and the angle.
    Weld,
    /// The anchors across the axis, and the angle.
    Slider,
    /// The anchors across the axis.
    Slot,
    /// Nothing. Its sliding freedom runs between the anchors.
    Distance,
    /// Nothing. It pulls the anchors together, along x and y, as its sliding freedom says.
    Servo,
}

stored!(enum Kernel { 0 => Hinge, 1 => Weld, 2 => Slider, 3 => Slot, 4 => Distance, 5 => Servo });

pub(crate) const SPRING: u32 = 1;

pub(crate) const MOTOR: u32 = 2;

pub(crate) const LIMITS: u32 = 4;

lane_record! {
    /// A lane that lacks a feature has values that make it do nothing.
    struct Freedom / FreedomBlock {
        pub features: u32,
        pub lower: f32,
        pub upper: f32,
        /// The motor aims for `speed`, less `response` times the distance from `rest`.
        pub speed: f32,
        pub response: f32,
        pub max_effort: f32,
        pub rest: f32,
        pub hertz: f32,
        pub damping_ratio: f32,
    }
}

impl Freedom {
    /// Whether it is a spring with a greatest force, as a pointer's is. Only the passes solve those.
    pub fn is_bounded_spring(&self) -> bool {
        self.features & SPRING != 0 && self.max_effort < f32::MAX
    }

    pub fn new(limits: Option<[f32; 2]>, motor: Option<Motor>, spring: Option<Spring>, rest: f32) -> Self {
        let features = limits.map_or(0, |_| LIMITS) | motor.map_or(0, |_| MOTOR) | spring.map_or(0, |_| SPRING);
        let [lower, upper] = limits.unwrap_or([-1e3 * LARGEST, 1e3 * LARGEST]);
        let Motor { speed, max_effort } = motor.unwrap_or(Motor { speed: 0.0, max_effort: 0.0 });
        let Spring { hertz, damping_ratio } = spring.unwrap_or(Spring { hertz: 0.0, damping_ratio: 0.0 });
        Self { features, lower, upper, speed, response: 0.0, max_effort, rest, hertz, damping_ratio }
    }
}

impl Distance {
    pub(super) fn is_rod(&self) -> bool {
        self.limits.is_none() && self.motor.is_none() && self.spring.is_none()
    }
}

/// The rows of a joint that pushes its two bodies equally and oppositely.
pub(crate) struct JointRows {
    pub kernel: Kernel,
    pub turning: Freedom,
    pub sliding: Freedom,
}

impl Kernel {
    /// Whether it has a direction of sliding.
    #[inline(always)]
    pub fn has_axis(self) -> bool {
        matches!(self, Self::Slider | Self::Slot | Self::Distance)
    }
}

impl JointRows {
    /// Whether it has a motor or limits, along a direction that it otherwise leaves free to a rigid joint.
    fn is_driven_or_limited(&self) -> bool {
        matches!(self.kernel, Kernel::Hinge | Kernel::Slider | Kernel::Slot)
            && (self.turning.features | self.sliding.features) & (MOTOR | LIMITS) != 0
    }
}

impl Model {
    /// A joint's rows; `None` for a pulley or a gear, which is a *linkage* of one row over up to four bodies, and
    /// for a joint that holds nothing.
    #[inline]
    pub fn joint_rows(&self, joint: &JointData) -> Option<JointRows> {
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
        let (kernel, turning, sliding) = match joint.kind {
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
                    k.limits.map(|[low, high]| [if low > 0.0 { low } else { -crate::base::error::LARGEST }, high])
                };
                (Kernel::Distance, free, Freedom::new(limits, k.motor, k.spring, length))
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
            JointKind::Pulley(_) | JointKind::Gear(_) | JointKind::Ignore(_) => return None,
        };
        Some(JointRows { kernel, turning, sliding })
    }

    /// The point of the first body that a joint's rows measure from, in that body's frame.
    pub fn aim_of(&self, joint: &JointData) -> Vec2 {
        let anchor = joint.mounting.anchors[0];
        match joint.kind {
            JointKind::MotorJoint(motor) => anchor + motor.offset,
            JointKind::Drag(drag) => self.bodies.frame(joint.bodies[0]).unapply(drag.target),
            JointKind::Revolute(_)
            | JointKind::Prismatic(_)
            | JointKind::PinSlot(_)
            | JointKind::Wheel(_)
            | JointKind::Distance(_)
            | JointKind::Weld(_)
            | JointKind::Friction(_)
            | JointKind::Pulley(_)
            | JointKind::Gear(_)
            | JointKind::Ignore(_) => anchor,
        }
    }

    /// Whether a dynamic body has a joint that only the solver can answer for: one to another dynamic
    /// body, or one with a motor or limits.
    pub fn needs_solver(&self, body: u32) -> bool {
        let needs = |(joint, other): (u32, u32)| {
            self.bodies.is_dynamic(other)
                || self.joint_rows(&self.joints[joint]).is_some_and(|rows| rows.is_driven_or_limited())
        };
        self.is_jointed(body) && self.bodies.partners_of(body).any(needs)
    }

    /// Whether a hinge has a motor that would throw it past its limits, were they solved in turn with its pin.
    pub fn drives_at_a_stop(&self, joint: u32) -> bool {
        self.joint_rows(&self.joints[joint]).is_some_and(|JointRows { kernel, turning, .. }| {
            kernel == Kernel::Hinge && turning.features & LIMITS != 0 && turning.speed != 0.0
        })
    }

    /// A body's joints to static and kinematic bodies.
    pub fn mounts_of(&self, body: u32) -> impl Iterator<Item = u32> + '_ {
        let is_anchor = |other: u32| matches!(self.bodies.status[other].state, State::Still | State::Driven);
        self.bodies.partners_of(body).filter(move |&(_, other)| is_anchor(other)).map(|(joint, _)| joint)
    }

    /// Visits the directions in which its [mounts](Self::mounts_of) keep a dynamic body from moving.
    pub fn for_each_fixed_row(&self, body: u32, mounts: &[u32], mut visit: impl FnMut(Twist)) {
        for &index in mounts {
            let joint = &self.joints[index];
            let Some(JointRows { kernel, turning, sliding }) = self.joint_rows(joint) else { continue };
            let anchors = self.joint_anchors(index);
            // A slot pushes where the pin is.
            let slides = matches!(kernel, Kernel::Slider | Kernel::Slot);
            let arm = anchors[usize::from(slides || joint.bodies[1] == body)] - self.bodies.poses[body].position;
            let along = |direction: Vec2| Twist::new(direction, arm.perp_dot(direction));
            let (turn, across) = (Twist::TURN, along(self.joint_axis(index).perp()));
            let is_taut = || {
                matches!(joint.kind, JointKind::Distance(distance) if distance.is_rod())
                    || anchors[0].distance(anchors[1]) > sliding.upper - self.settings.slop
            };
            let rows: &[Twist] = match kernel {
                // An impact cannot see a limit coming, and would throw the body past it.
                Kernel::Hinge | Kernel::Slider if (turning.features | sliding.features) & LIMITS != 0 => {
                    &[turn, along(Vec2::X), along(Vec2::Y)]
                }
                Kernel::Weld => &[turn, along(Vec2::X), along(Vec2::Y)],
                Kernel::Hinge => &[along(Vec2::X), along(Vec2::Y)],
                Kernel::Slider => &[turn, across],
                Kernel::Slot => &[across],
                Kernel::Distance if is_taut() => &[along((anchors[1] - anchors[0]).normalize_or_zero())],
                Kernel::Distance | Kernel::Servo => &[],
            };
            rows.iter().copied().for_each(&mut visit);
        }
    }
}
