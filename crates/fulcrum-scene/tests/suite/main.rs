//! The scene file, from bytes to a running world.

mod encodings;
mod errors;
mod keys;
mod saving;
mod schema;

use fulcrum_scene::{Diagnostic, SceneFile, Settings, Simulation, Source};

fn load(text: &str) -> Result<Simulation, Diagnostic> {
    let source = Source::from_bytes("test.scene.yaml", text.as_bytes())?;
    let scene = SceneFile::parse(&source)?;
    Simulation::new(&scene, &Settings::default()).map_err(|error| error.locate(&source))
}
