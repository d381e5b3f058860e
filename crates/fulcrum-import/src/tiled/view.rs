//! Tells a map that is seen from above from one that is seen from the side, by how its tiles lie.

use super::element::Element;
use super::solid::Role;
use super::{Result, cells, is_layer};

/// A column and a row.
type Place = (i32, i32);

/// Seen from the side, ground has open space on top of it, and that is where the other things are. Seen from above, it
/// runs up to the walls or the map's edge, and the other things lie over it.
pub(super) fn is_from_above(map: &Element) -> Result<bool> {
    /// Ground of fewer rows than this may lie along the map's top edge, and still be stood on.
    const DEEP: i32 = 4;
    /// Fewer things than this tell nothing.
    const SOME: usize = 4;

    let mut layers = Vec::new();
    gather(map, Role::Shapes, &mut { cells::MAX_CELLS }, &mut layers)?;
    if let [(role @ Role::Shapes, _)] = &mut layers[..] {
        *role = Role::Ground;
    }
    let first = layers.iter().position(|&(role, _)| role == Role::Ground).unwrap_or(layers.len());
    let ground = places(&layers, |role| role == Role::Ground);
    let walls = places(&layers, |role| role == Role::Solid);
    let things = places(&layers[first..], |role| !matches!(role, Role::Ground | Role::TileShapes));
    let has = |places: &[Place], place: Place| places.binary_search(&place).is_ok();

    let rows = || ground.iter().map(|&(_, row)| row);
    let (Some(highest), Some(lowest)) = (rows().min(), rows().max()) else { return Ok(false) };
    let top = if map.flag("infinite", false)? { highest } else { 0 };
    let is_open = |&&(column, row): &&Place| {
        let is_at_edge = row == top && lowest - highest + 1 >= DEEP;
        !is_at_edge && !has(&ground, (column, row - 1)) && !has(&walls, (column, row - 1))
    };
    let (footholds, columns) = (ground.iter().filter(is_open).count(), ground.chunk_by(|a, b| a.0 == b.0).count());
    let lying_over = things.iter().filter(|&&place| has(&ground, place)).count();
    Ok(2 * footholds < columns || things.len() >= SOME && 10 * lying_over >= 9 * things.len())
}

/// The role and the tiles of each tile layer, from back to front.
fn gather(group: &Element, outer: Role, room: &mut u64, layers: &mut Vec<(Role, Vec<Place>)>) -> Result<()> {
    for layer in group.children.iter().filter(|child| is_layer(child)) {
        let role = Role::guess(layer, outer, false);
        if layer.tag == "layer" {
            layers.push((role, cells::read(layer, room)?.iter().map(|cell| (cell.x, cell.y)).collect()));
        }
        gather(layer, role, room, layers)?;
    }
    Ok(())
}

/// The places of the tiles in some layers, in order and each once.
fn places(layers: &[(Role, Vec<Place>)], wanted: impl Fn(Role) -> bool) -> Vec<Place> {
    let mut all: Vec<Place> =
        layers.iter().filter(|layer| wanted(layer.0)).flat_map(|layer| &layer.1).copied().collect();
    all.sort_unstable();
    all.dedup();
    all
}
