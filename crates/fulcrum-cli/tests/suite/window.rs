//! Examples by name, completions, and the commands that need a display, without one.

use fulcrum_scene::Example;

use crate::{Folder, list};

#[test]
fn an_example_opens_by_name_unless_a_file_has_that_name() {
    let folder = Folder::with(&[("seesaw", "fulcrum: 1")]);
    for example in Example::all() {
        let state = folder.json(&["run", example.name(), "--steps", "2"]);
        assert_eq!(list(&state["bodies"]).is_empty(), example.name() == "seesaw", "{example:?}");
    }
    let outcome = folder.fulcrum(&["run", "seasaw"]);
    assert!(outcome.status == 1 && outcome.stderr.contains("hokkaido"), "{}", outcome.stderr);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let outcome = Folder::with(&[]).fulcrum(&["completions", shell]);
        assert!(outcome.status == 0 && outcome.stdout.contains("max-vertices"), "{shell}");
    }
}

#[test]
#[cfg(all(feature = "editor", target_os = "linux"))]
fn without_a_display_the_message_points_to_run() {
    let folder = Folder::with(&[("bad.yaml", "fulcrum: 1\nentitys: []")]);
    for (args, expected) in [(&["play", "seesaw"][..], "`fulcrum run seesaw"), (&["play", "bad.yaml"], "bad.yaml:2:1")]
    {
        let outcome = folder.fulcrum(args);
        assert!(outcome.status == 1 && outcome.stderr.contains(expected), "{args:?}: {}", outcome.stderr);
    }
}

#[test]
fn a_file_alone_is_for_the_editor_and_a_stray_word_is_a_mistyped_command() {
    let folder = Folder::with(&[("level.scene.yaml", "fulcrum: 1"), ("level", "fulcrum: 1")]);
    for file in ["level.scene.yaml", "level", "seesaw"] {
        let outcome = folder.fulcrum(&[file]);
        assert!(outcome.status == 1 && outcome.stderr.contains(&format!("`fulcrum run {file} ")), "{}", outcome.stderr);
    }
    for args in [&["chek"][..], &["chek", "level"]] {
        let outcome = folder.fulcrum(args);
        assert!(outcome.status == 2 && outcome.stderr.contains("'check'"), "{args:?}: {}", outcome.stderr);
    }
    let outcome = folder.fulcrum(&["lost.scene.yaml"]);
    assert!(outcome.status == 1 && outcome.stderr.contains("lost.scene.yaml"), "{}", outcome.stderr);
}
