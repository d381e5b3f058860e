//! Taking out of play the bodies that leave the range in which the engine works.
//!
//! Whichever stage would take a body out of range stops it where it is instead, and lists it. So
//! nothing out of range reaches a pose, a tree or another body.

use crate::error::LARGEST;
use crate::math::Twist;
use crate::{Vec2, World};

/// Whether a position and a velocity are finite and within the bounds on input.
pub(crate) fn is_in_range(position: Vec2, velocity: Twist) -> bool {
    position.abs().cmple(Vec2::splat(LARGEST)).all()
        && velocity.linear.abs().cmple(Vec2::splat(LARGEST)).all()
        && velocity.angular.abs() <= LARGEST
}

impl World {
    /// Disables and reports the bodies that were listed in this step.
    pub(crate) fn retire_runaways(&mut self) {
        let mut runaways = std::mem::take(&mut self.solver.reports.runaways);
        runaways.sort_unstable();
        runaways.dedup();
        for body in runaways.drain(..) {
            self.upcoming.runaways.push(self.bodies.id(body));
            self.disable(body);
            self.halt(body);
            self.bodies.velocities[body] = Twist::ZERO;
        }
        self.solver.reports.runaways = runaways;
    }
}
