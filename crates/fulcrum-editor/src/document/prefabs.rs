//! Instances of prefabs in the document. They are whole entities here, and are cut down to their differences for a save.

use fulcrum_scene::{Diagnostic, Entity, EntityDef, EntityRef, Prefabs, Scene, SceneFile};

use super::history::History;
use super::{Document, Refusal, Result};
use crate::files::Work;
use crate::space::{frame_of, local_point};

impl Document {
    /// The paths of the prefabs that it uses, at any depth.
    pub fn prefab_files(&self) -> impl Iterator<Item = &str> {
        self.prefabs.files()
    }

    /// Reads its prefabs anew, while it is stopped. If that changes an instance, the steps to undo are forgotten.
    pub fn reload_prefabs(&mut self) -> Result<Vec<Diagnostic>> {
        let mut prefabs = Prefabs::new(self.scene.folder().clone());
        if self.prefabs.files().next().is_none() {
            prefabs.expand(&mut Work::scene(self))?;
            self.prefabs = prefabs;
            return Ok(Vec::new());
        }
        let (mut old, mut new) = (self.file(), self.file());
        let warnings = prefabs.expand(&mut new)?;
        self.prefabs.expand(&mut old)?;
        if new != old {
            self.replace(&new, self.is_modified())?;
        }
        self.prefabs = prefabs;
        Ok(warnings)
    }

    /// For a scene that has just been read along with its prefabs.
    pub fn forget_prefabs(&mut self) {
        self.prefabs = Prefabs::default();
    }

    /// Takes another scene in place of its own. What was selected stays so, as far as it is in the same place.
    pub fn replace(&mut self, file: &SceneFile, is_modified: bool) -> Result {
        let mut scene = Scene::from_file(file)?;
        scene.set_folder(self.scene.folder().clone());
        let pairs = self.scene.entities().zip(scene.entities());
        let kept = pairs.filter(|(old, new)| self.selection.contains(old.handle()) && old.name() == new.name());
        self.selection = kept.map(|(_, new)| new.handle()).collect();
        (self.scene, self.history) = (scene, History::after(&self.history));
        self.saved = (!is_modified).then(|| self.history.state());
        Ok(())
    }

    /// A whole instance, with an id if it needs one.
    fn instance(&mut self, plain: EntityDef) -> Result<EntityDef> {
        let mut file = SceneFile::default();
        file.entities.push(plain);
        self.prefabs.expand(&mut file)?;
        Ok(file.entities.remove(0))
    }

    /// Adds an instance at a point of the scene's frame.
    pub fn add_instance(&mut self, path: &str, at: glam::Vec2) -> Result {
        let parent = self.scene.physics_root();
        let mut def =
            self.instance(EntityDef::default().prefab(path).at(local_point(frame_of(&self.scene, parent), at)))?;
        self.edit("Add a prefab", |editing| {
            editing.scene.make_ids_unique(std::slice::from_mut(&mut def));
            let added = editing.spawn(&[def], parent, usize::MAX)?;
            editing.select(added);
            Ok(())
        })
    }

    /// An entity and all below it as the scene file of a prefab.
    pub fn to_prefab(&self, entity: EntityRef) -> SceneFile {
        let (mut file, mut root) =
            (SceneFile::default(), entity.to_tree().at([0.0; 2]).editor(fulcrum_scene::EditorFlags::default()));
        let own = self.scene.world_settings();
        (file.world.units_per_meter, file.world.layers) = (self.scene.units_per_meter(), own.layers.clone());
        if let Some(prefix) = root.instance_of.take().and(root.id.as_ref()).map(|id| format!("{id}.")) {
            let shorten = |id: &mut String| *id = id.strip_prefix(&prefix).unwrap_or(id).into();
            root.visit(&mut |part| {
                part.id.iter_mut().for_each(shorten);
                for joint in &mut part.joints {
                    joint.id.iter_mut().chain(&mut joint.to).for_each(shorten);
                    if let fulcrum_scene::JointKind::Gear(gear) = &mut joint.kind {
                        gear.joints.iter_mut().for_each(shorten);
                    }
                }
            });
        }
        file.entities.push(root);
        self.prefabs.clone().collapse(&mut file);
        file
    }

    /// Makes an entity a plain instance of a prefab, as that was last read. It keeps its place and its id.
    pub fn reset_instance(&mut self, entity: Entity, path: &str) -> Result {
        let old =
            self.scene.entity(entity).ok_or_else(|| Refusal::new("the entity is no longer in the scene"))?.to_def();
        let mut def =
            self.instance(EntityDef::default().prefab(path).id(old.id).editor(old.editor).transform(old.transform))?;
        self.edit("Reset to the prefab", |editing| editing.exchange(entity, &mut def))
    }

    /// Makes the selected instances plain entities.
    pub fn unpack(&mut self) -> Result {
        let instances = Vec::from_iter(self.selection.iter());
        self.edit("Unpack", |editing| {
            instances.into_iter().try_for_each(|it| editing.change(it, |def| def.instance_of = None))
        })
    }
}
