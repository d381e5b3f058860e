//! Aligning, flipping and repeating the selection, and fitting a sprite and a collider to each other.

use fulcrum_render::DrawList;
use fulcrum_scene::{Entity, EntityRef, Form, Geometry};
use glam::{Affine2, Vec2};
use rustc_hash::FxHashMap;

use super::clipboard::place;
use super::{Document, Editing, Refusal, Result};
use crate::space::{frame_of, tidy, tidy_point};

/// What is lined up: an axis, and how far along it from the least side to the greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge(pub usize, pub f32);

/// The box around what is drawn of each selected entity and all below it, or else its origin.
pub struct Extents(Vec<(Entity, [Vec2; 2])>);

fn union([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> [Vec2; 2] {
    [a.min(c), b.max(d)]
}

impl Extents {
    pub fn of(document: &Document, list: &DrawList) -> Self {
        let (scene, mut boxes) = (document.scene(), FxHashMap::default());
        for (entity, corners) in list.items.iter().filter_map(|item| item.entity.zip(item.corners())) {
            boxes.entry(entity).and_modify(|known| *known = union(*known, corners)).or_insert(corners);
        }
        let extent = |top: EntityRef| {
            let drawn = top.subtree().filter_map(|part| boxes.get(&part.handle()).copied()).reduce(union);
            (top.handle(), drawn.unwrap_or([top.world_transform().translation; 2]))
        };
        Self(document.selection().tops(scene).into_iter().filter_map(|top| scene.entity(top)).map(extent).collect())
    }

    pub fn whole(&self) -> [Vec2; 2] {
        self.0.iter().map(|&(_, corners)| corners).reduce(union).unwrap_or_default()
    }
}

impl Editing<'_> {
    /// Moves an entity by a vector of the scene's frame.
    pub fn shift(&mut self, entity: Entity, shift: Vec2) -> Result {
        let view = self.entity(entity)?;
        let (mut transform, parent) = (view.transform(), frame_of(self.scene, view.parent()));
        transform.position = tidy_point(Vec2::from(transform.position) + parent.matrix2.inverse() * shift);
        self.set_transform(entity, transform)
    }
}

impl Document {
    pub fn align(&mut self, extents: &Extents, Edge(axis, share): Edge) -> Result {
        let line = |[low, high]: [Vec2; 2]| low.lerp(high, share)[axis];
        let goal = line(extents.whole());
        self.edit("Align", |editing| {
            extents
                .0
                .iter()
                .try_for_each(|&(top, corners)| editing.shift(top, (goal - line(corners)) * Vec2::AXES[axis]))
        })
    }

    /// Mirrors the selection along an axis, in its place.
    pub fn flip(&mut self, extents: &Extents, axis: usize) -> Result {
        let ([low, high], along) = (extents.whole(), Vec2::AXES[axis]);
        let mirror = Affine2::from_scale_angle_translation(1.0 - 2.0 * along, 0.0, (low + high) * along);
        self.edit("Flip", |editing| {
            extents.0.iter().try_for_each(|&(top, _)| {
                let view = editing.entity(top)?;
                let (mut def, parent) = (view.to_def(), frame_of(editing.scene, view.parent()));
                def.transform.scale[axis] *= -1.0;
                def.transform.angle = 0.0 - def.transform.angle;
                place(&mut def, parent.inverse() * mirror * view.world_transform());
                editing.set_transform(top, def.transform)
            })
        })
    }

    /// Adds so many copies of the selection, each a step further, and selects them all.
    pub fn repeat(&mut self, count: u32, step: Vec2) -> Result {
        self.edit("Repeat", |editing| {
            let mut all: Vec<Entity> = editing.selection.iter().collect();
            for _ in 0..count {
                let copies = editing.duplicate_selected()?;
                copies.iter().try_for_each(|&copy| editing.shift(copy, step))?;
                all.extend(copies);
            }
            editing.select(all);
            Ok(())
        })
    }

    /// Makes the sprite of each selected entity cover its colliders.
    pub fn fit_sprites(&mut self) -> Result {
        let fitted = |entity: EntityRef| {
            let mut def = entity.to_def();
            let sprite = def.sprite.as_mut()?;
            let turn = Vec2::from_angle(sprite.angle.to_radians());
            let [low, high] = collider_box(entity, Affine2::from_angle(-sprite.angle.to_radians()))?;
            sprite.size = Some(tidy_point(high - low));
            sprite.offset = tidy_point(turn.rotate(low + Vec2::from(sprite.anchor) * (high - low)));
            Some((entity.handle(), def))
        };
        self.fit("Fit the sprite", self.selected().filter_map(fitted).collect(), "it needs a sprite and a collider")
    }

    /// Makes the first collider of each selected entity fill its sprite.
    pub fn fit_colliders(&mut self) -> Result {
        let fitted = |entity: EntityRef| {
            let mut def = entity.to_def();
            let (sprite, collider) = def.sprite.as_ref().zip(def.colliders.first_mut())?;
            let frame = sprite.frame(self.image_of(entity).as_deref(), entity.units_per_meter());
            let size = Vec2::new(frame.x_axis.length(), frame.y_axis.length());
            match &mut collider.geometry {
                Geometry::Box(shape) => shape.size = tidy_point(size),
                Geometry::Ellipse(shape) => shape.size = tidy_point(size),
                Geometry::Circle(shape) => shape.radius = tidy(size.min_element() / 2.0),
                Geometry::Capsule(shape) => {
                    (shape.radius, shape.length) = (tidy(size.x / 2.0), tidy((size.y - size.x).max(0.0)))
                }
                _ => return None,
            }
            (collider.offset, collider.angle) = (tidy_point(frame.translation), sprite.angle);
            Some((entity.handle(), def))
        };
        let needs = "it needs a sprite, and a box, circle, ellipse or capsule as its first collider";
        self.fit("Fit the collider", self.selected().filter_map(fitted).collect(), needs)
    }

    fn fit(&mut self, label: &str, defs: Vec<(Entity, fulcrum_scene::EntityDef)>, needs: &str) -> Result {
        if defs.is_empty() {
            return Err(Refusal::new(needs));
        }
        self.edit(label, |editing| defs.into_iter().try_for_each(|(entity, def)| editing.set_def(entity, def)))
    }
}

/// The box around an entity's colliders, in a frame that `turn` leads to from the entity's own.
fn collider_box(entity: EntityRef, turn: Affine2) -> Option<[Vec2; 2]> {
    let frame = turn.matrix2 * entity.stretch().inverse();
    let reach = Vec2::new(frame.row(0).length(), frame.row(1).length());
    let boxes = entity.forms().flat_map(|(.., form)| {
        let (points, radius) = match form {
            Form::Convex { points, radius } => (points.clone(), *radius),
            Form::Outline(outline) => (outline.rings().flatten().copied().collect(), 0.0),
            Form::Polyline { points, .. } => (points.clone(), 0.0),
        };
        points.into_iter().map(move |point| [frame * point - radius * reach, frame * point + radius * reach])
    });
    boxes.reduce(union).filter(|[low, high]| low.cmplt(*high).all())
}
