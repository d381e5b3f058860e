//! One run of a scene, recorded so that it can be rewound.

use std::rc::Rc;

use fulcrum_scene::{Controls, Entity, Scene, SceneError, SceneSnapshot};
use fulcrum2d::Timings;

use super::grab::{Grab, Pull};
use super::history::History;

/// An edit during play, in a form that can be made again.
pub type Change = Rc<dyn Fn(&mut Scene) -> Result<(), SceneError>>;

/// What the user does to a step.
#[derive(Clone, Copy, Default)]
pub struct Orders {
    pub controls: Controls,
    pub pull: Option<Pull>,
    /// The entity whose speed is noted.
    pub followed: Option<Entity>,
}

impl Orders {
    fn give(&self, scene: &mut Scene, grab: &mut Grab) {
        scene.set_controls(self.controls);
        grab.apply(scene, self.pull);
    }
}

/// What went into a step, and what was measured of it.
pub struct Tick {
    changes: Vec<Change>,
    pub orders: Orders,
    pub timings: Timings,
    /// Of the followed entity, in units/s.
    pub speed: f32,
}

type State = (SceneSnapshot, Grab);

pub struct Run {
    history: History<State, Tick>,
    /// The step that the scene is at, which is the history's last unless it has been rewound.
    position: u64,
    /// Made since that step.
    changes: Vec<Change>,
    grab: Grab,
}

impl Run {
    /// `budget` is the most bytes for snapshots. `None` unless the scene is playing.
    pub fn start(scene: &Scene, budget: usize) -> Option<Self> {
        let history = History::new(state(scene, Grab::default())?, budget);
        Some(Self { history, position: 0, changes: Vec::new(), grab: Grab::default() })
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    /// The steps that can be reached.
    pub fn span(&self) -> std::ops::RangeInclusive<u64> {
        self.history.first()..=self.history.last()
    }

    pub fn memory(&self) -> usize {
        self.history.bytes()
    }

    /// Up to `count` steps, ending with the one that led here.
    pub fn latest(&self, count: usize) -> impl Iterator<Item = &Tick> {
        self.history.ticks(self.position.saturating_sub(count as u64).max(self.history.first()), self.position)
    }

    /// Records a change that was just made, and with it begins a new future.
    pub fn note(&mut self, change: Change) {
        self.history.truncate(self.position);
        self.changes.push(change);
    }

    /// Lets time pass. Steps that lay ahead are forgotten. `orders` is asked before each step.
    pub fn advance(
        &mut self,
        scene: &mut Scene,
        seconds: f32,
        mut orders: impl FnMut() -> Orders,
    ) -> Result<(), SceneError> {
        let mut under_way = None;
        scene.advance_with(seconds, |scene| {
            under_way.take().into_iter().for_each(|orders| self.record(scene, orders));
            under_way.insert(orders()).give(scene, &mut self.grab);
        })?;
        under_way.into_iter().for_each(|orders| self.record(scene, orders));
        Ok(())
    }

    /// Takes one new step.
    pub fn step(&mut self, scene: &mut Scene, orders: Orders) -> Result<(), SceneError> {
        orders.give(scene, &mut self.grab);
        scene.step()?;
        self.record(scene, orders);
        Ok(())
    }

    /// Goes to a step, or to the nearest that can be reached. Changes since the last step are undone.
    pub fn seek(&mut self, scene: &mut Scene, step: u64) -> Result<(), SceneError> {
        let step = step.clamp(self.history.first(), self.history.last());
        let (start, (snapshot, grab)) = self.history.keyframe(step);
        if !(start..=step).contains(&self.position) || !self.changes.is_empty() {
            scene.restore(snapshot)?;
            (self.position, self.grab) = (start, *grab);
            self.changes.clear();
        }
        for tick in self.history.ticks(self.position, step) {
            tick.changes.iter().try_for_each(|change| change(scene))?;
            tick.orders.give(scene, &mut self.grab);
            scene.step()?;
            self.position += 1;
        }
        // Scripts have said all this once already.
        scene.take_script_messages();
        Ok(())
    }

    fn record(&mut self, scene: &Scene, orders: Orders) {
        let Some(world) = scene.world() else { return };
        let body = orders.followed.and_then(|entity| scene.entity(scene.entity(entity)?.owner()?)?.body());
        let speed = body.map_or(0.0, |body| body.velocity().length());
        let tick = Tick { changes: std::mem::take(&mut self.changes), orders, timings: world.timings(), speed };
        self.history.truncate(self.position);
        self.history.push(tick, || state(scene, self.grab).expect("a scene with a world is playing"));
        self.position += 1;
    }
}

fn state(scene: &Scene, grab: Grab) -> Option<(State, usize)> {
    let snapshot = scene.snapshot()?;
    let bytes = snapshot.memory_size();
    Some(((snapshot, grab), bytes))
}
