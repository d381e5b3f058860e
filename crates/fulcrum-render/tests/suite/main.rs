//! Pictures: what they show, and how they are framed and stored.

mod framing;
mod painting;

use fulcrum_scene::{Scene, SceneFile, Settings, Source};

fn scene(entities: &[&str]) -> Scene {
    let text = format!("{{fulcrum: 1, world: {{background: black}}, entities: [{}]}}", entities.join(","));
    let file = SceneFile::parse(&Source::from_bytes("scene", text.as_bytes()).unwrap()).unwrap();
    Scene::start(&file, &Settings::default()).unwrap()
}
