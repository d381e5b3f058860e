//! A scene's input, random numbers and script files.

use super::Scene;
use crate::script::{Library, Memory};
use crate::{Controls, Entity, Folder, Key, ScriptMessage};

impl Scene {
    /// Says where the script files are. Each is read when a play first needs it.
    pub fn set_folder(&mut self, folder: Folder) {
        if folder != self.library.folder {
            self.library.folder = folder;
            self.library.forget();
        }
    }

    /// Where the script files are. At first, that is an empty folder.
    pub fn folder(&self) -> &Folder {
        &self.library.folder
    }

    /// Reads and compiles every entity's script, and returns the errors. No hook is run.
    pub fn check_scripts(&self) -> Vec<ScriptMessage> {
        self.library.check(self.entities().filter_map(|entity| Some((entity.handle(), entity.def().script.as_ref()?))))
    }

    /// Reads the script files again, and says whether any has changed.
    ///
    /// Entities keep their state and do not start anew, and those that an error had stopped go on.
    /// A file that no longer compiles is reported, and its old code keeps running.
    pub fn reload_scripts(&mut self) -> bool {
        self.library.reload()
    }

    /// The errors and prints of scripts since the last call, oldest first. At most 1,000 of each are kept.
    pub fn take_script_messages(&mut self) -> Vec<ScriptMessage> {
        self.library.take_messages()
    }

    /// During play, sets the input of the next step. After that step, what was held stays held.
    pub fn set_controls(&mut self, controls: Controls) {
        if let Some(memory) = self.memory_mut() {
            memory.controls = controls;
        }
    }

    /// The input of the step that is under way, or else of the next.
    pub fn controls(&self) -> Controls {
        self.run.as_ref().map(|run| run.memory.controls).unwrap_or_default()
    }

    /// During play, the next of the numbers that scripts draw, from 0 up to but not including 1.
    /// They follow from the world's `seed`, and snapshots hold their state. Otherwise 0.
    pub fn random(&mut self) -> f64 {
        self.memory_mut().map_or(0.0, Memory::random)
    }

    /// The keys that scripts have asked about so far. A touch screen needs a button for each.
    #[doc(hidden)]
    pub fn keys_read(&self) -> &[Key] {
        &self.library.keys_read
    }

    /// The names and values of an entity's state or, without one, of the game's, as text for people.
    #[doc(hidden)]
    pub fn state_listing(&self, entity: Option<Entity>) -> Vec<(String, String)> {
        let name_of = |entity| self.entity(entity).map_or("a removed entity".into(), |entity| entity.name().into());
        self.run.as_ref().map(|run| run.memory.listing(entity, &name_of)).unwrap_or_default()
    }

    pub(crate) fn memory_mut(&mut self) -> Option<&mut Memory> {
        self.run.as_mut().map(|run| &mut run.memory)
    }

    pub(crate) fn library_mut(&mut self) -> &mut Library {
        &mut self.library
    }
}
