//! Joints, as the nearest that Box2D 2.3 has.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use fulcrum2d::{BodyId, Distance, Gear, Joint, JointId, JointKind, Motor, Spring};
use glam::Vec2;
use serde_json::{Value, json};

use super::{Writer, merge, vector};

impl Writer<'_> {
    /// All the joints, with the gears last, as b2dJson needs them.
    pub(super) fn joints(&mut self) -> Vec<Value> {
        let mut listed = Vec::new();
        for entity in self.scene.entities() {
            for (index, def) in entity.def().joints.iter().enumerate() {
                match entity.joint_id(index).and_then(|id| self.world.joint(id).ok()) {
                    Some(_) if !def.enabled => self.lose(&entity.name(), [(true, "disabled joints")]),
                    Some(live) => listed.push((entity.name(), def, live)),
                    None => self.lose(&entity.name(), [(true, "joints of disabled parts")]),
                }
            }
        }
        listed.sort_by_key(|(_, _, live)| matches!(live.kind(), JointKind::Gear(_)));

        let mut joints = Vec::new();
        let mut places = BTreeMap::new();
        for (owner, def, live) in listed {
            self.lose(&owner, [(def.break_force.or(def.break_torque).is_some(), "a joint's breaking")]);
            let [a, b] = [live.body_a(), live.body_b()].map(|body| self.index_of(body));
            let mut common = json!({"bodyA": a, "bodyB": b, "collideConnected": def.collide_connected});
            if let Some(name) = def.name.as_deref().or(def.id.as_deref()) {
                common["name"] = name.into();
            }
            self.properties(&mut common, &def.properties, &owner);
            places.insert(live.id(), joints.len());
            let made = match live.kind() {
                JointKind::Gear(gear) => Vec::from_iter(self.gear(gear, &places)),
                _ => self.joint(live, &owner, self.reference_angle(live, [a, b])),
            };
            joints.extend(made.into_iter().map(|settings| {
                let mut joint = common.clone();
                merge(&mut joint, settings);
                joint
            }));
        }
        joints
    }

    /// A joint to the world holds a static body that is no entity's; one is added for each place.
    fn index_of(&mut self, id: BodyId) -> usize {
        if let Some(&index) = self.indices.get(&id) {
            return index;
        }
        let (position, angle) = self.world.body(id).map_or((Vec2::ZERO, 0.0), |body| (body.position(), body.angle()));
        let post = json!({"name": "world", "type": 0, "position": self.length_vector(position), "angle": angle});
        if self.bodies.last() != Some(&post) {
            self.bodies.push(post);
        }
        self.bodies.len() - 1
    }

    /// Box2D subtracts the angles as they are written, so whole turns must cancel.
    fn reference_angle(&self, joint: Joint, bodies: [usize; 2]) -> f32 {
        let [a, b] = bodies.map(|body| self.bodies[body]["angle"].as_f64().unwrap_or(0.0) as f32);
        joint.reference_angle() + TAU * ((b - a - joint.reference_angle() - joint.angle()) / TAU).round()
    }

    fn gear(&self, gear: Gear, places: &BTreeMap<JointId, usize>) -> Option<Value> {
        let side = |id| {
            let joint = self.world.joint(id).ok()?;
            let unit = if matches!(joint.kind(), JointKind::Prismatic(_)) { self.scale } else { 1.0 };
            Some((places.get(&id)?, self.indices.get(&joint.body_b())?, unit))
        };
        let ((first, a, first_unit), (second, b, second_unit)) = (side(gear.joints[0])?, side(gear.joints[1])?);
        let ratio = gear.ratio * first_unit / second_unit;
        Some(json!({"type": "gear", "joint1": first, "joint2": second, "bodyA": a, "bodyB": b, "ratio": ratio}))
    }

    /// The one or two joints that stand for one.
    fn joint(&mut self, joint: Joint, owner: &str, reference: f32) -> Vec<Value> {
        let (meter, area) = (self.scale, self.scale * self.scale);
        let [mut a, b] = joint.local_anchors().map(|anchor| anchor * meter);
        let axis = joint.local_axis();
        let parts = match joint.kind() {
            JointKind::Revolute(hinge) => {
                self.lose(owner, [(hinge.spring.is_some(), "a hinge's spring")]);
                let own = json!({"type": "revolute", "refAngle": reference});
                vec![own, limits(hinge.limits, 1.0), motor(hinge.motor, 1.0, "maxMotorTorque", area)]
            }
            JointKind::Prismatic(slider) => {
                self.lose(owner, [(slider.spring.is_some(), "a slider's spring")]);
                let own = json!({"type": "prismatic", "refAngle": reference, "localAxisA": vector(axis)});
                vec![own, limits(slider.limits, meter), motor(slider.motor, meter, "maxMotorForce", meter)]
            }
            JointKind::Wheel(wheel) => {
                self.lose(owner, [(wheel.limits.is_some(), "a wheel's limits")]);
                a += axis * wheel.rest * meter;
                vec![suspension(axis, wheel.spring), motor(wheel.motor, 1.0, "maxMotorTorque", area)]
            }
            JointKind::PinSlot(pin) => {
                self.lose(owner, [(pin.limits.is_some() || pin.motor.is_some(), "a slot's limits and motor")]);
                a += axis * pin.rest * meter;
                vec![suspension(axis, pin.spring)]
            }
            JointKind::Distance(distance) => return self.distance(distance, [a, b], owner),
            JointKind::Weld(weld) => {
                self.lose(owner, [(weld.linear_spring.is_some(), "a weld's linear spring")]);
                vec![json!({"type": "weld", "refAngle": reference}), spring(weld.spring)]
            }
            JointKind::Friction(friction) => {
                vec![json!({"type": "friction"}), strength(friction.max_force * meter, friction.max_torque * area)]
            }
            JointKind::MotorJoint(motor) => {
                // Box2D's acts between the bodies' origins. Old readers take the offset from `anchorA`.
                let angle = reference + motor.angle;
                let offset = vector(a + motor.offset * meter - Vec2::from_angle(angle).rotate(b));
                let factor = (motor.response / self.scene.world_settings().rate).min(1.0);
                let mut own = json!({
                    "type": "motor", "linearOffset": offset, "anchorA": offset, "refAngle": angle, "correctionFactor": factor,
                });
                merge(&mut own, strength(motor.max_force * meter, motor.max_torque * area));
                return vec![own];
            }
            JointKind::Pulley(pulley) => {
                let own_side = joint.anchors()[1].distance(pulley.grounds[1]);
                vec![json!({
                    "type": "pulley",
                    "groundAnchorA": self.length_vector(pulley.grounds[0]),
                    "groundAnchorB": self.length_vector(pulley.grounds[1]),
                    "lengthA": (pulley.length.unwrap_or(0.0) - pulley.ratio * own_side) * meter,
                    "lengthB": own_side * meter,
                    "ratio": pulley.ratio,
                })]
            }
            JointKind::Drag(drag) => {
                let mass = self.world.body(joint.body_b()).map_or(1.0, |body| body.mass());
                // Box2D's has no rigid form; half the step rate is as stiff as it can be.
                let stiffest = (self.scene.world_settings().rate / 2.0, 1.0);
                let (hertz, damping) = drag.spring.map_or(stiffest, |spring| (spring.hertz, spring.damping_ratio));
                return vec![json!({
                    "type": "mouse",
                    "target": self.length_vector(drag.target),
                    "anchorB": self.length_vector(joint.anchors()[1]),
                    "maxForce": drag.max_force.map_or(1000.0 * mass, |force| force * meter),
                    "frequency": hertz,
                    "dampingRatio": damping,
                })];
            }
            _ => {
                self.lose(owner, [(true, "joints of this kind")]);
                return Vec::new();
            }
        };
        vec![anchored([a, b], parts)]
    }

    fn distance(&mut self, joint: Distance, anchors: [Vec2; 2], owner: &str) -> Vec<Value> {
        let has_least = joint.limits.is_some_and(|[least, _]| least > 0.0);
        self.lose(owner, [(has_least || joint.motor.is_some(), "a distance joint's motor and least length")]);
        let rod = (joint.spring.is_some() || joint.limits.is_none()).then(|| {
            vec![json!({"type": "distance", "length": joint.length.unwrap_or(0.0) * self.scale}), spring(joint.spring)]
        });
        let rope = joint.limits.map(|[_, most]| vec![json!({"type": "rope", "maxLength": most * self.scale})]);
        rod.into_iter().chain(rope).map(|parts| anchored(anchors, parts)).collect()
    }
}

