//! Joints, against their closed forms.

use std::f32::consts::{PI, TAU};

use fulcrum2d::{
    BodyId, ColliderDef, DebugDraw, DebugFlags, DebugRole, Distance, Drag, Friction, Gear, JointDef, JointId,
    JointKind, MotorJoint, PinSlot, Prismatic, Pulley, Revolute, Shape, Vec2, Weld, Wheel, World,
};

use crate::support::*;

/// A small ball of some mass.
fn bob(mass: f32) -> ColliderDef {
    ball(0.25).density(mass / (PI * 0.0625))
}

/// Joins a body to a new static one at the origin.
fn mount(world: &mut World, body: BodyId, kind: impl Into<JointKind>, edit: impl Fn(JointDef) -> JointDef) -> JointId {
    let base = world.create_body(fixed([0.0, 0.0])).unwrap();
    world.create_joint(edit(JointDef::new(base, body, kind))).unwrap()
}

/// Adds a unit box of 1 kg, joined at its center to a static body.
fn mounted(world: &mut World, at: [f32; 2], kind: impl Into<JointKind>) -> (BodyId, JointId) {
    let body = add(world, dynamic(at), block(1.0, 1.0));
    (body, mount(world, body, kind, |def| def))
}

fn spin(world: &World, body: BodyId) -> f32 {
    world.body(body).unwrap().spin()
}

#[track_caller]
fn assert_within(what: &str, actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{what} is {actual}, not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_percent(what: &str, actual: f32, expected: f32) {
    assert_within(what, actual, expected, 0.01 * expected.abs());
}

/// The mean time between the first three upward crossings of zero.
fn period(world: &mut World, measure: impl Fn(&World) -> f32) -> f32 {
    let (mut crossings, mut before) = (Vec::new(), measure(world));
    for step in 0..1200 {
        run(world, 1);
        let now = measure(world);
        if before < 0.0 && now >= 0.0 {
            crossings.push((step as f32 + before / (before - now)) * DT);
        }
        if let [first, _, third] = crossings[..] {
            return 0.5 * (third - first);
        }
        before = now;
    }
    panic!("crossed zero only at {crossings:?}");
}

#[test]
fn a_pendulum_keeps_time() {
    for seed in 0..10 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        let (length, swing, hinged) = (dice.between(0.5, 4.0), dice.between(0.1, 0.6), seed % 2 == 0);
        let body = add(&mut world, dynamic(Vec2::from_angle(swing).rotate(Vec2::NEG_Y) * length), bob(2.0));
        // On a hinge the ball turns as it swings, and its own inertia counts.
        let equivalent = if hinged {
            mount(&mut world, body, Revolute::default(), |def| def.anchor([0.0, 0.0]));
            length + 0.5 * 0.0625 / length
        } else {
            mount(&mut world, body, Distance::default(), |def| def);
            length
        };
        let expected = TAU * (equivalent / 10.0).sqrt() * (1.0 + swing.powi(2) / 16.0 + swing.powi(4) * 11.0 / 3072.0);
        let actual = period(&mut world, |world| position(world, body).x);
        assert_percent(&format!("the period (hinged {hinged}, seed {seed})"), actual, expected);
    }
}

#[test]
fn a_joint_reports_the_weight_that_it_carries() {
    let kinds: [JointKind; 4] =
        [Revolute::default().into(), Distance::default().into(), Distance::rope(2.0).into(), Weld::default().into()];
    for (kind, mass) in kinds.into_iter().flat_map(|kind| [(kind, 0.1), (kind, 70.0)]) {
        let mut world = World::default();
        let body = add(&mut world, dynamic([0.0, -2.0]), bob(mass));
        let joint = mount(&mut world, body, kind, |def| def);
        run(&mut world, 120);
        assert_percent(&format!("the force of {kind:?}"), world.joint(joint).unwrap().force().y, 10.0 * mass);
        assert_within(&format!("the height on {kind:?}"), position(&world, body).y, -2.0, 0.005);
    }
}

