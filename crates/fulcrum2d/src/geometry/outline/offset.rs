//! Growing and shrinking an outline, after Chen and McMains, "Polygon Offsetting by Computing Winding Numbers".
//!
//! Each edge is moved along its normal. Where two part, an arc joins them; where they cross, the ring goes back through
//! their vertex. The ring then winds once more, or once less, around each band and each sector than the outline did.

use std::f64::consts::TAU;

use glam::Vec2;

use super::clean::Points;
use super::{Outline, overlay};
use crate::base::each::Each;
use crate::base::error::{LARGEST, OutlineError, Result};
use crate::base::math::{angle_of, rotation_of};
use crate::geometry::shape::{arc_step, heading};

impl Outline {
    /// All that is within `distance` of it; or, if that is negative, all of it that is so far from its boundary. `None` if
    /// that is nothing. Arcs become edges that stray by at most `tolerance`, or by a 200,000th of the distance if that is
    /// more. Both are in length units.
    ///
    /// # Errors
    /// If the distance is not finite, the tolerance is negative, or the result is [too intricate](OutlineError::TooIntricate).
    pub fn offset(&self, distance: f32, tolerance: f32) -> Result<Option<Self>, OutlineError> {
        if !(-LARGEST..=LARGEST).contains(&distance) {
            return Err(OutlineError::InvalidDistance(distance));
        }
        if !(tolerance.is_finite() && tolerance >= 0.0) {
            return Err(OutlineError::InvalidTolerance(tolerance));
        }
        if distance == 0.0 {
            return Ok(Some(self.clone()));
        }
        let step = arc_step(distance.abs(), tolerance);
        let shifted = |ring: &[Vec2]| {
            let mut shifted = Vec::new();
            for (i, &point) in ring.iter().enumerate() {
                let [before, after] = [ring.len() - 1, 1].each(|step| ring[(i + step) % ring.len()]);
                let [from, to] = [heading(before, point), heading(point, after)].each(|way| -way.perp());
                let turn = angle_of(Vec2::new(from.dot(to), from.perp_dot(to)));
                if turn * distance < 0.0 && f64::from(turn.abs()) < 0.49999 * TAU {
                    shifted.extend([point + from * distance, point]);
                } else {
                    let (turn, steps) = (turn.copysign(distance), libm::ceilf(turn.abs() / step).max(1.0));
                    let spoke = |i: u32| from.rotate(rotation_of((turn * i as f32 / steps).into()));
                    shifted.extend((0..steps as u32).map(|i| point + spoke(i) * distance));
                }
                shifted.push(point + to * distance);
            }
            shifted
        };
        overlay(self.rings().map(shifted).collect(), &[], &Points::default())
    }
}
