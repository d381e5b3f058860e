//! Asking the world what is where.
//!
//! Queries see every enabled collider where it is now, with no step needed. Their answers do not
//! depend on the shape of the trees: ties go to the collider in the lowest slot.

mod cast;
mod overlap;

pub use cast::CastHit;
pub(crate) use cast::{each_arrival, first_hit, ray_against, shape_against};
pub use overlap::ClosestPoint;
pub(crate) use overlap::{closest_point, closest_point_on, nearest_point_of, overlaps_box, overlaps_shape};

use crate::base::arena::BodyId;
use crate::base::error::{Result, require};
use crate::base::math::Aabb;
use crate::base::setters::setters;
use crate::broad_phase::Layer;
use crate::graph::View;
use crate::model::Model;

/// Which colliders a query sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct QueryFilter {
    category: u64,
    mask: u64,
    sensors: bool,
    excluded: [BodyId; MAX_EXCLUDED],
    /// How many bodies it was asked to exclude, which may be more than fit.
    count: usize,
}

const MAX_EXCLUDED: usize = 8;

impl Default for QueryFilter {
    /// Sees every collider but sensors.
    fn default() -> Self {
        Self { category: 0, mask: u64::MAX, sensors: false, excluded: [BodyId::from_bits(0); MAX_EXCLUDED], count: 0 }
    }
}

impl QueryFilter {
    setters! {
        /// Makes the query see only colliders whose mask accepts one of these categories.
        /// Default: 0, which ignores their masks.
        category: u64,
        /// The categories that it sees. Default: all.
        mask: u64,
        /// Whether it sees sensors. Default: false.
        sensors: bool,
    }

    /// Adds a body that it does not see, such as the one that is looking. A query with more than eight is refused;
    /// for any number, use [`Query::matching`](crate::Query::matching).
    pub fn exclude(mut self, body: BodyId) -> Self {
        if !self.excluded().contains(&body) {
            self.excluded[self.count.min(MAX_EXCLUDED - 1)] = body;
            self.count = self.count.saturating_add(1);
        }
        self
    }

    fn excluded(&self) -> &[BodyId] {
        &self.excluded[..self.count.min(MAX_EXCLUDED)]
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        require(self.count <= MAX_EXCLUDED, "the number of excluded bodies", "at most 8", self.count as f32).map(drop)
    }
}

pub(crate) fn passes(model: &Model, collider: u32, filter: &QueryFilter) -> bool {
    let collider = &model.colliders[collider];
    (filter.sensors || !collider.is_sensor())
        && (filter.mask == u64::MAX || filter.mask & collider.filter.category != 0)
        && (filter.category == 0 || filter.category & collider.filter.mask != 0)
        && (filter.count == 0 || !filter.excluded().contains(&model.bodies.id(collider.body)))
}

/// Visits the colliders that pass a filter and may overlap a box, in no set order.
pub(crate) fn each_near(view: View<'_>, bounds: Aabb, filter: &QueryFilter, mut visit: impl FnMut(u32)) {
    view.broad.overlap(view.model.settings.level, Layer::ALL, bounds, &mut |collider| {
        if passes(view.model, collider, filter) {
            visit(collider);
        }
    });
}
