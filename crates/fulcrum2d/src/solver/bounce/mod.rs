//! Bounces, which are resolved at the start of the substep that they fall in.
//!
//! A bounce is an instant, and its impulse must not be repeated as the passes' impulses are. So it has a solve of
//! its own, on the velocities that bodies *coast* into the substep with. A bounce at the time `t` of a substep
//! of length `h` changes a velocity by `Δ`, and so the substep's displacement by `Δ (h − t)`. The passes get
//! that as a mean velocity: `Δ (1 − t/h)` is given at once, and the *late* part, `Δ t/h`, after the move. They
//! then keep every other constraint, so whatever a bounce leaves undone is merely inelastic.
//!
//! Bounces in company go to [`group`] first, as far as their island's budget goes. All that are still
//! due then are resolved in [`lanes`], each by itself.

mod group;
mod lanes;
mod poisson;

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use glam::Vec2;
pub(super) use group::Groups;
pub(super) use lanes::visit;
pub(crate) use poisson::{Delassus, Impulses};

use super::Context;
use super::report::Strike;
use crate::base::twist::Twist;
use crate::base::wide::{Block, Field, LANES, Real};
use crate::graph::WatchBlock;

/// What the threads of a batch share about its bounces.
#[derive(Default)]
pub(crate) struct Bounces {
    /// Whether any contact may bounce in the coming substep.
    pub(super) due: AtomicBool,
    /// By block, the lanes that may. Few have any, so these are not with the rows.
    pub(super) lanes: Vec<AtomicU8>,
    pub(super) strikes: Mutex<Vec<Strike>>,
    /// By seat, what areas add to the acceleration of gravity. It is empty unless the batch is in any.
    pub(super) lifts: Vec<Twist>,
}

impl Bounces {
    /// How much more of that the second body of each contact has than the first.
    #[inline(never)]
    fn lifts_between(&self, context: &Context<'_>, watch: &WatchBlock) -> <Vec2 as Field>::Block {
        let (mut lifts, of) = (<Vec2 as Field>::Block::default(), |body: u32| self.lift_of(context, body));
        (0..LANES).for_each(|lane| lifts.set(lane, of(watch.bodies[1][lane]) - of(watch.bodies[0][lane])));
        lifts
    }

    fn lift_of(&self, context: &Context<'_>, body: u32) -> Vec2 {
        self.lifts[context.links.seats()[body] as usize].linear
    }

    #[inline(always)]
    pub(super) fn foresee(&self, block: u32, lanes: u8) {
        self.lanes[block as usize].store(lanes, Relaxed);
        if !self.due.load(Relaxed) && lanes != 0 {
            self.due.store(true, Relaxed);
        }
    }

    /// The blocks that have lanes which are due, of so many from the `first`, each with its number among those.
    #[inline(always)]
    fn due_among(&self, first: usize, count: usize) -> impl Iterator<Item = (usize, u8)> + '_ {
        self.lanes[first..][..count]
            .iter()
            .map(|lanes| lanes.load(Relaxed))
            .enumerate()
            .filter(|&(_, lanes)| lanes != 0)
    }
}

/// The most by which gravity changes a speed in a substep.
#[inline(always)]
pub(super) fn gravity_step(context: &Context<'_>) -> f32 {
    context.settings.gravity.abs().element_sum() * context.h
}

/// The slowest approach that bounces. One that gravity gives in a substep or two is rest.
#[inline(always)]
pub(super) fn threshold<R: Real>(context: &Context<'_>, bounce_speed: R) -> R {
    bounce_speed.floored((2.0 * gravity_step(context)).at_least(1e-4 * context.settings.unit))
}

/// The approach that a relax allows a point. One that is bouncy, open and idle is not slowed for the substep to come,
/// since it will bounce then.
#[inline(always)]
pub(super) fn unhindered<R: Real>(allowed: R, event_speed: R, impulse: R) -> R {
    let idle = allowed.over(0.0) & event_speed.under(f32::MAX) & !impulse.over(0.0);
    crate::base::wide::pick(idle, allowed.constant(crate::base::error::LARGEST), allowed)
}

/// The slowest bounce that later stages need to know of: as a hit, or as a bend in the path that sensors judge.
fn noted_speed(context: &Context<'_>) -> f32 {
    context.settings.hit_speed.at_most(context.settings.margin / context.dt)
}

/// A point of contact within a substep.
///
/// A coasting velocity is that of the middle of the last substep. With an acceleration `fall` along the normal,
/// the point moves at `speed + fall · h` in this one, and truly has `speed + fall (t + h/2)` at the time `t`.
#[derive(Clone, Copy)]
struct Approach<R> {
    /// At the start of the substep, had it always moved as it does now.
    gap: R,
    /// How fast it opens.
    speed: R,
    fall: R,
}

impl<R: Real> Approach<R> {
    #[inline(always)]
    fn gap_at(self, time: R, h: f32) -> R {
        self.gap + (self.speed + self.fall * h) * time
    }

    /// What its true speed at some time has over its coasting speed.
    #[inline(always)]
    fn gained(self, time: R, h: f32) -> R {
        self.fall * (time + 0.5 * h)
    }

    /// When it strikes, from `now` on. That is `h` or more if it does not in this substep.
    #[inline(always)]
    fn arrival(self, threshold: R, now: R, h: f32) -> R {
        let closing = -(self.speed + self.fall * h);
        let time = (self.gap / closing.floored(crate::base::math::TINY)).at_least(now);
        crate::base::wide::pick((-self.speed).above(threshold), time, now.constant(h))
    }
}
