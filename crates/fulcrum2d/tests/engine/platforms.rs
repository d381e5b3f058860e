//! Static and kinematic bodies that turn about a point or are driven to a pose.

use std::f64::consts::{PI, TAU};

use fulcrum2d::{BodyId, Shape, Vec2, World};
use glam::DVec2;

use crate::support::*;

const PIVOT: Vec2 = Vec2::new(0.0, 2.0);
const OFFSETS: [Vec2; 2] = [Vec2::ZERO, Vec2::new(3.0, -1.5)];

/// A static plank about the world's origin, whose collider is at `offset` in its body's frame.
fn plank(world: &mut World, offset: Vec2) -> BodyId {
    add(world, fixed(-offset), Shape::rectangle(18.0, 0.6).unwrap().placed(offset, 0.0).unwrap())
}

/// Steps once while the plank turns, either steadily or by a call for each step.
fn turn(world: &mut World, plank: BodyId, rate: f32, steady: bool) {
    let mut plank = world.body_mut(plank).unwrap();
    if !steady {
        plank.turn_about(PIVOT, rate * DT).unwrap();
    } else if plank.get().spin() != rate {
        plank.spin_about(PIVOT, rate).unwrap();
    }
    run(world, 1);
}

#[test]
fn a_turning_plank_sweeps_what_rests_on_it() {
    for seed in 0..16 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        let (offset, awake, steady) = (OFFSETS[seed as usize % 2], seed & 2 == 0, seed & 4 == 0);
        let rate = if seed & 8 == 0 { 1.5 } else { -1.5 };
        let case = format!("offset {offset}, awake {awake}, steady {steady}, seed {seed}");
        let plank = plank(&mut world, offset);
        let mut loads: Vec<_> = (0..9)
            .map(|i| {
                let (size, round) = (dice.between(1.0, 1.8), dice.below(2) == 0);
                let at = Vec2::new(2.0 * (i - 4) as f32, 0.3 + 0.5 * size);
                let collider = if round { ball(0.5 * size) } else { block(size, size) };
                (add(&mut world, dynamic(at), collider), size, round, at)
            })
            .collect();
        if !awake {
            run(&mut world, 120);
            assert!(all_asleep(&world), "the load did not settle: {case}");
        }
        for step in 0..260 {
            turn(&mut world, plank, rate, steady);
            let ring = [placed(&world, plank, &corners(18.0, 0.6).map(|corner| corner + offset))];
            for (i, (body, size, round, before)) in loads.iter_mut().enumerate() {
                let center = position(&world, *body);
                let depth = if *round {
                    f64::from(0.5 * *size) - signed_distance(&ring, center.as_dvec2())
                } else {
                    overlap(&ring[0], &placed(&world, *body, &corners(*size, *size)))
                };
                assert!(depth <= 0.025, "body {i} is {depth} deep in step {step}: {case}");
                let now = world.body(plank).unwrap().local_point(center) - offset;
                let passed = now.y * before.y < 0.0 && now.x.abs() < 9.0 && before.x.abs() < 9.0;
                assert!(!passed, "body {i} passed from {before} to {now} in step {step}: {case}");
                *before = now;
            }
        }
    }
}

#[test]
fn a_turning_plank_does_not_drift() {
    for (offset, steady) in OFFSETS.into_iter().flat_map(|offset| [(offset, true), (offset, false)]) {
        let mut world = World::default();
        let plank = plank(&mut world, offset);
        (0..100_000).for_each(|_| turn(&mut world, plank, 1.5, steady));
        let radius = placed(&world, plank, &[offset])[0].distance(DVec2::new(0.0, 2.0));
        let lead = (f64::from(world.body(plank).unwrap().angle()) - 2500.0 + PI).rem_euclid(TAU) - PI;
        assert!(
            (radius - 2.0).abs() <= 1e-4 && lead.abs() <= 0.001,
            "radius {radius}, angle off by {lead}: offset {offset}, steady {steady}"
        );
    }
}

#[test]
fn a_turning_plank_does_not_yield_to_ten_tonnes() {
    for (offset, steady) in OFFSETS.into_iter().flat_map(|offset| [(offset, true), (offset, false)]) {
        let mut worlds = [World::default(), World::default()];
        let planks = worlds.each_mut().map(|world| plank(world, offset));
        add(&mut worlds[0], dynamic([4.0, 3.0]).velocity([0.0, -5.0]), block(1.0, 1.0).density(10_000.0));
        let mut hits = 0;
        for step in 0..120 {
            let [loaded, free] = [0, 1].map(|i| {
                turn(&mut worlds[i], planks[i], 1.5, steady);
                let plank = worlds[i].body(planks[i]).unwrap();
                (plank.position(), plank.angle(), plank.spin())
            });
            hits += worlds[0].events().hits().len();
            assert_eq!(loaded, free, "step {step}: offset {offset}, steady {steady}");
        }
        assert!(hits > 0, "the box never landed: offset {offset}, steady {steady}");
    }
}

#[test]
fn a_driven_body_reaches_its_target_in_one_step_and_stays() {
    let (mut world, mut dice) = (World::default(), Dice::new(0));
    for def in [kinematic([0.0, 0.0]), fixed([0.0, 0.0])] {
        let body = add(&mut world, def, block(2.0, 0.2));
        for i in 0..20 {
            let (target, angle) = (dice.point(20.0), dice.between(-3.0, 3.0));
            world.body_mut(body).unwrap().move_to(target, angle).unwrap();
            for step in 0..2 {
                run(&mut world, 1);
                let (at, turned) = (position(&world, body), world.body(body).unwrap().angle());
                assert!(
                    at.distance(target) <= 1e-5 && (turned - angle).abs() <= 1e-5,
                    "at {at} and {turned}, not {target} and {angle}: move {i}, step {step}"
                );
            }
        }
    }
}

#[test]
fn a_driven_platform_wakes_and_carries_its_load() {
    for seed in 0..8 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        let platform = add(&mut world, kinematic([0.0, -0.1]), block(4.0, 0.2));
        let load = add(&mut world, dynamic([0.0, 0.5]), block(1.0, 1.0));
        run(&mut world, 120);
        assert!(all_asleep(&world));
        // Gentle enough for friction to hold.
        let acceleration = dice.point(2.0);
        for step in 1..=120 {
            let travel = 0.5 * acceleration * (step as f32 * DT).powi(2);
            world.body_mut(platform).unwrap().move_to(travel - Vec2::Y * 0.1, 0.0).unwrap();
            run(&mut world, 1);
            let slip = position(&world, load) - travel - Vec2::Y * 0.5;
            assert!(slip.length() <= 0.025, "slipped {slip} by step {step}: {acceleration} m/s², seed {seed}");
        }
    }
}

#[test]
fn a_driven_body_sweeps_its_path_and_a_teleported_one_does_not() {
    for seed in 0..40 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (driven, start, end) = (seed % 2 == 0, dice.between(0.5, 3.0), dice.between(4.0, 8.0));
        let paddle = add(&mut world, kinematic([0.0, 0.0]), block(0.05, 4.0));
        let body = add(&mut world, dynamic([start, dice.between(-1.0, 1.0)]).awake(seed % 4 < 2), ball(0.1));
        let mut paddle = world.body_mut(paddle).unwrap();
        if driven { paddle.move_to([end, 0.0], 0.0) } else { paddle.teleport([end, 0.0], 0.0) }.unwrap();
        run(&mut world, 1);
        let x = position(&world, body).x;
        assert!(if driven { x >= end + 0.1 } else { x == start }, "{start} to {x}, paddle at {end}: seed {seed}");
    }
}