#[test]
fn springs_ring_at_their_frequency() {
    for hertz in [0.5, 1.0, 2.0] {
        let kinds: [JointKind; 3] = [
            Distance::default().length(2.0).spring(hertz, 0.0).into(),
            Prismatic::default().spring(hertz, 0.0).rest(-0.5).into(),
            PinSlot::default().spring(hertz, 0.0).rest(-0.5).into(),
        ];
        for kind in kinds {
            let mut world = weightless();
            let (body, _) = mounted(&mut world, [2.5, 0.0], kind);
            let actual = period(&mut world, |world| position(world, body).x - 2.0);
            assert_percent(&format!("the period of {kind:?}"), actual, 1.0 / hertz);
        }
        let mut world = weightless();
        let (_, joint) = mounted(&mut world, [0.0, 0.0], Revolute::default().spring(hertz, 0.0).rest(0.7));
        let actual = period(&mut world, |world| world.joint(joint).unwrap().angle() - 0.7);
        assert_percent("the period of a hinge's spring", actual, 1.0 / hertz);
    }
}

#[test]
fn a_hinge_motor_speeds_up_at_its_torque_and_holds_its_speed() {
    for (speed, torque) in [(3.0f32, 0.5), (-12.0, 1.5), (40.0, 5.0)] {
        let mut world = World::default();
        let (body, joint) = mounted(&mut world, [0.0, 0.0], Revolute::default().motor(speed, torque));
        run(&mut world, 30);
        // A unit box has an inertia of 1/6.
        assert_percent("the spin after 0.5 s", spin(&world, body), 3.0 * torque * speed.signum());
        assert_percent("the torque", world.joint(joint).unwrap().torque(), torque * speed.signum());
        run(&mut world, 90);
        assert_percent("the final spin", spin(&world, body), speed);
    }
}

#[test]
fn a_hinge_stops_at_its_limits() {
    for seed in 0..10 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        let (lower, upper) = (dice.between(-8.0, -0.1), dice.between(0.1, 8.0));
        let (_, joint) = mounted(&mut world, [0.0, 0.0], Revolute::default().limits(lower, upper));
        for (speed, limit) in [(10.0, upper), (-10.0, lower)] {
            world.tune_joint(joint, |hinge: Revolute| hinge.motor(speed, 10.0)).unwrap();
            run(&mut world, 150);
            assert_within(&format!("the angle (seed {seed})"), world.joint(joint).unwrap().angle(), limit, 0.01);
        }
    }
}

#[test]
fn a_seesaw_that_is_hit_never_has_more_energy_than_it_began_with() {
    for seed in 0..30 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        let (mass, height, e) = (dice.between(0.2, 30.0), dice.between(2.0, 20.0), [0.0, 0.5, 1.0][seed as usize % 3]);
        let case = format!("{mass} kg from {height} m, e {e}, seed {seed}");
        let plank = add(&mut world, dynamic([0.0, 0.0]), block(6.0, 0.2));
        let joint = mount(&mut world, plank, Revolute::default().limits(-0.4, 0.4), |def| def);
        add(&mut world, dynamic([dice.between(0.5, 2.7), height]), bob(mass).restitution(e));
        let (start, mut tipped) = (energy(&world), 0.0f32);
        for step in 0..240 {
            run(&mut world, 1);
            let now = energy(&world);
            assert!(now <= 1.001 * start, "{now} J in step {step}, after {start} at first: {case}");
            tipped = tipped.max(world.joint(joint).unwrap().angle().abs());
        }
        assert!((0.1..=0.45).contains(&tipped), "tipped as far as {tipped}: {case}");
    }
}

#[test]
fn a_slider_runs_down_its_axis_to_its_limit() {
    let kinds: [(JointKind, f32); 2] =
        [(Prismatic::default().limits(-1.0, 3.0).into(), 0.0), (PinSlot::default().limits(-1.0, 3.0).into(), 2.0)];
    for ((kind, turning), slope) in kinds.into_iter().flat_map(|kind| [(kind, 0.4f32), (kind, 1.2)]) {
        let (mut world, axis) = (World::default(), Vec2::from_angle(-slope));
        let body = add(&mut world, dynamic([0.0, 0.0]).spin(2.0), block(1.0, 1.0));
        mount(&mut world, body, kind, |def| def.axis(axis));
        run(&mut world, 30);
        assert_percent(&format!("the speed on {kind:?}"), velocity(&world, body).dot(axis), 5.0 * slope.sin());
        run(&mut world, 120);
        assert_within(&format!("the miss on {kind:?}"), position(&world, body).distance(axis * 3.0), 0.0, 0.005);
        assert_within(&format!("the spin on {kind:?}"), spin(&world, body), turning, 0.02);
    }
}

