//! A crowd that is seen from above, and that the game steers.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use fastrand::Rng;
use fulcrum2d::Vec2;

use super::between;
use crate::script::Motion::Dynamic;
use crate::script::{Action, Body, Geometry, Region, Script, TIME_STEP};

const DISCS: u16 = 4000;
/// A shot is removed when this many newer ones are in flight.
const SHOTS: usize = 500;

/// The goal circles through the crowd, and fires ten shots a step.
pub fn script() -> Script {
    let (mut script, rng) = (Script::new(Region::Anywhere), &mut Rng::with_seed(6));
    script.gravity = Vec2::ZERO;
    for i in 0..DISCS {
        let cell = Vec2::new(f32::from(i % 64), f32::from(i / 64)) - 31.5;
        let place = cell * 1.5 + Vec2::new(between(rng, -0.3, 0.3), between(rng, -0.3, 0.3));
        script.create(Body { turns: false, ..Body::new(Dynamic, place, [Geometry::Circle { radius: 0.4 }]) });
    }
    let mut shots = VecDeque::new();
    for step in 0..400u16 {
        let goal = Vec2::from_angle(0.3 * TIME_STEP * f32::from(step)) * 30.0;
        (0..DISCS).for_each(|disc| script.act(Action::Steer { body: disc.into(), goal, speed: 3.0 }));
        let aim = between(rng, 0.0, TAU);
        for barrel in 0..10u8 {
            let heading = Vec2::from_angle(aim + 0.1 * TAU * f32::from(barrel));
            let shot = Body::new(Dynamic, goal + heading, [Geometry::Circle { radius: 0.08 }]);
            shots.push_back(script.create(Body { velocity: heading * 40.0, bullet: true, ..shot }));
        }
        shots.drain(..shots.len().saturating_sub(SHOTS)).for_each(|shot| script.act(Action::Remove(shot)));
        script.step();
    }
    script
}
