//! The direct solve, for islands under heavy load.
//!
//! A pass over the constraints moves a load on by only the mass of the bodies that it meets, so a light
//! body under a heavy one acts as a spring. For a *laden* island, each pass is therefore followed by a
//! solve of all its rows at once, which no ratio of masses slows. If that finds no answer within its
//! allowance, the pass's own result stands.

mod contact;
mod envelope;
mod newton;
mod plan;

use newton::{Demand, Newton, Row, Term};

use super::rows::Rows;
use super::{Context, Pass, Seats};
use crate::Vec2;
use crate::island::{Batch, is_anchored};
use crate::math::{NONE, Twist};
use crate::wide::{LANES, TWIN_LANES};

/// The share of its error that a rigid row corrects in a substep. No energy comes of it, since the
/// relax takes it all back.
pub(crate) const CORRECTION: f32 = 0.4;

/// How many times a rigid row is outweighed by one against something that cannot yield.
const ANCHORING: f64 = 100.0;

/// An island stays laden while some row's impulse would move its own bodies this many slops in a substep.
const LOADED: f32 = 0.6;

/// The usual passes can be left with impulses that would give their own bodies this speed, in m/s.
const BEARABLE: f32 = 60.0;

/// An error in a speed that does not matter, in m/s or rad/s.
const TOLERANCE: f64 = 1e-3;

/// How a row's impulse depends on its speed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Response {
    /// It keeps the speed at zero, as far as its limits allow.
    Rigid,
    /// The same, and it has the last word.
    Anchored,
    /// Its impulse is `pull`, less `damping` times its speed, both per unit of the row's own mass.
    Spring { pull: f32, damping: f32 },
    /// It damps the row as this much mass would, less the row's own. A light body in a taut chain would
    /// otherwise swing sideways faster than substeps can follow: the geometric stiffness of Tournier and others.
    Brace(f32),
}

/// What one row of a constraint asks for, in one pass.
pub(crate) struct Law<'a> {
    /// Each seat, and how its velocity adds to the row's speed.
    pub terms: &'a [(u32, Twist)],
    /// The rest of its speed.
    pub bias: f32,
    pub response: Response,
    pub limits: Option<[f32; 2]>,
    /// For friction: the coefficient, and how many of the rows just before it press.
    pub friction: Option<(f32, usize)>,
}

impl<'a> Law<'a> {
    pub fn new(terms: &'a [(u32, Twist)], bias: f32, response: Response, limits: Option<[f32; 2]>) -> Self {
        Self { terms, bias, response, limits, friction: None }
    }
}

/// Is shown a row and its present impulse. Returns how much that impulse is to change.
pub(crate) type Visitor<'a> = &'a mut dyn FnMut(Law<'_>, f32) -> f32;

/// Where a constraint is in its batch.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Link {
    Contact { set: u16, index: u32 },
    Joint { set: usize, index: u32 },
    Linkage(u32),
}

/// One laden island during a step.
#[derive(Clone, Debug, Default)]
pub(crate) struct System {
    pub island: u32,
    /// Whether a row bore enough for the island to stay laden.
    pub loaded: bool,
    /// Whether it ran out of allowance.
    pub spent: bool,
    bodies: Vec<u32>,
    /// Each seat's place in `bodies`.
    places: Vec<u32>,
    /// For each body, the first place that it is coupled to.
    firsts: Vec<usize>,
    links: Vec<Link>,
    /// The weight of a rigid row that slides, and of one that turns.
    weights: [f64; 2],
    newton: Newton,
}

/// The laden islands of each batch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Systems {
    pub(super) by_batch: Vec<Vec<System>>,
    spares: Vec<System>,
}

impl Systems {
    /// Empties it, for a step with so many batches.
    pub fn clear(&mut self, batches: usize) {
        self.by_batch.iter_mut().rev().for_each(|systems| self.spares.extend(systems.drain(..).rev()));
        self.by_batch.resize_with(batches, Vec::new);
    }

    /// A system to plan, which has its memory from an earlier step if it can.
    pub fn spare(&mut self) -> System {
        self.spares.pop().unwrap_or_default()
    }

    /// Gives a system to a batch, or with none, takes it back.
    pub fn add(&mut self, batch: Option<u32>, system: System) {
        batch.map_or(&mut self.spares, |batch| &mut self.by_batch[batch as usize]).push(system);
    }

    pub fn all(&self) -> impl Iterator<Item = &System> {
        self.by_batch.iter().flatten()
    }
}

impl System {
    fn place_of(&self, seat: u32) -> Option<usize> {
        self.places.get(seat as usize).filter(|&&place| place != NONE).map(|&place| place as usize)
    }

