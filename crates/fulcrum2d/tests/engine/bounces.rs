//! Bounces are right in company: on several contacts at once, through joints, and off things that rest on others.

use std::f32::consts::TAU;

use fulcrum2d::{BodyId, ColliderDef, JointDef, Outline, PinSlot, PolylineDef, Revolute, Shape, Vec2, Weld, World};

use crate::support::*;

/// Steps until a body has bounced and stopped rising. Returns how high its origin is then.
fn peak_of(world: &mut World, body: BodyId) -> f32 {
    let mut rising = false;
    for _ in 0..900 {
        run(world, 1);
        if std::mem::replace(&mut rising, velocity(world, body).y > 0.0) && !rising {
            break;
        }
    }
    position(world, body).y
}

fn slab(width: f32, height: f32, center: [f32; 2]) -> ColliderDef {
    Shape::rectangle(width, height).unwrap().placed(center, 0.0).unwrap().into()
}

/// One slab, two tiles or a polyline, with any seam at x = 0.
fn lay_floor(world: &mut World, style: u64) {
    match style % 3 {
        0 => _ = ground(world),
        1 => [-5.0, 5.0].into_iter().for_each(|x| _ = add(world, fixed([x, -0.5]), block(10.0, 1.0))),
        _ => {
            let line = Shape::polyline([[-9.0, 0.0], [0.0, 0.0], [9.0, 0.0]], PolylineDef::default());
            add(world, fixed([0.0, 0.0]), line.unwrap());
        }
    }
}

#[test]
fn a_level_landing_bounces_straight_up() {
    for seed in 0..180 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        lay_floor(&mut world, seed);
        let (e, height, w) = (dice.between(0.3, 0.9), dice.between(1.5, 20.0), dice.between(0.3, 1.0));
        let arch = [
            [-w, 0.0],
            [-0.6 * w, 0.0],
            [-0.6 * w, w],
            [0.3 * w, w],
            [0.3 * w, 0.0],
            [w, 0.0],
            [w, 1.5 * w],
            [-w, 1.5 * w],
        ];
        let colliders = match seed / 3 % 4 {
            0 => vec![slab(2.0 * w, w, [0.0, 0.5 * w])],
            1 => vec![Shape::outline(&Outline::new([arch]).unwrap()).unwrap().into()],
            2 => vec![slab(w, w, [-0.7 * w, 0.5 * w]), slab(0.6 * w, w, [0.7 * w, 0.5 * w])],
            // From high up, this one is a bullet.
            _ => vec![slab(2.0 * w, 0.04, [0.0, 0.02])],
        };
        let body = world.create_body(dynamic([w * dice.between(-0.8, 0.8), height])).unwrap();
        colliders.into_iter().for_each(|it| _ = world.create_collider(body, it.restitution(e)).unwrap());
        let share = peak_of(&mut world, body) / (e * e * height);
        let (sideways, spin) = (velocity(&world, body).x, world.body(body).unwrap().spin().to_degrees());
        assert!(
            (share - 1.0).abs() <= 0.05 && sideways.abs() < 0.02 && spin.abs() < 1.0,
            "{share} of the height, {sideways} m/s sideways, {spin}°/s: seed {seed}"
        );
    }
}

#[test]
fn welded_bodies_and_carts_bounce_as_one() {
    for seed in 0..120 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        lay_floor(&mut world, seed);
        let (e, height, load) = (dice.between(0.3, 1.0), dice.between(1.5, 5.0), 30f32.powf(dice.between(-0.3, 1.0)));
        let at = |x: f32, y: f32| Vec2::new(x, y + height);
        let lowest = if seed % 2 == 0 {
            let blocks: Vec<_> = (0..2 + dice.below(12))
                .map(|i| add(&mut world, dynamic(at(0.1, 0.25 + 0.5 * i as f32)), block(1.0, 0.5).restitution(e)))
                .collect();
            blocks
                .windows(2)
                .for_each(|two| _ = world.create_joint(JointDef::new(two[0], two[1], Weld::default())).unwrap());
            blocks[0]
        } else {
            let cart = add(&mut world, dynamic(at(0.0, 0.6)), block(2.5, 0.4).density(load));
            [-1.0, 1.0].map(|x| {
                let wheel = add(&mut world, dynamic(at(x, 0.25)), ball(0.25).restitution(e));
                world.create_joint(JointDef::new(cart, wheel, Revolute::default()).anchor(at(x, 0.25))).unwrap();
                wheel
            })[0]
        };
        let share = (peak_of(&mut world, lowest) - 0.25) / (e * e * height);
        assert!((share - 1.0).abs() <= 0.1, "{share} of the height, with e = {e}: seed {seed}");
    }
}

