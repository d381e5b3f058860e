//! The questions on the way, and what follows from each answer.

use std::path::{Path, PathBuf};

use fulcrum_scene::{Diagnostic, SceneFile};

use super::chooser::{Answer, Chooser};
use super::export::{Export, Job};
use super::output::{self, Output};
use super::place::{Obstacle, Place, file_name, with_scene_suffix};
use super::recovery::{Copy, Slot};
use super::{Files, Outcome, Progress, Request, Turn, prompt};

pub enum Dialog {
    /// Before a request that would lose changes.
    Unsaved(Request),
    /// Before a run with edits in it ends, perhaps on the way to something else.
    PlayEdits {
        keeps_poses: bool,
        then: Option<Request>,
    },
    Apply(String, Box<SceneFile>),
    WriteOver(PathBuf, Box<Output>),
    Choose(Box<Chooser>, Purpose),
    /// Before a save.
    Overwrite(PathBuf, Obstacle),
    Recover(Box<(Slot, Copy)>),
    ExportSettings(Export),
    ExportOver(PathBuf, Export),
    Exporting(Job),
    Failed(Diagnostic),
}

/// What a path is being chosen for.
pub enum Purpose {
    Open,
    Add,
    Pick,
    Save,
    Export(Export),
    Write(Box<Output>),
}

impl Files {
    /// Shows a dialog for one frame, and keeps it unless it is answered.
    pub(super) fn show(&mut self, dialog: Dialog, turn: &mut Turn) -> Progress {
        let ctx = turn.ctx;
        match dialog {
            Dialog::Unsaved(request) => {
                let text = format!("The changes to {} will be lost unless you save them.", self.name());
                match prompt::ask(ctx, "Save the changes?", &text, &["Save", "Don't save", "Cancel"]) {
                    None => self.ask(Dialog::Unsaved(request)),
                    Some(0) => {
                        self.after_save = Some(request);
                        self.carry_out(Request::Save, turn)
                    }
                    Some(1) => self.carry_out(request, turn),
                    Some(_) => Ok(None),
                }
            }
            Dialog::PlayEdits { keeps_poses, then } => {
                let text = "You changed the scene while it was playing. Those changes can be made again in the stopped scene, as one step to undo.";
                match prompt::ask(ctx, "Keep your edits?", text, &["Keep", "Discard", "Cancel"]) {
                    None => self.ask(Dialog::PlayEdits { keeps_poses, then }),
                    Some(2) => Ok(None),
                    Some(choice) => {
                        then.into_iter().for_each(|request| self.requests.push_front(request));
                        Ok(Some(Outcome::Stop { keeps_poses, keeps_edits: choice == 0 }))
                    }
                }
            }
            Dialog::Apply(name, prefab) => {
                let text = format!(
                    "This changes every instance of {name}, in every scene, and cannot be undone. Of the file's comments, the one at its top stays."
                );
                match prompt::ask(ctx, "Write to the prefab?", &text, &["Write", "Cancel"]) {
                    None => self.ask(Dialog::Apply(name, prefab)),
                    Some(0) => output::apply(name, *prefab, &self.place),
                    Some(_) => Ok(None),
                }
            }
            Dialog::WriteOver(path, output) => {
                let (title, text) = overwrite_question(&Obstacle::Exists, &file_name(&path));
                match prompt::ask(ctx, title, &text, &["Go back", "Overwrite", "Cancel"]) {
                    None => self.ask(Dialog::WriteOver(path, output)),
                    Some(0) => self.carry_out(Request::Write(file_name(&path), output), turn),
                    Some(1) => output.write(&path, &self.place, turn),
                    Some(_) => Ok(None),
                }
            }
            Dialog::Choose(mut chooser, purpose) => match chooser.show(ctx) {
                None => self.ask(Dialog::Choose(chooser, purpose)),
                Some(Answer::Chosen { path, may_replace }) => self.use_path(path, may_replace, purpose, turn),
                Some(Answer::Canceled) => Ok(None),
            },
            Dialog::Overwrite(path, obstacle) => {
                let (title, text) = overwrite_question(&obstacle, &file_name(&path));
                match prompt::ask(ctx, title, &text, &["Save as…", "Overwrite", "Cancel"]) {
                    None => self.ask(Dialog::Overwrite(path, obstacle)),
                    Some(0) => self.carry_out(Request::SaveAs, turn),
                    Some(1) => self.save(&path, turn),
                    Some(_) => Ok(None),
                }
            }
            Dialog::Recover(mut orphan) => {
                let text = format!("Fulcrum ended before the changes to {} were saved.", orphan.1.origin.name());
                match prompt::ask(ctx, "Recover unsaved work?", &text, &["Recover", "Discard", "Later"]) {
                    None => return self.ask(Dialog::Recover(orphan)),
                    Some(0) => {
                        let (slot, Copy { origin, scene }) = *orphan;
                        self.autosave.adopt(slot);
                        self.place = Place::restore(origin);
                        return Ok(Some(Outcome::Opened { scene, modified: true }));
                    }
                    Some(1) => orphan.0.clear(),
                    Some(_) => {}
                }
                Ok(None)
            }
            Dialog::ExportSettings(mut export) => match export.show(ctx) {
                None => self.ask(Dialog::ExportSettings(export)),
                Some(true) => {
                    let name = format!("{}.{}", self.place.stem(), export.extension());
                    self.choose(turn, "Export to", "Export", Some(name), Purpose::Export(export))
                }
                Some(false) => Ok(None),
            },
            Dialog::ExportOver(path, export) => {
                let (title, text) = overwrite_question(&Obstacle::Exists, &file_name(&path));
                match prompt::ask(ctx, title, &text, &["Go back", "Overwrite", "Cancel"]) {
                    None => self.ask(Dialog::ExportOver(path, export)),
                    Some(0) => self.ask(Dialog::ExportSettings(export)),
                    Some(1) => self.ask(Dialog::Exporting(export.start(path))),
                    Some(_) => Ok(None),
                }
            }
            Dialog::Exporting(mut job) => match job.show(ctx) {
                None => self.ask(Dialog::Exporting(job)),
                Some(finished) => finished.map(|report| turn.console.info(report)).map(|()| None),
            },
            Dialog::Failed(error) => match prompt::ask(ctx, "That did not work", &error.to_string(), &["OK"]) {
                None => self.ask(Dialog::Failed(error)),
                Some(_) => Ok(None),
            },
        }
    }

