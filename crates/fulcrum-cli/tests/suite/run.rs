use std::fs;

use serde_json::{Value, json};

use crate::{Folder, assert_near, list};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

const DROP: &str = r#"
fulcrum: 1
entities:
  - id: ground
    colliders: [{box: {size: [20, 2]}, offset: [0, -1]}]
  - id: gate
    colliders: [{box: {size: [4, 0.2]}, offset: [0, 3], sensor: true}]
  - id: ball
    name: "The \"ball\"\e[2J"
    transform: {position: [0, 5.5]}
    body: {type: dynamic}
    colliders: [{circle: {radius: 0.5}, restitution: 0.3}]
  - name: No body
"#;

fn folder() -> Folder {
    Folder::with(&[("drop.yaml", DROP)])
}

#[test]
fn json_gives_each_body_in_file_order_with_angles_in_degrees() {
    let scene = "
fulcrum: 1
entities:
  - {id: z, transform: {position: [1, 2], angle: 270}, body: {type: dynamic, velocity: [3, 4], spin: 45},
     colliders: [{box: {size: [2, 1]}, offset: [1, 0], density: 3}]}
  - {name: Half turn, transform: {angle: -180}, body: {}}";
    let report = Folder::with(&[("a", scene)]).json(&["run", "a", "--steps", "0"]);
    assert_eq!(report.as_object().unwrap().len(), 3);
    assert_eq!(report["steps"], 0);
    assert!(u64::from_str_radix(report["hash"].as_str().unwrap(), 16).is_ok());
    let [body, half_turn] = list(&report["bodies"]) else { panic!("{report}") };
    assert_eq!(json!([body["id"], body["name"], body["type"], body["asleep"]]), json!(["z", "z", "dynamic", false]));
    for (pointer, expected) in [
        ("/position/0", 1.0),
        ("/position/1", 2.0),
        ("/angle", -90.0),
        ("/velocity/0", 3.0),
        ("/velocity/1", 4.0),
        ("/spin", 45.0),
        ("/mass", 6.0),
        ("/center_of_mass/1", 1.0),
        ("/inertia", 2.5),
    ] {
        assert_near(body.pointer(pointer).unwrap(), expected, 1e-4);
    }
    assert_eq!(json!([half_turn["id"], half_turn["type"], half_turn["angle"]]), json!(["#1", "static", 180.0]));
}

#[test]
fn the_trace_has_every_step_with_its_events() {
    let folder = folder();
    let last = folder.json(&["run", "drop.yaml", "--steps", "200", "--trace", "t.jsonl"]);
    let trace = fs::read_to_string(folder.path("t.jsonl")).unwrap();
    let lines: Vec<Value> = trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().map(|line| line["steps"].as_u64().unwrap()).eq(1..=200));
    assert_eq!((&lines[199]["hash"], &lines[199]["bodies"]), (&last["hash"], &last["bodies"]));

    let first = |kind: &str, other: &str| {
        let event = lines.iter().flat_map(|line| list(&line["events"])).find(|event| event["kind"] == kind);
        let event = event.unwrap_or_else(|| panic!("no {kind}"));
        let pair = json!([event["a"], event["b"]]);
        assert!(pair == json!([other, "ball"]) || pair == json!(["ball", other]), "{event}");
        event
    };
    assert_eq!(first("sensor_enter", "gate")["a"], "gate");
    first("sensor_exit", "gate");
    first("contact_begin", "ground");
    first("contact_end", "ground");
    assert_near(&first("hit", "ground")["approach_speed"], 10.0, 0.2);
}

#[test]
fn the_trace_tells_of_sticking_and_of_broken_joints() {
    let scene = "
fulcrum: 1
entities:
  - {id: dart, body: {type: dynamic, velocity: [60, 0]}, colliders: [{circle: {radius: 0.5}, sticky: {}}]}
  - {id: wall, transform: {position: [3.5, 0]}, colliders: [box: {size: [1, 4]}]}
  - {id: lamp, transform: {position: [0, 9]}, body: {type: dynamic}, joints: [weld: {break_force: 1}]}";
    let folder = Folder::with(&[("a", scene)]);
    folder.json(&["run", "a", "--steps", "10", "--trace", "t"]);
    let trace = fs::read_to_string(folder.path("t")).unwrap();
    let lines: Vec<Value> = serde_json::Deserializer::from_str(&trace).into_iter().map(Result::unwrap).collect();
    let find =
        |kind: &str| lines.iter().flat_map(|line| list(&line["events"])).find(|e| e["kind"] == kind).expect(kind);
    let (stuck, broken) = (find("stuck"), find("joint_broken"));
    assert_eq!(json!([stuck["a"], stuck["b"], broken["a"], broken["b"]]), json!(["dart", "wall", null, "lamp"]));
    assert_near(&stuck["normal"][0], 1.0, 0.01);
    assert_near(&stuck["pose_a"]["position"][0], 2.5, 0.05);
    assert_near(&stuck["pose_b"]["position"][0], 3.5, 0.05);
    assert_near(&stuck["time"], 0.5 / 60.0, 0.002);
    assert!(broken["force"][1].as_f64() > Some(1.0), "{broken}");
}

