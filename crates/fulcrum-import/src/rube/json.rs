//! b2dJson's values, read by asking for keys. Each value stays a slice of the text until it is
//! asked for, which is how a fault gets its line.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;

use fulcrum_scene::{Diagnostic, Source};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

/// A file's text, and the warnings about it so far.
pub(super) struct Document<'a> {
    source: &'a Source,
    /// The text with spaces for its comments, so that every byte is where it was.
    text: String,
    /// Each message, with the offset of its first cause and the number of causes.
    warnings: RefCell<BTreeMap<String, (usize, usize)>>,
}

impl<'a> Document<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, text: crate::plain_json(source.text()), warnings: RefCell::default() }
    }

    pub fn root(&self) -> Result<Object<'_>> {
        let raw = serde_json::from_str(&self.text).map_err(|error| crate::json_error(self.source, &error))?;
        Item { document: self, key: "the file", raw }.object()
    }

    /// The warnings in the order of the file. One that has many causes is given once.
    pub fn into_warnings(self) -> Vec<Diagnostic> {
        const MOST: usize = 100;
        let mut found: Vec<_> = self.warnings.into_inner().into_iter().map(|(text, (at, n))| (at, text, n)).collect();
        found.sort();
        let warning = |(offset, message, count): &(usize, String, usize)| {
            let more = if *count > 1 { format!(" (and {} more like it)", count - 1) } else { String::new() };
            self.source.diagnostic_at(*offset, format!("{message}{more}"))
        };
        let rest =
            (found.len() > MOST).then(|| self.source.diagnostic(format!("{} more warnings", found.len() - MOST)));
        found.iter().take(MOST).map(warning).chain(rest).collect()
    }
}

/// One value, and the key that it is under.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    document: &'a Document<'a>,
    key: &'static str,
    raw: &'a RawValue,
}

impl<'a> Item<'a> {
    fn offset(self) -> usize {
        self.raw.get().as_ptr().addr() - self.document.text.as_ptr().addr()
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        self.document.source.diagnostic_at(self.offset(), message)
    }

    pub fn warn(self, message: impl Display) {
        self.document.warnings.borrow_mut().entry(message.to_string()).or_insert((self.offset(), 0)).1 += 1;
    }

    fn expected(self, what: &str) -> Diagnostic {
        self.error(format!("expected {what} in `{}`", self.key))
    }

    fn parse<T: Deserialize<'a>>(self, what: &str) -> Result<T> {
        serde_json::from_str(self.raw.get()).map_err(|_| self.expected(what))
    }

    /// A single value's text, without its quotes if it has any.
    pub fn text(self) -> Result<String> {
        match self.parse("a single value")? {
            Value::String(text) => Ok(text),
            Value::Bool(_) | Value::Number(_) => Ok(self.raw.get().into()),
            _ => Err(self.expected("a single value")),
        }
    }

    /// A number, or the bits of one as eight hex digits in quotes.
    pub fn number(self) -> Result<f32> {
        let text = self.text()?;
        let is_hex = self.raw.get().starts_with('"') && text.len() == 8 && text.bytes().all(|c| c.is_ascii_hexdigit());
        let number =
            if is_hex { u32::from_str_radix(&text, 16).ok().map(f32::from_bits) } else { text.trim().parse().ok() };
        // Adding zero makes -0 plain zero, which is all that a saved scene keeps of it.
        let finite = number.filter(|number| number.is_finite()).map(|number| number + 0.0);
        finite.ok_or_else(|| self.expected("a finite number, or one as 8 hex digits,"))
    }

    pub fn integer(self) -> Result<i64> {
        let number = self.text()?.trim().parse::<f64>().ok().filter(|n| n.fract() == 0.0 && n.abs() < 1e15);
        number.map(|n| n as i64).ok_or_else(|| self.expected("a whole number"))
    }

    pub fn flag(self) -> Result<bool> {
        match self.text()?.trim().to_lowercase().as_str() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(self.expected("true or false")),
        }
    }

    /// `{x, y}`, or a bare zero.
    pub fn vector(self) -> Result<[f32; 2]> {
        if self.raw.get().starts_with('{') {
            self.object()?.read(|vector| Ok([vector.number("x")?, vector.number("y")?]))
        } else if self.number().is_ok_and(|number| number == 0.0) {
            Ok([0.0; 2])
        } else {
            Err(self.expected("`x` and `y`, or 0,"))
        }
    }

    pub fn list(self) -> Result<Vec<Self>> {
        Ok(self.parse::<Vec<&RawValue>>("a list")?.into_iter().map(|raw| Self { raw, ..self }).collect())
    }

    pub fn is_null(self) -> bool {
        self.raw.get() == "null"
    }

    pub fn object(self) -> Result<Object<'a>> {
        let entries: BTreeMap<String, &RawValue> = self.parse("keys with values")?;
        let unread = entries.into_iter().map(|(key, raw)| (key.to_lowercase(), (key, raw))).collect();
        Ok(Object { item: self, unread })
    }
}

