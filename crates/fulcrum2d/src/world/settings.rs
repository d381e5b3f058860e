//! Reading and changing a world's settings.

use glam::Vec2;

use super::{World, WorldDef};
use crate::base::error::{Quantity, Result, bounded_vector, non_negative};
use crate::base::settings::checked_substeps;
use crate::base::wide::SimdLevel;
use crate::stages::areas::gravity_at;

impl World {
    /// A description that would make an empty world with these settings.
    pub fn def(&self) -> WorldDef {
        WorldDef::default()
            .gravity(self.gravity())
            .substeps(self.substeps())
            .sleep(self.allows_sleep())
            .units_per_meter(self.units_per_meter())
            .hit_speed(self.hit_speed())
            .threads(self.threads())
            .simd(self.simd())
    }

    /// The instruction set that it runs on. It is never [`SimdLevel::Auto`].
    pub fn simd(&self) -> SimdLevel {
        SimdLevel::of(self.model.settings.level)
    }

    /// The least approach speed that is reported as a [`Hit`](crate::Hit), in units/s.
    pub fn hit_speed(&self) -> f32 {
        self.model.settings.hit_speed
    }

    /// Changes that speed.
    pub fn set_hit_speed(&mut self, speed: f32) -> Result<()> {
        self.model.settings.hit_speed = non_negative(Quantity::HitSpeed, speed)?;
        Ok(())
    }

    /// How many length units make a meter.
    pub fn units_per_meter(&self) -> f32 {
        self.model.settings.unit
    }

    /// The solver's substeps in a step, unless a body asks for more.
    pub fn substeps(&self) -> u32 {
        self.model.settings.substeps
    }

    /// Changes the number of substeps, from 1 to 256.
    pub fn set_substeps(&mut self, substeps: u32) -> Result<()> {
        self.model.settings.substeps = checked_substeps(substeps)?;
        self.edit().rebatch_all();
        Ok(())
    }

    /// The acceleration of free bodies, in units/s².
    pub fn gravity(&self) -> Vec2 {
        self.model.settings.gravity
    }

    /// The same at a point, with the gravity and the attraction of the [areas](crate::Area) there. A character falls by as much
    /// of this as points down for it; to walk around a planet, give its opposite to [`CharacterMut::set_up`](crate::CharacterMut::set_up).
    pub fn gravity_at(&self, point: impl Into<Vec2>) -> Result<Vec2> {
        let point = bounded_vector(Quantity::Point, point.into())?;
        Ok(gravity_at(self.view(), point, &|_| true).unwrap_or(self.gravity()))
    }

    /// Changes gravity, and wakes every body if it differs.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) -> Result<()> {
        let gravity = bounded_vector(Quantity::Gravity, gravity.into())?;
        if std::mem::replace(&mut self.model.settings.gravity, gravity) != gravity {
            self.wake_all();
        }
        Ok(())
    }

    /// Whether islands that have come to rest stop being simulated.
    pub fn allows_sleep(&self) -> bool {
        self.model.settings.sleep
    }

    /// Allows or forbids sleep. Forbidding it wakes every body.
    pub fn set_sleep(&mut self, sleep: bool) {
        self.model.settings.sleep = sleep;
        if !sleep {
            self.wake_all();
        }
    }

    fn wake_all(&mut self) {
        for body in self.model.bodies.indices().collect::<Vec<_>>() {
            self.edit().wake(body);
        }
    }
}
