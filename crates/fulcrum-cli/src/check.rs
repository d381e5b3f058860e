//! `fulcrum check`.

use std::process::ExitCode;

use fulcrum_import::{Input, read_scene};
use fulcrum_render::ImageStore;
use fulcrum_scene::{Diagnostic, Scene, SceneFile, ScriptMessage};

use crate::args::CheckArgs;
use crate::messages::{counted, printable, warn};
use crate::output::print;
use crate::with_input;

/// Checks every file, even after one has failed.
pub fn check(args: &CheckArgs) -> ExitCode {
    let check = |input: &Input| {
        let Loaded { scene, warnings, script_errors } = load(input, &args.import.options())?;
        warnings.iter().for_each(warn);
        if let Some(error) = script_errors.into_iter().next() {
            return Err(error);
        }
        if args.strict && !warnings.is_empty() {
            return Err(input.diagnostic(format!("{}, and --strict allows none", counted(warnings.len(), "warning"))));
        }
        print(|out| writeln!(out, "{}: ok; {}", printable(input.name()), contents(&scene)))
    };
    let failures = args.files.iter().filter(|file| with_input(Input::read(file), check) != ExitCode::SUCCESS).count();
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// A scene that can be played, and what is wrong with the files that it names.
pub struct Loaded {
    pub scene: SceneFile,
    pub warnings: Vec<Diagnostic>,
    pub script_errors: Vec<Diagnostic>,
}

/// Reads a scene and those that it can load, checks their values, loads their images and compiles their scripts.
pub fn load(input: &Input, options: &fulcrum_import::Options) -> Result<Loaded, Diagnostic> {
    let imported = read_scene(input, options)?;
    let (scene, mut warnings) = (imported.value, imported.warnings);
    let mut live = Scene::from_file(&scene).map_err(|error| input.locate(&error))?;
    live.check().map_err(|error| input.locate(&error))?;
    live.set_folder(input.folder().clone());
    let locate = |error: ScriptMessage| input.source().map(|source| error.locate(source)).unwrap_or(error.diagnostic);
    let mut script_errors: Vec<_> = live.check_scripts().into_iter().map(locate).collect();
    let later = scene.later_scenes(input.folder())?;
    for mut level in later.values().flat_map(Scene::from_file) {
        level.set_folder(input.folder().clone());
        script_errors.extend(level.check_scripts().into_iter().map(|error| error.diagnostic));
    }
    let mut images = ImageStore::new(input.folder().clone());
    for image in later
        .values()
        .chain([&scene])
        .flat_map(SceneFile::all_entities)
        .filter_map(|entity| entity.sprite.as_ref()?.image.as_ref())
    {
        images.get(image);
    }
    warnings.extend(images.take_warnings());
    Ok(Loaded { scene, warnings, script_errors })
}

/// What a scene holds, in a few words.
pub fn contents(scene: &SceneFile) -> String {
    let entities = scene.all_entities().count();
    let colliders = scene.all_entities().map(|entity| entity.colliders.len()).sum();
    let joints = scene.all_entities().map(|entity| entity.joints.len()).sum();
    let noun = if entities == 1 { "entity" } else { "entities" };
    format!("{entities} {noun}, {}, {}", counted(colliders, "collider"), counted(joints, "joint"))
}
