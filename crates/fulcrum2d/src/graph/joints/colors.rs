//! Giving joints their colors and lanes.

use crate::base::each::Each;
use crate::base::error::Result;
use crate::base::math::NONE;
use crate::base::saved::{carry, stored};
use crate::base::sort::sort_by_swaps;
use crate::base::wide::{Block, LANES, Lanes};
use crate::graph::batches::FIRST_SEAT;
use crate::graph::{Batch, Edit, Graph, JointBlock, Linkage, Links};
use crate::model::Model;
use crate::model::joint::Kernel;

/// The colors for which each body has a bit.
const COUNTED: u32 = u64::BITS;
/// The most ranges of seats by which joints are sorted.
const RANGES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JointPlace {
    /// It is idle, or a body is disabled, or neither is dynamic.
    Detached,
    /// It links its bodies, but is in no batch.
    Parked,
    Lane {
        batch: u32,
        color: u32,
        kernel: Kernel,
        index: u32,
    },
    Linkage {
        batch: u32,
        index: u32,
    },
}

stored!(enum JointPlace { 0 => Detached, 1 => Parked, 2 => Lane { batch, color, kernel, index }, 3 => Linkage { batch, index } });

/// Where a joint is in its batch.
#[derive(Clone, Copy, Debug)]
pub(crate) enum JointIndex {
    Lane { set: u32, index: u32 },
    Linkage(u32),
}

/// The joints of one color and one kernel.
#[derive(Debug)]
pub(crate) struct JointSet {
    pub color: u32,
    pub kernel: Kernel,
    pub lanes: Lanes<JointBlock>,
}

carry!(JointSet { cached: [color, kernel, lanes] });

#[inline]
pub(super) fn find_set(sets: &[JointSet], color: u32, kernel: Kernel) -> Result<usize, usize> {
    // Most batches have one kernel, and so one set for each color.
    if sets.get(color as usize).is_some_and(|set| (set.color, set.kernel) == (color, kernel)) {
        return Ok(color as usize);
    }
    sets.binary_search_by_key(&(color, kernel), |set| (set.color, set.kernel))
}

impl Batch {
    /// Where a joint that is in this batch is.
    #[inline]
    pub fn index_of(&self, joint: JointPlace) -> Option<JointIndex> {
        match joint {
            JointPlace::Lane { color, kernel, index, .. } => {
                Some(JointIndex::Lane { set: find_set(&self.joints, color, kernel).ok()? as u32, index })
            }
            JointPlace::Linkage { index, .. } => Some(JointIndex::Linkage(index)),
            JointPlace::Detached | JointPlace::Parked => None,
        }
    }
}

impl Links {
    /// Whether a joint holds bodies together as a machine. A servo's force is bounded, so it makes none by itself.
    #[inline]
    pub fn is_rigid(&self, joint: u32) -> bool {
        match self.joints[joint] {
            JointPlace::Lane { kernel, .. } => kernel != Kernel::Servo,
            JointPlace::Linkage { .. } => true,
            JointPlace::Detached | JointPlace::Parked => false,
        }
    }

    pub fn is_servo(&self, joint: u32) -> bool {
        matches!(self.joints[joint], JointPlace::Lane { kernel: Kernel::Servo, .. })
    }

    pub fn is_weld(&self, joint: u32) -> bool {
        matches!(self.joints[joint], JointPlace::Lane { kernel: Kernel::Weld, .. })
    }

    /// The batch in which an attached joint belongs; [`NONE`] if its island sleeps.
    fn batch_of_joint(&self, model: &Model, joint: u32) -> u32 {
        model.joints[joint]
            .bodies
            .into_iter()
            .find(|&body| self.nodes[body].is_dynamic())
            .map_or(NONE, |body| self.batch_of(body))
    }
}

impl Graph {
    fn lanes_mut(&mut self, batch: u32, color: u32, kernel: Kernel) -> &mut Lanes<JointBlock> {
        let sets = &mut self.batches[batch as usize].joints;
        let at = find_set(sets, color, kernel).unwrap_or_else(|at| {
            sets.insert(at, JointSet { color, kernel, lanes: Lanes::default() });
            at
        });
        &mut sets[at].lanes
    }

    /// Where a joint is in its batch, if it is in one.
    #[inline]
    pub fn joint_index(&self, place: JointPlace) -> Option<JointIndex> {
        let (JointPlace::Lane { batch, .. } | JointPlace::Linkage { batch, .. }) = place else { return None };
        self.batches[batch as usize].index_of(place)
    }

    /// The lowest color that neither of a joint's dynamic bodies has. Past those that bodies keep count of, each joint of a
    /// batch has one to itself.
    fn free_color(&self, batch: u32, bodies: [u32; 2]) -> u32 {
        let dynamic = bodies.into_iter().filter(|&body| self.links.nodes[body].is_dynamic());
        match dynamic.fold(0, |used, body| used | self.links.joint_colors[body]).trailing_ones() {
            COUNTED => self.batches[batch as usize].joints.last().map_or(0, |set| set.color + 1).max(COUNTED),
            color => color,
        }
    }

