//! Little stack, little memory, signals, and files with two names.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use crate::Folder;

const FULCRUM: &str = env!("CARGO_BIN_EXE_fulcrum");

fn run_within(limit: &str, text: &str) -> Output {
    let folder = Folder::with(&[("file", text)]);
    let line = format!("ulimit {limit} && exec \"$0\" run file --steps 2 --threads 2 --png out.png");
    Command::new("sh").args(["-c", &line, FULCRUM]).current_dir(&folder.0).output().unwrap()
}

#[test]
fn the_deepest_files_fit_in_the_stack_that_windows_gives() {
    let nest =
        |depth, [open, middle, close]: [&str; 3]| [open.repeat(depth), middle.into(), close.repeat(depth)].concat();
    for text in [
        format!("{{fulcrum: 1, entities: [{}]}}", nest(99, ["{children: [", "{}", "]}"])),
        format!("{{fulcrum: 1, entities: [{{properties: {}}}]}}", nest(250, ["{a: ", "1", "}"])),
        format!("<svg>{}</svg>", nest(198, [r#"<g opacity="0.999">"#, r#"<circle r="9"/>"#, "</g>"])),
        format!(r#"<map tilewidth="8" tileheight="8">{}</map>"#, nest(62, ["<group>", "", "</group>"])),
        nest(
            60,
            [
                r#"{"type": "GeometryCollection", "geometries": ["#,
                r#"{"type": "Polygon", "coordinates": [[[0,0],[1,0],[1,1]]]}"#,
                "]}",
            ],
        ),
    ] {
        let output = run_within("-s 1024", &text);
        assert!(output.status.success(), "{text:.60}: {output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_heap_of_bodies_in_one_place_is_refused_within_two_gigabytes() {
    let ball = "  - {body: {type: dynamic}, colliders: [circle: {radius: 0.5}]}\n";
    let output = run_within("-v 2000000", &format!("fulcrum: 1\nentities:\n{}", ball.repeat(20_000)));
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("in one place"),
        "{output:?}"
    );
}

#[test]
fn a_run_that_is_killed_leaves_no_file() {
    let scene = "{fulcrum: 1, entities: [script: {source: 'fn update() { if steps() == 99 { print(1); } }'}]}";
    let folder = Folder::with(&[("a.yaml", scene), ("trace", "old")]);
    let mut command = Command::new(FULCRUM);
    command.args(["run", "a.yaml", "--steps", "999999999", "--trace", "trace", "--gif", "a.gif"]);
    let mut child = command.current_dir(&folder.0).stderr(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap().starts_with("step 100"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!((fs::read_dir(&folder.0).unwrap().count(), fs::read(folder.path("trace")).unwrap()), (2, b"old".into()));
}

#[test]
fn the_input_is_not_written_over_by_another_of_its_names() {
    let folder = Folder::with(&[("Level.json", "[[0, 0], [1, 0], [0, 1]]")]);
    // Where letter case is ignored, it has that name already.
    let _ = fs::hard_link(folder.path("Level.json"), folder.path("level.json"));
    let outcome = folder.fulcrum(&["import", "Level.json", "-o", "level.json"]);
    assert!(outcome.status == 1 && outcome.stderr.contains("also the input"), "{}", outcome.stderr);
}
