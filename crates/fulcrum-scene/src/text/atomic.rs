//! Files that appear whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use super::Diagnostic;

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// A file being written. Until [`AtomicFile::commit`], whatever was at its path is untouched, and
/// neither dropping it nor the end of the program, by Ctrl-C or otherwise, leaves a trace.
///
/// A file that it replaces keeps its permissions, and a symbolic link is followed, not replaced.
/// A pipe or a device is written directly.
#[derive(Debug)]
pub struct AtomicFile {
    /// To a file with no name, which the system removes however the program ends.
    writer: BufWriter<File>,
    /// `None` for a pipe or a device.
    target: Option<PathBuf>,
    existing: Option<Metadata>,
    is_executable: bool,
}

impl AtomicFile {
    /// Starts a file. Its folder must exist, and a file that is there must not be read-only.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok(Self {
                writer: BufWriter::new(File::create(path)?),
                target: None,
                existing,
                is_executable: false,
            });
        }
        if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let target = follow_links(path)?;
        let (Some(folder), Some(file_name)) = (target.parent(), target.file_name()) else {
            return Err(io::Error::other("the path names no file"));
        };
        let folder = folder.canonicalize().map_err(|_| io::Error::other("its folder does not exist"))?;
        let writer = BufWriter::new(tempfile::tempfile_in(&folder)?);
        Ok(Self { writer, target: Some(folder.join(file_name)), existing, is_executable: false })
    }

    /// Where the file will be, with all links followed. `None` for a pipe or a device.
    pub fn target(&self) -> Option<&Path> {
        self.target.as_deref()
    }

    /// Lets whoever may read the file also run it, where files have such a permission.
    #[doc(hidden)]
    pub fn make_executable(&mut self) {
        self.is_executable = true;
    }

    /// Waits for the bytes to reach the disk, and then puts the file in place.
    pub fn commit(self) -> io::Result<()> {
        let mut draft = self.writer.into_inner()?;
        let Some(target) = self.target else { return Ok(()) };
        // Only a file that has a name can be renamed.
        let (folder, create) = (target.parent().unwrap_or(&target), |path: &Path| File::create_new(path));
        let (mut file, temporary) = tempfile::Builder::new().prefix(".fulcrum-").make_in(folder, create)?.into_parts();
        if let Some(metadata) = self.existing {
            keep_owner(&file, &metadata);
            file.set_permissions(metadata.permissions())?;
        }
        if self.is_executable {
            allow_running(&file)?;
        }
        draft.rewind()?;
        io::copy(&mut draft, &mut file)?;
        file.sync_all()?;
        drop(file);
        temporary.persist(&target)?;
        // This makes the rename itself outlast a power cut. Not every system can sync a folder.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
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

#[cfg(unix)]
fn allow_running(file: &File) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = file.metadata()?.permissions().mode();
    file.set_permissions(fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(not(unix))]
fn allow_running(_: &File) -> io::Result<()> {
    Ok(())
}
