//! Creating, changing and reading joints.

mod readings;

use glam::Vec2;

use crate::base::arena::{BodyId, JointId};
use crate::base::error::{Error, Result};
use crate::model::joint::{Given, JointData, JointDef, JointKind};
use crate::world::World;

/// A joint, for reading. See [`World::joint`]; to change one, [`World::tune_joint`].
#[derive(Clone, Copy, Debug)]
pub struct Joint<'w> {
    pub(crate) world: &'w World,
    pub(crate) index: u32,
}

impl<'w> Joint<'w> {
    fn data(self) -> &'w JointData {
        &self.world.model.joints[self.index]
    }

    /// Its handle.
    pub fn id(self) -> JointId {
        JointId(self.world.model.joints.handle(self.index))
    }

    /// Its first body.
    pub fn body_a(self) -> BodyId {
        self.world.model.bodies.id(self.data().bodies[0])
    }

    /// Its second body.
    pub fn body_b(self) -> BodyId {
        self.world.model.bodies.id(self.data().bodies[1])
    }

    /// Its kind and settings.
    pub fn kind(self) -> JointKind {
        self.data().kind
    }

    /// Where the first and the second body's anchors are in the world.
    pub fn anchors(self) -> [Vec2; 2] {
        self.world.model.joint_anchors(self.index)
    }

    /// Where the first and the second body's anchors are in those bodies' own frames.
    pub fn local_anchors(self) -> [Vec2; 2] {
        self.data().mounting.anchors
    }

    /// The direction along which it slides, if it does, in the first body's frame.
    pub fn local_axis(self) -> Vec2 {
        self.data().mounting.axis
    }

    /// The second body's angle less the first's at which its angle is zero, in radians.
    pub fn reference_angle(self) -> f32 {
        self.data().mounting.reference_angle
    }

    /// The world direction along which it slides, if it does.
    pub fn axis(self) -> Vec2 {
        self.world.model.joint_axis(self.index)
    }

    /// The second body's angle relative to the first, less the reference angle, in radians.
    /// Whole turns count.
    pub fn angle(self) -> f32 {
        self.world.graph.joint_angle(&self.world.model, self.index)
    }

    /// How far the second anchor is from the first along the axis.
    pub fn translation(self) -> f32 {
        self.world.model.joint_translation(self.index)
    }

    /// The distance between the anchors.
    pub fn length(self) -> f32 {
        let [a, b] = self.anchors();
        a.distance(b)
    }

    /// Its mean force on the second body over the last step, in kg·units/s².
    pub fn force(self) -> Vec2 {
        self.world.graph.joint_state(self.index).load.linear
    }

    /// Its mean torque on the second body, about that body's anchor, in kg·units²/s².
    pub fn torque(self) -> f32 {
        self.world.graph.joint_state(self.index).load.angular
    }

    /// Whether it is switched on.
    pub fn is_enabled(self) -> bool {
        self.data().enabled
    }

    /// Whether it lets its bodies collide.
    pub fn collides_connected(self) -> bool {
        self.data().collide_connected
    }

    /// Whether a [sticky](crate::Sticky) collider made it.
    pub fn is_stuck(self) -> bool {
        self.data().stuck
    }

    /// The force that breaks it, if any does, in kg·units/s².
    pub fn break_force(self) -> Option<f32> {
        Some(self.data().break_force).filter(|&force| force < f32::MAX)
    }

    /// The torque that breaks it, if any does, in kg·units²/s².
    pub fn break_torque(self) -> Option<f32> {
        Some(self.data().break_torque).filter(|&torque| torque < f32::MAX)
    }

    /// The value that you gave it.
    pub fn user_data(self) -> u64 {
        self.data().user_data
    }

    /// A description that would make this joint again.
    pub fn def(self) -> JointDef {
        let data = self.data();
        JointDef {
            bodies: [self.body_a(), self.body_b()],
            kind: data.kind,
            anchors: Given::Local(data.mounting.anchors),
            axis: Given::Local(data.mounting.axis),
            reference_angle: Some(data.mounting.reference_angle),
            collide_connected: data.collide_connected,
            break_force: data.break_force,
            break_torque: data.break_torque,
            enabled: data.enabled,
            user_data: data.user_data,
        }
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
        let joint = self.edit().create_joint(&def)?;
        Ok(JointId(self.model.joints.handle(joint)))
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        let joint = self.model.resolve_joint(id)?;
        self.edit().destroy_joint(joint);
        Ok(())
    }

    /// Reads a joint.
    pub fn joint(&self, id: JointId) -> Result<Joint<'_>> {
        Ok(Joint { world: self, index: self.model.resolve_joint(id)? })
    }

    /// Every joint.
    pub fn joints(&self) -> impl Iterator<Item = Joint<'_>> {
        self.model
            .joints
            .indices()
            .filter(|&index| !self.model.joints[index].is_lock())
            .map(|index| Joint { world: self, index })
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

    /// Changes anything about a joint but its bodies and which kind it is, or switches it on or off, and wakes its bodies.
    pub fn edit_joint(&mut self, id: JointId, edit: impl FnOnce(JointDef) -> JointDef) -> Result<()> {
        let def = edit(self.joint(id)?.def());
        self.edit().redefine_joint(id.0.index, &def)
    }
}
