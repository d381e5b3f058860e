//! Each key has the effect that the manual gives it.

use std::f32::consts::PI;

use fulcrum_scene::Scene;
use fulcrum2d::Body;
use glam::Vec2;

const GROUND: &str = "{transform: {position: [0, -1]}, colliders: [box: {size: [200, 2]}]}";
const WEIGHTLESS: &str = "gravity: [0, 0]";

fn run(world: &str, entities: &[&str], steps: u32) -> Scene {
    let text = format!("{{fulcrum: 1, world: {{{world}}}, entities: [{}]}}", entities.join(","));
    let mut scene = crate::load(&text).unwrap();
    (0..steps).for_each(|_| scene.step().unwrap());
    scene
}

fn first(scene: &Scene) -> Body<'_> {
    scene.entities().next().unwrap().body().unwrap()
}

/// A dynamic unit box that starts on [`GROUND`], with more keys for its body and collider.
fn crate_with(body: &str, collider: &str) -> String {
    format!(
        "{{transform: {{position: [0, 0.5]}}, body: {{type: dynamic, {body}}}, colliders: [{{box: {{size: [1, 1]}}, {collider}}}]}}"
    )
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

#[test]
fn each_shape_has_the_mass_of_its_area() {
    let square = "[[0, 0], [4, 0], [4, 4], [0, 4]]";
    let twice_round = "[[0, 0], [4, 0], [4, 4], [0, 4], [0, 0], [2, 0], [2, 2], [0, 2]]";
    for (shape, area) in [
        ("box: {size: [3, 2]}", 6.0),
        ("box: {size: [3, 2], rounding: 1}", 2.0 + PI),
        ("box: {size: [2, 2], rounding: 1}", PI),
        ("circle: {radius: 2}", 4.0 * PI),
        ("capsule: {radius: 1, length: 3}", 6.0 + PI),
        ("capsule: {radius: 1, length: 0}", PI),
        ("segment: {points: [[0, 0], [3, 0]], rounding: 1}", 6.0 + PI),
        ("polygon: {points: [[0, 0], [0, 3], [4, 0], [0, 0]]}", 6.0),
        (&format!("polygon: {{points: {square}, rounding: 1}}"), 32.0 + PI),
        (&format!("polygon: {{points: {square}, holes: [[[1, 1], [3, 1], [1, 3]]]}}"), 14.0),
        (&format!("polygon: {{points: {square}, parts: [points: [[3, 0], [6, 0], [6, 1], [3, 1]]]}}"), 18.0),
        (&format!("polygon: {{points: {twice_round}}}"), 12.0),
        (&format!("polygon: {{points: {twice_round}, fill_rule: non_zero}}"), 16.0),
    ] {
        let entity = format!("{{body: {{type: dynamic}}, colliders: [{{{shape}, density: 2}}]}}");
        assert_near(first(&run("", &[&entity], 0)).mass(), 2.0 * area, 1e-3);
    }
}

#[test]
fn a_concave_polygon_keeps_its_origin_and_has_exact_mass() {
    let entity = "{body: {type: dynamic}, colliders: [polygon: {points: [[0, 0], [4, 0], [4, 1], [1, 1], [1, 3], [0, 3]], holes: []}]}";
    let scene = run("", &[entity], 0);
    let body = first(&scene);
    assert!(body.position().abs_diff_eq(Vec2::ZERO, 1e-6));
    assert!(body.center_of_mass().abs_diff_eq(Vec2::new(1.5, 1.0), 1e-4));
    assert_near(body.inertia(), 12.5, 1e-3);
}

#[test]
fn contents_are_scaled_then_turned_then_moved() {
    let entity = "{transform: {position: [10, 0], angle: 90, scale: [-2, 3]}, body: {type: dynamic},
        colliders: [{box: {size: [1, 1]}, offset: [1, 1], angle: 45}]}";
    let scene = run("", &[entity], 0);
    assert_near(first(&scene).mass(), 6.0, 1e-4);
    assert!(first(&scene).center_of_mass().abs_diff_eq(Vec2::new(7.0, -2.0), 1e-4));
}

