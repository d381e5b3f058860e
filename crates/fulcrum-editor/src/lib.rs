//! The editor and the player window.

mod canvas;
mod code;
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
mod speaker;
mod theme;
mod tools;
mod viewport;
mod watch;
mod window;

pub use player::play;
#[doc(hidden)]
pub use player::{play_game, play_then};
#[doc(hidden)]
pub use shell::without_window;
pub use shell::{Start, edit};
pub use window::WindowError;
