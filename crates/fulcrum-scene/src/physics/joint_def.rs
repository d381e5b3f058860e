//! A joint of the file, as the engine describes it.
//!
//! The entity that lists the joint is the engine's second body, so that the joint measures its
//! motion against the other's. Axes and lengths are in the other's frame, and so follow its scale.
//! Angles are mirrored when the listing entity is, so a mirrored copy moves as a mirror image.

use fulcrum2d::{
    BodyId, BodyType, Distance, Drag, Friction, Gear, Ignore, JointDef, JointId, MotorJoint, PinSlot, Prismatic,
    Pulley, Revolute, Weld, Wheel, World,
};
use glam::{Affine2, Vec2};

use crate::error::{Result, Within, finite, not_negative, positive, radians, refuse, vector};
use crate::{AngularMotor, GearJoint, Joint, JointKind, LinearMotor, Spring};

/// One of the two things that a joint connects, as it stands now.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    /// The body that carries the entity, or a static one for the world.
    pub body: BodyId,
    /// From the entity's frame to the body's, with scale and mirror.
    pub frame: Affine2,
    /// The entity's angle in the body's frame, in radians: zero if the body is its own.
    pub angle: f32,
}

impl End {
    /// The sign that a mirror gives to angles.
    fn sense(&self) -> f32 {
        self.frame.matrix2.determinant().signum()
    }
}

/// A joint that exists already, and that a gear may couple.
#[derive(Clone, Copy, Debug)]
pub(super) struct Coupled {
    id: JointId,
    /// The engine's angle or travel for one of the file's. `None` for a kind that gears do not couple.
    unit: Option<f32>,
}

impl Coupled {
    /// `joint` was made as `id`, between these ends.
    pub fn new(id: JointId, joint: &Joint, this: &End, other: &End) -> Self {
        let unit = match &joint.kind {
            JointKind::Revolute(_) => Some(this.sense()),
            JointKind::Prismatic(slider) => Some(stretch(other, slider.axis.into())),
            JointKind::PinSlot(_)
            | JointKind::Wheel(_)
            | JointKind::Distance(_)
            | JointKind::Weld(_)
            | JointKind::Motor(_)
            | JointKind::Friction(_)
            | JointKind::Drag(_)
            | JointKind::Pulley(_)
            | JointKind::Gear(_)
            | JointKind::Ignore(_) => None,
        };
        Self { id, unit }
    }
}

/// Checks a joint that `this` lists, and describes it. `find` gives the joint of an id or says
/// why there is none; so make gears after all other joints. Errors lie within the joint's kind.
pub(super) fn joint_def(
    world: &World,
    joint: &Joint,
    this: &End,
    other: &End,
    find: impl FnMut(&str) -> Result<Coupled>,
) -> Result<JointDef> {
    let def = match &joint.kind {
        JointKind::Gear(gear) => gear_def(world, joint, gear, find),
        _ => Mount::new(world, this, other).and_then(|mount| mount.def(joint)),
    };
    let def = def.map(|def| def.collide_connected(joint.collide_connected).enabled(joint.enabled));
    def.and_then(|def| with_strength(def, joint)).within(joint.kind.key())
}

fn with_strength(mut def: JointDef, joint: &Joint) -> Result<JointDef> {
    if let Some(force) = joint.break_force {
        def = def.break_force(not_negative("break_force", force)?);
    }
    if let Some(torque) = joint.break_torque {
        def = def.break_torque(not_negative("break_torque", torque)?);
    }
    Ok(def)
}

fn gear_def(
    world: &World,
    joint: &Joint,
    gear: &GearJoint,
    mut find: impl FnMut(&str) -> Result<Coupled>,
) -> Result<JointDef> {
    let placing = [
        ("to", joint.to.is_some()),
        ("anchor", joint.anchor != [0.0; 2]),
        ("to_anchor", joint.to_anchor.is_some()),
        ("reference_angle", joint.reference_angle.is_some()),
    ];
    if let Some((key, _)) = placing.into_iter().find(|&(_, given)| given) {
        return refuse(key, "does not apply to a gear, which acts on the entities of its `joints`");
    }
    if finite("ratio", gear.ratio)? == 0.0 {
        return refuse("ratio", "must not be zero");
    }
    if gear.joints[0] == gear.joints[1] {
        return refuse("joints", "must be two different joints");
    }
    let mut side = |name: &str| {
        let Coupled { id, unit } = find(name).within("joints")?;
        let Some(unit) = unit else {
            return refuse("joints", format_args!("names `{name}`, which is neither revolute nor prismatic"));
        };
        let coupled = world.joint(id)?;
        let mut bodies = [coupled.body_b(), coupled.body_a()];
        if world.body(bodies[0])?.body_type() != BodyType::Dynamic {
            bodies.reverse();
        }
        Ok((id, unit, bodies))
    };
    let (first, first_unit, [a, _]) = side(&gear.joints[0])?;
    let (second, second_unit, [b, base]) = side(&gear.joints[1])?;
    let kind = Gear::new(first, second, gear.ratio * first_unit / second_unit);
    Ok(JointDef::new(a, if b == a { base } else { b }, kind))
}

