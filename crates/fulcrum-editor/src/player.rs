//! A scene in a plain window.

use std::cell::Cell;
use std::io::{self, Write};
use std::rc::Rc;

use egui::{Align2, CentralPanel, Key, Sense, Ui, ViewportCommand, vec2};
use fulcrum_render::{Framer, Painter, View};
use fulcrum_scene::{Entity, Recording, Scene, Script};
use fulcrum2d::DebugFlags;

use crate::canvas::{self, Canvas};
use crate::console::{Console, Level};
use crate::playback::{Command, Playback, Viewport};
use crate::window::{self, Purpose};
use crate::{WindowError, theme};

/// How far from a body a click may be and still take hold of it, in points.
const REACH: f32 = 3.0;

/// Shows a scene that is playing in a window with this title, until the window is closed.
///
/// Images are found in [`Scene::folder`], and `overlay` adds to the scene's own debug overlay.
/// Scripts' errors and output go to standard error. Returns the input since the run last started.
pub fn play(title: &str, scene: Scene, overlay: DebugFlags) -> Result<Recording, WindowError> {
    let recording = Rc::new(Cell::default());
    let kept = Rc::clone(&recording);
    play_then(title, scene, overlay, move |input| kept.set(input))?;
    Ok(recording.take())
}

/// The same, but `finish` is given the input as the window closes. When macOS ends a program, that is the last that it does.
#[doc(hidden)]
pub fn play_then(
    title: &str,
    scene: Scene,
    overlay: DebugFlags,
    finish: impl FnOnce(Recording) + 'static,
) -> Result<(), WindowError> {
    show(title, scene, overlay, Some(Box::new(finish)))
}

/// Shows an exported game. It has no keys of its own but F11, for the full screen.
#[doc(hidden)]
pub fn play_game(title: &str, scene: Scene) -> Result<(), WindowError> {
    show(title, scene, DebugFlags::NONE, None)
}

type Finish = Box<dyn FnOnce(Recording)>;

/// An exported game has nobody to give its input to, and so no `finish`.
fn show(title: &str, scene: Scene, overlay: DebugFlags, finish: Option<Finish>) -> Result<(), WindowError> {
    let settings = &scene.world_settings().window;
    let purpose = Purpose::Playing { full_screen: finish.is_none() && settings.full_screen };
    window::run(title, settings.size.map(|side| side as f32), purpose, |_| {
        let mut player = Player::new(scene, finish);
        player.painter.set_overlay(overlay);
        player
    })
}

struct Player {
    scene: Scene,
    framer: Framer,
    painter: Painter,
    canvas: Canvas,
    playback: Playback,
    console: Console,
    held: Option<Entity>,
    is_exported: bool,
    recording: Recording,
    finish: Option<Finish>,
}

impl Player {
    fn new(mut scene: Scene, finish: Option<Finish>) -> Self {
        let folder = scene.folder().clone();
        let framer = Framer::looking_ahead(&mut scene);
        let (mut playback, mut console) = (Playback::default(), Console::with_echo(echo));
        playback.command(Command::Play, &mut scene, &mut console);
        Self {
            scene,
            framer,
            painter: Painter::new(folder),
            canvas: Canvas::default(),
            playback,
            console,
            held: None,
            is_exported: finish.is_none(),
            recording: Recording::new(),
            finish,
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        self.obey_keys(ui);
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::drag());
        let rect = response.rect;
        let view = |player: &Self| {
            View::through_camera(&player.scene, rect.aspect_ratio())
                .unwrap_or_else(|| player.framer.film(&player.scene, rect.aspect_ratio()))
        };
        let viewport = Viewport { response: &response, to_screen: canvas::to_screen(&view(self), rect) };
        self.drag(&viewport);
        self.playback.update(ui.ctx(), &mut self.scene, &viewport, &mut self.console);
        self.playback.update_recording(&mut self.recording);

        let view = view(self);
        let list = self.painter.draw_within(&self.scene, &view, rect.aspect_ratio());
        self.painter.take_warnings().into_iter().for_each(|warning| self.console.warn(warning));
        painter.rect_filled(rect, 0.0, theme::color(list.background).to_opaque());
        self.canvas.paint(&painter, &list, canvas::to_screen(&view, rect));
        self.show_notice(ui, &painter);
    }

    fn obey_keys(&mut self, ui: &Ui) {
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        if pressed(Key::F11) {
            ui.send_viewport_cmd(ViewportCommand::Fullscreen(
                ui.input(|input| input.viewport().fullscreen) != Some(true),
            ));
        }
        let is_told_to_quit = pressed(Key::Q) && ui.input(|input| input.modifiers.mac_cmd);
        if self.scene.has_quit() || is_told_to_quit || pressed(Key::Escape) && !self.is_exported {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
        let keys = [
            (Key::F8, &[Command::Stop, Command::Play][..]),
            (Key::F5, &[Command::TogglePause]),
            (Key::F7, &[Command::Step]),
        ];
        for (_, commands) in keys.into_iter().filter(|&(key, _)| pressed(key) && !self.is_exported) {
            commands.iter().for_each(|&command| self.playback.command(command, &mut self.scene, &mut self.console));
        }
    }

    /// In a scene with scripts, the pointer is theirs alone.
    fn drag(&mut self, viewport: &Viewport) {
        let to_scene = viewport.to_screen.inverse();
        let pointer = viewport.response.interact_pointer_pos().filter(|_| viewport.response.dragged());
        let pointer = pointer.map(|pointer| to_scene.transform_point2(canvas::vector(pointer)));
        if viewport.response.drag_started() && !self.is_exported && self.scene.with::<Script>().is_empty() {
            self.held =
                pointer.and_then(|point| self.painter.draw(&self.scene).pick(point, REACH * to_scene.x_axis.length()));
        }
        self.playback.drag(&self.scene, self.held.zip(pointer));
    }

    /// Says in a corner that it is paused, or else the latest error.
    fn show_notice(&self, ui: &Ui, painter: &egui::Painter) {
        let error = self.console.lines().next_back().filter(|line| line.level == Level::Error);
        let paused = self.scene.is_paused().then_some(("Paused. F5 goes on, F7 steps, F8 starts over.", theme::TEXT));
        let Some((text, color)) = error.map(|line| (line.text.as_str(), theme::ERROR)).or(paused) else { return };
        let room = painter.clip_rect().shrink(18.0);
        let galley = painter.layout(text.into(), egui::TextStyle::Body.resolve(ui.style()), color, room.width());
        let rect = Align2::LEFT_BOTTOM.anchor_size(room.left_bottom(), galley.size());
        painter.rect_filled(rect.expand2(vec2(10.0, 6.0)), 6.0, theme::CARD);
        painter.galley(rect.min, galley, color);
    }
}

impl eframe::App for Player {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        CentralPanel::no_frame().show(ui, |ui| self.show(ui));
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if let Some(finish) = self.finish.take() {
            finish(std::mem::take(&mut self.recording));
        }
    }
}

/// Writes to standard error, with control characters spelled out so that a script cannot steer the terminal.
fn echo(level: Level, text: &str) {
    let spelled = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    let _ = writeln!(io::stderr(), "{}{}", level.prefix(), text.chars().map(spelled).collect::<String>());
}
