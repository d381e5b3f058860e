use std::fs;
use std::path::PathBuf;

use fulcrum_import::{Format, Imported, Input, Options, read_scene, write_rube};
use fulcrum_scene::{BodyType, Color, Diagnostic, Folder, Form, Geometry, Scene, SceneFile, Settings};
use fulcrum2d::{Body, Joint, JointKind, World};
use glam::Vec2;
use serde_json::Value;

use crate::{assert_warns, source};

const MACHINES: &str = include_str!("../fixtures/machines.rube.json");

fn try_import(text: &str) -> Result<Imported<SceneFile>, Diagnostic> {
    read_scene(&source(text), &Options::default())
}

fn import(text: &str) -> SceneFile {
    try_import(text).unwrap().value
}

fn export(file: &SceneFile) -> String {
    write_rube(file, &Folder::default()).unwrap().text
}

fn run(file: &SceneFile, steps: u32) -> Scene {
    let mut scene = Scene::start(file, &Settings::default()).unwrap();
    (0..steps).for_each(|_| scene.step().unwrap());
    scene
}

fn body<'a>(scene: &'a Scene, id: &str) -> Body<'a> {
    scene.entity(scene.find(id).unwrap()).unwrap().body().unwrap()
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

/// A world of one dynamic body with these keys.
fn one_body(keys: &str) -> String {
    format!(r#"{{"body": [{{"name": "a", "type": 2, {keys}}}]}}"#)
}

#[test]
fn bodies_fixtures_and_properties_carry_over() {
    let imported = try_import(MACHINES).unwrap();
    let warnings: Vec<_> = imported.warnings.iter().map(ToString::to_string).collect();
    assert!(
        warnings.len() == 2 && warnings.iter().all(|warning| warning.contains("a placeholder is drawn")),
        "{warnings:?}"
    );
    let file = imported.value;
    assert_eq!(file.world.gravity, Some([0.0, -10.0]));
    assert_eq!(file.world.properties.get("level"), Some(&3.into()));
    let ids: Vec<_> = file.entities.iter().filter_map(|entity| entity.id.as_deref()).take(6).collect();
    assert_eq!(ids, ["ground", "wheel", "rack", "body-3", "body-4", "body-5"]);

    let [ground, wheel, rack, ball, ..] = &file.entities[..] else { panic!() };
    assert_eq!(ball.name.as_deref(), Some("ball"));
    assert!(matches!(&ground.colliders[0].geometry, Geometry::Polyline(line) if !line.closed && !line.one_sided));
    assert!(matches!(&ground.colliders[2].geometry, Geometry::Polyline(line) if line.closed && line.points.len() == 3));
    assert_eq!((wheel.colliders[0].friction, rack.colliders[0].friction), (0.2, 0.0));
    let filter = &rack.colliders[0].filter;
    assert_eq!((filter.category, filter.mask, filter.group), (4, 65534, -2));
    assert_eq!(
        serde_json::to_string(&wheel.properties).unwrap(),
        r#"{"grip":0.1,"tag":"007","driven":true,"home":[1.0,2.0],"paint":[255,128,0,255]}"#
    );

    let scene = run(&file, 60);
    assert_eq!(body(&scene, "sleeper").position(), Vec2::new(25.0, 5.0));
    assert_eq!(body(&scene, "absent").position(), Vec2::ZERO);
}

#[test]
fn stored_mass_wins_only_where_it_differs_from_the_fixtures() {
    let file = import(MACHINES);
    let is_given = |index: usize| file.entities[index].body.as_ref().unwrap().mass.is_some();
    assert_eq!([1, 2, 3].map(is_given), [false, false, true]);
    let scene = run(&file, 0);
    let ball = body(&scene, "body-3");
    assert_eq!((ball.mass(), ball.local_center_of_mass()), (5.0, Vec2::new(0.0, -0.2)));
    assert_near(ball.inertia(), 1.2 - 5.0 * 0.04, 1e-6);

    let disc = r#""fixture": [{"density": 2, "circle": {"radius": 1}}]"#;
    let stiff = run(&import(&one_body(&format!(r#""massData-mass": 3, {disc}"#))), 0);
    assert_eq!(body(&stiff, "a").inertia(), 0.0);
    let unweighed = try_import(&one_body(disc)).unwrap();
    assert_warns(&unweighed, "no `massData`");
    assert_near(body(&run(&unweighed.value, 0), "a").mass(), std::f32::consts::TAU, 1e-5);
}

#[test]
fn joints_move_as_they_do_in_box2d() {
    let scene = run(&import(MACHINES), 240);
    // The motor turns the wheel from 6.5 to its limit of 7.5, and the gear makes that 2 m of the rack.
    assert_near(body(&scene, "wheel").angle(), 7.5 - std::f32::consts::TAU, 0.01);
    assert_near(body(&scene, "rack").position().y, 7.0, 0.02);
    // The heavy ball sinks 4.5 m to the floor, which lifts the other by half as much.
    assert_near(body(&scene, "body-3").position().y, 0.5, 0.25);
    assert!(body(&scene, "body-4").position().y > 7.0);
    assert_near(body(&scene, "body-7").position().y, 7.0, 0.02);
    assert_near(body(&scene, "body-7").angle(), 0.5, 0.01);
    assert!(body(&scene, "held").position().distance(Vec2::new(22.0, 7.0)) < 0.05);
}

#[test]
fn images_become_sprites_around_the_colliders() {
    let file = import(MACHINES);
    let tire = file.entities[1].children[0].sprite.as_ref().unwrap();
    assert_eq!((tire.image.as_deref(), tire.size), (Some("art/tire.png"), Some([3.0, 2.0])));
    assert_eq!(tire.color, Some(Color { r: 255, g: 0, b: 0, a: 128 }));
    assert!(tire.flip_x && !tire.smooth && tire.order > 0);
    let sky = file.entities.last().unwrap().sprite.as_ref().unwrap();
    assert!(sky.size == Some([40.0, 20.0]) && sky.order < 0);
}

#[test]
fn other_ways_of_saving_give_the_same_scene() {
    let clean = import(MACHINES);
    for (from, to) in [
        ("\n", "\r\n"),
        ("//static", "/* 静的 */"),
        ("\"revolute\"", "\"Revolute\""),
        ("\"bodyB\"", "\"bodyb\""),
        ("\"type\": 2", "\"type\": \"2\""),
        ("\"radius\": 0.5", "\"radius\": \"5e-1\""),
        ("3E4CCCCD", "3e4ccccd"),
        ("\"int\": 3}", "\"int\": 3.0,},"),
    ] {
        assert_eq!(import(&MACHINES.replace(from, to)), clean, "{to}");
    }
    let utf_16: Vec<u8> = format!("\u{feff}{MACHINES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let input = Input::from_bytes("file", &utf_16, Folder::default()).unwrap();
    assert_eq!(input.format(), Format::Rube);
    assert_eq!(read_scene(&input, &Options::default()).unwrap().value, clean);
}

#[test]
fn what_cannot_be_used_is_dropped_by_name_and_the_rest_runs() {
    for (from, to, warning) in [
        ("\"weld\"", "\"glue\"", "unknown type `glue`"),
        ("\"bodyA\": 5", "\"bodyA\": 50", "a body that the file does not have"),
        ("\"bodyA\": 5", "\"bodyA\": 6", "to itself"),
        ("\"joint2\": 1", "\"joint2\": 2", "dropped a gear"),
        ("\"radius\": 0.5", "\"radius\": 0", "dropped a circle of `ball`"),
        ("\"y\": [0, 0, 1, 1]", "\"y\": [0, 0, 0, 0]", "dropped a polygon of `rack`"),
        ("\"x\": [0, 1, 1, 0]", "\"x\": [0, 1, 0, 1]", "hull"),
        ("\"awake\"", "\"alert\"", "`alert` (and 7 more like it)"),
        ("\"body\": 1", "\"body\": 99", "dropped the image"),
    ] {
        let imported = try_import(&MACHINES.replace(from, to)).unwrap();
        assert_warns(&imported, warning);
        run(&imported.value, 2);
    }
}

#[test]
fn faults_are_named_with_their_line() {
    for (from, to, line, cause) in [
        ("C1200000", "C12", 4, "a finite number"),
        ("C1200000", "7FC00000", 4, "a finite number"),
        ("\"type\": 0", "\"type\": 7", 10, "unknown body type `7`"),
        ("\"position\": 0", "\"position\": 3", 11, "`position`"),
        ("\"friction\": 0.6", "\"friction\": -1", 13, "zero or more in `friction`"),
        ("[40, 0, -40]", "[40, 0]", 13, "2 values of `x` and 3 of `y`"),
        ("\"floor\",", "\"floor\"", 13, "invalid JSON"),
        ("\"stepsPerSecond\": 60", "\"metaworld\": {}", 2, "export it"),
    ] {
        let error = try_import(&MACHINES.replace(from, to)).unwrap_err();
        assert!(error.position.unwrap().0 == line && error.message.contains(cause), "{error}");
    }
    for (end, _) in MACHINES.trim_end().char_indices().skip(1).step_by(37) {
        assert!(try_import(&MACHINES[..end]).is_err(), "{}", &MACHINES[..end]);
    }
}

/// Compares JSON, with numbers to single precision.
#[track_caller]
fn assert_alike(a: &Value, b: &Value, path: &str) {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => {
            let (a, b) = (a.as_f64().unwrap(), b.as_f64().unwrap());
            assert!((a - b).abs() <= 1e-5 * a.abs().max(1.0), "{path}: {a} and {b}");
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).enumerate().for_each(|(i, (a, b))| assert_alike(a, b, &format!("{path}[{i}]")));
        }
        (Value::Object(a), Value::Object(b)) if a.keys().eq(b.keys()) => {
            a.iter().for_each(|(key, a)| assert_alike(a, &b[key], &format!("{path}.{key}")));
        }
        _ => assert_eq!(a, b, "{path}"),
    }
}

#[track_caller]
fn assert_survives_export(mut file: SceneFile) {
    let mut again = import(&export(&file));
    for entity in file.entities.iter_mut().chain(&mut again.entities) {
        // A ring may start at any of its points, and whole turns of a hinge's zero change nothing.
        for collider in &mut entity.colliders {
            if let Geometry::Polygon(polygon) = &mut collider.geometry {
                polygon.points.sort_by_key(|point| point.map(|x| (x * 1e3).round() as i64));
            }
        }
        for joint in &mut entity.joints {
            joint.reference_angle = joint.reference_angle.map(|angle| angle - 360.0 * (angle / 360.0).round());
        }
    }
    assert_alike(&serde_json::to_value(file).unwrap(), &serde_json::to_value(again).unwrap(), "");
}

#[test]
fn export_then_import_gives_the_same_scene() {
    assert_survives_export(import(MACHINES));
}

#[test]
fn a_scene_made_here_is_flattened_into_what_box2d_accepts() {
    let file = import(
        "{fulcrum: 1, world: {units_per_meter: 100}, entities: [{transform: {position: [300, 0], angle: 30, scale: [-2, 2]}, children: [
            {id: a, body: {type: dynamic}, joints: [revolute: {anchor: [50, 0], limits: [-10, 40], break_force: 1.0e+12}], colliders: [
                polygon: {points: [[0, 0], [90, 0], [99, 20], [90, 60], [70, 90], [50, 30], [30, 90], [10, 80], [-9, 40]],
                          holes: [[[20, 10], [40, 10], [30, 20]]]},
                {capsule: {radius: 10, length: 50}, sticky: {}}],
             children: [{transform: {position: [0, -50]}, colliders: [box: {size: [40, 20], rounding: 5}]}]}]}]}",
    );
    let exported = write_rube(&file, &Folder::default()).unwrap();
    assert_eq!(exported.warnings.len(), 2);
    assert!(exported.warnings[0].contains("breaking") && exported.warnings[1].contains("sticking; left out of `a`"));
    let imported = try_import(&exported.text).unwrap();
    assert_eq!(imported.warnings, []);

    let (here, there) = (run(&file, 40), run(&imported.value, 40));
    for (_, _, form) in there.entities().flat_map(|entity| entity.forms()) {
        assert!(matches!(form, Form::Convex { points, .. } if points.len() <= 8));
    }
    let (a, b) = (body(&here, "a"), body(&there, "a"));
    assert_near(b.mass() / a.mass(), 1.0, 1e-5);
    assert_near(b.angle(), a.angle(), 1e-3);
    assert!(b.center_of_mass().distance(a.center_of_mass() / 100.0) < 1e-3);
    let [a, b] = [a, b].map(|body| body.colliders().map(|c| c.shape().bounds().min.y).fold(0.0, f32::min));
    assert_near(b, a / 100.0, 1e-4);
}

