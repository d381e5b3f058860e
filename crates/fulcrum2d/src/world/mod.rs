//! The world: the public API, the edits that span several owners, the step, and snapshots.

mod body;
mod character;
mod collider;
mod cut;
mod debug_draw;
mod def;
mod explosion;
#[cfg(test)]
mod growth;
mod hash;
mod joint;
#[cfg(test)]
mod laws;
mod query;
mod settings;
mod snapshot;
mod step;
mod threads;
#[cfg(test)]
mod validate;

use std::fmt;
use std::sync::Arc;

pub use body::{Body, BodyMut};
pub use character::{Character, CharacterMut};
pub use collider::Collider;
pub use debug_draw::{DebugDraw, DebugFlags, DebugRole};
pub use def::WorldDef;
pub use explosion::Explosion;
use glam::Vec2;
pub use joint::Joint;
pub use query::Query;
pub use snapshot::{Snapshot, SnapshotError};
use step::Stages;
pub use step::Timings;

use crate::base::error::{Result, bounded_vector};
use crate::base::saved::Checked;
use crate::base::team::Team;
use crate::broad_phase::BroadPhase;
use crate::graph::{Claims, Edit, Graph, View};
use crate::model::Model;
use crate::model::events::Events;

/// Bodies, their colliders and joints, and the means to move them through time.
pub struct World {
    model: Model,
    broad: BroadPhase,
    graph: Graph,
    claims: Claims,
    stages: Stages,
    fracture: cut::Fracture,
    team: Team,
    /// What the last step reported.
    events: Arc<Events>,
    /// What the next step will report. Removals between steps add to it too.
    upcoming: Events,
    timings: Timings,
    /// A hook has panicked.
    poisoned: bool,
}

impl Default for World {
    fn default() -> Self {
        Self::new(WorldDef::default()).expect("the default settings are valid")
    }
}

/// The copy has the same handles and the same future, and as many threads of its own.
impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// It allocates only where the source has outgrown this world, and starts threads only if their number differs.
    fn clone_from(&mut self, source: &Self) {
        self.copy_state(source);
        (self.model.settings.level, self.timings, self.poisoned) =
            (source.model.settings.level, source.timings, source.poisoned);
        if self.team.size() != source.team.size() {
            self.team = source.team.clone();
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("bodies", &self.body_count())
            .field("colliders", &self.model.colliders.len())
            .field("joints", &self.joints().count())
            .finish_non_exhaustive()
    }
}

impl World {
    /// An empty world.
    pub fn new(def: WorldDef) -> Result<Self> {
        let (settings, threads) = def.resolve()?;
        Ok(Self {
            model: Model::new(settings),
            broad: BroadPhase::default(),
            graph: Graph::new(),
            claims: Claims::default(),
            stages: Stages::default(),
            fracture: cut::Fracture::default(),

            team: Team::new(threads),
            events: Arc::default(),
            upcoming: Events::default(),
            timings: Timings::default(),
            poisoned: false,
        })
    }

    /// What happened during the last step.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// The same events, borrowing nothing, so that you can change the world as you read them. They are not copied.
    /// Drop them before the next step, and that reuses their memory.
    ///
    /// ```
    /// # use fulcrum2d::*;
    /// # let mut world = World::default();
    /// # let hero = world.create_body(BodyDef::default())?;
    /// for touch in world.shared_events().sensors_entered() {
    ///     if let Some(coin) = touch.other(hero) {
    ///         world.remove_body(coin.body)?;
    ///     }
    /// }
    /// # Ok::<(), Error>(())
    /// ```
    pub fn shared_events(&self) -> Arc<Events> {
        Arc::clone(&self.events)
    }

    /// How long each stage of the last step took.
    pub fn timings(&self) -> Timings {
        self.timings
    }

    /// Makes the point `origin` the new (0, 0), by subtracting it from every position. Call it as
    /// the player travels, to keep coordinates small and so precise. Nothing wakes.
    pub fn shift_origin(&mut self, origin: impl Into<Vec2>) -> Result<()> {
        let origin = bounded_vector("origin", origin.into())?;
        let bodies: Vec<u32> = self.model.bodies.indices().collect();
        for &body in &bodies {
            bounded_vector("a shifted position", self.model.bodies.poses[body].position - origin)?;
        }
        for mut kind in self.model.joints.indices().map(|joint| self.model.joints[joint].kind) {
            kind.shift(origin);
            kind.check()?;
        }
        for body in bodies {
            self.model.bodies.shift(body, origin);
        }
        for joint in self.model.joints.indices().collect::<Vec<_>>() {
            self.model.joints[joint].kind.shift(origin);
            if self.model.joints[joint].is_lock() {
                self.edit().remount_joint(joint);
            }
        }
        self.model.characters.shift(origin);
        self.broad.shift(origin);
        Ok(())
    }

    fn view(&self) -> View<'_> {
        View { model: &self.model, broad: &self.broad, links: self.graph.links() }
    }

    fn edit(&mut self) -> Edit<'_> {
        let Self { model, broad, graph, claims, upcoming, .. } = self;
        Edit { graph, model, broad, events: upcoming, claims }
    }

    /// Compares all that steps keep up bit by bit with a count from scratch. Call it between steps.
    fn check(&self) -> Checked {
        self.model.check_bodies()?;
        self.model.check_colliders()?;
        self.claims.check(self.model.bodies.data.slots())?;
        self.graph.check(&self.model)
    }
}
