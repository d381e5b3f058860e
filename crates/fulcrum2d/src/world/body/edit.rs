//! Changing a body's place and properties.

use glam::{BVec2, Vec2};

use super::{Body, disable, enable, retype};
use crate::base::error::Quantity;
use crate::base::error::{Result, bounded, non_negative, positive};
use crate::base::math::Pose;
use crate::base::placement::Placement;
use crate::base::settings::checked_substeps;
use crate::base::twist::Twist;
use crate::geometry::shape::MassProperties;
use crate::model::body::{BodyData, BodyType, State, TailDrag, check_mass};
use crate::stages::presence::relocate_body;
use crate::stages::sleep::force_sleep;
use crate::world::World;

/// A body, for changing. See [`World::body_mut`].
///
/// A change that could set something moving wakes the body, and what it touches.
#[derive(Debug)]
pub struct BodyMut<'w> {
    pub(in crate::world) world: &'w mut World,
    pub(super) index: u32,
    /// Whether forces and impulses wake it.
    pub(super) wakes: bool,
}

impl BodyMut<'_> {
    /// The same body, for reading.
    pub fn get(&self) -> Body<'_> {
        Body { world: self.world, index: self.index }
    }

    fn data(&mut self) -> &mut BodyData {
        &mut self.world.model.bodies.data[self.index]
    }

    /// Puts its origin somewhere else at once, keeping its velocity. It hits nothing on the way and
    /// carries nothing along; for that, see [`BodyMut::move_to`] and [`BodyMut::turn_about`].
    pub fn teleport(&mut self, position: impl Into<Vec2>, angle: f32) -> Result<()> {
        Placement::new(position, angle).checked().map(|frame| self.put(frame, angle))
    }

    fn put(&mut self, frame: Pose, angle: f32) {
        let (edit, body) = (&mut self.world.edit(), self.index);
        edit.wake_around(body);
        edit.model.characters.lose_touch(body);

        edit.model.bodies.moves[body] = Twist::ZERO;
        if let Some(drive) = &mut edit.model.bodies.data[body].drive {
            drive.teleported(angle);
        }
        relocate_body(edit, body, frame);
        edit.refresh_constraints(body);
    }

    /// Changes what moves it. It keeps its velocity unless it becomes static. What it can still touch or overlap raises
    /// no event.
    pub fn set_body_type(&mut self, body_type: BodyType) {
        retype(&mut self.world.edit(), self.index, body_type);
    }

    /// Takes it out of steps and queries, or puts it back. Its joints are idle while it is out.
    pub fn set_enabled(&mut self, enabled: bool) {
        if enabled {
            enable(&mut self.world.edit(), self.index, true)
        } else {
            disable(&mut self.world.edit(), self.index)
        }
    }

    /// Wakes it and its island.
    pub fn wake(&mut self) {
        self.world.edit().wake(self.index);
    }

    /// Stops it and its island, and puts them to sleep.
    pub fn sleep(&mut self) {
        if self.world.model.bodies.status[self.index].state == State::Awake {
            force_sleep(&mut self.world.edit(), self.index);
        }
    }

    /// Allows or forbids sleep.
    pub fn set_can_sleep(&mut self, can_sleep: bool) {
        self.data().can_sleep = can_sleep;
        self.world.model.update_extent(self.index);
        if !can_sleep {
            self.wake();
        }
    }

    /// Keeps it from turning, which also stops its spin, or frees it.
    pub fn set_fixed_rotation(&mut self, fixed: bool) {
        self.data().fixed_rotation = fixed;
        if fixed && self.data().kind == BodyType::Dynamic {
            self.world.model.bodies.velocities[self.index].angular = 0.0;
        }
        self.remass();
    }

    /// Keeps its center of mass from moving along the world's x axis, or frees it. It can still be teleported.
    pub fn set_fixed_x(&mut self, fixed: bool) {
        self.fix_axes(BVec2::new(fixed, self.get().has_fixed_y()));
    }

    /// The same for the y axis.
    pub fn set_fixed_y(&mut self, fixed: bool) {
        self.fix_axes(BVec2::new(self.get().has_fixed_x(), fixed));
    }

    fn fix_axes(&mut self, axes: BVec2) {
        self.world.edit().fix_axes(self.index, axes);
        self.keep_within_limits();
    }

    /// Gives it a top speed in units/s, or takes that away.
    pub fn set_max_speed(&mut self, speed: Option<f32>) -> Result<()> {
        let speed = speed.map(|speed| positive(Quantity::MaxSpeed, speed)).transpose()?;
        self.world.model.bodies.max_speeds.set(self.index, speed);
        self.keep_within_limits();
        Ok(())
    }

    fn keep_within_limits(&mut self) {
        let (model, body) = (&mut self.world.model, self.index);
        if model.bodies.data[body].kind == BodyType::Dynamic {
            model.bodies.velocities[body] = model.permitted(body, model.bodies.velocities[body]);
            model.bodies.mark_stale(body);
        }
    }

    /// Replaces the mass that its colliders give it, or with `None` goes back to that.
    /// An inertia of zero means that nothing can turn it.
    pub fn set_mass(&mut self, mass: Option<MassProperties>) -> Result<()> {
        mass.map_or(Ok(()), check_mass)?;
        self.data().mass_override = mass;
        self.remass();
        Ok(())
    }

    fn remass(&mut self) {
        self.wake();
        self.world.edit().update_mass(self.index);
    }

    /// Sets the rate at which it loses velocity, in 1/s.
    pub fn set_linear_damping(&mut self, damping: f32) -> Result<()> {
        self.world.model.bodies.inertias[self.index].linear_damping = non_negative(Quantity::LinearDamping, damping)?;
        Ok(())
    }

    /// Sets the rate at which it loses spin, in 1/s.
    pub fn set_angular_damping(&mut self, damping: f32) -> Result<()> {
        self.world.model.bodies.inertias[self.index].angular_damping = non_negative(Quantity::AngularDamping, damping)?;
        Ok(())
    }

    /// Sets what gravity is multiplied by for it.
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<()> {
        let load = &mut self.world.model.bodies.loads[self.index];
        *load = load.with_gravity_scale(bounded(Quantity::GravityScale, scale)?);
        self.wake();
        Ok(())
    }

    /// Gives it tail drag, or takes that away.
    pub fn set_tail_drag(&mut self, drag: Option<TailDrag>) -> Result<()> {
        drag.map_or(Ok(()), TailDrag::check)?;
        self.world.model.bodies.tails.set(self.index, drag);
        Ok(())
    }

    /// Sets whether its collisions are found along its whole path.
    pub fn set_continuous(&mut self, continuous: bool) {
        self.data().continuous = continuous;
        self.world.model.pass_on_traits(self.index);
    }

    /// Sets the least number of substeps for its island, from 1 to 256; `None` for the world's.
    pub fn set_substeps(&mut self, substeps: Option<u32>) -> Result<()> {
        self.data().substeps = substeps.map(checked_substeps).transpose()?.unwrap_or(0);
        self.world.edit().reconsider_substeps(self.index);
        Ok(())
    }

    /// Sets the value that is yours to use.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.data().user_data = user_data;
    }
}
