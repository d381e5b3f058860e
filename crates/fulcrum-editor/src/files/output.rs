//! The files that are written beside a scene: scripts, prefabs and exported games.

use std::env::consts::EXE_EXTENSION;
use std::path::{Path, PathBuf};

use fulcrum_export::{Game, Target};
use fulcrum_scene::{AtomicFile, Diagnostic, SceneFile, write_atomically};

use super::place::{Place, heading, text_for, with_scene_suffix};
use super::{Outcome, Progress, Turn};
use crate::watch::path_of;

pub enum Output {
    Script(String),
    Prefab(Box<SceneFile>),
    Game(Game, Target),
}

impl Output {
    pub(super) fn question(&self) -> &'static str {
        match self {
            Self::Script(_) => "Name the script",
            Self::Prefab(_) => "Name the prefab",
            Self::Game(..) => "Export the game to",
        }
    }

    /// Gives a name that was typed without it the ending of this kind of file.
    pub fn with_ending(&self, path: PathBuf) -> PathBuf {
        let ending = match self {
            Self::Prefab(_) => return with_scene_suffix(path),
            Self::Script(_) => "rhai",
            Self::Game(_, Target::Page) => "html",
            Self::Game(_, Target::Program) => EXE_EXTENSION,
        };
        let is_given = path.extension().is_some_and(|given| given.eq_ignore_ascii_case(ending));
        if is_given || ending.is_empty() { path } else { path.with_added_extension(ending) }
    }

    pub(super) fn write(&self, path: &Path, place: &Place, turn: &mut Turn) -> Progress {
        match self {
            Self::Script(text) => write_atomically(path, text)?,
            Self::Prefab(prefab) => place.moved_to(prefab, path.parent().unwrap_or(path))?.save(path)?,
            Self::Game(game, _) => {
                let written =
                    AtomicFile::create(path).and_then(|mut file| game.write(&mut file).and_then(|()| file.commit()));
                written
                    .map_err(|error| Diagnostic::new(path.display().to_string(), format!("cannot export: {error}")))?;
                game.warnings.iter().for_each(|warning| turn.console.warn(warning));
                turn.console.info(format_args!("Exported {}", path.display()));
                return Ok(None);
            }
        }
        Ok(Some(Outcome::Picked(place.name_of(path))))
    }
}

/// Gives the prefab `name` other entities. It keeps its settings, and the comment at its top.
pub(super) fn apply(name: String, mut prefab: SceneFile, place: &Place) -> Progress {
    let (folder, source) = (place.folder(), place.folder().source(&name)?);
    let path = path_of(folder, &name).unwrap_or_default();
    prefab.rebase_paths(folder, path.parent().unwrap_or(&path));
    prefab.world = SceneFile::parse(&source)?.world;
    write_atomically(&path, text_for(&prefab, heading(source.text()), &path)?)?;
    Ok(Some(Outcome::Picked(name)))
}
