//! A new origin changes coordinates, and nothing else.

use fastrand::Rng;
use fulcrum_scene::{Scene, SceneSnapshot, Settings};
use glam::Vec2;

use crate::support::*;

/// One of everything that names a point of the world, or is placed by way of something else.
const MACHINES: [&str; 12] = [
    FLOOR,
    "{id: crate, transform: {position: [-9, 0.5]}, body: {type: dynamic}, colliders: [box: {size: [1, 1]}]}",
    "{id: bob, transform: {position: [2, 8]}, body: {type: dynamic}, joints: [distance: {to_anchor: [0, 9]}]}",
    "{id: nail, transform: {position: [20, 9]}}",
    "{id: lamp, transform: {position: [21, 8]}, body: {type: dynamic}, joints: [distance: {to: nail}]}",
    "{id: left, transform: {position: [30, 5]}, body: {type: dynamic, mass: 1.1}}",
    "{id: right, transform: {position: [32, 5]}, body: {type: dynamic},
      joints: [pulley: {to: left, ground: [32, 9], to_ground: [30, 9]}]}",
    "{id: held, transform: {position: [40, 5]}, body: {type: dynamic}, joints: [drag: {target: [42, 6]}]}",
    "{id: swing, transform: {position: [50, 5]}, body: {type: kinematic, pivot: {point: [50, 8], rate: 40}},
      children: [{id: seat, transform: {position: [1, 0]}, body: {}, colliders: [box: {size: [1, 0.2]}]}]}",
    "{id: group, transform: {position: [60, 9], angle: 30, scale: [-2, 2]},
      children: [{id: stone, body: {type: dynamic, gravity_scale: 0.1}, children: [{id: moss, transform: {position: [1, 0]}}]}]}",
    "{id: hero, transform: {position: [70, 1]}, character: {}, colliders: [capsule: {radius: 0.3, length: 1}],
      script: {source: 'fn update() { this.walk(2); }'}}",
    "{id: eye, transform: {position: [5, 5]}, camera: {}}",
];

fn machines(rooted: bool) -> Scene {
    let all = MACHINES.join(",");
    let root = format!("{{id: root, physics_root: {{}}, transform: {{angle: 20, scale: [2, 2]}}, children: [{all}]}}");
    playing(&[if rooted { &root } else { &all }])
}

#[track_caller]
fn assert_shifted(scene: &Scene, twin: &Scene, by: Vec2, tolerance: f32) {
    for (this, other) in scene.entities().zip(twin.entities()).filter(|(this, _)| this.id() != Some("root")) {
        let miss = (this.pose().translation + by).distance(other.pose().translation);
        assert!(miss <= tolerance, "{} is off by {miss}", this.name());
        assert_eq!(
            this.body().map(|body| body.is_awake()),
            other.body().map(|body| body.is_awake()),
            "{}",
            this.name()
        );
    }
}

#[test]
fn a_shifted_scene_goes_on_as_its_twin_does() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let (mut scene, mut twin) = (machines(seed % 2 == 0), machines(seed % 2 == 0));
        let mut total = Vec2::ZERO;
        for _ in 0..3 {
            let (by, count) =
                (Vec2::new(between(&mut rng, -30.0, 30.0), between(&mut rng, -30.0, 30.0)), rng.u32(1..40));
            scene.shift_origin(by).unwrap();
            total += by;
            assert_shifted(&scene, &twin, total, 5e-3);
            for scene in [&mut scene, &mut twin] {
                steps(scene, count);
                // Edits lay entities out anew, and make their joints again from the keys.
                ["bob", "right", "held", "group", "swing"]
                    .iter()
                    .for_each(|id| edit(scene, id, |def| def.transform.scale[0] *= -1.0));
            }
            assert_shifted(&scene, &twin, total, 5e-3);
        }
        let [mut again, mut twin_again] =
            [&scene, &twin].map(|scene| Scene::start(&scene.to_file(), &Settings::default()).unwrap());
        [&mut again, &mut twin_again].into_iter().for_each(|scene| steps(scene, 30));
        assert_shifted(&again, &twin_again, total, 1e-2);
    }
}

#[test]
fn the_picture_stays_even_between_two_steps() {
    for rooted in [false, true] {
        let mut scene = machines(rooted);
        (0..7).for_each(|_| _ = scene.advance(0.024).unwrap());
        assert!(scene.blend() < 0.9);
        let drawn = |scene: &Scene| {
            let camera = if rooted { Vec2::ZERO } else { view(scene, "eye").drawn_transform().translation };
            let shown = scene.entities().filter(|entity| entity.id() != Some("root"));
            Vec::from_iter(shown.map(|entity| entity.drawn_transform().translation - camera))
        };
        let before = drawn(&scene);
        scene.shift_origin([40.0, -3.0]).unwrap();
        drawn(&scene).into_iter().zip(before).for_each(|(now, before)| assert_at(now, before, 1e-4));
    }
}

#[test]
fn stop_and_snapshots_undo_and_keep_a_shift() {
    let mut scene = machines(true);
    let start = scene.to_file();
    steps(&mut scene, 10);
    scene.shift_origin([25.0, 1.0]).unwrap();
    let bytes = scene.snapshot().unwrap().to_bytes().unwrap();
    steps(&mut scene, 30);
    let mut other = machines(true);
    other.restore(&SceneSnapshot::from_bytes(&bytes).unwrap()).unwrap();
    steps(&mut other, 30);
    assert_eq!((hash(&other), other.to_file()), (hash(&scene), scene.to_file()));
    scene.stop();
    assert_eq!(scene.to_file(), start);

    scene.shift_origin([25.0, 1.0]).unwrap();
    scene.play().unwrap();
    let mut twin = machines(true);
    [&mut scene, &mut twin].into_iter().for_each(|scene| steps(scene, 60));
    assert_shifted(&scene, &twin, Vec2::new(25.0, 1.0), 5e-3);
}

#[test]
fn a_shift_that_is_refused_changes_nothing() {
    let solid_root = playing(&["{physics_root: {}, colliders: [box: {size: [1, 1]}]}"]);
    for (mut scene, by, cause) in
        [(machines(false), 2e9, "origin"), (machines(true), f32::NAN, "origin"), (solid_root, 1.0, "`colliders`")]
    {
        let before = (hash(&scene), scene.to_file());
        let error = scene.shift_origin([by, 0.0]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!((hash(&scene), scene.to_file()), before);
    }
}

#[test]
fn a_script_keeps_a_traveler_near_the_origin() {
    let mut scene = playing(&[
        "{id: ship, body: {type: dynamic, velocity: [600, 0], gravity_scale: 0}}",
        "{id: port, transform: {position: [6000, 0]}}",
    ]);
    script(&mut scene, "ship", "fn update() { if this.position.x > 100 { shift_origin(this.position); } }");
    steps(&mut scene, 600);
    assert!(position(&scene, "ship").x <= 110.0 && prints(&mut scene).is_empty());
    assert_at(position(&scene, "port"), position(&scene, "ship"), 1e-2);
}
