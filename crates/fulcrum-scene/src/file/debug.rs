//! The world's `debug` key: a list of what the overlay shows.

use fulcrum2d::DebugFlags;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::catalog::Kind;
use super::keys::words;
use super::types::key_type;

/// Debug flags as a list of words.
pub(super) struct Overlay(pub DebugFlags);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Flag(DebugFlags);

words!(Flag {
    "shapes" => Flag(DebugFlags::SHAPES),
    "joints" => Flag(DebugFlags::JOINTS),
    "bounds" => Flag(DebugFlags::BOUNDS),
    "centers" => Flag(DebugFlags::CENTERS),
    "contacts" => Flag(DebugFlags::CONTACTS),
    "all" => Flag(DebugFlags::ALL),
});

key_type!(Overlay, |key| match Flag::kind(key) {
    Kind::Word(words) => Kind::Words(words),
    other => other,
});

impl<'de> Deserialize<'de> for Overlay {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let flags = Vec::<Flag>::deserialize(deserializer)?;
        Ok(Self(flags.into_iter().fold(DebugFlags::NONE, |all, flag| all | flag.0)))
    }
}

impl Serialize for Overlay {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let each =
            [DebugFlags::SHAPES, DebugFlags::JOINTS, DebugFlags::BOUNDS, DebugFlags::CENTERS, DebugFlags::CONTACTS];
        serializer.collect_seq(each.into_iter().filter(|&flag| self.0.contains(flag)).map(Flag))
    }
}