#[test]
fn a_given_mass_scales_the_inertia_unless_that_is_given_too() {
    let heavy = run("", &[&crate_with("mass: 12", "")], 0);
    assert_near(first(&heavy).mass(), 12.0, 1e-5);
    assert_near(first(&heavy).inertia(), 2.0, 1e-5);
    let loaded = run("", &[&crate_with("mass: 12, inertia: 5, center_of_mass: [0.25, 0]", "")], 0);
    assert_near(first(&loaded).inertia(), 5.0, 1e-5);
    assert!(first(&loaded).center_of_mass().abs_diff_eq(Vec2::new(0.25, 0.5), 1e-6));
}

#[test]
fn gravity_follows_units_rate_and_scale() {
    let ball = "{body: {type: dynamic, gravity_scale: 0.5}, colliders: [circle: {radius: 10}]}";
    let scene = run("units_per_meter: 100, rate: 30", &[ball], 30);
    assert_near(first(&scene).velocity().y, -500.0, 0.1);
}

#[test]
fn spin_is_in_degrees_and_damping_decays_motion() {
    assert_near(first(&run(WEIGHTLESS, &[&crate_with("spin: 90", "")], 60)).angle(), PI / 2.0, 1e-3);
    let keys = "velocity: [1, 0], spin: 180, linear_damping: 1, angular_damping: 2";
    let damped = run(WEIGHTLESS, &[&crate_with(keys, "")], 60);
    assert_near(first(&damped).velocity().x, (-1f32).exp(), 0.005);
    assert_near(first(&damped).spin(), PI * (-2f32).exp(), 0.01);
}

#[test]
fn disabled_and_sleeping_bodies_stay_put() {
    let disabled_entity = crate_with("", "").replacen('{', "{enabled: false, ", 1);
    for entity in [
        crate_with("enabled: false", ""),
        crate_with("awake: false", ""),
        crate_with("awake: false, mass: 3", ""),
        disabled_entity,
    ] {
        assert_eq!(first(&run("", &[&entity], 30)).position().y, 0.5, "{entity}");
    }
}

#[test]
fn sleep_can_be_forbidden_for_a_body_or_the_world() {
    for (world, body, awake) in [("", "", false), ("sleep: false", "", true), ("", "can_sleep: false", true)] {
        assert_eq!(first(&run(world, &[&crate_with(body, ""), GROUND], 120)).is_awake(), awake);
    }
}

#[test]
fn sensors_and_filtered_colliders_do_not_rest_on_the_ground() {
    for (collider, falls) in [("", false), ("sensor: true", true), ("filter: {mask: 0xfe}", true)] {
        let scene = run("", &[&crate_with("", collider), GROUND], 60);
        assert_eq!(first(&scene).position().y < -1.0, falls, "{collider}");
    }
}

#[test]
fn a_conveyor_carries_its_load_clockwise() {
    let belt = GROUND.replace("[box: {size: [200, 2]}]", "[{box: {size: [200, 2]}, conveyor_speed: 2}]");
    assert_near(first(&run("", &[&crate_with("", ""), &belt], 120)).velocity().x, 2.0, 0.01);
}

#[test]
fn rolling_resistance_stops_a_ball() {
    let speed = |keys: &str| {
        let ball = crate_with("velocity: [2, 0]", keys).replace("box: {size: [1, 1]}", "circle: {radius: 0.5}");
        first(&run("", &[&ball, GROUND], 300)).velocity().x
    };
    assert_near(speed(""), 4.0 / 3.0, 0.02);
    assert_near(speed("rolling_resistance: 0.3"), 0.0, 0.02);
}

