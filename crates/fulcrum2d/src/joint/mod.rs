//! Joints.
//!
//! Users see eleven kinds, and the solver six wide [`Kernel`]s, each of which fixes some directions
//! of motion and leaves at most two *freedoms*, one turning and one sliding. A freedom can have
//! limits, a motor and a spring. Pulleys and gears do not push their bodies equally and oppositely,
//! and are solved one at a time as [`Linkage`]s.

mod def;
mod freedom;
mod kernels;
mod kinds;
mod lane;
mod laws;
mod linkage;
mod loan;
mod seating;
mod view;

pub use def::JointDef;
pub(crate) use def::Mounting;
pub(crate) use kernels::{Kernel, visit};
pub use kinds::{
    Distance, Drag, Friction, Gear, JointKind, Motor, MotorJoint, PinSlot, Prismatic, Pulley, Revolute, Spring, Weld,
    Wheel,
};
pub(crate) use lane::Memory;
pub(crate) use linkage::Linkage;
pub(crate) use loan::{JointPlace, Loan};
pub(crate) use seating::{JointSet, Seat};
pub use view::Joint;

use crate::body::State;
use crate::error::bounded_vector;
use crate::math::Twist;
use crate::snapshot::carry;
use crate::sort::sort_by_key;
use crate::{Error, JointBroken, JointId, Result, Vec2, World};

#[derive(Debug)]
pub(crate) struct JointData {
    pub bodies: [u32; 2],
    pub kind: JointKind,
    pub mounting: def::Mounting,
    pub collide_connected: bool,
    pub break_force: f32,
    pub break_torque: f32,
    pub user_data: u64,
    /// A sticky collider made it.
    pub stuck: bool,
    /// For a gear, the sum that it keeps constant.
    pub constant: f32,
    pub seat: seating::Seat,
    /// Its impulses and angle, while they are not in the solver's lanes.
    pub memory: lane::Memory,
}

carry!(JointData {
    portable: [bodies, kind, mounting, collide_connected, break_force, break_torque, user_data, stuck, constant],
    cached: [seat, memory],
});

impl JointData {
    pub fn other(&self, body: u32) -> u32 {
        self.bodies[usize::from(self.bodies[0] == body)]
    }

    fn forbids_contact(&self) -> bool {
        !self.collide_connected && !matches!(self.kind, JointKind::Drag(_))
    }
}

