//! Components that change pictures and not physics.

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// An sRGB color with straight alpha. Files give a CSS color, or a list of three
/// or four numbers from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity.
    pub a: u8,
}

impl Color {
    /// An opaque color from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self { r, g, b, a: u8::MAX }
    }

    /// From red, green, blue and opacity, each clamped to the range 0 to 1.
    pub fn from_fractions(rgba: [f32; 4]) -> Self {
        let [r, g, b, a] = rgba.map(|part| (part * 255.0).round() as u8);
        Self { r, g, b, a }
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ColorVisitor)
    }
}

struct ColorVisitor;

impl<'de> Visitor<'de> for ColorVisitor {
    type Value = Color;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a color such as \"#e8743b\" (in quotes), teal or [0.9, 0.5, 0.2]")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Color, E> {
        match csscolorparser::parse(text).map(|color| color.to_rgba8()) {
            Ok([r, g, b, a]) => Ok(Color { r, g, b, a }),
            Err(_) => Err(E::invalid_value(de::Unexpected::Str(text), &self)),
        }
    }

    fn visit_unit<E: de::Error>(self) -> Result<Color, E> {
        Err(E::custom("the color is missing; put one that starts with # in quotes, or it is a comment"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Color, A::Error> {
        let parts = Vec::<f32>::deserialize(de::value::SeqAccessDeserializer::new(seq))?;
        let in_range = parts.iter().all(|part| (0.0..=1.0).contains(part));
        match parts[..] {
            [r, g, b] if in_range => Ok(Color::from_fractions([r, g, b, 1.0])),
            [r, g, b, a] if in_range => Ok(Color::from_fractions([r, g, b, a])),
            _ => Err(de::Error::custom("a color needs three or four numbers from 0 to 1")),
        }
    }
}

/// Reads an optional color, but not null: `color: #e8743b` is null and a comment.
pub(super) fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Color>, D::Error> {
    Color::deserialize(deserializer).map(Some)
}

/// A flat shape that is drawn in place of an entity's colliders.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sprite {
    /// What fills `size`.
    pub shape: SpriteShape,
    /// Full width and height. The default is one meter each way.
    pub size: Option<[f32; 2]>,
    /// The position of its center in the entity's frame.
    pub offset: [f32; 2],
    /// The default is the entity's color.
    #[serde(deserialize_with = "given")]
    pub color: Option<Color>,
    /// The share that is filled, from the rim inward: 1 is solid, less is a ring.
    pub thickness: f32,
    /// Higher orders are drawn on top. Colliders are drawn at 0.
    pub order: i32,
}

impl Default for Sprite {
    fn default() -> Self {
        Self { shape: SpriteShape::Box, size: None, offset: [0.0; 2], color: None, thickness: 1.0, order: 0 }
    }
}

/// The shape of a sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpriteShape {
    /// A rectangle.
    Box,
    /// A circle, or an ellipse if width and height differ.
    Circle,
}

impl<'de> Deserialize<'de> for SpriteShape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::keyword(deserializer, &["box", "circle"], &[Self::Box, Self::Circle])
    }
}

/// A view that is centered on its entity, and moves and turns with it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Camera {
    /// The full height of the view. The default is 10 m.
    pub height: Option<f32>,
}
