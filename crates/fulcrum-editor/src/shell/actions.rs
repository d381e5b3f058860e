//! All that a menu or a shortcut can ask for.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers, ViewportCommand};
use fulcrum_export::Target;
use fulcrum_scene::{BodyType, EntityRef};
use glam::Vec2;

use super::Editor;
use super::assets::Pick;
use super::presets::Preset;
use super::repeat::Repeat;
use crate::document::{Edge, Result};
use crate::files::{Request, Subject, Work};
use crate::playback::Command;
use crate::space::{is_out_of_reach, tidy};
use crate::tools::{Primitive, Tool};
use crate::viewport::Framing;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    New,
    Open,
    AddFile,
    Save,
    SaveAs,
    ExportPicture,
    ExportRun,
    ExportGame(Target),
    AddPrefab,
    SavePrefab,
    Close,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    Rename,
    Group,
    Repeat,
    Align(Edge),
    /// Mirrors along an axis.
    Flip(usize),
    Lock(bool),
    Hide(bool),
    Enable(bool),
    MakeBody(BodyType),
    SelectAll,
    /// Gives up the gesture, or else the tool, or else the selection.
    Escape,
    Confirm,
    Find,
    /// Moves the selection by cells of the grid.
    Nudge(Vec2),
    Create(Preset),
    CreateChild,
    Tool(Tool),
    FrameSelection,
    FrameAll,
    ZoomIn,
    ZoomOut,
    ToggleSnapping,
    Run(Command),
    KeepPoses,
}

const fn key(modifiers: Modifiers, key: Key, action: Action) -> (KeyboardShortcut, Action) {
    (KeyboardShortcut::new(modifiers, key), action)
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND: Modifiers = Modifiers::COMMAND;
const BOTH: Modifiers = COMMAND.plus(SHIFT);

/// Menus show an action's first shortcut.
const SHORTCUTS: &[(KeyboardShortcut, Action)] = &[
    key(COMMAND, Key::N, Action::New),
    key(COMMAND, Key::O, Action::Open),
    key(COMMAND, Key::I, Action::AddFile),
    key(COMMAND, Key::S, Action::Save),
    key(BOTH, Key::S, Action::SaveAs),
    key(COMMAND, Key::E, Action::ExportPicture),
    key(BOTH, Key::E, Action::ExportRun),
    key(COMMAND, Key::W, Action::Close),
    key(COMMAND, Key::Q, Action::Quit),
    key(COMMAND, Key::Z, Action::Undo),
    key(BOTH, Key::Z, Action::Redo),
    key(COMMAND, Key::Y, Action::Redo),
    key(COMMAND, Key::X, Action::Cut),
    key(COMMAND, Key::C, Action::Copy),
    key(COMMAND, Key::V, Action::Paste),
    key(COMMAND, Key::D, Action::Duplicate),
    key(PLAIN, Key::Delete, Action::Delete),
    key(PLAIN, Key::Backspace, Action::Delete),
    key(PLAIN, Key::F2, Action::Rename),
    key(COMMAND, Key::G, Action::Group),
    key(COMMAND, Key::R, Action::Repeat),
    key(SHIFT, Key::H, Action::Flip(0)),
    key(SHIFT, Key::V, Action::Flip(1)),
    key(COMMAND, Key::A, Action::SelectAll),
    key(PLAIN, Key::Escape, Action::Escape),
    key(PLAIN, Key::Enter, Action::Confirm),
    key(COMMAND, Key::F, Action::Find),
    key(PLAIN, Key::ArrowLeft, Action::Nudge(Vec2::NEG_X)),
    key(PLAIN, Key::ArrowRight, Action::Nudge(Vec2::X)),
    key(PLAIN, Key::ArrowUp, Action::Nudge(Vec2::Y)),
    key(PLAIN, Key::ArrowDown, Action::Nudge(Vec2::NEG_Y)),
    key(BOTH, Key::N, Action::Create(Preset::Empty)),
    key(PLAIN, Key::Q, Action::Tool(Tool::Select)),
    key(PLAIN, Key::W, Action::Tool(Tool::Move)),
    key(PLAIN, Key::E, Action::Tool(Tool::Rotate)),
    key(PLAIN, Key::R, Action::Tool(Tool::Scale)),
    key(PLAIN, Key::V, Action::Tool(Tool::Vertices)),
    key(PLAIN, Key::B, Action::Tool(Tool::Draw(Primitive::Box))),
    key(PLAIN, Key::C, Action::Tool(Tool::Draw(Primitive::Circle))),
    key(PLAIN, Key::U, Action::Tool(Tool::Draw(Primitive::Capsule))),
    key(PLAIN, Key::O, Action::Tool(Tool::Outline)),
    key(PLAIN, Key::L, Action::Tool(Tool::Polyline)),
    key(PLAIN, Key::J, Action::Tool(Tool::Joint)),
    key(PLAIN, Key::P, Action::Tool(Tool::Pivot)),
    key(PLAIN, Key::K, Action::Tool(Tool::Cut)),
    key(PLAIN, Key::F, Action::FrameSelection),
    key(PLAIN, Key::Home, Action::FrameAll),
    key(PLAIN, Key::Plus, Action::ZoomIn),
    key(SHIFT, Key::Plus, Action::ZoomIn),
    key(PLAIN, Key::Equals, Action::ZoomIn),
    key(PLAIN, Key::Minus, Action::ZoomOut),
    key(PLAIN, Key::G, Action::ToggleSnapping),
    key(PLAIN, Key::F5, Action::Run(Command::TogglePause)),
    key(PLAIN, Key::F6, Action::Run(Command::Pause)),
    key(PLAIN, Key::F7, Action::Run(Command::Step)),
    key(SHIFT, Key::F7, Action::Run(Command::StepBack)),
    key(PLAIN, Key::F8, Action::Run(Command::Stop)),
    key(SHIFT, Key::F8, Action::KeepPoses),
];

impl Action {
    pub fn shortcut(self) -> Option<&'static KeyboardShortcut> {
        SHORTCUTS.iter().find(|(_, action)| *action == self).map(|(shortcut, _)| shortcut)
    }

    /// Whether its shortcut works even while text is being typed.
    fn is_global(self) -> bool {
        use Action::*;
        matches!(self, New | Open | AddFile | Save | SaveAs | Close | Quit | Find | Run(_) | KeepPoses)
    }

    /// Whether holding its key does it again and again.
    fn repeats(self) -> bool {
        use Action::*;
        matches!(self, Undo | Redo | Nudge(_) | ZoomIn | ZoomOut | Run(Command::Step | Command::StepBack))
    }
}

