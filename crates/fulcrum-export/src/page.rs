//! A game as a page: the web player, with the title and the package in their places.

use std::io::{self, Read};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzEncoder;
use fulcrum_scene::{Diagnostic, Package};

const FILE: &str = "fulcrum-player.html";
/// Only the player of this version has the same bits, and can read the package.
const STAMP: &str = concat!("content=\"Fulcrum ", env!("CARGO_PKG_VERSION"), "\"");

/// The web player, from beside the program.
pub fn player() -> Result<Vec<u8>, Diagnostic> {
    let program =
        std::env::current_exe().map_err(|error| Diagnostic::new(FILE, format!("cannot be looked for: {error}")))?;
    let folder = program.parent().unwrap_or(Path::new(""));
    let path = folder.join(FILE);
    let fault = match std::fs::read_to_string(&path) {
        Ok(text) if text.contains(STAMP) => return Ok(text.into()),
        Ok(_) => "the web player is from another version".into(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => "the web player has not been built".into(),
        Err(error) => format!("the web player cannot be read ({error})"),
    };
    let advice =
        format!("{fault}; in Fulcrum's repository, run `node crates/fulcrum-web/build.mjs \"{}\"`", folder.display());
    Err(Diagnostic::new(path.display().to_string(), advice))
}

pub fn fill(player: &[u8], package: &Package) -> io::Result<String> {
    let mut packed = Vec::new();
    GzEncoder::new(&package.to_bytes()[..], Compression::default()).read_to_end(&mut packed)?;
    // The title goes in last, so that nothing in it is taken for a place to fill.
    let page = String::from_utf8_lossy(player).replacen("{{game}}", &BASE64_STANDARD.encode(packed), 1);
    Ok(page.replacen("{{title}}", &html_escape::encode_text(&package.title), 1))
}
