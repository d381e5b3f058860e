//! Characters on crates and on each other, on lifts and in boxes that move.
//!
//! Each of these trials panics if it fails. The suite of invariants runs them on other seeds.

use fulcrum2d::*;

use crate::support::*;

type Part = (BodyDef, Vec<ColliderDef>, bool);

fn walker(dice: &mut Dice, feet: [f32; 2]) -> Part {
    let shape = match dice.below(2) {
        0 => Shape::capsule([0.0, 0.3], [0.0, 1.5], 0.3),
        _ => Shape::rectangle(0.6, 1.8).unwrap().placed([0.0, 0.9], 0.0),
    };
    (kinematic(feet), vec![ColliderDef::new(shape.unwrap()).density([1.0, 70.0][dice.below(2)])], true)
}

fn slab(at: [f32; 2], width: f32, height: f32) -> ColliderDef {
    Shape::rectangle(width, height).unwrap().placed(at, 0.0).unwrap().into()
}

/// Makes some parts in a random order, and returns them in the given one.
fn assemble<const N: usize>(dice: &mut Dice, parts: [Part; N]) -> (World, [BodyId; N]) {
    let (mut world, mut bodies, mut left) = (World::default(), [BodyId::from_bits(0); N], Vec::from_iter(0..N));
    while !left.is_empty() {
        let i = left.swap_remove(dice.below(left.len()));
        bodies[i] = world.create_body(parts[i].0.clone()).unwrap();
        parts[i].1.iter().for_each(|def| _ = world.create_collider(bodies[i], def.clone()).unwrap());
        if parts[i].2 {
            world.create_character(bodies[i], CharacterDef::default()).unwrap();
        }
    }
    (world, bodies)
}

/// The deepest overlap of two bodies.
fn deepest(world: &World) -> f32 {
    let pose = |collider: Collider| world.body(collider.body()).unwrap().pose();
    let pairs =
        world.colliders().flat_map(|a| world.colliders().filter(move |b| a.body() < b.body()).map(move |b| (a, b)));
    pairs.map(|(a, b)| -separation(a.shape(), pose(a), b.shape(), pose(b)).unwrap().distance).fold(0.0, f32::max)
}

fn hop(world: &mut World, hero: BodyId, speed: f32) -> usize {
    let grounded = world.character(hero).unwrap().is_grounded();
    if grounded {
        world.character_mut(hero).unwrap().jump(speed).unwrap();
    }
    grounded.into()
}

pub fn hopping_on_a_crate_on_a_lift_sinks_nothing(seed: u64) {
    let mut dice = Dice::new(seed);
    let (size, thickness, rise) = (dice.between(0.3, 1.0), dice.between(0.05, 0.5), dice.between(-5.0, 5.0));
    let speed = Vec2::new(if seed.is_multiple_of(3) { dice.between(-3.0, 3.0) } else { 0.0 }, rise);
    // Some lifts start with a jerk.
    let initial = if seed.is_multiple_of(2) && rise > 0.0 { speed.with_y(0.0) } else { speed };
    let parts = [
        (kinematic([0.0, 0.0]).velocity(initial), vec![slab([0.0, -0.5 * thickness], 40.0, thickness)], false),
        (
            dynamic([0.0, 0.5 * size]).velocity(initial),
            vec![block(size, size).density(10f32.powf(dice.between(-1.0, 2.0)))],
            false,
        ),
        walker(&mut dice, [0.0, size + 0.004]),
    ];
    let ((mut world, [lift, load, hero]), mut hops) = (assemble(&mut dice, parts), 0);
    let jerk = dice.below(100);
    for step in 0..360 {
        if step == jerk {
            world.body_mut(lift).unwrap().set_velocity(speed).unwrap();
        }
        if step % 20 == 19 && step < 200 {
            hops += hop(&mut world, hero, dice.between(2.0, 6.0));
        }
        run(&mut world, 1);
        assert!(deepest(&world) < 0.02, "seed {seed}, step {step}: {} deep", deepest(&world));
    }
    assert!(hops >= 2 && world.character(hero).unwrap().ground().is_some_and(|it| it.body == load), "seed {seed}");
    assert_near(position(&world, load).y - position(&world, lift).y, 0.5 * size, 0.005);
}

pub fn a_tower_of_characters_rides_a_lift_and_walks_up_a_ramp(seed: u64) {
    let mut dice = Dice::new(seed);
    let ramp = Shape::convex([[1.0, 0.0], [9.0, 0.0], [9.0, 4.0]]).unwrap().into();
    let [low, middle, top] = [0.004, 1.808, 3.612].map(|y| walker(&mut dice, [0.0, y]));
    let lift = (kinematic([0.0, 0.0]), vec![slab([0.0, -0.05], 20.0, 0.1), ramp], false);
    let (mut world, [lift, low, middle, top]) = assemble(&mut dice, [lift, low, middle, top]);
    for step in 0..240 {
        if step % 30 == 0 {
            world.body_mut(lift).unwrap().set_velocity(dice.point(5.0)).unwrap();
        }
        world.character_mut(low).unwrap().walk(if step < 120 { 0.0 } else { 2.0 }).unwrap();
        run(&mut world, 1);
        for [under, over] in [[low, middle], [middle, top]] {
            let offset = position(&world, over) - position(&world, under);
            assert!(offset.distance(Vec2::new(0.0, 1.804)) < 0.003, "seed {seed}, step {step}: {offset}");
        }
        assert!(deepest(&world) == 0.0 && world.character(low).unwrap().is_grounded(), "seed {seed}, step {step}");
    }
    assert_near((position(&world, low) - position(&world, lift)).x, 3.7, 0.1);
}

