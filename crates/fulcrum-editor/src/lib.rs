//! The editor and the player window.

#![allow(dead_code)]

mod canvas;
mod console;
mod icons;
mod inspector;
mod theme;
mod window;

pub use window::WindowError;
