//! Heavy bodies on light ones, and heavy weights on light chains.

use fulcrum2d::{BodyId, Distance, JointDef, JointId, Pulley, Revolute, Vec2, Weld, World};

use crate::support::*;

/// Densities that span the masses of dust and of ships.
const DENSITIES: [f32; 3] = [1.0, 1e-6, 1e4];

fn sum_of_gaps(world: &World, joints: &[JointId]) -> f32 {
    joints.iter().map(|&joint| world.joint(joint).unwrap().anchors()).map(|[a, b]| a.distance(b)).sum()
}

/// A square box on the ground, and one `ratio` times as heavy, `drop` above it. Returns the heavy one.
fn heavy_on_light(size: f32, density: f32, ratio: f32, drop: f32, aside: f32) -> (World, BodyId) {
    let mut world = sleepless();
    ground(&mut world);
    add(&mut world, dynamic([0.0, 0.5 * size]), block(size, size).density(density));
    let heavy = add(&mut world, dynamic([aside * size, 1.5 * size + drop]), block(size, size).density(density * ratio));
    (world, heavy)
}

#[test]
fn a_light_box_carries_a_heavy_one() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let (size, aside) = if seed < 3 { (1.0, 0.0) } else { (dice.between(0.1, 3.0), dice.between(-0.4, 0.4)) };
        for ratio in [20.0, 100.0, 1000.0, 1e5] {
            let (mut world, heavy) = heavy_on_light(size, DENSITIES[seed as usize % 3], ratio, 0.0, aside);
            for step in 0..300 {
                run(&mut world, 1);
                let miss = position(&world, heavy) - Vec2::new(aside, 1.5) * size;
                assert!(miss.length() <= 0.001, "it is off by {miss} in step {step}: ratio {ratio}, seed {seed}");
            }
        }
    }
}

#[test]
fn a_heavy_box_that_is_dropped_on_a_light_one_stops_dead() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let (drop, aside) = (dice.between(0.1, 20.0), dice.between(-0.3, 0.3));
        for ratio in [30.0, 100.0, 1000.0] {
            let (mut world, heavy) = heavy_on_light(1.0, DENSITIES[seed as usize % 3], ratio, drop, aside);
            let mut landed = false;
            for step in 0..240 {
                run(&mut world, 1);
                let height = position(&world, heavy).y - 1.5;
                landed |= height < 0.005;
                assert!(!landed || height.abs() <= 0.01, "{height} in step {step}: ratio {ratio}, from {drop}");
            }
            assert!(landed);
        }
    }
}

#[test]
fn a_heavy_box_slides_on_a_light_one_by_its_friction() {
    let mut world = sleepless();
    add(&mut world, fixed([0.0, -1.0]), block(400.0, 2.0).friction(2.0));
    let plank = add(&mut world, dynamic([0.0, 0.1]), block(10.0, 0.2).density(0.5));
    let heavy = add(&mut world, dynamic([-4.0, 0.7]).velocity([6.0, 0.0]), block(1.0, 1.0).density(1000.0));
    run(&mut world, 30);
    assert_near(velocity(&world, heavy).x, 6.0 - 0.5 * 10.0 * 0.5, 0.035);
    run(&mut world, 90);
    assert_near(position(&world, heavy).x, -4.0 + 3.6, 0.036);
    assert_near(position(&world, plank).x, 0.0, 0.005);
}

#[test]
fn a_heap_of_light_boxes_carries_a_slab_and_sleeps() {
    for (columns, layers) in [(1, 8), (6, 3), (10, 5)] {
        let mut world = World::default();
        ground(&mut world);
        for (x, y) in (0..columns).flat_map(|x| (0..layers).map(move |y| (x as f32, y as f32))) {
            add(&mut world, dynamic([0.55 * x, 0.25 + 0.5 * y]), block(0.5, 0.5));
        }
        let (width, top) = (0.55 * columns as f32, 0.5 * layers as f32);
        let slab = add(&mut world, dynamic([0.5 * (width - 0.55), top + 0.75]), block(width, 0.5).density(2000.0));
        run(&mut world, 300);
        assert_near(position(&world, slab).y, top + 0.25, 0.01);
        assert!(all_asleep(&world), "{columns} by {layers}");
    }
}

