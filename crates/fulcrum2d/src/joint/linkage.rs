//! Pulleys and gears: one row over up to four bodies.

use super::freedom::{Gains, SOFTNESS, STRAINED};
use super::lane::Memory;
use crate::body::{NOBODY, State};
use crate::math::{NONE, Twist};
use crate::snapshot::stored;
use crate::solver::{CORRECTION, Context, Law, Pass, Reports, Response, Seats, Strain, Strained, Visitor};
use crate::wide::Real;
use crate::{Error, Gear, Joint, JointKind, Result, Vec2, World};

/// One body's share of the row.
#[derive(Clone, Copy, Debug, Default)]
struct Term {
    seat: u32,
    /// How the body's motion adds to the error.
    row: Twist,
    /// What a unit impulse along the row does to its velocity.
    answer: Twist,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Linkage {
    pub joint: u32,
    /// The impulse is `impulse.x`.
    pub(super) memory: Memory,
    /// The body of each term, if it yields.
    pub(super) moved: [u32; 4],
    /// Whether it is lent to the direct solve.
    pub(super) lent: bool,
    bodies: [u32; 2],
    terms: [Term; 4],
    mass: f32,
    /// At the start of the step.
    error: f32,
    /// It only pulls.
    rope: bool,
    /// The force and torque on the second body per unit of the row's.
    leverage: Twist,
    strength: Vec2,
    total: f32,
}

stored!(Linkage { joint, memory } scratch { moved, lent, bodies, terms, mass, error, rope, leverage, strength, total });

impl Linkage {
    pub(super) fn new(joint: u32, memory: Memory) -> Self {
        Self { joint, memory, ..Self::default() }
    }

    fn push(&self, seats: Seats<'_>, impulse: f32) {
        for term in self.terms.iter().filter(|term| !term.answer.is_zero()) {
            seats.velocities.set(term.seat, seats.velocities.get(term.seat).plus(term.answer.scaled(impulse)));
        }
    }

    fn speed_and_error(&self, seats: Seats<'_>) -> (f32, f32) {
        let (mut speed, mut error) = (0.0, self.error);
        for term in &self.terms {
            let velocity = seats.velocities.get(term.seat);
            speed += term.row.dot(velocity);
            error += term.row.dot(Twist::new(seats.shifts[term.seat as usize].position, velocity.extra));
        }
        (speed, error)
    }

    /// Shows its row to a visitor.
    pub(super) fn laws(&mut self, context: &Context<'_>, seats: Seats<'_>, visitor: &mut dyn Visitor) {
        let (terms, closing) =
            (self.terms.map(|term| (term.seat, term.row)), self.speed_and_error(seats).1 * context.rate);
        let (bias, push) = if self.rope && closing < 0.0 { (closing, 0.0) } else { (0.0, CORRECTION * closing) };
        let limits = self.rope.then_some([-f32::MAX, 0.0]);
        let law = Law { terms: &terms, mass: self.mass, bias, push, response: Response::Rigid, limits };
        self.total += visitor.visit(&law, &mut self.memory.impulse.x).unwrap_or(0.0);
    }

    fn solve(&mut self, context: &Context<'_>, seats: Seats<'_>, relax: bool) {
        let (speed, error) = self.speed_and_error(seats);
        let slack = self.rope && error < 0.0;
        let gains = if slack {
            Gains { keep: 1.0, damping: 1.0, stiffness: context.rate }
        } else {
            Gains::rigid(context, relax)
        };
        let old = self.memory.impulse.x;
        let new = gains.keep * old - self.mass * (gains.damping * speed + gains.stiffness * error);
        self.memory.impulse.x = if !new.is_finite() {
            0.0
        } else if self.rope {
            new.capped(0.0)
        } else {
            new
        };
        self.push(seats, self.memory.impulse.x - old);
    }

    pub fn visit(&mut self, context: &Context<'_>, seats: Seats<'_>, pass: Pass) {
        match pass {
            Pass::Prepare => {
                self.memory.impulse.x *= context.h * std::mem::replace(&mut self.memory.substep, context.h).inverse();
                self.total = 0.0;
                self.push(seats, if self.lent { 0.0 } else { self.memory.impulse.x });
            }
            Pass::Realign | Pass::Bounce(_) => {}
            Pass::Solve | Pass::Relax(_) if self.lent => {}
            Pass::Solve => self.solve(context, seats, false),
            Pass::Relax(_) => {
                self.solve(context, seats, true);
                self.total += self.memory.impulse.x;
            }
            Pass::Finish => self.memory.load = self.leverage.scaled(self.total / context.dt),
        }
    }

    /// Reports it if the last step broke it or strained it.
    pub fn report(&self, context: &Context<'_>, heeded: bool, reports: &mut Reports) {
        let load = self.memory.load;
        if load.linear.length() > self.strength.x || load.angular.abs() > self.strength.y {
            reports.broken.push(self.joint);
        }
        // A radian of error in a gear counts as a meter.
        let length = if self.leverage.linear == Vec2::ZERO { context.settings.unit } else { 1.0 };
        let strain = self.total.abs() * self.mass.inverse() * length / context.dt;
        if heeded && strain > SOFTNESS.strain_at(STRAINED * context.settings.slop, context) {
            reports.strains.push(Strain { bodies: self.bodies, kind: Strained::Joint });
        }
    }
}

/// A quantity, and how each of two bodies' motion changes it.
type Coordinate = (f32, [BodyRow; 2]);
type BodyRow = (u32, Twist);

impl World {
    /// The angle or distance of a joint that a gear couples.
    fn coordinate_of(&self, index: u32) -> Option<Coordinate> {
        let (joint, bodies) = (Joint { world: self, index }, self.joints[index].bodies);
        let (value, rows) = match joint.kind() {
            JointKind::Revolute(_) => (joint.angle(), [Twist::new(Vec2::ZERO, 1.0); 2]),
            JointKind::Prismatic(_) => {
                (joint.translation(), bodies.map(|body| self.row_at(body, joint.anchors()[1], joint.axis())))
            }
            _ => return None,
        };
        Some((value, [(bodies[0], rows[0].scaled(-1.0)), (bodies[1], rows[1])]))
    }

