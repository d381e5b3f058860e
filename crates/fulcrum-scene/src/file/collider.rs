//! The `colliders` component.

use fulcrum2d::{FillRule, Mixing, Outline};
use serde::de::{self, DeserializeSeed, MapAccess};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::catalog::{self, Field, Kind};
use super::keys::{Keys, Listed, Table, WriteKeys, find_word, keys, words};
use super::types::key_type;
use super::{Area, Properties, Tire};

keys! {
    /// A shape with a material. In a file, the shape's key sits among the others.
    pub struct Collider + /** The shape. */ geometry: Geometry {
        /// A label.
        name: Option<String> = None,
        /// The position of the shape's origin in the entity's frame.
        offset: [f32; 2] [Length in Entity] = [0.0; 2],
        /// Degrees by which the shape is turned about its origin.
        angle: f32 [Angle] = 0.0,
        /// Mass per area, in kg/unit².
        density: f32 [Density] = 1.0,
        /// By default, pairs mix by geometric mean.
        friction: f32 [Plain] = 0.5,
        /// The share of speed that a bounce keeps. By default, pairs take the larger.
        restitution: f32 [Plain] = 0.0,
        /// How its friction and another's make that of their contact. Of two rules, the later in this list holds.
        friction_mixing: Option<Mixing> as Mix = None,
        /// The same for restitution.
        restitution_mixing: Option<Mixing> as Mix = None,
        /// Slower impacts do not bounce, in units/s. The default is 0.5 m/s. Pairs take
        /// the smaller.
        restitution_threshold: Option<f32> [Speed] = None => auto,
        /// Slows round shapes that roll.
        rolling_resistance: f32 [Plain] = 0.0,
        /// The speed of the surface along itself, in units/s.
        conveyor_speed: f32 [Speed] = 0.0,
        /// What it collides with.
        filter: Filter = Filter::default(),
        /// A sensor reports overlaps and pushes nothing.
        sensor: bool = false,
        /// Whether, as a sensor, it reports other sensors too.
        sees_sensors: bool = false,
        /// A disabled collider does not collide, weigh or show.
        enabled: bool = true,
        /// Makes it weld to what it hits.
        sticky: Option<Sticky> = None,
        /// Makes it solid only from the side that this points to, in the entity's frame.
        one_way: Option<[f32; 2]> [Plain in Entity] = None,
        /// Makes it act on what is inside it, as water, wind or a field, in place of being solid.
        area: Option<Area> = None,
        /// Makes it a tire, in a view from above.
        tire: Option<Tire> = None,
        /// Makes it shatter when it is hit hard.
        breakable: Option<Breakable> = None,
        /// Values of your own, which scripts can read.
        properties: Properties = Properties::new(),
    }
}

impl Collider {
    /// A collider with the default material.
    pub fn new(geometry: Geometry) -> Self {
        Self { geometry, ..Self::default() }
    }

    /// Whether it is neither a sensor nor an area.
    pub fn is_solid(&self) -> bool {
        !self.sensor && self.area.is_none()
    }
}

key_type!(Collider, |table| {
    fn shape<T: Listed>(key: &'static str, table: &'static str) -> Field {
        Field::variant(key, table, T::DESCRIPTION, Kind::Table(catalog::Table::of(T::fields(key))))
    }
    let shapes: [fn(_, _) -> _; Geometry::KEYS.len()] = [
        shape::<BoxGeometry>,
        shape::<CircleGeometry>,
        shape::<CapsuleGeometry>,
        shape::<SegmentGeometry>,
        shape::<PolygonGeometry>,
        shape::<PolylineGeometry>,
        shape::<EllipseGeometry>,
    ];
    let variants = shapes.iter().zip(Geometry::KEYS).map(|(shape, key)| shape(key, table)).collect();
    Kind::Table(catalog::Table { variants, fields: Collider::fields(table) })
});

/// A collider while it is read: its own keys, and one for its shape.
struct Reading {
    collider: Collider,
    has_shape: bool,
}

