//! The list of errors, warnings and scripts' output.

use std::collections::VecDeque;
use std::fmt::Display;

use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};

use fulcrum_scene::ScriptMessage;

use crate::theme;

/// Older lines are dropped.
const MAX_LINES: usize = 500;
/// In characters. A longer line is cut.
const MAX_LINE_LENGTH: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Info,
    Warning,
    Error,
}

impl Level {
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Info => "",
            Self::Warning => "warning: ",
            Self::Error => "error: ",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub level: Level,
    pub text: String,
    /// How many times in a row it came.
    pub count: usize,
}

#[derive(Default)]
pub struct Console {
    lines: VecDeque<Line>,
    /// The worst that has come since it was last shown.
    unseen: Option<Level>,
    echo: Option<Echo>,
    /// The errors of scripts since play began, or a script was last saved.
    pub script_faults: Vec<ScriptMessage>,
}

/// Is told of each line that does not repeat the one before.
pub type Echo = fn(Level, &str);

impl Console {
    pub fn with_echo(echo: Echo) -> Self {
        Self { echo: Some(echo), ..Self::default() }
    }

    pub fn info(&mut self, text: impl Display) {
        self.add(Level::Info, text);
    }

    pub fn warn(&mut self, text: impl Display) {
        self.add(Level::Warning, text);
    }

    pub fn error(&mut self, text: impl Display) {
        self.add(Level::Error, text);
    }

    pub fn add(&mut self, level: Level, text: impl Display) {
        let mut text = text.to_string();
        if let Some((cut, _)) = text.char_indices().nth(MAX_LINE_LENGTH) {
            text.replace_range(cut.., "…");
        }
        self.unseen = self.unseen.max(Some(level));
        match self.lines.back_mut() {
            Some(last) if last.level == level && last.text == text => last.count += 1,
            _ => {
                self.echo.inspect(|echo| echo(level, &text));
                self.lines.push_back(Line { level, text, count: 1 });
            }
        }
        if self.lines.len() > MAX_LINES {
            self.lines.pop_front();
        }
    }

    pub fn clear(&mut self) {
        *self = Self { echo: self.echo, ..Self::default() };
    }

    /// From the oldest to the newest.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &Line> {
        self.lines.iter()
    }

    /// The worst that has come since the console was last shown.
    pub fn unseen(&self) -> Option<Level> {
        self.unseen
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.unseen = None;
        if self.lines.is_empty() {
            ui.weak("Errors, warnings and what scripts print appear here.");
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if ui.button("Clear").clicked() {
                self.lines.clear();
            }
            ui.vertical(|ui| {
                ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
                    for line in &self.lines {
                        ui.add(Label::new(line.rich_text()).selectable(true).wrap());
                    }
                });
            });
        });
    }
}

impl Line {
    pub fn rich_text(&self) -> RichText {
        let color = match self.level {
            Level::Info => theme::TEXT,
            Level::Warning => theme::WARNING,
            Level::Error => theme::ERROR,
        };
        let times = if self.count > 1 { format!("  ({} times)", self.count) } else { String::new() };
        RichText::new(format!("{}{}{times}", self.level.prefix(), self.text)).monospace().color(color)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_line_is_counted_and_a_flood_is_bounded() {
        let mut console = Console::default();
        (0..3).for_each(|_| console.error("boom"));
        assert_eq!(console.lines().map(|line| line.count).collect::<Vec<_>>(), [3]);
        (0..2 * MAX_LINES).for_each(|n| console.info(n));
        console.info("語".repeat(3 * MAX_LINE_LENGTH));
        assert_eq!(console.lines().count(), MAX_LINES);
        assert_eq!(console.lines().last().unwrap().text.chars().count(), MAX_LINE_LENGTH + 1);
        assert_eq!(console.unseen(), Some(Level::Error));
    }
}