impl World {
    /// Joins two bodies.
    ///
    /// ```
    /// # use fulcrum2d::*;
    /// # let mut world = World::default();
    /// # let post = world.create_body(BodyDef::default())?;
    /// # let door = world.create_body(BodyDef::new(BodyType::Dynamic))?;
    /// let hinge = Revolute::default().limits(0.0, 1.5);
    /// let joint = world.create_joint(JointDef::new(post, door, hinge).anchor([0.0, 1.0]))?;
    /// world.tune_joint(joint, |hinge: Revolute| hinge.motor(2.0, 50.0))?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn create_joint(&mut self, def: JointDef) -> Result<JointId> {
        let data = self.joint_from(&def)?;
        let bodies = data.bodies;
        let joint = self.joints.insert(data);
        for body in bodies {
            self.bodies.data[body].joints.push(joint);
            // Until the first step, bodies that are put together asleep stay so.
            if self.dt > 0.0 {
                self.wake(body);
            }
        }
        self.review_contacts_across(joint);
        self.attach_joint(joint);
        Ok(JointId(self.joints.handle(joint)))
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        self.destroy_joint(self.resolve_joint(id)?);
        Ok(())
    }

    /// Reads a joint.
    pub fn joint(&self, id: JointId) -> Result<Joint<'_>> {
        Ok(Joint { world: self, index: self.resolve_joint(id)? })
    }

    /// Every joint.
    pub fn joints(&self) -> impl Iterator<Item = Joint<'_>> {
        self.joints.indices().map(|index| Joint { world: self, index })
    }

    /// Changes the settings of a joint's kind, such as its motor, and wakes its bodies if they differ.
    pub fn tune_joint<K>(&mut self, id: JointId, tune: impl FnOnce(K) -> K) -> Result<()>
    where
        K: TryFrom<JointKind, Error = Error> + Into<JointKind>,
    {
        let old = self.joint(id)?.kind();
        let new = tune(old.try_into()?).into();
        if new == old { Ok(()) } else { self.edit_joint(id, |def| def.kind(new)) }
    }

    /// Changes anything about a joint but its bodies and which kind it is, and wakes its bodies.
    pub fn edit_joint(&mut self, id: JointId, edit: impl FnOnce(JointDef) -> JointDef) -> Result<()> {
        let new = self.joint_from(&edit(self.joint(id)?.def()))?;
        let joint = id.0.index;
        let old = &self.joints[joint];
        if new.bodies != old.bodies || std::mem::discriminant(&new.kind) != std::mem::discriminant(&old.kind) {
            return Err(Error::Unsupported("a joint cannot change its bodies or its kind; make a new one"));
        }
        new.bodies.into_iter().for_each(|body| self.wake(body));
        self.unseat_joint(joint);
        let old = &self.joints[joint];
        let collides_differently = old.collide_connected != new.collide_connected;
        let constant = if old.kind == new.kind { old.constant } else { new.constant };
        self.joints[joint] =
            JointData { stuck: old.stuck, seat: old.seat, memory: old.memory.kept_for(&new.kind), constant, ..new };
        self.seat_joint(joint);
        self.joints[joint].bodies.into_iter().for_each(|body| self.claim_for_change(body));
        if collides_differently {
            self.review_contacts_across(joint);
        }
        Ok(())
    }

    fn resolve_joint(&self, id: JointId) -> Result<u32> {
        self.joints.resolve(id.0).ok_or(Error::StaleJoint)
    }

    /// Checks a description, and fills in what it leaves to the present pose.
    fn joint_from(&self, def: &JointDef) -> Result<JointData> {
        let bodies = [self.bodies.resolve(def.bodies[0])?, self.bodies.resolve(def.bodies[1])?];
        if bodies[0] == bodies[1] {
            return Err(Error::Unsupported("a joint needs two different bodies"));
        }
        let frames = bodies.map(|body| self.bodies.frame(body));
        let (mounting, mut kind, mut constant) = (def.mount(frames)?, def.kind, 0.0);
        let [a, b] = [0, 1].map(|i| frames[i].apply(mounting.anchors[i]));
        match &mut kind {
            JointKind::Distance(distance) => distance.length = distance.length.or(Some(a.distance(b))),
            JointKind::Pulley(Pulley { grounds, ratio, length }) => {
                *length = length.or(Some(a.distance(grounds[0]) + *ratio * b.distance(grounds[1])))
            }
            JointKind::Gear(gear) => constant = self.checked_gear_sum(gear, bodies)?,
            _ => {}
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
            stuck: false,
            constant,
            seat: seating::Seat::Detached,
            memory: lane::Memory::default(),
        })
    }

    pub(crate) fn destroy_joint(&mut self, joint: u32) {
        let (bodies, id) = (self.joints[joint].bodies, JointId(self.joints.handle(joint)));
        let drives = |world: &Self, other: u32| matches!(world.joints[other].kind, JointKind::Gear(gear) if gear.joints.contains(&id));
        for body in bodies {
            self.wake(body);
            while let Some(&gear) = self.bodies.data[body].joints.iter().find(|&&other| drives(self, other)) {
                self.destroy_joint(gear);
            }
        }
        self.detach_joint(joint);
        bodies.into_iter().for_each(|body| self.bodies.data[body].joints.retain(|&other| other != joint));
        self.review_contacts_across(joint);
        self.joints.remove(joint);
    }

    /// Removes a joint that was overloaded, and says so.
    pub(crate) fn break_joint(&mut self, index: u32) {
        // A gear goes with a joint that broke before it.
        if self.joints.is_live(index) {
            let joint = Joint { world: self, index };
            let event = JointBroken {
                joint: joint.id(),
                body_a: joint.body_a(),
                body_b: joint.body_b(),
                user_data: joint.user_data(),
                force: joint.force(),
                torque: joint.torque(),
            };
            self.upcoming.joints_broken.push(event);
            self.destroy_joint(index);
        }
    }

    pub(crate) fn joints_forbid_contact(&self, a: u32, b: u32) -> bool {
        if self.joints.len() == 0 {
            return false;
        }
        let (of_a, of_b) = (&self.bodies.data[a].joints, &self.bodies.data[b].joints);
        let (joints, other) = if of_a.len() < of_b.len() { (of_a, b) } else { (of_b, a) };
        joints
            .iter()
            .map(|&joint| &self.joints[joint])
            .any(|joint| joint.bodies.contains(&other) && joint.forbids_contact())
    }

    /// Drops the pairs between a joint's bodies, or has them found again, as their joints now say.
    fn review_contacts_across(&mut self, joint: u32) {
        let mut bodies = self.joints[joint].bodies;
        // The ground may have thousands of pairs and colliders, so work from the other end.
        sort_by_key(&mut bodies, |&body| {
            (!self.bodies.nodes[body].is_dynamic(), self.bodies.data[body].colliders.len())
        });
        let [body, other] = bodies;
        if self.joints_forbid_contact(body, other) {
            self.destroy_pairs_of(body, |pair| !pair.is_sensor() && pair.bodies.contains(&other));
        } else if self.bodies.nodes[body].state != State::Disabled {
            self.for_each_collider(body, |world, collider| world.broad.unsettle(collider));
        }
    }

    /// Whether a dynamic body has a joint that only the solver can answer for: one to another dynamic
    /// body, or one with a motor or end stops.
    pub(crate) fn is_tethered(&self, body: u32) -> bool {
        let dynamic = |body: u32| self.bodies.nodes[body].is_dynamic();
        let tethers = |joint: &JointData| match joint.kind {
            _ if dynamic(joint.other(body)) => true,
            JointKind::Revolute(Revolute { limits, motor, .. })
            | JointKind::Prismatic(Prismatic { limits, motor, .. })
            | JointKind::PinSlot(PinSlot { limits, motor, .. })
            | JointKind::Wheel(Wheel { limits, motor, .. }) => limits.is_some() || motor.is_some(),
            _ => false,
        };
        self.joints.len() > 0
            && dynamic(body)
            && self.bodies.data[body].joints.iter().any(|&joint| tethers(&self.joints[joint]))
    }

    /// Visits the directions in which joints to unyielding bodies keep a dynamic body from moving.
    pub(crate) fn for_each_fixed_row(&self, body: u32, mut visit: impl FnMut(Twist)) {
        if !self.bodies.nodes[body].is_dynamic() {
            return;
        }
        for &index in &self.bodies.data[body].joints {
            let (joint, view) = (&self.joints[index], Joint { world: self, index });
            if !matches!(self.bodies.nodes[joint.other(body)].state, State::Still | State::Driven) {
                continue;
            }
            let anchors = view.anchors();
            // A slot pushes where the pin is.
            let slides = matches!(joint.kind, JointKind::Prismatic(_) | JointKind::PinSlot(_) | JointKind::Wheel(_));
            let arm = anchors[usize::from(slides || joint.bodies[1] == body)] - self.bodies.poses[body].position;
            let along = |direction: Vec2| Twist::new(direction, arm.perp_dot(direction));
            let (turning, across) = (Twist::new(Vec2::ZERO, 1.0), along(view.axis().perp()));
            let taut = |distance: Distance| {
                distance.is_rod()
                    || distance.limits.is_some_and(|limits| view.length() > limits[1] - self.settings.slop)
            };
            let rows: &[Twist] = match joint.kind {
                JointKind::Weld(Weld { spring: None, linear_spring: None }) => {
                    &[turning, along(Vec2::X), along(Vec2::Y)]
                }
                // An impact cannot see a limit coming, and would throw the body past it.
                JointKind::Revolute(Revolute { limits: Some(_), .. })
                | JointKind::Prismatic(Prismatic { limits: Some(_), .. }) => &[turning, along(Vec2::X), along(Vec2::Y)],
                JointKind::Revolute(_) | JointKind::Weld(Weld { linear_spring: None, .. }) => {
                    &[along(Vec2::X), along(Vec2::Y)]
                }
                JointKind::Prismatic(_) => &[turning, across],
                JointKind::PinSlot(_) | JointKind::Wheel(_) => &[across],
                JointKind::Distance(distance) if taut(distance) => {
                    &[along((anchors[1] - anchors[0]).normalize_or_zero())]
                }
                _ => &[],
            };
            rows.iter().copied().for_each(&mut visit);
        }
    }
}
