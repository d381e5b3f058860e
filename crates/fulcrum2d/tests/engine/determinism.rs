//! The same calls give the same bits, whatever runs them.
//!
//! The scenes are built by arithmetic alone, since the standard library's trigonometry differs
//! between platforms. The first five are large enough for some stage to be shared between threads, and the rest
//! use every feature.

use std::collections::HashSet;

use fulcrum2d::{
    Area, Attraction, Breakable, CharacterDef, ColliderDef, Cut, Events, Explosion, Floor, JointDef, Outline,
    QueryFilter, Revolute, Shape, Shatter, SimdLevel, Sticky, TailDrag, Tire, Vec2, Water, Wind, World, WorldDef,
};

use crate::support::*;

#[path = "../../src/world/snapshot/pinned.rs"]
mod pinned;

pub use pinned::PINNED;

pub struct Scene {
    name: &'static str,
    pub build: fn(&mut World),
    pub steps: usize,
}

pub const SCENES: [Scene; 11] = [
    Scene { name: "pyramid", build: pyramid, steps: 40 },
    Scene { name: "islands", build: islands, steps: 90 },
    Scene { name: "drum", build: drum, steps: 80 },
    Scene { name: "grid", build: grid, steps: 40 },
    Scene { name: "bullets", build: bullets, steps: 40 },
    Scene { name: "machines", build: machines, steps: 120 },
    Scene { name: "level", build: level, steps: 120 },
    Scene { name: "loads", build: loads, steps: 60 },
    Scene { name: "shards", build: shards, steps: 60 },
    Scene { name: "harbor", build: harbor, steps: 60 },
    Scene { name: "quarry", build: quarry, steps: 60 },
];

/// One island of 1,378 boxes, and a ball that strikes it.
fn pyramid(world: &mut World) {
    ground(world);
    crate::basics::pyramid(world, 0.0, 52);
    add(world, dynamic([-30.0, 20.0]).velocity([40.0, 0.0]), ball(1.5).density(5.0));
}

/// Three hundred stacks, of which some topple, some sleep and some take more substeps.
fn islands(world: &mut World) {
    let mut dice = Dice::new(1);
    ground(world);
    for stack in 0..300 {
        let lean = dice.between(0.0, 0.12);
        for level in 0..4 {
            let def = dynamic([1.2 * stack as f32 - 180.0 + lean * level as f32, 0.2 + 0.4 * level as f32]);
            add(world, if stack % 16 == 0 { def.substeps(8) } else { def }, block(0.4, 0.4));
        }
    }
}

fn mixed(kind: usize) -> ColliderDef {
    match kind % 5 {
        0 => ball(0.2).rolling_resistance(0.1),
        1 => block(0.35, 0.3),
        2 => Shape::capsule([-0.12, 0.0], [0.12, 0.0], 0.1).unwrap().into(),
        3 => Shape::convex([[-0.2, -0.1], [0.0, -0.2], [0.2, -0.1], [0.1, 0.2], [-0.1, 0.2]]).unwrap().into(),
        _ => Shape::rectangle(0.2, 0.2).unwrap().rounded(0.08).unwrap().into(),
    }
}

/// A motor turns a square drum of mixed shapes.
fn drum(world: &mut World) {
    let mut dice = Dice::new(2);
    let [axle, drum] = [fixed(Vec2::ZERO), dynamic(Vec2::ZERO)].map(|def| world.create_body(def).unwrap());
    for (offset, size) in [(Vec2::X, [0.5, 18.5]), (Vec2::Y, [18.5, 0.5])] {
        for side in [-9.0, 9.0] {
            let wall = Shape::rectangle(size[0], size[1]).unwrap().placed(offset * side, 0.0).unwrap();
            world.create_collider(drum, ColliderDef::new(wall).density(20.0)).unwrap();
        }
    }
    world.create_joint(JointDef::new(axle, drum, Revolute::default().motor(0.6, 1e8))).unwrap();
    for i in 0..34 * 20 {
        let place = Vec2::new((i % 34) as f32, (i / 34) as f32) * 0.5 - 8.25;
        add(world, dynamic(place).angle(dice.angle()), mixed(i));
    }
}

