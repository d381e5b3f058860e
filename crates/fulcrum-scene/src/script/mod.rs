//! Game logic: scripts in Rhai, and the same hooks in Rust.
//!
//! `turn` decides who is called when. A script's text becomes a `Program`, which never changes and
//! is kept in the scene's `Library`. All that does change is in `Memory`, as plain data, so a
//! snapshot need not know about Rhai. While a hook runs, the scene is lent to `host`, where the
//! functions in `calls` find it.

mod behavior;
mod calls;
mod compare;
mod course;
mod engine;
mod host;
mod library;
mod memory;
mod program;
mod stack;
mod turn;
mod value;

pub use behavior::{Behavior, HookResult, Impact};
pub(crate) use course::Level;
pub(crate) use library::Library;
pub use library::ScriptMessage;
pub(crate) use memory::Memory;
pub(crate) use turn::take_turns;

/// What scripts may use. The guide to scripts lists these.
mod limit {
    /// For one entity's script in one step.
    pub const OPERATIONS: i64 = 3_000_000;
    /// New entities and joints, for one entity's script in one step.
    pub const SPAWNS: usize = 10_000;
    /// Scripts add no entities to a scene that has so many.
    pub const ENTITIES: usize = 100_000;
    pub const CALL_DEPTH: usize = 32;
    pub const EXPRESSION_DEPTH: usize = 64;
    pub const VARIABLES: usize = 1_000;
    /// In one array or map, with all that it holds.
    pub const ITEMS: usize = 10_000;
    pub const NESTING: usize = 32;
    pub const STRING_BYTES: usize = 64 << 10;
    pub const SOURCE_BYTES: usize = 1 << 20;
    pub const ENTITY_STATE_BYTES: usize = 1 << 20;
    pub const SCENE_STATE_BYTES: usize = 64 << 20;
    /// Prints, and errors, that wait to be taken.
    pub const MESSAGES: usize = 1_000;
    /// Sounds that wait to be taken.
    pub const SOUNDS: usize = 64;
}
