//! A joint as the wide kernels hold it.

use glam::Vec2;

use crate::base::each::Each;
use crate::base::math::rotation_of;
use crate::base::twist::Twist;
use crate::base::wide::{
    Column, EVERY_LANE, Field, Mask, Offsets, Real, Simd, Vector, Wide, atan2, lane_record, pick, sin_cos,
};
use crate::graph::{Graph, Links};
use crate::model::Model;
use crate::model::joint::{Freedom, JointKind, JointRows, Kernel, LIMITS, MOTOR, SPRING};

lane_record! {
    /// The impulses along a freedom.
    struct FreedomImpulses / FreedomImpulsesBlock {
        pub spring: f32,
        pub motor: f32,
        pub limit: f32,
    }
}

impl FreedomImpulses {
    /// Drops the impulses of features that a freedom no longer has.
    pub fn kept_for(self, freedom: &Freedom) -> Self {
        let kept = |feature: u32, impulse: f32| if freedom.features & feature != 0 { impulse } else { 0.0 };
        Self { spring: kept(SPRING, self.spring), motor: kept(MOTOR, self.motor), limit: kept(LIMITS, self.limit) }
    }
}

impl FreedomImpulsesBlock {
    #[inline(always)]
    pub fn total<S: Simd>(&self, simd: S) -> Wide<S> {
        self.spring.load(simd) + self.motor.load(simd) + self.limit.load(simd)
    }

    #[inline(always)]
    pub fn scale<S: Simd>(&mut self, simd: S, by: Wide<S>) {
        self.spring.store(self.spring.load(simd) * by);
        self.motor.store(self.motor.load(simd) * by);
        self.limit.store(self.limit.load(simd) * by);
    }
}

lane_record! {
    /// What a joint carries from step to step.
    struct JointState / JointStateBlock {
        /// The impulse in the directions that the kernel fixes: see [`Kernel`].
        pub impulse: Vec2,
        /// The mean force and torque on the second body. During a step, the impulses so far.
        pub load: Twist,
        /// The joint's angle with its whole turns, at the start of the step.
        pub angle: f32,
        /// The substep that the impulses are for; zero if there are none yet.
        pub substep: f32,
        /// The impulse that keeps a weld from turning.
        pub weld_impulse: f32,
        pub turning: FreedomImpulses,
        pub sliding: FreedomImpulses,
    }
}

lane_record! {
    /// A large net is solved only as fast as these can be read, so what each pass needs is together.
    struct JointLane / JointBlock {
        /// From each center to its anchor, and from the first center to the second, at the start of the step.
        pub arms: [Vec2; 2],
        pub between: Vec2,
        /// Where the force acts, as a share of the way from the first anchor to the second.
        pub share: f32,
        /// What is missing from the impulse that the joint gave its bodies in this substep, and from its moment about each
        /// center, now that they have moved.
        pub missing: Vec2,
        pub missing_moments: [f32; 2],
        /// During a step, the first lane has a bit for each that is lent to the direct solve, and the next two have the
        /// features of all eight's two freedoms.
        pub flags: u32,
        pub(in crate::graph) seats: [u32; 2],
        /// Each body's inverse mass and inverse inertia.
        pub(in crate::graph) inverse_masses: [Vec2; 2],
        /// As its bodies stood after their last move: the arms at which its force acts, the way from the first anchor to
        /// the second, and the factors of its point's response.
        pub force_arms: [Vec2; 2],
        pub apart: Vec2,
        pub factors: Vec2,
        pub last_factor: f32,
        pub state: JointState,
        pub(in crate::graph) joint: u32,
        pub(in crate::graph) bodies: [u32; 2],
        /// The seat, for this step, of a body that is a guest in the batch; otherwise zero.
        pub(in crate::graph) guest_seats: [u32; 2],
        /// Relative to the centers, in the bodies' frames.
        pub anchors: [Vec2; 2],
        /// The reference angle as a rotation.
        pub reference: Vec2,
        /// The force and the torque that break it.
        pub strength: Vec2,
        /// After a step, the first lane has a bit for each that was overloaded, and the second for each that is strained.
        pub alerts: u32,
        pub local_axis: Vec2,
        /// At the start of the step, and after the last move.
        pub axis: Vec2,
        pub moved_axis: Vec2,
        pub turning: Freedom,
        pub sliding: Freedom,
    }
}

