//! Times Fulcrum beside Box2D and Rapier. `docs/performance.md` gives the method.

// Only the peers read some of a script's data.
#![cfg_attr(not(feature = "peers"), allow(dead_code))]

mod chart;
mod compare;
mod effects;
mod engines;
mod export;
mod growth;
mod memory;
mod outline_growth;
#[cfg(feature = "peers")]
mod piece_check;
mod quality;
mod scaling;
#[cfg(feature = "scene-layer")]
mod scene_costs;
mod scenes;
mod script;
mod trials;
mod upkeep;

use std::num::NonZero;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

use compare::Comparison;
use engines::Engine;
use scenes::Scene;
use scenes::growth::Case;

/// Times Fulcrum beside Box2D and Rapier.
#[derive(Parser)]
#[command(bin_name = "fulcrum-bench")]
struct Options {
    /// Threads for each engine
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZero<u8>,
    /// Run only this scene; may be repeated
    #[arg(long, value_name = "NAME")]
    scene: Vec<Scene>,
    /// Run only this engine; may be repeated
    #[arg(long, value_name = "NAME")]
    engine: Vec<Engine>,
    /// Runs of which to take the median
    #[arg(long, value_name = "N", default_value = "3")]
    repeats: NonZero<usize>,
    /// Print only the times, as JSON
    #[arg(long, group = "mode")]
    json: bool,
    /// Time Fulcrum alone, built with no compiler flags
    #[arg(long)]
    portable: bool,
    /// Turn off Fulcrum's continuous collision, to see what it costs
    #[arg(long)]
    discrete: bool,
    /// Also draw the times, as SVG
    #[arg(long, value_name = "FILE", group = "mode")]
    chart: Option<std::path::PathBuf>,
    /// Time scenes of growing size instead: all of them, or those named
    #[arg(long, value_name = "CASE", num_args = 0.., group = "mode")]
    growth: Option<Vec<Case>>,
    /// Count what tunnels, snags, leaks and stretches instead
    #[arg(long, group = "mode")]
    trials: bool,
    /// Time removals, teleports and snapshots instead
    #[arg(long, group = "mode")]
    upkeep: bool,
    /// Time craters and floating bodies instead
    #[arg(long, group = "mode")]
    effects: bool,
    /// Print the scenes that the JavaScript benchmark can run instead, as JSON
    #[arg(long, group = "mode")]
    export: bool,
    /// Predict Fulcrum's speed on 2 to 16 threads instead
    #[arg(long, group = "mode")]
    scaling: bool,
    /// Time outline colliders of 1,000 to 100,000 vertices instead
    #[arg(long, group = "mode")]
    outline_growth: bool,
    /// Time what the scene layer adds instead: syncing, snapshots and loading
    #[arg(long, group = "mode")]
    scene_costs: bool,
    #[cfg(feature = "peers")]
    #[command(flatten)]
    pieces: PieceOptions,
}

#[cfg(feature = "peers")]
#[derive(clap::Args)]
struct PieceOptions {
    /// Check that Box2D accepts the pieces of a GeoJSON or JSON outline instead
    #[arg(long, value_name = "FILE", group = "mode")]
    check_pieces: Option<std::path::PathBuf>,
    /// Meters across to which the checked outline is scaled
    #[arg(long, default_value_t = 10.0, requires = "check_pieces")]
    size: f32,
    /// Meters by which the checked outline is simplified
    #[arg(long, default_value_t = 0.02, requires = "check_pieces")]
    tolerance: f32,
}

/// The chosen values in their usual order, or all if none is chosen.
fn selection<T: ValueEnum + PartialEq>(chosen: &[T]) -> Vec<T> {
    let wanted = |value: &&T| chosen.is_empty() || chosen.contains(value);
    T::value_variants().iter().filter(wanted).cloned().collect()
}

fn run(options: Options) -> Result<()> {
    let has_peer_flags = option_env!("CFLAGS").is_some_and(|flags| flags.contains("-DNDEBUG"))
        && option_env!("RUSTFLAGS").is_some_and(|flags| flags.contains("target-cpu=native"));
    ensure!(
        cfg!(feature = "peers") == has_peer_flags && options.portable != has_peer_flags,
        "built with the wrong flags; use `cargo run --release --manifest-path bench/Cargo.toml`"
    );

    let threads = options.threads.get().into();
    #[cfg(feature = "peers")]
    match options.pieces.check_pieces {
        Some(path) => {
            return piece_check::check(&path, options.pieces.size, options.pieces.tolerance);
        }
        None => engines::rapier::start_threads(threads)?,
    }
    if options.trials {
        return trials::print_table(&selection(&options.engine), threads);
    }
    if options.upkeep {
        return upkeep::print_tables(options.repeats.get());
    }
    if options.effects {
        return effects::print_tables(options.repeats.get());
    }
    if options.export {
        return export::print(&selection(&options.scene));
    }
    if options.scaling {
        return scaling::print_table(&selection(&options.scene));
    }
    if options.outline_growth {
        return outline_growth::print_table(options.repeats.get());
    }
    if options.scene_costs {
        #[cfg(feature = "scene-layer")]
        return scene_costs::print_tables(options.repeats.get());
        #[cfg(not(feature = "scene-layer"))]
        anyhow::bail!("built without the scene layer; use `cargo run --release --manifest-path bench/Cargo.toml`");
    }

    if let Some(cases) = &options.growth {
        return growth::print_table(&selection(cases), &selection(&options.engine), threads, options.repeats.get());
    }

    let comparison = Comparison {
        scenes: selection(&options.scene),
        engines: selection(&options.engine),
        threads,
        repeats: options.repeats.get(),
        continuous: !options.discrete,
    };
    if options.json { comparison.print_json() } else { comparison.print_table(options.chart.as_deref()) }
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
