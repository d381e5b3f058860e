//! A usual game level: large, mostly at rest, and queried often.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use fastrand::Rng;
use fulcrum2d::Vec2;

use super::{between, pebble};
use crate::script::Motion::{Dynamic, Kinematic, Static};
use crate::script::{Action, Body, Geometry, Region, Role, Script, TIME_STEP};

const FLOORS: u8 = 10;
const FLOOR_SPACING: f32 = 10.0;
/// Thrown objects are removed when this many newer ones exist.
const THROWN: usize = 40;

pub fn script() -> Script {
    let mut rng = Rng::with_seed(1);
    let x = -246.0..246.0;
    let mut script = Script::new(Region::Above { floor: 0.0, x });
    let platforms: Vec<usize> =
        (0..FLOORS).flat_map(|floor| build_floor(&mut script, &mut rng, FLOOR_SPACING * f32::from(floor))).collect();

    let mut thrown = VecDeque::new();
    for step in 0..2000u16 {
        for (i, &platform) in platforms.iter().enumerate() {
            let speed = 2.0 * (f32::from(step) * TIME_STEP).sin();
            let velocity = [Vec2::X, Vec2::Y * 0.5][i % 2] * speed;
            script.act(Action::SetVelocity(platform, velocity));
        }
        if step % 5 == 0 {
            if thrown.len() == THROWN
                && let Some(oldest) = thrown.pop_front()
            {
                script.act(Action::Remove(oldest));
            }
            let position = point_in_the_air(&mut rng, 7.5, 8.5);
            thrown.push_back(script.create(Body {
                velocity: Vec2::X * between(&mut rng, -8.0, 8.0),
                ..Body::new(Dynamic, position, [pebble(&mut rng, 0.25)])
            }));
        }
        // Some engines cannot answer queries until they have stepped once.
        for _ in 0..if step > 0 { 200 } else { 0 } {
            let origin = point_in_the_air(&mut rng, 1.5, 8.5);
            let translation = 20.0 * Vec2::from_angle(TAU * rng.f32());
            script.act(Action::CastRay(origin, translation));
        }
        script.step();
    }
    script
}

fn point_in_the_air(rng: &mut Rng, low: f32, high: f32) -> Vec2 {
    let floor = FLOOR_SPACING * f32::from(rng.u8(0..FLOORS));
    Vec2::new(between(rng, -230.0, 230.0), floor + between(rng, low, high))
}

/// Adds 500 tiles, 50 loose bodies and 5 sensors, and returns the two platforms.
fn build_floor(script: &mut Script, rng: &mut Rng, y: f32) -> [usize; 2] {
    let tile = |x: i16, y: i16| Geometry::rectangle([1.0, 1.0], [x, y].map(|i| f32::from(i) + 0.5));
    let ground = (-246..246).map(|x| tile(x, -1));
    let walls = (0..4).flat_map(|y| [tile(-246, y), tile(245, y)]);
    script.create(Body::new(Static, [0.0, y], ground.chain(walls)));

    for i in 0..12u8 {
        let x = 38.0 * (f32::from(i) - 5.5);
        for height in [0.5, 1.5] {
            script.create(Body::new(Dynamic, [x, y + height], [Geometry::square(1.0)]));
        }
        for offset in [4.0, 9.0] {
            let radius = between(rng, 0.3, 0.6);
            let position = [x + offset, y + radius];
            script.create(Body::new(Dynamic, position, [pebble(rng, radius)]));
        }
    }
    for i in 0..5u8 {
        let position = [90.0 * (f32::from(i) - 2.0), y + 2.5];
        let zone = Geometry::rectangle([8.0, 4.0], Vec2::ZERO);
        script.create(Body { role: Role::Sensor, ..Body::new(Static, position, [zone]) });
    }
    [-115.0, 115.0].map(|x| {
        script.create(Body::new(Dynamic, [x, y + 3.75], [Geometry::square(1.0)]));
        let deck = Geometry::rectangle([4.0, 0.5], Vec2::ZERO);
        script.create(Body::new(Kinematic, [x, y + 3.0], [deck]))
    })
}
