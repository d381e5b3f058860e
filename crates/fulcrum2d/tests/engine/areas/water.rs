//! Floating.

use fulcrum2d::{Attraction, CharacterDef, JointDef, Outline, Revolute, WorldDef};
use glam::DVec2;

use super::*;

fn outline<const N: usize>(ring: [[f32; 2]; N]) -> Shape {
    Shape::outline(&Outline::new([ring]).unwrap()).unwrap()
}

fn hull() -> Shape {
    outline([[-2.0, 0.5], [-1.4, -0.5], [1.4, -0.5], [2.0, 0.5], [1.8, 0.5], [1.3, -0.2], [-1.3, -0.2], [-1.8, 0.5]])
}

fn shapes() -> [Shape; 7] {
    let frame = Outline::new([corners(2.0, 1.2), corners(1.0, 0.5)]).unwrap();
    [
        Shape::rectangle(2.0, 0.5).unwrap(),
        Shape::rectangle(0.1, 0.04).unwrap(),
        Shape::circle(0.5).unwrap().placed([0.3, 0.0], 0.0).unwrap(),
        Shape::capsule([-0.6, 0.0], [0.6, 0.0], 0.3).unwrap(),
        Shape::rectangle(1.5, 0.3).unwrap().rounded(0.2).unwrap(),
        Shape::outline(&frame).unwrap(),
        hull(),
    ]
}

/// The share of a body's area that is below y = 0, by summing thin strips under its edges.
fn share_below(world: &World, body: BodyId) -> f64 {
    let (mut below, mut whole) = (0.0, 0.0);
    for collider in world.body(body).unwrap().colliders() {
        for ring in collider.shape().to_outline(0.0).unwrap().rings().map(|ring| placed(world, body, ring)) {
            for (i, &a) in ring.iter().enumerate() {
                let b: DVec2 = ring[(i + 1) % ring.len()];
                let strips = (0..200).map(|k| a.lerp(b, (f64::from(k) + 0.5) / 200.0).y);
                below += strips.map(|y| y.min(0.0)).sum::<f64>() * (a.x - b.x) / 200.0;
                whole += 0.5 * (a.y + b.y) * (a.x - b.x);
            }
        }
    }
    below / whole
}

#[test]
fn what_floats_sleeps_at_its_true_depth() {
    // One straight surface, two pools side by side, and a surface with a vertex every 10 cm.
    let top = (0..400).rev().map(|i| [0.1 * i as f32 - 20.0, 1e-5 * (i % 2) as f32]);
    let rippled = Shape::outline(&Outline::new([top.chain([[-20.0, -9.0], [20.0, -9.0]])]).unwrap()).unwrap();
    let slab = |x: f32, width: f32| Shape::rectangle(width, 9.0).unwrap().placed([x, -4.5], 0.0).unwrap();
    for (kind, waters) in
        [vec![slab(0.0, 90.0)], vec![slab(-10.0, 20.0), slab(10.0, 20.0)], vec![rippled]].iter().enumerate()
    {
        for (index, shape) in shapes().into_iter().enumerate() {
            for ratio in [0.1, 0.5, 0.9] {
                let mut world = World::default();
                waters.iter().for_each(|it| {
                    _ = add(&mut world, fixed([0.0, 0.0]), ColliderDef::new(it.clone()).area(Water::new(1000.0)))
                });
                let def = dynamic([0.0, shape.bounds().size().y]).angle(0.2);
                let body = add(&mut world, def, ColliderDef::new(shape.clone()).density(1000.0 * ratio));
                run(&mut world, 1500);
                let (share, case) = (share_below(&world, body) as f32, format!("water {kind}, shape {index}, {ratio}"));
                assert!(
                    (share / ratio - 1.0).abs() < 0.005 && all_asleep(&world),
                    "{case}: {share}, {}",
                    velocity(&world, body)
                );
                assert_near(world.body(body).unwrap().submerged(), share, 0.002);
            }
        }
    }
}

