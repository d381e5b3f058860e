//! Structures: the bodies and constraints that the passes would let give way, and that are solved directly.
//!
//! Each step finds them afresh from *claims*, which say where to look. A claim is made when something happens that may
//! call for a structure, and stands for as long as one is found. There are three kinds: a [`machine`] of joints, the
//! path of a heavy [`load`], and a slender [`tower`]. Those that share a body are one structure, whatever else their
//! island holds, and nothing is shared between structures.

mod contact;
mod load;
mod machine;
mod plan;
mod search;
mod tower;

use contact::ContactView;
use search::{Marks, Search};

use crate::base::saved::carry;
use crate::base::team::Team;
use crate::base::thresholds::AFTER_STRAIN;
use crate::graph::{Cause, Claim, Edit, Graph, INDEX_BITS, PERIOD};
use crate::model::Model;
use crate::model::body::{Accuracy, Bodies, State};
use crate::solver::{Scrutiny, Solver, Strain, Strained};

/// What a search for structures reads.
#[derive(Clone, Copy)]
struct Survey<'a> {
    model: &'a Model,
    graph: &'a Graph,
}

#[derive(Debug, Default)]
pub(crate) struct Structures {
    /// Counts steps, since strain is looked for only in some.
    clock: u8,
    search: Search,
    /// The keys of the claims.
    order: Vec<u64>,
}

carry!(Structures { cached: [clock], scratch: [search, order] });

impl Structures {
    /// Finds this step's structures, and gives the solver their plans. Returns what it should look out for.
    pub fn find(&mut self, edit: &mut Edit<'_>, solver: &mut Solver, team: &mut Team) -> Scrutiny {
        solver.clear_plans(edit.graph.batch_count());
        self.clock = self.clock.wrapping_add(1);
        if !edit.claims.list.is_empty() || !edit.claims.members.is_empty() {
            self.search.begin(edit.model.bodies.data.slots());
            self.try_claims(Survey { model: edit.model, graph: edit.graph }, &edit.claims.list);
            let search = &mut self.search;
            edit.claims.list.clear();
            edit.claims.list.append(&mut search.claims);
            search.join_parts();
            plan::review_members(edit, search);
            Survey { model: edit.model, graph: edit.graph }.make_plans(search, solver, team);
            // A contact between two structures may have been inside one that has since come apart.
            for &pair in solver.systems().flat_map(|system| &system.plan.between) {
                plan::ease_contact(edit.model, edit.graph, pair);
            }
            search.end(&mut edit.claims.members);
        }
        Scrutiny { strain: self.clock.is_multiple_of(PERIOD), footings: self.clock % (8 * PERIOD) == PERIOD }
    }

    fn try_claims(&mut self, survey: Survey<'_>, claims: &[Claim]) {
        let (Self { search, order, .. }, status) = (self, &survey.model.bodies.status);
        let awake = claims.iter().enumerate().filter(|(_, claim)| status[claim.body].state == State::Awake);
        order.extend(awake.map(|(index, claim)| claim.key(index)));
        order.sort_unstable();
        for claim in order.drain(..).map(|key| claims[key as usize % (1 << INDEX_BITS)]) {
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
                Cause::Load => survey.try_load(search, claim),
                Cause::Tower => survey.try_tower(search, claim),
                Cause::Blow | Cause::Strain | Cause::Joints => survey.try_machine(search, claim),
            }
        }
        while let Some(claim) = search.riders.pop() {
            survey.try_load(search, claim);
        }
    }
}

/// Notes how each structure was solved, and makes claims of the strains that the solver found.
pub(crate) fn review_structures(edit: &mut Edit<'_>, solver: &Solver, strains: &mut Vec<Strain>) {
    let Bodies { status, anchored_masses, .. } = &mut edit.model.bodies;
    for system in solver.systems() {
        for &body in &system.plan.bodies {
            match (system.taken, system.converged) {
                (false, _) => status[body].accuracy = Accuracy::Soft,
                (true, false) => status[body].accuracy = Accuracy::Partial,
                (true, true) => {}
            }
            anchored_masses[body] = if system.taken && system.plan.anchored { system.mass() } else { 0.0 };
        }
    }
    strains.drain(..).for_each(|strain| claim_for_strain(edit, strain));
}

fn claim_for_strain(edit: &mut Edit<'_>, Strain { bodies: [a, b], kind }: Strain) {
    let body = if edit.model.bodies.is_dynamic(b) { b } else { a };
    // Only among few are joints looked at. In a heap, the strain is that of the heap.
    let few = edit.graph.links().crowd_of(body) == 1.0;
    match kind {
        Strained::Joint if few => edit.claim(Claim { steps: AFTER_STRAIN, ..Claim::new(body, Cause::Strain) }),
        Strained::Joint => {}
        Strained::Stacked => edit.claim(Claim::new(body, Cause::Tower)),
        Strained::Unlike if edit.claim_for_load([a, b]) || !few => {}
        // A body's joints may bring the weight of others.
        Strained::Unlike => {
            for [body, other] in [[a, b], [b, a]] {
                if edit.model.is_jointed(body) {
                    edit.claim(Claim { other, ..Claim::new(body, Cause::Load) });
                }
            }
        }
    }
}
