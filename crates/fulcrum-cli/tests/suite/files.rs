//! `fulcrum check`, `import` and `schema`.

use std::fs;

use crate::Folder;

const MACHINES: &str = include_str!("../../../fulcrum-import/tests/fixtures/machines.rube.json");
const BALL: &str = "fulcrum: 1\nentities:\n  - body: {type: dynamic}\n    colliders: [circle: {radius: 1}]\n";

/// Asserts that a file, imported and saved, runs as the file itself does.
#[track_caller]
pub fn assert_import_runs_alike(folder: &Folder, file: &str, output: &str) {
    let outcome = folder.fulcrum(&["import", file, "-o", output]);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let [direct, saved] = [file, output].map(|file| folder.json(&["run", file, "--steps", "90"]));
    assert_eq!(direct, saved, "{file}");
}

#[test]
fn check_reports_every_file_and_fails_if_any_does() {
    let (typo, negative) = (BALL.replace("radius", "raduis"), BALL.replace("radius: 1", "radius: -1"));
    let folder = Folder::with(&[("good", BALL), ("typo", &typo), ("negative", &negative)]);
    assert_eq!(folder.fulcrum(&["check", "good"]).status, 0);
    let outcome = folder.fulcrum(&["check", "typo", "absent", "negative", "good"]);
    assert_eq!((outcome.status, &*outcome.stdout), (1, "good: ok; 1 entity, 1 collider, 0 joints\n"));
    for message in ["typo:4:", "absent: no such file", "negative:4:"] {
        assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
    }
    assert_eq!(folder.fulcrum(&["check"]).status, 2);
}

#[test]
fn a_script_that_is_missing_or_does_not_compile_fails_the_check() {
    let with = |script| format!("fulcrum: 1\nentities:\n  - script: {script}\n");
    let folder = Folder::with(&[("a", &with("gone.rhai")), ("b", &with("bad.rhai")), ("bad.rhai", "\nfn update( {")]);
    for (file, place) in [("a", "gone.rhai"), ("b", "bad.rhai:2:")] {
        let outcome = folder.fulcrum(&["check", file]);
        assert!(outcome.status == 1 && outcome.stderr.contains(place), "{}", outcome.stderr);
    }
}

#[test]
fn a_missing_image_is_a_warning_unless_the_check_is_strict() {
    let folder = Folder::with(&[("a", "fulcrum: 1\nentities: [sprite: {image: gone.png}]")]);
    let outcome = folder.fulcrum(&["check", "a"]);
    assert!(outcome.status == 0 && outcome.stderr.contains("gone.png"), "{}", outcome.stderr);
    assert_eq!(folder.fulcrum(&["check", "a", "--strict"]).status, 1);
}

#[test]
fn an_imported_file_runs_as_its_source_does() {
    let zeros = BALL.replace(
        "{type: dynamic}",
        "{velocity: [-0.0, 1], spin: -0.0, type: kinematic}\n    transform: {angle: -0.0, position: [-0.0, 0]}",
    );
    let folder = Folder::with(&[("rube", MACHINES), ("points", "[[0, 0], [4, 0], [1, 1], [0, 3]]"), ("zeros", &zeros)]);
    for file in ["rube", "points", "zeros"] {
        assert_import_runs_alike(&folder, file, "out.scene.yaml");
        assert_import_runs_alike(&folder, file, "out.scene.json");
    }
}

#[test]
fn import_keeps_images_and_scripts_in_reach() {
    let folder = Folder::with(&[]);
    for name in ["game/levels", "game/Art", "out/deep"] {
        fs::create_dir_all(folder.path(name)).unwrap();
    }
    let scene = r"{fulcrum: 1, entities: [children: [{sprite: {image: ..\art\ёж.png}, script: a.rhai}, sprite: {image: /b.png}]]}";
    for (name, text) in [("game/levels/a", scene), ("game/levels/a.rhai", "// Nothing."), ("game/Art/ёж.png", "")] {
        fs::write(folder.path(name), text).unwrap();
    }
    assert_eq!(folder.fulcrum(&["import", "game/levels/a", "-o", "out/deep/a.scene.yaml"]).status, 0);
    let saved = fs::read_to_string(folder.path("out/deep/a.scene.yaml")).unwrap();
    for path in ["../../game/Art/ёж.png", "../../game/levels/a.rhai", "\"/b.png\""] {
        assert!(saved.contains(path), "{saved}");
    }
}

#[test]
fn a_refused_import_changes_no_file() {
    let folder = Folder::with(&[("ball", BALL), ("bad", "fulcrum: 1\nworld: {rate: 0}"), ("out", "old")]);
    for (file, output, cause) in
        [("ball", "./ball", "also the input"), ("bad", "out", "`rate`"), ("ball", "no/out", "folder")]
    {
        let outcome = folder.fulcrum(&["import", file, "-o", output]);
        assert!(outcome.status == 1 && outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
    assert_eq!(["ball", "out"].map(|name| fs::read_to_string(folder.path(name)).unwrap()), [BALL, "old"]);
}

#[test]
fn a_scene_that_json_cannot_hold_is_not_written() {
    let folder = Folder::with(&[("a", "fulcrum: 1\nworld: {properties: {range: .inf}}")]);
    let outcome = folder.fulcrum(&["import", "a", "-o", "a.scene.json"]);
    assert!(outcome.stderr.contains("not a finite number") && !folder.path("a.scene.json").exists());
}

#[test]
fn a_plain_json_name_writes_for_box2d_and_says_what_is_lost() {
    let folder =
        Folder::with(&[("ball", &BALL.replace("radius: 1}", "radius: 1}, {box: {size: [1, 1]}, one_way: [0, 1]}"))]);
    let outcome = folder.fulcrum(&["import", "ball", "-o", "ball.json"]);
    assert!(outcome.stdout.contains("R.U.B.E.") && outcome.stderr.contains("one-way"), "{}", outcome.stderr);
    let written = fs::read_to_string(folder.path("ball.json")).unwrap();
    assert!(written.contains("massData-mass"));
    assert_eq!(folder.fulcrum(&["import", "ball", "-o", "-", "--format", "rube"]).stdout, written);
}

#[test]
fn schema_prints_the_librarys() {
    assert_eq!(Folder::with(&[]).fulcrum(&["schema"]).stdout, fulcrum_scene::SceneFile::json_schema());
}

#[test]
fn a_map_takes_a_scale_and_a_choice_of_solid_layers() {
    let layer =
        |name| format!(r#"<objectgroup name="{name}"><object name="{name}" width="8" height="8"/></objectgroup>"#);
    let map = format!(r#"<map tilewidth="8" tileheight="8">{}{}</map>"#, layer("a"), layer("b"));
    let folder = Folder::with(&[("map", &map), ("ball", BALL)]);
    let flags = ["--solid", "b", "--pixels-per-meter", "2"];
    let bodies = &folder.json(&[&["run", "map"][..], &flags].concat())["bodies"];
    assert_eq!((bodies[0]["name"].as_str(), bodies[0]["position"][0].as_f64()), (Some("b"), Some(2.0)));
    assert_eq!(folder.fulcrum(&[&["run", "map"][..], &flags].concat()).stderr, "");
    assert!(folder.fulcrum(&["run", "ball", "--solid", "b"]).stderr.contains("--solid does nothing"));
}
