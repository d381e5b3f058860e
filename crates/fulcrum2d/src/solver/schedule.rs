//! The order of the solver's passes, for each batch.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use super::areas::{Bath, Seated, Surround};
use super::bodies::{self, BodyRows, Kick, Phase};
use super::bounce::{Bounces, Groups};
use super::direct::{Lists, Surroundings, System, Workspace};
use super::{Context, Pass, Reports, Scrutiny, Seats, Solver, Standing, Work, contacts, joints};
use crate::base::each::Each;
use crate::base::math::Pose;
use crate::base::memory::grow;
use crate::base::team::{Team, lock, unlocked};
use crate::base::twist::{SolverVelocity, Twist};
use crate::base::wide::{Aligned, LANES, ReadOnly, Shared, dispatch, prefetch};
use crate::graph::{Batch, Color, Graph, SeatTables};
use crate::model::Model;
use crate::solver::contacts::{ContactRows, Setting};

/// The least number of blocks of seats that are worth handing to another thread.
const GRAIN: usize = 4 * crate::base::team::sized(12);

/// Working arrays for one batch. Small batches reuse them while they are still in the cache.
#[derive(Default)]
pub(super) struct Scratch {
    velocities: Aligned<SolverVelocity>,
    shifts: Aligned<Pose>,
    bodies: Vec<BodyRows>,
    rows: Vec<ContactRows>,
    alerts: Vec<AtomicU64>,
    coasting: Aligned<SolverVelocity>,
    late: Aligned<Twist>,
    bounces: Bounces,
    groups: Groups,
    lists: Vec<Lists>,
}

/// The most blocks of seats in a batch whose rows are taken to stay in the cache from pass to pass.
const CACHED_BLOCKS: usize = 100;

/// The most bodies in a world whose steps are so short that bringing it into the cache is much of their cost.
pub(crate) const SMALL_WORLD: usize = crate::base::team::sized(64);

thread_local! { static COMMON: Cell<Option<Box<Mutex<Scratch>>>> = const { Cell::new(None) }; }

