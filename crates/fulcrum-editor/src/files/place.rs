//! Where a scene came from and where it is saved.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use fulcrum_import::{Format, Input, Options, read_scene};
use fulcrum_scene::{Diagnostic, EntityDef, Example, Folder, SceneFile, Script, Source, write_atomically};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::clip::Home;
use crate::watch::real;

const SUFFIX: &str = ".scene.yaml";

/// All that must be known of a scene's past in order to save it. A recovery copy holds this too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    /// What the title bar calls it.
    name: String,
    /// Where its relative paths start, unless it is an example.
    folder: PathBuf,
    example: Option<String>,
    /// The file of another format that it was read from.
    imported: Option<PathBuf>,
    /// The scene file that Save replaces, and a hash of what that held when last read or written.
    file: Option<(PathBuf, u64)>,
    /// The comment at the top of that file, which saving keeps.
    #[serde(default)]
    heading: String,
    /// Whether that file has other comments, which saving drops.
    has_comments: bool,
    /// Whether it has YAML aliases, which saving writes out in full.
    #[serde(default)]
    has_aliases: bool,
}

pub struct Place {
    origin: Origin,
    folder: Folder,
    /// An example's images and scripts, unpacked so that files on disk can join them.
    unpacked: Option<TempDir>,
}

/// What stands in the way of saving to a path.
#[derive(Debug, PartialEq)]
pub enum Obstacle {
    /// The file is in another format, which must never be replaced.
    Foreign,
    /// Another program wrote the scene's own file.
    Changed,
    /// The file has what a save does not keep.
    Layout { comments: bool, aliases: bool },
    /// Some other file is there.
    Exists,
}

pub struct Opened {
    pub place: Place,
    pub scene: SceneFile,
    pub warnings: Vec<Diagnostic>,
}

impl Place {
    /// That of a new scene.
    pub fn untitled() -> Self {
        Self::named("Untitled", std::env::current_dir().unwrap_or_default())
    }

    fn named(name: &str, folder: PathBuf) -> Self {
        let origin = Origin { name: name.into(), folder, ..Origin::default() };
        Self { folder: Folder::on_disk(&origin.folder), origin, unpacked: None }
    }

    /// Reads a file of any format that imports.
    pub fn open(path: &Path, options: &Options) -> Result<Opened, Diagnostic> {
        // Taken first, so that a write in between is noticed as a change.
        let hash = hash_of_file(path);
        let input = Input::read(path)?;
        let imported = read_scene(&input, options)?;
        let path = std::path::absolute(path).unwrap_or(path.into());
        let mut place = Self::named(&file_name(&path), path.parent().unwrap_or(&path).into());
        match (input.format(), input.source(), hash) {
            (Format::Scene, Some(source), Some(hash)) => {
                place.origin.file = Some((path, hash));
                let (heading, rest) = source.text().split_at(heading(source.text()).len());
                place.origin.heading = heading.lines().flat_map(|line| [line, "\n"]).collect();
                place.origin.has_comments = rest.contains('#') && has_comments(rest, &SceneFile::parse(source)?);
                place.origin.has_aliases = source.has_aliases();
            }
            _ => place.origin.imported = Some(path),
        }
        Ok(Opened { place, scene: imported.value, warnings: imported.warnings })
    }

    pub fn open_example(name: &str) -> Result<Opened, Diagnostic> {
        let example = Example::named(name).ok_or_else(|| Diagnostic::new(name, "no such example"))?;
        let scene = SceneFile::parse(&Source::from_bytes(example.file_name(), example.text().as_bytes())?)?;
        let cannot = |error| Diagnostic::new(name, format!("cannot unpack the example: {error}"));
        let unpacked = tempfile::Builder::new().prefix("fulcrum-").tempdir().map_err(cannot)?;
        copy_files(&mut scene.clone(), &example.folder(), unpacked.path())?;
        let mut place = Self { folder: Folder::on_disk(unpacked.path()), unpacked: Some(unpacked), ..Self::untitled() };
        place.origin.name = name.into();
        place.origin.example = Some(name.into());
        Ok(Opened { place, scene, warnings: Vec::new() })
    }

