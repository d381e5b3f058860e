//! Area, centroid and inertia.

use crate::base::each::Each;
use glam::Vec2;

use super::Outline;

/// Mass properties at unit density, with the inertia about the centroid.
pub(super) struct Moments {
    pub area: f64,
    pub centroid: [f64; 2],
    pub inertia: f64,
}

impl Moments {
    pub fn of(outline: &Outline) -> Self {
        let mut area = 0.0;
        let mut moment = [0.0; 2];
        let origin = outline.points[0];
        for ring in outline.rings() {
            let [x, y] = offset(ring[0], origin);
            for (weight, a, b) in fan(ring) {
                area += weight;
                moment[0] += weight * (x + (a[0] + b[0]) / 3.0);
                moment[1] += weight * (y + (a[1] + b[1]) / 3.0);
            }
        }
        // A sliver's area may round to nothing.
        let center = moment.each(|m| if area > 0.0 { m / area } else { 0.0 });

        // A triangle (0, a, b) has (a² + b² - a·b) / 18 per unit area about its own
        // centroid; the parallel axis theorem moves that to the common one.
        let mut inertia = 0.0;
        for ring in outline.rings() {
            let apex = offset(ring[0], origin);
            for (weight, a, b) in fan(ring) {
                let arm = [0, 1].each(|k| apex[k] - center[k] + (a[k] + b[k]) / 3.0);
                inertia += weight * ((dot(a, a) + dot(b, b) - dot(a, b)) / 18.0 + dot(arm, arm));
            }
        }
        Self { area, centroid: [0, 1].each(|k| f64::from(origin[k]) + center[k]), inertia }
    }
}

/// The signed area and the two other corners of each triangle in a fan from the
/// ring's first point. Measuring from there keeps small, distant rings precise.
fn fan(ring: &[Vec2]) -> impl Iterator<Item = (f64, [f64; 2], [f64; 2])> {
    ring[1..].windows(2).map(|edge| {
        let (a, b) = (offset(edge[0], ring[0]), offset(edge[1], ring[0]));
        (0.5 * cross(a, b), a, b)
    })
}

/// The area between an open path and the edge that closes it, positive if
/// counter-clockwise.
pub(crate) fn signed_area(path: &[Vec2]) -> f64 {
    fan(path).map(|(area, ..)| area).sum()
}

pub(super) fn offset(point: Vec2, origin: Vec2) -> [f64; 2] {
    [0, 1].each(|k| f64::from(point[k]) - f64::from(origin[k]))
}

pub(super) fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

pub(super) fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}
