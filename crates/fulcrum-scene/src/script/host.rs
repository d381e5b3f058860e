//! Where a running script finds its scene and its budget.
//!
//! Rhai's functions cannot borrow, so for the length of a hook the scene is swapped with an empty
//! one that belongs to the thread.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rhai::Position;

use super::limit;
use super::program::Program;
use super::stack::with_room;
use crate::{Entity, Scene};

thread_local! {
    static HOST: RefCell<Host> = RefCell::default();
    /// Apart from the rest, since every operation changes it.
    static OPERATIONS: Cell<i64> = const { Cell::new(0) };
}

#[derive(Default)]
pub(super) struct Host {
    /// Stopped and empty, except while a hook runs.
    pub scene: Scene,
    pub running: Option<(Entity, Arc<Program>)>,
    pub spawns: usize,
    /// Counts reads of variables, to tell when to weigh them.
    pub reads: u32,
}

/// What an entity's script has left for this step.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// Below zero once it has overrun.
    pub operations: i64,
    pub spawns: usize,
}

impl Budget {
    pub const FULL: Self = Self { operations: limit::OPERATIONS, spawns: limit::SPAWNS };
}

/// Gives the scene back, even in a panic.
struct Loan<'a>(&'a mut Scene);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        with(|host| {
            std::mem::swap(&mut host.scene, self.0);
            host.running = None;
        });
    }
}

pub(super) fn with<T>(action: impl FnOnce(&mut Host) -> T) -> T {
    HOST.with_borrow_mut(action)
}

/// Runs Rhai code that may use the scene.
pub(super) fn lend<T>(scene: &mut Scene, running: (Entity, Arc<Program>), code: impl FnOnce() -> T) -> T {
    with(|host| {
        std::mem::swap(&mut host.scene, scene);
        host.running = Some(running);
    });
    let _loan = Loan(scene);
    code()
}

/// Runs Rhai code, and takes what it uses from `budget`.
pub(super) fn metered<T>(budget: &mut Budget, code: impl FnOnce() -> T) -> T {
    OPERATIONS.set(budget.operations);
    with(|host| (host.spawns, host.reads) = (budget.spawns, 0));
    let result = with_room(code);
    *budget = Budget { operations: OPERATIONS.get(), spawns: with(|host| host.spawns) };
    result
}

/// Counts work. One large piece leaves the script some grace, as any other overrun does.
pub(super) fn spend(operations: usize) {
    let left = OPERATIONS.get();
    OPERATIONS.set(left.saturating_sub(operations.try_into().unwrap_or(i64::MAX)).max(left.min(0) - 1));
}

/// Fails once the budget is spent.
///
/// When Rhai ends a script, it forgets the line. So an overrun is first an ordinary error, from the
/// next variable or call, and only a script that gets around those for a while [is ended](must_end).
pub(super) fn check_budget() -> Result<(), String> {
    if OPERATIONS.get() < 0 { Err(overrun()) } else { Ok(()) }
}

pub(super) fn must_end() -> bool {
    OPERATIONS.get() < -200
}

pub(super) fn overrun() -> String {
    format!("the script used up its {} operations for one step; is a loop endless?", limit::OPERATIONS)
}

impl Host {
    pub fn print(&mut self, text: &str, position: Position) {
        if let Some((entity, program)) = &self.running {
            let message = program.message(false, text, position).about(*entity, self.scene.total_steps() + 1);
            self.scene.library_mut().report(message);
        }
    }

    /// Counts new entities or joints against the limits.
    pub fn make_room(&mut self, count: usize) -> Result<(), String> {
        if self.scene.len() + count > limit::ENTITIES {
            return Err(format!("scripts cannot add to a scene of {} entities", limit::ENTITIES));
        }
        let spent = || format!("a script may make {} entities and joints in one step", limit::SPAWNS);
        self.spawns = self.spawns.checked_sub(count).ok_or_else(spent)?;
        Ok(())
    }
}
