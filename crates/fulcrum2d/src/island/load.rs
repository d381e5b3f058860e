//! More substeps for islands under heavy load.
//!
//! A constraint gives way by its force over its stiffness, and stiffness grows with the square of
//! the substep count. So the solver's forces say how far an island *would* give at any count. An
//! island is boosted when it really does give too far, and keeps the boost while the forces last:
//! going by the error alone, curing it would switch the cure off.

use crate::World;
use crate::math::NONE;
use crate::solver::Strain;

/// The error that calls for a boost, in slops.
pub(crate) const TRIGGER: f32 = 1.6;
/// The error that a boost aims for, in slops.
const AIM: f32 = 0.5;
/// The most doublings of the substep count, and the most substeps that they may reach.
const MAX_BOOST: u8 = 5;
const MAX_SUBSTEPS: u32 = 128;
/// The extra body-substeps that all boosts together may take in one step.
const BUDGET: u32 = 8192;
/// The most bodies in a boosted island. A large pile would spend the whole budget to little effect.
pub(super) const LARGEST_BOOSTED: u32 = 256;
/// Steps of lighter load before a boost is halved.
const CALM_STEPS: u16 = 60;

impl World {
    pub(super) fn adapt_to_loads(&mut self) {
        let (mut boosted, slop, base) =
            (std::mem::take(&mut self.islands.boosted), self.settings.slop, self.settings.substeps);
        for Strain { body, give, error } in self.solver.reports.strains.drain(..) {
            let index = self.bodies.nodes[body].island;
            let island = &mut self.islands.list[index];
            if island.len <= LARGEST_BOOSTED && (island.boost > 0 || error > TRIGGER * slop) {
                if island.give == 0.0 {
                    boosted.push(index);
                }
                island.give = island.give.max(give);
            }
        }
        let list = &self.islands.list;
        boosted.retain(|&index| list.is_live(index) && list[index].batch != NONE);
        // Small islands are served first, since the budget goes furthest on them.
        boosted.sort_unstable_by_key(|&index| (list[index].len, index));
        boosted.dedup();

        let mut budget = BUDGET;
        boosted.retain(|&index| {
            let island = &mut self.islands.list[index];
            let (give, len) = (std::mem::take(&mut island.give), island.len);
            let cost = |boost: u8| len * ((base << boost) - base);
            let affordable =
                |&boost: &u8| len <= LARGEST_BOOSTED && cost(boost) <= budget && base << boost <= MAX_SUBSTEPS;
            let most = (1..=MAX_BOOST).take_while(affordable).last().unwrap_or(0);
            let needed = (0..most).find(|&boost| give <= AIM * slop * (1u32 << (2 * boost)) as f32).unwrap_or(most);
            island.calm = if needed < island.boost { island.calm + 1 } else { 0 };
            if island.calm > CALM_STEPS {
                (island.boost, island.calm) = (island.boost - 1, 0);
            }
            island.boost = island.boost.clamp(needed, most);
            budget -= cost(island.boost);
            self.reseat_for_substeps(index);
            self.islands.list[index].boost > 0
        });
        self.islands.boosted = boosted;
    }
}