    /// The place that a recovery copy was made in.
    pub fn restore(origin: Origin) -> Self {
        match origin.example.as_deref().map(Self::open_example) {
            Some(Ok(example)) => Self { origin, ..example.place },
            _ => Self { folder: Folder::on_disk(&origin.folder), origin, unpacked: None },
        }
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Where the scene's images and scripts are.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// The file that Save replaces.
    pub fn file(&self) -> Option<&Path> {
        self.origin.file.as_ref().map(|(path, _)| path.as_path())
    }

    /// Where a file dialog starts.
    pub fn home(&self) -> &Path {
        self.file().and_then(Path::parent).unwrap_or(&self.origin.folder)
    }

    /// The scene's name without any extension.
    pub fn stem(&self) -> &str {
        let name = self.origin.name.as_str();
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        stem.strip_suffix(".scene").unwrap_or(stem)
    }

    pub fn suggested_name(&self) -> String {
        format!("{}{SUFFIX}", self.stem())
    }

    /// Whether the scene was read from this file.
    pub fn is_source(&self, path: &Path) -> bool {
        self.origin.imported.as_deref().or(self.file()).is_some_and(|source| real(source) == real(path))
    }

    pub fn obstacle(&self, path: &Path) -> Option<Obstacle> {
        let hash = hash_of_file(path)?;
        match &self.origin.file {
            Some((_, known)) if self.is_source(path) && *known != hash => Some(Obstacle::Changed),
            Some(_) if self.is_source(path) => {
                let (comments, aliases) = (self.origin.has_comments, self.origin.has_aliases);
                (comments || aliases).then_some(Obstacle::Layout { comments, aliases })
            }
            _ if self.is_source(path) || Input::read(path).is_ok_and(|input| input.format() != Format::Scene) => {
                Some(Obstacle::Foreign)
            }
            _ => Some(Obstacle::Exists),
        }
    }

    /// Writes the scene, with paths that work from its new folder, and makes that file its own.
    pub fn save(&mut self, scene: &SceneFile, path: &Path) -> Result<(), Diagnostic> {
        let target = path.parent().unwrap_or(path);
        let (moved, heading) = (self.moved_to(scene, target)?, self.origin.heading.clone());
        write_atomically(path, text_for(&moved, &heading, path)?)?;
        // The scene being edited, and its undo steps, keep their paths. So its folder follows
        // the file only if those paths work from there too.
        if moved == *scene {
            *self = Self::named("", target.into());
        }
        self.origin.name = file_name(path);
        self.origin.file = hash_of_file(path).map(|hash| (path.into(), hash));
        self.origin.imported = None;
        (self.origin.heading, self.origin.has_comments, self.origin.has_aliases) = (heading, false, false);
        Ok(())
    }

    /// A scene of this place, with paths that work from `target`. An example's files are copied there.
    pub fn moved_to(&self, scene: &SceneFile, target: &Path) -> Result<SceneFile, Diagnostic> {
        let mut moved = scene.clone();
        match &self.unpacked {
            Some(_) => copy_files(&mut moved, &self.folder, target)?,
            None => moved.rebase_paths(&self.folder, target),
        }
        Ok(moved)
    }

    pub fn is_example(&self) -> bool {
        self.unpacked.is_some()
    }

    pub fn home_of_files(&self) -> Home {
        self.origin.example.clone().map_or_else(|| Home::Folder(self.origin.folder.clone()), Home::Example)
    }

    /// Copies the files that a scene names from a folder that is not on disk to this one's.
    pub fn take_copies(&self, scene: &mut SceneFile, from: &Folder) -> Result<(), Diagnostic> {
        let own = self.folder.path().filter(|_| self.is_example() || self.file().is_some());
        copy_files(
            scene,
            from,
            own.ok_or_else(|| {
                Diagnostic::new(self.origin.name(), "save it first, so that the example's files have a folder to go to")
            })?,
        )
    }

    /// Rewrites the paths of a scene that was read elsewhere, so that it can join this one.
    pub fn adopt(&self, scene: &mut SceneFile, from: &Path) {
        match &self.unpacked {
            Some(_) => scene.for_each_path(|path| *path = from.join(&*path).display().to_string()),
            None => scene.rebase_paths(&Folder::on_disk(from), &self.origin.folder),
        }
    }

    /// The path by which this scene would name a file.
    pub fn name_of(&self, file: &Path) -> String {
        let mut entity = EntityDef::default();
        entity.script = Some(Script::File(file_name(file)));
        let mut scene = SceneFile::default();
        scene.entities.push(entity);
        self.adopt(&mut scene, file.parent().unwrap_or(file));
        let mut name = String::new();
        scene.for_each_path(|path| name.clone_from(path));
        name
    }
}

impl Origin {
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Gives a name that was typed without one the extension of scene files.
pub fn with_scene_suffix(path: PathBuf) -> PathBuf {
    let extension = path.extension().map(|extension| extension.to_ascii_lowercase());
    match extension.as_ref().and_then(|extension| extension.to_str()) {
        Some("yaml" | "yml" | "json") => path,
        Some("scene") => path.with_added_extension("yaml"),
        _ => path.with_added_extension(&SUFFIX[1..]),
    }
}

/// The comments and the blank lines at the top of a file.
pub fn heading(text: &str) -> &str {
    let lines = text
        .split_inclusive('\n')
        .take_while(|line| line.ends_with('\n') && line.trim().chars().next().is_none_or(|first| first == '#'));
    &text[..lines.map(str::len).sum()]
}

/// A scene as the file at `path` should hold it.
pub fn text_for(scene: &SceneFile, heading: &str, path: &Path) -> Result<String, Diagnostic> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        let cannot = |error| Diagnostic::new(path.display().to_string(), format!("cannot be saved: {error}"));
        return Ok(serde_json::to_string_pretty(scene).map_err(cannot)? + "\n");
    }
    Ok(format!("{heading}{}", scene.to_yaml()?))
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

/// Copies the files that a scene names by relative paths, and those that they name, into `target`. Where a name is taken
/// by another file, the copy gets a number, and the scene is changed to match.
fn copy_files(scene: &mut SceneFile, from: &Folder, target: &Path) -> Result<(), Diagnostic> {
    let (all, mut own, mut copies) = (scene.files_in(from), BTreeSet::new(), BTreeMap::new());
    scene.for_each_path(|name| _ = own.insert(name.clone()));
    let is_flat = all == own;
    for name in all.into_iter().filter(|name| Path::new(name).is_relative()) {
        let Ok(bytes) = from.read(&name) else { continue };
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let mut names = std::iter::once(name.clone()).chain((2..).map(|n| format!("{stem}-{n}{extension}")));
        let free =
            names.find(|name| fs::read(target.join(name)).ok().is_none_or(|there| there == bytes)).unwrap_or_default();
        // The other scenes would go on naming the file that is in the way.
        if free != name && !is_flat {
            return Err(Diagnostic::new(
                target.join(name).display().to_string(),
                "the example has another file of this name; choose another folder",
            ));
        }
        copies.insert(name, (free, bytes));
    }
    for (name, bytes) in copies.values() {
        let path = target.join(name);
        // If this fails, so does the write, which says why.
        let _ = path.parent().map(fs::create_dir_all);
        write_atomically(&path, bytes)?;
    }
    scene.for_each_path(|name| copies.get(name).into_iter().for_each(|(free, _)| name.clone_from(free)));
    Ok(())
}

/// `None` unless it is a regular file.
fn hash_of_file(path: &Path) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    hasher.write(&Source::read_bytes(path.is_file().then_some(path)?).ok()?);
    Some(hasher.finish())
}

/// Whether `text` has more marks that can start a comment than a save of its scene would.
fn has_comments(text: &str, scene: &SceneFile) -> bool {
    let marks = |text: &str| text.split_whitespace().filter(|word| word.starts_with('#')).count();
    marks(text) > 0 && marks(text) > marks(&scene.to_yaml().unwrap_or_default())
}
