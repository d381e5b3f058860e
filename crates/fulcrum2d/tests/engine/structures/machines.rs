//! Bodies that joints hold together.

use fulcrum2d::{BodyId, Friction, JointDef, JointKind, MotorJoint, Revolute, Shape, Vec2, World, WorldDef};

use super::rigs::*;
use crate::support::*;

/// The most that some measure comes to in so many steps.
fn most_of(world: &mut World, steps: usize, measure: impl Fn(&World) -> f32) -> f32 {
    let step = |_| {
        run(world, 1);
        measure(world)
    };
    (0..steps).map(step).fold(f32::MIN, f32::max)
}

#[test]
fn a_welded_hub_stays_at_rest() {
    for arms in 3..=16u8 {
        let mut world = world_with(WorldDef::default().gravity([0.0, 0.0]).sleep(false));
        let hub = add(&mut world, dynamic([0.0, 0.0]).spin(0.001), block(0.5, 0.5));
        for i in 0..arms {
            let at = Vec2::from_angle(std::f32::consts::TAU * f32::from(i) / f32::from(arms)) * 2.0;
            let arm = add(&mut world, dynamic(at), block(0.5, 0.5));
            world.create_joint(JointDef::new(hub, arm, fulcrum2d::Weld::default())).unwrap();
        }
        assert!(most_of(&mut world, 300, top_speed) < 0.001, "{arms} arms");
    }
}

/// A beam of welded blocks is held by its end, from the ground or from another such beam.
#[test]
fn a_servo_holds_a_welded_beam_as_it_would_one_body() {
    let servos: [(JointKind, f32); 3] = [
        (MotorJoint::new(1e5, 1e5).offset([0.0, 2.0]).into(), 2.0),
        (Friction::new(1e5, 1e5).into(), 0.0),
        (fulcrum2d::Weld::default().linear_spring(60.0, 1.0).into(), 0.0),
    ];
    for (count, substeps) in [2, 3, 5, 12, 30].into_iter().flat_map(|count| [1, 4, 7].map(|substeps| (count, substeps)))
    {
        for ((kind, height), chained) in servos.into_iter().flat_map(|servo| [(servo, false), (servo, true)]) {
            let mut world = world_with(WorldDef::default().substeps(substeps).sleep(false));
            let mut base = world.create_body(fixed([0.0, 0.0])).unwrap();
            let mut hold = |base: BodyId, y: f32, kind: JointKind| {
                let beam: Vec<_> =
                    (0..count).map(|i| add(&mut world, dynamic([i as f32, y]), block(1.0, 1.0))).collect();
                for pair in beam.windows(2) {
                    world.create_joint(JointDef::new(pair[0], pair[1], fulcrum2d::Weld::default())).unwrap();
                }
                world.create_joint(JointDef::new(base, beam[0], kind)).unwrap();
                [beam[0], beam[count - 1]]
            };
            if chained {
                [base, _] = hold(base, -3.0, fulcrum2d::Weld::default().into());
            }
            let [_, tip] = hold(base, 0.0, kind);
            run(&mut world, 240);
            let (speed, sag) = (most_of(&mut world, 60, top_speed), height - position(&world, tip).y);
            assert!(
                speed < 0.02 && sag.abs() < 0.01 * count as f32,
                "{count} blocks, {substeps}, {chained}, {kind:?}: {speed} {sag}"
            );
        }
    }
}

#[test]
fn a_servo_spends_no_more_than_its_force_on_a_welded_lump_in_any_direction() {
    for turn in 0..12u8 {
        let (mut world, heading) = (weightless(), Vec2::from_angle(0.55 * f32::from(turn)));
        let floor = world.create_body(fixed([0.0, 0.0])).unwrap();
        let row = [-1.0, 0.0, 1.0].map(|x| add(&mut world, dynamic([x, 0.0]).velocity(heading * 6.0), block(1.0, 1.0)));
        for end in [row[0], row[2]] {
            world.create_joint(JointDef::new(row[1], end, fulcrum2d::Weld::default())).unwrap();
        }
        world.create_joint(JointDef::new(floor, row[1], Friction::new(9.0, 9.0))).unwrap();
        run(&mut world, 180);
        // 9 N on 3 kg stop 6 m/s in 6 m.
        assert!(
            position(&world, row[1]).distance(heading * 6.0) < 0.1,
            "{} toward {heading}",
            position(&world, row[1])
        );
    }
}

