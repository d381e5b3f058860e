//! The `fulcrum` command: arguments and output only.

mod args;
mod check;
mod import;
mod messages;
mod output;
mod report;
mod run;
mod scripts;
mod shape;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use fulcrum_import::Input;
use fulcrum_scene::{Diagnostic, SceneFile};

use args::{Cli, Command};

fn main() -> ExitCode {
    // On bad usage, this exits with status 2.
    match Cli::parse().command {
        Command::Run(args) => with_input(&args.file, |input| run::run(&args, input)),
        Command::Shape(args) => with_input(&args.file, |input| shape::shape(&args, input)),
        Command::Import(args) => with_input(&args.file, |input| import::import(&args, input)),
        Command::Check(args) => check::check(&args),
        Command::Schema => output::print(|out| out.write_all(SceneFile::json_schema().as_bytes()))
            .map_or_else(|error| messages::fail(&error, None), |()| ExitCode::SUCCESS),
    }
}

/// Reads a file for a command, and reports whichever of them fails.
fn with_input(file: &Path, command: impl FnOnce(&Input) -> Result<(), Diagnostic>) -> ExitCode {
    match Input::read(file) {
        Ok(input) => {
            command(&input).map_or_else(|error| messages::fail(&error, input.source()), |()| ExitCode::SUCCESS)
        }
        Err(error) => messages::fail(&error, None),
    }
}