/// A JSON object that remembers which of its keys were asked for. Keys match in any letter case,
/// and a missing or null value is zero, false or empty.
pub(super) struct Object<'a> {
    pub item: Item<'a>,
    unread: BTreeMap<String, (String, &'a RawValue)>,
}

impl<'a> Object<'a> {
    /// Reads it, and then warns of the keys that nobody asked for.
    pub fn read<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = read(&mut self)?;
        for (key, raw) in self.unread.into_values() {
            Item { raw, ..self.item }.warn(format_args!("skipped the unknown key `{key}`"));
        }
        Ok(value)
    }

    pub fn take(&mut self, key: &'static str) -> Option<Item<'a>> {
        let (_, raw) = self.unread.remove(&key.to_lowercase())?;
        Some(Item { key, raw, ..self.item }).filter(|item| !item.is_null())
    }

    /// Takes keys that carry nothing here.
    pub fn ignore(&mut self, keys: &[&'static str]) {
        keys.iter().for_each(|key| _ = self.take(key));
    }

    /// Warns that the whole of it is left out.
    pub fn drop_with<T>(&mut self, message: impl Display) -> Result<Option<T>> {
        self.item.warn(message);
        self.unread.clear();
        Ok(None)
    }

    pub fn optional<T>(&mut self, key: &'static str, read: fn(Item<'a>) -> Result<T>) -> Result<Option<T>> {
        self.take(key).map(read).transpose()
    }

    pub fn number(&mut self, key: &'static str) -> Result<f32> {
        Ok(self.optional(key, Item::number)?.unwrap_or(0.0))
    }

    /// A number that must not be negative.
    pub fn amount(&mut self, key: &'static str) -> Result<f32> {
        let Some(item) = self.take(key) else { return Ok(0.0) };
        Some(item.number()?).filter(|&number| number >= 0.0).ok_or_else(|| item.expected("zero or more"))
    }

    /// An angle in radians, as degrees.
    pub fn degrees(&mut self, key: &'static str) -> Result<f32> {
        self.number(key).map(super::degrees)
    }

    pub fn flag(&mut self, key: &'static str, default: bool) -> Result<bool> {
        Ok(self.optional(key, Item::flag)?.unwrap_or(default))
    }

    pub fn vector(&mut self, key: &'static str) -> Result<[f32; 2]> {
        Ok(self.optional(key, Item::vector)?.unwrap_or_default())
    }

    /// Text, unless it is empty.
    pub fn text(&mut self, key: &'static str) -> Result<Option<String>> {
        Ok(self.optional(key, Item::text)?.filter(|text| !text.is_empty()))
    }

    pub fn list(&mut self, key: &'static str) -> Result<Vec<Item<'a>>> {
        Ok(self.optional(key, Item::list)?.unwrap_or_default())
    }

    /// Reads each object of a list.
    pub fn each<T>(&mut self, key: &'static str, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.list(key)?.into_iter().filter(|item| !item.is_null()).map(|item| item.object()?.read(&mut read)).collect()
    }

    /// Points, from a list of `x` and a list of `y`.
    pub fn points(&mut self, key: &'static str) -> Result<Vec<[f32; 2]>> {
        let Some(item) = self.take(key) else { return Ok(Vec::new()) };
        let (xs, ys) = item.object()?.read(|lists| Ok((lists.list("x")?, lists.list("y")?)))?;
        if xs.len() != ys.len() {
            return Err(item.error(format!("`{key}` has {} values of `x` and {} of `y`", xs.len(), ys.len())));
        }
        xs.into_iter().zip(ys).map(|(x, y)| Ok([x.number()?, y.number()?])).collect()
    }
}
