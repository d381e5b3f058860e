//! Snapshots: a world's whole state, in memory or as bytes.

mod bytes;
mod cache;

mod pinned;
mod portable;
mod size;

use std::fmt;
use std::sync::Arc;

pub use bytes::SnapshotError;

use crate::world::World;

/// All that decides a [`World`]'s future, as it was at one moment.
///
/// ```
/// # use fulcrum2d::*;
/// # let mut world = World::default();
/// # world.create_body(BodyDef::new(BodyType::Dynamic))?;
/// let before = world.snapshot();
/// world.step(1.0 / 60.0)?;
/// let after = world.state_hash();
///
/// world.restore(&before);
/// world.step(1.0 / 60.0)?;
/// assert_eq!(world.state_hash(), after);
/// # Ok::<(), Error>(())
/// ```
///
/// The default is the snapshot of an empty world.
#[derive(Default)]
pub struct Snapshot {
    /// It is never stepped, and so has no threads and no scratch buffers.
    world: Box<World>,
    /// Why the cache in its bytes was not used.
    rebuilt: Option<&'static str>,
}

impl Clone for Snapshot {
    fn clone(&self) -> Self {
        Self { rebuilt: self.rebuilt, ..self.world.snapshot() }
    }

    fn clone_from(&mut self, source: &Self) {
        source.world.snapshot_into(self);
        self.rebuilt = source.rebuilt;
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("world", &self.world).field("cache_unused_because", &self.rebuilt).finish()
    }
}

impl Snapshot {
    /// Whether a world that is restored from it has, to the bit, the future of the one that was saved.
    ///
    /// It is false only if it was read from bytes whose cache was of no use, as when another release
    /// saved them. Every body, collider and joint is then there, but contacts are found afresh.
    pub fn is_exact(&self) -> bool {
        self.rebuilt.is_none()
    }

    /// About how many bytes of memory it takes, without the shapes, which it shares with its world.
    pub fn memory_size(&self) -> usize {
        size::of(&self.world)
    }
}

impl World {
    /// Saves the world's state.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// Saves the world's state over an earlier snapshot. It allocates only where the world has
    /// outgrown that one.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.world.copy_state(self);
        snapshot.rebuilt = None;
    }

    /// Replaces everything in this world, its settings and events included, with a snapshot of it or
    /// of any other. The world keeps only its threads and its SIMD level.
    ///
    /// Handles mean what they meant when the snapshot was taken. Drop those that were made since: the
    /// same calls will make the same handles again, and other calls may give them to other objects.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.copy_state(&snapshot.world);
        self.poisoned = false;
    }

    pub(super) fn copy_state(&mut self, source: &Self) {
        let Self {
            model,
            broad,
            graph,
            claims,
            stages,
            events,
            upcoming,
            fracture: _,
            team: _,
            timings: _,
            poisoned: _,
        } = source;
        let level = self.model.settings.level;
        self.model.clone_from(model);
        self.model.settings.level = level;
        self.broad.clone_from(broad);
        self.graph.clone_from(graph);
        self.claims.clone_from(claims);
        self.stages.clone_from(stages);
        Arc::make_mut(&mut self.events).clone_from(events);
        self.upcoming.clone_from(upcoming);
    }
}
