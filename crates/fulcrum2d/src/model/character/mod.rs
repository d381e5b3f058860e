//! Characters: kinematic bodies that walk.

mod def;
mod motion;

pub use def::CharacterDef;
pub(crate) use def::Gait;
use glam::Vec2;

use crate::base::arena::{BodyId, ColliderId};
use crate::base::each::Each;
use crate::base::error::{Error, Result};
use crate::base::saved::carry;
use crate::base::sparse::Sparse;
use crate::base::thresholds::PUSH_ACCELERATION;
use crate::model::Model;
use crate::model::body::{BodyType, State};
use crate::model::collider::Traits;

/// The most characters that stand on each other, or that pass a shove along, in one step.
pub(crate) const MAX_CHAIN: usize = 32;

/// Something that a character stands on, touches or ran into.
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
    /// How fast they were closing along the normal, in units/s. Zero for all but the hits, among which
    /// a landing is.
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
    /// The velocity at which walls shoved it in the last step.
    pub shoved: Vec2,
    /// What is left of the knocks that it took. Unless it flies, their upward part has gone into `rise`.
    pub recoil: Vec2,
    /// The force with which what it pushed held back in the last step, and that with which it presses its ground.
    pub resistance: f32,
    pub load: f32,
    pub flying: bool,
    /// It is to drop through its ground in the next step.
    pub dropping: bool,
    pub squeezed: bool,
    pub ground: Option<CharacterContact>,
    pub hits: Vec<CharacterContact>,
    pub touches: Vec<CharacterContact>,
    /// During a step, the bodies that it pushes or lifts.
    pub pushing: Vec<u32>,
    /// During a step, how far the characters under it may take it.
    pub headroom: Vec2,
    /// During a step, the gravity that areas give it in place of the world's.
    pub gravity: Option<Vec2>,
}

carry!(CharacterData {
    portable: [
        body, gait, walk, rise, drift, carried, shoved, recoil, resistance, load, flying, dropping, squeezed, ground,
        hits, touches
    ],
    scratch: [pushing, headroom, gravity],
});

impl CharacterData {
    pub fn new(body: u32, gait: Gait) -> Self {
        Self {
            body,
            gait,
            walk: 0.0,
            rise: 0.0,
            drift: 0.0,
            carried: Vec2::ZERO,
            shoved: Vec2::ZERO,
            recoil: Vec2::ZERO,
            resistance: 0.0,
            load: 0.0,
            flying: false,
            dropping: false,
            squeezed: false,
            ground: None,
            hits: Vec::new(),
            touches: Vec::new(),
            pushing: Vec::new(),
            headroom: Vec2::ZERO,
            gravity: None,
        }
    }

    /// A copy that has its lists, to work on while the model is read.
    pub fn lend(&mut self) -> Self {
        let [hits, touches] = [&mut self.hits, &mut self.touches].each(std::mem::take);
        Self { hits, touches, pushing: std::mem::take(&mut self.pushing), ..*self }
    }

    fn lose_touch(&mut self) {
        (self.ground, self.drift, self.squeezed, self.resistance, self.load) = (None, 0.0, false, 0.0, 0.0);
        (self.carried, self.shoved, self.recoil) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        self.hits.clear();
        self.touches.clear();
    }
}

#[derive(Default)]
pub(crate) struct Characters {
    /// Their order here depends on their history, so nothing else may depend on it.
    pub list: Vec<CharacterData>,
    /// Where each body is in the list.
    places: Sparse<u32, u32>,
}

carry!(Characters { portable: [list, places] });

impl Characters {
    pub fn find(&self, body: u32) -> Option<usize> {
        self.places.get(body).map(|at| at as usize)
    }

