//! Bodies.

use fulcrum2d::{
    Aabb, Accuracy, BodyId, BodyType, ColliderId, Contact, JointId, MassProperties, Placement, Remains, TailDrag, Vec2,
};

use crate::types::Shape;
use crate::types::defs::{BodyDef, ColliderDef, CutDef};
use crate::wire::Def;

calls! {
    CALLS;
    body [read world, body: BodyId => body] {
        /// Whether it is still in its world.
        fn f2d_body_exists() -> bool { world.body(body).is_ok() }
    }
    body [read world, body: BodyId => world.body(body)?] {
        /// A definition that would make another like it, where it is now.
        fn f2d_body_def() -> BodyDef { BodyDef::of(body) }
        /// What moves it.
        fn f2d_body_body_type() -> BodyType { body.body_type() }
        /// Where its origin is.
        fn f2d_body_position() -> Vec2 { body.position() }
        /// In radians, from x toward y, within half a turn of zero.
        fn f2d_body_angle() -> f32 { body.angle() }
        /// The cosine and the sine of its angle.
        fn f2d_body_rotation() -> Vec2 { body.rotation() }
        /// Its position and its angle.
        fn f2d_body_pose() -> Placement { body.pose() }
        /// Where it was, some share of the way through the last step.
        fn f2d_body_interpolated_pose(share: f32) -> Placement { body.interpolated_pose(share)? }
        /// The box around its colliders, if it has any.
        fn f2d_body_bounds() -> Option<Aabb> { body.bounds() }
        /// Of its center of mass, in units/s.
        fn f2d_body_velocity() -> Vec2 { body.velocity() }
        /// Of the part of it that is at a world point.
        fn f2d_body_velocity_at(point: Vec2) -> Vec2 { body.velocity_at(point) }
        /// In rad/s.
        fn f2d_body_spin() -> f32 { body.spin() }
        /// In kg. It is zero unless it is dynamic.
        fn f2d_body_mass() -> f32 { body.mass() }
        /// About its center of mass, in kg·units².
        fn f2d_body_inertia() -> f32 { body.inertia() }
        /// In the world.
        fn f2d_body_center_of_mass() -> Vec2 { body.center_of_mass() }
        /// In its own frame.
        fn f2d_body_local_center_of_mass() -> Vec2 { body.local_center_of_mass() }
        /// What replaces the mass of its colliders.
        fn f2d_body_mass_override() -> Option<MassProperties> { body.mass_override() }
        /// Takes a point from its frame to the world.
        fn f2d_body_world_point(local: Vec2) -> Vec2 { body.world_point(local) }
        /// Takes a point from the world to its frame.
        fn f2d_body_local_point(point: Vec2) -> Vec2 { body.local_point(point) }
        /// Turns a vector from its frame to the world.
        fn f2d_body_world_vector(local: Vec2) -> Vec2 { body.world_vector(local) }
        /// Turns a vector from the world to its frame.
        fn f2d_body_local_vector(vector: Vec2) -> Vec2 { body.local_vector(vector) }
        /// Whether it moves in the next step.
        fn f2d_body_is_awake() -> bool { body.is_awake() }
        /// A disabled body neither moves nor collides.
        fn f2d_body_is_enabled() -> bool { body.is_enabled() }
        /// Whether it may fall asleep.
        fn f2d_body_can_sleep() -> bool { body.can_sleep() }
        /// Whether it is kept from turning.
        fn f2d_body_has_fixed_rotation() -> bool { body.has_fixed_rotation() }
        /// Whether it is kept from moving along x.
        fn f2d_body_has_fixed_x() -> bool { body.has_fixed_x() }
        /// Whether it is kept from moving along y.
        fn f2d_body_has_fixed_y() -> bool { body.has_fixed_y() }
        /// Whether it is swept along its whole path.
        fn f2d_body_is_continuous() -> bool { body.is_continuous() }
        /// Its top speed, in units/s.
        fn f2d_body_max_speed() -> Option<f32> { body.max_speed() }
        /// In 1/s.
        fn f2d_body_linear_damping() -> f32 { body.linear_damping() }
        /// In 1/s.
        fn f2d_body_angular_damping() -> f32 { body.angular_damping() }
        /// What gravity is multiplied by for it.
        fn f2d_body_gravity_scale() -> f32 { body.gravity_scale() }
        /// What turns it into its flight.
        fn f2d_body_tail_drag() -> Option<TailDrag> { body.tail_drag() }
        /// The least number of substeps that it asks for.
        fn f2d_body_least_substeps() -> Option<u32> { body.least_substeps() }
        /// The number that it gets.
        fn f2d_body_substeps() -> u32 { body.substeps() }
        /// How it was solved in the last step.
        fn f2d_body_accuracy() -> Accuracy { body.accuracy() }
        /// What has been applied to it for the next step, in kg·units/s².
        fn f2d_body_force() -> Vec2 { body.force() }
        /// The same, in kg·units²/s².
        fn f2d_body_torque() -> f32 { body.torque() }
        /// The world point that it is being turned about.
        fn f2d_body_pivot() -> Option<Vec2> { body.pivot() }
        /// The share of its area that is in water.
        fn f2d_body_submerged() -> f32 { body.submerged() }
        /// The value that you gave it.
        fn f2d_body_user_data() -> u64 { body.user_data() }
        /// Its colliders.
        fn f2d_body_colliders() -> Vec<ColliderId> { body.colliders().map(|it| it.id()).collect() }
        /// Its joints.
        fn f2d_body_joints() -> Vec<JointId> { body.joints().map(|it| it.id()).collect() }
        /// What it touches now. In each contact, `a` is its own collider.
        fn f2d_body_contacts() -> Vec<Contact> { body.contacts().collect() }
    }
    body [write world, body: BodyId => body] {
        /// Removes it, with its colliders and its joints.
        fn f2d_body_remove() { world.remove_body(body)? }
        /// Gives it a collider.
        fn f2d_body_create_collider(shape: Shape, def: Def<ColliderDef>) -> ColliderId {
            world.create_collider(body, def.0.to_engine(fulcrum2d::Shape::clone(&shape)))?
        }
        /// Carves, fills, slices or shatters it, and gives what is left unless that changes nothing.
        fn f2d_body_cut(cut: Def<CutDef>) -> Option<Remains> { world.cut(body, &cut.0.to_engine()?)? }
    }
    body [write world, body: BodyId => world.body_mut(body)?] {
        /// Changes what moves it.
        fn f2d_body_set_body_type(body_type: BodyType) { body.set_body_type(body_type) }
        /// Puts it somewhere at once, through anything in between.
        fn f2d_body_teleport(position: Vec2, angle: f32) { body.teleport(position, angle)? }
        /// Teleports it, and keeps its angle.
        fn f2d_body_set_position(position: Vec2) { body.teleport(position, body.get().angle())? }
        /// Turns it at once, about its origin.
        fn f2d_body_set_angle(angle: f32) { body.teleport(body.get().position(), angle)? }
        /// Changes its velocity.
        fn f2d_body_set_velocity(velocity: Vec2) { body.set_velocity(velocity)? }
        /// Changes its spin.
        fn f2d_body_set_spin(spin: f32) { body.set_spin(spin)? }
        /// Replaces the mass of its colliders, or goes back to that.
        fn f2d_body_set_mass_override(mass: Option<MassProperties>) { body.set_mass(mass)? }
        /// Enables or disables it.
        fn f2d_body_set_enabled(enabled: bool) { body.set_enabled(enabled) }
        /// Lets it sleep, or keeps it awake.
        fn f2d_body_set_can_sleep(can_sleep: bool) { body.set_can_sleep(can_sleep) }
        /// Keeps it from turning, or lets it.
        fn f2d_body_set_fixed_rotation(fixed: bool) { body.set_fixed_rotation(fixed) }
        /// Keeps it from moving along x, or lets it.
        fn f2d_body_set_fixed_x(fixed: bool) { body.set_fixed_x(fixed) }
        /// Keeps it from moving along y, or lets it.
        fn f2d_body_set_fixed_y(fixed: bool) { body.set_fixed_y(fixed) }
        /// Has it swept along its path, or not.
        fn f2d_body_set_continuous(continuous: bool) { body.set_continuous(continuous) }
        /// Changes its top speed.
        fn f2d_body_set_max_speed(speed: Option<f32>) { body.set_max_speed(speed)? }
        /// Changes the rate at which it loses velocity.
        fn f2d_body_set_linear_damping(damping: f32) { body.set_linear_damping(damping)? }
        /// Changes the rate at which it loses spin.
        fn f2d_body_set_angular_damping(damping: f32) { body.set_angular_damping(damping)? }
        /// Changes what gravity is multiplied by for it.
        fn f2d_body_set_gravity_scale(scale: f32) { body.set_gravity_scale(scale)? }
        /// Changes the drag on its tail.
        fn f2d_body_set_tail_drag(drag: Option<TailDrag>) { body.set_tail_drag(drag)? }
        /// Changes the least number of substeps that it asks for.
        fn f2d_body_set_least_substeps(substeps: Option<u32>) { body.set_substeps(substeps)? }
        /// Changes the value that you gave it.
        fn f2d_body_set_user_data(user_data: u64) { body.set_user_data(user_data) }
        /// Wakes it, and all that it touches.
        fn f2d_body_wake() { body.wake() }
        /// Puts it to sleep, with all that it touches.
        fn f2d_body_sleep() { body.sleep() }
        /// Pushes its center of mass throughout the next step, in kg·units/s².
        fn f2d_body_apply_force(force: Vec2) { body.apply_force(force)? }
        /// The same at a world point.
        fn f2d_body_apply_force_at(force: Vec2, point: Vec2) { body.apply_force_at(force, point)? }
        /// The same as `apply_force`, but it leaves a sleeper alone and keeps nothing awake.
        fn f2d_body_apply_force_without_waking(force: Vec2) { body.without_waking().apply_force(force)? }
        /// Turns it throughout the next step, in kg·units²/s².
        fn f2d_body_apply_torque(torque: f32) { body.apply_torque(torque)? }
        /// Takes back the forces and torques since the last step.
        fn f2d_body_clear_forces() { body.clear_forces() }
        /// Strikes its center of mass, in kg·units/s.
        fn f2d_body_apply_impulse(impulse: Vec2) { body.apply_impulse(impulse)? }
        /// The same at a world point.
        fn f2d_body_apply_impulse_at(impulse: Vec2, point: Vec2) { body.apply_impulse_at(impulse, point)? }
        /// In kg·units²/s.
        fn f2d_body_apply_angular_impulse(impulse: f32) { body.apply_angular_impulse(impulse)? }
        /// Points its x axis at a target and sends it that way, in units/s. The aim ignores gravity.
        fn f2d_body_launch(target: Vec2, speed: f32) { body.launch(target, speed)? }
        /// Brings a static or kinematic body somewhere by the end of the next step. It pushes and carries things on its way.
        fn f2d_body_move_to(position: Vec2, angle: f32) { body.move_to(position, angle)? }
        /// Turns such a body about a world point during the next step, along its arc, by some radians.
        fn f2d_body_turn_about(point: Vec2, angle: f32) { body.turn_about(point, angle)? }
        /// Keeps it turning about a world point, in rad/s.
        fn f2d_body_spin_about(point: Vec2, rate: f32) { body.spin_about(point, rate)? }
    }
}
