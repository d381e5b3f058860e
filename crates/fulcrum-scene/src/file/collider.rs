//! The `colliders` component.

use fulcrum2d::{FillRule, Outline};
use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A shape with a material. In a file, the shape's key sits among the others.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// The shape.
    pub geometry: Geometry,
    /// The position of the shape's origin in the entity's frame.
    pub offset: [f32; 2],
    /// Degrees by which the shape is turned about its origin.
    pub angle: f32,
    /// Mass per area, in kg/unit².
    pub density: f32,
    /// Pairs mix by geometric mean.
    pub friction: f32,
    /// The share of speed that a bounce keeps. Pairs take the larger.
    pub restitution: f32,
    /// Slower impacts do not bounce, in units/s. The default is 0.5 m/s. Pairs take
    /// the smaller.
    pub restitution_threshold: Option<f32>,
    /// Slows round shapes that roll.
    pub rolling_resistance: f32,
    /// The speed of the surface along itself, in units/s.
    pub conveyor_speed: f32,
    /// What it collides with.
    pub filter: Filter,
    /// A sensor reports overlaps and pushes nothing.
    pub sensor: bool,
    /// Makes it weld to what it hits.
    pub sticky: Option<Sticky>,
    /// Makes it solid only from the side that this points to, in the entity's frame.
    pub one_way: Option<[f32; 2]>,
}

impl Collider {
    /// A collider with the default material.
    pub fn new(geometry: Geometry) -> Self {
        Self {
            geometry,
            offset: [0.0; 2],
            angle: 0.0,
            density: 1.0,
            friction: 0.5,
            restitution: 0.0,
            restitution_threshold: None,
            rolling_resistance: 0.0,
            conveyor_speed: 0.0,
            filter: Filter::default(),
            sensor: false,
            sticky: None,
            one_way: None,
        }
    }
}

// Not derived: `serde(flatten)` buffers its input, which loses line numbers and
// lets unknown keys through.
impl<'de> Deserialize<'de> for Collider {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ColliderVisitor)
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Key {
    Box,
    Circle,
    Capsule,
    Segment,
    Polygon,
    Polyline,
    Offset,
    Angle,
    Density,
    Friction,
    Restitution,
    RestitutionThreshold,
    RollingResistance,
    ConveyorSpeed,
    Filter,
    Sensor,
    Sticky,
    OneWay,
}

struct ColliderVisitor;

impl<'de> Visitor<'de> for ColliderVisitor {
    type Value = Collider;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a collider")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Collider, A::Error> {
        let mut collider = Collider::new(Geometry::Box(BoxGeometry::default()));
        let mut shapes = Vec::new();
        while let Some(key) = map.next_key()? {
            match key {
                Key::Box => shapes.push(Geometry::Box(map.next_value()?)),
                Key::Circle => shapes.push(Geometry::Circle(map.next_value()?)),
                Key::Capsule => shapes.push(Geometry::Capsule(map.next_value()?)),
                Key::Segment => shapes.push(Geometry::Segment(map.next_value()?)),
                Key::Polygon => shapes.push(Geometry::Polygon(map.next_value()?)),
                Key::Polyline => shapes.push(Geometry::Polyline(map.next_value()?)),
                Key::Offset => collider.offset = map.next_value()?,
                Key::Angle => collider.angle = map.next_value()?,
                Key::Density => collider.density = map.next_value()?,
                Key::Friction => collider.friction = map.next_value()?,
                Key::Restitution => collider.restitution = map.next_value()?,
                Key::RestitutionThreshold => collider.restitution_threshold = map.next_value()?,
                Key::RollingResistance => collider.rolling_resistance = map.next_value()?,
                Key::ConveyorSpeed => collider.conveyor_speed = map.next_value()?,
                Key::Filter => collider.filter = map.next_value()?,
                Key::Sensor => collider.sensor = map.next_value()?,
                Key::Sticky => collider.sticky = Some(map.next_value()?),
                Key::OneWay => collider.one_way = Some(map.next_value()?),
            }
            if let [first, second] = &shapes[..] {
                return Err(A::Error::custom(format_args!(
                    "a collider has one shape, and this has `{}` and `{}`; start another with `-`",
                    first.key(),
                    second.key()
                )));
            }
        }
        collider.geometry = shapes.pop().ok_or_else(|| {
            A::Error::custom("a collider needs a shape: box, circle, capsule, segment, polygon or polyline")
        })?;
        Ok(collider)
    }
}

/// Two colliders meet if each one's category has a bit in the other's mask, unless
/// they share a group.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Filter {
    /// Bits that say what it is.
    pub category: u64,
    /// The categories that it meets.
    pub mask: u64,
    /// Colliders of one positive group always meet, and of one negative group never.
    pub group: i32,
}

