//! Many poses and velocities in one call, and poses between steps.

use fulcrum2d::*;

use crate::support::*;

#[test]
fn many_bodies_are_written_and_read_as_one_by_one_or_not_at_all() {
    let (mut world, mut dice) = (World::default(), Dice::new(0));
    let bodies: Vec<_> =
        (0..30).map(|i| add(&mut world, [dynamic, kinematic][i % 2]([i as f32, 0.0]), ball(0.3))).collect();
    let poses: Vec<_> = bodies.iter().map(|_| Placement::new(dice.point(9.0), dice.angle())).collect();
    let velocities: Vec<_> = bodies.iter().map(|_| Velocity::new(dice.point(9.0), dice.angle())).collect();
    let mut twin = world.clone();
    world.set_poses(&bodies, &poses).and(world.set_velocities(&bodies, &velocities)).unwrap();
    for ((&body, pose), velocity) in bodies.iter().zip(&poses).zip(&velocities) {
        let mut body = twin.body_mut(body).unwrap();
        body.teleport(pose.position, pose.angle)
            .and(body.set_velocity(velocity.linear))
            .and(body.set_spin(velocity.spin))
            .unwrap();
    }
    let (mut read_poses, mut read_velocities) = (vec![Placement::default(); 99], Vec::new());
    world.poses(&bodies, &mut read_poses).and(world.velocities(&bodies, &mut read_velocities)).unwrap();
    assert_eq!(read_velocities, velocities);
    assert!(read_poses.iter().copied().eq(bodies.iter().map(|&body| twin.body(body).unwrap().pose())));
    [&mut world, &mut twin].into_iter().for_each(|world| run(world, 30));
    assert_eq!(world.state_hash(), twin.state_hash());

    let (wall, gone) = (ground(&mut world), BodyId::from_bits(0));
    let (before, kept) = (world.state_hash(), read_poses.clone());
    let refusals = [
        world.set_poses(&bodies[1..], &poses),
        world.set_poses(&[bodies[0], gone], &poses[..2]),
        world.set_poses(&bodies[..2], &[poses[0], Placement::new([0.0, f32::NAN], 0.0)]),
        world.set_velocities(&bodies, &velocities[1..]),
        world.set_velocities(&[bodies[0], wall], &velocities[..2]),
        world.poses(&[bodies[0], gone], &mut read_poses),
        world.interpolated_poses(&bodies, 1.5, &mut read_poses),
    ];
    assert!(refusals.iter().all(Result::is_err) && world.state_hash() == before && read_poses == kept);
}

#[test]
fn interpolated_poses_run_from_the_last_pose_to_this_one_through_any_impact() {
    for seed in 0..8 {
        let (mut world, mut dice) = (sleepless(), Dice::new(seed));
        let room = Shape::polyline(corners(12.0, 12.0), PolylineDef::default().closed(true)).unwrap();
        add(&mut world, fixed([0.0, 0.0]), room);
        add(&mut world, fixed([0.0, 0.0]), ball(3.0).sensor(seed % 2 == 0));
        let bat = add(&mut world, kinematic([4.0, -4.0]), block(2.0, 0.2));
        let hero = add(&mut world, kinematic([-5.0, -5.0]), ball(0.4));
        world
            .create_character(hero, CharacterDef::default())
            .and(world.character_mut(hero).unwrap().walk(2.0))
            .unwrap();
        for i in 0..10 {
            let shape = Shape::rectangle(0.4, 0.3).unwrap().placed(dice.point(0.2), 0.0).unwrap();
            let def = dynamic([i as f32 - 4.5, 4.5]).velocity(dice.point(if i < 5 { 5.0 } else { 90.0 }));
            add(&mut world, def, ColliderDef::new(shape).restitution(0.7));
        }
        let bodies: Vec<_> = world.bodies().map(Body::id).collect();
        let [mut last, mut start, mut end] = [(); 3].map(|()| Vec::new());
        for step in 0..120 {
            world.poses(&bodies, &mut last).unwrap();
            run(&mut world, 1);
            world.body_mut(bat).unwrap().spin_about([3.0 + (step / 10 % 2) as f32, -4.0], 2.0).unwrap();
            world
                .interpolated_poses(&bodies, 0.0, &mut start)
                .and(world.interpolated_poses(&bodies, 1.0, &mut end))
                .unwrap();
            for (i, &body) in bodies.iter().enumerate() {
                assert_eq!(end[i], world.body(body).unwrap().pose());
                let turned = Vec2::from_angle(start[i].angle).distance(Vec2::from_angle(last[i].angle));
                assert!(
                    start[i].position.distance(last[i].position) < 2e-3 && turned < 5e-3,
                    "{seed}, {step}, {i}: {:?} {:?}",
                    start[i],
                    last[i]
                );
            }
        }
    }
}

#[test]
fn a_body_is_drawn_on_its_arc_and_not_on_the_way_of_a_teleport() {
    let mut world = World::default();
    let arm = add(&mut world, fixed([2.0, 0.0]), ball(0.1));
    world.body_mut(arm).unwrap().turn_about([0.0, 0.0], 4.0).unwrap();
    run(&mut world, 1);
    let middle = world.body(arm).unwrap().interpolated_pose(0.5).unwrap();
    assert!(middle.position.distance(Vec2::from_angle(2.0) * 2.0) < 1e-5 && (middle.angle - 2.0).abs() < 1e-5);
    world.body_mut(arm).unwrap().teleport([7.0, 7.0], 0.0).unwrap();
    assert_eq!(world.body(arm).unwrap().interpolated_pose(0.0), Ok(Placement::new([7.0, 7.0], 0.0)));
}
