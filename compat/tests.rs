//! What was written against a release must go on working. Nothing in `v1` or `v2` is ever edited: if one of
//! these tests fails, it is the change that is wrong.

use std::path::{Path, PathBuf};

use fulcrum_scene::{Folder, Recording, Scene, SceneFile, SceneSnapshot, Settings, Source};
use fulcrum2d::{Snapshot, Vec2, World};
use serde_json::Value;

// Lints that come later must not ask for edits.
#[allow(warnings, clippy::all)]
#[path = "v1/engine.rs"]
#[rustfmt::skip]
mod engine;
#[allow(warnings, clippy::all)]
#[path = "v1/game.rs"]
#[rustfmt::skip]
mod game;

#[allow(warnings, clippy::all)]
#[path = "v2/engine.rs"]
#[rustfmt::skip]
mod engine_2;
#[allow(warnings, clippy::all)]
#[path = "v2/game.rs"]
#[rustfmt::skip]
mod game_2;

fn v1(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("v1").join(name)
}

fn v2(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("v2").join(name)
}

fn scene_file(name: &str) -> SceneFile {
    SceneFile::parse(&Source::read(v1(name)).unwrap()).unwrap()
}

/// The bodies as they were when the snapshots were taken.
fn saved_bodies(path: PathBuf) -> Vec<Value> {
    let state: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    state["bodies"].as_array().unwrap().clone()
}

fn vector(value: &Value) -> Vec2 {
    Vec2::from_array([0, 1].map(|i| value[i].as_f64().unwrap() as f32))
}

/// A snapshot in each format.
fn snapshots(name: &str) -> Vec<Vec<u8>> {
    [v1(name), v2(name)].iter().flat_map(|path| with_and_without_cache(path)).collect()
}

/// A snapshot's bytes as they are, and as a release with another cache will see them.
fn with_and_without_cache(path: &Path) -> [Vec<u8>; 2] {
    let seal = |bytes: &mut [u8]| {
        let (content, checksum) = bytes.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(content).to_le_bytes();
    };
    let bytes = std::fs::read(path).unwrap();
    let (mut later, start) = (bytes.clone(), bytes.windows(8).position(|magic| magic == b"FULCSNAP").unwrap());
    let length = |at: usize| u64::from_le_bytes(*bytes[start + at..].first_chunk().unwrap()) as usize;
    later[start + 12] ^= 1;
    seal(&mut later[start..start + 32 + length(16) + length(24) + 4]);
    seal(&mut later);
    [bytes, later]
}

/// Plays the rest of the input file, and returns what the scripts printed.
fn play_on(scene: &mut Scene) -> Vec<String> {
    let input = Recording::parse(&Source::read(v1("everything.input.yaml")).unwrap()).unwrap();
    scene.set_folder(Folder::on_disk(v1("")));
    while scene.steps() < input.steps() {
        scene.set_controls(input.at(scene.steps() + 1));
        scene.step().unwrap();
    }
    let hero = scene.entity(scene.find("hero").unwrap()).unwrap().pose().translation;
    assert!(hero.distance(Vec2::new(2.0, 0.9)) < 0.05, "the hero is at {hero}");
    scene.take_script_messages().into_iter().map(|message| message.diagnostic.message).collect()
}