impl Default for Filter {
    fn default() -> Self {
        Self { category: 1, mask: u64::MAX, group: 0 }
    }
}

/// When a collider welds to what it hits, and when it lets go.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sticky {
    /// The least impulse that sticks, in kg·units/s.
    pub impulse: f32,
    /// The categories that it sticks to.
    pub mask: u64,
    /// Whether it sticks to other sticky colliders.
    pub to_sticky: bool,
    /// The impulse, within one step, that knocks it loose, in kg·units/s.
    pub release_impulse: Option<f32>,
}

impl Default for Sticky {
    fn default() -> Self {
        Self { impulse: 0.0, mask: u64::MAX, to_sticky: false, release_impulse: None }
    }
}

/// The shape of a collider.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A centered rectangle.
    Box(BoxGeometry),
    /// A centered disc.
    Circle(CircleGeometry),
    /// A centered, upright capsule.
    Capsule(CapsuleGeometry),
    /// A line between two points.
    Segment(SegmentGeometry),
    /// Any solid outline.
    Polygon(PolygonGeometry),
    /// A chain of lines.
    Polyline(PolylineGeometry),
}

impl Geometry {
    pub(crate) fn key(&self) -> &'static str {
        match self {
            Self::Box(_) => "box",
            Self::Circle(_) => "circle",
            Self::Capsule(_) => "capsule",
            Self::Segment(_) => "segment",
            Self::Polygon(_) => "polygon",
            Self::Polyline(_) => "polyline",
        }
    }

    /// A box of the given full width and height.
    pub fn rectangle(size: [f32; 2]) -> Self {
        Self::Box(BoxGeometry { size, rounding: 0.0 })
    }

    /// A disc.
    pub fn circle(radius: f32) -> Self {
        Self::Circle(CircleGeometry { radius })
    }

    /// A polygon with the parts and holes of an outline.
    pub fn outline(outline: &Outline) -> Self {
        let mut parts = outline.parts().into_iter().map(|part| {
            let mut rings = part.rings().map(|ring| ring.iter().map(|p| p.to_array()).collect());
            PolygonPart { points: rings.next().unwrap_or_default(), holes: rings.collect() }
        });
        let PolygonPart { points, holes } = parts.next().unwrap_or_default();
        Self::Polygon(PolygonGeometry { points, holes, parts: parts.collect(), ..Default::default() })
    }
}

/// A centered rectangle.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BoxGeometry {
    /// Full width and height, rounding included.
    pub size: [f32; 2],
    /// The radius of its corners.
    #[serde(default)]
    pub rounding: f32,
}

/// A centered disc.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CircleGeometry {
    /// Its radius.
    pub radius: f32,
}

/// A centered, upright capsule.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CapsuleGeometry {
    /// The radius of its ends.
    pub radius: f32,
    /// The distance between the centers of its ends.
    pub length: f32,
}

/// A line between two points.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SegmentGeometry {
    /// Its ends.
    pub points: [[f32; 2]; 2],
    /// A radius that thickens it into a capsule.
    #[serde(default)]
    pub rounding: f32,
}

/// A solid outline: convex or concave, in either winding, with holes and parts.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PolygonGeometry {
    /// Its boundary.
    pub points: Vec<[f32; 2]>,
    /// Rings that are cut out of it.
    pub holes: Vec<Vec<[f32; 2]>>,
    /// Further solids of the same collider. Where they overlap, they merge.
    pub parts: Vec<PolygonPart>,
    /// What is inside a ring that crosses itself.
    #[serde(deserialize_with = "fill_rule")]
    pub fill_rule: FillRule,
    /// Drops detail finer than this length.
    pub simplify: f32,
    /// A radius by which a convex polygon grows on all sides.
    pub rounding: f32,
}

/// One solid of a polygon that has several.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PolygonPart {
    /// Its boundary.
    pub points: Vec<[f32; 2]>,
    /// Rings that are cut out of it.
    #[serde(default)]
    pub holes: Vec<Vec<[f32; 2]>>,
}

fn fill_rule<'de, D: Deserializer<'de>>(deserializer: D) -> Result<FillRule, D::Error> {
    super::keyword(deserializer, &["even_odd", "non_zero"], &[FillRule::EvenOdd, FillRule::NonZero])
}

/// A chain of lines, smooth at its joins.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PolylineGeometry {
    /// Its vertices, in order.
    pub points: Vec<[f32; 2]>,
    /// Joins the last point to the first.
    #[serde(default)]
    pub closed: bool,
    /// Collides only on its left, as seen walking along the points.
    #[serde(default)]
    pub one_sided: bool,
}
