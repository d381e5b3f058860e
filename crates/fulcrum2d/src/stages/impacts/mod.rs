//! Impacts, resolved one by one in the order in which they happen.
//!
//! After the solve each body has a straight path through the step. Some must be looked at again:
//! bullets and sticky bodies, whose meetings the narrow phase kept from the solver, and
//! those that the solver knocked off the path that the narrow phase had cleared. Each is swept
//! for its first impact. The earliest of all is resolved, its bodies get new paths from that moment,
//! and those are swept in turn. A body that uses up its impacts [clumps](clump) with what it meets next, and one that
//! meets very many specks [puts off](debts) what they do to its path.

mod bends;
mod clump;
mod debts;
mod impulse;
mod mobility;
mod resolve;
mod seating;
mod stick;
mod sweep;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Mutex;

use debts::Due;
use mobility::Mounts;
use rustc_hash::FxHashSet;
use seating::Seating;
use sweep::Impact;

use crate::base::arena::Table;
use crate::base::each::Each;
use crate::base::math::NONE;
use crate::base::saved::carry;
use crate::base::team::{Team, lock};
use crate::base::thresholds::{BUSY_SWEEPS, DWARFING_RATIO, MAX_IMPACTS};
use crate::base::twist::Twist;
use crate::base::wide::{Real, prefetch};
use crate::broad_phase::BroadPhase;
use crate::graph::{Edit, Links, View};
use crate::model::Model;
use crate::model::body::Accuracy;
use crate::model::collider::Traits;
use crate::model::hook::Hook;
use crate::solver::{Reports, SweepRequest};
use crate::stages::paths::{Bend, Leg, Path, path_of};
use crate::stages::route::{Expected, Forecast, Spent};

#[cfg(test)]
thread_local! {
    /// How many pairs this thread's impacts have looked at, of colliders or of jointed bodies.
    pub(crate) static PAIRS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

/// Impacts, the earliest first.
type Queue = BinaryHeap<Reverse<Impact>>;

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
struct SweptBody {
    scope: Scope,
    expected: Expected,
    /// When its present path began.
    since: f32,
    /// If it bounced in the solver: its path until then, which is clear. Else a path that ends at once.
    first_leg: Path,
    /// The [key](Bend::key) of its first such bounce, while that is looked for.
    first_bend: u64,
    /// Whether the solver may have let it into something.
    sunk: bool,
    /// The impacts that count toward its limit.
    impacts: u16,
    /// How often its path has changed, which tells whether a queued impact is out of date.
    turns: u32,

    /// How often it has been swept again for something that did not count toward its limit.
    repeats: u8,
    /// What it has [taken on](debts) since its path last changed, as a share of its mass.
    load: f32,
    /// How much further it should go than that path takes it.
    owed: Twist,

    /// If it has clumped: the clump's first body, its own successor there, and what they are pinned to. Else [`NONE`].
    head: u32,
    next: u32,
    carrier: u32,
    /// If it is a clump's first body: the mass that may still ride on that, in kg.
    room: f32,
}

impl SweptBody {
    const NONE: Self = Self {
        scope: Scope::Nothing,
        expected: Expected::NOTHING,
        since: 0.0,
        first_leg: Path::NONE,
        first_bend: u64::MAX,
        sunk: false,
        impacts: 0,
        turns: 0,

        repeats: 0,
        load: 0.0,
        owed: Twist::ZERO,

        head: NONE,
        next: NONE,
        carrier: NONE,
        room: 0.0,
    };

    fn is_spent(&self) -> bool {
        self.impacts >= MAX_IMPACTS || self.head != NONE
    }

    /// Whether it meets so much that a sweep queues all of its impacts, and not only the first.
    fn is_busy(&self) -> bool {
        self.repeats >= BUSY_SWEEPS
    }
}

/// What the sweeps of a step share.
#[derive(Default)]
struct Sweeps {
    /// From the last step, until this one's impacts are done.
    spent: Spent,
    by_body: Table<SweptBody>,
    /// The bodies that are being swept.
    listed: Vec<u32>,
    /// Colliders whose impact the hook has vetoed in this step.
    vetoed: FxHashSet<[u32; 2]>,
    stuck: Seating,
    mounts: Mounts,
    dues: VecDeque<Due>,
}

carry!(Sweeps { cached: [spent], scratch: [by_body, listed, vetoed, stuck, mounts, dues] });

impl Sweeps {
    #[inline]
    fn swept(&self, body: u32) -> &SweptBody {
        self.by_body.0.get(body as usize).unwrap_or(&SweptBody::NONE)
    }

    fn widen(&mut self, body: u32, scope: Scope) -> &mut SweptBody {
        if self.by_body.0.len() <= body as usize {
            self.by_body.put(body, SweptBody::NONE);
        }
        let swept = &mut self.by_body[body];
        if swept.scope == Scope::Nothing {
            self.listed.push(body);
        }
        swept.scope = swept.scope.max(scope);
        swept
    }
}

/// What a sweep reads. Threads share it.
#[derive(Clone, Copy)]
struct Sweeper<'a> {
    model: &'a Model,
    broad: &'a BroadPhase,
    links: &'a Links,
    state: &'a Sweeps,
}

