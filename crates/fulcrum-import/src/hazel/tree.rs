//! A YAML document as a tree with line numbers. Forks of Hazel add keys and respell
//! them, so it is read by asking for keys rather than by deriving a type.

use fulcrum_scene::{Diagnostic, Source};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::{Location, Spanned};

pub(super) type Node = Spanned<Value>;

pub(super) enum Value {
    Null,
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<(Spanned<String>, Node)>),
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Scalar(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| seq.next_element().transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key::<Spanned<String>>()? {
            // A name such as `007` or `No` is text, whatever YAML would make of it.
            let node = if TEXT_KEYS.iter().any(|text| text.eq_ignore_ascii_case(&key.value)) {
                let text: Spanned<Option<String>> = map.next_value()?;
                Spanned::new(Value::Scalar(text.value.unwrap_or_default()), text.referenced, text.defined)
            } else {
                map.next_value()?
            };
            entries.push((key, node));
        }
        Ok(Value::Map(entries))
    }
}

const TEXT_KEYS: [&str; 4] = ["Tag", "TextString", "Name", "ClassName"];

/// Misspellings that forks write, with Hazel's own word.
const RESPELLED: &[(&str, &str)] =
    &[("Restitiution", "Restitution"), ("RestitiutionThreshold", "RestitutionThreshold")];

/// A mapping that remembers which of its keys were asked for, and which were absent.
pub(super) struct Fields<'a> {
    source: &'a Source,
    name: &'a str,
    location: Location,
    unread: Vec<&'a (Spanned<String>, Node)>,
    missing: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    /// `name` and `location` are what messages about the whole mapping use.
    pub fn new(source: &'a Source, name: &'a str, location: Location, node: &'a Node) -> Result<Self, Diagnostic> {
        let unread = match &node.value {
            Value::Map(entries) => entries.iter().collect(),
            Value::Null => Vec::new(),
            _ => return Err(at(source, node.referenced, format!("expected keys with values in `{name}`"))),
        };
        Ok(Self { source, name, location, unread, missing: Vec::new() })
    }

    /// A message at the start of this mapping.
    pub fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        at(self.source, self.location, message)
    }

    fn entry(&mut self, key: &str) -> Option<&'a (Spanned<String>, Node)> {
        let matches = |written: &str| {
            let respelled = RESPELLED.iter().find(|(wrong, _)| wrong.eq_ignore_ascii_case(written));
            respelled.map_or(written, |(_, right)| right).eq_ignore_ascii_case(key)
        };
        let index = self.unread.iter().position(|(written, _)| matches(&written.value))?;
        Some(self.unread.remove(index))
    }

    /// Takes a key that Hazel may leave out.
    pub fn optional(&mut self, key: &str) -> Option<&'a Node> {
        self.entry(key).map(|(_, node)| node)
    }

    /// Takes a key that holds a mapping.
    pub fn child(&mut self, key: &str) -> Result<Option<Fields<'a>>, Diagnostic> {
        let entry = self.entry(key);
        entry.map(|(key, node)| Fields::new(self.source, &key.value, key.referenced, node)).transpose()
    }

    /// Takes a key that holds a list of mappings, if it is there.
    pub fn list(&mut self, key: &'static str) -> Result<Vec<Fields<'a>>, Diagnostic> {
        let Some(node) = self.optional(key) else { return Ok(Vec::new()) };
        match &node.value {
            Value::List(items) => {
                items.iter().map(|item| Fields::new(self.source, key, item.referenced, item)).collect()
            }
            _ => Err(at(self.source, node.referenced, format!("expected a list in `{key}`"))),
        }
    }

    /// Takes keys that carry nothing for physics or pictures.
    pub fn ignore(&mut self, keys: &[&str]) {
        for key in keys {
            self.entry(key);
        }
    }

    /// Takes a key that Hazel always writes. `expected` says what `parse` accepts.
    fn value<T>(
        &mut self,
        key: &'static str,
        default: T,
        expected: &str,
        parse: impl FnOnce(&'a Node) -> Option<T>,
    ) -> Result<T, Diagnostic> {
        let Some((written, node)) = self.entry(key) else {
            self.missing.push(key);
            return Ok(default);
        };
        parse(node).ok_or_else(|| at(self.source, written.referenced, format!("expected {expected} in `{key}`")))
    }

    pub fn text(&mut self, key: &'static str, default: &'a str) -> Result<&'a str, Diagnostic> {
        self.value(key, default, "text", scalar)
    }

    pub fn flag(&mut self, key: &'static str, default: bool) -> Result<bool, Diagnostic> {
        self.value(key, default, "true or false", |node| scalar(node)?.to_lowercase().parse().ok())
    }

    pub fn number(&mut self, key: &'static str, default: f32) -> Result<f32, Diagnostic> {
        self.value(key, default, "a number", number)
    }

    /// A number that Hazel may leave out.
    pub fn optional_number(&mut self, key: &'static str, default: f32) -> Result<f32, Diagnostic> {
        let number = self.number(key, default);
        self.missing.retain(|&missing| missing != key);
        number
    }

    pub fn amount(&mut self, key: &'static str, default: f32) -> Result<f32, Diagnostic> {
        self.value(key, default, "a number of zero or more", |node| number(node).filter(|&n| n >= 0.0))
    }

    pub fn numbers<const N: usize>(&mut self, key: &'static str, default: [f32; N]) -> Result<[f32; N], Diagnostic> {
        self.value(key, default, &format!("a list of {N} numbers"), |node| {
            let Value::List(items) = &node.value else { return None };
            items.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
        })
    }

    /// Warns of the keys that were defaulted and of those that nobody asked for.
    pub fn finish(self, warnings: &mut Vec<Diagnostic>) {
        if !self.missing.is_empty() {
            let keys = self.missing.join("`, `");
            warnings.push(self.diagnostic(format!("`{}` lacks `{keys}`; Hazel's defaults were used", self.name)));
        }
        for (key, _) in self.unread {
            warnings.push(at(self.source, key.referenced, format!("skipped the unknown key `{}`", key.value)));
        }
    }
}

pub(super) fn at(source: &Source, location: Location, message: impl Into<String>) -> Diagnostic {
    source.diagnostic(message).at(location.line() as usize, location.column() as usize)
}

pub(super) fn scalar(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Scalar(text) => Some(text),
        _ => None,
    }
}

fn number(node: &Node) -> Option<f32> {
    scalar(node)?.trim().parse().ok().filter(|number: &f32| number.is_finite())
}
