//! Structures to try, and what is measured of them.

#![allow(dead_code, reason = "each kind of test uses its own part of this")]

use std::f32::consts::{PI, TAU};

use fulcrum2d::{BodyId, Filter, JointDef, JointId, JointKind, Revolute, Shape, Vec2, Weld, World};

use crate::support::*;

pub fn hinge(world: &mut World, a: BodyId, b: BodyId, anchor: impl Into<Vec2>) -> JointId {
    world.create_joint(JointDef::new(a, b, Revolute::default()).anchor(anchor)).unwrap()
}

pub fn gap(world: &World, joint: JointId) -> f32 {
    let [a, b] = world.joint(joint).unwrap().anchors();
    a.distance(b)
}

pub fn widest_gap(world: &World) -> f32 {
    world.joints().map(|joint| gap(world, joint.id())).fold(0.0, f32::max)
}

pub fn top_speed(world: &World) -> f32 {
    world.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max)
}

/// Boxes on each other, each up to `wobble` of its size off the axis. Returns the top one.
pub fn column(world: &mut World, dice: &mut Dice, x: f32, count: usize, size: f32, wobble: f32) -> BodyId {
    let mut place = |i: usize| [x + size * dice.between(-wobble, wobble), size * (i as f32 + 0.5)];
    (0..count).map(|i| add(world, dynamic(place(i)), block(size, size))).last().unwrap()
}

/// Floors of posts and beams, 2.2 high, whose densities differ up to `contrast` times. Returns a top beam.
pub fn frame(world: &mut World, dice: &mut Dice, floors: usize, bays: usize, contrast: f32) -> BodyId {
    let mut top = None;
    for (y, x) in (0..floors).flat_map(|y| (0..bays).map(move |x| (2.2 * y as f32, 2.2 * x as f32))) {
        for (at, [width, height]) in
            [([x - 1.0, y + 1.0], [0.2, 2.0]), ([x + 1.0, y + 1.0], [0.2, 2.0]), ([x, y + 2.1], [2.2, 0.2])]
        {
            top = Some(add(world, dynamic(at), block(width, height).density(dice.between(1.0, contrast))));
        }
    }
    top.unwrap()
}

/// A pyramid of unit boxes, with a crate of `ratio` times their mass `drop` above its tip. Returns the crate.
pub fn loaded_pyramid(world: &mut World, base: usize, ratio: f32, drop: f32) -> BodyId {
    for (row, i) in (0..base).flat_map(|row| (0..base - row).map(move |i| (row as f32, i as f32))) {
        add(world, dynamic([i + 0.5 * (row + 1.0 - base as f32), row + 0.5]), block(1.0, 1.0));
    }
    add(world, dynamic([0.0, base as f32 + 0.5 + drop]), block(1.0, 1.0).density(ratio))
}

/// Links of 0.5 from a hook along some direction, of which the last weighs `ratio` times the others.
pub fn chain(world: &mut World, hook: Vec2, along: Vec2, links: usize, ratio: f32) -> Vec<JointId> {
    let mut last = world.create_body(fixed(hook)).unwrap();
    let mut link = |i: usize| {
        let pin = hook + along * 0.5 * i as f32;
        let collider = if i + 1 < links { block(0.5, 0.1) } else { block(0.5, 0.5).density(0.2 * ratio) };
        let collider = collider.filter(Filter::default().group(-1));
        let body = add(world, dynamic(pin + along * 0.25).angle(along.to_angle()), collider);
        hinge(world, std::mem::replace(&mut last, body), body, pin)
    };
    (0..links).map(&mut link).collect()
}

/// The sum of a chain's gaps over its length.
pub fn stretch(world: &World, chain: &[JointId]) -> f32 {
    chain.iter().map(|&joint| gap(world, joint)).sum::<f32>() / (0.5 * chain.len() as f32)
}

