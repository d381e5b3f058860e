//! Scripts and input files on the command line.

use crate::Folder;

const SCENE: &str = "fulcrum: 1
entities:
  - {id: cart, body: {type: kinematic}, script: cart.rhai}
  - id: clock
    script:
      source: |
        fn update() {
            if steps() == 2 { print(`two`); throw `broken`; }
        }
";
const CART: &str = r#"fn update() { this.velocity.x = 60 * key_axis("left", "right"); }"#;
const KEYS: &str = "{fulcrum_input: 1, steps: 20, events: [{step: 5, press: [right]}, {step: 12, release: [right]}]}";

#[test]
fn a_run_replays_input_and_goes_on_after_a_scripts_error() {
    let folder = Folder::with(&[("s.yaml", SCENE), ("cart.rhai", CART), ("keys.yaml", KEYS)]);
    let run = ["run", "s.yaml", "--input", "keys.yaml"];
    let state = folder.json(&run);
    assert_eq!(state["steps"], 20);
    assert!((state["bodies"][0]["position"][0].as_f64().unwrap() - 7.0).abs() < 1e-4);

    let log = folder.fulcrum(&[&run[..], &["--gif", "s.gif", "--resolution", "32x32"]].concat()).stderr;
    let lines: Vec<&str> = log.lines().collect();
    assert!(lines.len() == 3 && lines[0] == "step 3: s.yaml:8:31: two", "{log}");
    assert!(lines[1] == "error: s.yaml:8:45: broken" && lines[2].contains("`clock` stopped at step 3"), "{log}");

    assert_eq!(folder.fulcrum(&[&run[..], &["--trace", "keys.yaml"]].concat()).status, 1);
    assert_eq!(std::fs::read_to_string(folder.path("keys.yaml")).unwrap(), KEYS);
}
