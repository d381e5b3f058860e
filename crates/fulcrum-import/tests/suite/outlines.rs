use fulcrum_import::{Options, PlacedOutline, read_outline, read_scene};
use fulcrum_scene::{Scene, SceneFile, Settings};
use glam::DVec2;
use serde_json::{Value, json};

use crate::{assert_warns, source};

fn rectangle(x: f64, y: f64, width: f64, height: f64) -> Value {
    json!([[x, y], [x, y + height], [x + width, y + height], [x + width, y], [x, y]])
}

fn feature(name: &str, polygons: Value) -> Value {
    json!({"type": "Feature", "properties": {"NAME": name}, "geometry": {"type": "MultiPolygon", "coordinates": polygons}})
}

fn collection(features: &[Value]) -> Value {
    json!({"type": "FeatureCollection", "features": features})
}

fn outline(file: &Value, project: bool) -> PlacedOutline {
    let mut options = Options::default();
    options.project = Some(project);
    read_outline(&source(&file.to_string()), &options).unwrap().value
}

fn names(scene: &SceneFile) -> Vec<&str> {
    scene.entities.iter().map(|entity| entity.name.as_deref().unwrap()).collect()
}

#[test]
fn every_way_to_list_points_gives_the_same_outline() {
    let ring = json!([[0, 0], [4, 0], [0, 3], [0, 0]]);
    for file in [
        json!([ring]),
        json!([[ring]]),
        json!([{"x": 0, "y": 0}, {"x": "4", "y": 0}, {"x": 0, "y": 3e0}]),
        json!({"type": "polygon", "coordinates": [[[0, 0, 9], [4, 0, 9], [0, 3, 9]]]}),
        json!({"type": "GeometryCollection", "geometries": [{"type": "LineString", "coordinates": ring}]}),
        json!({"fulcrum": 1, "entities": [{"colliders": [{"polygon": {"points": ring}}]}]}),
    ] {
        assert_eq!(outline(&file, false).outline, outline(&ring, false).outline, "{file}");
    }
    assert_eq!(outline(&ring, false).outline.area(), 6.0);
}

#[test]
fn nested_rings_are_holes_and_overlapping_polygons_merge() {
    let (outer, inner) = (rectangle(0.0, 0.0, 4.0, 4.0), rectangle(1.0, 1.0, 2.0, 2.0));
    assert_eq!(outline(&json!([outer, inner]), false).outline.area(), 12.0);
    assert_eq!(outline(&json!([[outer], [inner]]), false).outline.area(), 16.0);
}

#[test]
fn an_outline_far_from_the_origin_keeps_its_precision() {
    let placed = outline(&rectangle(500_000.01, 5_400_000.02, 0.3, 0.2), false);
    assert!((placed.outline.area() - 0.06).abs() < 1e-6);
    let centroid = placed.origin + placed.outline.centroid().as_dvec2();
    assert!(centroid.abs_diff_eq(DVec2::new(500_000.16, 5_400_000.12), 1e-6));
}

#[test]
fn projection_keeps_area_and_proportions_on_either_side_of_the_180th_meridian() {
    // At 60 degrees north, two degrees of longitude are as long as one of latitude.
    let side = 111_195.0;
    for polygons in [
        json!([[rectangle(20.0, 59.5, 2.0, 1.0)]]),
        json!([[rectangle(179.0, 59.5, 1.0, 1.0)], [rectangle(-180.0, 59.5, 1.0, 1.0)]]),
        json!([[rectangle(179.0, 59.5, -358.0, 1.0)]]),
    ] {
        let outline = outline(&feature("Square", polygons), true).outline;
        assert_eq!(outline.parts().len(), 1);
        assert!((outline.area() / (side * side) - 1.0).abs() < 1e-3);
        // Of all rectangles, only a square has this little inertia for its area.
        assert!((6.0 * outline.inertia() / outline.area().powi(2) - 1.0).abs() < 1e-3);
    }
}

#[test]
fn what_cannot_be_projected_is_left_flat_with_a_warning() {
    let file = feature("Plot", json!([[rectangle(500.0, 500.0, 30.0, 20.0)]]));
    let imported = read_scene(&source(&file.to_string()), &Options::default()).unwrap();
    assert_warns(&imported, "not longitudes and latitudes");
}

#[test]
fn islands_fall_apart_or_together_and_specks_are_dropped_by_name() {
    let file = collection(&[
        feature("Speck", json!([[rectangle(0.5, 0.9, 1e-5, 1e-5)]])),
        feature("Land", json!([[rectangle(0.8, 0.0, 0.2, 0.2)], [rectangle(0.0, 0.0, 0.5, 0.5)]])),
        json!({"type": "Feature", "geometry": {"type": "Point", "coordinates": [0, 0]}}),
    ]);
    let masses = |scene: &SceneFile| -> Vec<f32> {
        let scene = Scene::start(scene, &Settings::default()).unwrap();
        scene.entities().skip(1).map(|actor| actor.body().unwrap().mass().round()).collect()
    };
    let mut options = Options::default();
    let apart = read_scene(&source(&file.to_string()), &options).unwrap();
    assert_eq!(names(&apart.value), ["Ground", "Land", "Land 2"]);
    assert_eq!(masses(&apart.value), [25.0, 4.0]);
    assert_warns(&apart, "dropped the island `Speck`");
    assert_warns(&apart, "1 of type Point");

    options.one_body = true;
    let together = read_scene(&source(&file.to_string()), &options).unwrap();
    assert_eq!(masses(&together.value), [29.0]);
}

#[test]
fn faults_have_their_line() {
    for (text, start, cause) in [
        ("[[0, 0],\n[1]]", "file:2:", "a pair"),
        ("[[0, 0],\n[1, \"é\"]]", "file:2:", "é"),
        ("[[0, 0],\n[[1, 1]]]", "file:2:", "nested"),
        ("[[0, 0],\n[1, 1e30]]", "file:2:", "within"),
        ("[[0, 0],\n[1, ", "file:2:", "cut short"),
        ("{\n\"type\": \"Polgon\"}", "file:2:", "`Polgon`"),
        ("{\"type\": \"Polygon\", \"cordinates\": []}", "file:", "no `coordinates`"),
        ("{\"type\": \"Point\", \"coordinates\": [1, 2]}", "file:", "no polygons"),
        ("[[0, 0], [1, 1], [2, 2]]", "file:", "no area"),
        ("[]", "file:", "no polygons"),
    ] {
        let error = read_scene(&source(text), &Options::default()).unwrap_err().to_string();
        assert!(error.starts_with(start) && error.contains(cause), "{error}");
    }
}
