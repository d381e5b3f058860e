//! The editor's window: it holds every part, and passes things between them.

mod actions;
mod assets;
mod bars;
mod menus;
mod panels;
mod presets;
mod repeat;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use egui::{CentralPanel, Context, Frame, Id, Margin, Panel, Ui, ViewportCommand};

use glam::Vec2;

use crate::console::Console;
use crate::document::{Document, Extents, Result};
use crate::files::{Desktop, Files, Outcome, Request, Work};
use crate::gallery::Gallery;
use crate::hierarchy::Hierarchy;
use crate::inspector::Inspector;
use crate::playback::Playback;
use crate::tools::Tools;
use crate::viewport::{Framing, Viewport};
use crate::{WindowError, theme, window};
use assets::Assets;
use panels::Drawer;
use repeat::Repeat;

/// The width below which a window is laid out for being narrow, in points.
const NARROW: f32 = 1100.0;

/// What the editor opens first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Start {
    /// A scene, or a file of any format that imports.
    File(PathBuf),
    /// A built-in example, by its name.
    Example(String),
}

impl From<Start> for Request {
    fn from(start: Start) -> Self {
        match start {
            Start::File(path) => Self::Open(Some(path)),
            Start::Example(name) => Self::OpenExample(name),
        }
    }
}

/// Runs the editor until its window is closed. With nothing to open, it starts at the gallery.
pub fn edit(start: Option<Start>) -> std::result::Result<(), WindowError> {
    window::run("Fulcrum", [1360.0, 840.0], window::Purpose::Editing, |_| {
        Editor::new(&Desktop::of_user(), start.map(Into::into))
    })
}

/// The editor with no window and no files of its own, to be shown frame by frame. It is for the
/// `frame_time` example, and is no part of the API.
#[doc(hidden)]
pub fn without_window(ctx: &Context, start: Start) -> impl FnMut(&mut Ui) + use<> {
    theme::install(ctx);
    let mut editor = Editor::new(&Desktop::default(), Some(start.into()));
    move |ui| editor.show(ui)
}

pub struct Editor {
    document: Document,
    tools: Tools,
    viewport: Viewport,
    hierarchy: Hierarchy,
    inspector: Inspector,
    playback: Playback,
    console: Console,
    files: Files,
    gallery: Gallery,
    shows_gallery: bool,
    drawer: Option<Drawer>,
    /// Why the last edit was refused, and since when that has been shown.
    notice: Option<(String, Option<f64>)>,
    /// The point of the scene at which a context menu is open.
    menu_point: Option<Vec2>,
    assets: Assets,
    repeat: Option<Repeat>,
    /// Whether a field had the focus when the last frame ended.
    was_typing: bool,
    title: String,
}

impl Editor {
    pub(crate) fn new(desktop: &Desktop, request: Option<Request>) -> Self {
        let mut files = Files::new(desktop);
        request.into_iter().for_each(|request| files.request(request));
        Self {
            document: Document::default(),
            tools: Tools::default(),
            viewport: Viewport::default(),
            hierarchy: Hierarchy::default(),
            inspector: Inspector::default(),
            playback: Playback::default(),
            console: Console::default(),
            files,
            gallery: Gallery::default(),
            shows_gallery: true,
            drawer: None,
            notice: None,
            menu_point: None,
            assets: Assets::default(),
            repeat: None,
            was_typing: false,
            title: String::new(),
        }
    }

