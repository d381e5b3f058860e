//! The edits that menus and the hierarchy ask for, each as one step.

use std::rc::Rc;

use fulcrum_scene::{BodyType, Entity, EntityDef, EntityRef, Keep};

use super::densities::weigh_new_parts;
use super::history::Change;
use super::play_edits::PlayEdit;
use super::{Document, Editing, Result, fresh_name};
use crate::space::{frame_of, local_point};

impl Document {
    /// Adds an entity as the last child of `parent`, with a name like its own that is free, and selects it.
    pub fn create(&mut self, mut def: EntityDef, parent: Option<Entity>) -> Result<Entity> {
        let kind = def.name.take().unwrap_or_else(|| "Entity".into());
        def.name = Some(fresh_name(&self.scene, &kind));
        weigh_new_parts(&mut def, &[], &self.scene);
        self.edit(&format!("Create {}", kind.to_lowercase()), |editing| {
            let entity = editing.spawn(&[def], parent, usize::MAX)?[0];
            editing.select([entity]);
            Ok(entity)
        })
    }

    /// With an empty name, the entity goes by its id.
    pub fn rename(&mut self, entity: Entity, name: &str) -> Result {
        let name = Some(name.trim()).filter(|name| !name.is_empty());
        self.edit("Rename", |editing| {
            editing.change(entity, |def| {
                if name != def.name.as_deref().or(def.id.as_deref()) {
                    def.name = name.map(Into::into);
                }
            })
        })
    }

    pub fn set_enabled(&mut self, entities: &[Entity], enabled: bool) -> Result {
        self.change_all(if enabled { "Enable" } else { "Disable" }, entities, |def| def.enabled = enabled)
    }

    /// Gives each selected entity a body of this kind.
    pub fn set_body_kind(&mut self, kind: BodyType) -> Result {
        let tops = self.selection.tops(&self.scene);
        self.edit(&format!("Make {}", kind.as_str()), |editing| {
            tops.into_iter()
                .try_for_each(|top| editing.change(top, |def| def.body.get_or_insert_default().body_type = kind))
        })
    }

    pub fn delete_selected(&mut self) -> Result {
        let tops = self.selection.tops(&self.scene);
        self.edit("Delete", |editing| editing.despawn(&tops))
    }

    pub fn duplicate_selected(&mut self) -> Result {
        self.edit("Duplicate", |editing| editing.duplicate_selected().map(drop))
    }

    pub fn set_locked(&mut self, entities: &[Entity], is_on: bool) -> Result {
        self.change_all(if is_on { "Lock" } else { "Unlock" }, entities, |def| def.editor.locked = is_on)
    }

    pub fn set_hidden(&mut self, entities: &[Entity], is_on: bool) -> Result {
        self.change_all(if is_on { "Hide" } else { "Show" }, entities, |def| def.editor.hidden = is_on)
    }

    fn change_all(&mut self, label: &str, entities: &[Entity], change: impl Fn(&mut EntityDef)) -> Result {
        self.edit(label, |editing| entities.iter().try_for_each(|&entity| editing.change(entity, &change)))
    }

    /// Moves the selected entities under `parent`, ahead of its child `before` or else last. They
    /// stay where they are in the world.
    pub fn reparent_selected(&mut self, parent: Option<Entity>, before: Option<Entity>) -> Result {
        let tops = self.selection.tops(&self.scene);
        let siblings = parent.and_then(|parent| self.scene.entity(parent)).map_or(self.scene.roots(), |e| e.children());
        let mut from_there = siblings.iter().copied().skip_while(|&sibling| Some(sibling) != before);
        let before = from_there.find(|&sibling| !self.selection.contains(sibling));
        self.edit("Move in the hierarchy", |editing| {
            tops.into_iter().try_for_each(|top| editing.reparent(top, parent, before))
        })
    }

    /// Puts the selected entities under a new one, which stands in the middle of them.
    pub fn group_selected(&mut self) -> Result {
        let tops = self.selection.tops(&self.scene);
        let Some(first) = tops.first().and_then(|&top| self.scene.entity(top)) else { return Ok(()) };
        let (parent, index) = (first.parent(), first.sibling_index());
        let origins = tops.iter().filter_map(|&top| Some(self.scene.entity(top)?.world_transform().translation));
        let middle = origins.sum::<glam::Vec2>() / tops.len() as f32;
        let mut group = EntityDef::default();
        group.name = Some(fresh_name(&self.scene, "Group"));
        group.transform.position = local_point(frame_of(&self.scene, parent), middle);
        self.edit("Group", |editing| {
            let group = editing.spawn(&[group], parent, index)?[0];
            tops.into_iter().try_for_each(|top| editing.reparent(top, Some(group), None))?;
            editing.select([group]);
            Ok(())
        })
    }
}

impl Editing<'_> {
    /// Adds a copy of each selected entity beside it, and selects the copies. Joints among the originals become joints among
    /// the copies; joints to anything else keep leading there. A copy keeps its name, by which scripts find it.
    pub(super) fn duplicate_selected(&mut self) -> Result<Vec<Entity>> {
        let tops: Vec<EntityRef> =
            self.selection.tops(self.scene).into_iter().filter_map(|top| self.scene.entity(top)).collect();
        let mut defs: Vec<EntityDef> = tops.iter().map(|top| top.to_tree()).collect();
        let places: Vec<_> = tops.iter().map(|top| (top.handle(), top.parent())).collect();
        self.scene.make_ids_unique(&mut defs);
        let (mut copies, mut defs) = (Vec::new(), &defs[..]);
        for siblings in places.chunk_by(|a, b| a.1 == b.1) {
            let (last, parent) = siblings[siblings.len() - 1];
            let index = self.entity(last)?.sibling_index() + 1;
            copies.extend(self.spawn(defs.split_off(..siblings.len()).unwrap_or_default(), parent, index)?);
        }
        self.select(copies.iter().copied());
        Ok(copies)
    }

    pub(super) fn reparent(&mut self, entity: Entity, parent: Option<Entity>, before: Option<Entity>) -> Result {
        let view = self.entity(entity)?;
        let (old_parent, old_index, transform) = (view.parent(), view.sibling_index(), view.transform());
        let index = before.map_or(Ok(usize::MAX), |before| self.entity(before).map(EntityRef::sibling_index))?;
        let index = index - usize::from(old_parent == parent && old_index < index);
        self.scene.reparent(entity, parent, index, Keep::World)?;
        self.history.record(Change::Transform(entity, transform));
        self.history.record(Change::Place(entity, old_parent, old_index));
        if self.scene.is_playing() {
            self.note(PlayEdit::Reparent { entity, parent, before });
            self.live_edits.push(Rc::new(move |scene| scene.reparent(entity, parent, index, Keep::World)));
        }
        Ok(())
    }
}
