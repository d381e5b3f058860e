//! The C interface of the engine. The JavaScript package is this too, built for WebAssembly.
//!
//! Every type and call is declared once, in the tables of `types/` and `calls/`, in the engine's own terms. `wire` turns those
//! into C's, and the header and the package's classes are generated from the [`catalog`] that the tables leave behind.

#![allow(unsafe_code, reason = "it reads and writes the caller's memory")]

#[macro_use]
mod tables;

mod calls;
#[doc(hidden)]
pub mod catalog;
#[cfg(target_family = "wasm")]
mod javascript;
mod registry;
mod status;
mod types;
mod wire;
