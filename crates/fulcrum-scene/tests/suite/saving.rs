use std::fs;

use fulcrum_scene::{EntityDef, Folder, Property, SceneFile, Script, Source};
use serde_json::{Map, Value, json};

use crate::schema::Schema;

fn parse(text: &str) -> SceneFile {
    let source = Source::from_bytes("file", text.as_bytes()).unwrap();
    SceneFile::parse(&source).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn scene_of(entity: EntityDef) -> SceneFile {
    let mut scene = SceneFile::default();
    scene.entities.push(entity);
    scene
}

#[track_caller]
fn assert_survives(scene: &SceneFile) {
    let text = scene.to_yaml().unwrap();
    let again = parse(&text);
    assert_eq!(&again, scene, "{text}");
    assert_eq!(again.to_yaml().unwrap(), text);
}

/// Text that YAML would take for something else, and the pieces that random text is made of.
const AWKWARD: &[&str] = &[
    "",
    " ",
    "no",
    "Y",
    "off",
    "null",
    "~",
    "true",
    "1e3",
    "007",
    "0x1F",
    "1_000",
    ".inf",
    "nan",
    "12:30",
    "#x",
    "a #b",
    "a: b",
    "a:",
    "-",
    "- a",
    "---",
    "...",
    "?",
    "<<",
    "*a",
    "&a",
    "!a",
    "|",
    ">",
    "%",
    "@",
    "[a]",
    "{a}",
    "a, b",
    "'",
    "\"",
    "\\",
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    "\0",
    "\u{1b}",
    "\u{7f}",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\u{feff}",
    "\u{ffff}",
    "北海道",
    "🙂",
    "word",
    "two words",
    "a\nb",
    "a\n  b:\n",
    "a\n\n\tb\n-",
    "../art/a.png",
];

/// Makes random values that fit the schema, so that it reaches every key there is.
struct Dice(u64);

impl Dice {
    fn bits(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.bits() >> 32) as usize % bound
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    fn text(&mut self) -> String {
        (0..=self.below(3)).map(|_| *self.pick(AWKWARD)).collect()
    }

    fn value(&mut self, root: &Schema, schema: &Value, depth: usize) -> Value {
        if let Some(name) = schema["$ref"].as_str() {
            return match name.rsplit('/').next() {
                Some("Color") => format!("#{:08x}", self.bits() as u32 | *self.pick(&[0, 255])).into(),
                Some("Script") => json!({*self.pick(&["file", "source"]): self.text()}),
                _ => self.value(root, root.resolve(name), depth),
            };
        }
        if let Some(keys) = schema["properties"].as_object() {
            return self.mapping(root, schema, keys, depth);
        }
        if let Some(options) = ["allOf", "anyOf", "oneOf"].iter().find_map(|key| schema[key].as_array()) {
            let option = self.pick(options);
            return self.value(root, option, depth);
        }
        if let Some(words) = schema["enum"].as_array() {
            return self.pick(words).clone();
        }
        let count = schema["minItems"].as_u64().map_or(self.below(4).saturating_sub(depth / 3), |n| n as usize);
        match schema["type"].as_array().map_or(&schema["type"], |types| self.pick(types)).as_str() {
            Some("boolean") => (self.below(2) == 0).into(),
            Some("string") => self.text().into(),
            Some("integer") => (self.bits() >> if schema["format"] == "uint64" { 0 } else { 49 }).into(),
            Some("number") => match self.below(4) {
                0 => self.bits().into(),
                1 => (self.below(2000) as f64 / 100.0 - 10.0).into(),
                2 => (self.below(9) as i64 - 4).into(),
                _ => Some(f32::from_bits(self.bits() as u32)).filter(|x| x.is_finite()).unwrap_or(0.5).into(),
            },
            Some("array") => (0..count).map(|_| self.value(root, &schema["items"], depth + 1)).collect(),
            Some("object") => (0..count)
                .map(|_| (self.text(), self.value(root, &schema["additionalProperties"], depth + 1)))
                .collect(),
            _ => schema["const"].clone(),
        }
    }

    fn mapping(&mut self, root: &Schema, schema: &Value, keys: &Map<String, Value>, depth: usize) -> Value {
        let requires =
            |schema: &Value, key: &str| schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)));
        let choices = schema["oneOf"].as_array().map_or(&[][..], Vec::as_slice);
        let choice = if choices.is_empty() { &Value::Null } else { self.pick(choices) };
        let mut map = Map::new();
        for (key, value) in keys {
            let is_choice = choices.iter().any(|choice| requires(choice, key));
            if requires(schema, key) || requires(choice, key) || (!is_choice && (depth == 0 || self.below(2) == 0)) {
                map.insert(key.clone(), self.value(root, value, depth + 1));
            }
        }
        map.into()
    }
}

