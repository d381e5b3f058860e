//! The scenes, each described once for all engines.

mod bouncy;
pub mod classic;
pub mod coastlines;
pub mod growth;
mod horde;
mod level;
mod machines;
mod ragdolls;

use std::f32::consts::TAU;

use anyhow::Result;
use clap::ValueEnum;
use fastrand::Rng;
use fulcrum2d::Vec2;

use crate::script::{Geometry, Script};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Scene {
    LargePyramid,
    ManyPyramids,
    JointGrid,
    Tumbler,
    Smash,
    Washer,
    Ragdolls,
    Coastlines,
    Level,
    BouncyPit,
    Mixer,
    Gas,
    Scrap,
    Casual,
    Hanging,
    Vehicles,
    Horde,
    Small,
}

impl Scene {
    /// A script for each of its worlds.
    pub fn scripts(self) -> Result<Vec<Script>> {
        Ok(vec![match self {
            Self::LargePyramid => classic::large_pyramid(),
            Self::ManyPyramids => classic::many_pyramids(),
            Self::JointGrid => classic::joint_grid(),
            Self::Tumbler => classic::tumbler(),
            Self::Smash => classic::smash(),
            Self::Washer => classic::washer(),
            Self::Ragdolls => ragdolls::script(),
            Self::Coastlines => coastlines::script()?,
            Self::Level => level::script(),
            Self::BouncyPit => bouncy::bouncy_pit(),
            Self::Mixer => bouncy::mixer(),
            Self::Gas => bouncy::gas(),
            Self::Scrap => bouncy::scrap(),
            Self::Casual => bouncy::casual(),
            Self::Hanging => machines::hanging(),
            Self::Vehicles => machines::vehicles(),
            Self::Horde => horde::script(),
            Self::Small => return Ok(machines::small()),
        }])
    }
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// A ball, box, capsule or polygon that fits within `radius` of its origin.
fn pebble(rng: &mut Rng, radius: f32) -> Geometry {
    match rng.u8(0..4) {
        0 => Geometry::Circle { radius },
        1 => Geometry::square(1.4 * radius),
        2 => Geometry::Capsule { a: Vec2::X * -0.5 * radius, b: Vec2::X * 0.5 * radius, radius: 0.5 * radius },
        _ => {
            let sides = rng.u8(5..8);
            let corner = |i| Vec2::from_angle(TAU * f32::from(i) / f32::from(sides)) * radius;
            Geometry::Convex((0..sides).map(corner).collect())
        }
    }
}
