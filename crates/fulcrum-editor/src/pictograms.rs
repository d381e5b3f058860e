//! Small pictures of the tools, and of the kinds of entity. Each is about 16 points across.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use fulcrum_scene::{BodyType, EntityRef, Geometry};

use crate::theme;
use crate::tools::{Primitive, Tool};

/// Draws about a center, with y down.
struct Pen<'a> {
    painter: &'a Painter,
    center: Pos2,
    scale: f32,
    color: Color32,
}

const OUTLINE: [[f32; 2]; 5] = [[-7.0, -2.0], [-1.0, -7.0], [7.0, -4.0], [5.0, 7.0], [-4.0, 6.0]];

impl Pen<'_> {
    fn at(&self, [x, y]: [f32; 2]) -> Pos2 {
        self.center + self.scale * vec2(x, y)
    }

    fn stroke(&self) -> Stroke {
        Stroke::new(1.4, self.color)
    }

    fn line(&self, points: &[[f32; 2]]) {
        self.painter.line(points.iter().map(|&point| self.at(point)).collect(), self.stroke());
    }

    fn ring(&self, points: &[[f32; 2]]) {
        self.painter.add(Shape::closed_line(points.iter().map(|&point| self.at(point)).collect(), self.stroke()));
    }

    fn frame(&self, from: [f32; 2], to: [f32; 2], rounding: f32) {
        let rect = Rect::from_two_pos(self.at(from), self.at(to));
        self.painter.rect_stroke(rect, rounding, self.stroke(), StrokeKind::Middle);
    }

    fn circle(&self, center: [f32; 2], radius: f32) {
        self.painter.circle_stroke(self.at(center), self.scale * radius, self.stroke());
    }

    fn dot(&self, center: [f32; 2], radius: f32) {
        self.painter.circle_filled(self.at(center), self.scale * radius, self.color);
    }

    /// Most of a circle, with an arrowhead.
    fn turn(&self) {
        let angles = (0..=14).map(|i| (25.0 + 21.0 * i as f32).to_radians());
        self.line(&angles.map(|angle| [7.0 * angle.cos(), 7.0 * angle.sin()]).collect::<Vec<_>>());
        self.line(&[[6.5, -8.5], [6.2, -3.8], [1.6, -4.2]]);
    }

    fn tool(&self, tool: Tool) {
        match tool {
            Tool::Select => self.ring(&[[-5.0, -8.0], [6.5, 2.0], [0.0, 2.5], [-4.0, 7.5]]),
            Tool::Move => {
                for [x, y] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]] {
                    let at = |along: f32, across: f32| [along * x + across * y, along * y + across * x];
                    self.line(&[at(0.0, 0.0), at(8.0, 0.0)]);
                    self.line(&[at(5.3, -2.7), at(8.0, 0.0), at(5.3, 2.7)]);
                }
            }
            Tool::Rotate => self.turn(),
            Tool::Scale => {
                self.frame([-7.5, 0.5], [-0.5, 7.5], 1.0);
                self.line(&[[1.0, -1.0], [7.0, -7.0]]);
                self.line(&[[1.5, -7.0], [7.0, -7.0], [7.0, -1.5]]);
            }
            Tool::Vertices => {
                let corners = [[-6.5, 6.0], [-1.0, -6.0], [7.0, 3.0]];
                self.ring(&corners);
                corners.into_iter().for_each(|corner| self.dot(corner, 2.6));
            }
            Tool::Draw(Primitive::Box) => self.frame([-7.5, -6.0], [7.5, 6.0], 1.0),
            Tool::Draw(Primitive::Circle) => self.circle([0.0, 0.0], 7.0),
            Tool::Draw(Primitive::Capsule) => self.frame([-4.5, -8.0], [4.5, 8.0], 5.0),
            Tool::Outline => self.ring(&OUTLINE),
            Tool::Polyline => self.line(&[[-8.0, 5.0], [-3.0, -5.0], [2.0, 4.0], [8.0, -4.0]]),
            Tool::Joint => {
                self.circle([0.0, -3.5], 3.4);
                self.line(&[[-2.0, -1.0], [-7.5, 7.0]]);
                self.line(&[[2.0, -1.0], [7.5, 7.0]]);
            }
            Tool::Cut => {
                self.ring(&[[-8.0, -7.0], [1.5, -7.0], [-4.0, 5.0], [-8.0, 5.0]]);
                self.ring(&[[5.0, -5.0], [8.0, -5.0], [8.0, 7.0], [-0.5, 7.0]]);
            }
            Tool::Pivot => {
                self.ring(&[[0.0, -1.5], [5.0, 7.0], [-5.0, 7.0]]);
                self.line(&[[-8.5, -0.5], [8.5, -6.0]]);
            }
        }
    }
}

