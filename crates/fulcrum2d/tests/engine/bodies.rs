//! Pushing, placing and changing bodies.

use fulcrum2d::{BodyDef, BodyId, BodyType, MassProperties, Shape, Vec2, World, WorldDef};

use crate::support::*;

fn spin(world: &World, body: BodyId) -> f32 {
    world.body(body).unwrap().spin()
}

#[track_caller]
fn assert_at(actual: Vec2, expected: impl Into<Vec2>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// A box of 6 kg and 6.5 kg·m² at (1, 1), without gravity.
fn slab() -> (World, BodyId) {
    let mut world = weightless();
    let body = add(&mut world, dynamic([1.0, 1.0]), block(3.0, 2.0));
    (world, body)
}

#[test]
fn forces_and_torques_add_up_and_last_one_step() {
    let (mut world, id) = slab();
    let mut body = world.body_mut(id).unwrap();
    body.apply_force([360.0, 0.0]).unwrap();
    body.apply_force_at([0.0, 720.0], [2.0, 1.0]).unwrap();
    body.apply_torque(-330.0).unwrap();
    for _ in 0..3 {
        run(&mut world, 1);
        assert_at(velocity(&world, id), [1.0, 2.0], 1e-4);
        assert_near(spin(&world, id), 1.0, 1e-4);
    }
}

#[test]
fn impulses_act_at_once_and_wake_the_body() {
    let (mut world, id) = slab();
    run(&mut world, 120);
    assert!(all_asleep(&world));
    let mut body = world.body_mut(id).unwrap();
    body.apply_impulse([6.0, 0.0]).unwrap();
    body.apply_impulse_at([0.0, 13.0], [2.0, 1.0]).unwrap();
    body.apply_angular_impulse(6.5).unwrap();
    assert_at(velocity(&world, id), [1.0, 13.0 / 6.0], 1e-5);
    assert_near(spin(&world, id), 3.0, 1e-5);
    run(&mut world, 60);
    assert_at(position(&world, id), [2.0, 1.0 + 13.0 / 6.0], 1e-3);
    assert_near(world.body(id).unwrap().angle(), 3.0, 1e-2);
}

#[test]
fn damping_decays_motion_exponentially() {
    let mut world = weightless();
    let def = dynamic([0.0, 0.0]).velocity([10.0, 0.0]).spin(10.0).linear_damping(0.5).angular_damping(2.0);
    let body = add(&mut world, def, ball(0.5));
    run(&mut world, 60);
    assert_near(velocity(&world, body).x, 10.0 * (-0.5f32).exp(), 0.02);
    assert_near(spin(&world, body), 10.0 * (-2.0f32).exp(), 0.02);
}

#[test]
fn gravity_is_scaled_for_each_body() {
    let mut world = World::default();
    let scales = [-1.0, 0.0, 0.5, 3.0];
    let bodies = scales.map(|scale| add(&mut world, dynamic([5.0 * scale, 0.0]).gravity_scale(scale), ball(0.5)));
    run(&mut world, 60);
    for (body, scale) in bodies.into_iter().zip(scales) {
        assert_near(velocity(&world, body).y, -10.0 * scale, 0.01);
    }
    world.body_mut(bodies[1]).unwrap().set_gravity_scale(2.0).unwrap();
    run(&mut world, 30);
    assert_near(velocity(&world, bodies[1]).y, -10.0, 0.01);
}

#[test]
fn a_box_with_fixed_rotation_stands_on_its_corner_until_freed() {
    let mut world = World::default();
    ground(&mut world);
    let body = add(&mut world, dynamic([0.0, 1.0]).angle(0.4).spin(3.0).fixed_rotation(true), block(1.0, 1.0));
    world.body_mut(body).unwrap().apply_angular_impulse(5.0).unwrap();
    run(&mut world, 120);
    assert_near(world.body(body).unwrap().angle(), 0.4, 1e-4);
    world.body_mut(body).unwrap().set_fixed_rotation(false);
    run(&mut world, 180);
    assert_near(world.body(body).unwrap().angle(), 0.0, 0.01);
}

#[test]
fn a_disabled_body_neither_moves_nor_collides() {
    let mut world = World::default();
    ground(&mut world);
    let ghost = add(&mut world, dynamic([0.0, 3.0]), block(1.0, 1.0));
    let falling = add(&mut world, dynamic([0.0, 5.0]), block(1.0, 1.0));
    world.body_mut(ghost).unwrap().set_enabled(false);
    run(&mut world, 120);
    assert_eq!(position(&world, ghost), Vec2::new(0.0, 3.0));
    assert_near(position(&world, falling).y, 0.5, 0.01);
    world.body_mut(ghost).unwrap().set_enabled(true);
    run(&mut world, 120);
    assert_near(position(&world, ghost).y, 1.5, 0.02);
}

#[test]
fn a_body_changes_type_in_flight() {
    let mut world = World::default();
    ground(&mut world);
    let body = add(&mut world, dynamic([0.0, 10.0]), block(2.0, 1.0));
    run(&mut world, 30);
    let height = position(&world, body).y;

    world.body_mut(body).unwrap().set_body_type(BodyType::Kinematic);
    run(&mut world, 30);
    assert_at(position(&world, body), [0.0, height - 2.5], 1e-3);

    world.body_mut(body).unwrap().set_body_type(BodyType::Static);
    run(&mut world, 30);
    assert_at(position(&world, body), [0.0, height - 2.5], 1e-3);
    assert_eq!(world.body(body).unwrap().mass(), 0.0);

    world.body_mut(body).unwrap().set_body_type(BodyType::Dynamic);
    run(&mut world, 120);
    assert_near(position(&world, body).y, 0.5, 0.01);
    assert_near(world.body(body).unwrap().mass(), 2.0, 1e-6);
}

#[test]
fn a_teleport_keeps_velocity_and_hits_nothing_on_the_way() {
    let (mut world, body) = slab();
    add(&mut world, fixed([10.0, 0.0]), block(1.0, 50.0));
    world.body_mut(body).unwrap().set_velocity([3.0, 0.0]).unwrap();
    run(&mut world, 5);
    world.body_mut(body).unwrap().teleport([20.0, 2.0], 1.0).unwrap();
    run(&mut world, 1);
    assert_at(position(&world, body), [20.05, 2.0], 1e-4);
    assert_near(world.body(body).unwrap().angle(), 1.0, 1e-5);
    assert!(world.events().contacts_begun().is_empty());
}

#[test]
fn a_given_mass_replaces_that_of_the_colliders_until_it_is_taken_back() {
    let (mut world, id) = slab();
    let mut body = world.body_mut(id).unwrap();
    body.set_mass(Some(MassProperties::new(2.0, [1.0, 0.0], 4.0))).unwrap();
    body.apply_impulse_at([0.0, 2.0], [1.0, 1.0]).unwrap();
    assert_at(body.get().center_of_mass(), [2.0, 1.0], 1e-6);
    assert_at(body.get().velocity(), [0.0, 1.0], 1e-6);
    assert_near(body.get().spin(), -0.5, 1e-6);
    body.set_mass(None).unwrap();
    assert_near(body.get().mass(), 6.0, 1e-5);
    assert_near(body.get().inertia(), 6.5, 1e-5);
    assert_eq!(body.get().position(), Vec2::ONE);
}

#[test]
fn a_body_turns_about_its_center_of_mass_and_not_its_origin() {
    let mut world = weightless();
    let id = add(&mut world, dynamic([1.0, 1.0]), Shape::circle(0.5).unwrap().placed([2.0, 0.0], 0.0).unwrap());
    world.body_mut(id).unwrap().set_spin(std::f32::consts::FRAC_PI_2).unwrap();
    run(&mut world, 60);
    let body = world.body(id).unwrap();
    assert_at(body.center_of_mass(), [3.0, 1.0], 1e-5);
    assert_at(body.position(), [3.0, -1.0], 2e-3);
    assert_at(body.world_point([2.0, 1.0]), [2.0, 1.0], 2e-3);
    assert_at(body.local_point([2.0, 1.0]), [2.0, 1.0], 2e-3);
    assert_at(body.world_vector(Vec2::X), Vec2::Y, 1e-3);
    assert_at(body.local_vector(Vec2::Y), Vec2::X, 1e-3);
}

fn stack(world: &mut World, x: f32, def: impl Fn(BodyDef) -> BodyDef) -> Vec<BodyId> {
    (0..4).map(|i| add(world, def(dynamic([x + 0.05 * i as f32, 0.5 + i as f32])), block(1.0, 1.0))).collect()
}

#[test]
fn shifting_the_origin_wakes_nothing_and_keeps_things_solid() {
    let mut world = World::default();
    ground(&mut world);
    let top = stack(&mut world, 150.0, |def| def)[3];
    run(&mut world, 240);
    let (before, origin) = (position(&world, top), Vec2::new(150.0, -30.0));
    world.shift_origin(origin).unwrap();
    run(&mut world, 1);
    assert!(all_asleep(&world) && world.events().contacts_ended().is_empty());
    assert_at(position(&world, top), before - origin, 1e-4);
    let newcomer = add(&mut world, dynamic(before - origin + Vec2::new(0.0, 1.2)), block(1.0, 1.0));
    run(&mut world, 120);
    assert_near(position(&world, newcomer).y, 34.5, 0.03);
}

#[test]
fn an_island_takes_its_own_substeps_and_leaves_the_others_alone() {
    let outcome = |of_world: u32, wish: Option<u32>| {
        let mut world = world_with(WorldDef::default().substeps(of_world).sleep(false));
        ground(&mut world);
        let first = stack(&mut world, 0.0, |def| wish.into_iter().fold(def, BodyDef::substeps));
        let second = stack(&mut world, 10.0, |def| def);
        run(&mut world, 60);
        [first, second].map(|stack| (world.body(stack[3]).unwrap().substeps(), position(&world, stack[3])))
    };
    let (mixed, coarse, fine) = (outcome(4, Some(12)), outcome(4, None), outcome(12, None));
    assert_ne!(coarse[0].1, fine[0].1);
    assert_eq!(mixed, [fine[0], coarse[1]]);
}

#[test]
fn one_body_sets_the_substeps_of_its_whole_island() {
    let mut world = sleepless();
    ground(&mut world);
    let boxes = stack(&mut world, 0.0, |def| def);
    run(&mut world, 5);
    for (wish, expected) in [(Some(9), 9), (Some(2), 4), (None, 4)] {
        world.body_mut(boxes[0]).unwrap().set_substeps(wish).unwrap();
        run(&mut world, 1);
        assert!(boxes.iter().all(|&body| world.body(body).unwrap().substeps() == expected));
    }
}

#[test]
fn fast_bodies_stop_at_a_thin_static_wall() {
    let mut dice = Dice::new(1);
    for speed in [20.0, 50.0, 300.0, 1000.0] {
        for shot in [ball(0.05), block(0.1, 0.1), block(0.6, 0.1)].iter().cycle().take(30) {
            let mut world = weightless();
            add(&mut world, fixed([0.0, 0.0]), block(0.05, 2000.0));
            let aim = Vec2::from_angle(dice.between(-0.4, 0.4));
            let def = dynamic([dice.between(-4.0, -1.0), 0.0]).angle(dice.angle()).velocity(aim * speed);
            let body = add(&mut world, def, shot.clone());
            let mut hits = 0;
            for _ in 0..30 {
                run(&mut world, 1);
                hits += world.events().hits().len();
                assert!(position(&world, body).x < -0.025, "a shot at {speed} m/s got into the wall");
            }
            assert!(hits > 0, "a shot at {speed} m/s reported no hit");
        }
    }
}
