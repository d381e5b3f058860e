//! Reloading scripts when they are saved, and passing on what they say.

use egui::Context;
use fulcrum_scene::{Scene, Script, ScriptMessage};

use crate::console::{Console, Level};
use crate::watch::Lookout;

/// How many errors are kept, to be shown in their scripts.
const MAX_FAULTS: usize = 100;

#[derive(Default)]
pub struct Scripts(Lookout);

impl Scripts {
    pub fn reload_if_saved(&mut self, ctx: &Context, scene: &mut Scene, console: &mut Console) {
        let name = |entity| match &scene.entity(entity)?.def().script {
            Some(Script::File(name)) => Some(name.clone()),
            _ => None,
        };
        let saved =
            self.0.take_changed(ctx, scene, console, || scene.with::<Script>().into_iter().filter_map(name).collect());
        if saved.is_empty() {
            return;
        }
        console.script_faults.clear();
        if !scene.is_playing() {
            // Play reads them anew in any case, but an error is better known at once.
            scene.check_scripts().iter().for_each(|message| report(message, console));
        } else if scene.reload_scripts() {
            saved.iter().for_each(|file| console.info(format_args!("Reloaded {}", file.display())));
        }
    }
}

pub fn report(message: &ScriptMessage, console: &mut Console) {
    if message.is_error && console.script_faults.len() < MAX_FAULTS {
        console.script_faults.push(message.clone());
    }
    console.add(if message.is_error { Level::Error } else { Level::Info }, &message.diagnostic);
}
