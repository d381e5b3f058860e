//! From a window's events, which come by the frame, to input by the step.

use std::collections::VecDeque;

use glam::Vec2;

use super::{Controls, Key, KeySet};

/// Collects a window's events and deals them out to steps, so that exactly one step sees each
/// press, whether a frame takes several steps or none.
///
/// ```
/// # use fulcrum_scene::{InputQueue, Key, Scene};
/// # let mut scene = Scene::new();
/// # scene.play()?;
/// let mut queue = InputQueue::new();
/// // In each frame, pass on the window's events, and then advance.
/// queue.press(Key::named("space").unwrap());
/// scene.advance_with(1.0 / 30.0, |scene| scene.set_controls(queue.take()))?;
/// # Ok::<(), fulcrum_scene::SceneError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct InputQueue {
    waiting: VecDeque<Change>,
    /// What the last step was given.
    given: Controls,
    /// The keys and the pointer after all that is waiting.
    down: KeySet,
    pointer: [f32; 2],
}

#[derive(Clone, Copy, Debug)]
struct Change {
    key: Key,
    down: bool,
    pointer: [f32; 2],
}

impl InputQueue {
    /// A queue with nothing held.
    pub fn new() -> Self {
        Self::default()
    }

    /// A key went down. If it already was, as when it repeats, nothing happens.
    pub fn press(&mut self, key: Key) {
        self.change(key, true);
    }

    /// A key came up.
    pub fn release(&mut self, key: Key) {
        self.change(key, false);
    }

    /// Every key came up, as when the window loses the focus.
    pub fn release_all(&mut self) {
        self.down.iter().for_each(|key| self.release(key));
    }

    /// The pointer is at a point of the scene's frame. One that is not finite is ignored.
    pub fn move_pointer(&mut self, point: impl Into<Vec2>) {
        let point = point.into();
        if point.is_finite() {
            self.pointer = point.into();
        }
    }

    fn change(&mut self, key: Key, down: bool) {
        if self.down.contains(key) != down {
            self.down.set(key, down);
            self.waiting.push_back(Change { key, down, pointer: self.pointer });
        }
    }

    /// The input for the next step. A second press of one key waits for the step after, and a step
    /// that sees a button go down has the pointer where it was at that moment.
    pub fn take(&mut self) -> Controls {
        let mut controls = self.given.held();
        let mut click = None;
        while let Some(&Change { key, down, pointer }) = self.waiting.front() {
            let is_click = down && key.is_button();
            let edges = if down { &mut controls.pressed } else { &mut controls.released };
            if edges.contains(key) || (is_click && *click.get_or_insert(pointer) != pointer) {
                break;
            }
            edges.set(key, true);
            controls.down.set(key, down);
            self.waiting.pop_front();
        }
        controls.pointer = click.unwrap_or(self.pointer);
        self.given = controls;
        controls
    }
}