#[test]
fn a_flipper_on_its_stop_or_held_there_is_as_firm_as_a_wall() {
    let hinge = Revolute::default();
    let hinges = [
        hinge.limits(0.0, 1.0),
        hinge.limits(0.0, 1.0).motor(-10.0, 200.0),
        hinge.limits(-1.0, 0.0).motor(20.0, 5000.0),
    ];
    for seed in 0..120 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (e, speed, table) =
            (dice.between(0.3, 0.95), dice.between(2.0, 12.0), world.create_body(fixed([0.0, 0.0])).unwrap());
        let shape = ColliderDef::new(Shape::capsule([0.0, 0.0], [1.5, 0.0], 0.16).unwrap());
        let flipper = add(&mut world, dynamic([0.0, 0.0]), shape.friction(0.0).density(dice.between(0.2, 5.0)));
        world.create_joint(JointDef::new(table, flipper, hinges[seed as usize % 3])).unwrap();
        run(&mut world, 60);
        let along = world.body(flipper).unwrap().rotation();
        let start = along * dice.between(0.4, 1.4) + along.perp() * (0.43 + speed * DT * dice.between(4.0, 5.0));
        let body =
            add(&mut world, dynamic(start).velocity(along.perp() * -speed), ball(0.27).density(2.0).restitution(e));
        run(&mut world, 12);
        let share = velocity(&world, body).dot(along.perp()) / (e * speed);
        assert!((share - 1.0).abs() <= 0.1, "{share} of the speed: seed {seed}");
    }
}

#[test]
fn a_slot_bears_a_blow_where_its_pin_is() {
    for speed in [5.0, 300.0] {
        let mut world = weightless();
        let plank = add(&mut world, dynamic([0.0, 0.0]), block(6.0, 0.2));
        let pin = world.create_body(fixed([0.0, 0.0])).unwrap();
        world.create_joint(JointDef::new(plank, pin, PinSlot::default()).anchors([-2.0, 0.0], [0.0, 0.0])).unwrap();
        let body =
            add(&mut world, dynamic([0.0, 1.0]).velocity([0.0, -speed]), ball(0.5).restitution(1.0).friction(0.0));
        run(&mut world, 20);
        assert_near(velocity(&world, body).y / speed, 1.0, 0.01);
        assert_near(world.body(plank).unwrap().spin(), 0.0, 0.01);
    }
}

#[test]
fn a_ball_splits_two_evenly() {
    for seed in 0..100 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (r, speed, along) = (
            0.028 * 20f32.powf(dice.between(0.0, 1.0)),
            100f32.powf(dice.between(0.1, 1.0)),
            Vec2::from_angle(dice.angle()),
        );
        let elastic = ball(r).restitution(1.0).friction(0.0);
        let start = -along * (2.0 * r + speed * DT * dice.between(0.1, 3.0));
        let cue = add(&mut world, dynamic(start).velocity(along * speed), elastic.clone());
        let [a, b] = [r, -r].map(|side| add(&mut world, dynamic(along.perp() * side), elastic.clone()));
        run(&mut world, 30);
        for (body, expected) in [(cue, [-0.2, 0.0]), (a, [0.6, 0.3464]), (b, [0.6, -0.3464])] {
            let actual = velocity(&world, body) / speed;
            assert!(
                actual.distance(along.rotate(expected.into())) < 0.006,
                "{actual} along {along}: {speed} m/s, seed {seed}"
            );
        }
    }
}

#[test]
fn a_blow_runs_down_a_hanging_row_of_any_length() {
    for count in [2, 3, 5, 9, 17, 30] {
        let mut world = World::default();
        let beam = world.create_body(fixed([0.0, 3.0])).unwrap();
        let hang = |i: usize| {
            let def = dynamic([0.5 * i as f32, 0.0]).velocity([if i == 0 { 2.0 } else { 0.0 }, 0.0]);
            let body = add(&mut world, def, ball(0.25).restitution(1.0).friction(0.0));
            world.create_joint(JointDef::new(beam, body, Revolute::default()).anchor([0.5 * i as f32, 3.0])).unwrap();
            body
        };
        let last = (0..count).map(hang).last().unwrap();
        run(&mut world, 2);
        assert_near(velocity(&world, last).x, 2.0, 0.05);
    }
}

