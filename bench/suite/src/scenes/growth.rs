//! Scenes that can be made at any size, to show how cost grows.

use std::f32::consts::TAU;

use clap::ValueEnum;
use fastrand::Rng;
use fulcrum2d::Vec2;

use super::classic::pyramid;
use super::{between, pebble};
use crate::script::Motion::{Dynamic, Static};
use crate::script::{Action, Body, Geometry, Region, Script};

/// Boxes in a pyramid with a base of ten.
const PYRAMID: usize = 55;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Case {
    /// Small pyramids, awake
    Pyramids,
    /// One pyramid, awake
    OnePyramid,
    /// Pyramids of 2,485 boxes side by side, awake
    Piles,
    /// Sleeping pyramids, and 100 bodies that are awake
    Sleepers,
    /// Boxes from 0.01 to 100 m, on the ground and on each other
    MixedSizes,
    /// One column, falling
    Column,
    /// One row of touching boxes on the ground
    Row,
    /// Small pyramids in four places, 10 km apart
    Clusters,
    /// Boxes that all rest on one dynamic body
    Raft,
    /// A heap of mixed shapes, for what a step costs however small its world
    Heap,
    /// Rays in each step, among 20,000 static shapes
    Rays,
    /// Bodies that are made in each step, and removed ten steps later
    Churn,
}

impl Case {
    /// The counts at which it is run.
    pub fn sizes(self) -> &'static [usize] {
        match self {
            Self::Pyramids => &[20_000, 200_000],
            Self::OnePyramid => &[5_050],
            Self::Piles => &[2, 3, 8],
            Self::Sleepers => &[0, 100_000],
            Self::MixedSizes | Self::Column | Self::Row | Self::Clusters => &[2_000, 8_000],
            Self::Raft => &[500, 2_000],
            Self::Heap => &[6, 50],
            Self::Rays => &[10_000],
            Self::Churn => &[1_000],
        }
    }

    pub fn script(self, count: usize) -> Script {
        let (mut script, mut rng) = (Script::new(Region::Anywhere), Rng::with_seed(1));
        script.sleep = false;
        let mut steps = 60;
        match self {
            Self::Pyramids => {
                pyramids(&mut script, Vec2::ZERO, count);
                steps = 30;
            }
            Self::OnePyramid => {
                floor(&mut script, Vec2::ZERO, 400.0);
                pyramid(&mut script, Vec2::ZERO, (2.0 * count as f32).sqrt() as u16);
            }
            Self::Piles => {
                floor(&mut script, Vec2::ZERO, 200.0 * count as f32);
                (0..count).for_each(|i| pyramid(&mut script, Vec2::X * 100.0 * i as f32, 70));
            }
            Self::Sleepers => {
                sleepers(&mut script, count);
                steps = 600;
            }
            Self::MixedSizes => mixed_sizes(&mut script, &mut rng, count),
            Self::Column => {
                floor(&mut script, Vec2::ZERO, 10.0);
                line(&mut script, Vec2::Y * 0.125, Vec2::Y * 0.25, count);
            }
            Self::Row => {
                floor(&mut script, Vec2::ZERO, 0.25 * count as f32 + 2.0);
                line(&mut script, Vec2::new(-0.125 * count as f32, 0.125), Vec2::X * 0.25, count);
            }
            Self::Clusters => {
                for corner in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
                    pyramids(&mut script, Vec2::from(corner) * 5_000.0, count / 4);
                }
            }
            Self::Raft => {
                let width = 0.3 * count as f32 + 1.0;
                floor(&mut script, Vec2::ZERO, width);
                script.create(Body::new(Dynamic, [0.0, 0.5], [Geometry::rectangle([width, 1.0], Vec2::ZERO)]));
                line(&mut script, Vec2::new(-0.15 * count as f32, 1.125), Vec2::X * 0.3, count);
            }
            Self::Heap => {
                floor(&mut script, Vec2::ZERO, 200.0);
                for i in 0..count {
                    let position = [(i % 5) as f32 + between(&mut rng, -0.05, 0.05), 0.5 + (i / 5) as f32];
                    script.create(Body::new(Dynamic, position, [pebble(&mut rng, 0.45)]));
                }
                steps = 2_000;
            }
            Self::Rays => return rays(script, &mut rng, count),
            Self::Churn => return churn(script, &mut rng, count),
        }
        script.run_for(steps)
    }
}