    /// Puts each of a batch's sets roughly in the order of its seats. A thread then finds the bodies of its share of a color in
    /// its own cache. Only the joints that are out of place move.
    pub(in crate::graph) fn sort_joints(&mut self, batch: usize) {
        let Self { batches, links: Links { seats, joints, .. }, scratch: keys, .. } = self;
        let shift = ((FIRST_SEAT as usize + batches[batch].members.len()) / RANGES).max(1).ilog2() + 1;
        for JointSet { lanes, .. } in &mut batches[batch].joints {
            let range_at = |index: usize| {
                let [a, b] = lanes.blocks[index / LANES].bodies().get(index);
                seats[a].max(seats[b]) >> shift
            };
            keys.extend((0..lanes.len()).map(range_at));
            sort_by_swaps::<RANGES>(keys, |i, j| {
                let [a, b] = [i, j].each(|index| lanes.get(index));
                lanes.set(i, b);
                lanes.set(j, a);
                joints.0.swap(a.joint as usize, b.joint as usize);
            });
            keys.clear();
        }
    }

    /// Drops a set of one of those last colors if it is empty. The very last takes its color.
    fn close_up(&mut self, batch: u32, color: u32, kernel: Kernel) {
        let sets = &mut self.batches[batch as usize].joints;

        let Some(at) = find_set(sets, color, kernel).ok().filter(|&at| sets[at].lanes.len() == 0) else { return };
        sets.swap_remove(at);
        if let Some(set) = sets.get_mut(at) {
            set.color = color;
            for (lane, index) in set.lanes.iter().zip(0..) {
                self.links.joints[lane.joint] = JointPlace::Lane { batch, color, kernel: set.kernel, index };
            }
        }
    }
}

impl Edit<'_> {
    /// Moves a joint to its island's batch, if it is not there.
    pub(in crate::graph) fn relocate_joint(&mut self, joint: u32) {
        if !matches!(self.graph.links.joints[joint], JointPlace::Lane { batch, .. } | JointPlace::Linkage { batch, .. } if batch == self.graph.links.batch_of_joint(self.model, joint))
        {
            self.refresh_joint(joint);
        }
    }

    /// Builds a joint's lane again from its bodies' present masses and centers.
    pub(in crate::graph) fn refresh_joint(&mut self, joint: u32) {
        self.lift_joint(joint);
        self.place_joint(joint);
    }

    /// The same after its body has been put somewhere else or has a new center, which a lock follows.
    pub fn remount_joint(&mut self, joint: u32) {
        self.model.mount_lock(joint);
        self.refresh_joint(joint);
    }

    pub(super) fn place_joint(&mut self, joint: u32) {
        if self.graph.links.joints[joint] != JointPlace::Parked {
            return;
        }
        let batch = self.graph.links.batch_of_joint(self.model, joint);
        if batch == NONE {
            return;
        }
        let Some((kernel, lane)) = self.graph.lane_of(self.model, joint) else {
            let linkages = &mut self.graph.batches[batch as usize].linkages;
            self.graph.links.joints[joint] = JointPlace::Linkage { batch, index: linkages.len() as u32 };
            return linkages.push(Linkage { joint, state: self.graph.parked[joint], ..Linkage::default() });
        };
        let color = self.graph.free_color(batch, lane.bodies);
        for body in lane.bodies.into_iter().filter(|&body| self.graph.links.nodes[body].is_dynamic()) {
            self.graph.links.joint_colors[body] |= 1u64.unbounded_shl(color);
        }
        self.graph.links.joints[joint] =
            JointPlace::Lane { batch, color, kernel, index: self.graph.lanes_mut(batch, color, kernel).push(lane) };
    }

    pub(super) fn lift_joint(&mut self, joint: u32) {
        let place = self.graph.links.joints[joint];
        self.graph.parked[joint] = self.graph.joint_state(joint);
        let moved = match place {
            JointPlace::Detached | JointPlace::Parked => return,
            JointPlace::Lane { batch, color, kernel, index } => {
                for body in self.model.joints[joint].bodies {
                    self.graph.links.joint_colors[body] &= !1u64.unbounded_shl(color);
                }
                self.graph.lanes_mut(batch, color, kernel).swap_remove(index).map(|lane| lane.joint)
            }
            JointPlace::Linkage { batch, index } => {
                let linkages = &mut self.graph.batches[batch as usize].linkages;
                linkages.swap_remove(index as usize);
                linkages.get(index as usize).map(|linkage| linkage.joint)
            }
        };
        self.graph.links.joints[joint] = JointPlace::Parked;
        if let Some(moved) = moved {
            self.graph.links.joints[moved] = place;
        }
        if let JointPlace::Lane { batch, color: color @ COUNTED.., kernel, .. } = place {
            self.graph.close_up(batch, color, kernel);
        }
    }

    /// Seats the driven bodies that joints hold on to, and sets up the linkages.
    pub fn prepare_joints(&mut self) {
        self.graph.batches.iter_mut().for_each(|batch| batch.guests.clear());
        for i in 0..self.model.bodies.driven.len() {
            let body = self.model.bodies.driven[i];
            self.for_each_joint(body, |edit, joint| {
                if let JointPlace::Lane { batch, color, kernel, index } = edit.graph.links.joints[joint] {
                    let (side, seat) = (
                        usize::from(edit.model.joints[joint].bodies[1] == body),
                        edit.graph.batches[batch as usize].seat_guest(body),
                    );
                    edit.graph.lanes_mut(batch, color, kernel).block_mut(index).guest_seats[side]
                        .set(index as usize, seat);
                }
            });
        }
        for batch in 0..self.graph.batches.len() {
            (0..self.graph.batches[batch].linkages.len())
                .for_each(|index| self.graph.prepare_linkage(self.model, batch, index));
        }
    }
}
