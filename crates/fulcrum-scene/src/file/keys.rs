//! One table of keys for each type of the file, from which come its defaults, reading, writing, schema and catalog.
//!
//! Serde's derives would do, but for two things. A collider and a joint mix two tables in one
//! mapping, and `serde(flatten)` buffers its input, which loses line numbers and lets unknown keys
//! through. And each default would have to be stated again in order to be left out of a save.

use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::catalog::Field;
use crate::text::suggest;

/// A type that a file gives as keys with values.
pub(super) trait Keys {
    /// Every key, in the order in which they are written.
    fn names(&self) -> Vec<&'static str>;

    /// The one of [`Keys::names`] that equals `name`.
    fn find(&self, name: &str) -> Option<&'static str>;

    /// Reads the value of a key that [`Keys::find`] gave.
    fn read<'de, A: MapAccess<'de>>(&mut self, name: &str, map: &mut A) -> Result<(), A::Error>;

    /// Checks that the keys which were read are enough.
    fn finish<E: de::Error>(&self, given: &[&str]) -> Result<(), E>;
}

/// A type that is written as keys with values.
pub(super) trait WriteKeys {
    /// Writes the keys that are required or differ from their defaults.
    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error>;
}

/// A type whose keys are in the [catalog](super::catalog).
pub(super) trait Listed {
    const DESCRIPTION: &str;

    /// Its keys, as the value of the key `table`.
    fn fields(table: &'static str) -> Vec<Field>;
}

/// Declares structs of the file. A field with no `= default` is a required key. `field("key")`
/// renames it, and `as Wrapper` reads and writes it through a tuple struct. A key with fractional numbers must
/// give `[Unit]` or `[Unit in Frame]` after its type, and `=> auto` marks a default that follows from other values.
///
/// `struct Name + field: Type { .. }` has one more field, which is no key. Such a type gets
/// [`Keys`] for the others, and implements serde's traits itself.
macro_rules! keys {
    ($($(#[doc = $doc:literal])* pub struct $name:ident { $($body:tt)* })*) => {$(
        keys!(@table $(#[doc = $doc])* $name [] $($body)*);

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                serde::de::DeserializeSeed::deserialize($crate::file::keys::Table(Self::default()), deserializer)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::file::keys::write(self, serializer)
            }
        }

        $crate::file::types::key_type!($name, |key| {
            let fields = <$name as $crate::file::keys::Listed>::fields(key);
            $crate::file::catalog::Kind::Table($crate::file::catalog::Table::of(fields))
        });

        $crate::file::schema::schema!($name, |generator| {
            let mut mapping = $crate::file::schema::Mapping::default();
            <$name as $crate::file::schema::Describe>::describe(&mut mapping, generator);
            mapping.finish(concat!($($doc),*))
        });
    )*};
    ($(#[doc = $doc:literal])* pub struct $name:ident + $(#[$note:meta])* $extra:ident: $type:ty { $($body:tt)* }) => {
        keys!(@table $(#[doc = $doc])* $name [$(#[$note])* $extra: $type] $($body)*);
    };
    (@table $(#[doc = $doc:literal])* $name:ident [$($(#[$extra_note:meta])* $extra:ident: $extra_type:ty)?] $(
        $(#[doc = $note:literal])* $field:ident $(($key:literal))?: $type:ty $([$unit:ident $(in $frame:ident)?])?
        $(as $wrapper:ident)? $(= $default:expr $(=> $auto:ident)?)?,
    )*) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$extra_note])* pub $extra: $extra_type,)?
            $($(#[doc = $note])* pub $field: $type,)*
        }

        impl $name {
            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
                #[must_use]
                pub fn $field(self, $field: impl $crate::IntoValue<$type>) -> Self {
                    let mut changed = self;
                    changed.$field = $field.into_value();
                    changed
                }
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($extra: Default::default(),)? $($field: keys!(@first $($default,)? Default::default()),)* }
            }
        }

        #[allow(unused, reason = "a table may have no keys")]
        impl $crate::file::keys::Keys for $name {
            fn names(&self) -> Vec<&'static str> {
                vec![$(keys!(@name $field $($key)?)),*]
            }

            fn find(&self, name: &str) -> Option<&'static str> {
                [$(keys!(@name $field $($key)?)),*].into_iter().find(|&known| known == name)
            }

            fn read<'de, A: serde::de::MapAccess<'de>>(&mut self, name: &str, map: &mut A) -> Result<(), A::Error> {
                $(if name == keys!(@name $field $($key)?) {
                    let value = map.next_value::<$crate::file::types::Lenient<keys!(@type $($wrapper,)? $type)>>()?.0;
                    self.$field = keys!(@first $({ let $wrapper(inner) = value; inner },)? value);
                })*
                Ok(())
            }

            fn finish<E: serde::de::Error>(&self, given: &[&str]) -> Result<(), E> {
                let keys: &[(&str, bool)] = &[$((keys!(@name $field $($key)?), keys!(@required $($default)?))),*];
                let missing = keys.iter().find(|(name, required)| *required && !given.contains(name));
                missing.map_or(Ok(()), |&(name, _)| Err(E::missing_field(name)))
            }
        }

        #[allow(unused, reason = "a table may have no keys")]
        impl $crate::file::keys::Listed for $name {
            const DESCRIPTION: &str = concat!($($doc),*);

