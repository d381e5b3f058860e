//! The settings of a new world.

use glam::Vec2;

use crate::base::error::Quantity;
use crate::base::error::{Result, bounded_vector, non_negative, require};
use crate::base::setters::setters;
use crate::base::settings::{Settings, checked_substeps};
use crate::base::wide::SimdLevel;

const MAX_THREADS: usize = 256;

pub(super) fn checked_threads(threads: usize) -> Result<usize> {
    require((1..=MAX_THREADS).contains(&threads), "threads", "from 1 to 256", threads as f32)?;
    Ok(threads)
}

/// The settings of a new [`World`](crate::World).
#[derive(Clone, Debug, PartialEq)]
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
        require((1e-4..=1e5).contains(&unit), Quantity::UnitsPerMeter, "from 1e-4 to 1e5", unit)?;
        let threads = checked_threads(self.threads)?;
        let settings = Settings {
            gravity: bounded_vector(Quantity::Gravity, self.gravity.unwrap_or(Vec2::new(0.0, -10.0 * unit)))?,
            substeps: checked_substeps(self.substeps)?,
            sleep: self.sleep,
            hit_speed: non_negative(Quantity::HitSpeed, self.hit_speed.unwrap_or(unit))?,
            level: self.simd.resolve()?,
            unit,
            slop: 0.005 * unit,
            margin: 0.02 * unit,
            push_speed: 3.0 * unit,
            sleep_speed: 0.05 * unit,
            least_size: 0.001 * unit,
        };
        Ok((settings, threads))
    }
}
