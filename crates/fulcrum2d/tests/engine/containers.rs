//! Nothing passes through a wall, however the wall moves or the body spins.

use fulcrum2d::{BodyDef, BodyId, BodyType, ColliderDef, Shape, Vec2, World};

use crate::support::*;

/// A box of 3 m with walls of 10 cm, and up to 30 things in its lower half.
fn loaded_box(world: &mut World, dice: &mut Dice, def: BodyDef) -> (BodyId, Vec<BodyId>) {
    let room = world.create_body(def).unwrap();
    for side in [-1.55, 1.55] {
        for (size, center) in [([0.1, 3.2], [side, 0.0]), ([3.2, 0.1], [0.0, side])] {
            let wall = Shape::rectangle(size[0], size[1]).unwrap().placed(center, 0.0).unwrap();
            world.create_collider(room, ColliderDef::new(wall).density(20.0)).unwrap();
        }
    }
    let (count, e) = (4 + dice.below(27), [0.0, 0.1, 0.3, 0.6, 0.9][dice.below(5)]);
    let place = |i: usize| [0.45 * (i % 6) as f32 - 1.1, 0.3 * (i / 6) as f32 - 1.35];
    let cargo =
        |i: usize| add(world, dynamic(place(i)), if i % 3 == 2 { ball(0.15) } else { block(0.3, 0.3) }.restitution(e));
    (room, (0..count).map(cargo).collect())
}

/// `drive` is called before each step, with the time and a number from 0 to 1.
fn assert_holds_cargo(body_type: BodyType, drive: impl Fn(&mut fulcrum2d::BodyMut<'_>, f32, f32)) {
    for seed in 0..20 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        let ((room, cargo), vigor) =
            (loaded_box(&mut world, &mut dice, BodyDef::new(body_type)), dice.between(0.0, 1.0));
        for step in 0..180 {
            drive(&mut world.body_mut(room).unwrap(), step as f32 * DT, vigor);
            run(&mut world, 1);
            for &body in &cargo {
                let at = world.body(room).unwrap().local_point(position(&world, body));
                assert!(at.abs().max_element() < 1.5, "at {at} in step {step}: seed {seed}");
            }
        }
    }
}

#[test]
fn a_lift_keeps_its_cargo() {
    assert_holds_cargo(BodyType::Kinematic, |lift, _, vigor| lift.set_velocity([0.0, 3.0 + 20.0 * vigor]).unwrap());
}

#[test]
fn a_drum_keeps_its_cargo() {
    assert_holds_cargo(BodyType::Kinematic, |drum, _, vigor| drum.set_spin(1.0 + 12.0 * vigor).unwrap());
}

#[test]
fn a_shaken_box_keeps_its_cargo() {
    assert_holds_cargo(BodyType::Kinematic, |shaken, time, vigor| {
        shaken.set_velocity(Vec2::new((20.0 * time).cos(), (13.0 * time).sin()) * (3.0 + 12.0 * vigor)).unwrap();
    });
}

#[test]
fn a_dynamic_box_that_is_thrown_keeps_its_cargo() {
    assert_holds_cargo(BodyType::Dynamic, |thrown, time, vigor| {
        if time == 0.0 {
            thrown.set_velocity(Vec2::from_angle(40.0 * vigor) * 300.0 * vigor).unwrap();
        }
    });
}

#[test]
fn nothing_gets_behind_a_pusher() {
    for seed in 0..20 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        ground(&mut world);
        let pusher =
            add(&mut world, kinematic([-0.5, 49.0]).velocity([dice.between(2.0, 30.0), 0.0]), block(0.1, 100.0));
        let e = dice.between(0.0, 0.9);
        let place = |i: usize| [0.32 * (i % 8) as f32, 0.15 + 0.3 * (i / 8) as f32];
        let crates: Vec<_> =
            (0..24).map(|i| add(&mut world, dynamic(place(i)), block(0.3, 0.3).restitution(e))).collect();
        for step in 0..120 {
            run(&mut world, 1);
            let is_ahead = |at: Vec2| at.x > position(&world, pusher).x && at.y > 0.0 || at.x > 199.0 || at.y > 98.0;
            assert!(crates.iter().all(|&body| is_ahead(position(&world, body))), "in step {step}: seed {seed}");
        }
    }
}

#[test]
fn no_stick_passes_a_segment() {
    for seed in 0..3000 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        add(&mut world, fixed([0.0, 0.0]), Shape::segment([0.0, -500.0], [0.0, 500.0]).unwrap());
        let velocity = Vec2::from_angle(dice.between(-1.0, 1.0)) * dice.between(20.0, 100.0);
        let spin = if seed % 2 == 0 { 0.0 } else { dice.between(-200.0, 200.0) };
        let def = dynamic([dice.between(-2.0, -0.2), 0.0]).angle(dice.angle()).velocity(velocity).spin(spin);
        let stick = add(&mut world, def, block(0.2, 0.02).restitution(if seed % 3 == 0 { 0.4 } else { 0.0 }));
        run(&mut world, 30);
        assert!(position(&world, stick).x < 0.0, "seed {seed}");
    }
}

/// A sliver that is wholly under the floor's surface meets the next wall where the floor hides that, and so slides out through it.
#[test]
fn slivers_stay_at_the_surface_of_the_thick_walls_of_a_dynamic_box() {
    for seed in 0..200 {
        let (mut world, mut dice) = (weightless(), Dice::new(seed));
        let (wall, thin) = (dice.between(0.05, 0.8), dice.between(0.008, 0.02));
        let room = world.create_body(dynamic([0.0, 0.0]).spin(dice.between(-3.0, 3.0))).unwrap();
        for side in (0..4u8).map(|i| f32::from(i) * std::f32::consts::FRAC_PI_2) {
            let slab = Shape::rectangle(wall, 2.0 + 2.0 * wall).unwrap();
            let slab = slab.placed(Vec2::from_angle(side) * (1.0 + 0.5 * wall), side).unwrap();
            world.create_collider(room, ColliderDef::new(slab).density(20.0).friction(0.0)).unwrap();
        }
        let slivers: Vec<_> = (0..12u8)
            .map(|i| {
                let def = dynamic([f32::from(i) * 0.15 - 0.8, dice.between(-0.8, 0.8)]).angle(dice.angle());
                add(&mut world, def.velocity(dice.point(40.0)), block(0.12, thin).friction(0.0))
            })
            .collect();
        for step in 0..60 {
            run(&mut world, 1);
            let depth =
                |&it: &BodyId| world.body(room).unwrap().local_point(position(&world, it)).abs().max_element() - 1.0;
            let deepest = slivers.iter().map(depth).fold(f32::MIN, f32::max);
            assert!(deepest < thin, "seed {seed}, step {step}: the middle of one is {deepest} m under");
        }
    }
}