/// A net of 1,296 hinged discs that hangs from half of its top row.
fn grid(world: &mut World) {
    const SIDE: usize = 36;
    let mut knots = Vec::new();
    for i in 0..SIDE * SIDE {
        let place = [(i % SIDE) as f32, -((i / SIDE) as f32)];
        knots.push(add(world, if i < SIDE / 2 { fixed(place) } else { dynamic(place) }, ball(0.4)));
        let (left, above) = ((i % SIDE > 0).then(|| i - 1), i.checked_sub(SIDE));
        for other in left.into_iter().chain(above) {
            let hinge = if i % 7 == 0 { Revolute::default().limits(-0.2, 0.2) } else { Revolute::default() };
            world.create_joint(JointDef::new(knots[other], knots[i], hinge)).unwrap();
        }
    }
}

/// Fast shots, some of them bouncy, cross a sensor and rain on concave bodies.
fn bullets(world: &mut World) {
    let mut dice = Dice::new(3);
    ground(world);
    add(world, fixed([0.0, 4.0]), block(200.0, 0.1).sensor(true));
    let cup = [[-1.0, 0.0], [1.0, 0.0], [1.2, 1.5], [0.8, 1.5], [0.5, 0.4], [-0.5, 0.3], [-0.8, 1.5], [-1.2, 1.5]];
    let cup = Shape::outline(&Outline::new([cup]).unwrap()).unwrap();
    for i in 0..40 {
        add(world, dynamic([3.0 * i as f32 - 60.0, 0.2]).angle(dice.between(-0.1, 0.1)), cup.clone());
    }
    for i in 0..240 {
        let place = [0.5 * i as f32 - 60.0, dice.between(6.0, 9.0)];
        let def = dynamic(place).velocity([dice.between(-20.0, 20.0), dice.between(-300.0, -100.0)]);
        add(world, def, if i % 2 == 0 { ball(0.05).restitution(0.4) } else { block(0.1, 0.1) });
    }
}

/// Every kind of joint and every setting of a body, among loose bodies.
fn machines(world: &mut World) {
    crate::carnival::furnish(world, &mut Dice::new(4), 40);
}

/// Characters cross tiles, a step, a one-way ledge and driven platforms, while arrows fly at a swinging target.
fn level(world: &mut World) {
    for i in -20..20 {
        add(world, fixed([i as f32 + 0.5, -0.5]), block(1.0, 1.0));
    }
    add(world, fixed([-12.0, 0.1]), block(2.0, 0.2));
    add(world, fixed([-6.0, 1.5]), block(3.0, 0.1).one_way([0.0, 1.0]));
    add(world, dynamic([-6.5, 0.3]).velocity([0.0, 7.0]), block(0.4, 0.4));
    add(world, dynamic([-18.0, 0.25]).velocity([6.0, 0.0]), block(0.5, 0.5).friction(0.1));
    let plank = add(world, fixed([0.0, 2.0]), block(3.0, 0.2));
    world.body_mut(plank).unwrap().spin_about([0.0, 6.0], 0.2).unwrap();
    add(world, kinematic([5.0, 1.0]).velocity([0.3, 0.8]), block(3.0, 0.2));
    for (place, walk, jump) in
        [([-14.0, 0.5], 2.0, 0.0), ([-5.0, 0.5], 0.0, 7.0), ([0.0, 2.6], 0.3, 0.0), ([5.0, 1.6], 0.0, 0.0)]
    {
        let walker = add(world, kinematic(place), block(0.5, 1.0));
        world.create_character(walker, CharacterDef::default()).unwrap();
        let mut walker = world.character_mut(walker).unwrap();
        walker.walk(walk).unwrap();
        if jump > 0.0 {
            walker.jump(jump).unwrap();
        }
    }
    let (hook, target) =
        (world.create_body(fixed([16.0, 8.0])).unwrap(), add(world, dynamic([16.0, 5.0]), block(0.5, 4.0)));
    world.create_joint(JointDef::new(hook, target, Revolute::default()).anchor([16.0, 8.0])).unwrap();
    for i in 0..5 {
        let arrow = dynamic([9.0, 4.0 + 0.5 * i as f32]).velocity([20.0 + 15.0 * i as f32, 1.0]);
        add(world, arrow.tail_drag(TailDrag::new([-0.4, 0.0], 0.5)), block(0.8, 0.05).sticky(Sticky::default()));
    }
}

