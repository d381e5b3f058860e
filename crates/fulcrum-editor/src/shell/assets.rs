//! The files that a scene names: choosing and writing them, and following them as they change on disk.

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::Context;
use fulcrum_export::{Game, Target};
use fulcrum_scene::catalog::{Table, Value};
use fulcrum_scene::{Entity, Script};
use glam::Vec2;

use super::Editor;
use super::panels::Drawer;
use crate::code::{self, Pad};
use crate::document::{Refusal, Result};
use crate::files::{Output, Request, Work};
use crate::watch::{Lookout, path_of};

/// What a file is being chosen or written for.
pub enum Pick {
    /// The key that these keys and indices lead to, in an entity or else in the world's settings.
    Key(Option<Entity>, Vec<String>),
    Script(Entity),
    /// The selected entity is to be a plain instance of it.
    Prefab,
    /// A new instance, at this point.
    Instance(Vec2),
}

#[derive(Default)]
pub struct Assets {
    pub picking: Option<Pick>,
    pub pad: Option<Pad>,
    lookout: Lookout,
    /// Whether the scene's file, or a prefab, has changed. They are read again once nothing is under way.
    is_scene_stale: bool,
    are_prefabs_stale: bool,
}

impl Editor {
    /// Has every file that the scene names read anew, from where the scene now is.
    pub(super) fn find_assets(&mut self) {
        self.reload_media();
        self.assets.lookout = Lookout::default();
        self.assets.pad = self.assets.pad.take().and_then(|pad| Pad::open(&pad.name, self.files.folder()).ok());
        self.assets.are_prefabs_stale = true;
        self.reload_prefabs();
    }

    fn reload_media(&mut self) {
        self.viewport.set_folder(self.files.folder());
        self.document.set_folder(self.files.folder());
        self.playback.speaker.forget_files();
    }

    fn reload_prefabs(&mut self) {
        if !self.document.scene().is_playing()
            && !self.tools.is_busy()
            && std::mem::take(&mut self.assets.are_prefabs_stale)
        {
            match self.document.reload_prefabs() {
                Ok(warnings) => warnings.iter().for_each(|warning| self.console.warn(warning)),
                Err(refusal) => self.console.error(refusal),
            }
        }
    }

    /// Call it once a frame, before the requests are served.
    pub(super) fn follow_files(&mut self, ctx: &Context) {
        self.write_script(ctx, self.files.has_requests());
        let (document, scene, file) = (&self.document, self.document.scene(), self.files.file());
        let pad = self.assets.pad.as_ref().map(|pad| pad.name.as_str());
        let names = || {
            let defs = || scene.entities().map(|entity| entity.def());
            let images = defs().filter_map(|def| def.sprite.as_ref()?.image.as_deref());
            let sounds = defs().flat_map(|def| &def.sounds).map(|sound| sound.file.as_str());
            let all = images
                .chain(sounds)
                .chain(document.prefab_files())
                .chain(pad)
                .chain(file.and_then(|file| file.to_str()));
            BTreeSet::from_iter(all).into_iter().map(String::from).collect()
        };
        let changed = self.assets.lookout.take_changed(ctx, scene, &mut self.console, names);
        let is_named = |path: &PathBuf, name: &str| path_of(scene.folder(), name).as_ref() == Some(path);
        let mut has_media = false;
        for path in &changed {
            if Some(path.as_path()) == file {
                self.assets.is_scene_stale = true;
            } else if document.prefab_files().any(|name| is_named(path, name)) {
                self.assets.are_prefabs_stale = true;
            } else {
                has_media |= !pad.is_some_and(|name| is_named(path, name));
            }
        }
        self.assets.pad.iter_mut().filter(|_| !changed.is_empty()).for_each(Pad::reload);
        if has_media {
            self.reload_media();
        }
        self.reload_prefabs();
        if !self.document.scene().is_playing()
            && !self.files.is_busy()
            && std::mem::take(&mut self.assets.is_scene_stale)
        {
            self.files.request(Request::Reload);
        }
    }

