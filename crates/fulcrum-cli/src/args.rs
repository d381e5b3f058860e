//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use fulcrum_import::{Format, Input, Options};
use fulcrum_render::Resolution;
use fulcrum2d::{DebugFlags, FillRule, SimdLevel};

use crate::messages::warn;

pub const MAX_THREADS: u16 = 256;

/// A fast, deterministic 2D rigid-body physics engine.
#[derive(Parser)]
#[command(name = "fulcrum", version, arg_required_else_help = !cfg!(feature = "editor"))]
#[command(args_conflicts_with_subcommands = true)]
pub struct Cli {
    /// Open this in the editor, as `fulcrum edit` does
    #[arg(hide = !cfg!(feature = "editor"))]
    pub file: Option<PathBuf>,
    /// Without one, the editor opens.
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Simulate a scene without a window and print a summary
    Run(RunArgs),
    /// Play a scene in a window
    #[cfg(feature = "editor")]
    Play(PlayArgs),
    /// Open the editor, as `fulcrum` alone does
    #[cfg(feature = "editor")]
    Edit {
        #[arg(help = scene_help())]
        file: Option<PathBuf>,
    },
    /// Measure an outline and divide it into convex pieces
    Shape(ShapeArgs),
    /// Convert a file to a scene file, or to R.U.B.E.'s JSON for Box2D
    Import(ImportArgs),
    /// Write a game as one program, or as one page
    Export(ExportArgs),
    /// Validate files without running them
    Check(CheckArgs),
    /// Print the JSON Schema of scene files, for completion in text editors
    Schema,
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct RunArgs {
    #[arg(help = scene_help())]
    pub file: PathBuf,
    /// How many steps to take [default: 300, or as many as the input file has]
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// Replay the keys and the pointer of an input file
    #[arg(long, value_name = "KEYS")]
    pub input: Option<PathBuf>,
    #[command(flatten)]
    pub engine: EngineArgs,
    /// Print only the final state, as JSON
    #[arg(long)]
    pub json: bool,
    /// Write the state and the events after every step, as one JSON object a line
    #[arg(long, value_name = "OUT")]
    pub trace: Option<PathBuf>,
    /// Draw the last frame
    #[arg(long, value_name = "OUT", help_heading = "Pictures")]
    pub png: Option<PathBuf>,
    /// Draw the whole run
    #[arg(long, value_name = "OUT", help_heading = "Pictures")]
    pub gif: Option<PathBuf>,
    #[command(flatten)]
    pub overlay: OverlayArgs,
    /// The size of pictures, in pixels
    #[arg(long, value_name = "WxH", default_value = "960x600", value_parser = resolution, help_heading = "Pictures")]
    pub resolution: Resolution,
    /// Frame the action even if the scene has a camera
    #[arg(long, help_heading = "Pictures")]
    pub no_camera: bool,
    #[command(flatten)]
    pub import: SceneArgs,
}

#[cfg(feature = "editor")]
#[derive(Args)]
pub struct PlayArgs {
    #[arg(help = scene_help())]
    pub file: PathBuf,
    /// Write the keys and the pointer to a file that `run --input` replays
    #[arg(long, value_name = "KEYS")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub engine: EngineArgs,
    #[command(flatten)]
    pub overlay: OverlayArgs,
    #[command(flatten)]
    pub import: SceneArgs,
}

#[derive(Args)]
pub struct EngineArgs {
    /// How many threads may work on a step [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    pub threads: Option<u16>,
    /// Vector instructions to use: auto, scalar, or a level by name
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = simd_level)]
    pub simd: SimdLevel,
}

#[derive(Args)]
pub struct OverlayArgs {
    /// Add the debug overlay; separate several with commas
    #[arg(long, value_name = "FLAGS", value_delimiter = ',', ignore_case = true, help_heading = "Pictures")]
    debug: Vec<DebugLayer>,
}

impl OverlayArgs {
    pub fn flags(&self) -> DebugFlags {
        let flag = |layer: &DebugLayer| match layer {
            DebugLayer::Shapes => DebugFlags::SHAPES,
            DebugLayer::Joints => DebugFlags::JOINTS,
            DebugLayer::Bounds => DebugFlags::BOUNDS,
            DebugLayer::Centers => DebugFlags::CENTERS,
            DebugLayer::Contacts => DebugFlags::CONTACTS,
            DebugLayer::All => DebugFlags::ALL,
        };
        self.debug.iter().map(flag).fold(DebugFlags::NONE, |all, flag| all | flag)
    }
}

