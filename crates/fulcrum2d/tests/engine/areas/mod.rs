//! Areas.

mod fields;
mod floors;
mod water;

use fulcrum2d::{Area, BodyDef, BodyId, ColliderDef, Shape, Vec2, Water, World};

use crate::support::*;

/// Adds an area that is 200 wide and 40 deep, with its top at y = 0.
fn basin(world: &mut World, area: impl Into<Area>) -> BodyId {
    add(world, fixed([0.0, -20.0]), block(200.0, 40.0).area(area))
}

/// Adds one that covers all.
fn everywhere(world: &mut World, area: impl Into<Area>) -> BodyId {
    add(world, fixed([0.0, 0.0]), block(4000.0, 4000.0).area(area))
}

fn spin(world: &World, body: BodyId) -> f32 {
    world.body(body).unwrap().spin()
}

#[test]
fn an_area_is_a_sensor_that_weighs_nothing_and_reads_back() {
    use fulcrum2d::{Attraction, Floor, Snapshot, Tire, Wind};
    let mut world = weightless();
    let area =
        Area::from(Water::new(2.0).flow([1.0, 0.0])).wind(Wind::new([0.0, 1.0])).attract(Attraction::new(1.0, 2.0));
    let area = area.gravity([0.0, 1.0]).linear_damping(0.1).angular_damping(0.2).floor(Floor::new(0.3));
    let planet = add(&mut world, dynamic([0.0, 0.0]), ball(1.0).tire(Tire::new([0.0, 2.0]).load(3.0)));
    let (mass, id) = (world.body(planet).unwrap().mass(), world.create_collider(planet, ball(9.0).area(area)).unwrap());
    let visitor = add(&mut world, dynamic([5.0, 0.0]), ball(0.5));
    run(&mut world, 1);
    assert_eq!(world.events().sensors_entered()[0].body_b, visitor);
    assert_eq!((world.body(planet).unwrap().mass(), velocity(&world, planet)), (mass, Vec2::ZERO));
    let mut copy = World::default();
    copy.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    assert!(world.colliders().zip(copy.colliders()).all(|(a, b)| a.def() == b.def()));
    assert_eq!((copy.collider(id).unwrap().area(), copy.collider(id).unwrap().is_sensor()), (Some(area), true));
    world.edit_collider(id, ColliderDef::without_area).unwrap();
    assert!(!world.collider(id).unwrap().is_sensor() && world.body(planet).unwrap().mass() > mass);
}

#[test]
fn a_bad_area_is_refused() {
    use fulcrum2d::{Attraction, Breakable, Floor, Tire, Wind};
    let mut world = World::default();
    let body = world.create_body(BodyDef::default()).unwrap();
    for (def, cause) in [
        (ball(1.0).area(Water::new(-1.0)), "density"),
        (ball(1.0).area(Water::new(1.0).drag(f32::NAN)), "drag"),
        (ball(1.0).area(Wind::new([f32::INFINITY, 0.0])), "wind"),
        (ball(1.0).area(Attraction::new(1.0, 0.0)), "distance"),
        (ball(1.0).area(Attraction::new(1.0, 1.0).falloff(4.5)), "falloff"),
        (ball(1.0).area(Floor::new(-0.1)), "friction"),
        (ball(1.0).tire(Tire::new([0.0, 0.0])), "forward"),
        (ball(1.0).breakable(Breakable::new(-1.0)), "impulse"),
        (ColliderDef::new(Shape::segment([0.0, 0.0], [1.0, 0.0]).unwrap()).area(Water::new(1.0)), "no area"),
    ] {
        let message = world.create_collider(body, def).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(world.colliders().count(), 0);
}

#[test]
fn sleepers_wake_when_an_area_comes_changes_moves_or_goes() {
    let changes: [fn(&mut World, BodyId); 7] = [
        |world, pool| world.remove_body(pool).unwrap(),
        |world, pool| world.body_mut(pool).unwrap().set_enabled(false),
        |world, pool| world.body_mut(pool).unwrap().teleport([0.0, -25.0], 0.0).unwrap(),
        |world, pool| world.body_mut(pool).unwrap().set_velocity([0.0, -1.0]).unwrap(),
        |world, _| _ = everywhere(world, Area::default().gravity([0.0, 10.0]).wind(fulcrum2d::Wind::new([0.0, -40.0]))),
        |world, pool| {
            let water = world.body(pool).unwrap().colliders().next().unwrap().id();
            world.edit_collider(water, |def| def.area(Water::new(0.5))).unwrap();
        },
        |world, pool| {
            let water = world.body(pool).unwrap().colliders().next().unwrap().id();
            world.remove_collider(water).unwrap();
        },
    ];
    for (i, change) in changes.into_iter().enumerate() {
        let mut world = World::default();
        let pool = add(&mut world, kinematic([0.0, -20.0]), block(200.0, 40.0).area(Water::new(2.0)));
        let raft = add(&mut world, dynamic([0.0, 0.0]), block(3.0, 1.0));
        run(&mut world, 60);
        assert!(all_asleep(&world));
        change(&mut world, pool);
        run(&mut world, 120);
        assert!(position(&world, raft).y < -1.0, "change {i}: {}", position(&world, raft));
    }
}

#[test]
fn it_goes_on_exactly_from_bytes() {
    let mut world = World::default();
    crate::determinism::harbor(&mut world);
    for _ in 0..4 {
        run(&mut world, 15);
        let mut copy = World::default();
        copy.restore(&fulcrum2d::Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
        [&mut world, &mut copy].into_iter().for_each(|world| run(world, 10));
        assert_eq!(world.state_hash(), copy.state_hash());
    }
}