/// These decide which records a kernel writes, so only the graph sets them.
impl JointBlock {
    #[inline(always)]
    pub fn seats(&self) -> &[Column<u32>; 2] {
        &self.seats
    }

    /// A kernel writes to the seats of the bodies that have an inverse mass.
    #[inline(always)]
    pub fn inverse_masses(&self) -> &<[Vec2; 2] as Field>::Block {
        &self.inverse_masses
    }

    #[inline(always)]
    pub fn bodies(&self) -> &[Column<u32>; 2] {
        &self.bodies
    }

    pub fn joint(&self, lane: usize) -> u32 {
        self.joint[lane]
    }

    /// Looks up its bodies' seats for this step, and returns those bodies.
    #[inline(always)]
    pub fn find_seats<S: Simd>(&mut self, simd: S, links: &Links) -> [Offsets; 2] {
        let bodies = Offsets::of_both(simd, &self.bodies);
        for (side, bodies) in bodies.iter().enumerate() {
            let (own, guests) = (bodies.look_up(&links.seats.0), std::mem::take(&mut self.guest_seats[side]));
            self.seats[side] = Column(EVERY_LANE.each(|lane| own[lane] | guests[lane]));
        }
        bodies
    }
}

/// The angle nearest to `guess` that has this rotation.
#[inline(always)]
pub(crate) fn unwound<R: Real>(guess: R, rotation: R::Vec) -> R {
    // The guess is nearly always so close that the sine of its error is the error, to the last place.
    let error = sin_cos(guess).unrotate(rotation);
    let is_close = error.y().abs().below(error.x() * 4e-3);
    guess + if (!is_close).any() { pick(is_close, error.y(), atan2::<R>(error)) } else { error.y() }
}

/// Where between two anchors their force should act.
///
/// It must be at one point for both bodies, or the two ends of a joint that is open would make a couple, and change the
/// angular momentum. The body that swings on the longer arm hardly notices the shift, so the point is at the other's anchor:
/// the pivot of a pendulum, or the center of a wheel.
fn share_of(arms: [Vec2; 2], inverse_masses: [Vec2; 2]) -> f32 {
    let [a, b] = [0, 1].each(|i| arms[i].length_squared() * inverse_masses[i].y + 0.01 * inverse_masses[1 - i].x);
    a * (a + b).inverse()
}

impl JointState {
    /// What is still true after the joint's settings change.
    pub fn kept_for(self, kind: &JointKind) -> Self {
        // A weld changes kernel with its springs.
        if matches!(kind, JointKind::Weld(_)) { Self { angle: self.angle, ..Self::default() } } else { self }
    }
}

impl Graph {
    pub(super) fn lane_of(&self, model: &Model, index: u32) -> Option<(Kernel, JointLane)> {
        let joint = &model.joints[index];
        let (JointRows { kernel, turning, sliding }, state) = (model.joint_rows(joint)?, self.parked[index]);
        let mut anchors = joint.mounting.anchors;
        anchors[0] = model.aim_of(joint);
        let anchors = [0, 1].each(|i| anchors[i] - model.bodies.local_center(joint.bodies[i]));
        let inverse_masses = joint.bodies.each(|body| {
            if self.links.nodes[body].is_dynamic() { model.bodies.inertias[body].inverse_masses() } else { Vec2::ZERO }
        });
        let lane = JointLane {
            inverse_masses,
            share: if matches!(kernel, Kernel::Hinge | Kernel::Weld) { share_of(anchors, inverse_masses) } else { 1.0 },
            state: JointState {
                turning: state.turning.kept_for(&turning),
                sliding: state.sliding.kept_for(&sliding),
                ..state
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
