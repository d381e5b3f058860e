//! Handing structures to the direct solve, and their former bodies back to the passes.

use super::Survey;
use super::contact::substep_of;
use super::search::{Part, Search};
use crate::base::each::Each;
use crate::base::math::NONE;
use crate::base::sort::indices_of;
use crate::base::team::Team;
use crate::base::thresholds::PRESSED_ACCELERATION;
use crate::base::wide::Real;
use crate::graph::{Edit, Graph, JointPlace, Solved};
use crate::model::Model;
use crate::model::body::{Accuracy, Partner, State};
use crate::solver::{Context, Plan, Solver};

/// The least number of bodies whose plans are worth handing to another thread.
const CHUNK: usize = crate::base::team::sized(128);

/// Says how each body of a structure is solved, and hands back to the passes the bodies that are no longer in one. What
/// those last bore may be far more than passes could keep in balance, and would fling them.
pub(super) fn review_members(edit: &mut Edit<'_>, search: &Search) {
    for i in 0..edit.claims.members.len() {
        let body = edit.claims.members[i];
        let state = edit.model.bodies.status[body].state;
        if search.root_at(body) != NONE || state == State::Asleep {
            continue;
        }
        edit.model.bodies.status[body].accuracy = Accuracy::Soft;
        if state == State::Awake {
            let h = substep_of(edit.model, edit.graph.links(), body);
            edit.for_each_contact(body, |edit, pair, _| ease_contact(edit.model, edit.graph, pair));
            edit.for_each_joint(body, |edit, joint| ease_joint(edit, joint, h));
        }
    }
    for &body in &search.members {
        let whole = search.parts[search.root_at(body) as usize].whole;
        edit.model.bodies.status[body].accuracy = if whole { Accuracy::Exact } else { Accuracy::Partial };
    }
}

/// Scales a contact's forces down until the passes could keep them in balance.
pub(super) fn ease_contact(model: &Model, graph: &mut Graph, pair: u32) {
    let Some(Solved { block, lane, .. }) = graph.solved(pair) else { return };
    let ([a, b], [first, second]) = (graph.links().pairs()[pair].bodies, &block.forces.normal);
    let strain = (first[lane] + second[lane]) * (model.inverse_mass(a) + model.inverse_mass(b));
    let (most, h) = (model.settings.slop, substep_of(model, graph.links(), b));
    graph.scale_forces(pair, most / Context::contact_deflection(strain, h).at_least(most));
}

/// Has a joint forget its impulses if the passes, with substeps of `h`, could not keep them in balance.
fn ease_joint(edit: &mut Edit<'_>, joint: u32, h: f32) {
    let (state, [a, b]) =
        (edit.graph.joint_state(joint), edit.model.joints[joint].bodies.each(|body| edit.model.inverse_mass(body)));
    let sliding = state.sliding.motor + state.sliding.limit;
    if (state.impulse.length() + sliding.abs()) * (a + b) * h > 2.0 * edit.model.settings.slop {
        edit.forget_impulses(joint);
    }
}

impl Survey<'_> {
    /// Gives the solver a plan for each structure, with its bodies and the constraints that are within it.
    pub(super) fn make_plans(&self, search: &Search, solver: &mut Solver, team: &mut Team) {
        for parts in search.order.chunk_by(|&a, &b| indices_of(a)[0] == indices_of(b)[0]) {
            let plan = solver.add_plan(self.graph.links().batch_of(indices_of(parts[0])[0]));
            for &part in parts {
                let Part { members: [start, end], topology, .. } = search.parts[indices_of(part)[1] as usize];
                plan.topology = plan.topology.max(topology);
                plan.bodies.extend_from_slice(&search.members[start as usize..end as usize]);
            }
        }
        team.for_each(team.pieces(search.members.len(), CHUNK).1, solver.plans(), |plan, _| {
            // Wherever its walks began, a structure that stays as it is then keeps its order of elimination.
            plan.bodies.sort_unstable();
            self.list_contacts(search, plan);
            self.list_joints(search, plan);
        });
    }

    fn list_contacts(&self, search: &Search, plan: &mut Plan) {
        let (model, root) = (self.model, search.root_at(plan.bodies[0]));
        for &body in &plan.bodies {
            for (pair, side, other) in self.graph.links().contacts_of(body) {
                // A contact within it is looked at from its second body.
                let other = search.root_at(other);
                let Some(contact) = (side == 1 || other != root).then(|| self.contact((pair, side))).flatten() else {
                    continue;
                };
                let force = contact.force();
                plan.supported |= (other != root) & (force > 0.0);
                if other != root && !contact.is_anchored() {
                    plan.between.extend((other != NONE).then_some(contact.pair));
                    plan.pressed |= force * model.inverse_mass(body) > PRESSED_ACCELERATION * model.settings.unit;
                    plan.jostled |= contact.velocity().dot(contact.normal()) * model.dt > model.settings.slop;
                } else if contact.side == 1 {
                    let velocity = contact.velocity();
                    let closing = if force > 0.0 { velocity.length() } else { velocity.dot(contact.normal()) };
                    plan.closing = plan.closing.at_least(closing);
                    plan.jostled |= contact.block.surface.event_speed[contact.lane] < f32::MAX;
                    plan.contacts.push((contact.set, contact.lane as u32));
                }
            }
        }
    }

    fn list_joints(&self, search: &Search, plan: &mut Plan) {
        let (model, links, root) = (self.model, self.graph.links(), search.root_at(plan.bodies[0]));
        let is_inside = |body: u32| !model.bodies.is_dynamic(body) || search.root_at(body) == root;
        for &body in &plan.bodies {
            for (end, Partner { body: other, .. }) in model.bodies.joints.iter(body) {
                let (joint, is_member) = (end / 2, search.root_at(other) == root);
                // A joint between two of its bodies is looked at from the first.
                if is_member && end % 2 == 1 {
                    continue;
                }
                let place = links.joint_place(joint);
                let is_linkage = matches!(place, JointPlace::Linkage { .. });
                let is_anchor = !is_member && !model.bodies.is_dynamic(other);
                plan.supported |= !is_member || is_linkage;
                plan.anchored |= is_anchor;
                if (is_member || is_anchor)
                    && (links.is_rigid(joint) || self.is_firm_servo(joint))
                    && (!is_linkage || model.geared_bodies(joint).all(is_inside))
                {
                    plan.joints.extend(self.graph.joint_index(place));
                }
            }
        }
    }
}
