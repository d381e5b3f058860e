//! The `fulcrum` command: arguments and output only.

mod args;
mod film;
mod messages;
mod output;
mod report;
mod run;
mod shape;

use std::process::ExitCode;

use clap::Parser;
use fulcrum_scene::Source;

use args::{Cli, Command};

fn main() -> ExitCode {
    // On bad usage, this exits with status 2.
    let command = Cli::parse().command;
    let file = match &command {
        Command::Run(args) => &args.file,
        Command::Shape(args) => &args.file,
    };
    let source = match Source::read(file) {
        Ok(source) => source,
        Err(error) => return messages::fail(&error, None),
    };
    let outcome = match &command {
        Command::Run(args) => run::run(args, &source),
        Command::Shape(args) => shape::shape(args, &source),
    };
    outcome.map_or_else(|error| messages::fail(&error, Some(&source)), |()| ExitCode::SUCCESS)
}
