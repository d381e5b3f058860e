//! Tail drag, which turns an arrow into its flight.

use super::{Bodies, State};
use crate::error::{bounded, bounded_vector, non_negative};
use crate::{Result, Vec2, World};

/// A force at a body's tail, against that point's velocity `u`, of size
/// `k · mass · |u|² · (1 − |heading · û|)`. The heading runs from the tail to the center of mass.
///
/// It is applied implicitly, so it is stable at any speed and never adds energy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TailDrag {
    /// The tail, in the body's frame.
    pub tail: Vec2,
    /// `k`, per meter.
    pub coefficient: f32,
}

impl TailDrag {
    /// Drag at `tail`, in the body's frame, with a coefficient per meter; 0.5 suits an arrow.
    pub fn new(tail: impl Into<Vec2>, coefficient: f32) -> Self {
        Self { tail: tail.into(), coefficient }
    }

    pub(crate) fn check(self) -> Result<()> {
        bounded_vector("tail", self.tail)?;
        non_negative("drag coefficient", bounded("drag coefficient", self.coefficient)?).map(drop)
    }
}

impl Bodies {
    pub(crate) fn tail_drag(&self, body: u32) -> Option<TailDrag> {
        self.tails.binary_search_by_key(&body, |entry| entry.0).ok().map(|at| self.tails[at].1)
    }

    pub(crate) fn set_tail_drag(&mut self, body: u32, drag: Option<TailDrag>) {
        match (self.tails.binary_search_by_key(&body, |entry| entry.0), drag) {
            (Ok(at), Some(drag)) => self.tails[at].1 = drag,
            (Ok(at), None) => drop(self.tails.remove(at)),
            (Err(at), Some(drag)) => self.tails.insert(at, (body, drag)),
            (Err(_), None) => {}
        }
    }
}

impl World {
    pub(crate) fn apply_tail_drag(&mut self) {
        let bodies = &mut self.bodies;
        for i in 0..bodies.tails.len() {
            let (body, drag) = bodies.tails[i];
            if bodies.nodes[body].state != State::Awake {
                continue;
            }
            let arm = bodies.poses[body].rotation.rotate(drag.tail - bodies.local_center(body));
            let (velocity, inertia) = (bodies.velocities[body], bodies.inertias[body]);
            let flow = velocity.at(arm);
            let (along, across) = (arm.normalize_or_zero(), arm.normalize_or_zero().perp());
            // The impulse is -rate · mass · (the tail's velocity afterward). Along the arm the tail
            // answers with the body's mass alone; across it, turning helps it yield.
            let rate =
                drag.coefficient / self.settings.unit * (flow.length() - along.dot(flow).abs()).max(0.0) * self.dt;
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
    }
}
