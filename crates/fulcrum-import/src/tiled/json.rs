//! Tiled's JSON, old and new, in the shape of its XML.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Result;
use super::element::Element;

/// The root of the file that `top` stands for.
pub(super) fn parse(top: &Element) -> Result<Element> {
    let text = crate::plain_json(top.file.source.text());
    let raw = serde_json::from_str(&text).map_err(|error| crate::json_error(&top.file.source, &error))?;
    let mut root = Json { text: &text }.object(top, "file", raw)?;
    // Files from before Tiled 1.0 have no `type`.
    root.tag = match root.word("type") {
        kind if !kind.is_empty() => kind,
        _ if root.child("object").is_some() => "template".into(),
        _ if root.get("orientation").is_some() || root.child("tileset").is_some() => "map".into(),
        _ => "tileset".into(),
    };
    Ok(root)
}

/// A file's text. Values are slices of it, which is how each knows its line.
struct Json<'a> {
    text: &'a str,
}

impl<'a> Json<'a> {
    fn offset(&self, raw: &RawValue) -> usize {
        raw.get().as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn read<T: Deserialize<'a>>(&self, parent: &Element, raw: &'a RawValue, expected: &str) -> Result<T> {
        let refusal = |_| parent.file.source.diagnostic_at(self.offset(raw), format!("expected {expected}"));
        serde_json::from_str(raw.get()).map_err(refusal)
    }

    /// An object's keys and values in the order of the file, without the nulls.
    fn entries(&self, parent: &Element, raw: &'a RawValue) -> Result<Vec<(String, &'a RawValue)>> {
        let entries: BTreeMap<String, &RawValue> = self.read(parent, raw, "keys with values")?;
        let mut entries: Vec<_> = entries.into_iter().filter(|(_, value)| value.get() != "null").collect();
        entries.sort_by_key(|(_, value)| self.offset(value));
        Ok(entries)
    }

    fn object(&self, parent: &Element, tag: &str, raw: &'a RawValue) -> Result<Element> {
        let mut element = parent.begin(tag, self.offset(raw))?;
        for (key, value) in self.entries(parent, raw)? {
            self.entry(&mut element, &key.to_lowercase(), value)?;
        }
        if tag == "layer" && !matches!(element.word("type").as_str(), "tilelayer" | "") {
            element.tag = element.word("type");
        }
        if let Some(source) = element.get("image") {
            let mut image = element.begin("image", self.offset(raw))?;
            image.set("source", source);
            for (name, key) in [("width", "imagewidth"), ("height", "imageheight"), ("trans", "transparentcolor")] {
                image.set(name, element.get(key).unwrap_or_default());
            }
            element.children.push(image.into());
        }
        Ok(element)
    }

    fn entry(&self, element: &mut Element, key: &str, raw: &'a RawValue) -> Result<()> {
        let (text, offset) = (raw.get(), self.offset(raw));
        let children = match (key, text.as_bytes()[0]) {
            ("wangsets" | "terrains" | "terrain" | "editorsettings" | "tilepropertytypes", _) => Vec::new(),
            ("data", first) => {
                element.text = if first == b'[' { text[1..text.len() - 1].into() } else { self.scalar(element, raw)? };
                element.text_offset = offset + 1;
                Vec::new()
            }
            ("properties" | "value", b'{') => vec![self.members(element, raw)?],
            ("properties", b'[') => {
                let mut list = element.begin(key, offset)?;
                list.children = self.list(&list, "property", raw)?.into_iter().map(Into::into).collect();
                vec![list]
            }
            ("propertytypes", b'{') => {
                let mut types = element.begin(key, offset)?;
                for (name, kind) in self.entries(element, raw)? {
                    types.attributes.push((name, self.scalar(element, kind)?));
                }
                vec![types]
            }
            // Before Tiled 1.2, both were objects with tile ids for keys.
            ("tiles" | "tileproperties", b'{') => {
                let tile = |(id, raw): (String, &'a RawValue)| {
                    let mut tile = if key == "tiles" {
                        self.object(element, "tile", raw)?
                    } else {
                        let mut tile = element.begin("tile", self.offset(raw))?;
                        self.entry(&mut tile, "properties", raw)?;
                        tile
                    };
                    tile.set("id", id);
                    Ok(tile)
                };
                self.entries(element, raw)?.into_iter().map(tile).collect::<Result<_>>()?
            }
            ("polygon" | "polyline", b'[') => {
                let mut shape = element.begin(key, offset)?;
                let pair = |point: &Element| ["x", "y"].map(|axis| point.get(axis).unwrap_or("0").trim()).join(",");
                let points: Vec<_> = self.list(&shape, "point", raw)?.iter().map(pair).collect();
                shape.set("points", points.join(" "));
                vec![shape]
            }
            ("value", b'[') => self.list(element, "item", raw)?,
            ("animation", b'[') => vec![element.begin(key, offset)?],
            ("layers" | "tilesets" | "tiles" | "objects" | "chunks", _) => {
                self.list(element, key.trim_end_matches('s'), raw)?
            }
            (_, b'{') => vec![self.object(element, key, raw)?],
            (_, b'[') if text[1..].trim() == "]" => Vec::new(),
            (_, b'[') => vec![element.begin(key, offset)?],
            _ => {
                element.set(key, self.scalar(element, raw)?);
                let marks_shape = matches!(key, "ellipse" | "point" | "capsule") && element.flag(key, false)?;
                Vec::from_iter(marks_shape.then(|| element.begin(key, offset)).transpose()?)
            }
        };
        element.children.extend(children.into_iter().map(Into::into));
        Ok(())
    }

    fn scalar(&self, parent: &Element, raw: &'a RawValue) -> Result<String> {
        if raw.get().starts_with(['"', '[', '{']) { self.read(parent, raw, "text") } else { Ok(raw.get().into()) }
    }

    fn list(&self, parent: &Element, tag: &str, raw: &'a RawValue) -> Result<Vec<Element>> {
        let items: Vec<&RawValue> = self.read(parent, raw, "a list")?;
        let item = |raw: &'a RawValue| {
            let is_bare = tag == "item" && !raw.get().starts_with('{');
            if is_bare { self.untyped(parent, tag, raw) } else { self.object(parent, tag, raw) }
        };
        items.into_iter().map(item).collect()
    }

    /// Properties that are given as names with values: the members of a class, and all before Tiled 1.2.
    fn members(&self, parent: &Element, raw: &'a RawValue) -> Result<Element> {
        let mut members = parent.begin("properties", self.offset(raw))?;
        for (name, value) in self.entries(parent, raw)? {
            let mut member = self.untyped(&members, "property", value)?;
            member.set("name", name);
            members.children.push(member.into());
        }
        Ok(members)
    }

    /// A property with the type that its value has in JSON.
    fn untyped(&self, parent: &Element, tag: &str, value: &'a RawValue) -> Result<Element> {
        let mut property = parent.begin(tag, self.offset(value))?;
        let kind = match value.get().as_bytes()[0] {
            b'"' | b'n' => "string",
            b'{' => "class",
            b'[' => "list",
            b't' | b'f' => "bool",
            _ if value.get().parse::<i64>().is_ok() => "int",
            _ => "float",
        };
        property.set("type", kind);
        self.entry(&mut property, "value", value)?;
        Ok(property)
    }
}
