//! Bodies under parents that are turned, scaled and mirrored.

use fastrand::Rng;
use fulcrum_scene::{Entity, EntityDef, Form, Keep, Scene};
use fulcrum2d::QueryFilter;
use glam::{Affine2, Vec2};

use crate::support::*;

const WEDGE: &str = "{id: wedge, body: {type: dynamic, velocity: [1, 2], spin: 40},
    colliders: [polygon: {points: [[0, 0], [1, 0], [0, 0.5]]}]}";

fn height_at(scene: &Scene, x: f32) -> Option<f32> {
    let hit = scene.world().unwrap().cast_ray([x, 50.0], [0.0, -100.0], QueryFilter::default()).unwrap();
    hit.map(|hit| hit.point.y)
}

/// A chain of empty entities, and the matrix that their transforms multiply to.
fn chain(scene: &mut Scene, rng: &mut Rng, levels: usize, stretch: f32) -> (Option<Entity>, Affine2) {
    (0..levels).fold((None, Affine2::IDENTITY), |(parent, matrix), _| {
        let mut def = EntityDef::default();
        def.transform = similar_transform(rng);
        def.transform.scale[0] *= between(rng, 1.0, stretch);
        let t = &def.transform;
        let own = Affine2::from_scale_angle_translation(t.scale.into(), t.angle.to_radians(), t.position.into());
        (Some(scene.spawn(&def, parent).unwrap()), matrix * own)
    })
}

#[test]
fn a_static_child_follows_its_parent_and_its_angle_keeps_its_sign() {
    let mut scene = playing(&["{id: parent, transform: {position: [10, 0], angle: 90, scale: [2, 2]},
        children: [{id: child, transform: {position: [3, 1]}, body: {}, colliders: [box: {size: [1, 1]}]}]}"]);
    assert_at(view(&scene, "child").body().unwrap().position(), [8.0, 6.0], 1e-6);
    assert!((height_at(&scene, 8.0).unwrap() - 7.0).abs() < 1e-4);

    edit(&mut scene, "parent", |def| def.transform.angle = -90.0);
    let child = view(&scene, "child");
    assert_at(child.body().unwrap().position(), [12.0, -6.0], 1e-6);
    assert_eq!((child.angle(), child.body().unwrap().angle().to_degrees().round()), (-90.0, -90.0));
    assert_eq!(child.transform().position, [3.0, 1.0]);
    assert_eq!(height_at(&scene, 8.0), None);
    assert!((height_at(&scene, 12.0).unwrap() + 5.0).abs() < 1e-4);
}

#[test]
fn frames_and_shapes_are_the_product_of_the_matrices_above_even_under_shear() {
    for seed in 0..30 {
        let mut scene = Scene::new();
        let (parent, matrix) = chain(&mut scene, &mut Rng::with_seed(seed), 4, 2.0);
        scene.spawn(&def(WEDGE), parent).unwrap();
        let wedge = view(&scene, "wedge");
        assert!(wedge.world_transform().abs_diff_eq(matrix, 1e-3), "{seed}");
        let Some((_, _, Form::Convex { points, .. })) = wedge.forms().next() else { panic!("the wedge is convex") };
        for corner in [Vec2::ZERO, Vec2::X, 0.5 * Vec2::Y].map(|corner| matrix.transform_point2(corner)) {
            assert!(
                points.iter().any(|&point| wedge.pose().transform_point2(point).abs_diff_eq(corner, 1e-3)),
                "{seed}"
            );
        }
        let area = 0.25 * matrix.matrix2.determinant().abs();
        assert!((wedge.mass_properties().unwrap().mass / area - 1.0).abs() < 1e-4, "{seed}");
    }
}

#[test]
fn a_circle_under_unequal_scale_stays_round_and_keeps_the_scaled_area() {
    let scene = stopped(&[
        "{transform: {scale: [4, 1]}, children: [{id: ball, transform: {angle: 30}, colliders: [circle: {radius: 1}]}]}",
    ]);
    let Some((_, _, Form::Convex { points, radius })) = view(&scene, "ball").forms().next() else { panic!() };
    assert!(points.len() == 1 && (radius - 2.0).abs() < 1e-5);
}

#[test]
fn a_deep_body_moves_as_its_top_level_twin_and_does_not_notice_being_reparented() {
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let ground = "{transform: {position: [0, -15]}, colliders: [box: {size: [200, 1]}]}";
        let [mut nested, mut twin] = [0, 1].map(|_| stopped(&[ground]));
        let parents = [5, 3, 0, 5].map(|levels| chain(&mut nested, &mut rng, levels, 1.0).0);
        let wedge = nested.spawn(&def(WEDGE), parents[0]).unwrap();
        let (deep, mut flat) = (view(&nested, "wedge"), def(WEDGE));
        flat.transform.position = deep.pose().translation.into();
        flat.transform.angle = deep.angle();
        flat.transform.scale = [deep.stretch().x_axis.x, deep.stretch().y_axis.y];
        twin.spawn(&flat, None).unwrap();

        [&mut nested, &mut twin].into_iter().for_each(|scene| scene.play().unwrap());
        let mut events = 0;
        for step in 0..180 {
            if step % 20 == 10 {
                let before = hash(&nested);
                nested.reparent(wedge, parents[(step / 20 + 1) % 4], 0, Keep::World).unwrap();
                assert_eq!(hash(&nested), before, "{seed}");
            }
            [&mut nested, &mut twin].into_iter().for_each(|scene| scene.step().unwrap());
            let [deep, flat] = [&nested, &twin].map(|scene| view(scene, "wedge").world_transform());
            assert!(deep.abs_diff_eq(flat, 1e-4), "seed {seed}, step {step}: {deep} and {flat}");
            assert_eq!(nested.events().count(), twin.events().count());
            events += twin.events().count();
        }
        assert!(events > 0);

        // The transform that it was given back puts it in the same place in a fresh scene.
        let copy = Scene::from_file(&nested.to_file()).unwrap();
        assert!(view(&copy, "wedge").world_transform().abs_diff_eq(view(&twin, "wedge").world_transform(), 1e-4));
    }
}

