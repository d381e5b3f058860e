//! The `fulcrum` command: arguments and output only.

mod args;
mod check;
mod example;
mod import;
mod messages;
mod output;
mod report;
mod run;
mod scripts;
mod shape;
#[cfg(feature = "editor")]
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use fulcrum_import::Input;
use fulcrum_scene::{Diagnostic, SceneFile};

use args::{Cli, Command};

fn main() -> ExitCode {
    // On bad usage, this exits with status 2.
    let Some(command) = Cli::parse().command else {
        #[cfg(feature = "editor")]
        return window::edit(None);
        #[cfg(not(feature = "editor"))]
        unreachable!("without the editor, a command is required");
    };
    match command {
        Command::Run(args) => with_input(example::or_file(&args.file), |input| run::run(&args, input)),
        #[cfg(feature = "editor")]
        Command::Play(args) => with_input(example::or_file(&args.file), |input| window::play(&args, input)),
        #[cfg(feature = "editor")]
        Command::Edit { file } => window::edit(file.as_deref()),
        Command::Shape(args) => with_input(example::or_file(&args.file), |input| shape::shape(&args, input)),
        Command::Import(args) => with_input(Input::read(&args.file), |input| import::import(&args, input)),
        Command::Check(args) => check::check(&args),
        Command::Schema => print(SceneFile::json_schema().as_bytes()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "fulcrum", &mut script);
            print(&script)
        }
    }
}

fn print(text: &[u8]) -> ExitCode {
    output::print(|out| out.write_all(text)).map_or_else(|error| messages::fail(&error, None), |()| ExitCode::SUCCESS)
}

/// Gives a command the file that was read for it, and reports whichever of them fails.
fn with_input(read: Result<Input, Diagnostic>, command: impl FnOnce(&Input) -> Result<(), Diagnostic>) -> ExitCode {
    match read {
        Ok(input) => {
            command(&input).map_or_else(|error| messages::fail(&error, input.source()), |()| ExitCode::SUCCESS)
        }
        Err(error) => messages::fail(&error, None),
    }
}
