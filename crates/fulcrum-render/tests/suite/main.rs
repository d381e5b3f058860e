//! Pictures: what they show, and how they are framed and stored.

mod framing;
mod painting;

use fulcrum_scene::{SceneFile, Settings, Simulation, Source};

fn simulation(entities: &[&str]) -> Simulation {
    let text = format!("{{fulcrum: 1, world: {{background: black}}, entities: [{}]}}", entities.join(","));
    let scene = SceneFile::parse(&Source::from_bytes("scene", text.as_bytes()).unwrap()).unwrap();
    Simulation::new(&scene, &Settings::default()).unwrap()
}
