//! A 2D rigid-body physics engine.

pub use glam::Vec2;
