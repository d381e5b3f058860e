//! Concave islands and pebbles fall into a bin.

use std::f32::consts::TAU;
use std::rc::Rc;

use anyhow::Result;
use fastrand::Rng;
use fulcrum2d::{Outline, Vec2};

use super::{between, pebble};
use crate::script::Motion::{Dynamic, Static};
use crate::script::{Body, Concave, Geometry, Region, Script};

/// A ring with bays and capes at every scale, within `radius` of the origin.
pub fn coast(rng: &mut Rng, radius: f32, vertices: usize) -> Vec<Vec2> {
    let waves: Vec<(f32, f32)> = std::iter::successors(Some(2), |k| Some(k + 1 + k / 3))
        .take_while(|&k| k < vertices / 2)
        .map(|k| (k as f32, TAU * rng.f32()))
        .collect();
    let point = |i: usize| {
        let angle = TAU * i as f32 / vertices as f32;
        let wave = |&(k, phase): &(f32, f32)| (k * angle + phase).sin() / k.powf(0.7);
        let height: f32 = waves.iter().map(wave).sum();
        Vec2::from_angle(angle) * radius * (0.65 + 0.35 * (0.7 * height).tanh())
    };
    (0..vertices).map(point).collect()
}

pub fn script() -> Result<Script> {
    let mut rng = Rng::with_seed(1);
    let x = -37.0..37.0;
    let mut script = Script::new(Region::Above { floor: 0.0, x });
    let bin = [
        Geometry::rectangle([78.0, 2.0], [0.0, -1.0]),
        Geometry::rectangle([2.0, 40.0], [-38.0, 20.0]),
        Geometry::rectangle([2.0, 40.0], [38.0, 20.0]),
    ];
    script.create(Body::new(Static, Vec2::ZERO, bin));

    for i in 0..100u8 {
        // Box2D takes no detail finer than 2 cm, so no engine is given any.
        let outline = Outline::new([coast(&mut rng, 1.75, 205)])?.simplified(0.02)?;
        let pieces = outline.convex_pieces(8)?;
        let island = Geometry::Concave(Rc::new(Concave { outline, pieces }));
        let cell = Vec2::new(f32::from(i % 20) - 9.5, f32::from(i / 20) + 0.5);
        script.create(Body::new(Dynamic, 3.6 * cell, [island]));
    }
    for i in 0..2000u16 {
        let cell = Vec2::new(f32::from(i % 125) - 62.0, f32::from(i / 125));
        let radius = between(&mut rng, 0.1, 0.25);
        let position = 0.57 * cell + Vec2::Y * 19.0;
        script.create(Body {
            angle: between(&mut rng, -3.0, 3.0),
            ..Body::new(Dynamic, position, [pebble(&mut rng, radius)])
        });
    }
    Ok(script.run_for(600))
}
