//! Files that appear whole or not at all, and standard output.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use fulcrum_scene::Diagnostic;
use tempfile::TempPath;

/// A file being written. Until [`Output::commit`], whatever was at its path is untouched.
pub struct Output {
    name: String,
    writer: BufWriter<File>,
    /// The temporary file and its final path; `None` for a pipe or a device.
    rename: Option<(TempPath, PathBuf)>,
}

impl Output {
    /// Opens each path that is given, so that a bad one is found before the work starts.
    pub fn open_all<const N: usize>(
        paths: [&Option<PathBuf>; N],
        input: &Path,
    ) -> Result<[Option<Self>; N], Diagnostic> {
        let mut taken = Vec::from_iter(input.canonicalize());
        let mut outputs = [const { None }; N];
        for (output, path) in outputs.iter_mut().zip(paths) {
            if let Some(path) = path {
                let opened = Self::open(path, &mut taken);
                *output = Some(opened.map_err(|error| cannot_write(&path.display().to_string(), &error))?);
            }
        }
        Ok(outputs)
    }

    fn open(path: &Path, taken: &mut Vec<PathBuf>) -> io::Result<Self> {
        let name = path.display().to_string();
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok(Self { name, writer: BufWriter::new(File::create(path)?), rename: None });
        }
        // A symbolic link is followed, not replaced.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let (Some(folder), Some(file_name)) = (target.parent(), target.file_name()) else {
            return Err(io::Error::other("the path names no file"));
        };
        let folder = folder.canonicalize().map_err(|_| io::Error::other("its folder does not exist"))?;
        let target = folder.join(file_name);
        if taken.contains(&target) {
            return Err(io::Error::other("it is also the input, or another output"));
        }
        taken.push(target.clone());

        let create = |path: &Path| File::create_new(path);
        let (file, temporary) = tempfile::Builder::new().prefix(".fulcrum-").make_in(folder, create)?.into_parts();
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        Ok(Self { name, writer: BufWriter::new(file), rename: Some((temporary, target)) })
    }

    /// Lends the file to `write`, and names it in any error.
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
        write(&mut self.writer).and_then(|()| self.writer.flush()).map_err(|error| cannot_write(&self.name, &error))
    }

    /// Puts the finished file in place.
    pub fn commit(self) -> Result<(), Diagnostic> {
        let Some((temporary, target)) = self.rename else { return Ok(()) };
        let synced = self.writer.get_ref().sync_all();
        drop(self.writer);
        synced.and_then(|()| Ok(temporary.persist(target)?)).map_err(|error| cannot_write(&self.name, &error))
    }
}

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(cannot_write("standard output", &error)),
        _ => Ok(()),
    }
}

/// Writes a value as one line of JSON.
pub fn json_line(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

fn cannot_write(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::new(name, format!("cannot write the file: {error}"))
}
