//! Every property is set, read back, carried through both kinds of snapshot, and unset.

use fulcrum2d::*;

use crate::support::*;

/// Checks a world, its clone, and its snapshot in memory, as bytes, and as bytes without their cache.
fn in_every_copy(world: &World, check: impl Fn(&World)) {
    let rebuilt = crate::snapshot_bytes::without_cache(world).snapshot();
    check(world);
    check(&world.clone());
    for snapshot in [world.snapshot(), Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap(), rebuilt] {
        let mut copy = World::new(WorldDef::default().threads(world.threads()).simd(world.simd())).unwrap();
        copy.restore(&snapshot);
        check(&copy);
    }
}

#[test]
fn of_a_world() {
    let plain = WorldDef::default().units_per_meter(32.0).simd(SimdLevel::available()[0]);
    let def = plain.clone().gravity([1.0, 2.0]).substeps(7).sleep(false).hit_speed(3.0).threads(2);
    let mut changed = world_with(plain);
    changed.set_sleep(false);
    changed
        .set_gravity([1.0, 2.0])
        .and(changed.set_substeps(7))
        .and(changed.set_hit_speed(3.0))
        .and(changed.set_threads(2))
        .unwrap();
    assert!([changed.set_substeps(0), changed.set_hit_speed(-1.0), changed.set_threads(0)].iter().all(Result::is_err));
    for world in [world_with(def.clone()), changed] {
        in_every_copy(&world, |world| assert_eq!(world.def(), def));
    }
}

#[test]
fn new_substeps_hold_for_bodies_that_are_there_already() {
    let [mut changed, mut made] = [4, 9].map(|substeps| {
        let mut world = world_with(WorldDef::default().substeps(substeps));
        for i in 0..20 {
            add(&mut world, dynamic([i as f32, 0.0]).substeps([1, 6, 12][i % 3]), ball(0.3));
        }
        world
    });
    changed.set_substeps(9).unwrap();
    [&mut changed, &mut made].into_iter().for_each(|world| run(world, 20));
    assert_eq!(changed.state_hash(), made.state_hash());
}

#[test]
fn of_a_body() {
    let (mass, drag) = (MassProperties::new(2.0, [0.0, 0.0], 3.0), TailDrag::new([-1.0, 0.0], 0.5));
    type Setter = Box<dyn Fn(&mut BodyMut) -> Result<()>>;
    let plain = || dynamic([0.0, 0.0]);
    let sure = |set: fn(&mut BodyMut)| -> Setter {
        Box::new(move |body| {
            set(body);
            Ok(())
        })
    };
    let cases: Vec<(BodyDef, Setter)> = vec![
        (kinematic([0.0, 0.0]), sure(|body| body.set_body_type(BodyType::Kinematic))),
        (plain().position([1.0, 2.0]).angle(0.5), Box::new(|body| body.teleport([1.0, 2.0], 0.5))),
        (plain().velocity([1.0, 2.0]), Box::new(|body| body.set_velocity([1.0, 2.0]))),
        (plain().spin(2.0), Box::new(|body| body.set_spin(2.0))),
        (plain().linear_damping(2.0), Box::new(|body| body.set_linear_damping(2.0))),
        (plain().angular_damping(2.0), Box::new(|body| body.set_angular_damping(2.0))),
        (plain().gravity_scale(2.0), Box::new(|body| body.set_gravity_scale(2.0))),
        (plain().fixed_rotation(true), sure(|body| body.set_fixed_rotation(true))),
        (plain().fixed_x(true), sure(|body| body.set_fixed_x(true))),
        (plain().fixed_y(true), sure(|body| body.set_fixed_y(true))),
        (plain().fixed_x(true).fixed_y(true), sure(|body| (body.set_fixed_y(true), body.set_fixed_x(true)).1)),
        (plain().max_speed(2.0), Box::new(|body| body.set_max_speed(Some(2.0)))),
        (plain().awake(false), sure(|body| body.sleep())),
        (plain().can_sleep(false), sure(|body| body.set_can_sleep(false))),
        (plain().enabled(false), sure(|body| body.set_enabled(false))),
        (plain().continuous(false), sure(|body| body.set_continuous(false))),
        (plain().substeps(2), Box::new(|body| body.set_substeps(Some(2)))),
        (plain().mass(mass), Box::new(move |body| body.set_mass(Some(mass)))),
        (plain().tail_drag(drag), Box::new(move |body| body.set_tail_drag(Some(drag)))),
        (plain().user_data(2), sure(|body| body.set_user_data(2))),
    ];
    let mut world = World::default();
    let pairs: Vec<_> =
        cases.iter().map(|(def, _)| [def.clone(), plain()].map(|def| world.create_body(def).unwrap())).collect();
    cases.iter().zip(&pairs).for_each(|((_, set), pair)| set(&mut world.body_mut(pair[1]).unwrap()).unwrap());
    in_every_copy(&world, |world| {
        for ((def, _), pair) in cases.iter().zip(&pairs) {
            assert!(*def != plain() && pair.iter().all(|&body| world.body(body).unwrap().def() == *def), "{def:?}");
        }
    });
    let all = plain().max_speed(1.0).substeps(2).mass(mass).tail_drag(drag);
    assert_eq!(all.without_max_speed().without_substeps().without_mass().without_tail_drag(), plain());
}

