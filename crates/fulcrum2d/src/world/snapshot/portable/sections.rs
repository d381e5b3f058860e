//! The tagged sections that the records are written in.
//!
//! A section's layout never changes. New state goes in a section with a new tag, whose absence means
//! the defaults, so the format's version need not change again. As with the chunks of PNG, the case of
//! a tag's first letter tells a release that does not know the section whether it can do without it.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Loaded, invalid, records};
use crate::world::SnapshotError;

type Tag = [u8; 4];

/// How many sections every snapshot has. Format 1 is their contents, end to end.
const ORIGINAL: usize = 7;

/// Where postcard writes. Its own `Vec` flavor is inlined at every field, which is slow to compile.
struct Appender(Vec<u8>);

impl postcard::ser_flavors::Flavor for Appender {
    type Output = Vec<u8>;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        append_fixed(&mut self.0, [byte]);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match *bytes {
            [a] => append_fixed(&mut self.0, [a]),
            [a, b, c, d] => append_fixed(&mut self.0, [a, b, c, d]),
            _ => append(&mut self.0, bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}

#[inline(never)]
fn append(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend_from_slice(bytes);
}

/// Most fields have one of two lengths, and knowing it spares a call to copy them.
#[inline(never)]
fn append_fixed<const N: usize>(out: &mut Vec<u8>, bytes: [u8; N]) {
    out.extend_from_slice(&bytes);
}

trait Section {
    fn write(&self, out: Vec<u8>) -> Vec<u8>;
    /// Replaces it with what some bytes begin with. Returns the rest of them.
    fn read<'a>(&mut self, bytes: &'a [u8]) -> postcard::Result<&'a [u8]>;
}

impl<T: Serialize + DeserializeOwned> Section for T {
    fn write(&self, out: Vec<u8>) -> Vec<u8> {
        postcard::serialize_with_flavor(self, Appender(out)).expect("the records hold only what can be encoded")
    }

    fn read<'a>(&mut self, bytes: &'a [u8]) -> postcard::Result<&'a [u8]> {
        let rest;
        (*self, rest) = postcard::take_from_bytes(bytes)?;
        Ok(rest)
    }
}

/// Every section that this release knows. New ones go at the end.
fn sections(world: &mut records::World) -> [(Tag, &mut dyn Section); 14] {
    let records::World {
        settings,
        geometries,
        bodies,
        colliders,
        joints,
        characters,
        meeting,
        max_speeds,
        collider_extras,
        joints_off,
        character_extras,
        areas,
        tires,
        breakables,
    } = world;
    [
        (*b"SETS", settings),
        (*b"GEOM", geometries),
        (*b"BODY", bodies),
        (*b"COLL", colliders),
        (*b"JOIN", joints),
        (*b"CHAR", characters),
        (*b"MEET", meeting),
        (*b"TOPS", max_speeds),
        (*b"COLX", collider_extras),
        (*b"JOFF", joints_off),
        (*b"CHRX", character_extras),
        (*b"AREA", areas),
        (*b"TIRE", tires),
        (*b"BRAK", breakables),
    ]
}

fn fault(tag: Tag, cause: impl ToString) -> SnapshotError {
    invalid(format_args!("the section `{}`", tag.escape_ascii()), cause)
}

/// Appends the sections to some bytes.
pub(super) fn write(mut world: records::World, mut bytes: Vec<u8>) -> Vec<u8> {
    for (index, (tag, section)) in sections(&mut world).into_iter().enumerate() {
        let before = bytes.len();
        bytes.extend(tag);
        bytes.extend(0u64.to_le_bytes());
        let start = bytes.len();
        bytes = section.write(bytes);
        let length = ((bytes.len() - start) as u64).to_le_bytes();
        bytes[start - length.len()..start].copy_from_slice(&length);
        // The later sections are lists. An empty one is left out, so that a release which lacks it can read the rest.
        if index >= ORIGINAL && bytes[start..] == [0] {
            bytes.truncate(before);
        }
    }
    bytes
}

/// The first section's tag and content, and the bytes after it.
fn split_first(bytes: &[u8]) -> Option<(Tag, &[u8], &[u8])> {
    let (&tag, rest) = bytes.split_first_chunk()?;
    let (&length, rest) = rest.split_first_chunk()?;
    let (content, rest) = rest.split_at_checked(u64::from_le_bytes(length).try_into().ok()?)?;
    Some((tag, content, rest))
}

/// Reads format 2.
pub(in crate::world::snapshot) fn read_tagged(mut bytes: &[u8]) -> Loaded<records::World> {
    let mut world = records::World::default();
    let mut known: Vec<_> = sections(&mut world).into_iter().map(|(tag, section)| (tag, Some(section))).collect();
    while !bytes.is_empty() {
        let (tag, content, rest) =
            split_first(bytes).ok_or_else(|| invalid("the portable part", "a section goes on past its end"))?;
        bytes = rest;
        match known.iter_mut().find(|(own, _)| *own == tag) {
            Some((_, unread)) => {
                let section = unread.take().ok_or_else(|| fault(tag, "it comes twice"))?;
                if !section.read(content).map_err(|cause| fault(tag, cause))?.is_empty() {
                    return Err(fault(tag, "it is longer than what it holds"));
                }
            }
            None if tag[0].is_ascii_lowercase() => {}
            None => return Err(SnapshotError::UnknownSection { tag: tag.escape_ascii().to_string() }),
        }
    }
    match known[..ORIGINAL].iter().find(|(_, unread)| unread.is_some()) {
        Some(&(tag, _)) => Err(fault(tag, "it is missing")),
        None => Ok(world),
    }
}

/// Reads format 1.
pub(in crate::world::snapshot) fn read_untagged(mut bytes: &[u8]) -> Loaded<records::World> {
    let mut world = records::World::default();
    for (tag, section) in sections(&mut world).into_iter().take(ORIGINAL) {
        bytes = section.read(bytes).map_err(|cause| fault(tag, cause))?;
    }
    if bytes.is_empty() { Ok(world) } else { Err(invalid("the portable part", "it is longer than what it holds")) }
}
