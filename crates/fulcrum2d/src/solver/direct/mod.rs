//! The direct solve, for [structures](crate::stages::structures).
//!
//! A pass over the constraints moves a load on by only the mass of the bodies that it meets, so a light
//! body under a heavy one acts as a spring. A structure's constraints are therefore lent, for the step, to a
//! *system*, which solves all of their rows at once after the pass over the rest. No ratio of masses slows that.
//!
//! Substeps are there to make the passes stiff, and a system has no need of them for that. So while it moves gently,
//! it solves once for a *stride* of several.

mod contacts;
mod joints;
mod matrix;
mod newton;
mod pattern;
mod rows;
mod stride;
mod tolerance;

use std::mem::swap;

use contacts::HeldContact;
use glam::Vec2;
use joints::HeldJoint;
use newton::Newton;
use rows::Scales;
use stride::Trend;
use tolerance::Tolerance;

use super::bodies::BodyRows;
use super::{Context, Seats, Standing};
use crate::base::math::{Aabb, NONE};
use crate::base::twist::Twist;
use crate::base::wide::{Block, LANES, Quad};
use crate::graph::{Batch, JointIndex};
use crate::solver::contacts::ContactRows;
use crate::solver::joints::{CORRECTION, JointRow, Loan, Response, RowVisitor, bodies_of, set_lent};

/// The inertia of a body that cannot turn.
const UNTURNING: f64 = 1e60;

/// How a structure's joints must be able to give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topology {
    /// They make a tree, which can always close.
    #[default]
    Tree,
    /// They make loops, by themselves or with contacts, and those may be unable to.
    Loops,
    /// They make a long loop that is free to run round things, and that would jam if it were as taut as it is short.
    Belt,
}

/// A structure, as the solver is given it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub bodies: Vec<u32>,
    pub joints: Vec<JointIndex>,
    /// The set and the index of each contact.
    pub contacts: Vec<(u16, u32)>,
    /// The pairs by which it touches other structures. Those are left to the passes.
    pub between: Vec<u32>,
    pub topology: Topology,
    /// The fastest that a contact of its own closes, in units/s.
    pub closing: f32,
    /// Whether anything outside it holds it or presses on it, and whether anything is about to strike it or may bounce.
    pub supported: bool,
    pub jostled: bool,
    /// Whether a contact that is left to the passes presses hard on one of its bodies.
    pub pressed: bool,
    /// Whether a joint holds it to a body that does not yield.
    pub anchored: bool,
}

impl Plan {
    pub(super) fn clear(&mut self) {
        self.bodies.clear();
        self.joints.clear();
        self.contacts.clear();
        self.between.clear();
        (self.topology, self.closing) = (Topology::Tree, 0.0);
        (self.supported, self.jostled, self.pressed, self.anchored) = (false, false, false, false);
    }
}

/// The nodes of a constraint's bodies, with [`NONE`] for those that are not dynamic, and their first coupling.
#[derive(Clone, Copy, Debug)]
struct Incidence {
    nodes: [u32; 4],
    coupling: u32,
}

impl Incidence {
    /// Adds a coupling for each two nodes of a constraint.
    #[inline(always)]
    fn couple(nodes: [u32; 4], couplings: &mut Vec<[u32; 2]>) -> Self {
        let coupling = couplings.len() as u32;
        for [a, b] in [[0, 1], [0, 2], [1, 2], [0, 3], [1, 3], [2, 3]] {
            if nodes[b] != NONE && nodes[a] != NONE {
                couplings.push([nodes[a], nodes[b]]);
            }
        }
        Self { nodes, coupling }
    }
}

/// The lists that a system needs only while its batch is solved. A thread lends the same ones to batch after batch, and
/// so finds them in its cache.
#[derive(Default)]
pub(super) struct Lists {
    trends: Vec<Trend>,
    couplings: Vec<[u32; 2]>,
    ends: Vec<Incidence>,
    joints: Vec<HeldJoint>,
    contacts: Vec<HeldContact>,
    newton: newton::Lists,
}

