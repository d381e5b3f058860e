//! Checking that what the step keeps up bit by bit agrees with a count from scratch.
//!
//! A cache is used only if it passes. So this must hold every fact about indices, lists and counts
//! that the engine relies on, and must itself neither panic nor loop, whatever the cache held. Bodies,
//! colliders and joints come from the portable part and are sound already. Numbers that are only
//! computed with are not checked: a wrong one gives a wrong motion and nothing worse.
//!
//! The solver's `unsafe` sharing of bodies rests on the checks of seats and colors.

mod batches;
mod islands;
mod pairs;

use crate::body::{NOBODY, State};
use crate::{BodyType, World};

/// What is wrong, if anything.
pub(crate) type Checked<T = ()> = Result<T, &'static str>;

pub(super) fn ensure(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn all_under(indices: &[u32], len: usize) -> bool {
    indices.iter().all(|&index| (index as usize) < len)
}

impl World {
    /// Call it between steps. Each check may rely on those before it.
    pub(crate) fn check(&self) -> Checked {
        self.check_bodies()?;
        self.check_colliders()?;
        self.check_islands()?;
        self.check_seats()?;
        self.check_pairs()?;
        self.check_families()?;
        self.check_edges()?;
        self.check_places()?;
        self.check_contact_colors()?;
        self.check_joint_seats()?;
        self.check_joint_colors()
    }

    fn check_bodies(&self) -> Checked {
        let (bodies, slots) = (&self.bodies, self.bodies.data.slots());
        let lens = [bodies.previous.0.len(), bodies.moves.0.len(), bodies.extents.0.len(), bodies.seats.0.len()];
        ensure(bodies.nodes.0.len() == slots && lens == [slots; 4], "a table of bodies has the wrong length")?;
        ensure(all_under(&bodies.stale, slots), "a stale body does not exist")?;
        for (node, body) in bodies.nodes.0.iter().zip(0..) {
            let data = bodies.data.get(body).filter(|_| body != NOBODY);
            let fits = match (node.state, data) {
                (State::Disabled, _) => true,
                (_, None) => false,
                (State::Driven, Some(data)) => data.drive.as_ref().is_some_and(|drive| drive.listed),
                (_, Some(data)) => node.is_dynamic() == (data.kind == BodyType::Dynamic),
            };
            ensure(fits, "a body's state does not suit its type")?;
        }
        Ok(())
    }

    fn check_colliders(&self) -> Checked {
        let slots = self.colliders.slots();
        let pending = all_under(&self.narrow.arrived, slots) && all_under(&self.narrow.unwelded, slots);
        ensure(pending, "a collider that waits for its seams does not exist")?;
        let mut sensors = 0;
        for index in self.colliders.indices() {
            let (collider, shape) = (&self.colliders[index], &self.colliders[index].shape);
            sensors += usize::from(collider.is_sensor() && self.is_in_play(index));
            let seams = collider.rare.iter().flat_map(|rare| rare.seams.iter().map(|(&part, rims)| (part, rims)));
            let covers =
                collider.rare.iter().flat_map(|rare| rare.covers.iter().map(|cover| (cover.part, &cover.rims)));
            for (part, rims) in seams.chain(covers) {
                let fits = part < shape.part_count() && rims.len() == shape.part_range(part).len();
                ensure(fits, "a seam does not fit its shape")?;
            }
        }
        ensure(sensors == self.continuous.sensors, "the count of sensors is wrong")
    }

    fn dynamic_among(&self, bodies: [u32; 2]) -> impl Iterator<Item = u32> + '_ {
        bodies.into_iter().filter(|&body| self.bodies.nodes[body].is_dynamic())
    }
}
