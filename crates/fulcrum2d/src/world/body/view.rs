//! Reading a body.

use glam::Vec2;

use crate::base::arena::BodyId;
use crate::base::error::{Result, require};
use crate::base::math::{Aabb, Pose, angle_of};
use crate::base::placement::Placement;
use crate::base::twist::Twist;
use crate::geometry::shape::MassProperties;
use crate::graph::Contact;
use crate::model::body::{Accuracy, BodyData, BodyDef, BodyType, State, Steady, TailDrag};
use crate::stages::areas::submersion;
use crate::world::{Collider, Joint, World};

/// A body, for reading. See [`World::body`].
#[derive(Clone, Copy, Debug)]
pub struct Body<'w> {
    pub(crate) world: &'w World,
    pub(crate) index: u32,
}

impl<'w> Body<'w> {
    fn data(self) -> &'w BodyData {
        &self.world.model.bodies.data[self.index]
    }

    fn frame(self) -> Pose {
        Pose { position: self.position(), rotation: self.rotation() }
    }

    /// The velocity of the center, which for a pivoting body is the pivot.
    fn twist(self) -> Twist {
        self.world.model.bodies.velocities[self.index]
    }

    /// Its handle.
    pub fn id(self) -> BodyId {
        self.world.model.bodies.id(self.index)
    }

    /// What moves it.
    pub fn body_type(self) -> BodyType {
        self.data().kind
    }

    /// Where its origin is.
    #[inline]
    pub fn position(self) -> Vec2 {
        self.world.model.bodies.position(self.index)
    }

    /// Its angle in radians, from -π to π.
    pub fn angle(self) -> f32 {
        angle_of(self.rotation())
    }

    /// Its origin and its angle.
    pub fn pose(self) -> Placement {
        Placement::new(self.position(), self.angle())
    }

    /// Its pose at a share of the way through the last step, from 0 to 1, for drawing between steps.
    ///
    /// A body that turned about a point goes along its arc, however far it turned. One that has been teleported, or has
    /// fallen asleep, is where it is now.
    pub fn interpolated_pose(self, share: f32) -> Result<Placement> {
        require((0.0..=1.0).contains(&share), "the share of a step", "from 0 to 1", share)?;
        let frame = self.world.model.bodies.frame_at(self.index, share);
        Ok(Placement::new(frame.position, angle_of(frame.rotation)))
    }

    /// The tight bounds of the colliders that are switched on, if it has any.
    pub fn bounds(self) -> Option<Aabb> {
        self.colliders().filter(|collider| collider.is_enabled()).map(Collider::bounds).reduce(Aabb::union)
    }

    /// Its angle as `(cos, sin)`.
    pub fn rotation(self) -> Vec2 {
        self.world.model.bodies.poses[self.index].rotation
    }

    /// The velocity of its center of mass, in units/s.
    pub fn velocity(self) -> Vec2 {
        self.velocity_at(self.center_of_mass())
    }

    /// The velocity of the part of it that is at a world point, in units/s.
    pub fn velocity_at(self, point: impl Into<Vec2>) -> Vec2 {
        self.twist().at(point.into() - self.world.model.bodies.poses[self.index].position)
    }

    /// Its angular velocity, in rad/s.
    pub fn spin(self) -> f32 {
        self.twist().angular
    }

    /// Its mass in kg; zero unless it is dynamic. A dynamic body with nothing to weigh has 1 kg.
    pub fn mass(self) -> f32 {
        self.data().mass.mass
    }

    /// Its rotational inertia about its center of mass, in kg·units²; zero unless it is dynamic.
    pub fn inertia(self) -> f32 {
        self.data().mass.inertia
    }

    /// Its center of mass in the world. That of a static or kinematic body is its origin.
    pub fn center_of_mass(self) -> Vec2 {
        self.world.model.bodies.center_of_mass(self.index)
    }

    /// Its center of mass in its own frame.
    pub fn local_center_of_mass(self) -> Vec2 {
        self.data().mass.center
    }

    /// Takes a point from its frame to the world.
    pub fn world_point(self, local: impl Into<Vec2>) -> Vec2 {
        self.frame().apply(local.into())
    }

    /// Takes a point from the world to its frame.
    pub fn local_point(self, world: impl Into<Vec2>) -> Vec2 {
        self.frame().unapply(world.into())
    }

    /// Takes a direction from its frame to the world.
    pub fn world_vector(self, local: impl Into<Vec2>) -> Vec2 {
        self.rotation().rotate(local.into())
    }

    /// Takes a direction from the world to its frame.
    pub fn local_vector(self, world: impl Into<Vec2>) -> Vec2 {
        crate::base::wide::Vector::unrotate(self.rotation(), world.into())
    }

    /// Whether steps move it: a dynamic body that is not asleep, or another that has a velocity.
    pub fn is_awake(self) -> bool {
        match self.world.model.bodies.status[self.index].state {
            State::Disabled | State::Asleep => false,
            State::Still | State::Driven => !self.twist().is_zero(),
            State::Awake => true,
        }
    }

    /// Whether it takes part in steps and queries.
    pub fn is_enabled(self) -> bool {
        self.world.model.bodies.status[self.index].state != State::Disabled
    }

    /// How closely its joints and the contacts that bear it were solved, in the last step in which it was awake.
    pub fn accuracy(self) -> Accuracy {
        self.world.model.bodies.status[self.index].accuracy
    }

    /// Whether it may sleep.
    pub fn can_sleep(self) -> bool {
        self.data().can_sleep
    }

    /// Whether it is kept from turning.
    pub fn has_fixed_rotation(self) -> bool {
        self.data().fixed_rotation
    }

    /// Whether it is kept from moving along the world's x axis.
    pub fn has_fixed_x(self) -> bool {
        self.world.model.fixed_axes(self.index).x
    }

    /// Whether it is kept from moving along the world's y axis.
    pub fn has_fixed_y(self) -> bool {
        self.world.model.fixed_axes(self.index).y
    }

    /// Its top speed in units/s, if it has one.
    pub fn max_speed(self) -> Option<f32> {
        self.world.model.bodies.max_speeds.get(self.index)
    }

    /// The mass that it was given in place of its colliders', if any.
    pub fn mass_override(self) -> Option<MassProperties> {
        self.data().mass_override
    }

    /// The sum of the forces applied for the next step, in kg·units/s².
    pub fn force(self) -> Vec2 {
        self.world.model.bodies.loads[self.index].linear
    }

    /// The same for torques about its center of mass, in kg·units²/s².
    pub fn torque(self) -> f32 {
        self.world.model.bodies.loads[self.index].angular
    }

    /// The world point that it was told to [keep turning about](crate::BodyMut::spin_about), if any.
    pub fn pivot(self) -> Option<Vec2> {
        if let Steady::Pivot { point, .. } = self.data().drive.as_ref()?.steady { Some(point) } else { None }
    }

    /// The least number of substeps that it asks for, if it does.
    pub fn least_substeps(self) -> Option<u32> {
        Some(self.data().substeps).filter(|&substeps| substeps > 0)
    }

    /// Whether its collisions are found along its whole path.
    pub fn is_continuous(self) -> bool {
        self.data().continuous
    }

    /// The rate at which it loses velocity, in 1/s.
    pub fn linear_damping(self) -> f32 {
        self.world.model.bodies.inertias[self.index].linear_damping
    }

    /// The rate at which it loses spin, in 1/s.
    pub fn angular_damping(self) -> f32 {
        self.world.model.bodies.inertias[self.index].angular_damping
    }

    /// What gravity is multiplied by for it.
    pub fn gravity_scale(self) -> f32 {
        self.world.model.bodies.loads[self.index].gravity_scale()
    }

    /// Its tail drag, if it has any.
    pub fn tail_drag(self) -> Option<TailDrag> {
        self.world.model.bodies.tails.get(self.index)
    }

    /// The number of substeps that its island takes now; the world's, unless it is dynamic.
    pub fn substeps(self) -> u32 {
        self.world.graph.links().substeps_of(&self.world.model, self.index)
    }

    /// The value that you gave it.
    pub fn user_data(self) -> u64 {
        self.data().user_data
    }

    /// A description that would make this body again, as it is now. That leaves out its colliders and joints, and any
    /// turning about a point.
    pub fn def(self) -> BodyDef {
        let &BodyData { kind, fixed_rotation, can_sleep, continuous, user_data, mass_override, .. } = self.data();
        BodyDef {
            body_type: kind,
            position: self.position(),
            angle: self.angle(),
            velocity: self.velocity(),
            spin: self.spin(),
            linear_damping: self.linear_damping(),
            angular_damping: self.angular_damping(),
            gravity_scale: self.gravity_scale(),
            fixed_rotation,
            fixed_x: self.has_fixed_x(),
            fixed_y: self.has_fixed_y(),
            max_speed: self.max_speed(),
            awake: self.world.model.bodies.status[self.index].state != State::Asleep,
            can_sleep,
            enabled: self.is_enabled(),
            continuous,
            substeps: self.least_substeps(),
            mass: mass_override,
            tail_drag: self.tail_drag(),
            user_data,
        }
    }

    /// Its colliders, oldest first. One that is switched off comes last, and counts as new when it is switched on.
    pub fn colliders(self) -> impl Iterator<Item = Collider<'w>> {
        self.world.model.bodies.all_colliders_of(self.index).map(move |index| Collider { world: self.world, index })
    }

    /// Its joints, oldest first, and last those that hold nothing now.
    pub fn joints(self) -> impl Iterator<Item = Joint<'w>> {
        let model = &self.world.model;
        model
            .bodies
            .all_joints_of(self.index)
            .filter(|&joint| !model.joints[joint].is_lock())
            .map(move |index| Joint { world: self.world, index })
    }

    /// The share of its area that is in [water](crate::Water) now, from 0 to 1.
    pub fn submerged(self) -> f32 {
        submersion(self.world.view(), self.index).0
    }

    /// What it touches now. In each contact, `a` is its own collider.
    pub fn contacts(self) -> impl Iterator<Item = Contact> + 'w {
        self.world
            .graph
            .links()
            .edges_of(&self.world.model, self.index)
            .filter_map(move |(pair, side)| self.world.graph.contact_of(&self.world.model, pair, side))
    }
}
