//! Lending a joint to a solver that takes its rows one by one.

use super::linkage::visit_linkage_row;
use super::scalar::{Pin, Prepared};
use crate::base::each::Each;
use crate::base::thresholds::{OPEN_STRIDE, STRIDE_DRIFT, STRIDE_SWING};
use crate::base::wide::{Block, LANES, Real, call};
use crate::graph::{Batch, FreedomImpulses, JointIndex, Linkage};
use crate::model::body::NOBODY;
use crate::model::joint::{Kernel, MOTOR, SPRING};
use crate::solver::{Context, JointRow, RowVisitor, Standing};

/// A copy of a joint that has been prepared for the step.
#[derive(Clone, Debug)]
pub(crate) enum Loan {
    Pin(Pin),
    Lane(Prepared),
    Linkage(Linkage),
}

impl Loan {
    /// Hands a copy of a joint to a function. That is compiled for each kind, and so moves no more than the kind has.
    #[inline(always)]
    pub fn with<T>(batch: &Batch, place: JointIndex, take: impl FnOnce(Self) -> T) -> T {
        match place {
            JointIndex::Lane { set, index } => {
                let (set, lane) = (&batch.joints()[set as usize], index as usize);
                let block = &set.lanes.blocks[lane / LANES];
                match Pin::of(set.kernel, block, lane) {
                    Some(pin) => take(Self::Pin(pin)),
                    None => take(Self::Lane(Prepared::of(set.kernel, block, lane))),
                }
            }
            JointIndex::Linkage(index) => take(Self::Linkage(batch.linkages()[index as usize])),
        }
    }

    /// Gives the joint that it is a copy of its impulses and its load.
    #[inline(always)]
    pub fn give_back(&self, batch: &mut Batch, place: JointIndex) {
        match (place, self) {
            (JointIndex::Lane { set, index }, Self::Pin(pin)) => {
                let state = &mut batch.joint_block_mut(set, index).state;
                state.impulse.set(index as usize, pin.impulse);
                state.load.set(index as usize, pin.load);
            }
            (JointIndex::Lane { set, index }, Self::Lane(joint)) => {
                batch.joint_block_mut(set, index).state.set(index as usize, joint.state)
            }
            (JointIndex::Linkage(index), &Self::Linkage(linkage)) => batch.linkages_mut()[index as usize] = linkage,
            _ => unreachable!("a loan is of its joint's kind"),
        }
    }

    /// Makes its impulses those of substeps that are so many times as long.
    #[inline(always)]
    pub fn scale(&mut self, by: f32) {
        let state = match self {
            Self::Pin(pin) => return pin.impulse *= by,
            Self::Lane(Prepared { state, .. }) | Self::Linkage(Linkage { state, .. }) => state,
        };
        (state.impulse, state.weld_impulse) = (state.impulse * by, state.weld_impulse * by);
        for FreedomImpulses { spring, motor, limit } in [&mut state.turning, &mut state.sliding] {
            (*spring, *motor, *limit) = (*spring * by, *motor * by, *limit * by);
        }
    }

    /// The square of one over the longest time that a solve of it may be for. A spring is followed in every substep,
    /// and so nearly is a joint whose anchors are further apart than `open`.
    #[inline(always)]
    pub fn urgency(&self, context: &Context<'_>, seats: Standing<'_>, open: f32) -> f32 {
        match self {
            Self::Pin(pin) => Self::urgency_of(&pin.whole(), context, seats, open),
            Self::Lane(joint) => Self::urgency_of(joint, context, seats, open),
            Self::Linkage(_) => 0.0,
        }
    }