    /// Writes what was typed into a script file, once that is due. Returns whether all is well.
    pub(super) fn write_script(&mut self, ctx: &Context, is_urgent: bool) -> bool {
        let written = self.assets.pad.as_mut().map_or(Ok(false), |pad| pad.write(ctx, is_urgent));
        if written == Ok(true) && self.files.is_example() {
            self.document.mark_modified();
        }
        written.map_err(|error| self.files.fail(error)).is_ok()
    }

    pub(super) fn open_script(&mut self, entity: Entity, ctx: &Context) -> Result {
        let script = self.document.scene().entity(entity).and_then(|entity| entity.def().script.clone());
        if let Some(Script::File(name)) = script.filter(|_| self.write_script(ctx, true)) {
            self.assets.pad = Some(Pad::open(&name, self.files.folder())?);
            (self.drawer, self.assets.lookout) = (Some(Drawer::Script), Lookout::default());
        }
        Ok(())
    }

    pub(super) fn pick(&mut self, pick: Pick, request: Request) {
        self.assets.picking = Some(pick);
        self.files.request(request);
    }

    fn write(&mut self, pick: Pick, name: &str, output: Output) {
        let name = name.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        self.pick(pick, Request::Write(output.with_ending(name.into()).display().to_string(), output.into()));
    }

    pub(super) fn new_script(&mut self, entity: Entity) {
        let Some(view) = self.document.scene().entity(entity) else { return };
        let text = match &view.def().script {
            Some(Script::Source(text)) if !text.trim().is_empty() => text,
            _ => code::TEMPLATE,
        };
        let (name, output) = (view.name().into_owned(), Output::Script(text.into()));
        self.write(Pick::Script(entity), &name, output);
    }

    pub(super) fn save_prefab(&mut self) {
        let Some(entity) = self.document.single() else { return };
        let (name, prefab) = (entity.name().into_owned(), self.document.to_prefab(entity));
        self.write(Pick::Prefab, &name, Output::Prefab(Box::new(prefab)));
    }

    pub(super) fn export_game(&mut self, target: Target) {
        let name = self.files.name().split('.').next().unwrap_or_default().to_owned();
        match Game::new(self.files.name(), &Work::scene(&self.document), self.files.folder(), target) {
            Ok(game) => {
                let output = Output::Game(game, target);
                self.files
                    .request(Request::Write(output.with_ending(name.into()).display().to_string(), output.into()));
            }
            Err(error) => self.files.fail(error),
        }
    }

    /// Puts a file to the use that it was asked for.
    pub(super) fn take_picked(&mut self, name: String, ctx: &Context) -> Result {
        let read = |error: serde_json::Error| Refusal::new(error.to_string());
        match self.assets.picking.take() {
            Some(Pick::Key(Some(entity), path)) => self.document.edit("Choose a file", |editing| {
                let mut def = Table::values_of(&editing.entity(entity)?.to_def());
                def.put(&path, Value::Text(name));
                editing.set_def_of_selection(entity, def.to().map_err(read)?)
            }),
            Some(Pick::Key(None, path)) => self.document.edit("Choose a file", |editing| {
                let mut settings = Value::of(editing.scene().world_settings());
                settings.put(&path, Value::Text(name));
                editing.set_world(settings.to().map_err(read)?)
            }),
            Some(Pick::Script(entity)) => {
                self.document.edit("Add a script", |editing| {
                    editing.change(entity, |def| def.script = Some(Script::File(name)))
                })?;
                self.open_script(entity, ctx)
            }
            Some(Pick::Prefab) => {
                self.document.reload_prefabs()?;
                self.document.selection().single().map_or(Ok(()), |entity| self.document.reset_instance(entity, &name))
            }
            Some(Pick::Instance(at)) => {
                if path_of(self.files.folder(), &name).is_some_and(|path| self.files.is_source(&path)) {
                    return Err(Refusal::new("a scene cannot be a prefab within itself"));
                }
                self.document.add_instance(&name, at)
            }
            None => Ok(()),
        }
    }
}
