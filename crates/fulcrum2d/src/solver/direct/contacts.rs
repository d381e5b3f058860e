//! Turning contacts into a system's rows, and back.

use glam::Vec2;

use super::newton::Newton;
use super::rows::{Block, FAR, Term};
use super::{CORRECTION, Incidence, Topology, quad_of};
use crate::base::each::Each;
use crate::base::thresholds::{DEEP_RATE, PLAY_DEPTH, WEDGING_DEPTH};
use crate::base::twist::Twist;
use crate::base::wide::{Four, LANES, Quad, Real, Simd, pick};
use crate::graph::{Batch, is_anchored};
use crate::solver::Context;
use crate::solver::contacts::ContactRows;

/// The lanes of a contact's block that are its points. The others are friction and resistance to rolling.
pub(super) const POINTS: Quad = Quad([1.0, 1.0, 0.0, 0.0]);

#[derive(Clone, Debug)]
pub(super) struct HeldContact {
    set: u16,
    index: usize,
    ends: Incidence,
    /// The forces that it came with, and the inverse masses that the passes are not to see.
    forces: [f32; 4],
    inverse_masses: [[f32; 2]; 2],
    /// Whether it is new, and whether it bounces or is otherwise met at an instant of its own.
    new: bool,
    eventful: bool,
    play: f64,
    /// At the start of the step.
    gaps: Quad,
    /// The speed of each row while its dynamic bodies are still.
    pub offsets: Quad,
}

impl HeldContact {
    /// Takes a contact's forces, so that it is not warm started.
    #[inline(always)]
    pub fn borrow(batch: &mut Batch, (set, index): (u16, u32), ends: Incidence) -> Self {
        let (lanes, index) = (&mut batch.contact_block_mut(set, index).forces, index as usize);
        let (new, [first, second]) = (lanes.touching[index] == 0.0, &mut lanes.normal);
        let forces = [first, second, &mut lanes.friction, &mut lanes.rolling].each(|it| std::mem::take(&mut it[index]));
        let (gaps, offsets) = (Quad::ZERO, Quad::ZERO);
        Self { set, index, ends, forces, inverse_masses: [[0.0; 2]; 2], new, eventful: false, play: 0.0, gaps, offsets }
    }

    fn row(&self, batch: &Batch) -> usize {
        batch.set(self.set.into()).first_row + self.index / LANES
    }

    /// Makes its block, once it is prepared. `topology` is that of its structure's joints, if there are any.
    pub fn take(
        &mut self,
        context: &Context<'_>,
        batch: &Batch,
        rows: &[ContactRows],
        topology: Option<Topology>,
        newton: &mut Newton,
    ) {
        let (rows, lane, set) = (&rows[self.row(batch)], self.index, usize::from(self.set));
        let surface = &batch.set(set).contacts.blocks[lane / LANES].surface;
        self.inverse_masses = rows.inverse_masses.each_ref().each(|[mass, inertia]| [mass[lane], inertia[lane]]);
        let (paired, rolling) = (rows.points_at(lane) == 2, surface.rolling[lane]);
        let turning =
            if rolling > 0.0 { (self.inverse_masses[0][1] + self.inverse_masses[1][1]).inverse() } else { 0.0 };
        let turn = [-1.0, 1.0].each(|sign| (0, Twist::new(Vec2::ZERO, sign)));
        let terms = [rows.terms_at(lane, Some(0)), rows.terms_at(lane, Some(1)), rows.terms_at(lane, None), turn];

        let start = newton.terms.len() as u32;
        let term =
            |side: usize| Term { gradients: terms.each(|row| quad_of(row[side].1)), node: self.ends.nodes[side] };
        if !is_anchored(set) {
            newton.terms.push(term(0));
        }
        newton.terms.push(term(1));
        let block = newton.blocks.push_mut(Block::over([start, newton.terms.len() as u32], &self.ends));
        if is_anchored(set) {
            let anchor = context.tables.velocities.get(rows.seats[0].get(lane));
            self.offsets = Quad([0, 1, 2, 3].each(|row| terms[row][0].1.dot(anchor).into()));
        }
        self.offsets.0[2] += f64::from(surface.conveyor_speed[lane]);
        // A belt of rigid links that fits its wheels at rest would bind as it turns. Like a real one, it needs clearance.
        let clearance = if topology == Some(Topology::Belt) && !is_anchored(set) { surface.slop[lane] } else { 0.0 };
        self.gaps = Quad([rows.gaps[0][lane] + clearance, rows.gaps[1][lane] + clearance, 0.0, 0.0].each(f64::from));
        (self.eventful, self.play) = (surface.event_speed[lane] < f32::MAX, PLAY_DEPTH * f64::from(surface.slop[lane]));

        block.mass =
            Quad([rows.masses[0][lane], rows.masses[1][lane], rows.tangent_mass[lane], turning].each(f64::from));
        block.scale = Quad([1.0, 1.0, 1.0, rolling.at_least(context.settings.least_size).into()]);
        let impulses = Quad(self.forces.each(|force| f64::from(force * context.h)));
        (block.bounded, block.presses, block.impulse, block.anchor) = (true, true, impulses, impulses);
        (block.low, block.high) = (Quad::ZERO, Quad([FAR, if paired { FAR } else { 0.0 }, 0.0, 0.0]));
        // A deep overlap is corrected whatever force that takes. Friction would grow with that force, and wedge a pile for good.
        let depth = -rows.gaps[0][lane].at_most(rows.gaps[1][lane]) / context.settings.slop;
        let may_wedge = topology.is_none() && !is_anchored(set);
        let share = if may_wedge { (WEDGING_DEPTH - depth).floored(0.0).capped(1.0) } else { 1.0 };
        block.grip = Quad([0.0, 0.0, (rows.friction[lane] * share).into(), rolling.into()]);
    }

