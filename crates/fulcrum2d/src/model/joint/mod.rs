//! Joints, as users describe them.

mod def;
mod kinds;
mod rows;

pub use def::JointDef;
pub(crate) use def::{Given, Mounting};
use glam::Vec2;
pub use kinds::{
    Distance, Drag, Friction, Gear, Ignore, JointKind, Motor, MotorJoint, PinSlot, Prismatic, Pulley, Revolute, Spring,
    Weld, Wheel,
};
pub(crate) use rows::{Freedom, FreedomBlock, JointRows, Kernel, LIMITS, MOTOR, SPRING};

use crate::base::arena::JointId;
use crate::base::each::Each;
use crate::base::error::{Error, Result, bounded_vector};
use crate::base::saved::carry;
use crate::base::twist::Twist;
use crate::model::Model;
use crate::model::body::{Partner, State};

#[derive(Debug)]
pub(crate) struct JointData {
    pub bodies: [u32; 2],
    pub kind: JointKind,
    pub mounting: def::Mounting,
    pub collide_connected: bool,
    pub break_force: f32,
    pub break_torque: f32,
    pub user_data: u64,
    pub enabled: bool,
    /// It [should be](Model::should_idle), and so is in no roster.
    pub idle: bool,
    /// A sticky collider made it.
    pub stuck: bool,
    /// For a gear, the sum that it keeps constant.
    pub constant: f32,
}

carry!(JointData {
    portable: [
        bodies,
        kind,
        mounting,
        collide_connected,
        break_force,
        break_torque,
        user_data,
        enabled,
        idle,
        stuck,
        constant
    ],
});

impl JointData {
    pub fn other(&self, body: u32) -> u32 {
        self.bodies[usize::from(self.bodies[0] == body)]
    }

    fn partner_of(&self, side: usize) -> Partner {
        Partner {
            body: self.bodies[1 - side],
            exempt: !self.collide_connected && !matches!(self.kind, JointKind::Drag(_)),
        }
    }
}

impl Model {
    pub fn resolve_joint(&self, id: JointId) -> Result<u32> {
        self.joints.resolve(id.0).filter(|&joint| !self.joints[joint].is_lock()).ok_or(Error::StaleJoint)
    }

    /// Checks a description, and fills in what it leaves to the present pose, but for a gear's constant.
    pub fn joint_from(&self, def: &JointDef) -> Result<JointData> {
        let bodies = [self.bodies.resolve(def.bodies[0])?, self.bodies.resolve(def.bodies[1])?];
        if bodies[0] == bodies[1] {
            return Err(Error::Unsupported("a joint needs two different bodies"));
        }
        let frames = bodies.each(|body| self.bodies.frame(body));
        let (mounting, mut kind) = (def.mount(frames)?, def.kind);
        let [a, b] = [0, 1].each(|i| frames[i].apply(mounting.anchors[i]));
        match &mut kind {
            JointKind::Distance(distance) => distance.length = distance.length.or(Some(a.distance(b))),
            JointKind::Pulley(Pulley { grounds, ratio, length }) => {
                *length = length.or(Some(a.distance(grounds[0]) + *ratio * b.distance(grounds[1])))
            }
            JointKind::Revolute(_)
            | JointKind::Prismatic(_)
            | JointKind::PinSlot(_)
            | JointKind::Wheel(_)
            | JointKind::Weld(_)
            | JointKind::MotorJoint(_)
            | JointKind::Friction(_)
            | JointKind::Drag(_)
            | JointKind::Gear(_)
            | JointKind::Ignore(_) => {}
        }
        // What follows from values within the bounds may itself be past them.
        kind.check()?;
        mounting.anchors.into_iter().try_for_each(|anchor| bounded_vector("a local anchor", anchor).map(drop))?;
        Ok(JointData {
            bodies,
            kind,
            mounting,
            collide_connected: def.collide_connected,
            break_force: def.break_force,
            break_torque: def.break_torque,
            user_data: def.user_data,
            enabled: def.enabled,
            idle: false,
            stuck: false,
            constant: 0.0,
        })
    }

    pub fn is_jointed(&self, body: u32) -> bool {
        self.joints.len() > 0 && self.bodies.joints.len(body) > 0 && self.bodies.is_dynamic(body)
    }

