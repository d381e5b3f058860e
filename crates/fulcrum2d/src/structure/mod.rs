//! Structures: the bodies and constraints that the passes would let give way, and that are solved directly.
//!
//! Each step finds them afresh from *claims*, which say where to look. A claim is made when something happens that may
//! call for a structure, and stands for as long as one is found. There are three kinds: a [`machine`] of joints, the
//! path of a heavy [`load`], and a slender [`tower`]. Those that share a body are one structure, whatever else their
//! island holds, and nothing is shared between structures.

mod claims;
mod load;
mod machine;
mod tower;

use claims::Cause;
pub(crate) use claims::Claim;

use crate::body::State;
use crate::joint::Seat;
use crate::math::NONE;
use crate::pair::{ContactBlock, Pair, Place};
use crate::snapshot::{carry, stored};
use crate::solver::{Context, Slack};
use crate::sort::{indices_of, key_of};
use crate::wide::{LANES, Real};
use crate::{Vec2, World};

/// A contact from outside that gives a body of a structure this acceleration, in m/s², must be answered after every pass.
const PRESSED: f32 = 5.0;

/// How closely a body's joints and the contacts that bear it were solved. See [`Body::accuracy`](crate::Body::accuracy).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Accuracy {
    /// By the usual passes, which give way in proportion to the load. A body that bears little needs no more.
    Soft,
    /// Directly, but its structure was too large to be taken whole, or the solve ran out of work.
    Partial,
    /// Directly and in full, so that no ratio of masses makes them give way.
    Exact,
}

stored!(enum Accuracy { 0 => Soft, 1 => Partial, 2 => Exact });

bitflags::bitflags! {
    /// What this step's search has made of a body.
    #[derive(Clone, Copy, Debug, Default)]
    struct Marks: u8 {
        /// It is in the walk that is under way.
        const FOUND = 1;
        /// A walk of each kind has been there.
        const MACHINE = 1 << 1;
        const LOAD = 1 << 2;
        const TOWER = 1 << 3;
        /// It touches a machine that was taken, and has been claimed as a load for that.
        const RIDER = 1 << 4;
    }
}

/// The bodies that one walk has added, as a range of the members.
#[derive(Clone, Copy, Debug)]
struct Part {
    members: [u32; 2],
    /// A part that it shares a body with, or itself.
    parent: u32,
    whole: bool,
    slack: Slack,
}

/// Working lists for finding structures.
#[derive(Debug, Default)]
struct Search {
    /// By body: its marks, and its part or [`NONE`].
    marks: Vec<Marks>,
    parts_of: Vec<u32>,
    marked: Vec<u32>,
    /// The walk that is under way, and the direction in which each of its bodies is pushed.
    found: Vec<u32>,
    pushes: Vec<Vec2>,
    slack: Slack,
    members: Vec<u32>,
    parts: Vec<Part>,
    order: Vec<u64>,
    /// Claims for the next step, and more for this one.
    claims: Vec<Claim>,
    riders: Vec<Claim>,
}

#[derive(Debug, Default)]
pub(crate) struct Structures {
    pub claims: Vec<Claim>,
    /// The bodies of the last step's structures.
    pub members: Vec<u32>,
    /// Counts steps, since strain is looked for only in some.
    clock: u8,
    /// By body, its place in its structure.
    pub places: Vec<u32>,
    search: Search,
}

carry!(Structures { cached: [claims, members, clock], scratch: [places, search] });

impl Search {
    fn has(&self, body: u32, marks: Marks) -> bool {
        self.marks[body as usize].intersects(marks)
    }

    fn mark(&mut self, body: u32, marks: Marks) {
        if self.marks[body as usize].is_empty() {
            self.marked.push(body);
        }
        self.marks[body as usize] |= marks;
    }

    /// Adds a body to the walk. Returns whether it is new to it.
    fn reach(&mut self, body: u32) -> bool {
        let new = !self.has(body, Marks::FOUND);
        if new {
            self.mark(body, Marks::FOUND);
            self.found.push(body);
        }
        new
    }

