//! The panels, each joined to the document.

use egui::{Context, Popup, PopupAnchor, Response, RichText, SetOpenCommand, Ui};
use fulcrum_scene::{Entity, Script};
use fulcrum2d::DebugFlags;

use super::Editor;
use super::actions::Action;
use super::assets::Pick;
use crate::console::Level;
use crate::document::{Document, Refusal, Result};
use crate::files::Request;
use crate::inspector::{self, Changed, Sight};
use crate::playback::{self, Blow, Playback};
use crate::tools::{Glyph, Mark, Tone};
use crate::watch::path_of;
use crate::{code, theme};

/// How many hits have their impulses written in the viewport.
const MAX_READINGS: usize = 6;

/// What the panel below the timeline shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Drawer {
    Plots,
    Console,
    Script,
}

impl Editor {
    pub(super) fn hierarchy_panel(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let create = ui.menu_button("+", |ui| self.create_menu(ui)).response;
            create.accessible_name("Create an entity").on_hover_text("Create an entity");
            self.hierarchy.search_field(ui);
        });
        let shown = self.hierarchy.show(ui, &mut self.document);
        let wants_menu = self.report(shown) == Some(true);
        self.offer_context_menu(&ui.response(), wants_menu);
    }

    /// Returns whether the menu is open.
    fn offer_context_menu(&mut self, response: &Response, opens: bool) -> bool {
        let popup = Popup::menu(response).open_memory(opens.then_some(SetOpenCommand::Bool(true)));
        popup.anchor(PopupAnchor::PointerFixed).show(|ui| self.context_menu(ui)).is_some()
    }

    pub(super) fn inspector_panel(&mut self, ui: &mut Ui) {
        let (selection, entity) = (self.document.selection(), self.document.selection().primary());
        if selection.len() > 1 {
            ui.weak(format!("A change goes to all {} selected entities.", selection.len()));
        }
        let sight = Sight {
            document: &self.document,
            colors: entity.and_then(|entity| self.viewport.colors_of(entity)),
            script_faults: &self.console.script_faults,
            blows: &blows(&self.playback, &self.document, false),
        };
        let (edit, changed) = self.inspector.show(ui, &sight);
        if let Some((label, changed)) = edit.change.zip(changed) {
            let result = self.document.keep_editing(&label, |editing| match changed.clone() {
                Changed::Entity(entity, def) => editing.set_def_of_selection(entity, *def),
                Changed::World(settings) => editing.set_world(*settings),
            });
            if let Err(refusal) = &result {
                self.inspector.refuse(changed, &refusal.key, &refusal.cause);
            }
            self.notice = None;
            self.report(result);
            ui.request_repaint();
        }
        if edit.is_canceled {
            self.document.cancel();
        }
        self.report(edit.complaint.map_or(Ok(()), |cause| Err(Refusal::new(cause))));
        if !edit.is_ongoing && !self.tools.is_busy() {
            self.document.finish();
        }
        let result = match (edit.action, entity) {
            (Some(action), Some(entity)) => self.serve(action, entity, ui.ctx()),
            (Some(inspector::Action::Choose(path)), None) => {
                self.pick(Pick::Key(None, path), Request::PickFile);
                Ok(())
            }
            _ => Ok(()),
        };
        self.report(result);
    }

    fn serve(&mut self, action: inspector::Action, entity: Entity, ctx: &Context) -> Result {
        use inspector::Action::*;
        let Some(view) = self.document.scene().entity(entity) else { return Ok(()) };
        let prefab = view.def().instance_of.clone().unwrap_or_default();
        match action {
            Choose(path) => self.pick(Pick::Key(Some(entity), path), Request::PickFile),
            Share(path) => self.document.edit("Give all one value", |editing| editing.share(entity, &path))?,
            NewScript => self.new_script(entity),
            OpenScript => self.open_script(entity, ctx)?,
            OpenPrefab if self.files.is_example() => {
                return Err(Refusal::new("save the example first, so that its prefabs have a folder"));
            }
            OpenPrefab => self.files.request(Request::Open(path_of(self.files.folder(), &prefab))),
            ApplyToPrefab => {
                let request = Request::Apply(prefab, self.document.to_prefab(view).into());
                self.document.select([entity]);
                self.pick(Pick::Prefab, request);
            }
            RevertToPrefab => self.document.reset_instance(entity, &prefab)?,
            Unpack => self.document.unpack()?,
            FitSprite => self.document.fit_sprites()?,
            FitCollider => self.document.fit_colliders()?,
            TraceSprite => self.trace(entity)?,
        }
        Ok(())
    }

    fn trace(&mut self, entity: Entity) -> Result {
        let collider = inspector::trace(self.document.scene(), entity, self.files.folder())?;
        self.document.edit("Trace the sprite", |editing| editing.change(entity, |def| def.colliders.push(collider)))
    }

    pub(super) fn timeline_panel(&mut self, ui: &mut Ui) {
        let unseen = self.console.unseen();
        if unseen == Some(Level::Error) && self.drawer.is_none() {
            self.drawer = Some(Drawer::Console);
            ui.request_repaint();
        }
        ui.horizontal(|ui| {
            let color =
                unseen.map_or(theme::TEXT, |level| [theme::ACCENT, theme::WARNING, theme::ERROR][level as usize]);
            let script = self.assets.pad.as_ref().map(|_| (Drawer::Script, "Script".into()));
            for (drawer, label) in
                [(Drawer::Plots, "Plots".into()), (Drawer::Console, RichText::new("Console").color(color))]
                    .into_iter()
                    .chain(script)
            {
                if ui.selectable_label(self.drawer == Some(drawer), label).clicked() {
                    self.drawer = Some(drawer).filter(|&drawer| self.drawer != Some(drawer));
                }
            }
            ui.separator();
            if let Some(command) = self.playback.timeline(ui, self.document.scene()) {
                self.act(Action::Run(command), ui.ctx());
            }
        });
    }

    pub(super) fn drawer_panel(&mut self, ui: &mut Ui, drawer: Drawer) {
        ui.take_available_space();
        match drawer {
            Drawer::Plots => self.playback.plots(ui, self.document.scene()),
            Drawer::Console => self.console.show(ui),
            Drawer::Script => {
                if let Some(pad) = &mut self.assets.pad {
                    pad.show(
                        ui,
                        &code::faults_of(
                            &Script::File(pad.name.clone()),
                            self.document.scene(),
                            &self.console.script_faults,
                        ),
                    );
                }
            }
        }
    }

    pub(super) fn viewport_panel(&mut self, ui: &mut Ui) {
        let response = self.viewport.allocate(ui, &self.document);
        if response.contains_pointer() && ui.input(|input| input.pointer.any_pressed()) {
            self.notice = None;
        }
        let state = |editor: &Self| (editor.document.scene().revision(), editor.document.selection().primary());
        let before = state(self);
        let done = self.viewport.interact(ui, &response, &mut self.document, &mut self.tools);
        // While the scene runs, every button is for its scripts.
        let wants_menu = self.report(done) == Some(true) && !self.document.is_running();
        if wants_menu {
            self.menu_point = self.viewport.hovered_point(self.document.scene());
        }
        if !self.offer_context_menu(&response, wants_menu) {
            self.menu_point = None;
        }
        // The other panels were laid out before this happened.
        if state(self) != before {
            ui.request_repaint();
        }

        self.record_live_edits();
        self.playback.follow(self.document.selection().primary());
        self.playback.drag(self.document.scene(), self.tools.pull());
        let shown =
            playback::Viewport { response: &response, to_screen: self.viewport.to_screen(self.document.scene()) };
        self.document.run(|scene| self.playback.update(ui.ctx(), scene, &shown, &mut self.console));
        let (scene, shows_all) = (self.document.scene(), self.viewport.overlay.contains(DebugFlags::CONTACTS));
        let reading = |blow: &Blow| {
            let at = scene.physics_to_world().transform_point2(blow.point);
            [Mark::Glyph(at, Glyph::Cross, Tone::Hot), Mark::Label(at, inspector::short(blow.impulse.into()))]
        };
        let marks =
            blows(&self.playback, &self.document, shows_all).into_iter().take(MAX_READINGS).flat_map(reading).collect();
        self.viewport.paint(ui, &self.document, &mut self.tools, marks, &mut self.console);
    }
}

/// The hits of the last second, the latest first: all of them, or those of the selected body.
fn blows<'a>(playback: &'a Playback, document: &Document, all: bool) -> Vec<&'a Blow> {
    let (scene, selected) = (document.scene(), document.selection().primary());
    let body = selected.and_then(|entity| scene.entity(entity)?.owner());
    playback
        .recent_hits()
        .filter(|blow| scene.is_playing() && (all || body.is_some() && blow.bodies.contains(&body)))
        .collect()
}