#[test]
fn a_one_sided_polyline_stops_bodies_on_its_left_even_when_mirrored() {
    for (points, scale, holds) in
        [("[[-5, 0], [5, 0]]", 1, true), ("[[-5, 0], [5, 0]]", -1, true), ("[[5, 0], [-5, 0]]", 1, false)]
    {
        let line = format!(
            "{{transform: {{scale: [{scale}, 1]}}, colliders: [polyline: {{points: {points}, one_sided: true}}]}}"
        );
        let scene = run("", &[&crate_with("", ""), &line], 60);
        assert_eq!(first(&scene).position().y > 0.0, holds, "{line}");
    }
}

#[test]
fn hinge_limits_are_relative_to_the_starting_pose() {
    for (to, start, reference, rest) in
        [("", 0, "", -30.0), ("to: post,", 20, "", -10.0), ("", 20, "reference_angle: 0", -30.0)]
    {
        let plank = format!(
            "{{transform: {{position: [3, 0], angle: {start}}}, body: {{type: dynamic}}, colliders: [box: {{size: [4, 0.2]}}],
              joints: [revolute: {{{to} anchor: [-2, 0], limits: [-30, 5], {reference}}}]}}"
        );
        let scene = run("", &[&plank, "{id: post, transform: {position: [-1, 4], angle: 70}}"], 240);
        assert_near(first(&scene).angle().to_degrees(), rest, 0.5);
        let hinge = Vec2::new(3.0, 0.0) - 2.0 * Vec2::from_angle((start as f32).to_radians());
        assert!(
            scene.entities().next().unwrap().joint_anchors(0).unwrap().iter().all(|end| end.distance(hinge) < 0.01)
        );
    }
}

#[test]
fn a_motor_turns_its_own_entity_counter_clockwise() {
    let wheel = "{body: {type: dynamic}, colliders: [circle: {radius: 1}], joints: [revolute: {motor: {speed: 90, max_torque: 100}}]}";
    assert_near(first(&run("", &[wheel], 30)).spin(), PI / 2.0, 1e-3);
}

#[test]
fn entities_without_an_id_get_one_that_is_free() {
    let scene = run("", &["{name: First}", "{id: '#0'}", "{}"], 0);
    let texts: Vec<_> = scene.entities().map(|actor| (actor.label(), actor.name())).collect();
    let labels: Vec<_> = texts.iter().map(|(label, name)| (&**label, &**name)).collect();
    assert_eq!(labels, [("##0", "First"), ("#0", "#0"), ("#2", "#2")]);
}

#[test]
fn only_a_continuous_body_is_stopped_by_a_thin_wall() {
    let wall = "{colliders: [{box: {size: [0.1, 10]}, offset: [5, 0]}]}";
    for continuous in [true, false] {
        let bullet = crate_with(&format!("velocity: [600, 0], continuous: {continuous}"), "");
        assert_eq!(first(&run(WEIGHTLESS, &[&bullet, wall], 3)).position().x < 5.0, continuous);
    }
}

#[test]
fn a_pivot_turns_a_body_about_a_world_or_local_point() {
    for (kind, point) in [("static", "point: [1, 0]"), ("kinematic", "local_point: [-1, 0]")] {
        let arm = format!(
            "{{transform: {{position: [3, 0], scale: [2, 1]}}, body: {{type: {kind}, pivot: {{{point}, rate: 90}}}}}}"
        );
        let scene = run("", &[&arm], 60);
        assert!(first(&scene).position().abs_diff_eq(Vec2::new(1.0, 2.0), 0.01), "{arm}");
        assert_near(first(&scene).angle(), PI / 2.0, 0.01);
    }
}

#[test]
fn tail_drag_turns_a_body_toward_its_flight() {
    let arrow = crate_with("velocity: [0, 10], tail_drag: {tail: [-0.5, 0], coefficient: 0.5}", "");
    assert!(first(&run(WEIGHTLESS, &[&arrow], 5)).angle() > 0.05);
}

