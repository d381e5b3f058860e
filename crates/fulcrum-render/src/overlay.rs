//! The engine's debug drawing, as items of a draw list.

use fulcrum_scene::Color;
use fulcrum2d::{DebugDraw, DebugRole};
use glam::Vec2;

use crate::{Figure, Item, theme};

pub(crate) struct Overlay<'a>(pub &'a mut Vec<Item>);

impl Overlay<'_> {
    fn trace(&mut self, figure: Figure, role: DebugRole) {
        self.0.push(Item::new(figure).stroked(color(role), 1.2));
    }
}

impl DebugDraw for Overlay<'_> {
    fn polygon(&mut self, points: &[Vec2], radius: f32, role: DebugRole) {
        self.trace(Figure::rounded(points, radius), role);
    }

    fn circle(&mut self, center: Vec2, radius: f32, role: DebugRole) {
        self.trace(Figure::Circle { center, radius }, role);
    }

    fn line(&mut self, a: Vec2, b: Vec2, role: DebugRole) {
        self.trace(Figure::segment(a, b), role);
    }

    fn point(&mut self, center: Vec2, role: DebugRole) {
        let dot = Item::new(Figure::Dot { center, radius: 3.5 });
        self.0.push(dot.filled(color(role)).stroked(theme::BACKGROUND, 1.0));
    }
}

fn color(role: DebugRole) -> Color {
    match role {
        DebugRole::Static => Color::hex(0x8dff9b),
        DebugRole::Kinematic => Color::hex(0x7fd8ff),
        DebugRole::Asleep => Color::hex(0x9aa3b5),
        DebugRole::Sensor => theme::SENSOR,
        DebugRole::Joint => Color::hex(0x4df0ff),
        DebugRole::Bounds => Color::hex(0xb86bff),
        DebugRole::Contact => Color::hex(0xff4d6d),
        _ => theme::WHITE,
    }
}
