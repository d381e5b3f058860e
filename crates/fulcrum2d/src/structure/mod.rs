//! Structures: the bodies and constraints that the passes would let give way, and that are solved directly.
//!
//! Each step finds them afresh from *claims*, which say where to look. A claim is made when something happens that may
//! call for a structure, and stands for as long as one is found. There are three kinds: a [`machine`] of joints, the
//! path of a heavy [`load`], and a slender [`tower`]. Those that share a body are one structure, whatever else their
//! island holds, and nothing is shared between structures.

mod claims;
mod load;
mod machine;
mod plan;
mod search;
mod touch;
mod tower;

use claims::Cause;
pub(crate) use claims::Claim;
use search::{Marks, Search};
use touch::Touch;

use crate::World;
use crate::body::State;
use crate::snapshot::{carry, stored};

/// How closely a body's joints and the contacts that bear it were solved. See [`Body::accuracy`](crate::Body::accuracy).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Accuracy {
    /// By the usual passes, which give way in proportion to the load. A body that bears little needs no more.
    Soft,
    /// Directly, but its structure was too large to be taken whole, or the solve did not converge.
    Partial,
    /// Directly and in full, so that no ratio of masses makes them give way.
    Exact,
}

stored!(enum Accuracy { 0 => Soft, 1 => Partial, 2 => Exact });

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

impl World {
    fn inverse_mass(&self, body: u32) -> f32 {
        self.bodies.inertias[body].inverse_mass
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
        search.begin(count);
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
                Cause::Blow | Cause::Strain | Cause::Joints => self.try_machine(&mut search, claim),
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
        search.end(&mut self.structures.members);
        self.structures.search = search;
    }

    /// The length of a substep for an awake body.
    fn substep_of(&self, body: u32) -> f32 {
        self.dt / self.substeps_of(body) as f32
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
