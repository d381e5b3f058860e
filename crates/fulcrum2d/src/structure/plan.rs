//! Handing structures to the direct solve, and their former bodies back to the passes.

use super::Accuracy;
use super::search::{Part, Search};
use crate::World;
use crate::body::State;
use crate::joint::Seat;
use crate::math::NONE;
use crate::pair::{Pair, Place};
use crate::solver::Context;
use crate::sort::indices_of;
use crate::wide::Real;

/// A contact from outside that gives a body of a structure this acceleration, in m/s², must be answered after every pass.
const PRESSED: f32 = 5.0;

impl World {
    /// Hands back to the passes the bodies that are no longer in a structure. What they last bore may be far more than
    /// passes could keep in balance, and would fling them.
    pub(super) fn release_members(&mut self, search: &Search) {
        for i in 0..self.structures.members.len() {
            let body = self.structures.members[i];
            let state = self.bodies.nodes[body].state;
            if search.root_at(body) != NONE || state == State::Asleep {
                continue;
            }
            self.bodies.nodes[body].accuracy = Accuracy::Soft;
            if state == State::Awake {
                self.for_each_edge(body, |world, pair, _| world.ease_contact(pair));
                self.for_each_joint(body, |world, joint| world.ease_joint(joint, world.substep_of(body)));
            }
        }
    }

    /// Scales a contact's forces down until the passes could keep them in balance.
    fn ease_contact(&mut self, pair: u32) {
        let Pair { place: Place::Solving { batch, set, index }, bodies, .. } = self.pairs.list[pair] else { return };
        let (yields, lane) = (self.inverse_mass(bodies[0]) + self.inverse_mass(bodies[1]), index as usize);
        let h = self.substep_of(bodies[1]);
        let forces = &mut self.islands.batches[batch as usize].set_mut(set).contacts.block_mut(index).forces;
        let (most, [first, second]) = (self.settings.slop, &mut forces.normal);
        let share = most / Context::contact_give((first[lane] + second[lane]) * yields, h).at_least(most);
        [first, second, &mut forces.friction, &mut forces.rolling].into_iter().for_each(|column| column[lane] *= share);
    }

    /// Gives the solver a plan for each structure, with the constraints that are within it.
    pub(super) fn make_systems(&mut self, search: &mut Search) {
        let (mut systems, mut order) = (std::mem::take(&mut self.solver.systems), std::mem::take(&mut search.order));
        let mut between = std::mem::take(&mut search.found);
        let root_of = |body: u32| search.root_at(body);
        for parts in order.chunk_by(|&a, &b| indices_of(a)[0] == indices_of(b)[0]) {
            let root = indices_of(parts[0])[0];
            let Part { members: [first, _], whole, .. } = search.parts[root as usize];
            let plan = systems.add(self.batch_of(search.members[first as usize]));
            for &part in parts {
                let Part { members: [start, end], slack, .. } = search.parts[indices_of(part)[1] as usize];
                plan.slack = plan.slack.max(slack);
                plan.bodies.extend_from_slice(&search.members[start as usize..end as usize]);
            }
            for (place, &body) in (0..).zip(&plan.bodies) {
                self.structures.places[body as usize] = place;
                self.bodies.nodes[body].accuracy = if whole { Accuracy::Exact } else { Accuracy::Partial };
                let is_inside = |other: u32| !self.bodies.nodes[other].is_dynamic() || root_of(other) == root;
                for touch in self.touches_of(body) {
                    plan.supported |= root_of(touch.other()) != root && touch.force() > 0.0;
                    if !is_inside(touch.other()) {
                        // It may have been inside one that has since come apart.
                        between.extend((root_of(touch.other()) != NONE).then_some(touch.pair));
                        plan.pressed |= touch.force() * self.inverse_mass(body) > PRESSED * self.settings.unit;
                        plan.jostled |= touch.velocity().dot(touch.normal()) * self.dt > self.settings.slop;
                    } else if touch.side == 1 {
                        let velocity = touch.velocity();
                        let closing =
                            if touch.force() > 0.0 { velocity.length() } else { velocity.dot(touch.normal()) };
                        plan.closing = plan.closing.at_least(closing);
                        plan.jostled |= touch.block.surface.event_speed[touch.lane] < f32::MAX;
                        plan.contacts.push((touch.set, touch.lane as u32));
                    }
                }
                for &joint in &self.bodies.data[body].joints {
                    plan.supported |= root_of(self.joints[joint].other(body)) != root
                        || matches!(self.joints[joint].seat, Seat::Linkage { .. });
                    if self.is_rigid(joint)
                        && is_inside(self.joints[joint].other(body))
                        && self.geared_bodies(joint).all(is_inside)
                    {
                        plan.joints.extend(self.link_of(joint, body));
                    }
                }
            }
        }
        order.clear();
        between.drain(..).for_each(|pair| self.ease_contact(pair));
        search.found = between;
        (self.solver.systems, search.order) = (systems, order);
    }
}
