//! Convex pieces that outlast Box2D's welding.
//!
//! Box2D 2.3.0 and 2.3.1 compare a squared distance with a plain one, and so merge a polygon's vertices that are within
//! 50 mm. If fewer than three are left, it becomes a box of 2 × 2 m. So a piece with close corners is written as several
//! that overlap, each inside it and with well-spaced vertices, which between them reach its corners.

use glam::Vec2;

use crate::edges;
use crate::rube::body::hull;

pub(super) const MAX_VERTICES: usize = 8;
/// Box2D's `b2_linearSlop`, in meters: how far it lets things overlap, and so the least that is worth a warning.
pub(super) const SLOP: f32 = 0.005;
/// The root of half of that, and a little for rounding.
const WELD: f32 = 0.0502;
/// Box2D asserts that an area is more than its epsilon, which is a tenth of this.
const LEAST_AREA: f32 = 1e-6;

/// What stands in for a piece.
pub(super) struct Cover {
    pub polygons: Vec<Vec<Vec2>>,
    /// The center and radius of a circle within a piece that has no room for a polygon.
    pub circle: Option<(Vec2, f32)>,
    /// Whether all of the piece's rim is within [`SLOP`] of those.
    pub is_faithful: bool,
}

/// How far a point on or outside a polygon is from it.
fn distance(ring: &[Vec2], point: Vec2) -> f32 {
    let to_side = |[a, b]: [Vec2; 2]| a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0));
    edges(ring).map(|side| to_side(side).distance(point)).fold(f32::MAX, f32::min)
}

fn area(ring: &[Vec2]) -> f32 {
    edges(ring).map(|[a, b]| (a - ring[0]).perp_dot(b - ring[0]) / 2.0).sum()
}

fn has_room(ring: &[Vec2], point: Vec2) -> bool {
    ring.len() < MAX_VERTICES && ring.iter().all(|other| other.distance(point) >= WELD)
}

/// Takes each point that is not too near one that it has taken.
fn spaced(points: impl Iterator<Item = Vec2>) -> Vec<Vec2> {
    let mut taken = Vec::new();
    points.for_each(|point| taken.extend(has_room(&taken, point).then_some(point)));
    taken
}

fn hull_of(points: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
    hull(points.into_iter().map(Into::into).collect()).into_iter().map(Vec2::from).collect()
}

/// The hull of some points, and then of whichever of `spares` adds the most to it, as long as any does.
fn grown(mut points: Vec<Vec2>, spares: &[Vec2]) -> Vec<Vec2> {
    loop {
        let ring = hull_of(points.iter().copied());
        let with = |&spare: &Vec2| (area(&hull_of(points.iter().copied().chain([spare]))), spare);
        let best =
            spares.iter().filter(|&&spare| has_room(&points, spare)).map(with).max_by(|a, b| a.0.total_cmp(&b.0));
        match best.filter(|&(larger, _)| larger > area(&ring) + LEAST_AREA) {
            Some((_, spare)) => points.push(spare),
            None => return ring,
        }
    }
}

/// `corners` go counter-clockwise around a convex piece, and are at most [`MAX_VERTICES`].
pub(super) fn cover(corners: &[Vec2]) -> Cover {
    if spaced(corners.iter().copied()).len() == corners.len() && area(corners) > LEAST_AREA {
        return Cover { polygons: vec![corners.to_vec()], circle: None, is_faithful: true };
    }
    // In place of a corner that it cannot have, a polygon takes the nearest point of a side that it can.
    let long = edges(corners).filter(|[a, b]| a.distance(*b) > 1.001 * WELD);
    let spares: Vec<_> =
        long.flat_map(|[a, b]| [a.move_towards(b, 1.001 * WELD), b.move_towards(a, 1.001 * WELD)]).collect();
    let mut polygons: Vec<Vec<Vec2>> = Vec::new();
    let is_reached = |polygons: &[Vec<Vec2>], point| polygons.iter().any(|ring| distance(ring, point) <= SLOP);
    for &seed in corners {
        if !is_reached(&polygons, seed) {
            let missed = corners.iter().copied().filter(|&corner| !is_reached(&polygons, corner));
            let ring = grown(spaced([seed].into_iter().chain(missed).chain(corners.iter().copied())), &spares);
            polygons.extend((area(&ring) > LEAST_AREA).then_some(ring));
        }
    }
    let center = corners.iter().sum::<Vec2>() / corners.len() as f32;
    let circle =
        Some((center, distance(corners, center))).filter(|&(_, radius)| polygons.is_empty() && radius >= 0.001);
    let rim = edges(corners).flat_map(|[a, b]| (0..8_u8).map(move |eighths| a.lerp(b, f32::from(eighths) / 8.0)));
    Cover { is_faithful: { rim }.all(|point| is_reached(&polygons, point)), polygons, circle }
}
