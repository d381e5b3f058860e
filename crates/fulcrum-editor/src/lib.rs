//! The editor and the player window.

mod canvas;
mod console;
mod document;
mod files;
mod gallery;
mod hierarchy;
mod icons;
mod inspector;
mod pictograms;
mod playback;
mod player;
mod shell;
mod space;
mod theme;
mod tools;
mod viewport;
mod watch;
mod window;

pub use player::play;
#[doc(hidden)]
pub use shell::without_window;
pub use shell::{Start, edit};
pub use window::WindowError;
