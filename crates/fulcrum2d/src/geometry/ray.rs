//! A ray against one shape, in the shape's frame.

use glam::Vec2;

use crate::base::math::{Aabb, reciprocal};
use crate::base::wide::Real;
use crate::geometry::shape::{Hull, Shape};

/// A fraction of the ray, and the surface normal there.
type Crossing = (f32, Vec2);

/// Where a ray enters a shape.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub fraction: f32,
    pub normal: Vec2,
    pub part: u32,
    /// The corner of that part whose arc or edge it is.
    pub corner: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: Vec2,
    pub translation: Vec2,
    /// The largest coordinate that went into `origin`, which says how it was rounded.
    pub magnitude: f32,
}

/// The sine of the sharpest corner that is sure to hold a reflected ray.
const SHARPEST: f32 = 0.01;

/// How near to an edge a point can be and still come out on the wrong side of it, given the size of its coordinates.
fn rounding([start, end]: [Vec2; 2], magnitude: f32) -> f32 {
    4.0 * f32::EPSILON * (start.abs().max(end.abs()).max_element() + magnitude)
}

impl Entry {
    /// If it is on a sharp edge of a line or an outline: a point of it, near one that rounding has left on either side,
    /// from which a ray can go on. That is just outside this edge, and clear of the one that meets it at a corner.
    pub fn foothold(&self, shape: &Shape, point: Vec2, magnitude: f32) -> Option<Vec2> {
        if shape.radius > 0.0 || (shape.compound.is_none() && shape.corners.len() > 2) {
            return None;
        }
        let hull = shape.part(self.part);
        let [start, end] = [hull.corners[self.corner].point, hull.edge_end(self.corner)];
        let (rounding, length) = (rounding([start, end], magnitude), start.distance(end));
        let clearance = |side: usize| {
            // The sharper a corner is, the farther from it one must be to clear the other edge.
            let (corner, way) = ([start, end][side], (end - start) * [1.0, -1.0][side] / length);
            let is_near = point.distance(corner) < 2.5 * rounding / SHARPEST;
            // The back of a segment runs against it.
            let end = if hull.corners.len() == 2 { side ^ self.corner } else { side };
            let other = is_near.then(|| shape.beside_edge(shape.edge_from(self.part, self.corner)?)[end]).flatten();
            let acute = other.map(|other| (other - corner).normalize_or_zero()).filter(|other| other.dot(way) > 0.0);
            (2.5 * rounding / acute.map_or(1.0, |other| other.perp_dot(way).abs().floored(SHARPEST)))
                .at_most(0.5 * length)
        };
        let along = self.normal.perp();
        let distance = along.dot(point - start).at_least(clearance(0)).at_most(length - clearance(1));
        Some(start + along * distance + self.normal * (0.5 * rounding))
    }
}

impl Ray {
    /// The fraction at which it enters a box; infinite if it does not.
    pub fn enter_box(self, bounds: Aabb) -> f32 {
        let inverse = reciprocal(self.translation);
        let (low, high) = ((bounds.min - self.origin) * inverse, (bounds.max - self.origin) * inverse);
        let enter = low.min(high).max_element().floored(0.0);
        // A ray through a box's very corner enters and leaves at one fraction, which the two axes round differently.
        let enter = enter * (1.0 - 8.0 * f32::EPSILON);
        if enter <= low.max(high).min_element().capped(1.0) { enter } else { f32::INFINITY }
    }

    fn enter_disc(self, center: Vec2, radius: f32) -> Option<Crossing> {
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
    fn enter_edge(self, start: Vec2, end: Vec2, normal: Vec2) -> Option<Crossing> {
        // Each end is judged alone, so two edges that share one can never both let the ray by.
        let side = |point: Vec2| self.translation.perp_dot(point - self.origin);
        let closing = -normal.dot(self.translation);
        let crosses = (closing > 0.0) & (side(start) >= 0.0) & (side(end) <= 0.0);
        let fraction = crosses.then(|| normal.dot(self.origin - start) / closing)?;
        (0.0..=1.0).contains(&fraction).then_some((fraction, normal))
    }

    /// `two_sided` says that the hull is a line with no inside, which a ray that starts on it can only be leaving.
    fn enter_hull(
        self,
        hull: Hull<'_>,
        part: u32,
        two_sided: bool,
        is_open: impl Fn(usize) -> bool,
        best: &mut Option<Entry>,
    ) {
        for (i, corner) in hull.corners.iter().enumerate() {
            let (out, end) = (corner.normal * hull.radius, hull.edge_end(i));
            let is_clear = || {
                let (offset, least) = (self.origin - corner.point, rounding([corner.point, end], self.magnitude));
                let along = corner.normal.perp().dot(offset);
                corner.normal.dot(offset) > least || along < -least || along > corner.point.distance(end) + least
            };
            let edge = if is_open(i) { self.enter_edge(corner.point + out, end + out, corner.normal) } else { None };
            let disc = if hull.radius > 0.0 { self.enter_disc(corner.point, hull.radius) } else { None };
            let mut offer = |crossing: Option<Crossing>| {
                if let Some((fraction, normal)) = crossing
                    && best.is_none_or(|best| fraction < best.fraction)
                {
                    *best = Some(Entry { fraction, normal, part, corner: i });
                }
            };
            offer(edge.filter(|_| !two_sided || is_clear()));
            offer(disc);
        }
    }

    /// Where it first enters a shape from outside.
    pub fn enter(self, shape: &Shape) -> Option<Entry> {
        let mut best = None;
        shape.search_parts(
            |bounds| self.enter_box(bounds),
            |part| {
                let rims = shape.rims(part);
                let (hull, front) = (shape.part(part), shape.front_of(part));
                if front.is_none_or(|front| front.dot(self.translation) < 0.0) {
                    let two_sided = hull.corners.len() == 2 && hull.radius == 0.0 && front.is_none();
                    let is_open = |edge: usize| rims.is_none_or(|rims| rims[edge].has_open_edge());
                    self.enter_hull(hull, part, two_sided, is_open, &mut best);
                }
                best.map_or(1.0, |best| best.fraction)
            },
        );
        // From inside a rounded shape, the ray can meet the inner half of a corner's disc.
        best.filter(|_| shape.radius == 0.0 || shape.nearest_point(self.origin) != self.origin)
    }
}
