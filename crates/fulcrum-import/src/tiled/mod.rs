//! Maps of the Tiled editor, in XML or JSON.
//!
//! Each layer becomes an entity, with its tiles, objects or layers as children. Entities are drawn in
//! the order of the scene, which is then Tiled's own, so no sprite needs an `order`.

mod cells;
mod element;
mod grid;
mod json;
mod objects;
mod properties;
mod shape;
mod solid;
mod tile;
mod tile_layer;
mod tileset;
mod view;

use std::collections::BTreeSet;
use std::rc::Rc;

use fulcrum_scene::{BodyType, Collider, Color, Diagnostic, EntityDef, Properties, SceneFile, Sprite};
use glam::{DAffine2, DVec2, Vec4};

use crate::{Input, Options};
use element::{Element, Warnings};
use grid::{Grid, Layout};
use properties::Physics;
use shape::floats;
use solid::Role;
use tileset::{Files, Tilesets};

type Result<T> = std::result::Result<T, Diagnostic>;

/// The most sprites, objects and colliders that a map may come to.
const MAX_THINGS: usize = 1_000_000;
/// The color of colliders that are not to be seen.
const CLEAR: Color = Color { r: 0, g: 0, b: 0, a: 0 };
const WHITE: Color = Color::hex(0xff_ffff);

pub(crate) fn read(input: &Input, options: &Options, warnings: &mut Vec<Diagnostic>) -> Result<SceneFile> {
    let found = Warnings::default();
    let map = Element::parse(input.text()?.clone(), "", &found)?;
    if map.tag != "map" {
        return Err(
            map.error(format!("this is a Tiled {}, not a map; open the map (.tmx or .tmj) that goes with it", map.tag))
        );
    }
    let (grid, files) = (Grid::of(&map)?, Files::new(input.folder(), found.clone()));
    let pixels_per_meter = options.pixels_per_meter.map_or(grid.cell.y, f64::from);
    if !(pixels_per_meter > 0.0 && pixels_per_meter.is_finite()) {
        return Err(input.diagnostic(format!("cannot make a meter {pixels_per_meter} pixels long")));
    }
    let layers = layers(&map);
    check_names(input, &options.solid_layers, &layers)?;
    let has_collision_layer = layers.iter().any(|layer| solid::is_collision_layer(layer));
    let is_guessed = options.solid_layers.is_empty() && !has_collision_layer;
    let mut reader = Reader {
        is_seen_from_above: grid.layout != Layout::Orthogonal || is_guessed && view::is_from_above(&map)?,
        tilesets: files.tilesets(&map)?,
        files,
        grid,
        to_meters: DAffine2::from_scale(DVec2::new(1.0, -1.0) / pixels_per_meter),
        chosen: &options.solid_layers,
        has_collision_layer,
        has_ground: false,
        guesses: Default::default(),
        tile_layers: Vec::new(),
        object_ids: BTreeSet::new(),
        layer_count: 0,
        thing_count: 0,
        room_for_cells: cells::MAX_CELLS,
    };
    let mut scene = reader.scene(&map)?;
    reader.conclude(input, &mut scene, warnings)?;
    warnings.extend(found.take());
    Ok(scene)
}

fn is_layer(element: &Element) -> bool {
    matches!(element.tag.as_str(), "layer" | "objectgroup" | "imagelayer" | "group")
}

/// The layers in a map or a group, at any depth.
fn layers(parent: &Element) -> Vec<&Element> {
    let own = parent.children.iter().filter(|child| is_layer(child));
    own.flat_map(|layer| std::iter::once(&**layer).chain(layers(layer))).collect()
}

/// How far a layer is moved, in pixels. Before Tiled 0.15 an image layer's `x` and `y` said that, and it may still have them.
fn offset(layer: &Element) -> Result<DVec2> {
    let offset = layer.pair("offsetx", "offsety")?;
    if layer.tag != "imagelayer" || layer.get("offsetx").is_some() {
        return Ok(offset);
    }
    let old = layer.pair("x", "y")?;
    Ok(if old == DVec2::ZERO { offset } else { old })
}

fn is_called(layer: &Element, name: &str) -> bool {
    layer.name().to_lowercase() == name.to_lowercase()
}

fn check_names(input: &Input, chosen: &[String], layers: &[&Element]) -> Result<()> {
    let is_known = |name: &&String| *name == "none" || layers.iter().any(|layer| is_called(layer, name));
    let Some(unknown) = chosen.iter().find(|name| !is_known(name)) else { return Ok(()) };
    let names: Vec<_> = layers.iter().map(|layer| layer.name()).collect();
    Err(input.diagnostic(format!("no layer is called `{unknown}`; the map has `{}`", names.join("`, `"))))
}

