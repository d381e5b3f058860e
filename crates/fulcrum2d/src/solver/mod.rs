//! The solver moves the awake bodies through one step.
//!
//! It is Erin Catto's *soft step*. A step is cut into substeps, each with one pass over the
//! constraints that also corrects their errors softly, a move, and a *relax* pass that takes the
//! correction's energy back out. Each pass starts from the last one's impulses. After the first
//! substep those are not applied constraint by constraint: each body is simply given again the change
//! of velocity that its constraints gave it in the substep before, which is the same sum.

mod areas;
mod bodies;
mod bounce;
mod contacts;
mod direct;
mod joints;
mod report;

mod schedule;

pub(crate) use areas::{Bath, Bather, Figure, Medium, Shore, Surround, Term, Tread, pull_of};
pub(crate) use bounce::{Delassus, Impulses};
pub(crate) use direct::{Plan, System, Topology};
use joints::{CORRECTION, JointRow, Response, RowVisitor};
pub(crate) use report::{Reports, Strain, Strained, Strike, SweepRequest};

pub(crate) use schedule::SMALL_WORLD;

use crate::base::math::Pose;
use crate::base::settings::Settings;
use crate::base::team::PerWorker;
use crate::base::twist::{Extra, SolverVelocity, Turned, Twist};
use crate::base::wide::{ReadOnly, Real, Shared, Vector};
use crate::graph::{BodyTables, Links, SeatTables};

/// What is kept for one batch from step to step.
#[derive(Default)]
struct Work {
    /// If the last step had the same structures, each of these has the order of elimination that it found then.
    systems: Vec<System>,
    /// How many of those are in use.
    used: usize,
    bath: Bath,
    reports: Reports,
}

#[derive(Default)]
pub(crate) struct Solver {
    workers: PerWorker<schedule::Scratch>,
    work: Vec<Work>,
    surround: Surround,
    /// By body, its *node*: its index in its structure.
    nodes: Vec<u32>,
}

/// The costlier reports, which are wanted only in some steps.
#[derive(Clone, Copy)]
pub(crate) struct Scrutiny {
    /// Of joints that are strained, and of contacts that may be in a tower for having a body that touches only two things.
    pub strain: bool,
    /// Of such contacts in large heaps, and of those with the ground, on which towers that touch may stand.
    pub footings: bool,
}

impl Solver {
    /// Forgets the last step's structures and areas, for a step with so many batches.
    pub fn clear_plans(&mut self, batches: usize) {
        self.work.resize_with(batches, Work::default);
        for work in &mut self.work {
            work.used = 0;
            work.bath.bathers.clear();
        }
    }

    /// What areas are to do in this step: to all batches, and to one. A batch that has no bathers ignores the rest.
    pub fn surround(&mut self) -> &mut Surround {
        &mut self.surround
    }

    pub fn bath(&mut self, batch: u32) -> &mut Bath {
        &mut self.work[batch as usize].bath
    }

    pub fn bathers(&self) -> impl Iterator<Item = &Bather> {
        self.work.iter().flat_map(|work| &work.bath.bathers)
    }

    /// Adds a structure to a batch, and returns its plan, which is empty.
    pub fn add_plan(&mut self, batch: u32) -> &mut Plan {
        let Work { systems, used, .. } = &mut self.work[batch as usize];
        *used += 1;
        systems.resize_with(systems.len().max(*used), System::default);
        systems[*used - 1].taken = true;
        systems[*used - 1].plan.clear();
        &mut systems[*used - 1].plan
    }

    /// The plans that have been added.
    pub fn plans(&mut self) -> impl Iterator<Item = &mut Plan> {
        self.work.iter_mut().flat_map(|work| &mut work.systems[..work.used]).map(|system| &mut system.plan)
    }

    /// This step's structures.
    pub fn systems(&self) -> impl Iterator<Item = &System> {
        self.work.iter().flat_map(|work| &work.systems[..work.used])
    }

    pub fn release_scratch(&mut self) {
        self.work.iter_mut().for_each(|work| work.reports = Reports::default());
    }
}

/// What a kernel needs to know of the step.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub tables: BodyTables<'a>,
    pub settings: &'a Settings,
    links: &'a Links,

    /// By body, its *node*: its index in its structure.
    nodes: &'a [u32],
    scrutiny: Scrutiny,
    /// The length of the step and of a substep, in seconds.
    pub dt: f32,
    pub h: f32,
    /// One over `h`.
    pub rate: f32,
}

