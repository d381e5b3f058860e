//! Prints the C header or, with `--json`, the types and functions that it is made from.

mod header;

use fulcrum2d_c::catalog::catalog;

fn main() -> serde_json::Result<()> {
    match std::env::args().any(|argument| argument == "--json") {
        true => println!("{}", serde_json::to_string(&catalog())?),
        false => print!("{}", header::header(&catalog())),
    }
    Ok(())
}