/// What a layer passes on to all that is in it.
#[derive(Clone)]
struct Inherited {
    /// What colors are multiplied by. What is hidden has no opacity.
    shade: Vec4,
    physics: Physics,
    role: Role,
    /// Whether the user named the solid layers.
    is_chosen: bool,
}

impl Inherited {
    /// With the tint, the opacity and the visibility of a layer or an object.
    fn shaded(&self, element: &Element) -> Result<Self> {
        let opacity = element.number("opacity", 1.0)?.clamp(0.0, 1.0) * f64::from(element.flag("visible", true)?);
        let tint = fractions(element.color("tintcolor")?.unwrap_or(WHITE));
        Ok(Self { shade: self.shade * tint * Vec4::ONE.with_w(opacity as f32), ..self.clone() })
    }

    fn tinted(&self, color: Color) -> Color {
        Color::from_fractions((self.shade * fractions(color)).into())
    }

    /// What images are multiplied by, unless that is white.
    fn tint(&self) -> Option<Color> {
        Some(self.tinted(WHITE)).filter(|&tint| tint != WHITE)
    }

    /// The role of a layer whose tiles or objects have these properties. If they mark some as part of
    /// the ground, the others were left out on purpose.
    fn role_among<'a>(&self, mut contents: impl Iterator<Item = &'a Properties>, layer: &Element) -> Role {
        let is_marked = |properties| {
            let own = Physics::default().with(properties, None);
            let is_plain = own.is_sensor != Some(true) && own.material.one_way.is_none();
            own.collides == Some(true) && own.body.body_type == BodyType::Static && is_plain
        };
        let is_guess = !self.is_chosen && matches!(self.role, Role::Solid | Role::Shapes);
        if is_guess && !solid::is_collision_layer(layer) && contents.any(is_marked) {
            Role::TileShapes
        } else {
            self.role
        }
    }
}

fn fractions(color: Color) -> Vec4 {
    Vec4::from([color.r, color.g, color.b, color.a].map(f32::from)) / 255.0
}

struct Reader<'a> {
    files: Files<'a>,
    tilesets: Rc<Tilesets>,
    grid: Grid,
    /// From pixels with y down to meters with y up.
    to_meters: DAffine2,
    /// The names of the solid layers, if the user gave them.
    chosen: &'a [String],
    has_collision_layer: bool,
    is_seen_from_above: bool,
    /// Whether anything so far is solid and stays put.
    has_ground: bool,
    /// The layers in which things were guessed to be solid, and those in which to be sensors.
    guesses: [BTreeSet<String>; 2],
    /// Each with its entity's id.
    tile_layers: Vec<(Option<String>, Rc<Element>, Inherited)>,
    object_ids: BTreeSet<u32>,
    layer_count: usize,
    thing_count: usize,
    room_for_cells: u64,
}

