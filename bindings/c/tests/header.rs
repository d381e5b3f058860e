//! The header is generated, and is kept in the repository for those who read it.

use std::process::Command;

#[test]
fn the_header_is_current() {
    let printed = Command::new(env!("CARGO_BIN_EXE_fulcrum2d-describe")).output().unwrap().stdout;
    assert!(
        String::from_utf8(printed).unwrap().lines().eq(include_str!("../include/fulcrum2d.h").lines()),
        "run `cargo run -p fulcrum2d-c > bindings/c/include/fulcrum2d.h`"
    );
}
