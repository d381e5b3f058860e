//! The colors of whatever a scene does not color itself.

use fulcrum_scene::{Color, Scene};

pub const BACKGROUND: Color = Color::hex(0x161b26);
pub const STATIC: Color = Color::hex(0x46526a);
pub const KINEMATIC: Color = Color::hex(0x7f93c9);
pub const SENSOR: Color = Color::hex(0xf2d16b);
pub const WATER: Color = Color::hex(0x3d8fd9);
pub const JOINT: Color = Color::hex(0xe4e9f2);
pub const WHITE: Color = Color::hex(0xffffff);

pub fn background(scene: &Scene) -> Color {
    scene.world_settings().background.unwrap_or(BACKGROUND)
}

/// Black or white, whichever stands out from `background`.
pub fn ink(background: Color) -> Color {
    if background.g > 127 { Color::hex(0) } else { WHITE }
}

/// The color of the `index`th dynamic body or convex piece.
pub fn series(index: usize) -> Color {
    const COLORS: [u32; 7] = [0x4fb99f, 0xf2a65a, 0xe86a6a, 0x5fa8e8, 0xc58fe0, 0xe8d06a, 0x8fce6b];
    Color::hex(COLORS[index % COLORS.len()])
}

/// Moves `from` toward `to` by a share from 0 to 1, and keeps its opacity.
pub fn mix(from: Color, to: Color, share: f32) -> Color {
    let part = |a: u8, b: u8| (f32::from(a) + (f32::from(b) - f32::from(a)) * share).round() as u8;
    Color { r: part(from.r, to.r), g: part(from.g, to.g), b: part(from.b, to.b), a: from.a }
}

/// Multiplies a color's opacity by a share from 0 to 1.
pub fn fade(color: Color, share: f32) -> Color {
    Color { a: (f32::from(color.a) * share).round() as u8, ..color }
}
