//! The files that a scene names.

mod folder;
mod image;
mod sprite;

pub use folder::Folder;
pub use image::Image;
