//! Reads other tools' files as Fulcrum scenes and outlines.
//!
//! An [`Input`] is a file of any [`Format`], told apart by content, and [`read_scene`]
//! opens it. Whatever an import drops or guesses is named in a warning.
//!
//! ```
//! use fulcrum_import::{Input, Options, read_scene};
//! use fulcrum_scene::Folder;
//!
//! let input = Input::from_bytes("wedge.json", b"[[0, 0], [4, 0], [0, 1]]", Folder::default())?;
//! let imported = read_scene(&input, &Options::default())?;
//! assert_eq!(imported.value.entities.len(), 2); // the ground and the wedge
//! # Ok::<(), fulcrum_scene::Diagnostic>(())
//! ```

mod format;
mod hazel;
mod input;
mod outline;
mod rube;
mod sprite;
mod svg;
mod tiled;

use std::collections::BTreeSet;

use fulcrum_scene::{Diagnostic, Folder, SceneFile, Source};
use fulcrum2d::{FillRule, Outline, OutlineError};
use roxmltree::{Document, Error, ParsingOptions};

pub use format::Format;
pub use input::Input;
pub use outline::PlacedOutline;
pub use rube::{Exported, write_rube};
pub use sprite::trace_sprite;

/// How to read an outline or a map.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Whether to project GeoJSON's longitudes and latitudes to meters on a flat map.
    /// By default [`read_scene`] does and [`read_outline`] does not.
    pub project: Option<bool>,
    /// Centers the outline on the origin and makes its longer side this long.
    /// [`read_scene`] makes GeoJSON and lists of points 10 m by default.
    pub resize: Option<f32>,
    /// Drops detail finer than this length, after projecting and resizing.
    pub simplify: f32,
    /// What is solid where the rings of one polygon nest or cross.
    pub fill_rule: FillRule,
    /// Makes [`read_scene`] keep all the islands in one body.
    pub one_body: bool,
    /// The scale at which [`read_scene`] takes a drawing or an image, unless it is resized. The default is 100.
    /// For a Tiled map, the default makes a tile one meter high.
    pub pixels_per_meter: Option<f32>,
    /// How far an outline may stray from a drawing's curves or an image's edge, in pixels.
    pub tolerance: Option<f32>,
    /// Makes [`read_scene`] keep every shape static, with no ground.
    pub fixed: bool,
    /// The names of a Tiled map's solid layers, in any letter case, or just `none`. If there are no
    /// names, the solid layers are guessed.
    pub solid_layers: Vec<String>,
}

impl Options {
    /// The scale of a drawing or an image that is `extent` pixels across.
    fn meters_per_pixel(&self, input: &Input, extent: f32) -> Result<f32, Diagnostic> {
        let scale = self.resize.map_or(1.0 / self.pixels_per_meter.unwrap_or(100.0), |size| size / extent);
        let is_sound = scale > 0.0 && scale.is_finite();
        is_sound.then_some(scale).ok_or_else(|| input.diagnostic(format!("cannot make a pixel {scale} m long")))
    }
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

/// Reads a file of any [`Format`] as a scene. An outline is dropped on the ground, and prefabs are filled in.
///
/// The files that the scene names, such as images, are in [`Input::folder`].
pub fn read_scene(input: &Input, options: &Options) -> Result<Imported<SceneFile>, Diagnostic> {
    let mut warnings = input.warnings();
    let value = match input.format() {
        Format::Scene => {
            let mut scene = SceneFile::parse(input.text()?)?;
            warnings.extend(scene.expand_prefabs(input.folder()).map_err(|error| input.locate(&error))?);
            scene
        }
        Format::Hazel => hazel::read(input.text()?, input.folder(), &mut warnings)?,
        Format::Tiled => tiled::read(input, options, &mut warnings)?,
        Format::Rube => rube::read(input.text()?, input.folder(), &mut warnings)?,
        Format::GeoJson | Format::Points => outline::drop_scene(input, options, &mut warnings)?,
        Format::Svg => svg::read(input, options, &mut warnings)?,
        Format::Image => sprite::read(input, options)?,
    };
    let images = value.all_entities().filter_map(|entity| entity.sprite.as_ref()?.image.as_ref());
    let sounds = value.all_entities().flat_map(|entity| &entity.sounds).map(|sound| &sound.file);
    warnings.extend(missing(images.collect(), input.folder(), "a placeholder is drawn"));
    warnings.extend(missing(sounds.collect(), input.folder(), "nothing is heard"));
    Ok(Imported { value, warnings })
}

/// A warning for each of these files that `folder` lacks.
fn missing(names: BTreeSet<&String>, folder: &Folder, effect: &str) -> impl Iterator<Item = Diagnostic> {
    let lacking = names.into_iter().filter(|name| folder.find(name).is_none());
    lacking.map(move |name| Diagnostic::new(folder.label(name), format!("no such file; {effect}")))
}

/// Reads an outline file. From a scene of any format, it takes the polygon colliders, where they start.
pub fn read_outline(input: &Input, options: &Options) -> Result<Imported<PlacedOutline>, Diagnostic> {
    let mut warnings = input.warnings();
    let value = outline::read(input, options, &mut warnings)?;
    Ok(Imported { value, warnings })
}

/// What comes before each text of a JSON sequence, in RFC 7464.
const RECORD_SEPARATOR: char = '\x1e';

/// Text with comments, trailing commas and separators blanked out, as far as it is JSON. Every byte stays where it was.
fn plain_json(text: &str) -> String {
    let mut blanked = text.replace(RECORD_SEPARATOR, " ");
    // What it cannot make sense of is left for the parser, which says where the fault is.
    let _ = json_strip_comments::strip(&mut blanked);
    blanked
}

/// A fault in JSON, at its line.
fn json_error(source: &Source, error: &serde_json::Error) -> Diagnostic {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    let message = match error.classify() {
        serde_json::error::Category::Eof => "the file ends too early; is it cut short?".into(),
        serde_json::error::Category::Syntax => format!("invalid JSON: {cause}"),
        _ => cause.into(),
    };
    // serde_json counts columns in bytes.
    let line = source.text().split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let column = line.char_indices().take_while(|&(byte, _)| byte < error.column()).count();
    source.diagnostic(message).at(error.line(), column)
}

/// Parses `text`, which is that of `source` with every position in place.
fn xml<'a>(source: &Source, text: &'a str) -> Result<Document<'a>, Diagnostic> {
    // Illustrator and Affinity write a DOCTYPE. What it names is never fetched.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        if let Error::UnexpectedEndOfStream | Error::UnclosedRootNode = error {
            return source.diagnostic("the file ends too early; is it cut short?").at(text.lines().count(), 1);
        }
        let at = error.pos();
        let cause = error.to_string().replace(&format!(" at {at}"), "");
        source.diagnostic(format!("invalid XML: {cause}")).at(at.row as usize, at.col as usize)
    })
}

/// Each edge of a ring, the one that closes it included.
fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// An outline, or nothing if it has no area. One that is past a limit is an error, and is never just dropped.
fn solid(outline: Result<Outline, OutlineError>) -> Result<Option<Outline>, String> {
    match outline {
        Err(error @ OutlineError::TooIntricate { .. }) => Err(error.to_string()),
        outline => Ok(outline.ok()),
    }
}

/// The engine refuses shapes less than this many meters across.
const LEAST_SIZE: f32 = 0.001;
