//! The working data of a pair, which is stored eight to a block.

use crate::base::each::Each;
use crate::base::math::Pose;
use crate::base::wide::{Block, lane_record};
use crate::geometry::manifold::Manifold;
use crate::graph::Pair;
use crate::model::Model;
use crate::model::collider::Material;

lane_record! {
    /// Tells when a pair must be collided again: once it has moved by more than its slack.
    struct Watch / WatchBlock {
        pub bodies: [u32; 2],
        /// The second body's center as seen from the first's, when they were last collided. For a pair that is apart, the
        /// position may lie farther out, and the slack is then greater by as much.
        pub pose: Pose,
        /// What one radian of the second body's turning counts as.
        pub reach: f32,
        /// Negative to have the pair collided whatever happens.
        pub slack: f32,
        pub pair: u32,
        pub colliders: [u32; 2],
    }
}

lane_record! {
    /// What a contact needs to know of its colliders.
    struct Surface / SurfaceBlock {
        pub friction: f32,
        pub conveyor_speed: f32,
        /// Rolling resistance times the radius.
        pub rolling: f32,
        pub restitution: f32,
        /// Impacts faster than this bounce.
        pub bounce_speed: f32,
        /// Impacts faster than this are resolved at their own instants, as bounces must be.
        pub event_speed: f32,
        /// The colliders touch when they are nearer than this.
        pub slop: f32,
        /// How deep the second body may sink into a first that is a wall to it, or where either is a
        /// compound. For other pairs there is no limit.
        pub allowance: f32,
    }
}

lane_record! {
    /// The solver's last answer, from which it starts again. These are forces rather than impulses,
    /// so that they stay right when the substep changes.
    struct Forces / ForcesBlock {
        pub normal: [f32; 2],
        pub friction: f32,
        pub rolling: f32,
        /// One if the solver last found the pair touching, else zero.
        pub touching: f32,
    }
}

lane_record! {
    /// A pair that is near enough to be solved.
    struct ContactLane / ContactBlock {
        pub manifold: Manifold,
        pub surface: Surface,
        pub forces: Forces,
    }
}

impl ContactBlock {
    /// Gives a contact a new manifold, whose points have these gaps, and carries its forces over.
    #[inline(always)]
    pub fn renew(&mut self, lane: usize, manifold: Manifold, gaps: [f32; 2]) {
        if manifold.paired != self.manifold.paired[lane] {
            let total = self.forces.normal[0][lane] + self.forces.normal[1][lane];
            self.forces.normal.set(lane, if gaps[1] < gaps[0] { [0.0, total] } else { [total, 0.0] });
        }
        self.manifold.set(lane, manifold);
    }
}

pub(crate) fn surface_of(model: &Model, pair: &Pair, material: Material) -> Surface {
    let [a, b] = pair.colliders.each(|collider| model.colliders[collider].shape.radius);
    let allowance = if pair.colliders.iter().any(|&collider| model.colliders[collider].shape.compound.is_some()) {
        model.settings.allowance(model.bodies.extents[pair.bodies[1]].thickness)
    } else if model.is_wall_to(pair.bodies) {
        model.wall_allowance(pair.bodies)
    } else {
        crate::base::error::LARGEST
    };
    let bounce_speed = if material.restitution > 0.0 { material.restitution_threshold } else { f32::MAX };
    Surface {
        friction: material.friction,
        conveyor_speed: material.conveyor_speed,
        // A ball that rolls on a large round hill is resisted by its own radius, not the hill's.
        rolling: material.rolling_resistance * if b > 0.0 { b } else { a },
        restitution: material.restitution,
        bounce_speed,
        event_speed: bounce_speed,
        slop: model.settings.slop * model.settings.fineness(model.bodies.extents[pair.bodies[1]].reach),
        allowance,
    }
}