#[test]
fn a_boat_rights_itself_and_bears_cargo_of_any_weight() {
    for (cargo, seed) in [0.1, 1.0, 10.0, 60.0].into_iter().zip(0..) {
        let (mut dice, mut world) = (Dice::new(seed), World::default());
        basin(&mut world, Water::new(100.0));
        let raft = add(&mut world, dynamic([0.0, 0.5]).angle(dice.between(0.5, 1.2)), block(6.0, 1.0));
        run(&mut world, 400);
        assert_near(world.body(raft).unwrap().angle().sin(), 0.0, 0.002);
        let at = position(&world, raft) + Vec2::Y * 0.8;
        let load = add(&mut world, dynamic(at), block(2.0, 0.5).density(6.0 * cargo));
        run(&mut world, 900);
        assert_near(share_below(&world, raft) as f32 * 100.0 / (1.0 + cargo), 1.0, 0.01);
        assert!(all_asleep(&world) && position(&world, load).x - position(&world, raft).x < 0.05, "{cargo}");
    }
    // A keel brings one back from nearly upside down.
    let mut world = World::default();
    basin(&mut world, Water::new(2.0));
    let boat = add(&mut world, dynamic([0.0, 0.0]).angle(2.8), block(2.0, 1.0).density(0.4));
    world
        .create_collider(
            boat,
            ColliderDef::new(Shape::circle(0.2).unwrap().placed([0.0, -1.5], 0.0).unwrap()).density(10.0),
        )
        .unwrap();
    run(&mut world, 900);
    assert_near(world.body(boat).unwrap().angle(), 0.0, 0.01);
}

#[test]
fn without_drag_bobbing_neither_grows_nor_fades() {
    for shape in [Shape::rectangle(2.0, 0.5).unwrap(), Shape::circle(0.3).unwrap()] {
        for density in [1.5, 10.0] {
            let mut world = sleepless();
            basin(&mut world, Water::new(density).drag(0.0).form_drag(0.0));
            let body = add(&mut world, dynamic([0.0, 1.0]).fixed_rotation(true), shape.clone());
            run(&mut world, 3000);
            let top = (0..600).map(|_| (run(&mut world, 1), position(&world, body).y).1).fold(f32::MIN, f32::max);
            assert_near(top, 1.0, 0.03);
        }
    }
}

#[test]
fn a_feather_neither_jitters_nor_is_flung() {
    for (width, height) in [(1.0, 1.0), (1.0, 0.01), (0.02, 0.02)] {
        for density in [50.0, 1e3, 1e5] {
            for start in [-3.0, 3.0] {
                let mut world = World::default();
                basin(&mut world, Water::new(density));
                let feather = add(&mut world, dynamic([0.0, start]).angle(0.3), block(width, height));
                let top =
                    (0..900).map(|_| (run(&mut world, 1), position(&world, feather).y).1).fold(f32::MIN, f32::max);
                let case =
                    format!("{width} by {height} in {density}, from {start}: {top}, {}", position(&world, feather));
                assert!(top < 3.01 && all_asleep(&world), "{case}");
                assert!((position(&world, feather).y - 0.5 * height * (1.0 - 2.0 / density)).abs() < 0.002, "{case}");
            }
        }
    }
}

#[test]
fn a_stream_takes_things_along_however_slow_it_is() {
    for flow in [0.02, 3.0] {
        let mut world = World::default();
        basin(&mut world, Water::new(2.0).flow([flow, 0.0]));
        let bodies = [(0.0, 1.0), (-5.0, 2.0)]
            .map(|(y, density)| add(&mut world, dynamic([-50.0, y]), block(2.0, 0.5).density(density)));
        run(&mut world, 600);
        bodies.into_iter().for_each(|body| assert_near(velocity(&world, body).x / flow, 1.0, 0.01));
    }
}

#[test]
fn a_stone_sinks_at_the_speed_that_the_drags_allow() {
    for (collider, area, width) in [(block(1.0, 0.5), 0.5, 1.0), (ball(0.4), 0.16 * std::f32::consts::PI, 0.8)] {
        let mut world = World::default();
        everywhere(&mut world, Water::new(2.0).drag(0.5).form_drag(1.5));
        let stone = add(&mut world, dynamic([0.0, 0.0]), collider.density(5.0));
        run(&mut world, 600);
        let speed = -velocity(&world, stone).y;
        assert_near(
            (2.0 * 0.5 * area * speed + 0.5 * 2.0 * 1.5 * width * speed * speed) / (3.0 * area * 10.0),
            1.0,
            0.005,
        );
    }
}