    fn spare_source(&self, path: &Path) -> Result<(), Diagnostic> {
        let cause = "the scene came from this file; choose another name";
        if self.place.is_source(path) { Err(Diagnostic::new(path.display().to_string(), cause)) } else { Ok(()) }
    }

    fn use_path(&mut self, path: PathBuf, may_replace: bool, purpose: Purpose, turn: &mut Turn) -> Progress {
        match purpose {
            Purpose::Open => self.start(Request::Open(Some(path)), turn),
            Purpose::Add => self.start(Request::Add(Some(path)), turn),
            Purpose::Pick => Ok(Some(Outcome::Picked(self.place.name_of(&path)))),
            Purpose::Save => {
                let full = with_scene_suffix(path.clone());
                let may_replace = may_replace && full == path;
                self.try_to_save(full, may_replace, turn)
            }
            Purpose::Write(output) => {
                let full = output.with_ending(path.clone());
                self.spare_source(&full)?;
                if full.exists() && !(may_replace && full == path) {
                    self.ask(Dialog::WriteOver(full, output))
                } else {
                    output.write(&full, &self.place, turn)
                }
            }
            Purpose::Export(export) => {
                let is_named = path.extension().is_some_and(|given| given.eq_ignore_ascii_case(export.extension()));
                let path = if is_named { path } else { path.with_added_extension(export.extension()) };
                self.spare_source(&path)?;
                if path.exists() && !(may_replace && is_named) {
                    self.ask(Dialog::ExportOver(path, export))
                } else {
                    self.ask(Dialog::Exporting(export.start(path)))
                }
            }
        }
    }
}

fn overwrite_question(obstacle: &Obstacle, name: &str) -> (&'static str, String) {
    match obstacle {
        Obstacle::Changed => (
            "The file changed on disk",
            format!("Another program wrote {name} after it was opened here. Overwriting it loses those changes."),
        ),
        Obstacle::Layout { comments, aliases } => {
            let title = ["The file has aliases", "The file has comments", "The file has comments and aliases"]
                [usize::from(*comments) + usize::from(*comments && *aliases)];
            let comments = if *comments { " Of its comments, only the one at its top stays." } else { "" };
            let aliases =
                if *aliases { " Each alias becomes a copy of its own; a prefab would stay shared." } else { "" };
            (title, format!("Saving writes {name} anew, in the standard layout.{comments}{aliases}"))
        }
        Obstacle::Exists | Obstacle::Foreign => ("Replace the file?", format!("There is already a file named {name}.")),
    }
}
