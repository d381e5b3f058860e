//! Built-in examples, which a command opens by name in place of a file.

use std::path::Path;

use fulcrum_import::Input;
use fulcrum_scene::{Diagnostic, Example};

/// The example that `file` names, unless there is such a file.
pub fn named(file: &Path) -> Option<Example> {
    Example::named(file.to_str()?).filter(|_| !file.is_file())
}

/// Reads a file, or else the example of that name.
pub fn or_file(file: &Path) -> Result<Input, Diagnostic> {
    if let Some(example) = named(file) {
        return Input::from_bytes(example.file_name(), example.text().as_bytes(), example.folder());
    }
    let is_bare_word = file.components().count() == 1 && file.extension().is_none();
    if is_bare_word && !file.exists() {
        let message = format!("no such file or example; the examples are {}", names());
        return Err(Diagnostic::new(file.display().to_string(), message));
    }
    Input::read(file)
}

pub fn names() -> String {
    Example::all().map(Example::name).collect::<Vec<_>>().join(", ")
}
