//! Impacts, resolved one by one in the order in which they happen.
//!
//! After the solve each body has a straight path through the step. Some must be looked at again:
//! bullets and sticky bodies, whose meetings the narrow phase kept from the solver, and
//! *strays*, which the solver knocked off the path that the narrow phase had cleared. Each is swept
//! for its first impact. The earliest of all is resolved, its bodies get new paths from that moment,
//! and those are swept in turn. A body that uses up its impacts [clumps](clump) with what it meets next.

mod bends;
mod clump;
mod impulse;
mod resolve;
mod sensors;
mod stick;
mod sweep;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Mutex;

pub(crate) use resolve::Blow;
use sweep::{Impact, Path};

use crate::World;
use crate::arena::Table;
use crate::collider::Traits;
use crate::math::{NONE, Pose};
use crate::narrow_phase::Hook;
use crate::snapshot::carry;
use crate::solver::Stray;
use crate::sort::sort_by_key;
use crate::team::lock;

/// The most impacts that one body has in one step.
const MAX_IMPACTS: u16 = 24;

/// The ratio of masses past which an impact hardly changes the heavier body's path.
const DWARFING: f32 = 20.0;

/// What a body is swept against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Nothing,
    /// What cannot yield.
    Walls,
    /// Also outlines, for a body that is one. Their capes and bays are far finer than they are thick.
    Outlines,
    /// Also dynamic bodies, if it would get well inside them. The solver deals with less than that.
    Deep,
    /// Everything that it would so much as dent.
    Exact,
}

/// A body's part in this step's impacts.
#[derive(Clone, Copy, Debug)]
struct Flight {
    scope: Scope,
    /// When the narrow phase expects its first impact.
    expected: f32,
    /// When its present path began.
    since: f32,
    /// If it bounced in the solver: its path until then, which is clear. Else a path that ends at once.
    first_leg: Path,
    /// Whether the solver may have let it into something.
    sunk: bool,
    /// The impacts that count toward its limit.
    impacts: u16,
    /// How often its path has changed, which tells whether a queued impact is out of date.
    turns: u32,
    /// How many meetings the narrow phase expects at the time of its first impact.
    meetings: u8,
    /// If it has clumped: the clump's first body, its own successor there, and what they ride on. Else [`NONE`].
    head: u32,
    next: u32,
    carrier: u32,
}

impl Flight {
    const NONE: Self = Self {
        scope: Scope::Nothing,
        expected: f32::MAX,
        since: 0.0,
        first_leg: Path::NONE,
        sunk: false,
        impacts: 0,
        turns: 0,
        meetings: 0,
        head: NONE,
        next: NONE,
        carrier: NONE,
    };

    fn is_spent(&self) -> bool {
        self.impacts >= MAX_IMPACTS || self.head != NONE
    }
}

/// A stretch of a body's way that an impact ended.
#[derive(Clone, Copy, Debug)]
struct Leg {
    body: u32,
    from: f32,
    until: f32,
    path: Path,
}

#[derive(Default)]
pub(crate) struct Continuous {
    /// How many sensors are in play.
    pub sensors: usize,
    flights: Table<Flight>,
    /// The bodies that have a flight.
    flying: Vec<u32>,
    queue: BinaryHeap<Reverse<Impact>>,
    legs: Vec<Leg>,
    /// The bodies that used up their impacts in the last step, sorted.
    spent: Vec<u32>,
    /// Colliders whose impact the hook has vetoed in this step.
    vetoed: Vec<[u32; 2]>,
    /// Bodies that stuck in this step, each with its target and its pose on it.
    riders: Vec<(u32, u32, Pose)>,
    /// The bodies of a clump that is being made.
    moved: Vec<u32>,
    bends: Vec<bends::Bend>,
}

carry!(Continuous { cached: [sensors, spent], scratch: [flights, flying, queue, legs, vetoed, riders, moved, bends] });

impl Continuous {
    fn flight(&self, body: u32) -> Flight {
        self.flights.0.get(body as usize).copied().unwrap_or(Flight::NONE)
    }

    fn sort_legs(&mut self) {
        sort_by_key(&mut self.legs, |leg| (leg.body, leg.until.to_bits(), leg.from.to_bits()));
    }

    fn widen(&mut self, body: u32, scope: Scope) -> &mut Flight {
        if self.flights.0.len() <= body as usize {
            self.flights.put(body, Flight::NONE);
        }
        let flight = &mut self.flights[body];
        if flight.scope == Scope::Nothing {
            self.flying.push(body);
        }
        flight.scope = flight.scope.max(scope);
        flight
    }

    pub fn expect_impact(&mut self, body: u32, time: f32) {
        let flight = self.widen(body, Scope::Exact);
        flight.expected = flight.expected.min(time);
    }

