//! Joints. Box2D's body B lists the joint, and its body A is `to`.

use fulcrum_scene::{
    AngularMotor, DistanceJoint, DragJoint, EntityDef, FrictionJoint, GearJoint, Joint, JointKind, LinearMotor,
    MotorJoint, PulleyJoint, RevoluteJoint, SlidingJoint, Spring, WeldJoint, WheelJoint,
};
use glam::Vec2;

use super::json::{Item, Object, Result};
use super::{ids, properties};

/// A joint and the index of the body that is to list it.
type Owned = (usize, Joint);

pub(super) fn read_all(world: &mut Object, bodies: &mut [EntityDef], rate: f32) -> Result<()> {
    // Gears count the other joints by position, the dropped ones too.
    let mut joints: Vec<Option<Owned>> = Vec::new();
    let mut gears = Vec::new();
    for item in world.list("joint")? {
        if item.is_null() {
            joints.push(None);
            continue;
        }
        let mut object = item.object()?;
        match object.text("type")?.unwrap_or_default().to_lowercase().as_str() {
            "gear" => gears.push(object),
            kind => joints.push(object.read(|object| joint(object, kind, bodies, rate))?),
        }
    }
    let names: Vec<_> =
        joints.iter().map(|joint| joint.as_ref().and_then(|(_, joint)| joint.name.as_deref())).collect();
    let ids = ids("joint", &names);
    for (slot, id) in joints.iter_mut().zip(&ids) {
        if let Some((_, joint)) = slot {
            joint.id = joint.name.take_if(|name| name == id);
        }
    }
    let gears = gears.into_iter().map(|object| object.read(|object| gear(object, &mut joints, &ids)));
    let gears = gears.collect::<Result<Vec<_>>>()?;
    for (owner, joint) in joints.into_iter().chain(gears).flatten() {
        bodies[owner].joints.push(joint);
    }
    Ok(())
}

fn index(object: &mut Object, key: &'static str, count: usize) -> Result<Option<usize>> {
    let index = object.optional(key, Item::integer)?.unwrap_or(0);
    Ok(usize::try_from(index).ok().filter(|&index| index < count))
}

/// The keys that joints of all kinds have.
fn common(object: &mut Object) -> Result<Joint> {
    let mut joint = Joint::default();
    joint.name = object.text("name")?;
    joint.collide_connected = object.flag("collideConnected", false)?;
    joint.properties = properties(object)?;
    Ok(joint)
}

fn gear(object: &mut Object, joints: &mut [Option<Owned>], ids: &[String]) -> Result<Option<Owned>> {
    object.ignore(&["bodyA", "bodyB"]);
    let mut coupled = |key| {
        let turns_or_slides = |&index: &usize| matches!(&joints[index], Some((_, joint)) if matches!(joint.kind, JointKind::Revolute(_) | JointKind::Prismatic(_)));
        Ok(index(object, key, joints.len())?.filter(turns_or_slides))
    };
    let pair = coupled("joint1")?.zip(coupled("joint2")?).filter(|(first, second)| first != second);
    let Some((first, second)) = pair else {
        return object.drop_with("dropped a gear that does not couple two revolute or prismatic joints");
    };
    let mut gear = GearJoint::default();
    gear.ratio = object.number("ratio")?;
    if gear.ratio == 0.0 {
        return object.drop_with("dropped a gear whose ratio is zero");
    }
    gear.joints = [ids[first].clone(), ids[second].clone()];
    let mut owner = 0;
    for index in [first, second] {
        if let Some((body, joint)) = &mut joints[index] {
            (owner, joint.id) = (*body, Some(ids[index].clone()));
        }
    }
    let mut joint = common(object)?;
    joint.kind = JointKind::Gear(gear);
    Ok(Some((owner, joint)))
}

fn joint(object: &mut Object, kind: &str, bodies: &[EntityDef], rate: f32) -> Result<Option<Owned>> {
    let (Some(a), Some(b)) = (index(object, "bodyA", bodies.len())?, index(object, "bodyB", bodies.len())?) else {
        return object.drop_with(format_args!("dropped a {kind} joint to a body that the file does not have"));
    };
    if a == b {
        return object.drop_with(format_args!("dropped a {kind} joint from a body to itself"));
    }
    let mut joint = common(object)?;
    joint.to = bodies[a].id.clone();
    joint.anchor = object.vector("anchorB")?;
    joint.to_anchor = Some(object.vector("anchorA")?);
    let reference = object.degrees("refAngle")?;
    joint.reference_angle = matches!(kind, "revolute" | "prismatic" | "weld").then_some(reference);
    joint.kind = match kind {
        "revolute" => revolute(object, bodies[b].transform.angle - bodies[a].transform.angle - reference)?,
        "prismatic" => prismatic(object)?,
        "wheel" => wheel(object)?,
        "distance" | "rope" => distance(object, kind == "rope")?,
        "weld" => {
            let mut weld = WeldJoint::default();
            weld.spring = spring(object, "frequency", "dampingRatio")?;
            JointKind::Weld(weld)
        }
        "friction" => {
            let mut friction = FrictionJoint::default();
            (friction.max_force, friction.max_torque) = (object.amount("maxForce")?, object.amount("maxTorque")?);
            JointKind::Friction(friction)
        }
        "motor" => motor(object, &mut joint, reference, rate)?,
        "pulley" => pulley(object)?,
        "mouse" => mouse(object, &mut joint, &bodies[b])?,
        _ => return object.drop_with(format_args!("dropped a joint of the unknown type `{kind}`")),
    };
    Ok(Some((b, joint)))
}