pub fn a_jump_under_another_goes_as_the_masses_and_the_ceiling_say(seed: u64) {
    let ceiling = [9.0, 3.8][seed as usize % 2];
    let mut dice = Dice::new(seed);
    let room = (fixed([0.0, 0.0]), vec![slab([0.0, -0.5], 9.0, 1.0), slab([0.0, ceiling + 0.01], 9.0, 0.02)], false);
    let [low, top] = [0.004, 1.808].map(|y| walker(&mut dice, [0.0, y]));
    let (mut world, [_, low, top]) = assemble(&mut dice, [room, low, top]);
    run(&mut world, 2);
    let [own, other] = [low, top].map(|body| world.character(body).unwrap().mass());
    let (speed, mut highest) = (8.0 * own / (own + other), 0f32);
    hop(&mut world, low, 8.0);
    for _ in 0..120 {
        run(&mut world, 1);
        highest = highest.max(position(&world, low).y - 0.004);
        assert!(deepest(&world) == 0.0, "seed {seed}");
    }
    assert_near(highest, (speed * speed / 20.0).min(ceiling - 3.612), 0.005);
    assert_eq!(world.character(top).unwrap().ground().unwrap().body, low);
}

pub fn four_that_jostle_in_a_moving_box_stay_in_it(seed: u64) {
    let mut dice = Dice::new(seed);
    let (half, wall) = (dice.between(1.4, 2.5), dice.between(0.05, 0.3));
    let sides = [-1.0, 1.0].map(|way| {
        [
            slab([way * (half + 0.5 * wall), 4.0], wall, 8.0),
            slab([0.0, 4.0 + way * (4.0 + 0.5 * wall)], 2.0 * (half + wall), wall),
        ]
    });
    let [a, b, c, d] = [-1.05, -0.35, 0.35, 1.05].map(|x| walker(&mut dice, [x, 0.004]));
    let (mut world, [cabin, heroes @ ..]) =
        assemble(&mut dice, [(kinematic([0.0, 0.0]), sides.concat(), false), a, b, c, d]);
    for step in 0..400 {
        if step % 40 == 0 {
            world.body_mut(cabin).unwrap().set_velocity(dice.point(5.0)).unwrap();
        }
        for hero in heroes {
            match dice.below(40) {
                0 | 1 => world.character_mut(hero).unwrap().walk(dice.between(-6.0, 6.0)).unwrap(),
                2 => _ = hop(&mut world, hero, dice.between(3.0, 8.0)),
                _ => {}
            }
        }
        run(&mut world, 1);
        assert!(deepest(&world) < 0.02, "seed {seed}, step {step}: {} deep", deepest(&world));
        for at in heroes.map(|hero| position(&world, hero) - position(&world, cabin)) {
            assert!(at.x.abs() < half && (-0.02..8.0).contains(&at.y), "seed {seed}, step {step}: one is at {at}");
        }
    }
}

/// Gives a world ground, and a character that has settled on it.
fn stage(dice: &mut Dice, ground: ColliderDef) -> (World, BodyId) {
    let hero = walker(dice, [0.0, 0.5]);
    let (mut world, [_, hero]) = assemble(dice, [(fixed([0.0, 0.0]), vec![ground], false), hero]);
    run(&mut world, 40);
    (world, hero)
}

pub fn light_loads_neither_slow_a_character_nor_buzz_at_a_wall(seed: u64) {
    let mut dice = Dice::new(seed);
    let (mut world, hero) = stage(&mut dice, slab([0.0, -0.5], 200.0, 1.0));
    let (speed, size, share) = (dice.between(1.0, 7.0), dice.between(0.7, 1.2), 10f32.powf(dice.between(-4.0, -1.0)));
    let (count, density) = (1 + dice.below(3), share * world.character(hero).unwrap().mass() / (size * size));
    let load = |i: usize| dynamic([1.0 + (size + 0.01) * i as f32, 0.5 * size]);
    let loads: Vec<_> = (0..count).map(|i| add(&mut world, load(i), block(size, size).density(density))).collect();
    add(&mut world, fixed([5.0 + 3.0 * speed, 2.0]), block(0.1, 4.0));
    world.character_mut(hero).unwrap().walk(speed).unwrap();
    run(&mut world, 90);
    for _ in 0..80 {
        run(&mut world, 1);
        assert_near(velocity(&world, hero).x, speed, 0.02 * speed);
    }
    run(&mut world, 480);
    let places =
        |world: &World| Vec::from_iter(loads.iter().map(|&it| world.body(it).unwrap().world_point([0.5, 0.5])));
    let before = places(&world);
    for _ in 0..20 {
        run(&mut world, 1);
        assert!(
            places(&world).iter().zip(&before).all(|(now, then)| now.distance(*then) < 1e-3),
            "a crate is not still"
        );
    }
}

pub fn a_jump_leaves_a_slope_and_keeps_the_speed_of_a_conveyor(seed: u64) {
    let mut dice = Dice::new(seed);
    let (slope, belt, speed) = (dice.between(-0.75, 0.75), dice.between(-3.0, 3.0), dice.between(-9.0, 9.0));
    let ground = Shape::rectangle(200.0, 1.0).and_then(|it| it.placed([0.0, -0.5], 0.0)?.placed([0.0, 0.0], slope));
    let (mut world, hero) = stage(&mut dice, ColliderDef::new(ground.unwrap()).conveyor_speed(belt));
    world.character_mut(hero).unwrap().walk(speed).unwrap();
    run(&mut world, 10);
    assert_eq!(hop(&mut world, hero, 5.0), 1);
    for _ in 0..10 {
        run(&mut world, 1);
        assert!(!world.character(hero).unwrap().is_grounded(), "it is back on a slope of {slope} at {speed} m/s");
        assert_near(velocity(&world, hero).x, speed + belt * slope.cos(), 0.01);
    }
}