/// A light chain swings a heavy end, and a heavy crate lands on light ones.
fn loads(world: &mut World) {
    let mut above = ground(world);
    for i in 0..16 {
        let link = add(
            world,
            dynamic([0.25 + 0.5 * i as f32, 10.0]),
            block(0.5, 0.1).density(if i == 15 { 1e3 } else { 1.0 }),
        );
        world.create_joint(JointDef::new(above, link, Revolute::default()).anchor([0.5 * i as f32, 10.0])).unwrap();
        above = link;
    }
    crate::basics::pyramid(world, 20.0, 3);
    add(world, dynamic([20.0, 4.0]), block(1.0, 1.0).density(1e3));
}

/// Outlines whose rings cross themselves and each other, so that they are cleaned before they are divided.
fn shards(world: &mut World) {
    let mut dice = Dice::new(5);
    ground(world);
    for i in 0..12 {
        let rings = [1.0, 0.5].map(|size| std::array::from_fn::<_, 9, _>(|_| dice.point(size)));
        let shard = ColliderDef::new(Shape::outline(&Outline::new(rings).unwrap()).unwrap());
        let place = [2.1 * (i % 4) as f32, 1.1 + 2.1 * (i / 4) as f32];
        add(world, dynamic(place), shard.restitution(0.1 * (i % 3) as f32));
    }
}

/// Mixed shapes fall into a round pond and a moving pool, through wind and a gravity well, and carts roll on a floor.
pub fn harbor(world: &mut World) {
    let mut dice = Dice::new(6);
    add(
        world,
        kinematic([-10.0, -3.0]).velocity([0.5, 0.2]).spin(0.02),
        block(40.0, 6.0).area(Water::new(3.0).flow([1.0, 0.0])),
    );
    add(
        world,
        fixed([16.0, -5.0]),
        ball(6.0).area(Area::from(Water::new(2.0)).attract(Attraction::new(4.0, 3.0).falloff(1.3))),
    );
    add(world, fixed([0.0, 2.0]), block(60.0, 3.0).area(Area::from(Wind::new([-6.0, 0.0])).angular_damping(0.5)));
    for i in 0..600 {
        let place = Vec2::new((i % 100) as f32 * 0.5 - 29.0, (i / 100) as f32 * 0.5);
        add(world, dynamic(place).angle(dice.angle()), mixed(i).restitution(0.1 * (i % 3) as f32));
    }
    add(world, fixed([0.0, 40.0]), block(30.0, 30.0).area(Area::from(Floor::new(0.6)).gravity([0.0, 0.0])));
    for i in 0..6 {
        let cart = dynamic([2.0 * i as f32, 40.0]).velocity(dice.point(6.0)).spin(2.0);
        add(world, cart, if i % 2 == 0 { block(1.0, 0.5).tire(Tire::new([1.0, 0.2])) } else { ball(0.4) });
    }
}

