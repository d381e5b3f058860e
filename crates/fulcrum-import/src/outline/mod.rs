//! Outline files. Coordinates stay `f64` until they are near the origin, where the
//! engine's `f32` loses nothing that matters.

mod drop;
mod json;
mod junctions;
mod projection;

use fulcrum_scene::{Diagnostic, Form, Geometry, Scene, Settings};
use fulcrum2d::{Outline, OutlineError};
use glam::DVec2;

pub(crate) use drop::{drop_scene, ground};
pub(crate) use json::geojson_type;

use crate::{Format, Input, Options, sprite, svg};

/// The most points that a drawing or the edge of an image may have.
pub(crate) const MAX_POINTS: usize = 2_000_000;

/// An outline, and where it lies in its file's coordinates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlacedOutline {
    /// The outline, relative to `origin`.
    pub outline: Outline,
    /// What to add to a point of the outline to get the file's coordinates. It is
    /// zero unless the outline lies far from the origin for its size.
    pub origin: DVec2,
}

/// Rings that are filled together, as a file gives them.
struct Polygon {
    name: Option<String>,
    rings: Vec<Vec<DVec2>>,
}

impl Polygon {
    fn new(outline: &Outline) -> Self {
        Self { name: None, rings: outline.rings().map(|ring| ring.iter().map(|p| p.as_dvec2()).collect()).collect() }
    }

    fn points(&self) -> impl Iterator<Item = DVec2> {
        self.rings.iter().flatten().copied()
    }

    fn points_mut(&mut self) -> impl Iterator<Item = &mut DVec2> {
        self.rings.iter_mut().flatten()
    }
}

/// The least and the greatest corner of the box around some points.
fn bounds(points: impl Iterator<Item = DVec2>) -> (DVec2, DVec2) {
    points.fold((DVec2::MAX, DVec2::MIN), |(min, max), point| (min.min(point), max.max(point)))
}

pub(crate) fn read(
    input: &Input,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<PlacedOutline, Diagnostic> {
    let polygons = read_polygons(input, options, warnings)?;
    let (min, max) = bounds(polygons.iter().flat_map(Polygon::points));
    // A multiple of a power of two, so that adding it back is exact.
    let grid = libm::exp2(libm::ceil(libm::log2(4.0 * (max - min).max_element())));
    let origin = (((min + max) / 2.0 / grid).round() * grid).map(|x| if x.is_finite() { x } else { 0.0 });
    let outline = merge(input, &polygons, origin, options, warnings)?;
    Ok(PlacedOutline { outline, origin })
}

/// Reads, projects and resizes.
fn read_polygons(input: &Input, options: &Options, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Polygon>, Diagnostic> {
    let mut polygons = match input.format() {
        Format::GeoJson => json::read_geojson(input.text()?, warnings)?,
        Format::Points => json::read_points(input.text()?)?,
        Format::Svg => svg::read_outlines(input.text()?, options, warnings)?.iter().map(Polygon::new).collect(),
        Format::Image => vec![Polygon::new(&sprite::read_outline(input, options)?)],
        _ => polygon_colliders(input)?,
    };
    if polygons.is_empty() {
        return Err(input.diagnostic("the file has no polygons"));
    }
    let is_on_globe = options.project == Some(true);
    if matches!(input.format(), Format::GeoJson | Format::Points) && !junctions::node(&mut polygons, is_on_globe) {
        warnings.push(input.diagnostic("the edges are too tangled to search, so some neighbors may not have merged"));
    }
    if is_on_globe {
        warnings.extend(projection::project(&mut polygons).map(|remark| input.diagnostic(remark)));
    }
    if let Some(size) = options.resize {
        if !(size > 0.0 && size.is_finite()) {
            return Err(input.diagnostic(format!("cannot resize the outline to {size}")));
        }
        let (min, max) = bounds(polygons.iter().flat_map(Polygon::points));
        let extent = (max - min).max_element().max(f64::MIN_POSITIVE);
        for point in polygons.iter_mut().flat_map(Polygon::points_mut) {
            *point = (*point - (min + max) / 2.0) / extent * f64::from(size);
        }
    }
    Ok(polygons)
}

/// Fills each polygon, joins those that touch or overlap, and simplifies.
fn merge(
    input: &Input,
    polygons: &[Polygon],
    origin: DVec2,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Outline, Diagnostic> {
    let mut solids = Vec::new();
    for (index, polygon) in polygons.iter().enumerate() {
        let rings = polygon.rings.iter().map(|ring| ring.iter().map(|&point| (point - origin).as_vec2()));
        match Outline::with_fill_rule(rings, options.fill_rule) {
            Ok(solid) => solids.push(solid),
            Err(error @ OutlineError::TooIntricate { .. }) => {
                return Err(input.diagnostic(format!("polygon {}: {error}", index + 1)));
            }
            Err(error) => {
                let name = polygon.name.as_ref().map_or(String::new(), |name| format!(" (`{name}`)"));
                warnings.push(input.diagnostic(format!("dropped polygon {}{name}: {error}", index + 1)));
            }
        }
    }
    let merged = Outline::union(solids).and_then(|outline| outline.simplified(options.simplify));
    merged.map_err(|error| input.diagnostic(error.to_string()))
}

fn polygon_colliders(input: &Input) -> Result<Vec<Polygon>, Diagnostic> {
    let file = crate::read_scene(input, &Options::default())?.value;
    let scene = Scene::start(&file, &Settings::default()).map_err(|error| input.locate(&error))?;
    let mut polygons = Vec::new();
    for entity in scene.entities() {
        let pose = entity.pose().as_daffine2();
        let place = |ring: &[glam::Vec2]| ring.iter().map(|p| pose.transform_point2(p.as_dvec2())).collect();
        for (_, collider, form) in entity.forms() {
            let rings = match (&collider.geometry, form) {
                (Geometry::Polygon(_), Form::Convex { points, .. }) => vec![place(points)],
                (_, Form::Outline(outline)) => outline.rings().map(place).collect(),
                _ => continue,
            };
            polygons.push(Polygon { name: Some(entity.name().into()), rings });
        }
    }
    Ok(polygons)
}
