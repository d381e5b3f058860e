//! A game's course: starting over, going on to another scene, standing still and ending.

use std::sync::Arc;

use super::Scene;
use super::play::{Stage, not_playing};
use crate::error::{Result, SceneError};
use crate::extras::Extras;
use crate::file::stem;
use crate::physics::{Physics, new_world};
use crate::script::Level;
use crate::text::suggest;

impl Scene {
    /// How many steps this play has taken in all its levels, frozen ones included. Input is recorded by this count.
    pub fn total_steps(&self) -> u64 {
        self.steps() + self.run.as_ref().map_or(0, |run| run.memory.course.other_steps)
    }

    /// The path of the scene that was last loaded, unless this is still the one that play began with.
    pub fn level(&self) -> Option<&str> {
        self.run.as_ref()?.memory.course.level.as_deref()
    }

    /// Has this level start over, once scripts have had their turn in this step or the next.
    pub fn restart(&mut self) -> Result<()> {
        let course = &mut self.memory_mut().ok_or_else(not_playing)?.course;
        course.next = Some((course.level.clone(), true));
        Ok(())
    }

    /// Has one of the world's `scenes` take this one's place at that moment. `name` is its path, or its file's name with or
    /// without the ending. The file is read and checked now. Stop still goes back to the scene that play began with.
    pub fn load_scene(&mut self, name: &str) -> Result<()> {
        let known = &self.world_settings.scenes;
        let is_it = |path: &&String| *path == name || path.ends_with(&format!("/{name}")) || stem(path) == name;
        let path = known.iter().find(is_it).cloned().ok_or_else(|| {
            let stems: Vec<&str> = known.iter().map(|path| stem(path)).collect();
            SceneError::new(format_args!("the world's `scenes` has no `{name}`{}", suggest(name, &stems)))
        })?;
        self.library.level(&path).map_err(SceneError::new)?;
        self.memory_mut().ok_or_else(not_playing)?.course.next = Some((Some(path), false));
        Ok(())
    }

    /// A game's own pause. Steps go on and take input, but physics and animations stand still, and scripts get `on_paused`
    /// in place of `update`. [`Scene::set_paused`] stops the steps themselves.
    pub fn set_frozen(&mut self, frozen: bool) {
        self.memory_mut().into_iter().for_each(|memory| memory.course.is_frozen = frozen);
    }

    /// Whether the game has paused itself.
    pub fn is_frozen(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.memory.course.is_frozen)
    }

    /// Ends the game. Later steps do nothing, and whoever shows it should close.
    pub fn quit(&mut self) {
        self.memory_mut().into_iter().for_each(|memory| memory.course.has_quit = true);
    }

    /// Whether the game has ended.
    pub fn has_quit(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.memory.course.has_quit)
    }

    /// Whether physics stood still in the last step.
    pub(super) fn stood_still(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.memory.course.stood_still)
    }

    /// Goes to the level that was asked for, and says whether there was one.
    pub(super) fn change_level(&mut self) -> Result<bool> {
        let Some((level, is_restart)) = self.memory_mut().and_then(|memory| memory.course.next.take()) else {
            return Ok(false);
        };
        let stage = self.stage_of(&level)?;
        let world = new_world(&stage.tree, &stage.world_settings, &self.settings)?;
        let physics = Physics::build(world, &stage.tree, &stage.world_settings)?;
        // No handle that the game's state still holds may come to name something new.
        let (next_serial, made_before_play) =
            (self.tree.next_serial.max(stage.tree.next_serial), self.tree.made_before_play);
        self.set_stage(&stage);
        (self.tree.next_serial, self.tree.made_before_play) = (next_serial, made_before_play);
        self.library.recount();
        let run = self.run.as_mut().ok_or_else(not_playing)?;
        run.memory.course.other_steps += std::mem::replace(&mut run.physics, physics).ties.steps;
        run.memory = run.memory.for_level(level, is_restart, stage.world_settings.seed);
        Ok(true)
    }

    fn stage_of(&mut self, level: &Level) -> Result<Stage> {
        let Some(path) = level else { return Ok(self.run.as_ref().ok_or_else(not_playing)?.edited.clone()) };
        let file = self.library.level(path).map_err(SceneError::new)?;
        let mut scene = Self::default();
        scene.tree.next_serial = self.tree.next_serial;
        scene.spawn_all(&file.entities, None, 0)?;
        Ok(Stage {
            tree: scene.tree,
            world_settings: Arc::new(file.world.clone()),
            extras: Some(Extras::default().copy_all()),
        })
    }
}
