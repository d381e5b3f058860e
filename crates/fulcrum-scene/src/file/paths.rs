//! The paths of the files that a scene names.

use std::collections::BTreeSet;
use std::path::Path;

use super::{EntityDef, SceneFile, Script};
use crate::assets::{is_absolute, normalized, portable};
use crate::{Diagnostic, Folder, Source};

impl SceneFile {
    /// Rewrites the paths of the files that it names, which start from the folder `from`, to start from
    /// the folder `to`. Call it before saving a scene somewhere else. Absolute paths stay, and so do
    /// all paths if `from` is not on disk. Toward another Windows drive, paths become absolute.
    pub fn rebase_paths(&mut self, from: &Folder, to: impl AsRef<Path>) {
        let Some(home) = from.path().map(|home| Path::new(".").join(home)) else { return };
        let (old, new) = (resolved(&home), resolved(to.as_ref()));
        self.for_each_path(|path| {
            let name = from.find(path).unwrap_or_else(|| portable(path));
            if !name.is_empty() && !is_absolute(&name) {
                // Unresolved, a drive that stands for a folder of another machine stays a drive.
                *path = rebased(&name, &old, &new).unwrap_or_else(|| absolute(&home.join(&name)));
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

fn absolute(path: &Path) -> String {
    portable(&std::path::absolute(path).as_deref().unwrap_or(path).to_string_lossy())
}

/// An absolute path with no links in it, so that `..` means what it seems to.
fn resolved(folder: &Path) -> String {
    let folder = Path::new(".").join(folder);
    absolute(&folder.canonicalize().unwrap_or(folder))
}

/// The way from `new` to the file that is at `name` from `old`, unless those are on different drives or shares.
fn rebased(name: &str, old: &str, new: &str) -> Option<String> {
    fn parts(path: &str) -> Vec<&str> {
        path.split('/').filter(|part| !matches!(*part, "" | ".")).collect()
    }
    // How many parts the root has: those of `//?/UNC/server/share`, of `//server/share`, of `/`, or else of `C:`.
    let roots = [("//?/", 4), ("//", 2), ("/", 0)];
    let root = roots.into_iter().find(|(start, _)| old.starts_with(start)).map_or(1, |(_, count)| count);
    let (mut file, name, new) = (parts(old), parts(name), parts(new));
    let ups = name.iter().take_while(|&&part| part == "..").count();
    file.truncate(file.len().saturating_sub(ups).max(root));
    file.extend(&name[ups..]);
    let shared = file.iter().zip(&new).take_while(|(a, b)| a == b).count();
    (shared >= root).then(|| [&vec![".."; new.len() - shared], &file[shared..]].concat().join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_relative_only_within_one_drive_or_share() {
        for (old, new, way) in [
            ("/games/a/b", "/games/c", Some("../a/art/x.png")),
            ("/", "/games", Some("../art/x.png")),
            (r"\\?\D:\games\a", r"\\?\D:\other", Some("../games/art/x.png")),
            (r"\\?\D:\", r"D:\other", Some("../art/x.png")),
            (r"\\?\D:\games\a", r"\\?\C:\games\a", None),
            (r"\\?\UNC\nas\one\a", r"\\?\UNC\nas\one\b", Some("../art/x.png")),
            (r"\\?\UNC\nas\one\a", r"\\?\UNC\nas\two\a", None),
            (r"C:\games", r"\\nas\one", None),
        ] {
            assert_eq!(rebased("../art/x.png", &portable(old), &portable(new)).as_deref(), way, "{old} to {new}");
        }
    }
}
