//! Other people's files. `FULCRUM_CORPUS` names a folder with a folder for each format.

use std::fs;
use std::path::PathBuf;

use crate::{Folder, assert_near, list, shape};

fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("FULCRUM_CORPUS").expect("FULCRUM_CORPUS is not set")).join(path)
}

fn files(folder: &str, extension: &str) -> Vec<String> {
    let paths = fs::read_dir(corpus(folder)).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.map(|path| path.display().to_string()).filter(|path| path.ends_with(extension)).collect();
    assert!(!files.is_empty());
    files
}

/// The Tiled maps at any depth in a folder, without their tilesets.
fn maps(folder: PathBuf) -> Vec<String> {
    let within = |path: PathBuf| match fs::read_to_string(&path) {
        _ if path.is_dir() => maps(path),
        Ok(text) if text.contains("<map ") || text.contains("\"layers\"") => vec![path.display().to_string()],
        _ => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| within(entry.unwrap().path())).collect()
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn every_map_runs_with_all_of_its_images() {
    let maps = maps(corpus("tiled"));
    assert!(!maps.is_empty());
    for file in maps {
        let outcome = Folder::with(&[]).fulcrum(&["run", &file, "--steps", "600", "--png", "a.png", "--json"]);
        assert!(outcome.status == 0 && !outcome.stderr.contains("placeholder"), "{}", outcome.stderr);
        assert!(outcome.stdout.contains("static") && !outcome.stdout.contains("null"), "{file}: {}", outcome.stdout);
    }
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn a_hazel_project_runs_as_its_start_scene() {
    let folder = Folder::with(&[]);
    fs::create_dir_all(folder.path("Assets/Scenes")).unwrap();
    fs::copy(corpus("hazel/upstream-Sandbox.hproj"), folder.path("a.hproj")).unwrap();
    fs::copy(corpus("hazel/upstream-Physics2D.hazel"), folder.path("Assets/Scenes/Physics2D.hazel")).unwrap();
    assert_eq!(folder.json(&["run", "a.hproj"]), folder.json(&["run", "Assets/Scenes/Physics2D.hazel"]));
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn every_scene_runs_alike_once_it_is_imported_and_saved() {
    for file in [files("rube", ".json"), files("hazel", ".hazel"), maps(corpus("tiled"))].concat() {
        crate::files::assert_import_runs_alike(&Folder::with(&[]), &file, "saved.scene.yaml");
    }
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn every_hazel_scene_runs_with_all_of_its_bodies() {
    for file in files("hazel", ".hazel") {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).to_lowercase();
        let report = Folder::with(&[]).json(&["run", &file, "--steps", "600", "--png", "a.png"]);
        assert_eq!(list(&report["bodies"]).len(), text.matches("rigidbody2dcomponent").count(), "{file}");
        // JSON writes a number that is not finite as null.
        assert!(!report.to_string().contains("null"), "{file}: {report}");
    }
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn every_outline_has_its_known_area_and_centroid() {
    let table = fs::read_to_string(corpus("outlines/EXPECTED.tsv")).unwrap();
    assert_eq!(table.lines().count(), 1 + files("outlines", ".geojson").len());
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let [area, x, y] = [3, 4, 5].map(|column| cells[column].parse::<f64>().unwrap());
        let report = Folder::with(&[]).json(&["shape", corpus("outlines").join(cells[0]).to_str().unwrap()]);
        let covered: f64 = list(&report["pieces"]).iter().map(shape::area).sum();
        assert_near(&report["area"], area, 1e-4 * area);
        assert_near(&covered.into(), area, 1e-4 * area);
        assert_near(&report["centroid"][0], x, 1e-3 * area.sqrt());
        assert_near(&report["centroid"][1], y, 1e-3 * area.sqrt());
    }
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn every_outline_lands_and_stays_above_the_ground() {
    for file in files("outlines", ".geojson") {
        for flags in [&[][..], &["--one-body"]] {
            let report = Folder::with(&[]).json(&[&["run", &file, "--steps", "600"], flags].concat());
            for body in &list(&report["bodies"])[1..] {
                let height = body["center_of_mass"][1].as_f64().unwrap();
                assert!((-0.01..10.0).contains(&height), "{file}: {body}");
            }
        }
    }
}

#[test]
#[ignore = "needs FULCRUM_CORPUS"]
fn every_drawing_sprite_and_outline_runs_and_survives_saving() {
    for file in [files("svg", ".svg"), files("sprites", ".png"), files("outlines", ".geojson")].concat() {
        let folder = Folder::with(&[]);
        let report = folder.json(&["run", &file, "--steps", "600", "--png", "a.png"]);
        assert!(!list(&report["bodies"]).is_empty() && !report.to_string().contains("null"), "{file}: {report}");
        assert!(!list(&folder.json(&["shape", &file])["pieces"]).is_empty(), "{file}");
        crate::files::assert_import_runs_alike(&folder, &file, "saved.scene.yaml");
    }
}
