//! Starting the sweep of a body that bounced in the solver from where it bounced.

use super::{Resolver, Scope};
use crate::base::each::Each;
use crate::geometry::manifold::Manifold;
use crate::solver::Strike;
use crate::stages::paths::{Bend, Path, SHORTEST, list_bends};

impl Resolver<'_, '_> {
    /// Gives a swept body that first bounced where the narrow phase foresaw it a path from there. Its way until then is clear.
    pub(super) fn start_from_bounces(&mut self, bounces: &[Strike], bends: &mut Vec<Bend>) {
        let dt = self.edit.model.dt;
        list_bends(self.edit.model, bounces, &|body| self.state.swept(body).scope != Scope::Nothing, bends);
        for bend in &*bends {
            let first = &mut self.state.by_body[bend.body].first_bend;
            *first = bend.key().min(*first);
        }
        bends.retain(|bend| {
            let first = &mut self.state.by_body[bend.body].first_bend;
            let is_first = *first == bend.key();
            *first = if is_first { u64::MAX } else { *first };
            is_first && (SHORTEST..1.0 - SHORTEST).contains(&(bend.time / dt)) && self.is_clear_until(bend)
        });
        for &Bend { body, time, shift, .. } in &*bends {
            let model = &mut *self.edit.model;
            let path = Path { end: model.pose_after(body, shift), velocity: shift.scaled(1.0 / time), dt: time };
            self.state.by_body[body].first_leg = path;
            model.bodies.moves[body] =
                model.bodies.moves[body].minus(shift).scaled(dt / (dt - time)).with_rest_time(0.0);
        }
    }

    /// Whether a body had kept to its foreseen path until a bend, and out of everything on it.
    fn is_clear_until(&self, &Bend { body, time, pair, shift }: &Bend) -> bool {
        let (extent, swept) = (self.edit.model.bodies.extents[body], self.state.swept(body));
        let (off, allowance) = (
            shift.minus(self.edit.model.bodies.previous[body].scaled(time)),
            self.edit.model.settings.allowance(extent.thickness),
        );
        // From the time of its manifold on, the contact took each point along its tangent.
        let turn = self.edit.model.bodies.previous[body].angular
            * (time - self.edit.graph.manifold_of(pair).map_or(0.0, |it| it.time));
        let astray = off.linear.length() + (off.angular.abs() + 0.5 * turn * turn) * extent.swing;
        let foreseen = |body: u32| {
            let dynamic = self.edit.model.bodies.is_dynamic(body);
            self.edit.model.pose_after(
                body,
                if dynamic { self.edit.model.bodies.previous[body] } else { self.edit.model.bodies.velocities[body] }
                    .scaled(time),
            )
        };
        let is_open = |(pair, ..): (u32, usize, u32)| {
            let gaps =
                |manifold: Manifold| manifold.at(self.edit.graph.links().pairs()[pair].bodies.each(foreseen)).gaps;
            self.edit.graph.manifold_of(pair).is_none_or(|it| gaps(it).iter().all(|&gap| gap > -2.0 * allowance))
        };
        let alone = self.edit.graph.links().nodes()[body].contacts() == 1;
        // Several first meetings go to the solver, which has them a little later than the narrow phase does.
        let cleared =
            swept.expected.time + if swept.expected.is_several() { 2.0 * SHORTEST * self.edit.model.dt } else { 0.0 };
        astray < allowance
            && !swept.sunk
            && time <= cleared
            && (alone || self.edit.graph.links().contacts_of(body).all(is_open))
    }
}
