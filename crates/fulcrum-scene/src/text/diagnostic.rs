//! Errors and warnings about files.

use std::fmt;

/// An error or a warning about a file. It displays as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The file's name, as it was given.
    pub file: String,
    /// The line and the column, in characters, both counted from 1. `None` when
    /// the message is about the whole file.
    pub position: Option<(usize, usize)>,
    /// The cause.
    pub message: String,
}

impl Diagnostic {
    /// A message about a whole file.
    pub fn new(file: impl Into<String>, message: impl Into<String>) -> Self {
        Self { file: file.into(), position: None, message: message.into() }
    }

    /// Points the message at a line and a column, both counted from 1.
    #[must_use]
    pub fn at(mut self, line: usize, column: usize) -> Self {
        self.position = Some((line.max(1), column.max(1)));
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some((line, column)) => write!(f, "{}:{line}:{column}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

impl std::error::Error for Diagnostic {}
