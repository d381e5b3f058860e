//! Opening and saving, and every question that must be asked on the way so that no work is lost.
//!
//! The shell makes a [`Request`] and calls [`Files::update`] each frame, which shows whatever
//! dialogs are needed and in the end gives an [`Outcome`].

mod autosave;
mod chooser;
mod clip;
mod dialog;
mod export;
mod output;
mod place;
pub mod prompt;
mod recent;
mod recovery;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::{fs, io};

use egui::{Context, ViewportCommand};
use fulcrum_import::Options;
use fulcrum_scene::{Diagnostic, Folder, SceneFile, write_atomically};

use crate::console::Console;

use autosave::Autosave;
use chooser::{Chooser, Question};
use dialog::{Dialog, Purpose};
use export::Export;
pub use export::Subject;
pub use output::Output;
use place::{Obstacle, Opened, Place};
pub use prompt::default_button;
use recent::Recent;

/// The scene that is being edited.
pub trait Work {
    /// The scene while it is stopped, with its prefabs filled in.
    fn scene(&self) -> SceneFile;
    /// What a save writes.
    fn file(&self) -> SceneFile {
        self.scene()
    }
    /// Whether it has been changed during a run that is still going.
    fn has_play_edits(&self) -> bool {
        false
    }
    /// Whether it differs from what was last opened or saved.
    fn is_modified(&self) -> bool;
    /// A number that changes with each edit, undo and redo.
    fn revision(&self) -> u64;
}

pub enum Request {
    New,
    /// Back to the gallery.
    Close,
    /// Without a path, asks for one.
    Open(Option<PathBuf>),
    OpenExample(String),
    /// Reads a file to add to the scene. Without a path, asks for one.
    Add(Option<PathBuf>),
    /// Asks for an image, a sound, a script or another scene.
    PickFile,
    /// Asks where to write a file, for which this is the name to suggest.
    Write(String, Box<Output>),
    /// Replaces the entities of the prefab at this path of the scene's folder.
    Apply(String, Box<SceneFile>),
    /// Reads the scene's file again if another program has changed it, unless that would lose work.
    Reload,
    /// Ends a run in which there were edits.
    Stop {
        keeps_poses: bool,
    },
    Save,
    SaveAs,
    Export(Box<Subject>),
    Quit,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// The scene to edit from now on. A recovered one is `modified` from the start.
    Opened {
        scene: SceneFile,
        modified: bool,
    },
    /// A scene whose entities are to be added. Its paths already start in [`Files::folder`].
    Added(SceneFile),
    /// A path as the scene should give it.
    Picked(String),
    /// The open scene, as its file now has it.
    Reloaded(SceneFile),
    Stop {
        keeps_poses: bool,
        keeps_edits: bool,
    },
    Saved,
    Closed,
}

/// What the editor may use of the system around it. The default is nothing, which suits tests.
#[derive(Clone, Debug, Default)]
pub struct Desktop {
    /// Where the recent files and the recovery copies are kept.
    pub state_folder: Option<PathBuf>,
    pub system_dialogs: bool,
}

impl Desktop {
    pub fn of_user() -> Self {
        let state_folder = dirs::state_dir().or_else(dirs::data_local_dir).map(|folder| folder.join("fulcrum"));
        Self { state_folder, system_dialogs: true }
    }
}

pub struct Files {
    place: Place,
    recent: Recent,
    autosave: Autosave,
    system_dialogs: bool,
    requests: VecDeque<Request>,
    dialog: Option<Dialog>,
    /// What to go on with, if the save that is under way succeeds.
    after_save: Option<Request>,
    is_quitting: bool,
}

/// What each stage of a request needs.
struct Turn<'a> {
    ctx: &'a Context,
    work: &'a dyn Work,
    console: &'a mut Console,
}

/// An error becomes a dialog.
type Progress = Result<Option<Outcome>, Diagnostic>;

impl Files {
    pub fn new(desktop: &Desktop) -> Self {
        let state_folder = desktop.state_folder.as_deref();
        Self {
            place: Place::untitled(),
            recent: Recent::load(state_folder),
            autosave: Autosave::new(state_folder),
            system_dialogs: desktop.system_dialogs,
            requests: VecDeque::new(),
            dialog: None,
            after_save: None,
            is_quitting: false,
        }
    }

