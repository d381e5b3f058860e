//! One direction in which a joint can move, with its spring, motor and limits.

use std::f32::consts::TAU;

use crate::error::LARGEST;
use crate::solver::{Context, Ends, Softness};
use crate::wide::{Real, Simd, Vector, Wide, WideVec, lane_record, pick, splat};
use crate::{Motor, Spring};

pub(super) const SOFTNESS: Softness = Softness { correction: 0.2, yielding: 0.05 };

/// A joint is strained if it gives by this many slops.
pub(super) const STRAINED: f32 = 0.5;

pub(super) const SPRING: u32 = 1;
pub(super) const MOTOR: u32 = 2;
pub(super) const LIMITS: u32 = 4;

lane_record! {
    /// A lane that lacks a feature has values that make it do nothing.
    struct Freedom / FreedomBlock {
        features: u32,
        lower: f32,
        upper: f32,
        /// The motor aims for `speed`, less `response` times the distance from `rest`.
        speed: f32,
        response: f32,
        max_effort: f32,
        rest: f32,
        hertz: f32,
        damping_ratio: f32,
    }
}

lane_record! {
    /// The impulses along a freedom.
    struct Efforts / EffortsBlock {
        spring: f32,
        motor: f32,
        limit: f32,
    }
}

impl Freedom {
    pub fn new(limits: Option<[f32; 2]>, motor: Option<Motor>, spring: Option<Spring>, rest: f32) -> Self {
        let features = limits.map_or(0, |_| LIMITS) | motor.map_or(0, |_| MOTOR) | spring.map_or(0, |_| SPRING);
        let [lower, upper] = limits.unwrap_or([-1e3 * LARGEST, 1e3 * LARGEST]);
        let Motor { speed, max_effort } = motor.unwrap_or(Motor { speed: 0.0, max_effort: 0.0 });
        let Spring { hertz, damping_ratio } = spring.unwrap_or(Spring { hertz: 0.0, damping_ratio: 0.0 });
        Self { features, lower, upper, speed, response: 0.0, max_effort, rest, hertz, damping_ratio }
    }
}

impl Efforts {
    /// Drops the impulses of features that a freedom no longer has.
    pub fn kept_for(self, freedom: &Freedom) -> Self {
        let kept = |feature: u32, impulse: f32| if freedom.features & feature != 0 { impulse } else { 0.0 };
        Self { spring: kept(SPRING, self.spring), motor: kept(MOTOR, self.motor), limit: kept(LIMITS, self.limit) }
    }
}

impl EffortsBlock {
    #[inline(always)]
    pub fn total<S: Simd>(&self, simd: S) -> Wide<S> {
        self.spring.load(simd) + self.motor.load(simd) + self.limit.load(simd)
    }

    #[inline(always)]
    pub fn scale<S: Simd>(&mut self, simd: S, by: Wide<S>) {
        self.spring.store(self.spring.load(simd) * by);
        self.motor.store(self.motor.load(simd) * by);
        self.limit.store(self.limit.load(simd) * by);
    }
}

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
    pub fn speed(&self, ends: &Ends<Wide<S>>) -> Wide<S> {
        let [a, b] = ends.velocities;
        let turning = self.levers[1] * b.angular - self.levers[0] * a.angular;
        if let Some(axis) = self.axis { turning + axis.dot(b.linear - a.linear) } else { turning }
    }

    /// The speed that a unit impulse gives it.
    #[inline(always)]
    pub fn response(&self, ends: &Ends<Wide<S>>) -> Wide<S> {
        let turning =
            self.levers[0] * self.levers[0] * ends.yields[0].y + self.levers[1] * self.levers[1] * ends.yields[1].y;
        if self.axis.is_some() { turning + ends.yields[0].x + ends.yields[1].x } else { turning }
    }

    #[inline(always)]
    pub fn push(&self, ends: &mut Ends<Wide<S>>, impulse: Wide<S>) {
        let moments = [self.levers[0] * impulse, self.levers[1] * impulse];
        if let Some(axis) = self.axis { ends.push(axis * impulse, moments) } else { ends.twist(moments) }
    }
}

/// How a pass turns a row's speed and error into its new impulse:
/// `keep · old − mass · (damping · speed + stiffness · error)`.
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

impl FreedomBlock {
    #[inline(always)]
    pub(super) fn spring_gains<S: Simd>(&self, simd: S, context: &Context<'_>) -> Gains<Wide<S>> {
        let (stiffness, drag) = spring_terms(self.hertz.load(simd), self.damping_ratio.load(simd), context);
        let scale = splat(simd, 1.0) / (drag + 1.0);
        Gains { keep: drag * scale, damping: drag * scale, stiffness: stiffness * scale }
    }

    /// Solves the spring, the motor and then the limits, so that the limits win.
    #[expect(clippy::too_many_arguments, reason = "it is inlined into each kernel, which has all of these at hand")]
    #[inline(always)]
    pub(super) fn solve<S: Simd>(
        &self,
        simd: S,
        context: &Context<'_>,
        relax: bool,
        features: u32,
        efforts: &mut EffortsBlock,
        ends: &mut Ends<Wide<S>>,
        row: Row<S>,
        position: Wide<S>,
    ) {
        let (mass, offset) = (row.response(ends).inverse(), position - self.rest.load(simd));
        if features & SPRING != 0 && !relax {
            let (gains, old) = (self.spring_gains(simd, context), efforts.spring.load(simd));
            let new = gains.keep * old - mass * (gains.damping * row.speed(ends) + gains.stiffness * offset);
            efforts.spring.store(new);
            row.push(ends, new - old);
        }
        if features & MOTOR != 0 {
            let (aim, old) = (
                self.speed.load(simd) - self.response.load(simd).capped(context.rate) * offset,
                efforts.motor.load(simd),
            );
            let (lower, upper) = (self.lower.load(simd), self.upper.load(simd));
            let aim = short_of_limits(
                aim,
                [position - lower, upper - position],
                context,
                if relax { 0.0 } else { SOFTNESS.correction },
            );
            let new = (old - mass * (row.speed(ends) - aim)).within(self.max_effort.load(simd) * context.h);
            efforts.motor.store(new);
            row.push(ends, new - old);
        }
        if features & LIMITS != 0 {
            let (gains, old) = (Gains::rigid(context, relax), efforts.limit.load(simd));
            let stopping = old - mass * row.speed(ends);
            // Short of a limit, the row may close the gap and no more.
            let mut pushes = [stopping, -stopping];
            for (push, room) in
                pushes.iter_mut().zip([position - self.lower.load(simd), self.upper.load(simd) - position])
            {
                let past = *push * gains.damping - mass * room * gains.stiffness;
                *push = pick(room.over(0.0), *push - mass * room * context.rate, past).floored(0.0);
            }
            efforts.limit.store(pushes[0] - pushes[1]);
            row.push(ends, pushes[0] - pushes[1] - old);
        }
    }
}
