//! The scene that is being edited, with its selection and its history. Nothing here paints.
//!
//! While the scene is stopped, every edit can be undone. While it plays, edits apply to the run
//! alone, and can be made again when it stops.

mod anchors;
mod arrange;
mod clipboard;
mod commands;
mod cuts;
mod densities;
mod history;
mod names;
mod play_edits;
mod prefabs;
mod references;
mod selection;
#[cfg(test)]
pub mod tests;
mod three_way;

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use fulcrum_render::ImageStore;

use fulcrum_scene::{
    Diagnostic, Entity, EntityDef, EntityRef, Folder, Image, Prefabs, Scene, SceneError, SceneFile, Transform,
    WorldSettings,
};

use crate::files::Work;
pub use arrange::{Edge, Extents};
use history::{Change, History};
pub use names::{fresh_id, fresh_name};
use play_edits::PlayEdit;
pub use selection::Selection;

/// Why an edit was not made.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The key that is at fault, such as `colliders/1/density`, or nothing.
    pub key: String,
    pub cause: String,
}

pub type Result<T = ()> = std::result::Result<T, Refusal>;

impl Refusal {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { key: String::new(), cause: cause.into() }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl From<SceneError> for Refusal {
    fn from(error: SceneError) -> Self {
        Self { key: error.key(), cause: error.cause().into() }
    }
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self::new(error.to_string())
    }
}

/// A change that was made during play, in a form that the timeline can make again.
pub type LiveEdit = Rc<dyn Fn(&mut Scene) -> std::result::Result<(), SceneError>>;

pub struct Document {
    scene: Scene,
    selection: Selection,
    history: History,
    /// The history's state when the scene was last opened or saved.
    saved: Option<u64>,
    /// During play, the scene as it was before, which is what a save writes.
    before_play: Option<SceneFile>,
    /// Made during play, and not yet taken.
    live_edits: Vec<LiveEdit>,
    /// All that were made in this run.
    play_edits: Vec<PlayEdit>,
    prefabs: Prefabs,
    /// For the proportions of sprites that give no size.
    images: RefCell<ImageStore>,
    /// The text that was last cut, and the joints that led to it from what stayed.
    severed: Option<clipboard::Severed>,
    /// What the last edit has left out, until the user is told.
    pub remark: Option<String>,
}

impl Default for Document {
    fn default() -> Self {
        let history = History::default();
        let (scene, selection, saved) = (Scene::new(), Selection::default(), Some(history.state()));
        let (live_edits, play_edits, prefabs, images) = Default::default();
        Self {
            scene,
            selection,
            history,
            saved,
            before_play: None,
            live_edits,
            play_edits,
            prefabs,
            images,
            severed: None,
            remark: None,
        }
    }
}

impl Document {
    /// `is_modified` is for a scene that is not on disk as it is here.
    pub fn open(file: &SceneFile, is_modified: bool) -> Result<Self> {
        let empty = Self::default();
        Ok(Self { scene: Scene::from_file(file)?, saved: empty.saved.filter(|_| !is_modified), ..empty })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Says where the scene's files are, and has its images read anew.
    pub fn set_folder(&mut self, folder: &Folder) {
        self.scene.set_folder(folder.clone());
        self.images = ImageStore::new(folder.clone()).into();
    }

    /// The image of an entity's sprite.
    pub fn image_of(&self, entity: EntityRef) -> Option<Arc<Image>> {
        self.images.borrow_mut().get(entity.def().sprite.as_ref()?.image.as_ref()?)
    }

    /// Lends out the scene to something that may start it.
    pub fn start<R>(&mut self, start: impl FnOnce(&mut Scene) -> R) -> R {
        if !self.scene.is_playing() {
            self.finish();
            self.before_play = Some(self.scene.to_file());
        }
        self.run(start)
    }

    /// Lends out the scene to be stepped, rewound or stopped. It must not be edited or started there.
    pub fn run<R>(&mut self, run: impl FnOnce(&mut Scene) -> R) -> R {
        let revision = self.scene.revision();
        let result = run(&mut self.scene);
        if !self.scene.is_playing() {
            self.before_play = None;
            self.live_edits.clear();
            self.play_edits.clear();
        }
        if self.scene.revision() != revision {
            self.selection.prune(&self.scene);
        }
        result
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn select(&mut self, entities: impl IntoIterator<Item = Entity>) {
        self.set_selection(entities.into_iter().collect());
    }

    pub fn set_selection(&mut self, selection: Selection) {
        self.finish();
        self.selection = selection;
        self.selection.prune(&self.scene);
    }

    /// The selected entities, in the order in which they were selected.
    pub fn selected(&self) -> impl Iterator<Item = EntityRef<'_>> {
        self.selection.iter().filter_map(|entity| self.scene.entity(entity))
    }

    /// The selected entity, if there is exactly one.
    pub fn single(&self) -> Option<EntityRef<'_>> {
        self.scene.entity(self.selection.single()?)
    }