#[test]
fn a_body_that_turns_under_unequal_scale_keeps_its_shape() {
    let mut scene = playing(&[&format!("{{id: parent, transform: {{scale: [3, 1]}}, children: [{WEDGE}]}}")]);
    let shape = |scene: &Scene| (view(scene, "wedge").stretch(), view(scene, "wedge").revision());
    let before = shape(&scene);
    steps(&mut scene, 50);
    let (place, angle) = (position(&scene, "wedge"), view(&scene, "wedge").angle());
    edit(&mut scene, "parent", |def| def.transform.position[0] += 1.0);
    assert_at(position(&scene, "wedge"), place + Vec2::X, 1e-5);
    assert!((view(&scene, "wedge").angle() - angle).abs() < 1e-3);
    scene.set_pose(find(&scene, "wedge"), [1.0, 2.0], -70.0).unwrap();
    assert!((view(&scene, "wedge").angle() + 70.0).abs() < 1e-3);
    assert_eq!(shape(&scene), before);
}

#[test]
fn moving_the_physics_root_moves_only_the_picture() {
    for seed in 0..3 {
        let mut rng = Rng::with_seed(seed);
        let [mut still, mut moving] = [0, 1].map(|_| busy(seed));
        let (root, layer) = (find(&moving, "root"), moving.spawn(&EntityDef::default(), None).unwrap());
        moving.reparent(root, Some(layer), 0, Keep::Local).unwrap();
        [&mut still, &mut moving].into_iter().for_each(|scene| scene.play().unwrap());
        for step in 0..150 {
            moving.set_transform([root, layer][step % 2], similar_transform(&mut rng)).unwrap();
            [&mut still, &mut moving].into_iter().for_each(|scene| scene.step().unwrap());
            assert_eq!(hash(&moving), hash(&still));
        }
        let [outer, inner] = [layer, root].map(|entity| moving.entity(entity).unwrap());
        assert!(!outer.is_in_physics() && inner.world_transform().abs_diff_eq(moving.drawn_physics_to_world(), 1e-6));
        for (entity, body) in moving.entities().filter_map(|entity| Some((entity, entity.body()?))) {
            let overlay = moving.drawn_physics_to_world().transform_point2(body.world_point([0.3, 0.1]));
            assert_at(entity.drawn_pose().transform_point2(Vec2::new(0.3, 0.1)), overlay, 1e-4);
        }
        assert_eq!(view(&moving, "score").drawn_transform(), Affine2::IDENTITY);
    }
}

