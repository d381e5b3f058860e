//! From longitude and latitude to a flat map.

use glam::{DVec2, DVec3};

use super::Polygon;

/// The radius of the sphere with the Earth's area, in meters.
const EARTH_RADIUS: f64 = 6_371_007.2;

/// Projects degrees to meters with Lambert's azimuthal equal-area projection, about
/// the middle of the data. Areas, and so masses, keep their proportions, and the
/// 180th meridian and the poles are places like any other.
///
/// If the data cannot be projected, it is left alone and the reason is returned.
pub(super) fn project(polygons: &mut [Polygon]) -> Result<(), &'static str> {
    let points = || polygons.iter().flat_map(Polygon::points);
    // Some maps count longitude from 0 to 360.
    if !points().all(|point| point.x.abs() <= 360.0 && point.y.abs() <= 90.001) {
        return Err("they are not longitudes and latitudes");
    }
    let (min, max) =
        points().map(on_sphere).fold((DVec3::MAX, DVec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
    let up = (min + max).normalize_or_zero();
    if !points().all(|point| on_sphere(point).dot(up) > 0.0) {
        return Err("they span more than half of the globe");
    }
    let east = DVec3::Z.cross(up).normalize_or(DVec3::Y);
    let north = up.cross(east);
    for point in polygons.iter_mut().flat_map(Polygon::points_mut) {
        let v = on_sphere(*point);
        *point = EARTH_RADIUS * (2.0 / (1.0 + v.dot(up))).sqrt() * DVec2::new(v.dot(east), v.dot(north));
    }
    Ok(())
}

fn on_sphere(degrees: DVec2) -> DVec3 {
    // 180 and -180 must give the same bits, so that an island cut there joins again.
    let (sin_lon, cos_lon) = libm::sincos(degrees.x.rem_euclid(360.0).to_radians());
    let (sin_lat, cos_lat) = libm::sincos(degrees.y.to_radians());
    DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat)
}
