//! Nothing sleeps while something still moves it.

use fulcrum2d::{JointDef, Pulley, World, WorldDef};

use crate::support::*;

#[test]
fn a_slow_belt_carries_a_box_until_it_is_stopped() {
    for speed in [0.04, 0.01, -0.003] {
        let mut world = World::default();
        add(&mut world, fixed([0.0, -0.5]), block(10.0, 1.0).conveyor_speed(speed));
        add(&mut world, fixed([speed.signum() + 15.0 * speed, 1.0]), block(1.0, 2.0));
        let cargo = add(&mut world, dynamic([0.0, 0.5]), block(1.0, 1.0));
        run(&mut world, 600);
        assert_near(position(&world, cargo).x, 10.0 * speed, 0.2 * speed.abs());
        run(&mut world, 600);
        assert!(all_asleep(&world), "it is awake against the stop: {speed} m/s");
    }
}

#[test]
fn weights_that_nearly_balance_go_on_moving() {
    for mass in [1.0, 1.002, 1.02, 1.05] {
        let mut world = World::default();
        let [a, b] = [(-1.0, 1.0), (1.0, mass)]
            .map(|(x, density)| add(&mut world, dynamic([x, 0.0]), block(1.0, 1.0).density(density)));
        world
            .create_joint(JointDef::new(a, b, Pulley::new([-1.0, 9.0], [1.0, 9.0])).anchors([-1.0, 0.0], [1.0, 0.0]))
            .unwrap();
        run(&mut world, 300);
        let fall = 0.5 * 10.0 * (mass - 1.0) / (mass + 1.0) * 25.0;
        assert_near(-position(&world, b).y, fall, 0.02 * fall + 0.001);
        assert_eq!(all_asleep(&world), mass == 1.0);
    }
}

#[test]
fn a_body_comes_back_from_the_top_of_its_run() {
    for gravity in [0.01, 0.05, 0.15] {
        let mut world = world_with(WorldDef::default().gravity([0.0, -gravity]));
        let body = add(&mut world, dynamic([0.0, 0.0]).velocity([0.0, 5.0 * gravity]), ball(0.5));
        run(&mut world, 600);
        assert_near(velocity(&world, body).y, -5.0 * gravity, 0.05 * gravity);
    }
}

#[test]
fn a_ball_rolls_back_down_a_slight_slope() {
    for seed in 0..12 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        let (slope, radius) = (dice.between(0.004, 0.03), dice.between(0.1, 1.0));
        let along = fulcrum2d::Vec2::from_angle(slope);
        add(&mut world, fixed(along.perp() * -0.5).angle(slope), block(40.0, 1.0));
        // A disc rolls at two thirds of the acceleration at which it would slide.
        let speed = 2.0 * 10.0 * slope * 2.0 / 3.0;
        let disc =
            add(&mut world, dynamic(along.perp() * radius).velocity(along * speed).spin(-speed / radius), ball(radius));
        run(&mut world, 360);
        assert_near(velocity(&world, disc).dot(along), -2.0 * speed, 0.1 * speed);
    }
}

#[test]
fn a_body_that_only_drifts_or_is_damped_sleeps() {
    for damping in [0.0, 0.3, 1.0] {
        let mut world = weightless();
        add(&mut world, dynamic([0.0, 0.0]).velocity([0.04, 0.0]).linear_damping(damping), ball(0.5));
        run(&mut world, 35);
        assert!(all_asleep(&world), "damping {damping}");
    }
}