fn floor(script: &mut Script, top: Vec2, width: f32) {
    script.create(Body::new(Static, top - Vec2::Y * 0.25, [Geometry::rectangle([width, 0.5], Vec2::ZERO)]));
}

/// Boxes of 0.25 m at equal steps.
fn line(script: &mut Script, start: Vec2, step: Vec2, count: usize) {
    for i in 0..count {
        script.create(Body::new(Dynamic, start + step * i as f32, [Geometry::square(0.25)]));
    }
}

/// About `count` boxes, as small pyramids on a square of shelves.
fn pyramids(script: &mut Script, corner: Vec2, count: usize) {
    let total = count.div_ceil(PYRAMID);
    let side = total.isqrt().max(1);
    for i in 0..total {
        let at = corner + Vec2::new((i % side) as f32, (i / side) as f32) * 11.0;
        if i % side == 0 {
            floor(script, at + Vec2::X * 5.5 * side as f32, 11.0 * side as f32 + 2.0);
        }
        pyramid(script, at, 10);
    }
}

fn sleepers(script: &mut Script, count: usize) {
    script.sleep = true;
    pyramids(script, Vec2::new(100.0, 0.0), count);
    script.bodies.iter_mut().for_each(|body| body.awake = false);
    // Balls that roll do not fall asleep.
    for shelf in 0..10u8 {
        let y = 3.0 * f32::from(shelf);
        floor(script, Vec2::new(0.0, y), 120.0);
        for i in 0..10u8 {
            let ball = Body::new(Dynamic, [2.0 * f32::from(i) - 50.0, y + 0.5], [Geometry::Circle { radius: 0.5 }]);
            script.create(Body { velocity: Vec2::X * 2.0, spin: -4.0, ..ball });
        }
    }
}

/// Towers in which each layer is a row of boxes a tenth the size of those below.
fn mixed_sizes(script: &mut Script, rng: &mut Rng, count: usize) {
    const PER_TOWER: usize = 1 + 4 + 16 + 64 + 256;
    fn tower(script: &mut Script, rng: &mut Rng, foot: Vec2, size: f32) {
        script.create(Body::new(Dynamic, foot + Vec2::Y * 0.5 * size, [Geometry::square(size)]));
        for i in 0..if size > 0.05 { 4u8 } else { 0 } {
            let x = (f32::from(i) - 1.5 + between(rng, -0.2, 0.2)) * 0.2;
            tower(script, rng, foot + Vec2::new(x, 1.0) * size, 0.1 * size);
        }
    }
    let towers = count.div_ceil(PER_TOWER);
    floor(script, Vec2::ZERO, 110.0 * towers as f32 + 110.0);
    (0..towers).for_each(|i| tower(script, rng, Vec2::X * 110.0 * (i as f32 - 0.5 * towers as f32), 100.0));
}

fn rays(mut script: Script, rng: &mut Rng, count: usize) -> Script {
    let point = |rng: &mut Rng| Vec2::new(between(rng, -300.0, 300.0), between(rng, -300.0, 300.0));
    for _ in 0..20_000 {
        script.create(Body { angle: TAU * rng.f32(), ..Body::new(Static, point(rng), [pebble(rng, 0.5)]) });
    }
    for _ in 0..20 {
        script.step();
        (0..count).for_each(|_| script.act(Action::CastRay(point(rng), 50.0 * Vec2::from_angle(TAU * rng.f32()))));
    }
    script.run_for(1)
}

fn churn(mut script: Script, rng: &mut Rng, count: usize) -> Script {
    const LIFE: usize = 10;
    script.gravity = Vec2::ZERO;
    for step in 0..100 {
        if step >= LIFE {
            (0..count).for_each(|i| script.act(Action::Remove((step - LIFE) * count + i)));
        }
        for _ in 0..count {
            let position = [between(rng, -500.0, 500.0), between(rng, -500.0, 500.0)];
            script.create(Body::new(Dynamic, position, [pebble(rng, 0.5)]));
        }
        script.step();
    }
    script
}
