//! Four rows of a system, and the law that gives their impulses.
//!
//! A row that moves at the speed `s` pushes with `λ = anchor − weight · s`, within its bounds. The *weight* is a mass.
//! The *anchor* of a contact or a motor is the load that it last bore, as in an augmented Lagrangian. A joint's other
//! rows weigh so much that they need none, and rows that conflict would only pile it up.

use super::Incidence;
use crate::base::math::NONE;
use crate::base::thresholds::{APART_SPEED, BLOW_SPEED, LEAST_WEIGHT, YIELD_SPEED};
use crate::base::wide::{Four, Mask, Quad, Simd, pick};

/// The bound of a row that has none.
pub(super) const FAR: f64 = 1e150;

/// A rigid row weighs at least so many times its own mass, and at most so many, which `f64` can still tell from it.
const MIN_CONTRAST: f64 = 10.0;
const MAX_CONTRAST: f64 = 1e11;
/// A weight is left as it is until it is wrong by this factor, since a new one takes a new matrix.
const REWEIGH: f64 = 4.0;

/// One body's part in four rows: how its velocity adds to the speed of each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Term {
    pub gradients: [Quad; 4],
    pub node: u32,
}

/// Up to four rows between the same bodies, one to a lane.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block {
    /// Its terms, and the first coupling between them.
    pub terms: [u32; 2],
    pub coupling: u32,
    /// Whether any row has bounds, and whether the first two are the points of a contact.
    pub bounded: bool,
    pub presses: bool,
    /// A row's speed is that of its terms plus `bias` and, while errors are corrected, `push`.
    pub bias: Quad,
    pub push: Quad,
    /// The part of `bias` that lets a row close a gap.
    pub room: Quad,
    pub anchor: Quad,
    pub weight: Quad,
    /// One over the speed that a unit impulse gives the row by itself. Zero for an empty lane.
    pub mass: Quad,
    /// The length that makes a rigid row's speed a linear one. Zero for a spring.
    pub scale: Quad,
    /// What the bodies have been given: in this solve, and in the whole step.
    pub impulse: Quad,
    pub total: Quad,
    /// The next of Newton's steps takes the impulse to be `target`, less `bend` times the change from `speed`, which
    /// is that of its terms.
    pub target: Quad,
    pub bend: Quad,
    pub speed: Quad,
    /// The bounds are these, widened by `grip` times the impulse of the points.
    pub low: Quad,
    pub high: Quad,
    pub grip: Quad,
    /// One for a row that is free of its bounds, else zero.
    pub free: Quad,
}

/// What the rows of one structure are measured by.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scales {
    /// The structure's mass, and the length at which its turning is measured.
    pub mass: f64,
    pub span: f64,
    /// A meter a second.
    pub unit: f64,
    /// The most that a row weighs, and what its joints' rigid rows do.
    pub rigid: f64,
    pub joint: f64,
    /// The share of its anchor that a contact's point keeps while errors are corrected.
    pub keep: f64,
}

/// How wrong a row may be left.
#[derive(Clone, Copy)]
pub(super) struct Leeway {
    /// In its speed, and in its impulse besides what that speed makes of its own mass.
    pub speed: f64,
    pub impulse: f64,
    /// The share of its load that a contact may be wrong by.
    pub share: f64,
    /// Whether points and stops may no longer let go, nor errors be corrected.
    pub clings: bool,
}

#[derive(Default)]
pub(super) struct Verdict {
    pub unsettled: bool,
    /// The matrix has changed.
    pub reweighed: bool,
}

impl Block {
    /// A block with no rows yet. Its terms are added to a list.
    #[inline(always)]
    pub fn between(ends: &Incidence, terms: &mut Vec<Term>) -> Self {
        let start = terms.len() as u32;
        for &node in ends.nodes.iter().filter(|&&node| node != NONE) {
            terms.push(Term { node, ..Term::default() });
        }
        Self::over([start, terms.len() as u32], ends)
    }

    /// The same for terms that are listed already.
    #[inline(always)]
    pub fn over(terms: [u32; 2], ends: &Incidence) -> Self {
        Self { terms, coupling: ends.coupling, low: Quad([-FAR; 4]), high: Quad([FAR; 4]), ..Self::default() }
    }

