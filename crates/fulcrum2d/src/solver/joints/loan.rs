//! Lending a joint to a solver that takes its rows one by one.

use super::laws::Prepared;
use super::linkage::linkage_laws;
use crate::base::wide::{Block, LANES, Real};
use crate::graph::{Batch, Efforts, JointPlace, Linkage};
use crate::model::body::NOBODY;
use crate::model::joint::{Kernel, SPRING};
use crate::solver::{Context, Law, Seats, Visitor};

/// How far an anchor may stray from its tangent in one solve, in slops.
const DRIFT: f32 = 0.5;
/// A joint that is open by more than this many slops is solved at least once in so many seconds.
const OPEN: f32 = 0.6;
const WHILE_OPEN: f32 = 0.01;
/// The square of the angle through which a taut link may swing in one solve, were it not braced.
const TAUT: f32 = 30.0;

/// A copy of a joint that has been prepared for the step.
#[derive(Clone, Debug)]
pub(crate) enum Loan {
    Lane(Prepared),
    Linkage(Linkage),
}

impl Loan {
    #[inline(always)]
    pub fn of(batch: &Batch, place: JointPlace) -> Self {
        match place {
            JointPlace::Lane { set, index } => {
                let set = &batch.joints()[set as usize];
                Self::Lane(Prepared::of(set.kernel, &set.lanes.blocks[index as usize / LANES], index as usize))
            }
            JointPlace::Linkage(index) => Self::Linkage(batch.linkages()[index as usize]),
        }
    }

    /// Gives the joint that it is a copy of its impulses and its load.
    pub fn give_back(&self, batch: &mut Batch, place: JointPlace) {
        match (place, self) {
            (JointPlace::Lane { set, index }, Self::Lane(joint)) => {
                batch.joint_block_mut(set, index).memory.set(index as usize, joint.memory)
            }
            (JointPlace::Linkage(index), &Self::Linkage(linkage)) => batch.linkages_mut()[index as usize] = linkage,
            _ => unreachable!("a loan is of its joint's kind"),
        }
    }

    /// Makes its impulses those of substeps that are so many times as long.
    pub fn scale(&mut self, by: f32) {
        let (Self::Lane(Prepared { memory, .. }) | Self::Linkage(Linkage { memory, .. })) = self;
        (memory.impulse, memory.weld_impulse) = (memory.impulse * by, memory.weld_impulse * by);
        for Efforts { spring, motor, limit } in [&mut memory.turning, &mut memory.sliding] {
            (*spring, *motor, *limit) = (*spring * by, *motor * by, *limit * by);
        }
    }

    /// The square of one over the longest time that a solve of it may be for. A spring is followed in every substep.
    pub fn urgency(&self, context: &Context<'_>, seats: Seats<'_>) -> f32 {
        let Self::Lane(joint) = self else { return 0.0 };
        if joint.freedoms.iter().flatten().any(|freedom| freedom.features & SPRING != 0) {
            return f32::MAX;
        }
        // An anchor that swerves at `a` is off its tangent by `a t² / 2`.
        let ([a, b], [p, q], slop) =
            (joint.seats.map(|seat| seats.velocities.get(seat)), joint.arms, context.settings.slop);
        let (apart, slip) = (joint.between + q - p, || b.at(q) - a.at(p));
        let mut swerve = a.angular * a.angular * p.length() + b.angular * b.angular * q.length();
        match joint.kernel {
            Kernel::Hinge | Kernel::Weld if apart.length_squared() > OPEN * OPEN * slop * slop => {
                swerve = swerve.at_least(2.0 * DRIFT * slop / (WHILE_OPEN * WHILE_OPEN));
            }
            Kernel::Hinge | Kernel::Weld | Kernel::Servo => {}
            Kernel::Tether => swerve += slip().length_squared() / apart.length().at_least(slop),
            Kernel::Slider | Kernel::Slot => {
                swerve += a.angular.abs() * (2.0 * slip().length() + a.angular.abs() * apart.length());
            }
        }
        // A link that is pulled at `a` along a length `r` swings sideways at `√(a / r)`.
        let (pull, reach) = (joint.memory.impulse.length_squared(), p.length_squared().at_most(q.length_squared()));
        let swing = (pull * reach.inverse()).sqrt() * joint.yields[0].x.at_most(joint.yields[1].x) * context.rate;
        (swerve / (2.0 * DRIFT * slop)).at_least(swing / TAUT)
    }

    /// Shows the joint's rows to a visitor, always in one order.
    #[inline(always)]
    pub fn laws(&mut self, context: &Context<'_>, seats: Seats<'_>, visitor: &mut impl Visitor) {
        match self {
            Self::Lane(joint) => joint.laws(context, seats, visitor),
            Self::Linkage(linkage) => linkage_laws(linkage, context, seats, visitor),
        }
    }
}

/// Shows rows to a function, which cannot change their impulses.
struct Striker<'a>(&'a mut dyn FnMut(&Law<'_>, f32) -> f32);

impl Visitor for Striker<'_> {
    fn visit(&mut self, law: &Law<'_>, impulse: &mut f32) -> Option<f32> {
        Some(self.0(law, *impulse))
    }
}

/// The bodies that a joint moves, in the order of its rows' terms. The rest are [`NOBODY`].
pub(crate) fn bodies_of(batch: &Batch, place: JointPlace) -> [u32; 4] {
    match place {
        JointPlace::Lane { set, index } => {
            let [a, b] = batch.joints()[set as usize].lanes.blocks[index as usize / LANES].bodies().get(index as usize);
            [a, b, NOBODY, NOBODY]
        }
        JointPlace::Linkage(index) => batch.linkages()[index as usize].moved,
    }
}

/// Says whether the passes are to leave a joint alone.
pub(crate) fn set_lent(batch: &mut Batch, place: JointPlace, lent: bool) {
    match place {
        JointPlace::Lane { set, index } => {
            let (lanes, bit) = (&mut batch.joint_block_mut(set, index).lent[0], 1 << (index as usize % LANES));
            *lanes = if lent { *lanes | bit } else { *lanes & !bit };
        }
        JointPlace::Linkage(index) => batch.linkages_mut()[index as usize].lent = lent,
    }
}

/// Shows a joint's rows and their impulses to a function, for the impulses of an instant. Those that it returns count
/// toward the joint's load, and are not kept.
pub(crate) fn strike_joint(
    batch: &mut Batch,
    context: &Context<'_>,
    seats: Seats<'_>,
    place: JointPlace,
    strike: &mut dyn FnMut(&Law<'_>, f32) -> f32,
) {
    let mut loan = Loan::of(batch, place);
    loan.laws(context, seats, &mut Striker(strike));
    loan.give_back(batch, place);
}
