//! What `fulcrum export` refuses. `.ci/export` plays what it writes.

use std::fs;
use std::process::Command;

use crate::Folder;

#[test]
fn a_game_with_a_faulty_part_is_not_written() {
    for (second, cause) in [
        ("{sprite: {image: lost.png}}", "lost.png: no such file"),
        ("{sounds: [file: lost.wav]}", "lost.wav: no such file"),
        ("{script: {source: 'fn start( {'}}", "error"),
        ("{prefab: two.yaml}", "cannot hold itself"),
        ("{colliders: [circle: {radius: 0}]}", "two.yaml:1:"),
    ] {
        let two = format!("{{fulcrum: 1, entities: [{second}]}}");
        let folder = Folder::with(&[
            ("one.yaml", "{fulcrum: 1, world: {scenes: [two.yaml]}}"),
            ("two.yaml", &two),
            ("game.html", "old"),
        ]);
        let outcome = folder.fulcrum(&["export", "one.yaml", "-o", "game.html"]);
        assert!(
            outcome.status == 1 && outcome.stderr.contains(cause) && !outcome.stderr.contains("build.mjs"),
            "{}",
            outcome.stderr
        );
        assert_eq!(fs::read_to_string(folder.path("game.html")).unwrap(), "old");
    }
}

#[test]
#[cfg(feature = "editor")]
fn no_file_of_the_game_is_replaced() {
    let folder = Folder::with(&[("one.yaml", "{fulcrum: 1, entities: [script: a.rhai]}"), ("a.rhai", "")]);
    for name in ["one.yaml", "a.rhai"] {
        assert_eq!(folder.fulcrum(&["export", "one.yaml", "-o", name]).status, 1);
        assert!(fs::metadata(folder.path(name)).unwrap().len() < 100);
    }
}

#[test]
fn a_page_needs_the_web_player_beside_the_program_and_keeps_its_title_as_text() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::hard_link(env!("CARGO_BIN_EXE_fulcrum"), path("fulcrum.exe")).unwrap();
    fs::write(path("a.yaml"), "{fulcrum: 1, world: {window: {title: '</title><b>&{{game}}'}}}").unwrap();
    let export = || {
        let output =
            Command::new(path("fulcrum.exe")).args(["export", "a.yaml", "-o", "a.html"]).current_dir(&folder).output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    assert!(export().contains("run `node crates/fulcrum-web/build.mjs") && !path("a.html").exists());
    for (version, complaint) in [("0.0.0", true), (env!("CARGO_PKG_VERSION"), false)] {
        fs::write(path("fulcrum-player.html"), format!("content=\"Fulcrum {version}\" [{{{{title}}}}] {{{{game}}}}"))
            .unwrap();
        assert_eq!(export().contains("another version"), complaint);
    }
    assert!(fs::read_to_string(path("a.html")).unwrap().contains("[&lt;/title&gt;&lt;b&gt;&amp;{{game}}] H4sI"));
}
