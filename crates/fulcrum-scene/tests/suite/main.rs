//! The scene file, from bytes to a running world.

mod areas;
mod cuts;
mod editing;
mod encodings;
mod errors;
mod examples;
mod games;
mod hierarchy;
mod input;
mod joint_examples;
mod joints;
mod keys;
mod origin;
mod playing;
mod poses;
mod prefabs;
mod properties;
mod saving;
mod schema;
mod script_calls;
mod script_faults;
mod script_runs;
mod spellings;
mod support;

use fulcrum_scene::{Diagnostic, Scene, SceneFile, Settings, Source};

fn load(text: &str) -> Result<Scene, Diagnostic> {
    let source = Source::from_bytes("test.scene.yaml", text.as_bytes())?;
    let file = SceneFile::parse(&source)?;
    Scene::start(&file, &Settings::default()).map_err(|error| error.locate(&source))
}
