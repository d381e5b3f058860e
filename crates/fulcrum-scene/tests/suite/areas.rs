//! Areas and tires in the scene file.

use fastrand::Rng;
use glam::Vec2;

use crate::load;
use crate::support::*;

#[test]
fn a_crate_floats_as_deep_as_its_density_says_and_scripts_know() {
    for (density, share) in [(1.25, 0.8), (2.0, 0.5), (10.0, 0.1)] {
        let mut scene = playing(&[
            &format!(
                "{{id: sea, colliders: [{{box: {{size: [40, 10]}}, offset: [0, -5], area: {{water: {{density: {density}}}}}}}]}}"
            ),
            "{id: raft, body: {type: dynamic}, colliders: [box: {size: [4, 1]}]}",
            "{id: diver, transform: {position: [9, -3]}, body: {type: kinematic, gravity_scale: 0}, character: {}, colliders: [circle: {radius: 0.5}]}",
        ]);
        steps(&mut scene, 900);
        assert_at(position(&scene, "raft"), [0.0, 0.5 - share], 0.01 * share);
        script(
            &mut scene,
            "diver",
            r#"fn start() { print(`${this.water} ${round(100 * this.submerged)} ${round(100 * find("raft").submerged)}`); }"#,
        );
        scene.step().unwrap();
        assert_eq!(prints(&mut scene), [format!("sea 100.0 {:.1}", 100.0 * share)]);
    }
}

#[test]
fn directions_turn_and_mirror_with_the_entity_and_keep_their_size() {
    for seed in 0..16 {
        let mut scene = stopped(&["{id: ship, body: {}, children: [{id: room, colliders: [{box: {size: [900, 900]},
            area: {gravity: [3, 4], water: {density: 1, flow: [3, 4]}, wind: {velocity: [3, 4]}}}]}]}"]);
        let mut rng = Rng::with_seed(seed);
        ["ship", "room"]
            .into_iter()
            .for_each(|id| edit(&mut scene, id, |def| def.transform = similar_transform(&mut rng)));
        scene.play().unwrap();
        let (room, world) = (view(&scene, "room"), scene.world().unwrap());
        let expected = 5.0 * room.world_transform().transform_vector2(Vec2::new(3.0, 4.0)).normalize();
        assert_at(world.gravity_at(Vec2::ZERO).unwrap(), expected, 1e-4);
        let area = world.collider(room.collider_ids()[0]).unwrap().area().unwrap();
        assert_eq!([area.water.unwrap().flow, area.wind.unwrap().velocity], [area.gravity.unwrap(); 2]);
    }
}

#[test]
fn a_moon_keeps_its_orbit_and_a_script_can_change_the_pull() {
    let mut scene = load(
        "{fulcrum: 1, world: {gravity: [0, 0]}, entities: [
          {id: planet, colliders: [{circle: {radius: 50}, area: {attract: {acceleration: 10, at_distance: 5}}}]},
          {id: moon, transform: {position: [10, 0]}, body: {type: dynamic, velocity: [0, 5]}, colliders: [circle: {radius: 0.5}]}]}",
    )
    .unwrap();
    for _ in 0..60 {
        steps(&mut scene, 60);
        assert!((position(&scene, "moon").length() - 10.0).abs() < 0.2);
    }
    let code = "fn start() { print(round(100 * gravity_at([0, 10]).y));
        this.set(#{colliders: [#{circle: #{radius: 50}, area: #{attract: #{acceleration: -4, at_distance: 1, falloff: 0}}}]});
        print(round(100 * gravity_at([0, 10]).y)); }";
    script(&mut scene, "planet", code);
    scene.step().unwrap();
    assert_eq!(prints(&mut scene), ["-250.0", "400.0"]);
}

#[test]
fn a_tire_rolls_along_its_entity_and_grips_across() {
    for angle in [0.0_f32, 90.0] {
        let scene = format!(
            "{{fulcrum: 1, world: {{gravity: [0, 0]}}, entities: [
              {{colliders: [{{box: {{size: [99, 99]}}, area: {{floor: {{friction: 1}}}}}}]}},
              {{id: cart, body: {{type: dynamic, velocity: [2, 2]}},
                children: [{{transform: {{angle: {angle}}}, colliders: [{{circle: {{radius: 0.5}}, tire: {{brake: 0}}}}]}}]}}]}}"
        );
        let mut scene = load(&scene).unwrap();
        steps(&mut scene, 60);
        assert_at(view(&scene, "cart").body().unwrap().velocity(), 2.0 * Vec2::from_angle(angle.to_radians()), 1e-3);
    }
}

#[test]
fn bad_values_are_refused_at_their_keys() {
    for (keys, cause) in [
        ("area: {water: {}}", "density"),
        ("area: {water: {density: -1}}", "`density` must be zero or more"),
        ("area: {watr: {density: 1}}", "`water`"),
        ("area: {wind: {velocity: [.nan, 0]}}", "`velocity` must be a finite number"),
        ("area: {attract: {acceleration: 1, at_distance: 0}}", "`at_distance` must be more than zero"),
        ("area: {attract: {acceleration: 1, at_distance: 1, falloff: 4.1}}", "`falloff` must be from -2 to 4"),
        ("area: {linear_damping: -1}", "`linear_damping`"),
        ("area: {floor: {friction: -1}}", "`friction`"),
        ("area: {water: {density: 1e30}}", "the water's density"),
        ("tire: {forward: [0, 0]}", "`forward` must be a direction"),
    ] {
        let error =
            load(&format!("fulcrum: 1\nentities:\n- colliders: [{{circle: {{radius: 1}}, {keys}}}]")).unwrap_err();
        assert!(error.to_string().contains(cause) && error.to_string().contains(":3:"), "{error}");
    }
}
