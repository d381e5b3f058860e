//! The input that a run replays, and what its scripts say.

use std::path::Path;

use fulcrum_import::Input;
use fulcrum_scene::{Diagnostic, Recording, Scene, SceneError, ScriptMessage, Source};

use crate::messages::{printable, say, warn};

pub fn read_recording(path: &Path) -> Result<Recording, Diagnostic> {
    let source = Source::read(path)?;
    source.warning().into_iter().for_each(warn);
    Recording::parse(&source)
}

/// Takes a step with its input from a recording.
pub fn step(scene: &mut Scene, recording: &Recording) -> Result<(), SceneError> {
    scene.set_controls(recording.at(scene.total_steps() + 1));
    scene.step()
}

/// A message at its line, be that in a script file or in the scene file.
fn locate(message: &ScriptMessage, input: &Input) -> Diagnostic {
    input.source().map_or_else(|| message.diagnostic.clone(), |source| message.locate(source))
}

/// Writes out what scripts have printed, and the errors that have stopped them.
pub fn report(scene: &mut Scene, input: &Input) {
    for message in scene.take_script_messages() {
        let (text, step) = (printable(&locate(&message, input).to_string()), message.step);
        if message.is_error {
            let entity = message.entity.and_then(|entity| scene.entity(entity));
            let name = entity.map_or("a removed entity".into(), |entity| format!("`{}`", printable(&entity.name())));
            say(&format!("error: {text}\n  the script of {name} stopped at step {step}, and the run goes on"));
        } else {
            say(&format!("step {step}: {text}"));
        }
    }
}
