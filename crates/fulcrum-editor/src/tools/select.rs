//! Selecting by a click or a box, and dragging what was clicked.

use fulcrum_scene::Entity;
use glam::{Affine2, Vec2};
use rustc_hash::FxHashSet;

use super::transform::{Handle, Transforming};
use super::{Gesture, Hand, Mark, Next, Started, Tone, is_dynamic, start};
use crate::document::Result;
use crate::space::is_out_of_reach;

pub(super) fn press(hand: &mut Hand) -> Started {
    let Hand { ref mut document, list, landmarks, pointer, .. } = *hand;
    let (scene, selection) = (document.scene(), document.selection());
    let hits = landmarks.pick(scene, list, &pointer);
    let behind = hits.iter().position(|&hit| selection.contains(hit)).filter(|_| pointer.alt);
    if document.is_running() {
        document.select(hits.first().copied());
        let held = hits.into_iter().find(|&hit| is_dynamic(document, hit));
        return held.map_or(Ok(None), |entity| start(Pull { entity, to: pointer.at }));
    }
    let Some(&hit) = behind.and_then(|index| hits.get(index + 1)).or(hits.first()) else {
        return start(Marquee { from: pointer.at, to: None });
    };
    if pointer.shift {
        document.set_selection(selection.toggled(hit));
        return Ok(None);
    }
    if pointer.alt || !selection.covers(scene, hit) {
        document.select([hit]);
    }
    start(Carry { hit, from: pointer.at, moving: None })
}

/// A press on an entity: a click selects it alone, and a drag moves the selection.
struct Carry {
    hit: Entity,
    from: Vec2,
    moving: Option<Transforming>,
}

impl Gesture for Carry {
    fn moved(&mut self, hand: &mut Hand) -> Result {
        if self.moving.is_none() && hand.pointer.has_left(self.from) {
            self.moving = Transforming::new(Handle::Move(None), self.from, hand.document);
        }
        self.moving.as_mut().map_or(Ok(()), |moving| moving.moved(hand))
    }

    fn released(&mut self, hand: &mut Hand) -> Result<Next> {
        let Some(moving) = &mut self.moving else {
            hand.document.select([self.hit]);
            return Ok(Next::End);
        };
        moving.released(hand)
    }

    fn preview(&self) -> Option<Affine2> {
        self.moving.as_ref()?.preview()
    }

    fn marks(&self, marks: &mut Vec<Mark>) {
        self.moving.iter().for_each(|moving| moving.marks(marks));
    }
}

/// Selects what lies wholly inside a box.
struct Marquee {
    from: Vec2,
    to: Option<Vec2>,
}

impl Gesture for Marquee {
    fn moved(&mut self, hand: &mut Hand) -> Result {
        if self.to.is_some() || hand.pointer.has_left(self.from) {
            self.to = Some(hand.pointer.at);
        }
        Ok(())
    }

    fn released(&mut self, hand: &mut Hand) -> Result<Next> {
        let (mut inside, mut outside) = (Vec::new(), FxHashSet::default());
        if let Some(to) = self.to {
            let (min, max) = (self.from.min(to), self.from.max(to));
            for (entity, [low, high]) in hand.list.items.iter().filter_map(|item| item.entity.zip(item.corners())) {
                if min.cmple(low).all() && high.cmple(max).all() {
                    inside.push(entity);
                } else {
                    outside.insert(entity);
                }
            }
            inside.retain(|entity| !outside.contains(entity));
            inside.extend(hand.landmarks.within(hand.document.scene(), min, max));
            inside.retain(|&entity| !is_out_of_reach(hand.document.scene(), entity));
        }
        let kept = if hand.pointer.shift { hand.document.selection().clone() } else { Default::default() };
        hand.document.set_selection(kept.with(inside));
        Ok(Next::End)
    }

    fn marks(&self, marks: &mut Vec<Mark>) {
        marks.extend(self.to.map(|to| Mark::Area(self.from, to)));
    }
}

/// Holds a body during play.
struct Pull {
    entity: Entity,
    to: Vec2,
}

impl Gesture for Pull {
    fn moved(&mut self, hand: &mut Hand) -> Result {
        self.to = hand.pointer.at;
        Ok(())
    }

    fn marks(&self, marks: &mut Vec<Mark>) {
        marks.push(Mark::Glyph(self.to, super::Glyph::Ring, Tone::Hot));
    }

    fn pull(&self) -> Option<(Entity, Vec2)> {
        Some((self.entity, self.to))
    }
}
