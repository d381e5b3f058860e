//! Free-form values that a scene carries for its game.

use std::fmt;

use indexmap::IndexMap;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Named values, in the order in which they were given.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Properties(IndexMap<String, Property>);

impl Properties {
    /// No values.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many values there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value of a name.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.get(name)
    }

    /// The value of a name, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Property> {
        self.0.get_mut(name)
    }

    /// Sets a value and returns the old one. A new name goes last; a known one keeps its place.
    pub fn insert(&mut self, name: impl Into<String>, value: impl Into<Property>) -> Option<Property> {
        self.0.insert(name.into(), value.into())
    }

    /// Takes a value out. The others keep their order.
    pub fn remove(&mut self, name: &str) -> Option<Property> {
        self.0.shift_remove(name)
    }

    /// The names and values, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Property)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// The names and values, in order, to change.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (&str, &mut Property)> {
        self.0.iter_mut().map(|(name, value)| (name.as_str(), value))
    }
}

impl<N: Into<String>, V: Into<Property>> FromIterator<(N, V)> for Properties {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

/// One free-form value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// True or false.
    Bool(bool),
    /// A whole number. Files hold those from `i64::MIN` to `u64::MAX`.
    Integer(i128),
    /// A number with a fraction or an exponent.
    Float(f64),
    /// Text.
    String(String),
    /// Values in order.
    List(Vec<Property>),
    /// Values by name.
    Map(Properties),
}

impl Property {
    /// The value of a number of either kind.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The value of text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The value of true or false.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }
}

macro_rules! property_from {
    ($($type:ty => $variant:ident,)*) => {$(
        impl From<$type> for Property {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

property_from! {
    bool => Bool,
    i32 => Integer,
    u32 => Integer,
    i64 => Integer,
    u64 => Integer,
    f64 => Float,
    &str => String,
    String => String,
    Properties => Map,
}

impl From<f32> for Property {
    /// Keeps the shortest decimal digits of the value, so that 0.1 does not become 0.10000000149.
    fn from(value: f32) -> Self {
        Self::Float(value.to_string().parse().unwrap_or(value.into()))
    }
}

impl<T: Into<Property>> From<Vec<T>> for Property {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl Serialize for Property {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => value.serialize(serializer),
            &Self::Integer(value) => match (i64::try_from(value), u64::try_from(value)) {
                (Ok(value), _) => value.serialize(serializer),
                (_, Ok(value)) => value.serialize(serializer),
                _ => Err(serde::ser::Error::custom(format_args!("the property {value} does not fit in 64 bits"))),
            },
            Self::Float(value) => value.serialize(serializer),
            Self::String(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Map(map) => map.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Property {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PropertyVisitor)
    }
}

struct PropertyVisitor;

impl<'de> Visitor<'de> for PropertyVisitor {
    type Value = Property;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("true, false, a number, text, a list or keys with values")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Property, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Property, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Property, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Property, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Property, E> {
        Ok(text.into())
    }

    fn visit_unit<E: de::Error>(self) -> Result<Property, E> {
        Err(E::custom("the property has no value; put text that starts with # in quotes, or it is a comment"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Property, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(seq)).map(Property::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Property, A::Error> {
        Properties::deserialize(MapAccessDeserializer::new(map)).map(Property::Map)
    }
}
