//! Scripts' values: the types that Fulcrum adds, and the ways from them to plain data and back.

use std::sync::Arc;

use glam::DVec2;
use rhai::{Array, Dynamic, ImmutableString, Map};
use serde::{Deserialize, Serialize};

use super::limit;
use crate::catalog::Value;
use crate::{Entity, Property};

/// A joint, by its id.
#[derive(Clone, PartialEq)]
pub(super) struct JointRef(pub ImmutableString);

/// What `entity.state` gives. The values themselves stay in the scene's memory.
#[derive(Clone, Copy)]
pub(super) struct StateRef(pub Entity);

pub(super) fn cast<T: Clone + Send + Sync + 'static>(value: &Dynamic) -> Option<T> {
    value.read_lock::<T>().map(|value| value.clone())
}

pub(super) fn number(value: &Dynamic) -> Option<f64> {
    value.as_float().ok().or_else(|| Some(value.as_int().ok()? as f64))
}

/// What a value is, for a message.
pub(super) fn describe(value: &Dynamic) -> String {
    match number(value) {
        Some(_) => value.to_string(),
        None if value.is_unit() => "()".into(),
        None if value.is_array() => "this array".into(),
        None if value.is::<Entity>() => "an entity".into(),
        None => format!("a {}", with_plain_types(super::engine::shared().map_type_name(value.type_name()))),
    }
}

pub(super) fn too_deep() -> String {
    format!("arrays and maps may nest {} deep", limit::NESTING)
}

/// A value as plain data: a flat list in which each array and map is followed by what it holds.
/// Being flat, it takes no stack to read from bytes.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Stored(#[serde(with = "shared")] Arc<Vec<Token>>);

/// Serializes an `Arc` as what it holds.
pub(super) mod shared {
    use super::{Arc, Deserialize, Serialize};

    pub fn serialize<T: Serialize, S: serde::Serializer>(value: &Arc<T>, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(value, serializer)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: serde::Deserializer<'de>>(from: D) -> Result<Arc<T>, D::Error> {
        T::deserialize(from).map(Arc::new)
    }
}

/// Snapshots hold a variant as its place here, so new ones go at the end.
#[derive(Deserialize, Serialize)]
enum Token {
    Unit,
    Bool(bool),
    Int(i64),
    Float(f64),
    Char(char),
    Text(String),
    Vector(f64, f64),
    Entity(u64),
    Joint(String),
    Array(u32),
    /// Each entry is a `Text` and a value.
    Map(u32),
}

impl Stored {
    pub fn new(value: &Dynamic) -> Result<Self, String> {
        let mut tokens = Vec::new();
        flatten(value, 0, &mut tokens)?;
        Ok(Self(tokens.into()))
    }

    pub fn to_dynamic(&self) -> Dynamic {
        rebuild(&mut self.0.iter(), 0).unwrap_or_default()
    }

    /// Whether it is exactly one value, as only damage can keep it from being.
    pub fn is_whole(&self) -> bool {
        let mut tokens = self.0.iter();
        rebuild(&mut tokens, 0).is_some() && tokens.next().is_none()
    }

    /// Its size as the limits count it, which is the same on every machine.
    pub fn bytes(&self) -> usize {
        let text = |token: &Token| if let Token::Text(text) | Token::Joint(text) = token { text.len() } else { 0 };
        self.0.iter().map(|token| 32 + text(token)).sum()
    }
}

fn flatten(value: &Dynamic, depth: usize, out: &mut Vec<Token>) -> Result<(), String> {
    if depth > limit::NESTING {
        return Err(too_deep());
    }
    if let Some(items) = value.read_lock::<Array>() {
        out.push(Token::Array(items.len() as u32));
        return items.iter().try_for_each(|item| flatten(item, depth + 1, out));
    }
    if let Some(map) = value.read_lock::<Map>() {
        out.push(Token::Map(map.len() as u32));
        return map.iter().try_for_each(|(name, item)| {
            out.push(Token::Text(name.to_string()));
            flatten(item, depth + 1, out)
        });
    }
    let token = (value.as_float().ok().map(Token::Float))
        .or_else(|| value.as_int().ok().map(Token::Int))
        .or_else(|| value.as_bool().ok().map(Token::Bool))
        .or_else(|| value.as_char().ok().map(Token::Char))
        .or_else(|| value.is_unit().then_some(Token::Unit))
        .or_else(|| cast(value).map(|text: ImmutableString| Token::Text(text.into())))
        .or_else(|| cast(value).map(|DVec2 { x, y }| Token::Vector(x, y)))
        .or_else(|| cast(value).map(|entity: Entity| Token::Entity(entity.to_bits())))
        .or_else(|| cast(value).map(|JointRef(id)| Token::Joint(id.into())));
    out.push(token.ok_or_else(|| format!("{} cannot be kept from one step to the next", describe(value)))?);
    Ok(())
}