    /// Their places, in rising order of their bodies.
    pub fn in_order(&self) -> impl Iterator<Item = usize> + '_ {
        self.places.entries().map(|(_, at)| at as usize)
    }

    /// In rising order of their bodies.
    pub fn iter(&self) -> impl Iterator<Item = &CharacterData> {
        self.in_order().map(|at| &self.list[at])
    }

    pub fn add(&mut self, character: CharacterData) {
        self.places.set(character.body, Some(self.list.len() as u32));
        self.list.push(character);
    }

    pub fn remove(&mut self, body: u32) {
        if let Some(at) = self.find(body) {
            self.list.swap_remove(at);
            self.places.set(body, None);
            self.list.get(at).into_iter().for_each(|last| self.places.set(last.body, Some(at as u32)));
        }
    }

    /// Makes a body forget what it stood on, if it is a character.
    pub fn lose_touch(&mut self, body: u32) {
        if let Some(at) = self.find(body) {
            self.list[at].lose_touch();
        }
    }

    pub fn shift(&mut self, origin: Vec2) {
        for character in &mut self.list {
            let contacts = character.ground.iter_mut().chain(&mut character.hits).chain(&mut character.touches);
            contacts.for_each(|contact| contact.point -= origin);
        }
    }
}

impl Model {
    pub fn resolve_character(&self, body: BodyId) -> Result<usize> {
        self.characters.find(self.bodies.resolve(body)?).ok_or(Error::NotACharacter)
    }

    /// The character that a body is, unless it is idle.
    pub fn active_character(&self, body: u32) -> Option<usize> {
        let is_active =
            self.bodies.data[body].kind == BodyType::Kinematic && self.bodies.status[body].state != State::Disabled;
        is_active.then(|| self.characters.find(body))?
    }

    /// The character that one stands on, the one under that, and so on.
    pub fn bearers_of(&self, at: usize) -> impl Iterator<Item = usize> + '_ {
        let under =
            |&at: &usize| self.active_character(self.bodies.resolve(self.characters.list[at].ground?.body).ok()?);
        std::iter::successors(under(&at), under).take(MAX_CHAIN)
    }

    /// The character that a body is, if it is active and can be knocked back.
    pub fn knockable(&self, body: u32) -> Option<usize> {
        self.active_character(body).filter(|&at| self.characters.list[at].gait.knock_back)
    }

    /// The traits that a body gives its colliders.
    pub fn traits_from(&self, body: u32) -> Traits {
        let mut traits = Traits::empty();
        traits.set(Traits::DISCRETE, !self.bodies.data[body].continuous);
        traits.set(Traits::CHARACTER, self.characters.find(body).is_some());
        traits
    }

    /// Gives them anew.
    pub fn pass_on_traits(&mut self, body: u32) {
        let inherited = self.traits_from(body);
        for collider in self.bodies.colliders_of(body) {
            let traits = &mut self.colliders[collider].traits;
            *traits = traits.difference(Traits::DISCRETE | Traits::CHARACTER) | inherited;
        }
    }

    pub fn character_mass(&self, body: u32) -> f32 {
        if let Some(given) = self.bodies.data[body].mass_override {
            return given.mass;
        }
        let colliders = self.bodies.colliders_of(body).map(|collider| &self.colliders[collider]);
        let solid = colliders.filter(|collider| !collider.is_sensor());
        let mass: f32 = solid.map(|collider| collider.shape.mass_properties(collider.density).mass).sum();
        if mass > 0.0 { mass } else { 1.0 }
    }

    pub fn push_force(&self, character: &CharacterData) -> f32 {
        character
            .gait
            .push_force
            .unwrap_or_else(|| self.character_mass(character.body) * PUSH_ACCELERATION * self.settings.unit)
    }

    /// A character's acceleration against its up direction.
    pub fn fall_rate(&self, body: u32) -> f32 {
        let character = Some(body).filter(|_| self.in_play.areas > 0).and_then(|body| self.characters.find(body));
        let own = character
            .and_then(|at| self.characters.list[at].gravity.map(|it| -it.dot(self.characters.list[at].gait.up)));
        own.unwrap_or(self.settings.gravity.length()) * self.bodies.loads[body].gravity_scale()
    }
}