#[test]
fn a_wheel_sags_on_its_suspension_and_turns() {
    for hertz in [1.0, 2.0, 4.0] {
        let mut world = World::default();
        let (body, _) = mounted(&mut world, [0.0, 0.0], Wheel::default().spring(hertz, 0.7).motor(5.0, 10.0));
        run(&mut world, 240);
        assert_percent(&format!("the sag at {hertz} Hz"), -position(&world, body).y, 10.0 / (TAU * hertz).powi(2));
        assert_percent(&format!("the spin at {hertz} Hz"), spin(&world, body), 5.0);
    }
}

#[test]
fn a_rope_is_slack_until_it_is_taut() {
    let mut world = World::default();
    let (body, _) = mounted(&mut world, [0.0, -1.0], Distance::rope(4.0));
    run(&mut world, 30);
    assert_percent("the speed while slack", velocity(&world, body).y, -5.0);
    run(&mut world, 90);
    assert_within("the height when taut", position(&world, body).y, -4.0, 0.005);
}

#[test]
fn a_weld_holds_a_beam_level() {
    for length in [1.0, 3.0] {
        let mut world = World::default();
        let beam = add(&mut world, dynamic([0.5 * length, 0.0]), block(length, 0.2));
        let joint = mount(&mut world, beam, Weld::default(), |def| def.anchor([0.0, 0.0]));
        run(&mut world, 120);
        let joint = world.joint(joint).unwrap();
        assert_within(&format!("the droop of {length} m"), joint.angle(), 0.0, 0.01);
        assert_percent(&format!("the torque of {length} m"), joint.torque(), length * length);
    }
}

#[test]
fn motor_and_drag_joints_bring_a_body_to_their_target() {
    for seed in 0..6 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (target, angle) = (dice.point(3.0), dice.between(-2.0, 2.0));
        let (driven, joint) =
            mounted(&mut world, [0.0, 0.0], MotorJoint::new(500.0, 500.0).offset(target).angle(angle));
        let (dragged, _) = mounted(&mut world, [20.0, 0.0], Drag::new(target + Vec2::X * 20.0));
        run(&mut world, 180);
        let misses = [position(&world, driven) - target, position(&world, dragged) - target - Vec2::X * 20.0];
        assert!(misses.iter().all(|miss| miss.length() <= 0.005), "missed by {misses:?}: seed {seed}");
        assert_within(&format!("the angle (seed {seed})"), world.joint(joint).unwrap().angle(), angle, 0.005);
    }
}

#[test]
fn a_friction_joint_brakes_evenly_to_a_stop() {
    let mut world = weightless();
    let body = add(&mut world, dynamic([0.0, 0.0]).velocity([3.0, 4.0]).spin(6.0), block(1.0, 1.0));
    mount(&mut world, body, Friction::new(2.0, 0.5), |def| def);
    run(&mut world, 60);
    assert_percent("the speed after 1 s", velocity(&world, body).length(), 3.0);
    assert_percent("the spin after 1 s", spin(&world, body), 3.0);
    run(&mut world, 120);
    assert_within("the motion left", velocity(&world, body).length() + spin(&world, body).abs(), 0.0, 0.001);
}

#[test]
fn a_pulley_moves_as_atwoods_machine() {
    for (mass_a, mass_b, ratio) in [(2.0, 1.0, 1.0), (1.0, 5.0, 2.0), (30.0, 4.0, 0.5)] {
        let mut world = World::default();
        let a = add(&mut world, dynamic([-2.0, -10.0]), bob(mass_a));
        let b = add(&mut world, dynamic([2.0, -10.0]), bob(mass_b));
        let joint = world.create_joint(JointDef::new(a, b, Pulley::new([-2.0, 0.0], [2.0, 0.0]).ratio(ratio))).unwrap();
        run(&mut world, 60);
        let falling = 10.0 * (ratio * mass_a - mass_b) / (ratio * mass_a + mass_b / ratio);
        assert_percent(&format!("the first speed at {ratio}:1"), velocity(&world, a).y, -falling);
        assert_percent(&format!("the second speed at {ratio}:1"), velocity(&world, b).y, falling / ratio);
        let force = world.joint(joint).unwrap().force().y;
        assert_percent(&format!("the force at {ratio}:1"), force, ratio * mass_a * (10.0 - falling));
    }
}

