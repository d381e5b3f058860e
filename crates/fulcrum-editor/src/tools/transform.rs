//! The handles that move, turn and scale the selection.
//!
//! The pointer's motion is measured in the scene, and taken into each parent's frame from there.
//! So an entity follows the pointer whether its parents are turned, stretched or mirrored.

use fulcrum_scene::{Entity, Transform};
use glam::{Affine2, Mat2, Vec2};

use super::marks::{arc, reading};
use super::{Gesture, Glyph, Hand, Mark, Next, Pointer, REACH, Tone, Tool};
use crate::document::{Document, Result};
use crate::space::{degrees_between, distance_to_segment, frame_of, is_out_of_reach, tidy, tidy_angle, tidy_point};

/// The length of an arm and the radius of the ring, in points.
const ARM: f32 = 72.0;
/// More entities than this change only when the drag ends. Until then, their picture moves alone.
const CROWD: usize = 1000;

/// With an axis, the change is along that alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Move(Option<usize>),
    Rotate,
    Scale(Option<usize>),
}

/// Where the handles are.
#[derive(Clone, Copy)]
struct Gizmo {
    center: Vec2,
    /// The directions of the entity's own axes, if only one is selected.
    own_axes: Option<[Vec2; 2]>,
}

impl Gizmo {
    fn of(document: &Document) -> Option<Self> {
        if let Some(frame) = document.single().map(|entity| entity.world_transform()) {
            let own_axes = Some([frame.x_axis, frame.y_axis].map(Vec2::normalize_or_zero));
            return Some(Self { center: frame.translation, own_axes });
        }
        let origins = document.selection().iter().map(|entity| frame_of(document.scene(), Some(entity)).translation);
        let (min, max) = origins.fold((Vec2::MAX, Vec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        (!document.selection().is_empty()).then(|| Self { center: min.midpoint(max), own_axes: None })
    }

    /// Each handle of a tool, with the far end of its arm.
    fn handles(self, tool: Tool, pixel: f32) -> Vec<(Handle, Vec2)> {
        let tip = |direction: Vec2| self.center + ARM * pixel * direction;
        match (tool, self.own_axes) {
            (Tool::Move, _) => {
                let arrows = [0, 1].map(|axis| (Handle::Move(Some(axis)), tip(Vec2::AXES[axis])));
                [(Handle::Move(None), self.center)].into_iter().chain(arrows).collect()
            }
            (Tool::Rotate, axes) => vec![(Handle::Rotate, tip(axes.map_or(Vec2::X, |[x, _]| x)))],
            (_, Some([x, y])) => vec![
                (Handle::Scale(None), tip(0.6 * (x + y))),
                (Handle::Scale(Some(0)), tip(x)),
                (Handle::Scale(Some(1)), tip(y)),
            ],
            // Stretching several turned entities along one axis would need shear.
            (_, None) => vec![(Handle::Scale(None), tip(Vec2::splat(0.6)))],
        }
    }

    fn under(self, tool: Tool, pointer: &Pointer) -> Option<Handle> {
        let distance = |&(handle, tip): &(Handle, Vec2)| match handle {
            Handle::Rotate => (pointer.at.distance(self.center) - ARM * pointer.pixel).abs(),
            Handle::Move(None) | Handle::Scale(None) => pointer.at.distance(tip) - 3.0 * pointer.pixel,
            _ => distance_to_segment(self.center.lerp(tip, 0.25), tip, pointer.at),
        };
        let mut handles = self.handles(tool, pointer.pixel).into_iter();
        handles.find(|handle| distance(handle) <= REACH * pointer.pixel).map(|(handle, _)| handle)
    }
}

pub(super) fn marks(tool: Tool, document: &Document, pointer: &Pointer, marks: &mut Vec<Mark>) {
    let Some(gizmo) = Gizmo::of(document) else { return };
    let (center, hot) = (gizmo.center, gizmo.under(tool, pointer));
    for (handle, tip) in gizmo.handles(tool, pointer.pixel) {
        let tone = match handle {
            Handle::Move(Some(axis)) | Handle::Scale(Some(axis)) => [Tone::X, Tone::Y][axis],
            _ => Tone::Selected,
        };
        let tone = tone.hot_if(hot == Some(handle));
        let arm = |tone| Mark::Line(vec![center, tip], tone);
        match handle {
            Handle::Move(None) => marks.push(Mark::Glyph(tip, Glyph::Square, tone)),
            Handle::Move(Some(_)) => marks.push(Mark::Arrow(center.lerp(tip, 0.1), tip, tone)),
            Handle::Rotate => {
                let ring = Mark::circle(center, ARM * pointer.pixel, tone);
                marks.extend([arm(Tone::Faint), ring, Mark::Glyph(tip, Glyph::Dot, tone)]);
            }
            Handle::Scale(None) => marks.extend([arm(Tone::Faint), Mark::Glyph(tip, Glyph::Square, tone)]),
            Handle::Scale(Some(_)) => marks.extend([arm(tone), Mark::Glyph(tip, Glyph::Square, tone)]),
        }
    }
}

pub(super) fn press(tool: Tool, hand: &Hand) -> Option<Transforming> {
    let handle = Gizmo::of(hand.document)?.under(tool, &hand.pointer)?;
    Transforming::new(handle, hand.pointer.at, hand.document)
}

/// An entity as it was when the drag began.
struct Start {
    entity: Entity,
    transform: Transform,
    /// From its parent's frame to the scene's, and the way back for directions.
    parent: Affine2,
    to_parent: Mat2,
}

/// How far a drag has changed the selection.
#[derive(Clone, Copy, PartialEq)]
enum Amount {
    Shift(Vec2),
    Degrees(f32),
    Factors(Vec2),
}

impl Start {
    fn changed(&self, amount: Amount, gizmo: Gizmo) -> Transform {
        let mut transform = self.transform.clone();
        let arm = || self.parent.transform_point2(self.transform.position.into()) - gizmo.center;
        let shift = match amount {
            Amount::Shift(shift) => shift,
            Amount::Degrees(degrees) => {
                let turn = Vec2::from_angle(degrees.to_radians());
                // The nearest guess keeps whole turns; a parent of unequal scale needs the rest.
                let guess = transform.angle + degrees * self.parent.matrix2.determinant().signum();
                let axis = self.parent.transform_vector2(Vec2::from_angle(transform.angle.to_radians()));
                let rest = degrees_between(Vec2::from_angle(guess.to_radians()), self.to_parent * turn.rotate(axis));
                transform.angle = tidy_angle(guess + if rest.abs() > 1e-3 { rest } else { 0.0 });
                turn.rotate(arm()) - arm()
            }
            Amount::Factors(factors) => {
                transform.scale = tidy_point(factors * Vec2::from(transform.scale));
                (factors - 1.0) * arm()
            }
        };
        if matches!(amount, Amount::Shift(_)) || gizmo.own_axes.is_none() {
            transform.position = tidy_point(Vec2::from(transform.position) + self.to_parent * shift);
        }
        transform
    }
}

pub struct Transforming {
    handle: Handle,
    gizmo: Gizmo,
    starts: Vec<Start>,
    /// The origin that is snapped to the grid.
    origin: Vec2,
    from: Vec2,
    at: Vec2,
    /// How far the pointer has gone around the center, in degrees.
    turned: f32,
    amount: Option<Amount>,
}

impl Transforming {
    pub(super) fn new(handle: Handle, from: Vec2, document: &Document) -> Option<Self> {
        let scene = document.scene();
        let start = |entity: Entity| {
            let view = scene.entity(entity).filter(|_| !is_out_of_reach(scene, entity))?;
            let parent = frame_of(scene, view.parent());
            Some(Start { entity, transform: view.transform(), parent, to_parent: parent.matrix2.inverse() })
        };
        let starts = document.selection().tops(scene).into_iter().filter_map(start).collect();
        let origin = frame_of(scene, document.selection().primary()).translation;
        Some(Self { handle, gizmo: Gizmo::of(document)?, starts, origin, from, at: from, turned: 0.0, amount: None })
    }

    fn is_crowd(&self) -> bool {
        self.starts.len() > CROWD
    }

    fn apply(&self, amount: Amount, document: &mut Document) -> Result {
        let label = match self.handle {
            Handle::Move(_) => "Move",
            Handle::Rotate => "Rotate",
            Handle::Scale(_) => "Scale",
        };
        document.keep_editing(label, |editing| {
            let mut starts = self.starts.iter();
            starts.try_for_each(|start| editing.set_transform(start.entity, start.changed(amount, self.gizmo)))
        })
    }

    fn measure(&mut self, hand: &Hand) -> Amount {
        let (center, at) = (self.gizmo.center, hand.pointer.at);
        let before = std::mem::replace(&mut self.at, at);
        match self.handle {
            Handle::Move(axis) => {
                let shift = at - self.from;
                let axis = axis.or(hand.pointer.shift.then(|| shift.abs().max_position()));
                Amount::Shift(hand.snap.shift(self.origin, shift * axis.map_or(Vec2::ONE, |axis| Vec2::AXES[axis])))
            }
            Handle::Rotate => {
                self.turned += degrees_between(before - center, at - center);
                Amount::Degrees(hand.snap.degrees(self.turned))
            }
            Handle::Scale(axis) => {
                let along = axis.zip(self.gizmo.own_axes).map_or(self.from - center, |(axis, axes)| axes[axis]);
                let factor = hand.snap.factor((at - center).dot(along) / (self.from - center).dot(along));
                let factor_of = |this| axis.map_or(factor.abs(), |axis| if axis == this { factor } else { 1.0 });
                Amount::Factors(Vec2::new(factor_of(0), factor_of(1)))
            }
        }
    }
}

impl Gesture for Transforming {
    fn moved(&mut self, hand: &mut Hand) -> Result {
        let amount = self.measure(hand);
        let has_begun = self.amount.is_some() || hand.pointer.has_left(self.from);
        if !has_begun || self.amount.replace(amount) == Some(amount) {
            return Ok(());
        }
        if self.is_crowd() { Ok(()) } else { self.apply(amount, hand.document) }
    }

    fn released(&mut self, hand: &mut Hand) -> Result<Next> {
        let pending = self.amount.filter(|_| self.is_crowd());
        pending.map_or(Ok(()), |amount| self.apply(amount, hand.document)).map(|()| Next::End)
    }

    fn preview(&self) -> Option<Affine2> {
        let change = match self.amount.filter(|_| self.is_crowd())? {
            Amount::Shift(shift) => Affine2::from_translation(shift),
            Amount::Degrees(degrees) => Affine2::from_angle(degrees.to_radians()),
            Amount::Factors(factors) => Affine2::from_scale(factors),
        };
        Some(Affine2::from_translation(self.gizmo.center) * change * Affine2::from_translation(-self.gizmo.center))
    }

    fn marks(&self, marks: &mut Vec<Mark>) {
        let text = match self.amount {
            None => return,
            Some(Amount::Shift(shift)) => format!("{:+}, {:+}", reading(shift.x), reading(shift.y)),
            Some(Amount::Degrees(degrees)) => {
                let center = self.gizmo.center;
                let swept = arc(center, self.from - center, degrees.to_radians() % std::f32::consts::TAU);
                marks.push(Mark::ring(swept.chain([center]), Tone::Hot));
                format!("{:+}°", tidy(degrees))
            }
            Some(Amount::Factors(factors)) => format!("× {}, {}", reading(factors.x), reading(factors.y)),
        };
        marks.push(Mark::Label(self.at, text));
    }
}