impl Editor {
    pub(super) fn obey_keys(&mut self, ctx: &Context) {
        // The Escape or Enter that ends typing has already taken the focus away.
        let is_typing = self.was_typing || ctx.egui_wants_keyboard_input() || egui::Popup::is_any_open(ctx);
        for event in ctx.input(|input| input.events.clone()) {
            let action = match event {
                Event::Key { key, modifiers, repeat, pressed: true, .. } => {
                    let is_it = |it: &KeyboardShortcut| it.logical_key == key && modifiers.matches_exact(it.modifiers);
                    let action = SHORTCUTS.iter().find(|(shortcut, _)| is_it(shortcut)).map(|&(_, action)| action);
                    // While the scene runs, plain keys are for its scripts.
                    let is_free =
                        |action: Action| modifiers.command || action.is_global() || !self.document.is_running();
                    action.filter(|&action| is_free(action) && (!repeat || action.repeats()) && action != Action::Paste)
                }
                Event::Cut => Some(Action::Cut),
                Event::Copy => Some(Action::Copy),
                Event::Paste(text) if !is_typing && !self.shows_gallery => {
                    let pasted = self.paste(&text);
                    self.report(pasted);
                    None
                }
                _ => None,
            };
            if let Some(action) = action.filter(|action| action.is_global() || !is_typing) {
                self.act(action, ctx);
            }
        }
    }

    fn paste(&mut self, text: &str) -> Result {
        self.tools.cancel(&mut self.document);
        let scene = self.document.scene();
        let snap = self.tools.grid.snap(&self.viewport.pointer_or_center(scene));
        let at = self.viewport.hovered_point(scene).map(|at| snap.point(at));
        self.document.paste(self.files.read_clip(text)?, text, at)
    }

    pub(super) fn can(&self, action: Action) -> bool {
        use Action::*;
        let (document, is_playing) = (&self.document, self.document.scene().is_playing());
        match action {
            New | Open | Quit => true,
            _ if self.shows_gallery => false,
            Undo => document.undo_label().is_some() || self.tools.is_busy(),
            Redo => document.redo_label().is_some(),
            Delete if self.tools.is_busy() => true,
            Align(_) => document.selection().len() > 1,
            SavePrefab => document.single().is_some() && !is_playing,
            Repeat | Flip(_) | Lock(_) | Hide(_) => !document.selection().is_empty(),
            Cut | Copy | Duplicate | Delete | Rename | Group | Enable(_) | MakeBody(_) | Nudge(_) | CreateChild => {
                !document.selection().is_empty()
            }
            Run(Command::Pause | Command::Stop | Command::StepBack) | KeepPoses => is_playing,
            _ => true,
        }
    }

    pub(super) fn act(&mut self, action: Action, ctx: &Context) {
        if self.can(action) {
            let result = self.carry_out(action, ctx);
            self.report(result);
            ctx.request_repaint();
        }
    }

