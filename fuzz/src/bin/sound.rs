#![no_main]

use std::num::NonZero;

#[path = "../../../crates/fulcrum-editor/src/speaker/decode.rs"]
mod decode;

/// Plays the start of a sound into a mixer, as the player does.
fn play(bytes: &[u8]) {
    let Some(sound) = decode::Decoding::new(bytes.into(), bytes.len() % 2 == 1) else { return };
    let (mixer, output) = rodio::mixer::mixer(NonZero::new(2).unwrap(), NonZero::new(48_000).unwrap());
    let player = rodio::Player::connect_new(&mixer);
    player.append(sound);
    output.take(10_000).for_each(drop);
}

// The usual hook would abort at a panic that is about to be caught. One that is not caught still aborts.
libfuzzer_sys::fuzz_target!(init: std::panic::set_hook(Box::new(|_| {})), |bytes: &[u8]| play(bytes));
