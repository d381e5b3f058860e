//! Colliders and joints that are switched off, and bodies that ignore each other.

use fulcrum2d::*;

use crate::support::*;

fn switch(world: &mut World, joint: JointId, enabled: bool) {
    world.edit_joint(joint, |def| def.enabled(enabled)).unwrap();
}

#[test]
fn a_collider_that_is_off_weighs_nothing_and_meets_nothing() {
    let mut world = World::default();
    ground(&mut world);
    let hero = add(&mut world, dynamic([0.0, 2.5]).fixed_rotation(true), block(1.0, 1.0));
    let stilts =
        world.create_collider(hero, Shape::rectangle(1.0, 2.0).unwrap().placed([0.0, -1.5], 0.0).unwrap()).unwrap();
    run(&mut world, 60);
    assert!(all_asleep(&world));

    world.edit_collider(stilts, |def| def.enabled(false)).unwrap();
    assert_eq!(world.overlap_point([0.0, 1.0], QueryFilter::default()), Ok(vec![]));
    assert_eq!((world.body(hero).unwrap().mass(), world.body(hero).unwrap().colliders().count()), (1.0, 2));
    run(&mut world, 1);
    assert!(matches!(world.events().contacts_ended(), [touch] if touch.other(stilts).is_some()));
    run(&mut world, 90);
    assert_near(position(&world, hero).y, 0.5, 0.005);

    world.body_mut(hero).unwrap().teleport([0.0, 3.0], 0.0).unwrap();
    world.edit_collider(stilts, |def| def.enabled(true)).unwrap();
    run(&mut world, 90);
    assert_near(position(&world, hero).y, 2.5, 0.005);
    assert_eq!(world.body(hero).unwrap().mass(), 3.0);

    world.edit_collider(stilts, |def| def.enabled(false)).unwrap();
    world.remove_body(hero).unwrap();
    assert_eq!(world.collider(stilts).unwrap_err(), Error::StaleCollider);
}

#[test]
fn a_tile_that_is_off_uncovers_its_neighbors() {
    let mut world = weightless();
    let level = world.create_body(BodyDef::default()).unwrap();
    let tile = |x: f32| Shape::rectangle(1.0, 1.0).unwrap().placed([x, 0.0], 0.0).unwrap();
    let [door, _] = [0.0, 1.0].map(|x| world.create_collider(level, tile(x)).unwrap());
    run(&mut world, 2);
    world.edit_collider(door, |def| def.enabled(false)).unwrap();
    let shot = add(&mut world, dynamic([-2.0, 0.0]).velocity([5.0, 0.0]), ball(0.1));
    run(&mut world, 40);
    assert_near(position(&world, shot).x, 0.4, 0.005);
}

#[test]
fn a_joint_that_is_off_holds_nothing_and_lets_its_bodies_collide() {
    let mut world = World::default();
    let floor = ground(&mut world);
    let lamp = add(&mut world, dynamic([0.0, 3.0]), ball(0.5));
    let hook = world.create_joint(JointDef::new(floor, lamp, Weld::default())).unwrap();
    run(&mut world, 60);
    switch(&mut world, hook, false);
    run(&mut world, 120);
    assert_near(position(&world, lamp).y, 0.5, 0.005);
    assert!(all_asleep(&world) && world.joint(hook).unwrap().force() == Vec2::ZERO);
    assert_near(world.joint(hook).unwrap().linear_error(), 2.5, 0.005);
    switch(&mut world, hook, true);
    run(&mut world, 180);
    assert_near(position(&world, lamp).y, 3.0, 0.005);
    switch(&mut world, hook, false);
    world.remove_body(lamp).unwrap();
    assert_eq!(world.joints().count(), 0);
}

#[test]
fn a_gear_is_a_clutch_that_takes_up_its_wheels_as_they_stand() {
    for off in 0..3 {
        let mut world = weightless();
        let frame = world.create_body(BodyDef::default()).unwrap();
        let [a, b] = [0.0, 3.0].map(|x| add(&mut world, dynamic([x, 0.0]), ball(1.0)));
        let drive = Revolute::default().motor(2.0, 100.0);
        let hinges = [(a, drive), (b, Revolute::default())]
            .map(|(it, kind)| world.create_joint(JointDef::new(frame, it, kind)).unwrap());
        let gear = world.create_joint(JointDef::new(a, b, Gear::new(hinges[0], hinges[1], 1.0))).unwrap();
        let chosen = [hinges[0], hinges[1], gear][off];
        switch(&mut world, chosen, false);
        world.body_mut(a).unwrap().set_spin(2.0).unwrap();
        run(&mut world, 50);
        assert_eq!(world.body(b).unwrap().spin(), 0.0);
        switch(&mut world, chosen, true);
        for _ in 0..30 {
            run(&mut world, 1);
            assert!(world.body(b).unwrap().spin().abs() < 2.1 && world.joint(gear).unwrap().angular_error() < 0.01);
        }
        assert_near(world.body(b).unwrap().spin(), -2.0, 0.01);
    }
}

#[test]
fn bodies_that_ignore_each_other_pass_through_and_sleep_apart() {
    for speed in [4.0, 300.0] {
        let mut world = weightless();
        let [archer, other] = [0.0, 3.0].map(|x| add(&mut world, dynamic([x, 0.0]), ball(0.5).density(100.0)));
        world.create_collider(archer, ball(0.8).sensor(true)).unwrap();
        let arrow = add(&mut world, dynamic([0.0, 0.0]).velocity([speed, 0.0]), ball(0.1));
        let [first, second] =
            [(); 2].map(|()| world.create_joint(JointDef::new(arrow, archer, Ignore::default())).unwrap());
        world.remove_joint(first).unwrap();
        let mut met = Vec::new();
        for _ in 0..90 {
            run(&mut world, 1);
            let events = world.events();
            met.extend(
                events.contacts_begun().iter().chain(events.sensors_entered()).map(|it| it.other(arrow).unwrap().body),
            );
            world.body_mut(arrow).unwrap().wake();
        }
        assert!(!met.is_empty() && met.iter().all(|&body| body == other) && !world.body(archer).unwrap().is_awake());

        world.body_mut(arrow).unwrap().teleport([0.55, 0.0], 0.0).unwrap();
        world.body_mut(arrow).unwrap().set_velocity([0.0, 0.0]).unwrap();
        run(&mut world, 2);
        switch(&mut world, second, false);
        run(&mut world, 1);
        assert_eq!((world.events().contacts_begun().len(), world.events().sensors_entered().len()), (1, 1));
    }
}

#[test]
fn a_character_walks_through_what_it_ignores_or_is_off() {
    let mut world = World::default();
    ground(&mut world);
    let hero = add(&mut world, kinematic([0.0, 0.5]), ball(0.5));
    world.create_character(hero, CharacterDef::default()).unwrap();
    let [ghost, ..] = [(2.0, true), (4.0, false), (6.0, true)]
        .map(|(x, on)| add(&mut world, fixed([x, 0.0]), block(1.0, 4.0).enabled(on)));
    world.create_joint(JointDef::new(ghost, hero, Ignore::default())).unwrap();
    world.character_mut(hero).unwrap().walk(4.0).unwrap();
    run(&mut world, 120);
    assert_near(position(&world, hero).x, 5.0, 0.01);
}
