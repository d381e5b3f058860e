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
use std::slice::from_mut;
use std::sync::atomic::AtomicU64;

use arrayvec::ArrayVec;
pub(super) use finish::Alerts;
use rows::LaneMasks;
pub(super) use rows::{ContactRows, Jacobian, SOFTNESS, load_both};

use super::{Context, Pass, Seats, bounce};
use crate::base::twist::Twist;
use crate::base::wide::{Real, Simd, Vector, Wide, WideVec, dispatch, prefetch_ahead, prefetch_part, splat};
use crate::graph::{Color, ColorRun, ColorRuns, ContactBlock};

/// The blocks that go through each phase of a pass together.
pub(super) const RUN: usize = 8;

/// What the contacts of one pass have in common.
pub(super) struct Setting<'a> {
    pub context: &'a Context<'a>,
    pub seats: Seats<'a>,
    pub color: Color,
    /// By block, its [`Alerts`] once it is finished.
    pub alerts: &'a [AtomicU64],
    /// Whether the batch is so large that its rows must be sent for ahead.
    pub streams: bool,
    /// Whether a relax is to finish its contacts too, while they are in the cache.
    pub finishes: bool,
}

/// `N` is the most blocks in the run. Friction comes first here, so that the normals have the last word before each move.
#[inline(always)]
fn solve<S: Simd, const PAIRED: bool, const N: usize>(
    simd: S,
    setting: &Setting<'_>,
    rows: &mut [ContactRows],
    blocks: &[ContactBlock],
) {
    let (mut speeds, mut falls) = (ArrayVec::<_, N>::new(), ArrayVec::<_, N>::new());
    for rows in &*rows {
        speeds.push(rows.speeds::<S, PAIRED>(simd, rows.fetch(simd, setting)));
    }
    for ((rows, block), &speeds) in rows.iter_mut().zip(blocks).zip(&speeds) {
        if setting.streams {
            prefetch_part(rows, RUN, 0..offset_of!(ContactRows, gaps));
        }
        let tangent = rows.solve_friction(simd, block, speeds.slip);
        let cross = load_both(simd, &rows.cross);
        let opening = [speeds.opening[0] - cross[0] * tangent, speeds.opening[1] - cross[1] * tangent];
        let normal = rows.solve_normals::<S, PAIRED>(simd, opening, load_both(simd, &rows.allowed));
        falls.push(bounce::Impulses { normal, tangent });
    }
    for (rows, &fall) in rows.iter().zip(&falls) {
        rows.give(simd, setting, rows.answer::<S, PAIRED>(simd, fall));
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

/// Whether another substep follows, `elapsed` seconds into the step.
#[inline(always)]
fn goes_on(context: &Context<'_>, elapsed: f32) -> bool {
    elapsed < context.dt - 0.5 * context.h
}

#[inline(always)]
fn relax<S: Simd, const PAIRED: bool, const N: usize>(
    simd: S,
    setting: &Setting<'_>,
    rows: &mut [ContactRows],
    blocks: &mut [ContactBlock],
    elapsed: f32,
) {
    let (context, goes_on) = (setting.context, goes_on(setting.context, elapsed));
    let (mut states, mut falls) = (ArrayVec::<_, N>::new(), ArrayVec::<_, N>::new());
    for (rows, block) in rows.iter_mut().zip(&mut *blocks) {
        if rows.rolls {
            resist_rolling(simd, setting, rows, block);
        }
        let velocities = rows.fetch(simd, setting);
        states.push(rows.speeds::<S, PAIRED>(simd, velocities));
        rows::store_both(&mut rows.allowed, [velocities[0].turned(), velocities[1].turned()]);
    }
    for rows in &mut *rows {
        let gaps = rows.gaps_now(simd, setting, load_both(simd, &rows.allowed), elapsed);
        rows::store_both(&mut rows.allowed, [gaps[0], gaps[usize::from(PAIRED)]]);
    }
    for ((rows, block), &speeds) in rows.iter_mut().zip(&*blocks).zip(&states) {
        if setting.streams {
            prefetch_ahead(rows, RUN);
        }
        if setting.finishes {
            prefetch_part(block, 0, offset_of!(ContactBlock, surface.slop)..size_of::<ContactBlock>());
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
        let (normal, cross) =
            (rows.solve_normals::<S, PAIRED>(simd, speeds.opening, allowed), load_both(simd, &rows.cross));
        let slip = if PAIRED { speeds.slip - cross[1] * normal[1] } else { speeds.slip };
        let tangent = rows.solve_friction(simd, block, slip - cross[0] * normal[0]);
        falls.push(bounce::Impulses { normal, tangent });
    }
    for ((rows, block), (&fall, speeds)) in rows.iter_mut().zip(&*blocks).zip(falls.iter().zip(&states)) {
        let answer: [Twist<Wide<S>>; 2] = rows.answer::<S, PAIRED>(simd, fall);
        rows.give(simd, setting, answer);
        if rows.bounces && goes_on {
            let gained = rows.jacobian(simd).opening(answer);
            rows.foresee_bounces(
                simd,
                setting,
                block,
                load_both(simd, &rows.allowed),
                [speeds.opening[0] + gained[0], speeds.opening[1] + gained[usize::from(PAIRED)]],
            );
        }
    }
    for (rows, block) in rows.iter_mut().zip(&*blocks) {
        if goes_on {
            rows.allow::<S, PAIRED>(simd, context, block, load_both(simd, &rows.allowed));
        }
        rows.add_to_totals::<S, PAIRED>(simd);
    }
}

type Run<'a> = (&'a mut [ContactRows], &'a mut [ContactBlock]);

/// Takes up to so many blocks off the front.
#[inline(always)]
fn next_run<'a>((rows, blocks): &mut Run<'a>, most: usize) -> Option<Run<'a>> {
    let len = Some(rows.len().min(most)).filter(|&len| len > 0)?;
    Some((rows.split_off_mut(..len)?, blocks.split_off_mut(..len)?))
}

/// Has a kernel work on a run. It is compiled again for contacts that all have one point, as those of discs do, and with no
/// loops for a run of one block, as most of a small world's are.
macro_rules! for_run {
    ($kernel:ident($simd:ident, $setting:expr, $rows:ident, $blocks:ident $(, $more:expr)?)) => {
        match (&mut *$rows, &mut *$blocks) {
            ([rows], [block]) => match (rows.paired, from_mut(rows), from_mut(block)) {
                (true, rows, blocks) => $kernel::<_, true, 1>($simd, $setting, rows, blocks $(, $more)?),
                (false, rows, blocks) => $kernel::<_, false, 1>($simd, $setting, rows, blocks $(, $more)?),
            },
            (rows, blocks) if rows.iter().any(|rows| rows.paired) => {
                $kernel::<_, true, RUN>($simd, $setting, rows, blocks $(, $more)?)
            }
            (rows, blocks) => $kernel::<_, false, RUN>($simd, $setting, rows, blocks $(, $more)?),
        }
    };
}

/// Whether the direct solve has all of some contacts, and none of them needs watching for a bounce.
#[inline(always)]
fn are_lent(rows: &[ContactRows]) -> bool {
    rows.iter().all(|rows| (rows.masks.lent == rows.masks.live) & !rows.bounces)
}

/// One pass over some contacts, a color at a time.
#[inline]
pub(super) fn visit(setting: &mut Setting<'_>, pass: Pass, colors: &mut ColorRuns<'_, ContactRows>) {
    let level = setting.context.settings.level;
    // The blocks of an overflow color share bodies, so each must see what the last did.
    let most = |color: Color| if color.overflow { 1 } else { RUN };
    match pass {
        Pass::Prepare => dispatch!(level, simd => for ColorRun { color, rows, contacts, mut watches } in colors {
            let mut rest = (rows, contacts);
            setting.color = color;
            while let Some((rows, blocks)) = next_run(&mut rest, RUN) {
                prepare::prepare(simd, setting, rows, blocks, watches.split_off(..rows.len()).unwrap_or_default());
            }
        }),
        Pass::Realign => {}
        Pass::Bounce(elapsed) => bounce::visit(setting, elapsed, colors),
        Pass::Solve => dispatch!(level, simd => for ColorRun { color, rows, contacts, .. } in colors {
            if are_lent(rows) {
                continue;
            }
            let mut rest = (rows, contacts);
            setting.color = color;
            while let Some((rows, blocks)) = next_run(&mut rest, most(color)) {
                for_run!(solve(simd, setting, rows, blocks));
            }
        }),
        Pass::Relax(elapsed) => {
            dispatch!(level, simd => for ColorRun { color, rows, contacts, mut watches } in colors {
                // The last relax leaves the gaps that the step ends with.
                if are_lent(rows) && goes_on(setting.context, elapsed) {
                    continue;
                }
                let mut rest = (rows, contacts);
                setting.color = color;
                while let Some((rows, blocks)) = next_run(&mut rest, most(color)) {
                    for_run!(relax(simd, setting, rows, blocks, elapsed));
                    if setting.finishes {
                        let watches = watches.split_off(..rows.len()).unwrap_or_default();
                        finish::finish_all(simd, setting, rows, blocks, watches);
                    }
                }
            })
        }
        Pass::Finish => dispatch!(level, simd => for ColorRun { rows, contacts, watches, .. } in colors {
            finish::finish_all(simd, setting, rows, contacts, watches);
        }),
    }
}
