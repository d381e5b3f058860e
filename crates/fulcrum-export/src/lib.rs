//! Writes a game as one file, for the `fulcrum` command and its editor. Nothing here is promised to other programs.
//!
//! A game is a [`Package`]. A program is the running one with that appended, and a page is the web player with that in it.

#![doc(hidden)]

mod page;
mod program;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use fulcrum_scene::{AtomicFile, Diagnostic, Folder, Package, SceneFile};

pub use program::own_game;

/// What a game is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Program,
    Page,
}

impl Target {
    /// The one that a file's name asks for.
    pub fn of(path: &Path) -> Self {
        let is_page =
            path.extension().is_some_and(|ending| ["html", "htm"].iter().any(|it| ending.eq_ignore_ascii_case(it)));
        if is_page { Self::Page } else { Self::Program }
    }
}

/// A game that is ready to be written.
pub struct Game {
    package: Package,
    /// What the game goes into.
    player: Vec<u8>,
    target: Target,
    pub warnings: Vec<Diagnostic>,
}

impl Game {
    /// Gathers the game that starts with `scene`, whose file is called `name`.
    pub fn new(name: &str, scene: &SceneFile, folder: &Folder, target: Target) -> Result<Self, Diagnostic> {
        let mut foreign = BTreeSet::new();
        let note_letters =
            |text: &str| foreign.extend(text.chars().filter(|&letter| !fulcrum_render::is_built_in(letter)));
        let package = Package::new(name, scene, folder, note_letters)?;
        let (player, fate) = match target {
            Target::Program => (program::player()?, "they need a font on the player's machine"),
            Target::Page => (page::player()?, "a page draws them as boxes"),
        };
        let letters: String = foreign.into_iter().take(40).collect();
        let lacks = || {
            Diagnostic::new(name, format!("the built-in font lacks `{letters}`, so if the game shows those, {fate}"))
        };
        Ok(Self { package, player, target, warnings: Vec::from_iter((!letters.is_empty()).then(lacks)) })
    }

    /// How many files it carries beside its first scene.
    pub fn file_count(&self) -> usize {
        self.package.file_count()
    }

    pub fn write(&self, file: &mut AtomicFile) -> io::Result<()> {
        match self.target {
            Target::Page => file.write_all(page::fill(&self.player, &self.package)?.as_bytes()),
            Target::Program => program::write(file, &self.player, &self.package),
        }
    }
}
