//! Sprites that show only what their body's solid covers.

use fulcrum_scene::{Collider, EntityRef, Scene};
use fulcrum2d::Outline;
use glam::{Affine2, Vec2};

use crate::{Figure, Item, Quad};

/// The entities whose colliders clip an entity's sprite. There are none unless it is clipped.
pub(crate) fn clippers<'a>(scene: &'a Scene, entity: EntityRef<'a>) -> Vec<EntityRef<'a>> {
    let is_clipped = entity.def().sprite.as_ref().is_some_and(|sprite| sprite.clip);
    match entity.owner().and_then(|owner| scene.entity(owner)) {
        _ if !is_clipped => Vec::new(),
        Some(owner) if owner.handle() == entity.handle() || entity.def().colliders.is_empty() => {
            owner.subtree().filter(|part| part.owner() == Some(owner.handle()) && part.is_active()).collect()
        }
        _ => vec![entity],
    }
}

/// What the solids of `clippers` cover of an entity's sprite, if anything.
pub(crate) fn clipped(sprite: Item, entity: EntityRef, clippers: &[EntityRef]) -> Option<Item> {
    // This is done in the entity's frame, where lengths are the scene's, and not in the sprite's own.
    let placed = |figure: &Figure, pose: Affine2| {
        figure.rings().into_iter().map(move |ring| ring.into_iter().map(move |point| pose.transform_point2(point)))
    };
    let (reach, mut solids) = (sprite.bounds(), Vec::new());
    let has_solid = clippers.iter().any(|part| part.def().colliders.iter().any(Collider::is_solid));
    for &part in clippers {
        let pose =
            if part.handle() == entity.handle() { Affine2::IDENTITY } else { entity.pose().inverse() * part.pose() };
        let forms = part.forms().filter(|(_, collider, _)| collider.enabled && collider.is_solid() == has_solid);
        let figures = forms.map(|(.., form)| Figure::of_form(form)).filter(|it| it.bounds(pose).overlaps(reach));
        solids.extend(figures.map(|figure| placed(&figure, pose).map(Vec::from_iter).collect::<Vec<_>>()));
    }
    let to_square = sprite.pose.inverse();
    let is_within = |&point: &Vec2| to_square.transform_point2(point).abs().max_element() <= 0.5001;
    // Ground under one picture is by far the largest case, and needs no intersection.
    let rings = if solids.len() == 1 && sprite.figure.is_square() && solids[0].iter().flatten().all(is_within) {
        solids.pop()?
    } else {
        let solid = Outline::union(solids.into_iter().filter_map(|rings| Outline::new(rings).ok())).ok()?;
        let shown = Outline::new(placed(&sprite.figure, sprite.pose)).ok()?.intersection(&solid).ok()??;
        shown.rings().map(<[Vec2]>::to_vec).collect()
    };
    let area = Figure::Area(rings);
    Some(match &*sprite.figure {
        Figure::Quad(quad) => {
            let clip = Figure::Area(placed(&area, to_square).map(Vec::from_iter).collect());
            Item { figure: Figure::Quad(Quad { clip: Some(clip.into()), ..quad.clone() }).into(), ..sprite }
        }
        _ => Item { figure: area.into(), pose: Affine2::IDENTITY, ..sprite },
    })
}
