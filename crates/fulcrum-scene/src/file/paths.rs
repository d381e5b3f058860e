//! The paths of the files that a scene names.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::{EntityDef, SceneFile, Script};
use crate::assets::{is_absolute, normalized};
use crate::{Diagnostic, Folder, Source};

impl SceneFile {
    /// Rewrites the paths of the files that it names, which start from the folder `from`, to start from
    /// the folder `to`. Call it before saving a scene somewhere else. Absolute paths stay, and so do
    /// all paths if `from` is not on disk.
    pub fn rebase_paths(&mut self, from: &Folder, to: impl AsRef<Path>) {
        let Some(old) = from.path().map(resolved) else { return };
        let new = resolved(to.as_ref());
        self.for_each_path(|path| {
            let name = from.find(path).unwrap_or_else(|| path.replace('\\', "/"));
            if !name.is_empty() && !is_absolute(&name) {
                *path = rebased(&name, old.clone(), &new);
            }
        });
    }

    /// Lends `visit` the path of each file that the scene names: images, scripts, sounds, prefabs and other scenes.
    pub fn for_each_path(&mut self, mut visit: impl FnMut(&mut String)) {
        self.world.scenes.iter_mut().for_each(&mut visit);
        self.entities.iter_mut().for_each(|top| top.visit(&mut |entity| entity.for_each_path(&mut visit)));
    }

    /// Reads the scene `name` of a folder, with its paths rewritten to start from that folder.
    pub(crate) fn read_within(folder: &Folder, name: &str) -> Result<(Self, Source), Diagnostic> {
        let source = folder.source(name)?;
        let (mut file, home) = (Self::parse(&source)?, &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]);
        file.for_each_path(|path| {
            if !home.is_empty() && !is_absolute(path) {
                *path = [if home.starts_with('/') { "/" } else { "" }, &normalized(&format!("{home}{path}"))].concat();
            }
        });
        Ok((file, source))
    }

    /// The files that it names in `folder`, and those that the scenes among them name in turn.
    #[doc(hidden)]
    pub fn files_in(&self, folder: &Folder) -> BTreeSet<String> {
        let (mut names, mut read, mut open) = (BTreeSet::new(), BTreeSet::new(), vec![self.clone()]);
        while let Some(mut file) = open.pop() {
            let mut leaves = BTreeSet::new();
            for entity in file.all_entities() {
                leaves.extend(entity.sprite.iter().filter_map(|sprite| sprite.image.clone()));
                leaves.extend(entity.sounds.iter().map(|sound| sound.file.clone()));
            }
            file.for_each_path(|name| {
                if names.insert(name.clone()) && !leaves.contains(name) && read.insert(folder.identity(name)) {
                    open.extend(Self::read_within(folder, name).map(|(inner, _)| inner));
                }
            });
        }
        names
    }
}

impl EntityDef {
    /// Lends out the path of each file that its own components name.
    pub(crate) fn for_each_path(&mut self, visit: &mut dyn FnMut(&mut String)) {
        let image = self.sprite.as_mut().and_then(|sprite| sprite.image.as_mut());
        let script = if let Some(Script::File(path)) = &mut self.script { Some(path) } else { None };
        let sounds = self.sounds.iter_mut().map(|sound| &mut sound.file);
        [image, script, self.prefab.as_mut(), self.instance_of.as_mut()]
            .into_iter()
            .flatten()
            .chain(sounds)
            .for_each(&mut *visit);
        self.overrides.for_each_path(visit);
    }
}

/// An absolute path with no links in it, so that `..` means what it seems to.
fn resolved(folder: &Path) -> PathBuf {
    let folder = Path::new(".").join(folder);
    folder.canonicalize().or_else(|_| std::path::absolute(&folder)).unwrap_or(folder)
}

/// The way from `new` to the file that is at `name` from `old`.
fn rebased(name: &str, mut old: PathBuf, new: &Path) -> String {
    let mut parts = Path::new(name).components().filter(|&part| part != Component::CurDir).peekable();
    while parts.next_if_eq(&Component::ParentDir).is_some() {
        old.pop();
    }
    old.extend(parts);
    let shared = old.components().zip(new.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return old.to_string_lossy().into_owned();
    }
    let up = new.components().skip(shared).map(|_| Component::ParentDir);
    let way: Vec<_> = up.chain(old.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).collect();
    way.join("/")
}
