//! What knows nothing of physics: math, lanes, arenas, threads, errors and saved forms.

pub(crate) mod arena;
pub(crate) mod error;
pub(crate) mod math;
pub(crate) mod memory;
pub(crate) mod saved;
pub(crate) mod setters;
pub(crate) mod settings;
pub(crate) mod sort;
#[allow(unsafe_code)]
pub(crate) mod team;
pub(crate) mod twist;
pub(crate) mod wide;