    /// Whether a joint holds nothing, and so should not so much as link its bodies.
    pub fn should_idle(&self, data: &JointData) -> bool {
        let is_off = |joint: JointId| self.joints.get(joint.0.index).is_some_and(|coupled| !coupled.enabled);
        !data.enabled
            || matches!(data.kind, JointKind::Ignore(_))
            || matches!(data.kind, JointKind::Gear(gear) if gear.joints.into_iter().any(is_off))
    }

    /// Whether a joint has anything to do.
    pub fn can_act(&self, joint: u32) -> bool {
        let JointData { bodies, idle, .. } = self.joints[joint];
        !idle
            && bodies.iter().all(|&body| self.bodies.status[body].state != State::Disabled)
            && bodies.iter().any(|&body| self.bodies.is_dynamic(body))
    }

    /// Puts a joint last in the list of one of its bodies.
    pub fn list_joint(&mut self, joint: u32, side: usize) {
        self.joints[joint].idle = self.should_idle(&self.joints[joint]);
        let data = &self.joints[joint];
        if !data.idle {
            self.bodies.revise(data.bodies[side]);
            self.bodies.joints.push(data.bodies[side], 2 * joint + side as u32, data.partner_of(side));
        }
        self.index_joint(joint, side, true);
    }

    /// Takes a joint out of the lists of both of its bodies.
    pub fn unlist_joint(&mut self, joint: u32) {
        for side in 0..2 {
            if !self.joints[joint].idle {
                self.bodies.revise(self.joints[joint].bodies[side]);
                self.bodies.joints.remove(self.joints[joint].bodies[side], 2 * joint + side as u32);
            }
            self.index_joint(joint, side, false);
        }
    }

    /// Replaces a joint that is not idle with another between the same bodies, which keeps its place in their lists.
    pub fn replace_joint(&mut self, joint: u32, data: JointData) {
        (0..2).for_each(|side| self.index_joint(joint, side, false));
        (0..2).for_each(|side| self.bodies.joints.set_note(2 * joint + side as u32, data.partner_of(side)));
        self.joints[joint] = data;
        (0..2).for_each(|side| self.index_joint(joint, side, true));
    }

    /// Enters one side of a joint in the lists that few joints are in, or takes it out.
    fn index_joint(&mut self, joint: u32, side: usize, listed: bool) {
        let JointData { bodies: bodies @ [a, b], kind, enabled, idle, stuck, .. } = self.joints[joint];
        if idle {
            self.bodies.idle_joints.set(bodies[side], joint, listed);
        } else if stuck && side == 1 {
            self.welds.set(b, joint, listed);
        }
        match kind {
            JointKind::Gear(gear) => self.gears.set(gear.joints[side].0.index, joint, listed),
            JointKind::Ignore(_) if enabled => self.ignored.set([a.min(b), a.max(b)], joint, listed),
            _ => {}
        }
    }

    /// The bodies of the joints that a gear couples; none for another kind.
    pub fn geared_bodies(&self, joint: u32) -> impl Iterator<Item = u32> + '_ {
        let coupled = if let JointKind::Gear(gear) = self.joints[joint].kind { Some(gear.joints) } else { None };
        coupled.into_iter().flatten().flat_map(|joint| self.joints[joint.0.index].bodies)
    }

    pub fn row_at(&self, body: u32, point: Vec2, direction: Vec2) -> Twist {
        Twist::new(direction, (point - self.bodies.poses[body].position).perp_dot(direction))
    }

    /// Where a joint's first and second anchors are in the world.
    pub fn joint_anchors(&self, joint: u32) -> [Vec2; 2] {
        let data = &self.joints[joint];
        let [a, b] = [0, 1].each(|i| self.bodies.frame(data.bodies[i]).apply(data.mounting.anchors[i]));
        [if let JointKind::Drag(drag) = data.kind { drag.target } else { a }, b]
    }

    /// The world direction along which a joint slides, if it does.
    pub fn joint_axis(&self, joint: u32) -> Vec2 {
        let data = &self.joints[joint];
        self.bodies.poses[data.bodies[0]].rotation.rotate(data.mounting.axis)
    }

    /// How far a joint's second anchor is from its first, along its axis.
    pub fn joint_translation(&self, joint: u32) -> f32 {
        let [a, b] = self.joint_anchors(joint);
        self.joint_axis(joint).dot(b - a)
    }
}
