//! Reads other tools' files as Fulcrum scenes and outlines.
//!
//! [`Format::detect`] tells formats apart by content. Whatever an import drops or
//! guesses is named in a warning.
//!
//! ```
//! use fulcrum_import::{Options, read_scene};
//! use fulcrum_scene::Source;
//!
//! let source = Source::from_bytes("wedge.json", b"[[0, 0], [4, 0], [0, 1]]")?;
//! let imported = read_scene(&source, &Options::default())?;
//! assert_eq!(imported.value.entities.len(), 2); // the ground and the wedge
//! # Ok::<(), fulcrum_scene::Diagnostic>(())
//! ```

mod hazel;
mod outline;

use fulcrum_scene::{Diagnostic, SceneFile, Source};
use fulcrum2d::FillRule;

pub use outline::PlacedOutline;

/// A kind of file that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Fulcrum's own scene file, in YAML or JSON.
    Scene,
    /// A scene of the Hazel engine.
    Hazel,
    /// GeoJSON.
    GeoJson,
    /// A JSON list of points, of rings, or of polygons.
    Points,
}

impl Format {
    /// Tells the format from the text. What resembles nothing else is taken for a
    /// scene file, whose reader can then say what is wrong with it.
    pub fn detect(source: &Source) -> Self {
        let text = source.text().trim_start();
        if text.starts_with('[') {
            return Self::Points;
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

    /// Whether the format holds bare outlines, to which [`Options`] apply.
    pub fn is_outline(self) -> bool {
        matches!(self, Self::GeoJson | Self::Points)
    }
}

/// How to read an outline.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether to project GeoJSON's longitudes and latitudes to meters on a flat map.
    /// By default [`read_scene`] does and [`read_outline`] does not.
    pub project: Option<bool>,
    /// Centers the outline on the origin and makes its longer side this long.
    /// [`read_scene`] makes it 10 m by default.
    pub resize: Option<f32>,
    /// Drops detail finer than this length, after projecting and resizing.
    pub simplify: f32,
    /// What is solid where the rings of one polygon nest or cross.
    pub fill_rule: FillRule,
    /// Makes [`read_scene`] keep all the islands in one body.
    pub one_body: bool,
}

/// What was read, and what was dropped or guessed on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported<T> {
    /// The scene or the outline.
    pub value: T,
    /// One for each thing that was dropped or guessed.
    pub warnings: Vec<Diagnostic>,
}

/// Reads a file of any [`Format`] as a scene. An outline is dropped on the ground.
pub fn read_scene(source: &Source, options: &Options) -> Result<Imported<SceneFile>, Diagnostic> {
    let mut warnings = Vec::from_iter(source.warning().cloned());
    let value = match Format::detect(source) {
        Format::Scene => SceneFile::parse(source)?,
        Format::Hazel => hazel::read(source, &mut warnings)?,
        format => outline::drop_scene(source, format, options, &mut warnings)?,
    };
    Ok(Imported { value, warnings })
}

/// Reads an outline file. From a scene, it takes the polygon colliders, where they start.
pub fn read_outline(source: &Source, options: &Options) -> Result<Imported<PlacedOutline>, Diagnostic> {
    let mut warnings = Vec::from_iter(source.warning().cloned());
    let value = outline::read(source, Format::detect(source), options, &mut warnings)?;
    Ok(Imported { value, warnings })
}

/// The engine refuses shapes less than this many meters across.
const LEAST_SIZE: f32 = 0.001;
