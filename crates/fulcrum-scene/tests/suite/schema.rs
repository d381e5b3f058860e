use std::fs;
use std::path::Path;

use fulcrum_scene::{SceneFile, Source};
use serde_json::Value;

/// The scene file's schema, with a validator for as much of JSON Schema as it uses.
pub struct Schema(pub Value);

impl Schema {
    pub fn new() -> Self {
        Self(serde_json::from_str(&SceneFile::json_schema()).unwrap())
    }

    pub fn resolve(&self, reference: &str) -> &Value {
        self.0.pointer(&reference[1..]).unwrap()
    }

    pub fn admits(&self, value: &Value) -> bool {
        self.fits(&self.0, value)
    }

    fn fits(&self, schema: &Value, value: &Value) -> bool {
        let Some(rules) = schema.as_object() else { return schema == true };
        let (items, map) = (value.as_array(), value.as_object());
        rules.iter().all(|(keyword, rule)| {
            let options = rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice);
            let fitting = || options.iter().filter(|option| self.fits(option, value)).count();
            let entries = || map.into_iter().flatten();
            match keyword.as_str() {
                "$ref" => self.fits(self.resolve(rule.as_str().unwrap()), value),
                "allOf" => fitting() == options.len(),
                "anyOf" => fitting() > 0,
                "oneOf" => fitting() == 1,
                "const" | "enum" => options.contains(value),
                "type" => options.iter().any(|name| has_type(value, name.as_str().unwrap())),
                "minimum" => value.as_f64().is_none_or(|number| Some(number) >= rule.as_f64()),
                "maximum" => value.as_f64().is_none_or(|number| Some(number) <= rule.as_f64()),
                "minItems" => items.is_none_or(|items| Some(items.len() as u64) >= rule.as_u64()),
                "maxItems" => items.is_none_or(|items| Some(items.len() as u64) <= rule.as_u64()),
                "items" => items.into_iter().flatten().all(|item| self.fits(rule, item)),
                "required" => map.is_none_or(|map| options.iter().all(|key| map.contains_key(key.as_str().unwrap()))),
                "properties" => entries().all(|(key, value)| rule.get(key).is_none_or(|rule| self.fits(rule, value))),
                "additionalProperties" => {
                    entries().all(|(key, value)| schema["properties"].get(key).is_some() || self.fits(rule, value))
                }
                "$schema" | "definitions" | "title" | "description" | "default" | "format" => true,
                "x-order" | "x-unit" | "x-frame" => true,
                other => panic!("the validator does not know `{other}`"),
            }
        })
    }
}

fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[test]
fn the_committed_schema_is_current() {
    let committed = fs::read_to_string(Path::new(REPOSITORY).join("docs/scene.schema.json")).unwrap();
    let is_current = serde_json::from_str::<Value>(&committed).ok() == Some(Schema::new().0);
    assert!(is_current, "run `cargo run -p fulcrum-cli -- schema > docs/scene.schema.json`");
}

#[test]
fn every_example_fits_the_schema() {
    let schema = Schema::new();
    let mut paths = vec![Path::new(REPOSITORY).join("examples")];
    let mut checked = 0;
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.to_string_lossy().ends_with(".scene.yaml") {
            assert!(schema.admits(&Source::read(&path).unwrap().parse().unwrap()), "{}", path.display());
            checked += 1;
        }
    }
    assert!(checked >= 3);
}

#[test]
fn the_schema_refuses_what_the_reader_refuses() {
    let schema = Schema::new();
    for entity in [
        "{nmae: a}",
        "{body: {type: floating}}",
        "{colliders: [{density: 1}]}",
        "{colliders: [{circle: {}}]}",
        "{colliders: [{circle: {radius: 1}, box: {size: [1, 1]}}]}",
        "{joints: [{weld: {limits: [0, 1]}}]}",
        "{joints: [{gear: {ratio: 2}}]}",
        "{transform: {position: [1, 2, 3]}}",
        "{script: {file: a, source: b}}",
        "{properties: {a: null}}",
    ] {
        let source = Source::from_bytes("file", format!("{{fulcrum: 1, entities: [{entity}]}}").as_bytes()).unwrap();
        assert!(SceneFile::parse(&source).is_err(), "{entity}");
        assert!(!schema.admits(&source.parse().unwrap()), "{entity}");
    }
}
