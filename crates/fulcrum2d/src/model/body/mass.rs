//! Deriving a body's mass and size from its colliders.

use glam::Vec2;

use super::def::MASS_RANGE;
use super::{BodyData, Extent};
use crate::base::each::Each;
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

/// Sums over a body's colliders, so that adding or removing one does not revisit the rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally {
    moments: Moments,
    /// These are bounds, which may stay too wide when a collider goes.
    core: Aabb,
    radius: f32,
    thickness: f32,
    /// How many colliders have been taken from the sums since they were made afresh, and their [sizes](Moments::sizes).
    removals: u32,
    removed: [f32; 2],
}

stored!(Tally { moments, core, radius, thickness, removals, removed });

/// A body is summed afresh when it has lost one collider in so many, so that each removal pays for this many.
const RETALLY: usize = 32;

impl Tally {
    pub const EMPTY: Self = Self {
        moments: Moments::ZERO,
        core: Aabb::EMPTY,
        radius: 0.0,
        thickness: f32::MAX,
        removals: 0,
        removed: [0.0; 2],
    };

    pub fn with(self, collider: &ColliderData) -> Self {
        let shape = &collider.shape;
        Self {
            moments: self.moments + shape.moments().times(collider.weight().into()),
            core: self.core.union(shape.core_bounds()),
            radius: self.radius.at_least(shape.radius),
            thickness: self.thickness.at_most(shape.thickness()),
            ..self
        }
    }
}

impl Model {
    /// Sums a body's colliders afresh.
    pub fn retally(&mut self, body: u32) {
        // The sums of a body that is not dynamic only bound its size, and may stay too large.
        if self.bodies.data[body].kind == BodyType::Dynamic {
            self.bodies.data[body].tally = self
                .bodies
                .colliders_of(body)
                .fold(Tally::EMPTY, |tally, collider| tally.with(&self.colliders[collider]));
        }
    }

    /// Takes from its body's sums a collider that has gone, or has been replaced.
    pub fn untally(&mut self, old: &ColliderData) {
        let (tally, own) = (&mut self.bodies.data[old.body].tally, old.shape.moments().times(old.weight().into()));
        tally.moments = tally.moments + own.times(-1.0);
        tally.removed = [0, 1].each(|i| tally.removed[i] + own.sizes()[i]);
        tally.removals = tally.removals.saturating_add(1);
        // Taking away most of a sum would leave mostly its rounding.
        if (tally.removals as usize).saturating_mul(RETALLY) > self.bodies.colliders.len(old.body)
            || (0..2).any(|i| tally.removed[i] >= tally.moments.sizes()[i])
        {
            self.retally(old.body);
        }
    }

    /// Brings mass and inertia in line with the tally.
    pub fn weigh(&mut self, body: u32) {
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
    }

    /// The same, and the center and the extent too.
    pub fn update_mass(&mut self, body: u32) {
        self.bodies.revise(body);
        self.weigh(body);
        if self.bodies.data[body].kind == BodyType::Dynamic {
            self.bodies.recenter(body, self.bodies.data[body].mass.center);
        }
        self.update_extent(body);
    }

    pub fn update_extent(&mut self, body: u32) {
        let BodyData { tally, can_sleep, .. } = self.bodies.data[body];
        let swing = if self.bodies.colliders.len(body) == 0 {
            0.0
        } else {
            tally.core.reach_from(self.bodies.local_center(body))
        };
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
        checked_velocity(self.bodies.velocities[body].plus(change)).map(|velocity| self.permitted(body, velocity))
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

#[inline]
pub(crate) fn checked_velocity(velocity: Twist) -> Result<Twist> {
    Ok(Twist::new(bounded_vector(Quantity::Velocity, velocity.linear)?, bounded(Quantity::Spin, velocity.angular)?))
}
