//! The pace of a GIF.

use std::io::{self, Write};

use fulcrum_render::{DrawList, GifWriter, Picture, Resolution, View};
use fulcrum_scene::{Recording, Scene};

use crate::messages::Progress;

const FRAMES_PER_SECOND: f64 = 30.0;
/// A run that is longer than this many seconds is sped up to fit.
const LONGEST: f64 = 60.0;
/// Seconds for which the last frame stays before the film loops.
const PAUSE: f64 = 0.5;

/// Takes `steps` steps, and writes the frames that `shoot` gives as a GIF.
pub fn write(
    out: &mut dyn Write,
    mut scene: Scene,
    steps: u64,
    recording: &Recording,
    resolution: Resolution,
    mut shoot: impl FnMut(&Scene) -> (DrawList, View),
) -> io::Result<()> {
    let seconds_per_step = f64::from(scene.step_duration()).min(LONGEST / steps as f64);
    let steps_per_frame = (1.0 / (FRAMES_PER_SECOND * seconds_per_step)).round().max(1.0) as u64;
    let mut gif = GifWriter::new(out, resolution)?;
    let mut progress = Progress::new("drawing", steps);
    let mut shown = None;
    for step in 0..=steps {
        if step.is_multiple_of(steps_per_frame) || step == steps {
            let frame = shoot(&scene);
            if shown.as_ref() != Some(&frame) {
                gif.show(&Picture::paint(&frame.0, &frame.1, resolution))?;
                shown = Some(frame);
            }
        }
        if step < steps {
            crate::scripts::step(&mut scene, recording).map_err(io::Error::other)?;
            gif.hold(seconds_per_step);
        }
        progress.reach(step);
    }
    gif.hold(PAUSE);
    gif.finish().map(drop)
}