#[test]
fn of_what_a_body_has_been_told() {
    let mut world = World::default();
    let [pushed, turned] =
        [dynamic, kinematic].map(|kind| add(&mut world, kind([1.0, 0.0]), block(2.0, 4.0).sensor(true)));
    world.body_mut(pushed).unwrap().apply_force_at([0.0, 3.0], [3.0, 0.0]).unwrap();
    world.body_mut(turned).unwrap().spin_about([5.0, 6.0], 1.0).unwrap();
    in_every_copy(&world, |world| {
        let [pushed, turned] = [pushed, turned].map(|body| world.body(body).unwrap());
        assert_eq!((pushed.force(), pushed.torque(), pushed.pivot()), (Vec2::new(0.0, 3.0), 6.0, None));
        assert_eq!(
            (turned.pivot(), pushed.bounds()),
            (Some(Vec2::new(5.0, 6.0)), Some(Aabb::new([0.0, -2.0], [2.0, 2.0])))
        );
    });
    world.body_mut(pushed).unwrap().clear_forces();
    run(&mut world, 1);
    assert_near(velocity(&world, pushed).y, -10.0 * DT, 1e-6);
}

#[test]
fn of_a_collider() {
    let line = Shape::polyline([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]], PolylineDef::default().one_sided(true)).unwrap();
    let (plain, filter) = (ColliderDef::new(line.clone()), Filter::default().category(2).mask(6).group(-3));
    let sticky = Sticky::default().impulse(1.0).mask(2).to_sticky(true).release_impulse(9.0);
    let segments = [
        SegmentMaterial::default().friction(0.1).conveyor_speed(2.0),
        SegmentMaterial::default().restitution(0.3).rolling_resistance(0.4),
    ];
    let optional = |def: ColliderDef| {
        let def = def.restitution_threshold(4.0).friction_mixing(Mixing::Min).restitution_mixing(Mixing::Product);
        def.segment_materials(segments).one_way([0.0, 1.0]).sticky(sticky)
    };
    let def = optional(plain.clone())
        .density(2.0)
        .friction(0.25)
        .restitution(0.75)
        .rolling_resistance(0.1)
        .conveyor_speed(-3.0);
    let def = def.filter(filter).sensor(true).sees_sensors(true).hooked(true).user_data(5);
    let mut world = World::default();
    let body = world.create_body(dynamic([0.0, 0.0])).unwrap();
    let colliders =
        [def.clone().enabled(false), def.clone(), plain.clone()].map(|def| world.create_collider(body, def).unwrap());
    world.edit_collider(colliders[2], |_| def.clone()).unwrap();
    in_every_copy(&world, |world| {
        assert!(world.body(body).unwrap().colliders().map(Collider::id).eq([1, 2, 0].map(|i| colliders[i])));
        for (i, it) in colliders.map(|collider| world.collider(collider).unwrap()).into_iter().enumerate() {
            assert_eq!((it.def(), it.is_enabled(), it.shape()), (def.clone().enabled(i > 0), i > 0, &line));
            assert_eq!([it.density(), it.friction(), it.restitution()], [2.0, 0.25, 0.75]);
            assert_eq!([it.restitution_threshold(), it.rolling_resistance(), it.conveyor_speed()], [4.0, 0.1, -3.0]);
            assert_eq!([it.friction_mixing(), it.restitution_mixing()], [Some(Mixing::Min), Some(Mixing::Product)]);
            assert_eq!(
                (it.segment_materials(), it.one_way(), it.sticky()),
                (&segments[..], Some(Vec2::Y), Some(sticky))
            );
            assert!(
                it.filter() == filter && it.is_sensor() && it.sees_sensors() && it.is_hooked() && it.user_data() == 5
            );
        }
    });
    let unset =
        optional(plain.clone()).without_restitution_threshold().without_friction_mixing().without_restitution_mixing();
    assert_eq!(unset.without_segment_materials().without_one_way().without_sticky(), plain);
    assert_eq!(Sticky::default().release_impulse(1.0).without_release_impulse(), Sticky::default());
}

