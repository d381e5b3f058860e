//! The step: every stage, in order.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::World;
use super::body::retire_runaways;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::saved::carry;
use crate::base::settings::check_step;
use crate::broad_phase::{Candidates, Layer};
use crate::graph::Edit;
use crate::model::hook::{ContactDraft, Hook};
use crate::solver::{Reports, SMALL_WORLD, Solver};
use crate::stages::areas::{Areas, stir_areas, weigh_characters};
use crate::stages::characters::{Walkers, coast_characters, foresee_blows, move_characters};
use crate::stages::contacts::NarrowPhase;
use crate::stages::drag::apply_tail_drag;
use crate::stages::drives::{finish_drives, move_driven_bodies, start_drives};
use crate::stages::impacts::Impacts;
use crate::stages::limits::{ease_loads, enforce_limits};
use crate::stages::pairs::{CrowdGuard, find_pairs};
use crate::stages::paths::{Bend, Leg, sum_legs};
use crate::stages::reports::digest_reports;
use crate::stages::route::Forecast;
use crate::stages::seams::weld_seams;
use crate::stages::sensors::{trace_bounces, update_sensors};
use crate::stages::sleep::put_islands_to_sleep;
use crate::stages::structures::{Structures, review_structures};

#[derive(Clone, Copy)]
enum Stage {
    Pairs,
    Contacts,
    Solve,
    Impacts,
    Characters,
    Bounds,
    Islands,
}

const STAGE_NAMES: [&str; 7] = ["pairs", "contacts", "solve", "impacts", "characters", "bounds", "islands"];

/// How long the stages of a step took. All zero on WebAssembly, which has no clock of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timings {
    times: [Duration; STAGE_NAMES.len()],
    /// When the last stage ended.
    lap: Option<Instant>,
}

fn clock() -> Option<Instant> {
    (!cfg!(target_family = "wasm")).then(Instant::now)
}

impl Timings {
    /// The name and time of each stage. The set of stages may change between versions.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        STAGE_NAMES.into_iter().zip(self.times)
    }

    /// Counts the time since the last lap toward a stage.
    fn lap(&mut self, stage: Stage) {
        let (now, start) = (clock(), self.lap);
        self.times[stage as usize] += now.zip(start).map_or(Duration::ZERO, |(now, start)| now - start);
        self.lap = now;
    }

    /// The time of the whole step.
    pub fn total(&self) -> Duration {
        self.times.iter().sum()
    }
}

/// What the stages keep between steps, and the results that they hand to each other within one.
#[derive(Default)]
pub(super) struct Stages {
    structures: Structures,
    impacts: Impacts,
    areas: Areas,
    candidates: Candidates,
    crowd: CrowdGuard,
    narrow: NarrowPhase,
    solver: Solver,
    walkers: Walkers,
    /// From the narrow phase to the impacts.
    forecast: Forecast,
    /// From the solver to the stages after it.
    reports: Reports,
    /// From the impacts to the sensors.
    legs: Vec<Leg>,
    bends: Vec<Bend>,
    order: Vec<u64>,
}

carry!(Stages {
    cached: [structures, impacts, areas],
    scratch: [candidates, crowd, narrow, solver, walkers, forecast, reports, legs, bends, order],
});

