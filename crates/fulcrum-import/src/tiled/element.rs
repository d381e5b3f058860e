//! Tiled's files as trees of elements, in the shape of its XML. [`json`](super::json) gives JSON
//! that shape too, so one reader serves both, and a map may mix them.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;

use fulcrum_scene::{Color, Diagnostic, Source};
use glam::DVec2;

use super::Result;

const MAX_DEPTH: usize = 64;
const MAX_WARNINGS: usize = 100;
/// The largest length in pixels, and any other number but a property.
const MAX_NUMBER: f64 = 1e9;

/// The warnings about a map and the files that it names, each with its number of causes.
#[derive(Clone, Default)]
pub(super) struct Warnings(Rc<RefCell<Vec<(Diagnostic, usize)>>>);

impl Warnings {
    fn add(&self, message: String, locate: impl FnOnce(String) -> Diagnostic) {
        let mut all = self.0.borrow_mut();
        match all.iter().position(|(known, _)| known.message == message) {
            Some(index) => all[index].1 += 1,
            None if all.len() < MAX_WARNINGS => all.push((locate(message), 1)),
            None if all.len() == MAX_WARNINGS => all.push((locate("further warnings are left out".into()), 1)),
            None => all[MAX_WARNINGS].1 += 1,
        }
    }

    pub fn take(&self) -> impl Iterator<Item = Diagnostic> {
        self.0.take().into_iter().map(|(mut warning, count)| {
            if count > 1 {
                warning.message += &format!(" (and {} more like it)", count - 1);
            }
            warning
        })
    }
}

/// A map, a tileset or a template.
pub(super) struct File {
    pub source: Source,
    /// Its path from the map's folder.
    path: String,
    warnings: Warnings,
}

/// An XML element or a JSON object. Its tag and its attributes' names are in lowercase.
pub(super) struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Rc<Element>>,
    pub text: String,
    /// Where `text` starts in the file.
    pub text_offset: usize,
    pub file: Rc<File>,
    offset: usize,
    depth: usize,
}

impl Element {
    /// The root of an XML or JSON file, which is at `path` from the map's folder.
    pub fn parse(source: Source, path: &str, warnings: &Warnings) -> Result<Self> {
        let file = Rc::new(File { source, path: path.into(), warnings: warnings.clone() });
        let top = Self::new(&file, "", 0, 0);
        if !file.source.text().trim_start().starts_with('<') {
            return super::json::parse(&top);
        }
        top.xml(crate::xml(&file.source, file.source.text())?.root_element())
    }

    fn new(file: &Rc<File>, tag: &str, offset: usize, depth: usize) -> Self {
        let (tag, file, text) = (tag.to_lowercase(), file.clone(), String::new());
        Self { tag, attributes: Vec::new(), children: Vec::new(), text, text_offset: offset, file, offset, depth }
    }

    /// An empty element that is to become a child of this one.
    pub fn begin(&self, tag: &str, offset: usize) -> Result<Self> {
        let child = Self::new(&self.file, tag, offset, self.depth + 1);
        if child.depth > MAX_DEPTH {
            return Err(child.error(format!("the file nests deeper than the limit of {MAX_DEPTH} levels")));
        }
        Ok(child)
    }

    fn xml(&self, node: roxmltree::Node) -> Result<Self> {
        let mut element = self.begin(node.tag_name().name(), node.range().start)?;
        node.attributes().for_each(|attribute| element.set(attribute.name(), attribute.value()));
        for child in node.children() {
            if child.is_element() {
                element.children.push(element.xml(child)?.into());
            } else if child.is_text() {
                if element.text.is_empty() {
                    element.text_offset = child.range().start;
                }
                element.text += child.text().unwrap_or_default();
            }
        }
        Ok(element)
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.attributes.push((name.to_lowercase(), value.into()));
    }

    /// This element, with the attributes and the children of `template` after its own.
    pub fn over(&self, template: &Self) -> Self {
        let mut merged = Self::new(&self.file, &self.tag, self.offset, self.depth);
        merged.attributes = [&self.attributes[..], &template.attributes].concat();
        merged.children = [&self.children[..], &template.children].concat();
        merged
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.file.source.diagnostic_at(self.offset, message)
    }

    pub fn warn(&self, message: impl Display) {
        self.file.warnings.add(message.to_string(), |message| self.error(message));
    }

    pub fn all(&self, tag: &'static str) -> impl DoubleEndedIterator<Item = &Rc<Self>> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &'static str) -> Option<&Self> {
        self.all(tag).next().map(Rc::as_ref)
    }

    /// An attribute, unless it is empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
    }

    /// An attribute that is one of a few words, in lowercase.
    pub fn word(&self, name: &str) -> String {
        self.get(name).unwrap_or_default().trim().to_lowercase()
    }

    pub fn name(&self) -> &str {
        self.get("name").unwrap_or_default()
    }

    fn value<T>(&self, name: &str, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        let refusal = |text| self.error(format!("expected {expected} in `{name}`, not `{text:.40}`"));
        self.get(name).map(|text| parse(text.trim()).ok_or_else(|| refusal(text))).transpose()
    }

    pub fn number(&self, name: &str, default: f64) -> Result<f64> {
        Ok(self.value(name, "a number within ±1e9", number)?.unwrap_or(default))
    }

    /// Two numbers, each 0 by default.
    pub fn pair(&self, x: &str, y: &str) -> Result<DVec2> {
        Ok(DVec2::new(self.number(x, 0.0)?, self.number(y, 0.0)?))
    }

    pub fn count(&self, name: &str) -> Result<Option<u32>> {
        self.value(name, "a whole number of zero or more", count)
    }

    /// A whole number that must be there, and above zero.
    pub fn positive(&self, name: &str) -> Result<u32> {
        let value = self.value(name, "a whole number above zero", |text| count(text).filter(|&n| n > 0))?;
        value.ok_or_else(|| self.error(format!("the {} lacks `{name}`", self.tag)))
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        Ok(self.value(name, "true, false, 1 or 0", flag)?.unwrap_or(default))
    }

    pub fn color(&self, name: &str) -> Result<Option<Color>> {
        self.value(name, "a color as #RRGGBB or #AARRGGBB", color)
    }

    /// The file that an attribute names, from the map's folder.
    pub fn path(&self, name: &str) -> Option<String> {
        self.get(name).map(|path| self.resolve(path))
    }

    /// A path from this element's file, as one from the map's folder.
    pub fn resolve(&self, path: &str) -> String {
        let path = path.replace('\\', "/");
        let is_absolute = path.starts_with('/') || path.contains(":/");
        let Some((folder, _)) = self.file.path.rsplit_once('/').filter(|_| !is_absolute) else { return path };
        let mut parts: Vec<&str> = folder.split('/').collect();
        for part in path.split('/').filter(|&part| part != ".") {
            if part != ".." || parts.pop_if(|last| !matches!(*last, ".." | "." | "")).is_none() {
                parts.push(part);
            }
        }
        parts.join("/")
    }
}

pub(super) fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.abs() <= MAX_NUMBER)
}

pub(super) fn count(text: &str) -> Option<u32> {
    let is_whole = |number: &f64| *number == f64::from(*number as u32);
    text.parse().ok().or_else(|| text.parse().ok().filter(is_whole).map(|number| number as u32))
}

pub(super) fn flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}

/// Tiled puts opacity first.
pub(super) fn color(text: &str) -> Option<Color> {
    let digits = text.trim_start_matches('#');
    let bits = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some(Color::hex(bits)),
        8 => Some(Color { a: bits.to_be_bytes()[0], ..Color::hex(bits) }),
        _ => None,
    }
}