/// How much an entity's frame stretches lengths along one of its directions.
fn stretch(end: &End, direction: Vec2) -> f32 {
    end.frame.transform_vector2(direction).length() / direction.length()
}

/// Both ends of a joint.
struct Mount<'a> {
    this: &'a End,
    other: &'a End,
    /// From the frame of this end's body to the physics root's.
    this_pose: Affine2,
    other_pose: Affine2,
}

/// Gives a kind of joint the optional limits, motor and spring that most kinds have.
macro_rules! freedom {
    ($kind:expr, $limits:expr, $motor:expr, $spring:expr) => {{
        let mut kind = $kind;
        kind.limits = $limits;
        if let Some((speed, effort)) = $motor {
            kind = kind.motor(speed, effort);
        }
        kind.spring = spring("spring", $spring)?;
        kind
    }};
}

impl<'a> Mount<'a> {
    fn new(world: &World, this: &'a End, other: &'a End) -> Result<Self> {
        if this.body == other.body {
            return refuse("to", "names an entity of the same body");
        }
        let pose =
            |end: &End| world.body(end.body).map(|body| Affine2::from_angle_translation(body.angle(), body.position()));
        Ok(Self { this, other, this_pose: pose(this)?, other_pose: pose(other)? })
    }

    fn def(&self, joint: &Joint) -> Result<JointDef> {
        let Self { this, other, this_pose, other_pose } = self;
        let anchor = this.frame.transform_point2(vector("anchor", joint.anchor)?);
        let to_anchor = match (joint.to_anchor, &joint.kind) {
            (Some(point), _) => other.frame.transform_point2(vector("to_anchor", point)?),
            (None, JointKind::Distance(_) | JointKind::Pulley(_)) => other.frame.translation,
            (None, _) => {
                // Subtracting first keeps it exact far from the origin.
                let apart = this_pose.translation - other_pose.translation;
                other_pose.matrix2.transpose() * (apart + this_pose.transform_vector2(anchor))
            }
        };
        let mut def = self.kind(joint, this_pose.transform_point2(anchor))?.local_anchors(to_anchor, anchor);
        if let Some(degrees) = joint.reference_angle {
            def = def.reference_angle(self.angle("reference_angle", degrees)? - (this.angle - other.angle));
        }
        Ok(def)
    }