impl Keys for Reading {
    fn names(&self) -> Vec<&'static str> {
        [Geometry::KEYS.to_vec(), self.collider.names()].concat()
    }

    fn find(&self, name: &str) -> Option<&'static str> {
        self.collider.find(name).or_else(|| find_word(name, Geometry::KEYS).map(|index| Geometry::KEYS[index]))
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, name: &str, map: &mut A) -> Result<(), A::Error> {
        let geometry = match name {
            "box" => Geometry::Box(map.next_value()?),
            "circle" => Geometry::Circle(map.next_value()?),
            "capsule" => Geometry::Capsule(map.next_value()?),
            "segment" => Geometry::Segment(map.next_value()?),
            "polygon" => Geometry::Polygon(map.next_value()?),
            "polyline" => Geometry::Polyline(map.next_value()?),
            "ellipse" => Geometry::Ellipse(map.next_value()?),
            _ => return self.collider.read(name, map),
        };
        if std::mem::replace(&mut self.has_shape, true) {
            return Err(de::Error::custom(format_args!(
                "a collider has one shape, and this has `{}` and `{name}`; start another with `-`",
                self.collider.geometry.key()
            )));
        }
        self.collider.geometry = geometry;
        Ok(())
    }

    fn finish<E: de::Error>(&self, given: &[&str]) -> Result<(), E> {
        if !self.has_shape {
            return Err(E::custom(
                "a collider needs a shape: box, circle, capsule, segment, polygon, polyline or ellipse",
            ));
        }
        self.collider.finish(given)
    }
}

impl<'de> Deserialize<'de> for Collider {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Table(Reading { collider: Self::default(), has_shape: false }).deserialize(deserializer)?.collider)
    }
}

impl Serialize for Collider {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        let key = self.geometry.key();
        match &self.geometry {
            Geometry::Box(shape) => map.serialize_entry(key, shape),
            Geometry::Circle(shape) => map.serialize_entry(key, shape),
            Geometry::Capsule(shape) => map.serialize_entry(key, shape),
            Geometry::Segment(shape) => map.serialize_entry(key, shape),
            Geometry::Polygon(shape) => map.serialize_entry(key, shape),
            Geometry::Polyline(shape) => map.serialize_entry(key, shape),
            Geometry::Ellipse(shape) => map.serialize_entry(key, shape),
        }?;
        self.write(&mut map)?;
        map.end()
    }
}