#[test]
fn the_root_sets_the_meter_and_bodies_outside_it_are_not_simulated() {
    let ball = |id| {
        format!(
            "{{id: {id}, body: {{type: dynamic}}, colliders: [circle: {{radius: 16}}], joints: [friction: {{max_force: 0, max_torque: 0}}]}}"
        )
    };
    let root = format!("{{id: root, physics_root: {{pixels_per_meter: 32}}, children: [{}]}}", ball("inside"));
    let mut scene = playing(&[&root, &ball("outside")]);
    steps(&mut scene, 60);
    assert_at(view(&scene, "inside").body().unwrap().velocity(), [0.0, -320.0], 0.01);
    assert!(view(&scene, "outside").body().is_none());

    scene.reparent(find(&scene, "outside"), scene.physics_root(), 0, Keep::World).unwrap();
    assert!(view(&scene, "outside").joint_id(0).is_some());
    scene.reparent(find(&scene, "inside"), None, 0, Keep::World).unwrap();
    let left_at = position(&scene, "inside");
    steps(&mut scene, 60);
    assert_at(view(&scene, "outside").body().unwrap().velocity(), [0.0, -320.0], 0.01);
    assert!(left_at.y < -150.0 && position(&scene, "inside") == left_at);
    assert!(scene.despawn(find(&scene, "root")).is_err());
}

#[test]
fn colliders_belong_to_the_nearest_body_above() {
    let mut scene = playing(&[
        FLOOR,
        "{id: hammer, transform: {position: [0, 2]}, body: {type: dynamic}, colliders: [box: {size: [1, 1]}],
          children: [{transform: {position: [1, 0], scale: [2, 2]}, children: [
            {id: head, transform: {position: [0.5, 0]}, colliders: [box: {size: [0.5, 1.5]}]}]}]}",
    ]);
    let (hammer, head) = (find(&scene, "hammer"), find(&scene, "head"));
    let weight = |scene: &Scene| view(scene, "hammer").body().map(|body| (body.mass(), body.local_center_of_mass()));
    assert_eq!(weight(&scene), Some((4.0, Vec2::new(1.5, 0.0))));
    assert_eq!(view(&scene, "hammer").mass_properties().map(|mass| (mass.mass, mass.center)), weight(&scene));
    while scene.events().next().is_none() {
        scene.step().unwrap();
    }
    let event = scene.events().next().unwrap();
    assert!([event.a, event.b].iter().flatten().any(|party| (party.entity, party.body) == (head, hammer)));

    scene.set_enabled(head, false).unwrap();
    assert_eq!(weight(&scene), Some((1.0, Vec2::ZERO)));
    scene.set_enabled(head, true).unwrap();
    assert_eq!(weight(&scene).unwrap().0, 4.0);
    scene.remove::<fulcrum_scene::Body>(hammer).unwrap();
    assert_eq!(view(&scene, "head").owner(), Some(head));
    assert_eq!(view(&scene, "head").body().unwrap().colliders().count(), 1);
}

