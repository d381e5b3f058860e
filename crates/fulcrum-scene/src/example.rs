//! The built-in example scenes.

use std::fmt;
use std::sync::OnceLock;

use fulcrum_examples::ALL;

use crate::{Folder, SceneFile, Source};

/// One of the scenes that come with Fulcrum, with the scripts and images that it uses.
#[derive(Clone, Copy)]
pub struct Example(&'static fulcrum_examples::Entry);

impl Example {
    /// Every example, in the order in which to show them.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        ALL.iter().map(Self)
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

    /// The text of its scene file, with any prefabs filled in, so that it can be started as it is.
    pub fn text(self) -> &'static str {
        static WHOLE: [OnceLock<Option<String>>; ALL.len()] = [const { OnceLock::new() }; ALL.len()];
        let filled_in = || {
            let mut file = SceneFile::parse(&Source::from_bytes(self.name(), self.0.2.as_bytes()).ok()?).ok()?;
            file.expand_prefabs(&self.folder()).ok()?;
            file.to_yaml().ok()
        };
        let index = ALL.iter().position(|entry| entry.0 == self.name()).filter(|_| self.0.2.contains("prefab:"));
        index.and_then(|index| WHOLE[index].get_or_init(filled_in).as_deref()).unwrap_or(self.0.2)
    }

    /// The other files that it uses.
    pub fn folder(self) -> Folder {
        Folder::in_memory(self.0.3.iter().copied())
    }
}

impl fmt::Debug for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Example").field(&self.name()).finish()
    }
}
