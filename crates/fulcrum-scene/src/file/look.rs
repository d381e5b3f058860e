//! Components that change pictures and not physics.

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::keys::{keys, words};
use super::{Animation, KeyType};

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

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { r, g, b, a } = self;
        match a {
            255 => serializer.collect_str(&format_args!("#{r:02x}{g:02x}{b:02x}")),
            _ => serializer.collect_str(&format_args!("#{r:02x}{g:02x}{b:02x}{a:02x}")),
        }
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
        let parts = Vec::<f32>::read(de::value::SeqAccessDeserializer::new(seq))?;
        let in_range = parts.iter().all(|part| (0.0..=1.0).contains(part));
        match parts[..] {
            [r, g, b] if in_range => Ok(Color::from_fractions([r, g, b, 1.0])),
            [r, g, b, a] if in_range => Ok(Color::from_fractions([r, g, b, a])),
            _ => Err(de::Error::custom("a color needs three or four numbers from 0 to 1")),
        }
    }
}

/// An optional color that may not be null: `color: #e8743b` is null and a comment.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Given(pub Option<Color>);

impl<'de> Deserialize<'de> for Given {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Color::deserialize(deserializer).map(Some).map(Self)
    }
}

keys! {
    /// A flat shape or an image that is drawn in place of an entity's colliders.
    pub struct Sprite {
        /// The path of an image, from the scene file's folder.
        image: Option<String> = None,
        /// Pixels of the image that have exactly this red, green and blue are transparent.
        color_key: Option<Color> as Given = None,
        /// The part of the image to show: left, top, width and height, in pixels.
        region: Option<[u32; 4]> [Pixels] = None,
        /// Divides that part into so many columns and rows, of which one cell is shown.
        sheet: [u32; 2] = [1, 1],
        /// That cell while no animation plays, counted from 0 at the top left, row by row.
        cell: u32 = 0,
        /// The animations that it can play.
        animations: Vec<Animation> = Vec::new(),
        /// The name of the one that it plays.
        animation: Option<String> = None,
        /// What fills `size`.
        shape: SpriteShape = SpriteShape::Box,
        /// Full width and height. The default is one meter high, and as wide as the image asks.
        size: Option<[f32; 2]> [Length] = None => auto,
        /// The point of the sprite that sits at `offset`: [0, 0] is its bottom left, [1, 1] its top right.
        anchor: [f32; 2] [Plain] = [0.5; 2],
        /// The position of its anchor in the entity's frame.
        offset: [f32; 2] [Length in Entity] = [0.0; 2],
        /// Degrees by which it is turned about its anchor.
        angle: f32 [Angle] = 0.0,
        /// Swaps the image's left and right, in place.
        flip_x: bool = false,
        /// Swaps the image's top and bottom, in place.
        flip_y: bool = false,
        /// How many times the image repeats across and up.
        tiling: [f32; 2] [Plain] = [1.0; 2],
        /// Whether the image's pixels are blended. Turn it off for pixel art.
        smooth: bool = true,
        /// The fill, which defaults to the entity's color, or what an image is multiplied by.
        color: Option<Color> as Given = None => auto,
        /// The share that is filled, from the rim inward: 1 is solid, less is a ring.
        thickness: f32 [Plain] = 1.0,
        /// Shows only what solid colliders cover: its entity's if that is a part of a body and has any, or else the whole
        /// body's. Where none is solid, areas and sensors count. A cut turns this on.
        clip: bool = false,
        /// Higher orders are drawn on top. Colliders are drawn at 0.
        order: i32 = 0,
    }

    /// Lines of text in an entity's frame. The first line's baseline passes through `offset`.
    pub struct Text {
        /// What it says.
        string: String = String::new(),
        /// The font's size, in units. The default is one meter.
        size: Option<f32> [Length] = None => auto,
        /// The default is the entity's color.
        color: Option<Color> as Given = None => auto,
        /// Which part of each line is at `offset`.
        align: TextAlign = TextAlign::Left,
        /// Where it is in the entity's frame.
        offset: [f32; 2] [Length in Entity] = [0.0; 2],
        /// Room added between lines, as a share of `size`.
        line_spacing: f32 [Plain] = 0.0,
        /// Room added between letters, as a share of `size`.
        letter_spacing: f32 [Plain] = 0.0,
        /// Higher orders are drawn on top. Colliders are drawn at 0.
        order: i32 = 0,
    }
}

/// Which part of a line of text is at its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextAlign {
    /// Its left end.
    #[default]
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

words!(TextAlign {
    "left" => TextAlign::Left,
    "center" => TextAlign::Center,
    "right" => TextAlign::Right,
});

/// The shape of a sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpriteShape {
    /// A rectangle.
    Box,
    /// A circle, or an ellipse if width and height differ.
    Circle,
}

words!(SpriteShape {
    "box" => SpriteShape::Box,
    "circle" => SpriteShape::Circle,
});

keys! {
    /// A view that is centered on its entity, and moves and turns with it.
    pub struct Camera {
        /// The full height of the view. The default is 10 m.
        height: Option<f32> [Length] = None => auto,
    }
}