/// One structure during a step.
#[derive(Clone, Debug, Default)]
pub(crate) struct System {
    pub plan: Plan,
    /// Whether its matrix was not too much work, and whether every solve so far has converged.
    pub taken: bool,
    pub converged: bool,
    /// The substeps that each of its solves is for.
    stride: u32,
    /// The substep at which the next of those begins.
    next_stride: u32,
    trends: Vec<Trend>,
    /// The pairs of nodes that its constraints join, and the ends of each joint and then of each contact.
    couplings: Vec<[u32; 2]>,
    ends: Vec<Incidence>,
    joints: Vec<HeldJoint>,
    contacts: Vec<HeldContact>,
    newton: Newton,
    /// Whether its rows are those of the bodies' present poses.
    posed: bool,
    /// Whether the last solve left speeds that must be taken back.
    pushed: bool,
    /// Whether it has velocities that the bodies are yet to be given.
    solved: bool,
}

#[inline(always)]
fn quad_of(twist: Twist) -> Quad {
    Quad([twist.linear.x.into(), twist.linear.y.into(), twist.angular.into(), 0.0])
}

#[inline(always)]
fn twist_of(Quad([x, y, angular, _]): Quad) -> Twist {
    Twist::new(Vec2::new(x as f32, y as f32), angular as f32)
}

/// What a system reads while it works, as other threads' systems may too: its batch, and that batch's working arrays.
pub(super) struct Surroundings<'a> {
    pub context: &'a Context<'a>,
    pub seats: Standing<'a>,
    pub batch: &'a Batch,
    pub rows: &'a [ContactRows],
    pub bodies: &'a [BodyRows],
}

/// The same for changing them, which systems do one at a time.
pub(super) struct Workspace<'a, 'b> {
    pub context: &'a Context<'a>,
    pub seats: Seats<'a>,
    pub batch: &'b mut Batch,
    pub rows: &'b mut [ContactRows],
    pub bodies: &'b mut [BodyRows],
}

impl System {
    /// The mass of its bodies, in kg, once it is taken.
    pub fn mass(&self) -> f32 {
        self.newton.scales.mass as f32
    }

    /// Takes some lists, or gives them back.
    pub(super) fn exchange(&mut self, lists: &mut Lists) {
        swap(&mut self.trends, &mut lists.trends);
        swap(&mut self.couplings, &mut lists.couplings);
        swap(&mut self.ends, &mut lists.ends);
        swap(&mut self.joints, &mut lists.joints);
        swap(&mut self.contacts, &mut lists.contacts);
        self.newton.exchange(&mut lists.newton);
    }

    /// Finds the order of elimination. It is not taken if the matrix would be too much work.
    pub(super) fn arrange(&mut self, &Surroundings { context, batch, .. }: &Surroundings<'_>) {
        let Self { plan, couplings, ends, .. } = self;
        couplings.clear();
        ends.clear();
        let node_of = |body: u32| if context.links.seats()[body] == 0 { NONE } else { context.nodes[body as usize] };
        for &joint in &plan.joints {
            let [a, b, c, d] = bodies_of(batch, joint);
            ends.push(Incidence::couple([node_of(a), node_of(b), node_of(c), node_of(d)], couplings));
        }
        for &(set, index) in &plan.contacts {
            let [a, b] = batch.set(set.into()).watches.blocks[index as usize / LANES].bodies.get(index as usize);
            ends.push(Incidence::couple([node_of(a), node_of(b), NONE, NONE], couplings));
        }
        self.taken = self.newton.matrix.pattern.fit(plan.bodies.len(), couplings);
        self.converged = self.taken;
    }

    /// Keeps its constraints from being warm started.
    pub(super) fn borrow(&mut self, Workspace { batch, .. }: &mut Workspace<'_, '_>) {
        let Self { plan, ends, .. } = self;
        self.contacts.clear();
        plan.joints.iter().for_each(|&joint| set_lent(batch, joint, true));
        let contacts = plan.contacts.iter().zip(&ends[plan.joints.len()..]);
        self.contacts.extend(contacts.map(|(&contact, &ends)| HeldContact::borrow(batch, contact, ends)));
    }

