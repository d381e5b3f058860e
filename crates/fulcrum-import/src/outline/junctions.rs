//! Gives neighbors the same vertices along the edges that they share.
//!
//! Where one polygon's corner lies on another's edge, rounding or projecting would leave a crack between the two.

use glam::DVec2;

use super::projection::crosses_antimeridian;
use super::{Polygon, bounds};
use crate::edges;

/// The most corners that are tried against edges.
const MAX_TRIES: usize = 200_000_000;

/// A corner, and the polygon that it is of.
type Corner = (DVec2, usize);

/// Adds to each edge the corners of other polygons that lie on it. Returns false if it had to give up.
pub(super) fn node(polygons: &mut [Polygon], is_on_globe: bool) -> bool {
    if polygons.len() < 2 {
        return true;
    }
    let (min, max) = bounds(polygons.iter().flat_map(Polygon::points));
    let mut corners: Vec<Corner> = Vec::new();
    for (owner, polygon) in polygons.iter().enumerate() {
        let twins = polygon.points().filter(|at| is_on_globe && at.x.abs() == 180.0).map(|at| at.with_x(-at.x));
        corners.extend(polygon.points().chain(twins).map(|at| (at, owner)));
    }
    let sorted = [0, 1].map(|axis| {
        let mut list = corners.clone();
        list.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
        list
    });
    let mut tries = 0;
    for (owner, polygon) in polygons.iter_mut().enumerate() {
        for ring in &mut polygon.rings {
            let mut noded = Vec::with_capacity(ring.len());
            for edge @ [from, to] in edges(ring) {
                noded.push(from);
                if is_on_globe && crosses_antimeridian(edge) {
                    continue;
                }
                // Some roundings of the whole in single precision, which is also about what files keep of a coordinate.
                let reach = (1e-6 * (max - min).max_element()).min(1e-4 * from.distance(to));
                let near = corners_near(&sorted, from.min(to) - reach, from.max(to) + reach);
                tries += near.len();
                if tries > MAX_TRIES {
                    return false;
                }
                noded.extend(lying_on(edge, reach, near.iter().filter(|it| it.1 != owner).map(|it| it.0)));
            }
            *ring = noded;
        }
    }
    true
}

/// The corners that are level with a box along the axis on which those are fewer.
fn corners_near(sorted: &[Vec<Corner>; 2], min: DVec2, max: DVec2) -> &[Corner] {
    let [across, up] = [0, 1].map(|axis| {
        let rest = &sorted[axis][sorted[axis].partition_point(|it| it.0[axis] < min[axis])..];
        &rest[..rest.partition_point(|it| it.0[axis] <= max[axis])]
    });
    if across.len() < up.len() { across } else { up }
}

/// Those of some points that are within `reach` of an edge and between its ends, in order along it.
fn lying_on([from, to]: [DVec2; 2], reach: f64, points: impl Iterator<Item = DVec2>) -> Vec<DVec2> {
    let (way, length) = (to - from).normalize_and_length();
    let along = |point: &DVec2| way.dot(point - from);
    let is_on =
        |point: &DVec2| way.perp_dot(point - from).abs() <= reach && along(point) > 0.0 && along(point) < length;
    let mut found: Vec<DVec2> = points.filter(|point| *point != to && is_on(point)).collect();
    found.sort_by(|a, b| along(a).total_cmp(&along(b)));
    found.dedup();
    found
}