    #[inline(always)]
    fn urgency_of(joint: &Prepared, context: &Context<'_>, seats: Standing<'_>, open: f32) -> f32 {
        if joint.freedoms.iter().flatten().any(|freedom| freedom.features & SPRING != 0) {
            return f32::MAX;
        }
        // An anchor that swerves at `a` is off its tangent by `a t² / 2`.
        let ([a, b], [p, q], slop) =
            (joint.seats.each(|seat| seats.velocities.get(seat)), joint.arms, context.settings.slop);
        let (apart, slip) = (joint.between + q - p, || b.at(q) - a.at(p));
        // A motor may bring a body to its speed within the step, so the faster of the two counts.
        let ([turn_a, turn_b], spin) = (joint.inverse_masses.each(|inverse| inverse.y), b.angular - a.angular);
        let impulse = joint.freedoms[0].filter(|freedom| freedom.features & MOTOR != 0).map_or(0.0, |motor| {
            let most = motor.max_effort * context.dt;
            ((motor.speed - spin) * (turn_a + turn_b).inverse()).at_most(most).at_least(-most)
        });
        let squared = |now: f32, change: f32| (now * now).at_least((now + change) * (now + change));
        let mut swerve =
            squared(a.angular, -impulse * turn_a) * p.length() + squared(b.angular, impulse * turn_b) * q.length();
        match joint.kernel {
            Kernel::Hinge | Kernel::Weld if apart.length_squared() > open * open => {
                swerve = swerve.at_least(2.0 * STRIDE_DRIFT * slop / (OPEN_STRIDE * OPEN_STRIDE));
            }
            Kernel::Hinge | Kernel::Weld | Kernel::Servo => {}
            Kernel::Distance => swerve += slip().length_squared() / apart.length().at_least(slop),
            Kernel::Slider | Kernel::Slot => {
                swerve += a.angular.abs() * (2.0 * slip().length() + a.angular.abs() * apart.length());
            }
        }
        // A link that is pulled at `a` along a length `r` swings sideways at `√(a / r)`.
        let (pull, reach) = (joint.state.impulse.length_squared(), p.length_squared().at_most(q.length_squared()));
        let swing = (pull * reach.inverse()).sqrt()
            * joint.inverse_masses[0].x.at_most(joint.inverse_masses[1].x)
            * context.rate;
        (swerve / (2.0 * STRIDE_DRIFT * slop)).at_least(swing / STRIDE_SWING)
    }

    /// Shows the joint's rows to a visitor, always in one order, and returns that. A pin's visitor is never borrowed by
    /// another function, and so stays in registers.
    #[inline(always)]
    pub fn visit_rows<V: RowVisitor>(&mut self, context: &Context<'_>, seats: Standing<'_>, mut visitor: V) -> V {
        match self {
            Self::Pin(pin) => {
                pin.visit_rows(context, seats, &mut visitor);
                visitor
            }
            Self::Lane(joint) => call(move || {
                joint.visit_rows(context, seats, &mut visitor);
                visitor
            }),
            Self::Linkage(linkage) => call(move || {
                visit_linkage_row(linkage, context, seats, &mut visitor);
                visitor
            }),
        }
    }
}

/// Shows rows to a function, which cannot change their impulses.
struct Striker<'a>(&'a mut dyn FnMut(&JointRow<'_>, f32) -> f32);

impl RowVisitor for Striker<'_> {
    fn visit(&mut self, joint_row: &JointRow<'_>, impulse: &mut f32) -> Option<f32> {
        Some(self.0(joint_row, *impulse))
    }
}

/// The bodies that a joint moves, in the order of its rows' terms. The rest are [`NOBODY`].
#[inline]
pub(crate) fn bodies_of(batch: &Batch, place: JointIndex) -> [u32; 4] {
    match place {
        JointIndex::Lane { set, index } => {
            let [a, b] = batch.joints()[set as usize].lanes.blocks[index as usize / LANES].bodies().get(index as usize);
            [a, b, NOBODY, NOBODY]
        }
        JointIndex::Linkage(index) => batch.linkages()[index as usize].moved,
    }
}

/// Says whether the passes are to leave a joint alone.
#[inline]
pub(crate) fn set_lent(batch: &mut Batch, place: JointIndex, lent: bool) {
    match place {
        JointIndex::Lane { set, index } => {
            let (lanes, bit) = (&mut batch.joint_block_mut(set, index).flags[0], 1 << (index as usize % LANES));
            *lanes = if lent { *lanes | bit } else { *lanes & !bit };
        }
        JointIndex::Linkage(index) => batch.linkages_mut()[index as usize].lent = lent,
    }
}

/// Shows a joint's rows and their impulses to a function, for the impulses of an instant. Those that it returns count
/// toward the joint's load, and are not kept.
pub(crate) fn strike_joint(
    batch: &mut Batch,
    context: &Context<'_>,
    seats: Standing<'_>,
    place: JointIndex,
    strike: &mut dyn FnMut(&JointRow<'_>, f32) -> f32,
) {
    let mut loan = Loan::with(batch, place, |loan| loan);
    loan.visit_rows(context, seats, Striker(strike));
    loan.give_back(batch, place);
}