fn anchored([a, b]: [Vec2; 2], parts: Vec<Value>) -> Value {
    let mut joint = json!({"anchorA": vector(a), "anchorB": vector(b)});
    parts.into_iter().for_each(|part| merge(&mut joint, part));
    joint
}

fn limits(limits: Option<[f32; 2]>, unit: f32) -> Value {
    let [lower, upper] = limits.unwrap_or_default();
    json!({"enableLimit": limits.is_some(), "lowerLimit": lower * unit, "upperLimit": upper * unit})
}

fn motor(motor: Option<Motor>, speed_unit: f32, effort_key: &str, effort_unit: f32) -> Value {
    let (speed, effort) = motor.map_or((0.0, 0.0), |motor| (motor.speed, motor.max_effort));
    json!({"enableMotor": motor.is_some(), "motorSpeed": speed * speed_unit, effort_key: effort * effort_unit})
}

fn tuning(spring: Option<Spring>) -> (f32, f32) {
    spring.map_or((0.0, 0.0), |spring| (spring.hertz, spring.damping_ratio))
}

fn spring(spring: Option<Spring>) -> Value {
    let (hertz, damping) = tuning(spring);
    json!({"frequency": hertz, "dampingRatio": damping})
}

fn suspension(axis: Vec2, spring: Option<Spring>) -> Value {
    let (hertz, damping) = tuning(spring);
    json!({"type": "wheel", "localAxisA": vector(axis), "springFrequency": hertz, "springDampingRatio": damping})
}

fn strength(force: f32, torque: f32) -> Value {
    json!({"maxForce": force, "maxTorque": torque})
}