keys! {
    /// Two colliders meet if each one's category has a bit in the other's mask, unless
    /// they share a group.
    pub struct Filter {
        /// Bits that say what it is.
        category: u64 = 1,
        /// The categories that it meets.
        mask: u64 = u64::MAX,
        /// Colliders of one positive group always meet, and of one negative group never.
        group: i32 = 0,
        /// One of the world's `layers`, in place of `category`.
        layer: Option<String> = None,
        /// The layers that it meets, in place of `mask`.
        meets: Option<Vec<String>> = None,
    }

    /// When a collider welds to what it hits, and when it lets go.
    pub struct Sticky {
        /// The least impulse that sticks, in kg·units/s.
        impulse: f32 [Impulse] = 0.0,
        /// The categories that it sticks to.
        mask: u64 = u64::MAX,
        /// Whether it sticks to other sticky colliders.
        to_sticky: bool = false,
        /// The impulse, within one step, that knocks it loose, in kg·units/s.
        release_impulse: Option<f32> [Impulse] = None,
    }

    /// When a collider shatters, and into what. Its shards do not break again.
    pub struct Breakable {
        /// The greatest impulse that it bears, in kg·units/s.
        impulse: f32 [Impulse],
        /// How many pieces it breaks into, from 1 to 256.
        shards: u32 = 8,
        /// Picks the pattern, together with the place of the blow.
        seed: u64 = 0,
        /// How far from the blow it breaks. Without this, all of it does.
        radius: Option<f32> [Length] = None,
        /// Shards with less area than a square of this side are dropped. The default is 2 cm.
        dust: Option<f32> [Length] = None => auto,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Mix(Option<Mixing>);

words!(Mix {
    "auto" => Mix(None),
    "geometric_mean" => Mix(Some(Mixing::GeometricMean)),
    "mean" => Mix(Some(Mixing::Mean)),
    "min" => Mix(Some(Mixing::Min)),
    "product" => Mix(Some(Mixing::Product)),
    "max" => Mix(Some(Mixing::Max)),
});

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
    /// A centered ellipse.
    Ellipse(EllipseGeometry),
}

impl Default for Geometry {
    /// A box that is one unit each way.
    fn default() -> Self {
        Self::rectangle([1.0; 2])
    }
}

impl Geometry {
    pub(super) const KEYS: &[&str] = &["box", "circle", "capsule", "segment", "polygon", "polyline", "ellipse"];

    /// The key that files give it under.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Box(_) => "box",
            Self::Circle(_) => "circle",
            Self::Capsule(_) => "capsule",
            Self::Segment(_) => "segment",
            Self::Polygon(_) => "polygon",
            Self::Polyline(_) => "polyline",
            Self::Ellipse(_) => "ellipse",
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

keys! {
    /// A centered rectangle.
    pub struct BoxGeometry {
        /// Full width and height, rounding included.
        size: [f32; 2] [Length],
        /// The radius of its corners.
        rounding: f32 [Length] = 0.0,
    }

    /// A centered disc.
    pub struct CircleGeometry {
        /// Its radius.
        radius: f32 [Length],
    }

    /// A centered, upright capsule.
    pub struct CapsuleGeometry {
        /// The radius of its ends.
        radius: f32 [Length],
        /// The distance between the centers of its ends.
        length: f32 [Length],
    }

    /// A centered ellipse.
    pub struct EllipseGeometry {
        /// Full width and height.
        size: [f32; 2] [Length],
    }

    /// A line between two points.
    pub struct SegmentGeometry {
        /// Its ends.
        points: [[f32; 2]; 2] [Length in Shape],
        /// A radius that thickens it into a capsule.
        rounding: f32 [Length] = 0.0,
    }

    /// A solid outline: convex or concave, in either winding, with holes and parts.
    pub struct PolygonGeometry {
        /// Its boundary.
        points: Vec<[f32; 2]> [Length in Shape] = Vec::new(),
        /// Rings that are cut out of it.
        holes: Vec<Vec<[f32; 2]>> [Length in Shape] = Vec::new(),
        /// Further solids of the same collider. Where they overlap, they merge.
        parts: Vec<PolygonPart> = Vec::new(),
        /// What is inside a ring that crosses itself.
        fill_rule: FillRule as Rule = FillRule::EvenOdd,
        /// Drops detail finer than this length.
        simplify: f32 [Length] = 0.0,
        /// A radius by which a convex polygon grows on all sides.
        rounding: f32 [Length] = 0.0,
    }

    /// One solid of a polygon that has several.
    pub struct PolygonPart {
        /// Its boundary.
        points: Vec<[f32; 2]> [Length in Shape],
        /// Rings that are cut out of it.
        holes: Vec<Vec<[f32; 2]>> [Length in Shape] = Vec::new(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Rule(FillRule);

words!(Rule {
    "even_odd" => Rule(FillRule::EvenOdd),
    "non_zero" => Rule(FillRule::NonZero),
});

keys! {
    /// A chain of lines, smooth at its joins.
    pub struct PolylineGeometry {
        /// Its vertices, in order.
        points: Vec<[f32; 2]> [Length in Shape],
        /// Joins the last point to the first.
        closed: bool = false,
        /// Collides only on its left, as seen walking along the points.
        one_sided: bool = false,
        /// How each segment differs from the collider, from the first on. Those at the end may be left out.
        segments: Vec<SegmentMaterial> = Vec::new(),
    }

    /// The surface of one segment of a polyline. What it does not give is the collider's.
    pub struct SegmentMaterial {
        /// Its own friction.
        friction: Option<f32> [Plain] = None => auto,
        /// Its own restitution.
        restitution: Option<f32> [Plain] = None => auto,
        /// Its own rolling resistance.
        rolling_resistance: Option<f32> [Plain] = None => auto,
        /// Its own conveyor speed, in units/s.
        conveyor_speed: Option<f32> [Speed] = None => auto,
    }
}
