//! Copies of unsaved work, for after a crash.
//!
//! Each window has a lock file, which it holds for as long as it lives, and beside it a copy of
//! its scene while that has unsaved changes. A copy whose lock is free was left by a crash.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use fulcrum_scene::{SceneFile, Source};

use super::place::Origin;

pub struct Copy {
    pub origin: Origin,
    pub scene: SceneFile,
}

impl Copy {
    /// One line of JSON in a comment, then the scene. So the copy is a scene file in its own right.
    fn write(&self, path: &Path) -> io::Result<()> {
        let (origin, scene) = (serde_json::to_string(&self.origin)?, self.scene.to_yaml().map_err(io::Error::other)?);
        super::write_state(path, &format!("# {origin}\n{scene}"))
    }

    fn read(path: &Path) -> Option<Self> {
        let source = Source::read(path).ok()?;
        let origin = serde_json::from_str(source.text().lines().next()?.strip_prefix("# ")?).ok()?;
        Some(Self { origin, scene: SceneFile::parse(&source).ok()? })
    }
}

/// A lock file that this process holds, and the copy beside it.
pub struct Slot {
    lock: (File, PathBuf),
    writer: Option<JoinHandle<io::Result<()>>>,
}

impl Slot {
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let lock = tempfile::Builder::new().prefix("scene-").suffix(".lock").tempfile_in(folder)?.keep()?;
        lock.0.try_lock()?;
        Ok(Self { lock, writer: None })
    }

    /// The copies in `folder` that no window owns, the newest last. One that cannot be read, such
    /// as a later version's, is left alone.
    pub fn orphans(folder: &Path) -> Vec<(Self, Copy)> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut copies: Vec<_> = entries
            .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "yaml"))
            .map(|entry| (entry.metadata().and_then(|metadata| metadata.modified()).ok(), entry.path()))
            .collect();
        copies.sort();
        let claim = |(_, path): (_, PathBuf)| {
            let lock = path.with_extension("lock");
            let file = File::options().append(true).read(true).create(true).open(&lock).ok()?;
            file.try_lock().ok()?;
            let slot = Self { lock: (file, lock), writer: None };
            Some((slot, Copy::read(&path)?))
        };
        copies.into_iter().filter_map(claim).collect()
    }

    pub fn is_writing(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| !writer.is_finished())
    }

    /// Starts to write a copy, on another thread. An error is that of the write before.
    pub fn write(&mut self, copy: Copy) -> io::Result<()> {
        let before = self.finish();
        let path = self.copy_path();
        self.writer = Some(thread::spawn(move || copy.write(&path)));
        before
    }

    /// Removes the copy, once the work is saved or given up.
    pub fn clear(&mut self) {
        let _ = self.finish();
        let _ = fs::remove_file(self.copy_path());
    }

    fn finish(&mut self) -> io::Result<()> {
        self.writer.take().map_or(Ok(()), |writer| writer.join().unwrap_or(Err(io::ErrorKind::Other.into())))
    }

    fn copy_path(&self) -> PathBuf {
        self.lock.1.with_extension("yaml")
    }
}

impl Drop for Slot {
    /// The copy stays: a panic comes this way too.
    fn drop(&mut self) {
        let _ = self.finish();
        let _ = fs::remove_file(&self.lock.1);
    }
}
