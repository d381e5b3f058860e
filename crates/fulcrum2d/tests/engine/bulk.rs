//! Bodies with very many colliders or joints, which are edited by other means than those with few.

use fulcrum2d::{
    BodyDef, BodyId, BodyType, CharacterDef, ColliderDef, ColliderId, Filter, Gear, JointDef, JointId, QueryFilter,
    Revolute, Shape, Snapshot, Vec2, World,
};

use crate::snapshots::restored;
use crate::support::*;

fn tile(x: f32, y: f32) -> ColliderDef {
    Shape::rectangle(1.0, 1.0).unwrap().placed([x, y], 0.0).unwrap().into()
}

/// A row of tiles whose tops are at the body's origin, from there to the right.
fn add_row(world: &mut World, def: BodyDef, count: u16) -> BodyId {
    let body = world.create_body(def).unwrap();
    (0..count).for_each(|x| _ = world.create_collider(body, tile(f32::from(x) + 0.5, -0.5)).unwrap());
    body
}

/// Reading a snapshot's bytes checks all of the world's lists against each other.
#[track_caller]
fn assert_goes_on_alike_from_bytes(world: &mut World) {
    let read = Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap();
    assert!(read.is_exact(), "{read:?}");
    let mut copy = restored(&read);
    run(world, 3);
    run(&mut copy, 3);
    assert_eq!(copy.state_hash(), world.state_hash());
}

#[test]
fn a_body_that_loses_colliders_weighs_what_a_new_one_would() {
    for (seed, count) in [3, 31, 32, 33, 65, 400].into_iter().enumerate() {
        let (mut world, mut dice) = (World::default(), Dice::new(seed as u64));
        ground(&mut world);
        let body = world.create_body(dynamic([0.0, 0.5]).spin(0.1)).unwrap();
        // Taking away one that is far the heaviest would leave little of a sum but its rounding.
        let mut make = |i: u16| {
            tile(f32::from(i % 40), f32::from(i / 40)).density(if i % 50 == 2 { 1e8 } else { dice.between(1e-4, 1e-3) })
        };
        let mut left: Vec<ColliderId> = (0..count).map(|i| world.create_collider(body, make(i)).unwrap()).collect();
        while left.len() > 1 {
            let id = left.remove(dice.below(left.len()));
            world.remove_collider(id).unwrap();
            if dice.below(4) == 0 {
                world.edit_collider(left[dice.below(left.len())], |def| def.density(5e-4)).unwrap();
            }
            let (mut fresh, own) = (World::default(), world.body(body).unwrap());
            let twin = fresh.create_body(dynamic([0.0, 0.0])).unwrap();
            own.colliders().for_each(|collider| _ = fresh.create_collider(twin, collider.def()).unwrap());
            let twin = fresh.body(twin).unwrap();
            assert!(own.colliders().map(|collider| collider.id()).eq(left.iter().copied()));
            assert_near(own.mass() / twin.mass(), 1.0, 1e-6);
            assert_near(own.inertia() / twin.inertia(), 1.0, 1e-5);
            assert_near(own.local_center_of_mass().distance(twin.local_center_of_mass()), 0.0, 1e-5);
            if left.len().is_multiple_of(29) {
                assert_goes_on_alike_from_bytes(&mut world);
            }
        }
    }
}

#[test]
fn removing_one_collider_ends_its_meetings_and_no_others() {
    let mut world = World::default();
    let floor = add_row(&mut world, fixed([0.0, 0.0]), 40);
    let boxes: Vec<_> =
        (0..40u8).map(|x| add(&mut world, dynamic([f32::from(x) + 0.5, 0.2]), block(0.4, 0.4))).collect();
    run(&mut world, 60);
    assert!(all_asleep(&world));
    let tiles: Vec<_> = world.body(floor).unwrap().colliders().map(|collider| collider.id()).collect();
    for gone in [17, 0, 39] {
        world.remove_collider(tiles[gone]).unwrap();
        run(&mut world, 1);
        let ended: Vec<_> = world.events().contacts_ended().iter().map(|touch| (touch.a, touch.body_b)).collect();
        assert_eq!(ended, [(tiles[gone], boxes[gone])]);
    }
    assert_eq!(world.bodies().filter(|body| body.is_awake()).count(), 3);
}

