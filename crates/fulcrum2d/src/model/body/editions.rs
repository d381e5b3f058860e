//! Copying bodies to and from snapshots, without those that stand still and have not changed.
//!
//! Steps change nothing that these tables say of a static body that has never been driven. So a run of slots that has
//! held only such bodies keeps its [edition](crate::base::editions).

use super::{Bodies, BodyType};
use crate::base::editions::clone_by_editions;

impl Bodies {
    /// Notes that a call is about to change a body or its lists, or has just made it.
    #[inline]
    pub fn revise(&mut self, body: u32) {
        self.editions.revise(body);
    }

    /// Notes that steps may change a body from now on.
    pub fn unfix(&mut self, body: u32) {
        self.editions.unfix(body);
    }

    /// Whether every body that steps may change is known as such.
    pub fn are_editions_sound(&self) -> bool {
        let is_fixed = |body: u32| self.data[body].kind == BodyType::Static && self.data[body].drive.is_none();
        self.indices().all(|body| is_fixed(body) || !self.editions.is_fixed(body))
    }
}

clone_by_editions!(
    Bodies,
    [
        data,
        colliders,
        joints,
        status,
        poses,
        velocities,
        previous,
        moves,
        loads,
        inertias,
        extents,
        anchored_masses,
        origins
    ],
    [stale, driven, tails, max_speeds, idle_colliders, idle_joints]
);
