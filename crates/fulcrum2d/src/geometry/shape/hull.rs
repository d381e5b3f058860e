//! Convex rings of corners.

use arrayvec::ArrayVec;
use glam::Vec2;

use super::Rim;
use crate::base::error::{Error, Result};
use crate::base::math::{Aabb, Pose, nearest_on_segment};
use crate::base::sort::sort_by_key;
use crate::base::wide::{Real, Vector, WideVec, record};

/// The most corners in one hull. Colliding two hulls costs the product of their counts, so larger
/// polygons are cheaper as compounds.
pub(crate) const MAX_CORNERS: usize = 12;

/// A point of a hull, and the outward normal of the edge that leaves it counter-clockwise.
/// A hull of one corner has no edge, and its normal is zero.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Corner<R: Real = f32> {
    pub point: R::Vec,
    pub normal: R::Vec,
}

record!(Corner [x, y, nx, ny] { point: WideVec { x, y }, normal: WideVec { x: nx, y: ny } });

impl<R: Real> Corner<R> {
    #[inline(always)]
    pub fn placed(self, pose: Pose<R>) -> Self {
        Self { point: pose.apply(self.point), normal: pose.rotation.rotate(self.normal) }
    }
}

/// The unit vector from one point toward another, or zero if they coincide.
pub(crate) fn heading(from: Vec2, to: Vec2) -> Vec2 {
    let (x, y) = (f64::from(to.x) - f64::from(from.x), f64::from(to.y) - f64::from(from.y));
    let length = (x * x + y * y).sqrt();
    if length > 0.0 { Vec2::new((x / length) as f32, (y / length) as f32) } else { Vec2::ZERO }
}

pub(super) fn corners_of(ring: &[Vec2]) -> impl Iterator<Item = Corner> + '_ {
    (0..ring.len()).map(|i| Corner { point: ring[i], normal: -heading(ring[i], ring[(i + 1) % ring.len()]).perp() })
}

/// Twice the signed area of a triangle.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let along = |to: f32, from: f32| f64::from(to) - f64::from(from);
    along(b.x, a.x) * along(c.y, a.y) - along(b.y, a.y) * along(c.x, a.x)
}

fn double_area(ring: &[Vec2]) -> f64 {
    ring.windows(2).map(|edge| turn(ring[0], edge[0], edge[1])).sum()
}

pub(super) fn turns_left_throughout(ring: &[Vec2]) -> bool {
    let n = ring.len();
    (0..n).all(|i| turn(ring[i], ring[(i + 1) % n], ring[(i + 2) % n]) > 0.0)
}

/// The convex hull of some points: strictly convex, counter-clockwise, and starting at its leftmost point.
pub(super) fn ring_around(points: &[Vec2]) -> Vec<Vec2> {
    let mut sorted = points.to_vec();
    sort_by_key(&mut sorted, |point| (point.x, point.y));
    // Andrew's monotone chain: the lower side, then the upper.
    let mut ring = Vec::new();
    for _ in 0..2 {
        let start = ring.len();
        for &point in &sorted {
            while ring.len() >= start + 2 && turn(ring[ring.len() - 2], ring[ring.len() - 1], point) <= 0.0 {
                ring.pop();
            }
            ring.push(point);
        }
        ring.pop();
        sorted.reverse();
    }
    ring
}

/// The same for points that must be such a ring already, in either winding.
pub(super) fn convex_ring(points: &[Vec2]) -> Result<Vec<Vec2>> {
    let ring = ring_around(points);
    // Rounding the points to `f32` can move the area by this much, so a smaller dent is no dent.
    let bounds = Aabb::around(points.iter().copied());
    let magnitude = bounds.min.abs().max(bounds.max.abs());
    let noise = f64::from(magnitude.dot(bounds.size().perp().abs())) * f64::from(f32::EPSILON);
    let area = double_area(&ring);
    if ring.len() < 3 || area <= noise {
        return Err(Error::NoArea);
    }
    if (double_area(points).abs() - area).abs() > 4.0 * noise {
        return Err(Error::NotConvex);
    }
    Ok(ring)
}

/// All points within `radius` of a convex ring, its *core*.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hull<'a> {
    pub corners: &'a [Corner],
    pub radius: f32,
}

impl Hull<'_> {
    pub fn core_bounds(&self) -> Aabb {
        Aabb::around(self.corners.iter().map(|corner| corner.point))
    }

    /// The length of those edges of its core that some rims leave in the open.
    pub fn open_length(&self, rims: &[Rim]) -> f32 {
        let open = (0..rims.len()).filter(|&i| rims[i].has_open_edge());
        open.map(|i| self.corners[i].point.distance(self.edge_end(i))).sum()
    }

    /// Its corners in another frame, which are kept in `room`.
    #[inline(always)]
    pub fn placed(self, pose: Pose, room: &mut ArrayVec<Corner, MAX_CORNERS>) -> &[Corner] {
        self.corners.iter().for_each(|corner| room.push(corner.placed(pose)));
        room
    }

    /// The far end of the edge that leaves a corner.
    pub fn edge_end(&self, corner: usize) -> Vec2 {
        self.corners.get(corner + 1).unwrap_or(&self.corners[0]).point
    }

    /// The mean of the corners, which lies in the core.
    pub fn middle(&self) -> Vec2 {
        self.corners.iter().map(|corner| corner.point).sum::<Vec2>() / self.corners.len() as f32
    }

    /// The corner that lies farthest along a direction.
    pub fn support(&self, direction: Vec2) -> usize {
        let height = |i: usize| self.corners[i].point.dot(direction);
        (1..self.corners.len()).fold(0, |best, i| if height(i) > height(best) { i } else { best })
    }

    /// The distance from a point to the farthest corner.
    pub fn swing_about(&self, center: Vec2) -> f32 {
        self.corners.iter().fold(0.0, |most: f32, corner| most.at_least(corner.point.distance_squared(center))).sqrt()
    }

    pub fn core_contains(&self, point: Vec2) -> bool {
        self.corners.len() > 2 && self.corners.iter().all(|corner| corner.normal.dot(point - corner.point) <= 0.0)
    }

    /// The nearest point of the core; the point itself if it is inside.
    pub fn nearest_in_core(&self, point: Vec2) -> Vec2 {
        if self.core_contains(point) {
            return point;
        }
        let on_edge = |i: usize| nearest_on_segment(self.corners[i].point, self.edge_end(i), point);
        let nearer = |a: Vec2, b: Vec2| if b.distance_squared(point) < a.distance_squared(point) { b } else { a };
        (1..self.corners.len()).map(on_edge).fold(on_edge(0), nearer)
    }

    pub(super) fn core_thickness(&self) -> f32 {
        let width = |edge: &Corner| edge.normal.dot(edge.point - self.corners[self.support(-edge.normal)].point);
        self.corners.iter().map(width).fold(f32::MAX, f32::at_most).floored(0.0) * 0.5
    }
}
