//! Turning joints into a system's rows, and back.

use glam::Vec2;

use super::newton::Newton;
use super::rows::{Block, Term};
use super::{Incidence, JointRow, Response, RowVisitor, quad_of};
use crate::base::math::NONE;
use crate::graph::JointIndex;
use crate::solver::joints::Loan;
use crate::solver::{Context, Standing};

#[derive(Clone, Debug)]
pub(super) struct HeldJoint {
    pub index: JointIndex,
    pub loan: Loan,
    pub ends: Incidence,
}

/// Sets the rows of one block, lane by lane. The `FIRST` time in a step, it also sets what does not change.
struct BlockWriter<'a, const FIRST: bool> {
    seats: &'a Standing<'a>,
    ends: &'a Incidence,
    block: &'a mut Block,
    terms: &'a mut [Term],
    lane: usize,
    span: f64,
}

impl<const FIRST: bool> RowVisitor for BlockWriter<'_, FIRST> {
    #[inline(always)]
    fn visit(&mut self, joint_row: &JointRow<'_>, impulse: &mut f32) -> Option<f32> {
        let (block, lane) = (&mut *self.block, self.lane % 4);
        self.lane += 1;
        let (mut own, mut bias, mut push) = (self.terms.iter_mut(), joint_row.bias, joint_row.push);
        for (&(seat, gradient), &node) in joint_row.terms.iter().zip(&self.ends.nodes) {
            if node == NONE {
                bias += gradient.dot(self.seats.velocities.get(seat));
            } else if let Some(term) = own.next() {
                term.gradients[lane] = quad_of(gradient);
            }
        }
        if FIRST {
            (block.mass.0[lane], block.impulse.0[lane]) = (joint_row.mass.into(), f64::from(*impulse));
            if let Some([low, high]) = joint_row.limits {
                (block.low.0[lane], block.high.0[lane], block.bounded) = (low.into(), high.into(), true);
            }
        } else {
            *impulse = block.impulse.0[lane] as f32;
        }
        if joint_row.limits.is_some() {
            (block.room.0[lane], block.anchor.0[lane]) = (joint_row.bias.into(), block.impulse.0[lane]);
        }
        match joint_row.response {
            Response::Rigid if FIRST => {
                let turns = joint_row.terms.iter().all(|(_, gradient)| gradient.linear == Vec2::ZERO);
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

/// Sets the rows of joints, which come four to a block. Each joint begins a block.
struct RowWriter<'a, const FIRST: bool> {
    seats: &'a Standing<'a>,
    ends: &'a Incidence,
    newton: &'a mut Newton,
    row: usize,
}

impl<const FIRST: bool> RowWriter<'_, FIRST> {
    /// A writer for the rest of the block that the next row is in.
    #[inline(always)]
    fn block(&mut self) -> BlockWriter<'_, FIRST> {
        let (Newton { blocks, terms, scales, .. }, lane) = (&mut *self.newton, self.row % 4);
        let (block, terms) = if FIRST && lane == 0 {
            let start = terms.len();
            (blocks.push_mut(Block::between(self.ends, terms)), &mut terms[start..])
        } else {
            let block = &mut blocks[self.row / 4];
            let own = block.terms[0] as usize..block.terms[1] as usize;
            (block, &mut terms[own])
        };
        BlockWriter { seats: self.seats, ends: self.ends, block, terms, lane, span: scales.span }
    }
}

impl<const FIRST: bool> RowVisitor for RowWriter<'_, FIRST> {
    #[inline(always)]
    fn visit(&mut self, joint_row: &JointRow<'_>, impulse: &mut f32) -> Option<f32> {
        self.block().visit(joint_row, impulse);
        self.row += 1;
        None
    }
}

/// Brings the rows of some joints up to date with their bodies' poses. The `FIRST` time in a step, it makes them.
#[inline(never)]
pub(super) fn pose<const FIRST: bool>(
    joints: &mut [HeldJoint],
    context: &Context<'_>,
    seats: Standing<'_>,
    newton: &mut Newton,
) {
    let mut row = 0;
    for HeldJoint { loan, ends, .. } in joints {
        let mut writer = RowWriter::<FIRST> { seats: &seats, ends, newton, row };
        row = if let Loan::Pin(pin) = loan {
            // Its rows fit one block, which is then looked up once.
            pin.visit_rows(context, seats, &mut writer.block());
            row + 4
        } else {
            loan.visit_rows(context, seats, writer).row.next_multiple_of(4)
        };
    }
}

struct ImpulseWriter<'a> {
    blocks: &'a [Block],
    row: usize,
    /// The share of a solve's impulse that falls in a substep.
    share: f32,
    counts: bool,
}

impl RowVisitor for ImpulseWriter<'_> {
    #[inline(always)]
    fn visit(&mut self, joint_row: &JointRow<'_>, impulse: &mut f32) -> Option<f32> {
        let (block, lane) = (&self.blocks[self.row / 4], self.row % 4);
        self.row += 1;
        *impulse = block.impulse.0[lane] as f32;
        if joint_row.limits.is_some() {
            *impulse = block.impulse.0[lane].max(block.low.0[lane]).min(block.high.0[lane]) as f32;
        }
        *impulse *= self.share;
        self.counts.then(|| block.total.0[lane] as f32)
    }
}

/// Gives some joints `share` of their rows' impulses and, if it `counts`, their loads.
pub(super) fn settle(
    joints: &mut [HeldJoint],
    context: &Context<'_>,
    seats: Standing<'_>,
    blocks: &[Block],
    share: f32,
    counts: bool,
) {
    let mut writer = ImpulseWriter { blocks, row: 0, share, counts };
    for joint in joints {
        writer.row = writer.row.div_ceil(4) * 4;
        writer = joint.loan.visit_rows(context, seats, writer);
    }
}
