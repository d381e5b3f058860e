//! Joints in the graph: adding and removing them, and reading what the solver has left in them.

mod colors;
mod lane;
mod linkage;

use colors::find_set;
pub(crate) use colors::{JointIndex, JointPlace, JointSet};
use glam::{BVec2, Vec2};
pub(crate) use lane::{FreedomImpulses, FreedomImpulsesBlock, JointBlock, JointState, unwound};
pub(crate) use linkage::Linkage;

use crate::base::arena::JointId;
use crate::base::each::Each;
use crate::base::error::{Error, Result};
use crate::base::math::rotation_of;
use crate::base::sort::sort_by_key;
use crate::base::wide::Vector;
use crate::graph::{Edit, Graph};
use crate::model::Model;
use crate::model::body::State;
use crate::model::events::JointBroken;
use crate::model::joint::{Gear, JointData, JointDef, JointKind};

impl Graph {
    /// Makes room for a new joint, which is detached, and has turned through some angle.
    pub fn add_joint(&mut self, joint: u32, angle: f32) {
        assert!(self.links.joints.0.get(joint as usize).is_none_or(|&old| old == JointPlace::Detached));
        self.links.joints.put(joint, JointPlace::Detached);
        self.parked.put(joint, JointState { angle, ..JointState::default() });
    }

    /// The second body's angle relative to the first, less the reference angle, in radians. Whole turns count.
    pub fn joint_angle(&self, model: &Model, joint: u32) -> f32 {
        let data = &model.joints[joint];
        let [a, b] = data.bodies.each(|body| model.bodies.poses[body].rotation);
        let reference = rotation_of(data.mounting.reference_angle.into());
        unwound::<f32>(self.joint_state(joint).angle, reference.unrotate(a.unrotate(b)))
    }

    /// Notes the force on the second body of a joint that acts outside the solver.
    pub fn set_outside_load(&mut self, joint: u32, force: Vec2) {
        if self.links.joints[joint] == JointPlace::Detached {
            self.parked[joint].load.linear = force;
        }
    }

    /// Checks a description, and fills in what it leaves to the present pose.
    fn joint_from(&self, model: &Model, def: &JointDef) -> Result<JointData> {
        let mut data = model.joint_from(def)?;
        if let JointKind::Gear(gear) = &data.kind {
            data.constant = self.checked_gear_sum(model, gear, data.bodies)?;
        }
        Ok(data)
    }

    pub fn joint_state(&self, joint: u32) -> JointState {
        match self.links.joints[joint] {
            JointPlace::Lane { batch, color, kernel, index } => {
                let sets = &self.batches[batch as usize].joints;
                find_set(sets, color, kernel)
                    .map_or_else(|_| JointState::default(), |at| sets[at].lanes.get(index).state)
            }
            JointPlace::Linkage { batch, index } => self.batches[batch as usize].linkages[index as usize].state,
            JointPlace::Detached | JointPlace::Parked => self.parked[joint],
        }
    }
}

