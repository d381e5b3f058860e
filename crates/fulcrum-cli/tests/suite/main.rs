//! The `fulcrum` binary, as a user runs it.

mod compat;
mod corpus;
mod export;
mod files;
mod manual;
mod run;
mod scripts;
mod shape;
#[cfg(unix)]
mod system;
mod window;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A folder to run commands in.
struct Folder(TempDir);

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            fs::write(folder.path(name), text).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn fulcrum(&self, args: &[&str]) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fulcrum"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        let output = command.args(args).current_dir(&self.0).output().unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Runs a command with `--json`, which must succeed.
    #[track_caller]
    fn json(&self, args: &[&str]) -> Value {
        let outcome = self.fulcrum(&[args, &["--json"]].concat());
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        serde_json::from_str(&outcome.stdout).unwrap()
    }

    fn png_size(&self, name: &str) -> (u32, u32) {
        let file = std::io::Cursor::new(fs::read(self.path(name)).unwrap());
        png::Decoder::new(file).read_info().unwrap().info().size()
    }
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
