//! SVG drawings, as outlines and polylines in CSS pixels with y up.

mod cascade;
mod document;
mod level;
mod plain;
mod touch;
mod values;

use std::collections::BTreeSet;

use fulcrum_scene::{Color, Diagnostic, Source};
use fulcrum2d::{FillRule, Outline};
use glam::Vec2;
use kurbo::{Affine, BezPath, PathEl, Point, Shape as _};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{Group, Node, Paint};

pub(crate) use level::read;

use crate::Options;
use crate::outline::MAX_POINTS;

/// The farthest that a point may lie from the origin, in pixels.
const MAX_COORDINATE: f64 = 1e9;

/// One visible element.
struct Shape {
    /// Its own id, or else that of the nearest group around it. It may be empty.
    id: String,
    has_own_id: bool,
    label: Option<String>,
    color: Color,
    form: Form,
}

enum Form {
    Solid(Outline),
    Lines(Vec<Chain>),
}

struct Chain {
    points: Vec<Vec2>,
    closed: bool,
}

impl Form {
    fn points(&self) -> Vec<Vec2> {
        match self {
            Self::Solid(outline) => outline.rings().flatten().copied().collect(),
            Self::Lines(chains) => chains.iter().flat_map(|chain| &chain.points).copied().collect(),
        }
    }
}

/// The shapes from back to front, and the color of the page.
struct Drawing {
    shapes: Vec<Shape>,
    page: Option<Color>,
}

