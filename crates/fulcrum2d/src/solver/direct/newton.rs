//! Finding the impulses of all of a structure's rows at once.
//!
//! With `v*` the velocities that the bodies would have without the [rows](super::rows), the solve minimizes
//!
//! ```text
//! E(v) = (v − v*)ᵀ M (v − v*) / 2 + Σ φ(J v + bias),   where −φ′(s) = λ(s) = clamp(anchor − weight · s, low, high).
//! ```
//!
//! `E` is convex and piecewise quadratic, and `∇E = M (v − v*) − Jᵀλ` is the balance of momentum. Friction's bounds follow
//! the normal impulses of the step before. With `given` the impulses that `v` already has, Newton's step `Δ` solves
//!
//! ```text
//! (M + Jᵀ W J) Δ = Jᵀ (λ − given),
//! ```
//!
//! where `W` has the weights of the rows that are free of their bounds. So the method is exact once it has guessed which
//! those are, and it starts from the last solve's guess. The matrix is positive definite whatever the masses, and even if
//! rows conflict. Each step changes momentum only by `Jᵀ` times something, so it can stop at any.

use std::mem::swap;

use super::matrix::{Cell, Matrix, add_products};
use super::rows::{Block, Leeway, Scales, Term, Verdict};
use super::tolerance::Tolerance;
use crate::base::wide::{Four, Mask, Quad, Simd};

/// The most steps in one solve. From the first of these on, no point or stop lets go, so that guesses cannot go round in a circle.
const PATIENCE: usize = 8;
const MAX_STEPS: usize = 14;

/// After the fine steps of its [`Tolerance`], a solve goes on only while a row is off by the first of these speeds, in m/s,
/// and by enough to give the whole structure the second.
const GROSS: [f64; 2] = [0.3, 0.02];

#[derive(Clone, Debug, Default)]
pub(super) struct Newton {
    pub blocks: Vec<Block>,
    pub terms: Vec<Term>,
    pub scales: Scales,
    /// For each body: its mass, mass and inertia; its velocity; and the part of that which these rows have given it.
    pub masses: Vec<Quad>,
    pub velocities: Vec<Quad>,
    pub shares: Vec<Quad>,
    pub matrix: Matrix,
    /// Whether the matrix is factored for the present rows.
    pub factored: bool,
    pub tolerance: Tolerance,
    step: Vec<Quad>,
}

/// Its part of a system's [lists](super::Lists).
#[derive(Default)]
pub(super) struct Lists {
    blocks: Vec<Block>,
    terms: Vec<Term>,
    by_body: [Vec<Quad>; 4],
    cells: [Vec<Cell>; 2],
}

impl Newton {
    pub fn exchange(&mut self, Lists { blocks, terms, by_body, cells }: &mut Lists) {
        swap(&mut self.blocks, blocks);
        swap(&mut self.terms, terms);
        let own = [&mut self.masses, &mut self.velocities, &mut self.shares, &mut self.step];
        own.into_iter().zip(by_body).for_each(|(own, other)| swap(own, other));
        [&mut self.matrix.cells, &mut self.matrix.reduced]
            .into_iter()
            .zip(cells)
            .for_each(|(own, other)| swap(own, other));
    }

    /// How wrong the rows may be left after some steps.
    fn leeway(&self, steps: usize) -> Option<Leeway> {
        let (Scales { mass, unit, .. }, Tolerance { fine_steps, speed, share, .. }) = (self.scales, self.tolerance);
        let gross =
            Leeway { speed: GROSS[0] * unit, impulse: GROSS[1] * unit * mass, share: 1.0, clings: steps >= PATIENCE };
        (steps > 0).then_some(if steps <= fine_steps {
            Leeway { speed: speed * unit, impulse: 0.0, share, clings: false }
        } else {
            gross
        })
    }

