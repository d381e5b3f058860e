//! The pace of a GIF.

use std::io::{self, Write};

use fulcrum_scene::Scene;

use crate::{DrawList, GifWriter, Picture, Resolution, View};

const FRAMES_PER_SECOND: f64 = 30.0;
/// A run that is longer than this many seconds is sped up to fit.
const LONGEST: f64 = 60.0;
/// Seconds for which the last frame stays before the film loops.
const PAUSE: f64 = 0.5;

/// Writes a GIF of the next `steps` steps of a scene that is playing, in real time unless that
/// would take more than a minute.
///
/// `shoot` gives a frame, and `advance` takes one step. An error of `advance` ends the film.
pub fn write_film(
    out: &mut dyn Write,
    scene: &mut Scene,
    steps: u64,
    resolution: Resolution,
    mut shoot: impl FnMut(&Scene) -> (DrawList, View),
    mut advance: impl FnMut(&mut Scene) -> io::Result<()>,
) -> io::Result<()> {
    let seconds_per_step = f64::from(scene.step_duration()).min(LONGEST / steps as f64);
    let steps_per_frame = (1.0 / (FRAMES_PER_SECOND * seconds_per_step)).round().max(1.0) as u64;
    let mut gif = GifWriter::new(out, resolution)?;
    let mut shown = None;
    for step in 0..=steps {
        if step.is_multiple_of(steps_per_frame) || step == steps {
            let frame = shoot(scene);
            if shown.as_ref() != Some(&frame) {
                gif.show(&Picture::paint(&frame.0, &frame.1, resolution))?;
                shown = Some(frame);
            }
        }
        if step < steps {
            advance(scene)?;
            gif.hold(seconds_per_step);
        }
    }
    gif.hold(PAUSE);
    gif.finish().map(drop)
}
