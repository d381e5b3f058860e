//! Tile layers: a sprite for each run of like tiles, and the colliders of all that stand still.

use std::collections::btree_map::{BTreeMap, Entry};

use fulcrum_scene::{Collider, EntityDef, Geometry};
use glam::{DAffine2, DVec2, Vec2};

use super::cells::{self, Cell};
use super::element::Element;
use super::grid::Layout;
use super::shape::floats;
use super::solid::{Has, Role};
use super::tile::{Tile, collider};
use super::{CLEAR, Inherited, Reader, Result};

/// What each cell with one global id becomes, in meters from the cell's center.
#[derive(Default)]
struct Stamp {
    entity: EntityDef,
    /// The colliders that go to the layer.
    colliders: Vec<Collider>,
    /// Whether the sprite fills its cell upright, so that one can repeat over several.
    repeats: bool,
    /// If the one collider fills the cell, its place among the distinct ones that do.
    block: Option<usize>,
}

impl Reader<'_> {
    pub(super) fn tile_layer(&mut self, layer: &Element, from: &Inherited, entity: &mut EntityDef) -> Result<()> {
        let mut cells = cells::read(layer, &mut self.room_for_cells)?;
        self.grid.sort(&mut cells);
        let stamps = self.stamps(layer, from, &cells)?;
        let joins =
            |a: &Cell, b: &Cell| a.gid == b.gid && a.y == b.y && a.x.abs_diff(b.x) == 1 && stamps[&a.gid].repeats;
        for run in cells.chunk_by(joins) {
            let stamp = &stamps[&run[0].gid].entity;
            if stamp.sprite.is_none() && stamp.body.is_none() {
                continue;
            }
            self.count(layer, 1 + stamp.colliders.len())?;
            let mut tile = stamp.clone();
            tile.transform.position = floats((self.center(run[0]) + self.center(run[run.len() - 1])) / 2.0);
            if let Some(sprite) = &mut tile.sprite {
                sprite.tiling[0] = run.len() as f32;
                sprite.size = sprite.size.map(|[width, height]| [width * run.len() as f32, height]);
            }
            entity.children.push(tile);
        }
        entity.colliders = self.colliders(layer, cells, &stamps)?;
        entity.color = (!entity.colliders.is_empty()).then_some(CLEAR);
        Ok(())
    }

    /// The colliders that a layer has when all its tiles are solid.
    pub(super) fn solid_tiles(&mut self, layer: &Element, from: &Inherited) -> Result<Vec<Collider>> {
        let cells = cells::read(layer, &mut { cells::MAX_CELLS })?;
        let stamps = self.stamps(layer, &Inherited { role: Role::Solid, ..from.clone() }, &cells)?;
        self.colliders(layer, cells, &stamps)
    }

    fn center(&self, cell: Cell) -> DVec2 {
        self.to_meters.transform_point2(self.grid.foot(cell) + self.grid.cell * DVec2::new(0.5, -0.5))
    }

    fn cell_size(&self) -> DVec2 {
        self.to_meters.transform_vector2(self.grid.cell).abs()
    }

    fn stamps(&mut self, layer: &Element, from: &Inherited, cells: &[Cell]) -> Result<BTreeMap<u32, Stamp>> {
        let mut tiles = BTreeMap::new();
        for cell in cells {
            if let Entry::Vacant(entry) = tiles.entry(cell.gid) {
                self.count(layer, 1)?;
                entry.insert(self.files.tile(&self.tilesets, cell.gid, layer)?);
            }
        }
        let marks = tiles.values().flatten().map(|tile| &tile.properties);
        let role = from.role_among(marks, layer);
        let (mut stamps, mut blocks) = (BTreeMap::new(), Vec::<Collider>::new());
        let whole = Geometry::rectangle(floats(self.cell_size()));
        for (gid, tile) in tiles {
            let mut stamp = tile.map(|tile| self.stamp(layer, from, role, gid, tile)).unwrap_or_default();
            if let [only] = &stamp.colliders[..]
                && self.grid.layout == Layout::Orthogonal
                && (&only.geometry, only.offset, only.angle) == (&whole, [0.0; 2], 0.0)
            {
                // Merging saves colliders and changes nothing else, so a long search is not worth it.
                stamp.block = blocks.iter().take(256).position(|block| block == only).or_else(|| {
                    blocks.push(only.clone());
                    Some(blocks.len() - 1)
                });
            }
            stamps.insert(gid, stamp);
        }
        Ok(stamps)
    }

    fn stamp(&mut self, layer: &Element, from: &Inherited, role: Role, gid: u32, tile: Tile) -> Stamp {
        let cell = self.grid.cell;
        let room = if tile.tileset.word("tilerendersize") == "grid" { cell } else { tile.size };
        let from_foot = self.to_meters * DAffine2::from_translation(cell * DVec2::new(-0.5, 0.5));
        let frame = from_foot * tile.frame(gid, room, self.grid.is_hexagonal());

        let mut physics = from.physics.with(&tile.properties, Some(&tile.tileset));
        physics.material.properties = tile.properties.clone();
        let is_guess = physics.collides.is_none();
        let mut colliders = Vec::new();
        if !tile.parts.is_empty() && role.settle(&mut physics, Has::TileShapes) {
            colliders = tile.colliders(frame, &physics);
        } else if role.settle(&mut physics, Has::ImageOnly) {
            let frame = self.to_meters * DAffine2::from_translation(-cell / 2.0);
            colliders.extend(collider(&self.grid.cell_shape(), frame, &physics, layer));
        }
        self.note(layer, &physics, &colliders, is_guess && (role == Role::Solid || role == Role::Sensors));

        let mut entity = EntityDef::default();
        entity.sprite = tile.sprite(frame, from.tint());
        entity.body = physics.moving_body();
        entity.properties = tile.properties;
        if entity.body.is_some() {
            entity.colliders = std::mem::take(&mut colliders);
        }
        let fills = entity.sprite.as_ref().is_some_and(|s| s.angle == 0.0 && s.size == Some(floats(self.cell_size())));
        let repeats = fills && entity.body.is_none() && self.grid.layout == Layout::Orthogonal;
        Stamp { entity, colliders, repeats, block: None }
    }

    /// Places every cell's colliders, and merges those that fill their cells into rectangles.
    fn colliders(
        &mut self,
        layer: &Element,
        mut cells: Vec<Cell>,
        stamps: &BTreeMap<u32, Stamp>,
    ) -> Result<Vec<Collider>> {
        cells.retain(|cell| !stamps[&cell.gid].colliders.is_empty());
        cells.sort_by_key(|cell| (cell.y, cell.x));
        let block = |cell: &Cell| stamps[&cell.gid].block;
        let joins = |a: &Cell, b: &Cell| (a.x + 1, a.y) == (b.x, b.y) && block(a).is_some() && block(a) == block(b);
        // The first and the last cell of each, and the latest rectangle on each range of columns.
        let mut rectangles: Vec<[Cell; 2]> = Vec::new();
        let mut latest = BTreeMap::new();
        for run in cells.chunk_by(joins) {
            let (first, last) = (run[0], run[run.len() - 1]);
            let key = block(&first).map(|block| (first.x, last.x, block));
            match key.and_then(|key| latest.get(&key)).map(|&index: &usize| &mut rectangles[index]) {
                Some([_, end]) if end.y + 1 == last.y => *end = last,
                _ => {
                    self.count(layer, stamps[&first.gid].colliders.len())?;
                    latest.extend(key.map(|key| (key, rectangles.len())));
                    rectangles.push([first, last]);
                }
            }
        }
        let mut colliders = Vec::new();
        for corners in rectangles {
            let (stamp, [first, last]) = (&stamps[&corners[0].gid], corners.map(|cell| self.center(cell)));
            for mut collider in stamp.colliders.iter().cloned() {
                collider.offset = floats((first + last) / 2.0 + Vec2::from(collider.offset).as_dvec2());
                if stamp.block.is_some() {
                    collider.geometry = Geometry::rectangle(floats((last - first).abs() + self.cell_size()));
                }
                colliders.push(collider);
            }
        }
        Ok(colliders)
    }
}
