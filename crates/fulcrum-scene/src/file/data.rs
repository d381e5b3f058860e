//! A part of a scene as the tree that its file would hold.
//!
//! `serde_json::Value` would do, but it sorts keys, and with them a user's properties.

use std::fmt;

use indexmap::IndexMap;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::catalog::{Kind, Table};

/// Keys with values, in order.
pub type Map = IndexMap<String, Value>;

/// Any value of a file.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "they are those of JSON")]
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

    /// It as a part of a scene.
    pub fn to<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(&serde_json::to_string(self)?)
    }

    /// The value of a key, if it is a map that has that.
    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Map(map) = self { map.get(key) } else { None }
    }

    /// What some keys and indices lead to.
    pub fn at(&self, path: &[String]) -> Option<&Self> {
        path.iter()
            .try_fold(self, |value, key| value.get(key).or_else(|| value.items().get(key.parse::<usize>().ok()?)))
    }

    /// Sets what some keys and indices lead to, if all but the last of them lead somewhere.
    pub fn put(&mut self, path: &[String], new: Self) {
        let Some((key, rest)) = path.split_first() else { return *self = new };
        let part = match self {
            Self::Map(map) if rest.is_empty() => Some(map.entry(key.clone()).or_default()),
            Self::Map(map) => map.get_mut(key),
            Self::List(items) => key.parse().ok().and_then(|index: usize| items.get_mut(index)),
            _ => None,
        };
        if let Some(part) = part {
            part.put(rest, new);
        }
    }

    /// Nothing, unless it is a map.
    pub fn entries(&self) -> impl Iterator<Item = (&String, &Self)> {
        (if let Self::Map(map) = self { Some(map) } else { None }).into_iter().flatten()
    }

    /// Nothing, unless it is a list.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// What it says, if it is text.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// A number of either kind.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Number(value) => Some(value),
            _ => None,
        }
    }

    /// Gives every key that `table` has a default for, at any depth.
    pub fn fill(&mut self, table: &Table) {
        let Self::Map(map) = self else { return };
        for field in table.variants.iter().chain(&table.fields) {
            if let Some(default) = field.default.as_ref().filter(|_| !map.contains_key(field.key)) {
                map.insert(field.key.into(), serde_json::from_str(default).unwrap_or_default());
            }
            map.get_mut(field.key).into_iter().for_each(|value| value.fill_as(&field.kind));
        }
    }

    fn fill_as(&mut self, kind: &Kind) {
        match (kind, self) {
            (Kind::Table(table), value) => value.fill(table),
            (Kind::List(item), Self::List(items)) => items.iter_mut().for_each(|value| value.fill_as(item)),
            _ => {}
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

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Flag(flag) => flag.serialize(serializer),
            &Self::Integer(integer) => super::Property::Integer(integer).serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Map(map) => map.serialize(serializer),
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
