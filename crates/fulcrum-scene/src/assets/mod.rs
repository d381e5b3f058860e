//! The files that a scene names.

mod folder;
mod image;

pub use folder::Folder;
pub use image::Image;
