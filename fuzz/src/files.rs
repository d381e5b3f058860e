//! Files that people write, and that other tools save.

use fulcrum_import::{Format, Input, Options, read_outline, read_scene, write_rube};
use fulcrum_scene::{Folder, Package, Recording, Scene, SceneFile, Settings, Source};

/// Scenes with more entities than this are read but not played, which would only be slow.
const SMALL: usize = 300;

/// A scene must save as text that reads back alike, and play or be refused.
fn use_scene(file: &SceneFile) {
    if file.all_entities().count() > SMALL {
        return;
    }
    let Ok(mut scene) = Scene::start(file, &Settings::default()) else { return };
    if let Ok(text) = file.to_yaml() {
        let source = Source::from_bytes("saved", text.as_bytes()).expect("a saved scene is text");
        assert_eq!(SceneFile::parse(&source).as_ref(), Ok(file), "it was saved as\n{text}");
    }
    for _ in 0..3 {
        scene.step().expect("a scene that started can step");
    }
}

pub fn scene(bytes: &[u8]) {
    let Ok(source) = Source::from_bytes("fuzz", bytes) else { return };
    let Ok(file) = SceneFile::parse(&source) else { return };
    if let Err(error) = Scene::from_file(&file).and_then(|scene| scene.check()) {
        error.locate(&source);
    }
    use_scene(&file);
    drop(write_rube(&file, &Folder::default()));
}

pub fn input_file(bytes: &[u8]) {
    let read = |bytes: &[u8]| Recording::parse(&Source::from_bytes("fuzz", bytes)?);
    let Ok(recording) = read(bytes) else { return };
    let saved = read(recording.to_yaml().expect("it can be saved").as_bytes()).expect("what was saved can be read");
    for step in (0..100).chain([recording.steps(), u64::MAX]) {
        assert_eq!(saved.at(step), recording.at(step), "step {step}");
    }
}

/// Imports the bytes if they are of one of some formats.
pub fn import(bytes: &[u8], formats: &[Format]) {
    let folder = Folder::in_memory([("crate.png", &include_bytes!("../../compat/v1/crate.png")[..]), ("self", bytes)]);
    let Ok(input) = Input::from_bytes("fuzz", bytes, folder) else { return };
    if !formats.contains(&input.format()) {
        return;
    }
    if let Ok(imported) = read_scene(&input, &Options::default()) {
        use_scene(&imported.value);
    }
    if input.format().is_outline()
        && let Ok(imported) = read_outline(&input, &Options::default())
    {
        imported.value.outline.convex_pieces(8).expect("eight vertices are enough");
    }
}

/// The bytes are a folder: a scene, and then each other file after a line of `=== NAME`. It is exported and played.
pub fn game(bytes: &[u8]) {
    drop(Package::from_bytes(bytes));
    let text = String::from_utf8_lossy(bytes);
    let mut parts = text.split("\n=== ");
    let first = parts.next().unwrap_or_default();
    let files = parts.filter_map(|part| part.split_once('\n')).map(|(name, text)| (name, text.as_bytes()));
    let folder = Folder::in_memory(files.chain([("first", first.as_bytes())]));
    let Ok(input) = Input::from_bytes("first", first.as_bytes(), folder.clone()) else { return };
    let Ok(imported) = read_scene(&input, &Options::default()) else { return };
    if imported.value.all_entities().count() > SMALL {
        return;
    }
    imported.value.clone().collapse_prefabs(&folder);
    let package = Package::new("first", &imported.value, &folder, |_| {});
    let unpacked = package.map(|package| Package::from_bytes(&package.to_bytes()).expect("what was packed unpacks"));
    let mut scene = match unpacked {
        Ok(package) => package.start(&Settings::default()).expect("what was exported starts"),
        // The editor plays what is not fit to export.
        Err(_) => {
            let Ok(mut scene) = Scene::start(&imported.value, &Settings::default()) else { return };
            scene.set_folder(folder);
            scene
        }
    };
    (0..4).for_each(|_| drop(scene.step()));
}