    /// The same, unless it is locked or hidden.
    pub fn single_in_reach(&self) -> Option<EntityRef<'_>> {
        self.single().filter(|entity| !crate::space::is_out_of_reach(&self.scene, entity.handle()))
    }

    /// Makes changes as one step. If `edit` fails while the scene is stopped, none of them stay.
    pub fn edit<R>(&mut self, label: &str, edit: impl FnOnce(&mut Editing) -> Result<R>) -> Result<R> {
        self.finish();
        let result = self.keep_editing(label, edit);
        match result {
            Ok(_) => self.finish(),
            Err(_) => self.cancel(),
        }
        self.selection.prune(&self.scene);
        result
    }

    /// Makes changes as part of a drag or of typing. Calls with the same label add to one step,
    /// until it is [finished](Self::finish) or [canceled](Self::cancel).
    pub fn keep_editing<R>(&mut self, label: &str, edit: impl FnOnce(&mut Editing) -> Result<R>) -> Result<R> {
        if !self.scene.is_playing() {
            self.history.open(label, &self.scene, &self.selection);
        }
        let Self { scene, selection, history, live_edits, play_edits, remark, .. } = self;
        edit(&mut Editing { scene, selection, history, live_edits, play_edits, remark })
    }

    pub fn finish(&mut self) {
        self.history.close(&self.scene);
    }

    pub fn cancel(&mut self) {
        self.history.cancel(&mut self.scene, &mut self.selection);
    }

    /// What undo would take back. During play, nothing.
    pub fn undo_label(&self) -> Option<&str> {
        self.history.undo_label().filter(|_| !self.scene.is_playing())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.redo_label().filter(|_| !self.scene.is_playing())
    }

    pub fn undo(&mut self) {
        if !self.scene.is_playing() {
            self.history.undo(&mut self.scene, &mut self.selection);
        }
    }

    pub fn redo(&mut self) {
        if !self.scene.is_playing() {
            self.history.redo(&mut self.scene, &mut self.selection);
        }
    }

    pub fn mark_saved(&mut self) {
        self.finish();
        self.saved = Some(self.history.state());
    }

    /// Says that there is something to save beside the scene itself.
    pub fn mark_modified(&mut self) {
        self.saved = None;
    }

    /// The changes that were made during play since the last call.
    pub fn take_live_edits(&mut self) -> Vec<LiveEdit> {
        std::mem::take(&mut self.live_edits)
    }

    /// Whether the scene is playing, and not paused.
    pub fn is_running(&self) -> bool {
        self.scene.is_playing() && !self.scene.is_paused()
    }
}

impl Work for Document {
    fn scene(&self) -> SceneFile {
        self.before_play.clone().unwrap_or_else(|| self.scene.to_file())
    }

    fn file(&self) -> SceneFile {
        let mut file = Work::scene(self);
        self.prefabs.clone().collapse(&mut file);
        file
    }

    fn has_play_edits(&self) -> bool {
        !self.play_edits.is_empty()
    }

    fn is_modified(&self) -> bool {
        self.saved != Some(self.history.state())
    }

    fn revision(&self) -> u64 {
        self.history.state()
    }
}

/// The only way to change a document's scene. It records each change in the step that is open.
pub struct Editing<'a> {
    scene: &'a mut Scene,
    selection: &'a mut Selection,
    history: &'a mut History,
    live_edits: &'a mut Vec<LiveEdit>,
    play_edits: &'a mut Vec<PlayEdit>,
    remark: &'a mut Option<String>,
}

impl Editing<'_> {
    pub fn scene(&self) -> &Scene {
        self.scene
    }

    pub fn entity(&self, entity: Entity) -> Result<EntityRef<'_>> {
        self.scene.entity(entity).ok_or_else(|| Refusal::new("the entity is no longer in the scene"))
    }

    pub fn select(&mut self, entities: impl IntoIterator<Item = Entity>) {
        *self.selection = entities.into_iter().collect();
    }

    pub fn set_transform(&mut self, entity: Entity, transform: Transform) -> Result {
        self.carrying_anchors(entity, |editing| editing.apply(Change::Transform(entity, transform)))
    }

    pub fn set_world(&mut self, settings: WorldSettings) -> Result {
        self.apply(Change::World(Box::new(settings)))
    }

    /// Changes an entity's components, starting from what they are now. See [`Editing::set_def`].
    pub fn change(&mut self, entity: Entity, change: impl FnOnce(&mut EntityDef)) -> Result {
        let mut def = self.entity(entity)?.to_def();
        change(&mut def);
        self.set_def(entity, def)
    }

    /// Adds entities, whose ids must be free, among the children of `parent`.
    pub fn spawn(&mut self, defs: &[EntityDef], parent: Option<Entity>, index: usize) -> Result<Vec<Entity>> {
        let entities = self.scene.spawn_all(defs, parent, index)?;
        entities.iter().for_each(|&entity| self.history.record(Change::Despawn(entity)));
        if self.scene.is_playing() {
            let defs = defs.to_vec();
            let made = entities
                .iter()
                .filter_map(|&top| self.scene.entity(top))
                .flat_map(EntityRef::subtree)
                .map(EntityRef::handle);
            self.note(PlayEdit::Spawn { defs: defs.clone(), parent, index, made: made.collect() });
            self.live_edits.push(Rc::new(move |scene| scene.spawn_all(&defs, parent, index).map(drop)));
        }
        Ok(entities)
    }

    fn apply(&mut self, change: Change) -> Result {
        let again = self.scene.is_playing().then(|| change.clone());
        let inverse = change.apply(self.scene)?;
        again.iter().filter_map(|change| PlayEdit::of(change, &inverse)).for_each(|edit| self.note(edit));
        self.history.record(inverse);
        if let Some(change) = again {
            self.live_edits.push(Rc::new(move |scene| change.clone().apply(scene).map(drop)));
        }
        Ok(())
    }
}
