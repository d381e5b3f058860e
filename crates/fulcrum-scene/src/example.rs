//! The built-in example scenes.

use std::fmt;

use crate::Folder;

/// One of the scenes that come with Fulcrum, with the scripts and images that it uses.
#[derive(Clone, Copy)]
pub struct Example(&'static fulcrum_examples::Entry);

impl Example {
    /// Every example, in the order in which to show them.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        fulcrum_examples::ALL.iter().map(Self)
    }

    /// The example with a name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|example| example.name() == name)
    }

    /// Its name, such as `pivot`.
    pub fn name(self) -> &'static str {
        self.0.0
    }

    /// One line on what it shows, and how to play it.
    pub fn summary(self) -> &'static str {
        self.0.1
    }

    /// The name of its scene file, such as `pivot.scene.yaml`.
    pub fn file_name(self) -> String {
        format!("{}.scene.yaml", self.name())
    }

    /// The text of its scene file.
    pub fn text(self) -> &'static str {
        self.0.2
    }

    /// Its scripts and images.
    pub fn folder(self) -> Folder {
        Folder::in_memory(self.0.3.iter().copied())
    }
}

impl fmt::Debug for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Example").field(&self.name()).finish()
    }
}
