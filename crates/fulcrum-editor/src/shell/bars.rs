//! The strips around the viewport: menus and play buttons, tools, their options, and the status line.

use egui::{Align, Button, Label, Layout, MenuBar, RichText, ScrollArea, Ui, vec2};
use fulcrum_scene::BodyType;

use super::Editor;
use super::actions::Action;
use super::menus::settings_menu;
use crate::tools::{CutTool, Drawing, JointTool, Primitive, Tool};
use crate::{pictograms, theme};

pub const TOOLS: [&[(&str, Tool)]; 3] = [
    &[
        ("Select", Tool::Select),
        ("Move", Tool::Move),
        ("Rotate", Tool::Rotate),
        ("Scale", Tool::Scale),
        ("Edit points", Tool::Vertices),
    ],
    &[
        ("Draw a box", Tool::Draw(Primitive::Box)),
        ("Draw a circle", Tool::Draw(Primitive::Circle)),
        ("Draw a capsule", Tool::Draw(Primitive::Capsule)),
        ("Draw an outline", Tool::Outline),
        ("Draw a polyline", Tool::Polyline),
    ],
    &[("Place a joint", Tool::Joint), ("Place a pivot", Tool::Pivot), ("Cut a body", Tool::Cut)],
];

const DRAWINGS: [(&str, &str, Drawing); 4] = [
    ("Dynamic", "A new body that falls and collides.", Drawing::Body(BodyType::Dynamic)),
    ("Static", "A new body that never moves, such as a floor.", Drawing::Body(BodyType::Static)),
    ("Kinematic", "A new body that moves only by its own velocity.", Drawing::Body(BodyType::Kinematic)),
    ("On the selection", "One more collider of the selected entity.", Drawing::Collider),
];

/// In points.
const TOOL_NAME_WIDTH: f32 = 100.0;
/// How long a refusal stays in the status line, in seconds.
const NOTICE_TIME: f64 = 6.0;

impl Editor {
    pub(super) fn top_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let middle = ui.max_rect().center().x;
            ui.allocate_ui(vec2(310.0, 24.0), |ui| {
                MenuBar::new().ui(ui, |ui| {
                    ui.spacing_mut().button_padding.x = 7.0;
                    ui.spacing_mut().item_spacing.x = 2.0;
                    self.menus(ui);
                })
            });
            ui.add_space((middle - 140.0 - ui.cursor().left()).max(0.0));
            if let Some(command) = self.playback.controls(ui, self.document.scene()) {
                self.act(Action::Run(command), ui.ctx());
            }
            if self.document.scene().is_playing() {
                let keep = ui.button("Keep poses").on_hover_text("Stop, and leave the bodies where they are now.");
                keep.clicked().then(|| self.act(Action::KeepPoses, ui.ctx()));
            }
        });
    }

    pub(super) fn palette(&mut self, ui: &mut Ui) {
        ScrollArea::vertical().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (index, group) in TOOLS.into_iter().enumerate() {
                (index > 0).then(|| ui.separator());
                group.iter().for_each(|&(name, tool)| self.tool_button(ui, name, tool));
            }
        });
    }

    fn tool_button(&mut self, ui: &mut Ui, name: &str, tool: Tool) {
        let (action, is_chosen) = (Action::Tool(tool), self.tools.tool() == tool);
        let response = ui.add(Button::selectable(is_chosen, "").min_size(vec2(32.0, 32.0))).accessible_name(name);
        let color = if is_chosen || response.hovered() { theme::STRONG } else { theme::WEAK };
        pictograms::tool(ui.painter(), response.rect.center(), tool, color);
        let key = action.shortcut().map(|shortcut| ui.ctx().format_shortcut(shortcut)).unwrap_or_default();
        if response.on_hover_text(format!("{name} ({key})")).clicked() {
            self.act(action, ui.ctx());
        }
    }

    pub(super) fn tool_options(&mut self, ui: &mut Ui) {
        let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            settings_menu(ui, "Overlay", |ui| self.overlay_menu(ui));
            settings_menu(ui, "Grid", |ui| self.grid_menu(ui));
            let snap = ui.toggle_value(&mut self.tools.grid.snaps, "Snap");
            snap.on_hover_text("Snap to the grid (G). Hold Ctrl for the opposite.");
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ScrollArea::horizontal().show(ui, |ui| self.options_of_tool(ui));
            });
        });
    }

    fn options_of_tool(&mut self, ui: &mut Ui) {
        let tools = &mut self.tools;
        let name = TOOLS.into_iter().flatten().find(|(_, tool)| *tool == tools.tool()).map_or("", |(name, _)| name);
        if tools.tool() != Tool::Joint {
            let label = ui.weak(name).accessible_name("Tool");
            // The options stay in one place from tool to tool.
            ui.add_space((TOOL_NAME_WIDTH - label.rect.width()).max(0.0));
        }
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 6.0;
        match tools.tool() {
            Tool::Draw(_) | Tool::Outline | Tool::Polyline => {
                for (label, tip, drawing) in DRAWINGS {
                    ui.selectable_value(&mut tools.drawing, drawing, label).on_hover_text(tip);
                }
            }
            Tool::Cut => {
                for cut in CutTool::ALL {
                    ui.selectable_value(&mut tools.cut, cut, cut.name()).on_hover_text(cut.hint());
                }
            }
            Tool::Joint => {
                for joint in JointTool::ALL {
                    ui.selectable_value(&mut tools.joint, joint, joint.name()).on_hover_text(joint.purpose());
                }
            }
            _ => {}
        }
    }

    pub(super) fn status_line(&mut self, ui: &mut Ui) {
        let (scene, now) = (self.document.scene(), ui.input(|input| input.time));
        self.notice.take_if(|(_, since)| now - *since.get_or_insert(now) > NOTICE_TIME);
        let size = vec2(ui.available_width(), 18.0);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            ui.weak(match (self.document.selection().len(), scene.len()) {
                (0, 1) => "1 entity".into(),
                (0, count) => format!("{count} entities"),
                (selected, count) => format!("{selected} of {count} selected"),
            });
            if let Some(at) = self.viewport.hovered_point(scene) {
                ui.separator();
                ui.label(RichText::new(format!("{:8.2}, {:7.2}", at.x, at.y)).monospace().color(theme::WEAK));
            }
            let text = match &self.notice {
                Some((notice, _)) => {
                    ui.request_repaint_after_secs(1.0);
                    RichText::new(notice).color(theme::WARNING)
                }
                None => RichText::new(self.tools.hint(&self.document)),
            };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
        });
    }
}