#[test]
fn of_a_joint() {
    let mut world = World::default();
    let [a, b] = [0.0, 1.0].map(|x| world.create_body(dynamic([x, 0.0])).unwrap());
    let hinge = world.create_joint(JointDef::new(a, b, Revolute::default())).unwrap();
    let kinds: [JointKind; 12] = [
        Revolute::default().limits(-1.0, 2.0).motor(3.0, 4.0).spring(5.0, 0.5).rest(0.25).into(),
        Prismatic::default().limits(-1.0, 2.0).motor(3.0, 4.0).spring(5.0, 0.5).rest(0.25).into(),
        PinSlot::default().limits(-1.0, 2.0).motor(3.0, 4.0).spring(5.0, 0.5).rest(0.25).into(),
        Wheel::default().limits(-1.0, 2.0).motor(3.0, 4.0).without_spring().rest(0.25).into(),
        Distance::rope(3.0).length(2.0).motor(3.0, 4.0).spring(5.0, 0.5).into(),
        Weld::default().spring(1.0, 2.0).linear_spring(3.0, 4.0).into(),
        MotorJoint::new(1.0, 2.0).offset([3.0, 4.0]).angle(0.5).response(6.0).into(),
        Friction::new(1.0, 2.0).into(),
        Drag::new([1.0, 2.0]).max_force(3.0).into(),
        Pulley::new([1.0, 2.0], [3.0, 4.0]).ratio(2.0).length(9.0).into(),
        Gear::new(hinge, hinge, 2.0).into(),
        Ignore::default().into(),
    ];
    let def = |(kind, enabled): (JointKind, bool)| {
        let def = JointDef::new(a, b, kind)
            .local_anchors([1.0, 2.0], [3.0, 4.0])
            .local_axis([0.0, -1.0])
            .reference_angle(0.5);
        def.collide_connected(true).break_force(7.0).break_torque(8.0).enabled(enabled).user_data(9)
    };
    let cases: Vec<_> = kinds.into_iter().flat_map(|kind| [(kind, true), (kind, false)]).collect();
    let joints: Vec<_> = cases.iter().map(|&case| world.create_joint(def(case)).unwrap()).collect();
    in_every_copy(&world, |world| {
        assert_eq!(world.body(a).unwrap().joints().count(), 25);
        for (&case, it) in cases.iter().zip(joints.iter().map(|&joint| world.joint(joint).unwrap())) {
            assert_eq!((it.def(), (it.kind(), it.is_enabled())), (def(case), case));
            assert_eq!((it.break_force(), it.break_torque(), it.collides_connected()), (Some(7.0), Some(8.0), true));
        }
    });
    world.edit_joint(joints[0], JointDef::unbreakable).unwrap();
    world.tune_joint(joints[0], |it: Revolute| it.without_limits().without_motor().without_spring().rest(0.0)).unwrap();
    let it = world.joint(joints[0]).unwrap();
    assert_eq!((it.kind(), it.break_force(), it.break_torque()), (Revolute::default().into(), None, None));
}