#[test]
fn random_scenes_survive_a_save_and_fit_the_schema() {
    let (schema, mut dice) = (Schema::new(), Dice(0x9e37_79b9_7f4a_7c15));
    let mut joints = 0;
    for _ in 0..150 {
        let scene: SceneFile = serde_json::from_value(dice.value(&schema, &schema.0, 0)).unwrap();
        joints += scene.entities.iter().map(|entity| entity.joints.len()).sum::<usize>();
        assert_survives(&scene);
        assert!(schema.admits(&serde_json::to_value(&scene).unwrap()));
    }
    assert!(joints > 50, "{joints}");
}

#[test]
fn text_stays_text_as_a_name_a_key_a_property_and_the_end_of_the_file() {
    let long = "k".repeat(2000);
    for &text in AWKWARD.iter().chain([&long.as_str()]) {
        let mut entity = EntityDef::default();
        entity.name = Some(text.into());
        entity.script = Some(Script::Source(text.into()));
        entity.properties.insert("list", vec![text, text]);
        entity.properties.insert(text, text);
        assert_survives(&scene_of(entity));
    }
}

#[test]
fn properties_keep_their_kinds_and_their_order() {
    let scene =
        parse("fulcrum: 1\nworld: {properties: {z: 2.0, y: y, a: 18446744073709551615, b: -.inf, c: '7'}, rate: '30'}");
    let expected = [
        ("z", Property::Float(2.0)),
        ("y", "y".into()),
        ("a", u64::MAX.into()),
        ("b", f64::NEG_INFINITY.into()),
        ("c", "7".into()),
    ];
    let saved = parse(&scene.to_yaml().unwrap());
    assert!(saved.world.properties.iter().eq(expected.iter().map(|(name, value)| (*name, value))), "{saved:?}");
}

#[test]
fn a_save_is_laid_out_for_people_and_leaves_defaults_out() {
    let tidy = r##"fulcrum: 1
world: {gravity: [0, -9.8]}
entities:
  - id: ground
    colliders:
      - box: {size: [20, 1]}
        friction: 1.0e-7

  - id: wheel
    body: {type: dynamic}
    joints:
      - wheel: {to: ground, motor: {max_torque: 0.1}, spring: null}
    color: "#008080"
    script:
      source: |
        fn update() {
            print("no");
        }
"##;
    let wordy = tidy.replace("dynamic", "Dynamic, spin: 0, awake: yes").replace("\"#008080\"", "teal");
    assert_eq!(parse(&wordy).to_yaml().unwrap(), tidy);
}

#[test]
fn a_scene_too_deep_to_read_back_is_not_saved() {
    let nested = |levels| {
        scene_of((1..levels).fold(EntityDef::default(), |child, _| {
            let mut parent = EntityDef::default();
            parent.children.push(child);
            parent
        }))
    };
    assert_survives(&nested(127));
    assert!(nested(128).to_yaml().unwrap_err().message.contains("256 levels"));
}

#[test]
fn a_save_that_is_abandoned_or_refused_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.scene.yaml");
    fs::write(&path, "old").unwrap();

    let mut file = fulcrum_scene::AtomicFile::create(&path).unwrap();
    std::io::Write::write_all(&mut file, &vec![b'x'; 100_000]).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old");
    drop(file);

    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(SceneFile::default().save(&path).unwrap_err().message.contains("read-only"));
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (link, real) = (folder.path().join("link"), folder.path().join("real"));
    symlink("real", &link).unwrap();
    SceneFile::default().save(&link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();

    scene_of(EntityDef::default()).save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_to_string(&real).unwrap(), "fulcrum: 1\nentities: [{}]\n");
}

#[test]
fn a_name_is_found_in_either_unicode_form() {
    let forms = ["caf\u{e9}/\u{30ac}.png", "cafe\u{301}/\u{30ab}\u{3099}.png"];
    for stored in forms {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir(home.path().join(stored).parent().unwrap()).unwrap();
        fs::write(home.path().join(stored), "art").unwrap();
        for folder in [Folder::on_disk(home.path()), Folder::in_memory([(stored, "art")])] {
            for name in forms.into_iter().flat_map(|name| [name.into(), name.to_uppercase()]) {
                assert_eq!(folder.read(&name).unwrap(), b"art");
            }
            assert_eq!(folder.find("cafe/\u{30ab}.png"), None);
        }
    }
}

#[test]
fn a_path_with_a_verbatim_drive_is_read_as_one_with_a_plain_drive() {
    let home = tempfile::tempdir().unwrap();
    // Elsewhere than on Windows, a folder stands in for the drive.
    let drive = if cfg!(windows) { home.path().display().to_string() } else { "D:".into() };
    fs::create_dir_all(home.path().join(&drive)).unwrap();
    fs::write(home.path().join(&drive).join("a.png"), "art").unwrap();
    assert_eq!(Folder::on_disk(home.path()).read(&format!(r"\\?\{drive}\a.png")).unwrap(), b"art");
}