#[test]
fn gears_trade_speed_for_torque() {
    for ratio in [1.0, 3.0, -0.5] {
        let mut world = World::default();
        let (a, driver) = mounted(&mut world, [0.0, 0.0], Revolute::default().motor(4.0, 100.0));
        let (b, follower) = mounted(&mut world, [3.0, 0.0], Revolute::default());
        let gear = world.create_joint(JointDef::new(a, b, Gear::new(driver, follower, ratio))).unwrap();
        for _ in 0..180 {
            world.body_mut(b).unwrap().apply_torque(2.0).unwrap();
            run(&mut world, 1);
        }
        let [driver, follower, gear] = [driver, follower, gear].map(|joint| world.joint(joint).unwrap());
        assert_percent(&format!("the spin at {ratio}:1"), spin(&world, b), -4.0 / ratio);
        assert_percent(&format!("the angle at {ratio}:1"), follower.angle(), -driver.angle() / ratio);
        assert_percent(&format!("the gear's torque at {ratio}:1"), gear.torque(), -2.0);
        assert_percent(&format!("the motor's torque at {ratio}:1"), driver.torque(), 2.0 / ratio);
    }
}

#[test]
fn a_joint_breaks_once_above_its_strength() {
    let kinds: [JointKind; 3] = [Revolute::default().into(), Distance::default().into(), Weld::default().into()];
    for (kind, mass, breaks) in kinds.into_iter().flat_map(|kind| [(kind, 9.0, false), (kind, 11.0, true)]) {
        let mut world = World::default();
        let body = add(&mut world, dynamic([0.0, -1.0]), bob(mass));
        let joint = mount(&mut world, body, kind, |def| def.break_force(100.0));
        let mut events = Vec::new();
        for step in 0..180 {
            world.body_mut(body).unwrap().set_gravity_scale((step as f32 / 120.0).min(1.0)).unwrap();
            run(&mut world, 1);
            events.extend_from_slice(world.events().joints_broken());
        }
        assert_eq!(events.len(), usize::from(breaks), "{events:?}: {mass} kg on {kind:?}");
        assert_eq!(world.joint(joint).is_err(), breaks, "{mass} kg on {kind:?}");
    }
}

#[test]
fn removing_a_body_removes_its_joints() {
    let mut world = World::default();
    let (top, kept) = mounted(&mut world, [0.0, 0.0], Revolute::default());
    let [middle, bottom] = [-2.0, -4.0].map(|y| add(&mut world, dynamic([0.0, y]), bob(1.0)));
    let joints = [top, bottom].map(|end| world.create_joint(JointDef::new(middle, end, Distance::default())).unwrap());
    run(&mut world, 120);
    world.remove_body(middle).unwrap();
    assert!(joints.iter().all(|&joint| world.joint(joint).is_err()));
    assert_eq!(world.joints().map(|joint| joint.id()).collect::<Vec<_>>(), [kept]);
    run(&mut world, 30);
    assert_near(position(&world, top).y, 0.0, 0.005);
    assert_near(position(&world, bottom).y, -5.25, 0.06);
}

#[test]
fn joined_bodies_collide_only_if_asked_to() {
    for (collide, edited) in [(true, false), (false, false), (true, true), (false, true)] {
        let mut world = World::default();
        let floor = ground(&mut world);
        let body = add(&mut world, dynamic([0.0, 0.5]), block(1.0, 1.0));
        let def = JointDef::new(floor, body, Prismatic::default()).axis([0.0, 1.0]);
        let joint = world.create_joint(def.collide_connected(collide != edited)).unwrap();
        if edited {
            run(&mut world, 1);
            world.edit_joint(joint, |def| def.collide_connected(collide)).unwrap();
        }
        run(&mut world, 30);
        let (expected, tolerance) = if collide { (0.5, 0.005) } else { (-0.75, 0.06) };
        let what = format!("the height (collide {collide}, edited {edited})");
        assert_within(&what, position(&world, body).y, expected, tolerance);
    }
}

/// One of each kind but the gear, able to hold a unit box up by its center.
fn bearers(at: Vec2) -> [JointKind; 10] {
    [
        Revolute::default().into(),
        Prismatic::default().into(),
        PinSlot::default().into(),
        Wheel::default().into(),
        Distance::default().into(),
        Weld::default().into(),
        MotorJoint::new(100.0, 100.0).into(),
        Friction::new(100.0, 100.0).into(),
        Drag::new(at).into(),
        Pulley::new([-3.0, 0.0], at + Vec2::Y).into(),
    ]
}

