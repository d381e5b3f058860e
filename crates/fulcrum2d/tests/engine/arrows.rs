//! Arrows fly point first, and stick where they hit.

use std::f32::consts::{FRAC_PI_2, PI};

use fulcrum2d::{
    BodyDef, BodyId, BodyType, ColliderDef, Distance, Filter, JointDef, Shape, Sticky, Stuck, TailDrag, Vec2, World,
};

use crate::support::*;

/// A 1.4 × 0.1 arrow of 0.1 kg.
fn arrow(sticky: Sticky) -> ColliderDef {
    block(1.4, 0.1).density(0.1 / 0.14).sticky(sticky)
}

fn shoot(world: &mut World, from: Vec2, angle: f32, speed: f32, sticky: Sticky) -> BodyId {
    add(world, dynamic(from).angle(angle).velocity(Vec2::from_angle(angle) * speed), arrow(sticky))
}

/// Steps until something sticks, for at most half a second.
fn until_stuck(world: &mut World) -> Option<Stuck> {
    (0..30).find_map(|_| {
        run(world, 1);
        world.events().stuck().first().copied()
    })
}

/// A body's position and angle in another's frame.
fn pose_on(world: &World, target: BodyId, body: BodyId) -> (Vec2, f32) {
    let (target, body) = (world.body(target).unwrap(), world.body(body).unwrap());
    (target.local_point(body.position()), target.rotation().angle_to(body.rotation()))
}

#[test]
fn an_arrow_shares_its_momentum_with_a_free_disc() {
    for seed in 0..40 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (bearing, radius) = (dice.angle(), dice.between(0.3, 1.0));
        let heading = Vec2::from_angle(bearing);
        let collider = ball(radius).density(1.9 / (PI * radius * radius));
        let disc = add(&mut world, dynamic([0.0, 0.0]).angle(bearing + 0.6), collider);
        let arrow = shoot(&mut world, -heading * dice.between(2.0, 4.0), bearing, 40.0, Sticky::default());
        let stuck = until_stuck(&mut world).unwrap_or_else(|| panic!("did not stick: seed {seed}"));
        assert_eq!((stuck.body, stuck.target), (arrow, disc), "seed {seed}");
        let impulse = stuck.hit.normal_impulse;
        assert!((impulse - 3.8).abs() <= 0.076, "impulse of {impulse}: seed {seed}");
        for step in 0..10 {
            assert_eq!(world.joints().count(), 1, "welds {step} steps later: seed {seed}");
            let (velocities, angle) =
                ([arrow, disc].map(|body| velocity(&world, body)), pose_on(&world, arrow, disc).1);
            assert!(
                velocities.iter().all(|v| v.distance(heading * 2.0) <= 0.02) && (angle - 0.6).abs() <= 0.005,
                "{velocities:?} along {heading}, at an angle of {angle}, {step} steps later: seed {seed}"
            );
            run(&mut world, 1);
        }
    }
}

#[test]
fn an_arrow_is_welded_at_its_pose_of_impact() {
    for (body_type, speed) in [BodyType::Static, BodyType::Dynamic].into_iter().flat_map(|t| [(t, 25.0), (t, 100.0)]) {
        for seed in 0..50 {
            let (mut world, mut dice) = (weightless(), Dice::new(seed));
            let (tilt, slant) = (dice.angle(), dice.between(-30.0, 30.0).to_radians());
            let target = add(&mut world, BodyDef::new(body_type).angle(tilt), block(1.0, 3.0));
            // In the target's frame, where the arrow's leading corner meets the face at x = -0.5.
            let impact = Vec2::new(-0.5 - 0.7 * slant.cos() - 0.05 * slant.sin().abs(), dice.between(-0.8, 0.8));
            let from = Vec2::from_angle(tilt).rotate(impact - Vec2::from_angle(slant) * dice.between(0.1, 4.0));
            let arrow = shoot(&mut world, from, tilt + slant, speed, Sticky::default());
            let case = format!("{body_type:?}, {speed} m/s, slant {slant}, seed {seed}");
            assert!(until_stuck(&mut world).is_some(), "did not stick: {case}");
            for later in [0, 30] {
                run(&mut world, later);
                let (at, angle) = pose_on(&world, target, arrow);
                let (shift, turn) = (at.distance(impact), (angle - slant).abs().to_degrees());
                assert!(shift <= 0.01 && turn <= 0.5, "off by {shift} m and {turn}°, {later} steps later: {case}");
            }
        }
    }
}

