//! One run of a scene, recorded so that it can be rewound.

use std::rc::Rc;

use fulcrum_scene::{Controls, Entity, EventKind, Scene, SceneError, SceneSnapshot};
use fulcrum2d::Timings;
use glam::Vec2;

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
    /// The hardest few.
    pub blows: Vec<Blow>,
}

/// A hit, in the physics root's frame.
pub struct Blow {
    pub point: Vec2,
    pub impulse: f32,
    /// The entities of its two bodies.
    pub bodies: [Option<Entity>; 2],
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
    pub fn latest(&self, count: usize) -> impl DoubleEndedIterator<Item = &Tick> {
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
        // Scripts have said and played all this once already.
        scene.take_script_messages();
        scene.take_sounds();
        Ok(())
    }

    fn record(&mut self, scene: &Scene, orders: Orders) {
        let Some(world) = scene.world() else { return };
        let body = orders.followed.and_then(|entity| scene.entity(scene.entity(entity)?.owner()?)?.body());
        let speed = body.map_or(0.0, |body| body.velocity().length());
        let (changes, blows) = (std::mem::take(&mut self.changes), blows(scene, orders.followed));
        let tick = Tick { changes, orders, timings: world.timings(), speed, blows };
        self.history.truncate(self.position);
        self.history.push(tick, || state(scene, self.grab).expect("a scene with a world is playing"));
        self.position += 1;
    }
}

/// The hardest hits of the last step, those of the followed entity first.
fn blows(scene: &Scene, followed: Option<Entity>) -> Vec<Blow> {
    const MOST: usize = 4;
    if scene.world().is_none_or(|world| world.events().hits().is_empty()) {
        return Vec::new();
    }
    let blow = |event: fulcrum_scene::Event| {
        let EventKind::Hit(hit) = event.kind else { return None };
        Some(Blow {
            point: hit.point,
            impulse: hit.normal_impulse,
            bodies: [event.a, event.b].map(|it| Some(it?.body)),
        })
    };
    let mut all: Vec<Blow> = scene.events().filter_map(blow).collect();
    let is_own = |blow: &Blow| followed.is_some() && blow.bodies.contains(&followed);
    all.sort_by(|a, b| is_own(b).cmp(&is_own(a)).then(b.impulse.total_cmp(&a.impulse)));
    all.drain(..MOST.min(all.len())).collect()
}

fn state(scene: &Scene, grab: Grab) -> Option<(State, usize)> {
    let snapshot = scene.snapshot()?;
    let bytes = snapshot.memory_size();
    Some(((snapshot, grab), bytes))
}