#[test]
fn welded_blocks_land_as_one_and_sleep() {
    for count in (2..=20).chain([33, 64, 100]) {
        for row in [1, 3, 10] {
            let mut world = World::default();
            ground(&mut world);
            let first = lump(&mut world, count, row, 4.0);
            run(&mut world, 55);
            let rebound = most_of(&mut world, 120, |world| position(world, first).y - 0.25);
            assert!(rebound < 0.05 && all_asleep(&world), "{count} blocks, {row} to a row, rebound by {rebound}");
        }
    }
}

#[test]
fn a_wrecking_ball_keeps_its_chain_whatever_it_meets() {
    for boxes in (0..70).step_by(3).chain([140, 300]) {
        let mut world = World::default();
        ground(&mut world);
        let links = chain(&mut world, Vec2::Y * 16.0, Vec2::X, 30, 1000.0);
        for i in 0..boxes {
            add(&mut world, dynamic([-0.51 * (i / 10) as f32, 0.25 + 0.5 * (i % 10) as f32]), block(0.5, 0.5));
        }
        let most = most_of(&mut world, 420, |world| stretch(world, &links));
        assert!(most <= 0.01, "it stretched by a share of {most} against {boxes} boxes");
    }
}

#[test]
fn each_of_many_chains_goes_as_one_does_alone() {
    let ends = |count: u8| {
        let mut world = World::default();
        let chains: Vec<_> = (0..count).map(|_| chain(&mut world, Vec2::ZERO, Vec2::X, 30, 1000.0)).collect();
        let most = most_of(&mut world, 200, |world| chains.iter().map(|it| stretch(world, it)).fold(0.0, f32::max));
        assert!(most <= 0.02, "one of {count} stretched by a share of {most}");
        chains.iter().map(|it| world.joint(it[29]).unwrap().anchors()[1]).collect::<Vec<_>>()
    };
    assert_eq!(ends(100), [ends(1)[0]; 100]);
}

#[test]
fn a_tank_parks_in_peace_and_drives_at_its_wheels_speed() {
    for (radius, short) in [(0.555, 0.0), (0.56, 0.0), (0.57, 0.0), (0.585, 0.0), (0.555, 0.03)] {
        let mut world = sleepless();
        add(&mut world, fixed([0.0, -1.0]), block(400.0, 2.0).friction(1.0));
        let tank = tank(&mut world, radius, short);
        assert!(most_of(&mut world, 300, top_speed) < 6.0, "radius {radius}, short by {short}");
        let speed = most_of(&mut world, 450, top_speed);
        assert!(speed < 0.5, "a link moves at {speed}: radius {radius}, short by {short}");
        if short > 0.0 {
            continue;
        }
        let gap = most_of(&mut world, 450, widest_gap);
        assert!(gap < 0.005, "a pin is open by {gap}: radius {radius}");
        tank.axles.iter().for_each(|&axle| world.tune_joint(axle, |it: Revolute| it.motor(-6.0, 4000.0)).unwrap());
        run(&mut world, 600);
        assert_near(position(&world, tank.hull).x, 30.0, 1.5);
    }
}

#[test]
fn a_bridge_that_cannot_close_shares_its_error_quietly() {
    for planks in [3, 8, 20, 50] {
        for open in [0.0005, 0.004, 0.03] {
            let mut world = sleepless();
            taut_bridge(&mut world, planks, open);
            let speed = most_of(&mut world, 600, top_speed);
            let gap = widest_gap(&world);
            assert!(
                speed < 6.0 && gap < 1.25 * open + 0.002,
                "{speed} m/s and a gap of {gap}: {planks} planks, {open} open"
            );
        }
    }
}

#[test]
fn no_ragdoll_comes_apart_on_landing() {
    for seed in 0..3 {
        let (mut world, dice) = (World::default(), &mut Dice::new(seed));
        ground(&mut world);
        (0..50u8).for_each(|i| ragdoll(&mut world, dice, Vec2::new(6.0 * f32::from(i) - 150.0, 1.2), Vec2::Y * -10.0));
        let gap = most_of(&mut world, 120, widest_gap);
        assert!(gap < 0.05, "a joint opened by {gap}: seed {seed}");
    }
}

