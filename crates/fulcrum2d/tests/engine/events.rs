//! What events and hooks carry, and when they stay silent.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fulcrum2d::*;

use crate::support::*;

const TYPES: [BodyType; 3] = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic];

fn counts(world: &World) -> [usize; 4] {
    let events = world.events();
    [events.contacts_begun(), events.contacts_ended(), events.sensors_entered(), events.sensors_exited()]
        .map(<[_]>::len)
}

#[test]
fn events_carry_user_data_even_of_what_is_gone_and_can_be_acted_on() {
    let mut world = World::default();
    let floor = add(&mut world, fixed([0.0, -1.0]).user_data(1), block(9.0, 2.0).user_data(2));
    let vase = add(&mut world, dynamic([0.0, 0.6]).velocity([1.0, -9.0]).user_data(3), ball(0.5).user_data(4));
    run(&mut world, 1);
    let held = world.shared_events();
    assert!(std::ptr::eq(&*held, world.events()));
    for hit in held.hits() {
        let (own, theirs) = (hit.seen_from(vase).unwrap(), hit.seen_from(floor).unwrap());
        assert_eq!([own.body_user_data_b, own.user_data_b, own.body_user_data_a, own.user_data_a], [1, 2, 3, 4]);
        assert!(own.normal == -Vec2::Y && theirs.normal == Vec2::Y && own.pose_a == theirs.pose_b);
        assert!((own.normal.perp() * own.tangent_impulse).x > 0.0, "the floor is dragged along");
        assert_eq!(hit.other(own.a).map(|it| it.body), Some(floor));
        world.remove_body(hit.other(floor).unwrap().body).unwrap();
    }
    run(&mut world, 1);
    assert_eq!(held.hits().len(), 1);
    let [ended] = world.events().contacts_ended() else { panic!() };
    assert_eq!(ended.other(floor).map(|it| (it.body, it.body_user_data, it.user_data)), Some((vase, 3, 4)));
    assert_eq!(ended.other(BodyId::from_bits(0)), None);
}

#[test]
fn each_body_is_said_to_fall_asleep_once() {
    let mut world = World::default();
    ground(&mut world);
    let bodies = [[0.0, 0.5], [0.0, 1.5], [5.0, 4.0]].map(|at| add(&mut world, dynamic(at), block(1.0, 1.0)));
    let mut asleep = Vec::new();
    for _ in 0..200 {
        run(&mut world, 1);
        asleep.extend_from_slice(world.events().fell_asleep());
        assert!(bodies.iter().all(|body| asleep.contains(body) != world.body(*body).unwrap().is_awake()));
    }
    assert_eq!(asleep.len(), 3);
}

#[test]
fn a_change_of_type_in_a_sensor_raises_no_event_and_the_true_exit_still_comes() {
    for (retyped, first, second) in (0..18).map(|i| (i % 2, TYPES[i / 2 % 3], TYPES[i / 6])) {
        let mut world = weightless();
        let bodies = [ball(2.0).sensor(true), ball(0.5)].map(|it| add(&mut world, fixed([0.0, 0.0]), it));
        world.body_mut(bodies[retyped]).unwrap().set_body_type(BodyType::Dynamic);
        run(&mut world, 1);
        assert_eq!(counts(&world), [0, 0, 1, 0]);
        for kind in [first, second] {
            world.body_mut(bodies[retyped]).unwrap().set_body_type(kind);
            for _ in 0..3 {
                run(&mut world, 1);
                assert_eq!(counts(&world), [0; 4], "{first:?}, then {second:?}");
            }
        }
        assert!(world.colliders().all(|collider| collider.overlaps().count() == 1));
        world.body_mut(bodies[1]).unwrap().teleport([9.0, 0.0], 0.0).unwrap();
        run(&mut world, 1);
        assert_eq!(counts(&world), [0, 0, 0, 1], "{first:?}, then {second:?}");
    }
}

