//! The menu bar and the context menus.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, DragValue, PopupCloseBehavior, Ui};
use fulcrum_export::Target;
use fulcrum_scene::BodyType;
use fulcrum2d::DebugFlags;

use super::Editor;
use super::actions::Action;
use super::bars::TOOLS;
use super::presets::Preset;
use crate::document::Edge;
use crate::files::Request;
use crate::playback::Command;

const OVERLAYS: [(&str, DebugFlags); 5] = [
    ("Collider shapes", DebugFlags::SHAPES),
    ("Joints", DebugFlags::JOINTS),
    ("Bounds", DebugFlags::BOUNDS),
    ("Centers of mass", DebugFlags::CENTERS),
    ("Contacts", DebugFlags::CONTACTS),
];

/// A menu that stays open while its switches are flipped.
pub fn settings_menu(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(title).config(config).ui(ui, contents);
}

impl Editor {
    fn item(&mut self, ui: &mut Ui, label: &str, action: Action) {
        let shortcut = action.shortcut().map(|shortcut| ui.ctx().format_shortcut(shortcut)).unwrap_or_default();
        let button = Button::new(label).shortcut_text(shortcut).min_size([190.0, 0.0].into());
        if ui.add_enabled(self.can(action), button).accessible_name(label).clicked() {
            self.act(action, ui.ctx());
            ui.close();
        }
    }

