//! How one body moves as seen from another, and how long they are sure to stay apart.

use crate::base::math::Pose;
use crate::base::twist::Twist;
use crate::base::wide::{Real, Vector};
use crate::geometry::collide::Patch;

/// The second of two bodies as seen from the first's center, along the first's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Relative<R: Real = f32> {
    pub pose: Pose<R>,
    /// The difference between the velocities of the centers.
    pub velocity: R::Vec,
    pub spins: [R; 2],
}

impl<R: Real> Relative<R> {
    #[inline(always)]
    pub fn new([a, b]: [Pose<R>; 2], velocities: [Twist<R>; 2]) -> Self {
        Self {
            pose: a.relative(b),
            velocity: a.rotation.unrotate(velocities[1].linear - velocities[0].linear),
            spins: [velocities[0].angular, velocities[1].angular],
        }
    }

    /// The second body's own frame as seen from the first's, given each origin from its center.
    #[inline(always)]
    pub fn frame(&self, origins: [R::Vec; 2]) -> Pose<R> {
        Pose { position: self.pose.apply(origins[1]) - origins[0], rotation: self.pose.rotation }
    }

    /// The velocity of the second center in the first body's turning frame.
    #[inline(always)]
    fn drift(&self) -> R::Vec {
        self.velocity - self.pose.position.perp() * self.spins[0]
    }

    #[inline(always)]
    fn turning(&self) -> R {
        (self.spins[1] - self.spins[0]).abs()
    }

    /// A bound on the rate at which [`Relative::drift`] changes within `time`: the Coriolis and
    /// centrifugal terms of the first body's frame.
    #[inline(always)]
    fn bending(&self, time: R) -> R {
        let (spin, speed) = (self.spins[0].abs(), self.velocity.length());
        spin * (speed * 2.0 + spin * (self.pose.position.length() + speed * time))
    }

    /// A bound on how far the second body's outline moves within `time`, as the first sees it.
    #[inline(always)]
    pub fn travel(&self, swing: R, time: R) -> R {
        let speed = self.velocity.x().abs() + self.velocity.y().abs();
        (self.drift().length() + self.spins[0].abs() * speed * time + self.turning() * swing) * time
    }

    /// Like [`Relative::corridor`], but looser, with no square roots. As `|ω| |r| ≤ |drift| + |v|`, the
    /// [bending](Relative::bending) is about `|ω| (3 |v| + |drift|)` at most.
    #[inline(always)]
    pub fn rough_corridor(&self, swing: R, time: R) -> (R::Vec, R) {
        let (drift, velocity) = (self.drift(), self.velocity);
        let bending = self.spins[0].abs()
            * ((velocity.x().abs() + velocity.y().abs()) * 1.5 + (drift.x().abs() + drift.y().abs()) * 0.5);
        (drift * time, (self.turning() * swing + bending * time) * time)
    }

    /// The straight sweep, and the distance around it, that hold the second body for `time`.
    pub fn corridor(&self, swing: R, time: R) -> (R::Vec, R) {
        let turned = (self.turning() * time).capped(2.0) * swing;
        (self.drift() * time, turned + self.bending(time) * time * time * 0.5)
    }

    /// How fast the surfaces are closing at a point of a patch. `origin` is as in [`Relative::frame`].
    #[inline(always)]
    pub fn approach(&self, patch: &Patch<R>, i: usize, origin: R::Vec) -> R {
        let arm = patch.points[i] + origin - self.pose.position;
        -patch.normal.dot(self.drift() + arm.perp() * (self.spins[1] - self.spins[0]))
    }

    /// A time within which the gap along `normal` cannot shrink by more than `distance`, looking
    /// no further ahead than `horizon`. This is one step of Mirtich's conservative advancement.
    ///
    /// Three bounds hold, so the longest is taken.
    #[inline(always)]
    pub fn safe_time(&self, normal: R::Vec, distance: R, swings: [R; 2], horizon: R) -> R {
        const STILL: f32 = 1e-12;
        // Along an axis that is fixed in the world, turning adds at most spin times swing to the speed...
        let closing = -normal.dot(self.velocity);
        let rims = [self.spins[0].abs() * swings[0], self.spins[1].abs() * swings[1]];
        let by_speed = distance / (closing + rims[0] + rims[1]).floored(STILL);
        // ...and however fast it is, it cannot bring a body nearer by more than twice its swing.
        let turned = (rims[0] * horizon).at_most(swings[0] * 2.0) + (rims[1] * horizon).at_most(swings[1] * 2.0);
        let by_reach = (distance - turned) / closing.floored(STILL);
        // Along an axis that turns with the first body, two bodies that move as one do not close at
        // all. This is the root of closing · t + bending · t² / 2 = distance.
        let closing = self.turning() * swings[1] - normal.dot(self.drift());
        let root = (closing * closing + self.bending(horizon) * distance * 2.0).sqrt();
        let by_frame = distance * 2.0 / (closing + root).floored(STILL);
        by_speed.at_least(by_reach).at_least(by_frame)
    }
}