type Task<'a> = &'a (dyn Fn(&mut System, &Surroundings<'_>) + Sync);
type Change<'a> = &'a dyn Fn(&mut System, &mut Workspace<'_, '_>);

struct Run<'a> {
    context: Context<'a>,
    batch: &'a mut Batch,
    /// Its structures.
    systems: &'a mut [System],
    /// What areas do to it, if anything.
    bath: Option<(&'a mut Bath, &'a Surround)>,
    scratch: &'a mut Scratch,
    team: &'a mut Team,
    /// Blocks of seats.
    blocks: usize,
}

impl Run<'_> {
    fn move_bodies(&mut self, phase: Phase) {
        let Scratch { velocities, shifts, bodies, .. } = &mut *self.scratch;
        let ((size, share), context) = (self.team.shares(self.blocks, GRAIN), &self.context);
        let (rows, velocities) =
            (&mut bodies[1..self.blocks], &mut velocities.as_chunks_mut::<LANES>().0[1..self.blocks]);
        let shifts = &mut shifts.as_chunks_mut::<LANES>().0[1..self.blocks];
        if !share {
            return bodies::visit(context, phase, rows, velocities, shifts);
        }
        let work = rows.chunks_mut(size).zip(velocities.chunks_mut(size).zip(shifts.chunks_mut(size)));
        self.team.for_each(true, work, |(rows, (velocities, shifts)), _| {
            bodies::visit(context, phase, rows, velocities, shifts);
        });
    }

    fn kick_bodies(&mut self, kick: Kick) {
        let Scratch { velocities, coasting, late, bodies, .. } = &mut *self.scratch;
        let ((size, share), context) = (self.team.shares(self.blocks, GRAIN), &self.context);
        let [a, b] = [velocities, coasting].each(|it| it.as_chunks_mut::<LANES>().0[1..self.blocks].chunks_mut(size));
        let c = late.as_chunks_mut::<LANES>().0[1..self.blocks].chunks_mut(size);
        let work = bodies[1..self.blocks].chunks_mut(size).zip(a).zip(b.zip(c));
        self.team.for_each(share, work, |((rows, a), (b, c)), _| bodies::kick(context, kick, rows, [a, b], c));
    }

    /// Has areas act in the substep that begins `elapsed` seconds into the step.
    #[inline]
    fn bathe(&mut self, elapsed: f32) {
        let Some((bath, surround)) = &mut self.bath else { return };
        let Scratch { velocities, shifts, bodies, bounces, .. } = &mut *self.scratch;
        let rows = &mut bodies[..self.blocks];
        if elapsed == 0.0 {
            bath.prepare(&self.context, surround, rows);
        }
        bath.act(&self.context, surround, Seated { rows, velocities, shifts }, (elapsed, &mut bounces.lifts));
    }

    /// Resolves the bounces of the substep that begins `elapsed` seconds into the step. Returns whether any was due.
    fn bounce(&mut self, elapsed: f32) -> bool {
        if !std::mem::take(self.scratch.bounces.due.get_mut()) {
            return false;
        }
        let Scratch { coasting, late, .. } = &mut *self.scratch;
        coasting.grow(self.blocks, Twist::ZERO);
        late.grow(self.blocks, Twist::ZERO);
        self.kick_bodies(Kick::Begin { first: elapsed == 0.0 });
        self.give_back(false);
        let Scratch { coasting, late, shifts, bounces, bodies, rows, groups, .. } = &mut *self.scratch;

        let seats = Seats { velocities: Shared::new(coasting), late: Shared::new(late), shifts, bounces };
        groups.resolve(&self.context, (seats, &bodies[..self.blocks]), self.batch, rows, elapsed);
        self.visit_constraints(Pass::Bounce(elapsed));
        self.change(0..self.systems.len(), &System::take_back);
        self.kick_bodies(Kick::Early { first: elapsed == 0.0 });
        true
    }

    fn visit_constraints(&mut self, pass: Pass) {
        let Scratch { velocities, coasting, late, shifts, rows, alerts, bounces, .. } = &mut *self.scratch;
        let bouncing = matches!(pass, Pass::Bounce(_));
        let velocities = if bouncing { coasting } else { velocities };
        let (tables, context) =
            (&SeatTables { velocities: Shared::new(velocities), late: Shared::new(late) }, &self.context);
        let (shifts, bounces) = (&**shifts, &*bounces);
        if !bouncing {
            self.batch.visit_joints(tables, self.team, |tables, kernel, blocks| {
                joints::visit(context, Seats::new(tables, shifts, bounces), kernel, pass, blocks);
            });
        }
        if pass == Pass::Realign {
            return;
        }
        let (seats, streams) = (Seats::new(tables, shifts, bounces), self.blocks > CACHED_BLOCKS);
        self.batch.linkages_mut().iter_mut().for_each(|linkage| joints::visit_linkage(linkage, context, seats, pass));
        // The direct solve gives its contacts their impulses only after the last relax.
        let (finishes, last) = (self.systems.is_empty(), Pass::Relax(self.batch.substeps() as f32 * context.h));
        if finishes && pass == Pass::Finish {
            return;
        }
        let finishes = finishes && pass == last;
        self.batch.visit_contacts(tables, rows, self.team, &|tables, colors| {
            let seats = Seats::new(tables, shifts, bounces);
            contacts::visit(
                &mut Setting { context, seats, color: Color::default(), alerts, streams, finishes },
                pass,
                colors,
            );
        });
    }

    /// Has some of the structures change the batch, one by one.
    fn change(&mut self, systems: Range<usize>, change: Change<'_>) {
        if systems.is_empty() {
            return;
        }
        let Scratch { velocities, late, shifts, rows, bounces, bodies, .. } = &mut *self.scratch;
        let seats = Seats { velocities: Shared::new(velocities), late: Shared::new(late), shifts, bounces };
        let mut workspace = Workspace { context: &self.context, seats, batch: self.batch, rows, bodies };
        self.systems[systems]
            .iter_mut()
            .filter(|system| system.taken)
            .for_each(|system| change(system, &mut workspace));
    }

    /// Has each structure that is `chosen` do some work, and then change the batch. Threads share the work. A lone one takes a
    /// structure at a time, while that is in its cache, which comes to the same since they have no body in common.
    #[inline]
    fn visit_systems(&mut self, chosen: impl Fn(&System) -> bool + Sync, work: Task<'_>, change: Change<'_>) {
        let (count, chosen) = (self.systems.len(), |system: &System| system.taken && chosen(system));
        let ((size, share), mut start) = (self.team.pieces(count, 1), 0);
        while let Some(skipped) = self.systems[start..].iter().position(&chosen) {
            let (Scratch { velocities, shifts, rows, bodies, .. }, context, batch) =
                (&*self.scratch, &self.context, &*self.batch);
            let some = start + skipped..if share { count } else { start + skipped + 1 };
            self.team.for_each(share, self.systems[some.clone()].chunks_mut(size), |systems, _| {
                let seats = Standing { velocities: ReadOnly::new(velocities), shifts };
                let surroundings = Surroundings { context, seats, batch, rows, bodies };
                systems.iter_mut().filter(|system| chosen(system)).for_each(|system| work(system, &surroundings));
            });
            start = some.end;
            self.change(some, change);
        }
    }

    /// A pass that solves or relaxes in some substep.
    fn solve_constraints(&mut self, pass: Pass, substep: u32) {
        self.visit_constraints(pass);
        let relax = pass != Pass::Solve;
        self.visit_systems(
            |system| system.is_due(substep + u32::from(relax)),
            &|system, around| system.follow_pass(around, substep, relax),
            &|system, workspace| system.apply(workspace, relax),
        );
    }

    fn give_back(&mut self, end: bool) {
        self.visit_systems(|_| true, &|system, around| system.settle(around, end), &|system, workspace| {
            system.give_back(workspace, end)
        });
    }

    fn solve(mut self, reports: &mut Reports) {
        let (substeps, turn) = (self.batch.substeps(), self.batch.joints().iter().any(|set| set.lanes.len() > 0));
        self.move_bodies(Phase::Load);
        self.scratch.bounces.lifts.clear();
        self.bathe(0.0);
        self.visit_systems(|_| true, &System::arrange, &System::borrow);
        self.team.muster();
        self.visit_constraints(Pass::Prepare);
        self.change(0..self.systems.len(), &System::set_trends);
        self.visit_systems(|_| true, &System::take, &System::withdraw);
        for substep in 1..=substeps {
            // A thread that joins must fetch its share of the rows, which only several passes pay for.
            if substep <= substeps / 2 {
                self.team.muster();
            }
            let bounced = self.bounce((substep - 1) as f32 * self.context.h);
            if substep > 1 {
                self.bathe((substep - 1) as f32 * self.context.h);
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
        self.give_back(true);
        self.visit_constraints(Pass::Finish);
        self.bath.iter_mut().for_each(|(bath, _)| bath.finish(&self.context, &self.scratch.velocities));
        self.move_bodies(Phase::Store);
        reports.bounces.append(unlocked(&mut self.scratch.bounces.strikes));
        super::report::collect(
            &self.context,
            self.batch,
            &self.scratch.bodies[..self.blocks],
            (&self.scratch.rows, &self.scratch.alerts),
            reports,
        );
    }
}

fn solve_batch(
    (context, surround): (Context<'_>, &Surround),
    (batch, work): (&mut Batch, &mut Work),
    scratch: &mut Scratch,
    team: &mut Team,
) {
    let blocks = batch.seat_count();
    scratch.velocities.grow(blocks, Twist::ZERO);
    scratch.shifts.grow(blocks, Pose::IDENTITY);
    grow(&mut scratch.bodies, blocks, BodyRows::default);
    let (known, rows) = (scratch.rows.len(), batch.number_rows());
    if known < rows {
        grow(&mut scratch.rows, rows, ContactRows::default);
        (known..rows).for_each(|index| scratch.rows[index].index = index as u32);
        scratch.bounces.lanes.resize_with(rows, Default::default);
        scratch.alerts.resize_with(rows, Default::default);
    }
    if blocks <= CACHED_BLOCKS {
        // Each run of contacts sends for the next, but nothing would for the first of each color.
        batch
            .sets()
            .flat_map(|(_, set)| set.watches.blocks.iter().take(contacts::RUN))
            .for_each(|watch| prefetch(&watch.bodies));
    }
    dispatch!(context.settings.level, simd => for index in 1..blocks {
        scratch.bodies[index].seats = batch.seat_block(simd, index);
    });
    let bath = (!work.bath.bathers.is_empty()).then_some((&mut work.bath, surround));
    let systems = &mut work.systems[..work.used];
    grow(&mut scratch.lists, systems.len(), Lists::default);
    systems.iter_mut().zip(&mut scratch.lists).for_each(|(system, lists)| system.exchange(lists));
    Run { context, batch, systems, bath, scratch, team, blocks }.solve(&mut work.reports);
    systems.iter_mut().zip(&mut scratch.lists).for_each(|(system, lists)| system.exchange(lists));
}

impl Solver {
    /// Moves the awake bodies through the step, and adds to `reports` what later stages must act on.
    pub fn solve(
        &mut self,
        model: &mut Model,
        graph: &mut Graph,
        scrutiny: Scrutiny,
        team: &mut Team,
        reports: &mut Reports,
    ) {
        let (Self { workers, work, nodes, surround }, Model { settings, bodies, dt, .. }) = (self, model);
        for system in work.iter().flat_map(|work| &work.systems[..work.used]) {
            nodes.resize(bodies.data.slots(), 0);
            system.plan.bodies.iter().zip(0..).for_each(|(&body, node)| nodes[body as usize] = node);
        }
        workers.fit(team);
        // Small worlds that are stepped in turn would each have to bring their own working arrays back into the cache.
        let mut common = (bodies.data.slots() <= SMALL_WORLD)
            .then(|| COMMON.try_with(Cell::take).ok().flatten().unwrap_or_default());
        graph.for_each_batch(bodies, work, team, |links, &tables, batch, team, worker| {
            let h = *dt / batch.0.substeps() as f32;
            let context = Context { tables, settings, links, nodes, scrutiny, dt: *dt, h, rate: 1.0 / h };
            solve_batch(
                (context, surround),
                batch,
                &mut common.as_deref().map_or_else(|| workers.of(worker), lock),
                team,
            );
        });
        if common.is_some() {
            _ = COMMON.try_with(|slot| slot.set(common.take()));
        }
        reports.bounces.clear();
        work.iter_mut().for_each(|work| reports.append(&mut work.reports));
    }
}
