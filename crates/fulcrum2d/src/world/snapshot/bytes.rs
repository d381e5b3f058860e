//! The frame around the portable part and the cache, which is the same in every version of the format.

use super::{Snapshot, cache, portable};
use crate::base::each::Each;
use crate::base::error::Result;

const MAGIC: [u8; 8] = *b"FULCSNAP";
/// The version of the portable part that is written.
const VERSION: u32 = 2;
const HEADER: usize = 32;
const CHECKSUM: usize = 4;

/// Why bytes were refused by [`Snapshot::from_bytes`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// They do not begin as a snapshot does.
    #[error("this is not a snapshot of a world")]
    NotASnapshot,
    /// They were cut short, or something was added.
    #[error("the snapshot is {actual} bytes long, but should be {expected}")]
    #[non_exhaustive]
    WrongLength {
        /// The length that the header gives; if the header is cut, the least that a snapshot has.
        expected: u64,
        /// The length that was passed.
        actual: u64,
    },
    /// They were changed after they were saved.
    #[error("the snapshot is damaged: its checksum is wrong")]
    Damaged,
    /// A later release saved them, in a format that this one does not know.
    #[error("the snapshot is in format {version}, and this release reads up to format {VERSION}")]
    #[non_exhaustive]
    UnknownVersion {
        /// The version that the header gives.
        version: u32,
    },
    /// A later release saved them, from a world that uses something which this release does not have.
    #[error("the snapshot needs its section `{tag}`, which only a later release can read")]
    #[non_exhaustive]
    UnknownSection {
        /// The section's four letters.
        tag: String,
    },
    /// They are whole, but describe something that no world can hold.
    #[error("the snapshot is invalid at {place}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// Such as `"body 3"`.
        place: String,
        /// What is wrong there.
        cause: String,
    },
}

/// Numbers are little-endian.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: [u8; 4],
    cache_tag: [u8; 4],
    portable_len: [u8; 8],
    cache_len: [u8; 8],
}

/// The header and the two parts of bytes that are whole.
fn unframe(bytes: &[u8]) -> Result<(Header, &[u8], &[u8]), SnapshotError> {
    if bytes.is_empty() || bytes.iter().zip(MAGIC).any(|(&byte, expected)| byte != expected) {
        return Err(SnapshotError::NotASnapshot);
    }
    let (actual, frame) = (bytes.len() as u64, (HEADER + CHECKSUM) as u64);
    let header = bytes.get(..HEADER).ok_or(SnapshotError::WrongLength { expected: frame, actual })?;
    let header: Header = *bytemuck::from_bytes(header);
    let [portable_len, cache_len] = [header.portable_len, header.cache_len].each(u64::from_le_bytes);
    let expected = frame.saturating_add(portable_len).saturating_add(cache_len);
    if actual != expected {
        return Err(SnapshotError::WrongLength { expected, actual });
    }
    let (content, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    if crc32fast::hash(content).to_le_bytes() != checksum {
        return Err(SnapshotError::Damaged);
    }
    let (portable, cache) = content[HEADER..].split_at(portable_len as usize);
    Ok((header, portable, cache))
}

impl Snapshot {
    /// The snapshot as bytes, which every later release can read, on any machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.memory_size() * 5 / 4);
        bytes.resize(HEADER, 0);
        bytes = portable::write(&self.world, bytes);
        let middle = bytes.len();
        cache::write(&self.world, &mut bytes);
        let header = Header {
            magic: MAGIC,
            version: VERSION.to_le_bytes(),
            cache_tag: cache::tag().to_le_bytes(),
            portable_len: ((middle - HEADER) as u64).to_le_bytes(),
            cache_len: ((bytes.len() - middle) as u64).to_le_bytes(),
        };
        bytes[..HEADER].copy_from_slice(bytemuck::bytes_of(&header));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`Snapshot::to_bytes`] wrote, in this release or an earlier one. The bytes need not
    /// be trusted. See also [`Snapshot::is_exact`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        let (header, portable, cache) = unframe(bytes)?;
        let saved = match u32::from_le_bytes(header.version) {
            1 => portable::read_untagged(portable)?,
            VERSION => portable::read_tagged(portable)?,
            version => return Err(SnapshotError::UnknownVersion { version }),
        };
        let mut rebuilt = "it is from another build";
        if header.cache_tag == cache::tag().to_le_bytes() {
            let mut world = saved.bare_world()?;
            match cache::read(&mut world, cache) {
                Ok(()) => return Ok(Self { world: Box::new(world), rebuilt: None }),
                Err(fault) => rebuilt = fault,
            }
        }
        Ok(Self { world: Box::new(saved.rebuilt_world()?), rebuilt: Some(rebuilt) })
    }
}
