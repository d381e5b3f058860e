//! Bodies that leave the range in which the engine works.

use fulcrum2d::{BodyId, BodyMut, CharacterDef, Distance, Drag, JointDef, Revolute, World};

use crate::support::*;

/// Steps until something runs away, and checks that it is this body alone, left in a usable state.
#[track_caller]
fn assert_retired(world: &mut World, body: BodyId) {
    let reported = (0..200).find_map(|_| {
        run(world, 1);
        Some(world.events().runaways().to_vec()).filter(|bodies| !bodies.is_empty())
    });
    assert_eq!(reported, Some(vec![body]));
    let view = world.body(body).unwrap();
    assert!(!view.is_enabled() && view.position().abs().max_element() <= 1e9 && view.velocity().length() == 0.0);
    let mut body = world.body_mut(body).unwrap();
    body.teleport([0.0, 9.0], 0.0).unwrap();
    body.set_gravity_scale(1.0).unwrap();
    body.set_enabled(true);
    run(world, 1);
    assert_eq!(world.events().runaways(), []);
}

#[test]
fn a_body_that_is_forced_past_the_largest_speed_harms_nothing_that_it_touches() {
    let causes: [fn(&mut BodyMut<'_>); 3] = [
        |body| body.apply_force([0.0, -1e37]).unwrap(),
        |body| body.apply_torque(1e30).unwrap(),
        |body| body.apply_force([1e12, 0.0]).unwrap(),
    ];
    for cause in causes {
        let mut world = sleepless();
        ground(&mut world);
        let [below, body, beside] =
            [[0.0, 0.5], [0.0, 1.5], [1.0, 0.5]].map(|at| add(&mut world, dynamic(at), block(1.0, 1.0)));
        let joint = world.create_joint(JointDef::new(beside, body, Revolute::default())).unwrap();
        run(&mut world, 30);
        cause(&mut world.body_mut(body).unwrap());
        run(&mut world, 1);
        assert_eq!(world.events().runaways(), [body]);
        world.remove_joint(joint).unwrap();
        run(&mut world, 30);
        assert!(position(&world, below).distance([0.0, 0.5].into()) < 0.01);
        assert!(position(&world, beside).distance([1.0, 0.5].into()) < 0.01);
    }
}

#[test]
fn whatever_travels_out_of_range_is_disabled_and_reported() {
    for def in [dynamic([9e8, 0.0]), kinematic([9e8, 0.0])] {
        let mut world = World::default();
        let body = add(&mut world, def.velocity([1e8, 0.0]), ball(1.0));
        assert_retired(&mut world, body);
    }
    let mut world = World::default();
    let body = add(&mut world, kinematic([9e8, 0.0]), ball(1.0));
    world.create_character(body, CharacterDef::default()).unwrap();
    world.character_mut(body).unwrap().walk(1e8).unwrap();
    assert_retired(&mut world, body);
}

#[test]
fn a_joint_is_never_given_a_length_or_a_point_that_is_out_of_range() {
    let mut world = World::default();
    let [a, b] = [-9e8, 9e8].map(|x| add(&mut world, dynamic([x, 0.0]), ball(1.0)));
    assert!(world.create_joint(JointDef::new(a, b, Distance::default())).is_err());
    assert!(world.create_joint(JointDef::new(a, b, Revolute::default())).is_err());
    world.create_joint(JointDef::new(a, b, Drag::new([0.0, 9e8])).local_anchors([0.0; 2], [0.0; 2])).unwrap();
    assert!(world.shift_origin([0.0, -9e8]).is_err());
    assert_eq!(position(&world, a).y, 0.0);
}