    /// Guesses that the points of a new contact push if they touch. A new pile would otherwise learn of the ground by
    /// one layer in each of Newton's steps.
    ///
    /// Friction that was sliding, by its rows' `speeds` at the start of the step, is guessed to slide on. Its impulse
    /// does not tell: as a damper it may have ended short of its bound.
    pub fn guess(&self, context: &Context<'_>, speeds: Quad, block: &mut Block) {
        if (speeds.0[2] + self.offsets.0[2]).abs() > f64::from(context.settings.sleep_speed) {
            block.free.0[2] = 0.0;
        }
        (0..2).filter(|&i| self.new && self.gaps.0[i] < self.play).for_each(|i| block.free.0[i] = 1.0);
    }

    /// Keeps the passes from moving any body through it.
    pub fn withdraw(&self, batch: &Batch, rows: &mut [ContactRows]) {
        let rows = &mut rows[self.row(batch)];
        rows.masks.lent |= 1 << (self.index % LANES);
        rows.inverse_masses.as_flattened_mut().iter_mut().for_each(|line| line[self.index] = 0.0);
    }

    /// Sets the speeds that its points are allowed, `elapsed` seconds into the step: enough to close a gap, or less than
    /// none to correct an overlap with no more than some `effort`.
    #[inline(always)]
    pub fn pose<S: Simd>(
        &self,
        simd: S,
        context: &Context<'_>,
        (opened, elapsed): (Four<S>, f32),
        effort: f64,
        block: &mut Block,
    ) {
        let (zero, rate, offsets) = (Four::splat(simd, 0.0), f64::from(context.rate), self.offsets.load(simd));
        let gaps = self.gaps.load(simd) + (opened + offsets * f64::from(elapsed)) * POINTS.load(simd);
        let overlap = (gaps + Four::splat(simd, self.play)).at_most(zero);
        let deep = (overlap + Four::splat(simd, context.settings.slop.into())).at_most(zero) * DEEP_RATE;
        let fastest = (deep - Four::splat(simd, effort / block.weight.0[0]))
            .at_least(Four::splat(simd, -f64::from(context.settings.push_speed)));
        block.push.store((overlap * (f64::from(CORRECTION) * rate)).at_least(fastest));
        block.room.store(gaps.at_least(zero) * rate);
        block.bias.store(offsets + block.room.load(simd));
        if self.eventful {
            // As in `bounce::unhindered`, a relax does not slow a point that is about to bounce.
            let idle = gaps.above(zero) & !block.impulse.load(simd).above(zero);
            let room = pick(idle, Four::splat(simd, 1e3 * f64::from(context.settings.unit)), zero);
            block.room.add(room);
            block.bias.add(room);
            block.push.add(-room);
        }
    }

    /// Writes back `share` of its block's impulses, and their totals.
    pub fn give_back(
        &self,
        context: &Context<'_>,
        batch: &mut Batch,
        rows: &mut [ContactRows],
        block: &Block,
        share: f32,
    ) {
        let (rows, lane) = (&mut rows[self.row(batch)], self.index);
        let bounded = |Quad([a, b, friction, rolling]): Quad, share: f32| {
            let [a, b] = [a, b].each(|it| (it as f32 * share).floored(0.0));
            let within = |impulse: f64, row: usize| (impulse as f32 * share).within(block.grip.0[row] as f32 * (a + b));
            [a, b, within(friction, 2), within(rolling, 3)]
        };
        let (impulses, totals) = (bounded(block.impulse, share), bounded(block.total, 1.0));
        for i in 0..2 {
            (rows.impulses[i][lane], rows.totals[i][lane]) = (impulses[i], totals[i]);
            (rows.inverse_masses[i][0][lane], rows.inverse_masses[i][1][lane]) = self.inverse_masses[i].into();
        }
        (rows.friction_impulse[lane], rows.friction_total[lane]) = (impulses[2], totals[2]);
        batch.contact_block_mut(self.set, lane as u32).forces.rolling[lane] = impulses[3] * context.rate;
    }
}
