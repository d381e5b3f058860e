//! A file that is about to be read.

use std::path::Path;

use fulcrum_scene::{Diagnostic, Folder, Image, SceneError, Source};

use crate::{Format, sprite};

/// A file's contents, its [`Format`], and the folder of the files that it names.
#[derive(Clone, Debug)]
pub struct Input {
    name: String,
    folder: Folder,
    format: Format,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Text(Source),
    Image(Image),
}

impl Input {
    /// Reads a file of at most 256 MiB.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        Self::from_bytes(path.display().to_string(), &Source::read_bytes(path)?, Folder::of_file(path))
    }

    /// Takes a file from memory. `name` is what messages call it.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8], folder: Folder) -> Result<Self, Diagnostic> {
        let name = name.into();
        if Image::is_image(bytes) {
            let content = Content::Image(Image::decode(&name, bytes)?);
            return Ok(Self {
                folder: sprite::folder_with(&name, bytes, folder),
                name,
                format: Format::Image,
                content,
            });
        }
        let source = Source::from_bytes(&name, bytes)?;
        Ok(Self { name, folder, format: Format::of_text(&source), content: Content::Text(source) })
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the files that it names are.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Its format, as told from its content.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Its text, unless its format is binary.
    pub fn source(&self) -> Option<&Source> {
        match &self.content {
            Content::Text(source) => Some(source),
            Content::Image(_) => None,
        }
    }

    /// A message about this file.
    pub fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(&self.name, message)
    }

    /// A message about a fault in the scene that was read from this file. For a scene file, it has the line.
    pub fn locate(&self, error: &SceneError) -> Diagnostic {
        match self.source() {
            Some(source) if self.format == Format::Scene => error.locate(source),
            _ => self.diagnostic(error.to_string()),
        }
    }

    pub(crate) fn text(&self) -> Result<&Source, Diagnostic> {
        self.source().ok_or_else(|| self.diagnostic("the file is not text"))
    }

    pub(crate) fn image(&self) -> Result<&Image, Diagnostic> {
        match &self.content {
            Content::Image(image) => Ok(image),
            Content::Text(_) => Err(self.diagnostic("the file is not an image")),
        }
    }

    /// What was guessed in decoding it.
    pub(crate) fn warnings(&self) -> Vec<Diagnostic> {
        Vec::from_iter(self.source().and_then(Source::warning).cloned())
    }
}