#[derive(Args)]
pub struct ImportArgs {
    /// A file of any format that Fulcrum reads
    pub file: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// What to write [default: by OUT's name]
    #[arg(long, ignore_case = true)]
    pub format: Option<OutputFormat>,
    #[command(flatten)]
    pub import: SceneArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum OutputFormat {
    /// A scene file
    #[value(alias = "scene")]
    Yaml,
    /// A scene file in JSON; the default for *.scene.json
    Json,
    /// R.U.B.E.'s JSON, for Box2D; the default for other *.json
    #[value(alias = "b2djson")]
    Rube,
}

#[derive(Args)]
pub struct ExportArgs {
    #[arg(help = scene_help())]
    pub file: PathBuf,
    /// The file to write: a page if it ends in .html, and else a program for this system
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    pub import: SceneArgs,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Files of any format that Fulcrum reads
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub import: SceneArgs,
}

/// How a file of another format becomes a scene.
#[derive(Args)]
pub struct SceneArgs {
    /// Keep all the islands in one body
    #[arg(long, help_heading = "Outline files")]
    one_body: bool,
    /// Take GeoJSON's coordinates as flat, not as longitude and latitude
    #[arg(long, help_heading = "Outline files")]
    no_project: bool,
    /// Keep every shape static, with no ground
    #[arg(long = "static", help_heading = "Outline files")]
    fixed: bool,
    /// The scale of a drawing or an image [default: 100], or of a Tiled map [default: its tiles' height]
    #[arg(long, value_name = "N", value_parser = length, help_heading = "Outline files")]
    pixels_per_meter: Option<f32>,
    /// Make this layer solid, and guess no others; give it once for each layer, or give `none`
    #[arg(long, value_name = "LAYER", help_heading = "Tiled maps")]
    solid: Vec<String>,
    #[command(flatten)]
    outline: OutlineArgs,
}

impl SceneArgs {
    pub fn options(&self) -> Options {
        let mut options = self.outline.options();
        options.project = self.no_project.then_some(false);
        options.one_body = self.one_body;
        options.fixed = self.fixed;
        options.pixels_per_meter = self.pixels_per_meter;
        options.solid_layers = self.solid.clone();
        options
    }

    pub fn warn_if_unused(&self, input: &Input) {
        let mut options = self.options();
        let solid = std::mem::take(&mut options.solid_layers);
        if input.format() == Format::Tiled {
            options.pixels_per_meter = None;
        } else if !solid.is_empty() {
            warn(&input.diagnostic("this is not a Tiled map, so --solid does nothing"));
        }
        if options != Options::default() && !input.format().is_outline() {
            warn(&input.diagnostic("this is a scene, so the options for outline files do nothing"));
        }
    }
}

#[derive(Args)]
pub struct ShapeArgs {
    /// SVG, PNG, GeoJSON, a JSON list of points or rings, or a scene with polygons
    pub file: PathBuf,
    /// The most vertices that a piece may have
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(3..))]
    pub max_vertices: u32,
    /// Print only the measures and the pieces, as JSON
    #[arg(long)]
    pub json: bool,
    /// Draw the pieces and the center of mass
    #[arg(long, value_name = "OUT")]
    pub png: Option<PathBuf>,
    /// The size of the picture, in pixels
    #[arg(long, value_name = "WxH", default_value = "1200x900", value_parser = resolution)]
    pub resolution: Resolution,
    /// Project longitude and latitude to meters on a flat map
    #[arg(long, help_heading = "Outline files")]
    project: bool,
    #[command(flatten)]
    outline: OutlineArgs,
}

impl ShapeArgs {
    pub fn import_options(&self) -> Options {
        let mut options = self.outline.options();
        options.project = Some(self.project);
        options
    }
}

#[derive(Args)]
#[command(next_help_heading = "Outline files")]
struct OutlineArgs {
    /// Center the outline and make its longer side this long
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    resize: Option<f32>,
    /// Drop detail finer than this length, after projecting and resizing
    #[arg(long, value_name = "TOLERANCE", value_parser = tolerance)]
    simplify: Option<f32>,
    /// What is solid where rings nest or cross [default: even-odd]
    #[arg(long, value_name = "RULE")]
    fill_rule: Option<Rule>,
    /// How far the outline may stray from a drawing's curves or an image's edge
    #[arg(long, value_name = "PIXELS", value_parser = tolerance)]
    tolerance: Option<f32>,
}

impl OutlineArgs {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.resize = self.resize;
        options.tolerance = self.tolerance;
        options.simplify = self.simplify.unwrap_or(0.0);
        options.fill_rule = match self.fill_rule {
            Some(Rule::NonZero) => FillRule::NonZero,
            Some(Rule::EvenOdd) | None => FillRule::EvenOdd,
        };
        options
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Rule {
    #[value(alias = "even_odd")]
    EvenOdd,
    #[value(alias = "non_zero")]
    NonZero,
}

#[derive(Clone, Copy, ValueEnum)]
enum DebugLayer {
    Shapes,
    Joints,
    Bounds,
    Centers,
    Contacts,
    All,
}

fn scene_help() -> String {
    format!("A scene, a file of any format that imports, or one of the examples: {}", crate::example::names())
}

fn simd_level(text: &str) -> Result<SimdLevel, String> {
    let mut levels = SimdLevel::available();
    levels.insert(0, SimdLevel::Auto);
    text.parse().ok().filter(|level| levels.contains(level)).ok_or_else(|| {
        let names: Vec<String> = levels.iter().map(SimdLevel::to_string).collect();
        format!("this machine has: {}", names.join(", "))
    })
}

fn resolution(text: &str) -> Result<Resolution, String> {
    let sides = text.split_once(['x', 'X']);
    sides
        .and_then(|(w, h)| Resolution::new(w.parse().ok()?, h.parse().ok()?))
        .ok_or_else(|| format!("give a width and a height from 1 to {}, as in 960x600", Resolution::MAX_SIDE))
}

fn length(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|n| (1e-6..=1e9).contains(n)).ok_or("give a number from 1e-6 to 1e9")
}

fn tolerance(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|n| (0.0..=f32::MAX).contains(n)).ok_or("give a number of zero or more")
}
