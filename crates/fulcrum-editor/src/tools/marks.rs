//! What the tools show over the scene.

use std::f32::consts::TAU;

use glam::Vec2;

/// Places are in the scene's frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Line(Vec<Vec2>, Tone),
    /// A tinted box between two corners.
    Area(Vec2, Vec2),
    Glyph(Vec2, Glyph, Tone),
    Arrow(Vec2, Vec2, Tone),
    /// A reading, beside a point.
    Label(Vec2, String),
}

/// A sign that has the same size at any zoom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyph {
    Square,
    Dot,
    Ring,
    Cross,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Faint,
    Selected,
    /// Under the pointer, or in the making.
    Hot,
    X,
    Y,
    Joint,
}

impl Tone {
    pub fn hot_if(self, is_hot: bool) -> Self {
        if is_hot { Self::Hot } else { self }
    }
}

impl Mark {
    pub fn ring(corners: impl IntoIterator<Item = Vec2>, tone: Tone) -> Self {
        let mut points: Vec<Vec2> = corners.into_iter().collect();
        points.extend(points.first().copied());
        Self::Line(points, tone)
    }

    pub fn circle(center: Vec2, radius: f32, tone: Tone) -> Self {
        Self::Line(arc(center, radius * Vec2::X, TAU).collect(), tone)
    }
}

/// Points from `center + from`, counter-clockwise by `radians`.
pub fn arc(center: Vec2, from: Vec2, radians: f32) -> impl Iterator<Item = Vec2> {
    let steps = (64.0 * radians.abs().min(TAU) / TAU).ceil().max(1.0);
    (0..=steps as u32).map(move |i| center + Vec2::from_angle(radians * i as f32 / steps).rotate(from))
}

/// A length as a reading, with at most three decimals.
pub fn reading(value: f32) -> f32 {
    (value * 1e3).round() / 1e3 + 0.0
}