#[test]
fn a_heavy_ball_on_pebbles_presses_none_flat() {
    for seed in 0..60 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        ground(&mut world);
        [-1.5, 1.5].into_iter().for_each(|x| _ = add(&mut world, fixed([x, 4.0]), block(1.0, 8.0)));
        let at = |i: u16, dice: &mut Dice| {
            Vec2::new(f32::from(i % 5) * 0.39 - 0.78, 0.2 + f32::from(i / 5) * 0.4) + dice.point(0.01)
        };
        let pebbles: Vec<_> = (0..30).map(|i| add(&mut world, dynamic(at(i, &mut dice)), ball(0.18))).collect();
        run(&mut world, 120);
        let heavy = add(&mut world, dynamic([0.0, 4.0]), ball(0.9).density(40.0));
        run(&mut world, 480);
        let depth = |a: BodyId, b: BodyId, reach: f32| reach - position(&world, a).distance(position(&world, b));
        for (i, &pebble) in pebbles.iter().enumerate() {
            let deepest =
                pebbles[..i].iter().map(|&other| depth(pebble, other, 0.36)).fold(depth(pebble, heavy, 1.08), f32::max);
            assert!(deepest <= 0.01, "a pebble is {deepest} deep: seed {seed}");
        }
    }
}

/// A level chain from the origin, whose last body weighs `ratio` times a link.
fn chain(world: &mut World, links: usize, length: f32, density: f32, ratio: f32) -> (BodyId, Vec<JointId>) {
    let (mut last, mut joints) = (world.create_body(fixed([0.0, 0.0])).unwrap(), Vec::new());
    for i in 0..=links {
        let start = i as f32 * length;
        let link = block(length, 0.2 * length).density(density);
        let collider = if i < links { link } else { block(length, length).density(0.2 * density * ratio) };
        let body = add(world, dynamic([start + 0.5 * length, 0.0]), collider);
        joints.push(world.create_joint(JointDef::new(last, body, Revolute::default()).anchor([start, 0.0])).unwrap());
        last = body;
    }
    (last, joints)
}

#[test]
fn a_chain_with_a_heavy_end_neither_stretches_nor_gains_energy() {
    for seed in 0..8 {
        let mut dice = Dice::new(seed);
        let (links, length) = if seed < 3 { (30, 0.5) } else { (4 + dice.below(60), dice.between(0.1, 1.0)) };
        for ratio in [1.0, 10.0, 100.0, 1000.0, 1e4] {
            let mut world = World::default();
            let (weight, joints) = chain(&mut world, links, length, DENSITIES[seed as usize % 3], ratio);
            let mass: f32 = world.bodies().map(|body| body.mass()).sum();
            let (mut stretch, mut rise, mut gain) = (0.0f32, f32::MIN, f32::MIN);
            for _ in 0..600 {
                run(&mut world, 1);
                stretch = stretch.max(sum_of_gaps(&world, &joints) / (links as f32 * length));
                rise = rise.max(position(&world, weight).y);
                gain = gain.max(energy(&world) / (10.0 * mass));
            }
            let case = format!("{links} links of {length}, ratio {ratio}, seed {seed}");
            assert!(stretch <= 0.01, "it stretched by a share of {stretch}: {case}");
            assert!(gain <= 0.05, "it gained the energy to rise {gain}: {case}");
            // A chain with a good share of the mass can hand its energy to the end, and whip it above the start.
            assert!(rise <= 0.05 || ratio < 100.0 || seed >= 3 && ratio < 1000.0, "the end rose {rise}: {case}");
        }
    }
}

#[test]
fn a_slack_chain_catches_a_falling_weight() {
    for ratio in [100.0, 1000.0] {
        let mut world = World::default();
        let (weight, joints) = chain(&mut world, 20, 0.5, 1.0, ratio);
        // Thrown back over its anchor, it falls freely until the chain snaps taut.
        world.body_mut(weight).unwrap().set_velocity([-5.0, 3.0]).unwrap();
        let (start, mut stretch, mut gain) = (energy(&world), 0.0f32, f32::MIN);
        for _ in 0..600 {
            run(&mut world, 1);
            stretch = stretch.max(sum_of_gaps(&world, &joints) / 10.0);
            gain = gain.max((energy(&world) - start) / (0.5 * ratio));
        }
        assert!(stretch <= 0.02 && gain <= 0.05, "stretched {stretch} and gained {gain}: ratio {ratio}");
    }
}

