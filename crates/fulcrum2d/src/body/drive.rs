//! Moving static and kinematic bodies.
//!
//! Every body's center travels in a straight line during a step while the body turns about it. To
//! turn a body about some other point, that point is made its center. The arc is then exact for
//! contacts and sweeps alike, and the radius has no way to drift.

use std::f64::consts::{PI, TAU};

use super::{BodyMut, State, is_in_range};
use crate::error::{bounded, bounded_vector};
use crate::math::{Pose, Twist, angle_of, rotation_of};
use crate::{BodyType, Error, Result, Vec2, World};

/// Motion that goes on until it is changed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Steady {
    Free(Twist),
    Pivot { point: Vec2, rate: f32 },
}

/// Motion for the next step only, in place of the steady one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Once {
    Turn { point: Vec2, angle: f32 },
    Reach { position: Vec2, angle: f32 },
}

#[derive(Clone, Debug)]
pub(crate) struct Drive {
    pub steady: Steady,
    pub once: Option<Once>,
    /// The body's angle, with enough digits to add up millions of steps.
    pub angle: f64,
    /// Whether the body is in [`Bodies::driven`](super::Bodies::driven).
    pub listed: bool,
}

impl Drive {
    pub fn free_velocity(&self) -> Vec2 {
        match self.steady {
            Steady::Free(velocity) => velocity.linear,
            Steady::Pivot { .. } => Vec2::ZERO,
        }
    }

    pub fn teleported(&mut self, angle: f32) {
        (self.angle, self.once) = (angle.into(), None);
    }

    pub fn shift(&mut self, origin: Vec2) {
        if let Steady::Pivot { point, .. } = &mut self.steady {
            *point -= origin;
        }
        if let Some(Once::Turn { point, .. } | Once::Reach { position: point, .. }) = &mut self.once {
            *point -= origin;
        }
    }
}

fn wrapped(angle: f64) -> f64 {
    angle - TAU * libm::floor((angle + PI) / TAU)
}

impl World {
    /// The body's drive, made if need be and listed for the next step.
    fn drive(&mut self, body: u32) -> &mut Drive {
        if self.bodies.data[body].drive.is_none() {
            let angle = angle_of(self.bodies.poses[body].rotation).into();
            self.bodies.data[body].drive =
                Some(Box::new(Drive { steady: Steady::Free(Twist::ZERO), once: None, angle, listed: false }));
            // Its colliders now belong with those that move, and are no longer flush with other bodies.
            self.for_each_collider(body, Self::relocate_collider);
        }
        let drive = self.bodies.data[body].drive.as_mut().expect("the drive was just made");
        if !std::mem::replace(&mut drive.listed, true) {
            self.bodies.driven.push(body);
        }
        drive
    }

    pub(super) fn drive_freely(&mut self, body: u32, velocity: Twist) {
        self.drive(body).steady = Steady::Free(velocity);
        self.resume_steady(body);
    }

    pub(crate) fn halt(&mut self, body: u32) {
        if self.bodies.data[body].drive.is_some() {
            self.drive_freely(body, Twist::ZERO);
        }
    }

    /// Replaces whatever a character's body was told with a straight path for this step.
    pub(crate) fn coast(&mut self, body: u32, velocity: Vec2) {
        self.drive(body).once = None;
        self.center_on(body, None);
        self.drive_freely(body, Twist::new(velocity, 0.0));
    }

    /// Has a body that coasted in this step turn out to have gone straight from one place to another.
    pub(crate) fn arrive(&mut self, body: u32, from: Vec2, to: Vec2) {
        if self.bodies.nodes[body].state == State::Still {
            if from == to {
                return;
            }
            self.drive(body);
            self.set_off(body);
        }
        let (travel, start) = (Twist::new(to - from, 0.0), Pose { position: from, ..self.bodies.poses[body] });
        self.bodies.place(body, Pose { position: to, ..start }, Vec2::ZERO);
        (self.bodies.moves[body], self.bodies.velocities[body]) = (travel, travel.scaled(1.0 / self.dt));
        self.cover_path(body, start, travel);
    }

    fn set_off(&mut self, body: u32) {
        self.bodies.nodes[body].state = State::Driven;
        self.wake_around(body);
        self.rouse_pairs_of(body);
    }

    pub(super) fn stop_driving(&mut self, body: u32) {
        if self.bodies.data[body].drive.take().is_some_and(|drive| drive.listed) {
            self.bodies.driven.retain(|&other| other != body);
        }
    }

    /// Makes a world point the body's center, or with `None` its origin.
    fn center_on(&mut self, body: u32, pivot: Option<Vec2>) {
        let bodies = &mut self.bodies;
        match pivot {
            None if bodies.local_center(body) == Vec2::ZERO => return,
            Some(point) if bodies.poses[body].position == point => return,
            None => bodies.recenter(body, Vec2::ZERO),
            Some(point) => {
                let frame = Pose { position: bodies.position(body), ..bodies.poses[body] };
                bodies.place(body, frame, frame.unapply(point));
                bodies.poses[body].position = point;
                bodies.data[body].placed.1.position = point;
            }
        }
        self.update_extent(body);
        self.wake_around(body);
        self.refresh_constraints(body);
    }

