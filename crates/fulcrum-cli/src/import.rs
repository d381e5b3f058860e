//! `fulcrum import`.

use std::io;
use std::path::Path;

use fulcrum_import::{Input, write_rube};
use fulcrum_scene::{Diagnostic, Folder, SceneFile, Source};

use crate::args::{ImportArgs, OutputFormat};
use crate::check::{Loaded, contents, load};
use crate::messages::{printable, warn};
use crate::output::{Output, print};

pub fn import(args: &ImportArgs, input: &Input) -> Result<(), Diagnostic> {
    let Loaded { mut scene, warnings, script_errors } = load(input, &args.import.options())?;
    warnings.iter().chain(&script_errors).for_each(warn);
    args.import.warn_if_unused(input);
    let (name, summary) = (args.output.display().to_string(), contents(&scene));
    let format = args.format.unwrap_or_else(|| format_of(&name));
    if !matches!(format, OutputFormat::Rube) {
        scene.collapse_prefabs(input.folder());
    }
    scene.rebase_paths(input.folder(), args.output.parent().unwrap_or(Path::new("")));
    let (text, kind) = match format {
        OutputFormat::Yaml => (scene.to_yaml().map_err(|error| error.message), "a scene"),
        OutputFormat::Json => (json(&scene), "a scene"),
        OutputFormat::Rube => {
            let exported = write_rube(&scene, &Folder::of_file(&args.output)).map_err(|error| input.locate(&error))?;
            exported.warnings.iter().for_each(|warning| warn(&Diagnostic::new(&name, warning)));
            (Ok(exported.text), "a R.U.B.E. export")
        }
    };
    let text = text.map_err(|cause| Diagnostic::new(&name, cause))?;
    let write = |out: &mut dyn io::Write| out.write_all(text.as_bytes());
    if name == "-" {
        return print(write);
    }
    let mut output = Output::create(&args.output, &args.file)?;
    output.write(write)?;
    output.commit()?;
    print(|out| writeln!(out, "{}: {kind} of {summary}", printable(&name)))
}

fn json(scene: &SceneFile) -> Result<String, String> {
    let text = serde_json::to_string_pretty(scene).map_err(|error| error.to_string())? + "\n";
    // JSON has no infinity. A property that is one has just been written as null, and would not read back.
    let read_back = || Source::from_bytes("", text.as_bytes()).and_then(|source| SceneFile::parse(&source));
    if text.contains("null") && read_back().is_err() {
        return Err("JSON cannot hold a property that is not a finite number; write YAML".into());
    }
    Ok(text)
}

fn format_of(name: &str) -> OutputFormat {
    match name.to_lowercase().strip_suffix(".json") {
        Some(stem) if stem.ends_with(".scene") => OutputFormat::Json,
        Some(_) => OutputFormat::Rube,
        None => OutputFormat::Yaml,
    }
}
