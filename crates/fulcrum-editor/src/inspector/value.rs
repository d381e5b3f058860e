//! A part of a scene as the tree that its file would hold.
//!
//! `serde_json::Value` would do, but it sorts keys, and with them a user's properties.

use std::fmt;

use indexmap::IndexMap;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

pub type Map = IndexMap<String, Value>;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    #[default]
    Null,
    Flag(bool),
    Integer(i128),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    Map(Map),
}

impl Value {
    /// Going through text gives each `f32` its shortest digits, so that 0.1 shows as 0.1.
    pub fn of(part: &impl Serialize) -> Self {
        serde_json::to_string(part).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
    }

    pub fn to<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(&serde_json::to_string(self)?)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Map(map) = self { map.get(key) } else { None }
    }

    /// Nothing, unless it is a map.
    pub fn entries(&self) -> impl Iterator<Item = (&String, &Self)> {
        (if let Self::Map(map) = self { Some(map) } else { None }).into_iter().flatten()
    }

    /// Nothing, unless it is a list.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Number(value) => Some(value),
            _ => None,
        }
    }

    /// Multiplies every number in it.
    pub fn scale(&mut self, factor: f64) {
        match self {
            Self::List(items) => items.iter_mut().for_each(|item| item.scale(factor)),
            _ => self.number().into_iter().for_each(|number| *self = Self::Number(number * factor)),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reader)
    }
}

struct Reader;

macro_rules! scalars {
    ($($method:ident($type:ty) => $variant:ident,)*) => {$(
        fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok(Value::$variant(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for Reader {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    scalars! {
        visit_bool(bool) => Flag,
        visit_i64(i64) => Integer,
        visit_u64(u64) => Integer,
        visit_f64(f64) => Number,
        visit_str(&str) => Text,
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Value, A::Error> {
        Map::deserialize(MapAccessDeserializer::new(entries)).map(Value::Map)
    }
}
