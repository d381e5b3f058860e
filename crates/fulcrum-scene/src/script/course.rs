//! How far a game has come: its level, what its scripts have asked for, and its animations.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::memory::State;

/// A level: the path of its file, or `None` for the scene that play began with.
pub(crate) type Level = Option<String>;

/// Snapshots hold it in a section of its own, in this order, so new state needs another.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Course {
    pub level: Level,
    /// Where to go once all scripts have had their turn, and whether that is a restart.
    pub next: Option<(Level, bool)>,
    /// The steps of earlier levels, and those in which physics stood still.
    pub other_steps: u64,
    pub is_frozen: bool,
    /// Whether physics stood still in the last step, so that the engine's events are old.
    pub stood_still: bool,
    pub has_quit: bool,
    /// The game's state as this level began.
    pub(super) entry_state: State,
    /// For each entity that plays an animation: a checksum of its name, and the step at which it began.
    pub animations: BTreeMap<u64, (u32, u64)>,
    /// The scene's revision that those are for.
    #[serde(skip)]
    pub animated_at: u64,
}
