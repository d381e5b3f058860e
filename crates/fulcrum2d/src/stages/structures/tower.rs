//! Towers: bodies that stand on each other, with few to a floor.
//!
//! Soft contacts make an elastic column, which buckles once `δ H / w²` passes about a tenth, where `δ` is the give of the
//! lowest contact, `H` the height and `w` the width. A broad pile does not buckle, and would cost far more to solve.

use super::{ContactView, Marks, Search, Survey};
use crate::base::math::Aabb;
use crate::base::thresholds::{
    BUCKLING, BURIED_BODIES, CALM_SPEED, FOOTING_SHARE, LEVEL_COSINE, MAX_TOWER, SAG_BODIES, SAG_SHARE,
    SLENDER_CONTACTS, TOWER_CREDIT, TOWER_HYSTERESIS, TOWER_STEPS,
};
use crate::base::wide::{Block, Real};
use crate::graph::{Cause, Claim};
use crate::model::body::Accuracy;

/// The contact of a walk that is nearest to buckling or sagging.
#[derive(Clone, Copy, Default)]
struct Weakest {
    body: u32,
    force: f32,
    /// `δ / w²`, and the most of `δ` over the thickness.
    bending: f32,
    sag: f32,
    /// How many of the walk's bodies lean on others, or are leaned on.
    braced: usize,
}

impl Survey<'_> {
    /// The width of a contact on which one body stands on another.
    fn footing_of(&self, contact: &ContactView<'_>) -> Option<f32> {
        let (manifold, gravity) = (&contact.block.manifold, self.model.settings.gravity);
        let [a, b] = manifold.points.get(contact.lane);
        let stands = manifold.paired[contact.lane] > 0.0
            && a.distance(b) > FOOTING_SHARE * self.model.bodies.least_thickness(contact.bodies)
            && contact.normal().dot(gravity).abs() > LEVEL_COSINE * gravity.length()
            && contact.velocity().length() < CALM_SPEED * self.model.settings.unit;
        stands.then(|| a.distance(b))
    }

    /// Walks the tower that a body is in, as far as it is slender.
    fn walk_tower(&self, search: &mut Search, from: u32) -> Weakest {
        search.reach(from);
        let (mut next, mut credit, mut best, mut weakest) = (0, 0, (0, 0), Weakest::default());
        while let Some(&body) = search.found.get(next) {
            if credit < -TOWER_CREDIT || credit < best.0 - 3 * TOWER_CREDIT || next == MAX_TOWER {
                break;
            }
            next += 1;
            search.mark(body, Marks::TOWER);
            // What it stands on is a part of it, but what else stands on that is not.
            if self.model.is_lopsided([body, from]) && self.model.is_wall_to([body, from]) {
                continue;
            }
            credit += SLENDER_CONTACTS;
            let is_new = self.model.bodies.status[body].accuracy == Accuracy::Soft;
            let most = self.contacts_of(body).map(|contact| contact.force()).fold(0.0, f32::at_least);
            let mut is_braced = false;
            for contact in self.contacts_of(body) {
                let Some(width) = self.footing_of(&contact) else {
                    // What leans on others is part of a heap.
                    let leans = contact.force() > 0.1 * most;
                    credit -= if is_new && leans { SLENDER_CONTACTS } else { 0 };
                    is_braced |= leans;
                    continue;
                };
                credit -= 1;
                let deflection = contact.deflection();
                weakest.sag = weakest.sag.at_least(deflection / self.model.bodies.extents[body].thickness);
                if deflection > weakest.bending * width * width {
                    weakest =
                        Weakest { body, force: contact.force(), bending: deflection / (width * width), ..weakest };
                }
                if !contact.is_anchored() {
                    search.reach(contact.other());
                }
            }
            weakest.braced += usize::from(is_braced);
            best = best.max((credit, next));
        }
        if next < search.found.len() || credit < -TOWER_CREDIT {
            search.truncate(if best.0 >= TOWER_CREDIT { best.1 } else { 0 });
        }
        weakest
    }

    pub(super) fn try_tower(&self, search: &mut Search, Claim { body: from, steps, .. }: Claim) {
        if search.has(from, Marks::TOWER) {
            return;
        }
        let (weakest, gravity) = (self.walk_tower(search, from), self.model.settings.gravity);
        if search.found.len() > 2 {
            let size = Aabb::around(search.found.iter().map(|&body| self.model.bodies.poses[body].position)).size();
            let height = size.dot(gravity.normalize_or_zero().abs());
            let need = (weakest.bending * height / BUCKLING).at_least(if search.found.len() < SAG_BODIES {
                0.0
            } else {
                weakest.sag / SAG_SHARE
            });
            // A few bodies that happen to be stacked in a heap bear far more than their own weight.
            let mass: f32 = search.found.iter().map(|&body| self.model.inverse_mass(body).inverse()).sum();
            let least = if self.model.bodies.status[from].accuracy == Accuracy::Soft { 1.0 } else { TOWER_HYSTERESIS };
            let is_buried = search.found.len() < BURIED_BODIES && 2 * weakest.braced >= search.found.len();
            let needed = need > least && !is_buried && weakest.force < 2.0 * mass * gravity.length();
            if needed || steps > 0 {
                let base = if search.has(weakest.body, Marks::FOUND) { weakest.body } else { from };
                let steps = if needed { TOWER_STEPS } else { steps - 1 };
                search.claims.push(Claim { steps, ..Claim::new(base, Cause::Tower) });
                search.keep(search.found.len() < MAX_TOWER);
            }
        }
        search.truncate(0);
    }
}