#[test]
fn of_a_character() {
    let plain = CharacterDef::default().max_slope(0.5).knock_back(true);
    let def = plain.up([0.0, 1.0]).step_height(0.1).snap_distance(0.2).push_force(3.0).recovery(4.0);
    assert_eq!(
        def.without_up().without_step_height().without_snap_distance().without_push_force().without_recovery(),
        plain
    );
    let mut world = World::default();
    ground(&mut world);
    let hero = add(&mut world, kinematic([0.0, 0.504]).mass(MassProperties::new(8.0, [0.0, 0.0], 1.0)), ball(0.5));
    world.create_character(hero, def).and_then(|()| world.character_mut(hero)?.walk(1.0)).unwrap();
    run(&mut world, 1);
    world.body_mut(hero).unwrap().apply_impulse([16.0, 24.0]).unwrap();
    in_every_copy(&world, |world| {
        let it = world.character(hero).unwrap();
        assert_eq!(
            (it.def(), it.velocity(), it.contacts().len(), it.has_knock_back()),
            (def, Vec2::splat(3.0), 1, true)
        );
        assert_eq!(
            [it.max_slope(), it.step_height(), it.snap_distance(), it.push_force(), it.recovery(), it.mass()],
            [0.5, 0.1, 0.2, 3.0, 4.0, 8.0]
        );
    });
}

#[test]
fn a_joint_tells_its_speed_its_effort_and_its_error() {
    for density in [1.0, 500.0] {
        let mut world = sleepless();
        let frame = world.create_body(BodyDef::default()).unwrap();
        let [arm, lift, bob] =
            [1.0, 5.0, 9.0].map(|x| add(&mut world, dynamic([x, 0.0]), block(1.0, 1.0).density(density)));
        let [hinge, ram, winch] = [
            JointDef::new(frame, arm, Revolute::default().motor(0.1, 1e6)).anchor([-1.0, 0.0]),
            JointDef::new(frame, lift, Prismatic::default().motor(0.5, 1e6)).axis([0.0, 1.0]),
            JointDef::new(frame, bob, Distance::rope(9.0).motor(-0.25, 1e6)).anchors([9.0, 5.0], [9.0, 0.0]),
        ]
        .map(|def| world.create_joint(def).unwrap());
        run(&mut world, 60);
        let [hinge, ram, winch] = [hinge, ram, winch].map(|joint| world.joint(joint).unwrap());
        for (read, expected) in [(hinge.spin(), 0.1), (ram.speed(), 0.5), (winch.speed(), -0.25)] {
            assert_near(read, expected, 0.002);
        }
        for (joint, effort) in [(hinge, 20.0 * hinge.angle().cos()), (ram, 10.0), (winch, -10.0)] {
            assert_near(joint.motor_effort() / density, effort, 0.1);
            assert!(joint.linear_error() < 0.003 && joint.angular_error() < 0.003);
        }
    }

    let mut world = World::default();
    let [a, b] = [fixed, dynamic].map(|kind| world.create_body(kind([0.0, 0.0])).unwrap());
    let cases: [(JointKind, f32, f32); 9] = [
        (Revolute::default().into(), 5.0, 0.0),
        (Revolute::default().limits(0.0, 0.25).into(), 5.0, 0.75),
        (Prismatic::default().into(), 4.0, 1.0),
        (PinSlot::default().limits(6.0, 7.0).into(), 5.0, 0.0),
        (Distance::rope(4.0).into(), 1.0, 0.0),
        (Weld::default().into(), 5.0, 1.0),
        (MotorJoint::new(1.0, 1.0).offset([3.0, 2.0]).angle(0.5).into(), 2.0, 0.5),
        (Friction::new(1.0, 1.0).into(), 0.0, 0.0),
        (Pulley::new([0.0, 1.0], [3.0, 0.0]).into(), 1.0, 0.0),
    ];
    let joints = cases.map(|case| world.create_joint(JointDef::new(a, b, case.0)).unwrap());
    world.body_mut(b).unwrap().teleport([3.0, 4.0], 1.0).unwrap();
    for (joint, (_, linear, angular)) in joints.into_iter().zip(cases) {
        assert_near(world.joint(joint).unwrap().linear_error(), linear, 1e-5);
        assert_near(world.joint(joint).unwrap().angular_error(), angular, 1e-5);
    }
}
