//! `fulcrum export`.

use std::env::consts::EXE_EXTENSION;

use fulcrum_export::{Game, Target};
use fulcrum_import::Input;
use fulcrum_scene::Diagnostic;

use crate::args::ExportArgs;
use crate::check::{Loaded, load};
use crate::messages::{counted, printable, warn};
use crate::output::{Output, print};

pub fn export(args: &ExportArgs, input: &Input) -> Result<(), Diagnostic> {
    let (target, mut path) = (Target::of(&args.output), args.output.clone());
    if target == Target::Program {
        if !cfg!(feature = "editor") {
            return Err(Diagnostic::new(
                "fulcrum",
                "this build has no window, and so can only export a page: end OUT in .html",
            ));
        }
        if path.extension().is_none() {
            path.set_extension(EXE_EXTENSION);
        }
    }
    let Loaded { scene, warnings, script_errors } = load(input, &args.import.options())?;
    script_errors.into_iter().next().map_or(Ok(()), Err)?;
    let game = Game::new(input.name(), &scene, input.folder(), target)?;
    warnings.iter().chain(&game.warnings).for_each(warn);
    args.import.warn_if_unused(input);

    let named = scene.files_in(input.folder()).into_iter();
    let on_disk = named.filter_map(|name| Some(input.folder().path()?.join(input.folder().find(&name)?)));
    let inputs = Vec::from_iter(on_disk.chain([args.file.clone()]));
    let name = printable(&path.display().to_string());
    for mut output in Output::open_all([&Some(path)], inputs.iter())?.into_iter().flatten() {
        output.write_file(|file| game.write(file))?;
        output.commit()?;
    }
    print(|out| writeln!(out, "{name}: a game of one scene and {}", counted(game.file_count(), "other file")))
}