/// Mounts a unit box that hangs below the origin, and returns it with its joint.
fn borne(kind: usize, edit: impl Fn(JointDef) -> JointDef) -> (World, BodyId, JointId) {
    let (mut world, at) = (World::default(), Vec2::new(0.0, -2.0));
    let body = add(&mut world, dynamic(at), block(1.0, 1.0));
    let joint = mount(&mut world, body, bearers(at)[kind], edit);
    (world, body, joint)
}

#[test]
fn every_kind_reports_its_load_and_breaks_under_more() {
    for kind in 0..10 {
        let (mut world, body, joint) = borne(kind, |def| def.break_force(25.0).user_data(7));
        run(&mut world, 180);
        assert_percent(&format!("the force of kind {kind}"), world.joint(joint).unwrap().force().y, 10.0);
        world.body_mut(body).unwrap().set_gravity_scale(3.0).unwrap();
        let mut broken = Vec::new();
        for _ in 0..60 {
            run(&mut world, 1);
            broken.extend(
                world.events().joints_broken().iter().map(|event| (event.joint, event.user_data, event.force.y > 25.0)),
            );
        }
        assert_eq!(broken, [(joint, 7, true)], "kind {kind}");
        assert!(velocity(&world, body).y < -10.0, "kind {kind} still holds");
    }
}

#[test]
fn joints_that_resist_turning_report_their_torque_and_break_under_more() {
    let kinds: [JointKind; 7] = [
        Revolute::default().limits(0.0, 0.0).into(),
        Revolute::default().spring(4.0, 1.0).into(),
        Prismatic::default().into(),
        Wheel::default().motor(0.0, 50.0).into(),
        Weld::default().into(),
        MotorJoint::new(50.0, 50.0).into(),
        Friction::new(50.0, 50.0).into(),
    ];
    for kind in kinds {
        let mut world = weightless();
        let (body, joint) = mounted(&mut world, [0.0, 0.0], kind);
        world.edit_joint(joint, |def| def.break_torque(5.0)).unwrap();
        for (torque, holds) in [(2.0, true), (6.0, false)] {
            for _ in 0..60 {
                world.body_mut(body).unwrap().apply_torque(torque).unwrap();
                run(&mut world, 1);
            }
            assert_eq!(world.joint(joint).is_ok(), holds, "{torque} on {kind:?}");
            world
                .joint(joint)
                .into_iter()
                .for_each(|joint| assert_percent(&format!("{kind:?}"), joint.torque(), -torque));
        }
    }
}

#[test]
fn world_anchors_and_local_frames_make_the_same_joint() {
    for kind in 0..10 {
        let [by_world, by_frames] = [false, true].map(|local| {
            let (mut world, mut dice) = (World::default(), Dice::new(kind as u64));
            let a = add(&mut world, fixed(dice.point(2.0)).angle(dice.angle()), ball(0.1));
            let offset = Shape::rectangle(1.0, 0.5).unwrap().placed(dice.point(0.5), 0.0).unwrap();
            let b = add(&mut world, dynamic(dice.point(2.0)).angle(dice.angle()), offset);
            let (on_b, axis) = (dice.point(2.0), Vec2::from_angle(dice.angle()));
            let def = JointDef::new(a, b, bearers(on_b)[kind]);
            let on_a = if matches!(kind, 4 | 9) { dice.point(2.0) } else { on_b };
            let [first, second] = [a, b].map(|body| world.body(body).unwrap());
            let def = if local {
                let def = def.local_anchors(first.local_point(on_a), second.local_point(on_b));
                def.local_axis(first.local_vector(axis)).reference_angle(second.angle() - first.angle())
            } else {
                def.anchors(on_a, on_b).axis(axis)
            };
            let joint = world.create_joint(def).unwrap();
            let joint = world.joint(joint).unwrap();
            assert!(joint.anchors()[1].distance(on_b) + joint.axis().distance(axis) + joint.angle().abs() < 1e-5);
            run(&mut world, 30);
            position(&world, b)
        });
        assert_within(&format!("the difference for kind {kind}"), by_world.distance(by_frames), 0.0, 1e-3);
    }
}

