//! The paths of the images and scripts that a scene names.

use std::path::{Component, Path, PathBuf};

use super::{SceneFile, Script};
use crate::Folder;

impl SceneFile {
    /// Rewrites the paths of images and scripts, which start from the folder `from`, to start from
    /// the folder `to`. Call it before saving a scene somewhere else. Absolute paths stay, and so do
    /// all paths if `from` is not on disk.
    pub fn rebase_paths(&mut self, from: &Folder, to: impl AsRef<Path>) {
        let Some(old) = from.path().map(resolved) else { return };
        let new = resolved(to.as_ref());
        self.for_each_path(|path| {
            let name = from.find(path).unwrap_or_else(|| path.replace('\\', "/"));
            // A Windows drive is absolute wherever the scene is opened.
            if !name.is_empty() && !name.starts_with('/') && name.get(1..3) != Some(":/") {
                *path = rebased(&name, old.clone(), &new);
            }
        });
    }

    /// Lends `visit` the path of each image and script file that the scene names.
    pub fn for_each_path(&mut self, mut visit: impl FnMut(&mut String)) {
        let mut entities: Vec<_> = self.entities.iter_mut().collect();
        while let Some(entity) = entities.pop() {
            let image = entity.sprite.as_mut().and_then(|sprite| sprite.image.as_mut());
            let script = match &mut entity.script {
                Some(Script::File(path)) => Some(path),
                _ => None,
            };
            image.into_iter().chain(script).for_each(&mut visit);
            entities.extend(&mut entity.children);
        }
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
