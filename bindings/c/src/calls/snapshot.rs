//! Saving and restoring worlds.

use crate::registry::Guarded;
use crate::types::Snapshot;

calls! {
    CALLS;
    world [read world] {
        /// Saves all that decides its future.
        fn f2d_world_snapshot() -> Snapshot { Guarded::new(world.snapshot()).into() }
        /// The same over an earlier snapshot, whose memory it reuses.
        fn f2d_world_snapshot_into(snapshot: Snapshot) { world.snapshot_into(&mut *snapshot.write()?) }
    }
    world [write world] {
        /// Goes back, or forward, to a snapshot of any world. The same calls then give the same bits as they did after it.
        fn f2d_world_restore(snapshot: Snapshot) { world.restore(&*snapshot.read()?) }
    }
    snapshot [] {
        /// Reads bytes that were saved in any language, on any machine, by this release or an earlier one.
        fn f2d_snapshot_from_bytes(bytes: Vec<u8>) -> Snapshot { Guarded::new(fulcrum2d::Snapshot::from_bytes(&bytes)?).into() }
    }
    snapshot [snapshot: Snapshot] {
        /// Frees it.
        fn f2d_snapshot_destroy() { snapshot.destroy()? }
        /// It as bytes, with a version and a checksum.
        fn f2d_snapshot_to_bytes() -> Vec<u8> { snapshot.read()?.to_bytes() }
        /// Whether a world goes on from it bit for bit. It does not from the bytes of another release.
        fn f2d_snapshot_is_exact() -> bool { snapshot.read()?.is_exact() }
        /// About how many bytes of memory it takes.
        fn f2d_snapshot_memory_size() -> u32 { snapshot.read()?.memory_size().try_into().unwrap_or(u32::MAX) }
    }
}
