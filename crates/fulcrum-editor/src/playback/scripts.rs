//! Reloading scripts when they are saved, and passing on what they say.

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::Context;
use fulcrum_scene::{Folder, Scene, Script, ScriptMessage};

use crate::console::{Console, Level};
use crate::watch::Watch;

#[derive(Default)]
pub struct Scripts {
    /// The scene's revision and folder that `files` was found for.
    known: Option<(u64, Folder)>,
    files: BTreeSet<PathBuf>,
    watch: Option<Watch>,
}

impl Scripts {
    pub fn reload_if_saved(&mut self, ctx: &Context, scene: &mut Scene, console: &mut Console) {
        self.follow(ctx, scene, console);
        let saved = self.watch.as_mut().map(Watch::take_changed).unwrap_or_default();
        if saved.is_empty() {
            return;
        }
        if !scene.is_playing() {
            // Play reads them anew in any case, but an error is better known at once.
            scene.check_scripts().iter().for_each(|message| report(message, console));
        } else if scene.reload_scripts() {
            saved.iter().for_each(|file| console.info(format_args!("Reloaded {}", file.display())));
        }
    }

    fn follow(&mut self, ctx: &Context, scene: &Scene, console: &mut Console) {
        if self
            .known
            .as_ref()
            .is_some_and(|(revision, folder)| *revision == scene.revision() && folder == scene.folder())
        {
            return;
        }
        let folder = scene.folder();
        self.known = Some((scene.revision(), folder.clone()));
        let name = |entity| match &scene.entity(entity)?.def().script {
            Some(Script::File(name)) => Some(name.as_str()),
            _ => None,
        };
        let names: BTreeSet<&str> = scene.with::<Script>().into_iter().filter_map(name).collect();
        let path = |name: &str| Some(folder.path()?.join(folder.find(name).as_deref().unwrap_or(name)));
        let files: BTreeSet<PathBuf> = names.into_iter().filter_map(path).collect();
        if files != self.files {
            let watch = (!files.is_empty()).then(|| Watch::new(ctx, files.iter().cloned()));
            let warn = |error: &_| console.warn(format_args!("scripts will not reload when saved: {error}"));
            self.watch = watch.and_then(|watch| watch.inspect_err(warn).ok());
            self.files = files;
        }
    }
}

pub fn report(message: &ScriptMessage, console: &mut Console) {
    console.add(if message.is_error { Level::Error } else { Level::Info }, &message.diagnostic);
}
