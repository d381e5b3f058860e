//! The bends that the solver's bounces put in bodies' ways.
//!
//! The straight path from a body's start to its end cuts the corner of a bounce. It would miss a sensor at the wall,
//! and meet things that the body never came near.

use super::sweep::Path;
use super::{Leg, Scope};
use crate::World;
use crate::math::Twist;
use crate::narrow_phase::Manifold;
use crate::sort::sort_by_key;

/// A leg that is a smaller share of the step than this has no velocity worth the name.
const SHORTEST: f32 = 1e-2;

pub(super) struct Bend {
    body: u32,
    time: f32,
    pair: u32,
    shift: Twist,
}

impl World {
    /// Gives a stray that first bounced where the narrow phase foresaw it a path from there. Its way until then is clear.
    pub(super) fn bend_strays(&mut self) {
        let mut bends = self.list_bends(|world, body| world.continuous.flight(body).scope != Scope::Nothing);
        bends.dedup_by_key(|bend| bend.body);
        bends.retain(|bend| (SHORTEST..1.0 - SHORTEST).contains(&(bend.time / self.dt)) && self.is_clear_until(bend));
        for Bend { body, time, shift, .. } in bends.drain(..) {
            let path = Path { end: self.pose_after(body, shift), velocity: shift.scaled(1.0 / time), dt: time };
            self.continuous.flights[body].first_leg = path;
            self.bodies.moves[body] = self.bodies.moves[body].minus(shift).scaled(self.dt / (self.dt - time));
        }
        self.continuous.bends = bends;
    }

    /// Whether a body had kept to its foreseen path until a bend, and out of everything on it.
    fn is_clear_until(&self, &Bend { body, time, pair, shift }: &Bend) -> bool {
        let (extent, flight) = (self.bodies.extents[body], self.continuous.flight(body));
        let (off, allowance) =
            (shift.minus(self.bodies.previous[body].scaled(time)), self.settings.allowance(extent.thickness));
        // From the time of its manifold on, the contact took each point along its tangent.
        let turn = self.bodies.previous[body].angular * (time - self.manifold_of(pair).map_or(0.0, |it| it.time));
        let astray = off.linear.length() + (off.angular.abs() + 0.5 * turn * turn) * extent.swing;
        let foreseen = |body: u32| {
            let dynamic = self.bodies.nodes[body].is_dynamic();
            self.pose_after(
                body,
                if dynamic { self.bodies.previous[body] } else { self.bodies.velocities[body] }.scaled(time),
            )
        };
        let is_open = |(pair, _): (u32, usize)| {
            let gaps = |manifold: Manifold| manifold.at(self.pairs.list[pair].bodies.map(foreseen)).gaps;
            self.manifold_of(pair).is_none_or(|it| gaps(it).iter().all(|&gap| gap > -2.0 * allowance))
        };
        let alone = self.bodies.nodes[body].contacts() == 1;
        // Several first meetings go to the solver, which has them a little later than the narrow phase does.
        let cleared =
            flight.expected + if self.continuous.meets_several(body) { 2.0 * SHORTEST * self.dt } else { 0.0 };
        astray < allowance && !flight.sunk && time <= cleared && (alone || self.edges_of(body).all(is_open))
    }

    /// Gives legs to the bodies that bounced and have none yet.
    pub(super) fn trace_bounces(&mut self) {
        self.continuous.sort_legs();
        let is_straight =
            |world: &Self, body: u32| world.continuous.legs.binary_search_by_key(&body, |leg| leg.body).is_err();
        let mut bends = self.list_bends(is_straight);
        for own in bends.chunk_by(|a, b| a.body == b.body) {
            let (body, mut from, mut start) = (own[0].body, 0.0, Twist::ZERO);
            let ends = own.iter().map(|bend| (bend.time, bend.shift)).chain([(self.dt, self.bodies.moves[body])]);
            for (until, shift) in ends {
                if until > from + SHORTEST * self.dt {
                    let velocity = shift.minus(start).scaled(1.0 / (until - from));
                    let path = Path { end: self.pose_after(body, shift), velocity, dt: until };
                    self.continuous.legs.push(Leg { body, from, until, path });
                    (from, start) = (until, shift);
                }
            }
        }
        bends.clear();
        self.continuous.bends = bends;
        self.continuous.sort_legs();
    }

    /// The bounces of some dynamic bodies, by body and then by time. Slow ones bend a path by less than the margin.
    fn list_bends(&mut self, chosen: fn(&Self, u32) -> bool) -> Vec<Bend> {
        let mut bends = std::mem::take(&mut self.continuous.bends);
        for strike in self.solver.reports.bounces.iter().filter(|strike| strike.speed * self.dt > self.settings.margin)
        {
            for (body, shift) in strike.bodies.into_iter().zip(strike.shifts) {
                if self.bodies.nodes[body].is_dynamic() && chosen(self, body) {
                    bends.push(Bend { body, time: strike.time, pair: strike.pair, shift });
                }
            }
        }
        sort_by_key(&mut bends, |bend| (bend.body, bend.time.to_bits(), bend.pair));
        bends
    }
}