#[test]
fn a_launch_aims_a_body_and_its_joints_fit_the_aimed_pose() {
    let arrow = crate_with("launch: {target: [3, 4.5], speed: 10}", "");
    assert!(first(&run(WEIGHTLESS, &[&arrow], 10)).velocity().abs_diff_eq(Vec2::new(6.0, 8.0), 0.01));
    let held = arrow.replacen('{', "{joints: [weld: {anchor: [0.5, 0]}], ", 1);
    assert_near(first(&run(WEIGHTLESS, &[&held], 60)).angle(), 4f32.atan2(3.0), 0.05);
}

#[test]
fn a_sticky_collider_holds_to_a_ceiling_as_its_keys_allow() {
    for (keys, ceiling, holds) in [
        ("", "", true),
        ("impulse: 100", "", false),
        ("mask: 2", "", false),
        ("", "sticky: {}", false),
        ("to_sticky: true", "sticky: {}", true),
        ("release_impulse: 0.01", "", false),
    ] {
        let dart = crate_with("velocity: [0, 10]", &format!("sticky: {{{keys}}}"));
        let ceiling = format!("{{colliders: [{{box: {{size: [9, 1]}}, offset: [0, 3], {ceiling}}}]}}");
        assert_eq!(first(&run("", &[&dart, &ceiling], 90)).position().y > 1.5, holds, "{dart} {ceiling}");
    }
}

#[test]
fn a_one_way_platform_lets_a_body_up_and_then_holds_it() {
    let platform = "{colliders: [{box: {size: [9, 0.2]}, offset: [0, 2], one_way: [0, 1]}]}";
    assert_near(first(&run("", &[&crate_with("velocity: [0, 9]", ""), platform], 180)).position().y, 2.6, 0.05);
}

/// A [`crate_with`] no more keys, held to the world by its left side.
fn held_crate(kind: &str, keys: &str) -> String {
    crate_with("", "").replacen('{', &format!("{{joints: [{kind}: {{anchor: [-0.5, 0], {keys}}}], "), 1)
}

#[test]
fn a_weld_gives_only_where_it_has_a_spring() {
    for (keys, bends, parts) in [
        ("", false, false),
        ("spring: {hertz: 1, damping_ratio: 1}", true, false),
        ("linear_spring: {hertz: 1, damping_ratio: 1}", false, true),
    ] {
        let scene = run("", &[&held_crate("weld", keys)], 120);
        let gap = first(&scene).world_point([-0.5, 0.0]).distance(Vec2::new(-0.5, 0.5));
        assert_eq!((first(&scene).angle().abs() > 0.03, gap > 0.03), (bends, parts), "{keys}");
    }
}

#[test]
fn an_overloaded_joint_breaks_and_the_run_goes_on() {
    for (kind, keys, breaks) in [
        ("weld", "break_force: 100, break_torque: 100", false),
        ("weld", "break_force: 1", true),
        ("weld", "break_torque: 1", true),
        ("revolute", "break_force: 1", true),
    ] {
        let scene = run("", &[&held_crate(kind, keys)], 90);
        assert_eq!(first(&scene).position().y < -2.0, breaks, "{kind} {keys}");
        assert_eq!(scene.entities().next().unwrap().joint_id(0).is_none(), breaks);
    }
}

#[test]
fn an_explosion_strikes_once_at_its_time() {
    for (enabled, steps, speed) in [(true, 30, 0.0), (true, 31, 4.0), (true, 60, 4.0), (false, 60, 0.0)] {
        let bomb = format!(
            "{{enabled: {enabled}, transform: {{position: [-2.5, 0.5]}}, explosion: {{radius: 4, impulse: 8, time: 0.5}}}}"
        );
        assert_near(first(&run(WEIGHTLESS, &[&crate_with("", ""), &bomb], steps)).velocity().x, speed, 0.05);
    }
}
