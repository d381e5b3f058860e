//! What each entity looks like, built once for each of its revisions.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use fulcrum_scene::{BodyType, Collider, Color, Diagnostic, Entity, EntityRef, Folder, Scene, Sprite};
use fulcrum2d::BodyId;
use glam::Vec2;

use crate::bounds::Bounds;
use crate::clip::{clipped, clippers};
use crate::text::Fonts;
use crate::{Figure, ImageStore, Item, Quad, theme};

/// An entity's figures, in the frame of its pose.
#[derive(Debug)]
pub(crate) struct Look {
    pub entity: Entity,
    /// Each with its draw order.
    pub items: Vec<(i32, Item)>,
    /// The shapes of its colliders, drawn or not, and whether each is a sensor.
    pub colliders: Vec<(Arc<Figure>, bool)>,
    /// Around both of those.
    pub bounds: Bounds,
    /// Its center of mass, once the overlay has asked for it.
    pub center: OnceLock<Option<Vec2>>,
    /// Whether its sprite's cell follows the time.
    pub is_animated: bool,
    style: Style,
    /// The color that a dynamic body was dealt, which it keeps while others come and go.
    hue: Option<Color>,
}

/// All that a look depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Style {
    revision: u64,
    /// The sum of the revisions of what clips its sprite.
    clip: u64,
    color: Color,
    /// What edges are mixed with to stand out from the background.
    ink: Color,
    meter: f32,
}

/// The looks of a scene's entities.
#[derive(Debug, Default)]
pub(crate) struct Looks {
    pub images: ImageStore,
    fonts: Fonts,
    /// In file order.
    all: Vec<Arc<Look>>,
    by_entity: HashMap<Entity, Arc<Look>>,
    /// The scene's revision, ink and units per meter at the last refresh.
    seen: Option<(u64, Color, f32)>,
    hues_dealt: usize,
}

impl Looks {
    pub fn new(folder: Folder) -> Self {
        Self { images: ImageStore::new(folder), ..Self::default() }
    }

    pub fn all(&self) -> &[Arc<Look>] {
        &self.all
    }

    pub fn colors_of(&self, entity: Entity) -> Option<[Color; 2]> {
        self.by_entity.get(&entity).map(|look| [look.style.color, look.style.ink])
    }

    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        self.images.take_warnings().into_iter().chain(self.fonts.take_warning()).collect()
    }

    /// Catches up with `scene`, and says whether anything but motion has happened.
    pub fn refresh(&mut self, scene: &Scene) -> bool {
        let ink = theme::ink(theme::background(scene));
        let now = Some((scene.revision(), ink, scene.world_settings().units_per_meter));
        if std::mem::replace(&mut self.seen, now) == now {
            return false;
        }
        let before = std::mem::take(&mut self.all);
        let recent =
            scene.world().into_iter().flat_map(|world| world.cuts_since_step().iter().chain(world.events().cuts()));
        let kin = recent.flat_map(|cut| cut.pieces.iter().map(|piece| (piece.body, Entity::from_bits(cut.user_data))));
        let parents: HashMap<BodyId, Entity> = kin.collect();
        for (index, entity) in scene.entities().enumerate() {
            let in_place = before.get(index).filter(|look| look.entity == entity.handle());
            let old = in_place.or_else(|| self.by_entity.get(&entity.handle())).cloned();
            let hue = old.as_ref().and_then(|old| old.hue).or_else(|| self.inherit_hue(&parents, entity));
            let hue = hue.or_else(|| self.deal_hue(entity));
            let color = self.color(scene, entity, hue);
            let clippers = clippers(scene, entity);
            let clip = clippers.iter().fold(0, |sum, part| part.revision().wrapping_add(sum));
            let style = Style { revision: entity.revision(), clip, color, ink, meter: entity.units_per_meter() };
            let look = old.filter(|old| old.style == style).unwrap_or_else(|| {
                let look = Arc::new(self.build(entity, &clippers, style, hue));
                self.by_entity.insert(entity.handle(), look.clone());
                look
            });
            self.all.push(look);
        }
        if self.by_entity.len() > self.all.len() {
            self.by_entity.retain(|&entity, _| scene.entity(entity).is_some());
        }
        true
    }

    /// A piece has the hue of the body that it came from.
    fn inherit_hue(&self, parents: &HashMap<BodyId, Entity>, entity: EntityRef) -> Option<Color> {
        self.by_entity.get(parents.get(&entity.body_id()?)?)?.hue
    }

    fn deal_hue(&mut self, entity: EntityRef) -> Option<Color> {
        (entity.owner() == Some(entity.handle()) && entity.body_type() == BodyType::Dynamic).then(|| {
            self.hues_dealt += 1;
            theme::series(self.hues_dealt - 1)
        })
    }

    /// Its own color, or else that of the body that it is on, or else one for that kind of body.
    fn color(&self, scene: &Scene, entity: EntityRef, hue: Option<Color>) -> Color {
        let owner = entity.owner().filter(|&owner| owner != entity.handle());
        let given = entity.def().color.or_else(|| scene.entity(owner?)?.def().color);
        given.unwrap_or_else(|| match entity.body_type() {
            BodyType::Static => theme::STATIC,
            BodyType::Kinematic => theme::KINEMATIC,
            BodyType::Dynamic => {
                owner.map_or(hue, |owner| self.by_entity.get(&owner)?.hue).unwrap_or_else(|| theme::series(0))
            }
        })
    }

    fn build(&mut self, entity: EntityRef, clippers: &[EntityRef], style: Style, hue: Option<Color>) -> Look {
        let (mut items, mut colliders) = (Vec::new(), Vec::new());
        if entity.is_active() {
            let enabled = entity.forms().filter(|(_, def, _)| def.enabled);
            colliders.extend(enabled.map(|(_, def, form)| (Arc::new(Figure::of_form(form)), !def.is_solid())));
            items = self.items(entity, &colliders, clippers, style);
        }
        let shapes = colliders.iter().map(|(figure, _)| figure.bounds(glam::Affine2::IDENTITY));
        let bounds = items.iter().map(|(_, item)| item.bounds()).chain(shapes).collect();
        let is_animated = entity.def().sprite.as_ref().is_some_and(|sprite| sprite.animation.is_some());
        Look { entity: entity.handle(), is_animated, items, colliders, bounds, center: OnceLock::new(), style, hue }
    }

    fn items(
        &mut self,
        entity: EntityRef,
        colliders: &[(Arc<Figure>, bool)],
        clippers: &[EntityRef],
        style: Style,
    ) -> Vec<(i32, Item)> {
        let def = entity.def();
        let stretch = glam::Affine2::from_mat2(entity.stretch());
        let sprite = def.sprite.as_ref().map(|sprite| (sprite.order, self.sprite(sprite, style)));
        let mut items = Vec::new();
        // A placeholder does not tell what shape the thing has.
        if sprite.as_ref().is_none_or(|(_, item)| is_placeholder(item)) {
            for ((figure, _), def) in
                colliders.iter().zip(entity.forms().map(|(_, def, _)| def).filter(|def| def.enabled))
            {
                // What floats is seen through the water.
                let order = i32::from(is_water(def));
                items.extend(collider(entity, figure, def, style).into_iter().flatten().map(|item| (order, item)));
            }
        }
        if let Some((order, item)) = sprite {
            let item = item.placed(stretch);
            let item = if clippers.is_empty() { Some(item) } else { clipped(item, entity, clippers) };
            items.extend(item.map(|item| (order, item)));
        }
        if let Some(text) = &def.text {
            let color = text.color.or(def.color).unwrap_or(style.ink);
            let glyphs = self.fonts.lay_out(text, style.meter).into_iter();
            items.extend(glyphs.map(|glyph| (text.order, glyph.filled(color).placed(stretch))));
        }
        let shows = |color: Color| color.a > 0;
        items.retain(|(_, item)| {
            item.pose.is_finite() && (item.fill.is_some_and(shows) || item.stroke.is_some_and(|line| shows(line.color)))
        });
        items.iter_mut().for_each(|(_, item)| item.entity = Some(entity.handle()));
        items
    }

    fn sprite(&mut self, sprite: &Sprite, style: Style) -> Item {
        let Some(name) = &sprite.image else {
            let item = Item::new(Figure::of_sprite(sprite)).filled(sprite.color.unwrap_or(style.color));
            return item.placed(sprite.frame(None, style.meter));
        };
        let image = self.images.of_sprite(sprite);
        let frame = sprite.frame(image.as_deref(), style.meter);
        let quad = image.and_then(|image| {
            let region = sprite.region_in(&image);
            if region.is_none() {
                self.images.warn(name, "a sprite's region lies outside the image");
            }
            Some(Quad { region: region?, image, tiling: sprite.tiling.into(), smooth: sprite.smooth, clip: None })
        });
        let quad = quad.unwrap_or_else(|| Quad { smooth: false, ..Quad::new(ImageStore::placeholder()) });
        Item::new(Figure::Quad(quad)).filled(sprite.color.unwrap_or(theme::WHITE)).placed(frame)
    }
}

