//! Letting users veto or change a contact before it is solved.

use glam::Vec2;

use crate::base::arena::{BodyId, ColliderId};
use crate::base::each::Each;
use crate::base::error::LARGEST;
use crate::model::Model;
use crate::model::collider::{Material, Traits};
use crate::model::events::Touch;

pub(crate) type Hook<'a> = &'a mut dyn FnMut(&mut ContactDraft);

/// A contact that is about to be solved. See [`World::step_with`](crate::World::step_with).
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

impl Model {
    pub fn is_hooked(&self, colliders: [u32; 2]) -> bool {
        colliders.iter().any(|&collider| self.colliders[collider].traits.contains(Traits::HOOKED))
    }

    /// The material that the hook gives a contact, or `None` if it vetoes it.
    pub fn ask_hook(
        &self,
        hook: Hook<'_>,
        colliders: [u32; 2],
        point: Vec2,
        normal: Vec2,
        approach_speed: f32,
    ) -> Option<Material> {
        let Touch { a, b, body_a, body_b } = self.touch_of(colliders);
        let material @ Material { friction, restitution, conveyor_speed, .. } = self.material_of(colliders);
        let [user_data_a, user_data_b] = colliders.each(|collider| self.colliders[collider].user_data);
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
}