    /// A solve that `corrects` errors replaces the bodies' shares, and any other adds to them. Returns whether it converged.
    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, corrects: bool) -> bool {
        for steps in 0..=MAX_STEPS {
            let leeway = self.leeway(steps);
            let mut verdict = Verdict::default();
            let (terms, velocities, scales) = (&self.terms[..], &self.velocities[..], self.scales);

            for block in &mut self.blocks {
                let speeds = block.speeds(simd, terms, velocities);
                block.judge(simd, &scales, speeds, corrects, leeway, &mut verdict);
            }
            self.factored &= !verdict.reweighed;
            if steps > 0 && steps != PATIENCE && !verdict.unsettled || steps == MAX_STEPS {
                return !verdict.unsettled && steps < PATIENCE;
            }
            if !self.factored {
                self.assemble(simd);
                self.factored = self.matrix.factor(simd);
                if !self.factored {
                    break;
                }
            }
            self.advance(simd, corrects && steps == 0);
        }
        false
    }

    #[inline(always)]
    fn assemble<S: Simd>(&mut self, simd: S) {
        self.matrix.reset(&self.masses);
        let (slots, cells, all_terms) = (&self.matrix.pattern.slots[..], &mut self.matrix.cells[..], &self.terms[..]);
        for block in &self.blocks {
            if !block.bend.load(simd).above(Four::splat(simd, 0.0)).any() {
                continue;
            }
            // Few contacts resist rolling, and a hinge has three rows.
            if block.bend.0[3] > 0.0 {
                add_block::<S, 4>(simd, block, all_terms, slots, cells);
            } else {
                add_block::<S, 3>(simd, block, all_terms, slots, cells);
            }
        }
    }

    /// Takes a step toward the targets. With `afresh`, the bodies first lose what the rows have given them.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, afresh: bool) {
        let lost = if afresh { 1.0 } else { 0.0 };
        self.step.resize(self.masses.len(), Quad::ZERO);
        for (step, (mass, share)) in self.step.iter_mut().zip(self.masses.iter().zip(&self.shares)) {
            step.store(mass.load(simd) * share.load(simd) * -lost);
        }
        let (steps, terms) = (&mut self.step[..], &self.terms[..]);
        for block in &self.blocks {
            let due = (block.target.load(simd) - block.impulse.load(simd) * (1.0 - lost)).numbers();
            for Term { gradients: [a, b, c, d], node } in block.terms(terms) {
                steps[*node as usize].add(due.mix(&[a.load(simd), b.load(simd), c.load(simd), d.load(simd)]));
            }
        }
        self.matrix.solve(simd, &mut self.step);
        for (step, velocity) in self.step.iter().zip(&mut self.velocities) {
            velocity.add(step.load(simd));
        }
    }
}

/// Adds `Jᵀ W J` for the first `N` rows of a block.
#[inline(always)]
fn add_block<S: Simd, const N: usize>(
    simd: S,
    block: &Block,
    terms: &[Term],
    slots: &[(u32, bool)],
    cells: &mut [Cell],
) {
    let (terms, mut coupling) = (block.terms(terms), block.coupling as usize);
    for (index, term) in terms.iter().enumerate() {
        let weighed = term.weighed::<S, N>(simd, &block.bend);
        add_products(&mut cells[term.node as usize], &weighed, &term.gradients);
        for other in &terms[..index] {
            match slots[coupling] {
                (slot, true) => add_products(&mut cells[slot as usize], &weighed, &other.gradients),
                (slot, false) => {
                    add_products(&mut cells[slot as usize], &other.weighed::<S, N>(simd, &block.bend), &term.gradients);
                }
            }
            coupling += 1;
        }
    }
}

impl Term {
    #[inline(always)]
    fn weighed<S: Simd, const N: usize>(&self, simd: S, Quad(weights): &Quad) -> [Four<S>; N] {
        let mut weighed = [Four::splat(simd, 0.0); N];
        for (row, weighed) in weighed.iter_mut().enumerate() {
            *weighed = self.gradients[row].load(simd) * weights[row];
        }
        weighed
    }
}