    /// Keeps only the first so many bodies in the walk.
    fn truncate(&mut self, len: usize) {
        let len = len.min(self.found.len());
        self.found.drain(len..).for_each(|body| self.marks[body as usize].remove(Marks::FOUND));
    }

    fn root_of(&mut self, mut part: u32) -> u32 {
        while self.parts[part as usize].parent != part {
            let above = self.parts[self.parts[part as usize].parent as usize].parent;
            (self.parts[part as usize].parent, part) = (above, above);
        }
        part
    }

    /// Points each part at its root, and puts them in the order of those.
    fn join_parts(&mut self) {
        for part in 0..self.parts.len() as u32 {
            let root = self.root_of(part);
            self.parts[part as usize].parent = root;
            self.parts[root as usize].whole &= self.parts[part as usize].whole;
            self.order.push(key_of([root, part]));
        }
        self.order.sort_unstable();
    }

    /// Once parts are joined: the root of a body's structure, or [`NONE`].
    fn root_at(&self, body: u32) -> u32 {
        self.parts.get(self.parts_of[body as usize] as usize).map_or(NONE, |part| part.parent)
    }

    /// Makes the bodies of the walk a structure, which is `whole` if the walk was not cut short, and ends the walk.
    fn keep(&mut self, whole: bool) {
        let (index, start) = (self.parts.len() as u32, self.members.len() as u32);
        self.parts.push(Part { members: [start; 2], parent: index, whole, slack: std::mem::take(&mut self.slack) });
        for i in 0..self.found.len() {
            let body = self.found[i];
            if self.parts_of[body as usize] == NONE {
                self.parts_of[body as usize] = index;
                self.members.push(body);
            } else {
                let [a, b] = [self.parts_of[body as usize], index].map(|part| self.root_of(part));
                self.parts[a.max(b) as usize].parent = a.min(b);
            }
        }
        self.parts[index as usize].members[1] = self.members.len() as u32;
        self.truncate(0);
    }
}

/// A contact that is being solved, as one of its bodies sees it.
#[derive(Clone, Copy)]
struct Touch<'a> {
    world: &'a World,
    bodies: [u32; 2],
    /// The side that the body is on.
    side: usize,
    pair: u32,
    block: &'a ContactBlock,
    set: u16,
    lane: usize,
}

impl Touch<'_> {
    fn other(&self) -> u32 {
        self.bodies[1 - self.side]
    }

    fn is_anchored(&self) -> bool {
        crate::island::is_anchored(self.set.into())
    }

    fn force(&self) -> f32 {
        self.block.forces.normal[0][self.lane] + self.block.forces.normal[1][self.lane]
    }

    /// From the body toward the other.
    fn normal(&self) -> Vec2 {
        let manifold = &self.block.manifold;
        let reference = usize::from(manifold.flipped[self.lane] > 0.5);
        let local = Vec2::new(manifold.normal.x[self.lane], manifold.normal.y[self.lane]);
        self.world.bodies.poses[self.bodies[reference]].rotation.rotate(local)
            * if reference == self.side { 1.0 } else { -1.0 }
    }

    /// How far the passes would let it give under its force.
    fn give(&self) -> f32 {
        let yields = self.bodies.map(|body| self.world.inverse_mass(body));
        let h = self.world.substep_of(self.bodies[1]);
        Context::contact_give(self.force() * (yields[0] + yields[1]), h)
    }

    /// The body's velocity relative to the other's, at the center of the smaller.
    fn velocity(&self) -> Vec2 {
        let bodies = &self.world.bodies;
        let ([a, b], [from, to]) =
            (self.bodies.map(|it| bodies.velocities[it]), self.bodies.map(|it| bodies.poses[it].position));
        (a.at(to - from) - b.linear) * if self.side == 0 { 1.0 } else { -1.0 }
    }
}

