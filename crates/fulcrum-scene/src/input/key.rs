//! Keys and buttons, by name.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::text::suggest;

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "mouse_left", "mouse_right", "mouse_middle",
    "left", "right", "up", "down", "space", "enter", "escape", "tab", "backspace", "delete", "insert",
    "home", "end", "page_up", "page_down", "shift", "control", "alt",
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
    "minus", "equals", "comma", "period", "slash", "backslash", "semicolon", "quote", "backtick",
    "left_bracket", "right_bracket",
];
const _: () = assert!(NAMES.len() <= u128::BITS as usize);

/// A key of the keyboard, or a button of the pointer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u8);

impl Key {
    /// The key with a name, such as `left`, `a`, `space` or `mouse_left`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|key| key.name().eq_ignore_ascii_case(name))
    }

    /// Every key.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..NAMES.len() as u8).map(Self)
    }

    /// What scripts and input files call it.
    pub fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }

    pub(crate) fn parse(name: &str) -> Result<Self, String> {
        Self::named(name).ok_or_else(|| format!("there is no key `{name}`{}", suggest(name, NAMES)))
    }

    pub(super) fn is_button(self) -> bool {
        self.name().starts_with("mouse_")
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(KeyVisitor)
    }
}

struct KeyVisitor;

impl de::Visitor<'_> for KeyVisitor {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a key")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Key, E> {
        Key::parse(name).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, digit: u64) -> Result<Key, E> {
        self.visit_str(&digit.to_string())
    }
}

/// One bit for each key. It is written as a list of names.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(from = "Vec<Key>", into = "Vec<Key>")]
pub(super) struct KeySet(pub u128);

impl KeySet {
    pub fn contains(self, key: Key) -> bool {
        self.0 >> key.0 & 1 == 1
    }

    pub fn set(&mut self, key: Key, present: bool) {
        self.0 = self.0 & !(1 << key.0) | u128::from(present) << key.0;
    }

    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Key> {
        Key::all().filter(move |&key| self.contains(key))
    }
}

impl From<Vec<Key>> for KeySet {
    fn from(keys: Vec<Key>) -> Self {
        Self(keys.into_iter().fold(0, |bits, key| bits | 1 << key.0))
    }
}

impl From<KeySet> for Vec<Key> {
    fn from(keys: KeySet) -> Self {
        keys.iter().collect()
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