#[test]
fn a_ball_bounces_off_a_crate_that_stands_on_the_ground() {
    for seed in 0..60 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        ground(&mut world);
        let (height, count, own) = (dice.between(1.5, 5.0), 1 + dice.below(4), [0.0, 0.1, 0.9][seed as usize % 3]);
        for level in 0..count {
            add(
                &mut world,
                dynamic([0.0, 0.5 + level as f32]),
                block(1.0, 1.0).restitution(own).density(dice.between(0.5, 2.0)),
            );
        }
        let rest = count as f32 + 0.5;
        let body = add(&mut world, dynamic([0.0, rest + height]), ball(0.5).restitution(0.9));
        let share = (peak_of(&mut world, body) - rest) / (0.81 * height);
        assert!((0.9..1.02).contains(&share), "{share} of the height, on {count} crates: seed {seed}");
    }
}

#[test]
fn bouncy_blocks_fall_in_a_heap_without_stalling() {
    let mut world = World::default();
    ground(&mut world);
    let drop = |i: usize| {
        let place = [(i % 10) as f32 * 1.2 + 0.3 * (i / 10 % 2) as f32, 1.0 + (i / 10) as f32 * 1.2];
        add(&mut world, dynamic(place).angle((i * 37 % 100) as f32 * 0.03), block(1.0, 0.4).restitution(0.1))
    };
    let blocks: Vec<_> = (0..300).map(drop).collect();
    let read =
        |world: &World| -> Vec<_> { blocks.iter().map(|&it| (position(world, it).y, velocity(world, it).y)).collect() };
    // A block that is stopped early in a step, and knocked on late in it, looks the same. That is rare, and is over at once.
    let (mut stalls, mut last) = (0, vec![]);
    for step in 0..600 {
        let before = read(&world);
        run(&mut world, 1);
        let after = read(&world);
        let lags = |&i: &usize| {
            before[i].1.max(after[i].1) < -3.0 && (after[i].0 - before[i].0) / DT > 0.5 * before[i].1.max(after[i].1)
        };
        let now: Vec<_> = (0..blocks.len()).filter(lags).collect();
        assert!(!now.iter().any(|i| last.contains(i)), "one of {now:?} stalls again in step {step}");
        (stalls, last) = (stalls + now.len(), now);
    }
    assert!(stalls <= 5, "{stalls} stalls");
}

#[test]
fn a_converging_cluster_keeps_its_course() {
    for seed in 0..30 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (side, rate, drift, e) =
            (3 + dice.below(5), dice.between(1.0, 20.0), dice.point(15.0), dice.between(0.05, 0.9));
        for i in 0..side * side {
            let place = (Vec2::new((i % side) as f32, (i / side) as f32) - 0.5 * (side - 1) as f32) * 0.5;
            add(&mut world, dynamic(place).velocity(drift - place * rate), block(0.4, 0.4).restitution(e));
        }
        run(&mut world, 60);
        let center = world.bodies().map(|body| body.position().as_dvec2()).sum::<glam::DVec2>() / (side * side) as f64;
        assert!(center.distance(drift.as_dvec2()) < 1e-3, "at {center}, not {drift}: seed {seed}");
    }
}

#[test]
fn a_thin_cut_sends_a_ball_of_any_size_along_the_line_of_centers() {
    for seed in 0..400 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (r, speed) = ([0.028_575, 0.008, 0.3, 0.028_575][seed as usize % 4], 30f32.powf(dice.between(-0.2, 0.8)));
        let cut = if seed % 3 == 0 { 85.0 } else { dice.between(0.0, 85.0) };
        let pool = ball(r).restitution(0.95).restitution_threshold(0.0).friction(0.0);
        let object = add(&mut world, dynamic([0.0, 0.0]), pool.clone());
        let start = Vec2::from_angle(cut.to_radians()) * -2.0 * r - Vec2::X * speed * DT * dice.between(8.0, 9.0);
        add(&mut world, dynamic(start).velocity([speed, 0.0]), pool);
        run(&mut world, 12);
        let leaving = velocity(&world, object);
        let angle = leaving.to_angle().to_degrees();
        assert!(
            leaving != Vec2::ZERO && (angle - cut).abs() <= 1.0,
            "{angle}° for {cut}°: {r} m, {speed} m/s, seed {seed}"
        );
    }
}

