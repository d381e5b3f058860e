//! Turns a scene's joints into the engine's.

use fulcrum2d::{BodyDef, BodyId, BodyType, JointDef, Revolute, Weld, World};
use glam::{Affine2, Vec2};

use super::build::Ids;
use super::error::{Result, SceneError, Within, not_negative, positive, radians, refuse, vector};
use super::{Pin, Record};
use crate::text::suggest;
use crate::{Joint, JointKind, RevoluteJoint, Spring, WeldJoint};

/// Adds a joint that the entity at `owner` lists.
pub(super) fn add(world: &mut World, records: &[Record], ids: &Ids, owner: usize, joint: &Joint) -> Result<Vec<Pin>> {
    let mut linker = Linker { world, records, ids, owner };
    match &joint.kind {
        JointKind::Revolute(kind) => linker.revolute(joint, kind),
        JointKind::Weld(kind) => linker.weld(joint, kind),
        _ => Err(SceneError::new("this kind of joint is not supported yet")),
    }
    .within(joint.kind.key())
}

/// A spring's frequency and damping ratio.
fn tuning(spring: &Spring) -> Result<(f32, f32)> {
    Ok((positive("hertz", spring.hertz)?, not_negative("damping_ratio", spring.damping_ratio)?))
}

/// One of the two things that a joint connects.
struct End {
    body: BodyId,
    pose: Affine2,
    scale: Vec2,
    degrees: f32,
}

struct Linker<'a> {
    world: &'a mut World,
    records: &'a [Record],
    ids: &'a Ids<'a>,
    owner: usize,
}

impl Linker<'_> {
    fn revolute(&mut self, link: &Joint, joint: &RevoluteJoint) -> Result<Vec<Pin>> {
        let mut kind = Revolute::default();
        if let Some([low, high]) = joint.limits {
            if low > high {
                return refuse("limits", format_args!("must give the lower one first: [{high}, {low}]"));
            }
            kind = kind.limits(radians("limits", low)?, radians("limits", high)?);
        }
        if let Some(motor) = &joint.motor {
            let speed = radians("speed", motor.speed).within("motor")?;
            kind = kind.motor(speed, not_negative("max_torque", motor.max_torque).within("motor")?);
        }
        self.connect(link, |a, b| JointDef::new(a, b, kind))
    }

    fn weld(&mut self, link: &Joint, joint: &WeldJoint) -> Result<Vec<Pin>> {
        let mut kind = Weld::default();
        if let Some(spring) = &joint.spring {
            let (hertz, damping_ratio) = tuning(spring).within("spring")?;
            kind = kind.spring(hertz, damping_ratio);
        }
        if let Some(spring) = &joint.linear_spring {
            let (hertz, damping_ratio) = tuning(spring).within("linear_spring")?;
            kind = kind.linear_spring(hertz, damping_ratio);
        }
        self.connect(link, |a, b| JointDef::new(a, b, kind))
    }

    /// The owner is the engine's second body, so that the joint measures the owner's
    /// motion against the other's.
    fn connect(&mut self, link: &Joint, def: impl FnOnce(BodyId, BodyId) -> JointDef) -> Result<Vec<Pin>> {
        if self.records[self.owner].body.is_none() {
            return Err(SceneError::new("an entity with a joint needs a `body`"));
        }
        let target = link.to.as_deref().map(|id| self.find(id)).transpose()?;
        let other = self.end(target)?;
        let this = self.end(Some(self.owner))?;

        let anchor = vector("anchor", link.anchor)? * this.scale;
        let to_anchor = match link.to_anchor {
            Some(point) => vector("to_anchor", point)? * other.scale,
            None => {
                let apart = this.pose.translation - other.pose.translation;
                other.pose.matrix2.transpose() * (apart + this.pose.transform_vector2(anchor))
            }
        };
        let reference = link.reference_angle.unwrap_or(this.degrees - other.degrees);
        let mut def = def(other.body, this.body)
            .local_anchors(to_anchor, anchor)
            .reference_angle(radians("reference_angle", reference)?)
            .collide_connected(link.collide_connected);
        if let Some(force) = link.break_force {
            def = def.break_force(not_negative("break_force", force)?);
        }
        if let Some(torque) = link.break_torque {
            def = def.break_torque(not_negative("break_torque", torque)?);
        }
        let joint = self.world.create_joint(def)?;

        let mut pins = vec![Pin { joint, record: self.owner, anchor }];
        pins.extend(target.map(|record| Pin { joint, record, anchor: to_anchor }));
        Ok(pins)
    }

    fn find(&self, id: &str) -> Result<usize> {
        match self.ids.get(id) {
            Some(&index) if index == self.owner => refuse("to", "names the joint's own entity"),
            Some(&index) => Ok(index),
            None => {
                let others = self.ids.iter().filter(|&(_, &index)| index != self.owner);
                let known: Vec<&str> = others.map(|(&id, _)| id).collect();
                refuse("to", format_args!("names `{id}`, which is no entity's id{}", suggest(id, &known)))
            }
        }
    }

    /// The world, and an entity with no body, get a static body that belongs to no one.
    fn end(&mut self, index: Option<usize>) -> Result<End> {
        let record = index.map(|index| &self.records[index]);
        let transform = record.map(|record| record.entity.transform.clone()).unwrap_or_default();
        let body = match record.and_then(|record| record.body) {
            Some(body) => body,
            None => {
                let def = BodyDef::new(BodyType::Static)
                    .position(transform.position)
                    .angle(radians("angle", transform.angle)?)
                    .enabled(record.is_none_or(|record| record.entity.enabled))
                    .user_data(u64::MAX);
                self.world.create_body(def)?
            }
        };
        let pose = record.map_or(Affine2::IDENTITY, |record| record.start);
        let degrees = record.map_or(0.0, |record| record.start_degrees);
        Ok(End { body, pose, scale: transform.scale.into(), degrees })
    }
}
