//! Bounces eight at a time. Each contact is resolved by itself, which is exact for a lone pair and adds no
//! energy to a pile.

use std::sync::atomic::Ordering::Relaxed;

use super::{Approach, noted_speed, threshold};
use crate::base::team::lock;
use crate::base::thresholds::SIMULTANEOUS_GAP;
use crate::base::twist::{Padding, Twist};
use crate::base::wide::{
    Column, LANES, Mask, Real, Simd, Vector, Wide, Xy, dispatch, gather, lanes_in, pick, splat, splat_vec,
    store_records,
};
use crate::graph::{Color, ColorRun, ColorRuns, ContactBlock, WatchBlock};
use crate::solver::contacts::{ContactRows, Jacobian, Setting, load_both};
use crate::solver::{BodyPair, Context, Seats, Strike};

/// The most bounces of one contact in a substep, as when a box lands on one corner and then on the other.
const MAX_BOUNCES: usize = 3;

/// One block's contacts, on their way into a substep.
struct Approaching<S: Simd> {
    jacobian: Jacobian<Wide<S>>,
    tangent_levers: [Wide<S>; 2],
    coasting: BodyPair<Wide<S>>,
    late: BodyPair<Wide<S>, Padding>,
    /// How far each body has moved in this step, less `h` times its late velocity.
    shifts: [Twist<Wide<S>>; 2],
}

#[inline(always)]
fn fetch<S: Simd>(
    simd: S,
    context: &Context<'_>,
    seats: Seats<'_>,
    color: Color,
    rows: &ContactRows,
    elapsed: f32,
) -> Approaching<S> {
    let zero = splat(simd, 0.0);
    let nothing = Twist::new(Xy { x: zero, y: zero }, zero);
    let (mut coasting, mut late, mut shifts) = ([nothing.with_turned(zero); 2], [nothing; 2], [nothing; 2]);
    if color.anchored {
        coasting[0] = context.tables.velocities.gather(simd, &rows.seats[0]).with_turned(zero);
        shifts[0] = coasting[0].scaled(zero + elapsed);
    }
    for side in usize::from(color.anchored)..2 {
        let at = &rows.seats[side];
        (coasting[side], late[side]) = (seats.velocities.gather(simd, at), seats.late.gather(simd, at));
        let shift = Twist::new(gather(simd, seats.shifts, at).position, coasting[side].turned());
        shifts[side] = shift.minus(late[side].scaled(zero + context.h));
    }
    let inverse_masses = rows.inverse_masses(simd);
    Approaching {
        jacobian: rows.jacobian(simd),
        tangent_levers: load_both(simd, &rows.tangent_levers),
        coasting: BodyPair { velocities: coasting, inverse_masses },
        late: BodyPair { velocities: late, inverse_masses },
        shifts,
    }
}

/// The bounces of one block, for later stages.
#[derive(Default)]
struct Notes {
    time: Column<f32>,
    speed: Column<f32>,
    normal: [Column<f32>; 2],
    tangent: Column<f32>,
    shifts: [[Twist; LANES]; 2],
}

impl Notes {
    #[inline(never)]
    fn keep(&self, seats: Seats<'_>, watch: &WatchBlock, lanes: u8) {
        lock(&seats.bounces.strikes).extend(lanes_in(lanes).map(|lane| Strike {
            pair: watch.pair[lane],
            bodies: [watch.bodies[0][lane], watch.bodies[1][lane]],
            time: self.time[lane],
            speed: self.speed[lane],
            normal: [self.normal[0][lane], self.normal[1][lane]],
            tangent: self.tangent[lane],
            shifts: [self.shifts[0][lane], self.shifts[1][lane]],
        }));
    }
}