/// An item of an entity's look, with the cell that its animation has come to if the item is its sprite.
pub(crate) fn at_present_cell(item: Item, entity: EntityRef) -> Item {
    let (Figure::Quad(quad), Some(sprite)) = (&*item.figure, &entity.def().sprite) else { return item };
    match sprite.cell_in(&quad.image, entity.sprite_cell()).filter(|_| !is_placeholder(&item)) {
        Some(region) => Item { figure: Figure::Quad(Quad { region, ..quad.clone() }).into(), ..item },
        None => item,
    }
}

fn is_water(collider: &Collider) -> bool {
    collider.area.as_ref().is_some_and(|area| area.water.is_some())
}

fn is_placeholder(item: &Item) -> bool {
    matches!(&*item.figure, Figure::Quad(quad) if Arc::ptr_eq(&quad.image, &ImageStore::placeholder()))
}

/// A collider's shape and, if it is round and moves, a spoke: without one, rolling looks like sliding.
fn collider(entity: EntityRef, figure: &Arc<Figure>, def: &Collider, style: Style) -> [Option<Item>; 2] {
    let (item, given) = (Item::new(figure.clone()), entity.def().color);
    let edge = theme::mix(style.color, style.ink, 0.35);
    match **figure {
        _ if is_water(def) => {
            let color = given.unwrap_or(theme::WATER);
            [Some(item.filled(theme::fade(color, 0.4)).stroked(theme::fade(color, 0.8), 1.0)), None]
        }
        _ if !def.is_solid() => {
            let color = given.unwrap_or(theme::SENSOR);
            [Some(item.filled(theme::fade(color, 0.15)).stroked(theme::fade(color, 0.7), 1.0)), None]
        }
        Figure::Line { .. } => [Some(item.stroked(given.unwrap_or(edge), 2.5)), None],
        Figure::Circle { center, radius } if entity.body_type() != BodyType::Static => {
            let spoke = Item::segment(center, center + radius * Vec2::X).stroked(edge, 1.2);
            [Some(item.filled(style.color).stroked(edge, 1.0)), Some(spoke)]
        }
        _ => [Some(item.filled(style.color).stroked(edge, 1.0)), None],
    }
}