#[test]
fn a_rope_of_light_beads_swings_a_heavy_weight() {
    let mut world = World::default();
    let mut last = world.create_body(fixed([0.0, 0.0])).unwrap();
    for i in 1..=20u8 {
        let (from, to) = ([0.5 * f32::from(i - 1), 0.0], [0.5 * f32::from(i), 0.0]);
        let bead = add(&mut world, dynamic(to), ball(0.1).density(if i < 20 { 1.0 } else { 1000.0 }));
        world.create_joint(JointDef::new(last, bead, Distance::default().limits(0.0, 0.5)).anchors(from, to)).unwrap();
        last = bead;
    }
    let mut far_side = f32::MIN;
    for step in 0..600 {
        run(&mut world, 1);
        let at = position(&world, last);
        assert!(at.length() <= 10.1 && at.y <= 0.05, "it is at {at} in step {step}");
        far_side = if at.x < 0.0 { far_side.max(at.y) } else { far_side };
    }
    assert!(far_side >= -1.0, "it swung back up to only {far_side}");
}

#[test]
fn a_light_bridge_holds_a_heavy_box() {
    let mut world = World::default();
    let (last, mut joints) = chain(&mut world, 20, 0.5, 1.0, 1.0);
    let bank = world.create_body(fixed([10.5, 0.0])).unwrap();
    joints.push(world.create_joint(JointDef::new(last, bank, Revolute::default()).anchor([10.5, 0.0])).unwrap());
    let heavy = add(&mut world, dynamic([4.0, 2.0]), block(1.0, 1.0).density(50.0));
    for step in 0..600 {
        run(&mut world, 1);
        let (gaps, at) = (sum_of_gaps(&world, &joints), position(&world, heavy));
        assert!(gaps <= 0.21 && at.y >= -0.5, "gaps of {gaps} with the box at {at} in step {step}");
    }
    assert!(velocity(&world, heavy).length() <= 0.05, "it still moves at {}", velocity(&world, heavy));
}

#[test]
fn a_light_arm_lifts_a_heavy_weight_at_its_motors_speed() {
    let mut world = World::default();
    let base = world.create_body(fixed([0.0, 0.0])).unwrap();
    let arm = add(&mut world, dynamic([2.0, 0.0]), block(4.0, 0.1));
    let weight = add(&mut world, dynamic([4.0, 0.0]), block(1.0, 1.0).density(400.0));
    let hinge = Revolute::default().motor(0.25, 1e6).limits(-1.0, 0.5);
    let motor = world.create_joint(JointDef::new(base, arm, hinge).anchor([0.0, 0.0])).unwrap();
    world.create_joint(JointDef::new(arm, weight, Weld::default()).anchor([4.0, 0.0])).unwrap();
    run(&mut world, 60);
    assert_near(world.joint(motor).unwrap().angle(), 0.25, 0.0025);
    assert_near(world.joint(motor).unwrap().torque(), 16_008.0 * 0.25f32.cos(), 160.0);
    run(&mut world, 120);
    assert_near(position(&world, weight).distance(Vec2::from_angle(0.5) * 4.0), 0.0, 0.005);
}

#[test]
fn a_pulley_with_light_hooks_moves_heavy_weights_as_atwood_says() {
    let mut world = World::default();
    let [a, b] = [(-1.0, 600.0), (1.0, 400.0)].map(|(x, density)| {
        let hook = add(&mut world, dynamic([x, 0.0]), block(0.2, 0.2));
        let weight = add(&mut world, dynamic([x, -1.0]), block(1.0, 1.0).density(density));
        world.create_joint(JointDef::new(hook, weight, Revolute::default()).anchor([x, -0.1])).unwrap();
        [hook, weight]
    });
    let pulley = Pulley::new([-1.0, 10.0], [1.0, 10.0]);
    world.create_joint(JointDef::new(a[0], b[0], pulley).anchors([-1.0, 0.0], [1.0, 0.0])).unwrap();
    run(&mut world, 60);
    assert_near(velocity(&world, a[1]).y, -2.0, 0.02);
    assert_near(velocity(&world, b[1]).y, 2.0, 0.02);
}

#[test]
fn a_weld_holds_through_a_hard_landing() {
    for seed in 0..10 {
        let (mut world, mut dice) = (World::default(), Dice::new(seed));
        ground(&mut world);
        let (center, arm) = (Vec2::Y * dice.between(3.0, 30.0), Vec2::from_angle(dice.angle()));
        let [a, b] = [-1.0, 1.0].map(|side| add(&mut world, dynamic(center + arm * side), ball(0.5)));
        let weld = world.create_joint(JointDef::new(a, b, Weld::default()).anchor(center)).unwrap();
        for step in 0..240 {
            run(&mut world, 1);
            let gap = sum_of_gaps(&world, &[weld]);
            assert!(gap <= 0.005, "it opened by {gap} in step {step}: seed {seed}");
        }
    }
}
