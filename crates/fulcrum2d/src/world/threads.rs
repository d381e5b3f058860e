//! Choosing the threads that work on a step.

use super::World;
use super::def::checked_threads;
use crate::base::error::Result;
use crate::base::team::{Helper, Team};

impl World {
    /// How many threads work on a step, the caller included.
    pub fn threads(&self) -> usize {
        self.team.size()
    }

    /// Changes [how many threads](crate::WorldDef::threads) of its own the world has, and gives back any that were lent.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        self.team = Team::new(checked_threads(threads)?);
        Ok(())
    }

    /// Has steps use up to `helpers` threads of your own pool beside the caller, from 0 to 255, in place of
    /// [the world's own](crate::WorldDef::threads). Results do not depend on it.
    ///
    /// When a step has work to share it calls `spawn`, which should have some other thread call [`Helper::run`] and not
    /// wait for that. The step never waits for a helper that has not begun, so a busy pool only makes it slower.
    ///
    /// ```
    /// # let mut world = fulcrum2d::World::default();
    /// // With Rayon it would be `rayon::spawn`.
    /// world.lend_threads(3, |helper| drop(std::thread::spawn(|| helper.run())))?;
    /// world.step(1.0 / 60.0)?;
    /// # Ok::<(), fulcrum2d::Error>(())
    /// ```
    pub fn lend_threads(&mut self, helpers: usize, spawn: impl Fn(Helper) + Send + Sync + 'static) -> Result<()> {
        checked_threads(helpers.saturating_add(1))?;
        self.team = Team::lent(helpers, std::sync::Arc::new(spawn));
        Ok(())
    }

    /// For the benchmark: has the caller alone do and time what so many threads would share.
    #[doc(hidden)]
    #[cfg(feature = "rehearsal")]
    pub fn rehearse(&mut self, threads: usize) -> Result<()> {
        self.team = Team::rehearsed(checked_threads(threads)?);
        Ok(())
    }

    /// For the benchmark: the sums since [`World::rehearse`].
    #[doc(hidden)]
    #[cfg(feature = "rehearsal")]
    pub fn rehearsal(&self) -> Option<&crate::base::team::Rehearsal> {
        self.team.rehearsal()
    }
}