/// Flies an arrow from y = 0 until it is back there, checking its energy and how it lands.
fn assert_flies_true(speed: f32, elevation: f32, yaw: f32) {
    let case = format!("{speed} m/s, elevation {elevation}, yaw {yaw}");
    let mut world = World::default();
    let def = dynamic([0.0, 0.0]).angle(elevation + yaw).velocity(Vec2::from_angle(elevation) * speed);
    let arrow = add(&mut world, def.tail_drag(TailDrag::new([-0.7, 0.0], 0.5)), block(1.4, 0.1));
    let mut before = 0.5 * speed * speed;
    for step in 0..12_000 {
        run(&mut world, 1);
        let body = world.body(arrow).unwrap();
        let spinning = body.inertia() / body.mass() * body.spin().powi(2);
        let energy = 0.5 * (body.velocity().length_squared() + spinning) + 10.0 * body.position().y;
        assert!(energy <= before * (1.0 + 1e-5), "energy rose from {before} to {energy} in step {step}: {case}");
        before = energy;
        if body.position().y < 0.0 {
            let error = body.rotation().angle_to(body.velocity()).abs().to_degrees();
            assert!(error <= 10.0, "landed {error}° off its path in step {step}: {case}");
            return;
        }
    }
    panic!("never landed: {case}");
}

#[test]
fn tail_drag_turns_an_arrow_into_its_flight() {
    let mut dice = Dice::new(0);
    for _ in 0..30 {
        assert_flies_true(dice.between(20.0, 30.0), dice.between(30.0, 60.0).to_radians(), 0.0);
    }
}

#[test]
fn tail_drag_is_stable_sideways_at_high_speed() {
    for (degrees, yaw) in [(30.0f32, FRAC_PI_2), (45.0, -FRAC_PI_2), (60.0, FRAC_PI_2)] {
        assert_flies_true(1000.0, degrees.to_radians(), yaw);
    }
}

#[test]
fn an_arrow_sticks_only_to_what_its_filter_allows() {
    let (any, wall) = (Sticky::default(), || block(1.0, 3.0));
    let straw = || wall().filter(Filter::default().category(2));
    // The arrow's momentum is 4 N·s.
    for (case, sticky, target, sticks) in [
        ("a plain target", any, wall(), true),
        ("in the mask", any.mask(2), straw(), true),
        ("not in the mask", any.mask(2), wall(), false),
        ("hard enough", any.impulse(3.5), wall(), true),
        ("too soft", any.impulse(4.5), wall(), false),
        ("another arrow", any, arrow(any), false),
        ("another arrow, allowed", any.to_sticky(true), arrow(any.to_sticky(true)), true),
    ] {
        let mut world = weightless();
        add(&mut world, fixed([0.0, 0.0]), target);
        let arrow = shoot(&mut world, Vec2::new(-3.0, 0.0), 0.0, 40.0, sticky);
        assert_eq!(until_stuck(&mut world).is_some(), sticks, "{case}");
        assert_eq!(world.joints().count(), usize::from(sticks), "{case}");
        let x = position(&world, arrow).x;
        assert!(x < 0.0, "passed to {x}: {case}");
    }
}

/// An arrow that has stuck in a wall, and lies about (-1.2, 0).
fn stuck_in_wall(sticky: Sticky) -> (World, Stuck) {
    let mut world = weightless();
    add(&mut world, fixed([0.0, 0.0]), block(1.0, 3.0));
    shoot(&mut world, Vec2::new(-3.0, 0.0), 0.0, 40.0, sticky);
    let stuck = until_stuck(&mut world).expect("the arrow sticks");
    run(&mut world, 60);
    assert!(world.joint(stuck.joint).is_ok(), "its own impact knocked it loose");
    (world, stuck)
}

