//! Joints, to and from their records.

use glam::Vec2;

use super::records::{Feature, Freedom, JointKind as Kind};
use super::{Loaded, at, check_slots, ensure, generations_of, records, taken, unit};
use crate::base::arena::JointId;
use crate::base::each::Each;
use crate::base::error::{Error, Result, bounded, finite, finite_vector, non_negative};
use crate::model::Model;
use crate::model::body::NOBODY;
use crate::model::joint::{
    Distance, Drag, Friction, Gear, Ignore, JointData, JointKind, Motor, MotorJoint, Mounting, PinSlot, Prismatic,
    Pulley, Revolute, Spring, Weld, Wheel,
};
use crate::world::World;

fn save_spring(spring: Option<Spring>) -> Feature {
    spring.map(|Spring { hertz, damping_ratio }| [hertz, damping_ratio])
}

fn load_spring(spring: Feature) -> Option<Spring> {
    spring.map(|[hertz, damping_ratio]| Spring { hertz, damping_ratio })
}

fn load_motor(motor: Feature) -> Option<Motor> {
    motor.map(|[speed, max_effort]| Motor { speed, max_effort })
}

fn save_kind(kind: JointKind, constant: f32) -> Kind {
    let freedom = |limits, motor: Option<Motor>, spring, rest| Freedom {
        limits,
        motor: motor.map(|Motor { speed, max_effort }| [speed, max_effort]),
        spring: save_spring(spring),
        rest,
    };
    macro_rules! kinds {
        ($($free:ident),*; $($others:tt)*) => {
            match kind {
                $(JointKind::$free($free { limits, motor, spring, rest }) => Kind::$free(freedom(limits, motor, spring, rest)),)*
                $($others)*
            }
        };
    }
    // Lengths that a description leaves open are filled in when the joint is made.
    kinds! {
        Revolute, Prismatic, PinSlot, Wheel;
        JointKind::Distance(Distance { length, limits, motor, spring }) => {
            Kind::Distance(freedom(limits, motor, spring, length.unwrap_or(0.0)))
        }
        JointKind::Weld(Weld { spring, linear_spring }) => {
            Kind::Weld { spring: save_spring(spring), linear_spring: save_spring(linear_spring) }
        }
        JointKind::MotorJoint(MotorJoint { offset, angle, max_force, max_torque, response }) => {
            Kind::Motor { offset: offset.into(), angle, max_force, max_torque, response }
        }
        JointKind::Friction(Friction { max_force, max_torque }) => Kind::Friction { max_force, max_torque },
        JointKind::Drag(Drag { target, max_force, spring }) => {
            Kind::Drag { target: target.into(), max_force, spring: save_spring(spring) }
        }
        JointKind::Pulley(Pulley { grounds, ratio, length }) => {
            Kind::Pulley { grounds: grounds.each(Into::into), ratio, length: length.unwrap_or(0.0) }
        }
        JointKind::Gear(Gear { joints, ratio }) => Kind::Gear { joints: joints.each(JointId::to_bits), ratio, constant },
        JointKind::Ignore(Ignore {}) => Kind::Ignore,
    }
}

fn load_kind(kind: Kind) -> JointKind {
    macro_rules! free {
        ($name:ident, $freedom:ident) => {{
            let Freedom { limits, motor, spring, rest } = $freedom;
            $name { limits, motor: load_motor(motor), spring: load_spring(spring), rest }.into()
        }};
    }
    match kind {
        Kind::Revolute(freedom) => free!(Revolute, freedom),
        Kind::Prismatic(freedom) => free!(Prismatic, freedom),
        Kind::PinSlot(freedom) => free!(PinSlot, freedom),
        Kind::Wheel(freedom) => free!(Wheel, freedom),
        Kind::Distance(Freedom { limits, motor, spring, rest }) => {
            Distance { length: Some(rest), limits, motor: load_motor(motor), spring: load_spring(spring) }.into()
        }
        Kind::Weld { spring, linear_spring } => {
            Weld { spring: load_spring(spring), linear_spring: load_spring(linear_spring) }.into()
        }
        Kind::Motor { offset, angle, max_force, max_torque, response } => {
            MotorJoint { offset: offset.into(), angle, max_force, max_torque, response }.into()
        }
        Kind::Friction { max_force, max_torque } => Friction { max_force, max_torque }.into(),
        Kind::Drag { target, max_force, spring } => {
            Drag { target: target.into(), max_force, spring: load_spring(spring) }.into()
        }
        Kind::Pulley { grounds, ratio, length } => {
            Pulley { grounds: grounds.each(Vec2::from), ratio, length: Some(length) }.into()
        }
        Kind::Gear { joints, ratio, .. } => Gear { joints: joints.each(JointId::from_bits), ratio }.into(),
        Kind::Ignore => Ignore {}.into(),
    }
}

