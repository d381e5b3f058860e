//! Each kind of joint, from a file.

use fulcrum_scene::Scene;
use fulcrum2d::Body;
use glam::Vec2;

/// Runs these entities for four seconds. `BOB` stands for a dynamic body of 1 kg.
fn settled(entities: &str) -> Scene {
    let bob = "body: {type: dynamic, linear_damping: 3, angular_damping: 3, mass: 1, inertia: 0.1}";
    let text = format!("{{fulcrum: 1, world: {{sleep: false}}, entities: [{}]}}", entities.replace("BOB", bob));
    let mut scene = crate::load(&text).unwrap();
    (0..240).for_each(|_| scene.step().unwrap());
    scene
}

pub fn body<'a>(scene: &'a Scene, id: &str) -> Body<'a> {
    scene.entity(scene.find(id).unwrap()).unwrap().body().unwrap()
}

#[track_caller]
fn assert_at(scene: &Scene, id: &str, position: [f32; 2], degrees: f32) {
    let (at, angle) = (body(scene, id).position(), body(scene, id).angle().to_degrees());
    assert!(at.distance(Vec2::from(position)) < 0.01 && (angle - degrees).abs() < 0.5, "`{id}` is at {at}, {angle}°");
}

#[test]
fn each_kind_brings_its_body_to_where_its_keys_say() {
    // A spring of 1 Hz sags by g / (2π)² under gravity.
    let sag = 10.0 / std::f32::consts::TAU.powi(2);
    for (joint, position, degrees) in [
        ("revolute: {spring: {hertz: 3, damping_ratio: 1}, rest: 40}", [0.0, 0.0], 40.0),
        ("revolute: {reference_angle: -20, limits: [0, 0]}", [0.0, 0.0], -20.0),
        ("prismatic: {axis: [3, -4], limits: [-1, 2]}", [1.2, -1.6], 0.0),
        ("prismatic: {limits: [0, 2], motor: {speed: 1, max_force: 50}}", [2.0, 0.0], 0.0),
        ("prismatic: {axis: [0, 1], spring: {hertz: 1, damping_ratio: 1}, rest: 1}", [0.0, 1.0 - sag], 0.0),
        ("pin_slot: {anchor: [1, 0], axis: [0, 1], limits: [-1, 0], spring: null}", [1.0, -2.0], 90.0),
        ("wheel: {spring: {hertz: 1, damping_ratio: 1}, motor: {speed: 10, max_torque: 9}}", [0.0, -sag], 40.0),
        ("wheel: {spring: null, limits: [-0.5, 0]}", [0.0, -0.5], 0.0),
        ("distance: {to_anchor: [0, 2], length: 3}", [0.0, -1.0], 0.0),
        ("distance: {to_anchor: [0, 2], limits: [0, 4]}", [0.0, -2.0], 0.0),
        ("distance: {to_anchor: [0, 2], spring: {hertz: 1, damping_ratio: 1}}", [0.0, -sag], 0.0),
        ("distance: {to_anchor: [0, 2], limits: [1, 4], motor: {speed: -1, max_force: 50}}", [0.0, 1.0], 0.0),
        ("weld: {to_anchor: [1, 1], reference_angle: 30}", [1.0, 1.0], 30.0),
        ("motor: {offset: [2, 1], angle: -50, max_force: 99, max_torque: 99, response: 60}", [2.0, 1.0], -50.0),
        ("friction: {max_force: 11}", [0.0, 0.0], 0.0),
        ("drag: {target: [3, 4], spring: {hertz: 1, damping_ratio: 1}}", [3.0, 4.0 - sag], 0.0),
    ] {
        println!("{joint}");
        assert_at(&settled(&format!("{{id: a, BOB, joints: [{joint}]}}")), "a", position, degrees);
    }
}

#[test]
fn a_pulleys_ratio_counts_its_own_side() {
    let scene = settled(
        "{id: a, BOB, transform: {position: [2, 0]}, joints: [pulley: {to: b, ground: [2, 5], to_ground: [0, 5], ratio: 2}]},
         {id: b, BOB, joints: [prismatic: {axis: [0, 1], limits: [-2, 0]}]}",
    );
    assert_at(&scene, "b", [0.0, -2.0], 0.0);
    assert_at(&scene, "a", [2.0, 1.0], 0.0);
}

/// A motor turns `a` to 60°, a gear turns `b` back by half of that, and a rack follows `b`.
const GEARS: &str = "
    {id: frame, body: {}},
    {joints: [gear: {joints: [first, second], ratio: 2}, gear: {joints: [slide, second], ratio: 3}]},
    {id: a, BOB, joints: [revolute: {id: first, to: frame, limits: [0, 60], motor: {speed: 60, max_torque: 30}}]},
    {id: b, BOB, transform: {position: [1, 0]}, joints: [revolute: {id: second, to: frame}]},
    {id: rack, BOB, joints: [prismatic: {id: slide, to: frame}]}";

#[test]
fn gears_couple_joints_that_are_listed_anywhere() {
    let scene = settled(GEARS);
    assert_at(&scene, "b", [1.0, 0.0], -30.0);
    assert_at(&scene, "rack", [3.0 * 30f32.to_radians(), 0.0], 0.0);
}

#[test]
fn a_scaled_and_mirrored_machine_moves_as_its_image() {
    let scene = settled(&format!("{{transform: {{scale: [-2, 2]}}, children: [{GEARS}]}}"));
    assert_at(&scene, "a", [0.0, 0.0], -60.0);
    assert_at(&scene, "b", [-2.0, 0.0], 30.0);
    assert_at(&scene, "rack", [-6.0 * 30f32.to_radians(), 0.0], 0.0);
}

#[test]
fn faulty_joints_are_refused_by_key() {
    for (joints, cause) in [
        ("prismatic: {axis: [0, 0]}", "`axis` must be a direction"),
        ("prismatic: {motor: {max_torque: 1}}", "did you mean `max_force`"),
        ("distance: {}", "`to_anchor` must say where"),
        ("distance: {to_anchor: [0, 1], limits: [-1, 1]}", "`limits` must be zero or more"),
        ("motor: {max_force: 1}", "`max_torque` is missing"),
        ("pulley: {ground: [0, 1], to_ground: [1, 1], ratio: 0}", "`ratio` must be more than zero"),
        ("revolute: {id: x}, gear: {joints: [x, z]}", "`z`"),
        ("revolute: {id: x}, gear: {joints: [x, x]}", "two different"),
        ("revolute: {id: x}, weld: {id: z}, gear: {joints: [x, z]}", "neither revolute nor prismatic"),
        ("revolute: {id: x}, weld: {id: x}", "unique"),
    ] {
        let text = format!("fulcrum: 1\nentities:\n  - body: {{type: dynamic}}\n    joints: [{joints}]");
        let error = crate::load(&text).unwrap_err();
        assert!(error.message.contains(cause) && error.position.unwrap().0 == 4, "{error}");
    }
}
