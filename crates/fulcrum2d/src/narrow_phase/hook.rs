//! Letting users veto or change a contact before it is solved.

use super::commit::Near;
use crate::collider::{Material, Traits};
use crate::error::LARGEST;
use crate::pair::Flags;
use crate::wide::Real;
use crate::{BodyId, ColliderId, Touch, Vec2, World};

pub(crate) type Hook<'a> = &'a mut dyn FnMut(&mut ContactDraft);

/// A contact that is about to be solved. See [`World::step_with`].
///
/// The last four fields may be changed, for this step. A value that is out of range is ignored.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ContactDraft {
    /// The first collider.
    pub a: ColliderId,
    /// The second collider.
    pub b: ColliderId,
    /// The body of `a`.
    pub body_a: BodyId,
    /// The body of `b`.
    pub body_b: BodyId,
    /// The user data of `a`.
    pub user_data_a: u64,
    /// The user data of `b`.
    pub user_data_b: u64,
    /// Where they are nearest.
    pub point: Vec2,
    /// The unit normal, from `a` toward `b`.
    pub normal: Vec2,
    /// How fast they are closing, in units/s.
    pub approach_speed: f32,
    /// Set to false to let them pass through each other.
    pub enabled: bool,
    /// The coefficient of friction.
    pub friction: f32,
    /// The restitution, from 0 to 10.
    pub restitution: f32,
    /// The sum of both surfaces' conveyor speeds, in units/s.
    pub conveyor_speed: f32,
}

impl World {
    pub(crate) fn is_hooked(&self, colliders: [u32; 2]) -> bool {
        colliders.iter().any(|&collider| self.colliders[collider].traits.contains(Traits::HOOKED))
    }

    /// The material that the hook gives a contact, or `None` if it vetoes it.
    pub(crate) fn ask_hook(
        &self,
        hook: Hook<'_>,
        colliders: [u32; 2],
        point: Vec2,
        normal: Vec2,
        approach_speed: f32,
    ) -> Option<Material> {
        let Touch { a, b, body_a, body_b } = self.touch_of(colliders);
        let material @ Material { friction, restitution, conveyor_speed, .. } = self.material_of(colliders);
        let [user_data_a, user_data_b] = colliders.map(|collider| self.colliders[collider].user_data);
        let mut draft = ContactDraft {
            a,
            b,
            body_a,
            body_b,
            user_data_a,
            user_data_b,
            point,
            normal,
            approach_speed,
            enabled: true,
            friction,
            restitution,
            conveyor_speed,
        };
        hook(&mut draft);
        let within = |value: f32, low: f32, high: f32, or: f32| if (low..=high).contains(&value) { value } else { or };
        draft.enabled.then(|| Material {
            friction: within(draft.friction, 0.0, LARGEST, friction),
            restitution: within(draft.restitution, 0.0, 10.0, restitution),
            conveyor_speed: within(draft.conveyor_speed, -LARGEST, LARGEST, conveyor_speed),
            ..material
        })
    }

    /// The material of a pair that is near, after the hook has had its say.
    pub(super) fn review(&mut self, pair: u32, near: &Near, hook: Hook<'_>) -> Option<Material> {
        let pair = self.pairs.list[pair];
        if !self.is_hooked(pair.colliders) {
            return Some(self.material_of(pair.colliders));
        }
        let poses =
            pair.bodies.map(|body| self.bodies.poses[body].advanced(self.bodies.velocities[body], near.manifold.time));
        let (geometry, i) = (near.manifold.at(poses), usize::from(near.gaps[1] < near.gaps[0]));
        let material = self.ask_hook(
            hook,
            pair.colliders,
            poses[1].position + geometry.arms[1][i],
            geometry.normal,
            near.approach[i].floored(0.0),
        );
        self.pairs.list[pair.root].flags.set(Flags::VETOED, material.is_none());
        material
    }
}
