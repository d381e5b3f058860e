//! `fulcrum run`.

use std::io;
use std::time::{Duration, Instant};

use fulcrum_import::{Input, read_scene};
use fulcrum_render::{Framer, Painter, Picture, View, write_film};
use fulcrum_scene::{Diagnostic, Recording, Scene, Settings};
use fulcrum2d::DebugFlags;

use crate::args::{EngineArgs, MAX_THREADS, RunArgs};
use crate::messages::{Progress, warn};
use crate::output::{Output, json_line, print};
use crate::report::Report;
use crate::scripts;

const DEFAULT_STEPS: u64 = 300;

pub fn run(args: &RunArgs, input: &Input) -> Result<(), Diagnostic> {
    let imported = read_scene(input, &args.import.options())?;
    imported.warnings.iter().for_each(warn);
    args.import.warn_if_unused(input);
    if args.overlay.flags() != DebugFlags::NONE && args.png.is_none() && args.gif.is_none() {
        warn(&input.diagnostic("--debug does nothing without --png or --gif"));
    }
    let recording = args.input.as_deref().map(scripts::read_recording).transpose()?.unwrap_or_default();
    let steps = args.steps.or(Some(recording.steps()).filter(|&steps| steps > 0)).unwrap_or(DEFAULT_STEPS);
    let start = || -> Result<Scene, Diagnostic> {
        let mut scene = Scene::start(&imported.value, &settings(&args.engine)).map_err(|error| input.locate(&error))?;
        scene.set_folder(input.folder().clone());
        Ok(scene)
    };
    let mut scene = start()?;
    let [mut trace, mut png, mut gif] =
        Output::open_all([&args.trace, &args.png, &args.gif], [&args.file].into_iter().chain(&args.input))?;

    let mut framer = (png.is_some() || gif.is_some()).then(|| Framer::new(&scene, input.folder().clone()));
    let spent = simulate(&mut scene, steps, &recording, input, |scene| {
        framer.iter_mut().for_each(|framer| framer.observe(scene));
        let line = |trace: &mut Output| trace.write(|out| json_line(out, &Report::with_events(scene)));
        trace.as_mut().map_or(Ok(()), line)
    })?;

    if let Some(framer) = &framer {
        let mut painter = Painter::new(input.folder().clone());
        painter.set_overlay(args.overlay.flags());
        let aspect = args.resolution.aspect();
        let camera = |scene: &Scene| View::through_camera(scene, aspect).filter(|_| !args.no_camera);
        if let Some(png) = &mut png {
            let view = camera(&scene).unwrap_or_else(|| framer.still(&scene, aspect));
            let picture = Picture::paint(&painter.draw_within(&scene, &view, aspect), &view, args.resolution);
            png.write(|out| picture.write_png(out))?;
        }
        if let Some(gif) = &mut gif {
            // The view depends on the whole run. Runs repeat exactly, so the film is
            // shot on a second one, and no frames pile up in memory.
            let (mut rerun, steps) = (start()?, scene.total_steps());
            let shoot = |scene: &Scene| {
                let view = camera(scene).unwrap_or_else(|| framer.film(scene, aspect));
                (painter.draw_within(scene, &view, aspect), view)
            };
            let mut progress = Progress::new("drawing", steps);
            let advance = |scene: &mut Scene| {
                progress.reach(scene.total_steps());
                scripts::step(scene, &recording).map_err(io::Error::other)
            };
            gif.write(|out| write_film(out, &mut rerun, steps, args.resolution, shoot, advance))?;
        }
        painter.take_warnings().iter().filter(|warning| !imported.warnings.contains(warning)).for_each(warn);
    }
    [trace, png, gif].into_iter().flatten().try_for_each(Output::commit)?;

    let report = Report::new(&scene);
    let simulated = scene.total_steps() as f64 * f64::from(scene.step_duration());
    print(|out| if args.json { json_line(out, &report) } else { report.write_summary(out, simulated, spent) })
}

pub fn settings(args: &EngineArgs) -> Settings {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS.into());
    let mut settings = Settings::default();
    settings.threads = args.threads.map_or_else(cores, usize::from);
    settings.simd = args.simd;
    settings
}

/// Returns the time that the steps took, without `after_step`.
fn simulate(
    scene: &mut Scene,
    steps: u64,
    recording: &Recording,
    input: &Input,
    mut after_step: impl FnMut(&Scene) -> Result<(), Diagnostic>,
) -> Result<Duration, Diagnostic> {
    let mut progress = Progress::new("simulating", steps);
    let mut spent = Duration::ZERO;
    for step in 1..=steps {
        let started = Instant::now();
        scripts::step(scene, recording).map_err(|error| input.diagnostic(format!("step {step} failed: {error}")))?;
        spent += started.elapsed();
        scripts::report(scene, input);
        after_step(scene)?;
        progress.reach(step);
        if scene.has_quit() {
            break;
        }
    }
    Ok(spent)
}
