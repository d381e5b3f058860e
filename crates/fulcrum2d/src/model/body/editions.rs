//! Copying bodies to and from snapshots, without those that stand still and have not changed.
//!
//! Steps change nothing that these tables say of a static body that has never been driven. So a run of slots that has
//! held only such bodies has an *edition*, which each call that changes one of them replaces. Two runs of one edition
//! are equal, whichever worlds they are in. No result depends on the numbers.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Bodies, BodyType};

const RUN: usize = 32;

/// The edition of a run that steps may change.
const MOVING: u64 = 0;

#[derive(Debug, Default)]
pub(crate) struct Editions(Vec<u64>);

impl Editions {
    /// The stretches of slots in which a source may differ from this.
    fn differences<'a>(&'a self, source: &'a Self, slots: usize) -> impl Iterator<Item = Range<usize>> + Clone + 'a {
        let differs = |run: usize| source.0[run] == MOVING || self.0.get(run) != Some(&source.0[run]);
        let (runs, mut end) = (source.0.len(), 0);
        std::iter::from_fn(move || {
            let start = (end..runs).find(|&run| differs(run))?;
            end = (start..runs).find(|&run| !differs(run)).unwrap_or(runs);
            Some(start * RUN..slots.min(end * RUN))
        })
    }
}

impl Bodies {
    /// Notes that a call is about to change a body, or has just made it.
    #[inline]
    pub fn revise(&mut self, body: u32) {
        static LAST: AtomicU64 = AtomicU64::new(MOVING);
        let (editions, run) = (&mut self.editions.0, body as usize / RUN);
        if editions.get(run) != Some(&MOVING) {
            editions.resize(editions.len().max(run + 1), MOVING);
            editions[run] = LAST.fetch_add(1, Ordering::Relaxed) + 1;
        }
    }

    /// Notes that steps may change a body from now on.
    pub fn unfix(&mut self, body: u32) {
        self.editions.0[body as usize / RUN] = MOVING;
    }

    /// Whether every body that steps may change is known as such.
    pub fn are_editions_sound(&self) -> bool {
        let is_fixed = |body: u32| self.data[body].kind == BodyType::Static && self.data[body].drive.is_none();
        self.indices().all(|body| is_fixed(body) || self.editions.0[body as usize / RUN] == MOVING)
    }
}

impl Clone for Bodies {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        macro_rules! copy {
            ([$($by_run:ident),*] [$($whole:ident),*]) => {
                let Self { $($by_run,)* $($whole,)* editions } = source;
                let differences = self.editions.differences(editions, source.data.slots());
                $(self.$by_run.copy_stretches($by_run, &mut differences.clone());)*
                $(self.$whole.clone_from($whole);)*
                drop(differences);
                self.editions.0.clone_from(&editions.0);
            };
        }
        copy!(
            [data, status, poses, velocities, previous, moves, loads, inertias, extents, anchored_masses, origins]
            [colliders, joints, stale, driven, tails, max_speeds, idle_colliders, idle_joints]
        );
    }
}
