//! Deriving a body's mass and size from its colliders.

use glam::Vec2;

use super::def::MASS_RANGE;
use super::{BodyData, Extent};
use crate::base::error::Quantity;
use crate::base::error::{Result, bounded, bounded_vector};
use crate::base::math::{Aabb, Pose};
use crate::base::saved::stored;
use crate::base::twist::Twist;
use crate::base::wide::Real;
use crate::geometry::shape::{MassProperties, Moments};
use crate::model::Model;
use crate::model::body::BodyType;
use crate::model::collider::ColliderData;

/// Sums over a body's colliders, so that adding one does not revisit the rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally {
    moments: Moments,
    core: Aabb,
    radius: f32,
    thickness: f32,
}

stored!(Tally { moments, core, radius, thickness });

impl Tally {
    pub const EMPTY: Self = Self { moments: Moments::ZERO, core: Aabb::EMPTY, radius: 0.0, thickness: f32::MAX };

    pub fn with(self, collider: &ColliderData) -> Self {
        let shape = &collider.shape;
        Self {
            moments: self.moments + shape.moments().times(collider.density.into()),
            core: self.core.union(shape.core_bounds()),
            radius: self.radius.at_least(shape.radius),
            thickness: self.thickness.at_most(shape.thickness()),
        }
    }
}

impl Model {
    /// Sums a body's colliders afresh, after one was removed or changed.
    pub fn retally(&mut self, body: u32) {
        let data = &mut self.bodies.data[body];
        // The sums of a body that is not dynamic only bound its size, and may stay too large.
        if data.kind == BodyType::Dynamic {
            data.tally =
                data.colliders.iter().fold(Tally::EMPTY, |tally, &collider| tally.with(&self.colliders[collider]));
        }
    }

    /// Brings mass, center and extent in line with the tally.
    pub fn update_mass(&mut self, body: u32) {
        let data = &mut self.bodies.data[body];
        let dynamic = data.kind == BodyType::Dynamic;
        let mut mass = MassProperties::default();
        if dynamic {
            mass = data.mass_override.unwrap_or_else(|| data.tally.moments.properties());
            // A dynamic body with nothing to weigh still falls, as one kilogram that cannot turn.
            mass.mass = if mass.mass > 0.0 { mass.mass.clamp(*MASS_RANGE.start(), *MASS_RANGE.end()) } else { 1.0 };
        }
        data.mass = mass;
        let turns = !data.fixed_rotation;
        let inertia = &mut self.bodies.inertias[body];

        inertia.inverse_mass = mass.mass.inverse();
        inertia.inverse_inertia = if turns { mass.inertia.inverse() } else { 0.0 };
        if dynamic {
            self.bodies.recenter(body, mass.center);
        }
        self.update_extent(body);
    }

    pub fn update_extent(&mut self, body: u32) {
        let BodyData { tally, can_sleep, ref colliders, .. } = self.bodies.data[body];
        let swing = if colliders.is_empty() { 0.0 } else { tally.core.reach_from(self.bodies.local_center(body)) };
        self.bodies.extents[body] = Extent {
            reach: swing + tally.radius,
            swing,
            thickness: tally.thickness.clamp(0.5 * self.settings.least_size, crate::base::error::LARGEST),
            sleep_speed: if can_sleep { self.settings.sleep_speed } else { -1.0 },
        };
    }

    pub fn inverse_mass(&self, body: u32) -> f32 {
        self.bodies.inertias[body].inverse_mass
    }

    /// A dynamic body's velocity after an impulse about its center.
    pub fn velocity_after(&self, body: u32, impulse: Twist) -> Result<Twist> {
        let inertia = self.bodies.inertias[body];
        let change = Twist::new(impulse.linear * inertia.inverse_mass, impulse.angular * inertia.inverse_inertia);
        checked_velocity(self.bodies.velocities[body].plus(change))
    }

    /// The change of speed, at a point of a body, that a unit impulse along a direction makes there.
    pub fn inverse_mass_at(&self, body: u32, point: Vec2, direction: Vec2) -> f32 {
        let (inertia, lever) =
            (self.bodies.inertias[body], (point - self.bodies.poses[body].position).perp_dot(direction));
        inertia.inverse_mass + inertia.inverse_inertia * lever * lever
    }

    /// A body's pose when it had moved by `shift` in this step.
    pub fn pose_after(&self, body: u32, shift: Twist) -> Pose {
        self.bodies.poses[body].advanced(shift.minus(self.bodies.moves[body]), 1.0)
    }
}

pub(crate) fn checked_velocity(velocity: Twist) -> Result<Twist> {
    Ok(Twist::new(bounded_vector(Quantity::Velocity, velocity.linear)?, bounded(Quantity::Spin, velocity.angular)?))
}
