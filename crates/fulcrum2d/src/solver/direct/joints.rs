//! Turning joints into a system's rows, and back.

use glam::Vec2;

use super::newton::Newton;
use super::rows::{Block, Term};
use super::{Ends, Law, Response, Visitor, quad_of};
use crate::base::math::NONE;
use crate::graph::JointPlace;
use crate::solver::joints::Loan;
use crate::solver::{Context, Seats};

#[derive(Clone, Debug)]
pub(super) struct HeldJoint {
    pub place: JointPlace,
    pub loan: Loan,
    pub ends: Ends,
}

/// Sets the rows of joints, which come four to a block. Each joint begins a block.
struct Poser<'a, const FIRST: bool> {
    seats: Seats<'a>,
    blocks: &'a mut Vec<Block>,
    terms: &'a mut Vec<Term>,
    ends: Ends,
    row: usize,
    span: f64,
}

impl<const FIRST: bool> Visitor for Poser<'_, FIRST> {
    #[inline(always)]
    fn visit(&mut self, law: &Law<'_>, impulse: &mut f32) -> Option<f32> {
        let (index, lane) = (self.row / 4, self.row % 4);
        self.row += 1;
        if FIRST && lane == 0 {
            self.blocks.push(Block::between(&self.ends, self.terms));
        }
        let block = &mut self.blocks[index];
        let (mut own, mut bias, mut push) = (block.terms[0] as usize, law.bias, law.push);
        for (&(seat, gradient), &place) in law.terms.iter().zip(&self.ends.places) {
            if place == NONE {
                bias += gradient.dot(self.seats.velocities.get(seat));
            } else {
                self.terms[own].gradients[lane] = quad_of(gradient);
                own += 1;
            }
        }
        if FIRST {
            (block.mass.0[lane], block.impulse.0[lane]) = (law.mass.into(), f64::from(*impulse));
            if let Some([low, high]) = law.limits {
                (block.low.0[lane], block.high.0[lane], block.bounded) = (low.into(), high.into(), true);
            }
        } else {
            *impulse = block.impulse.0[lane] as f32;
        }
        if law.limits.is_some() {
            (block.room.0[lane], block.anchor.0[lane]) = (law.bias.into(), block.impulse.0[lane]);
        }
        match law.response {
            Response::Rigid if FIRST => {
                let turns = law.terms.iter().all(|(_, gradient)| gradient.linear == Vec2::ZERO);
                block.scale.0[lane] = if turns { self.span } else { 1.0 };
            }
            Response::Rigid => {}
            Response::Brace(weight) => block.weight.0[lane] = weight.into(),
            Response::Spring(weight) => {
                // A relax leaves it pulling as it did.
                let last = (block.bias.0[lane] + block.push.0[lane]) as f32;
                (bias, push, block.weight.0[lane]) = (last, bias + push - last, weight.into());
            }
        }
        (block.bias.0[lane], block.push.0[lane]) = (bias.into(), push.into());
        None
    }
}

/// Brings the rows of some joints up to date with their bodies' poses. The `FIRST` time in a step, it makes them.
#[inline(never)]
pub(super) fn pose<const FIRST: bool>(
    joints: &mut [HeldJoint],
    context: &Context<'_>,
    seats: Seats<'_>,
    newton: &mut Newton,
) {
    let (Newton { blocks, terms, gauge, .. }, mut row) = (newton, 0usize);
    for HeldJoint { loan, ends, .. } in joints {
        let mut poser =
            Poser::<FIRST> { seats, blocks, terms, ends: *ends, row: row.div_ceil(4) * 4, span: gauge.span };
        loan.laws(context, seats, &mut poser);
        row = poser.row;
    }
}

struct Settler<'a> {
    blocks: &'a [Block],
    row: usize,
    /// The share of a solve's impulse that falls in a substep.
    share: f32,
    counts: bool,
}

impl Visitor for Settler<'_> {
    #[inline(always)]
    fn visit(&mut self, law: &Law<'_>, impulse: &mut f32) -> Option<f32> {
        let (block, lane) = (&self.blocks[self.row / 4], self.row % 4);
        self.row += 1;
        *impulse = block.impulse.0[lane] as f32;
        if law.limits.is_some() {
            *impulse = block.impulse.0[lane].clamp(block.low.0[lane], block.high.0[lane]) as f32;
        }
        *impulse *= self.share;
        self.counts.then(|| block.total.0[lane] as f32)
    }
}

/// Gives some joints `share` of their rows' impulses and, if it `counts`, their loads.
pub(super) fn settle(
    joints: &mut [HeldJoint],
    context: &Context<'_>,
    seats: Seats<'_>,
    blocks: &[Block],
    share: f32,
    counts: bool,
) {
    let mut settler = Settler { blocks, row: 0, share, counts };
    for joint in joints {
        settler.row = settler.row.div_ceil(4) * 4;
        joint.loan.laws(context, seats, &mut settler);
    }
}