#[test]
fn a_contact_outlives_a_change_of_type_or_shape_if_it_can() {
    let mut world = weightless();
    let floor = ground(&mut world);
    let body = add(&mut world, dynamic([0.0, 0.5]), block(1.0, 1.0));
    run(&mut world, 60);
    let collider = world.body(floor).unwrap().colliders().next().unwrap().id();
    let line = Shape::polyline([[-9.0, 1.0], [0.0, 1.0], [9.0, 1.0]], PolylineDef::default()).unwrap();
    for (changed, kind, ended) in
        [(floor, BodyType::Kinematic, 0), (floor, BodyType::Static, 0), (body, BodyType::Kinematic, 1)]
    {
        world.body_mut(changed).unwrap().set_body_type(kind);
        run(&mut world, 1);
        assert_eq!(counts(&world), [0, ended, 0, 0]);
        world.edit_collider(collider, |def| def.shape(line.clone())).unwrap();
        run(&mut world, 1);
        assert_eq!(counts(&world), [0; 4]);
    }
}

#[test]
fn a_sensor_sees_another_only_if_it_asks() {
    for (sees, speed) in (0..8).map(|i| ([i & 1 != 0, i & 2 != 0], if i < 4 { 6.0 } else { 400.0 })) {
        let mut world = weightless();
        let defs = [fixed([0.0, 0.0]), kinematic([-3.0, 0.0]).velocity([speed, 0.0])];
        let bodies = [0, 1].map(|i| add(&mut world, defs[i].clone(), ball(0.5).sensor(true).sees_sensors(sees[i])));
        let mut seen = [[0; 2]; 2];
        for _ in 0..60 {
            run(&mut world, 1);
            for (i, body) in bodies.into_iter().enumerate() {
                for (j, list) in [world.events().sensors_entered(), world.events().sensors_exited()].iter().enumerate()
                {
                    seen[i][j] += list.iter().filter(|touch| touch.body_a == body).count();
                }
                assert_eq!(
                    world.body(body).unwrap().colliders().next().unwrap().overlaps().count(),
                    seen[i][0] - seen[i][1]
                );
            }
        }
        assert_eq!(seen, sees.map(|sees| [usize::from(sees); 2]));
    }
}

#[test]
fn the_hook_is_told_where_both_bodies_are_and_how_they_move() {
    for speed in [3.0, 200.0] {
        let mut world = weightless();
        let wall = add(&mut world, kinematic([2.0, 0.0]).velocity([0.0, 1.0]), block(1.0, 9.0));
        let shape = Shape::circle(0.25).unwrap().placed([0.25, 0.0], 0.0).unwrap();
        add(&mut world, dynamic([0.0, 0.0]).velocity([speed, 0.0]).user_data(7), ColliderDef::new(shape).hooked(true));
        let mut drafts = Vec::new();
        while drafts.is_empty() {
            world.step_with(DT, |draft| drafts.push(draft.clone())).unwrap();
        }
        let draft = &drafts[0];
        assert_eq!((draft.body_a, draft.other(wall).unwrap().body_user_data), (wall, 7));
        assert_eq!(
            [draft.velocity_a, draft.velocity_b],
            [Velocity::new([0.0, 1.0], 0.0), Velocity::new([speed, 0.0], 0.0)]
        );
        assert_near(draft.pose_b.position.x, 1.0, 0.021);
        assert_near(draft.pose_a.position.y, draft.pose_b.position.x / speed, 1e-3);
    }
}

#[test]
fn a_hook_that_panics_leaves_a_whole_world_that_says_so() {
    for (threads, calls) in [(1, 0), (1, 7), (2, 3)] {
        let mut world = world_with(WorldDef::default().threads(threads));
        ground(&mut world);
        (0..20).for_each(|i| _ = add(&mut world, dynamic([i as f32, 0.4]), ball(0.4).hooked(true)));
        let (before, mut twin, mut left) = (world.snapshot(), world.clone(), calls);
        let hook = |draft: &mut ContactDraft| {
            draft.enabled = left > 0;
            assert!(left > 0, "the game has a bug");
            left -= 1;
        };
        let payload = catch_unwind(AssertUnwindSafe(|| world.step_with(DT, hook))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"the game has a bug"));
        assert!(world.is_poisoned() && world.clone().is_poisoned() && world.step(DT) == Err(Error::Poisoned));
        world.clear_poison();
        run(&mut world, 5);
        run(&mut twin, 6);
        assert_eq!(world.state_hash(), twin.state_hash());

        assert!(catch_unwind(AssertUnwindSafe(|| world.step_with(DT, |_| panic!()))).is_err());
        world.restore(&before);
        assert_eq!(world.step(DT), Ok(()));
    }
}