impl Edit<'_> {
    pub fn create_joint(&mut self, def: &JointDef) -> Result<u32> {
        self.graph.joint_from(self.model, def).map(|data| self.insert_joint(data))
    }

    /// Fixes a body along some axes, and frees it along the others.
    pub fn fix_axes(&mut self, body: u32, axes: BVec2) {
        if axes != self.model.fixed_axes(body) {
            self.model.lock_of(body).into_iter().for_each(|lock| self.destroy_joint(lock));
            if axes.any() {
                self.insert_joint(JointData::lock(body, axes));
            }
        }
    }

    fn insert_joint(&mut self, data: JointData) -> u32 {
        let bodies = data.bodies;
        let joint = self.model.joints.insert(data);
        self.graph.add_joint(joint, 0.0);
        for (side, body) in bodies.into_iter().enumerate() {
            self.model.list_joint(joint, side);
            // Until the first step, bodies that are put together asleep stay so.
            if self.model.dt > 0.0 {
                self.wake(body);
            }
        }
        self.review_contacts_across(joint);
        self.attach_joint(joint);
        joint
    }

    /// Gives a joint another description, of the same kind and between the same bodies.
    pub fn redefine_joint(&mut self, joint: u32, def: &JointDef) -> Result<()> {
        let (new, old) = (self.graph.joint_from(self.model, def)?, &self.model.joints[joint]);
        if new.bodies != old.bodies || std::mem::discriminant(&new.kind) != std::mem::discriminant(&old.kind) {
            return Err(Error::Unsupported("a joint cannot change its bodies or its kind; make a new one"));
        }
        new.bodies.into_iter().for_each(|body| self.wake(body));
        if self.model.joints[joint].idle || self.model.should_idle(&new) {
            self.relist_joint(joint, JointData { stuck: self.model.joints[joint].stuck, ..new });
            for gear in self.model.gears.of(joint).collect::<Vec<_>>() {
                self.remesh(gear);
            }
            return Ok(());
        }
        self.lift_joint(joint);
        let old = &self.model.joints[joint];
        let collides_differently = old.collide_connected != new.collide_connected;
        let constant = if old.kind == new.kind { old.constant } else { new.constant };
        self.graph.parked[joint] = self.graph.parked[joint].kept_for(&new.kind);
        self.model.replace_joint(joint, JointData { stuck: old.stuck, constant, ..new });
        self.place_joint(joint);
        self.model.joints[joint].bodies.into_iter().for_each(|body| self.claim_for_change(body));
        if collides_differently {
            self.review_contacts_across(joint);
        }
        Ok(())
    }

    /// Replaces a joint that is idle, or is to become so.
    fn relist_joint(&mut self, joint: u32, new: JointData) {
        new.bodies.into_iter().for_each(|body| self.wake(body));
        self.detach_joint(joint);
        self.model.unlist_joint(joint);
        self.model.joints[joint] = new;
        (0..2).for_each(|side| self.model.list_joint(joint, side));
        self.review_contacts_across(joint);
        self.attach_joint(joint);
    }

    /// Moves one side of a joint to a body whose origin is at `offset` in the old one's frame. Its gears go along.
    pub fn move_joint(&mut self, joint: u32, side: usize, body: u32, offset: Vec2) {
        let mut data = self.model.joints[joint].clone();
        let old = std::mem::replace(&mut data.bodies[side], body);
        data.mounting.anchors[side] -= offset;

        self.wake(old);
        self.relist_joint(joint, data);
        // What is left of the old body may meet the other now.
        self.rediscover_pairs([old, self.model.joints[joint].bodies[1 - side]]);
        for gear in self.model.gears.of(joint).collect::<Vec<_>>() {
            let JointData { kind: JointKind::Gear(Gear { joints, .. }), bodies, .. } = self.model.joints[gear] else {
                continue;
            };
            for end in (0..2).filter(|&end| joints[end].0.index == joint && bodies[end] == old) {
                self.move_joint(gear, end, body, offset);
            }
        }
    }

    /// Has a gear idle with the joints that it couples, or take them up as they stand now.
    fn remesh(&mut self, joint: u32) {
        let data = self.model.joints[joint].clone();
        if let JointKind::Gear(gear) = &data.kind
            && data.idle != self.model.should_idle(&data)
            && let Ok(constant) = self.graph.checked_gear_sum(self.model, gear, data.bodies)
        {
            self.relist_joint(joint, JointData { constant, ..data });
        }
    }

    /// Removes a joint that was overloaded, and says so.
    pub fn break_joint(&mut self, joint: u32) {
        // A gear goes with a joint that broke before it.
        let Some(data) = self.model.joints.get(joint) else { return };
        let ([body_a, body_b], load) =
            (data.bodies.each(|body| self.model.bodies.id(body)), self.graph.joint_state(joint).load);
        self.events.joints_broken.push(JointBroken {
            joint: JointId(self.model.joints.handle(joint)),
            body_a,
            body_b,
            user_data: data.user_data,
            force: load.linear,
            torque: load.angular,
        });
        self.destroy_joint(joint);
    }

    /// Has a joint start the next solve from no impulses.
    pub fn forget_impulses(&mut self, joint: u32) {
        self.lift_joint(joint);
        let JointState { angle, load, .. } = self.graph.parked[joint];
        self.graph.parked[joint] = JointState { angle, load, ..JointState::default() };
        self.place_joint(joint);
    }

    pub fn destroy_joint(&mut self, joint: u32) {
        self.model.joints[joint].bodies.into_iter().for_each(|body| self.wake(body));
        while let Some(gear) = self.model.gears.first(joint) {
            self.destroy_joint(gear);
        }
        self.detach_joint(joint);
        self.model.unlist_joint(joint);
        self.review_contacts_across(joint);
        self.model.joints.remove(joint);
    }

    /// The ground may have thousands of pairs and colliders, so work on two bodies is done from the other end.
    fn lighter_first(&self, mut ends: [u32; 2]) -> [u32; 2] {
        let bodies = &self.model.bodies;
        sort_by_key(&mut ends, |&body| {
            (!bodies.is_dynamic(body), bodies.colliders.len(body) + bodies.joints.len(body))
        });
        ends
    }

    /// Has the broad phase offer the pairs between two bodies again.
    fn rediscover_pairs(&mut self, bodies: [u32; 2]) {
        let [body, _] = self.lighter_first(bodies);
        if self.model.bodies.is_enabled(body) {
            self.for_each_collider(body, |edit, collider| edit.broad.unsettle(collider));
        }
    }

    /// Drops the pairs between a joint's bodies, or has them found again, as their joints now say.
    fn review_contacts_across(&mut self, joint: u32) {
        let [body, other] = self.lighter_first(self.model.joints[joint].bodies);
        if self.model.joints[joint].is_lock() || self.model.bodies.status[body].state == State::Disabled {
            return;
        }
        let ignored = self.model.are_ignored(body, other);
        let forbidden = self.model.joints_forbid_contact(body, other);
        if forbidden {
            self.destroy_pairs_of(body, |pair| (ignored || !pair.is_sensor()) && pair.bodies.contains(&other));
        }
        // Sensors see again when the bodies cease to ignore each other, even if another joint keeps them from colliding.
        if !forbidden || matches!(self.model.joints[joint].kind, JointKind::Ignore(_)) {
            self.rediscover_pairs(self.model.joints[joint].bodies);
        }
    }

    /// Makes a joint link its bodies, if it can act on them.
    pub fn attach_joint(&mut self, joint: u32) {
        let bodies = self.model.joints[joint].bodies;
        let dynamic = bodies.each(|body| self.model.bodies.is_dynamic(body));
        if self.graph.links.joints[joint] == JointPlace::Detached && self.model.can_act(joint) {
            self.model.mount_lock(joint);
            self.add_link(bodies);
            self.graph.links.joints[joint] = JointPlace::Parked;
            self.place_joint(joint);
            self.claim_for_change(bodies[usize::from(dynamic[1])]);
        }
    }

    pub fn detach_joint(&mut self, joint: u32) {
        self.lift_joint(joint);
        self.cut_link(self.model.joints[joint].bodies);
        self.model.joints[joint].bodies.into_iter().for_each(|body| self.claim_for_change(body));
        self.graph.links.joints[joint] = JointPlace::Detached;
        self.graph.parked[joint] = JointState { angle: self.graph.parked[joint].angle, ..JointState::default() };
    }
}