    fn resume_steady(&mut self, body: u32) {
        let Some(drive) = &self.bodies.data[body].drive else { return };
        let (pivot, velocity) = match drive.steady {
            Steady::Free(velocity) => (None, velocity),
            Steady::Pivot { point, rate } => (Some(point), Twist::new(Vec2::ZERO, rate)),
        };
        // A body at rest keeps its last pivot, which the next turn is likely to share.
        if !velocity.is_zero() {
            self.center_on(body, pivot);
        }
        self.bodies.velocities[body] = velocity;
    }

    /// Gives each driven body its velocity for this step, and wakes what those that start will move.
    pub(crate) fn start_drives(&mut self) {
        let mut driven = std::mem::take(&mut self.bodies.driven);
        driven.retain(|&body| {
            let Some(drive) = &self.bodies.data[body].drive else { return false };
            match (drive.once, drive.angle) {
                (None, _) => self.resume_steady(body),
                (Some(Once::Turn { point, angle }), _) => {
                    self.center_on(body, Some(point));
                    self.bodies.velocities[body] = Twist::new(Vec2::ZERO, angle / self.dt);
                }
                (Some(Once::Reach { position, angle }), from) => {
                    self.center_on(body, None);
                    let turn = wrapped(f64::from(angle) - from) as f32;
                    let change = Twist::new(position - self.bodies.poses[body].position, turn);
                    self.bodies.velocities[body] = change.scaled(1.0 / self.dt);
                }
            }
            let velocity = self.bodies.velocities[body];
            let end = self.bodies.poses[body].position + velocity.linear * self.dt;
            if !velocity.is_zero() && !is_in_range(end, velocity) {
                self.bodies.velocities[body] = Twist::ZERO;
                let enabled = self.bodies.nodes[body].state != State::Disabled;
                self.solver.reports.runaways.extend(enabled.then_some(body));
            }
            let moving = !self.bodies.velocities[body].is_zero();
            self.bodies.moves[body] = Twist::ZERO;
            match (self.bodies.nodes[body].state, moving) {
                (State::Still, true) => self.set_off(body),
                (State::Driven, false) => {
                    self.bodies.nodes[body].state = State::Still;
                    self.for_each_collider(body, Self::settle_seams);
                }
                _ => {}
            }
            if let (false, Some(drive)) = (moving, &mut self.bodies.data[body].drive) {
                (drive.listed, drive.once) = (false, None);
            }
            moving
        });
        self.bodies.driven = driven;
    }

    pub(crate) fn move_driven_bodies(&mut self) {
        let bodies = &mut self.bodies;
        for &body in &bodies.driven {
            let (State::Driven, Some(drive)) = (bodies.nodes[body].state, &mut bodies.data[body].drive) else {
                continue;
            };
            let (velocity, pose) = (bodies.velocities[body], &mut bodies.poses[body]);
            bodies.moves[body] = velocity.scaled(self.dt);
            // Targets are met exactly, rather than through a rounded velocity.
            (pose.position, drive.angle) = match drive.once {
                Some(Once::Reach { position, angle }) => (position, angle.into()),
                Some(Once::Turn { angle, .. }) => (pose.position, wrapped(drive.angle + f64::from(angle))),
                None => (
                    pose.position + velocity.linear * self.dt,
                    wrapped(drive.angle + f64::from(velocity.angular) * f64::from(self.dt)),
                ),
            };
            pose.rotation = rotation_of(drive.angle);
        }
    }

    pub(crate) fn finish_drives(&mut self) {
        for i in 0..self.bodies.driven.len() {
            let body = self.bodies.driven[i];
            if self.bodies.data[body].drive.as_mut().is_some_and(|drive| drive.once.take().is_some()) {
                self.resume_steady(body);
            }
        }
    }
}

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
        let (point, mut angle) = (bounded_vector("pivot", point.into())?, bounded("angle", angle)?);
        self.require_drivable()?;
        let drive = self.world.drive(self.index);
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
        let steady = Steady::Pivot { point: bounded_vector("pivot", point.into())?, rate: bounded("rate", rate)? };
        self.require_drivable()?;
        self.world.drive(self.index).steady = steady;
        self.world.resume_steady(self.index);
        Ok(())
    }

    /// Brings its origin to a pose by the end of the next step, turning the shorter way round.
    /// Any steady motion pauses for that step.
    pub fn move_to(&mut self, position: impl Into<Vec2>, angle: f32) -> Result<()> {
        let once =
            Once::Reach { position: bounded_vector("position", position.into())?, angle: bounded("angle", angle)? };
        self.require_drivable()?;
        self.world.drive(self.index).once = Some(once);
        Ok(())
    }
}
