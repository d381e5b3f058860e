//! Finds files by the names that people give them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::{Diagnostic, Source};

/// Where the files that a scene names are: on disk, or in memory. The default has no files.
///
/// Names are relative to the folder, unless they are absolute paths. Since scenes travel between
/// systems, a backslash is taken for a slash. If no name matches exactly, one in another letter case or Unicode
/// normalization form does.
#[derive(Clone, Debug, PartialEq)]
pub struct Folder(Place);

#[derive(Clone, Debug, PartialEq)]
enum Place {
    Disk(PathBuf),
    Memory(Arc<BTreeMap<String, Vec<u8>>>),
}

impl Default for Folder {
    fn default() -> Self {
        Self(Place::Memory(Arc::default()))
    }
}

impl Folder {
    /// The folder at `path`.
    pub fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self(Place::Disk(path.into()))
    }

    /// The folder that holds the file at `path`.
    pub fn of_file(path: impl AsRef<Path>) -> Self {
        Self::on_disk(path.as_ref().parent().unwrap_or(Path::new("")))
    }

    /// A folder of these names and contents.
    pub fn in_memory(files: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Vec<u8>>)>) -> Self {
        let files = files.into_iter().map(|(name, bytes)| (normalized(name.as_ref()), bytes.into()));
        Self(Place::Memory(Arc::new(files.collect())))
    }

    /// Its path, if it is on disk.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Place::Disk(path) => Some(path),
            Place::Memory(_) => None,
        }
    }

    /// The true spelling of `name`, if there is such a file. Devices and pipes do not count.
    pub fn find(&self, name: &str) -> Option<String> {
        match &self.0 {
            Place::Disk(root) => find_on_disk(root, &portable(name)),
            Place::Memory(files) if files.contains_key(name) => Some(name.into()),
            Place::Memory(files) => best_match(files.keys().cloned(), &normalized(name)),
        }
    }

    /// The contents of a file of at most 256 MiB.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Diagnostic> {
        let found = self.find(name).ok_or_else(|| Diagnostic::new(self.label(name), "no such file"))?;
        match &self.0 {
            Place::Disk(root) => Source::read_bytes(root.join(found)),
            Place::Memory(files) => Ok(files[&found].clone()),
        }
    }

    /// The text of a file, decoded as [`Source::from_bytes`] does.
    pub fn source(&self, name: &str) -> Result<Source, Diagnostic> {
        Source::from_bytes(self.label(name), &self.read(name)?)
    }

    /// A name that is the same however the file is spelled, and through whatever links it is reached.
    pub(crate) fn identity(&self, name: &str) -> String {
        let found = self.find(name).unwrap_or_else(|| name.into());
        let real = |root: &Path| {
            let root = Path::new(".").join(root).canonicalize().ok()?;
            let file = root.join(&found).canonicalize().ok()?;
            Some(file.strip_prefix(&root).unwrap_or(&file).display().to_string())
        };
        self.path().and_then(real).unwrap_or_else(|| normalized(&found))
    }

    /// What messages call the file `name`.
    #[doc(hidden)]
    pub fn label(&self, name: &str) -> String {
        self.path().map_or_else(|| name.into(), |root| root.join(name).display().to_string())
    }
}

fn find_on_disk(root: &Path, name: &str) -> Option<String> {
    // Windows would take this for the name of another machine, and log in to it.
    if name.starts_with("//") {
        return None;
    }
    let root = Path::new(".").join(root);
    let mut found = String::new();
    for part in name.split_inclusive('/') {
        let here = root.join(&found);
        if here.join(part).exists() {
            found += part;
        } else {
            let names = fs::read_dir(here).ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
            let bare = part.trim_end_matches('/');
            found += &best_match(names, bare)?;
            found += &part[bare.len()..];
        }
    }
    root.join(&found).is_file().then_some(found)
}

/// `wanted` itself, or else the first in sorted order that differs from it only in letter case, or in how accents are
/// encoded: macOS may write `é` as an `e` and a combining mark.
fn best_match(names: impl Iterator<Item = String>, wanted: &str) -> Option<String> {
    let folded = |name: &str| name.nfd().collect::<String>().to_lowercase();
    let like = folded(wanted);
    names
        .filter(|name| folded(name) == like)
        .min_by_key(|name| (!name.nfd().eq(wanted.nfd()), name != wanted, name.clone()))
}

/// With forward slashes, and without the `\\?\` that Windows may put before a drive.
pub(crate) fn portable(name: &str) -> String {
    let name = name.replace('\\', "/");
    name.strip_prefix("//?/").filter(|rest| has_drive(rest)).map(String::from).unwrap_or(name)
}

/// With forward slashes, and without the `.` and `..` that cancel out.
pub(crate) fn normalized(name: &str) -> String {
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// A Windows drive is absolute wherever the scene is opened.
pub(crate) fn is_absolute(name: &str) -> bool {
    name.starts_with(['/', '\\']) || has_drive(name)
}

fn has_drive(name: &str) -> bool {
    matches!(name.get(1..3), Some(":/" | ":\\"))
}
