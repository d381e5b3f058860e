//! One direction in which a joint can move, with its spring, motor and limits.
//!
//! With `x` the position along it, `ẋ` its speed after the solve and `m` its effective mass, the three rows are:
//!
//! ```text
//! spring   λ = −m h (ω² (x − rest + θ h ẋ) + 2ζω ẋ),   θ = min((hω)², 1)
//! motor    ẋ = speed − response · (x − rest),           as far as |λ| ≤ h · max_effort allows
//! limits   0 ≤ λ  ⊥  ẋ + (x − lower)/h ≥ 0,             and its mirror image; soft once past the limit
//! ```

use std::f32::consts::TAU;

use crate::base::wide::{Real, Simd, Vector, Wide, WideVec, pick, splat};
use crate::graph::FreedomImpulsesBlock;
use crate::model::joint::{FreedomBlock, LIMITS, MOTOR, SPRING};
use crate::solver::{BodyPair, Context, Softness};

/// That is `hω` = 2 and `ζ` = 4, or 76 Hz in substeps of 1/240 s.
pub(super) const SOFTNESS: Softness = Softness { correction: 0.2, yielding: 0.05 };

/// A direction of relative motion: along `axis` with these levers, or with no axis, turning.
#[derive(Clone, Copy)]
pub(super) struct Row<S: Simd> {
    pub axis: Option<WideVec<S>>,
    pub levers: [Wide<S>; 2],
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn turning(simd: S) -> Self {
        Self { axis: None, levers: [splat(simd, 1.0); 2] }
    }

    #[inline(always)]
    pub fn along(axis: WideVec<S>, arms: [WideVec<S>; 2]) -> Self {
        Self { axis: Some(axis), levers: [arms[0].perp_dot(axis), arms[1].perp_dot(axis)] }
    }

    #[inline(always)]
    pub fn speed(&self, ends: &BodyPair<Wide<S>>) -> Wide<S> {
        let [a, b] = ends.velocities;
        let turning = self.levers[1] * b.angular - self.levers[0] * a.angular;
        if let Some(axis) = self.axis { turning + axis.dot(b.linear - a.linear) } else { turning }
    }

    /// The speed that a unit impulse gives it.
    #[inline(always)]
    pub fn response(&self, ends: &BodyPair<Wide<S>>) -> Wide<S> {
        let turning = self.levers[0] * self.levers[0] * ends.inverse_masses[0].y
            + self.levers[1] * self.levers[1] * ends.inverse_masses[1].y;
        if self.axis.is_some() { turning + ends.inverse_masses[0].x + ends.inverse_masses[1].x } else { turning }
    }

    #[inline(always)]
    pub fn push(&self, ends: &mut BodyPair<Wide<S>>, impulse: Wide<S>) {
        let moments = [self.levers[0] * impulse, self.levers[1] * impulse];
        if let Some(axis) = self.axis { ends.push(axis * impulse, moments) } else { ends.twist(moments) }
    }
}

/// How a pass turns a row's speed and error into its new impulse:
/// `keep · old − mass · (damping · speed + stiffness · error)`.
///
/// The speed after the solve is `speed + (new − old) / mass`. Putting that into the law of [`Softness`] gives
/// `keep = damping = 1 / (1 + γ)` and `stiffness = β / (h (1 + γ))`.
#[derive(Clone, Copy)]
pub(super) struct Gains<R> {
    pub keep: R,
    pub damping: R,
    pub stiffness: R,
}

impl Gains<f32> {
    /// For what is meant to be rigid. A relax leaves errors alone, and is exact.
    #[inline(always)]
    pub fn rigid(context: &Context<'_>, relax: bool) -> Self {
        let scale = if relax { 1.0 } else { 1.0 / (1.0 + SOFTNESS.yielding) };
        Self {
            keep: scale,
            damping: scale,
            stiffness: if relax { 0.0 } else { scale * SOFTNESS.correction * context.rate },
        }
    }
}

