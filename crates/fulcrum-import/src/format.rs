//! Tells formats apart by content.

use fulcrum_scene::Source;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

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
    /// A PNG or JPEG image, taken for a sprite.
    Image,
    /// A map of the Tiled editor, in XML or JSON.
    Tiled,
}

impl Format {
    /// Tells the format from the text. What resembles nothing else is taken for a
    /// scene file, whose reader can then say what is wrong with it.
    pub(crate) fn of_text(source: &Source) -> Self {
        let text = source.text().trim_start();
        if text.starts_with('[') {
            return Self::Points;
        }
        match xml_root(text).map(str::to_lowercase).as_deref() {
            Some("svg") => return Self::Svg,
            // Tilesets and templates are among them, so that they can be refused by name.
            Some("map" | "tileset" | "template") => return Self::Tiled,
            _ => {}
        }
        if let Some(format) = json_of_an_editor(text) {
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

/// The format of JSON, comments allowed, that has a key of a Box2D world or of Tiled before any of another format.
fn json_of_an_editor(text: &str) -> Option<Format> {
    // The editor's own save is among them, so that it can be refused by name.
    const KEYS: [&str; 9] = [
        "allowsleep",
        "autoclearforces",
        "body",
        "gravity",
        "joint",
        "warmstarting",
        "metaworld",
        "activescript",
        "collisionbitplanes",
    ];
    if !text.starts_with(['{', '/']) {
        return None;
    }
    let mut verdict = None;
    // A fault further on is for the file's reader to report.
    let _ = serde_json::Deserializer::from_str(&crate::rube::without_comments(text)).deserialize_map(EachKey(
        |key: &str| {
            verdict = match key.to_lowercase().as_str() {
                "fulcrum" | "entities" | "features" | "geometry" | "geometries" | "coordinates" => Some(None),
                "layers" | "tilesets" | "tilewidth" | "tileheight" | "tiledversion" | "object" | "maps" => {
                    Some(Some(Format::Tiled))
                }
                key => KEYS.contains(&key).then_some(Some(Format::Rube)),
            };
            verdict.is_none()
        },
    ));
    verdict.flatten()
}

/// Offers the keys of a map to a function, until that returns false.
struct EachKey<F>(F);

impl<'de, F: FnMut(&str) -> bool> Visitor<'de> for EachKey<F> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("keys with values")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while map.next_key::<String>()?.is_some_and(|key| self.0(&key)) {
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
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