#[test]
fn a_hub_keeps_its_other_joints_as_some_come_and_go() {
    // A body has a bit for each of 64 colors.
    for (seed, count) in [63, 64, 65, 66, 200].into_iter().enumerate() {
        let (mut world, mut dice) = (weightless(), Dice::new(seed as u64));
        let hub = add(&mut world, dynamic([0.0, 0.0]).spin(0.5), ball(1.0).density(1000.0));
        let hang = |world: &mut World, place: Vec2| {
            // Two may be put in one place, where they must not push each other against their joints.
            let bead = ball(0.01).density(100.0).filter(Filter::default().mask(0));
            let body = add(world, dynamic(place * 4.0).velocity(place.perp() * 2.0), bead);
            world.create_joint(JointDef::new(hub, body, Revolute::default()).anchor(place * 4.0)).unwrap()
        };
        let mut joints: Vec<JointId> = (0..count).map(|_| hang(&mut world, Vec2::from_angle(dice.angle()))).collect();
        for round in 0..30 {
            for _ in 0..3 {
                world.remove_joint(joints.remove(dice.below(joints.len()))).unwrap();
            }
            joints.extend((0..round % 7).map(|_| hang(&mut world, Vec2::from_angle(dice.angle()))));
            assert!(world.body(hub).unwrap().joints().map(|joint| joint.id()).eq(joints.iter().copied()));
            assert_goes_on_alike_from_bytes(&mut world);
        }
        for &joint in &joints {
            let [a, b] = world.joint(joint).unwrap().anchors();
            assert_near(a.distance(b), 0.0, 0.005);
        }
    }
}

#[test]
fn a_joint_takes_with_it_the_gears_that_couple_it_now() {
    let mut world = weightless();
    let frame = world.create_body(fixed([0.0, 0.0])).unwrap();
    let [a, b, c] = [0.0, 3.0, 6.0].map(|x| add(&mut world, dynamic([x, 0.0]), ball(1.0)));
    let [first, spare, second, third] =
        [a, a, b, c].map(|wheel| world.create_joint(JointDef::new(frame, wheel, Revolute::default())).unwrap());
    let near = world.create_joint(JointDef::new(a, b, Gear::new(first, second, 1.0))).unwrap();
    let far = world.create_joint(JointDef::new(b, c, Gear::new(second, third, 1.0))).unwrap();
    world.tune_joint(near, |_: Gear| Gear::new(spare, second, 2.0)).unwrap();
    let saved = Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap();
    for (gone, left) in
        [(first, [true, true]), (spare, [false, true]), (second, [false, false]), (third, [true, false])]
    {
        for mut world in [restored(&saved), restored(&world.snapshot())] {
            world.remove_joint(gone).unwrap();
            assert_eq!([near, far].map(|gear| world.joint(gear).is_ok()), left);
        }
    }
}

/// How much of its speed a frictionless box keeps as it slides 20 m from a place on y = 0.
fn speed_kept(world: &mut World, x: f32) -> f32 {
    let slider = add(world, dynamic([x, 0.5]).velocity([10.0, 0.0]), block(1.0, 1.0).friction(0.0));
    run(world, 120);
    let speed = velocity(world, slider).x;
    world.remove_body(slider).unwrap();
    speed / 10.0
}

#[test]
fn a_teleported_body_makes_and_leaves_its_seams_however_many_tiles_it_has() {
    let cases = [12, 31, 32, 33, 500]
        .into_iter()
        .flat_map(|count| [BodyType::Static, BodyType::Kinematic].map(|kind| (count, kind)));
    for ((count, kind), others) in cases.flat_map(|case| [20, 700].map(|others| (case, others))) {
        let mut world = World::default();
        add_row(&mut world, fixed([-f32::from(others), 0.0]), others);
        let body = add_row(&mut world, BodyDef::new(kind).position([50.0, 80.0]).angle(1.0), count);
        let sleeper = add(&mut world, dynamic([3.0, 0.1]).awake(false), ball(0.2));
        run(&mut world, 2);

        world.body_mut(body).unwrap().teleport([0.0, 0.0], 0.0).unwrap();
        assert!(world.body(sleeper).unwrap().is_awake());
        world.remove_body(sleeper).unwrap();
        let below = |world: &World, x: f32| {
            world.cast_ray([x, 5.0], [0.0, -10.0], QueryFilter::default()).unwrap().map(|hit| hit.body)
        };
        assert!((0..count).all(|x| below(&world, f32::from(x) + 0.5) == Some(body)));
        assert_goes_on_alike_from_bytes(&mut world);
        assert!(speed_kept(&mut world, -10.0) > 0.999, "with {count} tiles of a {kind:?} body");

        // The edge that it hid is a wall again.
        world.body_mut(body).unwrap().teleport([0.0, -50.0], 0.0).unwrap();
        assert_eq!(below(&world, 0.5), None);
        let shot = add(&mut world, dynamic([1.0, -0.5]).velocity([-3.0, 0.0]).gravity_scale(0.0), ball(0.1));
        run(&mut world, 40);
        assert_near(position(&world, shot).x, 0.1, 0.01);
    }
}

