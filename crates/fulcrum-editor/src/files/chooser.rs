//! Asking for a file's path.
//!
//! The system's dialog is used where there is one. A bare X server has none, so there is also a
//! plain one inside the window.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};
use std::{fs, thread};

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Context, Key, ScrollArea, TextEdit, Ui};

use super::prompt;

/// `rfd` reports a missing dialog as a canceled one, but nobody cancels this fast.
const TOO_QUICK: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Question {
    pub title: &'static str,
    /// The word on the button.
    pub verb: &'static str,
    pub folder: PathBuf,
    /// The name to suggest for a new file. Without one, the file must exist.
    pub new_name: Option<String>,
}

pub enum Answer {
    Canceled,
    /// `may_replace` says that the user has agreed to replace a file at that path.
    Chosen {
        path: PathBuf,
        may_replace: bool,
    },
}

pub struct Chooser {
    question: Question,
    system: Option<(Receiver<Option<PathBuf>>, Instant)>,
    typed: String,
    /// The folder listed, and its entries. Those of folders end in a separator.
    listing: (PathBuf, Vec<String>),
    wants_focus: bool,
}

impl Chooser {
    pub fn new(ctx: &Context, question: Question, use_system: bool) -> Self {
        let system = use_system.then(|| {
            let (sender, receiver) = channel();
            let (ctx, question) = (ctx.clone(), question.clone());
            thread::spawn(move || {
                let dialog = rfd::FileDialog::new().set_title(question.title).set_directory(question.folder);
                let _ = sender.send(match question.new_name {
                    Some(name) => dialog.set_file_name(name).save_file(),
                    None => dialog.pick_file(),
                });
                ctx.request_repaint();
            });
            (receiver, Instant::now())
        });
        let typed = question.folder.join(question.new_name.as_deref().unwrap_or("")).display().to_string();
        Self { question, system, typed, listing: Default::default(), wants_focus: true }
    }

    /// Call it each frame until it answers.
    pub fn show(&mut self, ctx: &Context) -> Option<Answer> {
        if let Some((receiver, asked)) = &self.system {
            match receiver.try_recv() {
                Ok(Some(path)) => return Some(Answer::Chosen { path, may_replace: true }),
                Ok(None) if asked.elapsed() > TOO_QUICK => return Some(Answer::Canceled),
                Ok(None) | Err(TryRecvError::Disconnected) => self.system = None,
                Err(TryRecvError::Empty) => {
                    let text = "Choose a file in the system's dialog.";
                    match prompt::ask(ctx, self.question.title, text, &["Type a path instead", "Cancel"])? {
                        0 => self.system = None,
                        _ => return Some(Answer::Canceled),
                    }
                }
            }
        }
        let (answer, dismissed) = prompt::modal(ctx, self.question.title, 520.0, |ui| self.form(ui));
        answer.or(dismissed.then_some(Answer::Canceled))
    }

    fn form(&mut self, ui: &mut Ui) -> Option<Answer> {
        let mut field = TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).show(ui);
        let response = field.response.response.clone().accessible_name("Path");
        let mut accepted = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            // The name is selected, so that typing replaces it.
            let name_length = self.typed.rsplit(std::path::is_separator).next().unwrap_or("").chars().count();
            let end = self.typed.chars().count();
            field
                .state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(end - name_length), CCursor::new(end))));
            field.state.store(ui.ctx(), response.id);
            response.request_focus();
        }
        accepted |= self.entries(ui);

        let path = self.path();
        let is_valid = match self.question.new_name {
            Some(_) => !path.is_dir() && path.parent().is_some_and(Path::is_dir),
            None => path.is_file(),
        };
        let canceled = prompt::buttons(ui, |ui| {
            accepted |= ui.add_enabled(is_valid, prompt::default_button(self.question.verb)).clicked();
            ui.button("Cancel").clicked()
        });
        if accepted && !is_valid {
            if path.is_dir() {
                self.go_to(&path.join(""));
            }
            self.wants_focus = true;
        }
        let chosen = (accepted && is_valid).then_some(Answer::Chosen { path, may_replace: false });
        chosen.or(canceled.then_some(Answer::Canceled))
    }

    /// Lists the folder that the typed path is in. Returns whether a file was double-clicked.
    fn entries(&mut self, ui: &mut Ui) -> bool {
        let path = self.path();
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        if self.listing.0 != folder {
            self.listing = (folder.into(), list(folder));
        }
        let (height, names) = (ui.spacing().interact_size.y, &self.listing.1);
        let mut clicked = None;
        let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(240.0).max_height(240.0);
        area.show_rows(ui, height, names.len(), |ui, rows| {
            for name in &names[rows] {
                let entry =
                    if name.starts_with("..") { folder.parent().unwrap_or(folder).join("") } else { folder.join(name) };
                let button = Button::selectable(entry == path, name.as_str()).right_text("").truncate();
                let response = ui.add_sized([ui.available_width(), height], button);
                if response.clicked() {
                    clicked = Some((entry, response.double_clicked()));
                }
            }
        });
        let Some((entry, twice)) = clicked else { return false };
        let kept_name =
            path.file_name().filter(|_| entry.is_dir() && !path.is_dir() && self.question.new_name.is_some());
        self.go_to(&kept_name.map_or(entry.clone(), |name| entry.join(name)));
        twice && entry == path && entry.is_file()
    }

    fn go_to(&mut self, path: &Path) {
        self.typed = path.display().to_string();
        self.wants_focus = true;
    }

    fn path(&self) -> PathBuf {
        match (Path::new(self.typed.trim()).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.question.folder.join(self.typed.trim()),
        }
    }
}

/// Folders first, and no hidden entries.
fn list(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<(bool, String)> = entries
        .filter_map(|entry| Some((!entry.path().is_dir(), entry.file_name().into_string().ok()?)))
        .filter(|(_, name)| !name.starts_with('.'))
        .collect();
    entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
    entries.splice(0..0, folder.parent().map(|_| (false, "..".into())));
    entries.into_iter().map(|(is_file, name)| if is_file { name } else { format!("{name}{MAIN_SEPARATOR}") }).collect()
}