impl World {
    /// Advances the world by `dt` seconds, then fills [`World::events`].
    ///
    /// Keep `dt` the same from step to step; 1/60 suits most games. A step of zero moves nothing.
    ///
    /// It is refused while the world is [crowded](Error::Crowded) or [poisoned](World::is_poisoned).
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.step_with(dt, |_| {})
    }

    /// Like [`World::step`], and calls `hook` before each contact of a
    /// [hooked](crate::ColliderDef::hooked) collider is solved, to veto or change it.
    ///
    /// The calls come on this thread, in a repeatable order. One pair may come more than once in a step.
    ///
    /// # Panics
    /// If the hook does. The step is first finished without it, and the world is left [poisoned](World::is_poisoned).
    pub fn step_with(&mut self, dt: f32, mut hook: impl FnMut(&mut ContactDraft)) -> Result<()> {
        self.step_guarded(dt, &mut hook)
    }

    /// Whether a hook has panicked. The world is whole and can be read, changed and saved, but the rest of that step went
    /// without the hook, so it may not be what you meant. Until you [accept it](World::clear_poison) or restore a snapshot,
    /// each step is refused.
    pub fn is_poisoned(&self) -> bool {
        self.poisoned
    }

    /// Lets a [poisoned](World::is_poisoned) world step again.
    pub fn clear_poison(&mut self) {
        self.poisoned = false;
    }

    fn step_guarded(&mut self, dt: f32, hook: Hook<'_>) -> Result<()> {
        check_step(dt)?;
        if self.poisoned {
            return Err(Error::Poisoned);
        }
        let Self { model, broad, graph, claims, upcoming, stages: Stages { crowd, candidates, .. }, team, .. } = self;
        if dt > 0.0 {
            crowd.admit(&mut Edit { graph, model, broad, events: upcoming, claims }, candidates, team)?;
        }
        let mut panic = None;
        self.step_checked(dt, &mut |draft| {
            let mut changed = draft.clone();
            if panic.is_none() {
                panic = catch_unwind(AssertUnwindSafe(|| hook(&mut changed))).map(|()| *draft = changed).err();
            }
        });
        self.poisoned = panic.is_some();
        panic.map_or(Ok(()), |payload| resume_unwind(payload))
    }

    fn step_checked(&mut self, dt: f32, hook: Hook<'_>) {
        self.timings = Timings { lap: clock(), ..Timings::default() };
        if dt > 0.0 {
            let pairs = self.graph.links().pairs().len();
            if self.model.bodies.data.slots() <= SMALL_WORLD {
                self.prefetch();
            }
            if self.model.in_play.breakables > 0 {
                self.advance_breaking(dt, hook)
            } else {
                self.advance(dt, hook)
            }
            self.team.rest();
            if self.graph.links().pairs().len() > 2 * pairs + memory::BULK {
                self.release_scratch();
            }
        }
        if cfg!(feature = "validate") {
            assert_eq!(self.check(), Ok(()), "the world does not agree with itself");
        }
        match Arc::get_mut(&mut self.events) {
            Some(events) => std::mem::swap(events, &mut self.upcoming),
            None => self.events = Arc::new(std::mem::take(&mut self.upcoming)),
        }
        self.upcoming.clear();
    }

    /// Finds the pairs that a step will begin with, as far as the velocities that bodies have now show them.
    pub(super) fn foresee_pairs(&mut self, dt: f32) {
        let Self { model, broad, graph, claims, upcoming, stages, team, .. } = self;
        let last = std::mem::replace(&mut model.dt, dt);
        broad.refresh_stale_bounds(model, last != dt, team);
        find_pairs(&mut Edit { graph, model, broad, events: upcoming, claims }, &mut stages.candidates, team);
        model.dt = last;
    }

    pub(super) fn advance(&mut self, dt: f32, hook: Hook<'_>) {
        let Self { model, broad, graph, claims, upcoming, stages, team, timings, .. } = self;
        let Stages {
            structures,
            impacts,
            areas,
            candidates,
            crowd,
            narrow,
            solver,
            walkers,
            forecast,
            reports,
            legs,
            bends,
            order,
        } = stages;
        let is_new_length = std::mem::replace(&mut model.dt, dt) != dt;
        let edit = &mut Edit { graph, model, broad, events: upcoming, claims };

        let has_areas = edit.model.in_play.areas > 0;
        let has_characters = !edit.model.characters.list.is_empty();
        edit.refresh_reweighed();
        weld_seams(edit);
        // Reading the clock is a few percent of a small world's step, so a stage that has nothing to do is not timed.
        if has_characters {
            timings.lap(Stage::Bounds);
            weigh_characters(edit);
            coast_characters(edit, walkers);
            timings.lap(Stage::Characters);
        }
        start_drives(edit, &mut reports.runaways);
        if has_areas {
            stir_areas(edit);
        }
        apply_tail_drag(edit.model);
        ease_loads(edit.model);
        edit.broad.refresh_stale_bounds(edit.model, is_new_length, team);
        if has_characters {
            foresee_blows(edit, walkers);
        }
        timings.lap(Stage::Bounds);
        crowd.has_overflowed |= !find_pairs(edit, candidates, team);
        timings.lap(Stage::Pairs);
        narrow.update(edit, hook, impacts.spent(), team, forecast);
        timings.lap(Stage::Contacts);

        edit.review_zones();
        edit.prepare_joints();
        let scrutiny = structures.find(edit, solver, team);
        if has_areas {
            areas.gather(edit, solver);
        }
        solver.solve(edit.model, edit.graph, scrutiny, team, reports);
        if has_areas {
            areas.finish(edit, solver);
        }
        review_structures(edit, solver, &mut reports.strains);
        move_driven_bodies(edit.model);
        timings.lap(Stage::Solve);

        digest_reports(edit, reports, order);
        impacts.resolve(edit, hook, forecast, reports, team, legs);
        enforce_limits(edit.model);
        timings.lap(Stage::Impacts);
        if has_characters {
            move_characters(edit, walkers, hook, &mut reports.runaways);
            timings.lap(Stage::Characters);
        }
        if edit.model.in_play.sensors > 0 {
            // Bodies that left their predicted paths may have reached sensors that they had no pair with.
            find_pairs(edit, candidates, team);
            trace_bounces(edit.model, &reports.bounces, legs, bends);
            update_sensors(edit, legs);
            timings.lap(Stage::Impacts);
        }

        sum_legs(edit.model, legs);
        // Queries between steps then need nothing more.
        edit.broad.predict_layer(edit.model, Layer::Awake, team);
        timings.lap(Stage::Bounds);
        edit.announce();
        put_islands_to_sleep(edit, &mut reports.resting);
        finish_drives(edit);
        retire_runaways(edit, &mut reports.runaways);
        timings.lap(Stage::Islands);
    }

    /// A game's own work, or other worlds, will have pushed a small world out of the cache. Asking for all of it at once
    /// is far quicker than missing it a line at a time.
    fn prefetch(&self) {
        self.model.bodies.prefetch();
        self.broad.prefetch();
        self.graph.prefetch();
    }

    /// Frees what only the step that took in a whole scene had need of.
    fn release_scratch(&mut self) {
        let Stages { candidates, narrow, reports, solver, .. } = &mut self.stages;
        (*candidates, *narrow, *reports) = Default::default();
        solver.release_scratch();
        self.broad.release_scratch();
        self.graph.release_scratch();
    }
}
