//! How a character is described.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec2;

use crate::base::error::Quantity;
use crate::base::error::{Result, bounded, direction, non_negative, require};
use crate::base::math::rotation_of;
use crate::base::setters::{setters, unsetters};
use crate::base::settings::Settings;
use crate::base::thresholds::RECOVERY;

/// The settings of a character, for [`World::create_character`](crate::World::create_character).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct CharacterDef {
    up: Option<Vec2>,
    max_slope: f32,
    step_height: Option<f32>,
    snap_distance: Option<f32>,
    push_force: Option<f32>,
    knock_back: bool,
    recovery: Option<f32>,
}

impl Default for CharacterDef {
    fn default() -> Self {
        Self {
            up: None,
            max_slope: FRAC_PI_4,
            step_height: None,
            snap_distance: None,
            push_force: None,
            knock_back: false,
            recovery: None,
        }
    }
}

impl CharacterDef {
    /// The direction, in the world, that it jumps in. It falls the opposite way, as fast as gravity
    /// is strong. Default: against gravity, or +y if there is none.
    pub fn up(self, up: impl Into<Vec2>) -> Self {
        Self { up: Some(up.into()), ..self }
    }

    setters! {
        /// The steepest ground that it stands on and walks up, in radians, below π/2. Default: π/4.
        max_slope: f32,
        /// The highest ledge that it walks onto. Default: 0.3 m.
        step_height: f32,
        /// The deepest drop that it walks down without leaving the ground. Default: the step height.
        snap_distance: f32,
        /// The most force with which it pushes dynamic bodies, in kg·units/s². Default: its mass
        /// times 30 m/s².
        push_force: f32,
        /// Whether forces, impulses, explosions, ropes and the bodies that hit it change its velocity, as its mass says.
        /// Default: false.
        knock_back: bool,
        /// How fast it loses the speed of a knock while it stands or flies, in units/s². Default: 20 m/s².
        recovery: f32,
    }

    unsetters! {
        without_up: up,
        without_step_height: step_height,
        without_snap_distance: snap_distance,
        without_push_force: push_force,
        without_recovery: recovery,
    }

    pub(crate) fn resolve(self, settings: &Settings) -> Result<Gait> {
        let length = |what, value| non_negative(what, bounded(what, value)?);
        let slope = self.max_slope;
        let step_height = length(Quantity::StepHeight, self.step_height.unwrap_or(0.3 * settings.unit))?;
        Ok(Gait {
            up: match self.up {
                Some(up) => direction("the up direction", up)?,
                None => direction(Quantity::Gravity, Vec2::ZERO - settings.gravity).unwrap_or(Vec2::Y),
            },
            max_slope: require((0.0..FRAC_PI_2).contains(&slope), "the slope limit", "from 0 to below π/2", slope)?,
            step_height,
            snap_distance: length(Quantity::SnapDistance, self.snap_distance.unwrap_or(step_height))?,
            push_force: self.push_force.map(|force| non_negative(Quantity::PushForce, force)).transpose()?,
            knock_back: self.knock_back,
            recovery: length(Quantity::Recovery, self.recovery.unwrap_or(RECOVERY * settings.unit))?,
        })
    }
}

/// A character's checked settings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gait {
    pub up: Vec2,
    pub max_slope: f32,
    pub step_height: f32,
    pub snap_distance: f32,
    pub push_force: Option<f32>,
    pub knock_back: bool,
    pub recovery: f32,
}

impl Gait {
    pub fn def(self, settings: &Settings) -> CharacterDef {
        CharacterDef {
            up: Some(self.up),
            max_slope: self.max_slope,
            step_height: Some(self.step_height),
            snap_distance: Some(self.snap_distance),
            push_force: self.push_force,
            knock_back: self.knock_back,
            recovery: Some(self.recovery).filter(|&rate| rate != RECOVERY * settings.unit),
        }
    }

    /// The way that a positive walking speed goes.
    pub fn right(self) -> Vec2 {
        -self.up.perp()
    }

    /// The least upward part of a floor's normal. A slope right at the limit counts, however it is rounded.
    pub fn floor_cosine(self) -> f32 {
        rotation_of(f64::from(self.max_slope) + 1e-3).x.max(1e-3)
    }
}
