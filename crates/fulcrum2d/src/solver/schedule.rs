//! The order of the solver's passes, for each batch.

use std::sync::atomic::Ordering::Relaxed;

use super::bodies::{self, BodyRows, Kick, Phase};
use super::bounce::{Bounces, Groups};
use super::direct::{System, Workspace};
use super::rows::ContactRows;
use super::{Context, Pass, Reports, Scrutiny, Seats, Solver, Work, contacts, joints};
use crate::base::math::Pose;
use crate::base::team::{Team, lock};
use crate::base::twist::{SolverVelocity, Twist};
use crate::base::wide::{LANES, Shared};
use crate::graph::{Batch, Graph, SeatTables};
use crate::model::Model;

/// The least number of blocks of seats that are worth handing to another thread.
const GRAIN: usize = 4 * crate::base::team::sized(12);

/// Working arrays for one batch. Small batches reuse them while they are still in the cache.
#[derive(Default)]
pub(super) struct Scratch {
    velocities: Vec<SolverVelocity>,
    shifts: Vec<Pose>,
    bodies: Vec<BodyRows>,
    rows: Vec<ContactRows>,
    coasting: Vec<SolverVelocity>,
    late: Vec<Twist>,
    bounces: Bounces,
    groups: Groups,
}

fn grow<T: Clone>(list: &mut Vec<T>, len: usize, value: T) {
    if list.len() < len {
        crate::base::memory::make_room(list, len);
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

impl Run<'_> {
    fn move_bodies(&mut self, phase: Phase) {
        let Scratch { velocities, shifts, bodies, .. } = &mut *self.scratch;
        let ((size, share), context) = (self.team.pieces(self.blocks, GRAIN), &self.context);
        let velocities = velocities.as_chunks_mut::<LANES>().0[1..self.blocks].chunks_mut(size);
        let shifts = shifts.as_chunks_mut::<LANES>().0[1..self.blocks].chunks_mut(size);
        let work = bodies[1..self.blocks].chunks_mut(size).zip(velocities.zip(shifts));
        self.team.for_each(share, work, |(rows, (velocities, shifts)), _| {
            bodies::visit(context, phase, rows, velocities, shifts);
        });
    }

    fn kick_bodies(&mut self, kick: Kick) {
        let Scratch { velocities, coasting, late, bodies, .. } = &mut *self.scratch;
        let ((size, share), context) = (self.team.pieces(self.blocks, GRAIN), &self.context);
        let [a, b] = [velocities, coasting].map(|it| it.as_chunks_mut::<LANES>().0[1..self.blocks].chunks_mut(size));
        let c = late.as_chunks_mut::<LANES>().0[1..self.blocks].chunks_mut(size);
        let work = bodies[1..self.blocks].chunks_mut(size).zip(a).zip(b.zip(c));
        self.team.for_each(share, work, |((rows, a), (b, c)), _| bodies::kick(context, kick, rows, [a, b], c));
    }

    /// Resolves the bounces of the substep that begins `elapsed` seconds into the step. Returns whether any was due.
    fn bounce(&mut self, elapsed: f32) -> bool {
        if !self.scratch.bounces.due.swap(false, Relaxed) {
            return false;
        }
        let Scratch { coasting, late, .. } = &mut *self.scratch;
        grow(coasting, self.blocks * LANES, Twist::ZERO);
        grow(late, self.blocks * LANES, Twist::ZERO);
        self.kick_bodies(Kick::Begin { first: elapsed == 0.0 });
        self.visit_systems(&|system, workspace| system.give_back(workspace, false));
        let Scratch { coasting, late, shifts, bounces, bodies, rows, groups, .. } = &mut *self.scratch;

        let seats = Seats { velocities: Shared::new(coasting), late: Shared::new(late), shifts, bounces };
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
        let (tables, context) =
            (SeatTables { velocities: Shared::new(velocities), late: Shared::new(late) }, &self.context);
        let (shifts, bounces) = (&shifts[..], &*bounces);
        if !bouncing {
            self.batch.visit_joints(tables, self.team, |tables, kernel, blocks| {
                joints::visit(context, Seats::new(tables, shifts, bounces), kernel, pass, blocks);
            });
        }
        if pass == Pass::Realign {
            return;
        }
        let seats = Seats::new(tables, shifts, bounces);
        self.batch.linkages_mut().iter_mut().for_each(|linkage| joints::visit_linkage(linkage, context, seats, pass));
        self.batch.visit_contacts(tables, rows, self.team, |tables, color, rows, blocks, watches| {
            contacts::visit(context, Seats::new(tables, shifts, bounces), color, pass, rows, blocks, watches);
        });
    }

    /// Visits the structures in turn.
    fn visit_systems(&mut self, visit: &dyn Fn(&mut System, &mut Workspace<'_, '_>)) {
        let Scratch { velocities, late, shifts, rows, bounces, bodies, .. } = &mut *self.scratch;

        let seats = Seats { velocities: Shared::new(velocities), late: Shared::new(late), shifts, bounces };
        let mut workspace = Workspace { context: &self.context, seats, batch: self.batch, rows, bodies };
        self.systems.iter_mut().filter(|system| system.taken).for_each(|system| visit(system, &mut workspace));
    }

    /// A pass that solves or relaxes in some substep.
    fn solve_constraints(&mut self, pass: Pass, substep: u32) {
        self.visit_constraints(pass);
        self.visit_systems(&|system, workspace| system.follow_pass(workspace, substep, pass != Pass::Solve));
    }

    fn solve(mut self, reports: &mut Reports) {
        let (substeps, turn) = (self.batch.substeps(), self.batch.joints().iter().any(|set| set.lanes.len() > 0));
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
        self.visit_systems(&|system, workspace| system.give_back(workspace, true));
        self.visit_constraints(Pass::Finish);
        self.move_bodies(Phase::Store);
        reports.bounces.append(&mut lock(&self.scratch.bounces.strikes));
        super::report::collect(
            &self.context,
            self.batch,
            &self.scratch.bodies[..self.blocks],
            &self.scratch.rows,
            reports,
        );
    }
}

fn solve_batch(context: Context<'_>, (batch, work): (&mut Batch, &mut Work), scratch: &mut Scratch, team: &mut Team) {
    let blocks = batch.seat_count();
    grow(&mut scratch.velocities, blocks * LANES, Twist::ZERO);
    grow(&mut scratch.shifts, blocks * LANES, Pose::IDENTITY);
    grow(&mut scratch.bodies, blocks, BodyRows::default());
    grow(&mut scratch.rows, batch.number_rows(), ContactRows::default());
    scratch.bodies[1..].iter_mut().zip(batch.seat_blocks()).for_each(|(rows, seats)| rows.seats = seats);
    Run { context, batch, systems: &mut work.systems[..work.used], scratch, team, blocks }.solve(&mut work.reports);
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
        let (Self { workers, work, nodes }, Model { settings, bodies, joints, dt, .. }) = (self, model);
        for system in work.iter().flat_map(|work| &work.systems[..work.used]) {
            nodes.resize(bodies.data.slots(), 0);
            system.plan.bodies.iter().zip(0..).for_each(|(&body, node)| nodes[body as usize] = node);
        }
        workers.fit(team);
        graph.for_each_batch(bodies, work, team, |links, &tables, batch, team, worker| {
            let h = *dt / batch.0.substeps() as f32;
            let context = Context { tables, settings, links, joints, nodes, scrutiny, dt: *dt, h, rate: 1.0 / h };
            solve_batch(context, batch, &mut workers.of(worker), team);
        });
        reports.bounces.clear();
        work.iter_mut().for_each(|work| reports.append(&mut work.reports));
    }
}