#[test]
fn a_ball_keeps_its_speed_round_a_loop() {
    for seed in 0..12 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (speed, r) = if seed == 0 { (25.0, 0.3) } else { (dice.between(8.0, 25.0), dice.between(0.1, 0.5)) };
        let ring = (0..512).map(|i| Vec2::from_angle(TAU * (i as f32 + 0.5) / 512.0) * 4.0);
        add(&mut world, fixed([0.0, 0.0]), Shape::polyline(ring, PolylineDef::default().closed(true)).unwrap());
        let body = add(&mut world, dynamic([0.0, r - 4.0]).velocity([speed, 0.0]), ball(r).friction(0.0));
        run(&mut world, (1.03 * TAU * (4.0 - r) / (speed * DT)) as usize);
        let share = velocity(&world, body).length() / speed;
        assert!((0.93..=1.0).contains(&share), "it kept {share} of {speed} m/s: radius {r}, seed {seed}");
    }
}

#[test]
fn a_heavy_bouncy_box_does_not_sink_into_a_light_one() {
    for seed in 0..30 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        ground(&mut world);
        let (e, ratio) =
            if seed == 0 { (0.3, 1e3) } else { (dice.between(0.05, 0.7), 10f32.powf(dice.between(1.0, 3.5))) };
        let light = add(&mut world, dynamic([0.0, 0.5]), block(1.0, 1.0).restitution(e));
        let heavy =
            add(&mut world, dynamic([0.0, dice.between(4.0, 5.0)]), block(1.0, 1.0).restitution(e).density(ratio));
        for step in 0..240 {
            run(&mut world, 1);
            let [a, b] = [light, heavy].map(|body| placed(&world, body, &corners(1.0, 1.0)));
            let depth = overlap(&a, &b).max(-a.iter().map(|corner| corner.y).fold(0.0, f64::min));
            assert!(position(&world, heavy).x.abs() < 0.02, "kicked aside by step {step}: seed {seed}");
            assert!(depth <= 0.01, "{depth} deep in step {step}: e = {e}, {ratio} times the mass, seed {seed}");
        }
    }
}

#[test]
fn a_bounce_reports_its_time_pose_and_impulse_at_any_phase() {
    for seed in 0..100 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        ground(&mut world);
        let (speed, e, time) = (dice.between(2.0, 60.0), dice.between(0.1, 1.0), dice.between(0.01, 0.99) * DT);
        let def = dynamic([0.0, 0.5 + speed * time]).velocity([3.0, -speed]);
        let body = add(&mut world, def, ball(0.5).restitution(e).friction(0.0));
        run(&mut world, 1);
        let ([hit], mass) = (world.events().hits(), world.body(body).unwrap().mass()) else { panic!("seed {seed}") };
        assert_near(hit.time, time, 1e-5);
        assert_near(hit.approach_speed, speed, 1e-3);
        assert_near(hit.normal_impulse / (mass * speed), 1.0 + e, 1e-4);
        assert!(
            hit.point.distance(Vec2::new(3.0 * time, 0.0)) < 1e-3
                && hit.pose_b.position.distance(hit.point + Vec2::Y * 0.5) < 1e-3
        );
        assert_near(position(&world, body).y, 0.5 + e * speed * (DT - time), 1e-3);
    }
}

#[test]
fn a_sensor_at_a_wall_sees_a_ball_that_bounces_within_a_step() {
    for seed in 0..50 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        ground(&mut world);
        add(&mut world, fixed([0.0, 0.01]), block(4.0, 0.02).sensor(true));
        add(&mut world, dynamic([0.0, dice.between(1.0, 2.0)]).velocity([0.0, -30.0]), ball(0.3).restitution(1.0));
        let entries = (0..10).map(|_| {
            run(&mut world, 1);
            world.events().sensors_entered().len()
        });
        assert_eq!(entries.sum::<usize>(), 1, "seed {seed}");
    }
}
