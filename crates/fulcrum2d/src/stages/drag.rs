//! Tail drag, which turns an arrow into its flight.

use glam::Vec2;

use crate::model::Model;
use crate::model::body::State;

pub(crate) fn apply_tail_drag(model: &mut Model) {
    let bodies = &mut model.bodies;
    let tails = std::mem::take(&mut bodies.tails);
    for (body, drag) in tails.entries() {
        if bodies.status[body].state != State::Awake {
            continue;
        }
        let arm = bodies.poses[body].rotation.rotate(drag.tail - bodies.local_center(body));
        let (velocity, inertia) = (bodies.velocities[body], bodies.inertias[body]);
        let flow = velocity.at(arm);
        let (along, across) = (arm.normalize_or_zero(), arm.normalize_or_zero().perp());
        // The impulse is -rate · mass · (the tail's velocity afterward). Along the arm the tail
        // answers with the body's mass alone; across it, turning helps it yield.
        let rate = drag.coefficient / model.settings.unit * (flow.length() - along.dot(flow).abs()).max(0.0) * model.dt;
        let yielding = 1.0 + arm.length_squared() * inertia.inverse_inertia / inertia.inverse_mass;
        let change = if along == Vec2::ZERO {
            -flow * (rate / (1.0 + rate))
        } else {
            -along * (along.dot(flow) * rate / (1.0 + rate))
                - across * (across.dot(flow) * rate / (1.0 + rate * yielding))
        };
        bodies.velocities[body].linear += change;
        bodies.velocities[body].angular += arm.perp_dot(change) * inertia.inverse_inertia / inertia.inverse_mass;
        bodies.mark_stale(body);
    }
    bodies.tails = tails;
}
