use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use fulcrum_scene::{SceneFile, Source};

fn named(name: &str) -> String {
    format!("fulcrum: 1\nentities:\n  - name: {name}\n    body: {{type: dynamic, spin: 25}}\n")
}

fn parse(bytes: impl AsRef<[u8]>) -> SceneFile {
    SceneFile::parse(&Source::from_bytes("file", bytes.as_ref()).unwrap()).unwrap()
}

#[test]
fn marks_line_ends_and_utf_16_change_nothing() {
    let text = named("北海道");
    let clean = parse(&text);
    assert_eq!(clean.entities[0].name.as_deref(), Some("北海道"));
    for text in [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replace('\n', "\r")] {
        assert_eq!(parse(&text), clean);
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(parse(text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()), clean);
        }
    }
}

#[test]
fn legacy_code_pages_are_decoded_and_named() {
    for (encoding, name) in [
        (WINDOWS_1252, "Große Kiste für Bälle"),
        (WINDOWS_1251, "Большой ящик"),
        (SHIFT_JIS, "おおきなはこ"),
        (GBK, "QQ截图2022"),
    ] {
        let source = Source::from_bytes("file", &encoding.encode(&named(name)).0).unwrap();
        assert_eq!(SceneFile::parse(&source).unwrap(), parse(named(name)));
        let warning = source.warning().unwrap();
        assert!(warning.message.contains(encoding.name()), "{warning}");
        assert_eq!(warning.position.unwrap().0, 3);
    }
}

#[test]
fn json_quoted_numbers_and_letter_case_read_alike() {
    let json = r#"{"fulcrum":"1","entities":[{"name":"007","body":{"type":"Dynamic","spin":"2.5e1"}}]}"#;
    assert_eq!(parse(json), parse(named("007")));
    assert_eq!(parse(json).entities[0].name.as_deref(), Some("007"));
}

#[test]
fn whole_numbers_with_points_json_comments_and_capital_types_read_alike() {
    let clean = parse(
        "{fulcrum: 1, world: {substeps: 10}, entities: [{name: '1.0', sprite: {order: -2, region: [0, 0, 8, 1000]},
          colliders: [box: {size: [1, 1]}], joints: [pin_slot: {}]}]}",
    );
    let json = r#"// Уровень
        {"fulcrum": 1.0, "world": {"substeps": 1e1}, /* one */ "entities": [
          {"name": "1.0", "sprite": {"order": "-2.0", "region": [0.0, 0, 8.0, 1E3]},
           "colliders": [{"Box": {"size": [1, 1]}}], "joints": [{"PinSlot": {}}]}]}"#;
    assert_eq!(parse(json), clean);
    let error = crate::load("fulcrum: 1\nworld: {substeps: 2.5}").unwrap_err();
    assert!(error.message.contains("a whole number"), "{error}");
}

#[test]
fn text_cut_inside_a_character_is_an_error() {
    let bytes = "fulcrum: 1\n# 北海道".as_bytes();
    let error = Source::from_bytes("file", &bytes[..bytes.len() - 1]).unwrap_err();
    assert!(error.to_string().starts_with("file:2:5: the text is not valid UTF-8"), "{error}");
}
