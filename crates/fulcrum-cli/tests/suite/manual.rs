//! Every `fulcrum` command that the manual shows is run.

use std::fs;
use std::path::Path;

use crate::Folder;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The commands of a page: the lines of its shell blocks, and what stands between backticks in its text.
fn commands(page: &str) -> Vec<String> {
    let mut found = Vec::new();
    for (index, part) in page.split("```").enumerate() {
        match part.strip_prefix("sh\n") {
            Some(block) if index % 2 == 1 => found.extend(block.lines()),
            _ if index % 2 == 0 => found.extend(part.split('`').skip(1).step_by(2)),
            _ => {}
        }
    }
    let command = |text: &str| text.split(['#', '>']).next().unwrap().trim().to_owned();
    found.into_iter().map(command).filter(|text| text.split_whitespace().next() == Some("fulcrum")).collect()
}

/// What a reader would put in place of a word in capitals.
fn filled(word: &str) -> &str {
    match word {
        "FILE" | "FILE..." => "level.scene.yaml",
        "KEYS" => "keys.yaml",
        "ARGS" => "--version",
        _ => word,
    }
}

#[test]
fn the_commands_in_the_manual_run() {
    let root = Path::new(ROOT);
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md")).chain([root.join("README.md")]);
    let mut commands: Vec<_> = pages.flat_map(|path| commands(&fs::read_to_string(path).unwrap())).collect();
    commands.sort();
    commands.dedup();
    assert!(commands.len() > 20, "only these were found: {commands:?}");

    // The scene that readers are told to save.
    let lesson = fs::read_to_string(root.join("docs/getting-started.md")).unwrap();
    let scene = lesson.split("```").find_map(|block| block.strip_prefix("yaml\n")).unwrap();
    for command in commands {
        let folder = Folder::with(&[
            ("drop.scene.yaml", scene),
            ("level.scene.yaml", scene),
            ("level.json", "[[0, 0], [4, 0], [0, 3]]"),
            ("keys.yaml", "fulcrum_input: 1\nsteps: 5"),
        ]);
        fs::create_dir(folder.path("examples")).unwrap();
        fs::copy(root.join("examples/hokkaido.scene.yaml"), folder.path("examples/hokkaido.scene.yaml")).unwrap();
        let mut args: Vec<_> = command.split_whitespace().skip(1).map(filled).collect();
        // A command's name alone is a mention of it.
        if matches!(args[..], [name] if name.chars().all(char::is_alphabetic)) {
            args.push("--help");
        }
        let outcome = folder.fulcrum(&args);
        let wants_a_window = outcome.status == 1 && outcome.stderr.contains("To simulate");
        let wants_the_web_player = outcome.status == 1 && outcome.stderr.contains("build.mjs");
        let is_left_out =
            !cfg!(feature = "editor") && matches!(args.first(), None | Some(&("play" | "edit" | "export")));
        assert!(
            outcome.status == 0 || wants_a_window || wants_the_web_player || is_left_out,
            "`{command}`: {}",
            outcome.stderr
        );
    }
}