#[test]
fn sliding_joints_take_motors_and_limits_while_they_run() {
    type Make = fn([f32; 2], f32) -> JointKind;
    let kinds: [Make; 3] = [
        |[lower, upper], speed| Prismatic::default().limits(lower, upper).motor(speed, 50.0).into(),
        |[lower, upper], speed| PinSlot::default().limits(lower, upper).motor(speed, 50.0).into(),
        |[lower, upper], speed| Distance::default().limits(lower, upper).motor(speed, 50.0).into(),
    ];
    for make in kinds {
        let mut world = weightless();
        let body = add(&mut world, dynamic([2.0, 0.0]), block(1.0, 1.0));
        let joint = mount(&mut world, body, make([1.0, 3.0], 0.0), |def| def.anchors([0.0, 0.0], [2.0, 0.0]));
        for (limits, speed, end) in [([1.0, 3.0], 1.0, 3.0), ([1.0, 5.0], 2.0, 5.0), ([0.5, 5.0], -3.0, 0.5)] {
            let kind = make(limits, speed);
            world.edit_joint(joint, |def| def.kind(kind)).unwrap();
            run(&mut world, 30);
            assert_percent(&format!("the speed of {kind:?}"), velocity(&world, body).x, speed);
            run(&mut world, 150);
            assert_within(&format!("the end of {kind:?}"), position(&world, body).x, end, 0.005);
        }
    }
}

#[test]
fn a_sleeping_body_follows_a_change_to_its_joint() {
    let changes: [(usize, JointKind, f32); 5] = [
        (3, Wheel::default().spring(1.0, 1.0).limits(-0.1, 0.0).into(), -2.1),
        (4, Distance::default().length(1.0).into(), -1.0),
        (5, Weld::default().linear_spring(1.0, 1.0).into(), -2.0 - 10.0 / (TAU * TAU)),
        (6, MotorJoint::new(100.0, 100.0).offset([0.0, 1.0]).into(), -1.0),
        (9, Pulley::new([-3.0, 0.0], [0.0, -1.0]).length(5.0).into(), -3.0),
    ];
    for (kind, changed, height) in changes {
        let (mut world, body, joint) = borne(kind, |def| def);
        run(&mut world, 180);
        assert!(all_asleep(&world), "{changed:?}");
        world.edit_joint(joint, |def| def.kind(changed)).unwrap();
        run(&mut world, 240);
        assert_within(&format!("the height on {changed:?}"), position(&world, body).y, height, 0.01);
    }
}

#[test]
fn a_rack_and_pinion_breaks_or_goes_with_its_joints() {
    for removed in [None, Some(0), Some(1)] {
        let mut world = weightless();
        let (pinion, hinge) = mounted(&mut world, [0.0, 0.0], Revolute::default().motor(2.0, 100.0));
        let (rack, slider) = mounted(&mut world, [0.0, 3.0], Prismatic::default());
        let gear = world.create_joint(JointDef::new(pinion, rack, Gear::new(hinge, slider, 4.0))).unwrap();
        for ratio in [4.0, -1.0] {
            world.tune_joint(gear, |gear: Gear| gear.ratio(ratio)).unwrap();
            run(&mut world, 30);
            assert_percent("the rack's speed", velocity(&world, rack).x, -2.0 / ratio);
        }
        match removed {
            Some(0) => world.remove_joint(hinge).unwrap(),
            Some(_) => world.remove_body(rack).unwrap(),
            None => {
                world.edit_joint(gear, |def| def.break_force(20.0)).unwrap();
                world.body_mut(rack).unwrap().apply_force([30.0, 0.0]).unwrap();
            }
        }
        run(&mut world, 1);
        assert!(world.joint(gear).is_err());
        assert_eq!(world.events().joints_broken().len(), usize::from(removed.is_none()));
    }
}

/// The ends of the lines that were drawn.
struct Lines(Vec<Vec2>);

impl DebugDraw for Lines {
    fn polygon(&mut self, _: &[Vec2], _: f32, _: DebugRole) {}

    fn circle(&mut self, _: Vec2, _: f32, _: DebugRole) {}

    fn line(&mut self, a: Vec2, b: Vec2, _: DebugRole) {
        self.0.extend([a, b]);
    }

    fn point(&mut self, _: Vec2, _: DebugRole) {}
}

#[test]
fn every_kind_is_drawn_at_its_anchor_until_its_body_is_removed() {
    for kind in 0..10 {
        let (mut world, body, joint) = borne(kind, |def| def);
        let drawn = |world: &World| {
            let mut lines = Lines(Vec::new());
            world.debug_draw(DebugFlags::JOINTS, &mut lines);
            lines.0
        };
        assert!(drawn(&world).iter().any(|end| end.distance(position(&world, body)) < 0.3), "kind {kind}");
        world.remove_body(body).unwrap();
        assert!(drawn(&world).is_empty() && world.joint(joint).is_err(), "kind {kind}");
    }
}
