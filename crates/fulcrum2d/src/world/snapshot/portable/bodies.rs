//! Bodies, to and from their records.

use glam::Vec2;

use super::{ensure, records, unit};
use crate::base::error::{Result, finite, finite_vector, require};
use crate::base::math::Pose;
use crate::base::twist::Twist;
use crate::geometry::shape::MassProperties;
use crate::model::Model;
use crate::model::body::{Bodies, BodyData, BodyDef, BodyType, Drive, Inertia, Once, State, Steady, TailDrag};

pub(super) fn save(bodies: &Bodies, body: u32) -> records::Body {
    let Bodies {
        data,
        status,
        poses,
        velocities,
        loads,
        inertias,
        colliders: _,
        joints: _,
        origins: _,
        tails,
        max_speeds: _,
        idle_colliders: _,
        idle_joints: _,
        previous: _,
        moves: _,
        extents: _,
        anchored_masses: _,

        stale: _,
        driven: _,
        editions: _,
    } = bodies;
    let BodyData {
        kind,
        fixed_rotation,
        can_sleep,
        continuous,
        substeps,
        user_data,

        mass_override,
        ref drive,

        mass: _,
        tally: _,
        placed: _,
    } = data[body];
    let Inertia { linear_damping, angular_damping, inverse_mass: _, inverse_inertia: _ } = inertias[body];
    records::Body {
        body_type: match kind {
            BodyType::Static => records::BodyType::Static,
            BodyType::Kinematic => records::BodyType::Kinematic,
            BodyType::Dynamic => records::BodyType::Dynamic,
        },
        enabled: status[body].state != State::Disabled,
        awake: status[body].state == State::Awake,
        can_sleep,
        fixed_rotation,
        continuous,
        position: bodies.position(body).into(),
        rotation: poses[body].rotation.into(),
        center: poses[body].position.into(),
        local_center: bodies.local_center(body).into(),
        velocity: velocities[body].linear.into(),
        spin: velocities[body].angular,
        force: loads[body].linear.into(),
        torque: loads[body].angular,
        gravity_scale: loads[body].gravity_scale(),
        linear_damping,
        angular_damping,
        substeps: (substeps > 0).then_some(substeps),
        mass: mass_override.map(|MassProperties { mass, center, inertia }| (mass, center.into(), inertia)),
        tail_drag: tails.get(body).map(|TailDrag { tail, coefficient }| (tail.into(), coefficient)),
        drive: drive.as_deref().map(save_drive),
        user_data,
        colliders: bodies.all_colliders_of(body).collect(),
        joints: bodies.all_joints_of(body).collect(),
    }
}

fn save_drive(&Drive { steady, once, angle, place: _ }: &Drive) -> records::Drive {
    let steady = match steady {
        Steady::Free(velocity) => records::Steady::Free(velocity.linear.into(), velocity.angular),
        Steady::Pivot { point, rate } => records::Steady::Pivot(point.into(), rate),
    };
    let once = once.map(|once| match once {
        Once::Turn { point, angle } => records::Once::Turn(point.into(), angle),
        Once::Reach { position, angle } => records::Once::Reach(position.into(), angle),
    });
    records::Drive { steady, once, angle }
}

/// What a step or a sum of calls changes can go past the bounds on input, and need only be finite.
fn twist(what: &'static str, linear: records::Point, angular: f32) -> Result<Twist> {
    Ok(Twist::new(finite_vector(what, linear.into())?, finite(what, angular)?))
}

fn load_drive(record: &records::Drive) -> Result<Box<Drive>> {
    let (records::Steady::Free(linear, angular) | records::Steady::Pivot(linear, angular)) = record.steady;
    let motion = twist("a driven motion", linear, angular)?;
    let steady = match record.steady {
        records::Steady::Free(..) => Steady::Free(motion),
        records::Steady::Pivot(..) => Steady::Pivot { point: motion.linear, rate: motion.angular },
    };
    let load_once = |once| {
        let (records::Once::Turn(point, angle) | records::Once::Reach(point, angle)) = once;
        twist("a driven motion", point, angle).map(|_| match once {
            records::Once::Turn(..) => Once::Turn { point: point.into(), angle },
            records::Once::Reach(..) => Once::Reach { position: point.into(), angle },
        })
    };
    let angle = record.angle;
    require(angle.abs() <= 1e9, "a driven body's angle", "within ±1e9", angle as f32)?;
    Ok(Box::new(Drive { steady, once: record.once.map(load_once).transpose()?, angle, place: None }))
}

fn def_of(record: &records::Body) -> BodyDef {
    let body_type = match record.body_type {
        records::BodyType::Static => BodyType::Static,
        records::BodyType::Kinematic => BodyType::Kinematic,
        records::BodyType::Dynamic => BodyType::Dynamic,
    };
    let def = BodyDef::new(body_type)
        .can_sleep(record.can_sleep)
        .fixed_rotation(record.fixed_rotation)
        .continuous(record.continuous)
        .gravity_scale(record.gravity_scale)
        .linear_damping(record.linear_damping)
        .angular_damping(record.angular_damping)
        .user_data(record.user_data);
    let def = record.substeps.into_iter().fold(def, BodyDef::substeps);
    let mass = record.mass.map(|(mass, center, inertia)| MassProperties::new(mass, center, inertia));
    mass.into_iter().fold(def, BodyDef::mass)
}

/// Fills the next slot, with all of a body that does not hang on its colliders.
pub(super) fn add(bodies: &mut Bodies, record: Option<&records::Body>) -> Result<()> {
    let def = record.map_or_else(BodyDef::default, def_of);
    def.check()?;
    let body = bodies.insert(&def);
    let Some(record) = record else { return Ok(()) };
    if let Some((tail, coefficient)) = record.tail_drag {
        let drag = TailDrag::new(tail, coefficient);
        drag.check()?;
        bodies.tails.set(body, Some(drag));
    }
    let data = &mut bodies.data[body];
    ensure(record.drive.is_none() || data.kind != BodyType::Dynamic, "a dynamic body cannot be driven")?;
    data.drive = record.drive.as_ref().map(load_drive).transpose()?;
    if record.drive.is_some() {
        bodies.unfix(body);
    }
    bodies.velocities[body] = twist("velocity", record.velocity, record.spin)?;
    bodies.loads[body] = twist("force", record.force, record.torque)?.with_gravity_scale(record.gravity_scale);
    Ok(())
}

/// Weighs a body that has its colliders, and puts it exactly where it was.
pub(super) fn set_in_place(model: &mut Model, body: u32, record: &records::Body) -> Result<()> {
    let point = |point: records::Point| finite_vector("position", Vec2::from(point));
    let center = Pose { position: point(record.center)?, rotation: unit("rotation", record.rotation)? };
    model.update_mass(body);
    model.bodies.poses[body] = center;
    model.bodies.origins[body].position = -point(record.local_center)?;
    model.bodies.data[body].placed = (point(record.position)?, center);
    model.update_extent(body);
    Ok(())
}
