//! Files that appear whole or not at all, and standard output.

use same_file::is_same_file;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use fulcrum_scene::{AtomicFile, Diagnostic};

/// A file being written. Until [`Output::commit`], whatever was at its path is untouched.
pub struct Output {
    name: String,
    file: AtomicFile,
}

impl Output {
    /// Opens a path, unless it is the input's.
    pub fn create(path: &Path, input: &Path) -> Result<Self, Diagnostic> {
        Self::open(path, &mut Vec::from_iter(input.canonicalize()))
            .map_err(|error| cannot_write(&path.display().to_string(), &error))
    }

    /// Opens each path that is given, so that a bad one is found before the work starts.
    pub fn open_all<'a, const N: usize>(
        paths: [&Option<PathBuf>; N],
        inputs: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<[Option<Self>; N], Diagnostic> {
        let mut taken = Vec::from_iter(inputs.flat_map(|input| input.canonicalize()));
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
        let file = AtomicFile::create(path)?;
        if let Some(target) = file.target() {
            // Where letter case is ignored, one file has many names.
            if taken
                .iter()
                .any(|other| other == target || other.is_file() && is_same_file(other, target).unwrap_or(false))
            {
                return Err(io::Error::other("it is also the input, or another output"));
            }
            taken.push(target.into());
        }
        Ok(Self { name: path.display().to_string(), file })
    }

    /// Lends the file to `write`, and names it in any error.
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
        self.write_file(|file| write(file))
    }

    /// The same, for what needs more than its bytes.
    pub fn write_file(&mut self, write: impl FnOnce(&mut AtomicFile) -> io::Result<()>) -> Result<(), Diagnostic> {
        write(&mut self.file).and_then(|()| self.file.flush()).map_err(|error| cannot_write(&self.name, &error))
    }

    /// Puts the finished file in place.
    pub fn commit(self) -> Result<(), Diagnostic> {
        self.file.commit().map_err(|error| cannot_write(&self.name, &error))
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
