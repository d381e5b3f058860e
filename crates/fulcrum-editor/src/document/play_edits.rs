//! Ending a run, and keeping what was changed in it.

use fulcrum_scene::catalog::{Table, Value};
use fulcrum_scene::{Entity, EntityDef, EntityRef, Scene, Transform};
use rustc_hash::FxHashMap;

use super::history::Change;
use super::three_way::follow;
use super::{Document, Editing, Refusal, Result};

/// What the user did during play, apart from what the run did.
pub(super) enum PlayEdit {
    Transform(Entity, Transform),
    /// Components or settings, before and after.
    Def(Entity, [Value; 2]),
    World([Value; 2]),
    Spawn {
        defs: Vec<EntityDef>,
        parent: Option<Entity>,
        index: usize,
        made: Vec<Entity>,
    },
    Despawn(Entity),
    Reparent {
        entity: Entity,
        parent: Option<Entity>,
        before: Option<Entity>,
    },
}

impl PlayEdit {
    pub(super) fn of(change: &Change, inverse: &Change) -> Option<Self> {
        Some(match (change, inverse) {
            (Change::Transform(entity, transform), _) => Self::Transform(*entity, transform.clone()),
            (Change::Def(entity, new), Change::Def(_, old)) => {
                Self::Def(*entity, [old, new].map(|def| Table::values_of(def)))
            }
            (Change::World(new), Change::World(old)) => Self::World([old, new].map(Value::of)),
            (Change::Despawn(entity), _) => Self::Despawn(*entity),
            _ => return None,
        })
    }
}

impl Document {
    /// Stops. As one step, it may leave the bodies where they are, and make again the edits of the run.
    pub fn stop(&mut self, keeps_poses: bool, keeps_edits: bool) -> Result {
        let edits = if keeps_edits { std::mem::take(&mut self.play_edits) } else { Vec::new() };
        let before = self.before_play.take().unwrap_or_default();
        self.run(|scene| if keeps_poses { drop(scene.stop_keeping_poses()) } else { scene.stop() });
        self.edit(if keeps_poses { "Keep simulated poses" } else { "Keep the edits of a run" }, |editing| {
            for (now, old) in editing.scene.entities().zip(before.all_entities()) {
                if (&now.def().transform, &now.def().joints) != (&old.transform, &old.joints) {
                    let old = now.def().clone().transform(old.transform.clone()).joints(old.joints.clone());
                    editing.history.record(Change::Def(now.handle(), old.into()));
                }
            }
            let mut handles = FxHashMap::default();
            let lost =
                edits.into_iter().filter_map(|edit| editing.make_again(edit, keeps_poses, &mut handles).err()).count();
            *editing.remark = (lost > 0).then(|| "Edits of what only that run had could not be kept.".into());
            Ok(())
        })
    }
}

impl Editing<'_> {
    /// Those of a later level are not this scene's.
    pub(super) fn note(&mut self, edit: PlayEdit) {
        if let (PlayEdit::Transform(entity, _), Some(PlayEdit::Transform(last, _))) = (&edit, self.play_edits.last())
            && entity == last
        {
            self.play_edits.pop();
        }
        self.play_edits.extend(self.scene.level().is_none().then_some(edit));
    }

    /// `handles` leads from the entities that were added in play to those that stand for them now.
    fn make_again(&mut self, edit: PlayEdit, keeps_poses: bool, handles: &mut FxHashMap<Entity, Entity>) -> Result {
        let now = |entity: Entity| handles.get(&entity).copied().unwrap_or(entity);
        let is_posed =
            |scene: &Scene, entity| keeps_poses && scene.entity(entity).is_some_and(|it| it.owner() == Some(entity));
        match edit {
            PlayEdit::Transform(entity, moved) if is_posed(self.scene, entity) => {
                self.change(entity, |def| def.transform.scale = moved.scale)
            }
            PlayEdit::Transform(entity, transform) => self.set_transform(now(entity), transform),
            PlayEdit::Def(entity, [before, after]) => self.repeat_change(now(entity), &before, &after),
            PlayEdit::World([before, after]) => {
                let mut settings = Value::of(self.scene.world_settings());
                follow(&mut settings, &before, &after);
                self.set_world(settings.to().map_err(|error| Refusal::new(error.to_string()))?)
            }
            PlayEdit::Despawn(entity) => self.despawn(&[now(entity)]),
            PlayEdit::Reparent { entity, parent, before } => {
                self.reparent(now(entity), parent.map(now), before.map(now))
            }
            PlayEdit::Spawn { defs, parent, index, made } => {
                let tops = self.spawn(&defs, parent.map(now), index)?;
                let all = tops.into_iter().filter_map(|top| self.scene.entity(top)).flat_map(EntityRef::subtree);
                handles.extend(made.into_iter().zip(all.map(EntityRef::handle)));
                Ok(())
            }
        }
    }
}