/// Beads 0.5 apart that hang by their top row. The middle one of the lowest row weighs `ratio` times the others.
pub fn net(world: &mut World, side: usize, ratio: f32) -> BodyId {
    let (hook, mut beads) = (world.create_body(fixed([0.0, 0.0])).unwrap(), Vec::new());
    let weight = side * (side - 1) + side / 2;
    for i in 0..side * side {
        let at = Vec2::new((i % side) as f32, -((i / side) as f32)) * 0.5;
        let collider = block(0.2, 0.2).density(if i == weight { ratio } else { 1.0 }).filter(Filter::default().mask(0));
        beads.push(add(world, dynamic(at), collider));
        hinge(world, if i < side { hook } else { beads[i - side] }, beads[i], at + Vec2::Y * 0.25);
        if i % side > 0 {
            hinge(world, beads[i - 1], beads[i], at - Vec2::X * 0.25);
        }
    }
    beads[weight]
}

/// Welded blocks of 0.5, so many to a row, `height` above the ground. Returns the first.
pub fn lump(world: &mut World, count: usize, row: usize, height: f32) -> BodyId {
    let place = |i: usize| [0.5 * (i % row) as f32, height + 0.25 + 0.5 * (i / row) as f32];
    let blocks: Vec<_> = (0..count).map(|i| add(world, dynamic(place(i)), block(0.5, 0.5))).collect();
    for i in 0..count {
        for other in [i.checked_sub(row), i.checked_sub(1).filter(|_| i % row > 0)].into_iter().flatten() {
            world.create_joint(JointDef::new(blocks[other], blocks[i], Weld::default())).unwrap();
        }
    }
    blocks[0]
}

/// A tree of boxes that touch nothing, whose masses differ up to `contrast` times. Some bodies are hubs.
pub fn tree(world: &mut World, dice: &mut Dice, count: usize, contrast: f32) -> Vec<BodyId> {
    let (hubs, welds, mut bodies) = ([1, 3, count][dice.below(3)], dice.below(3), Vec::<BodyId>::new());
    for i in 0..count {
        let parent = (i > 0).then(|| bodies[if dice.below(4) == 0 { i - 1 } else { dice.below(hubs.min(i)) }]);
        let from = parent.map_or(Vec2::ZERO, |parent| position(world, parent));
        let at = from + Vec2::from_angle(dice.angle()) * dice.between(0.4, 1.2);
        let collider = block(0.5, 0.5).density(contrast.powf(dice.between(0.0, 1.0))).filter(Filter::default().mask(0));
        bodies.push(add(world, dynamic(at).velocity(dice.point(2.0)).spin(dice.between(-3.0, 3.0)), collider));
        if let Some(parent) = parent {
            let kind: JointKind =
                if dice.below(2) < welds { Weld::default().into() } else { Revolute::default().into() };
            let anchor = from.lerp(at, dice.between(0.0, 1.0));
            world.create_joint(JointDef::new(parent, bodies[i], kind).anchor(anchor)).unwrap();
        }
    }
    bodies
}

pub struct Tank {
    pub hull: BodyId,
    pub axles: Vec<JointId>,
    pub links: Vec<BodyId>,
}

