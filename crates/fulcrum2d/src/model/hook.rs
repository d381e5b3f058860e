//! Letting users veto or change a contact before it is solved.

use glam::Vec2;

use crate::base::each::Each;
use crate::base::error::LARGEST;
use crate::base::math::Pose;
use crate::base::placement::{Placement, Velocity};
use crate::base::twist::Twist;
use crate::model::Model;
use crate::model::collider::{Material, Traits};
use crate::model::party::meeting;

pub(crate) type Hook<'a> = &'a mut dyn FnMut(&mut ContactDraft);

meeting! {
    /// A contact that is about to be solved. See [`World::step_with`](crate::World::step_with).
    ///
    /// The last four fields may be changed, for this step. A value that is out of range is ignored.
    #[derive(Clone, Debug)]
    pub struct ContactDraft {
        /// Where they are nearest.
        pub point: Vec2,
        /// The unit normal, from `a` toward `b`.
        pub normal: Vec2,
        /// How fast they are closing, in units/s.
        pub approach_speed: f32,
        /// Where `body_a` is as they meet.
        pub pose_a: Placement,
        /// Where `body_b` is.
        pub pose_b: Placement,
        /// How `body_a` moves before they meet.
        pub velocity_a: Velocity,
        /// How `body_b` does.
        pub velocity_b: Velocity,
        /// Set to false to let them pass through each other.
        pub enabled: bool,
        /// The coefficient of friction.
        pub friction: f32,
        /// The restitution, from 0 to 10.
        pub restitution: f32,
        /// The sum of both surfaces' conveyor speeds, in units/s.
        pub conveyor_speed: f32,
    }
}

/// A contact that the hook is asked about, in the engine's terms.
pub(crate) struct Approach {
    pub colliders: [u32; 2],
    pub parts: [u32; 2],
    /// Of the bodies' centers.
    pub poses: [Pose; 2],
    pub velocities: [Twist; 2],
    pub point: Vec2,
    pub normal: Vec2,
    pub speed: f32,
}

impl Model {
    pub fn is_hooked(&self, colliders: [u32; 2]) -> bool {
        colliders.iter().any(|&collider| self.colliders[collider].traits.contains(Traits::HOOKED))
    }

    /// The material that the hook gives a contact, or `None` if it vetoes it.
    pub fn ask_hook(&self, hook: Hook<'_>, approach: &Approach) -> Option<Material> {
        let Approach { colliders, parts, poses, velocities, point, normal, speed } = *approach;
        let material @ Material { friction, restitution, conveyor_speed, .. } = self.material_of(colliders, parts);
        let [pose_a, pose_b] = [0, 1].each(|i| self.placement_of(colliders[i], poses[i]));
        let [velocity_a, velocity_b] = [0, 1].each(|i| {
            // A body that is not dynamic may be turning about a pivot, and has its origin as its center of mass.
            let is_dynamic = self.bodies.is_dynamic(self.colliders[colliders[i]].body);
            let arm = if is_dynamic { Vec2::ZERO } else { [pose_a, pose_b][i].position - poses[i].position };
            Velocity::new(velocities[i].at(arm), velocities[i].angular)
        });
        let mut draft = ContactDraft::between(
            self.parties_of(colliders),
            point,
            normal,
            speed,
            pose_a,
            pose_b,
            velocity_a,
            velocity_b,
            true,
            friction,
            restitution,
            conveyor_speed,
        );
        hook(&mut draft);
        let within = |value: f32, low: f32, high: f32, or: f32| if (low..=high).contains(&value) { value } else { or };
        draft.enabled.then(|| Material {
            friction: within(draft.friction, 0.0, LARGEST, friction),
            restitution: within(draft.restitution, 0.0, 10.0, restitution),
            conveyor_speed: within(draft.conveyor_speed, -LARGEST, LARGEST, conveyor_speed),
            ..material
        })
    }
}
