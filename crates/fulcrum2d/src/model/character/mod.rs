//! Characters: kinematic bodies that walk.

mod def;

pub use def::CharacterDef;
pub(crate) use def::Gait;
use glam::Vec2;

use crate::base::arena::{BodyId, ColliderId};
use crate::base::error::{Error, Result};
use crate::base::saved::carry;
use crate::model::Model;

/// Something that a character stands on or ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterContact {
    /// The collider.
    pub collider: ColliderId,
    /// Its body.
    pub body: BodyId,
    /// The point on its surface.
    pub point: Vec2,
    /// Its unit normal there. On the edge of a step, the ground's normal is that of the tread.
    pub normal: Vec2,
    /// How fast they were closing along the normal, in units/s. Zero for the ground; a landing is
    /// among the hits.
    pub approach_speed: f32,
}

/// All that is kept of a character between steps. Speeds are relative to its ground, if it has any.
#[derive(Debug)]
pub(crate) struct CharacterData {
    pub body: u32,
    pub gait: Gait,
    /// The speed to its right that it was asked for.
    pub walk: f32,
    /// Its speed upward.
    pub rise: f32,
    /// The speed to its right that it has kept from the ground that it left.
    pub drift: f32,
    /// The velocity at which its ground carried it in the last step.
    pub carried: Vec2,
    pub flying: bool,
    /// It is to drop through its ground in the next step.
    pub dropping: bool,
    pub squeezed: bool,
    pub ground: Option<CharacterContact>,
    pub hits: Vec<CharacterContact>,
}

carry!(CharacterData { portable: [body, gait, walk, rise, drift, carried, flying, dropping, squeezed, ground, hits] });

impl CharacterData {
    pub fn velocity(&self) -> Vec2 {
        self.gait.right() * (self.walk + self.drift) + self.gait.up * self.rise
    }

    fn lose_touch(&mut self) {
        (self.ground, self.carried, self.drift, self.squeezed) = (None, Vec2::ZERO, 0.0, false);
        self.hits.clear();
    }
}

#[derive(Default)]
pub(crate) struct Characters {
    /// In rising order of their bodies.
    pub list: Vec<CharacterData>,
}

carry!(Characters { portable: [list] });

impl Characters {
    pub fn find(&self, body: u32) -> Result<usize, usize> {
        self.list.binary_search_by_key(&body, |character| character.body)
    }

    pub fn remove(&mut self, body: u32) {
        if let Ok(at) = self.find(body) {
            self.list.remove(at);
        }
    }

    /// Makes a body forget what it stood on, if it is a character.
    pub fn lose_touch(&mut self, body: u32) {
        if let Ok(at) = self.find(body) {
            self.list[at].lose_touch();
        }
    }

    pub fn shift(&mut self, origin: Vec2) {
        for character in &mut self.list {
            character.ground.iter_mut().chain(&mut character.hits).for_each(|contact| contact.point -= origin);
        }
    }
}

impl Model {
    pub fn resolve_character(&self, body: BodyId) -> Result<usize> {
        self.characters.find(self.bodies.resolve(body)?).map_err(|_| Error::NotACharacter)
    }

    pub fn character_mass(&self, body: u32) -> f32 {
        let colliders = self.bodies.colliders_of(body).map(|collider| &self.colliders[collider]);
        let solid = colliders.filter(|collider| !collider.is_sensor());
        let mass: f32 = solid.map(|collider| collider.shape.mass_properties(collider.density).mass).sum();
        if mass > 0.0 { mass } else { 1.0 }
    }

    /// A character's acceleration against its up direction.
    pub fn fall_rate(&self, body: u32) -> f32 {
        self.settings.gravity.length() * self.bodies.loads[body].gravity_scale()
    }
}