/// A spring's impulse per unit of mass: for each unit of offset, and for each unit of speed.
///
/// Its force is taken at a point between the start of the substep, which keeps a slow spring ringing
/// as it should, and the end, which keeps a stiff one stable.
#[inline(always)]
pub(super) fn spring_terms<R: Real>(hertz: R, damping_ratio: R, context: &Context<'_>) -> (R, R) {
    let phase = hertz * (TAU * context.h);
    let square = phase * phase;
    (square * context.rate, square * square.capped(1.0) + damping_ratio * phase * 2.0)
}

/// A motor's aim, held to what the limits allow, given the room below and above and the share of an excess that they
/// correct. A motor that strained against a stop would need the stop's whole impulse, of which softness lets some go.
#[inline(always)]
pub(super) fn short_of_limits<R: Real>(aim: R, [below, above]: [R; 2], context: &Context<'_>, correction: f32) -> R {
    let (down, up) = (below.at_least(below * correction), above.at_least(above * correction));
    aim.at_least(down * -context.rate).at_most(up * context.rate)
}

#[inline(always)]
pub(super) fn spring_gains<S: Simd>(freedom: &FreedomBlock, simd: S, context: &Context<'_>) -> Gains<Wide<S>> {
    let (stiffness, drag) = spring_terms(freedom.hertz.load(simd), freedom.damping_ratio.load(simd), context);
    let scale = splat(simd, 1.0) / (drag + 1.0);
    Gains { keep: drag * scale, damping: drag * scale, stiffness: stiffness * scale }
}

/// Solves the spring, the motor and then the limits, so that the limits win.
#[expect(clippy::too_many_arguments, reason = "it is inlined into each kernel, which has all of these at hand")]
#[inline(always)]
pub(super) fn solve_freedom<S: Simd>(
    freedom: &FreedomBlock,
    simd: S,
    context: &Context<'_>,
    relax: bool,
    features: u32,
    impulses: &mut FreedomImpulsesBlock,
    ends: &mut BodyPair<Wide<S>>,
    row: Row<S>,
    position: Wide<S>,
) {
    let (mass, offset) = (row.response(ends).inverse(), position - freedom.rest.load(simd));
    if features & SPRING != 0 && !relax {
        let (gains, old) = (spring_gains(freedom, simd, context), impulses.spring.load(simd));
        let new = gains.keep * old - mass * (gains.damping * row.speed(ends) + gains.stiffness * offset);
        impulses.spring.store(new);
        row.push(ends, new - old);
    }
    if features & MOTOR != 0 {
        let (aim, old) = (
            freedom.speed.load(simd) - freedom.response.load(simd).capped(context.rate) * offset,
            impulses.motor.load(simd),
        );
        let (lower, upper) = (freedom.lower.load(simd), freedom.upper.load(simd));
        let aim = short_of_limits(
            aim,
            [position - lower, upper - position],
            context,
            if relax { 0.0 } else { SOFTNESS.correction },
        );
        let new = (old - mass * (row.speed(ends) - aim)).within(freedom.max_effort.load(simd) * context.h);
        impulses.motor.store(new);
        row.push(ends, new - old);
    }
    if features & LIMITS != 0 {
        let (gains, old) = (Gains::rigid(context, relax), impulses.limit.load(simd));
        let stopping = old - mass * row.speed(ends);
        // Short of a limit, the row may close the gap and no more.
        let mut pushes = [stopping, -stopping];
        for (push, room) in
            pushes.iter_mut().zip([position - freedom.lower.load(simd), freedom.upper.load(simd) - position])
        {
            let past = *push * gains.damping - mass * room * gains.stiffness;
            *push = pick(room.over(0.0), *push - mass * room * context.rate, past).floored(0.0);
        }
        impulses.limit.store(pushes[0] - pushes[1]);
        row.push(ends, pushes[0] - pushes[1] - old);
    }
}
