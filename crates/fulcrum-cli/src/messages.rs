//! What goes to standard error: errors, warnings and progress.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use fulcrum_scene::{Diagnostic, Source};
use indicatif::{ProgressBar, ProgressStyle};

/// Prints an error, with the line at fault if it is in `source`.
pub fn fail(error: &Diagnostic, source: Option<&Source>) -> ExitCode {
    say(&format!("error: {}", printable(&error.to_string())));
    if let Some(excerpt) = source.and_then(|source| excerpt(error, source)) {
        say(&excerpt);
    }
    ExitCode::FAILURE
}

pub fn warn(warning: &Diagnostic) {
    say(&format!("warning: {}", printable(&warning.to_string())));
}

pub fn say(text: &str) {
    // If standard error is closed, there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Spells out control characters, so that text from a file cannot steer the terminal.
pub fn printable(text: &str) -> String {
    let mut printable = String::new();
    for c in text.chars() {
        if c.is_control() { printable.extend(c.escape_default()) } else { printable.push(c) }
    }
    printable
}

/// A count with its noun, which takes an s.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn excerpt(error: &Diagnostic, source: &Source) -> Option<String> {
    let (number, column) = error.position.filter(|_| error.file == source.name())?;
    let line = source.text().lines().nth(number - 1)?;
    let start = line.char_indices().nth(column - 1).map_or(line.len(), |(byte, _)| byte);
    let word = line[start..].find(|c: char| !c.is_alphanumeric() && c != '_');
    let span = start..word.map_or(line.len(), |length| start + length);
    let snippet = Snippet::source(line).line_start(number).annotation(AnnotationKind::Primary.span(span));
    Some(Renderer::plain().term_width(100).render(&[Group::with_level(Level::ERROR).element(snippet)]))
}

/// A progress bar that appears on a terminal once the work has proved to be long.
pub struct Progress {
    label: &'static str,
    total: u64,
    started: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(label: &'static str, total: u64) -> Self {
        Self { label, total, started: Instant::now(), bar: None }
    }

    pub fn reach(&mut self, done: u64) {
        if let Some(bar) = &self.bar {
            bar.set_position(done);
        } else if self.started.elapsed() > Duration::from_millis(500) {
            let style = ProgressStyle::with_template("{msg} {bar:40} {pos}/{len} steps, {eta} left");
            let bar = ProgressBar::new(self.total).with_style(style.expect("the template is valid"));
            self.bar = Some(bar.with_message(self.label).with_elapsed(self.started.elapsed()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
