//! The `fulcrum` command: arguments and output only.

mod args;
mod check;
mod example;
mod export;
mod import;
mod messages;
mod output;
mod report;
mod run;
mod scripts;
mod shape;
#[cfg(feature = "editor")]
mod window;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use fulcrum_import::Input;
use fulcrum_scene::{Diagnostic, SceneFile};

use args::{Cli, Command};

fn main() -> ExitCode {
    #[cfg(feature = "editor")]
    if let Some(game) = fulcrum_export::own_game() {
        return game
            .and_then(window::play_game)
            .map_or_else(|error| messages::fail(&error, None), |()| ExitCode::SUCCESS);
    }
    // On bad usage, this exits with status 2.
    refuse_mistyped_command();
    let Cli { file, command } = Cli::parse();
    let Some(command) = command else { return open(file.as_deref()) };
    match command {
        Command::Run(args) => with_input(example::or_file(&args.file), |input| run::run(&args, input)),
        #[cfg(feature = "editor")]
        Command::Play(args) => with_input(example::or_file(&args.file), |input| window::play(&args, input)),
        #[cfg(feature = "editor")]
        Command::Edit { file } => window::edit(file.as_deref()),
        Command::Shape(args) => with_input(example::or_file(&args.file), |input| shape::shape(&args, input)),
        Command::Import(args) => with_input(Input::read(&args.file), |input| import::import(&args, input)),
        Command::Export(args) => with_input(example::or_file(&args.file), |input| export::export(&args, input)),
        Command::Check(args) => check::check(&args),
        Command::Schema => print(SceneFile::json_schema().as_bytes()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "fulcrum", &mut script);
            print(&script)
        }
    }
}

/// A bare word that names no command, file or example is a mistyped command, for which clap has suggestions.
fn refuse_mistyped_command() {
    let Some(word) = std::env::args_os().nth(1).and_then(|word| word.into_string().ok()) else { return };
    let mut commands = Command::augment_subcommands(clap::Command::new("fulcrum"));
    commands.build();
    let names_something = commands.find_subcommand(&word).is_some()
        || Path::new(&word).exists()
        || example::named(word.as_ref()).is_some();
    if word.chars().all(char::is_alphanumeric) && !names_something {
        commands.get_matches();
    }
}

/// `fulcrum` with no command.
fn open(file: Option<&Path>) -> ExitCode {
    #[cfg(feature = "editor")]
    return window::edit(file);
    #[cfg(not(feature = "editor"))]
    {
        let file = file.unwrap_or(Path::new("FILE")).display();
        let advice = format!("this build has no editor. To simulate, use `fulcrum run {file} --gif out.gif`");
        messages::fail(&Diagnostic::new("fulcrum", advice), None)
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
