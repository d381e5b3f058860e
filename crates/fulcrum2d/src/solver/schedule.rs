//! The order of the solver's stages, and who runs them.
//!
//! This is the one place that shares body records between threads. Three facts make that sound, and
//! the world's self-check tests each: an awake body is a member of exactly one batch, no two constraints
//! of one color share a dynamic body, and neither do the contacts of two zones, but for the common one.

use std::sync::atomic::Ordering::Relaxed;

use super::bodies::{self, BodyRows, Kick, Phase};
use super::bounce::{Bounces, Graph, Groups};
use super::direct::{Bench, System};
use super::rows::{Kind, Rows};
use super::{Context, Pass, Seats, Tables, contacts};
use crate::island::{Batch, ContactSet, MAX_ZONES, Zone, is_anchored, is_overflow};
use crate::math::{Pose, Twist};
use crate::team::{Team, lock};
use crate::wide::{LANES, Shared};
use crate::{World, joint};

/// The least number of blocks that are worth handing to another thread.
const GRAIN: usize = crate::team::sized(12);

/// Working arrays for one batch. Small batches reuse them while they are still in the cache.
#[derive(Default)]
pub(super) struct Scratch {
    velocities: Vec<Twist>,
    shifts: Vec<Pose>,
    bodies: Vec<BodyRows>,
    rows: Vec<Rows>,
    coasting: Vec<Twist>,
    late: Vec<Twist>,
    bounces: Bounces,
    groups: Groups,
}

fn grow<T: Clone>(list: &mut Vec<T>, len: usize, value: T) {
    if list.len() < len {
        crate::memory::make_room(list, len);
        list.resize(len, value);
    }
}

struct Run<'a> {
    context: Context<'a>,
    batch: &'a mut Batch,
    /// Its structures.
    systems: &'a mut [System],
    scratch: &'a mut Scratch,
    team: &'a mut Team,
    /// Blocks of seats.
    blocks: usize,
}

/// How many of some blocks go in one piece of work, and whether there is more than one piece.
fn pieces(blocks: usize, grain: usize, team: &Team) -> (usize, bool) {
    let share = team.size() > 1 && blocks >= 2 * grain;
    (if share { blocks.div_ceil(2 * team.size()).max(grain) } else { blocks.max(1) }, share)
}

/// One pass over the contacts of a zone, a color at a time.
fn visit_zone(
    context: &Context<'_>,
    seats: Seats<'_>,
    pass: Pass,
    zone: &mut Zone,
    mut rows: &mut [Rows],
    team: &mut Team,
) {
    for (color, set) in zone.iter_mut().enumerate().filter(|(_, set)| set.watches.len() > 0) {
        let own = rows.split_off_mut(..set.rows()).unwrap_or_default();
        let kind = Kind { anchored: is_anchored(color), overflow: is_overflow(color) };
        let (size, share) = if kind.overflow { (own.len(), false) } else { pieces(own.len(), GRAIN, team) };
        if !share {
            contacts::visit(context, seats, kind, pass, own, &mut set.contacts.blocks, &set.watches.blocks);
            continue;
        }
        let blocks = set.contacts.blocks.chunks_mut(2 * size).zip(set.watches.blocks.chunks(2 * size));
        team.for_each(true, own.chunks_mut(size).zip(blocks), |(rows, (contacts, watches)), _| {
            contacts::visit(context, seats, kind, pass, rows, contacts, watches)
        });
    }
}

