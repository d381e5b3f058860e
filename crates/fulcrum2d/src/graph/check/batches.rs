//! The colors of contacts, and the places and colors of joints.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::base::each::Each;
use crate::base::math::NONE;
use crate::base::saved::{Checked, ensure};
use crate::graph::batches::{color_of, zone_of};
use crate::graph::zones::{MAX_STRIPS, zone_between};
use crate::graph::{JointPlace, is_anchored, is_overflow};
use crate::model::joint::JointData;

impl Checker<'_> {
    fn check_zones(&self) -> Checked {
        for batch in &self.graph.batches {
            let strips = batch.cuts.strips();
            ensure(
                strips.is_power_of_two() && (batch.cuts.zones()..2 * MAX_STRIPS).contains(&batch.contacts.len()),
                "a batch lacks a zone, or has too many",
            )?;
            let exists = |&body: &u32| usize::from(self.graph.links.nodes[body].strip) < strips;
            ensure(batch.members.iter().all(exists), "a body is in a strip that does not exist")?;
        }
        Ok(())
    }

    pub(super) fn check_contact_colors(&self) -> Checked {
        self.check_zones()?;
        let mut used = vec![0; self.model.bodies.data.slots()];
        for (set, contacts) in self.graph.batches.iter().flat_map(|batch| batch.sets()) {
            let color = color_of(set);
            for bodies in contacts.watches.iter().map(|watch| watch.bodies) {
                let anchored = !self.model.bodies.is_dynamic(bodies[0]);
                ensure(is_anchored(set) == anchored, "a contact has the wrong kind of color")?;
                let [a, b] = [bodies[usize::from(anchored)], bodies[1]].each(|body| self.graph.links.nodes[body].strip);
                ensure(
                    usize::from(a | b) < MAX_STRIPS && zone_of(set) == zone_between(a, b),
                    "a contact is in the wrong zone",
                )?;
                for body in self.dynamic_among(bodies).filter(|_| !is_overflow(set)) {
                    ensure(used[body as usize] & 1 << color == 0, "a body has two contacts of one color")?;
                    used[body as usize] |= 1 << color;
                }
            }
        }
        let exclusive = (0..32).filter(|&color| !is_overflow(color)).fold(0u32, |mask, color| mask | 1 << color);
        let agree = self.graph.links.nodes.0.iter().zip(used).all(|(node, used)| node.colors & exclusive == used);
        ensure(agree, "a body is wrong about the colors of its contacts")
    }

    fn joint_at(&self, joint: u32, place: JointPlace) -> Checked<&JointData> {
        self.model
            .joints
            .get(joint)
            .filter(|_| self.graph.links.joints[joint] == place)
            .ok_or("a record is not at its joint's seat")
    }

    pub(super) fn check_joint_places(&self) -> Checked {
        let mut seated = 0;
        for joint in self.model.joints.indices() {
            let (data, acts) = (&self.model.joints[joint], self.model.can_act(joint));
            let fits = match self.graph.links.joints[joint] {
                JointPlace::Detached => !acts,
                JointPlace::Parked => acts && self.batch_of_link(data.bodies)? == NONE,
                JointPlace::Lane { batch, .. } | JointPlace::Linkage { batch, .. } => {
                    seated += 1;
                    acts && self.batch_of_link(data.bodies)? == batch
                }
            };
            ensure(fits, "a joint is not with its island")?;
        }
        let mut records = 0;
        for (data, batch) in self.graph.batches.iter().zip(0..) {
            let sorted = data.joints.is_sorted_by(|a, b| {
                a.color < b.color || a.color == b.color && a.color < u64::BITS && a.kernel < b.kernel
            });
            ensure(sorted, "the sets of joints are out of order")?;
            for set in &data.joints {
                for (lane, index) in set.lanes.iter().zip(0..) {
                    let joint = self.joint_at(
                        lane.joint,
                        JointPlace::Lane { batch, color: set.color, kernel: set.kernel, index },
                    )?;
                    ensure(
                        lane.bodies == joint.bodies && lane.guest_seats == [0; 2],
                        "a joint's lane has the wrong bodies",
                    )?;
                    // The kernels write to the seat of any body that has an inverse mass.
                    let may_write = |side: usize| self.model.bodies.is_dynamic(lane.bodies[side]);
                    ensure(
                        (0..2).all(|side| may_write(side) || lane.inverse_masses[side].x == 0.0),
                        "a joint moves what cannot yield",
                    )?;
                }
                records += set.lanes.len();
            }
            for (linkage, index) in data.linkages.iter().zip(0..) {
                self.joint_at(linkage.joint, JointPlace::Linkage { batch, index })?;
            }
            records += data.linkages.len();
        }
        ensure(seated == records, "a joint's seat holds no record of it")
    }

    pub(super) fn check_joint_colors(&self) -> Checked {
        for body in self.model.bodies.indices() {
            let (mut colors, mut mask) = (FxHashSet::default(), 0);
            for joint in self.model.bodies.joints_of(body).filter(|_| self.model.bodies.is_dynamic(body)) {
                if let JointPlace::Lane { color, .. } = self.graph.links.joints[joint] {
                    ensure(color < u32::MAX / 2, "a joint's color is out of range")?;
                    ensure(colors.insert(color), "a body has two joints of one color")?;
                    mask |= 1u64.unbounded_shl(color);
                }
            }
            ensure(mask == self.graph.links.joint_colors[body], "a body is wrong about the colors of its joints")?;
        }
        Ok(())
    }
}
