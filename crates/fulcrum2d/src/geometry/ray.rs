//! A ray against one shape, in the shape's frame.

use glam::Vec2;

use crate::base::math::{Aabb, reciprocal};
use crate::base::wide::Real;
use crate::geometry::shape::{Hull, Shape};

/// A fraction of the ray, and the surface normal there.
pub(crate) type Entry = (f32, Vec2);

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: Vec2,
    pub translation: Vec2,
}

impl Ray {
    /// The fraction at which it enters a box; infinite if it does not.
    pub fn enter_box(self, bounds: Aabb) -> f32 {
        let inverse = reciprocal(self.translation);
        let (low, high) = ((bounds.min - self.origin) * inverse, (bounds.max - self.origin) * inverse);
        let enter = low.min(high).max_element().floored(0.0);
        if enter <= low.max(high).min_element().capped(1.0) { enter } else { f32::INFINITY }
    }

    fn enter_disc(self, center: Vec2, radius: f32) -> Option<Entry> {
        // Going by the point of closest approach keeps precision for a small disc far away.
        let (start, square) = (self.origin - center, self.translation.length_squared());
        let closest = -start.dot(self.translation) / square;
        let across = start + self.translation * closest;
        let half = ((radius * radius - across.length_squared()) / square).sqrt();
        (0.0..=1.0)
            .contains(&(closest - half))
            .then(|| (closest - half, (across - self.translation * half).normalize_or_zero()))
    }

    /// Where it crosses an edge from the side that its normal points to.
    fn enter_edge(self, start: Vec2, end: Vec2, normal: Vec2) -> Option<Entry> {
        // Each end is judged alone, so two edges that share one can never both let the ray by.
        let side = |point: Vec2| self.translation.perp_dot(point - self.origin);
        let closing = -normal.dot(self.translation);
        let crosses = (closing > 0.0) & (side(start) >= 0.0) & (side(end) <= 0.0);
        let fraction = crosses.then(|| normal.dot(self.origin - start) / closing)?;
        (0.0..=1.0).contains(&fraction).then_some((fraction, normal))
    }

    fn enter_hull(self, hull: Hull<'_>, is_open: impl Fn(usize) -> bool, best: &mut Option<Entry>) {
        for (i, corner) in hull.corners.iter().enumerate() {
            let out = corner.normal * hull.radius;
            let edge = if is_open(i) {
                self.enter_edge(corner.point + out, hull.edge_end(i) + out, corner.normal)
            } else {
                None
            };
            let disc = if hull.radius > 0.0 { self.enter_disc(corner.point, hull.radius) } else { None };
            let mut offer = |entry: Option<Entry>| {
                if entry.is_some_and(|entry| best.is_none_or(|best| entry.0 < best.0)) {
                    *best = entry;
                }
            };
            offer(edge);
            offer(disc);
        }
    }

    /// Where it first enters a shape from outside.
    pub fn enter(self, shape: &Shape) -> Option<Entry> {
        let mut best = None;
        shape.search_parts(
            |bounds| self.enter_box(bounds),
            |part| {
                let rims = shape.compound.as_ref().map(|compound| &compound.rims[shape.part_range(part)]);
                if shape.front_of(part).is_none_or(|front| front.dot(self.translation) < 0.0) {
                    self.enter_hull(
                        shape.part(part),
                        |edge| rims.is_none_or(|rims| rims[edge].has_open_edge()),
                        &mut best,
                    );
                }
                best.map_or(1.0, |best| best.0)
            },
        );
        // From inside a rounded shape, the ray can meet the inner half of a corner's disc.
        best.filter(|_| shape.radius == 0.0 || shape.nearest_point(self.origin) != self.origin)
    }
}
