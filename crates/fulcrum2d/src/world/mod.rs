//! The world, which owns everything.

mod def;
mod hash;
mod step;
#[cfg(test)]
mod validate;

use std::fmt;

pub use def::WorldDef;
pub(crate) use def::{Settings, checked_substeps};
pub use step::Timings;
pub(crate) use step::check_step;

use crate::arena::Arena;
use crate::body::Bodies;
use crate::broad_phase::BroadPhase;
use crate::character::Characters;
use crate::collider::ColliderData;
use crate::continuous::Continuous;
use crate::error::bounded_vector;
use crate::island::Islands;
use crate::joint::JointData;
use crate::narrow_phase::NarrowPhase;
use crate::pair::Pairs;
use crate::solver::Solver;
use crate::structure::Structures;
use crate::team::Team;
use crate::{Events, Result, Vec2};

/// Bodies, their colliders and joints, and the means to move them through time.
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) bodies: Bodies,
    pub(crate) colliders: Arena<ColliderData>,
    pub(crate) joints: Arena<JointData>,
    pub(crate) characters: Characters,
    pub(crate) pairs: Pairs,
    pub(crate) islands: Islands,
    pub(crate) structures: Structures,
    pub(crate) broad: BroadPhase,
    pub(crate) narrow: NarrowPhase,
    pub(crate) solver: Solver,
    pub(crate) continuous: Continuous,
    pub(crate) team: Team,
    /// What the last step reported.
    pub(crate) events: Events,
    /// What the next step will report. Removals between steps add to it too.
    pub(crate) upcoming: Events,
    pub(crate) timings: Timings,
    /// The length of the current or last step, in seconds; zero before the first.
    pub(crate) dt: f32,
}

impl Default for World {
    fn default() -> Self {
        Self::new(WorldDef::default()).expect("the default settings are valid")
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("bodies", &self.body_count())
            .field("colliders", &self.colliders.len())
            .field("joints", &self.joints.len())
            .finish_non_exhaustive()
    }
}

impl World {
    /// An empty world.
    pub fn new(def: WorldDef) -> Result<Self> {
        let (settings, threads) = def.resolve()?;
        Ok(Self {
            settings,
            bodies: Bodies::new(),
            colliders: Arena::default(),
            joints: Arena::default(),
            characters: Characters::default(),
            pairs: Pairs::default(),
            islands: Islands::default(),
            structures: Structures::default(),
            broad: BroadPhase::default(),
            narrow: NarrowPhase::default(),
            solver: Solver::default(),
            continuous: Continuous::default(),
            team: Team::new(threads),
            events: Events::default(),
            upcoming: Events::default(),
            timings: Timings::default(),
            dt: 0.0,
        })
    }

    /// What happened during the last step.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// How long each stage of the last step took.
    pub fn timings(&self) -> Timings {
        self.timings
    }

    /// How many length units make a meter.
    pub fn units_per_meter(&self) -> f32 {
        self.settings.unit
    }

    /// The solver's substeps in a step, unless a body asks for more.
    pub fn substeps(&self) -> u32 {
        self.settings.substeps
    }

    /// The acceleration of free bodies, in units/s².
    pub fn gravity(&self) -> Vec2 {
        self.settings.gravity
    }

    /// Changes gravity, and wakes every body if it differs.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) -> Result<()> {
        let gravity = bounded_vector("gravity", gravity.into())?;
        if std::mem::replace(&mut self.settings.gravity, gravity) != gravity {
            self.wake_all();
        }
        Ok(())
    }

    /// Allows or forbids sleep. Forbidding it wakes every body.
    pub fn set_sleep(&mut self, sleep: bool) {
        self.settings.sleep = sleep;
        if !sleep {
            self.wake_all();
        }
    }

    fn wake_all(&mut self) {
        for body in self.bodies.indices().collect::<Vec<_>>() {
            self.wake(body);
        }
    }

    /// Makes the point `origin` the new (0, 0), by subtracting it from every position. Call it as
    /// the player travels, to keep coordinates small and so precise. Nothing wakes.
    pub fn shift_origin(&mut self, origin: impl Into<Vec2>) -> Result<()> {
        let origin = bounded_vector("origin", origin.into())?;
        let bodies: Vec<u32> = self.bodies.indices().collect();
        for &body in &bodies {
            bounded_vector("a shifted position", self.bodies.poses[body].position - origin)?;
        }
        for mut kind in self.joints.indices().map(|joint| self.joints[joint].kind) {
            kind.shift(origin);
            kind.check()?;
        }
        for body in bodies {
            self.bodies.shift(body, origin);
        }
        for joint in self.joints.indices().collect::<Vec<_>>() {
            self.joints[joint].kind.shift(origin);
        }
        self.characters.shift(origin);
        self.broad.shift(origin);
        Ok(())
    }
}
