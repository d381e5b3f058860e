//! Other tools' files, from text to scenes and outlines.

mod hazel;
mod outlines;
mod rube;
mod sprites;
mod svg;
mod tiled;

use fulcrum_import::{Format, Imported, Input};
use fulcrum_scene::Folder;

fn source(text: &str) -> Input {
    Input::from_bytes("file", text.as_bytes(), Folder::default()).unwrap()
}

#[track_caller]
fn assert_warns<T>(imported: &Imported<T>, text: &str) {
    let warnings = &imported.warnings;
    assert!(warnings.iter().any(|warning| warning.to_string().contains(text)), "{warnings:#?}");
}

#[test]
fn formats_are_told_apart_by_content() {
    for (text, format) in [
        ("# Scene: mine\nentities: []\nfulcrum: 1", Format::Scene),
        (r#"{"entities": [{"body": {"type": "static"}}], "fulcrum": 1}"#, Format::Scene),
        ("scene: typo\nfulcrum: 1", Format::Scene),
        ("Scene: Untitled", Format::Hazel),
        (r#"{"bbox": [0, 0, 1, 1], "type": "Polygon"}"#, Format::GeoJson),
        ("\n [[0, 0]]", Format::Points),
    ] {
        assert_eq!(source(text).format(), format, "{text}");
    }
}
