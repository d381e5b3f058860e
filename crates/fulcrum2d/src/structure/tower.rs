//! Towers: bodies that stand on each other, with few to a floor.
//!
//! Soft contacts make an elastic column, which buckles once `δ H / w²` passes about a tenth, where `δ` is the give of the
//! lowest contact, `H` the height and `w` the width. A broad pile does not buckle, and would cost far more to solve.

use super::claims::{Cause, Claim};
use super::{Accuracy, Marks, Search, Touch};
use crate::World;
use crate::wide::{Block, Real};

/// A tower's bodies bear on no more than so many others, in the mean. In a column it is 2, in a frame of posts and
/// beams under 3, and in a pyramid 4.
const SLENDER: i32 = 3;
/// A walk ends when its bodies have so many contacts more than that, and is kept as far as it had so many fewer.
const EXCESS: i32 = 4;
/// Steps for which a tower is kept while it bears little, as when it is jolted.
const PATIENCE: u8 = 8;
const MAX_BODIES: usize = 4096;
/// A contact that is narrower than this share of its bodies' thickness is only a meeting of corners.
const FOOTING: f32 = 0.5;
/// The cosine of the steepest slope that counts as level.
const LEVEL: f32 = 0.95;
/// Bodies that move past each other faster than this, in m/s, are not standing.
const CALM: f32 = 0.4;

impl World {
    fn is_stacked(&self, touch: &Touch<'_>) -> bool {
        let (manifold, lane) = (&touch.block.manifold, touch.lane);
        let [a, b] = manifold.points.get(lane);
        manifold.paired[lane] > 0.0
            && a.distance(b) > FOOTING * self.bodies.least_thickness(touch.bodies)
            && touch.normal().dot(self.settings.gravity).abs() > LEVEL * self.settings.gravity.length()
            && touch.velocity().length() < CALM * self.settings.unit
    }

    pub(super) fn try_tower(&self, search: &mut Search, Claim { body: from, steps, .. }: Claim) {
        if search.has(from, Marks::TOWER) {
            return;
        }
        search.reach(from);
        // The best walk so far, and the contact that is nearest to giving too far.
        let (mut next, mut credit, mut best, mut worst) = (0, 0, (0, 0), (0.0, from));
        let mut heaviest = 0.0;
        while let Some(&body) =
            search.found.get(next).filter(|_| credit > best.0 - 3 * EXCESS && credit >= -EXCESS && next < MAX_BODIES)
        {
            next += 1;
            search.mark(body, Marks::TOWER);
            // What it stands on is a part of it, but what else stands on that is not.
            if next > 1 && self.is_lopsided([body, from]) && self.is_wall_to([body, from]) {
                continue;
            }
            credit += SLENDER;
            let standing = self.bodies.nodes[body].accuracy != Accuracy::Soft;
            let most = self.touches_of(body).map(|touch| touch.force()).fold(0.0, f32::at_least);
            for touch in self.touches_of(body) {
                if !self.is_stacked(&touch) {
                    // What leans on others is part of a heap.
                    credit -= if touch.force() > 0.1 * most && !standing { SLENDER } else { 0 };
                    continue;
                }
                credit -= 1;
                let strain = touch.give() / self.settings.tower_give(self.bodies.extents[body].thickness);
                if strain > worst.0 {
                    (worst, heaviest) = ((strain, body), touch.force());
                }
                if !touch.is_anchored() {
                    search.reach(touch.other());
                }
            }
            best = best.max((credit, next));
        }
        let whole = next == search.found.len();
        search.truncate(if whole && credit >= -EXCESS {
            next
        } else if best.0 >= EXCESS {
            best.1
        } else {
            0
        });
        // A few bodies that happen to be stacked in a heap bear far more than their own weight.
        let mass: f32 = search.found.iter().map(|&body| self.inverse_mass(body).inverse()).sum();
        let needed = heaviest < 2.0 * mass * self.settings.gravity.length()
            && worst.0 > if self.bodies.nodes[from].accuracy == Accuracy::Soft { 1.0 } else { 0.4 };
        if (needed || steps > 0) && search.found.len() > 2 {
            let base = if search.has(worst.1, Marks::FOUND) { worst.1 } else { from };
            search
                .claims
                .push(Claim { steps: if needed { PATIENCE } else { steps - 1 }, ..Claim::new(base, Cause::Tower) });
            search.keep(next < MAX_BODIES);
        }
        search.truncate(0);
    }
}
