//! Telling a static or kinematic body to move.

use glam::Vec2;

use super::BodyMut;
use crate::base::error::Quantity;
use crate::base::error::{Error, Result, bounded, bounded_vector};
use crate::model::body::{BodyType, Once, Steady};
use crate::stages::drives::{drive, resume_steady};

/// These move a static or kinematic body along its true path during the step. It wakes and carries
/// what rests on it, sweeps aside what is in its way, and never yields.
impl BodyMut<'_> {
    fn require_drivable(&self) -> Result<()> {
        match self.get().body_type() {
            BodyType::Dynamic => Err(Error::Unsupported(
                "a dynamic body cannot be driven along a path; use a joint, or make it kinematic",
            )),
            _ => Ok(()),
        }
    }

    /// Turns it by `angle` radians about a world point during the next step, as when a key is held.
    ///
    /// Calls with the same point add up. Any steady motion pauses for that step.
    pub fn turn_about(&mut self, point: impl Into<Vec2>, angle: f32) -> Result<()> {
        let (point, mut angle) = (bounded_vector(Quantity::Pivot, point.into())?, bounded(Quantity::Angle, angle)?);
        self.require_drivable()?;
        let edit = &mut self.world.edit();
        let drive = drive(edit, self.index);
        if let Some(Once::Turn { point: earlier, angle: so_far }) = drive.once
            && earlier == point
        {
            angle += so_far;
        }
        drive.once = Some(Once::Turn { point, angle });
        Ok(())
    }

    /// Keeps it turning about a world point at `rate` rad/s. A rate of zero stops it.
    pub fn spin_about(&mut self, point: impl Into<Vec2>, rate: f32) -> Result<()> {
        let steady = Steady::Pivot {
            point: bounded_vector(Quantity::Pivot, point.into())?,
            rate: bounded(Quantity::Rate, rate)?,
        };
        self.require_drivable()?;
        drive(&mut self.world.edit(), self.index).steady = steady;
        resume_steady(&mut self.world.edit(), self.index);
        Ok(())
    }

    /// Brings its origin to a pose by the end of the next step, turning the shorter way round.
    /// Any steady motion pauses for that step.
    pub fn move_to(&mut self, position: impl Into<Vec2>, angle: f32) -> Result<()> {
        let once = Once::Reach {
            position: bounded_vector(Quantity::Position, position.into())?,
            angle: bounded(Quantity::Angle, angle)?,
        };
        self.require_drivable()?;
        drive(&mut self.world.edit(), self.index).once = Some(once);
        Ok(())
    }
}
