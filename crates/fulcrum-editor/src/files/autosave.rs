//! When recovery copies are made and removed.

use std::path::{Path, PathBuf};

use super::Turn;
use super::place::Origin;
use super::recovery::{Copy, Slot};

/// Seconds from an edit to its copy, which is the most work that a crash can lose.
pub const DELAY: f64 = 2.0;

pub struct Autosave {
    folder: Option<PathBuf>,
    slot: Option<Slot>,
    /// The revision that the slot holds.
    copied: Option<u64>,
    /// When the next copy is due, on egui's clock.
    due: Option<f64>,
    orphans: Vec<(Slot, Copy)>,
}

impl Autosave {
    pub fn new(state_folder: Option<&Path>) -> Self {
        let folder = state_folder.map(|folder| folder.join("recovery"));
        let orphans = folder.as_deref().map(Slot::orphans).unwrap_or_default();
        Self { folder, slot: None, copied: None, due: None, orphans }
    }

    /// The newest of the copies that crashes left.
    pub fn next_orphan(&mut self) -> Option<(Slot, Copy)> {
        self.orphans.pop()
    }

    /// Takes over a recovered copy, so that it outlives another crash. The others wait for the next start.
    pub fn adopt(&mut self, slot: Slot) {
        self.clear();
        self.slot = Some(slot);
        self.orphans.clear();
    }

    pub(super) fn update(&mut self, turn: &mut Turn, origin: &Origin) {
        if !turn.work.is_modified() {
            if self.copied.is_some() || self.due.is_some() {
                self.clear();
            }
            return;
        }
        let revision = Some(turn.work.revision());
        let Some(folder) = self.folder.as_ref().filter(|_| self.copied != revision) else { return };
        let now = turn.ctx.input(|input| input.time);
        let wait = *self.due.get_or_insert(now + DELAY) - now;
        if wait > 0.0 || self.slot.as_ref().is_some_and(Slot::is_writing) {
            turn.ctx.request_repaint_after_secs(wait.max(0.3) as f32);
            return;
        }
        (self.copied, self.due) = (revision, None);
        let slot = self.slot.take().map_or_else(|| Slot::create(folder), Ok);
        let copy = Copy { origin: origin.clone(), scene: turn.work.scene() };
        if let Err(error) = slot.and_then(|slot| self.slot.insert(slot).write(copy)) {
            turn.console.warn(format_args!("cannot keep a recovery copy in {}: {error}", folder.display()));
        }
    }

    pub fn clear(&mut self) {
        (self.copied, self.due) = (None, None);
        self.slot.iter_mut().for_each(Slot::clear);
    }
}