    /// Groups of items, with a line between each two.
    fn items(&mut self, ui: &mut Ui, groups: &[&[(&str, Action)]]) {
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            group.iter().for_each(|&(label, action)| self.item(ui, label, action));
        }
    }

    pub(super) fn menus(&mut self, ui: &mut Ui) {
        ui.menu_button("File", |ui| self.file_menu(ui));
        ui.menu_button("Edit", |ui| self.edit_menu(ui));
        ui.menu_button("Create", |ui| self.create_menu(ui));
        ui.menu_button("Tools", |ui| {
            for (index, group) in TOOLS.into_iter().enumerate() {
                (index > 0).then(|| ui.separator());
                group.iter().for_each(|&(name, tool)| self.item(ui, name, Action::Tool(tool)));
            }
        });
        settings_menu(ui, "View", |ui| self.view_menu(ui));
        ui.menu_button("Run", |ui| self.run_menu(ui));
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        self.items(ui, &[&[("New", Action::New), ("Open…", Action::Open)]]);
        let recent = self.files.recent().to_vec();
        ui.add_enabled_ui(!recent.is_empty(), |ui| {
            ui.menu_button("Open recent", |ui| {
                for path in recent {
                    if ui.button(path.display().to_string()).clicked() {
                        self.files.request(Request::Open(Some(path)));
                    }
                }
            })
        });
        self.items(
            ui,
            &[
                &[("Add a file…", Action::AddFile)],
                &[("Save", Action::Save), ("Save as…", Action::SaveAs)],
                &[
                    ("Export as a program…", Action::ExportGame(Target::Program)),
                    ("Export as a page…", Action::ExportGame(Target::Page)),
                ],
                &[("Export PNG…", Action::ExportPicture), ("Export GIF…", Action::ExportRun)],
                &[("Close", Action::Close), ("Quit", Action::Quit)],
            ],
        );
    }

    fn edit_menu(&mut self, ui: &mut Ui) {
        let label = |verb: &str, step: Option<&str>| step.map_or(verb.into(), |step| format!("{verb}: {step}"));
        let (undo, redo) = (label("Undo", self.document.undo_label()), label("Redo", self.document.redo_label()));
        self.items(ui, &[&[(&undo, Action::Undo), (&redo, Action::Redo)], &[]]);
        self.selection_menu(ui);
        self.items(
            ui,
            &[&[], &[("Select all", Action::SelectAll), ("Select none", Action::Escape), ("Find", Action::Find)]],
        );
    }

    fn selection_menu(&mut self, ui: &mut Ui) {
        let primary = self.document.selection().primary().and_then(|entity| self.document.scene().entity(entity));
        let is_enabled = primary.is_none_or(|entity| entity.def().enabled);
        let flags = primary.map(|entity| entity.def().editor.clone()).unwrap_or_default();
        self.items(
            ui,
            &[
                &[("Cut", Action::Cut), ("Copy", Action::Copy), ("Paste", Action::Paste)],
                &[("Duplicate", Action::Duplicate), ("Delete", Action::Delete), ("Rename", Action::Rename)],
                &[
                    ("Group", Action::Group),
                    (if is_enabled { "Disable" } else { "Enable" }, Action::Enable(!is_enabled)),
                    (if flags.locked { "Unlock" } else { "Lock" }, Action::Lock(!flags.locked)),
                    (if flags.hidden { "Show" } else { "Hide" }, Action::Hide(!flags.hidden)),
                    ("Save as a prefab…", Action::SavePrefab),
                ],
                &[],
            ],
        );
        ui.menu_button("Arrange", |ui| self.arrange_menu(ui));
        ui.menu_button("Body", |ui| {
            for kind in [BodyType::Dynamic, BodyType::Static, BodyType::Kinematic] {
                self.item(ui, &format!("Make {}", kind.as_str()), Action::MakeBody(kind));
            }
        });
    }

    fn arrange_menu(&mut self, ui: &mut Ui) {
        let align = |axis, share| Action::Align(Edge(axis, share));
        self.items(
            ui,
            &[
                &[("Align left", align(0, 0.0)), ("Align centers", align(0, 0.5)), ("Align right", align(0, 1.0))],
                &[("Align top", align(1, 1.0)), ("Align middles", align(1, 0.5)), ("Align bottom", align(1, 0.0))],
                &[("Flip left and right", Action::Flip(0)), ("Flip top and bottom", Action::Flip(1))],
                &[("Repeat…", Action::Repeat)],
            ],
        );
    }

    pub(super) fn create_menu(&mut self, ui: &mut Ui) {
        for preset in Preset::ALL {
            self.item(ui, &preset.label(), Action::Create(preset));
            if preset == Preset::Empty {
                self.items(
                    ui,
                    &[
                        &[
                            ("Child of the selection", Action::CreateChild),
                            ("Instance of a prefab…", Action::AddPrefab),
                        ],
                        &[],
                    ],
                );
            }
        }
    }

    pub(super) fn context_menu(&mut self, ui: &mut Ui) {
        if self.document.selection().is_empty() {
            self.create_menu(ui);
            self.items(ui, &[&[], &[("Paste", Action::Paste)]]);
        } else {
            self.selection_menu(ui);
            self.items(ui, &[&[], &[("Add a child", Action::CreateChild), ("Frame", Action::FrameSelection)]]);
        }
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        self.items(
            ui,
            &[
                &[("Frame the selection", Action::FrameSelection), ("Frame all", Action::FrameAll)],
                &[("Zoom in", Action::ZoomIn), ("Zoom out", Action::ZoomOut)],
                &[],
            ],
        );
        ui.checkbox(&mut self.viewport.follows_camera, "Play through the camera");
        ui.separator();
        self.grid_menu(ui);
        ui.separator();
        self.overlay_menu(ui);
    }

    pub(super) fn grid_menu(&mut self, ui: &mut Ui) {
        let grid = &mut self.tools.grid;
        ui.checkbox(&mut self.viewport.shows_grid, "Show the grid");
        ui.checkbox(&mut grid.snaps, "Snap to the grid").on_hover_text("G. Hold Ctrl for the opposite.");
        ui.horizontal(|ui| {
            let (mut step, _) = grid.cells(self.viewport.pointer_or_center(self.document.scene()).pixel);
            let mut is_fixed = grid.step.is_some();
            ui.checkbox(&mut is_fixed, "Fixed cell").on_hover_text("Otherwise the cell follows the zoom.");
            let field = DragValue::new(&mut step).speed(0.01).range(1e-4..=1e6);
            ui.add_enabled(is_fixed, field).accessible_name("Cell size");
            grid.step = is_fixed.then_some(step);
        });
    }

    pub(super) fn overlay_menu(&mut self, ui: &mut Ui) {
        let shown = std::mem::replace(&mut self.viewport.overlay, DebugFlags::NONE);
        for (label, flag) in OVERLAYS {
            let mut is_on = shown.contains(flag);
            ui.checkbox(&mut is_on, label);
            if is_on {
                self.viewport.overlay |= flag;
            }
        }
    }

    fn run_menu(&mut self, ui: &mut Ui) {
        self.items(
            ui,
            &[
                &[("Play or pause", Action::Run(Command::TogglePause))],
                &[("One step on", Action::Run(Command::Step)), ("One step back", Action::Run(Command::StepBack))],
                &[("Stop and restore", Action::Run(Command::Stop)), ("Stop and keep poses", Action::KeepPoses)],
            ],
        );
    }
}