#[test]
fn a_static_body_under_a_moving_one_keeps_its_place_and_carries_its_load() {
    let mut scene = playing(&[
        "{id: cart, body: {type: kinematic, velocity: [1, 0]}, children: [
           {id: tray, transform: {position: [0, 1]}, body: {}, colliders: [box: {size: [2, 0.2]}]},
           {id: lift, transform: {position: [5, 0]}, body: {type: kinematic, velocity: [0, 1]}},
           {id: load, transform: {position: [0, 1.35]}, body: {type: dynamic}, colliders: [box: {size: [0.5, 0.5]}]}]}",
        "{id: top, transform: {position: [0, -9]}, body: {type: dynamic, spin: 90, mass: 1, inertia: 1},
          children: [{id: tip, transform: {position: [1, 0]}, body: {}}]}",
    ]);
    steps(&mut scene, 180);
    assert_at(position(&scene, "tray"), [3.0, 1.0], 1e-3);
    assert_eq!(view(&scene, "tray").transform().position, [0.0, 1.0]);
    assert_at(position(&scene, "lift"), [8.0, 3.0], 1e-3);
    assert_at(position(&scene, "load"), [3.0, 1.35], 0.2);
    assert_at(position(&scene, "tip"), view(&scene, "top").pose().transform_point2(Vec2::X), 1e-4);
}

#[test]
fn a_joint_holds_a_part_of_a_body_and_follows_an_entity_without_one() {
    let mut scene = playing(&[
        "{id: hook, transform: {position: [0, 5]}}",
        "{id: bob, transform: {position: [0, 3]}, body: {type: dynamic, linear_damping: 4}, colliders: [circle: {radius: 0.3}],
          children: [{id: eye, transform: {position: [0, 2], angle: 30}, joints: [revolute: {to: hook}]}]}",
    ]);
    edit(&mut scene, "hook", |def| def.transform.position[0] = 0.5);
    steps(&mut scene, 300);
    assert_at(position(&scene, "eye"), [0.5, 5.0], 0.01);
    scene.set_enabled(find(&scene, "eye"), false).unwrap();
    assert!(view(&scene, "eye").joint_id(0).is_none());
    scene.set_enabled(find(&scene, "eye"), true).unwrap();
    assert!(view(&scene, "eye").joint_id(0).is_some());
    scene.despawn(find(&scene, "hook")).unwrap();
    steps(&mut scene, 60);
    assert!(position(&scene, "bob").y < 2.0);
    assert_eq!(scene.world().unwrap().body_count(), 1);
}

#[test]
fn setting_a_world_transform_or_reparenting_while_stopped_keeps_the_matrix() {
    for seed in 0..20 {
        let (mut rng, mut scene) = (Rng::with_seed(seed), Scene::new());
        let [(first, matrix), (second, other)] = [0, 1].map(|_| chain(&mut scene, &mut rng, 3, 1.0));
        let wedge = scene.spawn(&def(WEDGE), first).unwrap();
        scene.reparent(wedge, second, 0, Keep::World).unwrap();
        assert!(view(&scene, "wedge").world_transform().abs_diff_eq(matrix, 1e-4));
        scene.reparent(wedge, first, 0, Keep::Local).unwrap();
        scene.set_world_transform(wedge, other).unwrap();
        assert!(view(&scene, "wedge").world_transform().abs_diff_eq(other, 1e-4));
        assert!(scene.reparent(first.unwrap(), Some(wedge), 0, Keep::Local).is_err());
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let mut scene = Scene::new();
    let (deepest, _) = chain(&mut scene, &mut Rng::with_seed(0), 100, 1.0);
    assert!(scene.spawn(&EntityDef::default(), deepest).unwrap_err().to_string().contains("100 levels"));
    let loose = scene.spawn(&EntityDef::default(), None).unwrap();
    assert!(scene.reparent(loose, deepest, 0, Keep::Local).is_err());
    assert_eq!(Scene::from_file(&scene.to_file()).unwrap().len(), 101);
}
