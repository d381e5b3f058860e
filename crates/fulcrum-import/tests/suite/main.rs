//! Other tools' files, from text to scenes and outlines.

mod box2d;
mod hazel;
mod outlines;
mod rube;
mod sprites;
mod svg;
mod svg_styles;
mod tiled;
mod tiled_pictures;

use fulcrum_import::{Format, Imported, Input};
use fulcrum_scene::Folder;

fn source(text: &str) -> Input {
    Input::from_bytes("file", text.as_bytes(), Folder::default()).unwrap()
}

/// The file of an image that is red, but for its top left pixel, which is magenta.
fn image_file(width: u32, height: u32, format: image::ImageFormat) -> Vec<u8> {
    let picture = image::RgbImage::from_fn(width, height, |x, y| [255, 0, if x + y == 0 { 255 } else { 0 }].into());
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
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
        ("// mine\n[[0, 0]]", Format::Points),
        ("# mine\n{fulcrum: 1}", Format::Scene),
        (r#"{"layers": [], "type": "map"}"#, Format::Tiled),
        (r#"{"layers": [], "body": 1, "entities": 2, "type": "Feature"}"#, Format::GeoJson),
    ] {
        assert_eq!(source(text).format(), format, "{text}");
    }
}

#[test]
fn an_outline_that_is_too_intricate_is_refused_and_not_dropped() {
    // A star whose every edge crosses most of the others.
    let star =
        || (0..1001).map(|i| glam::DVec2::from_angle(std::f64::consts::TAU * f64::from(i * 500) / 1001.0) * 90.0);
    let pairs = star().map(|point| format!("{},{}", point.x, point.y)).collect::<Vec<_>>();
    let (list, words) = (pairs.join("],["), pairs.join(" "));
    for text in [
        format!("[[[[200,0],[300,0],[200,90]]],[[[{list}]]]]"),
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9"/><polygon points="{words}"/></svg>"#
        ),
        format!(
            r#"<map orientation="orthogonal" width="9" height="9" tilewidth="8" tileheight="8"><objectgroup name="ground">
            <object id="1" x="0" y="0"><polygon points="{words}"/></object></objectgroup></map>"#
        ),
    ] {
        let error = fulcrum_import::read_outline(&source(&text), &Default::default()).unwrap_err();
        assert!(error.message.contains("at most 100000 crossings"), "{error}");
    }
}