    /// Follows a [`Pass::Solve`] or a [`Pass::Relax`], `elapsed` seconds into the step.
    pub(super) fn correct(
        &mut self,
        context: &Context<'_>,
        seats: Seats<'_>,
        pass: Pass,
        elapsed: f32,
        batch: &mut Batch,
        rows: &mut [Rows],
    ) {
        if self.spent {
            return;
        }
        let (relax, links) = (pass != Pass::Solve, std::mem::take(&mut self.links));
        let mut visit = |visitor: Visitor<'_>| {
            for &link in &links {
                match link {
                    Link::Contact { set, index } => {
                        let (own, index, anchored) =
                            (&batch.sets()[usize::from(set)], index as usize, is_anchored(set.into()));
                        let surface = &own.contacts.blocks[index / LANES].surface;
                        let rows = &mut rows[own.first_row + index / TWIN_LANES];
                        rows.laws(context, seats, anchored, relax, elapsed, index, surface, visitor);
                    }
                    Link::Joint { set, index } => batch.joints[set].laws(context, seats, relax, index, visitor),
                    Link::Linkage(index) => batch.linkages[index as usize].laws(context, seats, relax, visitor),
                }
            }
        };

        self.newton.terms.clear();
        let mut count = 0..;
        visit(&mut |law, given| {
            self.take_row(context, seats, relax, count.next().unwrap_or(0), &law, given);
            0.0
        });
        let solved = self.newton.solve();
        self.spent = self.newton.allowance == 0;
        // The usual passes are to take over, and must not be left with more than they can keep in balance.
        let eased = (!solved || self.spent) && self.newton.ease(f64::from(BEARABLE * context.settings.unit));
        if solved || eased {
            let mut count = 0..;
            visit(&mut |_, _| self.apply_row(context, seats, count.next().unwrap_or(0)));
        }
        self.links = links;
    }

    fn take_row(
        &mut self,
        context: &Context<'_>,
        seats: Seats<'_>,
        relax: bool,
        index: usize,
        law: &Law<'_>,
        given: f32,
    ) {
        let start = self.newton.terms.len();
        let (mut speed, mut response) = (f64::from(law.bias), 0.0);
        for &(seat, gradient) in law.terms {
            if let Some(place) = self.place_of(seat) {
                let yields = context.tables.inertias[self.bodies[place] as usize].yields();
                let lever = if yields.y > 0.0 { gradient.angular } else { 0.0 };
                response += f64::from(gradient.linear.length_squared() * yields.x + lever * lever * yields.y);
                let gradient = [gradient.linear.x, gradient.linear.y, lever].map(f64::from);
                self.newton.terms.push(Term { place, gradient });
            }
            speed += f64::from(gradient.dot(seats.velocities.get(seat)));
        }

        let (given, turns) = (f64::from(given), law.terms.iter().all(|(_, gradient)| gradient.linear == Vec2::ZERO));
        // A rigid row is a very stiff damper. A relax starts it from the impulse that it has, so that it
        // leaves no speed; a solve starts it from none, so that rows which conflict stay bounded.
        let (kept, rigid) = (if relax { given } else { 0.0 }, self.weights[usize::from(turns)]);
        let (rest, rigidity) = match law.response {
            _ if response == 0.0 => (given, 0.0),
            Response::Rigid => (kept, rigid),
            Response::Anchored => (kept, rigid * ANCHORING),
            Response::Spring { .. } if relax => (given, 0.0),
            Response::Spring { pull, damping } => (f64::from(pull) / response, f64::from(damping) / response),
            Response::Brace(mass) => (0.0, (f64::from(mass) - 1.0 / response).max(0.0)),
        };
        if index == self.newton.rows.len() {
            self.newton.rows.push(Row::starting_from(given));
        }
        let row = &mut self.newton.rows[index];
        row.demand = Demand {
            terms: start..self.newton.terms.len(),
            rest,
            rigidity,
            speed,
            limits: law.limits.map(|limits| limits.map(f64::from)),
            friction: law.friction.map(|(coefficient, points)| (coefficient.into(), points)),
            response,
            tolerance: TOLERANCE * if turns { 1.0 } else { context.settings.unit.into() },
        };
        // A brace belongs to no constraint, so its impulse is kept here.
        if !matches!(law.response, Response::Brace(_)) {
            row.given = given;
        }
    }

    /// Gives the bodies a row's new impulse. Returns the change.
    fn apply_row(&mut self, context: &Context<'_>, seats: Seats<'_>, index: usize) -> f32 {
        let row = &mut self.newton.rows[index];
        let change = (row.settled - row.given) as f32;
        row.given = row.settled;
        self.loaded |= (row.settled.abs() * row.demand.response) as f32 * context.h > LOADED * context.settings.slop;
        for Term { place, gradient } in &self.newton.terms[row.demand.terms.clone()] {
            let (body, [x, y, lever]) = (self.bodies[*place] as usize, gradient.map(|it| it as f32 * change));
            let (seat, yields) = (context.tables.seats[body], context.tables.inertias[body].yields());
            let answer = Twist::new(Vec2::new(x, y) * yields.x, lever * yields.y);
            seats.velocities.set(seat, seats.velocities.get(seat).plus(answer));
        }
        change
    }
}