    /// What the title bar calls the scene.
    pub fn name(&self) -> &str {
        self.place.origin().name()
    }

    /// Where the scene's images and scripts are. It may change with any outcome.
    pub fn folder(&self) -> &Folder {
        self.place.folder()
    }

    /// The file that Save replaces.
    pub fn file(&self) -> Option<&Path> {
        self.place.file()
    }

    /// Whether the scene's files are copies that only a save keeps.
    pub fn is_example(&self) -> bool {
        self.place.is_example()
    }

    /// What to put on the clipboard for some entities, given as the text of a scene.
    pub fn to_clip(&self, text: &str) -> String {
        clip::write(&self.place, text)
    }

    /// The entities on the clipboard, with paths that start in [`Files::folder`].
    pub fn read_clip(&self, text: &str) -> Result<SceneFile, Diagnostic> {
        clip::read(&self.place, text)
    }

    /// Whether the scene was read from this file.
    pub fn is_source(&self, path: &Path) -> bool {
        self.place.is_source(path)
    }

    pub fn has_requests(&self) -> bool {
        !self.requests.is_empty()
    }

    /// Shows an error in place of what was asked for.
    pub fn fail(&mut self, error: Diagnostic) {
        self.requests.clear();
        self.dialog = Some(Dialog::Failed(error));
    }

    /// The newest first.
    pub fn recent(&self) -> &[PathBuf] {
        self.recent.files()
    }

    /// Whether a dialog is open, so that shortcuts should be ignored.
    pub fn is_busy(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push_back(request);
    }

    /// Turns a click on the window's close button into a [`Request::Quit`]. Call it even while the
    /// window is hidden.
    pub fn guard_closing(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.is_quitting {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            (self.dialog, self.after_save) = (None, None);
            self.requests = [Request::Quit].into();
        }
    }

    /// Call it once a frame, and act on the outcome before the next.
    pub fn update(&mut self, ctx: &Context, work: &dyn Work, console: &mut Console) -> Option<Outcome> {
        let turn = &mut Turn { ctx, work, console };
        if !self.is_quitting {
            self.autosave.update(turn, self.place.origin());
        }
        let had_dialog = self.is_busy();
        let progress = if let Some(dialog) = self.dialog.take() {
            self.show(dialog, turn)
        } else if let Some(request) = self.requests.pop_front() {
            self.start(request, turn)
        } else {
            // Only now, so that a recovered scene is not at once replaced by the one asked for.
            self.dialog = self.autosave.next_orphan().map(|orphan| Dialog::Recover(Box::new(orphan)));
            Ok(None)
        };
        let outcome = progress.unwrap_or_else(|error| {
            turn.console.error(&error);
            self.dialog = Some(Dialog::Failed(error));
            None
        });
        if self.dialog.is_none() {
            self.after_save = None;
        }
        if outcome.is_some() || had_dialog != self.is_busy() || !(self.is_busy() || self.requests.is_empty()) {
            ctx.request_repaint();
        }
        outcome
    }

    fn start(&mut self, request: Request, turn: &mut Turn) -> Progress {
        let leaves = matches!(
            request,
            Request::New | Request::Close | Request::Open(Some(_)) | Request::OpenExample(_) | Request::Quit
        );
        if leaves && turn.work.has_play_edits() {
            self.ask(Dialog::PlayEdits { keeps_poses: false, then: Some(request) })
        } else if leaves && turn.work.is_modified() {
            self.ask(Dialog::Unsaved(request))
        } else {
            self.carry_out(request, turn)
        }
    }

