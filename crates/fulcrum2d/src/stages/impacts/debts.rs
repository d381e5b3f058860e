//! Putting off small changes to a path that is costly to change.
//!
//! A new path needs a new sweep, and one sweep of a plow or of a [clump](super::clump) may pass n things. To make one for each
//! of the n would take n² tests. So a body that is [busy](super::SweptBody::is_busy) keeps its path when a speck strikes it,
//! and a large clump keeps its own when light bodies join it. Velocities take their impulses as ever. What is left out is a
//! shift, which is *owed*, and is spread over the rest of the step when the path next changes. That happens:
//!
//! - when what has been taken on comes to [`LOAD_SHARE`] of the mass, which counts as an impact or makes a clump grow by as much;
//! - at the latest half way from the debt to the end of the step, so that the center of mass ends where it would have.
//!   The path then changes by at most twice what it would have at once, which at worst mirrors it, and so cannot grow unstable.
//!   Each such payment halves the time that is left, so there are O(log n).

use super::{Resolver, Scope, dwarfs};
use crate::base::math::NONE;
use crate::base::thresholds::LOAD_SHARE;
use crate::base::twist::Twist;

/// When a body must have what it is owed.
#[derive(Clone, Copy)]
pub(super) struct Due {
    time: f32,
    body: u32,
    /// Its count of turns. Any turn pays.
    stamp: u32,
}

impl Resolver<'_, '_> {
    /// Has a body take an impact without changing its path, if it may. `load` gives the other's mass over its own, where they meet.
    pub(super) fn takes_on(&mut self, body: u32, other: u32, load: impl FnOnce() -> f32) -> bool {
        let (own, theirs) = (self.state.swept(body), self.state.swept(other));
        if !own.is_busy() || own.is_spent() || theirs.is_spent() || !dwarfs(self.edit.model, body, other) {
            return false;
        }
        let total = &mut self.state.by_body[body].load;
        *total += load();
        *total <= LOAD_SHARE
    }

    /// Notes that from some time on, a body's path lacks some velocity.
    pub(super) fn owe(&mut self, body: u32, time: f32, lack: Twist) {
        let (left, swept) = (self.edit.model.dt - time, self.state.widen(body, Scope::Deep));
        swept.owed = swept.owed.plus(lack.scaled(left));
        let due = Due { time: time + 0.5 * left, body, stamp: swept.turns };
        // Impacts come in order of time, and so these do.
        self.state.dues.push_back(due);
    }

    /// Sees to the first debt that is due by some time. Returns whether there was one.
    pub(super) fn pay_debt(&mut self, by: f32, moved: &mut Vec<u32>) -> bool {
        let Some(Due { time, body, stamp }) = self.state.dues.pop_front_if(|due| due.time <= by) else { return false };
        let swept = self.state.swept(body);
        if swept.turns == stamp && swept.head == NONE {
            self.go_on(body, time);
        } else if swept.turns == stamp {
            self.pool_again(body, time, moved);
        }
        true
    }
}