#[test]
fn threads_and_vector_level_do_not_change_the_result() {
    let file = format!("{EXAMPLES}/seesaw.scene.yaml");
    let run = |more: &[&str]| folder().json(&[&["run", &file], more].concat());
    assert_eq!(run(&["--threads", "1", "--simd", "scalar"]), run(&["--threads", "3"]));
}

#[test]
fn pictures_are_written_and_do_not_change_the_result() {
    let folder = folder();
    let run = ["run", "drop.yaml", "--steps", "30"];
    let pictures = ["--png", "a.png", "--gif", "a.gif", "--resolution", "160x90", "--debug", "shapes,contacts"];
    assert_eq!(folder.json(&[&run[..], &pictures].concat()), folder.json(&run));
    assert_eq!(folder.png_size("a.png"), (160, 90));
    let gif = gif::Decoder::new(fs::File::open(folder.path("a.gif")).unwrap()).unwrap();
    let delays: Vec<u16> = gif.into_iter().map(|frame| frame.unwrap().delay).collect();
    assert!(delays.len() > 10);
    // Half a second of motion, and half a second's pause.
    assert_eq!(delays.iter().sum::<u16>(), 100);
}

#[test]
fn the_summary_prints_names_as_text() {
    let outcome = folder().fulcrum(&["run", "drop.yaml"]);
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
    assert!(outcome.stdout.contains("0 awake, 1 asleep, 2 static"), "{}", outcome.stdout);
    assert!(outcome.stdout.contains(r#"The "ball"\u{1b}[2J"#), "{}", outcome.stdout);
}

#[test]
fn bad_input_exits_with_1_and_names_the_file_line_and_cause() {
    let cut = &DROP[..DROP.find("2]").unwrap()];
    let folder = Folder::with(&[("empty", ""), ("cut", cut), ("typo", &DROP.replace("sensor", "senser"))]);
    for (file, start) in [
        ("missing", "error: missing: no such file"),
        ("empty", "error: empty:1:1: the file is empty"),
        ("cut", "error: cut:5:"),
        ("typo", "error: typo:7:57: unknown key `senser`; did you mean `sensor`?"),
    ] {
        let outcome = folder.fulcrum(&["run", file, "--json"]);
        assert_eq!((outcome.status, &*outcome.stdout), (1, ""));
        assert!(outcome.stderr.starts_with(start), "{}", outcome.stderr);
    }
}

#[test]
fn bad_usage_exits_with_2() {
    for flag in
        ["--steps=-1", "--threads=0", "--simd=mmx", "--debug=colors", "--resolution=0x5", "--resize=nan", "--fast"]
    {
        assert_eq!(folder().fulcrum(&["run", "drop.yaml", flag]).status, 2, "{flag}");
    }
}

#[test]
fn a_failed_run_leaves_every_file_as_it_was() {
    let folder = Folder::with(&[("drop.yaml", DROP), ("old", "old")]);
    for png in ["no/such/folder.png", "./drop.yaml", "old", "."] {
        let outcome = folder.fulcrum(&["run", "drop.yaml", "--trace", "old", "--png", png]);
        assert_eq!(outcome.status, 1);
        assert!(outcome.stderr.starts_with(&format!("error: {png}: cannot write")), "{}", outcome.stderr);
        assert_eq!(fs::read_to_string(folder.path("old")).unwrap(), "old");
        assert_eq!(fs::read_to_string(folder.path("drop.yaml")).unwrap(), DROP);
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
    }
}

#[test]
fn an_outline_file_lands_on_the_ground() {
    let folder = Folder::with(&[(
        "arch",
        "[[0, 0], [100, 0], [100, 100], [300, 100], [300, 0], [400, 0], [400, 200], [0, 200]]",
    )]);
    let report = folder.json(&["run", "arch"]);
    let arch = &report["bodies"][1];
    assert_near(&arch["mass"], 37.5, 1e-3);
    assert_near(&arch["center_of_mass"][1], 35.0 / 12.0, 0.02);
    assert_eq!(arch["asleep"], true);
}

#[test]
fn every_example_runs_and_keeps_its_bodies_in_the_world() {
    let files = fs::read_dir(EXAMPLES).unwrap().map(|entry| entry.unwrap().path());
    let scenes: Vec<_> = files.filter(|file| file.to_string_lossy().ends_with(".scene.yaml")).collect();
    assert!(scenes.len() >= 11);
    for file in scenes {
        let report = folder().json(&["run", file.to_str().unwrap(), "--steps", "1200"]);
        let settles = ["hokkaido", "seesaw"].iter().any(|name| file.ends_with(format!("{name}.scene.yaml")));
        for body in list(&report["bodies"]).iter().filter(|body| body["type"] == "dynamic") {
            let height = body["center_of_mass"][1].as_f64();
            assert!(height > Some(-100.0), "{body} has fallen out of {file:?}");
            assert!(!settles || body["asleep"] == true && height > Some(0.0), "{body} in {file:?}");
        }
    }
}
