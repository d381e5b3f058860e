//! A step's events, in terms of entities.

use fulcrum2d::{BodyId, ColliderId, Hit, JointBroken, Remains, Stuck, Touch};

use super::Physics;
use crate::Entity;

/// Something that happened between two things during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The first of the two: the sensor, or the body that stuck. `None` for the world, and for a
    /// body that was made through the engine.
    pub a: Option<Party>,
    /// The second of the two.
    pub b: Option<Party>,
}

/// One side of an [`Event`]. Its entities may have been removed since.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Party {
    /// The entity that lists the collider. For a joint, it is the same as `body`.
    pub entity: Entity,
    /// The entity of the body: that one, or one above it.
    pub body: Entity,
}

/// What an [`Event`] reports. Points and directions are in the physics root's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// Two solid colliders began to touch.
    ContactBegin,
    /// An impact.
    Hit(Hit),
    /// `a` stuck to `b`.
    Stuck(Stuck),
    /// A joint broke. If an entity lists it, that is on `b`.
    JointBroken(JointBroken),
    /// Two solid colliders ceased to touch.
    ContactEnd,
    /// `b` entered the sensor `a`.
    SensorEnter,
    /// `b` left the sensor `a`.
    SensorExit,
    /// `a` was about to leave the range of ±1e9, and its body was disabled. There is no `b`.
    Runaway,
    /// `a` fell asleep. There is no `b`.
    Sleep,
    /// `a` was cut or broke, and `b` came off it. There is one for each piece, or one with no `b` if nothing came off.
    Cut,
}

impl Physics {
    pub fn entity_of_body(&self, id: BodyId) -> Option<Entity> {
        let entity = Entity::from_bits(self.world.body(id).ok()?.user_data());
        (self.built(entity)?.body == Some(id)).then_some(entity)
    }

    pub fn entity_of_collider(&self, id: ColliderId) -> Option<Entity> {
        Some(Entity::from_bits(self.world.collider(id).ok()?.user_data())).filter(|entity| entity.serial != 0)
    }

    pub fn party(&self, body: BodyId, collider: Option<ColliderId>) -> Option<Party> {
        let departed = &self.ties.departed;
        let body =
            self.entity_of_body(body).or_else(|| departed.iter().find_map(|gone| gone.bodies.get(&body).copied()))?;
        let lister = |id| {
            self.entity_of_collider(id).or_else(|| departed.iter().find_map(|gone| gone.colliders.get(&id).copied()))
        };
        Some(Party { entity: collider.and_then(lister).unwrap_or(body), body })
    }

    pub fn events(&self) -> impl Iterator<Item = Event> {
        let all = self.world.events();
        let touch = move |kind| {
            move |touch: &Touch| Event {
                kind,
                a: self.party(touch.body_a, Some(touch.a)),
                b: self.party(touch.body_b, Some(touch.b)),
            }
        };
        let struck = move |hit: &Hit| [self.party(hit.body_a, Some(hit.a)), self.party(hit.body_b, Some(hit.b))];
        let hit = move |hit: &Hit| {
            let [a, b] = struck(hit);
            Event { kind: EventKind::Hit(*hit), a, b }
        };
        let stuck = move |stuck: &Stuck| {
            let [a, b] = struck(&stuck.hit);
            let (a, b) = if stuck.body == stuck.hit.body_a { (a, b) } else { (b, a) };
            Event { kind: EventKind::Stuck(*stuck), a, b }
        };
        let broken = move |joint: &JointBroken| Event {
            kind: EventKind::JointBroken(*joint),
            a: self.party(joint.body_a, None),
            b: self.party(joint.body_b, None),
        };
        let alone = move |kind| move |&body: &BodyId| Event { kind, a: self.party(body, None), b: None };
        let cut = move |remains: &Remains| {
            let (a, mut pieces) = (self.party(remains.body, None), Vec::new());
            pieces.extend(remains.pieces.iter().filter_map(|piece| self.party(piece.body, None)).map(Some));
            pieces.resize(pieces.len().max(1), None);
            pieces.into_iter().map(move |b| Event { kind: EventKind::Cut, a, b })
        };
        (all.contacts_begun().iter().map(touch(EventKind::ContactBegin)))
            .chain(all.hits().iter().map(hit))
            .chain(all.stuck().iter().map(stuck))
            .chain(all.joints_broken().iter().map(broken))
            .chain(all.contacts_ended().iter().map(touch(EventKind::ContactEnd)))
            .chain(all.sensors_entered().iter().map(touch(EventKind::SensorEnter)))
            .chain(all.sensors_exited().iter().map(touch(EventKind::SensorExit)))
            .chain(all.runaways().iter().map(alone(EventKind::Runaway)))
            .chain(all.fell_asleep().iter().map(alone(EventKind::Sleep)))
            .chain(all.cuts().iter().flat_map(cut))
    }
}