    fn carry_out(&mut self, action: Action, ctx: &Context) -> Result {
        let Self { document, tools, viewport, files, .. } = self;
        let was_busy = tools.is_busy();
        match action {
            Action::Confirm => return tools.confirm(document),
            Action::Delete if was_busy => tools.back(),
            Action::ZoomIn => viewport.zoom(document.scene(), 1.4),
            Action::ZoomOut => viewport.zoom(document.scene(), 1.0 / 1.4),
            Action::ToggleSnapping => tools.grid.snaps ^= true,
            _ => tools.cancel(document),
        }
        match action {
            Action::Escape | Action::Undo | Action::Delete if was_busy => {}
            Action::Confirm | Action::ZoomIn | Action::ZoomOut | Action::ToggleSnapping => {}
            Action::New => files.request(Request::New),
            Action::Open => files.request(Request::Open(None)),
            Action::AddFile => files.request(Request::Add(None)),
            Action::Save => files.request(Request::Save),
            Action::SaveAs => files.request(Request::SaveAs),
            Action::Close => files.request(Request::Close),
            Action::Quit => files.request(Request::Quit),
            Action::ExportPicture | Action::ExportRun => {
                let view = viewport.view(document.scene());
                files.request(Request::Export(Box::new(match action {
                    Action::ExportRun => {
                        Subject::Run { scene: Work::scene(document).into(), overlay: viewport.overlay, view }
                    }
                    _ => Subject::Frame { list: viewport.picture(document.scene()), view },
                })));
            }
            Action::Undo => document.undo(),
            Action::Redo => document.redo(),
            Action::Copy | Action::Cut => {
                let text = files.to_clip(&document.copy()?);
                if action == Action::Cut {
                    document.cut_selected(&text)?;
                }
                ctx.copy_text(text);
            }
            Action::ExportGame(target) => {
                if self.write_script(ctx, true) {
                    self.export_game(target);
                }
            }
            Action::AddPrefab => self.pick(Pick::Instance(self.place_for_new()), Request::PickFile),
            Action::SavePrefab => self.save_prefab(),
            Action::Repeat => {
                let [low, high] = self.extents().whole();
                let width = if high.x > low.x { tidy(high.x - low.x) } else { self.document.scene().units_per_meter() };
                self.repeat = Some(Repeat { count: 3, step: width * Vec2::X });
            }
            Action::Align(edge) => {
                let extents = self.extents();
                self.document.align(&extents, edge)?;
            }
            Action::Flip(axis) => {
                let extents = self.extents();
                self.document.flip(&extents, axis)?;
            }
            Action::Lock(is_on) => document.set_locked(&Vec::from_iter(document.selection().iter()), is_on)?,
            Action::Hide(is_on) => document.set_hidden(&Vec::from_iter(document.selection().iter()), is_on)?,
            Action::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::Duplicate => document.duplicate_selected()?,
            Action::Delete => document.delete_selected()?,
            Action::Rename => self.hierarchy.start_renaming(document, document.selection().primary()),
            Action::Group => document.group_selected()?,
            Action::Enable(enabled) => document.set_enabled(&Vec::from_iter(document.selection().iter()), enabled)?,
            Action::MakeBody(kind) => document.set_body_kind(kind)?,
            Action::SelectAll => document.set_selection(document.scene().entities().map(EntityRef::handle).collect()),
            Action::Escape if tools.tool() == Tool::Select => document.select([]),
            Action::Escape => tools.choose(Tool::Select, document),
            Action::Find => self.hierarchy.focus_search(),
            Action::Nudge(cells) => self.nudge(cells)?,
            Action::Create(preset) => self.create(preset)?,
            Action::CreateChild => drop(document.create(Default::default(), document.selection().primary())?),
            Action::Tool(tool) => tools.choose(tool, document),
            Action::FrameSelection => viewport.frame(Framing::Selection),
            Action::FrameAll => viewport.frame(Framing::All),
            Action::Run(Command::Stop) | Action::KeepPoses if document.has_play_edits() => {
                files.request(Request::Stop { keeps_poses: action == Action::KeepPoses })
            }
            Action::Run(command) => self.run(command, ctx),
            Action::KeepPoses => document.stop(true, false)?,
        }
        Ok(())
    }

    /// Moves the selection by cells of the grid or, with snapping off, by points of the screen.
    fn nudge(&mut self, cells: Vec2) -> Result {
        let (scene, grid) = (self.document.scene(), self.tools.grid);
        let pixel = self.viewport.pointer_or_center(scene).pixel;
        let shift = cells * if grid.snaps { grid.cells(pixel).0 } else { pixel };
        let mut tops = self.document.selection().tops(scene);
        tops.retain(|&top| !is_out_of_reach(scene, top));
        self.document.edit("Move", |editing| tops.into_iter().try_for_each(|top| editing.shift(top, shift)))
    }

    fn run(&mut self, command: Command, ctx: &Context) {
        // The keys are the game's from here on.
        ctx.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
        if !self.write_script(ctx, true) {
            return;
        }
        let was_playing = self.document.scene().is_playing();
        self.record_live_edits();
        self.document.start(|scene| self.playback.command(command, scene, &mut self.console));
        if was_playing {
            return;
        }
        if self.document.scene().is_playing() {
            self.tools.choose(Tool::Select, &mut self.document);
            self.viewport.follows_camera = true;
        } else if let Err(error) = self.document.scene().check() {
            // The inspector then shows the fault in its place.
            self.document.select(error.entity());
        }
    }
}
