//! Object layers.

use fulcrum_scene::{Color, EntityDef, Properties, Text, TextAlign};
use glam::{DAffine2, DVec2};

use super::element::Element;
use super::grid::Layout;
use super::properties::{self, Physics};
use super::shape::{Shape, floats, turn};
use super::solid::{Has, Role};
use super::tile::{Tile, collider};
use super::{CLEAR, Inherited, Reader, Result};

/// The height of a line of text, and of its part above the baseline, as shares of the font's size.
const LINE_HEIGHT: f64 = 1.2;
const ASCENT: f64 = 0.95;
/// The mean width of a letter, as such a share. It decides where lines wrap.
const LETTER_WIDTH: f64 = 0.5;
/// Shapes lie over the map's art, which should show through.
const SHAPE_COLOR: Color = Color { a: 150, ..Color::hex(0x8a_94a8) };

impl Reader<'_> {
    pub(super) fn object_layer(&mut self, layer: &Element, from: &Inherited) -> Result<Vec<EntityDef>> {
        let mut objects = Vec::new();
        for object in layer.all("object") {
            let object = self.files.object(object, &self.tilesets)?;
            let element = object.element;
            let gid = element.count("gid")?.filter(|&gid| gid != 0);
            let tile = gid.map(|gid| self.files.tile(&object.tilesets, gid, &element)).transpose()?.flatten();
            self.count(layer, 1 + tile.as_ref().map_or(0, |tile| tile.parts.len()))?;
            let mut properties = tile.as_ref().map(|tile| tile.properties.clone()).unwrap_or_default();
            properties::add(&mut properties, &element)?;
            objects.push((element, tile, properties));
        }
        let role = from.role_among(objects.iter().map(|(_, _, properties)| properties), layer);
        let from = Inherited { role, ..from.clone() };
        let entities = objects.into_iter().map(|(object, tile, own)| self.object(layer, &from, &object, tile, own));
        let mut entities = entities.collect::<Result<Vec<_>>>()?;
        if layer.word("draworder") != "index" {
            entities.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        Ok(entities.into_iter().map(|(_, entity)| entity).collect())
    }

    /// The object, after the height in the picture that its place in the draw order goes by.
    fn object(
        &mut self,
        layer: &Element,
        from: &Inherited,
        object: &Element,
        tile: Option<Tile>,
        properties: Properties,
    ) -> Result<(f64, EntityDef)> {
        let from = from.shaded(object)?;
        let mut physics = from.physics.with(&properties, Some(object));
        let (role, is_guess) = (from.role.for_object(object), physics.collides.is_none());
        let mut entity = EntityDef::default();
        entity.id = object.count("id")?.filter(|&id| self.object_ids.insert(id)).map(|id| format!("object-{id}"));
        entity.name = object.get("name").map(String::from);
        entity.properties = properties;

        // The entity's origin, in pixels from the object's position and before its rotation.
        let mut center = DVec2::ZERO;
        if let Some(tile) = &tile {
            center = self.tile_object(object, tile, &from, role, &mut physics, &mut entity)?;
        } else if let Some(text) = object.child("text") {
            entity.text = self.text(text, object.pair("width", "height")?, &from)?;
        } else if object.count("gid")?.unwrap_or(0) == 0 {
            let (shape, projection) = (Shape::of(object)?, self.grid.projection().matrix2);
            center = projection * shape.center();
            if !matches!(shape, Shape::Point) && role.settle(&mut physics, Has::OwnShape) {
                let frame = self.to_meters * DAffine2::from_mat2_translation(projection, -center);
                entity.colliders.extend(collider(&shape, frame, &physics, object));
                let has_own_color = physics.is_sensor == Some(true) || physics.moving_body().is_some();
                let color = layer.color("color")?.map(|color| Color { a: SHAPE_COLOR.a, ..color });
                let color = color.or((!has_own_color).then_some(SHAPE_COLOR)).map(|color| from.tinted(color));
                entity.color = if from.tinted(SHAPE_COLOR).a == 0 { Some(CLEAR) } else { color };
            }
        }
        entity.body = physics.moving_body().filter(|_| !entity.colliders.is_empty());
        self.note(layer, &physics, &entity.colliders, is_guess);

        let (position, rotation) = (object.pair("x", "y")?, object.number("rotation", 0.0)?);
        let position = self.grid.projection().transform_point2(position);
        let origin = position + turn(rotation) * center;
        entity.transform.position = floats(self.to_meters.transform_point2(origin));
        entity.transform.angle = 0.0 - rotation as f32;
        Ok((position.y, entity))
    }

    /// Gives the entity its sprite and its colliders, and returns its center.
    fn tile_object(
        &self,
        object: &Element,
        tile: &Tile,
        from: &Inherited,
        role: Role,
        physics: &mut Physics,
        entity: &mut EntityDef,
    ) -> Result<DVec2> {
        // Before Tiled 0.12, tile objects had no size of their own.
        let size = object.pair("width", "height")?;
        let size = DVec2::select(size.cmpeq(DVec2::ZERO), tile.size, size);
        let alignment = match tile.tileset.word("objectalignment") {
            word if !matches!(word.as_str(), "" | "unspecified") => word,
            _ if self.grid.layout == Layout::Isometric => "bottom".into(),
            _ => "bottomleft".into(),
        };
        let toward = |less, more| f64::from(alignment.contains(more)) - f64::from(alignment.contains(less));
        let center = -size / 2.0 * DVec2::new(toward("left", "right"), toward("top", "bottom"));
        let foot = DAffine2::from_translation(size * DVec2::new(-0.5, 0.5));
        let frame = self.to_meters * foot * tile.frame(object.count("gid")?.unwrap_or(0), size, false);
        entity.sprite = tile.sprite(frame, from.tint());
        if !tile.parts.is_empty() && role.settle(physics, Has::TileShapes) {
            entity.colliders = tile.colliders(frame, physics);
        } else if role.settle(physics, Has::ImageOnly) {
            entity.colliders.extend(collider(&Shape::Box(tile.size), frame, physics, object));
        }
        Ok(center)
    }

    /// Text in a box of `size` pixels.
    fn text(&self, element: &Element, size: DVec2, from: &Inherited) -> Result<Option<Text>> {
        let font = element.number("pixelsize", 16.0)?;
        if font <= 0.0 {
            element.warn("dropped text of no size");
            return Ok(None);
        }
        for style in ["bold", "italic", "underline", "strikeout"] {
            if element.flag(style, false)? {
                element.warn(format_args!("dropped the text style `{style}`"));
            }
        }
        if let Some(family) = element.get("fontfamily") {
            element.warn(format_args!("text in `{family}` is drawn in the built-in font"));
        }
        let mut text = Text::default();
        text.string = element.get("text").unwrap_or(&element.text).into();
        if element.flag("wrap", false)? && size.x > 0.0 {
            text.string = wrapped(&text.string, (size.x / (LETTER_WIDTH * font)).ceil() as usize);
        }
        let across;
        (text.align, across) = match element.word("halign").as_str() {
            "center" => (TextAlign::Center, 0.5),
            "right" => (TextAlign::Right, 1.0),
            _ => (TextAlign::Left, 0.0),
        };
        let down = match element.word("valign").as_str() {
            "center" => 0.5,
            "bottom" => 1.0,
            _ => 0.0,
        };
        let spare = size.y - LINE_HEIGHT * font * text.string.lines().count() as f64;
        text.offset =
            floats(self.to_meters.transform_point2(DVec2::new(across * size.x, down * spare + ASCENT * font)));
        text.size = Some((font * self.to_meters.matrix2.x_axis.x) as f32);
        text.color = Some(from.tinted(element.color("color")?.unwrap_or(Color::hex(0))));
        Ok(Some(text))
    }
}

/// Breaks lines between words, to at most `width` letters where that can be done.
fn wrapped(text: &str, width: usize) -> String {
    let mut lines = Vec::new();
    for paragraph in text.split('\n') {
        let mut words = paragraph.split(' ');
        let mut line = words.next().unwrap_or_default().to_string();
        let mut length = line.chars().count();
        for word in words {
            length += 1 + word.chars().count();
            if length > width {
                lines.push(std::mem::take(&mut line));
                length = word.chars().count();
            } else {
                line.push(' ');
            }
            line += word;
        }
        lines.push(line);
    }
    lines.join("\n")
}
