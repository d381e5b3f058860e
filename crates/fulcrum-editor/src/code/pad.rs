//! A script file that is open in the editor. What is typed goes to the file by itself, so there is nothing to forget.

use std::path::PathBuf;

use egui::{Align, Context, Label, Layout, ScrollArea, Ui, UiBuilder};
use fulcrum_scene::{Diagnostic, Folder, Source, write_atomically};

use crate::watch::path_of;

/// Seconds from the last letter to the write.
const DELAY: f64 = 1.5;

pub struct Pad {
    /// As the scene gives it.
    pub name: String,
    path: PathBuf,
    text: String,
    /// What the file held when it was last read or written.
    on_disk: String,
    /// When the next write is due, on egui's clock.
    due: Option<f64>,
}

impl Pad {
    pub fn open(name: &str, folder: &Folder) -> Result<Self, Diagnostic> {
        let text = String::from(folder.source(name)?.text());
        let path = path_of(folder, name).unwrap_or_default();
        Ok(Self { name: name.into(), path, on_disk: text.clone(), text, due: None })
    }

    /// Fills `ui`. `faults` are the errors that the script had when it ran.
    pub fn show(&mut self, ui: &mut Ui, faults: &[Diagnostic]) {
        let heading = ui.allocate_space([ui.available_width(), ui.spacing().interact_size.y].into()).1;
        let area = ScrollArea::vertical().id_salt(&self.path).auto_shrink(false);
        let (response, fault) = area.show(ui, |ui| super::field(ui, "Script text", &mut self.text, faults)).inner;
        let mut heading = ui.new_child(UiBuilder::new().max_rect(heading).layout(Layout::left_to_right(Align::Center)));
        heading.weak(format!("{}{}", self.name, if self.text == self.on_disk { "" } else { " *" }));
        fault.map(|fault| heading.add(Label::new(fault).truncate()));
        let now = ui.input(|input| input.time);
        if response.changed() {
            self.due = Some(now + DELAY);
        } else if response.lost_focus() {
            self.due = self.due.and(Some(now));
        }
    }

    /// Takes in what another program has saved, unless there is typing that it would replace.
    pub fn reload(&mut self) {
        if let Some(source) = Source::read(&self.path).ok().filter(|_| self.text == self.on_disk) {
            (self.text, self.on_disk) = (source.text().into(), source.text().into());
        }
    }

    /// Writes the file if that is due or `is_urgent`, and returns whether it did. After a failure, more typing tries again.
    pub fn write(&mut self, ctx: &Context, is_urgent: bool) -> Result<bool, Diagnostic> {
        let Some(wait) = self.due.map(|due| due - ctx.input(|input| input.time)) else { return Ok(false) };
        if wait > 0.0 && !is_urgent {
            ctx.request_repaint_after_secs(wait as f32);
            return Ok(false);
        }
        self.due = None;
        if let Some(theirs) = Source::read(&self.path).ok().filter(|now| now.text() != self.on_disk) {
            self.on_disk = theirs.text().into();
            let cause = "another program has changed it, so what you typed is not written; type on to replace that";
            return Err(Diagnostic::new(self.path.display().to_string(), cause));
        }
        write_atomically(&self.path, &self.text)?;
        self.on_disk.clone_from(&self.text);
        Ok(true)
    }
}
