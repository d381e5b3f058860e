//! The stages of a step. Each is a function of a few borrows, and hands on what it finds as a typed result.
//!
//! A module here imports only those that `tests/engine/layers.rs` lists before it.

pub(crate) mod areas;
pub(crate) mod characters;
pub(crate) mod contacts;
pub(crate) mod drag;
pub(crate) mod drives;
pub(crate) mod impacts;
pub(crate) mod limits;
pub(crate) mod pairs;
pub(crate) mod paths;
pub(crate) mod presence;
pub(crate) mod query;
pub(crate) mod reports;
pub(crate) mod review;
pub(crate) mod route;
pub(crate) mod screen;
pub(crate) mod seams;
pub(crate) mod sensors;
pub(crate) mod sleep;
pub(crate) mod structures;
