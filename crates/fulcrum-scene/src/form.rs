//! Geometry in an entity's rigid frame, with offset, angle, scale and shear baked in. The engine's
//! shapes and the pictures are both made from it, so they cannot disagree.

use fulcrum2d::{FillRule, Outline, PolylineDef, Shape};
use glam::{Affine2, DMat2, Mat2, Vec2};

use crate::error::{Result, SceneError, Within, not_negative, positive, radians, refuse, size, vector};
use crate::{Collider, Geometry, PolygonGeometry};

/// A collider's geometry in the frame of its entity's [pose](crate::EntityRef::pose).
///
/// Every shape that a later release adds will come as one of these.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Everything within `radius` of a point, a segment or a convex polygon.
    Convex {
        /// One or two points, or a polygon's in counter-clockwise order.
        points: Vec<Vec2>,
        /// How far the form reaches beyond them.
        radius: f32,
    },
    /// A solid that is concave, or has holes or several parts.
    Outline(Outline),
    /// A chain of lines.
    Polyline {
        /// Its vertices, in order.
        points: Vec<Vec2>,
        /// Whether the last joins the first.
        closed: bool,
        /// Whether it collides only on its left.
        one_sided: bool,
    },
}

impl Form {
    pub(crate) fn new(collider: &Collider, stretch: Mat2) -> Result<Self> {
        let offset = vector("offset", collider.offset)?;
        let angle = radians("angle", collider.angle)?;
        let frame = Affine2::from_mat2(stretch) * Affine2::from_angle_translation(angle, offset);
        let scale = Vec2::new(stretch.x_axis.x, stretch.y_axis.y);
        // Round things stay round under unequal scale, and keep the area that it gives.
        let radius_scale =
            if scale.x.abs() == scale.y.abs() { scale.x.abs() } else { (scale.x * scale.y).abs().sqrt() };
        let placement = Placement { frame, radius_scale, mirrored: (scale.x < 0.0) != (scale.y < 0.0) };
        placement.form(&collider.geometry).within(collider.geometry.key())
    }

    /// The solid of an outline.
    pub(crate) fn of_outline(outline: Outline) -> Self {
        convex_ring(&outline).map_or(Self::Outline(outline), |points| Self::Convex { points, radius: 0.0 })
    }

    pub(crate) fn has_area(&self) -> bool {
        match self {
            Self::Convex { points, radius } => points.len() > 2 || *radius > 0.0,
            Self::Outline(_) => true,
            Self::Polyline { .. } => false,
        }
    }

    pub(crate) fn shape(&self) -> fulcrum2d::Result<Shape> {
        match self {
            &Self::Convex { ref points, radius } => match points[..] {
                [center] => Shape::circle(radius)?.placed(center, 0.0),
                [a, b] if radius == 0.0 => Shape::segment(a, b),
                [a, b] => Shape::capsule(a, b, radius),
                _ if radius == 0.0 => Shape::convex(points.iter().copied()),
                _ => Shape::convex(points.iter().copied())?.rounded(radius),
            },
            Self::Outline(outline) => Shape::outline(outline),
            Self::Polyline { points, closed, one_sided } => {
                Shape::polyline(points.iter().copied(), PolylineDef::default().closed(*closed).one_sided(*one_sided))
            }
        }
    }
}

/// From a shape's own frame to its entity's pose.
struct Placement {
    frame: Affine2,
    radius_scale: f32,
    mirrored: bool,
}

impl Placement {
    fn form(&self, geometry: &Geometry) -> Result<Form> {
        match geometry {
            Geometry::Box(rectangle) => {
                let half = size("size", rectangle.size)? / 2.0;
                let rounding = not_negative("rounding", rectangle.rounding)?;
                if rounding > half.min_element() {
                    return refuse("rounding", "must be at most half of the box's shorter side");
                }
                let Vec2 { x, y } = half - rounding;
                self.convex(&[[-x, -y], [x, -y], [x, y], [-x, y]], rounding)
            }
            Geometry::Circle(circle) => self.convex(&[[0.0; 2]], positive("radius", circle.radius)?),
            Geometry::Capsule(capsule) => {
                let y = not_negative("length", capsule.length)? / 2.0;
                self.convex(&[[0.0, -y], [0.0, y]], positive("radius", capsule.radius)?)
            }
            Geometry::Ellipse(ellipse) => self.ellipse(size("size", ellipse.size)? / 2.0),
            Geometry::Segment(segment) if segment.points[0] == segment.points[1] => {
                refuse("points", "must be two different points")
            }
            Geometry::Segment(segment) => self.convex(&segment.points, not_negative("rounding", segment.rounding)?),
            Geometry::Polygon(polygon) => self.polygon(polygon),
            Geometry::Polyline(line) => Ok(Form::Polyline {
                points: self.points("points", &line.points)?,
                closed: line.closed,
                one_sided: line.one_sided,
            }),
        }
    }