#[test]
fn snapshots_share_tiles_until_those_change() {
    let sizes = [0, 10_000].map(|count| {
        let mut world = World::default();
        add_row(&mut world, fixed([0.0, -50.0]), count);
        ground(&mut world);
        crate::basics::pyramid(&mut world, 0.0, 20);
        run(&mut world, 2);
        allocation_counter::measure(|| drop(world.snapshot())).bytes_total
    });
    assert!(sizes[1] - sizes[0] < 40 * 10_000, "snapshots of {sizes:?} bytes");

    let mut world = World::default();
    let floor = add_row(&mut world, fixed([0.0, 0.0]), 100);
    let tiles: Vec<_> = world.body(floor).unwrap().colliders().map(|collider| collider.id()).collect();
    add(&mut world, dynamic([40.5, 0.2]), ball(0.2));
    run(&mut world, 2);
    let (mut saved, bytes) = (world.snapshot(), world.snapshot().to_bytes());
    for _ in 0..2 {
        world.edit_collider(tiles[5], |def| def.friction(0.0)).unwrap();
        world.remove_collider(tiles[40]).unwrap();
        (0..70u8).for_each(|y| _ = world.create_collider(floor, tile(0.5, f32::from(y) + 0.5)).unwrap());
        world.shift_origin([3.0, 0.0]).unwrap();
        run(&mut world, 20);
        assert!(saved.to_bytes() == bytes);
        world.restore(&saved);
        world.snapshot_into(&mut saved);
        assert!(world.snapshot().to_bytes() == bytes);
    }
}

/// Takes out about half of some bodies, in no order.
fn thin_out(world: &mut World, bodies: &mut Vec<BodyId>, dice: &mut Dice) {
    for _ in 0..bodies.len() / 2 {
        world.remove_body(bodies.swap_remove(dice.below(bodies.len()))).unwrap();
    }
}

#[test]
fn platforms_go_on_as_others_come_and_go() {
    for seed in 0..8 {
        let (mut world, mut dice, mut platforms) = (weightless(), Dice::new(seed), Vec::new());
        for round in 0..6u8 {
            for i in 0..40u8 {
                let def = kinematic([f32::from(round) * 9.0, f32::from(i) * 2.0]).velocity([6.0, 0.0]);
                platforms.push(add(&mut world, def, ball(0.2)));
            }
            world.body_mut(platforms[dice.below(platforms.len())]).unwrap().set_velocity([0.0, 0.0]).unwrap();
            thin_out(&mut world, &mut platforms, &mut dice);
            let ends: Vec<_> = platforms.iter().map(|&it| position(&world, it) + velocity(&world, it) * DT).collect();
            run(&mut world, 1);
            assert!(platforms.iter().map(|&it| position(&world, it)).eq(ends), "seed {seed}");
            assert_goes_on_alike_from_bytes(&mut world);
        }
    }
}

#[test]
fn characters_go_alike_whatever_the_order_in_which_they_were_made_and_others_removed() {
    let crowd = |seed: u64| {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        ground(&mut world);
        // They stand in towers of two, and walk into each other.
        let place = |i: u8| kinematic([f32::from(i / 2) * 0.7, 0.5 + f32::from(i % 2) * 1.01]);
        let mut bodies: Vec<_> = (0..150).map(|i| add(&mut world, place(i), block(0.6, 1.0))).collect();
        let all = bodies.clone();
        while !bodies.is_empty() {
            world.create_character(bodies.swap_remove(dice.below(bodies.len())), CharacterDef::default()).unwrap();
        }
        thin_out(&mut world, &mut all.clone(), &mut Dice::new(99));
        let left: Vec<_> = all.into_iter().filter(|&body| world.body(body).is_ok()).collect();
        assert!(world.characters().map(|it| it.body()).eq(left.iter().copied()));
        for (body, speed) in left.into_iter().zip([3.0, -2.0, -3.0].into_iter().cycle()) {
            world.character_mut(body).unwrap().walk(speed).unwrap();
        }
        run(&mut world, 30);
        assert_goes_on_alike_from_bytes(&mut world);
        world.state_hash()
    };
    assert_eq!([1, 2, 3].map(crowd), [crowd(0); 3]);
}
