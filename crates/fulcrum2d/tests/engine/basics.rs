//! Falling, friction, stacking and sleep, against their closed forms.

use fulcrum2d::{BodyId, ColliderDef, Shape, Vec2, World, WorldDef};

use crate::support::*;

#[test]
fn a_body_falls_freely() {
    let mut world = World::default();
    let body = add(&mut world, dynamic([0.0, 0.0]), ball(0.5));
    run(&mut world, 120);
    assert_near(velocity(&world, body).y, -20.0, 0.01);
    assert_near(position(&world, body).y, -20.0, 0.1);
}

/// Sets something of a given height on a slope. Returns it and the way downhill.
fn on_slope(degrees: f32, collider: ColliderDef, height: f32) -> (World, BodyId, Vec2) {
    let (mut world, along) = (sleepless(), Vec2::from_angle(degrees.to_radians()));
    add(&mut world, fixed(along.perp() * -0.5).angle(degrees.to_radians()), block(400.0, 1.0));
    let body = add(&mut world, dynamic(along.perp() * (0.5 * height)).angle(degrees.to_radians()), collider);
    (world, body, -along * degrees.signum())
}

fn acceleration_down(degrees: f32, collider: ColliderDef, height: f32) -> f32 {
    let (mut world, body, downhill) = on_slope(degrees, collider, height);
    run(&mut world, 120);
    velocity(&world, body).dot(downhill) / 2.0
}

#[test]
fn friction_holds_a_box_on_a_gentle_slope() {
    for (degrees, size) in [(20.0, 1.0), (-20.0, 0.2), (10.0, 3.0), (24.0, 1.0)] {
        let (mut world, body, downhill) = on_slope(degrees, block(size, size), size);
        let start = position(&world, body);
        run(&mut world, 600);
        assert_near((position(&world, body) - start).dot(downhill), 0.0, 0.001);
    }
}

#[test]
fn a_box_slides_down_a_steep_slope() {
    for (degrees, size) in [(35.0f32, 1.0), (-35.0, 0.3), (42.0, 2.0)] {
        let (sin, cos) = degrees.abs().to_radians().sin_cos();
        let expected = 10.0 * (sin - 0.5 * cos);
        assert_near(acceleration_down(degrees, block(size, size), size), expected, 0.02 * expected);
    }
}

#[test]
fn a_disc_rolls_down_a_slope() {
    for (degrees, radius) in [(20.0f32, 0.5), (-20.0, 0.05), (33.0, 2.0)] {
        let expected = 10.0 * degrees.abs().to_radians().sin() * 2.0 / 3.0;
        assert_near(acceleration_down(degrees, ball(radius), 2.0 * radius), expected, 0.02 * expected);
    }
}

/// Runs for ten seconds, by when all must sleep. Returns how far the top box drifted and sank.
fn settle(world: &mut World, top: BodyId) -> (f32, f32) {
    let start = position(world, top);
    run(world, 600);
    let change = position(world, top) - start;
    println!("drifted {} and sank {}", change.x, -change.y);
    assert!(all_asleep(world), "still awake, having moved by {change}");
    (change.x.abs(), -change.y)
}

#[test]
fn a_column_of_twenty_boxes_stands_and_sleeps() {
    for (seed, jitter) in [(0, 0.0), (1, 0.005), (2, 0.01)] {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        ground(&mut world);
        let x = 7.0 * seed as f32;
        let boxes: Vec<_> = (0..20)
            .map(|i| add(&mut world, dynamic([x + dice.between(-jitter, jitter), 0.5 + i as f32]), block(1.0, 1.0)))
            .collect();
        let (drift, sink) = settle(&mut world, boxes[19]);
        assert!(drift <= 0.02 && sink <= 0.14, "drifted {drift} and sank {sink}");
    }
}

pub fn pyramid(world: &mut World, x: f32, base: usize) -> Vec<BodyId> {
    let places = (0..base)
        .flat_map(|row| (row..base).map(move |i| [x + i as f32 - 0.5 * (row + base) as f32, 0.5 + row as f32]));
    places.map(|place| add(world, dynamic(place), block(1.0, 1.0))).collect()
}

#[test]
fn a_pyramid_with_a_base_of_a_hundred_stands_and_sleeps() {
    let mut world = World::default();
    ground(&mut world);
    let top = *pyramid(&mut world, 0.0, 100).last().unwrap();
    let (drift, sink) = settle(&mut world, top);
    assert!(drift <= 0.05 && sink <= 0.8, "drifted {drift} and sank {sink}");
}

#[test]
fn a_sleeping_stack_falls_when_its_shelf_goes() {
    let changes: [fn(&mut World, BodyId); 5] = [
        |world, shelf| world.remove_body(shelf).unwrap(),
        |world, shelf| world.body_mut(shelf).unwrap().teleport([50.0, 0.0], 0.0).unwrap(),
        |world, shelf| world.body_mut(shelf).unwrap().set_enabled(false),
        |world, shelf| {
            let collider = world.body(shelf).unwrap().colliders().next().unwrap().id();
            world.remove_collider(collider).unwrap();
        },
        |world, shelf| {
            let collider = world.body(shelf).unwrap().colliders().next().unwrap().id();
            let aside = Shape::circle(0.2).unwrap().placed([3.0, 0.0], 0.0).unwrap();
            world.edit_collider(collider, |def| def.shape(aside)).unwrap();
        },
    ];
    for change in changes {
        let mut world = World::default();
        let shelf = add(&mut world, fixed([0.0, -0.25]), block(8.0, 0.5));
        let stack: Vec<_> = (0..5).map(|i| add(&mut world, dynamic([0.0, 0.5 + i as f32]), block(1.0, 1.0))).collect();
        run(&mut world, 120);
        assert!(all_asleep(&world));
        let heights: Vec<_> = stack.iter().map(|&body| position(&world, body).y).collect();

        change(&mut world, shelf);
        run(&mut world, 1);
        assert!(stack.iter().all(|&body| world.body(body).unwrap().is_awake()));
        run(&mut world, 29);
        for (&body, height) in stack.iter().zip(heights) {
            assert_near(height - position(&world, body).y, 1.25, 0.06);
        }
    }
}

#[test]
fn speeds_in_pixels_are_not_capped() {
    for rate in [30, 60, 240] {
        let mut world = world_with(WorldDef::default().units_per_meter(100.0));
        let body = add(&mut world, dynamic([0.0, 0.0]).velocity([3000.0, 0.0]), ball(10.0));
        (0..2 * rate).for_each(|_| world.step(1.0 / rate as f32).unwrap());
        assert_near(velocity(&world, body).x, 3000.0, 3.0);
        assert_near(velocity(&world, body).y, -2000.0, 2.0);
    }
}

#[test]
fn a_small_triangle_far_from_the_origin_has_the_right_mass() {
    let mut world = World::default();
    let triangle = Shape::convex([[512.0, 256.0], [512.125, 256.0], [512.0, 256.125]]).unwrap();
    let body = add(&mut world, dynamic([0.0, 0.0]), triangle);
    let body = world.body(body).unwrap();
    assert_near(body.mass(), 0.0078125, 1e-8);
    assert_near(body.inertia(), 1.3563e-5, 1e-8);
    assert_eq!(body.position(), Vec2::ZERO);
}
