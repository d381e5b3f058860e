//! The narrow phase decides which pairs the solver gets, and with what geometry.
//!
//! Most pairs have hardly moved, and cost one wide test of their poses. The rest are sorted by the
//! size of their hulls and collided eight at a time. A pair that is apart but closing is moved ahead
//! to the earliest time at which it could touch, and collided again in the next round, until it
//! either touches or runs out of step. So the solver gets the contact as it will be at impact, and
//! gets none for things that only pass each other.

mod collide;
mod commit;
mod cover;
mod family;
mod hook;
mod manifold;
mod motion;
mod one_way;
mod rounds;
mod screen;
mod seams;
mod watch;

pub(crate) use collide::Patch;
pub(crate) use cover::Cover;
pub use hook::ContactDraft;
pub(crate) use hook::Hook;
pub(crate) use manifold::{Geometry, Manifold};
pub(crate) use motion::Relative;
pub(crate) use screen::Meeting;

use crate::World;
use crate::island::Batch;
use crate::pair::{ContactBlock, WatchBlock};
use crate::snapshot::carry;
use crate::team::PerWorker;
use crate::wide::dispatch;

/// Blocks of pairs in one piece of work.
const CHUNK: usize = crate::team::sized(32);

#[derive(Default)]
pub(crate) struct NarrowPhase {
    workers: PerWorker<rounds::Scratch>,
    changes: Vec<commit::Change>,
    order: Vec<u64>,
    families: family::Scratch,
    /// Static colliders that have appeared since the last step.
    pub arrived: Vec<u32>,
    /// Colliders whose seams must be found again.
    pub unwelded: Vec<u32>,
}

carry!(NarrowPhase { cached: [arrived, unwelded], scratch: [workers, changes, order, families] });

impl NarrowPhase {
    pub fn release_scratch(&mut self) {
        (self.workers, self.changes, self.order) = Default::default();
    }
}

impl World {
    #[inline(never)]
    fn collide_chunk(
        &self,
        watches: &mut [WatchBlock],
        contacts: Option<&mut [ContactBlock]>,
        scratch: &mut rounds::Scratch,
    ) {
        if dispatch!(self.settings.level, simd => watch::find_stale(simd, self, watches, contacts.is_none(), scratch)) {
            dispatch!(self.settings.level, simd => rounds::run(simd, self, watches, contacts, scratch));
        }
    }

    pub(crate) fn update_contacts(&mut self, hook: Hook<'_>) {
        self.update_families();

        // The lists that are written are taken out, so that the rest of the world can be shared.
        let mut team = std::mem::take(&mut self.team);
        let mut batches = std::mem::take(&mut self.islands.batches);
        let mut apart = std::mem::take(&mut self.pairs.apart);
        self.narrow.workers.fit(&team);
        let sets = batches.iter().filter(|batch| !batch.members.is_empty()).flat_map(Batch::sets);
        let solving: usize = sets.map(|set| set.watches.blocks.len()).sum();
        let share = solving + apart.blocks.len() > 2 * CHUNK;
        let near = batches.iter_mut().filter(|batch| !batch.members.is_empty()).flat_map(|batch| &mut batch.contacts);
        let near = near
            .flatten()
            .flat_map(|set| set.watches.blocks.chunks_mut(CHUNK).zip(set.contacts.blocks.chunks_mut(CHUNK).map(Some)));
        // Workers start from opposite ends, and so meet the zones that they will solve.
        let middle = apart.blocks.len() / 2;
        let [first, last] =
            <[_; 2]>::from(apart.blocks.split_at_mut(middle)).map(|half| half.chunks_mut(CHUNK).map(|it| (it, None)));
        let chunks = first.chain(near).chain(last);
        team.for_each(share, chunks, |(watches, contacts), worker| {
            self.collide_chunk(watches, contacts, &mut self.narrow.workers.of(worker));
        });
        (self.team, self.islands.batches, self.pairs.apart) = (team, batches, apart);

        self.commit_changes(hook);
    }
}
