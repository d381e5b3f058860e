//! Holding bodies to their fixed axes and top speeds.

use glam::Vec2;

use crate::model::Model;
use crate::model::body::{NOBODY, State};

/// Takes away as much of the load along each body's way as would take it past its top speed in this step. Cutting the
/// velocity afterward is not enough: the body would have gone too far by then.
pub(crate) fn ease_loads(model: &mut Model) {
    let bodies = &mut model.bodies;
    for (body, most) in bodies.max_speeds.entries() {
        let (velocity, load) = (bodies.velocities[body].linear, &mut bodies.loads[body]);
        // The way of a body that is nearly at rest means nothing, and it must keep its weight.
        if bodies.status[body].state == State::Awake && velocity.length() >= 0.5 * most {
            let (way, mass) = (velocity.normalize_or_zero(), bodies.data[body].mass.mass);
            let urge = way.dot(load.linear / mass + model.settings.gravity * load.gravity_scale());
            let room = (most - velocity.length()).max(0.0) / model.dt;
            load.linear -= way * (mass * (urge - room).max(0.0));
        }
    }
}

/// Makes the limits exact at the end of a step. A lock gives a little under load, as any joint does.
pub(crate) fn enforce_limits(model: &mut Model) {
    let bodies = &mut model.bodies;
    for (end, _) in bodies.joints.iter(NOBODY) {
        let lock = &model.joints[end / 2];
        let (body, axes) = (lock.bodies[1], lock.axes());
        if bodies.status[body].state == State::Awake {
            let center = &mut bodies.poses[body].position;
            *center = Vec2::select(axes, lock.mounting.anchors[0], *center);
            for linear in [&mut bodies.velocities[body].linear, &mut bodies.moves[body].linear] {
                *linear = Vec2::select(axes, Vec2::ZERO, *linear);
            }
        }
    }
    for (body, most) in bodies.max_speeds.entries() {
        if bodies.status[body].state == State::Awake {
            bodies.velocities[body].linear = bodies.velocities[body].linear.clamp_length_max(most);
        }
    }
}
