//! The narrow phase decides which pairs the solver gets, and with what geometry.
//!
//! Most pairs have hardly moved, and cost one wide test of their poses. The rest are sorted by the
//! size of their hulls and collided eight at a time. A pair that is apart but closing is moved ahead
//! to the earliest time at which it could touch, and collided again in the next round, until it
//! either touches or runs out of step. So the solver gets the contact as it will be at impact, and
//! gets none for things that only pass each other.

mod commit;
mod examine;
mod family;
mod jobs;
mod judge;
mod rounds;
mod watch;

use crate::base::team::{PerWorker, Team};
use crate::graph::{Edit, View};
use crate::model::hook::Hook;
use crate::stages::route::{Forecast, Spent};

/// The least number of blocks of pairs in one piece of work.
const CHUNK: usize = crate::base::team::sized(32);

/// Working lists.
#[derive(Default)]
pub(crate) struct NarrowPhase {
    workers: PerWorker<Vec<commit::Change>>,
    order: Vec<u64>,
    families: family::Scratch,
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
        let Self { workers, order, families } = self;
        family::update_families(edit, families, team);
        workers.fit(team);
        let (model, broad) = (&*edit.model, &*edit.broad);
        edit.graph.divide_pairs(CHUNK, team, |links, chunks, worker| {
            rounds::collide_stale(View { model, broad, links }, spent, chunks, &mut workers.of(worker));
        });
        commit::commit_changes(edit, (workers.merged(), order), hook, spent, forecast);
    }
}