#[expect(clippy::too_many_arguments, reason = "they say which contacts, and when")]
#[inline(always)]
fn bounce<S: Simd>(
    simd: S,
    context: &Context<'_>,
    seats: Seats<'_>,
    color: Color,
    rows: &mut ContactRows,
    (contact, watch): (&ContactBlock, &WatchBlock),
    elapsed: f32,
    chosen: u8,
) {
    let (surface, zero, h) = (&contact.surface, splat(simd, 0.0), context.h);
    let mut pairs = fetch(simd, context, seats, color, rows, elapsed);
    let (jacobian, levers) = (pairs.jacobian, pairs.tangent_levers);
    // Two dynamic bodies fall alike.
    let scale = if color.anchored { context.tables.loads.gather(simd, &watch.bodies[1]).gravity_scale() } else { zero };
    let mut fall = jacobian.normal.dot(splat_vec(simd, context.settings.gravity)) * scale;
    if !seats.bounces.lifts.is_empty() {
        fall += jacobian.normal.dot(seats.bounces.lifts_between(context, watch).load(simd));
    }
    let (starts, paired) = (load_both(simd, &rows.gaps), rows.masses[1].load(simd).over(0.0));
    let (threshold, delassus) =
        (threshold(context, surface.event_speed.load(simd)), rows.delassus(simd, pairs.coasting.inverse_masses));

    let (mut time, mut bounced) = (zero, 0);
    for _ in 0..MAX_BOUNCES {
        let (opened, speeds) = (jacobian.opening(pairs.shifts), jacobian.opening(pairs.coasting.velocities));
        let first = Approach { gap: starts[0] + opened[0], speed: speeds[0], fall };
        let second = Approach { gap: starts[1] + opened[1], speed: speeds[1], fall };
        time = first.arrival(threshold, time, h).at_most(pick(paired, second.arrival(threshold, time, h), zero + h));
        let strikes = time.under(h);
        let lanes = strikes.bits() & chosen;
        if lanes == 0 {
            break;
        }
        (bounced, time) = (bounced | lanes, time.capped(h));

        let gaps = [first.gap_at(time, h), second.gap_at(time, h)];
        let near = gaps[0].at_most(gaps[1]).floored(0.0) + surface.slop.load(simd) * SIMULTANEOUS_GAP;
        let touch = [strikes & gaps[0].below(near), strikes & paired & gaps[1].below(near)];
        let (speeds, [a, b]) =
            ([speeds[0] + first.gained(time, h), speeds[1] + first.gained(time, h)], pairs.coasting.velocities);
        let slip = jacobian.normal.perp_dot(b.linear - a.linear) + (levers[1] * b.angular - levers[0] * a.angular);
        let slip = slip + surface.conveyor_speed.load(simd);
        let speed = -pick(touch[0], speeds[0], zero).at_most(pick(touch[1], speeds[1], zero));
        let restitution = pick(speed.above(surface.bounce_speed.load(simd)), surface.restitution.load(simd), zero);
        let found = delassus.collide(speeds, slip, touch, surface.friction.load(simd), restitution);

        let noted = speed.over(noted_speed(context)).bits() & lanes;
        if noted != 0 {
            let mut notes = Notes::default();
            notes.time.store(time + elapsed);
            notes.speed.store(speed);
            notes.tangent.store(found.tangent);
            for i in 0..2 {
                notes.normal[i].store(found.normal[i]);
                let shift = pairs.shifts[i].plus(pairs.coasting.velocities[i].scaled(time));
                store_records(simd, &mut notes.shifts[i], shift);
            }
            notes.keep(seats, watch, noted);
        }

        let impulse = jacobian.normal * (found.normal[0] + found.normal[1]) + jacobian.normal.perp() * found.tangent;
        let (moments, share) = (jacobian.moments(found.normal), time * context.rate);
        let moments = [moments[0] + levers[0] * found.tangent, moments[1] + levers[1] * found.tangent];
        pairs.coasting.push(impulse, moments);
        pairs.late.push(impulse * share, [moments[0] * share, moments[1] * share]);
        let mut shifts = BodyPair { velocities: pairs.shifts, inverse_masses: pairs.late.inverse_masses };
        shifts.push(impulse * -time, [moments[0] * -time, moments[1] * -time]);
        pairs.shifts = shifts.velocities;
    }

    rows.masks.bounced |= bounced;
    for side in usize::from(color.anchored)..2 {
        let at = &rows.seats[side];
        seats.velocities.scatter(simd, at, pairs.coasting.velocities[side], bounced);
        seats.late.scatter(simd, at, pairs.late.velocities[side], bounced);
    }
}

/// Resolves the bounces that are due among some contacts, `elapsed` seconds into the step.
/// The seats have the coasting velocities.
#[inline(never)]
pub(in crate::solver) fn visit(
    &Setting { context, seats, .. }: &Setting<'_>,
    elapsed: f32,
    colors: &mut ColorRuns<'_, ContactRows>,
) {
    dispatch!(context.settings.level, simd => for ColorRun { color, rows, contacts, watches } in colors {
        let first = rows.first().map_or(0, |rows| rows.index as usize);
        for (index, mut due) in seats.bounces.due_among(first, rows.len()) {
            seats.bounces.lanes[first + index].store(0, Relaxed);
            while due != 0 {
                // The lanes of an overflow color share bodies, and so take turns.
                let chosen = if color.overflow { due & due.wrapping_neg() } else { due };
                bounce(simd, context, seats, color, &mut rows[index], (&contacts[index], &watches[index]), elapsed, chosen);
                due ^= chosen;
            }
        }
    });
}
