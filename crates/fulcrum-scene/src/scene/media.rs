//! Sounds and animations. Neither changes the physics.

use super::{EntityRef, Scene};
use crate::error::{Result, SceneError};
use crate::text::suggest;
use crate::{Animation, Entity, Sound};

/// A sound to be heard.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Voice {
    /// The entity that makes it.
    pub entity: Entity,
    /// The path of its file, in the scene's folder.
    pub file: String,
    /// What its loudness is multiplied by.
    pub volume: f32,
    /// What its speed is multiplied by.
    pub pitch: f32,
}

impl Voice {
    fn new(entity: Entity, sound: &Sound) -> Self {
        Self { entity, file: sound.file.clone(), volume: sound.volume, pitch: sound.pitch }
    }
}

impl Scene {
    /// Plays one of an entity's `sounds`, with its volume and its pitch multiplied. A loop is switched on, as it is.
    pub fn play_sound(&mut self, entity: Entity, name: &str, volume: f32, pitch: f32) -> Result<()> {
        let (index, sound) = self.sound(entity, name)?;
        if sound.repeats {
            return self.edit(entity, |def| def.sounds[index].playing = true);
        }
        let volume = crate::error::not_negative("volume", volume * sound.volume)?.min(10.0);
        let pitch = crate::error::positive("pitch", pitch * sound.pitch)?.clamp(0.1, 10.0);
        let voice = Voice { volume, pitch, ..Voice::new(entity, sound) };
        self.library.play(voice);
        Ok(())
    }

    /// Switches a loop off. Any other sound is heard to its end.
    pub fn stop_sound(&mut self, entity: Entity, name: &str) -> Result<()> {
        let (index, sound) = self.sound(entity, name)?;
        if sound.repeats { self.edit(entity, |def| def.sounds[index].playing = false) } else { Ok(()) }
    }

    fn sound(&self, entity: Entity, name: &str) -> Result<(usize, &Sound)> {
        let sounds = &self.tree.find(entity)?.def.sounds;
        sounds.iter().enumerate().find(|(_, sound)| sound.label() == name).ok_or_else(|| {
            let known: Vec<&str> = sounds.iter().map(Sound::label).collect();
            SceneError::new(format_args!("the entity's `sounds` has no `{name}`{}", suggest(name, &known)))
        })
    }

    /// The sounds that were played since the last call, or the latest 64 of those. Each is to be heard once.
    pub fn take_sounds(&mut self) -> Vec<Voice> {
        std::mem::take(&mut self.library.sounds)
    }

    /// The loops that are to be heard now. During play, they change only with [`Scene::revision`].
    pub fn loops(&self) -> Vec<Voice> {
        let active = self.entities().filter(|entity| self.is_playing() && entity.is_active());
        let all = active.flat_map(|entity| entity.def().sounds.iter().map(move |sound| (entity.handle(), sound)));
        all.filter(|(_, sound)| sound.repeats && sound.playing)
            .map(|(entity, sound)| Voice::new(entity, sound))
            .collect()
    }

    /// Notes when each animation began: when it was chosen, or its entity was added or enabled.
    pub(super) fn note_animations(&mut self) {
        let (revision, now) = (self.revision(), self.steps());
        let Some(course) = self.run.as_mut().map(|run| &mut run.memory.course).filter(|it| it.animated_at != revision)
        else {
            return;
        };
        let playing = self.tree.walk(&self.tree.top).filter(|node| node.layout.active).filter_map(|node| {
            let (bits, name) =
                (node.entity.to_bits(), crc32fast::hash(node.def.sprite.as_ref()?.animation.as_ref()?.as_bytes()));
            Some((bits, course.animations.get(&bits).copied().filter(|known| known.0 == name).unwrap_or((name, now))))
        });
        (course.animations, course.animated_at) = (playing.collect(), revision);
    }
}

impl<'a> EntityRef<'a> {
    /// The animation that it plays, and how many cells of that have gone by.
    fn progress(self) -> Option<(&'a Animation, usize)> {
        let sprite = self.def().sprite.as_ref()?;
        let name = sprite.animation.as_ref()?;
        let animation = sprite.animations.iter().find(|animation| animation.name == *name)?;
        let known = self.scene.run.as_ref().and_then(|run| run.memory.course.animations.get(&self.handle().to_bits()));
        let began = known.filter(|known| known.0 == crc32fast::hash(name.as_bytes()));
        let steps = began.map_or(0, |&(_, began)| self.scene.steps().saturating_sub(began));
        Some((
            animation,
            (steps as f64 * f64::from(animation.rate) / f64::from(self.scene.world_settings.rate)) as usize,
        ))
    }

    /// The cell of its sprite's sheet that is shown now.
    pub fn sprite_cell(self) -> u32 {
        let animated = self.progress().and_then(|(Animation { cells, repeats, .. }, passed)| {
            if *repeats { cells.get(passed.checked_rem(cells.len())?) } else { cells.get(passed).or(cells.last()) }
        });
        animated.copied().or(self.def().sprite.as_ref().map(|sprite| sprite.cell)).unwrap_or(0)
    }

    /// Whether it plays an animation that loops, or that has not ended.
    pub fn is_animating(self) -> bool {
        self.progress().is_some_and(|(animation, passed)| animation.repeats || passed < animation.cells.len())
    }
}
