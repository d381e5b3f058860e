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
use fulcrum_import::Input;

use args::{Cli, Command};

fn main() -> ExitCode {
    // On bad usage, this exits with status 2.
    let command = Cli::parse().command;
    let file = match &command {
        Command::Run(args) => &args.file,
        Command::Shape(args) => &args.file,
    };
    let input = match Input::read(file) {
        Ok(input) => input,
        Err(error) => return messages::fail(&error, None),
    };
    let outcome = match &command {
        Command::Run(args) => run::run(args, &input),
        Command::Shape(args) => shape::shape(args, &input),
    };
    outcome.map_or_else(|error| messages::fail(&error, input.source()), |()| ExitCode::SUCCESS)
}