impl World {
    fn inverse_mass(&self, body: u32) -> f32 {
        self.bodies.inertias[body].inverse_mass
    }

    /// The contacts of an awake body.
    fn touches_of(&self, body: u32) -> impl Iterator<Item = Touch<'_>> {
        self.edges_of(body).filter_map(move |(index, side)| {
            let (pair, number) = (&self.pairs.list[index], index);
            let Place::Solving { batch, set, index } = pair.place else { return None };
            let block =
                &self.islands.batches[batch as usize].sets()[usize::from(set)].contacts.blocks[index as usize / LANES];
            Some(Touch { world: self, bodies: pair.bodies, side, pair: number, block, set, lane: index as usize })
        })
    }

    /// Finds this step's structures, and gives them to the solver.
    pub(crate) fn find_structures(&mut self) {
        self.solver.systems.clear(self.islands.batches.len());
        self.structures.clock = self.structures.clock.wrapping_add(1);
        if self.structures.claims.is_empty() && self.structures.members.is_empty() {
            return;
        }
        let mut search = std::mem::take(&mut self.structures.search);
        let count = self.bodies.nodes.0.len();
        search.marks.resize(count, Marks::empty());
        search.parts_of.resize(count, NONE);
        self.structures.places.resize(count, 0);

        let (mut claims, mut order) = (std::mem::take(&mut self.structures.claims), std::mem::take(&mut search.order));
        let awake = claims.iter().enumerate().filter(|(_, claim)| self.bodies.nodes[claim.body].state == State::Awake);
        order.extend(awake.map(|(index, claim)| claim.key(index)));
        order.sort_unstable();
        for claim in order.drain(..).map(|key| claims[key as usize % (1 << claims::INDEX_BITS)]) {
            match claim.cause {
                Cause::Idle => {
                    search.mark(claim.body, Marks::LOAD);
                    let next = if claim.steps > 1 {
                        Claim { steps: claim.steps - 1, ..claim }
                    } else {
                        Claim::new(claim.body, Cause::Load)
                    };
                    search.claims.push(next);
                }
                Cause::Load => self.try_load(&mut search, claim),
                Cause::Tower => self.try_tower(&mut search, claim),
                _ => self.try_machine(&mut search, claim),
            }
        }
        claims.clear();
        search.order = order;
        while let Some(claim) = search.riders.pop() {
            self.try_load(&mut search, claim);
        }
        self.structures.claims = std::mem::replace(&mut search.claims, claims);

        search.join_parts();
        self.release_members(&search);
        self.make_systems(&mut search);
        search.marked.drain(..).for_each(|body| search.marks[body as usize] = Marks::empty());
        search.members.iter().for_each(|&body| search.parts_of[body as usize] = NONE);
        std::mem::swap(&mut self.structures.members, &mut search.members);
        search.members.clear();
        search.parts.clear();
        self.structures.search = search;
    }

    /// Hands back to the passes the bodies that are no longer in a structure. What they last bore may be far more than
    /// passes could keep in balance, and would fling them.
    fn release_members(&mut self, search: &Search) {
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

    /// The length of a substep for an awake body.
    fn substep_of(&self, body: u32) -> f32 {
        self.dt / self.substeps_of(body) as f32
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

    fn make_systems(&mut self, search: &mut Search) {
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

    /// Acts on what the solver found.
    pub(crate) fn review_structures(&mut self) {
        for system in self.solver.systems.of_batches().flatten().filter(|system| !system.converged) {
            let accuracy = if system.taken { Accuracy::Partial } else { Accuracy::Soft };
            system.plan.bodies.iter().for_each(|&body| self.bodies.nodes[body].accuracy = accuracy);
        }
        let mut strains = std::mem::take(&mut self.solver.reports.strains);
        strains.drain(..).for_each(|strain| self.claim_for_strain(strain));
        self.solver.reports.strains = strains;
    }
}
