//! One tile of a tileset, as a sprite and as colliders.

use std::rc::Rc;

use fulcrum_scene::{Collider, Color, Properties, Sprite};
use glam::{DAffine2, DMat2, DVec2};

use super::element::Element;
use super::properties::Physics;
use super::shape::{Shape, degrees, floats, turn};
use super::tileset::Picture;

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
/// Swaps x and y. On a hexagonal grid it turns by 60° instead.
const DIAGONAL: u32 = 1 << 29;
const TURN_120: u32 = 1 << 28;
pub(super) const FLAGS: u32 = FLIP_X | FLIP_Y | DIAGONAL | TURN_120;

/// Tiles of at most this many pixels a side are taken for pixel art, and are not smoothed.
const PIXEL_ART: f64 = 48.0;

pub(super) struct Tile {
    pub tileset: Rc<Element>,
    pub image: Option<Picture>,
    pub region: Option<[u32; 4]>,
    /// In pixels, as are the offset and the parts.
    pub size: DVec2,
    pub offset: DVec2,
    pub properties: Properties,
    pub parts: Vec<Part>,
}

/// A collision shape.
pub(super) struct Part {
    pub element: Rc<Element>,
    pub shape: Shape,
    /// Takes it to the tile's image.
    pub frame: DAffine2,
    pub properties: Properties,
}

impl Tile {
    /// Takes the tile's image, flipped as `gid` says, into a box of size `room` with its bottom left at zero.
    pub fn frame(&self, gid: u32, room: DVec2, is_hexagonal: bool) -> DAffine2 {
        let has = |flag| gid & flag != 0;
        let mut scale = room / self.size;
        if self.tileset.word("fillmode") == "preserve-aspect-fit" {
            scale = DVec2::splat(scale.min_element());
        }
        let flips = DMat2::from_diagonal([FLIP_X, FLIP_Y].map(|flag| if has(flag) { -1.0 } else { 1.0 }).into());
        let (flips, room) = if is_hexagonal {
            (turn(60.0 * f64::from(has(DIAGONAL)) + 120.0 * f64::from(has(TURN_120))) * flips, room)
        } else if has(DIAGONAL) {
            (flips * DMat2::from_cols(DVec2::Y, DVec2::X), DVec2::new(room.y, room.x))
        } else {
            (flips, room)
        };
        let center = room * DVec2::new(0.5, -0.5) + self.offset * scale;
        DAffine2::from_mat2_translation(flips * DMat2::from_diagonal(scale), center)
            * DAffine2::from_translation(-self.size / 2.0)
    }

    /// `frame` takes the image to meters, with no shear.
    pub fn sprite(&self, frame: DAffine2, tint: Option<Color>) -> Option<Sprite> {
        let mut sprite = sprite(self.image.clone()?, self.size, frame, tint);
        sprite.region = self.region;
        sprite.smooth = self.size.max_element() > PIXEL_ART;
        Some(sprite)
    }

    /// Its collision shapes, which `frame` takes to meters.
    pub fn colliders(&self, frame: DAffine2, physics: &Physics) -> Vec<Collider> {
        let collider = |part: &Part| {
            let mut physics = physics.with(&part.properties, Some(&part.element));
            physics.material.name = part.element.get("name").map(String::from);
            part.properties
                .iter()
                .for_each(|(name, value)| _ = physics.material.properties.insert(name, value.clone()));
            collider(&part.shape, frame * part.frame, &physics, &part.element)
        };
        self.parts.iter().filter_map(collider).collect()
    }
}

/// The collider for a shape that `frame` takes to meters, or else a warning at `owner`.
pub(super) fn collider(shape: &Shape, frame: DAffine2, physics: &Physics, owner: &Element) -> Option<Collider> {
    if physics.collides == Some(false) {
        return None;
    }
    let collider = shape.collider(frame, &physics.material);
    if collider.is_none() {
        owner.warn("dropped a shape that is less than 1 mm thick");
    }
    let mut collider = collider?;
    collider.sensor = physics.is_sensor == Some(true);
    Some(collider)
}

/// An image of `size` pixels, which `frame` takes to meters.
pub(super) fn sprite(image: Picture, size: DVec2, frame: DAffine2, tint: Option<Color>) -> Sprite {
    let (across, up) = (frame.matrix2.x_axis * size.x, frame.matrix2.y_axis * -size.y);
    let mut sprite = Sprite::default();
    (sprite.image, sprite.color_key) = (Some(image.path), image.color_key);
    sprite.color = tint;
    sprite.size = Some(floats(DVec2::new(across.length(), up.length())));
    sprite.offset = floats(frame.transform_point2(size / 2.0));
    sprite.flip_x = across.x < 0.0;
    let across = if sprite.flip_x { -across } else { across };
    sprite.flip_y = across.perp_dot(up) < 0.0;
    sprite.angle = degrees(across);
    sprite
}
