//! Runs the scenes whose hashes the engine's tests pin, and panics if one differs. Then plays a scene
//! file, and prints how it ends.
//!
//! `.ci/wasm` builds it for WebAssembly, runs it under Node, and compares its output with the native build's.
//!
//! For the checks of the bindings, `pinned FOLDER` saves how each of those scenes starts, and lists its steps and its hash.
//! `relay FROM STEPS TO` steps a snapshot on, saves it, and prints its hash.

#[allow(unused)]
#[path = "../../fulcrum2d/tests/engine/basics.rs"]
mod basics;
#[allow(unused)]
#[path = "../../fulcrum2d/tests/engine/carnival.rs"]
mod carnival;
#[allow(unused)]
#[path = "../../fulcrum2d/tests/engine/determinism.rs"]
mod determinism;
#[path = "../../fulcrum2d/tests/engine/support.rs"]
mod support;

use fulcrum_scene::{Scene, SceneFile, Source};
use fulcrum2d::{SimdLevel, Snapshot, World};

use determinism::{PINNED, SCENES};
use support::run;

#[cfg(not(target_family = "wasm"))]
fn say(line: &str) {
    println!("{line}");
}

/// The bare target has no standard output, so `run.mjs` lends it one.
#[cfg(target_family = "wasm")]
#[allow(unsafe_code)]
fn say(line: &str) {
    // SAFETY: the host only reads the bytes, and refuses a range that is not in the module's memory.
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn print(start: *const u8, len: usize);
    }
    print(line.as_ptr(), line.len());
}

fn run_pinned_scenes() {
    for (scene, (name, pinned)) in SCENES.iter().zip(PINNED) {
        let mut world = World::default();
        (scene.build)(&mut world);
        // Going through bytes on the way must change nothing.
        run(&mut world, scene.steps / 2);
        world.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
        run(&mut world, scene.steps - scene.steps / 2);
        let hash = world.state_hash();
        assert!(hash == pinned, "{name} ends with the hash {hash:016x}, but {pinned:016x} is pinned");
        say(&format!("{name} {hash:016x}"));
    }
}

fn play_scene_file() {
    let source = Source::from_bytes("nested.scene.yaml", include_bytes!("../nested.scene.yaml")).unwrap();
    let mut scene = Scene::from_file(&SceneFile::parse(&source).unwrap()).unwrap();
    scene.play().unwrap();
    for _ in 0..200 {
        scene.advance(1.0 / 75.0).unwrap();
    }
    say(&format!("nested {:016x}", scene.world().unwrap().state_hash()));
    for entity in scene.entities() {
        say(&format!("  {}", entity.drawn_transform()));
    }
}

fn save_pinned_scenes(folder: &str) {
    for (scene, (name, hash)) in SCENES.iter().zip(PINNED) {
        let mut world = World::default();
        (scene.build)(&mut world);
        std::fs::write(format!("{folder}/{name}"), world.snapshot().to_bytes()).unwrap();
        say(&format!("{name} {} {hash:016x}", scene.steps));
    }
}

fn relay(from: &str, steps: &str, to: &str) {
    let mut world = World::default();
    world.restore(&Snapshot::from_bytes(&std::fs::read(from).unwrap()).unwrap());
    run(&mut world, steps.parse().unwrap());
    std::fs::write(to, world.snapshot().to_bytes()).unwrap();
    say(&format!("{:016x}", world.state_hash()));
}

fn main() {
    std::panic::set_hook(Box::new(|panic| say(&panic.to_string())));
    assert_eq!(SimdLevel::available().contains(&SimdLevel::Wasm), cfg!(target_feature = "simd128"));
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [verb, folder] if verb == "pinned" => save_pinned_scenes(folder),
        [verb, from, steps, to] if verb == "relay" => relay(from, steps, to),
        _ => {
            run_pinned_scenes();
            play_scene_file();
        }
    }
}
