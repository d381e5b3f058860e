//! Checks that Box2D can use the convex pieces of a simplified outline.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use fulcrum2d::Outline;
use glam::DVec2;
use serde_json::Value;

use crate::engines::box2d;

/// Scales the file's outline to `size` across, and simplifies it by `tolerance`, in meters.
pub fn check(path: &Path, size: f32, tolerance: f32) -> Result<()> {
    ensure!(size.is_finite() && size > 0.0, "the size must be positive");
    let outline = read(path, size).with_context(|| path.display().to_string())?;
    let simple = outline.simplified(tolerance)?;
    let pieces = simple.convex_pieces(8)?;
    let areas = pieces.iter().filter_map(|p| box2d::accepted_area(p));
    let areas: Vec<f64> = areas.map(f64::from).collect();
    let percent = |area: f64| 100.0 * (area / f64::from(outline.area()) - 1.0);
    let change = percent(areas.iter().sum());
    println!(
        "Box2D accepts {} of {} pieces. Area: {:+.3}% simplified, {change:+.3}% in Box2D.",
        areas.len(),
        pieces.len(),
        percent(simple.area().into()),
    );
    ensure!(areas.len() == pieces.len(), "Box2D refuses some pieces");
    ensure!(change.abs() <= 0.5, "the area is off by more than 0.5%");
    Ok(())
}

fn read(path: &Path, size: f32) -> Result<Outline> {
    let text = std::fs::read_to_string(path)?;
    let json = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let mut rings = Vec::new();
    collect_rings(&json, &mut rings)?;
    let points = || rings.iter().flatten().copied();
    let min = points().fold(DVec2::MAX, DVec2::min);
    let extent = (points().fold(DVec2::MIN, DVec2::max) - min).max_element();
    ensure!(extent > 0.0, "found no ring of [x, y] points");
    let scale = |&point: &DVec2| ((point - min) / extent * f64::from(size)).as_vec2().to_array();
    Ok(Outline::new(rings.iter().map(|ring| ring.iter().map(scale)))?)
}

/// Finds the lists of points in plain nested lists, or in GeoJSON.
fn collect_rings(value: &Value, rings: &mut Vec<Vec<DVec2>>) -> Result<()> {
    let is_point = |item: &Value| item[0].is_number() || item[1].is_number();
    match value {
        Value::Array(points) if points.iter().any(is_point) => {
            let ring = rings.len();
            let point = |(i, p): (usize, &Value)| {
                let point = p[0].as_f64().zip(p[1].as_f64()).map(DVec2::from);
                point.with_context(|| format!("point {i} of ring {ring} is not [x, y]: {p}"))
            };
            rings.push(points.iter().enumerate().map(point).collect::<Result<_>>()?);
        }
        Value::Array(items) => items.iter().try_for_each(|v| collect_rings(v, rings))?,
        Value::Object(_) => {
            for key in ["features", "geometry", "geometries", "coordinates"] {
                collect_rings(&value[key], rings)?;
            }
        }
        _ => {}
    }
    Ok(())
}
