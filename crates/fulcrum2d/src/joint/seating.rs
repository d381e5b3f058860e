//! Giving joints their colors and lanes.

use super::lane::{JointBlock, Memory};
use super::{JointPlace, Kernel, Linkage};
use crate::body::State;
use crate::math::NONE;
use crate::snapshot::carry;
use crate::solver::{Reports, Strain, Strained};
use crate::wide::{Block, Lanes, lanes_in};
use crate::{Joint, JointKind, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seat {
    /// A body is disabled, or neither is dynamic.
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

/// The joints of one color and one kernel.
#[derive(Debug)]
pub(crate) struct JointSet {
    pub color: u32,
    pub kernel: Kernel,
    pub lanes: Lanes<JointBlock>,
}

carry!(JointSet { cached: [color, kernel, lanes] });

impl JointSet {
    /// Reports the joints that broke, and the strained ones among the lanes that are `heeded`.
    pub fn report(&self, heeded: u8, reports: &mut Reports) {
        for block in &self.lanes.blocks {
            reports.broken.extend(lanes_in(block.alerts[0] as u8).map(|lane| block.joint[lane]));
            let strained = lanes_in(block.alerts[1] as u8 & heeded);
            reports
                .strains
                .extend(strained.map(|lane| Strain { bodies: block.bodies.get(lane), kind: Strained::Joint }));
        }
    }
}

fn find_set(sets: &[JointSet], color: u32, kernel: Kernel) -> Result<usize, usize> {
    sets.binary_search_by_key(&(color, kernel), |set| (set.color, set.kernel))
}

impl World {
    fn lanes_mut(&mut self, batch: u32, color: u32, kernel: Kernel) -> &mut Lanes<JointBlock> {
        let sets = &mut self.islands.batches[batch as usize].joints;
        let at = find_set(sets, color, kernel).unwrap_or_else(|at| {
            sets.insert(at, JointSet { color, kernel, lanes: Lanes::default() });
            at
        });
        &mut sets[at].lanes
    }

    pub(crate) fn joint_memory(&self, joint: u32) -> Memory {
        match self.joints[joint].seat {
            Seat::Lane { batch, color, kernel, index } => {
                let sets = &self.islands.batches[batch as usize].joints;
                find_set(sets, color, kernel).map_or_else(|_| Memory::default(), |at| sets[at].lanes.get(index).memory)
            }
            Seat::Linkage { batch, index } => self.islands.batches[batch as usize].linkages[index as usize].memory,
            Seat::Detached | Seat::Parked => self.joints[joint].memory,
        }
    }

    /// Where a joint is in its batch, if `body` is the first of its dynamic bodies.
    pub(crate) fn link_of(&self, joint: u32, body: u32) -> Option<JointPlace> {
        let data = &self.joints[joint];
        if data.bodies[0] != body && self.bodies.nodes[data.bodies[0]].is_dynamic() {
            return None;
        }
        let (Seat::Lane { batch, .. } | Seat::Linkage { batch, .. }) = data.seat else { return None };
        data.link_in(&self.islands.batches[batch as usize])
    }

    /// Makes a joint link its bodies, if it can act on them.
    pub(crate) fn attach_joint(&mut self, joint: u32) {
        let bodies = self.joints[joint].bodies;
        let nodes = bodies.map(|body| self.bodies.nodes[body]);
        if self.joints[joint].seat == Seat::Detached
            && nodes.iter().all(|node| node.state != State::Disabled)
            && nodes.iter().any(|node| node.is_dynamic())
        {
            self.add_link(bodies);
            self.joints[joint].seat = Seat::Parked;
            self.seat_joint(joint);
            self.claim_for_change(bodies[usize::from(nodes[1].is_dynamic())]);
        }
    }

    /// Has a joint forget its impulses if the passes, with substeps of `h`, could not keep them in balance.
    pub(crate) fn ease_joint(&mut self, joint: u32, h: f32) {
        let (memory, [a, b]) =
            (self.joint_memory(joint), self.joints[joint].bodies.map(|body| self.bodies.inertias[body]));
        let sliding = memory.sliding.motor + memory.sliding.limit;
        if (memory.impulse.length() + sliding.abs()) * (a.inverse_mass + b.inverse_mass) * h > 2.0 * self.settings.slop
        {
            self.unseat_joint(joint);
            self.joints[joint].memory = Memory { angle: memory.angle, load: memory.load, ..Memory::default() };
            self.seat_joint(joint);
        }
    }

    pub(crate) fn detach_joint(&mut self, joint: u32) {
        self.unseat_joint(joint);
        self.cut_link(self.joints[joint].bodies);
        self.joints[joint].bodies.into_iter().for_each(|body| self.claim_for_change(body));
        let data = &mut self.joints[joint];
        (data.seat, data.memory) = (Seat::Detached, Memory { angle: data.memory.angle, ..Memory::default() });
    }

    /// The batch in which an attached joint belongs; [`NONE`] if its island sleeps.
    fn batch_of_joint(&self, joint: u32) -> u32 {
        self.joints[joint]
            .bodies
            .into_iter()
            .find(|&body| self.bodies.nodes[body].is_dynamic())
            .map_or(NONE, |body| self.batch_of(body))
    }

    /// Moves a joint to its island's batch, if it is not there.
    pub(crate) fn reseat_joint(&mut self, joint: u32) {
        if !matches!(self.joints[joint].seat, Seat::Lane { batch, .. } | Seat::Linkage { batch, .. } if batch == self.batch_of_joint(joint))
        {
            self.refresh_joint(joint);
        }
    }

    /// Builds a joint's lane again from its bodies' present masses and centers.
    pub(crate) fn refresh_joint(&mut self, joint: u32) {
        self.unseat_joint(joint);
        self.seat_joint(joint);
    }

    /// The lowest color that neither of a joint's dynamic bodies has.
    fn free_color(&self, bodies: [u32; 2]) -> u32 {
        let dynamic = || {
            bodies.into_iter().filter(|&body| self.bodies.nodes[body].is_dynamic()).map(|body| &self.bodies.data[body])
        };
        let color = dynamic().fold(0, |used, data| used | data.joint_colors).trailing_ones();
        if color < u64::BITS {
            return color;
        }
        let after = |&joint: &u32| if let Seat::Lane { color, .. } = self.joints[joint].seat { color + 1 } else { 0 };
        dynamic().flat_map(|data| data.joints.iter().map(after)).fold(color, u32::max)
    }

    pub(super) fn seat_joint(&mut self, joint: u32) {
        if self.joints[joint].seat != Seat::Parked {
            return;
        }
        let batch = self.batch_of_joint(joint);
        if batch == NONE {
            return;
        }
        let Some((kernel, lane)) = self.lane_of(joint) else {
            let linkages = &mut self.islands.batches[batch as usize].linkages;
            self.joints[joint].seat = Seat::Linkage { batch, index: linkages.len() as u32 };
            return linkages.push(Linkage::new(joint, self.joints[joint].memory));
        };
        let color = self.free_color(lane.bodies);
        for body in lane.bodies.into_iter().filter(|&body| self.bodies.nodes[body].is_dynamic()) {
            self.bodies.data[body].joint_colors |= 1u64.unbounded_shl(color);
        }
        self.joints[joint].seat =
            Seat::Lane { batch, color, kernel, index: self.lanes_mut(batch, color, kernel).push(lane) };
    }

    pub(super) fn unseat_joint(&mut self, joint: u32) {
        let seat = self.joints[joint].seat;
        self.joints[joint].memory = self.joint_memory(joint);
        let moved = match seat {
            Seat::Detached | Seat::Parked => return,
            Seat::Lane { batch, color, kernel, index } => {
                for body in self.joints[joint].bodies {
                    self.bodies.data[body].joint_colors &= !1u64.unbounded_shl(color);
                }
                self.lanes_mut(batch, color, kernel).swap_remove(index).map(|lane| lane.joint)
            }
            Seat::Linkage { batch, index } => {
                let linkages = &mut self.islands.batches[batch as usize].linkages;
                linkages.swap_remove(index as usize);
                linkages.get(index as usize).map(|linkage| linkage.joint)
            }
        };
        self.joints[joint].seat = Seat::Parked;
        if let Some(moved) = moved {
            self.joints[moved].seat = seat;
        }
    }

    /// Seats the driven bodies that joints hold on to, and sets up the linkages.
    pub(crate) fn prepare_joints(&mut self) {
        self.islands.batches.iter_mut().for_each(|batch| batch.guests.clear());
        for i in 0..self.bodies.driven.len() {
            let body = self.bodies.driven[i];
            self.for_each_joint(body, |world, joint| {
                if let Seat::Lane { batch, color, kernel, index } = world.joints[joint].seat {
                    let (side, seat) = (
                        usize::from(world.joints[joint].bodies[1] == body),
                        world.islands.batches[batch as usize].seat_guest(body),
                    );
                    world.lanes_mut(batch, color, kernel).block_mut(index).guest_seats[side].set(index as usize, seat);
                }
            });
        }
        for batch in 0..self.islands.batches.len() {
            (0..self.islands.batches[batch].linkages.len()).for_each(|index| self.prepare_linkage(batch, index));
        }
    }

    /// Whether a joint's motor is on and is neither stalled nor against a limit.
    pub(crate) fn is_motor_turning(&self, index: u32) -> bool {
        let (memory, view) = (|| self.joint_memory(index), Joint { world: self, index });
        let (motor, efforts) = match view.kind() {
            JointKind::Revolute(crate::Revolute { motor: Some(motor), .. })
            | JointKind::Wheel(crate::Wheel { motor: Some(motor), .. }) => (motor, memory().turning),
            JointKind::Prismatic(crate::Prismatic { motor: Some(motor), .. })
            | JointKind::PinSlot(crate::PinSlot { motor: Some(motor), .. })
            | JointKind::Distance(crate::Distance { motor: Some(motor), .. }) => (motor, memory().sliding),
            _ => return false,
        };
        motor.speed != 0.0 && efforts.limit == 0.0 && efforts.motor.abs() < 0.999 * motor.max_effort * memory().substep
    }
}

impl super::JointData {
    /// Where it is in the batch that solves it.
    pub fn link_in(&self, batch: &crate::island::Batch) -> Option<JointPlace> {
        match self.seat {
            Seat::Lane { color, kernel, index, .. } => {
                Some(JointPlace::Lane { set: find_set(&batch.joints, color, kernel).ok()? as u32, index })
            }
            Seat::Linkage { index, .. } => Some(JointPlace::Linkage(index)),
            Seat::Detached | Seat::Parked => None,
        }
    }
}