/// The filled shapes. A drawing that has none gives what its lines enclose.
pub(crate) fn read_outlines(
    source: &Source,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Outline>, Diagnostic> {
    let (mut solids, mut chains) = (Vec::new(), Vec::new());
    for shape in read_drawing(source, options, warnings)?.shapes {
        match shape.form {
            Form::Solid(outline) => solids.push(outline),
            Form::Lines(lines) => chains.extend(lines),
        }
    }
    if solids.is_empty() {
        warnings.push(source.diagnostic("nothing is filled, so what the lines enclose was taken"));
        for chain in chains {
            solids.extend(crate::solid(Outline::new([chain.points])).map_err(|cause| source.diagnostic(cause))?);
        }
    } else if !chains.is_empty() {
        warnings.push(source.diagnostic(format!("skipped unfilled lines: {} in all", chains.len())));
    }
    Ok(solids)
}

fn read_drawing(source: &Source, options: &Options, warnings: &mut Vec<Diagnostic>) -> Result<Drawing, Diagnostic> {
    let (tree, labels) = document::parse(source, warnings)?;
    let mut reader = Reader { tolerance: options.tolerance, ..Reader::default() };
    reader.group(tree.root(), Affine::FLIP_Y, "", 1.0).map_err(|cause| source.diagnostic(cause))?;
    let Reader { mut shapes, mut losses, .. } = reader;
    for shape in &mut shapes {
        shape.label = labels.get(&shape.id).cloned();
    }
    let page = Vec2::new(tree.size().width(), tree.size().height());
    let page = (shapes.len() > 1 && covers(&shapes[0].form, page)).then(|| shapes.remove(0).color);
    if page.is_some() {
        losses.insert("the rectangle that fills the page was taken for its background");
    }
    warnings.extend(losses.into_iter().map(|loss| source.diagnostic(loss)));
    if shapes.is_empty() {
        return Err(source.diagnostic("the drawing has no visible shapes; text and images do not count"));
    }
    Ok(Drawing { shapes, page })
}

/// Whether `form` is a rectangle over all of a page of this size.
fn covers(form: &Form, page: Vec2) -> bool {
    let Form::Solid(outline) = form else { return false };
    let (points, slack) = (form.points(), 0.001 * page);
    let [min, max] = touch::corners(&points);
    let is_rectangle = points.len() == 4 && outline.area() >= 0.999 * (max - min).element_product();
    is_rectangle && Vec2::new(min.x, -max.y).cmple(slack).all() && Vec2::new(max.x, -min.y).cmpge(page - slack).all()
}

#[derive(Default)]
struct Reader {
    tolerance: Option<f32>,
    shapes: Vec<Shape>,
    points: usize,
    losses: BTreeSet<&'static str>,
}

impl Reader {
    fn group(&mut self, group: &Group, outer: Affine, id: &str, opacity: f32) -> Result<(), String> {
        let usvg::Transform { sx, ky, kx, sy, tx, ty } = group.transform();
        let transform = outer * Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from));
        let id = if group.id().is_empty() { id } else { group.id() };
        let opacity = opacity * group.opacity().get();
        if group.clip_path().is_some() || group.mask().is_some() {
            self.losses.insert("clip paths and masks were ignored, so the shapes under them are whole");
        }
        group.children().iter().try_for_each(|node| match node {
            Node::Group(inner) => self.group(inner, transform, id, opacity),
            Node::Path(path) if path.is_visible() => self.path(path, transform, id, opacity),
            _ => Ok(()),
        })
    }

    fn path(&mut self, path: &usvg::Path, transform: Affine, group_id: &str, opacity: f32) -> Result<(), String> {
        let has_own_id = !path.id().is_empty();
        let id = if has_own_id { path.id() } else { group_id };
        let chains = self.flatten(transform * curves(path.data()))?;
        let mut solid = None;
        if let Some(fill) = path.fill()
            && let Some(color) = self.color(fill.paint(), opacity * fill.opacity().get())
        {
            let rule = if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero };
            let outline = Outline::with_fill_rule(chains.iter().map(|chain| chain.points.iter().copied()), rule);
            solid = crate::solid(outline)?.map(|outline| (color, Form::Solid(outline)));
        }
        // A straight line has the default fill, but no area, so it counts by its stroke.
        let found = solid.or_else(|| {
            let stroke = path.stroke().filter(|_| !chains.is_empty())?;
            Some((self.color(stroke.paint(), opacity * stroke.opacity().get())?, Form::Lines(chains)))
        });
        self.shapes.extend(found.map(|(color, form)| Shape { id: id.into(), has_own_id, label: None, color, form }));
        Ok(())
    }

    fn flatten(&mut self, curves: BezPath) -> Result<Vec<Chain>, String> {
        let bounds = curves.control_box();
        if ![bounds.x0, bounds.y0, bounds.x1, bounds.y1].iter().all(|side| side.abs() <= MAX_COORDINATE) {
            return Err(format!("a shape lies more than {MAX_COORDINATE:e} pixels from the origin"));
        }
        let size = curves.bounding_box().size().max_side();
        let tolerance = self.tolerance.map_or((size / 2000.0).min(0.25), f64::from).max(size * 1e-6).max(1e-9);
        let mut chains: Vec<Chain> = Vec::new();
        kurbo::flatten(curves, tolerance, |element| {
            self.points += 1;
            let vector = |point: Point| Vec2::new(point.x as f32, point.y as f32);
            match (element, chains.last_mut()) {
                _ if self.points > MAX_POINTS => {}
                (PathEl::MoveTo(start), _) => chains.push(Chain { points: vec![vector(start)], closed: false }),
                (PathEl::LineTo(end), Some(chain)) => chain.points.push(vector(end)),
                (_, chain) => chain.into_iter().for_each(|chain| chain.closed = true),
            }
        });
        if self.points > MAX_POINTS {
            return Err(format!("the drawing has more than the limit of {MAX_POINTS} points"));
        }
        chains.retain(|chain| chain.points.len() > 1);
        Ok(chains)
    }

    /// `None` if it is invisible.
    fn color(&mut self, paint: &Paint, opacity: f32) -> Option<Color> {
        let parts = |color: usvg::Color, opacity: f32| {
            glam::Vec3::from([color.red, color.green, color.blue].map(|part| f32::from(part) / 255.0)).extend(opacity)
        };
        let mean = |stops: &[usvg::Stop]| {
            stops.iter().map(|stop| parts(stop.color(), stop.opacity().get())).sum::<glam::Vec4>() / stops.len() as f32
        };
        let rgba = match paint {
            Paint::Color(color) => parts(*color, 1.0),
            Paint::LinearGradient(gradient) => mean(gradient.stops()),
            Paint::RadialGradient(gradient) => mean(gradient.stops()),
            Paint::Pattern(_) => glam::Vec4::new(0.5, 0.5, 0.5, 1.0),
        };
        if !matches!(paint, Paint::Color(_)) {
            self.losses.insert("gradients and patterns became plain colors");
        }
        Some(Color::from_fractions(rgba.with_w(rgba.w * opacity).into())).filter(|color| color.a > 0)
    }
}

fn curves(path: &tiny_skia_path::Path) -> BezPath {
    let point = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let element = |segment| match segment {
        PathSegment::MoveTo(end) => PathEl::MoveTo(point(end)),
        PathSegment::LineTo(end) => PathEl::LineTo(point(end)),
        PathSegment::QuadTo(control, end) => PathEl::QuadTo(point(control), point(end)),
        PathSegment::CubicTo(first, second, end) => PathEl::CurveTo(point(first), point(second), point(end)),
        PathSegment::Close => PathEl::ClosePath,
    };
    path.segments().map(element).collect()
}
