//! The JSON Schema of the scene file. Most of it comes from the tables of keys; these are the
//! types that read in ways of their own.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::catalog::{Field, Unit};
use super::debug::{Flag, Overlay};
use super::look::Given;
use super::{
    BoxGeometry, CapsuleGeometry, CircleGeometry, Collider, Color, EllipseGeometry, EntityDef, Joint, JointKind,
    Overrides, PolygonGeometry, PolylineGeometry, Properties, Property, SceneFile, Script, SegmentGeometry,
    WorldSettings,
};

impl SceneFile {
    /// The JSON Schema (draft 7) of scene files, for completion and checks in text editors. Each
    /// key has its `description`, its `default`, in `x-order` its place among its neighbors, and any
    /// `x-unit` and `x-frame` that its numbers are in.
    pub fn json_schema() -> String {
        let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Self>().to_value();
        schema.sort_all_objects();
        format!("{schema:#}\n")
    }
}

/// The schema of a mapping, key by key.
#[derive(Default)]
pub(super) struct Mapping {
    properties: Map<String, Value>,
    required: Vec<&'static str>,
}

impl Mapping {
    /// Adds a key. One with no `default` is required.
    pub fn key(&mut self, name: &'static str, mut schema: Schema, doc: &str, default: Option<&impl Serialize>) {
        schema.insert("description".into(), doc.trim().into());
        schema.insert("x-order".into(), self.properties.len().into());
        // By way of text, so that an `f32` keeps its shortest digits.
        let value = |default| serde_json::from_str(&serde_json::to_string(default).ok()?).ok();
        match default.map(value) {
            None => self.required.push(name),
            Some(None | Some(Value::Null)) => {}
            Some(Some(default)) => _ = schema.insert("default".into(), default),
        }
        self.properties.insert(name.into(), schema.to_value());
    }

    /// Gives a key that has been added its unit and frame.
    pub fn measure(&mut self, field: &Field) {
        if field.unit != Unit::Plain {
            self.properties[field.key]["x-unit"] = json!(field.unit);
        }
        if let Some(frame) = field.frame {
            self.properties[field.key]["x-frame"] = json!(frame);
        }
    }

    fn optional<T: JsonSchema>(&mut self, name: &'static str, doc: &str, generator: &mut SchemaGenerator) {
        self.key(name, generator.subschema_for::<T>(), doc, Some(&()));
    }

    pub fn finish(self, doc: &str) -> Schema {
        let Self { properties, required } = self;
        let mut schema = json_schema!({
            "description": doc.trim(), "type": "object", "properties": properties, "additionalProperties": false,
        });
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        schema
    }
}

/// A type with a table of keys.
pub(super) trait Describe {
    fn describe(mapping: &mut Mapping, generator: &mut SchemaGenerator);
}

/// Gives a type a named schema.
macro_rules! schema {
    ($type:ident, $make:expr) => {
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let make: fn(&mut schemars::SchemaGenerator) -> schemars::Schema = $make;
                make(generator)
            }
        }
    };
}
pub(super) use schema;

schema!(SceneFile, |generator| {
    let mut mapping = Mapping::default();
    mapping.key("fulcrum", json_schema!({"const": 1}), "The format's version.", None::<&()>);
    mapping.optional::<WorldSettings>("world", "Settings of the whole world.", generator);
    mapping.optional::<Vec<EntityDef>>("entities", "The things in the scene.", generator);
    mapping.finish("A scene for the Fulcrum physics engine. Y is up, and angles are degrees, counter-clockwise.")
});

schema!(Collider, |generator| {
    let mut mapping = Mapping::default();
    mapping.optional::<BoxGeometry>("box", "A centered rectangle.", generator);
    mapping.optional::<CircleGeometry>("circle", "A centered disc.", generator);
    mapping.optional::<CapsuleGeometry>("capsule", "A centered, upright capsule.", generator);
    mapping.optional::<SegmentGeometry>("segment", "A line between two points.", generator);
    mapping.optional::<PolygonGeometry>("polygon", "Any solid outline.", generator);
    mapping.optional::<PolylineGeometry>("polyline", "A chain of lines.", generator);
    mapping.optional::<EllipseGeometry>("ellipse", "A centered ellipse.", generator);
    Collider::describe(&mut mapping, generator);
    let mut schema = mapping.finish("One shape, with its place and its material.");
    schema.insert("oneOf".into(), super::Geometry::KEYS.iter().map(|key| json!({"required": [key]})).collect());
    schema
});

schema!(Joint, |generator| {
    let one_kind = |kind: JointKind| {
        let mut settings = Mapping::default();
        Joint::describe(&mut settings, generator);
        let doc = kind.describe(&mut settings, generator);
        let mut mapping = Mapping::default();
        mapping.key(kind.key(), settings.finish(doc), doc, None::<&()>);
        mapping.finish(doc)
    };
    let kinds: Vec<Schema> = JointKind::all().map(one_kind).collect();
    json_schema!({"description": "A joint from the entity that lists it to another, or to the world.", "oneOf": kinds})
});

schema!(Color, |_| json_schema!({
    "description": "A CSS color, such as teal or \"#e8743b\", or three or four numbers from 0 to 1.",
    "anyOf": [
        {"type": "string"},
        {"type": "array", "items": {"type": "number", "minimum": 0, "maximum": 1}, "minItems": 3, "maxItems": 4},
    ],
}));

schema!(Script, |generator| {
    let only = |(key, doc)| {
        let mut mapping = Mapping::default();
        mapping.key(key, generator.subschema_for::<String>(), doc, None::<&()>);
        mapping.finish(doc)
    };
    let [file, source] = Script::KEYS.map(only);
    json_schema!({"oneOf": [file, source, {"type": "string", "description": Script::KEYS[0].1}]})
});

schema!(Properties, |generator| json_schema!({
    "description": "Named values of your own.",
    "type": "object",
    "additionalProperties": generator.subschema_for::<Property>(),
}));

schema!(Overrides, |_| json_schema!({"description": "Keys to change in a prefab, at any depth.", "type": "object"}));

schema!(Property, |generator| json_schema!({
    "anyOf": [
        {"type": ["boolean", "number", "string"]},
        generator.subschema_for::<Vec<Property>>(),
        generator.subschema_for::<Properties>(),
    ],
}));

/// Gives a wrapper the schema of what files hold for it.
macro_rules! same_schema {
    ($($wrapper:ident => $type:ty),*) => {$(
        impl JsonSchema for $wrapper {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($wrapper).into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                generator.subschema_for::<$type>()
            }
        }
    )*};
}

same_schema!(Given => Color, Overlay => Vec<Flag>);