    /// Counts a meeting that is expected at some time, if that is within `window` of a body's first.
    pub fn count_meeting(&mut self, body: u32, time: f32, window: f32) {
        if let Some(flight) = self.flights.0.get_mut(body as usize).filter(|it| (time - it.expected).abs() <= window) {
            flight.meetings = flight.meetings.saturating_add(1);
        }
    }

    /// Whether a body's first impact is expected to be several at once.
    pub fn meets_several(&self, body: u32) -> bool {
        self.flight(body).meetings > 1
    }

    /// Whether a body was caught in more impacts than could be taken one by one in the last step.
    /// That means a pile, which is work for the solver.
    pub fn was_spent(&self, body: u32) -> bool {
        self.spent.binary_search(&body).is_ok()
    }

    pub fn first_impact(&self, body: u32) -> f32 {
        self.flight(body).expected
    }
}

impl World {
    pub(crate) fn resolve_impacts(&mut self, hook: Hook<'_>) {
        self.continuous.legs.clear();
        self.continuous.vetoed.clear();
        while let Some(Stray { body, far, sunk }) = self.solver.reports.strays.pop() {
            let is_compound = |&collider: &u32| self.colliders[collider].shape.compound.is_some();
            let scope = match far {
                // What flies on from a bounce, in the open, must meet the next thing as exactly.
                true if !self.is_crowded(body) && self.is_bouncy(body) => Scope::Exact,
                true => Scope::Deep,
                false if self.bodies.data[body].colliders.iter().any(is_compound) => Scope::Outlines,
                false => Scope::Walls,
            };
            self.continuous.widen(body, scope).sunk |= sunk;
        }
        self.bend_strays();
        for i in 0..self.continuous.flying.len() {
            let body = self.continuous.flying[i];
            if self.continuous.flight(body).scope > Scope::Walls {
                self.cover_flight(body, self.continuous.flight(body).first_leg.dt);
            }
        }
        self.sweep_all();

        while let Some(Reverse(impact)) = self.continuous.queue.pop() {
            let bodies = impact.colliders.map(|collider| self.colliders[collider].body);
            let current = [0, 1].map(|i| self.continuous.flight(bodies[i]).turns == impact.stamps[i]);
            if current == [true; 2] {
                self.resolve(impact, hook);
            } else if current[usize::from(impact.owner == bodies[1])] {
                // It was the other body that changed course. Nothing else is due before this was.
                self.queue_first_impact(impact.owner, impact.time());
            }
        }
        self.seat_riders();
        let Continuous { flying, flights, spent, legs, .. } = &mut self.continuous;
        let bent = flying.iter().map(|&body| (body, flights[body].first_leg)).filter(|(_, path)| path.dt > 0.0);
        legs.extend(bent.map(|(body, path)| Leg { body, from: 0.0, until: path.dt, path }));
        spent.clear();
        spent.extend(flying.drain(..).filter(|&body| std::mem::replace(&mut flights[body], Flight::NONE).is_spent()));
        spent.sort_unstable();
    }

    /// Finds every flying body's first impact. Nothing has changed yet, so threads can share this.
    fn sweep_all(&mut self) {
        const CHUNK: usize = crate::team::sized(32);
        let (mut team, queue) =
            (std::mem::take(&mut self.team), Mutex::new(std::mem::take(&mut self.continuous.queue)));
        let flying = &self.continuous.flying;
        team.for_each(flying.len() > 2 * CHUNK, flying.chunks(CHUNK), |bodies, _| {
            for impact in bodies.iter().filter_map(|&body| self.first_impact_of(body, 0.0)) {
                // Impacts are totally ordered, so the order of pushing leaves no trace.
                lock(&queue).push(Reverse(impact));
            }
        });
        self.team = team;
        self.continuous.queue = std::mem::take(&mut *lock(&queue));
    }

    fn is_crowded(&self, body: u32) -> bool {
        self.bodies.nodes[body].contacts() > 1
    }

    fn is_bouncy(&self, body: u32) -> bool {
        self.bodies.data[body]
            .colliders
            .iter()
            .any(|&collider| self.colliders[collider].traits.contains(Traits::BOUNCY))
    }

    /// Whether a body is so much heavier than another that meeting it should not hold it up.
    fn dwarfs(&self, body: u32, other: u32) -> bool {
        let [own, other] = [body, other].map(|body| self.bodies.inertias[body].inverse_mass);
        own > 0.0 && other > DWARFING * own
    }

    /// Grows a body's proxies around the rest of its path, so that other sweeps can find it.
    fn cover_flight(&mut self, body: u32, from: f32) {
        let path = self.path_of(body);
        self.cover_path(body, path.at(from), path.velocity.scaled(self.dt - from));
    }

    fn queue_first_impact(&mut self, body: u32, from: f32) {
        if let Some(impact) = self.first_impact_of(body, from) {
            self.continuous.queue.push(Reverse(impact));
        }
    }
}