    /// `start` is where the anchor is now, in the physics root's frame.
    fn kind(&self, joint: &Joint, start: Vec2) -> Result<JointDef> {
        let def = |kind: fulcrum2d::JointKind| JointDef::new(self.other.body, self.this.body, kind);
        Ok(match &joint.kind {
            JointKind::Revolute(hinge) => {
                let limits = limits(hinge.limits, |degrees| self.angle("limits", degrees))?;
                let kind = freedom!(Revolute::default(), limits, self.turning(&hinge.motor)?, &hinge.spring);
                def(kind.rest(self.angle("rest", hinge.rest)?).into())
            }
            JointKind::Prismatic(slider) | JointKind::PinSlot(slider) => {
                let (axis, scale) = self.axis(slider.axis)?;
                let (limits, motor) = (lengths(slider.limits, scale)?, pushing(&slider.motor, scale)?);
                let rest = finite("rest", slider.rest)? * scale;
                let kind = match joint.kind {
                    JointKind::PinSlot(_) => {
                        freedom!(PinSlot::default(), limits, motor, &slider.spring).rest(rest).into()
                    }
                    _ => freedom!(Prismatic::default(), limits, motor, &slider.spring).rest(rest).into(),
                };
                def(kind).local_axis(axis)
            }
            JointKind::Wheel(wheel) => {
                let (axis, scale) = self.axis(wheel.axis)?;
                let limits = lengths(wheel.limits, scale)?;
                let kind = freedom!(Wheel::default(), limits, self.turning(&wheel.motor)?, &wheel.spring);
                def(kind.rest(finite("rest", wheel.rest)? * scale).into()).local_axis(axis)
            }
            JointKind::Distance(rod) => {
                if joint.to.is_none() && joint.to_anchor.is_none() {
                    return refuse("to_anchor", "must say where in the world it is fixed, or `to` must name an entity");
                }
                let scale = self.other.frame.matrix2.determinant().abs().sqrt();
                rod.limits.map(|[least, _]| not_negative("limits", least)).transpose()?;
                let (limits, motor) = (lengths(rod.limits, scale)?, pushing(&rod.motor, scale)?);
                let mut kind = freedom!(Distance::default(), limits, motor, &rod.spring);
                kind.length = optional("length", rod.length)?.map(|length| length * scale);
                def(kind.into())
            }
            JointKind::Weld(weld) => {
                let mut kind = Weld::default();
                kind.spring = spring("spring", &weld.spring)?;
                kind.linear_spring = spring("linear_spring", &weld.linear_spring)?;
                def(kind.into())
            }
            JointKind::Motor(motor) => {
                let (force, torque) = strength(motor.max_force, motor.max_torque)?;
                let kind = MotorJoint::new(force, torque)
                    .offset(self.other.frame.transform_vector2(vector("offset", motor.offset)?))
                    .angle(self.angle("angle", motor.angle)?)
                    .response(not_negative("response", motor.response)?);
                def(kind.into())
            }
            JointKind::Friction(friction) => {
                let (force, torque) = strength(friction.max_force, friction.max_torque)?;
                def(Friction::new(force, torque).into())
            }
            JointKind::Drag(drag) => {
                let mut kind = Drag::new(drag.target.map_or(Ok(start), |target| vector("target", target))?);
                kind.max_force = optional("max_force", drag.max_force)?;
                kind.spring = spring("spring", &drag.spring)?;
                def(kind.into())
            }
            JointKind::Pulley(pulley) => {
                let mut kind = Pulley::new(vector("to_ground", pulley.to_ground)?, vector("ground", pulley.ground)?);
                kind.length = optional("length", pulley.length)?;
                def(kind.ratio(positive("ratio", pulley.ratio)?).into())
            }
            JointKind::Ignore(_) if joint.to.is_none() => return refuse("to", "must name the entity to ignore"),
            JointKind::Ignore(_) if joint.collide_connected => {
                return refuse("collide_connected", "cannot be combined with `ignore`; use `enabled: false`");
            }
            JointKind::Ignore(_) => def(Ignore::default().into()),
            JointKind::Gear(_) => unreachable!("a gear has no mount of its own"),
        })
    }

    fn angle(&self, key: &str, degrees: f32) -> Result<f32> {
        Ok(radians(key, degrees)? * self.this.sense())
    }

    /// The axis in the other's body, and the scale of lengths along it.
    fn axis(&self, axis: [f32; 2]) -> Result<(Vec2, f32)> {
        match vector("axis", axis)?.try_normalize() {
            Some(axis) => Ok((self.other.frame.transform_vector2(axis), stretch(self.other, axis))),
            None => refuse("axis", "must be a direction, such as [0, 1]"),
        }
    }

    fn turning(&self, motor: &Option<AngularMotor>) -> Result<Option<(f32, f32)>> {
        let convert = |motor: &AngularMotor| {
            Ok((self.angle("speed", motor.speed)?, not_negative("max_torque", motor.max_torque)?))
        };
        motor.as_ref().map(convert).transpose().within("motor")
    }
}

fn pushing(motor: &Option<LinearMotor>, scale: f32) -> Result<Option<(f32, f32)>> {
    let convert =
        |motor: &LinearMotor| Ok((finite("speed", motor.speed)? * scale, not_negative("max_force", motor.max_force)?));
    motor.as_ref().map(convert).transpose().within("motor")
}

fn limits(limits: Option<[f32; 2]>, convert: impl Fn(f32) -> Result<f32>) -> Result<Option<[f32; 2]>> {
    let Some([low, high]) = limits else { return Ok(None) };
    if low > high {
        return refuse("limits", format_args!("must give the lower one first: [{high}, {low}]"));
    }
    let (a, b) = (convert(low)?, convert(high)?);
    Ok(Some(if a <= b { [a, b] } else { [b, a] }))
}

fn lengths(given: Option<[f32; 2]>, scale: f32) -> Result<Option<[f32; 2]>> {
    limits(given, |length| Ok(finite("limits", length)? * scale))
}

fn spring(key: &str, spring: &Option<Spring>) -> Result<Option<fulcrum2d::Spring>> {
    let Some(spring) = spring else { return Ok(None) };
    let hertz = positive("hertz", spring.hertz).within(key)?;
    let damping_ratio = not_negative("damping_ratio", spring.damping_ratio).within(key)?;
    // The engine makes springs only through a joint's setter.
    Ok(Weld::default().spring(hertz, damping_ratio).spring)
}

fn strength(max_force: f32, max_torque: f32) -> Result<(f32, f32)> {
    Ok((not_negative("max_force", max_force)?, not_negative("max_torque", max_torque)?))
}

fn optional(key: &str, amount: Option<f32>) -> Result<Option<f32>> {
    amount.map(|amount| not_negative(key, amount)).transpose()
}
