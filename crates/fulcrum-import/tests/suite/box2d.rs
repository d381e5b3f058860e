//! What b2dJson and Box2D 2.3 make of a file as they load it.

use fulcrum_import::{Options, read_scene, write_rube};
use fulcrum_scene::{Collider, Example, Folder, Geometry, SceneFile};
use fulcrum2d::Outline;
use glam::Vec2;
use serde_json::{Value, json};

use crate::source;

fn import(text: &str) -> SceneFile {
    read_scene(&source(text), &Options::default()).unwrap().value
}

/// The bodies, and whether there is a warning of fine detail.
fn export(file: &SceneFile) -> (Vec<Value>, bool) {
    let exported = write_rube(file, &Folder::default()).unwrap();
    let world: Value = serde_json::from_str(&exported.text).unwrap();
    (world["body"].as_array().unwrap().clone(), exported.warnings.iter().any(|it| it.contains("50 mm")))
}

/// A body's polygons, of which welding must take no vertex.
#[track_caller]
fn polygons(body: &Value) -> Vec<Vec<Vec2>> {
    let ring = |fixture: &Value| {
        let [x, y] =
            ["x", "y"].map(|axis| serde_json::from_value::<Vec<f32>>(fixture["polygon"]["vertices"][axis].clone()));
        let ring: Vec<_> = x.ok()?.into_iter().zip(y.ok()?).map(Vec2::from).collect();
        let is_spaced =
            ring.iter().enumerate().all(|(i, a)| ring[..i].iter().all(|b| a.distance_squared(*b) >= 0.0025));
        assert!(is_spaced && (3..=8).contains(&ring.len()), "{ring:?}");
        Some(ring)
    };
    body["fixture"].as_array().into_iter().flatten().filter_map(ring).collect()
}

fn body_of(geometry: Geometry) -> SceneFile {
    let mut file = import("{fulcrum: 1, entities: [{body: {type: dynamic}}]}");
    file.entities[0].colliders.push(Collider::new(geometry));
    file
}

#[test]
fn a_thin_plank_keeps_its_corners_and_its_faces() {
    for (thickness, is_notched) in [(0.002, false), (0.02, true), (0.04, true), (0.049, true), (0.051, false)] {
        let (bodies, warns) = export(&body_of(Geometry::rectangle([2.0, thickness])));
        let rings = polygons(&bodies[0]);
        let reach = rings.iter().flatten().fold(Vec2::ZERO, |reach, point| reach.max(point.abs()));
        assert!(reach.abs_diff_eq(Vec2::new(1.0, thickness / 2.0), 1e-6), "{reach}");
        let whole = Outline::union(rings.into_iter().map(|ring| Outline::new([ring]).unwrap())).unwrap();
        assert!(whole.area() > 0.97 * 2.0 * thickness);
        assert!(warns || !is_notched, "{thickness}");
        assert!(!warns || thickness < 0.05);
    }
    let (bodies, warns) = export(&body_of(Geometry::rectangle([0.03, 0.04])));
    assert!(warns && (bodies[0]["fixture"][0]["circle"]["radius"].as_f64().unwrap() - 0.015).abs() < 1e-6);
}

#[test]
fn no_piece_of_any_outline_is_welded() {
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (size, count) = (0.03 * 100_f32.powf(rng.f32()), rng.u8(3..90));
        let point = |i: u8| {
            Vec2::from_angle(std::f32::consts::TAU * f32::from(i) / f32::from(count)) * size * (1.0 + 0.2 * rng.f32())
        };
        let outline = Outline::new([Vec::from_iter((0..count).map(point))]).unwrap();
        let (bodies, warns) = export(&body_of(Geometry::outline(&outline)));
        let pieces = polygons(&bodies[0]).into_iter().map(|ring| Outline::new([ring]).unwrap());
        let area = Outline::union(pieces).map_or(0.0, |whole| whole.area());
        let rim = 8.0 * size * if warns { 0.03 } else { 0.005 };
        assert!(area <= 1.0001 * outline.area() && area >= outline.area() - rim, "seed {seed}: {area}");
    }
    for example in Example::all() {
        export(&import(example.text())).0.iter().for_each(|body| drop(polygons(body)));
    }
}

#[test]
fn the_velocity_in_a_file_is_the_origins() {
    for (angle, expected) in [(0, [0.0, -3.0]), (90, [3.0, 0.0]), (180, [0.0, 3.0])] {
        let file = import(&format!(
            "{{fulcrum: 1, entities: [{{transform: {{angle: {angle}}}, body: {{type: dynamic, spin: 57.29578}},
              colliders: [{{circle: {{radius: 0.5}}, offset: [3, 0]}}]}}]}}"
        ));
        let mut body = export(&file).0.remove(0);
        let written = ["x", "y"].map(|axis| body["linearVelocity"][axis].as_f64().unwrap() as f32);
        assert!(Vec2::from(written).abs_diff_eq(expected.into(), 1e-5), "{written:?}");
        let read = |body: &Value| {
            Vec2::from(import(&json!({"body": [body]}).to_string()).entities[0].body.as_ref().unwrap().velocity)
        };
        assert!(read(&body).length() < 1e-5);
        body["linearVelocity"] = 0.into();
        assert!(read(&body).abs_diff_eq(-Vec2::from(expected), 1e-5));
        body["type"] = 1.into();
        assert_eq!(read(&body), Vec2::ZERO);
    }
}

#[test]
fn sleepers_wake_where_box2d_would_make_a_contact() {
    let ball = |keys: &str| format!(r#""fixture": [{{"circle": {{"radius": 0.5}} {keys}}}]"#);
    let at = |x: f32, keys: &str| format!(r#""position": {{"x": {x}}}, {}"#, ball(keys));
    let hinge = |collides| format!(r#"{{"type": "revolute", "bodyA": 0, "bodyB": 1, "collideConnected": {collides}}}"#);
    let room = r#""fixture": [{"loop": {"vertices": {"x": [-9, 9, 9, -9], "y": [-9, -9, 9, 9]}}}]"#;
    for (other, joint, wakes) in [
        (at(1.19, ""), String::new(), true),
        (at(1.21, ""), String::new(), false),
        (format!(r#""type": 2, {}"#, at(1.1, "")), String::new(), true),
        (format!(r#""active": false, {}"#, at(1.1, "")), String::new(), false),
        (at(1.1, r#", "sensor": true"#), String::new(), false),
        (at(1.1, r#", "filter-maskBits": 2"#), String::new(), false),
        (at(1.1, ""), hinge(false), false),
        (at(1.1, ""), hinge(true), true),
        (room.into(), String::new(), false),
        (format!(r#""position": {{"x": 8.4}}, {room}"#), String::new(), true),
    ] {
        let file = import(&format!(r#"{{"body": [{{"type": 2, {}}}, {{{other}}}], "joint": [{joint}]}}"#, ball("")));
        assert_eq!(file.entities[0].body.as_ref().unwrap().awake, wakes, "{other} {joint}");
    }
}