#[test]
fn a_pool_on_a_lift_goes_as_one_on_the_ground() {
    let path = |lift: Vec2| {
        let mut world = sleepless();
        add(&mut world, kinematic([0.0, -2.0]).velocity(lift), block(8.0, 4.0).area(Water::new(3.0)));
        // The second goes in over a corner.
        let bodies = [0.0, 3.5].map(|x| add(&mut world, dynamic([x, 1.0]).angle(0.4).velocity(lift), block(1.5, 0.5)));
        run(&mut world, 60);
        bodies.map(|body| (position(&world, body) - lift).extend(world.body(body).unwrap().angle()))
    };
    for lift in [Vec2::new(0.0, 5.0), Vec2::new(-20.0, -9.0)] {
        assert!(path(lift).iter().zip(path(Vec2::ZERO)).all(|(a, b)| a.distance(b) < 0.002), "{:?}", path(lift));
    }
}

#[test]
fn a_pontoon_bridge_bears_a_load_and_a_buoy_holds_its_chain_taut() {
    let mut world = World::default();
    basin(&mut world, Water::new(20.0));
    let floats: Vec<_> = (0..20).map(|i| add(&mut world, dynamic([i as f32, 0.2]), block(0.95, 0.5))).collect();
    for (pair, i) in floats.windows(2).zip(0..) {
        world
            .create_joint(
                JointDef::new(pair[0], pair[1], Revolute::default().limits(-0.1, 0.1)).anchor([i as f32 + 0.5, 0.2]),
            )
            .unwrap();
    }
    add(&mut world, dynamic([10.0, 0.8]), block(1.0, 0.5).density(40.0));
    let mut below = world.create_body(fixed([-20.0, -20.0])).unwrap();
    let mut links = Vec::new();
    for i in 0..16 {
        let link = add(
            &mut world,
            dynamic([-20.0, -19.5 + i as f32]),
            if i == 15 { ball(0.5) } else { block(0.1, 1.0).density(20.0) },
        );
        links.push(
            world
                .create_joint(JointDef::new(below, link, Revolute::default()).anchor([-20.0, -20.0 + i as f32]))
                .unwrap(),
        );
        below = link;
    }
    run(&mut world, 1500);
    let displaced: f64 = floats.iter().map(|&float| share_below(&world, float) * 0.475 * 20.0).sum();
    assert_near(displaced as f32 / (9.5 + 20.0), 1.0, 0.01);
    assert_near(world.joint(links[0]).unwrap().force().y / (-190.0 * 0.25 * std::f32::consts::PI), 1.0, 0.01);
    assert!(all_asleep(&world));
}

#[test]
fn an_ocean_floats_things_all_round_a_planet() {
    let mut world = world_with(WorldDef::default().gravity([0.0, 0.0]));
    let planet = add(&mut world, fixed([3.0, 4.0]), ball(20.0).area(Water::new(4.0)));
    world.create_collider(planet, ball(100.0).area(Attraction::new(10.0, 20.0))).unwrap();
    let balls: Vec<_> = (0..6)
        .map(|i| add(&mut world, dynamic(Vec2::new(3.0, 4.0) + Vec2::from_angle(i as f32) * 22.0), ball(0.5)))
        .collect();
    run(&mut world, 900);
    balls.into_iter().for_each(|ball| assert_near(world.body(ball).unwrap().submerged(), 0.25, 0.0025));
}

#[test]
fn it_floats_alike_in_pixels() {
    let depth = |unit: f32| {
        let mut world = world_with(WorldDef::default().units_per_meter(unit).gravity([0.0, -10.0 * unit]));
        add(&mut world, fixed([0.0, -5.0 * unit]), block(50.0 * unit, 10.0 * unit).area(Water::new(3.0)));
        let body = add(&mut world, dynamic([0.0, 2.0 * unit]).angle(0.3), block(2.0 * unit, 0.5 * unit));
        run(&mut world, 70);
        position(&world, body) / unit
    };
    assert!(depth(1.0).distance(depth(64.0)) < 1e-3);
}

#[test]
fn a_character_knows_that_it_is_in_water() {
    let mut world = World::default();
    add(&mut world, fixed([0.0, -1.5]), block(100.0, 1.0));
    let pool = add(&mut world, fixed([5.0, -1.0]), block(6.0, 1.0).area(Water::new(1.0)));
    let hero = add(&mut world, kinematic([0.0, 0.0]), block(0.5, 2.0));
    world.create_character(hero, CharacterDef::default()).unwrap();
    world.character_mut(hero).unwrap().walk(5.0).unwrap();
    let water = world.body(pool).unwrap().colliders().next().map(|collider| collider.id());
    for (water, share) in [(None, 0.0), (water, 0.25), (None, 0.0)] {
        assert_eq!(world.character(hero).unwrap().water(), water);
        assert_near(world.body(hero).unwrap().submerged(), share, 0.005);
        run(&mut world, 60);
    }
}