fn rebuild(tokens: &mut std::slice::Iter<Token>, depth: usize) -> Option<Dynamic> {
    Some(match *tokens.next().filter(|_| depth <= limit::NESTING)? {
        Token::Unit => Dynamic::UNIT,
        Token::Bool(value) => value.into(),
        Token::Int(value) => value.into(),
        Token::Float(value) => value.into(),
        Token::Char(value) => value.into(),
        Token::Text(ref text) => text.into(),
        Token::Vector(x, y) => Dynamic::from(DVec2::new(x, y)),
        Token::Entity(bits) => Dynamic::from(Entity::from_bits(bits)),
        Token::Joint(ref id) => Dynamic::from(JointRef(id.into())),
        Token::Array(len) => (0..len).map(|_| rebuild(tokens, depth + 1)).collect::<Option<Array>>()?.into(),
        Token::Map(len) => {
            let entry = |_| match tokens.next()? {
                Token::Text(name) => Some((name.into(), rebuild(tokens, depth + 1)?)),
                _ => None,
            };
            (0..len).map(entry).collect::<Option<Map>>()?.into()
        }
    })
}

pub(super) fn from_property(property: &Property) -> Dynamic {
    match property {
        &Property::Bool(value) => value.into(),
        &Property::Integer(value) => i64::try_from(value).map_or((value as f64).into(), Dynamic::from),
        &Property::Float(value) => value.into(),
        Property::String(text) => text.into(),
        Property::List(items) => items.iter().map(from_property).collect::<Array>().into(),
        Property::Map(map) => map.iter().map(|(name, item)| (name.into(), from_property(item))).collect::<Map>().into(),
    }
}

/// A value as a scene file would have it. `id_of` names the entities in it.
pub(super) fn to_json(
    value: &Dynamic,
    depth: usize,
    id_of: &mut dyn FnMut(Entity) -> Result<String, String>,
) -> Result<serde_json::Value, String> {
    use serde_json::Value;
    if depth > limit::NESTING {
        return Err(too_deep());
    }
    if let Some(items) = value.read_lock::<Array>() {
        return items.iter().map(|item| to_json(item, depth + 1, id_of)).collect();
    }
    if let Some(map) = value.read_lock::<Map>() {
        return map.iter().map(|(name, item)| Ok((name.as_str(), to_json(item, depth + 1, id_of)?))).collect();
    }
    if let Some(entity) = cast(value) {
        return id_of(entity).map(Value::String);
    }
    (value.as_int().ok().map(Value::from))
        .or_else(|| value.as_float().ok().filter(|value| value.is_finite()).map(Value::from))
        .or_else(|| value.as_bool().ok().map(Value::from))
        .or_else(|| value.is_unit().then_some(Value::Null))
        .or_else(|| cast(value).map(|text: ImmutableString| text.as_str().into()))
        .or_else(|| cast(value).map(|JointRef(id)| id.as_str().into()))
        .or_else(|| cast::<DVec2>(value).filter(|point| point.is_finite()).map(|point| vec![point.x, point.y].into()))
        .ok_or_else(|| format!("{} cannot be the value of a key", describe(value)))
}

/// A value much as a script would write it.
pub(super) fn to_text(value: &Dynamic, name_of: &dyn Fn(Entity) -> String) -> String {
    if let Some(items) = value.read_lock::<Array>() {
        return format!("[{}]", Vec::from_iter(items.iter().map(|item| to_text(item, name_of))).join(", "));
    }
    if let Some(map) = value.read_lock::<Map>() {
        let entries = map.iter().map(|(name, item)| format!("{name}: {}", to_text(item, name_of)));
        return format!("#{{{}}}", Vec::from_iter(entries).join(", "));
    }
    (cast(value).map(name_of))
        .or_else(|| cast(value).map(|DVec2 { x, y }| format!("vec({x:.3}, {y:.3})")))
        .or_else(|| cast(value).map(|JointRef(id)| id.into()))
        .or_else(|| value.as_float().ok().map(|number| format!("{:?}", number as f32)))
        .unwrap_or_else(|| format!("{value:?}"))
}

pub(super) fn from_data(value: &Value) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        &Value::Flag(flag) => flag.into(),
        // A mask of all 64 bits is -1, as scripts give it.
        &Value::Integer(integer) => (integer as i64).into(),
        &Value::Number(number) => number.into(),
        Value::Text(text) => text.into(),
        Value::List(items) => items.iter().map(from_data).collect::<Array>().into(),
        Value::Map(map) => map.iter().map(|(name, item)| (name.into(), from_data(item))).collect::<Map>().into(),
    }
}

/// Rhai's messages name types as Rust does. This gives them the names that the guide has.
pub(super) fn with_plain_types(text: &str) -> String {
    let text = text.replace("&str | ImmutableString | String", "text");
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let plain = |piece: &str| {
        let name = piece.trim_end_matches(|c| !is_in_name(c)).trim_end_matches(':');
        let known = match name.rsplit("::").next().unwrap_or(name) {
            "i64" => "whole number",
            "f64" => "number",
            "ImmutableString" => "text",
            "DVec2" => "vector",
            "Entity" if name.contains("::") => "entity",
            "JointRef" => "joint",
            "StateRef" => "state",
            "FnPtr" => "function",
            _ => name,
        };
        [known, &piece[name.len()..]].concat()
    };
    text.split_inclusive(|c| !is_in_name(c)).map(plain).collect()
}
