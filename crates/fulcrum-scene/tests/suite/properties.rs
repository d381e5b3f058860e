//! Switches, limits and materials reach the engine from a file and from an edit, and last through snapshots.

use std::f32::consts::PI;

use fastrand::Rng;
use fulcrum_scene::{EventKind, Form, Geometry, Mixing, Scene, SceneSnapshot, Settings};
use fulcrum2d::{Collider, JointKind, QueryFilter};
use glam::Vec2;

use crate::support::*;

const PLAIN: [&str; 4] = [
    "{id: ball, transform: {position: [0, 5]}, body: {type: dynamic}, colliders: [circle: {radius: 0.5}, circle: {radius: 1}]}",
    "{id: line, colliders: [polyline: {points: [[-9, 0], [0, 0], [9, 0]]}]}",
    "{id: hero, transform: {position: [4, 1]}, character: {}, colliders: [capsule: {radius: 0.3, length: 1}]}",
    "{id: tag, transform: {position: [-4, 5]}, body: {type: dynamic}, joints: [weld: {to: ball}]}",
];

const SET: [&str; 4] = [
    "{id: ball, transform: {position: [0, 5]}, body: {type: dynamic, fixed_x: true, fixed_y: true, max_speed: 3},
      colliders: [{circle: {radius: 0.5}, friction_mixing: min, restitution_mixing: product},
                  {circle: {radius: 1}, sensor: true, sees_sensors: true, enabled: false}]}",
    "{id: line, colliders: [polyline: {points: [[-9, 0], [0, 0], [9, 0]], segments: [{}, {friction: 0.1, restitution: 0.2,
      rolling_resistance: 0.3, conveyor_speed: -0.4}]}]}",
    "{id: hero, transform: {position: [4, 1]}, body: {type: kinematic, mass: 70}, character: {knock_back: true, recovery: 7},
      colliders: [capsule: {radius: 0.3, length: 1}]}",
    "{id: tag, transform: {position: [-4, 5]}, body: {type: dynamic}, joints: [weld: {to: ball, enabled: false}, ignore: {to: hero}]}",
];

fn collider<'a>(scene: &'a Scene, id: &str, index: usize) -> Collider<'a> {
    scene.world().unwrap().collider(view(scene, id).collider_ids()[index]).unwrap()
}

/// For each key of [`SET`], whether the engine has it.
fn readings(scene: &Scene) -> Vec<bool> {
    let (world, ball) = (scene.world().unwrap(), view(scene, "ball").body().unwrap());
    let hero = world.character(view(scene, "hero").body_id().unwrap()).unwrap();
    let joint = |index| view(scene, "tag").joint_id(index).map(|id| world.joint(id).unwrap());
    let segment = collider(scene, "line", 0).segment_materials().get(1).copied().unwrap_or_default();
    vec![
        ball.has_fixed_x(),
        ball.has_fixed_y(),
        ball.max_speed() == Some(3.0),
        (ball.mass() - PI / 4.0).abs() < 1e-5,
        collider(scene, "ball", 0).friction_mixing() == Some(Mixing::Min),
        collider(scene, "ball", 0).restitution_mixing() == Some(Mixing::Product),
        collider(scene, "ball", 1).sees_sensors(),
        !collider(scene, "ball", 1).is_enabled(),
        segment.friction == Some(0.1),
        segment.restitution == Some(0.2),
        segment.rolling_resistance == Some(0.3),
        segment.conveyor_speed == Some(-0.4),
        hero.has_knock_back(),
        hero.recovery() == 7.0,
        hero.mass() == 70.0,
        !joint(0).unwrap().is_enabled(),
        joint(1).is_some_and(|joint| matches!(joint.kind(), JointKind::Ignore(_))),
    ]
}

#[track_caller]
fn assert_all(scene: &Scene, expected: bool) {
    let readings = readings(scene);
    assert_eq!(readings, vec![expected; readings.len()]);
}

fn become_like(scene: &mut Scene, entities: [&str; 4]) {
    for mut new in entities.map(def) {
        let entity = find(scene, new.id.as_deref().unwrap());
        new.transform = scene.entity(entity).unwrap().transform();
        scene.set_def(entity, new).unwrap();
    }
}

#[test]
fn each_key_is_set_by_a_file_and_set_and_unset_by_an_edit() {
    assert_all(&playing(&SET), true);
    let mut scene = playing(&PLAIN);
    for (entities, expected) in [(PLAIN, false), (SET, true), (PLAIN, false)] {
        become_like(&mut scene, entities);
        assert_all(&scene, expected);
        steps(&mut scene, 5);
        assert_all(&scene, expected);
    }
}

#[test]
fn each_key_lasts_through_saving_and_through_snapshots() {
    let mut scene = playing(&SET);
    steps(&mut scene, 20);
    assert_all(&Scene::start(&scene.to_file(), &Settings::default()).unwrap(), true);
    assert_all(&crate::load(&scene.to_file().to_yaml().unwrap()).unwrap(), true);

    let snapshot = scene.snapshot().unwrap();
    let from_bytes = SceneSnapshot::from_bytes(&snapshot.to_bytes().unwrap()).unwrap();
    steps(&mut scene, 40);
    let expected = hash(&scene);
    for snapshot in [snapshot, from_bytes] {
        become_like(&mut scene, PLAIN);
        scene.restore(&snapshot).unwrap();
        assert_all(&scene, true);
        steps(&mut scene, 40);
        assert_eq!(hash(&scene), expected);
    }
}