    #[inline(always)]
    pub fn terms<'a>(&self, terms: &'a [Term]) -> &'a [Term] {
        &terms[self.terms[0] as usize..self.terms[1] as usize]
    }

    /// The speeds that its terms give its rows; or, given displacements, how far they have moved.
    #[inline(always)]
    pub fn speeds<S: Simd>(&self, simd: S, terms: &[Term], velocities: &[Quad]) -> Four<S> {
        let mut products = [Four::splat(simd, 0.0); 4];
        for term in self.terms(terms) {
            let velocity = velocities[term.node as usize].load(simd);
            for (product, gradient) in products.iter_mut().zip(&term.gradients) {
                *product = *product + gradient.load(simd) * velocity;
            }
        }
        Four::sums(products)
    }

    #[inline(always)]
    fn pressure(impulses: &Quad) -> f64 {
        let [a, b, ..] = impulses.0;
        (if a > 0.0 { a } else { 0.0 }) + if b > 0.0 { b } else { 0.0 }
    }

    /// The weights that its rigid rows should have under some impulses.
    #[inline(always)]
    fn wanted<S: Simd>(&self, simd: S, scales: &Scales, impulses: &Quad) -> Four<S> {
        let (scale, mass, mut weight) = (self.scale.load(simd), self.mass.load(simd), scales.joint);
        if self.presses {
            let load = Self::pressure(impulses) / scales.unit;
            weight =
                LEAST_WEIGHT * scales.mass + load * (1.0 / YIELD_SPEED) * (1.0 + load / (BLOW_SPEED * scales.mass));
            weight = weight.min(scales.rigid);
        }
        (scale * scale * weight).at_least(mass * MIN_CONTRAST).at_most(mass * MAX_CONTRAST)
    }

    /// Fits the weights to the anchors. Unless it must be `exact`, it leaves those that will do.
    #[inline(always)]
    pub fn weigh<S: Simd>(&mut self, simd: S, scales: &Scales, exact: bool) {
        let (wanted, weight) = (self.wanted(simd, scales, &self.anchor), self.weight.load(simd));
        if exact || (wanted.above(weight * REWEIGH) | weight.above(wanted * REWEIGH)).any() {
            self.weight.store(pick(self.scale.load(simd).above(Four::splat(simd, 0.0)), wanted, weight));
        }
        // An anchor that outlived its load would part the bodies at this speed.
        let (pressure, most) = (Self::pressure(&self.anchor), scales.rigid * YIELD_SPEED * scales.unit);
        if self.presses && pressure > most {
            self.anchor.store(self.anchor.load(simd) * (most / pressure));
        }
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S) -> [Four<S>; 2] {
        let grip = self.grip.load(simd) * Self::pressure(&self.impulse);
        [self.low.load(simd) - grip, self.high.load(simd) + grip]
    }

    /// Anchors its rigid rows at their impulses.
    #[inline(always)]
    pub fn reanchor<S: Simd>(&mut self, simd: S) {
        let ([low, high], zero) = (self.bounds(simd), Four::splat(simd, 0.0));
        let impulse = self.impulse.load(simd).at_least(low).at_most(high);
        self.anchor.store(pick(self.scale.load(simd).above(zero), impulse, zero));
    }

    /// Guesses from its impulses which rows are at a bound.
    #[inline(always)]
    pub fn guess<S: Simd>(&mut self, simd: S) {
        let ([low, high], impulse, one) = (self.bounds(simd), self.impulse.load(simd), Four::splat(simd, 1.0));
        self.free.store(pick(impulse.above(low * 0.999) & impulse.below(high * 0.999), one, one * 0.0));
    }

    /// Takes note of the speed of its terms, and plans the next of Newton's steps. It has a `leeway` after one.
    #[inline(always)]
    pub fn judge<S: Simd>(
        &mut self,
        simd: S,
        scales: &Scales,
        own: Four<S>,
        corrects: bool,
        leeway: Option<Leeway>,
        verdict: &mut Verdict,
    ) {
        let (zero, one, bend) = (Four::splat(simd, 0.0), Four::splat(simd, 1.0), self.bend.load(simd));
        let (moving, mut anchor) = (own + self.bias.load(simd), self.anchor.load(simd));
        let mut speed = moving;
        if leeway.is_some_and(|leeway| leeway.clings) && !self.presses {
            self.push.store(pick(self.scale.load(simd).above(zero), zero, self.push.load(simd)));
        }
        if corrects {
            speed = speed + self.push.load(simd);
            anchor = if self.bounded && !self.presses {
                // A motor has no error to tell it of its load, as a rigid row has.
                pick(self.high.load(simd).below(one * 1e38) & self.low.load(simd).above(one * -1e38), anchor, zero)
            } else if self.presses {
                anchor * Quad([scales.keep, scales.keep, 1.0, 1.0]).load(simd)
            } else {
                zero
            };
        }
        if leeway.is_some() {
            self.impulse.store(self.target.load(simd) - bend * (own - self.speed.load(simd)));
        }
        self.speed.store(own);
        let mut weight = self.weight.load(simd);
        if !self.bounded {
            self.bend.store(weight);
            return self.target.store(anchor - weight * speed);
        }

        let (free, scale, impulse) = (self.free.load(simd).above(zero), self.scale.load(simd), self.impulse.load(simd));
        if let Some(leeway) = leeway.filter(|_| self.presses) {
            // A contact that gives way has met more than its weight was meant for.
            let gives = free & (impulse * moving).below(zero) & (moving.abs() * scale).above(one * leeway.speed);
            if gives.any() {
                let wanted = self.wanted(simd, scales, &self.impulse);
                if wanted.above(weight * REWEIGH).any() {
                    // Its push takes the same effort as before.
                    let eased = pick(self.room.load(simd).above(zero), zero, self.push.load(simd))
                        * (self.weight.0[0] / wanted.numbers().0[0] - 1.0);
                    self.push.add(eased);
                    speed = if corrects { speed + eased } else { speed };
                    (weight, verdict.unsettled) = (wanted, true);
                    self.weight.store(wanted);
                }
            }
        }
        let ([mut low, mut high], mut wish) = (self.bounds(simd), anchor - weight * speed);
        if leeway.is_some_and(|leeway| leeway.clings) {
            // A point or stop that has pushed is held where it is. It neither closes its gap nor corrects its overlap, so
            // whether it now pushes or pulls, it can only take energy out.
            let one_sided = (high - low).above(one * 1e38) & !(low * high).abs().above(zero);
            let clings = one_sided & (free | wish.above(low) & wish.below(high));
            let (room, push) = (pick(clings, self.room.load(simd), zero), pick(clings, self.push.load(simd), zero));
            self.room.add(-room);
            self.bias.add(-room);
            self.push.add(-push);
            wish = wish + weight * if corrects { room + push } else { room };
            (low, high) = (pick(clings, one * -FAR, low), pick(clings, one * FAR, high));
        }
        let (right, within) = (wish.at_least(low).at_most(high), wish.above(low) & wish.below(high));
        // Before the first step the velocities are only foreseen, and could let go of everything. But a row with a gap is
        // never left to pull, which would snap that shut.
        let apart = (self.room.load(simd).abs() * scale).above(one * (APART_SPEED * scales.unit))
            & !(low * high).abs().above(zero);
        // Nor is a motor taken to hold if its bounds could not stop even its own mass, which is the least that it has to.
        let span = if self.presses { high - low + one * FAR } else { high - low };
        let may_hold = high.above(low) & !(self.mass.load(simd) * speed.abs()).above(span);
        let frees = if leeway.is_some() { within } else { within | free & may_hold & !apart };
        // Friction or a motor that is at its bound is taken as a damper that pushes as hard at the present speed. A
        // constant force would fling a light body, if its load were wrongly guessed; a damper can only slow it.
        let secant = (right.abs() / speed.abs().at_least(one * 1e-30)).at_most(weight);
        let next = pick(frees, weight, pick(secant.above(bend * 0.8) & secant.below(bend * 1.25), bend, secant));
        verdict.reweighed |= (next - bend).abs().above(zero).any();
        self.free.store(pick(frees, one, zero));
        self.bend.store(next);
        self.target.store(pick(frees, wish, right));

        if let Some(leeway) = leeway {
            // A contact that holds on for one solve, with no more than it bore, is not noticed.
            let load = match self.presses {
                true => scale * (leeway.share * Self::pressure(&self.impulse).max(Self::pressure(&self.anchor))),
                false => right.abs() * 0.1,
            };
            let allowed = self.mass.load(simd) * leeway.speed + (load + scale * leeway.impulse) * scale;
            let wrong = ((right - impulse).abs() * scale).above(allowed);
            let nearly_held =
                !free & impulse.abs().below(right.abs()) & (speed.abs() * scale).below(one * leeway.speed);
            verdict.unsettled |= (wrong & !nearly_held | free & apart & !within).any();
        }
    }
}
