//! Checking that what the graph keeps up bit by bit agrees with a count from scratch.
//!
//! A cache is used only if it passes. So this must hold every fact about indices, lists and counts
//! that the engine relies on, and must itself neither panic nor loop, whatever the cache held. Bodies,
//! colliders and joints come from the portable part and are sound already. Numbers that are only
//! computed with are not checked: a wrong one gives a wrong motion and nothing worse.
//!
//! The sharing of bodies in [`access`](super::access) rests on the checks of seats and colors.

mod batches;
mod islands;
mod pairs;

use crate::base::saved::{Checked, ensure};
use crate::graph::{Graph, JointPlace};
use crate::model::Model;

struct Checker<'a> {
    graph: &'a Graph,
    model: &'a Model,
}

impl Graph {
    /// Call it between steps, with a model that has passed its own checks. Each check may rely on those before it.
    pub fn check(&self, model: &Model) -> Checked {
        let (links, checker) = (&self.links, Checker { graph: self, model });
        let by_body = [links.nodes.0.len(), links.seats.0.len(), links.joint_colors.0.len()];
        ensure(by_body == [model.bodies.data.slots(); 3], "a table of bodies has the wrong length")?;
        let by_joint = [links.joints.0.len(), self.parked.0.len()];
        ensure(by_joint == [model.joints.slots(); 2], "a table of joints has the wrong length")?;
        let is_detached = |joint: u32| model.joints.is_live(joint) || links.joints[joint] == JointPlace::Detached;
        ensure((0..by_joint[0] as u32).all(is_detached), "a joint that is gone has a place")?;
        checker.check_islands()?;
        checker.check_seats()?;
        checker.check_pairs()?;
        checker.check_families()?;
        checker.check_edges()?;
        checker.check_places()?;
        checker.check_contact_colors()?;
        checker.check_joint_places()?;
        checker.check_joint_colors()
    }
}

impl Checker<'_> {
    fn dynamic_among(&self, bodies: [u32; 2]) -> impl Iterator<Item = u32> + '_ {
        bodies.into_iter().filter(|&body| self.model.bodies.is_dynamic(body))
    }
}