#[test]
fn a_segment_keeps_its_material_under_mirrors_and_beside_repeated_points() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let corner = |i: u8| 5.0 * Vec2::from_angle(f32::from(i));
        let mut points: Vec<Vec2> = (0..6).flat_map(|i| vec![corner(i); rng.usize(1..3)]).collect();
        points.extend(rng.bool().then_some(points[0]));
        let closed = rng.bool();
        let count = points.len() - usize::from(!closed);
        let given = rng.usize(1..=count);
        let segments = Vec::from_iter((0..given).map(|i| format!("{{friction: {i}}}"))).join(",");
        let mut scene = stopped(&[&format!(
            "{{id: line, colliders: [polyline: {{points: {:?}, closed: {closed}, segments: [{segments}]}}]}}",
            Vec::from_iter(points.iter().map(Vec2::to_array))
        )]);
        edit(&mut scene, "line", |def| def.transform = similar_transform(&mut rng));
        scene.play().unwrap();
        let frame = view(&scene, "line").world_transform();
        for i in (0..count).filter(|&i| points[i] != points[(i + 1) % points.len()]) {
            let way = frame.transform_vector2(points[i] + points[(i + 1) % points.len()]);
            let hit = scene.world().unwrap().cast_ray(frame.translation, way, QueryFilter::default()).unwrap().unwrap();
            let material = collider(&scene, "line", 0).segment_materials()[hit.edge.unwrap()];
            assert_eq!(material.friction, (i < given).then_some(i as f32), "seed {seed}, segment {i}");
        }
    }
}

#[test]
fn an_ellipse_follows_any_scale_and_shear() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let [w, h, x, y] = [(); 4].map(|()| between(&mut rng, 0.5, 2.0));
        let (angle, x) = (between(&mut rng, -180.0, 180.0), if rng.bool() { x } else { -x });
        let scene = playing(&[&format!(
            "{{id: egg, transform: {{scale: [{x}, {y}]}}, colliders: [{{ellipse: {{size: [{w}, {h}]}}, angle: {angle}, offset: [1, 2]}}]}}"
        )]);
        let place =
            |local: Vec2| (Vec2::from_angle(angle.to_radians()).rotate(local) + Vec2::new(1.0, 2.0)) * Vec2::new(x, y);
        for turn in 0..24 {
            let (center, rim) = (place(Vec2::ZERO), place(Vec2::from_angle(turn as f32) * Vec2::new(w, h) / 2.0));
            let (egg, out) = (collider(&scene, "egg", 0), 0.01 * (rim - center).normalize());
            assert!(
                egg.contains_point(rim - 3.0 * out).unwrap() && !egg.contains_point(rim + out).unwrap(),
                "seed {seed}"
            );
        }
    }
    let round = playing(&["{id: egg, transform: {scale: [2, 1]}, colliders: [ellipse: {size: [1, 2]}]}"]);
    let (_, collider, form) = view(&round, "egg").forms().next().unwrap();
    assert!(matches!(collider.geometry, Geometry::Ellipse(_)));
    assert_eq!(*form, Form::Convex { points: vec![Vec2::ZERO], radius: 1.0 });
}

#[test]
fn wrong_values_are_refused_at_their_keys() {
    let line = "points: [[0, 0], [1, 0], [2, 1]]";
    for (keys, expected) in [
        ("body: {max_speed: 0}", "`max_speed` must be"),
        ("character: {recovery: -1}", "`recovery` must"),
        ("colliders: [ellipse: {size: [1, 0]}]", "`size` must"),
        (
            &format!("colliders: [polyline: {{{line}, segments: [{{}}, {{}}, {{}}]}}]"),
            "lists 3, and the polyline has 2",
        ),
        (&format!("colliders: [polyline: {{{line}, segments: [{{}}, {{friction: -1}}]}}]"), "`friction` must"),
        ("body: {}, joints: [ignore: {}]", "`to` must name"),
        ("body: {}, joints: [ignore: {to: floor, collide_connected: true}]", "`collide_connected` cannot"),
    ] {
        let error = stopped(&[FLOOR, &format!("{{{keys}}}")]).play().unwrap_err().to_string();
        assert!(error.contains(expected), "{keys}: {error}");
    }
}

#[test]
fn an_ignored_floor_is_solid_again_once_the_joint_is_off() {
    let ball = "{id: ball, transform: {position: [0, 3]}, body: {type: dynamic}, colliders: [circle: {radius: 0.5}],
                 joints: [ignore: {to: floor}]}";
    for enabled in [true, false] {
        let mut scene = playing(&[FLOOR, ball]);
        steps(&mut scene, 10);
        edit(&mut scene, "ball", |def| def.joints[0].enabled = enabled);
        steps(&mut scene, 120);
        assert_eq!(position(&scene, "ball").y < 0.0, enabled);
    }
}

#[test]
fn falling_asleep_is_one_event_and_one_hook() {
    let mut scene = playing(&[
        FLOOR,
        "{id: box, transform: {position: [0, 1]}, body: {type: dynamic}, colliders: [box: {size: [1, 1]}]}",
    ]);
    script(&mut scene, "box", "fn on_sleep() { print(this.is_awake); }");
    let mut sleepers = Vec::new();
    for _ in 0..200 {
        steps(&mut scene, 1);
        sleepers
            .extend(scene.events().filter(|event| event.kind == EventKind::Sleep).map(|event| event.a.unwrap().body));
    }
    assert_eq!((sleepers, prints(&mut scene)), (vec![find(&scene, "box")], vec!["false".into()]));
}

#[test]
fn substeps_and_hit_speed_change_during_play() {
    let mut scene = playing(&PLAIN);
    scene.set_world_settings(scene.world_settings().clone().substeps(9u32).hit_speed(4.0)).unwrap();
    let world = scene.world().unwrap();
    assert_eq!((world.substeps(), world.hit_speed()), (9, 4.0));
}
