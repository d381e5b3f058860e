//! What the player does, as plain data for each step.

mod key;
mod queue;
mod recording;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use key::Key;
use key::KeySet;
pub use queue::InputQueue;
pub use recording::Recording;

/// The keys, buttons and pointer as one step sees them. An [`InputQueue`] or a [`Recording`] makes
/// one for each step, and [`Scene::set_controls`](crate::Scene::set_controls) takes it.
///
/// It serializes, for sending to the other players of a game with rollback.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Controls {
    down: KeySet,
    pressed: KeySet,
    released: KeySet,
    pointer: [f32; 2],
}

impl Controls {
    /// Whether a key is held. A tap that is shorter than a step counts as held for that step.
    pub fn is_down(&self, key: Key) -> bool {
        self.down.contains(key) || self.pressed.contains(key)
    }

    /// Whether a key went down since the step before.
    pub fn was_pressed(&self, key: Key) -> bool {
        self.pressed.contains(key)
    }

    /// Whether a key came up since the step before.
    pub fn was_released(&self, key: Key) -> bool {
        self.released.contains(key)
    }

    /// Where the pointer last was, in the scene's frame; at first, the origin.
    pub fn pointer(&self) -> Vec2 {
        self.pointer.into()
    }

    /// What the next step sees if the player does nothing new.
    #[must_use]
    pub fn held(self) -> Self {
        Self { down: self.down, pointer: self.pointer, ..Self::default() }
    }
}
