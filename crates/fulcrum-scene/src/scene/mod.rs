//! The live scene: what is edited, played and drawn.

mod bytes;
mod components;
mod cut;
mod edit;
mod levels;
mod media;
mod origin;
mod play;
mod poses;
mod scripts;
mod snapshot;
mod structure;
mod view;

use std::fmt;
use std::sync::Arc;

use fulcrum2d::SimdLevel;
use glam::Affine2;

pub use cut::Aftermath;
pub use media::Voice;
pub use snapshot::SceneSnapshot;
pub use structure::{Keep, Removed};
pub use view::EntityRef;

use crate::error::{Result, SceneError};
use crate::extras::Extras;
use crate::physics::{Physics, new_world, pixels_per_meter};
use crate::script::Library;
use crate::tree::{Frame, Node, Tree};
use crate::{Entity, SceneFile, WorldSettings};

/// How to use the machine. No setting here changes the result of a step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// How many threads may work on a step.
    pub threads: usize,
    /// Which vector instructions to use.
    pub simd: SimdLevel,
    /// The most steps that one call of [`Scene::advance`] takes. Default: 8.
    pub max_steps_per_frame: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threads: 1, simd: SimdLevel::Auto, max_steps_per_frame: 8 }
    }
}

impl Settings {
    /// Sets [`threads`](field@Self::threads).
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets [`simd`](field@Self::simd).
    #[must_use]
    pub fn simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// Sets [`max_steps_per_frame`](field@Self::max_steps_per_frame).
    #[must_use]
    pub fn max_steps_per_frame(self, max_steps_per_frame: u32) -> Self {
        Self { max_steps_per_frame, ..self }
    }
}

/// A hierarchy of entities and, while it plays, the physics world that they describe.
///
/// While it is stopped, it takes any values, and [`EntityRef::problems`] says which are not valid.
/// While it plays, a change is checked first, and one that is refused changes nothing.
#[derive(Default)]
pub struct Scene {
    tree: Tree,
    world_settings: Arc<WorldSettings>,
    extras: Extras,
    settings: Settings,
    library: Library,
    run: Option<Box<play::Run>>,
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("entities", &self.len()).field("playing", &self.is_playing()).finish()
    }
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// A stopped scene with the file's entities. It fails only past the limits of 1,000,000
    /// entities and 100 levels; [`Scene::play`] and [`Scene::check`] check the values.
    pub fn from_file(file: &SceneFile) -> Result<Self> {
        let mut scene = Self { world_settings: Arc::new(file.world.clone()), ..Self::default() };
        scene.spawn_all(&file.entities, None, 0)?;
        Ok(scene)
    }

    /// A scene with the file's entities that is already playing.
    pub fn start(file: &SceneFile, settings: &Settings) -> Result<Self> {
        let mut scene = Self { settings: settings.clone(), ..Self::from_file(file)? };
        scene.play()?;
        Ok(scene)
    }

    /// The scene as plain data; during play, with poses and velocities as they are now.
    pub fn to_file(&self) -> SceneFile {
        let mut file = SceneFile::default();
        file.world = self.world_settings().clone();
        file.entities = self.tree.top.iter().map(|&entity| self.at(&self.tree[entity]).to_tree()).collect();
        file
    }

    /// The first thing that would keep the scene from playing.
    pub fn check(&self) -> Result<()> {
        let world = new_world(&self.tree, &self.world_settings, &Settings::default())?;
        Physics::build(world, &self.tree, &self.world_settings).map(drop)
    }

    /// What is wrong with the world's settings, if anything.
    pub fn world_problem(&self) -> Option<SceneError> {
        new_world(&self.tree, &self.world_settings, &Settings::default()).err()
    }

    /// Sets how to use the machine. Threads and instructions change at the next [`Scene::play`].
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings;
    }

    /// The settings of the whole world.
    pub fn world_settings(&self) -> &WorldSettings {
        &self.world_settings
    }

    /// How many entities there are.
    pub fn len(&self) -> usize {
        self.tree.len
    }

    /// Whether there are no entities.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Reads an entity, unless it is gone.
    pub fn entity(&self, entity: Entity) -> Option<EntityRef<'_>> {
        self.tree.get(entity).map(|node| self.at(node))
    }

    /// Every entity, in file order: each comes before its children.
    pub fn entities(&self) -> impl Iterator<Item = EntityRef<'_>> {
        self.tree.walk(&self.tree.top).map(|node| self.at(node))
    }

    /// The entities that have no parent, in file order.
    pub fn roots(&self) -> &[Entity] {
        &self.tree.top
    }

    /// The entity with an id.
    pub fn find(&self, id: &str) -> Option<Entity> {
        self.tree.ids.find(id)
    }

    /// The entity that lists the joint with an id, and the joint's place in its list.
    pub fn find_joint(&self, id: &str) -> Option<(Entity, usize)> {
        let entity = self.tree.joint_ids.find(id)?;
        Some((entity, self.tree[entity].def.joints.iter().position(|joint| joint.id.as_deref() == Some(id))?))
    }

    /// A number that changes when an entity is added, removed or reordered, or any
    /// [`EntityRef::revision`] changes. Motion does not change it.
    pub fn revision(&self) -> u64 {
        self.tree.revision
    }

    /// The entity in whose frame bodies are simulated. Without one, that is the scene's own frame.
    pub fn physics_root(&self) -> Option<Entity> {
        self.tree.physics_root()
    }

    /// From the physics root's frame, which the engine works in, to the scene's.
    pub fn physics_to_world(&self) -> Affine2 {
        self.tree.view.affine()
    }

    /// [`Scene::physics_to_world`] at the moment that is being drawn, for the debug overlay.
    pub fn drawn_physics_to_world(&self) -> Affine2 {
        let now = self.physics_to_world();
        match self.tree.view_glide.and_then(|(step, before)| Some((before, self.blend_at(step)?))) {
            Some((before, blend)) => {
                let mix = |a: glam::Vec2, b| a.lerp(b, blend);
                let translation = mix(before.translation, now.translation);
                Affine2::from_cols(mix(before.x_axis, now.x_axis), mix(before.y_axis, now.y_axis), translation)
            }
            None => now,
        }
    }

    /// How many units make a meter in the physics root's frame.
    pub fn units_per_meter(&self) -> f32 {
        pixels_per_meter(&self.tree).unwrap_or(self.world_settings.units_per_meter)
    }

    fn at<'a>(&'a self, node: &'a Node) -> EntityRef<'a> {
        EntityRef { scene: self, node }
    }

    fn physics(&self) -> Option<&Physics> {
        self.run.as_ref().map(|run| &run.physics)
    }

    /// An entity's frame now: in the physics root's or, if it is outside that, in the scene's.
    fn frame(&self, node: &Node) -> Frame {
        self.physics().map_or_else(|| self.tree.frame(node), |physics| physics.frame(&self.tree, node))
    }
}
