//! Undo and redo.
//!
//! Every edit is made of a few kinds of [`Change`], and applying one gives the change that takes
//! it back. A step therefore costs only what it touched, whatever the size of the scene.

use std::collections::VecDeque;

use fulcrum_scene::{Entity, EntityDef, Keep, Removed, Scene, SceneError, Transform, WorldSettings};
use rustc_hash::FxHashSet;

use super::Selection;

/// Older steps are forgotten.
pub const MAX_STEPS: usize = 1000;

#[derive(Clone)]
pub enum Change {
    Transform(Entity, Transform),
    Def(Entity, Box<EntityDef>),
    World(Box<WorldSettings>),
    Despawn(Entity),
    PutBack(Box<Removed>),
    /// Gives an entity a parent and a place among its children, and leaves its transform alone.
    Place(Entity, Option<Entity>, usize),
}

/// What a change overwrites as a whole.
#[derive(PartialEq, Eq, Hash)]
enum Slot {
    Transform(Entity),
    Def(Entity),
    World,
}

impl Change {
    /// Returns the change that takes it back.
    pub fn apply(self, scene: &mut Scene) -> Result<Self, SceneError> {
        Ok(match self {
            Self::Transform(entity, transform) => {
                let old = scene.entity(entity).map(|old| old.transform()).unwrap_or_default();
                scene.set_transform(entity, transform)?;
                Self::Transform(entity, old)
            }
            Self::Def(entity, def) => {
                let old = scene.entity(entity).map(|old| old.to_def()).unwrap_or_default();
                scene.set_def(entity, *def)?;
                Self::Def(entity, Box::new(old))
            }
            Self::World(settings) => {
                let old = scene.world_settings().clone();
                scene.set_world_settings(*settings)?;
                Self::World(Box::new(old))
            }
            Self::Despawn(entity) => Self::PutBack(Box::new(scene.despawn(entity)?)),
            Self::PutBack(removed) => Self::Despawn(scene.put_back(&removed)?),
            Self::Place(entity, parent, index) => {
                let old = scene.entity(entity).map(|old| (old.parent(), old.sibling_index())).unwrap_or_default();
                scene.reparent(entity, parent, index, Keep::Local)?;
                Self::Place(entity, old.0, old.1)
            }
        })
    }

    fn slot(&self) -> Option<Slot> {
        match *self {
            Self::Transform(entity, _) => Some(Slot::Transform(entity)),
            Self::Def(entity, _) => Some(Slot::Def(entity)),
            Self::World(_) => Some(Slot::World),
            Self::Despawn(_) | Self::PutBack(_) | Self::Place(..) => None,
        }
    }

    fn would_do_nothing(&self, scene: &Scene) -> bool {
        match self {
            Self::Transform(entity, old) => scene.entity(*entity).is_some_and(|now| now.def().transform == *old),
            Self::Def(entity, old) => scene.entity(*entity).is_some_and(|now| *now.def() == **old),
            Self::World(old) => *scene.world_settings() == **old,
            Self::Place(entity, parent, index) => {
                scene.entity(*entity).is_some_and(|now| now.parent() == *parent && now.sibling_index() == *index)
            }
            Self::Despawn(_) | Self::PutBack(_) => false,
        }
    }
}

/// A way to another state of the document.
struct Step {
    label: String,
    /// To be applied from the last to the first.
    changes: Vec<Change>,
    /// The selection and the number of the state that it leads to.
    selection: Selection,
    state: u64,
}

/// Applies changes from the last to the first, and returns the way back.
fn revert(changes: Vec<Change>, scene: &mut Scene) -> Vec<Change> {
    let apply = |change: Change| change.apply(scene).expect("a stopped scene takes back what was done to it");
    changes.into_iter().rev().map(apply).collect()
}

#[derive(Default)]
pub struct History {
    undo: VecDeque<Step>,
    redo: Vec<Step>,
    /// The step that is still being added to.
    open: Option<Step>,
    /// What the open step already has the first value of.
    kept: FxHashSet<Slot>,
    state: u64,
    last_state: u64,
}

impl History {
    /// An empty one whose numbers go on from those of another.
    pub fn after(other: &Self) -> Self {
        Self { state: other.last_state + 1, last_state: other.last_state + 1, ..Self::default() }
    }

    /// A number for the present contents of the scene. Undo and redo come back to earlier numbers.
    pub fn state(&self) -> u64 {
        self.state
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.open.as_ref().or(self.undo.back()).map(|step| &*step.label)
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.redo.last().filter(|_| self.open.is_none()).map(|step| &*step.label)
    }

    /// Starts a step, unless the open one has this label.
    pub fn open(&mut self, label: &str, scene: &Scene, selection: &Selection) {
        if self.open.as_ref().is_some_and(|step| step.label != label) {
            self.close(scene);
        }
        let new = || Step { label: label.into(), changes: Vec::new(), selection: selection.clone(), state: self.state };
        self.open.get_or_insert_with(new);
    }

    /// Adds the inverse of a change that was just made to the open step.
    pub fn record(&mut self, inverse: Change) {
        let Some(step) = &mut self.open else { return };
        if inverse.slot().is_none_or(|slot| self.kept.insert(slot)) {
            step.changes.push(inverse);
        }
        self.last_state += 1;
        self.state = self.last_state;
    }

    /// Ends the open step. One that left everything as it was is forgotten.
    pub fn close(&mut self, scene: &Scene) {
        let Some(step) = self.take_open() else { return };
        if step.changes.iter().all(|change| change.would_do_nothing(scene)) {
            self.state = step.state;
            return;
        }
        self.redo.clear();
        self.undo.push_back(step);
        if self.undo.len() > MAX_STEPS {
            self.undo.pop_front();
        }
    }

    /// Takes back the open step, as if it had never begun.
    pub fn cancel(&mut self, scene: &mut Scene, selection: &mut Selection) {
        if let Some(step) = self.take_open() {
            self.follow(step, scene, selection);
        }
    }

    pub fn undo(&mut self, scene: &mut Scene, selection: &mut Selection) {
        self.close(scene);
        if let Some(step) = self.undo.pop_back() {
            let back = self.follow(step, scene, selection);
            self.redo.push(back);
        }
    }

    pub fn redo(&mut self, scene: &mut Scene, selection: &mut Selection) {
        self.close(scene);
        if let Some(step) = self.redo.pop() {
            let back = self.follow(step, scene, selection);
            self.undo.push_back(back);
        }
    }

    fn take_open(&mut self) -> Option<Step> {
        self.open.take().inspect(|_| self.kept.clear())
    }

    /// Returns the step that leads back.
    fn follow(&mut self, step: Step, scene: &mut Scene, selection: &mut Selection) -> Step {
        Step {
            label: step.label,
            changes: revert(step.changes, scene),
            selection: std::mem::replace(selection, step.selection),
            state: std::mem::replace(&mut self.state, step.state),
        }
    }
}
