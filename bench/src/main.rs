//! Builds the benchmark suite with the peers at their best, and runs it.
//!
//! Cargo reads compiler flags from the working directory, not from the manifest's.
//! Setting them here makes one command work from anywhere, and keeps them out of
//! every other build.

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let bench = Path::new(env!("CARGO_MANIFEST_DIR"));
    let arguments: Vec<_> = env::args_os().skip(1).collect();

    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["run", "--release", "--manifest-path"]);
    cargo.arg(bench.join("suite/Cargo.toml"));
    // This variable would take precedence over RUSTFLAGS.
    cargo.env_remove("CARGO_ENCODED_RUSTFLAGS");
    if arguments.iter().any(|argument| argument == "--scene-costs") {
        cargo.args(["--features", "scene-layer"]);
    }
    if arguments.iter().any(|argument| argument == "--portable") {
        cargo.env("RUSTFLAGS", "").arg("--no-default-features");
        cargo.arg("--target-dir").arg(bench.join("target/portable"));
    } else {
        cargo.env("RUSTFLAGS", "-C target-cpu=native");
        cargo.env("CFLAGS", "-O3 -DNDEBUG -march=native -DB2_MAX_WORLDS=256");
        cargo.arg("--target-dir").arg(bench.join("target/native"));
    }

    match cargo.arg("--").args(arguments).status() {
        Ok(status) => ExitCode::from(status.code().map_or(1, |code| code as u8)),
        Err(error) => {
            eprintln!("error: cannot run cargo to build the suite: {error}");
            ExitCode::FAILURE
        }
    }
}
