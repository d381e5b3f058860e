//! Scenes that are full of impacts.

use std::f32::consts::TAU;

use fastrand::Rng;
use fulcrum2d::Vec2;

use super::between;
use crate::script::Motion::{Dynamic, Static};
use crate::script::{Action, Body, Geometry, Hinge, Region, Script};

/// A script with an open bin, whose floor is at y = 0.
fn with_bin(width: f32, height: f32) -> Script {
    let half = 0.5 * width;
    let mut script = Script::new(Region::Above { floor: 0.0, x: f64::from(-half)..half.into() });
    let walls = [-half - 0.5, half + 0.5].map(|x| Geometry::rectangle([1.0, height], [x, 0.5 * height]));
    let floor = Geometry::rectangle([width + 2.0, 1.0], [0.0, -0.5]);
    script.create(Body::new(Static, Vec2::ZERO, walls.into_iter().chain([floor])));
    script
}

/// Balls and boxes are poured in, a row every four steps.
pub fn bouncy_pit() -> Script {
    let (mut script, rng) = (with_bin(44.0, 80.0), &mut Rng::with_seed(1));
    for _ in 0..60 {
        for column in 0..50u8 {
            let (radius, x) = (between(rng, 0.12, 0.36), 0.8 * f32::from(column) - 19.6);
            let shape = if rng.bool() { Geometry::Circle { radius } } else { Geometry::square(1.4 * radius) };
            script.create(Body {
                restitution: between(rng, 0.1, 0.7),
                velocity: Vec2::new(between(rng, -1.0, 1.0), -12.0),
                ..Body::new(Dynamic, [x, 24.0], [shape])
            });
        }
        script = script.run_for(4);
    }
    script.run_for(160)
}

pub fn mixer() -> Script {
    const RADIUS: f32 = 24.0;
    let (mut script, rng) = (Script::new(Region::Disc(RADIUS.into())), &mut Rng::with_seed(2));
    // Clockwise, so that it is solid from inside.
    let ring = (0..180u8).map(|i| Vec2::from_angle(-TAU * f32::from(i) / 180.0) * RADIUS);
    let bowl = script.create(Body::new(Static, Vec2::ZERO, [Geometry::Chain(ring.collect())]));
    let bar = script.create(Body::new(Dynamic, [0.0, -8.0], [Geometry::rectangle([24.0, 0.8], Vec2::ZERO)]));
    script.act(Action::Join(Hinge { motor: Some([1.0, 1e7]), ..script.hinge([bowl, bar], Vec2::new(0.0, -8.0)) }));
    let places = (0..120 * 120u16).map(|i| Vec2::new(f32::from(i % 120), f32::from(i / 120)) * 0.4 - RADIUS);
    let free = |place: &Vec2| place.length() < RADIUS - 0.5 && ((place.y + 8.0).abs() > 0.7 || place.x.abs() > 12.4);
    for place in places.filter(free).take(5000) {
        let shape = match rng.u8(0..3) {
            0 => Geometry::Capsule { a: Vec2::X * -0.16, b: Vec2::X * 0.16, radius: 0.15 },
            1 => Geometry::Circle { radius: 0.22 },
            _ => Geometry::square(0.38),
        };
        script.create(Body { restitution: 0.15, angle: between(rng, 0.0, TAU), ..Body::new(Dynamic, place, [shape]) });
    }
    script.run_for(300)
}

pub fn gas() -> Script {
    let (mut script, rng) = (with_bin(72.0, 60.0), &mut Rng::with_seed(3));
    script.gravity = Vec2::ZERO;
    script.create(Body::new(Static, [0.0, 60.5], [Geometry::rectangle([74.0, 1.0], Vec2::ZERO)]));
    for i in 0..3000u16 {
        let place = Vec2::new(f32::from(i % 60) - 29.5, f32::from(i / 60) + 0.5) * 1.2;
        script.create(Body {
            restitution: 1.0,
            friction: 0.0,
            velocity: Vec2::from_angle(between(rng, 0.0, TAU)) * between(rng, 2.0, 10.0),
            ..Body::new(Dynamic, place, [Geometry::Circle { radius: 0.25 }])
        });
    }
    script.run_for(300)
}

pub fn scrap() -> Script {
    let (mut script, rng) = (Script::new(Region::Above { floor: 0.0, x: -30.0..30.0 }), &mut Rng::with_seed(4));
    let floor = (-31..31i16).map(|x| [f32::from(x) + 0.5, -0.5]);
    let walls = (0..150u8).flat_map(|y| [-30.5, 30.5].map(|x| [x, f32::from(y) + 0.5]));
    script.create(Body::new(Static, Vec2::ZERO, floor.chain(walls).map(|at| Geometry::rectangle([1.0, 1.0], at))));
    for i in 0..2500u16 {
        let place = Vec2::new(2.2 * (f32::from(i % 25) - 12.0) + between(rng, -0.2, 0.2), 3.0 * f32::from(1 + i / 25));
        let parts: Vec<_> = (0..rng.u8(2..4)).map(|_| shard(rng)).collect();
        script.create(Body { angle: between(rng, 0.0, TAU), ..Body::new(Dynamic, place, parts) });
    }
    script.run_for(500)
}

/// A polygon that holds the origin, off its own center.
fn shard(rng: &mut Rng) -> Geometry {
    let (sides, radius, turn) = (rng.u8(3..7), between(rng, 0.35, 0.55), between(rng, 0.0, TAU));
    let center = Vec2::from_angle(between(rng, 0.0, TAU)) * 0.45 * radius;
    let corner = |i: u8| center + Vec2::from_angle(turn + TAU * f32::from(i) / f32::from(sides)) * radius;
    Geometry::Convex((0..sides).map(corner).collect())
}

/// A ball is dropped every third of a second.
pub fn casual() -> Script {
    let (mut script, rng) = (with_bin(9.0, 30.0), &mut Rng::with_seed(5));
    for _ in 0..150 {
        let ball = Geometry::Circle { radius: 0.1 * 8f32.powf(rng.f32()) };
        script.create(Body { restitution: 0.1, ..Body::new(Dynamic, [between(rng, -3.5, 3.5), 16.0], [ball]) });
        script = script.run_for(20);
    }
    script
}
