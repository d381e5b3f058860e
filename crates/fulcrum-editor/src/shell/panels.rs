//! The panels, each joined to the document.

use egui::{Popup, PopupAnchor, Response, RichText, SetOpenCommand, Ui};
use fulcrum_scene::Entity;

use super::Editor;
use super::actions::Action;
use crate::console::Level;
use crate::document::Result;
use crate::files::Request;
use crate::inspector::{self, Changed};
use crate::{playback, theme};

/// What the panel below the timeline shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Drawer {
    Plots,
    Console,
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
        let (selection, scene) = (self.document.selection(), self.document.scene());
        let entity = selection.primary();
        if selection.len() > 1 {
            ui.weak(format!("The last of {} selected entities:", selection.len()));
        }
        let (edit, changed) = self.inspector.show(ui, scene, entity);
        if let Some((label, changed)) = edit.change.zip(changed) {
            let result = self.document.keep_editing(&label, |editing| match changed.clone() {
                Changed::Entity(entity, def) => editing.set_def(entity, *def),
                Changed::World(settings) => editing.set_world(settings),
            });
            if let Err(refusal) = &result {
                self.inspector.refuse(changed, &refusal.key, &refusal.cause);
            }
            self.notice = None;
            self.report(result);
            ui.request_repaint();
        }
        if !edit.is_ongoing && !self.tools.is_busy() {
            self.document.finish();
        }
        if let Some((action, entity)) = edit.action.zip(entity) {
            let result = self.serve(action, entity);
            self.report(result);
        }
    }

    fn serve(&mut self, action: inspector::Action, entity: Entity) -> Result {
        if action != inspector::Action::TraceSprite {
            self.picking = Some((entity, action));
            self.files.request(Request::PickFile);
            return Ok(());
        }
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
            for (drawer, label) in
                [(Drawer::Plots, "Plots".into()), (Drawer::Console, RichText::new("Console").color(color))]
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
        self.viewport.paint(ui, &self.document, &mut self.tools, &mut self.console);
    }
}