impl Run<'_> {
    fn move_bodies(&mut self, phase: Phase) {
        let Scratch { velocities, shifts, bodies, .. } = &mut *self.scratch;
        let ((size, share), context) = (pieces(self.blocks, 4 * GRAIN, self.team), &self.context);
        let velocities = velocities.as_chunks_mut::<LANES>().0[1..self.blocks].chunks_mut(size);
        let shifts = shifts.as_chunks_mut::<LANES>().0[1..self.blocks].chunks_mut(size);
        let work = bodies[1..self.blocks].chunks_mut(size).zip(velocities.zip(shifts));
        self.team.for_each(share, work, |(rows, (velocities, shifts)), _| {
            bodies::visit(context, phase, rows, velocities, shifts);
        });
    }

    fn kick_bodies(&mut self, kick: Kick) {
        let Scratch { velocities, coasting, late, bodies, .. } = &mut *self.scratch;
        let ((size, share), context) = (pieces(self.blocks, 4 * GRAIN, self.team), &self.context);
        let [a, b, c] =
            [velocities, coasting, late].map(|it| it.as_chunks_mut::<LANES>().0[1..self.blocks].chunks_mut(size));
        let work = bodies[1..self.blocks].chunks_mut(size).zip(a).zip(b.zip(c));
        self.team.for_each(share, work, |((rows, a), (b, c)), _| bodies::kick(context, kick, rows, [a, b, c]));
    }

    /// Resolves the bounces of the substep that begins `elapsed` seconds into the step. Returns whether any was due.
    fn bounce(&mut self, elapsed: f32) -> bool {
        if !self.scratch.bounces.due.swap(false, Relaxed) {
            return false;
        }
        let Scratch { coasting, late, .. } = &mut *self.scratch;
        [coasting, late].into_iter().for_each(|list| grow(list, self.blocks * LANES, Twist::ZERO));
        self.kick_bodies(Kick::Begin { first: elapsed == 0.0 });
        self.visit_systems(&|system, bench| system.give_back(bench, false));
        let Scratch { coasting, late, shifts, bounces, bodies, rows, groups, .. } = &mut *self.scratch;
        // SAFETY: only this thread uses them.
        let seats = unsafe { Seats { velocities: Shared::new(coasting), late: Shared::new(late), shifts, bounces } };
        groups.resolve(&self.context, (seats, &bodies[..self.blocks]), self.batch, rows, elapsed);
        self.visit_constraints(Pass::Bounce(elapsed));
        self.visit_systems(&System::take_back);
        self.kick_bodies(Kick::Early { first: elapsed == 0.0 });
        true
    }

    fn visit_constraints(&mut self, pass: Pass) {
        let Scratch { velocities, coasting, late, shifts, rows, bounces, .. } = &mut *self.scratch;
        let bouncing = matches!(pass, Pass::Bounce(_));
        let velocities = if bouncing { coasting } else { velocities };
        // SAFETY: each `for_each` below ends before the next begins, and covers either whole zones or
        // constraints of one color. Neither share a seat that is written: only the seats of dynamic bodies
        // are. Overflow colors, which do share bodies, are kept on one thread.
        let seats = unsafe { Seats { velocities: Shared::new(velocities), late: Shared::new(late), shifts, bounces } };
        let context = &self.context;

        for set in self.batch.joints.iter_mut().filter(|_| !bouncing) {
            let (kernel, (size, share)) = (set.kernel, pieces(set.lanes.blocks.len(), GRAIN, self.team));
            self.team.for_each(share, set.lanes.blocks.chunks_mut(size), |blocks, _| {
                joint::visit(context, seats, kernel, pass, blocks)
            });
        }
        if pass == Pass::Realign {
            return;
        }
        self.batch.linkages.iter_mut().for_each(|linkage| linkage.visit(context, seats, pass));

        let count = self.batch.cuts.zones();
        let mut rows = &mut rows[..];
        let mut zones = self.batch.contacts.iter_mut().map(|zone| {
            let own = rows.split_off_mut(..zone.iter().map(ContactSet::rows).sum());
            (zone, own.unwrap_or_default())
        });
        zones.by_ref().take(1).for_each(|(common, rows)| visit_zone(context, seats, pass, common, rows, self.team));
        if count == 0 {
            return;
        }
        // With many more threads than zones, it is better to share each color of each zone.
        if self.team.size() > 2 * count {
            return zones.for_each(|(zone, rows)| visit_zone(context, seats, pass, zone, rows, self.team));
        }
        let mut zones: [_; MAX_ZONES] = std::array::from_fn(|_| zones.next());
        self.team.for_each(true, zones[..count].iter_mut().flatten(), |(zone, rows), _| {
            visit_zone(context, seats, pass, zone, rows, &mut Team::default());
        });
    }

    /// Visits the structures in turn.
    fn visit_systems(&mut self, visit: &dyn Fn(&mut System, &mut Bench<'_, '_>)) {
        let Scratch { velocities, late, shifts, rows, bounces, bodies, .. } = &mut *self.scratch;
        // SAFETY: only this thread uses them.
        let seats = unsafe { Seats { velocities: Shared::new(velocities), late: Shared::new(late), shifts, bounces } };
        let mut bench = Bench { context: &self.context, seats, batch: self.batch, rows, bodies };
        self.systems.iter_mut().filter(|system| system.taken).for_each(|system| visit(system, &mut bench));
    }

    /// A pass that solves or relaxes in some substep.
    fn solve_constraints(&mut self, pass: Pass, substep: u32) {
        self.visit_constraints(pass);
        self.visit_systems(&|system, bench| system.follow_pass(bench, substep, pass != Pass::Solve));
    }

    fn solve(mut self) {
        let (substeps, turn) = (self.batch.substeps, self.batch.joints.iter().any(|set| set.lanes.len() > 0));
        self.move_bodies(Phase::Load);
        self.systems.iter_mut().for_each(|system| system.borrow(&self.context, self.batch));
        self.visit_constraints(Pass::Prepare);
        self.visit_systems(&System::take);
        for substep in 1..=substeps {
            let bounced = self.bounce((substep - 1) as f32 * self.context.h);
            if substep > 1 {
                self.move_bodies(Phase::Accelerate);
                if turn {
                    self.visit_constraints(Pass::Realign);
                }
            }
            let elapsed = substep as f32 * self.context.h;
            self.solve_constraints(Pass::Solve, substep - 1);
            self.move_bodies(Phase::Move { turn });
            if bounced {
                self.kick_bodies(Kick::Late);
            }
            self.solve_constraints(Pass::Relax(elapsed), substep - 1);
        }
        self.visit_systems(&|system, bench| system.give_back(bench, true));
        self.visit_constraints(Pass::Finish);
        self.move_bodies(Phase::Store);
        self.batch.reports.bounces.append(&mut lock(&self.scratch.bounces.strikes));
        super::report::collect(&self.context, self.batch, &self.scratch.bodies[..self.blocks], &self.scratch.rows);
    }
}

