//! The files that a scene names.

mod folder;
mod image;
mod package;
mod sprite;

pub use folder::Folder;
pub(crate) use folder::{is_absolute, normalized, portable};
pub use image::Image;
pub use package::Package;
