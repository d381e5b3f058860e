//! Views from above.

use fulcrum2d::{Floor, JointDef, Revolute, Tire};

use super::*;

#[test]
fn a_puck_slides_as_far_as_friction_lets_it_and_sleeps() {
    for (friction, is_patch) in [(0.5, false), (0.1, true), (1.5, true)] {
        let mut world = weightless();
        everywhere(&mut world, Floor::new(0.5));
        if is_patch {
            add(&mut world, fixed([0.0, 0.0]), block(100.0, 100.0).area(Floor::new(friction)));
        }
        let puck = add(&mut world, dynamic([0.0, 0.0]).velocity([3.0, 4.0]), ball(0.5));
        let top = add(&mut world, dynamic([-5.0, 0.0]).spin(10.0), ball(0.5));
        run(&mut world, 400);
        assert!(
            position(&world, puck).distance(Vec2::new(0.6, 0.8) * 1.25 / friction) < 0.02,
            "{}",
            position(&world, puck)
        );
        assert!(all_asleep(&world) && position(&world, top) == Vec2::X * -5.0);
    }
}

#[test]
fn a_row_of_crates_holds_until_the_push_is_more_than_all_their_friction() {
    for (share, acceleration) in [(0.9, 0.0), (1.2, 1.0)] {
        let mut world = weightless();
        everywhere(&mut world, Floor::new(0.5));
        let crates: Vec<_> = (0..4).map(|i| add(&mut world, dynamic([i as f32, 0.0]), block(1.0, 1.0))).collect();
        let speeds = [(); 2].map(|()| {
            for _ in 0..60 {
                world.body_mut(crates[0]).unwrap().apply_force([20.0 * share, 0.0]).unwrap();
                run(&mut world, 1);
            }
            velocity(&world, crates[3]).x
        });
        assert_near(speeds[1] - speeds[0], acceleration, 0.002);
        assert_eq!(position(&world, crates[3]).x < 3.005, share < 1.0);
    }
}

#[test]
fn a_floor_that_moves_takes_things_along() {
    let mut world = weightless();
    add(&mut world, kinematic([0.0, 0.0]).spin(0.5), ball(10.0).area(Floor::new(1.0)));
    let crate_ = add(&mut world, dynamic([4.0, 0.0]), block(1.0, 1.0));
    run(&mut world, 600);
    assert_near(spin(&world, crate_), 0.5, 0.005);
    assert_near(position(&world, crate_).length(), 4.0, 0.15);
}

/// A car of 800 kg with a wheelbase of 3 that heads along x, whose tires are its own colliders or else bodies on hinges.
fn car(world: &mut World, speed: f32, steer: f32, is_hinged: bool) -> BodyId {
    let chassis = add(
        world,
        dynamic([0.0, 0.0]).velocity([speed, 0.0]),
        block(4.0, 2.0).density(100.0).tire(Tire::new(Vec2::X).grip(0.0).brake(0.0).load(0.0)),
    );
    if !is_hinged {
        let body = world.body(chassis).unwrap().colliders().next().unwrap().id();
        world.edit_collider(body, ColliderDef::without_tire).unwrap();
    }
    for at in corners(3.0, 1.6) {
        // Each front wheel is turned about the same center.
        let angle = if at.x > 0.0 { (3.0 / (3.0 / steer.tan() - at.y)).atan() } else { 0.0 };
        let (shape, tire) = (Shape::rectangle(0.6, 0.2).unwrap(), Tire::new(Vec2::X).brake(0.0));
        if is_hinged {
            let wheel = add(
                world,
                dynamic(at).angle(angle).velocity([speed, 0.0]),
                ColliderDef::new(shape).density(100.0).tire(tire.load(212.0)),
            );
            world.create_joint(JointDef::new(chassis, wheel, Revolute::default().limits(0.0, 0.0))).unwrap();
        } else {
            let tire = ColliderDef::new(shape.placed(at, 0.0).unwrap())
                .density(0.0)
                .tire(tire.forward(Vec2::from_angle(angle)));
            world.create_collider(chassis, tire).unwrap();
        }
    }
    chassis
}

#[test]
fn a_car_turns_by_its_wheels_until_it_skids() {
    for is_hinged in [false, true] {
        for (speed, grips) in [(2.0, true), (7.0, true), (20.0, false)] {
            let mut world = weightless();
            everywhere(&mut world, Floor::new(1.0));
            let car = car(&mut world, speed, 0.3, is_hinged);
            run(&mut world, 50);
            for _ in 0..10 {
                let before = velocity(&world, car);
                run(&mut world, 1);
                let body = world.body(car).unwrap();
                let (rear, case) = (
                    body.local_vector(body.velocity_at(body.world_point([-1.5, 0.0]))),
                    format!("{speed}, {is_hinged}"),
                );
                if grips {
                    assert!(rear.y.abs() < 0.02 && body.velocity().length() > 0.9 * speed, "{case}: {rear}");
                    assert_near(rear.x / body.spin() * 0.3f32.tan() / 3.0, 1.0, 0.03);
                } else {
                    assert!(
                        (5.0..10.1).contains(&(body.velocity().distance(before) / DT)),
                        "{case}: {}",
                        body.velocity().distance(before) / DT
                    );
                }
            }
        }
    }
}

#[test]
fn a_tire_rolls_one_way_and_grips_the_other() {
    let mut world = weightless();
    everywhere(&mut world, Floor::new(0.5));
    let cart =
        add(&mut world, dynamic([0.0, 0.0]).velocity([2.0, 2.0]), ball(0.5).tire(Tire::new([0.0, 3.0]).brake(0.1)));
    run(&mut world, 400);
    assert!(
        position(&world, cart).distance(Vec2::new(0.4, 4.0)) < 0.02 && all_asleep(&world),
        "{}",
        position(&world, cart)
    );
}