    fn weigh_bodies(&mut self, context: &Context<'_>) {
        let (tables, Newton { masses, shares, velocities, scales, .. }) = (&context.tables, &mut self.newton);
        masses.clear();
        let (mut mass, mut inertia, mut bounds) = (0.0, 0.0, Aabb::EMPTY);
        for &body in &self.plan.bodies {
            let (inverse_masses, position) =
                (tables.inertias[body as usize].inverse_masses(), tables.poses.get(body).position);
            let (own, turning) = (
                f64::from(1.0 / inverse_masses.x),
                if inverse_masses.y > 0.0 { f64::from(1.0 / inverse_masses.y) } else { 0.0 },
            );
            masses.push(Quad([own, own, if inverse_masses.y > 0.0 { turning } else { UNTURNING }, 0.0]));
            (mass, inertia, bounds) = (mass + own, inertia + turning, bounds.union(Aabb::around([position])));
        }
        shares.resize(masses.len(), Quad::ZERO);
        velocities.resize(masses.len(), Quad::ZERO);
        let span = (inertia / mass + 0.25 * f64::from(bounds.size().length_squared())).sqrt();
        let (span, unit) = (span.max(context.settings.least_size.into()), context.settings.unit.into());
        *scales = Scales { mass, span, unit, ..Scales::default() };
    }

    /// Makes its rows from the constraints, once those are prepared.
    pub(super) fn take(&mut self, workspace: &Surroundings<'_>) {
        if !self.contacts.is_empty() {
            self.plan.topology = self.plan.topology.max(Topology::Loops);
        }
        self.newton.tolerance = match self.plan.topology {
            _ if self.plan.joints.is_empty() => Tolerance::PILE,
            Topology::Tree | Topology::Loops => Tolerance::MACHINE,
            Topology::Belt => Tolerance::BELT,
        };
        self.weigh_bodies(workspace.context);
        self.joints.clear();
        for (&index, &ends) in self.plan.joints.iter().zip(&self.ends) {
            Loan::with(
                workspace.batch,
                index,
                #[inline(always)]
                |loan| self.joints.push(HeldJoint { index, ends, loan }),
            );
        }

        self.stride = self.choose_stride(workspace);
        self.next_stride = 0;

        let (striding, newton) = (self.striding(workspace.context), &mut self.newton);
        newton.blocks.clear();
        newton.terms.clear();
        (newton.factored, self.posed) = (false, false);
        self.joints.iter_mut().for_each(|joint| joint.loan.scale(self.stride as f32));
        joints::pose::<true>(&mut self.joints, &striding, workspace.seats, newton);
        let topology = (!self.joints.is_empty()).then_some(self.plan.topology);
        self.contacts
            .iter_mut()
            .for_each(|contact| contact.take(&striding, workspace.batch, workspace.rows, topology, newton));
    }

    /// Keeps the passes from moving any body through its contacts.
    pub(super) fn withdraw(&mut self, workspace: &mut Workspace<'_, '_>) {
        self.contacts.iter().for_each(|contact| contact.withdraw(workspace.batch, workspace.rows));
    }

    /// Gives its copies of the joints their impulses and, at the `end` of the step, their loads.
    pub(super) fn settle(&mut self, workspace: &Surroundings<'_>, end: bool) {
        joints::settle(
            &mut self.joints,
            workspace.context,
            workspace.seats,
            &self.newton.blocks,
            1.0 / self.stride as f32,
            end,
        );
    }

    /// Writes its impulses to the constraints, once it is settled: for bounces to see, or at the `end` of the step.
    pub(super) fn give_back(&mut self, workspace: &mut Workspace<'_, '_>, end: bool) {
        let (blocks, share) = (&self.newton.blocks, 1.0 / self.stride as f32);

        for joint in &self.joints {
            joint.loan.give_back(workspace.batch, joint.index);
            set_lent(workspace.batch, joint.index, !end);
        }
        for (contact, block) in self.contacts.iter().zip(&blocks[blocks.len() - self.contacts.len()..]) {
            contact.give_back(workspace.context, workspace.batch, workspace.rows, block, share);
        }
    }

    /// Takes the constraints again after bounces, with the loads that those have put on its joints.
    pub(super) fn take_back(&mut self, workspace: &mut Workspace<'_, '_>) {
        self.joints.iter_mut().for_each(|joint| Loan::with(workspace.batch, joint.index, |loan| joint.loan = loan));
        self.withdraw(workspace);
    }
}
