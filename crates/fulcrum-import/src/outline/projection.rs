//! From longitude and latitude to a flat map.

use glam::{DVec2, DVec3};

use super::{MAX_POINTS, Polygon};
use crate::edges;

/// The radius of the sphere with the Earth's area, in meters.
const EARTH_RADIUS: f64 = 6_371_007.2;
/// Degrees between the points that are put along an edge. A chord so long strays by at most 0.1% of its length.
const STRIDE: f64 = 0.5;

/// Projects degrees to meters with Lambert's azimuthal equal-area projection, about
/// the middle of the data. Areas, and so masses, keep their proportions, and the
/// 180th meridian and the poles are places like any other.
///
/// If the data cannot be projected, it is left alone. Returns that, or a guess, as a warning.
pub(super) fn project(polygons: &mut [Polygon]) -> Option<&'static str> {
    // Some maps count longitude from 0 to 360.
    if !polygons.iter().flat_map(Polygon::points).all(|point| point.x.abs() <= 360.0 && point.y.abs() <= 90.001) {
        return Some("the coordinates were not projected: they are not longitudes and latitudes");
    }
    let rings = || polygons.iter().flat_map(|polygon| &polygon.rings);
    let all_edges = || rings().flat_map(|ring| edges(ring));
    let length: f64 = all_edges().map(|edge| span(edge).abs().max_element()).sum();
    let stride = STRIDE.max(length / MAX_POINTS as f64);
    let walk = |ring: &Vec<DVec2>| edges(ring).flat_map(|edge| along(edge, stride)).map(on_sphere).collect();
    let on_globe: Vec<Vec<DVec3>> = rings().map(walk).collect();

    let points = || on_globe.iter().flatten();
    let (min, max) = points().fold((DVec3::MAX, DVec3::MIN), |(min, max), &point| (min.min(point), max.max(point)));
    let up = (min + max).normalize_or_zero();
    if !points().all(|point| point.dot(up) > 0.0) {
        return Some("the coordinates were not projected: they span more than half of the globe");
    }
    let has_crossed = all_edges().any(crosses_antimeridian);
    let east = DVec3::Z.cross(up).normalize_or(DVec3::Y);
    let north = up.cross(east);
    let flat = |v: DVec3| EARTH_RADIUS * (2.0 / (1.0 + v.dot(up))).sqrt() * DVec2::new(v.dot(east), v.dot(north));
    for (ring, points) in polygons.iter_mut().flat_map(|polygon| &mut polygon.rings).zip(on_globe) {
        *ring = points.into_iter().map(flat).collect();
    }
    has_crossed.then_some("an edge that spans over 270° of longitude was taken the short way around the globe")
}

/// GeoJSON is to be cut at the 180th meridian, but not all of it is. A whole turn is how a band or a cap is written.
pub(super) fn crosses_antimeridian([from, to]: [DVec2; 2]) -> bool {
    let degrees = (to.x - from.x).abs();
    degrees > 270.0 && degrees != 360.0
}

fn span(edge @ [from, to]: [DVec2; 2]) -> DVec2 {
    to - from - DVec2::X * if crosses_antimeridian(edge) { 360_f64.copysign(to.x - from.x) } else { 0.0 }
}

/// An edge's start, and points at most `stride` apart after it. By RFC 7946 an edge is straight in longitude and
/// latitude, and so is a curve on the map. Walked either way it gives the same bits, so neighbors stay flush.
fn along(edge @ [from, to]: [DVec2; 2], stride: f64) -> impl Iterator<Item = DVec2> {
    let count = (span(edge).abs().max_element() / stride).ceil() as u32;
    let is_reversed = (to.y, to.x) < (from.y, from.x);
    let (start, span) = if is_reversed { (to, span([to, from])) } else { (from, span(edge)) };
    let between = move |i| start + span * f64::from(if is_reversed { count - i } else { i }) / f64::from(count);
    std::iter::once(from).chain((1..count).map(between))
}

fn on_sphere(degrees: DVec2) -> DVec3 {
    // 180 and -180 must give the same bits, so that an island cut there joins again.
    let (sin_lon, cos_lon) = libm::sincos(degrees.x.rem_euclid(360.0).to_radians());
    let (sin_lat, cos_lat) = libm::sincos(degrees.y.to_radians());
    // A pole is one point at every longitude.
    let cos_lat = if degrees.y.abs() >= 90.0 { 0.0 } else { cos_lat };
    DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat)
}