fn solve_batch(
    context: Context<'_>,
    (batch, systems): (&mut Batch, &mut [System]),
    scratch: &mut Scratch,
    team: &mut Team,
) {
    let blocks = (batch.first_guest_seat() + batch.guests.len()).div_ceil(LANES);
    let mut rows = 0;
    for set in batch.contacts.as_flattened_mut() {
        set.first_row = rows;
        rows += set.rows();
    }
    grow(&mut scratch.velocities, blocks * LANES, Twist::ZERO);
    grow(&mut scratch.shifts, blocks * LANES, Pose::IDENTITY);
    grow(&mut scratch.bodies, blocks, BodyRows::default());
    grow(&mut scratch.rows, rows, Rows::default());
    let seated = batch
        .members
        .chunks(LANES)
        .map(|bodies| (bodies, true))
        .chain(batch.guests.chunks(LANES).map(|bodies| (bodies, false)));
    scratch.bodies[1..].iter_mut().zip(seated).for_each(|(rows, (bodies, members))| rows.seat(bodies, members));

    let h = context.dt / batch.substeps as f32;
    let context = Context { h, rate: 1.0 / h, ..context };
    Run { context, batch, systems, scratch, team, blocks }.solve();
}

impl World {
    pub(crate) fn solve(&mut self) {
        self.review_zones();
        self.prepare_joints();
        self.find_structures();
        self.solver.workers.fit(&self.team);
        let bodies = &mut self.bodies;
        // SAFETY: a batch writes only its own members, and reads only those and bodies that are in
        // no batch, which nothing writes. Within a batch, members are written in `Phase::Store` alone,
        // each by the one thread that has its block.
        let tables = unsafe {
            Tables {
                poses: Shared::new(&mut bodies.poses.0),
                velocities: Shared::new(&mut bodies.velocities.0),
                previous: Shared::new(&mut bodies.previous.0),
                moves: Shared::new(&mut bodies.moves.0),
                loads: Shared::new(&mut bodies.loads.0),
                inertias: &bodies.inertias.0,
                extents: &bodies.extents.0,
                seats: &bodies.seats.0,
            }
        };
        let graph = Graph {
            pairs: &self.pairs.list,
            nodes: &bodies.nodes.0,
            bodies: &bodies.data,
            joints: &self.joints,
            islands: &self.islands.list,
        };
        let context = Context {
            tables,
            graph,
            structures: &self.structures,
            settings: &self.settings,
            dt: self.dt,
            h: self.dt,
            rate: 1.0 / self.dt,
        };
        let (batches, workers) = (&mut self.islands.batches, &self.solver.workers);

        let systems = &mut self.solver.systems;
        let is_small = |batch: &Batch| !batch.members.is_empty() && !batch.is_large();
        let share = batches.iter().filter(|batch| is_small(batch)).count() > 1;
        self.team.for_each(
            share,
            batches.iter_mut().zip(systems.of_batches()).filter(|(batch, _)| is_small(batch)),
            |batch, worker| {
                solve_batch(context, batch, &mut workers.of(worker), &mut Team::default());
            },
        );
        for batch in batches.iter_mut().zip(systems.of_batches()).filter(|(batch, _)| batch.is_large()) {
            solve_batch(context, batch, &mut workers.of(0), &mut self.team);
        }
        self.solver.reports.bounces.clear();
        for batch in batches {
            self.solver.reports.append(&mut batch.reports);
        }
        self.review_structures();
    }
}