/// What an impact changes.
struct Resolver<'a, 'b> {
    edit: &'a mut Edit<'b>,
    state: &'a mut Sweeps,
    queue: &'a mut Queue,
    legs: &'a mut Vec<Leg>,
    runaways: &'a mut Vec<u32>,
}

#[derive(Default)]
pub(crate) struct Impacts {
    state: Sweeps,
    queue: Queue,
    bends: Vec<Bend>,
    /// The bodies of a clump that is being made.
    clumping: Vec<u32>,
}

carry!(Impacts { cached: [state], scratch: [queue, bends, clumping] });

impl Impacts {
    pub fn spent(&self) -> &Spent {
        &self.state.spent
    }

    /// Resolves the impacts that were foreseen, and those of the bodies that the solver asked to have swept. Fills `legs` with the stretches of the
    /// bodies' ways that impacts ended.
    pub fn resolve(
        &mut self,
        edit: &mut Edit<'_>,
        hook: Hook<'_>,
        forecast: &mut Forecast,
        reports: &mut Reports,
        team: &mut Team,
        legs: &mut Vec<Leg>,
    ) {
        let Self { state, queue, bends, clumping } = self;
        legs.clear();
        state.vetoed.clear();
        forecast.drain().for_each(|(body, expected)| state.widen(body, Scope::Exact).expected = expected);
        for request in &reports.sweep_requests {
            edit.model
                .bodies
                .colliders_of(request.body)
                .take(1)
                .for_each(|first| prefetch(&edit.model.colliders[first].shape));
        }
        for request in reports.sweep_requests.drain(..) {
            state.widen(request.body, scope_of(edit.view(), request)).sunk |= request.sunk;
        }
        let mut resolver = Resolver { edit, state, queue, legs, runaways: &mut reports.runaways };
        resolver.start_from_bounces(&reports.bounces, bends);
        resolver.sweep_all(team);
        resolver.resolve_in_order(hook, clumping);
        state.stuck.finish(edit.model, &mut state.mounts);
        state.mounts.clear();

        let Sweeps { listed, by_body, spent, .. } = state;
        let bent = listed.iter().map(|&body| (body, by_body[body].first_leg)).filter(|(_, path)| path.dt > 0.0);
        legs.extend(bent.map(|(body, path)| Leg { body, from: 0.0, until: path.dt, path }));
        spent.replace(
            listed.drain(..).filter(|&body| std::mem::replace(&mut by_body[body], SweptBody::NONE).is_spent()),
        );
    }
}

fn scope_of(View { model, links, .. }: View<'_>, SweepRequest { body, far, .. }: SweepRequest) -> Scope {
    let has = |traits: Traits| model.bodies.colliders_of(body).any(|it| model.colliders[it].traits.contains(traits));
    match far {
        // What flies on from a bounce, in the open, must meet the next thing as exactly.
        true if !is_crowded(links, body) && has(Traits::BOUNCY) => Scope::Exact,
        true => Scope::Deep,
        false if has(Traits::COMPOUND) => Scope::Outlines,
        false => Scope::Walls,
    }
}

fn is_crowded(links: &Links, body: u32) -> bool {
    links.nodes()[body].contacts() > 1
}

/// Whether a body is part of a machine that is solved directly. Stopping it by itself tears it from the rest.
fn is_limb(model: &Model, body: u32) -> bool {
    model.bodies.status[body].accuracy != Accuracy::Soft && model.needs_solver(body)
}