#[test]
fn a_limit_holds_against_any_motor() {
    for (length, load) in [(0.075, 0.0), (1.0, 0.0), (1.0, 500.0)] {
        for torque in [3.0, 1e3, 1e6, 1e9] {
            let mut world = weightless();
            let table = world.create_body(fixed([0.0, 0.0])).unwrap();
            let shape = Shape::capsule([0.0, 0.0], [length, 0.0], 0.1 * length).unwrap();
            let flipper = add(&mut world, dynamic([0.0, 0.0]), fulcrum2d::ColliderDef::new(shape).density(70.0));
            let def = JointDef::new(table, flipper, Revolute::default().limits(-0.5, 0.5).motor(40.0, torque));
            let joint = world.create_joint(def.anchor([0.0, 0.0])).unwrap();
            if load > 0.0 {
                let weight = add(&mut world, dynamic([length, 0.0]), ball(0.1).density(load));
                world.create_joint(JointDef::new(flipper, weight, fulcrum2d::Weld::default())).unwrap();
            }
            let most = most_of(&mut world, 300, |world| world.joint(joint).unwrap().angle());
            assert_near(most, 0.5, 1f32.to_radians());
        }
    }
}

/// About the origin.
fn angular_momentum(world: &World) -> f32 {
    world.bodies().map(|it| it.mass() * it.center_of_mass().perp_dot(it.velocity()) + it.inertia() * it.spin()).sum()
}

#[test]
fn joints_between_free_bodies_keep_angular_momentum() {
    let kinds: [JointKind; 3] = [
        MotorJoint::new(50.0, 50.0).offset([0.0, 2.0]).into(),
        Friction::new(5.0, 1.0).into(),
        Revolute::default().into(),
    ];
    for (seed, kind) in (0..12).zip(kinds.into_iter().cycle()) {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let mut body = |x: f32, velocity: Vec2| -> BodyId {
            let def = dynamic([x, 0.0]).velocity(velocity + dice.point(1.0)).spin(dice.between(0.0, 5.0));
            add(&mut world, def, block(1.0, 1.0).density(dice.between(0.3, 3.0)))
        };
        let (a, b) = (body(-1.0, Vec2::Y * -4.0), body(1.0, Vec2::Y * 4.0));
        world.create_joint(JointDef::new(a, b, kind)).unwrap();
        let start = angular_momentum(&world);
        run(&mut world, 300);
        assert_near(angular_momentum(&world), start, 0.01 * start);
    }
}

#[test]
fn a_ball_whirls_on_a_hinge_at_its_speed() {
    for (arm, spin, flipped) in [(1.0, 30.0, false), (1.0, 30.0, true), (0.5, 40.0, false), (3.0, 10.0, true)] {
        let mut world = weightless();
        let pivot = world.create_body(fixed([0.0, 0.0])).unwrap();
        let ball = add(&mut world, dynamic([arm, 0.0]).velocity([0.0, arm * spin]).spin(spin), ball(0.2));
        if flipped {
            hinge(&mut world, ball, pivot, [0.0, 0.0])
        } else {
            hinge(&mut world, pivot, ball, [0.0, 0.0])
        };
        let start = angular_momentum(&world);
        run(&mut world, 600);
        assert_near(angular_momentum(&world), start, 0.01 * start);
        assert!(top_speed(&world) > 0.9 * arm * spin, "it has {} m/s left", top_speed(&world));
    }
}

#[test]
fn a_flipper_stays_on_its_hinge_as_its_motor_starts() {
    let mut solved = 0;
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let (length, speed) = (dice.between(0.5, 2.0), dice.between(15.0, 45.0));
        let mut world = world_with(WorldDef::default().sleep(false));
        let table = world.create_body(fulcrum2d::BodyDef::default()).unwrap();
        let bat = add(&mut world, dynamic([0.5 * length, 0.0]), block(length, 0.15 * length));
        let torque = 1e4 * world.body(bat).unwrap().mass() * length * length;
        let hinge = Revolute::default().limits(0.0, 1.0).motor(-speed, torque);
        let hinge = world.create_joint(JointDef::new(table, bat, hinge).anchor([0.0, 0.0])).unwrap();
        run(&mut world, 60);
        solved += u32::from(world.body(bat).unwrap().accuracy() == fulcrum2d::Accuracy::Exact);
        world.tune_joint(hinge, |hinge: Revolute| hinge.motor(speed, torque)).unwrap();
        let gap = most_of(&mut world, 20, |world| world.joint(hinge).unwrap().linear_error());
        // Each substep leaves the tangent by this much, and a whole step by four times the sum of them.
        let drift = 0.25 * length * (speed * DT / 4.0).powi(2);
        assert!(gap < 6.0 * drift, "seed {seed}: {gap} is {} substeps of drift", gap / drift);
    }
    assert!(solved > 30, "only {solved} were solved directly");
}
