//! From bytes to typed values, with every fault traced to its line.

mod diagnostic;
mod path;
mod source;
mod yaml;

pub use diagnostic::Diagnostic;
pub(crate) use path::KeyPath;
pub use source::Source;
pub(crate) use yaml::suggest;
