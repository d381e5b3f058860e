//! The `script` component.

use std::fmt;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::catalog::{Field, Kind, Table};
use super::types::key_type;

/// Where an entity's script is. Files give a path, `{file: PATH}` or `{source: TEXT}`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Script {
    /// The path of a Rhai file, from the scene file's folder.
    File(String),
    /// Rhai source text.
    Source(String),
}

impl Script {
    /// The keys that it may be given under, with what each means.
    pub(super) const KEYS: [(&str, &str); 2] =
        [("file", "The path of a Rhai file, from the scene file's folder."), ("source", "Rhai source text.")];
}

key_type!(Script, |table| {
    let variants = Script::KEYS.map(|(key, description)| Field::variant(key, table, description, Kind::Text)).into();
    Kind::Table(Table { variants, fields: Vec::new() })
});

impl Default for Script {
    fn default() -> Self {
        Self::Source(String::new())
    }
}

impl Serialize for Script {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::File(path) => serializer.collect_map([("file", path)]),
            Self::Source(text) => serializer.collect_map([("source", text)]),
        }
    }
}

impl<'de> Deserialize<'de> for Script {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScriptVisitor)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Either {
    file: Option<String>,
    source: Option<String>,
}

struct ScriptVisitor;

impl<'de> Visitor<'de> for ScriptVisitor {
    type Value = Script;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a script's path, or the key `file` or `source`")
    }

    fn visit_str<E: de::Error>(self, path: &str) -> Result<Script, E> {
        if path.contains('\n') {
            return Err(E::custom("this is read as a path; put a script's text under the key `source`"));
        }
        Ok(Script::File(path.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Script, A::Error> {
        match Either::deserialize(de::value::MapAccessDeserializer::new(map))? {
            Either { file: Some(path), source: None } => Ok(Script::File(path)),
            Either { file: None, source: Some(text) } => Ok(Script::Source(text)),
            _ => Err(de::Error::custom("a script needs either `file` or `source`")),
        }
    }
}
