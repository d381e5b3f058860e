//! Cuts, and how the tree comes to show them.
//!
//! The engine cuts first, whoever asked for it. Then the components are rewritten to say what it now holds, so that a cut
//! body can be drawn, edited, copied and saved like any other.

mod family;
mod joints;
mod trace;

use fulcrum2d::{Cut, QueryFilter, Remains};

use super::Scene;
use super::play::not_playing;
use crate::Entity;
use crate::error::{Result, SceneError};

/// What a cut left of an entity's body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aftermath {
    /// The entity of the body that was cut.
    pub entity: Entity,
    /// The new entities of what came off it. They have its name, material, looks and properties, but no script.
    pub pieces: Vec<Entity>,
    /// Whether nothing of the body is left. Its entity is then disabled, and is removed once its hooks have heard of that.
    pub is_destroyed: bool,
    /// The area that is gone, dust included, in square units. It is negative after a fill.
    pub lost_area: f32,
    /// The entity of the body that hit it, if it broke by itself.
    pub other: Option<Entity>,
}

impl Scene {
    /// During play, carves, fills, slices or shatters the body that an entity is on, as [`World::cut`](fulcrum2d::World::cut)
    /// does. Points are in the physics root's frame. Returns `None` if the cut changes nothing.
    ///
    /// Colliders that are cut become polygons, and their sprites are [clipped](field@crate::Sprite::clip). Joints, and children that
    /// only show something, move to the piece that they are on.
    pub fn cut(&mut self, entity: Entity, cut: &Cut) -> Result<Option<Aftermath>> {
        let owner = self.tree.find(entity)?.layout.owner;
        let physics = &mut self.run.as_mut().ok_or_else(not_playing)?.physics;
        let body = owner.and_then(|owner| physics.body(owner)).map(|body| body.id());
        let body = body.ok_or_else(|| SceneError::new("it has no body that is simulated"));
        let remains = body.and_then(|body| physics.world.cut(body, cut).map_err(SceneError::new));
        let remains = remains.map_err(|error| self.tree.blame(entity, error))?;
        self.show_cuts();
        Ok(remains.and_then(|remains| self.aftermath(&remains)))
    }

    /// [`Scene::cut`] for each body that the cut reaches, as [`World::cut_all`](fulcrum2d::World::cut_all) does.
    pub fn cut_all(&mut self, cut: &Cut, filter: QueryFilter) -> Result<Vec<Aftermath>> {
        let all = self.world_mut().ok_or_else(not_playing)?.cut_all(cut, filter).map_err(SceneError::new)?;
        self.show_cuts();
        Ok(all.iter().filter_map(|remains| self.aftermath(remains)).collect())
    }

    /// What was cut or broke in the last step, or between that and the one before.
    pub fn cuts(&self) -> impl Iterator<Item = Aftermath> {
        self.world()
            .filter(|_| !self.stood_still())
            .into_iter()
            .flat_map(|world| world.events().cuts())
            .filter_map(|remains| self.aftermath(remains))
    }

    fn aftermath(&self, remains: &Remains) -> Option<Aftermath> {
        let entity_of = |body| Some(self.physics()?.party(body, None)?.body);
        Some(Aftermath {
            entity: entity_of(remains.body)?,
            pieces: remains.pieces.iter().filter_map(|piece| entity_of(piece.body)).collect(),
            is_destroyed: remains.is_removed,
            lost_area: remains.lost_area,
            other: remains.hit.and_then(|hit| entity_of(hit.body_b)),
        })
    }

    /// Has the tree catch up with the cuts that were made since the last step.
    pub(crate) fn show_cuts(&mut self) {
        if let Some(run) = &mut self.run {
            let all = run.physics.world.cuts_since_step();
            let cuts = all.get(std::mem::replace(&mut run.physics.ties.cuts_shown, all.len())..).map(<[_]>::to_vec);
            self.show(&cuts.unwrap_or_default());
        }
    }

    /// The same for those of a step that has just been taken.
    pub(super) fn show_cuts_of_step(&mut self) {
        if let Some(run) = &mut self.run {
            let shown = std::mem::take(&mut run.physics.ties.cuts_shown);
            let cuts = run.physics.world.events().cuts().get(shown..).map(<[_]>::to_vec);
            self.show(&cuts.unwrap_or_default());
        }
    }

    /// Removes the entities whose bodies were destroyed by the last step, unless a hook has enabled them again.
    pub(super) fn clear_husks(&mut self) {
        for husk in self.cuts().filter(|cut| cut.is_destroyed).map(|cut| cut.entity).collect::<Vec<_>>() {
            if self.tree.get(husk).is_some_and(|node| !node.def.enabled) {
                self.despawn(husk).ok();
            }
        }
    }
}
