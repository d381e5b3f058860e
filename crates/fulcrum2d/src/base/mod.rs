//! What every layer needs: math, lanes, arenas, threads, errors, saved forms, settings and thresholds.

pub(crate) mod arena;
pub(crate) mod each;
pub(crate) mod editions;
pub(crate) mod error;
pub(crate) mod math;
pub(crate) mod memory;
pub(crate) mod pages;
pub(crate) mod placement;
pub(crate) mod roster;
pub(crate) mod saved;
pub(crate) mod setters;
pub(crate) mod settings;
pub(crate) mod sort;
pub(crate) mod sparse;
#[allow(unsafe_code)]
pub(crate) mod team;
pub(crate) mod thresholds;
pub(crate) mod twist;
pub(crate) mod wide;
