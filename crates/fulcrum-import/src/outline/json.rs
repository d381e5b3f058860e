//! GeoJSON and bare lists of points. They share one reader of coordinates, which
//! checks as it goes, so that each fault has its line.

use std::collections::BTreeMap;

use fulcrum_scene::{Diagnostic, Source};
use glam::DVec2;
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Polygon;
use crate::{json_error, plain_json};

/// Reads `[[x, y], ...]`, a list of such rings, or a list of lists of rings.
pub(super) fn read_points(source: &Source) -> Result<Vec<Polygon>, Diagnostic> {
    let nest: Nest = serde_json::from_str(&plain_json(source.text())).map_err(|error| json_error(source, &error))?;
    let polygons = nest.into_polygons();
    Ok(polygons.into_iter().map(|rings| Polygon { name: None, rings }).collect())
}

/// Reads one object or several in a row, as in files with a feature on each line.
pub(super) fn read_geojson(source: &Source, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Polygon>, Diagnostic> {
    let mut found = Found::default();
    for object in serde_json::Deserializer::from_str(&plain_json(source.text())).into_iter() {
        let object = object.map_err(|error| json_error(source, &error))?;
        found.visit(object, None).map_err(|message| source.diagnostic(message))?;
    }
    let skipped: Vec<_> = found.skipped.iter().map(|(kind, n)| format!("{n} of type {kind}")).collect();
    let skipped = skipped.join(", ");
    if found.polygons.is_empty() && !skipped.is_empty() {
        return Err(source.diagnostic(format!("the file has no polygons, only geometries with no area: {skipped}")));
    } else if !skipped.is_empty() {
        warnings.push(source.diagnostic(format!("skipped geometries with no area: {skipped}")));
    }
    Ok(found.polygons)
}

/// A GeoJSON type, spelled as the standard spells it.
type Kind = &'static str;

/// Any GeoJSON object. Members that are not named here are allowed, as RFC 7946 says.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Object {
    #[serde(rename = "type", deserialize_with = "kind")]
    kind: Kind,
    #[serde(alias = "geometries")]
    features: Option<Vec<Object>>,
    geometry: Option<Box<Object>>,
    coordinates: Option<Nest>,
    #[serde(default)]
    properties: Value,
}

const KINDS: &[Kind] = &[
    "FeatureCollection",
    "Feature",
    "GeometryCollection",
    "Polygon",
    "MultiPolygon",
    "LineString",
    "MultiLineString",
    "Point",
    "MultiPoint",
];

pub(crate) fn geojson_type(word: &str) -> Option<Kind> {
    KINDS.iter().copied().find(|kind| kind.eq_ignore_ascii_case(word.trim()))
}

fn kind<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Kind, D::Error> {
    let word = String::deserialize(deserializer)?;
    geojson_type(&word).ok_or_else(|| {
        de::Error::custom(match word.as_str() {
            "Topology" => "this is TopoJSON; convert it to GeoJSON first".into(),
            _ => format!("unknown GeoJSON type `{word}`; the types are {}", KINDS.join(", ")),
        })
    })
}

#[derive(Default)]
struct Found {
    polygons: Vec<Polygon>,
    skipped: BTreeMap<Kind, usize>,
}

impl Found {
    fn visit(&mut self, object: Object, name: Option<&str>) -> Result<(), String> {
        let own_name = ["name", "admin", "title"].into_iter().find_map(|wanted| {
            let mut properties = object.properties.as_object()?.iter();
            properties.find(|(key, _)| key.eq_ignore_ascii_case(wanted))?.1.as_str().filter(|name| !name.is_empty())
        });
        let name = own_name.or(name);
        let kind = object.kind;
        let lacks = |key: &str| match name {
            Some(name) => format!("the {kind} of `{name}` has no `{key}`"),
            None => format!("a {kind} has no `{key}`"),
        };
        match kind {
            "FeatureCollection" | "GeometryCollection" => {
                let key = if kind == "FeatureCollection" { "features" } else { "geometries" };
                for member in object.features.ok_or_else(|| lacks(key))? {
                    self.visit(member, name)?;
                }
            }
            "Feature" => match object.geometry {
                Some(geometry) => self.visit(*geometry, name)?,
                None => *self.skipped.entry("null").or_default() += 1,
            },
            _ => {
                for rings in object.coordinates.ok_or_else(|| lacks("coordinates"))?.into_polygons() {
                    // Coastlines are often published as lines that end where they start.
                    let is_closed = |ring: &Vec<DVec2>| ring.len() > 3 && ring.first() == ring.last();
                    let (rings, open): (Vec<_>, Vec<_>) = rings.into_iter().partition(|ring| {
                        kind.ends_with("Polygon") || (kind.ends_with("LineString") && is_closed(ring))
                    });
                    if !open.is_empty() {
                        *self.skipped.entry(kind).or_default() += 1;
                    }
                    if !rings.is_empty() {
                        self.polygons.push(Polygon { name: name.map(String::from), rings });
                    }
                }
            }
        }
        Ok(())
    }
}