    /// Places points. A mirror reverses them, which keeps each side of a line its side.
    fn points(&self, key: &str, points: &[[f32; 2]]) -> Result<Vec<Vec2>> {
        let place = |&point| Ok(self.frame.transform_point2(vector(key, point)?));
        let mut points = points.iter().map(place).collect::<Result<Vec<_>>>()?;
        if self.mirrored {
            points.reverse();
        }
        Ok(points)
    }

    fn convex(&self, points: &[[f32; 2]], radius: f32) -> Result<Form> {
        // A fully rounded box is a capsule or a circle, and so is a capsule of no length.
        let mut points = points.to_vec();
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        Ok(Form::Convex { points: self.points("points", &points)?, radius: radius * self.radius_scale })
    }

    /// A linear map `M` takes the unit disc to an ellipse whose axes are the eigenvectors of `M Mᵀ`, and whose radii are
    /// the roots of its eigenvalues. So an ellipse stays one under any scale and shear.
    fn ellipse(&self, radii: Vec2) -> Result<Form> {
        let map = self.frame.matrix2.as_dmat2() * DMat2::from_diagonal(radii.as_dvec2());
        let [xx, xy, _, yy] = (map * map.transpose()).to_cols_array();
        let longer = (0.5 * (xx + yy) + libm::hypot(0.5 * (xx - yy), xy)).sqrt();
        let angle = 0.5 * libm::atan2(2.0 * xy, xx - yy);
        let shape = Shape::ellipse(longer as f32, (map.determinant().abs() / longer) as f32)?;
        let shape = shape.placed(self.frame.translation, angle as f32)?;
        Ok(Form::Convex { points: shape.points(), radius: shape.radius() })
    }

    fn polygon(&self, polygon: &PolygonGeometry) -> Result<Form> {
        let mut solids = Vec::new();
        if !polygon.points.is_empty() || !polygon.holes.is_empty() || polygon.parts.is_empty() {
            solids.push(self.solid(&polygon.points, &polygon.holes, polygon.fill_rule)?);
        }
        for (i, part) in polygon.parts.iter().enumerate() {
            let solid = self.solid(&part.points, &part.holes, polygon.fill_rule);
            solids.push(solid.within_item("parts", i)?);
        }
        let outline = match <[Outline; 1]>::try_from(solids) {
            Ok([only]) => only,
            Err(solids) => Outline::union(solids).map_err(SceneError::new)?,
        };
        let tolerance = not_negative("simplify", polygon.simplify)? * self.radius_scale;
        let outline = outline.simplified(tolerance).map_err(SceneError::new).within("simplify")?;

        let radius = not_negative("rounding", polygon.rounding)? * self.radius_scale;
        match convex_ring(&outline) {
            Some(points) => Ok(Form::Convex { points, radius }),
            None if radius > 0.0 => refuse("rounding", "needs a convex polygon of one part with no holes"),
            None => Ok(Form::Outline(outline)),
        }
    }

    fn solid(&self, points: &[[f32; 2]], holes: &[Vec<[f32; 2]>], rule: FillRule) -> Result<Outline> {
        let fill = |key, ring: &[[f32; 2]]| {
            if ring.len() < 3 {
                let cause = format!("a ring needs at least 3 points in `{key}`, not {}", ring.len());
                return Err(SceneError::new(cause));
            }
            Outline::with_fill_rule([self.points(key, ring)?], rule).map_err(SceneError::new)
        };
        let solid = fill("points", points).within("points")?;
        if holes.is_empty() {
            return Ok(solid);
        }
        let holes = holes.iter().enumerate().map(|(i, hole)| fill("holes", hole).within_item("holes", i));
        let holes = Outline::union(holes.collect::<Result<Vec<_>>>()?).map_err(SceneError::new)?;
        let cut = Outline::new(solid.rings().chain(holes.rings()).map(|ring| ring.iter().copied()))
            .map_err(SceneError::new)
            .within("holes")?;
        // Any of a hole that lies outside the solid has just been added, not taken away.
        let outside = (cut.area() + holes.area() - solid.area()) / 2.0;
        if outside > 1e-5 * solid.area() {
            return refuse("holes", "must lie inside `points`; a separate solid goes in `parts`");
        }
        Ok(cut)
    }
}

/// The outline's ring, if it has only one and that turns left at every corner.
fn convex_ring(outline: &Outline) -> Option<Vec<Vec2>> {
    let ring = outline.rings().next().filter(|_| outline.rings().len() == 1)?;
    let at = |i: usize| ring[i % ring.len()].as_dvec2();
    let turns_left = |i| (at(i + 1) - at(i)).perp_dot(at(i + 2) - at(i + 1)) > 0.0;
    (0..ring.len()).all(turns_left).then(|| ring.to_vec())
}