    fn row_at(&self, body: u32, point: Vec2, direction: Vec2) -> Twist {
        Twist::new(direction, (point - self.bodies.poses[body].position).perp_dot(direction))
    }

    /// The bodies of the joints that a gear couples; none for another kind.
    pub(crate) fn geared_bodies(&self, joint: u32) -> impl Iterator<Item = u32> + '_ {
        let coupled = if let JointKind::Gear(gear) = self.joints[joint].kind { Some(gear.joints) } else { None };
        coupled.into_iter().flatten().flat_map(|joint| self.joints[joint.0.index].bodies)
    }

    /// Checks what a gear couples, and returns the sum that it is to keep.
    pub(crate) fn checked_gear_sum(&self, gear: &Gear, bodies: [u32; 2]) -> Result<f32> {
        let value = |i: usize| {
            let joint = self.resolve_joint(gear.joints[i])?;
            if !self.joints[joint].bodies.contains(&bodies[i]) {
                return Err(Error::Unsupported("each body of a gear must be a body of the joint that it couples"));
            }
            Ok(self
                .coordinate_of(joint)
                .ok_or(Error::Unsupported("a gear couples only revolute and prismatic joints"))?
                .0)
        };
        Ok(value(0)? + gear.ratio * value(1)?)
    }

    /// A linkage's error, its rows, and the force and torque that a unit of it puts on the second body.
    fn rows_of(&self, index: u32) -> Option<(f32, [BodyRow; 4], Twist)> {
        let joint = &self.joints[index];
        match joint.kind {
            JointKind::Pulley(pulley) => {
                let (anchors, nothing) = (Joint { world: self, index }.anchors(), (NONE, Twist::ZERO));
                let ropes = [0, 1].map(|i| anchors[i] - pulley.grounds[i]);
                let [a, b] = [0, 1].map(|i| self.row_at(joint.bodies[i], anchors[i], ropes[i].normalize_or_zero()));
                let error = ropes[0].length() + pulley.ratio * ropes[1].length() - pulley.length?;
                Some((
                    error,
                    [(joint.bodies[0], a), (joint.bodies[1], b.scaled(pulley.ratio)), nothing, nothing],
                    Twist::new(b.linear * pulley.ratio, 0.0),
                ))
            }
            JointKind::Gear(gear) => {
                let ((first, [a, b]), (second, rows)) =
                    (self.coordinate_of(gear.joints[0].0.index)?, self.coordinate_of(gear.joints[1].0.index)?);
                let [c, d] = rows.map(|(body, row)| (body, row.scaled(gear.ratio)));
                let own = if d.0 == joint.bodies[1] { d.1 } else { c.1 };
                let leverage = if own.linear == Vec2::ZERO { own } else { Twist::new(own.linear, 0.0) };
                Some((first + gear.ratio * second - joint.constant, [a, b, c, d], leverage))
            }
            _ => None,
        }
    }

    pub(super) fn prepare_linkage(&mut self, batch: usize, index: usize) {
        let mut linkage = self.islands.batches[batch].linkages[index];
        let Some((error, mut rows, leverage)) = self.rows_of(linkage.joint) else { return };
        // Two gears are often mounted on one frame.
        for (i, j) in [(0, 2), (0, 3), (1, 2), (1, 3)] {
            if rows[i].0 == rows[j].0 {
                (rows[i].1, rows[j]) = (rows[i].1.plus(rows[j].1), (NONE, Twist::ZERO));
            }
        }
        let joint = &self.joints[linkage.joint];
        (linkage.rope, linkage.strength) =
            (matches!(joint.kind, JointKind::Pulley(_)), Vec2::new(joint.break_force, joint.break_torque));
        linkage.bodies = joint.bodies;
        linkage.terms = rows.map(|(body, row)| match self.bodies.nodes.0.get(body as usize).map(|node| node.state) {
            Some(State::Awake) if self.batch_of(body) as usize == batch => {
                let yields = self.bodies.inertias[body].yields();
                Term {
                    seat: self.bodies.seats[body],
                    row,
                    answer: Twist::new(row.linear * yields.x, row.angular * yields.y),
                }
            }
            Some(State::Driven) => {
                Term { seat: self.islands.batches[batch].seat_guest(body), row, answer: Twist::ZERO }
            }
            _ => Term::default(),
        });
        linkage.moved = std::array::from_fn(|i| if linkage.terms[i].answer.is_zero() { NOBODY } else { rows[i].0 });
        linkage.mass = linkage.terms.iter().map(|term| term.row.dot(term.answer)).sum::<f32>().inverse();
        self.islands.batches[batch].linkages[index] = Linkage { error, leverage, ..linkage };
    }
}
