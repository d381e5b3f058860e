//! Cuts the Rust out of `recipes.md`, into a file for each heading, so that tests can call it.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=recipes.md");
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    for section in fs::read_to_string("recipes.md")?.split("\n## ").skip(1) {
        let name = section.lines().next().unwrap_or_default().to_lowercase().replace([' ', '-'], "_");
        let code = section.split("```").find_map(|block| block.strip_prefix("rust"));
        fs::write(Path::new(&folder).join(name + ".rs"), code.ok_or(io::ErrorKind::InvalidData)?)?;
    }
    Ok(())
}
