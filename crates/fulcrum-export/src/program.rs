//! A game as a program: this one, then the package, then its length, its checksum and a mark.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};

use fulcrum_scene::{AtomicFile, Diagnostic, Package};

const MARK: [u8; 8] = *b"FULCGAME";
const TRAILER: usize = 8 + MARK.len();

pub fn player() -> Result<Vec<u8>, Diagnostic> {
    let read = std::env::current_exe().and_then(fs::read);
    read.map_err(|error| Diagnostic::new("fulcrum", format!("cannot read its own program: {error}")))
}

pub fn write(file: &mut AtomicFile, player: &[u8], package: &Package) -> io::Result<()> {
    let bytes = package.to_bytes();
    let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
    [player, &bytes, &length.to_le_bytes(), &crc32fast::hash(&bytes).to_le_bytes(), &MARK]
        .into_iter()
        .try_for_each(|part| file.write_all(part))?;
    file.make_executable();
    Ok(())
}

/// The game that the running program carries, if it is an exported one.
pub fn own_game() -> Option<Result<Package, Diagnostic>> {
    let (mut file, mut trailer) = (File::open(std::env::current_exe().ok()?).ok()?, [0; TRAILER]);
    let end = file.seek(SeekFrom::End(-(TRAILER as i64))).ok()?;
    file.read_exact(&mut trailer).ok()?;
    let &[length, checksum] = trailer.strip_suffix(&MARK)?.as_chunks::<4>().0 else { return None };
    let mut read = || {
        let (length, mut bytes) = (u64::from(u32::from_le_bytes(length)), Vec::new());
        file.seek(SeekFrom::Start(end.checked_sub(length)?)).ok()?;
        (&mut file).take(length).read_to_end(&mut bytes).ok()?;
        (crc32fast::hash(&bytes).to_le_bytes() == checksum).then_some(bytes)
    };
    Some(Package::from_bytes(&read().unwrap_or_default()))
}