/// Box2D takes a frequency of zero for no spring.
fn spring(object: &mut Object, frequency: &'static str, damping: &'static str) -> Result<Option<Spring>> {
    Ok(Some(Spring::new(object.amount(frequency)?, object.amount(damping)?)).filter(|spring| spring.hertz > 0.0))
}

fn limits(object: &mut Object) -> Result<Option<[f32; 2]>> {
    let (lower, upper) = (object.number("lowerLimit")?, object.number("upperLimit")?);
    let enabled = object.flag("enableLimit", false)?;
    if enabled && lower > upper {
        object.item.warn("a joint's lower limit is above its upper, so they were swapped");
    }
    Ok(enabled.then_some([lower.min(upper), lower.max(upper)]))
}

fn turning(object: &mut Object) -> Result<Option<AngularMotor>> {
    let motor = AngularMotor::new(object.degrees("motorSpeed")?, object.amount("maxMotorTorque")?);
    Ok(object.flag("enableMotor", false)?.then_some(motor))
}

fn axis(object: &mut Object) -> Result<[f32; 2]> {
    let item = object.take("localAxisA").or(object.take("localAxis1"));
    let axis = item.map(Item::vector).transpose()?.filter(|&axis| axis != [0.0; 2]);
    axis.ok_or_else(|| item.unwrap_or(object.item).error("the joint needs a direction in `localAxisA`"))
}

/// `angle` is the joint's at the start, in degrees.
fn revolute(object: &mut Object, angle: f32) -> Result<JointKind> {
    object.ignore(&["jointSpeed"]);
    // Box2D's bodies count whole turns, and here a joint starts within half a turn of zero.
    let turns = 360.0 * (angle / 360.0).round();
    let mut hinge = RevoluteJoint::default();
    hinge.limits = limits(object)?.map(|limits| limits.map(|limit| super::degrees(limit) - turns));
    hinge.motor = turning(object)?;
    Ok(JointKind::Revolute(hinge))
}

fn prismatic(object: &mut Object) -> Result<JointKind> {
    let mut slider = SlidingJoint::default();
    slider.axis = axis(object)?;
    slider.limits = limits(object)?;
    let motor = LinearMotor::new(object.number("motorSpeed")?, object.amount("maxMotorForce")?);
    slider.motor = object.flag("enableMotor", false)?.then_some(motor);
    Ok(JointKind::Prismatic(slider))
}

fn wheel(object: &mut Object) -> Result<JointKind> {
    let mut wheel = WheelJoint::default();
    wheel.axis = axis(object)?;
    wheel.limits = limits(object)?;
    wheel.motor = turning(object)?;
    wheel.spring = spring(object, "springFrequency", "springDampingRatio")?;
    Ok(JointKind::Wheel(wheel))
}

fn distance(object: &mut Object, is_rope: bool) -> Result<JointKind> {
    let mut distance = DistanceJoint::default();
    if is_rope {
        distance.limits = Some([0.0, object.amount("maxLength")?]);
    } else {
        distance.length = Some(object.amount("length")?);
        distance.spring = spring(object, "frequency", "dampingRatio")?;
    }
    Ok(JointKind::Distance(distance))
}

fn motor(object: &mut Object, joint: &mut Joint, angle: f32, rate: f32) -> Result<JointKind> {
    let mut motor = MotorJoint::default();
    // Before R.U.B.E. 1.7 the offset was stored as an anchor. It acts between the bodies' origins.
    motor.offset = object.optional("linearOffset", Item::vector)?.or(joint.to_anchor).unwrap_or_default();
    (joint.anchor, joint.to_anchor, joint.reference_angle) = ([0.0; 2], Some([0.0; 2]), Some(0.0));
    motor.angle = angle;
    (motor.max_force, motor.max_torque) = (object.amount("maxForce")?, object.amount("maxTorque")?);
    // Box2D's factor is the share of the error that one step corrects.
    motor.response = object.amount("correctionFactor")? * rate;
    Ok(JointKind::Motor(motor))
}

fn pulley(object: &mut Object) -> Result<JointKind> {
    let mut pulley = PulleyJoint::default();
    (pulley.to_ground, pulley.ground) = (object.vector("groundAnchorA")?, object.vector("groundAnchorB")?);
    pulley.ratio = object.amount("ratio")?;
    if pulley.ratio == 0.0 {
        return Err(object.item.error("a pulley needs a `ratio` of more than zero"));
    }
    pulley.length = Some(object.amount("lengthA")? + pulley.ratio * object.amount("lengthB")?);
    Ok(JointKind::Pulley(pulley))
}

fn mouse(object: &mut Object, joint: &mut Joint, body: &EntityDef) -> Result<JointKind> {
    // Its anchor alone is stored as a world point.
    let arm = Vec2::from(joint.anchor) - Vec2::from(body.transform.position);
    joint.anchor = (Vec2::from_angle(-body.transform.angle.to_radians()).rotate(arm) + 0.0).into();
    joint.to_anchor = None;
    let mut drag = DragJoint::default();
    drag.target = Some(object.vector("target")?);
    drag.max_force = Some(object.amount("maxForce")?);
    drag.spring = spring(object, "frequency", "dampingRatio")?;
    Ok(JointKind::Drag(drag))
}
