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

#[test]
fn long_edges_follow_their_parallels_and_meridians() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut boxes = vec![[-60.0, 40.0, 120.0, 20.0], [-100.0, 60.0, 200.0, 10.0], [-180.0, 70.0, 360.0, 20.0]];
    boxes.extend(
        (0..40).map(|_| [rng.f64() * 250.0 - 180.0, rng.f64() * 130.0 - 85.0, rng.f64() * 100.0, rng.f64() * 40.0]),
    );
    for [west, south, width, height] in boxes {
        let band = (south + height).to_radians().sin() - south.to_radians().sin();
        let exact = 6_371_007.2_f64.powi(2) * width.to_radians() * band;
        let outline = outline(&feature("Box", json!([[rectangle(west, south, width, height)]])), true).outline;
        assert!((f64::from(outline.area()) / exact - 1.0).abs() < 1e-4, "{west} {south} {width} {height}");
        assert_eq!(outline.rings().len(), 1, "{west} {south} {width} {height}");
    }
}

#[test]
fn neighbors_that_share_part_of_an_edge_merge_at_any_angle() {
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let way =
            DVec2::from_angle(if seed % 4 == 0 { 0.0 } else { rng.f64() * 6.3 }) * 10_f64.powf(rng.f64() * 2.0 - 1.0);
        let center = DVec2::new(rng.f64() * 300.0 - 150.0, rng.f64() * 100.0 - 50.0);
        // Files keep seven decimals.
        let place =
            |[x, y]: [f64; 2]| ((center + way.rotate(DVec2::new(x, y))) * 1e7).round().to_array().map(|it| it / 1e7);
        let (start, end) = (0.1 + 0.3 * rng.f64(), 0.6 + 0.8 * rng.f64());
        for (gap, parts) in [(0.0, 1), (3e-3, 2)] {
            let upper = [[0.0, gap], [1.0, gap], [1.0, 0.5], [0.0, 0.5]].map(place);
            let lower = [[start, -0.5], [end, -0.5], [end, 0.0], [start, 0.0]].map(place);
            for project in [false, true] {
                let outline = outline(&feature("Two", json!([[upper], [lower]])), project).outline;
                assert_eq!((outline.parts().len(), outline.rings().len()), (parts, parts), "seed {seed}, {project}");
            }
        }
    }
    let across = json!([[rectangle(170.0, 0.0, 10.0, 10.0)], [rectangle(-180.0, 2.3, 5.0, 4.1)]]);
    assert_eq!(outline(&feature("Two", across), true).outline.rings().len(), 1);
}

#[test]
fn geojson_reads_alike_however_it_was_saved() {
    let [a, b] = [0.0, 2.0].map(|x| feature("A", json!([[rectangle(x, 0.0, 1.0, 1.0)]])));
    let read = |text: &str| read_scene(&source(text), &Options::default()).map(|imported| imported.value);
    let clean = collection(&[a.clone(), b.clone()]).to_string();
    for variant in [
        format!("// traced\n/* by me */ {clean}"),
        format!("{{\"layers\": [\"land\"], \"gravity\": 1, {}", &clean[1..]),
        format!("{a}\n{b}\n"),
        format!("{a}\r\n\r\n{b}"),
        format!("\x1e{a}\n\x1e{b}\n"),
        clean.replace("]]]]", "],],],]"),
    ] {
        assert_eq!(read(&variant), read(&clean), "{variant}");
    }
    assert!(read(&format!("{a}\n{{\"type\": 3}}")).unwrap_err().to_string().starts_with("file:2:"));
}

#[test]
fn an_edge_goes_the_short_way_only_past_three_quarters_of_a_turn() {
    let area =
        |width: f64| outline(&feature("Band", json!([[rectangle(-135.0, 70.0, width, 5.0)]])), true).outline.area();
    for (width, degrees) in [(269.0, 269.0), (271.0, 89.0)] {
        assert!((area(width) / area(10.0) - degrees / 10.0).abs() < 0.01, "{width}");
    }
}