/// It weighs 4 t, and has four wheels of radius 0.5 in a track of 40 links of 10 kg, whose pins start on arcs of
/// `radius`. Each link is `short` of the way between its pins, as a share.
pub fn tank(world: &mut World, radius: f32, short: f32) -> Tank {
    let (axle, apart) = (Vec2::Y * (radius + 0.055), Filter::default().group(-1));
    let hull = add(world, dynamic([0.0, 1.0]), block(4.0, 0.6).density(1500.0).filter(apart));
    let mut wheel = |x: f32| {
        let wheel = add(world, dynamic(axle + Vec2::X * x), ball(0.5).density(100.0).friction(2.0));
        world.create_joint(JointDef::new(hull, wheel, Revolute::default().motor(0.0, 4000.0))).unwrap()
    };
    let axles = [-1.8, -0.6, 0.6, 1.8].map(&mut wheel).into();
    let pin = |i: usize| {
        let (way, side) = ((3.6 + PI * radius) * (i % 20) as f32 / 20.0, if i % 40 < 20 { 1.0 } else { -1.0 });
        let turn = Vec2::from_angle((way - 3.6).max(0.0) / radius - 0.5 * PI);
        axle + side * (Vec2::X * (way.min(3.6) - 1.8) + turn * radius)
    };
    let half = |i: usize| Vec2::X * 0.5 * pin(i).distance(pin(i + 1)) * (1.0 - short);
    let link = |i: usize| {
        let shape = fulcrum2d::ColliderDef::new(Shape::capsule(-half(i), half(i), 0.05).unwrap());
        let body = dynamic(pin(i).midpoint(pin(i + 1))).angle((pin(i + 1) - pin(i)).to_angle());
        add(world, body, shape.density(290.0).friction(1.0).filter(apart))
    };
    let links: Vec<_> = (0..40).map(link).collect();
    for (a, b) in (0..40).map(|i| (i, (i + 1) % 40)) {
        let def = JointDef::new(links[a], links[b], Revolute::default()).local_anchors(half(a), -half(b));
        world.create_joint(def).unwrap();
    }
    Tank { hull, axles, links }
}

/// Planks of 1 between two banks, which are so far apart that each joint is `open`.
pub fn taut_bridge(world: &mut World, planks: usize, open: f32) {
    let bank = world.create_body(fixed([0.0, 0.0])).unwrap();
    let mut last = (bank, Vec2::ZERO);
    for i in 0..=planks {
        let start = Vec2::X * (i as f32 * (1.0 + open) + open);
        let next = match i < planks {
            true => (add(world, dynamic(start + Vec2::X * 0.5), block(1.0, 0.25).density(20.0)), Vec2::X * -0.5),
            false => (bank, start),
        };
        world.create_joint(JointDef::new(last.0, next.0, Revolute::default()).local_anchors(last.1, next.1)).unwrap();
        last = (next.0, -next.1);
    }
}

/// Eleven capsules with limited hinges, turned at random, that all move at some velocity.
pub fn ragdoll(world: &mut World, dice: &mut Dice, origin: Vec2, velocity: Vec2) {
    let angle = dice.between(0.0, TAU);
    let place = |point: Vec2| origin + Vec2::from_angle(angle).rotate(point);
    let mut bone = |parent: Option<BodyId>, ends: [[f32; 2]; 2], side: f32, radius: f32, swing: f32| {
        let [a, b] = ends.map(|[x, y]| Vec2::new(side * x, y));
        let shape = Shape::capsule(0.5 * (a - b), 0.5 * (b - a), radius).unwrap();
        let body = add(world, dynamic(place(a.midpoint(b))).angle(angle).velocity(velocity), shape);
        if let Some(parent) = parent {
            let def = JointDef::new(parent, body, Revolute::default().limits(-swing, swing));
            world.create_joint(def.anchor(place(a))).unwrap();
        }
        Some(body)
    };
    let hips = bone(None, [[0.0, -0.05], [0.0, 0.15]], 1.0, 0.12, 0.0);
    let chest = bone(hips, [[0.0, 0.2], [0.0, 0.45]], 1.0, 0.13, 0.4);
    bone(chest, [[0.0, 0.66], [0.0, 0.76]], 1.0, 0.1, 0.6);
    for side in [-1.0, 1.0] {
        let thigh = bone(hips, [[0.1, -0.12], [0.16, -0.5]], side, 0.07, 0.9);
        bone(thigh, [[0.16, -0.54], [0.18, -0.9]], side, 0.06, 1.2);
        let arm = bone(chest, [[0.17, 0.47], [0.42, 0.4]], side, 0.05, 1.2);
        bone(arm, [[0.45, 0.39], [0.7, 0.32]], side, 0.045, 1.4);
    }
}
