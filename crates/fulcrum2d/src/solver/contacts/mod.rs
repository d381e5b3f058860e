//! The passes over contacts.
//!
//! A contact has a normal `n` from body A to body B, and one or two points, with arms `rA` and `rB` from the centers.
//!
//! ```text
//! gap         C = n · (xB + rB − xA − rA)                         C ≥ 0
//! speed       Ċ = n · (vB − vA) + (rB × n) ωB − (rA × n) ωA
//! Jacobian    J = [−n, −(rA × n), n, rB × n]                      r × n is the lever
//! Delassus    K = J M⁻¹ Jᵀ = 1/mA + 1/mB + (rA × n)²/IA + (rB × n)²/IB,   effective mass m = 1/K
//!
//! normal      0 ≤ λ  ⊥  Ċ + b ≥ 0                                 at each point
//!   solve     b = max(C, βC)/h + γ λ/m                            β and γ as in `Softness`
//!   relax     b = max(C, 0)/h
//! friction    λt = clamp(λt − mt · slip, ±μ Σλ)                   the same J, with n⊥ for n
//! rolling     λr = clamp(λr − (ωB − ωA)/(1/IA + 1/IB), ±μr Σλ)
//! ```
//!
//! Where `C > 0` the contact is *speculative*: `b` lets it close its gap and no more. The two points are solved together
//! and exactly, so one pass stops a lone impact at any speed. They lie along one tangent, so they share one row of
//! friction. Within a step `J` is held fixed and `C` falls by `J` times the displacement, which is exact for a rolling wheel.
//!
//! Solving a block is one long chain of operations, each of which waits for the last, and a processor cannot look far
//! enough ahead to begin the next block meanwhile. So a pass takes a *run* of blocks through three short loops: reading
//! the speeds `J v`, finding the impulses from those and `K` alone, and adding `M⁻¹ Jᵀ Δλ` to the velocities.

mod ends;
mod finish;
mod prepare;
mod rows;

use std::mem::offset_of;

use arrayvec::ArrayVec;
pub(super) use rows::{ContactRows, Jacobian, LaneMasks, SOFTNESS, load_both};

use super::{Context, Pass, Seats, bounce};
use crate::base::twist::Twist;
use crate::base::wide::{Real, Simd, Vector, Wide, WideVec, dispatch, prefetch_ahead, prefetch_part, splat};
use crate::graph::{Color, ContactBlock, WatchBlock};

/// The blocks that go through each phase of a pass together.
pub(super) const RUN: usize = 8;

/// What the contacts of one pass have in common.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub context: &'a Context<'a>,
    pub seats: Seats<'a>,
    pub color: Color,
    /// Whether the batch is so large that its rows must be sent for ahead.
    pub streams: bool,
}

/// Friction comes first here, so that the normals have the last word before each move.
#[inline(always)]
fn solve<S: Simd>(simd: S, setting: &Setting<'_>, rows: &mut [ContactRows], blocks: &[ContactBlock]) {
    let (mut speeds, mut falls) = (ArrayVec::<_, RUN>::new(), ArrayVec::<_, RUN>::new());
    for rows in &*rows {
        speeds.push(rows.speeds(simd, rows.fetch(simd, setting)));
    }
    for ((rows, block), &speeds) in rows.iter_mut().zip(blocks).zip(&speeds) {
        if setting.streams {
            prefetch_part(rows, RUN, 0..offset_of!(ContactRows, gaps));
        }
        let tangent = rows.solve_friction(simd, block, speeds.slip);
        let cross = load_both(simd, &rows.cross);
        let opening = [speeds.opening[0] - cross[0] * tangent, speeds.opening[1] - cross[1] * tangent];
        let normal = rows.solve_normals(simd, opening, load_both(simd, &rows.allowed));
        falls.push(bounce::Impulses { normal, tangent });
    }
    for (rows, &fall) in rows.iter().zip(&falls) {
        rows.give(simd, setting, rows.answer(simd, fall));
    }
}

/// Resists rolling, as far as the last solve's normal impulses allow.
#[inline(always)]
fn resist_rolling<S: Simd>(simd: S, setting: &Setting<'_>, rows: &ContactRows, block: &mut ContactBlock) {
    let ([a, b], old) = (rows.fetch(simd, setting), block.forces.rolling.load(simd) * setting.context.h);
    let most = block.surface.rolling.load(simd) * rows.pressure(simd);
    let rolling = (old - rows.rolling_mass(simd, setting.color) * (b.angular - a.angular)).within(most);
    block.forces.rolling.store(rolling * setting.context.rate);
    let zero = splat(simd, 0.0);
    rows.give(simd, setting, rows.answer_to(simd, WideVec::new(zero, zero), [old - rolling; 2]));
}