impl Context<'_> {
    /// How far a contact gives at rest, for its force times the sum of its bodies' inverse masses, in substeps of `h`.
    pub fn contact_deflection(strain: f32, h: f32) -> f32 {
        strain * h * h * (contacts::SOFTNESS.yielding / contacts::SOFTNESS.correction)
    }
}

/// A batch's bodies by seat, while constraints work on them.
#[derive(Clone, Copy)]
pub(crate) struct Seats<'a> {
    pub velocities: Shared<'a, SolverVelocity>,
    /// The displacement so far in this step. Its rotation is kept up only if the batch has joints.
    pub shifts: &'a [Pose],
    /// What this substep's [bounces](bounce) will add to the velocities after the move.
    late: Shared<'a, Twist>,
    bounces: &'a bounce::Bounces,
}

impl<'a> Seats<'a> {
    #[inline(always)]
    fn new(
        &SeatTables { velocities, late }: &SeatTables<'a>,
        shifts: &'a [Pose],
        bounces: &'a bounce::Bounces,
    ) -> Self {
        Self { velocities, shifts, late, bounces }
    }

    #[inline(always)]
    fn standing(self) -> Standing<'a> {
        Standing { velocities: ReadOnly::of(self.velocities), shifts: self.shifts }
    }
}

/// The same, for what only reads them.
#[derive(Clone, Copy)]
pub(crate) struct Standing<'a> {
    velocities: ReadOnly<'a, SolverVelocity>,
    shifts: &'a [Pose],
}

/// One visit to every constraint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pass {
    /// Sets constraints up for the step, and applies the last step's impulses.
    Prepare,
    /// Completes the joints' impulses for this substep.
    Realign,
    /// Resolves the bounces of the substep that begins this many seconds into the step.
    Bounce(f32),
    Solve,
    /// Solves rigidly, this many seconds into the step.
    Relax(f32),
    /// Keeps the results, and notes what should be reported.
    Finish,
}

/// How a constraint that is meant to be rigid gives way: as a spring of angular frequency `ω` and damping ratio `ζ`.
///
/// Over a substep `h`, backward Euler gives a row of effective mass `m`, error `C` and final speed `Ċ` the impulse
///
/// ```text
/// λ = −m h (ω² (C + h Ċ) + 2ζω Ċ),   that is,   Ċ + β C/h + γ λ/m = 0,
/// with β = hω / (2ζ + hω)   and   γ = 1 / (hω (2ζ + hω)).
/// ```
///
/// `β` and `γ` are fixed, so `hω = √(β/γ)` is too, and shorter substeps are stiffer. At rest a force `F` leaves the
/// error `(γ/β) F h² / m`.
#[derive(Clone, Copy)]
pub(crate) struct Softness {
    /// `β`: the share of its error that it corrects in a substep.
    pub correction: f32,
    /// `γ`: the share of its impulse that it lets go of in a substep.
    pub yielding: f32,
}

impl Softness {
    /// The force times inverse mass at which it gives by some distance.
    pub fn strain_at(self, distance: f32, context: &Context<'_>) -> f32 {
        distance * self.correction / self.yielding * context.rate * context.rate
    }
}

/// The two bodies of the constraint in each lane.
pub(crate) struct BodyPair<R: Real, X: Extra = Turned> {
    pub velocities: [Twist<R, X>; 2],
    /// Each body's inverse mass and inverse inertia.
    pub inverse_masses: [R::Vec; 2],
}

impl<R: Real, X: Extra> BodyPair<R, X> {
    /// Gives the second body an impulse, and the first its opposite, with these moments.
    #[inline(always)]
    pub fn push(&mut self, impulse: R::Vec, moments: [R; 2]) {
        self.velocities[0].linear = self.velocities[0].linear - impulse * self.inverse_masses[0].x();
        self.velocities[1].linear = self.velocities[1].linear + impulse * self.inverse_masses[1].x();
        self.twist(moments);
    }

    #[inline(always)]
    pub fn twist(&mut self, moments: [R; 2]) {
        self.velocities[0].angular = self.velocities[0].angular - moments[0] * self.inverse_masses[0].y();
        self.velocities[1].angular = self.velocities[1].angular + moments[1] * self.inverse_masses[1].y();
    }
}
