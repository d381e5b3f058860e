//! The narrow phase decides which pairs the solver gets, and with what geometry.
//!
//! Most pairs have hardly moved, and cost one wide test of their poses. The rest are sorted by the
//! size of their hulls and collided eight at a time. A pair that is apart but closing is moved ahead
//! to the earliest time at which it could touch, and collided again in the next round, until it
//! either touches or runs out of step. So the solver gets the contact as it will be at impact, and
//! gets none for things that only pass each other.

mod commit;
mod family;
mod rounds;
mod watch;

use crate::base::team::{PerWorker, Team};
use crate::base::wide::dispatch;
use crate::graph::{Chunk, Edit, View};
use crate::model::hook::Hook;
use crate::stages::route::{Forecast, Spent};

/// Blocks of pairs in one piece of work.
const CHUNK: usize = crate::base::team::sized(32);

/// Working lists.
#[derive(Default)]
pub(crate) struct NarrowPhase {
    workers: PerWorker<rounds::Scratch>,
    changes: Vec<commit::Change>,
    order: Vec<u64>,
    families: family::Scratch,
}

#[inline(never)]
fn collide_chunk(view: View<'_>, spent: &Spent, chunk: Chunk<'_>, scratch: &mut rounds::Scratch) {
    let level = view.model.settings.level;
    if dispatch!(level, simd => watch::find_stale(simd, view, chunk.watches(), chunk.contacts.is_none(), scratch)) {
        dispatch!(level, simd => rounds::run(simd, view, spent, chunk, scratch));
    }
}

impl NarrowPhase {
    /// Brings the graph's contacts up to date, and adds to `forecast` the meetings that are left to the sweeps.
    pub fn update(
        &mut self,
        edit: &mut Edit<'_>,
        hook: Hook<'_>,
        spent: &Spent,
        team: &mut Team,
        forecast: &mut Forecast,
    ) {
        let Self { workers, changes, order, families } = self;
        family::update_families(edit, families, team);
        workers.fit(team);
        let (model, broad) = (&*edit.model, &*edit.broad);
        edit.graph.for_each_chunk(CHUNK, team, |links, chunk, worker| {
            collide_chunk(View { model, broad, links }, spent, chunk, &mut workers.of(worker));
        });
        workers.all().for_each(|mut scratch| changes.append(&mut scratch.changes));
        commit::commit_changes(edit, (changes, order), hook, spent, forecast);
    }
}
