//! The solver moves the awake bodies through one step.
//!
//! It is Erin Catto's *soft step*. A step is cut into substeps, each with one pass over the
//! constraints that also corrects their errors softly, a move, and a *relax* pass that takes the
//! correction's energy back out. Each pass starts from the last one's impulses. After the first
//! substep those are not applied constraint by constraint: each body is simply given again the change
//! of velocity that its constraints gave it in the substep before, which is the same sum.

mod bodies;
mod bounce;
mod contacts;
mod direct;
mod report;
mod rows;
#[allow(unsafe_code)]
mod schedule;

pub(crate) use bounce::{Impulses, Responses};
pub(crate) use direct::{CORRECTION, Law, Response, Slack, Visitor};
pub(crate) use report::{Reports, Strain, Strained, Stray};

use crate::body::{Extent, Inertia};
use crate::math::{Pose, Twist};
use crate::snapshot::carry;
use crate::structure::Structures;
use crate::team::PerWorker;
use crate::wide::{Real, Shared, Vector};
use crate::world::Settings;

#[derive(Default)]
pub(crate) struct Solver {
    workers: PerWorker<schedule::Scratch>,
    /// All batches' reports, for the stages that follow.
    pub reports: Reports,
    pub systems: direct::Systems,
}

carry!(Solver { scratch: [systems, workers, reports] });

/// The world's tables of bodies. Each batch writes only its own members.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub poses: Shared<'a, Pose>,
    pub velocities: Shared<'a, Twist>,
    pub previous: Shared<'a, Twist>,
    pub moves: Shared<'a, Twist>,
    pub loads: Shared<'a, Twist>,
    pub inertias: &'a [Inertia],
    pub extents: &'a [Extent],
    pub seats: &'a [u32],
}

/// What a kernel needs to know of the step.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub tables: Tables<'a>,
    pub settings: &'a Settings,
    graph: bounce::Graph<'a>,
    structures: &'a Structures,
    /// The length of the step and of a substep, in seconds.
    pub dt: f32,
    pub h: f32,
    /// One over `h`.
    pub rate: f32,
}

impl Context<'_> {
    /// How far a contact gives at rest, for its force times the sum of its bodies' inverse masses, in substeps of `h`.
    pub fn contact_give(strain: f32, h: f32) -> f32 {
        strain * h * h * (rows::SOFTNESS.yielding / rows::SOFTNESS.correction)
    }
}

/// A batch's bodies by seat, while constraints work on them.
#[derive(Clone, Copy)]
pub(crate) struct Seats<'a> {
    /// `extra` is the angle turned so far in this step.
    pub velocities: Shared<'a, Twist>,
    /// The displacement so far in this step. Its rotation is kept up only if the batch has joints.
    pub shifts: &'a [Pose],
    /// What this substep's [bounces](bounce) will add to the velocities after the move.
    late: Shared<'a, Twist>,
    bounces: &'a bounce::Bounces,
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

/// How a constraint that is meant to be rigid gives way. At rest it gives by
/// `yielding / correction · force · h² / mass`, where `h` is the substep.
#[derive(Clone, Copy)]
pub(crate) struct Softness {
    /// The share of its error that it corrects in a substep.
    pub correction: f32,
    /// The share of its impulse that it lets go of in a substep.
    pub yielding: f32,
}

impl Softness {
    /// The force times inverse mass at which it gives by some distance.
    pub fn strain_at(self, distance: f32, context: &Context<'_>) -> f32 {
        distance * self.correction / self.yielding * context.rate * context.rate
    }
}

/// The two bodies of the constraint in each lane.
pub(crate) struct Ends<R: Real> {
    pub velocities: [Twist<R>; 2],
    /// Each body's inverse mass and inverse inertia.
    pub yields: [R::Vec; 2],
}

impl<R: Real> Ends<R> {
    /// Gives the second body an impulse, and the first its opposite, with these moments.
    #[inline(always)]
    pub fn push(&mut self, impulse: R::Vec, moments: [R; 2]) {
        self.velocities[0].linear = self.velocities[0].linear - impulse * self.yields[0].x();
        self.velocities[1].linear = self.velocities[1].linear + impulse * self.yields[1].x();
        self.twist(moments);
    }

    #[inline(always)]
    pub fn twist(&mut self, moments: [R; 2]) {
        self.velocities[0].angular = self.velocities[0].angular - moments[0] * self.yields[0].y();
        self.velocities[1].angular = self.velocities[1].angular + moments[1] * self.yields[1].y();
    }
}
