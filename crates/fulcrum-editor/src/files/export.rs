//! PNG and GIF files, drawn on another thread.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use egui::{Context, DragValue, Grid, ProgressBar, TextWrapMode};
use fulcrum_render::{DrawList, Framer, Painter, Picture, Resolution, View, write_film};
use fulcrum_scene::{AtomicFile, Diagnostic, Folder, Scene, SceneFile};
use fulcrum2d::DebugFlags;

use super::place::file_name;
use super::prompt;

/// What to export, as `view` shows it.
pub enum Subject {
    /// A PNG of this frame.
    Frame { list: DrawList, view: View },
    /// A GIF of a run from the start, with no input.
    Run { scene: Box<SceneFile>, overlay: DebugFlags, view: View },
}

/// An export that is being set up.
pub struct Export {
    subject: Box<Subject>,
    folder: Folder,
    size: [u16; 2],
    seconds: f32,
    /// Whether the scene's camera or else the action sets the view, and not the editor.
    follows_action: bool,
}

impl Export {
    pub fn new(subject: Box<Subject>, folder: Folder) -> Self {
        let size = if let Subject::Frame { .. } = *subject { [1920, 1200] } else { [960, 600] };
        Self { subject, folder, size, seconds: 5.0, follows_action: false }
    }

    pub fn extension(&self) -> &'static str {
        if let Subject::Frame { .. } = *self.subject { "png" } else { "gif" }
    }

    /// Shows the settings. Once they are closed, returns whether to go on.
    pub fn show(&mut self, ctx: &Context) -> Option<bool> {
        let title = format!("Export a {}", self.extension().to_uppercase());
        let (answer, dismissed) = prompt::modal(ctx, &title, 320.0, |ui| {
            ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
            Grid::new("settings").spacing([16.0, 6.0]).show(ui, |ui| {
                for (name, side) in ["Width", "Height"].into_iter().zip(&mut self.size) {
                    let label = ui.label(name);
                    ui.add(DragValue::new(side).range(1..=Resolution::MAX_SIDE).suffix(" px")).labelled_by(label.id);
                    ui.end_row();
                }
                if let Subject::Run { .. } = *self.subject {
                    let label = ui.label("Length");
                    let length = DragValue::new(&mut self.seconds).range(0.1..=600.0).speed(0.1).max_decimals(1);
                    ui.add(length.suffix(" s")).labelled_by(label.id);
                    ui.end_row();
                    ui.label("View");
                    ui.vertical(|ui| {
                        ui.radio_value(&mut self.follows_action, false, "As in the viewport");
                        ui.radio_value(&mut self.follows_action, true, "The camera, or else the action");
                    });
                    ui.end_row();
                }
            });
            prompt::buttons(ui, |ui| {
                let accepted = ui.add(prompt::default_button("Choose a file…")).clicked();
                let canceled = ui.button("Cancel").clicked();
                (accepted || canceled).then_some(accepted)
            })
        });
        answer.or(dismissed.then_some(false))
    }

    pub fn start(self, path: PathBuf) -> Job {
        let shared = Arc::new(Shared::default());
        let (progress, target) = (Arc::clone(&shared), path.clone());
        Job { path, shared, thread: Some(thread::spawn(move || self.write(&target, &progress))) }
    }

    fn write(self, path: &Path, shared: &Shared) -> io::Result<()> {
        let resolution = Resolution::new(self.size[0], self.size[1]).ok_or(io::ErrorKind::InvalidInput)?;
        let mut file = AtomicFile::create(path)?;
        match *self.subject {
            Subject::Frame { list, view } => Picture::paint(&list, &view, resolution).write_png(&mut file)?,
            Subject::Run { scene, overlay, view } => {
                let shot =
                    Shot { folder: self.folder, overlay, view: (!self.follows_action).then_some(view), resolution };
                shot.film(&mut file, &scene, self.seconds, shared)?;
            }
        }
        shared.report(1.0)?;
        file.commit()
    }
}

/// How a run is filmed.
struct Shot {
    folder: Folder,
    overlay: DebugFlags,
    /// Without one, the scene's camera or else its action sets the view.
    view: Option<View>,
    resolution: Resolution,
}

impl Shot {
    fn film(self, out: &mut dyn Write, file: &SceneFile, seconds: f32, shared: &Shared) -> io::Result<()> {
        let start = || crate::playback::start(file, &self.folder).map_err(io::Error::other);
        let mut scene = start()?;
        let steps = (seconds / scene.step_duration()).ceil() as u64;
        let mut framer = Framer::new(&scene, self.folder.clone());
        if self.view.is_none() {
            let mut rehearsal = start()?;
            for _ in 0..steps {
                shared.report(0.0)?;
                rehearsal.step().map_err(io::Error::other)?;
                framer.observe(&rehearsal);
            }
        }
        let mut painter = Painter::new(self.folder.clone());
        painter.set_overlay(self.overlay);
        let shoot = |scene: &Scene| {
            let aspect = self.resolution.aspect();
            let view =
                self.view.or_else(|| View::through_camera(scene, aspect)).unwrap_or_else(|| framer.film(scene, aspect));
            (painter.draw_within(scene, &view, aspect), view)
        };
        write_film(out, &mut scene, steps, self.resolution, shoot, |scene| {
            shared.report(scene.steps() as f32 / steps as f32)?;
            scene.step().map_err(io::Error::other)
        })
    }
}

#[derive(Default)]
struct Shared {
    percent: AtomicU32,
    is_canceled: AtomicBool,
}

impl Shared {
    /// Fails once the export is canceled.
    fn report(&self, share: f32) -> io::Result<()> {
        self.percent.store((100.0 * share) as u32, Relaxed);
        if self.is_canceled.load(Relaxed) { Err(io::Error::other("canceled")) } else { Ok(()) }
    }
}

/// An export that is being written.
pub struct Job {
    path: PathBuf,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl Job {
    /// Shows the progress. Once it has ended, returns a line that says how.
    pub fn show(&mut self, ctx: &Context) -> Option<Result<String, Diagnostic>> {
        if let Some(thread) = self.thread.take_if(|thread| thread.is_finished()) {
            let name = self.path.display().to_string();
            return Some(match thread.join().unwrap_or_else(|_| Err(io::Error::other("drawing failed"))) {
                Ok(()) => Ok(format!("Exported {name}")),
                Err(_) if self.shared.is_canceled.load(Relaxed) => Ok("The export was canceled".into()),
                Err(error) => Err(Diagnostic::new(name, format!("cannot export: {error}"))),
            });
        }
        let (canceled, dismissed) = prompt::modal(ctx, "Exporting", 320.0, |ui| {
            let share = self.shared.percent.load(Relaxed) as f32 / 100.0;
            ui.add(ProgressBar::new(share).text(file_name(&self.path)));
            prompt::buttons(ui, |ui| ui.button("Cancel").clicked())
        });
        self.shared.is_canceled.fetch_or(canceled || dismissed, Relaxed);
        ctx.request_repaint_after_secs(0.1);
        None
    }
}

impl Drop for Job {
    /// Waits, so that no half-written file is left when the window closes.
    fn drop(&mut self) {
        self.shared.is_canceled.store(true, Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}