/// The mass of the anchored machine that a body is a limb of, in kg.
fn anchored_mass(model: &Model, body: u32) -> Option<f32> {
    Some(model.bodies.anchored_masses[body]).filter(|&mass| mass > 0.0 && is_limb(model, body))
}

/// Whether a body is so much heavier than another that meeting it should not hold it up. A limb has its machine behind it.
fn dwarfs(model: &Model, body: u32, other: u32) -> bool {
    let [own, other] =
        [body, other].each(|body| anchored_mass(model, body).map_or(model.inverse_mass(body), Real::inverse));
    own > 0.0 && other > DWARFING_RATIO * own
}

impl<'a> Sweeper<'a> {
    fn view(&self) -> View<'a> {
        View { model: self.model, broad: self.broad, links: self.links }
    }
}

impl Resolver<'_, '_> {
    fn sweeper(&self) -> Sweeper<'_> {
        let View { model, broad, links } = self.edit.view();
        Sweeper { model, broad, links, state: self.state }
    }

    /// Finds every listed body's first impact. Nothing has changed yet, so threads can share this.
    fn sweep_all(&mut self, team: &mut Team) {
        const CHUNK: usize = crate::base::team::sized(16);
        for i in 0..self.state.listed.len() {
            let (body, swept) = (self.state.listed[i], self.state.by_body[self.state.listed[i]]);
            // Characters will look for it too.
            if swept.scope > Scope::Walls || !self.edit.model.characters.list.is_empty() {
                self.cover_rest_of_path(body, swept.first_leg.dt);
            }
        }
        let (View { model, broad, links }, queue) = (self.edit.view(), Mutex::new(&mut *self.queue));
        let (sweeper, listed) = (Sweeper { model, broad, links, state: self.state }, &self.state.listed);
        let (size, share) = team.pieces(listed.len(), CHUNK);
        team.for_each(share, listed.chunks(size), |bodies, _| {
            for impact in bodies.iter().filter_map(|&body| sweeper.first_impact_of(body, 0.0, None)) {
                // Impacts are totally ordered, so the order of pushing leaves no trace.
                lock(&queue).push(Reverse(impact));
            }
        });
    }

    fn resolve_in_order(&mut self, hook: Hook<'_>, clumping: &mut Vec<u32>) {
        loop {
            if self.pay_debt(self.queue.peek().map_or(f32::MAX, |Reverse(next)| next.time()), clumping) {
                continue;
            }
            let Some(Reverse(impact)) = self.queue.pop() else { return };
            let bodies = impact.colliders.each(|collider| self.edit.model.colliders[collider].body);
            let is_current = |this: &Self, i: usize| this.state.swept(bodies[i]).turns == impact.stamps[i];
            if is_current(self, 0) && is_current(self, 1) {
                self.resolve(impact, hook, clumping);
            }
            // A body is swept again when its path changes, and so it is if this impact has left it on its path.
            if is_current(self, usize::from(impact.owner == bodies[1])) {
                self.follow_up(&impact);
            }
        }
    }

    /// Queues what follows a body's impact on the same path. Nothing else is due before that was.
    fn follow_up(&mut self, impact: &Impact) {
        if self.state.swept(impact.owner).is_busy() {
            let next = self.sweeper().next_impact_of_pair(impact);
            self.queue.extend(next.map(Reverse));
        } else {
            self.state.by_body[impact.owner].repeats += 1;
            self.sweep(impact.owner, impact.time());
        }
    }

    /// Grows a body's proxies around the rest of its path, so that other sweeps can find it.
    fn cover_rest_of_path(&mut self, body: u32, from: f32) {
        let path = path_of(self.edit.model, body);
        self.edit.broad.cover_path(
            self.edit.model,
            body,
            path.at(from),
            path.velocity.scaled(self.edit.model.dt - from),
        );
    }

    /// Queues a body's first impact from some time on or, if it is busy, the first with each collider.
    fn sweep(&mut self, body: u32, from: f32) {
        let View { model, broad, links } = self.edit.view();
        let all = self.state.swept(body).is_busy().then_some(&mut *self.queue);
        if let Some(impact) = (Sweeper { model, broad, links, state: self.state }).first_impact_of(body, from, all) {
            self.queue.push(Reverse(impact));
        }
    }
}
