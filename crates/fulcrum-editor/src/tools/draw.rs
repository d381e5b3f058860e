//! Drawing new shapes.

use std::f32::consts::PI;

use fulcrum_scene::{Body, BodyType, CapsuleGeometry, Collider, Entity, EntityDef, Geometry};
use fulcrum_scene::{PolygonGeometry, PolylineGeometry};
use glam::{Affine2, Vec2};

use super::marks::{arc, reading};
use super::{Gesture, Glyph, Hand, Mark, Next, Tone};
use crate::document::{Document, Refusal, Result};
use crate::space::{degrees_between, frame_of, local_point, tidy, tidy_angle, tidy_point};

/// A shape that one drag draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Box,
    Circle,
    Capsule,
}

/// What a drawn shape becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawing {
    /// An entity with a body of this kind. A polyline has no mass, and so is never dynamic.
    Body(BodyType),
    /// One more collider of the selected entity.
    Collider,
}

impl Default for Drawing {
    fn default() -> Self {
        Self::Body(BodyType::Dynamic)
    }
}

impl Drawing {
    /// The entity in whose frame the shape is given.
    fn host(self, document: &Document) -> Option<Entity> {
        match self {
            Self::Body(_) => document.scene().physics_root(),
            Self::Collider => document.selection().primary(),
        }
    }

    fn frame(self, document: &Document) -> Affine2 {
        frame_of(document.scene(), self.host(document))
    }

    fn add(self, document: &mut Document, name: &str, collider: Collider) -> Result {
        match (self, self.host(document)) {
            (Self::Body(kind), parent) => document.create(new_entity(name, kind, collider), parent).map(drop),
            (Self::Collider, Some(entity)) => {
                document.edit("Add a collider", |editing| editing.change(entity, |def| def.colliders.push(collider)))
            }
            (Self::Collider, None) => Err(Refusal::new("select the entity that is to get the collider")),
        }
    }
}

/// A body that stands where the collider's offset and angle say.
pub fn new_entity(name: &str, kind: BodyType, mut collider: Collider) -> EntityDef {
    let is_massless = matches!(collider.geometry, Geometry::Polyline(_));
    let mut def = EntityDef::default();
    def.name = Some(name.into());
    def.transform.position = std::mem::take(&mut collider.offset);
    def.transform.angle = std::mem::take(&mut collider.angle);
    def.body = Some(Body::new(if is_massless && kind == BodyType::Dynamic { BodyType::Static } else { kind }));
    def.colliders = vec![collider];
    def
}

fn placed(geometry: Geometry, offset: Vec2) -> Collider {
    let mut collider = Collider::new(geometry);
    collider.offset = tidy_point(offset);
    collider
}

impl Primitive {
    pub fn name(self) -> &'static str {
        ["Box", "Circle", "Capsule"][self as usize]
    }

    /// The shape that a drag from `from` to `to` draws. If that has no area, one of a meter at `from`.
    pub fn collider(self, from: Vec2, to: Vec2, meter: f32) -> Collider {
        let span = to - from;
        match self {
            Self::Box if span == Vec2::ZERO => placed(Geometry::rectangle([meter; 2]), from),
            // A drag along a grid line makes a plank.
            Self::Box => {
                let size = span.abs().map(|side| if side < 1e-4 * meter { 0.25 * meter } else { side });
                placed(Geometry::rectangle(tidy_point(size)), from.midpoint(to))
            }
            Self::Circle => {
                placed(Geometry::circle(if span == Vec2::ZERO { meter / 2.0 } else { tidy(span.length()) }), from)
            }
            Self::Capsule => {
                let mut capsule = CapsuleGeometry::default();
                capsule.radius = 0.25 * meter;
                capsule.length = if span == Vec2::ZERO { meter } else { tidy(span.length()) };
                let mut collider = placed(Geometry::Capsule(capsule), from.midpoint(to));
                // Both ends are alike, so the lesser of the two turns will do.
                let up = if span.y < 0.0 { -span } else { span }.normalize_or(Vec2::Y);
                collider.angle = tidy_angle(degrees_between(Vec2::Y, up));
                collider
            }
        }
    }
}

/// A drag that draws a primitive.
pub struct Span {
    primitive: Primitive,
    drawing: Drawing,
    /// That of the entity that will hold the shape.
    frame: Affine2,
    meter: f32,
    pressed: Vec2,
    /// In `frame`.
    from: Vec2,
    to: Vec2,
}

impl Span {
    pub(super) fn new(primitive: Primitive, drawing: Drawing, hand: &Hand) -> Self {
        let (frame, pressed) = (drawing.frame(hand.document), hand.pointer.at);
        let from = local_point(frame, hand.snap.point(pressed)).into();
        Self { primitive, drawing, frame, meter: hand.document.scene().units_per_meter(), pressed, from, to: from }
    }
}

impl Gesture for Span {
    fn moved(&mut self, hand: &mut Hand) -> Result {
        let center = self.frame.transform_point2(self.from);
        let to = match self.primitive {
            Primitive::Circle => center + hand.snap.size(hand.pointer.at.distance(center)) * Vec2::X,
            _ => hand.snap.point(hand.pointer.at),
        };
        self.to = if hand.pointer.has_left(self.pressed) { local_point(self.frame, to).into() } else { self.from };
        if hand.pointer.shift && self.primitive == Primitive::Box {
            let span = self.to - self.from;
            self.to = self.from + span.abs().max_element() * span.signum();
        }
        Ok(())
    }

