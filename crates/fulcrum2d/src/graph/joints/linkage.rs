//! Pulleys and gears: one row over up to four bodies, which is found afresh in each step.

use glam::Vec2;

use crate::base::each::Each;
use crate::base::error::{Error, Result};
use crate::base::math::NONE;
use crate::base::saved::stored;
use crate::base::twist::Twist;
use crate::base::wide::Real;
use crate::graph::{Graph, JointState};
use crate::model::Model;
use crate::model::body::{NOBODY, State};
use crate::model::joint::{Gear, JointData, JointKind};

/// One body's share of the row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Term {
    pub seat: u32,
    /// How the body's motion adds to the error.
    pub row: Twist,
    /// What a unit impulse along the row does to its velocity.
    pub answer: Twist,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Linkage {
    pub joint: u32,
    /// The impulse is `impulse.x`.
    pub state: JointState,
    /// The body of each term, if it is dynamic.
    pub moved: [u32; 4],
    /// Whether it is lent to the direct solve.
    pub lent: bool,
    pub bodies: [u32; 2],
    pub terms: [Term; 4],
    pub mass: f32,
    /// At the start of the step.
    pub error: f32,
    /// It only pulls.
    pub rope: bool,
    /// The force and torque on the second body per unit of the row's.
    pub leverage: Twist,
    pub strength: Vec2,
    pub total: f32,
}

stored!(Linkage { joint, state } scratch { moved, lent, bodies, terms, mass, error, rope, leverage, strength, total });

/// A quantity, and how each of two bodies' motion changes it.
type Coordinate = (f32, [BodyRow; 2]);

type BodyRow = (u32, Twist);

impl Graph {
    /// The angle or distance of a joint that a gear couples.
    fn coordinate_of(&self, model: &Model, index: u32) -> Option<Coordinate> {
        let JointData { kind, bodies, .. } = model.joints[index];
        let (value, rows) = match kind {
            JointKind::Revolute(_) => (self.joint_angle(model, index), [Twist::TURN; 2]),
            JointKind::Prismatic(_) => {
                let (point, axis) = (model.joint_anchors(index)[1], model.joint_axis(index));
                (model.joint_translation(index), bodies.each(|body| model.row_at(body, point, axis)))
            }
            JointKind::PinSlot(_)
            | JointKind::Wheel(_)
            | JointKind::Distance(_)
            | JointKind::Weld(_)
            | JointKind::MotorJoint(_)
            | JointKind::Friction(_)
            | JointKind::Drag(_)
            | JointKind::Pulley(_)
            | JointKind::Gear(_)
            | JointKind::Ignore(_) => return None,
        };
        Some((value, [(bodies[0], rows[0].scaled(-1.0)), (bodies[1], rows[1])]))
    }

    /// Checks what a gear couples, and returns the sum that it is to keep.
    pub fn checked_gear_sum(&self, model: &Model, gear: &Gear, bodies: [u32; 2]) -> Result<f32> {
        let value = |i: usize| {
            let joint = model.resolve_joint(gear.joints[i])?;
            if !model.joints[joint].bodies.contains(&bodies[i]) {
                return Err(Error::Unsupported("each body of a gear must be a body of the joint that it couples"));
            }
            Ok(self
                .coordinate_of(model, joint)
                .ok_or(Error::Unsupported("a gear couples only revolute and prismatic joints"))?
                .0)
        };
        Ok(value(0)? + gear.ratio * value(1)?)
    }

    /// A linkage's error, its rows, and the force and torque that a unit of it puts on the second body.
    fn rows_of(&self, model: &Model, index: u32) -> Option<(f32, [BodyRow; 4], Twist)> {
        let joint = &model.joints[index];
        match joint.kind {
            JointKind::Pulley(pulley) => {
                let (anchors, nothing) = (model.joint_anchors(index), (NONE, Twist::ZERO));
                let ropes = [0, 1].each(|i| anchors[i] - pulley.grounds[i]);
                let [a, b] = [0, 1].each(|i| model.row_at(joint.bodies[i], anchors[i], ropes[i].normalize_or_zero()));
                let error = ropes[0].length() + pulley.ratio * ropes[1].length() - pulley.length?;
                Some((
                    error,
                    [(joint.bodies[0], a), (joint.bodies[1], b.scaled(pulley.ratio)), nothing, nothing],
                    Twist::new(b.linear * pulley.ratio, 0.0),
                ))
            }
            JointKind::Gear(gear) => {
                let ((first, [a, b]), (second, rows)) = (
                    self.coordinate_of(model, gear.joints[0].0.index)?,
                    self.coordinate_of(model, gear.joints[1].0.index)?,
                );
                let [c, d] = rows.each(|(body, row)| (body, row.scaled(gear.ratio)));
                let own = if d.0 == joint.bodies[1] { d.1 } else { c.1 };
                let leverage = if own.linear == Vec2::ZERO { own } else { Twist::new(own.linear, 0.0) };
                Some((first + gear.ratio * second - joint.constant, [a, b, c, d], leverage))
            }
            JointKind::Revolute(_)
            | JointKind::Prismatic(_)
            | JointKind::PinSlot(_)
            | JointKind::Wheel(_)
            | JointKind::Distance(_)
            | JointKind::Weld(_)
            | JointKind::MotorJoint(_)
            | JointKind::Friction(_)
            | JointKind::Drag(_)
            | JointKind::Ignore(_) => None,
        }
    }

    /// How far a pulley's rope is too long, or a gear's sum is off.
    pub fn linkage_error(&self, model: &Model, index: u32) -> Option<f32> {
        self.rows_of(model, index).map(|(error, ..)| error)
    }

    pub(super) fn prepare_linkage(&mut self, model: &Model, batch: usize, index: usize) {
        let mut linkage = self.batches[batch].linkages[index];
        let Some((error, mut rows, leverage)) = self.rows_of(model, linkage.joint) else { return };
        // Two gears are often mounted on one frame.
        for (i, j) in [(0, 2), (0, 3), (1, 2), (1, 3)] {
            if rows[i].0 == rows[j].0 {
                (rows[i].1, rows[j]) = (rows[i].1.plus(rows[j].1), (NONE, Twist::ZERO));
            }
        }
        let joint = &model.joints[linkage.joint];
        (linkage.rope, linkage.strength) =
            (matches!(joint.kind, JointKind::Pulley(_)), Vec2::new(joint.break_force, joint.break_torque));
        linkage.bodies = joint.bodies;
        linkage.terms =
            rows.each(|(body, row)| match model.bodies.status.0.get(body as usize).map(|node| node.state) {
                Some(State::Awake) if self.links.batch_of(body) as usize == batch => {
                    let inverse_masses = model.bodies.inertias[body].inverse_masses();
                    Term {
                        seat: self.links.seats[body],
                        row,
                        answer: Twist::new(row.linear * inverse_masses.x, row.angular * inverse_masses.y),
                    }
                }
                Some(State::Driven) => Term { seat: self.batches[batch].seat_guest(body), row, answer: Twist::ZERO },
                _ => Term::default(),
            });
        linkage.moved = std::array::from_fn(|i| if linkage.terms[i].answer.is_zero() { NOBODY } else { rows[i].0 });
        linkage.mass = linkage.terms.iter().map(|term| term.row.dot(term.answer)).sum::<f32>().inverse();
        self.batches[batch].linkages[index] = Linkage { error, leverage, ..linkage };
    }
}