#[test]
fn only_a_hard_hit_knocks_an_arrow_loose() {
    for (speed, loose) in [(0.5, false), (1.0, false), (20.0, true), (150.0, true)] {
        let (mut world, stuck) = stuck_in_wall(Sticky::default().impulse(3.0).release_impulse(5.0).mask(1));
        let stone = ball(0.1).density(1.0 / (PI * 0.01)).filter(Filter::default().category(2));
        add(&mut world, dynamic([-1.2, 0.4]).velocity([0.0, -speed]), stone);
        let mut broken = 0;
        for _ in 0..60 {
            run(&mut world, 1);
            broken += world.events().joints_broken().iter().filter(|event| event.joint == stuck.joint).count();
        }
        assert_eq!(broken, usize::from(loose), "break events: 1 kg at {speed} m/s");
        assert_eq!(world.joint(stuck.joint).is_err(), loose, "1 kg at {speed} m/s");
    }
}

#[test]
fn removing_the_target_frees_an_arrow() {
    let (mut world, stuck) = stuck_in_wall(Sticky::default());
    world.set_gravity([0.0, -10.0]).unwrap();
    run(&mut world, 120);
    assert_near(position(&world, stuck.body).y, 0.0, 0.01);
    world.remove_body(stuck.target).unwrap();
    assert_eq!(world.joints().count(), 0);
    run(&mut world, 30);
    assert_near(position(&world, stuck.body).y, -1.25, 0.06);
}

#[test]
fn launching_aims_a_body_and_sends_it_through_a_point() {
    for seed in 0..20 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let shape = Shape::rectangle(1.4, 0.1).unwrap().placed(dice.point(1.0), 0.0).unwrap();
        let arrow = add(&mut world, dynamic(dice.point(5.0)).angle(dice.angle()).spin(3.0), shape);
        let (heading, speed) = (Vec2::from_angle(dice.angle()), dice.between(5.0, 100.0));
        let target = world.body(arrow).unwrap().center_of_mass() + heading * speed * 0.5;
        world.body_mut(arrow).unwrap().launch(target, speed).unwrap();
        run(&mut world, 30);
        let body = world.body(arrow).unwrap();
        let (miss, turn) = (body.center_of_mass().distance(target), body.rotation().angle_to(heading));
        assert!(miss <= 0.001 && turn.abs() <= 0.001, "missed by {miss}, turned by {turn}: seed {seed}");
    }
}

/// A burr on a slack rope sticks to a wall. Later in that step a like ball comes down the wall at 100 m/s and strikes it.
/// Returns how fast that ball then goes on.
fn speed_after_striking_a_burr(sticky: Sticky) -> f32 {
    let mut world = weightless();
    let wall = add(&mut world, fixed([0.5, 0.0]), block(1.0, 8.0));
    let burr =
        add(&mut world, dynamic([-0.3, 0.0]).velocity([100.0, 0.0]), ball(0.1).friction(0.0).sticky(sticky.mask(1)));
    world.create_joint(JointDef::new(wall, burr, Distance::rope(5.0)).collide_connected(true)).unwrap();
    let shot = add(
        &mut world,
        dynamic([-0.12, 1.0]).velocity([0.0, -100.0]),
        ball(0.1).friction(0.0).filter(Filter::default().category(2)),
    );
    run(&mut world, 1);
    assert_eq!(world.events().stuck()[0].target, wall);
    -velocity(&world, shot).y
}

#[test]
fn what_has_just_stuck_stops_a_shot_unless_that_knocks_it_loose() {
    assert_near(speed_after_striking_a_burr(Sticky::default()), 1.0, 0.5);
    assert_near(speed_after_striking_a_burr(Sticky::default().release_impulse(1.0)), 50.5, 0.5);
}
