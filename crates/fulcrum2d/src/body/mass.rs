//! Deriving a body's mass and size from its colliders.

use super::def::MASS_RANGE;
use super::{BodyData, Extent};
use crate::collider::ColliderData;
use crate::shape::Moments;
use crate::snapshot::stored;
use crate::wide::Real;
use crate::{Aabb, BodyType, MassProperties, World};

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

impl World {
    /// Sums the body's colliders afresh, after one was removed or changed.
    pub(crate) fn retally(&mut self, body: u32) {
        let data = &mut self.bodies.data[body];
        // The sums of a body that is not dynamic only bound its size, and may stay too large.
        if data.kind == BodyType::Dynamic {
            data.tally =
                data.colliders.iter().fold(Tally::EMPTY, |tally, &collider| tally.with(&self.colliders[collider]));
        }
        self.update_mass(body);
    }

    /// Brings mass, center and extent in line with the tally.
    pub(crate) fn update_mass(&mut self, body: u32) {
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
        if let Some(island) = self.islands.list.get_mut(self.bodies.nodes[body].island) {
            island.reweigh(inertia.inverse_mass, mass.mass.inverse());
        }
        inertia.inverse_mass = mass.mass.inverse();
        inertia.inverse_inertia = if turns { mass.inertia.inverse() } else { 0.0 };
        if dynamic {
            self.bodies.recenter(body, mass.center);
        }
        self.update_extent(body);
        if dynamic {
            self.refresh_constraints(body);
            self.claim_for_change(body);
        }
    }

    pub(crate) fn update_extent(&mut self, body: u32) {
        let BodyData { tally, can_sleep, ref colliders, .. } = self.bodies.data[body];
        let swing = if colliders.is_empty() { 0.0 } else { tally.core.reach_from(self.bodies.local_center(body)) };
        self.bodies.extents[body] = Extent {
            reach: swing + tally.radius,
            swing,
            thickness: tally.thickness.clamp(0.5 * self.settings.least_size, crate::error::LARGEST),
            sleep_speed: if can_sleep { self.settings.sleep_speed } else { -1.0 },
        };
    }
}
