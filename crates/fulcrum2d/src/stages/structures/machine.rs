//! Machines: bodies that joints hold together.
//!
//! The passes serve a *mild* one, such as a ragdoll or a car, until it takes a blow or is strained. Any other is always
//! solved directly, since the passes would make it rubbery, and could make it unstable.

use super::{Marks, Search, Survey};
use crate::base::each::Each;
use crate::base::thresholds::{BELT_BODIES, HEAVY_RATIO, MAX_LOOPS, MAX_MACHINE, MAX_SHARES, MILD_BODIES};
use crate::base::wide::Real;
use crate::graph::{Cause, Claim};
use crate::model::body::State;
use crate::solver::Topology;

/// What a walk finds of a machine.
pub(super) struct Machine {
    joints: usize,
    /// How many loops its joints close, and whether any holds it to something that does not yield.
    loops: usize,
    fixed: bool,
    /// Whether a servo acts on it.
    has_servo: bool,
}

impl Survey<'_> {
    /// Walks the machine of a body, nearest first.
    pub(super) fn walk_machine(&self, search: &mut Search, from: u32) -> Machine {
        let (mut next, mut ends, mut fixed, mut has_servo) = (0, 0, 0, false);
        search.reach(from);
        while let Some(&body) = search.found.get(next) {
            next += 1;
            search.mark(body, Marks::MACHINE);
            for (joint, other) in self.model.bodies.partners_of(body) {
                if !self.graph.links().is_rigid(joint) {
                    has_servo |= self.graph.links().is_servo(joint);
                } else if self.model.bodies.is_dynamic(other) {
                    ends += 1;
                    search.reach(other);
                } else {
                    fixed += 1;
                }
            }
        }
        // Whatever does not yield counts as one more body.
        let joints = ends / 2 + fixed;
        Machine { joints, loops: joints + 1 - next - fixed.min(1), fixed: fixed > 0, has_servo }
    }

    /// Whether a joint is a servo that must be solved with any structure that it acts on. The passes would take the one body
    /// that it holds for the whole load, and so would ring or run away.
    pub(super) fn is_firm_servo(&self, joint: u32) -> bool {
        self.graph.links().is_servo(joint)
            && self.model.joint_rows(&self.model.joints[joint]).is_some_and(|rows| !rows.sliding.is_bounded_spring())
    }

    /// Adds to a walk the bodies at the far ends of its firm servos.
    fn reach_over_servos(&self, search: &mut Search) {
        for i in 0..search.found.len() {
            let body = search.found[i];
            for (_, other) in self.model.bodies.partners_of(body).filter(|&(joint, _)| self.is_firm_servo(joint)) {
                if self.model.bodies.is_dynamic(other) {
                    search.reach(other);
                }
            }
        }
    }

    /// The share of a joint's correction that moves one of its bodies.
    fn share_in(&self, joint: u32, body: u32) -> f32 {
        let joint = &self.model.joints[joint];
        let inverse_masses = [0, 1].each(|side| {
            let (own, inertia) = (joint.bodies[side], self.model.bodies.inertias[joint.bodies[side]]);
            let arm = joint.mounting.anchors[side] - self.model.bodies.local_center(own);
            2.0 * inertia.inverse_mass + arm.length_squared() * inertia.inverse_inertia
        });
        inverse_masses[usize::from(joint.bodies[1] == body)] / (inverse_masses[0] + inverse_masses[1])
    }

    fn is_mild(&self, bodies: &[u32], loops: usize) -> bool {
        if bodies.len() > MILD_BODIES || loops > 0 && bodies.len() > 1 {
            return false;
        }
        let heaviest = bodies.iter().map(|&body| self.model.inverse_mass(body)).fold(f32::MAX, f32::at_most);
        bodies.iter().all(|&body| {
            let (mut count, mut firm, mut shares) = (0, false, 0.0);
            for joint in self.model.bodies.joints_of(body).filter(|&joint| self.graph.links().is_rigid(joint)) {
                (count, firm) = (
                    count + 1,
                    firm || self.graph.links().is_weld(joint) && bodies.len() > 1 || self.model.drives_at_a_stop(joint),
                );
                shares += self.share_in(joint, body);
            }
            !firm
                && (count < 2
                    || bodies.len() == 1
                    || shares <= MAX_SHARES && self.model.inverse_mass(body) < HEAVY_RATIO * heaviest)
        })
    }

    pub(super) fn try_machine(&self, search: &mut Search, claim: Claim) {
        let struck = claim.cause == Cause::Blow;
        let striker = (struck && self.model.bodies.status[claim.other].state == State::Awake)
            .then_some(claim.other)
            .filter(|&other| self.graph.links().nodes()[other].island == self.graph.links().nodes()[claim.body].island);
        if search.has(claim.body, Marks::MACHINE) {
            // An earlier blow has taken the machine.
            if let Some(other) = striker {
                [claim.body, other].into_iter().for_each(|body| _ = search.reach(body));
                search.keep(true);
            }
            return;
        }
        let Machine { joints, loops, fixed, has_servo } = self.walk_machine(search, claim.body);
        let (count, mild) = (search.found.len(), self.is_mild(&search.found, loops));
        if mild && !(struck && joints > 0 || claim.cause == Cause::Strain && joints > 1) {
            return search.truncate(0);
        }

        // One weld is exact in each pass, and in a heap it gives no more than the contacts around it do.
        if !mild && !struck && joints == 1 && count == 2 && self.graph.links().crowd_of(claim.body) > 1.0 {
            search.claims.push(Claim::new(claim.body, Cause::Joints));
            return search.truncate(0);
        }

        let excess = (count as f32 / MAX_MACHINE as f32).at_least(loops as f32 / MAX_LOOPS as f32);
        if excess > 1.0 {
            let heaviest =
                search.found.iter().copied().fold(claim.body, |a, b| {
                    if self.model.inverse_mass(b) < self.model.inverse_mass(a) { b } else { a }
                });
            search.truncate(0);
            self.walk_machine(search, heaviest);
            let part = (count as f32 / (excess * excess * excess * excess)) as usize;
            search.truncate(if part > MILD_BODIES { part } else { 0 });
            if search.found.is_empty() {
                return;
            }
        }
        match claim.steps {
            _ if !mild => search.claims.push(Claim::new(claim.body, Cause::Joints)),
            2.. => search.claims.push(Claim { steps: claim.steps - 1, ..claim }),
            _ => {}
        }
        let is_welded = |&body: &u32| self.model.bodies.joints_of(body).all(|joint| self.graph.links().is_weld(joint));
        let (mut whole, welded) = (excess <= 1.0, loops > 0 && search.found.iter().all(is_welded));
        if !mild {
            if has_servo {
                self.reach_over_servos(search);
            }
            (0..search.found.len()).for_each(|i| search.mark(search.found[i], Marks::LOAD));
            whole &= self.follow_load(search).is_none_or(|path| path.whole);
            // What rides on it may be heavy for having joints to other bodies.
            for i in 0..search.outside.len() {
                let (pair, side, rider) = search.outside[i];
                if self.model.is_jointed(rider) && !search.has(rider, Marks::RIDER) {
                    search.mark(rider, Marks::RIDER);
                    let other = self.graph.links().pairs()[pair].bodies[side];
                    search.riders.push(Claim { other, ..Claim::new(rider, Cause::Load) });
                }
            }
        }
        striker.into_iter().for_each(|other| _ = search.reach(other));
        search.topology = match loops {
            0 => Topology::Tree,
            _ if !fixed && !welded && count >= BELT_BODIES * loops => Topology::Belt,
            _ => Topology::Loops,
        };
        search.keep(whole);
    }
}
