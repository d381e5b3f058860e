//! Creating, removing, enabling and retyping bodies.

mod bulk;
mod drive;
mod edit;
mod push;
mod view;

pub use edit::BodyMut;
use glam::{BVec2, Vec2};
pub(super) use push::knock_of;
pub use view::Body;

use crate::base::arena::BodyId;
use crate::base::error::Result;
use crate::base::twist::{Load, Twist};
use crate::graph::Edit;
use crate::model::body::{BodyDef, BodyType, State};
use crate::stages::drives::{drive_freely, halt, stop_driving};
use crate::stages::presence::{enter_collider, withdraw_collider};
use crate::world::World;

impl World {
    /// Adds a body. Give it shape and mass with [`World::create_collider`].
    pub fn create_body(&mut self, def: BodyDef) -> Result<BodyId> {
        def.check()?;
        let body = self.model.bodies.insert(&def);
        self.graph.add_body(body);
        self.edit().update_mass(body);
        self.edit().fix_axes(body, BVec2::new(def.fixed_x, def.fixed_y));
        let velocity = Twist::new(def.velocity, def.spin);
        start_moving(&mut self.edit(), body, velocity);
        if def.enabled {
            let may_sleep = self.model.settings.sleep && def.can_sleep && velocity.is_zero();
            enable(&mut self.edit(), body, def.awake || !may_sleep);
        }
        Ok(self.model.bodies.id(body))
    }

    /// Removes a body with its colliders and joints, and wakes whatever it touched.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        let body = self.model.bodies.resolve(id)?;
        self.model.bodies.revise(body);
        while let Some(end) = self.model.bodies.joints.last(body) {
            self.edit().destroy_joint(end / 2);
        }
        while let Some(joint) = self.model.bodies.idle_joints.first(body) {
            self.edit().destroy_joint(joint);
        }
        disable(&mut self.edit(), body);
        stop_driving(&mut self.edit(), body);
        self.model.bodies.tails.set(body, None);
        self.model.bodies.max_speeds.set(body, None);
        while let Some(collider) = self.model.bodies.idle_colliders.first(body) {
            let old = self.model.release_collider(collider);
            self.model.unlist_collider(collider, &old);
        }
        self.model.characters.remove(body);
        self.edit().for_each_collider(body, |edit, collider| drop(edit.model.release_collider(collider)));
        self.model.bodies.colliders.reset(body);
        self.model.bodies.data.remove(body);
        Ok(())
    }

    /// Reads a body.
    #[inline]
    pub fn body(&self, id: BodyId) -> Result<Body<'_>> {
        Ok(Body { world: self, index: self.model.bodies.resolve(id)? })
    }

    /// Changes a body.
    #[inline]
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        let index = self.model.bodies.resolve(id)?;
        self.model.bodies.revise(index);
        Ok(BodyMut { index, world: self, wakes: true })
    }

    /// Every body, disabled ones too.
    pub fn bodies(&self) -> impl Iterator<Item = Body<'_>> {
        self.model.bodies.indices().map(|index| Body { world: self, index })
    }

    /// The number of bodies, disabled ones too.
    pub fn body_count(&self) -> usize {
        self.model.bodies.data.len() - 1
    }
}

/// Gives a body its first velocity as the type that it now is.
fn start_moving(edit: &mut Edit<'_>, body: u32, velocity: Twist) {
    match edit.model.bodies.data[body].kind {
        BodyType::Static => {}
        BodyType::Kinematic => drive_freely(edit, body, velocity),
        BodyType::Dynamic => edit.model.bodies.velocities[body] = edit.model.permitted(body, velocity),
    }
}

pub(super) fn enable(edit: &mut Edit<'_>, body: u32, awake: bool) {
    if edit.model.bodies.status[body].state != State::Disabled {
        return;
    }
    if edit.model.bodies.data[body].kind == BodyType::Dynamic {
        edit.found_island(body, awake);
    } else {
        edit.model.bodies.status[body].state = State::Still;
    }
    edit.for_each_collider(body, enter_collider);
    edit.for_each_joint(body, Edit::attach_joint);
}

pub(super) fn disable(edit: &mut Edit<'_>, body: u32) {
    if edit.model.bodies.status[body].state == State::Disabled {
        return;
    }
    edit.wake_around(body);
    edit.model.characters.lose_touch(body);
    edit.for_each_joint(body, Edit::detach_joint);
    edit.destroy_pairs_of(body, |_| true);
    edit.for_each_collider(body, withdraw_collider);
    if edit.model.bodies.is_dynamic(body) {
        edit.leave_island(body);
    }
    edit.model.bodies.status[body].state = State::Disabled;
    edit.model.bodies.moves[body] = Twist::ZERO;
}

pub(super) fn retype(edit: &mut Edit<'_>, body: u32, kind: BodyType) {
    if edit.model.bodies.data[body].kind != kind {
        edit.keeping_meetings(|edit| remake(edit, body, kind));
    }
}

fn remake(edit: &mut Edit<'_>, body: u32, kind: BodyType) {
    let bodies = &edit.model.bodies;
    let (enabled, center) = (bodies.status[body].state != State::Disabled, bodies.center_of_mass(body));
    let velocity =
        Twist::new(bodies.velocities[body].at(center - bodies.poses[body].position), bodies.velocities[body].angular);
    disable(edit, body);
    stop_driving(edit, body);
    edit.model.bodies.velocities[body] = Twist::ZERO;
    edit.model.bodies.loads[body] = Load::ZERO.with_gravity_scale(edit.model.bodies.loads[body].gravity_scale());
    edit.model.bodies.recenter(body, Vec2::ZERO);
    edit.model.bodies.unfix(body);
    edit.model.bodies.data[body].kind = kind;
    edit.model.retally(body);
    edit.update_mass(body);
    start_moving(
        edit,
        body,
        Twist::new(velocity.at(edit.model.bodies.poses[body].position - center), velocity.angular),
    );
    if kind == BodyType::Kinematic {
        edit.model.resume_character(body, velocity.linear);
    }
    if enabled {
        enable(edit, body, true);
    }
}

/// Disables and reports the bodies that would have left the range in which the engine works.
///
/// Whichever stage would take a body out of range stops it where it is instead, and lists it. So nothing out of range
/// reaches a pose, a tree or another body.
pub(super) fn retire_runaways(edit: &mut Edit<'_>, runaways: &mut Vec<u32>) {
    runaways.sort_unstable();
    runaways.dedup();
    for body in runaways.drain(..) {
        edit.events.runaways.push(edit.model.bodies.id(body));
        disable(edit, body);
        halt(edit, body);
        edit.model.bodies.velocities[body] = Twist::ZERO;
    }
}
