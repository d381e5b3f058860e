//! What is in balance stands, and what is not falls.

use fulcrum2d::{Accuracy, BodyId, Vec2, World, WorldDef};

use super::rigs::*;
use crate::support::*;

/// Plays a minute at some rate, with sleep on and off. The top body must stay within 2% of its height of where it was.
fn assert_stands(case: &str, rate: f32, build: impl Fn(&mut World) -> BodyId) {
    for sleep in [true, false] {
        let mut world = world_with(WorldDef::default().sleep(sleep));
        ground(&mut world);
        let top = build(&mut world);
        let start = position(&world, top);
        (0..(60.0 * rate) as usize).for_each(|_| world.step(1.0 / rate).unwrap());
        let moved = position(&world, top) - start;
        assert!(moved.length() < 0.02 * start.y, "the top moved by {moved}: {case}, sleep {sleep}");
        assert!(!sleep || all_asleep(&world), "it is awake: {case}");
    }
}

#[test]
fn columns_stand() {
    for seed in 0..4 {
        for (count, size, rate) in [(30, 1.0, 60.0), (20, 0.2, 60.0), (20, 0.1, 60.0), (10, 0.5, 30.0)] {
            let case = format!("{count} of {size} at {rate} Hz, seed {seed}");
            assert_stands(&case, rate, |world| column(world, &mut Dice::new(seed), 0.0, count, size, 0.02));
        }
    }
}

#[test]
fn columns_of_every_height_stand() {
    for count in (2..=24).chain([40, 70, 100]) {
        let size = [0.1, 0.3, 1.0][count % 3];
        let case = format!("{count} of {size}");
        assert_stands(&case, 60.0, |world| column(world, &mut Dice::new(count as u64), 0.0, count, size, 0.01));
    }
}

#[test]
fn columns_that_touch_or_ride_on_a_slab_stand() {
    let dice = || Dice::new(0);
    assert_stands("side by side", 60.0, |world| {
        (0..4u8).map(|i| column(world, &mut dice(), 0.5 * f32::from(i), 24, 0.5, 0.0)).last().unwrap()
    });
    assert_stands("on a slab", 60.0, |world| {
        add(world, dynamic([0.0, 0.25]), block(6.0, 0.5).density(5.0));
        (1..24u8).map(|i| add(world, dynamic([0.0, 0.25 + 0.5 * f32::from(i)]), block(0.5, 0.5))).last().unwrap()
    });
}

#[test]
fn frames_of_posts_and_beams_stand() {
    for (seed, (floors, bays, contrast)) in
        (0..).zip([(14, 1, 4.0), (14, 1, 1.0), (7, 1, 1.0), (10, 1, 2.0), (10, 2, 4.0)])
    {
        let case = format!("{floors} floors of {bays} bays, contrast {contrast}");
        assert_stands(&case, 60.0, |world| frame(world, &mut Dice::new(seed), floors, bays, contrast));
    }
}

#[test]
fn a_tap_only_slides_the_top_of_a_column() {
    for wait in [0, 3, 20, 120] {
        let mut world = World::default();
        ground(&mut world);
        let top = column(&mut world, &mut Dice::new(0), 0.0, 20, 1.0, 0.0);
        run(&mut world, wait);
        world.body_mut(top).unwrap().set_velocity([0.5, 0.0]).unwrap();
        run(&mut world, 420);
        let at = position(&world, top);
        assert!(at.distance(Vec2::new(0.03, 19.5)) < 0.05, "it is at {at}, tapped after {wait} steps");
    }
}

#[test]
fn planks_overhang_as_far_as_the_harmonic_series_and_no_further() {
    for count in [3, 6, 12, 20] {
        for (share, stands) in [(0.9, true), (1.05, false)] {
            let mut world = World::default();
            add(&mut world, fixed([-5.0, -0.5]), block(10.0, 1.0));
            // The k-th plank from the top may reach past the one under it by 1/2k of its length.
            let mut edge = 0.0;
            let mut plank = |level: usize| {
                edge += share / (count - level) as f32;
                add(&mut world, dynamic([edge - 1.0, 0.1 + 0.2 * level as f32]), block(2.0, 0.2))
            };
            let top = (0..count).map(&mut plank).last().unwrap();
            run(&mut world, 600);
            let height = position(&world, top).y / (0.2 * count as f32 - 0.1);
            assert_eq!(height > 0.9, stands, "{count} planks at {share} end at {height} of their height");
        }
    }
}

#[test]
fn a_pencil_on_its_tip_falls_in_its_time() {
    for length in [0.5f32, 2.0, 6.0] {
        let (mut world, lean) = (World::default(), 1f32.to_radians());
        ground(&mut world);
        let points =
            [[0.0, 0.0], [0.02, 0.05], [0.02, 1.0], [-0.02, 1.0], [-0.02, 0.05]].map(|it| Vec2::from(it) * length);
        let shape = fulcrum2d::ColliderDef::new(fulcrum2d::Shape::convex(points).unwrap()).friction(2.0);
        let pencil = add(&mut world, dynamic([0.0, 0.0]).angle(lean), shape);
        // While the angle is small it grows as cosh(ωt), with ω² = m g r / (I + m r²).
        let body = world.body(pencil).unwrap();
        let (mass, arm) = (body.mass(), body.center_of_mass().length());
        let expected = 15f32.acosh() / (10.0 * mass * arm / (body.inertia() + mass * arm * arm)).sqrt();
        let steps = (1..600).find(|_| {
            run(&mut world, 1);
            world.body(pencil).unwrap().angle() > 15.0 * lean
        });
        assert_near(steps.unwrap() as f32 * DT, expected, 0.1 * expected);
    }
}

#[test]
fn dominoes_all_fall() {
    for height in [0.2, 1.0, 3.0] {
        let mut world = World::default();
        ground(&mut world);
        let place = |i: u8| dynamic([0.6 * height * f32::from(i), 0.5 * height]);
        let row: Vec<_> = (0..40).map(|i| add(&mut world, place(i), block(0.12 * height, height))).collect();
        world.body_mut(row[0]).unwrap().set_spin(-8.0 / height.sqrt()).unwrap();
        run(&mut world, 1500);
        assert!(row.iter().all(|&it| position(&world, it).y < 0.4 * height), "one of {height} stands");
    }
}

#[test]
fn a_game_can_tell_how_each_body_was_solved() {
    let mut world = sleepless();
    ground(&mut world);
    let lone = add(&mut world, dynamic([-30.0, 0.5]), block(1.0, 1.0));
    let tower = column(&mut world, &mut Dice::new(0), -20.0, 20, 1.0, 0.0);
    let load = loaded_pyramid(&mut world, 20, 40.0, 0.0);
    run(&mut world, 30);
    let accuracy = |world: &World, body: BodyId| world.body(body).unwrap().accuracy();
    assert_eq!(
        [lone, tower, load].map(|it| accuracy(&world, it)),
        [Accuracy::Soft, Accuracy::Exact, Accuracy::Partial]
    );

    world.remove_body(load).unwrap();
    run(&mut world, 2);
    assert_eq!(world.bodies().filter(|body| body.accuracy() != Accuracy::Soft).count(), 20);
}