/// Coordinates, nested to one depth throughout.
enum Nest {
    Empty,
    Number(f64),
    Point(DVec2),
    Ring(Vec<DVec2>),
    Polygon(Vec<Vec<DVec2>>),
    Polygons(Vec<Vec<Vec<DVec2>>>),
}

impl Nest {
    fn into_polygons(self) -> Vec<Vec<Vec<DVec2>>> {
        match self {
            Self::Empty | Self::Number(_) => Vec::new(),
            Self::Point(point) => vec![vec![vec![point]]],
            Self::Ring(ring) => vec![vec![ring]],
            Self::Polygon(rings) => vec![rings],
            Self::Polygons(polygons) => polygons,
        }
    }
}

impl<'de> Deserialize<'de> for Nest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NestVisitor)
    }
}

struct NestVisitor;

impl<'de> Visitor<'de> for NestVisitor {
    type Value = Nest;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a number, a point or a list of points")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Nest, E> {
        // An inertia goes with the fourth power of size, and must fit in an f32.
        if number.abs() <= 1e9 {
            Ok(Nest::Number(number))
        } else {
            Err(E::custom(format_args!("a coordinate must lie within ±1e9, and this is {number:e}")))
        }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Nest, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Nest, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Nest, E> {
        let number = text.trim().parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))?;
        self.visit_f64(number)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Nest, A::Error> {
        let (mut x, mut y) = (None, None);
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "x" | "X" => x = Some(map.next_value()?),
                "y" | "Y" => y = Some(map.next_value()?),
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        match (x, y) {
            (Some(Nest::Number(x)), Some(Nest::Number(y))) => Ok(Nest::Point(DVec2::new(x, y))),
            _ => Err(de::Error::custom("a point needs a number in `x` and one in `y`")),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Nest, A::Error> {
        let mut list = Nest::Empty;
        let mut numbers = 0;
        while let Some(item) = seq.next_element()? {
            numbers += usize::from(matches!(item, Nest::Number(_)));
            match (&mut list, item) {
                (_, Nest::Empty) => {}
                (Nest::Empty, Nest::Number(x)) => list = Nest::Number(x),
                (Nest::Empty, Nest::Point(point)) => list = Nest::Ring(vec![point]),
                (Nest::Empty, Nest::Ring(ring)) => list = Nest::Polygon(vec![ring]),
                (Nest::Empty, Nest::Polygon(rings)) => list = Nest::Polygons(vec![rings]),
                (&mut Nest::Number(x), Nest::Number(y)) => list = Nest::Point(DVec2::new(x, y)),
                // A position may go on with an altitude and a measure.
                (Nest::Point(_), Nest::Number(_)) => {}
                (Nest::Ring(ring), Nest::Point(point)) => ring.push(point),
                (Nest::Polygon(rings), Nest::Ring(ring)) => rings.push(ring),
                (Nest::Polygons(polygons), Nest::Polygon(rings)) => polygons.push(rings),
                (_, Nest::Polygons(_)) => return Err(de::Error::custom("the lists are nested too deeply")),
                _ => return Err(de::Error::custom("this item is not nested as deeply as those before it")),
            }
        }
        if numbers == 1 || numbers > 4 {
            return Err(de::Error::custom(format_args!("a point is a pair [x, y], not a list of {numbers}")));
        }
        Ok(list)
    }
}