pub fn tool(painter: &Painter, center: Pos2, tool: Tool, color: Color32) {
    Pen { painter, center, scale: 1.0, color }.tool(tool);
}

/// Its first shape or its chief component, in the color of what moves it.
pub fn entity(painter: &Painter, center: Pos2, entity: EntityRef) {
    let color = match entity.body_type() {
        BodyType::Static => theme::WEAK,
        BodyType::Kinematic => theme::RUNNING,
        BodyType::Dynamic => theme::SERIES[2],
    };
    let pen =
        Pen { painter, center, scale: 0.72, color: color.gamma_multiply(if entity.is_active() { 1.0 } else { 0.5 }) };
    let def = entity.def();
    match def.colliders.first().map(|collider| &collider.geometry) {
        Some(Geometry::Box(_)) => pen.tool(Tool::Draw(Primitive::Box)),
        Some(Geometry::Circle(_) | Geometry::Ellipse(_)) => pen.tool(Tool::Draw(Primitive::Circle)),
        Some(Geometry::Capsule(_)) => pen.tool(Tool::Draw(Primitive::Capsule)),
        Some(Geometry::Polygon(_)) => pen.tool(Tool::Outline),
        Some(_) => pen.tool(Tool::Polyline),
        None if def.camera.is_some() => {
            pen.frame([-8.0, -5.0], [3.0, 5.0], 1.0);
            pen.ring(&[[3.0, 0.0], [8.0, -4.0], [8.0, 4.0]]);
        }
        None if def.sprite.is_some() => {
            pen.tool(Tool::Draw(Primitive::Box));
            pen.line(&[[-7.0, 5.0], [-2.0, -1.0], [4.0, 5.0]]);
        }
        None if def.text.is_some() => {
            pen.line(&[[-6.0, -6.0], [6.0, -6.0]]);
            pen.line(&[[0.0, -6.0], [0.0, 7.0]]);
        }
        None => {
            pen.line(&[[-6.0, 0.0], [6.0, 0.0]]);
            pen.line(&[[0.0, -6.0], [0.0, 6.0]]);
        }
    }
}

/// A padlock.
pub fn lock(painter: &Painter, center: Pos2, is_shut: bool, color: Color32) {
    let pen = Pen { painter, center, scale: 0.75, color };
    pen.frame([-6.0, -1.0], [6.0, 7.0], 1.0);
    pen.line(&[
        [-3.5, -1.0],
        [-3.5, -5.5],
        [-1.5, -7.5],
        [1.5, -7.5],
        [3.5, -5.5],
        [3.5, if is_shut { -1.0 } else { -5.0 }],
    ]);
}

/// An open eye, or a shut one.
pub fn eye(painter: &Painter, center: Pos2, is_open: bool, color: Color32) {
    let pen = Pen { painter, center, scale: 0.8, color };
    let lid = |side: f32| [-8.0, -5.0, -2.0, 2.0, 5.0, 8.0].map(|x: f32| [x, side * (5.0 - x * x / 12.8)]);
    pen.line(&lid(1.0));
    if is_open {
        pen.line(&lid(-1.0));
        pen.dot([0.0, 0.0], 2.2);
    }
}