/// Ground and boulders are cut in every way, and a blast and some shots break a wall of bricks.
fn quarry(world: &mut World) {
    let mut dice = Dice::new(7);
    ground(world);
    for i in 0..20 {
        let (at, breakable) =
            (Vec2::new(3.0 * i as f32 - 30.0, 0.0), Breakable::new(2.0).shatter(Shatter::default().shards(5)));
        add(world, dynamic(at + Vec2::Y), if i % 2 == 0 { ball(1.0) } else { block(1.0, 2.0) });
        add(world, dynamic([40.0 + (i % 4) as f32, 0.25 + 0.5 * (i / 4) as f32]), block(1.0, 0.5).breakable(breakable));
        let cut = match i % 4 {
            0 => Cut::carve(Shape::circle(0.8).unwrap(), at + dice.point(0.5)),
            1 => Cut::fill(Shape::capsule([0.0, 0.0], [0.5, 0.2], 0.2).unwrap(), at + Vec2::X),
            2 => Cut::slice([at + Vec2::Y * 3.0, at + dice.point(0.5) - Vec2::Y, at + Vec2::ONE * 2.0]),
            _ => Cut::shatter(at, Shatter::default().radius(0.9).seed(i)),
        };
        assert!(!world.cut_all(&cut.fall_below(3.0), QueryFilter::default()).unwrap().is_empty());
    }
    world.explode(Explosion::new([45.0, 0.5], 3.0, 12.0).by_width(true).blocked(true)).unwrap();
    (0..3).for_each(|i| {
        _ = add(world, dynamic([34.0 - 3.0 * i as f32, 3.0 + i as f32]).velocity([25.0, -4.0]), ball(0.3).density(9.0))
    });
}

/// The hash and the events after each step.
fn record(scene: &Scene, def: WorldDef) -> Vec<(u64, Events)> {
    let mut world = world_with(def);
    (scene.build)(&mut world);
    let step = |_| {
        run(&mut world, 1);
        (world.state_hash(), world.events().clone())
    };
    let steps = (0..scene.steps).map(step).collect();
    assert!(world.bodies().all(|body| body.position().is_finite()), "{} blew up", scene.name);
    steps
}

#[test]
fn threads_and_simd_levels_change_no_hash_and_no_event() {
    for scene in &SCENES {
        let expected = record(scene, WorldDef::default());
        for level in SimdLevel::available() {
            for threads in [1, 2, 5] {
                let actual = record(scene, WorldDef::default().simd(level).threads(threads));
                let step = actual.iter().zip(&expected).position(|(actual, expected)| actual != expected);
                assert_eq!(step, None, "{} differs from this step on, with {level} and {threads} threads", scene.name);
            }
        }
    }
}

#[test]
fn the_pinned_scenes_put_every_feature_to_work() {
    let (mut joint_kinds, mut stuck, mut broken, mut sensed, mut standing) = (HashSet::new(), 0, 0, 0, 0);
    for scene in &SCENES[5..] {
        let mut world = World::default();
        (scene.build)(&mut world);
        joint_kinds.extend(world.joints().map(|joint| std::mem::discriminant(&joint.kind())));
        for _ in 0..scene.steps {
            run(&mut world, 1);
            stuck += world.events().stuck().len();
            broken += world.events().joints_broken().len();
            sensed += world.events().sensors_entered().len();
        }
        standing += world.characters().filter(|character| character.ground().is_some()).count();
    }
    assert_eq!(joint_kinds.len(), 11);
    assert!(stuck >= 5 && broken > 0 && sensed > 0 && standing >= 4, "{stuck}, {broken}, {sensed}, {standing}");
}

#[test]
fn scenes_end_with_their_pinned_hashes() {
    let actual = SCENES.each_ref().map(|scene| (scene.name, record(scene, WorldDef::default()).last().unwrap().0));
    let rows = actual.map(|(name, hash)| {
        let [a, b, c, d] = [48, 32, 16, 0].map(|shift| (hash >> shift) as u16);
        format!("    ({name:?}, 0x{a:04x}_{b:04x}_{c:04x}_{d:04x}),\n")
    });
    let table = format!("pub const PINNED: [(&str, u64); {}] = [\n{}];", rows.len(), rows.concat());
    assert!(
        actual == PINNED,
        "the hashes have changed. If that was meant, pin these in `src/world/snapshot/pinned.rs`:\n\n{table}\n"
    );
}

/// Otherwise the test of levels would compare the scalar one with itself.
#[cfg(target_arch = "aarch64")]
#[test]
fn neon_is_among_the_levels() {
    assert!(fulcrum2d::SimdLevel::available().contains(&fulcrum2d::SimdLevel::Neon));
}