pub(super) fn save(world: &World, joint: u32) -> records::Joint {
    let JointData {
        bodies,
        kind,
        mounting: Mounting { anchors, axis, reference_angle },
        collide_connected,
        break_force,
        break_torque,
        user_data,
        stuck,
        constant,
        enabled: _,
        idle: _,
    } = world.model.joints[joint];
    records::Joint {
        bodies,
        kind: save_kind(kind, constant),
        anchors: anchors.each(Into::into),
        axis: axis.into(),
        reference_angle,
        angle: world.graph.joint_state(joint).angle,
        collide_connected,
        stuck,
        break_force,
        break_torque,
        user_data,
    }
}

fn load(record: &records::Joint) -> Result<JointData> {
    let kind = load_kind(record.kind);
    kind.check()?;
    finite("angle", record.angle)?;
    let [a, b] = record.anchors.each(|anchor| finite_vector("anchor", anchor.into()));
    Ok(JointData {
        bodies: record.bodies,
        kind,
        mounting: Mounting {
            anchors: [a?, b?],
            axis: unit("axis", record.axis)?,
            reference_angle: bounded("reference angle", record.reference_angle)?,
        },
        collide_connected: record.collide_connected,
        break_force: non_negative("break force", record.break_force)?,
        break_torque: non_negative("break torque", record.break_torque)?,
        user_data: record.user_data,
        enabled: true,
        idle: false,
        stuck: record.stuck,
        constant: if let Kind::Gear { constant, .. } = record.kind { finite("a gear's sum", constant)? } else { 0.0 },
    })
}

/// Checks a lock that is about to be listed.
fn check_lock(model: &Model, joint: u32) -> Result<()> {
    let traits = |it: &JointData| (it.kind, it.mounting.axis, it.break_force, it.break_torque, it.enabled, it.stuck);
    let data = &model.joints[joint];
    let is_lock = data.axes().any() && traits(data) == traits(&JointData::lock(data.bodies[1], data.axes()));
    ensure(is_lock && model.lock_of(data.bodies[1]).is_none(), "it is not a lock, or its body has another")
}

const VACANT: records::Joint = records::Joint {
    bodies: [NOBODY; 2],
    kind: Kind::Weld { spring: None, linear_spring: None },
    anchors: [[0.0; 2]; 2],
    axis: [1.0, 0.0],
    reference_angle: 0.0,
    angle: 0.0,
    collide_connected: false,
    stuck: false,
    break_force: 0.0,
    break_torque: 0.0,
    user_data: 0,
};

impl records::World {
    pub(super) fn add_joints(&self, world: &mut World) -> Loaded {
        for (slot, index) in self.joints.iter().zip(0..) {
            let record = slot.content.as_deref().unwrap_or(&VACANT);
            world.model.joints.insert(load(record).map_err(at("joint", index))?);
            world.graph.add_joint(index, record.angle);
        }
        world.model.joints.set_generations(generations_of("joint", 0, &self.joints)?);
        check_slots("joint", &self.joints, 0, self.joints_off.iter().copied())?;
        self.joints_off.iter().for_each(|&joint| world.model.joints[joint].enabled = false);

        let mut listed = vec![[false; 2]; self.joints.len()];
        for (body, record) in taken(&self.bodies, 1) {
            for &joint in &record.joints {
                let side =
                    world.model.joints.get(joint).and_then(|data| data.bodies.iter().position(|&end| end == body));
                let side = side.filter(|&side| !std::mem::replace(&mut listed[joint as usize][side], true));
                let fault = Error::Unsupported("it lists a joint that is not its own, or lists one twice");
                let side = side.ok_or(fault).map_err(at("body", body))?;
                if world.model.joints[joint].is_lock() {
                    check_lock(&world.model, joint).map_err(at("joint", joint))?;
                    world.model.list_joint(joint, 0);
                    listed[joint as usize][0] = true;
                }
                world.model.list_joint(joint, side);
            }
        }
        for index in world.model.joints.indices() {
            ensure(listed[index as usize] == [true; 2], "two different bodies must list it")
                .map_err(at("joint", index))?;
        }
        for index in world.model.joints.indices() {
            if let JointData { kind: JointKind::Gear(gear), bodies, .. } = world.model.joints[index] {
                world.graph.checked_gear_sum(&world.model, &gear, bodies).map_err(at("joint", index))?;
            }
        }
        Ok(())
    }
}
