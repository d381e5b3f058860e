//! Velocities, forces and impulses.

use glam::Vec2;

use super::{Body, BodyMut};
use crate::base::error::Quantity;
use crate::base::error::{Error, Result, bounded_vector, finite, finite_vector, positive};
use crate::base::math::angle_of;
use crate::base::twist::Twist;
use crate::model::Model;
use crate::model::body::{BodyType, checked_velocity};
use crate::stages::drives::{drive_freely, halt};

impl Body<'_> {
    #[inline]
    pub(super) fn check_velocity(self, velocity: Twist) -> Result<()> {
        if !checked_velocity(velocity)?.is_zero() && self.body_type() == BodyType::Static {
            return Err(Error::Unsupported(
                "a static body has no velocity; make it kinematic, or turn it about a point",
            ));
        }
        Ok(())
    }
}

/// Forces and impulses act on a dynamic body, and on a character that can be [knocked back](crate::CharacterDef::knock_back).
impl BodyMut<'_> {
    /// Makes the forces, torques and impulses that follow leave a sleeping body as it is, and let one that they hardly move
    /// fall asleep. It suits those that act in every step, such as wind.
    ///
    /// ```
    /// # use fulcrum2d::*;
    /// # let mut world = World::default();
    /// # let leaf = world.create_body(BodyDef::new(BodyType::Dynamic).awake(false))?;
    /// world.body_mut(leaf)?.without_waking().apply_force([0.1, 0.0])?;
    /// # assert!(!world.body(leaf)?.is_awake());
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn without_waking(self) -> Self {
        Self { wakes: false, ..self }
    }

    #[inline]
    fn set_twist(&mut self, velocity: Twist) -> Result<()> {
        self.get().check_velocity(velocity).map(|()| self.put_twist(velocity))
    }

    #[inline]
    fn put_twist(&mut self, velocity: Twist) {
        match self.get().body_type() {
            BodyType::Static => halt(&mut self.world.edit(), self.index),
            BodyType::Kinematic => drive_freely(&mut self.world.edit(), self.index, velocity),
            BodyType::Dynamic => {
                let velocity = self.world.model.permitted(self.index, velocity);
                self.world.edit().set_dynamic_velocity(self.index, velocity);
            }
        }
    }

    /// Sets the velocity of its center of mass, in units/s. This ends [`BodyMut::spin_about`]. A character takes it only
    /// if it can be knocked back; [`CharacterMut::set_velocity`](crate::CharacterMut::set_velocity) works on any.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        let spin = if self.get().body_type() == BodyType::Static { 0.0 } else { self.get().spin() };
        let velocity = Twist::new(velocity.into(), spin);
        self.get().check_velocity(velocity).map(|()| self.put_velocity(velocity))
    }

    #[inline]
    pub(super) fn put_velocity(&mut self, velocity: Twist) {
        match self.world.model.knockable(self.index) {
            Some(at) => self.world.model.set_character_velocity(at, velocity.linear),
            None => self.put_twist(velocity),
        }
    }

    /// Sets its angular velocity about its center of mass, in rad/s. This ends [`BodyMut::spin_about`].
    pub fn set_spin(&mut self, spin: f32) -> Result<()> {
        let velocity = match &self.world.model.bodies.data[self.index].drive {
            Some(drive) => drive.free_velocity(),
            None => self.get().velocity(),
        };
        self.set_twist(Twist::new(velocity, spin))
    }

    /// Turns it so that its x axis points at `target`, and sends it that way at `speed` units/s,
    /// without spin. Its center of mass stays where it is. The aim is straight, and ignores gravity.
    pub fn launch(&mut self, target: impl Into<Vec2>, speed: f32) -> Result<()> {
        let center = self.get().center_of_mass();
        let heading = crate::base::error::direction(
            "the way to the target",
            bounded_vector(Quantity::Target, target.into())? - center,
        )?;
        let origin = bounded_vector(Quantity::Position, center - heading.rotate(self.get().local_center_of_mass()))?;
        self.set_twist(Twist::new(heading * positive(Quantity::Speed, speed)?, 0.0))?;
        self.teleport(origin, angle_of(heading))
    }

    /// A force or impulse at a world point, as seen from the center of mass.
    fn about_center(&self, what: &'static str, push: Vec2, point: Vec2) -> Result<Twist> {
        let arm = bounded_vector(Quantity::Point, point)? - self.get().center_of_mass();
        Ok(Twist::new(finite_vector(what, push)?, arm.perp_dot(push)))
    }

    fn feels_pushes(&self) -> bool {
        self.get().body_type() == BodyType::Dynamic && (self.wakes || self.get().is_awake())
    }

    fn add_load(&mut self, load: Twist) -> Result<()> {
        let model = &mut self.world.model;
        if model.knockable(self.index).is_some() {
            let total = model.bodies.loads[self.index].linear + load.linear;
            finite_vector("acceleration", total / model.character_mass(self.index))?;
            model.bodies.loads[self.index].linear = total;
        }
        if self.feels_pushes() && self.get().is_enabled() && !load.is_zero() {
            let total = self.world.model.bodies.loads[self.index].plus(load);
            let inertia = self.world.model.bodies.inertias[self.index];
            finite_vector("acceleration", total.linear * inertia.inverse_mass)?;
            finite("angular acceleration", total.angular * inertia.inverse_inertia)?;
            if self.wakes {
                self.wake();
            }
            self.world.model.bodies.loads[self.index] = total;
        }
        Ok(())
    }

    fn add_impulse(&mut self, impulse: Twist) -> Result<()> {
        if let Some(at) = self.world.model.knockable(self.index) {
            let change = knock_of(&self.world.model, self.index, impulse.linear)?;
            self.world.model.characters.list[at].knock(change);
        }
        if self.feels_pushes() {
            let (velocity, rest) =
                (self.world.model.velocity_after(self.index, impulse)?, self.world.model.bodies.moves[self.index]);
            self.world.edit().set_dynamic_velocity(self.index, velocity);
            if !self.wakes {
                self.world.model.bodies.moves[self.index] = rest;
            }
        }
        Ok(())
    }

    /// Pushes its center of mass throughout the next step, in kg·units/s².
    pub fn apply_force(&mut self, force: impl Into<Vec2>) -> Result<()> {
        self.apply_force_at(force, self.get().center_of_mass())
    }

    /// Pushes it at a world point throughout the next step, in kg·units/s².
    pub fn apply_force_at(&mut self, force: impl Into<Vec2>, point: impl Into<Vec2>) -> Result<()> {
        self.add_load(self.about_center("force", force.into(), point.into())?)
    }

    /// Twists it throughout the next step, in kg·units²/s².
    pub fn apply_torque(&mut self, torque: f32) -> Result<()> {
        self.add_load(Twist::new(Vec2::ZERO, finite("torque", torque)?))
    }

    /// Drops the forces and torques that were applied since the last step.
    pub fn clear_forces(&mut self) {
        let load = &mut self.world.model.bodies.loads[self.index];
        (load.linear, load.angular) = (Vec2::ZERO, 0.0);
    }

    /// Strikes its center of mass, in kg·units/s.
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec2>) -> Result<()> {
        self.apply_impulse_at(impulse, self.get().center_of_mass())
    }

    /// Strikes it at a world point, in kg·units/s.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<Vec2>, point: impl Into<Vec2>) -> Result<()> {
        self.add_impulse(self.about_center("impulse", impulse.into(), point.into())?)
    }

    /// Changes its angular momentum, in kg·units²/s.
    pub fn apply_angular_impulse(&mut self, impulse: f32) -> Result<()> {
        self.add_impulse(Twist::new(Vec2::ZERO, finite("angular impulse", impulse)?))
    }
}

/// What an impulse adds to a character's velocity.
pub(in crate::world) fn knock_of(model: &Model, body: u32, impulse: Vec2) -> Result<Vec2> {
    bounded_vector(Quantity::Velocity, impulse / model.character_mass(body))
}
