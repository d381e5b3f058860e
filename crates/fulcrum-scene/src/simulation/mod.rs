//! A scene in motion.

mod blast;
mod build;
mod error;
mod form;
mod joint;
#[allow(dead_code)]
mod joint_def;
mod motion;

use fulcrum2d::{BodyId, JointId, SimdLevel, World};
use glam::{Affine2, Vec2};

pub use error::SceneError;
pub use form::Form;

use crate::{BodyKind, EntityDef, SceneFile, WorldSettings};

/// How to use the machine. No setting here changes a result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// How many threads may work on a step.
    pub threads: usize,
    /// Which vector instructions to use.
    pub simd: SimdLevel,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threads: 1, simd: SimdLevel::Auto }
    }
}

/// The physics world that a scene describes, and the link between the two.
pub struct Simulation {
    world: World,
    settings: WorldSettings,
    records: Vec<Record>,
    pins: Vec<Pin>,
    /// The explosions still to come, with the next one last.
    blasts: Vec<blast::Blast>,
    steps: u64,
}

/// An entity and what was built for it. Its body's user data is its index.
struct Record {
    entity: EntityDef,
    id: String,
    start: Affine2,
    /// The angle of `start`, with any whole turns that the file gave it.
    start_degrees: f32,
    body: Option<BodyId>,
    forms: Vec<Form>,
}

/// Where a joint holds one of its entities.
struct Pin {
    joint: JointId,
    record: usize,
    anchor: Vec2,
}

impl Simulation {
    /// Checks the scene and builds its world.
    pub fn new(scene: &SceneFile, settings: &Settings) -> Result<Self, SceneError> {
        build::build(scene, settings)
    }

    /// Advances by one step of [`Simulation::step_duration`].
    pub fn step(&mut self) -> fulcrum2d::Result<()> {
        self.set_off_blasts()?;
        self.world.step(self.step_duration())?;
        self.steps += 1;
        Ok(())
    }

    /// How many steps have been taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The length of a step, in seconds.
    pub fn step_duration(&self) -> f32 {
        1.0 / self.settings.rate
    }

    /// The scene's settings.
    pub fn world_settings(&self) -> &WorldSettings {
        &self.settings
    }

    /// The physics world, for events, queries and hashes.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The entities, in file order.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = Actor<'_>> {
        self.records.iter().map(|record| Actor { world: &self.world, record })
    }

    /// The entity at a place in [`Simulation::actors`].
    pub fn actor(&self, index: usize) -> Option<Actor<'_>> {
        Some(Actor { world: &self.world, record: self.records.get(index)? })
    }

    /// The entity that a body belongs to.
    pub fn actor_of(&self, body: BodyId) -> Option<Actor<'_>> {
        let index = self.world.body(body).ok()?.user_data();
        self.actor(usize::try_from(index).ok()?)
    }

    /// Both ends of each of the file's unbroken joints: the entity that is held, and the point
    /// at which it is held, in world coordinates. An end on the world itself is left out.
    pub fn joint_ends(&self) -> impl Iterator<Item = (Actor<'_>, Vec2)> {
        self.pins.iter().filter(|pin| self.world.joint(pin.joint).is_ok()).map(|pin| {
            let actor = Actor { world: &self.world, record: &self.records[pin.record] };
            (actor, actor.pose().transform_point2(pin.anchor))
        })
    }
}

/// An entity of a running scene.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    world: &'a World,
    record: &'a Record,
}

impl<'a> Actor<'a> {
    /// The id from the file or, without one, `#` and the entity's place in the file,
    /// counted from 0.
    pub fn id(self) -> &'a str {
        &self.record.id
    }

    /// The name from the file, or else the id.
    pub fn name(self) -> &'a str {
        self.record.entity.name.as_deref().unwrap_or(self.id())
    }

    /// The components that it started with.
    pub fn entity(self) -> &'a EntityDef {
        &self.record.entity
    }

    /// What moves it. An entity with no `body` is static.
    pub fn kind(self) -> BodyKind {
        self.record.entity.body.as_ref().map_or(BodyKind::Static, |body| body.kind)
    }

    /// Its body, if it has a `body` or any colliders.
    pub fn body(self) -> Option<fulcrum2d::Body<'a>> {
        self.world.body(self.record.body?).ok()
    }

    /// Its position and rotation now. Scale is not included.
    pub fn pose(self) -> Affine2 {
        self.body().map_or(self.record.start, |body| Affine2::from_angle_translation(body.angle(), body.position()))
    }

    /// The geometry of each of its colliders, in order, in the frame of [`Actor::pose`].
    pub fn forms(self) -> &'a [Form] {
        &self.record.forms
    }
}