#[inline(always)]
fn relax<S: Simd>(simd: S, setting: &Setting<'_>, rows: &mut [ContactRows], blocks: &mut [ContactBlock], elapsed: f32) {
    let (context, goes_on) = (setting.context, elapsed < setting.context.dt - 0.5 * setting.context.h);
    let (mut states, mut falls) = (ArrayVec::<_, RUN>::new(), ArrayVec::<_, RUN>::new());
    for (rows, block) in rows.iter_mut().zip(&mut *blocks) {
        if rows.rolls {
            resist_rolling(simd, setting, rows, block);
        }
        let velocities = rows.fetch(simd, setting);
        states.push(rows.speeds(simd, velocities));
        rows::store_both(&mut rows.allowed, [velocities[0].turned(), velocities[1].turned()]);
    }
    for rows in &mut *rows {
        let gaps = rows.gaps_now(simd, setting, load_both(simd, &rows.allowed), elapsed);
        rows::store_both(&mut rows.allowed, gaps);
    }
    for ((rows, block), &speeds) in rows.iter_mut().zip(&*blocks).zip(&states) {
        if setting.streams {
            prefetch_ahead(rows, RUN);
        }
        let gaps = load_both(simd, &rows.allowed);
        let mut allowed = [gaps[0].floored(0.0) * context.rate, gaps[1].floored(0.0) * context.rate];
        if rows.bounces {
            let (event_speed, pushed) = (block.surface.event_speed.load(simd), load_both(simd, &rows.impulses));
            allowed = [
                bounce::unhindered(allowed[0], event_speed, pushed[0]),
                bounce::unhindered(allowed[1], event_speed, pushed[1]),
            ];
        }
        let (normal, cross) = (rows.solve_normals(simd, speeds.opening, allowed), load_both(simd, &rows.cross));
        let tangent = rows.solve_friction(simd, block, speeds.slip - cross[1] * normal[1] - cross[0] * normal[0]);
        falls.push(bounce::Impulses { normal, tangent });
    }
    for ((rows, block), (&fall, speeds)) in rows.iter_mut().zip(&*blocks).zip(falls.iter().zip(&states)) {
        let answer: [Twist<Wide<S>>; 2] = rows.answer(simd, fall);
        rows.give(simd, setting, answer);
        if rows.bounces && goes_on {
            let gained = rows.jacobian(simd).opening(answer);
            rows.foresee_bounces(
                simd,
                setting,
                block,
                load_both(simd, &rows.allowed),
                [speeds.opening[0] + gained[0], speeds.opening[1] + gained[1]],
            );
        }
    }
    for (rows, block) in rows.iter_mut().zip(&*blocks) {
        if goes_on {
            rows.allow(simd, context, block, load_both(simd, &rows.allowed));
        }
        rows.add_to_totals(simd);
    }
}

type Run<'a> = (&'a mut [ContactRows], &'a mut [ContactBlock]);

/// Takes up to so many blocks off the front.
#[inline(always)]
fn next_run<'a>((rows, blocks): &mut Run<'a>, most: usize) -> Option<Run<'a>> {
    let len = Some(rows.len().min(most)).filter(|&len| len > 0)?;
    Some((rows.split_off_mut(..len)?, blocks.split_off_mut(..len)?))
}

/// One pass over some contacts of one color, which have one of `rows` for each block.
#[inline]
pub(super) fn visit(
    setting: &Setting<'_>,
    pass: Pass,
    rows: &mut [ContactRows],
    contacts: &mut [ContactBlock],
    mut watches: &[WatchBlock],
) {
    // The blocks of an overflow color share bodies, so each must see what the last did.
    let (level, run) = (setting.context.settings.level, if setting.color.overflow { 1 } else { RUN });
    let mut rest = (rows, contacts);
    match pass {
        Pass::Prepare => dispatch!(level, simd => while let Some((rows, blocks)) = next_run(&mut rest, RUN) {
            prepare::prepare(simd, setting, rows, blocks, watches.split_off(..rows.len()).unwrap_or_default());
        }),
        Pass::Realign => {}
        Pass::Bounce(elapsed) => bounce::visit(setting, elapsed, rest.0, rest.1, watches),
        Pass::Solve => dispatch!(level, simd => while let Some((rows, blocks)) = next_run(&mut rest, run) {
            solve(simd, setting, rows, blocks);
        }),
        Pass::Relax(elapsed) => dispatch!(level, simd => while let Some((rows, blocks)) = next_run(&mut rest, run) {
            relax(simd, setting, rows, blocks, elapsed);
        }),
        Pass::Finish => {
            dispatch!(level, simd => for ((rows, block), watch) in rest.0.iter_mut().zip(rest.1).zip(watches) {
                finish::finish(simd, setting.context, rows, block, watch);
            })
        }
    }
}
