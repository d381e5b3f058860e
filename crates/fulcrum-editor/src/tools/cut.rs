//! Carving, filling, slicing and shattering with the pointer.

use std::f32::consts::TAU;

use fulcrum2d::{Cut, Shape, Shatter};
use glam::{Affine2, Vec2};

use super::marks::{arc, reading};
use super::{Gesture, Hand, Mark, Next, Tone};
use crate::document::{Refusal, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CutTool {
    #[default]
    Carve,
    Fill,
    Slice,
    Shatter,
}

impl CutTool {
    pub const ALL: [Self; 4] = [Self::Carve, Self::Fill, Self::Slice, Self::Shatter];

    pub fn name(self) -> &'static str {
        ["Carve", "Fill", "Slice", "Shatter"][self as usize]
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Carve => "Drag from the center of the hole to its rim. A click makes one 1 m across.",
            Self::Fill => "Drag from the center to the rim of a disc that overlaps the body it is to join.",
            Self::Slice => "Drag a line right through what is to be parted. With Shift, it follows the pointer.",
            Self::Shatter => "Click a body to break all of it, or drag to the rim of the patch that is to break.",
        }
    }
}

/// A drag that cuts when it ends.
pub struct Stroke {
    tool: CutTool,
    /// From the physics root's frame to the scene's.
    frame: Affine2,
    meter: f32,
    pressed: Vec2,
    /// In the physics root's frame. The last follows the pointer, and there is only one until that has moved.
    points: Vec<Vec2>,
}

impl Stroke {
    pub(super) fn new(tool: CutTool, hand: &Hand) -> Self {
        let (scene, pressed) = (hand.document.scene(), hand.pointer.at);
        let (frame, meter) = (scene.physics_to_world(), scene.units_per_meter());
        Self { tool, frame, meter, pressed, points: vec![frame.inverse().transform_point2(hand.snap.point(pressed))] }
    }

    fn radius(&self) -> Option<f32> {
        let dragged = self.points.last().map(|end| end.distance(self.points[0])).filter(|&radius| radius > 0.0);
        dragged.or((self.tool != CutTool::Shatter).then_some(0.5 * self.meter))
    }

    fn cut(&self) -> fulcrum2d::Result<Cut> {
        let (center, disc) = (self.points[0], || Shape::circle(self.radius().unwrap_or(0.0)));
        Ok(match self.tool {
            CutTool::Carve => Cut::carve(disc()?, center),
            CutTool::Fill => Cut::fill(disc()?, center),
            CutTool::Slice => Cut::slice(self.points.iter().copied()),
            CutTool::Shatter => {
                let shatter = Shatter::default().shards(12).seed(center.x.to_bits().into());
                Cut::shatter(center, self.radius().map_or(shatter, |radius| shatter.radius(radius)))
            }
        })
    }
}

impl Gesture for Stroke {
    fn moved(&mut self, hand: &mut Hand) -> Result {
        let (pointer, is_freehand) = (hand.pointer, hand.pointer.shift && self.tool == CutTool::Slice);
        let last = self.frame.transform_point2(self.points[self.points.len() - 1]);
        if !is_freehand {
            self.points.truncate(1);
        }
        if pointer.has_left(if is_freehand { last } else { self.pressed }) {
            let at = if is_freehand { pointer.at } else { hand.snap.point(pointer.at) };
            self.points.push(self.frame.inverse().transform_point2(at));
        }
        Ok(())
    }

    fn released(&mut self, hand: &mut Hand) -> Result<Next> {
        if self.tool == CutTool::Slice && self.points.iter().all(|&point| point == self.points[0]) {
            return Err(Refusal::new("drag a line to slice along"));
        }
        let cut = self.cut().map_err(|error| Refusal::new(error.to_string()))?;
        hand.document.cut(self.tool.name(), cut).map(|()| Next::End)
    }

    fn marks(&self, marks: &mut Vec<Mark>) {
        let place = |point: Vec2| self.frame.transform_point2(point);
        if self.tool == CutTool::Slice {
            marks.push(Mark::Line(self.points.iter().copied().map(place).collect(), Tone::Hot));
        } else if let Some(radius) = self.radius() {
            marks.push(Mark::ring(arc(self.points[0], radius * Vec2::X, TAU).map(place), Tone::Hot));
            marks.push(Mark::Label(place(self.points[0] + radius * Vec2::X), format!("radius {}", reading(radius))));
        }
    }
}