    fn released(&mut self, hand: &mut Hand) -> Result<Next> {
        let collider = self.primitive.collider(self.from, self.to, self.meter);
        self.drawing.add(hand.document, self.primitive.name(), collider).map(|()| Next::End)
    }

    fn marks(&self, marks: &mut Vec<Mark>) {
        let collider = self.primitive.collider(self.from, self.to, self.meter);
        let text = match &collider.geometry {
            Geometry::Box(shape) => format!("{} × {}", reading(shape.size[0]), reading(shape.size[1])),
            Geometry::Circle(shape) => format!("radius {}", reading(shape.radius)),
            _ => format!("length {}", reading(self.from.distance(self.to))),
        };
        let frame = self.frame * collider_frame(&collider);
        let rim = rim(&collider.geometry).into_iter().map(|point| frame.transform_point2(point));
        marks.extend([Mark::ring(rim, Tone::Hot), Mark::Label(self.frame.transform_point2(self.to), text)]);
    }
}

/// From the frame of a collider's shape to its entity's.
pub fn collider_frame(collider: &Collider) -> Affine2 {
    Affine2::from_angle_translation(collider.angle.to_radians(), collider.offset.into())
}

/// The boundary of a primitive, counter-clockwise. Other shapes have none here.
pub fn rim(geometry: &Geometry) -> Vec<Vec2> {
    match geometry {
        Geometry::Box(shape) => [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
            .map(|at| Vec2::from(at) * Vec2::from(shape.size))
            .into(),
        Geometry::Circle(shape) => arc(Vec2::ZERO, shape.radius * Vec2::X, 2.0 * PI).collect(),
        Geometry::Ellipse(shape) => {
            arc(Vec2::ZERO, 0.5 * Vec2::X, 2.0 * PI).map(|at| at * Vec2::from(shape.size)).collect()
        }
        Geometry::Capsule(shape) => {
            let end = |side: f32| arc(side * shape.length / 2.0 * Vec2::Y, side * shape.radius * Vec2::X, PI);
            end(1.0).chain(end(-1.0)).collect()
        }
        _ => Vec::new(),
    }
}

/// Clicks that draw an outline or a polyline.
pub struct Chain {
    is_solid: bool,
    drawing: Drawing,
    /// In the scene's frame.
    points: Vec<Vec2>,
    next: Vec2,
    /// Whether a click now would join the ends.
    would_close: bool,
}

impl Chain {
    pub fn new(is_solid: bool, drawing: Drawing) -> Self {
        Self { is_solid, drawing, points: Vec::new(), next: Vec2::ZERO, would_close: false }
    }

    fn finish(&self, document: &mut Document, closed: bool) -> Result<Next> {
        let frame = self.drawing.frame(document);
        let points: Vec<Vec2> = self.points.iter().map(|&point| local_point(frame, point).into()).collect();
        let (min, max) = points.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        let center = min.midpoint(max);
        let is_flat = points.iter().all(|&at| (at - points[0]).perp_dot(points[points.len() - 1] - points[0]) == 0.0);
        let points: Vec<_> = points.into_iter().map(|point| tidy_point(point - center)).collect();
        let (name, geometry) = if self.is_solid {
            if is_flat {
                return Err(Refusal::new("an outline needs three corners that are not in a line"));
            }
            let mut polygon = PolygonGeometry::default();
            polygon.points = points;
            ("Outline", Geometry::Polygon(polygon))
        } else {
            if points.len() < 2 {
                return Err(Refusal::new("a polyline needs two points"));
            }
            let mut polyline = PolylineGeometry::default();
            (polyline.points, polyline.closed) = (points, closed);
            ("Polyline", Geometry::Polyline(polyline))
        };
        self.drawing.add(document, name, placed(geometry, center)).map(|()| Next::End)
    }
}

impl Gesture for Chain {
    fn moved(&mut self, hand: &mut Hand) -> Result {
        self.next = hand.snap.point(hand.pointer.at);
        self.would_close =
            self.points.len() >= 3 && (hand.pointer.is_near(self.points[0]) || self.next == self.points[0]);
        Ok(())
    }

    fn released(&mut self, hand: &mut Hand) -> Result<Next> {
        if self.would_close {
            return self.finish(hand.document, true);
        }
        if self.points.last().is_none_or(|&last| self.next.distance(last) > 2.0 * hand.pointer.pixel) {
            self.points.push(self.next);
        } else if self.points.len() > 1 + usize::from(self.is_solid) {
            // The second click of a double click.
            return self.finish(hand.document, false);
        }
        Ok(Next::Continue)
    }

    fn confirm(&mut self, document: &mut Document) -> Result<Next> {
        self.finish(document, false)
    }

    fn back(&mut self) -> Next {
        self.points.pop();
        if self.points.is_empty() { Next::End } else { Next::Continue }
    }

    fn marks(&self, marks: &mut Vec<Mark>) {
        let first = self.points.first().copied().unwrap_or(self.next);
        let next = if self.would_close { first } else { self.next };
        if self.is_solid {
            marks.push(Mark::Line(vec![next, first], Tone::Faint));
        }
        marks.push(Mark::Line(self.points.iter().copied().chain([next]).collect(), Tone::Hot));
        marks.extend(self.points.iter().map(|&point| Mark::Glyph(point, Glyph::Dot, Tone::Selected)));
        marks.push(Mark::Glyph(next, if self.would_close { Glyph::Ring } else { Glyph::Dot }, Tone::Hot));
    }
}