const KEPT: [&str; 2] =
    [r#"ball kept 7 0.5 é true and had ["zone", "hit"]"#, r#"fuse kept 7 0.5 é true and had ["break"]"#];

#[test]
fn the_engine_program_runs() {
    engine::main().unwrap();
    engine_2::main().unwrap();
}

#[test]
fn the_game_runs() {
    game::main().unwrap();
    game_2::main(&v2("added.scene.yaml")).unwrap();
}

#[test]
fn the_scene_plays_with_its_scripts_and_input() {
    let mut scene = Scene::start(&scene_file("everything.scene.yaml"), &Settings::default()).unwrap();
    assert_eq!(play_on(&mut scene), ["every call works", KEPT[0], KEPT[1]]);
}

#[test]
fn saved_scenes_hold_all_that_was_written() {
    let written = scene_file("everything.scene.yaml");
    assert_eq!(scene_file("saved.scene.yaml"), written);
    assert_eq!(scene_file("saved.scene.json"), written);
}

#[test]
fn the_world_snapshot_opens_whole() {
    for bytes in snapshots("everything.world.snapshot") {
        let mut world = World::default();
        world.restore(&Snapshot::from_bytes(&bytes).unwrap());
        assert_eq!((world.gravity().y, world.substeps()), (-9.5, 5));
        assert_eq!([world.colliders().count(), world.joints().count(), world.characters().count()], [31, 13, 1]);
        for saved in saved_bodies(v1("state.json")) {
            let (position, velocity) = (vector(&saved["position"]), vector(&saved["velocity"]));
            let found = world.bodies().any(|body| body.position() == position && body.velocity() == velocity);
            assert!(found, "{saved}");
        }
        world.step(0.02).unwrap();
        assert_eq!(world.events().runaways(), []);
    }
}

#[test]
fn the_scene_snapshot_opens_whole_and_plays_on() {
    for bytes in snapshots("everything.scene.snapshot") {
        let mut scene = Scene::new();
        scene.restore(&SceneSnapshot::from_bytes(&bytes).unwrap()).unwrap();
        assert_holds(&scene, v1("state.json"));
        assert_eq!(play_on(&mut scene), KEPT);
    }
}

#[track_caller]
fn assert_holds(scene: &Scene, state: PathBuf) {
    for saved in saved_bodies(state) {
        let entity = scene.entities().find(|entity| entity.label() == saved["id"].as_str().unwrap()).unwrap();
        let body = entity.body().unwrap();
        assert_eq!([body.position(), body.velocity()], [vector(&saved["position"]), vector(&saved["velocity"])]);
    }
}

/// Plays until the second level quits, and returns what the scripts printed.
fn play_to_the_end(mut scene: Scene) -> Vec<String> {
    scene.set_folder(Folder::on_disk(v2("")));
    (0..100).for_each(|_| scene.step().unwrap());
    assert!(scene.has_quit());
    scene.take_script_messages().into_iter().map(|message| message.diagnostic.message).collect()
}

const ARRIVED: &str = r#"arrived with ["pause"]"#;

#[test]
fn the_second_releases_scene_plays_as_written_and_as_saved() {
    let [written, saved] = ["added.scene.yaml", "saved.scene.yaml"].map(|name| {
        let mut file = SceneFile::parse(&Source::read(v2(name)).unwrap()).unwrap();
        assert_eq!(file.expand_prefabs(&Folder::on_disk(v2(""))).unwrap(), []);
        file
    });
    assert_eq!(written, saved);
    assert_eq!(play_to_the_end(Scene::start(&written, &Settings::default()).unwrap()), ["every call works", ARRIVED]);
}

#[test]
fn the_second_releases_snapshots_open_whole() {
    for bytes in with_and_without_cache(&v2("added.scene.snapshot")) {
        let mut scene = Scene::new();
        scene.restore(&SceneSnapshot::from_bytes(&bytes).unwrap()).unwrap();
        assert_holds(&scene, v2("state.json"));
        assert_eq!(play_to_the_end(scene), [ARRIVED]);
    }
    for bytes in with_and_without_cache(&v2("added.world.snapshot")) {
        let mut world = World::default();
        world.restore(&Snapshot::from_bytes(&bytes).unwrap());
        let count = |has: fn(&fulcrum2d::Collider) -> bool| world.colliders().filter(has).count();
        assert_eq!([count(|it| it.area().is_some()), count(|it| it.tire().is_some())], [2, 1]);
        assert_eq!(count(|it| it.breakable().is_some()), 1);
        for saved in saved_bodies(v2("state.json")) {
            assert!(world.bodies().any(|body| body.position() == vector(&saved["position"])), "{saved}");
        }
        world.step(0.02).unwrap();
    }
}
