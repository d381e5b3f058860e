//! One adapter per engine, and the loop that times them all alike.

#[cfg(feature = "peers")]
pub mod box2d;
mod fulcrum;
#[cfg(feature = "peers")]
pub mod rapier;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::ValueEnum;
use fulcrum2d::Vec2;

use crate::script::{Action, Body, Hinge, Script};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Engine {
    Fulcrum,
    #[cfg(feature = "peers")]
    Box2d,
    #[cfg(feature = "peers")]
    Rapier,
}

impl Engine {
    pub fn run(self, script: &Script, threads: usize) -> Result<Run> {
        self.run_all(std::slice::from_ref(script), threads)
    }

    /// Gives each script a world, and steps those in turn. The scripts have as many steps and samples.
    pub fn run_all(self, scripts: &[Script], threads: usize) -> Result<Run> {
        match self {
            Self::Fulcrum => run::<fulcrum::Fulcrum>(scripts, threads),
            #[cfg(feature = "peers")]
            Self::Box2d => run::<box2d::Box2d>(scripts, threads),
            #[cfg(feature = "peers")]
            Self::Rapier => run::<rapier::Rapier>(scripts, threads),
        }
    }
}

#[derive(Clone, Copy)]
pub struct BodyState {
    pub position: Vec2,
    pub angle: f32,
    pub awake: bool,
}

/// The state of each of a script's bodies, if it exists at the time.
pub type Sample = Vec<Option<BodyState>>;

/// Sums over the stages that threads would share.
#[derive(Clone, Copy, Default)]
pub struct Sharing {
    pub stages: u32,
    /// The time of all their pieces, of each one's longest piece, and of each one's busiest thread.
    pub work: Duration,
    pub chain: Duration,
    pub span: Duration,
}

#[derive(Default)]
pub struct Run {
    /// Of the last world, if it was rehearsed.
    pub sharing: Sharing,
    /// Every step but the first, with the actions before it.
    pub step_times: Vec<Duration>,
    /// The engine's own account of where that time went.
    pub stages: Vec<(&'static str, Duration)>,
    /// Those of each world come together.
    pub samples: Vec<Sample>,
    /// The memory that it held at the end, from Rust's allocator.
    pub bytes: usize,
    pub ray_hits: usize,
    pub sensor_entries: usize,
}

trait Adapter: Sized {
    type Handle: Copy;

    fn new(script: &Script, threads: usize) -> Result<Self>;
    fn create(&mut self, body: &Body) -> Result<Self::Handle>;
    fn remove(&mut self, body: Self::Handle) -> Result<()>;
    fn join(&mut self, bodies: [Self::Handle; 2], hinge: &Hinge) -> Result<()>;
    fn set_velocity(&mut self, body: Self::Handle, velocity: Vec2) -> Result<()>;
    fn position(&self, body: Self::Handle) -> Result<Vec2>;
    /// Finds the nearest hit and its normal, and says whether there is one.
    fn cast_ray(&self, origin: Vec2, translation: Vec2) -> Result<bool>;
    /// Returns how many colliders entered sensors.
    fn step(&mut self) -> Result<usize>;
    fn state(&self, body: Self::Handle) -> Result<BodyState>;

    fn sharing(&self) -> Sharing {
        Sharing::default()
    }

    /// The time of each stage of the last step.
    fn stages(&self) -> Vec<(&'static str, Duration)> {
        Vec::new()
    }
}

/// One world, and what has come of its script so far.
struct Player<'a, A: Adapter> {
    script: &'a Script,
    engine: A,
    /// None for a body that was removed.
    handles: Vec<Option<A::Handle>>,
    samples: Vec<Sample>,
}

impl<A: Adapter> Player<'_, A> {
    fn step(&mut self, index: usize, run: &mut Run) -> Result<()> {
        let Self { script, engine, handles, .. } = self;
        let handle = |handles: &[Option<A::Handle>], body: usize| handles[body].context("the body was removed");
        for action in &script.steps[index] {
            match *action {
                Action::Create(body) => handles.push(Some(engine.create(&script.bodies[body])?)),
                Action::Remove(body) => {
                    engine.remove(handle(handles, body)?)?;
                    handles[body] = None;
                }
                Action::Join(hinge @ Hinge { bodies: [a, b], .. }) => {
                    engine.join([handle(handles, a)?, handle(handles, b)?], &hinge)?;
                }
                Action::SetVelocity(body, to) => engine.set_velocity(handle(handles, body)?, to)?,
                Action::Steer { body, goal, speed } => {
                    let body = handle(handles, body)?;
                    engine.set_velocity(body, (goal - engine.position(body)?).normalize_or_zero() * speed)?;
                }
                Action::CastRay(origin, translation) => {
                    run.ray_hits += usize::from(engine.cast_ray(origin, translation)?);
                }
            }
        }
        run.sensor_entries += engine.step()?;
        Ok(())
    }

    fn record(&mut self, index: usize, run: &mut Run) -> Result<()> {
        for (stage, time) in self.engine.stages().into_iter().filter(|_| index > 0) {
            match run.stages.iter_mut().find(|(name, _)| *name == stage) {
                Some((_, total)) => *total += time,
                None => run.stages.push((stage, time)),
            }
        }
        if (index + 1) * self.script.samples / self.script.steps.len() > self.samples.len() {
            let state = |i: usize| self.handles.get(i).copied().flatten().map(|it| self.engine.state(it)).transpose();
            self.samples.push((0..self.script.bodies.len()).map(state).collect::<Result<_>>()?);
        }
        Ok(())
    }
}

fn run<A: Adapter>(scripts: &[Script], threads: usize) -> Result<Run> {
    let mut players = Vec::new();
    for script in scripts {
        let handles = Vec::with_capacity(script.bodies.len());
        players.push(Player { script, engine: A::new(script, threads)?, handles, samples: Vec::new() });
    }
    let mut run = Run::default();
    for index in 0..scripts[0].steps.len() {
        let start = Instant::now();
        players.iter_mut().try_for_each(|player| player.step(index, &mut run))?;
        run.step_times.extend((index > 0).then(|| start.elapsed()));
        players.iter_mut().try_for_each(|player| player.record(index, &mut run))?;
    }
    for Player { engine, samples, .. } in players {
        run.samples.extend(samples);
        run.sharing = engine.sharing();
        run.bytes += crate::memory::weigh(engine);
    }
    Ok(run)
}
