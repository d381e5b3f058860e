//! Tells formats apart by content.

use fulcrum_scene::Source;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::outline::geojson_type;
use crate::{RECORD_SEPARATOR, plain_json};

/// A kind of file that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Fulcrum's own scene file, in YAML or JSON.
    Scene,
    /// A scene or a project of the Hazel engine.
    Hazel,
    /// A Box2D world, as the R.U.B.E. editor exports it and b2dJson writes it.
    Rube,
    /// GeoJSON.
    GeoJson,
    /// A JSON list of points, of rings, or of polygons.
    Points,
    /// An SVG drawing.
    Svg,
    /// A PNG, JPEG, GIF or BMP image, taken for a sprite.
    Image,
    /// A map of the Tiled editor, in XML or JSON.
    Tiled,
}

impl Format {
    /// Tells the format from the text. What resembles nothing else is taken for a
    /// scene file, whose reader can then say what is wrong with it.
    pub(crate) fn of_text(source: &Source) -> Self {
        let text = source.text().trim_start();

        match xml_root(text).map(str::to_lowercase).as_deref() {
            Some("svg") => return Self::Svg,
            // Tilesets and templates are among them, so that they can be refused by name.
            Some("map" | "tileset" | "template") => return Self::Tiled,
            _ => {}
        }
        if let Some(format) = of_json(text) {
            return format;
        }
        let is_json = text.starts_with('{');
        let mut likely = Self::Scene;
        let certain = source.find_top_level_key(|key| match key.to_ascii_lowercase().as_str() {
            "fulcrum" => Some(Self::Scene),
            "type" | "features" | "geometry" | "coordinates" if is_json => Some(Self::GeoJson),
            lowercase => {
                if key == "Entities" || matches!(lowercase, "scene" | "project") {
                    likely = Self::Hazel;
                }
                None
            }
        });
        certain.unwrap_or(likely)
    }

    /// Whether the format holds bare outlines, to which [`Options`](crate::Options) apply.
    pub fn is_outline(self) -> bool {
        matches!(self, Self::GeoJson | Self::Points | Self::Svg | Self::Image)
    }
}

/// The format of JSON, comments allowed, unless it may be a scene's.
fn of_json(text: &str) -> Option<Format> {
    if !text.starts_with(['{', '[', '/', '#', RECORD_SEPARATOR]) {
        return None;
    }
    let (json, mut signs) = (plain_json(text), Signs::default());
    if json.trim_start().starts_with('[') {
        return Some(Format::Points);
    }
    // A fault further on is for the file's reader to report.
    let _ = serde_json::Deserializer::from_str(&json).deserialize_map(&mut signs);
    signs.0.filter(|&format| format != Format::Scene)
}

/// The format that a JSON object's keys point to. GeoJSON may have any keys of its own, so its `type` outweighs them.
/// Otherwise the first that is telling decides.
#[derive(Default)]
struct Signs(Option<Format>);

impl<'de> Visitor<'de> for &mut Signs {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("keys with values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            self.0 = self.0.or(format_with_key(&key));
            let value = map.next_value::<&RawValue>()?.get();
            if key == "type" && geojson_type(value.trim_matches('"')).is_some() {
                self.0 = Some(Format::GeoJson);
                break;
            }
        }
        Ok(())
    }
}

fn format_with_key(key: &str) -> Option<Format> {
    Some(match key.to_lowercase().as_str() {
        "fulcrum" | "entities" => Format::Scene,
        "features" | "geometry" | "geometries" | "coordinates" => Format::GeoJson,
        "layers" | "tilesets" | "tilewidth" | "tileheight" | "tiledversion" | "object" | "maps" => Format::Tiled,
        "allowsleep" | "autoclearforces" | "body" | "gravity" | "joint" | "warmstarting" => Format::Rube,
        // The editor's own save is among them, so that it can be refused by name.
        "metaworld" | "activescript" | "collisionbitplanes" => Format::Rube,
        _ => return None,
    })
}

/// The name of an XML document's root element, without its prefix.
fn xml_root(text: &str) -> Option<&str> {
    let mut rest = text.strip_prefix('<')?;
    // Declarations, comments and a DOCTYPE may come first.
    while rest.starts_with(['?', '!']) {
        if rest.starts_with("!--") {
            rest = rest.split_once("-->")?.1;
        }
        rest = rest.split_once('<')?.1;
    }
    rest.split(|c: char| c.is_whitespace() || matches!(c, '>' | '/')).next()?.rsplit(':').next()
}
