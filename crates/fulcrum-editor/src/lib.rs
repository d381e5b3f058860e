//! The editor and the player window.

#![allow(dead_code, unused_imports)]

mod canvas;
mod console;
mod files;
mod gallery;
mod icons;
mod inspector;
mod playback;
mod player;
mod theme;
mod window;

pub use player::play;
pub use window::WindowError;
