//! The step: every stage, in order.

use std::time::{Duration, Instant};

use super::World;
use crate::error::require;
use crate::narrow_phase::Hook;
use crate::solver::Reports;
use crate::{ContactDraft, Result, memory};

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

    /// The time of the whole step.
    pub fn total(&self) -> Duration {
        self.times.iter().sum()
    }
}

pub(crate) fn check_step(dt: f32) -> Result<()> {
    require(dt == 0.0 || (1e-7..=10.0).contains(&dt), "the step length", "zero, or from 1e-7 to 10 seconds", dt)
        .map(drop)
}

impl World {
    /// Advances the world by `dt` seconds, then fills [`World::events`].
    ///
    /// Keep `dt` the same from step to step; 1/60 suits most games. A step of zero moves nothing.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.step_with(dt, |_| {})
    }

    /// Like [`World::step`], and calls `hook` before each contact of a
    /// [hooked](crate::ColliderDef::hooked) collider is solved, to veto or change it.
    ///
    /// The calls come on this thread, in a repeatable order. One pair may come more than once in a step.
    pub fn step_with(&mut self, dt: f32, mut hook: impl FnMut(&mut ContactDraft)) -> Result<()> {
        check_step(dt)?;
        self.timings = Timings { lap: clock(), ..Timings::default() };
        if dt > 0.0 {
            let pairs = self.pairs.list.len();
            self.advance(dt, &mut hook);
            if self.pairs.list.len() > 2 * pairs + memory::BULK {
                self.release_scratch();
            }
        }
        std::mem::swap(&mut self.events, &mut self.upcoming);
        self.upcoming.clear();
        Ok(())
    }

    fn advance(&mut self, dt: f32, hook: Hook<'_>) {
        let last_dt = std::mem::replace(&mut self.dt, dt);
        self.timed(Stage::Contacts, Self::weld_seams);
        self.timed(Stage::Characters, Self::coast_characters);
        self.timed(Stage::Solve, Self::start_drives);
        self.timed(Stage::Solve, Self::apply_tail_drag);
        self.timed(Stage::Bounds, |world| world.refresh_stale_bounds(dt != last_dt));
        self.timed(Stage::Pairs, Self::find_pairs);
        self.timed(Stage::Contacts, |world| world.update_contacts(hook));
        self.timed(Stage::Solve, Self::solve);
        self.timed(Stage::Solve, Self::move_driven_bodies);
        self.timed(Stage::Impacts, Self::digest_reports);
        self.timed(Stage::Impacts, |world| world.resolve_impacts(hook));
        self.timed(Stage::Characters, |world| world.move_characters(hook));
        self.timed(Stage::Impacts, Self::update_sensors);
        self.timed(Stage::Islands, Self::announce);
        self.timed(Stage::Bounds, Self::predict_bounds);
        self.timed(Stage::Islands, Self::update_islands);
        self.timed(Stage::Solve, Self::finish_drives);
        self.timed(Stage::Islands, Self::retire_runaways);
    }

    /// Frees what only the step that took in a whole scene had need of.
    fn release_scratch(&mut self) {
        self.broad.release_scratch();
        self.narrow.release_scratch();
        self.solver.reports = Reports::default();
        self.islands.batches.iter_mut().for_each(|batch| batch.reports = Reports::default());
        self.pairs.trim();
    }

    #[inline(never)]
    fn timed(&mut self, stage: Stage, run: impl FnOnce(&mut Self)) {
        run(self);
        let now = clock();
        let (start, times) = (std::mem::replace(&mut self.timings.lap, now), &mut self.timings.times);
        times[stage as usize] += now.zip(start).map_or(Duration::ZERO, |(now, start)| now - start);
    }
}
