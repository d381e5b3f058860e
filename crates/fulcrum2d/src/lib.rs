//! A 2D rigid-body physics engine.

mod outline;

pub use glam::Vec2;
pub use outline::{FillRule, Outline, OutlineError};
