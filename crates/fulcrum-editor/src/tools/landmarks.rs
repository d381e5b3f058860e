//! What the painter leaves out and an editor must show: empty entities, cameras and pivots.

use fulcrum_render::DrawList;
use fulcrum_scene::{Entity, EntityRef, Scene};
use glam::Vec2;

use super::marks::arc;
use super::{Glyph, Mark, Pointer, Tone};
use crate::document::Document;
use crate::space::{is_flagged, is_out_of_reach};

/// How far outside a shape a click still hits it, in points.
const TOLERANCE: f32 = 3.0;
/// More crosses than this would hide the scene.
const MAX_CROSSES: usize = 500;

#[derive(Default)]
pub struct Landmarks {
    /// That of the scene when these were found.
    revision: Option<u64>,
    /// The entities that draw nothing.
    bare: Vec<Entity>,
    pivots: Vec<Entity>,
    cameras: Vec<Entity>,
}

impl Landmarks {
    pub fn refresh(&mut self, scene: &Scene) {
        if self.revision == Some(scene.revision()) {
            return;
        }
        *self = Self { revision: Some(scene.revision()), ..Self::default() };
        for entity in scene
            .entities()
            .filter(|entity| entity.is_active() && !is_flagged(scene, entity.handle(), |flags| flags.hidden))
        {
            let def = entity.def();
            let is_bare = entity.forms().next().is_none() && def.sprite.is_none() && def.text.is_none();
            self.bare.extend(is_bare.then_some(entity.handle()));
            self.pivots.extend(def.body.as_ref().and_then(|body| body.pivot.as_ref()).map(|_| entity.handle()));
            self.cameras.extend(def.camera.as_ref().map(|_| entity.handle()));
        }
    }

    fn origins<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = (Entity, Vec2)> + 'a {
        self.bare.iter().filter_map(|&entity| Some((entity, scene.entity(entity)?.world_transform().translation)))
    }

    /// All that is under the pointer, from front to back. Empty entities lie behind all that is drawn.
    pub fn pick(&self, scene: &Scene, list: &DrawList, pointer: &Pointer) -> Vec<Entity> {
        let bare = self
            .origins(scene)
            .filter(|&(entity, origin)| pointer.is_near(origin) && !is_out_of_reach(scene, entity))
            .map(|(entity, _)| entity);
        drawn_at(scene, list, pointer).into_iter().chain(bare).collect()
    }

    /// The empty entities whose origins lie between two corners.
    pub fn within<'a>(&'a self, scene: &'a Scene, min: Vec2, max: Vec2) -> impl Iterator<Item = Entity> + 'a {
        // A group would bring along children that lie outside the box.
        let is_leaf = |entity| scene.entity(entity).is_some_and(|entity| entity.children().is_empty());
        let inside = self.origins(scene).filter(move |&(entity, at)| at.clamp(min, max) == at && is_leaf(entity));
        inside.map(|(entity, _)| entity)
    }

    pub fn marks(&self, document: &Document, pixel: f32, marks: &mut Vec<Mark>) {
        let scene = document.scene();
        let tone = |entity, tone| if document.selection().contains(entity) { Tone::Selected } else { tone };
        let crosses = self.origins(scene).take(MAX_CROSSES);
        marks.extend(crosses.map(|(entity, origin)| Mark::Glyph(origin, Glyph::Cross, tone(entity, Tone::Faint))));
        for entity in self.cameras.iter().filter_map(|&entity| scene.entity(entity)) {
            let height = entity.def().camera.as_ref().and_then(|camera| camera.height);
            let [across, up] = scene.world_settings().window.size.map(|side| side.max(1) as f32);
            let half = Vec2::new(0.5 * across / up, 0.5) * height.unwrap_or(10.0 * entity.units_per_meter());
            let corners = [half, half * Vec2::new(-1.0, 1.0), -half, half * Vec2::new(1.0, -1.0)];
            let frame = entity.world_transform();
            marks.push(Mark::ring(corners.map(|at| frame.transform_point2(at)), tone(entity.handle(), Tone::Faint)));
        }
        for (center, rate) in self.pivots.iter().filter_map(|&entity| pivot(scene, scene.entity(entity)?)) {
            let turn: Vec<Vec2> = arc(center, 14.0 * pixel * Vec2::X, 4.6f32.copysign(rate)).collect();
            marks.push(Mark::Arrow(turn[turn.len() - 2], turn[turn.len() - 1], Tone::Joint));
            marks.extend([Mark::Line(turn, Tone::Joint), Mark::Glyph(center, Glyph::Ring, Tone::Joint)]);
        }
    }
}

/// The entities that are drawn under the pointer, from front to back.
pub fn drawn_at(scene: &Scene, list: &DrawList, pointer: &Pointer) -> Vec<Entity> {
    let mut hits: Vec<Entity> = list.pick_all(pointer.at, TOLERANCE * pointer.pixel).collect();
    hits.dedup();
    hits.retain(|&entity| scene.entity(entity).is_some() && !is_out_of_reach(scene, entity));
    hits
}

/// The point in the scene that an entity's body turns about, and its rate.
pub fn pivot(scene: &Scene, entity: EntityRef) -> Option<(Vec2, f32)> {
    let pivot = entity.def().body.as_ref()?.pivot.as_ref()?;
    let center = match pivot.point {
        Some(point) => scene.physics_to_world().transform_point2(point.into()),
        None => entity.world_transform().transform_point2(pivot.local_point.unwrap_or_default().into()),
    };
    Some((center, pivot.rate))
}