impl Reader<'_> {
    fn scene(&mut self, map: &Element) -> Result<SceneFile> {
        let mut scene = SceneFile::default();
        scene.world.background = map.color("backgroundcolor")?.filter(|c| c.a > 0).map(|c| Color { a: u8::MAX, ..c });
        scene.world.properties = properties::of(map)?;
        if self.grid.layout != Layout::Orthogonal {
            map.warn(format_args!(
                "the map is {}, so it is taken as seen from above, with no gravity",
                map.word("orientation")
            ));
            scene.world.gravity = Some([0.0; 2]);
        }
        let is_chosen = !self.chosen.is_empty();
        let guess = if self.has_collision_layer { Role::TileShapes } else { Role::Shapes };
        let role = if is_chosen { Role::Nothing } else { guess };
        scene.entities =
            self.group(map, &Inherited { shade: Vec4::ONE, physics: Physics::default(), role, is_chosen })?;
        Ok(scene)
    }

    fn group(&mut self, group: &Element, from: &Inherited) -> Result<Vec<EntityDef>> {
        let mut entities = Vec::new();
        for child in &group.children {
            if is_layer(child) {
                entities.push(self.layer(child, from)?);
            } else if !matches!(child.tag.as_str(), "tileset" | "properties" | "propertytypes" | "editorsettings") {
                child.warn(format_args!("skipped `{}`, which is no kind of layer", child.tag));
            }
        }
        Ok(entities)
    }

    fn layer(&mut self, layer: &Rc<Element>, outer: &Inherited) -> Result<EntityDef> {
        self.layer_count += 1;
        let mut entity = EntityDef::default();
        entity.id = Some(format!("layer-{}", self.layer_count));
        entity.name = layer.get("name").map(String::from);
        entity.properties = properties::of(layer)?;
        entity.transform.position = floats(self.to_meters.transform_point2(offset(layer)?));
        if layer.number("parallaxx", 1.0)? != 1.0 || layer.number("parallaxy", 1.0)? != 1.0 {
            layer.warn("dropped a layer's parallax");
        }
        if !matches!(layer.word("mode").as_str(), "" | "normal") {
            layer.warn(format_args!("dropped the blend mode `{}`", layer.word("mode")));
        }

        let mut from = outer.shaded(layer)?;
        from.physics = outer.physics.with(&entity.properties, Some(layer));
        if !from.is_chosen {
            from.role = Role::guess(layer, outer.role, self.has_collision_layer);
        } else {
            if self.chosen.iter().any(|name| is_called(layer, name)) {
                from.role = Role::Solid;
            }
            // The choice outweighs what a layer says of its own solidity.
            let is_ground = from.physics.moving_body().is_none() && from.physics.is_sensor != Some(true);
            from.physics.collides.take_if(|_| is_ground);
        }
        if from.role == Role::Ground && layer.tag != "group" {
            let is_walked_over = self.is_seen_from_above && layer.tag == "layer";
            from.role = if is_walked_over { Role::TileShapes } else { Role::Solid };
            if is_walked_over && from.physics.collides.is_none() {
                layer.warn(format_args!(
                    "took `{}` for a floor that is seen from above, and so not solid",
                    layer.name()
                ));
            }
        }
        match layer.tag.as_str() {
            "group" => entity.children = self.group(layer, &from)?,
            "objectgroup" => entity.children = self.object_layer(layer, &from)?,
            "imagelayer" => entity.sprite = self.image_layer(layer, &from)?,
            _ => {
                self.tile_layer(layer, &from, &mut entity)?;
                self.tile_layers.push((entity.id.clone(), layer.clone(), from));
            }
        }
        Ok(entity)
    }

    fn image_layer(&self, layer: &Element, from: &Inherited) -> Result<Option<Sprite>> {
        let image = layer.child("image").map(|image| self.files.image(image)).transpose()?;
        let Some(image) = image.flatten() else { return Ok(None) };
        let map = (self.grid.count * self.grid.cell).max(self.grid.cell);
        let (size, start) = (image.size.unwrap_or(map), offset(layer)?);
        let (mut corner, mut tiling) = (DVec2::ZERO, DVec2::ONE);
        for (axis, key) in ["repeatx", "repeaty"].into_iter().enumerate() {
            if layer.flag(key, false)? {
                let before = (start[axis] / size[axis]).ceil();
                corner[axis] -= before * size[axis];
                tiling[axis] = before + ((map[axis] - start[axis]) / size[axis]).ceil();
            }
        }
        let mut sprite =
            tile::sprite(image, size * tiling, self.to_meters * DAffine2::from_translation(corner), from.tint());
        sprite.tiling = floats(tiling);
        Ok(Some(sprite))
    }

    fn count(&mut self, layer: &Element, things: usize) -> Result<()> {
        self.thing_count += things;
        if self.thing_count > MAX_THINGS {
            return Err(
                layer.error(format!("the map comes to more than the limit of {MAX_THINGS} sprites and colliders"))
            );
        }
        Ok(())
    }

    /// Keeps track of what was made of a tile or an object.
    fn note(&mut self, layer: &Element, physics: &Physics, colliders: &[Collider], is_guess: bool) {
        self.has_ground |=
            physics.body.body_type != BodyType::Dynamic && colliders.iter().any(|collider| !collider.sensor);
        if is_guess && self.chosen.is_empty() && !colliders.is_empty() {
            self.guesses[usize::from(physics.is_sensor == Some(true))].insert(layer.name().into());
        }
    }

    /// Makes a lone tile layer solid if nothing else is, and names the guesses.
    fn conclude(&mut self, input: &Input, scene: &mut SceneFile, warnings: &mut Vec<Diagnostic>) -> Result<()> {
        if let [(id, layer, from)] = &std::mem::take(&mut self.tile_layers)[..]
            && !self.has_ground
            && from.role == Role::Shapes
            && !self.is_seen_from_above
        {
            let mut waiting: Vec<_> = scene.entities.iter_mut().collect();
            while let Some(entity) = waiting.pop() {
                if entity.id == *id {
                    (entity.colliders, entity.color) = (self.solid_tiles(layer, from)?, Some(CLEAR));
                    break;
                }
                waiting.extend(&mut entity.children);
            }
        }
        let kinds = self.guesses.iter().zip(["solid", "sensors"]).filter(|(names, _)| !names.is_empty());
        let listed = |names: &BTreeSet<String>| Vec::from_iter(names.iter().map(String::as_str)).join("`, `");
        let mut said: Vec<_> =
            kinds.map(|(names, kind)| format!("took things in `{}` to be {kind}", listed(names))).collect();
        if !self.has_ground && self.chosen.is_empty() {
            said.push("nothing marks any ground as solid".into());
        }
        if !said.is_empty() {
            warnings.push(input.diagnostic(said.join(", and ") + "; --solid LAYER chooses the solid layers"));
        }
        Ok(())
    }
}
