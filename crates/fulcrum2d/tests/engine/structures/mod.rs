//! Towers, machines and heavy loads, which are solved directly.

mod machines;
mod methods;
mod rigs;
mod sleep;
mod sweeps;
mod towers;
