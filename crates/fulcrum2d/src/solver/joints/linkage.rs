//! Solving pulleys and gears. Each is one soft row over up to four bodies.
//!
//! ```text
//! pulley   C = |pA − gA| + ratio · |pB − gB| − length ≤ 0     p is an anchor, and g its ground point
//! gear     C = q₁ + ratio · q₂ − constant = 0                 q is a coupled joint's angle or translation
//! ```
//!
//! The graph finds `J` at the start of the step, and `C` then changes by `J` times the displacement.

use glam::Vec2;

use super::freedom::{Gains, SOFTNESS};
use crate::base::each::Each;
use crate::base::thresholds::STRAINED_GAP;
use crate::base::twist::Twist;
use crate::base::wide::Real;
use crate::graph::Linkage;
use crate::solver::{
    CORRECTION, Context, JointRow, Pass, Reports, Response, RowVisitor, Seats, Standing, Strain, Strained,
};

fn push(linkage: &Linkage, seats: Seats<'_>, impulse: f32) {
    for term in linkage.terms.iter().filter(|term| !term.answer.is_zero()) {
        seats.velocities.set(term.seat, seats.velocities.get(term.seat).plus(term.answer.scaled(impulse)));
    }
}

fn speed_and_error(linkage: &Linkage, seats: Standing<'_>) -> (f32, f32) {
    let (mut speed, mut error) = (0.0, linkage.error);
    for term in &linkage.terms {
        let velocity = seats.velocities.get(term.seat);
        speed += term.row.dot(velocity);
        error += term.row.dot(Twist::new(seats.shifts[term.seat as usize].position, velocity.turned()));
    }
    (speed, error)
}

/// Shows its row to a visitor.
pub(super) fn visit_linkage_row(
    linkage: &mut Linkage,
    context: &Context<'_>,
    seats: Standing<'_>,
    visitor: &mut dyn RowVisitor,
) {
    let (terms, closing) =
        (linkage.terms.each(|term| (term.seat, term.row)), speed_and_error(linkage, seats).1 * context.rate);
    let (bias, push) = if linkage.rope && closing < 0.0 { (closing, 0.0) } else { (0.0, CORRECTION * closing) };
    let limits = linkage.rope.then_some([-f32::MAX, 0.0]);
    let joint_row = JointRow { terms: &terms, mass: linkage.mass, bias, push, response: Response::Rigid, limits };
    linkage.total += visitor.visit(&joint_row, &mut linkage.state.impulse.x).unwrap_or(0.0);
}

fn solve(linkage: &mut Linkage, context: &Context<'_>, seats: Seats<'_>, relax: bool) {
    let (speed, error) = speed_and_error(linkage, seats.standing());
    let slack = linkage.rope && error < 0.0;
    let gains =
        if slack { Gains { keep: 1.0, damping: 1.0, stiffness: context.rate } } else { Gains::rigid(context, relax) };
    let old = linkage.state.impulse.x;
    let new = gains.keep * old - linkage.mass * (gains.damping * speed + gains.stiffness * error);
    linkage.state.impulse.x = if !new.is_finite() {
        0.0
    } else if linkage.rope {
        new.capped(0.0)
    } else {
        new
    };
    push(linkage, seats, linkage.state.impulse.x - old);
}

pub fn visit_linkage(linkage: &mut Linkage, context: &Context<'_>, seats: Seats<'_>, pass: Pass) {
    match pass {
        Pass::Prepare => {
            linkage.state.impulse.x *= context.h * std::mem::replace(&mut linkage.state.substep, context.h).inverse();
            linkage.total = 0.0;
            push(linkage, seats, if linkage.lent { 0.0 } else { linkage.state.impulse.x });
        }
        Pass::Realign | Pass::Bounce(_) => {}
        Pass::Solve | Pass::Relax(_) if linkage.lent => {}
        Pass::Solve => solve(linkage, context, seats, false),
        Pass::Relax(_) => {
            solve(linkage, context, seats, true);
            linkage.total += linkage.state.impulse.x;
        }
        Pass::Finish => linkage.state.load = linkage.leverage.scaled(linkage.total / context.dt),
    }
}

/// Reports it if the last step broke it or strained it.
pub fn report_linkage(linkage: &Linkage, context: &Context<'_>, heeded: bool, reports: &mut Reports) {
    let load = linkage.state.load;
    if load.linear.length() > linkage.strength.x || load.angular.abs() > linkage.strength.y {
        reports.broken.push(linkage.joint);
    }
    // A radian of error in a gear counts as a meter.
    let length = if linkage.leverage.linear == Vec2::ZERO { context.settings.unit } else { 1.0 };
    let strain = linkage.total.abs() * linkage.mass.inverse() * length / context.dt;
    if heeded && strain > SOFTNESS.strain_at(STRAINED_GAP * context.settings.slop, context) {
        reports.strains.push(Strain { bodies: linkage.bodies, kind: Strained::Joint });
    }
}
