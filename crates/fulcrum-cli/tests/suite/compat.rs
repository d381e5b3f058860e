//! The flags and the JSON of past releases, which scripts rely on.

use serde_json::Value;

use crate::{Folder, list};

const V1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../compat/v1");

/// Whether `new` has every key of `old`, with a value of the same type.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|it| keeps(it, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(a, b)| keeps(a, b))
        }
        _ => std::mem::discriminant(new) == std::mem::discriminant(old),
    }
}

fn frozen(name: &str) -> String {
    std::fs::read_to_string(format!("{V1}/{name}")).unwrap()
}

#[test]
fn every_command_of_the_first_release_runs_and_its_json_keeps_its_keys() {
    let folder = Folder::with(&[("ell.json", "[[0, 0], [4, 0], [4, 1], [1, 1], [1, 3], [0, 3]]")]);
    let commands = frozen("commands.txt");
    for line in commands.lines().filter(|line| !line.starts_with('#')) {
        let (line, expected) = line.split_once(" > ").map_or((line, None), |(line, name)| (line, Some(name)));
        let args: Vec<_> = line.split(' ').map(|word| word.replace("V1", V1)).collect();
        let outcome = folder.fulcrum(&args.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(outcome.status, 0, "{line}: {}", outcome.stderr);
        if let Some(name) = expected {
            let [new, old] = [outcome.stdout, frozen(name)].map(|text| serde_json::from_str::<Value>(&text).unwrap());
            assert!(keeps(&new, &old), "{line} gave {new}");
        }
    }

    let trace = std::fs::read_to_string(folder.path("trace.jsonl")).unwrap();
    let steps: Vec<Value> = trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for old in list(&serde_json::from_str(&frozen("events.json")).unwrap()) {
        let mut events = steps.iter().flat_map(|step| list(&step["events"]));
        assert!(events.any(|new| new["kind"] == old["kind"] && keeps(new, old)), "no event is like {old}");
    }
}

#[test]
fn every_command_of_the_second_release_runs() {
    let (folder, v2) = (Folder::with(&[]), format!("{V1}/../v2"));
    let commands = frozen("../v2/commands.txt");
    let can_run = |line: &&str| !line.starts_with('#') && (cfg!(feature = "editor") || !line.starts_with("export"));
    for line in commands.lines().filter(can_run) {
        let args: Vec<_> = line.split(' ').map(|word| word.replace("V2", &v2)).collect();
        let outcome = folder.fulcrum(&args.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(outcome.status, 0, "{line}: {}", outcome.stderr);
    }
}
