//! Entities on the clipboard. If they name files, a comment above them says where those are.

use std::path::PathBuf;

use fulcrum_scene::{Diagnostic, Example, SceneFile, Source};
use serde::{Deserialize, Serialize};

use super::place::Place;

const NAME: &str = "the clipboard";
const MARK: &str = "# files: ";

#[derive(Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Home {
    Folder(PathBuf),
    Example(String),
}

fn parse(text: &str) -> Result<SceneFile, Diagnostic> {
    let source = Source::from_bytes(NAME, text.as_bytes())?;
    let is_scene = source.find_top_level_key(|key| (key == "fulcrum").then_some(())).is_some();
    if is_scene { SceneFile::parse(&source) } else { Err(Diagnostic::new(NAME, "only a scene's text can be pasted")) }
}

fn names_files(scene: &mut SceneFile) -> bool {
    let mut any = false;
    scene.for_each_path(|_| any = true);
    any
}

pub fn write(place: &Place, text: &str) -> String {
    match serde_json::to_string(&place.home_of_files()) {
        Ok(home) if parse(text).is_ok_and(|mut scene| names_files(&mut scene)) => format!("{MARK}{home}\n{text}"),
        _ => text.into(),
    }
}

pub fn read(place: &Place, text: &str) -> Result<SceneFile, Diagnostic> {
    let mut scene = parse(text)?;
    let home = text.lines().next().and_then(|line| serde_json::from_str(line.strip_prefix(MARK)?).ok());
    match home.filter(|home| *home != place.home_of_files()) {
        Some(Home::Folder(folder)) => place.adopt(&mut scene, &folder),
        Some(Home::Example(name)) => {
            let example = Example::named(&name).ok_or_else(|| Diagnostic::new(name, "no such example"))?;
            place.take_copies(&mut scene, &example.folder())?;
        }
        None => {}
    }
    Ok(scene)
}
