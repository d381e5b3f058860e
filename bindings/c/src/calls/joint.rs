//! Joints.

use fulcrum2d::{JointId, Vec2};

use crate::types::joint::JointDef;
use crate::wire::Def;

calls! {
    CALLS;
    joint [read world, joint: JointId => joint] {
        /// Whether it has neither broken nor been removed.
        fn f2d_joint_exists() -> bool { world.joint(joint).is_ok() }
    }
    joint [read world, joint: JointId => world.joint(joint)?] {
        /// Its settings, with its anchors and axis in its bodies' frames.
        fn f2d_joint_def() -> JointDef { JointDef::of(joint) }
        /// Where it holds its first body, in the world.
        fn f2d_joint_world_anchor_a() -> Vec2 { joint.anchors()[0] }
        /// Where it holds its second.
        fn f2d_joint_world_anchor_b() -> Vec2 { joint.anchors()[1] }
        /// The way that it slides, in the world.
        fn f2d_joint_world_axis() -> Vec2 { joint.axis() }
        /// The second body's angle less the first's and the reference angle, in radians. Whole turns count.
        fn f2d_joint_angle() -> f32 { joint.angle() }
        /// How far the second anchor is from the first, along the axis.
        fn f2d_joint_translation() -> f32 { joint.translation() }
        /// The distance between its anchors.
        fn f2d_joint_distance() -> f32 { joint.length() }
        /// How fast its angle changes, in rad/s.
        fn f2d_joint_spin() -> f32 { joint.spin() }
        /// How fast its travel or its length changes, in units/s.
        fn f2d_joint_speed() -> f32 { joint.speed() }
        /// Its mean force on the second body over the last step, in kg·units/s².
        fn f2d_joint_force() -> Vec2 { joint.force() }
        /// Its mean torque on that body, in kg·units²/s².
        fn f2d_joint_torque() -> f32 { joint.torque() }
        /// The force or torque that its motor spent.
        fn f2d_joint_motor_effort() -> f32 { joint.motor_effort() }
        /// How far it is from holding, in units.
        fn f2d_joint_linear_error() -> f32 { joint.linear_error() }
        /// The same in radians.
        fn f2d_joint_angular_error() -> f32 { joint.angular_error() }
        /// Whether a sticky collider made it.
        fn f2d_joint_is_stuck() -> bool { joint.is_stuck() }
        /// The value that you gave it.
        fn f2d_joint_user_data() -> u64 { joint.user_data() }
    }
    joint [write world, joint: JointId => joint] {
        /// Removes it, and wakes its bodies.
        fn f2d_joint_remove() { world.remove_joint(joint)? }
        /// Changes any of its settings but its kind and its bodies. If they differ, its bodies wake.
        fn f2d_joint_set_def(def: Def<JointDef>) {
            let def = def.0.to_engine()?;
            if def != world.joint(joint)?.def() {
                world.edit_joint(joint, |_| def)?;
            }
        }
    }
}