    /// One frame.
    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        if !self.files.is_busy() && self.repeat.is_none() {
            self.obey_keys(ctx);
        }
        for file in ctx.input(|input| input.raw.dropped_files.clone()) {
            let path = Some(file.path().to_owned());
            self.files.request(if self.shows_gallery { Request::Open(path) } else { Request::Add(path) });
        }
        self.follow_files(ctx);
        if let Some(outcome) = self.files.update(ctx, &self.document, &mut self.console) {
            let result = self.take_outcome(outcome, ctx);
            self.report(result);
        }
        if let Some(accepted) = self.repeat.as_mut().and_then(|repeat| repeat.show(ctx))
            && let Some(repeat) = self.repeat.take()
            && accepted
        {
            let result = self.document.repeat(repeat.count, repeat.step);
            self.report(result);
        }
        if self.shows_gallery {
            let request = CentralPanel::no_frame().show(ui, |ui| self.gallery.show(ui, self.files.recent())).inner;
            request.into_iter().for_each(|request| self.files.request(request));
        } else {
            self.lay_out(ui);
        }
        if let Some(remark) = self.document.remark.take() {
            self.console.warn(&remark);
            self.notice = Some((remark, None));
        }
        self.was_typing = ctx.egui_wants_keyboard_input();
        self.set_title(ctx);
    }

    fn lay_out(&mut self, ui: &mut Ui) {
        let widest = (0.4 * ui.available_width()).max(300.0);
        Panel::top("top").frame(frame(6, 5)).show(ui, |ui| self.top_bar(ui));
        Panel::bottom("status").frame(frame(10, 3)).show(ui, |ui| self.status_line(ui));
        // In a narrow window the strips take its whole width, and the side panels have sizes of their own.
        let is_narrow = ui.available_width() < NARROW;
        if is_narrow {
            self.strips(ui);
        }
        let [left, right] = if is_narrow { [140.0, 280.0] } else { [210.0, 340.0] };
        let left = Panel::left(Id::unique(("hierarchy", is_narrow)))
            .frame(frame(6, 6))
            .default_size(left)
            .size_range(120.0..=widest);
        left.show(ui, |ui| self.hierarchy_panel(ui));
        let right = Panel::right(Id::unique(("inspector", is_narrow)))
            .frame(frame(8, 6))
            .default_size(right)
            .size_range(260.0..=widest);
        right.show(ui, |ui| self.inspector_panel(ui));
        if !is_narrow {
            self.strips(ui);
        }
        Panel::left("tools").frame(frame(4, 4)).resizable(false).exact_size(41.0).show(ui, |ui| self.palette(ui));
        CentralPanel::no_frame().show(ui, |ui| self.viewport_panel(ui));
    }

    /// What lies above and below the viewport.
    fn strips(&mut self, ui: &mut Ui) {
        if let Some(drawer) = self.drawer {
            let heights = 80.0..=(0.6 * ui.available_height()).max(80.0);
            let (name, height) =
                if drawer == Drawer::Script { ("script", 0.4 * ui.available_height()) } else { ("drawer", 150.0) };
            let panel = Panel::bottom(name).frame(frame(8, 6)).resizable(true).default_size(height).size_range(heights);
            panel.show(ui, |ui| self.drawer_panel(ui, drawer));
        }
        Panel::bottom("timeline").frame(frame(8, 5)).show(ui, |ui| self.timeline_panel(ui));
        Panel::top("options").frame(frame(8, 6)).show(ui, |ui| self.tool_options(ui));
    }

    fn take_outcome(&mut self, outcome: Outcome, ctx: &Context) -> Result {
        self.tools.cancel(&mut self.document);
        match outcome {
            Outcome::Opened { scene, modified } => {
                self.close();
                self.document = Document::open(&scene, modified).inspect_err(|refusal| self.console.error(refusal))?;
                self.shows_gallery = false;
                self.find_assets();
            }
            Outcome::Closed => self.close(),
            Outcome::Saved => {
                self.document.mark_saved();
                self.find_assets();
            }
            Outcome::Reloaded(scene) => {
                self.document.replace(&scene, false)?;
                self.document.forget_prefabs();
                self.find_assets();
                self.console.info(format_args!("Reloaded {}", self.files.name()));
            }
            Outcome::Added(scene) => {
                let was_empty = self.document.scene().is_empty();
                self.document.add(scene)?;
                self.bring_into_view(was_empty)?;
            }
            Outcome::Picked(name) => self.take_picked(name, ctx)?,
            Outcome::Stop { keeps_poses, keeps_edits } => self.document.stop(keeps_poses, keeps_edits)?,
        }
        Ok(())
    }

    /// Moves what has just been added to the middle of the view, and widens that if it is too small.
    fn bring_into_view(&mut self, was_empty: bool) -> Result {
        let [low, high] = self.extents().whole();
        let scene = self.document.scene();
        let (view, snap) = (self.viewport.view(scene), self.tools.grid.snap(&self.viewport.pointer_or_center(scene)));
        if was_empty || (high - low).max_element() > view.height {
            self.viewport.frame(Framing::Selection);
        }
        self.document.move_added(if was_empty {
            Vec2::ZERO
        } else {
            snap.point(view.pose.translation - low.midpoint(high))
        })
    }

    fn extents(&mut self) -> Extents {
        Extents::of(&self.document, &self.viewport.picture(self.document.scene()))
    }

    /// Goes back to the gallery, with nothing left of the scene.
    fn close(&mut self) {
        (self.document, self.tools, self.viewport) = Default::default();
        (self.hierarchy, self.inspector, self.playback) = Default::default();
        (self.assets, self.repeat, self.drawer, self.notice) = Default::default();
        self.shows_gallery = true;
    }

    /// Tells the timeline of the edits made during play. It must know of them before it steps or rewinds.
    fn record_live_edits(&mut self) {
        self.document.take_live_edits().into_iter().for_each(|edit| self.playback.note(edit));
    }

    /// Says in the status line why an edit was refused.
    fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|refusal| self.notice = Some((format!("Not done: {refusal}."), None))).ok()
    }

    fn set_title(&mut self, ctx: &Context) {
        let mark = if self.document.is_modified() { "*" } else { "" };
        let title =
            if self.shows_gallery { "Fulcrum".into() } else { format!("{}{mark} - Fulcrum", self.files.name()) };
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

fn frame(x: i8, y: i8) -> Frame {
    Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(x, y))
}

impl eframe::App for Editor {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.files.guard_closing(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
