//! From bytes to typed values, with every fault traced to its line, and back.

mod atomic;
mod diagnostic;
mod layout;

mod node;
mod path;
mod source;
mod yaml;

pub use atomic::{AtomicFile, write_atomically};
pub use diagnostic::Diagnostic;
pub(crate) use layout::to_yaml;
pub(crate) use path::KeyPath;
pub use source::Source;
pub(crate) use yaml::{expected, suggest};