    /// Does it, whatever becomes of unsaved changes.
    fn carry_out(&mut self, request: Request, turn: &mut Turn) -> Progress {
        match request {
            Request::New => {
                self.switch_to(Opened { place: Place::untitled(), scene: SceneFile::default(), warnings: vec![] }, turn)
            }
            Request::Close => self.carry_out(Request::New, turn).map(|_| Some(Outcome::Closed)),
            Request::Open(Some(path)) => {
                let opened = Place::open(&path, &Options::default())?;
                self.recent.add(&std::path::absolute(&path).unwrap_or(path));
                self.switch_to(opened, turn)
            }
            Request::OpenExample(name) => self.switch_to(Place::open_example(&name)?, turn),
            Request::Add(Some(path)) => {
                let mut options = Options::default();
                options.fixed = true;
                let Opened { place, mut scene, warnings } = Place::open(&path, &options)?;
                warnings.iter().for_each(|warning| turn.console.warn(warning));
                self.place.adopt(&mut scene, place.home());
                Ok(Some(Outcome::Added(scene)))
            }
            Request::Open(None) => self.choose(turn, "Open a file", "Open", None, Purpose::Open),
            Request::Add(None) => self.choose(turn, "Add a file to the scene", "Add", None, Purpose::Add),
            Request::PickFile => self.choose(turn, "Choose a file", "Choose", None, Purpose::Pick),
            Request::Write(name, output) => {
                self.choose(turn, output.question(), "Write", Some(name), Purpose::Write(output))
            }
            Request::Apply(name, prefab) => self.ask(Dialog::Apply(name, prefab)),
            Request::Reload => Ok(self.reload(turn)),
            Request::Stop { keeps_poses } => self.ask(Dialog::PlayEdits { keeps_poses, then: None }),
            Request::Save => match self.place.file().map(Path::to_owned) {
                Some(path) => self.try_to_save(path, false, turn),
                None => self.carry_out(Request::SaveAs, turn),
            },
            Request::SaveAs => {
                self.choose(turn, "Save the scene", "Save", Some(self.place.suggested_name()), Purpose::Save)
            }
            Request::Export(subject) => self.ask(Dialog::ExportSettings(Export::new(subject, self.folder().clone()))),
            Request::Quit => {
                self.autosave.clear();
                self.is_quitting = true;
                turn.ctx.send_viewport_cmd(ViewportCommand::Close);
                Ok(None)
            }
        }
    }

    /// A file that is being edited elsewhere is often faulty for a while, so that opens no dialog.
    fn reload(&mut self, turn: &mut Turn) -> Option<Outcome> {
        let path = self.place.file().filter(|path| self.place.obstacle(path) == Some(Obstacle::Changed))?;
        if turn.work.is_modified() {
            turn.console.warn(format_args!(
                "{} has changed on disk, and is not reloaded over your unsaved changes",
                self.name()
            ));
            return None;
        }
        let opened = Place::open(path, &Options::default()).map_err(|error| turn.console.error(error)).ok()?;
        opened.warnings.iter().for_each(|warning| turn.console.warn(warning));
        self.place = opened.place;
        Some(Outcome::Reloaded(opened.scene))
    }

    fn switch_to(&mut self, opened: Opened, turn: &mut Turn) -> Progress {
        turn.console.clear();
        opened.warnings.iter().for_each(|warning| turn.console.warn(warning));
        self.autosave.clear();
        self.place = opened.place;
        Ok(Some(Outcome::Opened { scene: opened.scene, modified: false }))
    }

    fn try_to_save(&mut self, path: PathBuf, may_replace: bool, turn: &mut Turn) -> Progress {
        match self.place.obstacle(&path) {
            Some(Obstacle::Foreign) => {
                let cause = "this file is in another format, and saving would destroy it; choose another name";
                Err(Diagnostic::new(path.display().to_string(), cause))
            }
            Some(Obstacle::Exists) if may_replace => self.save(&path, turn),
            Some(obstacle) => self.ask(Dialog::Overwrite(path, obstacle)),
            None => self.save(&path, turn),
        }
    }

    fn save(&mut self, path: &Path, turn: &mut Turn) -> Progress {
        self.place.save(&turn.work.file(), path)?;
        self.autosave.clear();
        self.recent.add(path);
        if let Some(request) = self.after_save.take() {
            self.requests.push_front(request);
        }
        Ok(Some(Outcome::Saved))
    }

    fn choose(
        &mut self,
        turn: &Turn,
        title: &'static str,
        verb: &'static str,
        new_name: Option<String>,
        purpose: Purpose,
    ) -> Progress {
        let question = Question { title, verb, folder: self.place.home().into(), new_name };
        self.ask(Dialog::Choose(Box::new(Chooser::new(turn.ctx, question, self.system_dialogs)), purpose))
    }

    fn ask(&mut self, dialog: Dialog) -> Progress {
        self.dialog = Some(dialog);
        Ok(None)
    }
}

/// Writes one of the editor's own files.
fn write_state(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_atomically(path, text.as_bytes()).map_err(io::Error::other)
}
