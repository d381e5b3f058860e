//! `fulcrum play` and `fulcrum edit`.

use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc;

use fulcrum_editor::{Start, WindowError};
use fulcrum_import::{Input, read_scene};
use fulcrum_scene::{Diagnostic, Package, Recording, Scene};
use fulcrum2d::SimdLevel;

use crate::args::{EngineArgs, PlayArgs};
use crate::example;
use crate::messages::{fail, warn};
use crate::output::Output;
use crate::run::settings;

pub fn play(args: &PlayArgs, input: &Input) -> Result<(), Diagnostic> {
    let imported = read_scene(input, &args.import.options())?;
    imported.warnings.iter().for_each(warn);
    args.import.warn_if_unused(input);
    let mut scene = Scene::start(&imported.value, &settings(&args.engine)).map_err(|error| input.locate(&error))?;
    scene.set_folder(input.folder().clone());
    let name = imported
        .value
        .world
        .window
        .title
        .as_deref()
        .map_or(args.file.file_name().unwrap_or_default().to_string_lossy(), Into::into);
    let output = args.record.as_ref().map(|path| Output::create(path, &args.file)).transpose()?;
    let (sender, saved) = mpsc::channel();
    let finish = move |recording| _ = sender.send(output.map_or(Ok(()), |output| save(&recording, output)));
    fulcrum_editor::play_then(&format!("{name} - Fulcrum"), scene, args.overlay.flags(), finish)
        .map_err(|error| no_window(&error, Some(&args.file)))?;
    saved.try_iter().collect()
}

fn save(recording: &Recording, mut output: Output) -> Result<(), Diagnostic> {
    let text = recording.to_yaml()?;
    output.write(|out| out.write_all(text.as_bytes()))?;
    output.commit()
}

/// What an exported program does.
pub fn play_game(game: Package) -> Result<(), Diagnostic> {
    let title = game.title.clone();
    let scene = game.start(&settings(&EngineArgs { threads: None, simd: SimdLevel::Auto }))?;
    fulcrum_editor::play_game(&title, scene).map_err(|error| Diagnostic::new(title, error.to_string()))
}

pub fn edit(file: Option<&Path>) -> ExitCode {
    let start = |file: &Path| match example::named(file) {
        Some(example) => Start::Example(example.name().into()),
        None => Start::File(file.into()),
    };
    // A file that is not there is better reported here than in a window.
    let found = file.map_or(Ok(()), |file| example::or_file(file).map(drop));
    let edited = found.and_then(|()| fulcrum_editor::edit(file.map(start)).map_err(|error| no_window(&error, file)));
    edited.map_or_else(|error| fail(&error, None), |()| ExitCode::SUCCESS)
}

fn no_window(error: &WindowError, file: Option<&Path>) -> Diagnostic {
    let file = file.unwrap_or(Path::new("FILE")).display();
    Diagnostic::new("fulcrum", format!("{error}. To simulate without one, use `fulcrum run {file} --gif out.gif`"))
}
