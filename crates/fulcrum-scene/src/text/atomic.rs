//! Files that appear whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::Diagnostic;

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// A file being written. Until [`AtomicFile::commit`], whatever was at its path is untouched, and
/// dropping it leaves no trace.
///
/// A file that it replaces keeps its permissions, and a symbolic link is followed, not replaced.
/// A pipe or a device is written directly.
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    /// The temporary file and its final path; `None` for a pipe or a device.
    rename: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Starts a file. Its folder must exist, and a file that is there must not be read-only.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok(Self { writer: BufWriter::new(File::create(path)?), rename: None });
        }
        if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let target = follow_links(path)?;
        let (Some(folder), Some(file_name)) = (target.parent(), target.file_name()) else {
            return Err(io::Error::other("the path names no file"));
        };
        let folder = folder.canonicalize().map_err(|_| io::Error::other("its folder does not exist"))?;
        let create = |path: &Path| File::create_new(path);
        let (file, temporary) = tempfile::Builder::new().prefix(".fulcrum-").make_in(&folder, create)?.into_parts();
        if let Some(metadata) = existing {
            keep_owner(&file, &metadata);
            file.set_permissions(metadata.permissions())?;
        }
        Ok(Self { writer: BufWriter::new(file), rename: Some((temporary, folder.join(file_name))) })
    }

    /// Where the file will be, with all links followed. `None` for a pipe or a device.
    pub fn target(&self) -> Option<&Path> {
        self.rename.as_ref().map(|(_, target)| target.as_path())
    }

    /// Lets whoever may read the file also run it, where files have such a permission.
    pub fn make_executable(&self) -> io::Result<()> {
        #[cfg(unix)]
        if self.rename.is_some() {
            use std::os::unix::fs::PermissionsExt;
            let mode = self.writer.get_ref().metadata()?.permissions().mode();
            self.writer.get_ref().set_permissions(fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
        }
        Ok(())
    }

    /// Waits for the bytes to reach the disk, and then puts the file in place.
    pub fn commit(self) -> io::Result<()> {
        let file = self.writer.into_inner()?;
        let Some((temporary, target)) = self.rename else { return Ok(()) };
        file.sync_all()?;
        drop(file);
        temporary.persist(&target)?;
        // This makes the rename itself outlast a power cut. Not every system can sync a folder.
        let _ = target.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Writes a whole file as an [`AtomicFile`]: after a failure or a crash, the old one is still there.
pub fn write_atomically(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    let write = |mut file: AtomicFile| file.write_all(bytes.as_ref()).and_then(|()| file.commit());
    AtomicFile::create(&path).and_then(write).map_err(|error| {
        Diagnostic::new(path.as_ref().display().to_string(), format!("cannot write the file: {error}"))
    })
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only a privileged user may give a file away; anyone else still saves it as their own.
    let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}
