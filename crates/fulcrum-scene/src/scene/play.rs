//! Play, pause, step and stop.

use std::sync::Arc;

use fulcrum2d::{BodyId, BodyMut, CharacterMut, ColliderId, JointId, World};

use super::Scene;
use crate::entity::FIRST_IN_PLAY;
use crate::error::{Result, SceneError, not_negative};
use crate::extras::Copies;
use crate::physics::{Physics, new_world};
use crate::script::{Memory, take_turns};
use crate::tree::Tree;
use crate::{Entity, Event, WorldSettings};

/// A frame that ends within this share of a step after the last one does not start the next.
const PUNCTUAL: f64 = 1e-3;

/// What exists only during play.
pub(super) struct Run {
    pub physics: Physics,
    pub memory: Memory,
    /// What stop goes back to.
    pub edited: Stage,
    paused: bool,
    /// How far the simulation is ahead of the time that is drawn, in steps.
    pub lead: f64,
    /// A tick is under way and has yet to reach its physics.
    pub ticking: bool,
}

/// Everything of a scene but its physics.
#[derive(Clone)]
pub(super) struct Stage {
    pub tree: Tree,
    pub world_settings: Arc<WorldSettings>,
    /// `None` if it was read from bytes, which cannot hold them.
    pub extras: Option<Copies>,
}

pub(super) fn not_playing() -> SceneError {
    SceneError::new("the scene is not playing")
}

impl Scene {
    /// Checks the scene, builds its physics world and starts it. If it is paused, it goes on.
    pub fn play(&mut self) -> Result<()> {
        if !self.is_playing() {
            let world = new_world(&self.tree, &self.world_settings, &self.settings)?;
            self.begin(Physics::build(world, &self.tree, &self.world_settings)?);
        }
        self.set_paused(false);
        Ok(())
    }

    pub(super) fn begin(&mut self, physics: Physics) {
        let memory = Memory::new(self.world_settings.seed);
        self.library.forget();
        self.run =
            Some(Box::new(Run { physics, memory, edited: self.stage(), paused: false, lead: 0.0, ticking: false }));
        self.tree.made_before_play = std::mem::replace(&mut self.tree.next_serial, FIRST_IN_PLAY) - 1;
    }

    pub(super) fn stage(&self) -> Stage {
        Stage {
            tree: self.tree.clone(),
            world_settings: self.world_settings.clone(),
            extras: Some(self.extras.copy_all()),
        }
    }

    pub(super) fn set_stage(&mut self, stage: &Stage) {
        (self.tree, self.world_settings) = (stage.tree.clone(), stage.world_settings.clone());
        match &stage.extras {
            Some(copies) => self.extras.reset(copies),
            None => self.extras.retain(|entity| self.tree.get(entity).is_some()),
        }
    }

    /// Ends play, and puts everything back exactly as it was before.
    pub fn stop(&mut self) {
        if let Some(run) = self.run.take() {
            self.set_stage(&run.edited);
        }
    }

    /// Whether it is playing, paused or not.
    pub fn is_playing(&self) -> bool {
        self.run.is_some()
    }

