//! Deciding which islands sleep.

use glam::Vec2;

use crate::graph::{Edit, FreedomImpulses, Graph, Solved};
use crate::model::Model;
use crate::model::body::State;
use crate::model::joint::Freedom;

/// Puts to sleep the islands whose bodies have all rested long enough, given those that the solver found so.
pub(crate) fn put_islands_to_sleep(edit: &mut Edit<'_>, resting: &mut Vec<u32>) {
    // An impact since the solve may have woken a body that was resting then.
    resting.retain(|&body| edit.model.bodies.moves[body].rest_time() > 0.0);
    edit.for_each_resting_island(resting, |edit, island| {
        if is_kept_awake(edit.model, edit.graph, island) {
            edit.for_each_member(island, Edit::wake);
        } else {
            edit.sleep_island(island);
        }
    });
    resting.clear();
    edit.merge_small_batches();
}

/// Puts an awake body to sleep with all that it is linked to, unless something keeps them awake.
pub(crate) fn force_sleep(edit: &mut Edit<'_>, body: u32) {
    let island = edit.isolate(body);
    if edit.model.settings.sleep && !is_kept_awake(edit.model, edit.graph, island) {
        edit.sleep_island(island);
    }
}

/// Whether something moves an island, however slowly: a driven body, a motor or a conveyor.
fn is_kept_awake(model: &Model, graph: &Graph, island: u32) -> bool {
    let (bodies, links) = (&model.bodies, graph.links());
    links.members_of(island).any(|body| {
        bodies.extents[body].sleep_speed < 0.0
            || links.linked_to(model, body).any(|other| bodies.status[other].state == State::Driven)
            || bodies.joints_of(body).any(|joint| is_motor_turning(model, graph, joint))
            || links
                .contacts_of(body)
                .filter_map(|(pair, ..)| graph.solved(pair))
                .any(|contact| conveys(contact, bodies.velocities[body].linear))
    })
}

/// Whether a contact is on a conveyor that takes along a body of some velocity.
fn conveys(Solved { block, lane, .. }: Solved<'_>, velocity: Vec2) -> bool {
    let belt = block.surface.conveyor_speed[lane].abs();
    belt > 0.0 && block.forces.touching[lane] > 0.0 && velocity.length() > 0.1 * belt
}

/// Whether a joint's motor is on and is neither stalled nor against a limit.
fn is_motor_turning(model: &Model, graph: &Graph, joint: u32) -> bool {
    let Some(rows) = model.joint_rows(&model.joints[joint]) else { return false };
    let state = || graph.joint_state(joint);
    let turns = |freedom: Freedom, impulses: FreedomImpulses| {
        impulses.limit == 0.0 && impulses.motor.abs() < 0.999 * freedom.max_effort * state().substep
    };
    rows.turning.speed != 0.0 && turns(rows.turning, state().turning)
        || rows.sliding.speed != 0.0 && turns(rows.sliding, state().sliding)
}
