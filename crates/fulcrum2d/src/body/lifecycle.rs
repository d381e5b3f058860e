//! Creating, removing, enabling and retyping bodies.

use super::{Body, BodyMut, State};
use crate::math::Twist;
use crate::{BodyDef, BodyId, BodyType, Result, Vec2, World};

impl World {
    /// Adds a body. Give it shape and mass with [`World::create_collider`].
    pub fn create_body(&mut self, def: BodyDef) -> Result<BodyId> {
        def.check()?;
        let body = self.bodies.insert(&def);
        self.update_mass(body);
        self.bodies.set_tail_drag(body, def.tail_drag);
        let velocity = Twist::new(def.velocity, def.spin);
        self.start_moving(body, velocity);
        if def.enabled {
            let may_sleep = self.settings.sleep && def.can_sleep && velocity.is_zero();
            self.enable(body, def.awake || !may_sleep);
        }
        Ok(self.bodies.id(body))
    }

    /// Removes a body with its colliders and joints, and wakes whatever it touched.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        let body = self.bodies.resolve(id)?;
        while let Some(&joint) = self.bodies.data[body].joints.last() {
            self.destroy_joint(joint);
        }
        self.disable(body);
        self.stop_driving(body);
        self.bodies.set_tail_drag(body, None);
        self.characters.remove(body);
        for collider in std::mem::take(&mut self.bodies.data[body].colliders) {
            self.release_collider(collider);
        }
        self.bodies.data.remove(body);
        Ok(())
    }

    /// Reads a body.
    pub fn body(&self, id: BodyId) -> Result<Body<'_>> {
        Ok(Body { world: self, index: self.bodies.resolve(id)? })
    }

    /// Changes a body.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        Ok(BodyMut { index: self.bodies.resolve(id)?, world: self })
    }

    /// Every body, disabled ones too.
    pub fn bodies(&self) -> impl Iterator<Item = Body<'_>> {
        self.bodies.indices().map(|index| Body { world: self, index })
    }

    /// The number of bodies, disabled ones too.
    pub fn body_count(&self) -> usize {
        self.bodies.data.len() - 1
    }

    /// Gives a body its first velocity as the type that it now is.
    fn start_moving(&mut self, body: u32, velocity: Twist) {
        let data = &self.bodies.data[body];
        match data.kind {
            BodyType::Static => {}
            BodyType::Kinematic => self.drive_freely(body, velocity),
            BodyType::Dynamic => {
                let spin = if data.fixed_rotation { 0.0 } else { velocity.angular };
                self.bodies.velocities[body] = Twist::new(velocity.linear, spin);
            }
        }
    }

    pub(crate) fn enable(&mut self, body: u32, awake: bool) {
        if self.bodies.nodes[body].state != State::Disabled {
            return;
        }
        if self.bodies.data[body].kind == BodyType::Dynamic {
            self.found_island(body, awake);
        } else {
            self.bodies.nodes[body].state = State::Still;
        }
        self.for_each_collider(body, Self::enter_collider);
        self.for_each_joint(body, Self::attach_joint);
    }

    pub(super) fn disable(&mut self, body: u32) {
        if self.bodies.nodes[body].state == State::Disabled {
            return;
        }
        self.wake_around(body);
        self.characters.lose_touch(body);
        self.for_each_joint(body, Self::detach_joint);
        self.destroy_pairs_of(body, |_| true);
        self.for_each_collider(body, Self::withdraw_collider);
        if self.bodies.nodes[body].is_dynamic() {
            self.leave_island(body);
        }
        self.bodies.nodes[body].state = State::Disabled;
        self.bodies.moves[body] = Twist::ZERO;
    }

    pub(super) fn retype(&mut self, body: u32, kind: BodyType) {
        if self.bodies.data[body].kind == kind {
            return;
        }
        let view = Body { world: self, index: body };
        let (enabled, center, velocity) =
            (view.is_enabled(), view.center_of_mass(), Twist::new(view.velocity(), view.spin()));
        self.disable(body);
        self.stop_driving(body);
        self.bodies.velocities[body] = Twist::ZERO;
        self.bodies.loads[body] = Twist { extra: self.bodies.loads[body].extra, ..Twist::ZERO };
        self.bodies.recenter(body, Vec2::ZERO);
        self.bodies.data[body].kind = kind;
        self.retally(body);
        self.start_moving(body, Twist::new(velocity.at(self.bodies.poses[body].position - center), velocity.angular));
        if enabled {
            self.enable(body, true);
        }
    }

    pub(crate) fn for_each_collider(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        for i in 0..self.bodies.data[body].colliders.len() {
            visit(self, self.bodies.data[body].colliders[i]);
        }
    }

    pub(crate) fn for_each_joint(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        for i in 0..self.bodies.data[body].joints.len() {
            visit(self, self.bodies.data[body].joints[i]);
        }
    }
}