/// Other people's exports, with their text.
fn corpus() -> Vec<(String, String)> {
    let folder = PathBuf::from(std::env::var_os("FULCRUM_CORPUS").expect("FULCRUM_CORPUS is not set")).join("rube");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let exports = paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    let files: Vec<_> = exports.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect();
    assert!(!files.is_empty());
    files
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn real_files_shapes_weigh_what_box2d_stored() {
    let number = |value: &Value| match value.as_str() {
        Some(hex) => f32::from_bits(u32::from_str_radix(hex, 16).unwrap()),
        None => value.as_f64().unwrap_or(0.0) as f32,
    };
    for (name, mut text) in corpus() {
        let mut file = import(&text);
        for body in file.entities.iter_mut().filter_map(|entity| entity.body.as_mut()) {
            (body.mass, body.center_of_mass, body.inertia) = (None, None, None);
        }
        json_strip_comments::strip(&mut text).unwrap();
        let (scene, json) = (run(&file, 0), serde_json::from_str::<Value>(&text).unwrap());
        let bodies = scene.entities().filter(|entity| entity.body().is_some()).zip(json["body"].as_array().unwrap());
        for (entity, stored) in bodies.filter(|(entity, _)| entity.body_type() == BodyType::Dynamic) {
            let own = entity.body().unwrap();
            let center = Vec2::new(number(&stored["massData-center"]["x"]), number(&stored["massData-center"]["y"]));
            let about_origin = own.inertia() + own.mass() * own.local_center_of_mass().length_squared();
            let errors = [
                own.mass() / number(&stored["massData-mass"]) - 1.0,
                own.local_center_of_mass().distance(center),
                about_origin / number(&stored["massData-I"]) - 1.0,
            ];
            assert!(errors.iter().all(|error| error.abs() < 1e-4), "{name}: {entity:?} {errors:?}");
        }
    }
}

/// How far a joint is from what it holds rigidly.
fn gap(joint: Joint) -> f32 {
    let [a, b] = joint.anchors();
    match joint.kind() {
        JointKind::Revolute(_) | JointKind::Weld(_) => a.distance(b),
        JointKind::Prismatic(_) | JointKind::Wheel(_) => joint.axis().perp_dot(b - a).abs(),
        JointKind::Distance(rod) => match (rod.limits, rod.spring) {
            (Some([_, most]), _) => joint.length() - most,
            (None, None) => (joint.length() - rod.length.unwrap()).abs(),
            _ => 0.0,
        },
        JointKind::Pulley(pulley) => {
            a.distance(pulley.grounds[0]) + pulley.ratio * b.distance(pulley.grounds[1]) - pulley.length.unwrap()
        }
        _ => 0.0,
    }
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn real_files_joints_stay_closed() {
    for (name, text) in corpus() {
        let mut scene = run(&import(&text), 59);
        assert_eq!(scene.world().unwrap().joints().count(), text.matches("\"bodyA\"").count(), "{name}");
        let mut widest = 0.0;
        for _ in 60..=600 {
            scene.step().unwrap();
            widest = scene.world().unwrap().joints().map(gap).fold(widest, f32::max);
        }
        println!("{name}: {:.2} mm", widest * 1e3);
        assert!(widest < 0.01, "{name}: {widest} m");
        assert!(scene.entities().all(|entity| entity.pose().is_finite()), "{name}");
    }
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn real_files_gain_no_energy_but_from_motors_and_springs() {
    for (name, text) in corpus() {
        let scene = run(&import(&text), 0);
        let mut world = World::default();
        world.restore(&scene.world().unwrap().snapshot());
        // A kinematic body is a motor whose work cannot be read.
        let kinematic = world.bodies().filter(|body| body.body_type() == fulcrum2d::BodyType::Kinematic);
        for body in kinematic.map(Body::id).collect::<Vec<_>>() {
            world.body_mut(body).unwrap().set_body_type(fulcrum2d::BodyType::Static);
        }
        let energy = |world: &World| -> f32 {
            let of = |body: Body| {
                let height = -world.gravity().dot(body.center_of_mass()) * body.gravity_scale();
                body.mass() * (0.5 * body.velocity().length_squared() + height)
                    + 0.5 * body.inertia() * body.spin().powi(2)
            };
            world.bodies().map(of).sum()
        };
        // The work of each joint is its force and torque along the way that its bodies move past each other.
        let power = |world: &World| -> f32 {
            let of = |joint: Joint| {
                let ([a, b], at) =
                    ([joint.body_a(), joint.body_b()].map(|it| world.body(it).unwrap()), joint.anchors()[1]);
                let turning = joint.torque() * (b.spin() - a.spin());
                let sliding = |axis: Vec2| joint.force().dot(axis) * (b.velocity_at(at) - a.velocity_at(at)).dot(axis);
                match joint.kind() {
                    JointKind::Revolute(it) if it.motor.is_some() || it.spring.is_some() => turning,
                    JointKind::Wheel(_) => turning + sliding(joint.axis()),
                    JointKind::Prismatic(it) if it.motor.is_some() || it.spring.is_some() => sliding(joint.axis()),
                    JointKind::Distance(it) if it.spring.is_some() => {
                        sliding((at - joint.anchors()[0]).normalize_or_zero())
                    }
                    JointKind::Weld(it) if it.spring.is_some() => turning,
                    JointKind::MotorJoint(_) => turning + sliding(Vec2::X) + sliding(Vec2::Y),
                    _ => 0.0,
                }
            };
            world.joints().map(of).map(|power| power.max(0.0)).sum()
        };
        // The energy of lifting everything by 5 cm.
        let margin = 0.5 * world.bodies().map(|body| body.mass()).sum::<f32>();
        let (mut least, mut work, mut worst) = (energy(&world), 0.0, 0.0f32);
        for _ in 0..600 {
            world.step(1.0 / 60.0).unwrap();
            work += power(&world) / 60.0;
            let unaccounted = energy(&world) - work;
            (least, worst) = (least.min(unaccounted), worst.max(unaccounted - least));
        }
        println!("{name}: {worst:.2} J of a margin of {margin:.2} J, after {work:.0} J of work");
        assert!(worst <= margin, "{name} gained {worst} J");
    }
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn real_files_survive_export() {
    for (name, text) in corpus() {
        println!("{name}");
        assert_survives_export(import(&text));
    }
}
