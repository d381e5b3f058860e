//! What a step reports.

use std::sync::Arc;

use glam::Vec2;

use crate::base::arena::{BodyId, JointId};
use crate::base::each::Each;
use crate::base::math::Pose;
use crate::base::placement::Placement;
use crate::base::saved::{Layout, Overlay, carry, stored};
use crate::base::wide::atan2;
use crate::model::Model;
use crate::model::cut::Remains;
use crate::model::party::{Participant, meeting};

meeting! {
    /// Two colliders that began or ceased to meet. For a sensor, `a` is the sensor.
    ///
    /// When a collider is removed or disabled, its contacts end in the next step's events, and the
    /// handles in them may be stale by then.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Touch {}
}

meeting! {
    /// Two colliders met at more than the world's [hit speed](crate::WorldDef::hit_speed).
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Hit {
        /// Where they met.
        pub point: Vec2,
        /// The unit normal, from `a` toward `b`.
        pub normal: Vec2,
        /// How fast they were closing along the normal, in units/s.
        pub approach_speed: f32,
        /// The impulse on `b` along the normal, in kg·units/s.
        pub normal_impulse: f32,
        /// The impulse on `b` along `normal.perp()`, in kg·units/s.
        pub tangent_impulse: f32,
        /// Seconds from the start of the step to the impact.
        pub time: f32,
        /// Where `body_a` was at that time.
        pub pose_a: Placement,
        /// Where `body_b` was at that time.
        pub pose_b: Placement,
    }
}

impl Hit {
    /// The same hit with a body or a collider as its first side, if that is one of the two. The normal then points away
    /// from it.
    pub fn seen_from(&self, own: impl Participant) -> Option<Self> {
        let (
            [a, b],
            Self {
                point, normal, approach_speed: speed, normal_impulse, tangent_impulse, time, pose_a, pose_b, ..
            },
        ) = (self.parties(), *self);
        let swapped =
            || Self::between([b, a], point, -normal, speed, normal_impulse, tangent_impulse, time, pose_b, pose_a);
        self.other(own).map(|other| if other == b { *self } else { swapped() })
    }
}

/// A [sticky](crate::Sticky) collider welded two bodies together.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stuck {
    /// The new weld. Remove it to part them.
    pub joint: JointId,
    /// The body that stuck, such as the arrow.
    pub body: BodyId,
    /// The body that it stuck to.
    pub target: BodyId,
    /// The impact that did it.
    pub hit: Hit,
}

/// A joint broke, or a stuck body was knocked loose. The joint is already removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBroken {
    /// The joint's handle, now stale.
    pub joint: JointId,
    /// The joint's first body.
    pub body_a: BodyId,
    /// The joint's second body.
    pub body_b: BodyId,
    /// The joint's user data.
    pub user_data: u64,
    /// The force on `body_b` during the step, in kg·units/s².
    pub force: Vec2,
    /// The torque on `body_b` about its anchor, in kg·units²/s².
    pub torque: f32,
}

macro_rules! events {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// Everything that happened in one step. Each list is in an order that repeats exactly.
        #[derive(Debug, Default, PartialEq)]
        pub struct Events {
            $(pub(crate) $name: Vec<$type>,)*
        }

        carry!(Events { cached: [$($name),*], });

        impl Events {
            $(
                $(#[$doc])*
                pub fn $name(&self) -> &[$type] {
                    &self.$name
                }
            )*

            pub(crate) fn clear(&mut self) {
                // A list that was once long and has since been empty is not kept.
                $(if self.$name.is_empty() {
                    crate::base::memory::trim(&mut self.$name);
                })*
                $(self.$name.clear();)*
            }
        }
    };
}

events! {
    /// Solid colliders that began to touch.
    contacts_begun: Touch,
    /// Solid colliders that ceased to touch.
    contacts_ended: Touch,
    /// Impacts.
    hits: Hit,
    /// Colliders that entered a sensor. One that crosses it within a step is in both lists.
    sensors_entered: Touch,
    /// Colliders that left a sensor.
    sensors_exited: Touch,
    /// Bodies that the step moved: all that were awake. Copy these poses to your own scene.
    moved: BodyId,
    /// Bodies that fell asleep, or were put to sleep since the step before.
    fell_asleep: BodyId,
    /// Bodies that stuck to something.
    stuck: Stuck,
    /// Joints that broke.
    joints_broken: JointBroken,
    /// Bodies that broke, and those that were [cut](crate::World::cut) since the step before.
    cuts: Remains,
    /// Bodies whose position, velocity or spin was about to pass ±1e9 or cease to be finite. Each has
    /// been stopped short of that, and disabled.
    runaways: BodyId,
}

/// The last step's events are shared with whoever is still reading them.
impl Overlay for Arc<Events> {
    fn write_cached(&self, out: &mut Vec<u8>) {
        Events::write_cached(self, out);
    }

    fn read_cached(&mut self, input: &mut &[u8]) -> Option<()> {
        Arc::make_mut(self).read_cached(input)
    }

    fn describe_cached(layout: &mut Layout) {
        Events::describe_cached(layout);
    }
}

stored!(Touch { a, b, body_a, body_b, user_data_a, user_data_b, body_user_data_a, body_user_data_b });

stored!(Hit {
    a,
    b,
    body_a,
    body_b,
    user_data_a,
    user_data_b,
    body_user_data_a,
    body_user_data_b,
    point,
    normal,
    approach_speed,
    normal_impulse,
    tangent_impulse,
    time,
    pose_a,
    pose_b
});

stored!(Stuck { joint, body, target, hit });

stored!(JointBroken { joint, body_a, body_b, user_data, force, torque });

/// An impact in the engine's terms.
pub(crate) struct Collision {
    pub time: f32,
    /// Of the bodies' centers, at that time.
    pub poses: [Pose; 2],
    pub point: Vec2,
    pub normal: Vec2,
    pub speed: f32,
    /// Along the normal and along the tangent.
    pub impulses: [f32; 2],
}

impl Model {
    /// Where the body of a collider is when its center has a pose.
    pub fn placement_of(&self, collider: u32, center: Pose) -> Placement {
        let origin = self.bodies.origins[self.colliders[collider].body].position;
        Placement { position: center.apply(origin), angle: atan2::<f32>(center.rotation) }
    }

    pub fn hit_of(&self, colliders: [u32; 2], collision: &Collision) -> Hit {
        let Collision { time, poses, point, normal, speed, impulses: [along, across] } = *collision;
        let [pose_a, pose_b] = [0, 1].each(|i| self.placement_of(colliders[i], poses[i]));
        Hit::between(self.parties_of(colliders), point, normal, speed, along, across, time, pose_a, pose_b)
    }
}