    /// Whether it is playing, and paused.
    pub fn is_paused(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.paused)
    }

    /// While it is paused, [`Scene::advance`] takes no steps, but [`Scene::step`] does.
    pub fn set_paused(&mut self, paused: bool) {
        if let Some(run) = self.run.as_mut().filter(|run| run.paused != paused) {
            (run.paused, run.lead) = (paused, 0.0);
        }
    }

    /// Takes one step of [`Scene::step_duration`], and has the scene drawn as it is then.
    pub fn step(&mut self) -> Result<()> {
        self.run.as_mut().ok_or_else(not_playing)?.lead = 0.0;
        self.tick(&mut |_| {})
    }

    /// Lets `seconds` of real time pass, and returns how many steps that took. Call it once a frame,
    /// and then draw. Scale `seconds` for slow motion.
    ///
    /// It steps until the simulation has reached the frame's time or just passed it, so what is
    /// drawn lies between the last two steps and lags by nothing. Time beyond
    /// [`Settings::max_steps_per_frame`](crate::Settings::max_steps_per_frame) is dropped.
    pub fn advance(&mut self, seconds: f32) -> Result<u32> {
        self.advance_with(seconds, |_| {})
    }

    /// [`Scene::advance`], calling `update` at the start of each step, before scripts. It sees the events of the
    /// step before, so none are missed in a frame of several steps.
    pub fn advance_with(&mut self, seconds: f32, mut update: impl FnMut(&mut Self)) -> Result<u32> {
        let seconds = f64::from(not_negative("seconds", seconds)?);
        let Some(run) = self.run.as_mut().filter(|run| !run.paused) else { return Ok(0) };
        let behind = seconds * f64::from(self.world_settings.rate) - run.lead;
        let steps = libm::ceil(behind - PUNCTUAL).clamp(0.0, self.settings.max_steps_per_frame.max(1).into());
        let lead = if behind - steps > PUNCTUAL { 0.0 } else { steps - behind };
        let mut taken = 0;
        while f64::from(taken) < steps && self.is_playing() && !self.is_paused() {
            self.tick(&mut update)?;
            taken += 1;
        }
        if let Some(run) = self.run.as_mut().filter(|run| !run.paused) {
            run.lead = lead;
        }
        Ok(taken)
    }

    /// One step: game logic first, so that what it does shows in the same frame, and then physics.
    fn tick(&mut self, update: &mut dyn FnMut(&mut Self)) -> Result<()> {
        self.run.as_mut().ok_or_else(not_playing)?.ticking = true;
        update(self);
        if !self.has_quit() {
            self.run_scripts();
            // A new level's scripts start at once, so that no frame shows it without them.
            if self.change_level()? {
                self.run_scripts();
            }
        }

        let dt = self.step_duration();
        let Some(run) = &mut self.run else { return Ok(()) };
        run.ticking = false;
        run.memory.controls = run.memory.controls.held();
        let course = &mut run.memory.course;
        course.stood_still = course.is_frozen || course.has_quit;
        if course.stood_still {
            course.other_steps += 1;
            return Ok(());
        }
        run.physics.step(&self.tree, dt)?;
        self.show_cuts_of_step();
        self.run.iter_mut().for_each(|run| run.physics.note_motions(&mut self.tree));
        Ok(())
    }

    fn run_scripts(&mut self) {
        self.show_cuts();
        take_turns(self);
        self.clear_husks();
        self.note_animations();
    }

    /// How many steps physics has taken in this level. See [`Scene::total_steps`].
    pub fn steps(&self) -> u64 {
        self.physics().map_or(0, |physics| physics.ties.steps)
    }

    /// The length of a step, in seconds.
    pub fn step_duration(&self) -> f32 {
        1.0 / self.world_settings.rate
    }

    /// How far through the last step the moment that is drawn lies, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.run.as_ref().filter(|_| !self.stood_still()).map_or(1.0, |run| (1.0 - run.lead).clamp(0.0, 1.0) as f32)
    }

    /// [`Scene::blend`], if `step` was the last and is not yet drawn to its end.
    pub(super) fn blend_at(&self, step: u64) -> Option<f32> {
        Some(self.blend()).filter(|&blend| blend < 1.0 && step == self.steps())
    }

    /// What happened in the last step, in the order of the kinds of [`EventKind`](crate::EventKind).
    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.physics().filter(|_| !self.stood_still()).into_iter().flat_map(Physics::events)
    }

    /// During play, the engine's world, for queries and hashes. It is in the physics root's frame.
    pub fn world(&self) -> Option<&World> {
        self.physics().map(|physics| &physics.world)
    }

    /// During play, the engine's world, for joints and bodies of your own.
    ///
    /// Leave the user data of bodies and colliders at zero, which is how the scene tells them from
    /// its own, and leave stepping to the scene.
    pub fn world_mut(&mut self) -> Option<&mut World> {
        self.run.as_mut().map(|run| &mut run.physics.world)
    }

    /// During play, the body that an entity is on, for pushing and driving it.
    pub fn body_mut(&mut self, entity: Entity) -> Option<BodyMut<'_>> {
        let id = self.physics()?.body(self.tree.get(entity)?.layout.owner?)?.id();
        self.world_mut()?.body_mut(id).ok()
    }

    /// During play, an entity's character, for telling it to walk, jump, fly or drop through.
    pub fn character_mut(&mut self, entity: Entity) -> Option<CharacterMut<'_>> {
        let id = self.entity(entity)?.body_id()?;
        self.world_mut()?.character_mut(id).ok()
    }

    /// The entity that a body was made for.
    pub fn entity_of_body(&self, body: BodyId) -> Option<Entity> {
        self.physics()?.entity_of_body(body)
    }

    /// The entity that lists a collider.
    pub fn entity_of_collider(&self, collider: ColliderId) -> Option<Entity> {
        self.physics()?.entity_of_collider(collider).filter(|&entity| self.tree.get(entity).is_some())
    }

    /// The entity that lists a joint, and the joint's place in its list.
    pub fn entity_of_joint(&self, joint: JointId) -> Option<(Entity, usize)> {
        let entity = Entity::from_bits(self.world()?.joint(joint).ok()?.user_data());
        let links = &self.physics()?.built(entity)?.links;
        Some((entity, links.iter().position(|link| link.joint == Some(joint))?))
    }
}
