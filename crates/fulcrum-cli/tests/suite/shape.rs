use serde_json::Value;

use crate::{Folder, assert_near, list};

/// An L, clockwise and far from the origin.
const L: &str = "[[1000, 0], [1000, 3], [1001, 3], [1001, 1], [1004, 1], [1004, 0]]";

/// The signed area of a ring of `[x, y]` points.
pub fn area(ring: &Value) -> f64 {
    let points: Vec<[f64; 2]> = serde_json::from_value(ring.clone()).unwrap();
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    edges.map(|(a, b)| (a[0] - b[0]) * (a[1] + b[1]) / 2.0).sum()
}

#[test]
fn measures_and_pieces_are_in_the_files_own_coordinates() {
    let folder = Folder::with(&[("l", L)]);
    let report = folder.json(&["shape", "l", "--max-vertices", "3", "--png", "l.png"]);
    assert_near(&report["area"], 6.0, 1e-6);
    assert_near(&report["centroid"][0], 1001.5, 1e-6);
    assert_near(&report["centroid"][1], 1.0, 1e-6);
    assert_near(&report["inertia"], 12.5, 1e-5);
    let pieces = list(&report["pieces"]);
    assert!(pieces.iter().all(|piece| list(piece).len() == 3 && area(piece) > 0.0));
    assert!(pieces.iter().flat_map(list).all(|point| point[0].as_f64() >= Some(1000.0)));
    assert_eq!(pieces.iter().map(area).sum::<f64>(), 6.0);
    assert_eq!(folder.png_size("l.png"), (1200, 900));
}

#[test]
fn resizing_centers_the_outline() {
    let report = Folder::with(&[("l", L)]).json(&["shape", "l", "--resize", "8"]);
    assert_near(&report["area"], 24.0, 1e-5);
    assert_near(&report["centroid"][0], -1.0, 1e-6);
}

#[test]
fn simplifying_gives_fewer_pieces_of_the_same_area() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/hokkaido.scene.yaml");
    let exact = Folder::with(&[]).json(&["shape", file]);
    let simple = Folder::with(&[]).json(&["shape", file, "--simplify", "0.05"]);
    assert!(2 * list(&simple["pieces"]).len() < list(&exact["pieces"]).len());
    let area = exact["area"].as_f64().unwrap();
    assert_near(&simple["area"], area, 0.005 * area);
}

#[test]
fn no_area_is_bad_input_and_two_vertices_bad_usage() {
    let folder = Folder::with(&[("l", L), ("flat", "[[0, 0], [1, 0], [2, 0]]")]);
    assert_eq!(folder.fulcrum(&["shape", "flat"]).status, 1);
    assert_eq!(folder.fulcrum(&["shape", "l", "--max-vertices", "2"]).status, 2);
}

#[test]
fn a_sprite_is_measured_in_pixels_and_keeps_its_image_when_imported() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path("絵")).unwrap();
    let mut encoder = png::Encoder::new(std::fs::File::create(folder.path("絵/step.png")).unwrap(), 2, 2);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.write_header().unwrap().write_image_data(&[9, 255, 9, 0, 9, 255, 9, 255]).unwrap();

    let report = folder.json(&["shape", "絵/step.png"]);
    assert_near(&report["area"], 3.0, 1e-6);
    assert_near(&report["centroid"][1], -7.0 / 6.0, 1e-6);
    assert_eq!(folder.fulcrum(&["import", "絵/step.png", "--pixels-per-meter", "2", "-o", "a.scene.yaml"]).status, 0);
    assert_near(&folder.json(&["run", "a.scene.yaml"])["bodies"][1]["mass"], 0.75, 1e-6);
    assert_eq!(folder.fulcrum(&["run", "a.scene.yaml", "--png", "a.png"]).stderr, "");

    std::fs::remove_dir_all(folder.path("絵")).unwrap();
    let warnings = folder.fulcrum(&["run", "a.scene.yaml", "--png", "a.png"]).stderr;
    assert_eq!(warnings.matches("step.png: no such file").count(), 1, "{warnings}");
}
