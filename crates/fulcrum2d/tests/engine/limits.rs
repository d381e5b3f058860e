//! Fixed axes and top speeds.

use fulcrum2d::*;

use crate::support::*;

#[test]
fn a_fixed_axis_holds_exactly_through_hits_from_bodies_of_any_mass() {
    for seed in 0..60 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (axes, start) = ([[true, false], [false, true], [true, true]][seed as usize % 3], dice.point(100.0));
        let def = dynamic(start).fixed_x(axes[0]).fixed_y(axes[1]).angle(dice.angle()).velocity(dice.point(0.01));
        let shape = Shape::rectangle(1.0, 1.0).unwrap().placed(dice.point(0.5), 0.0).unwrap();
        let target = add(&mut world, def.fixed_rotation(seed % 2 == 0), shape);
        let center = world.body(target).unwrap().center_of_mass();
        let way = Vec2::from_angle(dice.between(0.5, 1.0) + dice.below(4) as f32 * std::f32::consts::FRAC_PI_2);
        let shot = ball(0.3).density(10f32.powf(dice.between(-1.0, 3.0))).restitution(dice.between(0.0, 1.0));
        let shot = add(&mut world, dynamic(center - way * 2.0).velocity(way * [3.0, 20.0, 150.0][dice.below(3)]), shot);
        let free = Vec2::from(axes.map(|fixed| f32::from(!fixed)));
        let momentum = |world: &World| world.bodies().map(|body| body.mass() * body.velocity().dot(free)).sum::<f32>();
        let (before, scale) = (momentum(&world), world.body(shot).unwrap().mass() * velocity(&world, shot).length());
        let mut hits = 0;
        for _ in 0..60 {
            run(&mut world, 1);
            hits += world.events().hits().len();
            let body = world.body(target).unwrap();
            assert_eq!((body.center_of_mass() - center) * (1.0 - free), Vec2::ZERO, "seed {seed}");
            assert_eq!(body.velocity() * (1.0 - free), Vec2::ZERO, "seed {seed}");
            let shapes = [target, shot].map(|it| world.body(it).unwrap().colliders().next().unwrap().shape());
            let apart = separation(shapes[0], body.pose(), shapes[1], world.body(shot).unwrap().pose()).unwrap();
            // A dynamic body keeps things out of its middle, by a quarter of its half width.
            assert!(apart.distance > -0.125, "seed {seed}: {apart:?}");
        }
        assert!(hits > 0, "seed {seed}");
        assert_near(momentum(&world), before, 1e-3 * scale);
        assert_eq!(world.joints().count() + world.body(target).unwrap().joints().count(), 0);
    }
}

#[test]
fn a_shelf_that_is_fixed_in_height_bears_any_load_and_sleeps() {
    for density in [1.0, 30.0, 1000.0] {
        let mut world = World::default();
        let shelf = add(&mut world, dynamic([0.0, 0.0]).fixed_y(true).fixed_rotation(true), block(2.0, 0.2));
        let load = add(&mut world, dynamic([0.3, 0.7]), block(1.0, 1.0).density(density));
        run(&mut world, 240);
        assert_eq!(position(&world, shelf).y, 0.0);
        assert_near(position(&world, load).y, 0.6, 0.005);
        assert!(all_asleep(&world), "at a density of {density}");
        world.body_mut(shelf).unwrap().set_fixed_y(false);
        run(&mut world, 60);
        assert_near(position(&world, shelf).y, -5.0, 0.1);
    }
}

#[test]
fn a_fixed_axis_follows_teleports_new_colliders_new_types_and_a_new_origin() {
    let mut world = world_with(WorldDef::default().gravity([3.0, -10.0]));
    let body = add(&mut world, dynamic([1.0, 0.0]).fixed_x(true), ball(0.5));
    type Change = fn(&mut World, BodyId);
    let changes: [(Change, f32); 5] = [
        (|_, _| {}, 1.0),
        (|world, body| world.body_mut(body).unwrap().teleport([4.0, 0.0], 0.0).unwrap(), 4.0),
        (
            |world, body| _ = world.create_collider(body, Shape::circle(0.5).unwrap().placed([2.0, 0.0], 0.0).unwrap()),
            4.0,
        ),
        (|world, _| world.shift_origin([10.0, 0.0]).unwrap(), -6.0),
        (
            |world, body| {
                world.body_mut(body).unwrap().set_body_type(BodyType::Kinematic);
                world.body_mut(body).unwrap().set_velocity([60.0, 0.0]).unwrap();
                run(world, 1);
                world.body_mut(body).unwrap().set_body_type(BodyType::Dynamic);
            },
            -5.0,
        ),
    ];
    for (change, x) in changes {
        change(&mut world, body);
        let fall = velocity(&world, body).y;
        run(&mut world, 30);
        assert_near(position(&world, body).x, x, 1e-3);
        assert_near(velocity(&world, body).y, fall - 5.0, 1e-3);
    }
}

#[test]
fn a_top_speed_bounds_the_velocity_and_the_way() {
    for (most, force) in [(0.5, 0.0), (5.0, 0.0), (5.0, 400.0), (40.0, 1000.0)] {
        let mut world = World::default();
        let body = add(&mut world, dynamic([0.0, 0.0]).max_speed(most).velocity([0.0, -99.0]), block(1.0, 1.0));
        assert_near(velocity(&world, body).y, -most, 1e-5);
        for step in 0..200 {
            let before = position(&world, body);
            world.body_mut(body).unwrap().apply_force([force, 0.0]).unwrap();
            run(&mut world, 1);
            assert_near(velocity(&world, body).length(), most, 1e-3 * most);
            if step > 30 {
                assert_near(position(&world, body).distance(before) / DT, most, 2e-3 * most);
            }
        }
        world.body_mut(body).unwrap().apply_impulse([1e4, 0.0]).unwrap();
        assert_near(velocity(&world, body).length(), most, 1e-4);
        world.body_mut(body).unwrap().set_max_speed(None).unwrap();
        run(&mut world, 60);
        assert!(velocity(&world, body).length() > most + 1.0);
    }
}

#[test]
fn a_slow_body_keeps_its_weight() {
    let mut world = sleepless();
    ground(&mut world);
    let body = add(&mut world, dynamic([0.0, 0.5]).max_speed(0.05), block(1.0, 1.0));
    run(&mut world, 60);
    let contact = world.body(body).unwrap().contacts().next().unwrap();
    assert_near(contact.points().iter().map(|point| point.normal_force).sum(), 10.0, 0.05);
}

#[test]
fn a_push_that_does_not_wake_moves_only_what_is_awake_and_lets_it_sleep() {
    let mut world = World::default();
    ground(&mut world);
    let [resting, flying] = [0.5, 500.0].map(|y| add(&mut world, dynamic([0.0, y]), block(1.0, 1.0)));
    for _ in 0..120 {
        for body in [resting, flying] {
            let mut body = world.body_mut(body).unwrap().without_waking();
            body.apply_force([1.0, 0.0]).and(body.apply_impulse([DT, 0.0])).unwrap();
        }
        run(&mut world, 1);
    }
    assert!(!world.body(resting).unwrap().is_awake() && world.body(resting).unwrap().force() == Vec2::ZERO);
    assert_near(velocity(&world, flying).x, 4.0, 1e-3);
}
