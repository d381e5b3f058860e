//! A world's checked settings, and the tolerances that follow from them.

use glam::Vec2;

use crate::base::error::Quantity;
use crate::base::error::{Result, require};
use crate::base::wide::Level;

/// The most substeps that a world or a body can ask for.
const MAX_SUBSTEPS: u32 = 256;

pub(crate) fn checked_substeps(substeps: u32) -> Result<u32> {
    require((1..=MAX_SUBSTEPS).contains(&substeps), Quantity::Substeps, "from 1 to 256", substeps as f32)?;
    Ok(substeps)
}

/// Lengths and speeds are in the world's units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub gravity: Vec2,
    pub substeps: u32,
    pub sleep: bool,
    pub hit_speed: f32,
    pub level: Level,
    /// One meter.
    pub unit: f32,
    /// Shapes this close are touching.
    pub slop: f32,
    /// Shapes this close are handed to the solver, which stops them when they touch.
    pub margin: f32,
    /// The fastest that overlapping shapes are pushed apart.
    pub push_speed: f32,
    pub sleep_speed: f32,
    pub least_size: f32,
}

impl Settings {
    /// The share of the slop and the margin that holds for a pair whose smaller body has some reach. They shrink
    /// with it below 10 cm, so that small things collide as exactly as large ones.
    #[inline(always)]
    pub fn fineness<R: crate::base::wide::Real>(&self, reach: R) -> R {
        (reach * (10.0 / self.unit)).floored(0.02).capped(1.0)
    }

    /// How far a contact in a tower may give before the tower could buckle, for a body of some thickness.
    #[inline(always)]
    pub fn tower_deflection<R: crate::base::wide::Real>(&self, thickness: R) -> R {
        (thickness * 0.01).floored(0.2 * self.slop).capped(0.6 * self.slop)
    }

    /// How deep a body of some thickness may sink into something that cannot yield.
    pub fn allowance(&self, thickness: f32) -> f32 {
        self.slop.min(0.5 * thickness)
    }
}

pub(crate) fn check_step(dt: f32) -> Result<()> {
    require(dt == 0.0 || (1e-7..=10.0).contains(&dt), "the step length", "zero, or from 1e-7 to 10 seconds", dt)
        .map(drop)
}
