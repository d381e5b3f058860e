//! A world's settings, and the tolerances that follow from them.

use crate::error::{bounded_vector, non_negative, require};
use crate::setters::setters;
use crate::wide::Level;
use crate::{Result, SimdLevel, Vec2};

/// The most substeps that a world or a body can ask for.
const MAX_SUBSTEPS: u32 = 256;
const MAX_THREADS: usize = 256;

/// The settings of a new [`World`](crate::World).
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct WorldDef {
    gravity: Option<Vec2>,
    substeps: u32,
    sleep: bool,
    units_per_meter: f32,
    hit_speed: Option<f32>,
    threads: usize,
    simd: SimdLevel,
}

impl Default for WorldDef {
    fn default() -> Self {
        Self {
            gravity: None,
            substeps: 4,
            sleep: true,
            units_per_meter: 1.0,
            hit_speed: None,
            threads: 1,
            simd: SimdLevel::Auto,
        }
    }
}

impl WorldDef {
    /// The acceleration of free bodies, in units/s². Default: 10 m/s², down.
    pub fn gravity(self, gravity: impl Into<Vec2>) -> Self {
        Self { gravity: Some(gravity.into()), ..self }
    }

    setters! {
        /// Solver substeps in a step, from 1 to 256. More make stacks and joints stiffer. Default: 4.
        substeps: u32,
        /// Whether islands that have come to rest stop being simulated. Default: true.
        sleep: bool,
        /// How many of your length units make a meter. It scales every tolerance and default, so a
        /// game may work in pixels. Default: 1.
        units_per_meter: f32,
        /// The least approach speed that is reported as a [`Hit`](crate::Hit), in units/s. Default: 1 m/s.
        hit_speed: f32,
        /// Threads that work on a step, the caller included, from 1 to 256. Results do not depend
        /// on it. Default: 1.
        threads: usize,
        /// The instruction set. Results do not depend on it. Default: the best available.
        simd: SimdLevel,
    }

    /// The checked settings and the thread count.
    pub(super) fn resolve(&self) -> Result<(Settings, usize)> {
        let unit = self.units_per_meter;
        require((1e-4..=1e5).contains(&unit), "units per meter", "from 1e-4 to 1e5", unit)?;
        require((1..=MAX_THREADS).contains(&self.threads), "threads", "from 1 to 256", self.threads as f32)?;
        let settings = Settings {
            gravity: bounded_vector("gravity", self.gravity.unwrap_or(Vec2::new(0.0, -10.0 * unit)))?,
            substeps: checked_substeps(self.substeps)?,
            sleep: self.sleep,
            hit_speed: non_negative("hit speed", self.hit_speed.unwrap_or(unit))?,
            level: self.simd.resolve()?,
            unit,
            slop: 0.005 * unit,
            margin: 0.02 * unit,
            push_speed: 3.0 * unit,
            sleep_speed: 0.05 * unit,
            least_size: 0.001 * unit,
        };
        Ok((settings, self.threads))
    }
}

pub(crate) fn checked_substeps(substeps: u32) -> Result<u32> {
    require((1..=MAX_SUBSTEPS).contains(&substeps), "substeps", "from 1 to 256", substeps as f32)?;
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
    pub fn fineness<R: crate::wide::Real>(&self, reach: R) -> R {
        (reach * (10.0 / self.unit)).floored(0.02).capped(1.0)
    }

    /// How far a contact in a tower may give before the tower could buckle, for a body of some thickness.
    #[inline(always)]
    pub fn tower_give<R: crate::wide::Real>(&self, thickness: R) -> R {
        (thickness * 0.01).floored(0.2 * self.slop).capped(0.6 * self.slop)
    }

    /// How deep a body of some thickness may sink into something that cannot yield.
    pub fn allowance(&self, thickness: f32) -> f32 {
        self.slop.min(0.5 * thickness)
    }
}