            fn fields(table: &'static str) -> Vec<$crate::file::catalog::Field> {
                use $crate::file::{catalog::{Field, Unit}, types::KeyType};
                let (default, mut fields) = (Self::default(), Vec::new());
                $({
                    type Read = keys!(@type $($wrapper,)? $type);
                    const { assert!(!Read::IS_MEASURED || keys!(@given $($unit)?), "fractional numbers need a unit") };
                    let (key, is_required) = (keys!(@name $field $($key)?), keys!(@required $($default)?));
                    let json = serde_json::to_string(keys!(@first $(&$wrapper(default.$field),)? &default.$field));
                    fields.extend((key != "children").then(|| Field {
                        key,
                        table,
                        description: concat!($($note),*).trim(),
                        kind: Read::kind(key),
                        unit: keys!(@first $(Unit::$unit,)? Unit::Plain),
                        frame: keys!(@first $($(Some($crate::file::catalog::Frame::$frame),)?)? None),
                        default: json.ok().filter(|json| !is_required && json != "null"),
                        is_required,
                        may_be_null: Read::MAY_BE_NULL,
                        is_automatic: keys!(@given $($($auto)?)?),
                    }));
                })*
                fields
            }
        }

        #[allow(unused, reason = "a table may have no keys")]
        impl $crate::file::schema::Describe for $name {
            fn describe(mapping: &mut $crate::file::schema::Mapping, generator: &mut schemars::SchemaGenerator) {
                let default = Self::default();
                $(mapping.key(
                    keys!(@name $field $($key)?),
                    keys!(@first $(generator.subschema_for::<$wrapper>(),)? generator.subschema_for::<$type>()),
                    concat!($($note),*),
                    (!keys!(@required $($default)?))
                        .then_some(keys!(@first $(&$wrapper(default.$field),)? &default.$field)),
                );)*
                <Self as $crate::file::keys::Listed>::fields("").iter().for_each(|field| mapping.measure(field));
            }
        }

        #[allow(unused, reason = "a table may have no keys")]
        impl $crate::file::keys::WriteKeys for $name {
            fn write<M: serde::ser::SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
                let default = Self::default();
                $(if keys!(@required $($default)?) || self.$field != default.$field {
                    let value = keys!(@first $(&$wrapper(self.$field),)? &self.$field);
                    map.serialize_entry(keys!(@name $field $($key)?), value)?;
                })*
                Ok(())
            }
        }
    };
    (@first $first:expr $(, $rest:expr)?) => { $first };
    (@type $first:ty $(, $rest:ty)?) => { $first };
    (@given) => { false };
    (@given $word:ident) => { true };
    (@name $field:ident) => { stringify!($field) };
    (@name $field:ident $key:literal) => { $key };
    (@required) => { true };
    (@required $default:expr) => { false };
}
pub(super) use keys;

/// Reads a mapping into a value that starts with its defaults.
pub(super) struct Table<T>(pub T);

impl<'de, T: Keys> DeserializeSeed<'de> for Table<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, T: Keys> Visitor<'de> for Table<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("keys with values")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<T, A::Error> {
        let mut given = Vec::new();
        while let Some(name) = map.next_key_seed(KeyOf(&self.0))? {
            self.0.read(name, &mut map)?;
            given.push(name);
        }
        self.0.finish(&given)?;
        Ok(self.0)
    }
}

/// Reads one key. Refusing it here, and not afterward, is what gives the error the key's line.
struct KeyOf<'a, T>(&'a T);

impl<'de, T: Keys> DeserializeSeed<'de> for KeyOf<'_, T> {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<&'static str, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl<T: Keys> Visitor<'_> for KeyOf<'_, T> {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<&'static str, E> {
        let unknown = || E::custom(format_args!("unknown key `{name}`{}", suggest(name, &self.0.names())));
        self.0.find(name).ok_or_else(unknown)
    }
}

/// Writes a value as a mapping.
pub(super) fn write<S: Serializer>(value: &impl WriteKeys, serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    value.write(&mut map)?;
    map.end()
}

/// Reads one of a few words, in any letter case, with or without `_` and `-`, and gives its index.
pub(super) fn keyword<'de, D: Deserializer<'de>>(
    deserializer: D,
    words: &'static [&'static str],
) -> Result<usize, D::Error> {
    let word = String::deserialize(deserializer)?;
    find_word(&word, words).ok_or_else(|| de::Error::unknown_variant(&word, words))
}

/// The index of a word among `words`, whatever its letter case, `_` and `-`.
pub(super) fn find_word(word: &str, words: &[&str]) -> Option<usize> {
    let plain = |word: &str| word.trim().to_lowercase().replace(['_', '-'], "");
    let exact = words.iter().position(|&known| known == word);
    exact.or_else(|| words.iter().position(|known| plain(known) == plain(word)))
}

/// Makes a type one of a few words in files.
macro_rules! words {
    ($name:ident { $($word:literal => $value:expr,)* }) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok([$($value),*][$crate::file::keys::keyword(deserializer, &[$($word),*])?])
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::file::keys::write_word(self, &[$(($word, $value)),*], serializer)
            }
        }

        $crate::file::types::key_type!($name, |_| $crate::file::catalog::Kind::Word(&[$($word),*]));
        $crate::file::schema::schema!($name, |_| schemars::json_schema!({"type": "string", "enum": [$($word),*]}));
    };
}
pub(super) use words;

/// Writes the word that stands for a value.
pub(super) fn write_word<T: PartialEq + fmt::Debug, S: Serializer>(
    value: &T,
    words: &[(&str, T)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match words.iter().find(|(_, known)| known == value) {
        Some((word, _)) => word.serialize(serializer),
        None => Err(serde::ser::Error::custom(format_args!("files have no word for {value:?}"))),
    }
}
