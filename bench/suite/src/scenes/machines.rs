//! Scenes whose bodies are held together by joints.

use std::f32::consts::PI;

use fastrand::Rng;
use fulcrum2d::Vec2;

use super::{between, pebble};
use crate::script::Motion::{Dynamic, Static};
use crate::script::{Action, Body, Geometry, Hinge, Region, Role, Script};

/// Chains are let go at an angle, too far apart to meet.
pub fn hanging() -> Script {
    let (mut script, rng) = (Script::new(Region::Anywhere), &mut Rng::with_seed(1));
    let hook = script.create(Body::new(Static, Vec2::ZERO, []));
    for chain in 0..40u8 {
        let (top, angle, links) = (Vec2::X * 28.0 * f32::from(chain), between(rng, -1.2, -0.3), rng.u8(12..=25));
        let (along, mut last) = (Vec2::from_angle(angle) * 0.5, hook);
        for link in 0..=links {
            let pin = top + along * f32::from(link);
            let (shape, density) = match link < links {
                true => (Geometry::rectangle([0.5, 0.1], Vec2::ZERO), 1.0),
                false => (Geometry::square(0.5), 0.2 * between(rng, 10.0, 30.0)),
            };
            let body = script.create(Body { angle, density, ..Body::new(Dynamic, pin + 0.5 * along, [shape]) });
            script.act(Action::Join(script.hinge([std::mem::replace(&mut last, body), body], pin)));
        }
    }
    script.run_for(400)
}

/// A wheel on a motor, which aims to roll it to the right at 3 m/s.
fn add_wheel(script: &mut Script, hull: usize, center: Vec2, radius: f32, density: f32, torque: f32) {
    let wheel = Body { density, friction: 1.0, ..Body::new(Dynamic, center, [Geometry::Circle { radius }]) };
    let wheel = script.create(wheel);
    script.act(Action::Join(Hinge { motor: Some([-3.0 / radius, torque]), ..script.hinge([hull, wheel], center) }));
}

/// A tray whose floor is 0.2 thick, and three crates in it.
fn add_hull(script: &mut Script, center: Vec2, length: f32, density: f32) -> usize {
    let sides = [-0.5, 0.5].map(|side| Geometry::rectangle([0.1, 0.5], [side * (length - 0.1), 0.35]));
    let parts = sides.into_iter().chain([Geometry::rectangle([length, 0.2], Vec2::ZERO)]);
    for x in [-0.7, 0.0, 0.7] {
        script
            .create(Body { density: 200.0, ..Body::new(Dynamic, center + Vec2::new(x, 0.4), [Geometry::square(0.6)]) });
    }
    script.create(Body { density, role: Role::Chassis, ..Body::new(Dynamic, center, parts) })
}

fn add_car(script: &mut Script, ground: Vec2) {
    let hull = add_hull(script, ground + Vec2::Y * 0.8, 3.0, 800.0);
    [-1.1, 1.1].into_iter().for_each(|x| add_wheel(script, hull, ground + Vec2::new(x, 0.4), 0.4, 80.0, 1500.0));
}

/// It weighs 4 t, and has four wheels in a track of 40 links of 10 kg.
fn add_tank(script: &mut Script, ground: Vec2) {
    const RADIUS: f32 = 0.56;
    let (hull, axle) = (add_hull(script, ground + Vec2::Y * 1.4, 4.0, 3500.0), ground + Vec2::Y * (RADIUS + 0.05));
    [-1.8, -0.6, 0.6, 1.8].into_iter().for_each(|x| add_wheel(script, hull, axle + Vec2::X * x, 0.5, 100.0, 4000.0));
    // Half of the track is a straight run and a half turn. The other half is that, turned over.
    let pin = |i: u8| {
        let (way, side) = ((3.6 + PI * RADIUS) * f32::from(i % 20) / 20.0, if i % 40 < 20 { 1.0 } else { -1.0 });
        let turn = Vec2::from_angle((way - 3.6).max(0.0) / RADIUS - 0.5 * PI);
        axle + side * (Vec2::X * (way.min(3.6) - 1.8) + turn * RADIUS)
    };
    let first = script.bodies.len();
    for i in 0..40 {
        let (half, angle) = (Vec2::X * 0.5 * pin(i).distance(pin(i + 1)), (pin(i + 1) - pin(i)).to_angle());
        let link =
            Body::new(Dynamic, pin(i).midpoint(pin(i + 1)), [Geometry::Capsule { a: -half, b: half, radius: 0.05 }]);
        script.create(Body { angle, density: 290.0, friction: 1.0, role: Role::Chassis, ..link });
    }
    for i in 0..40u8 {
        script.act(Action::Join(script.hinge([(i + 39) % 40, i].map(|i| first + usize::from(i)), pin(i))));
    }
}

pub fn vehicles() -> Script {
    let mut script = Script::new(Region::Above { floor: -1.0, x: -20.0..700.0 });
    let height = |x: f32| 0.2 * (0.31 * x).sin() + 0.08 * (1.3 * x).sin();
    // From right to left, so that it is solid from above.
    let road = (-20..700i16).rev().map(|x| Vec2::new(x.into(), height(x.into())));
    let ring = road.chain([Vec2::new(-20.0, -5.0), Vec2::new(699.0, -5.0)]).collect();
    script.create(Body::new(Static, Vec2::ZERO, [Geometry::Chain(ring)]));
    for i in 0..40u8 {
        let add = if i % 4 == 3 { add_tank } else { add_car };
        add(&mut script, Vec2::new(16.0 * f32::from(i), 0.3));
    }
    script.run_for(600)
}

/// In each world, a paddle on a motor stirs a few pebbles in a bin.
pub fn small() -> Vec<Script> {
    let rng = &mut Rng::with_seed(2);
    let world = |_| {
        let mut script = Script::new(Region::Above { floor: 0.0, x: -1.5..1.5 });
        script.sleep = false;
        let walls = [-2.0, 2.0].map(|x| Geometry::rectangle([1.0, 12.0], [x, 6.0]));
        let floor = Geometry::rectangle([5.0, 1.0], [0.0, -0.5]);
        let bin = script.create(Body::new(Static, Vec2::ZERO, walls.into_iter().chain([floor])));
        let paddle = script.create(Body::new(Dynamic, [0.0, 1.4], [Geometry::rectangle([1.6, 0.2], Vec2::ZERO)]));
        let motor = Some([between(rng, 1.0, 3.0), 500.0]);
        script.act(Action::Join(Hinge { motor, ..script.hinge([bin, paddle], Vec2::Y * 1.4) }));
        for i in 0..rng.u8(4..30) {
            let (place, radius) =
                (Vec2::new(f32::from(i % 5) - 2.0, f32::from(i / 5) + 4.0) * 0.58, between(rng, 0.15, 0.28));
            script.create(Body::new(Dynamic, place, [pebble(rng, radius)]));
        }
        script.run_for(500)
    };
    (0..200).map(world).collect()
}
