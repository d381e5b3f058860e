//! Characters: kinematic bodies that walk.
//!
//! A character moves twice in a step. For the solver it *coasts* along the straight path that it is
//! likely to take, cut short at whatever is in the way, so that contacts and joints feel its speed
//! and nothing is crushed. Once all else has come to its final pose, the character is taken back to
//! its start and makes its real move. So it ends each step exactly on its ground, however that moved.

mod def;
mod feel;
mod free;
mod stride;
mod view;

pub use def::CharacterDef;
pub(crate) use def::Gait;
pub use view::{Character, CharacterContact, CharacterMut};

use crate::body::{State, is_in_range};
use crate::math::Twist;
use crate::narrow_phase::Hook;
use crate::snapshot::carry;
use crate::{BodyId, BodyType, Error, Result, Vec2, World};
use feel::{Feeler, Scratch};
use stride::{Bump, Stride};

/// The default push force over the character's mass, in m/s².
const STRENGTH: f32 = 30.0;

/// A character weighs on a body as no more than this many times that body's own mass. The solver
/// would not hold a pebble under the full load.
const MAX_LOAD: f32 = 10.0;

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
    fn velocity(&self) -> Vec2 {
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
    /// Those that move in this step, each with where it began.
    moving: Vec<(usize, Vec2)>,
    bumps: Vec<Bump>,
    scratch: Scratch,
}

carry!(Characters { portable: [list], scratch: [moving, bumps, scratch] });

impl Characters {
    fn find(&self, body: u32) -> Result<usize, usize> {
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

impl World {
    /// Makes a kinematic body a character, or gives one that already is new settings.
    ///
    /// From then on each step moves it as [`World::character_mut`] asks, and its own velocity and
    /// drives are ignored. Its solid colliders are its shape, and their density gives its mass.
    /// While the body is disabled or of another type, the character is idle.
    ///
    /// ```
    /// # use fulcrum2d::*;
    /// # let mut world = World::default();
    /// # let ground = world.create_body(BodyDef::default().position([0.0, -0.5]))?;
    /// # world.create_collider(ground, Shape::rectangle(20.0, 1.0)?)?;
    /// let hero = world.create_body(BodyDef::new(BodyType::Kinematic).position([0.0, 0.9]))?;
    /// world.create_collider(hero, Shape::capsule([0.0, -0.6], [0.0, 0.6], 0.3)?)?;
    /// world.create_character(hero, CharacterDef::default())?;
    ///
    /// world.character_mut(hero)?.walk(3.0)?;
    /// world.step(1.0 / 60.0)?;
    /// assert!(world.character(hero)?.is_grounded());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn create_character(&mut self, body: BodyId, def: CharacterDef) -> Result<()> {
        let (body, gait) = (self.bodies.resolve(body)?, def.resolve(&self.settings)?);
        match self.characters.find(body) {
            Ok(at) => {
                let character = &mut self.characters.list[at];
                character.ground.take_if(|ground| ground.normal.dot(gait.up) < gait.floor_cosine());
                character.gait = gait;
            }
            Err(_) if self.bodies.data[body].kind != BodyType::Kinematic => {
                return Err(Error::Unsupported("only a kinematic body can be made a character"));
            }
            Err(at) => self.characters.list.insert(
                at,
                CharacterData {
                    body,
                    gait,
                    walk: 0.0,
                    rise: 0.0,
                    drift: 0.0,
                    carried: Vec2::ZERO,
                    flying: false,
                    dropping: false,
                    squeezed: false,
                    ground: None,
                    hits: Vec::new(),
                },
            ),
        }
        Ok(())
    }

    /// Makes a character a plain body again. If that is kinematic, it stands still.
    pub fn remove_character(&mut self, body: BodyId) -> Result<()> {
        let body = self.characters.list.remove(self.resolve_character(body)?).body;
        self.halt(body);
        Ok(())
    }

    /// Reads the character that a body is.
    pub fn character(&self, body: BodyId) -> Result<Character<'_>> {
        Ok(Character { world: self, data: &self.characters.list[self.resolve_character(body)?] })
    }

    /// Steers the character that a body is.
    pub fn character_mut(&mut self, body: BodyId) -> Result<CharacterMut<'_>> {
        Ok(CharacterMut { at: self.resolve_character(body)?, world: self })
    }

    /// Every character.
    pub fn characters(&self) -> impl Iterator<Item = Character<'_>> {
        self.characters.list.iter().map(|data| Character { world: self, data })
    }

    fn resolve_character(&self, body: BodyId) -> Result<usize> {
        self.characters.find(self.bodies.resolve(body)?).map_err(|_| Error::NotACharacter)
    }

    /// Gives each character the velocity that the solver is to see.
    pub(crate) fn coast_characters(&mut self) {
        let mut scratch = std::mem::take(&mut self.characters.scratch);
        self.characters.moving.clear();
        for at in 0..self.characters.list.len() {
            let character = &self.characters.list[at];
            let (body, start) = (character.body, self.bodies.position(character.body));
            if self.bodies.data[body].kind != BodyType::Kinematic || self.bodies.nodes[body].state == State::Disabled {
                continue;
            }
            let no_hook = &mut |_: &mut _| {};
            let mut feeler = Feeler::new(self, body, character.gait, no_hook, &mut scratch);
            // One that has just been put on a platform rides it from the first step.
            let put_down = character.rise == 0.0 && !character.flying;
            let ground = character.ground.or_else(|| put_down.then(|| feeler.floor_at(start))?);
            let own = match ground {
                Some(ground) if character.rise == 0.0 => -ground.normal.perp() * character.walk,
                _ => character.velocity(),
            };
            let mut velocity = character.carried + own * feeler.clearance(start, own * self.dt);
            // It must not ram the dynamic body that it came down with into the floor.
            if ground.is_some_and(|ground| self.bodies.nodes[ground.body.0.index].is_dynamic()) {
                velocity -= character.gait.up * velocity.dot(character.gait.up).min(0.0);
            }
            self.characters.list[at].ground = ground;
            self.coast(body, velocity);
            self.characters.moving.push((at, start));
        }
        self.characters.scratch = scratch;
    }

    /// Makes each character's real move, among the final poses of all else.
    pub(crate) fn move_characters(&mut self, hook: Hook<'_>) {
        let (mut scratch, mut bumps) =
            (std::mem::take(&mut self.characters.scratch), std::mem::take(&mut self.characters.bumps));
        for i in 0..self.characters.moving.len() {
            let (at, start) = self.characters.moving[i];
            let hits = std::mem::take(&mut self.characters.list[at].hits);
            let mut character = CharacterData { hits, ..self.characters.list[at] };
            let feeler = Feeler::new(self, character.body, character.gait, hook, &mut scratch);
            let mut end = Stride::new(feeler, &mut character, &mut bumps, start).take();
            if !is_in_range(end, Twist::new((end - start) / self.dt, 0.0)) {
                self.solver.reports.runaways.push(character.body);
                (end, character.rise) = (start, 0.0);
                bumps.clear();
            }
            self.arrive(character.body, start, end);
            bumps.drain(..).for_each(|bump| self.push_aside(&character, bump));
            self.weigh_down(&character);
            self.characters.list[at] = character;
        }
        (self.characters.scratch, self.characters.bumps) = (scratch, bumps);
    }

    fn character_mass(&self, body: u32) -> f32 {
        let colliders = self.bodies.data[body].colliders.iter().map(|&collider| &self.colliders[collider]);
        let solid = colliders.filter(|collider| !collider.is_sensor());
        let mass: f32 = solid.map(|collider| collider.shape.mass_properties(collider.density).mass).sum();
        if mass > 0.0 { mass } else { 1.0 }
    }

    /// The change of speed, at a point of a body, that a unit impulse along a direction makes there.
    fn give_at(&self, body: u32, point: Vec2, direction: Vec2) -> f32 {
        let (inertia, lever) =
            (self.bodies.inertias[body], (point - self.bodies.poses[body].position).perp_dot(direction));
        inertia.inverse_mass + inertia.inverse_inertia * lever * lever
    }

    /// Brings a dynamic body toward the speed of the character that ran into it.
    fn push_aside(&mut self, character: &CharacterData, Bump { body, point, normal, velocity, landing }: Bump) {
        let theirs = self.bodies.velocities[body].at(point - self.bodies.poses[body].position);
        let (approach, give) = ((theirs - velocity).dot(normal), self.give_at(body, point, normal));
        let mass = self.character_mass(character.body);
        let force = character.gait.push_force.unwrap_or(mass * STRENGTH * self.settings.unit);
        let impulse = if landing { approach / (give + 1.0 / mass) } else { (approach / give).min(force * self.dt) };
        if impulse > 0.0 {
            // An impulse that would take the body past the largest speed is refused, and not needed.
            _ = self
                .body_mut(self.bodies.id(body))
                .and_then(|mut body| body.apply_impulse_at(normal * -impulse, point));
        }
    }

    /// Loads a character's ground with its weight for the next step. That alone keeps nothing awake.
    fn weigh_down(&mut self, character: &CharacterData) {
        let Some(CharacterContact { body, point, .. }) = character.ground else { return };
        let (ground, up) = (body.0.index, character.gait.up);
        if self.bodies.nodes[ground].state == State::Awake && !character.flying {
            let mass = self.character_mass(character.body).min(MAX_LOAD / self.give_at(ground, point, up));
            let weight = up * (-mass * self.fall_rate(character.body));
            let torque = (point - self.bodies.poses[ground].position).perp_dot(weight);
            self.bodies.loads[ground] = self.bodies.loads[ground].plus(Twist::new(weight, torque));
        }
    }

    /// A character's acceleration against its up direction.
    fn fall_rate(&self, body: u32) -> f32 {
        self.settings.gravity.length() * self.bodies.loads[body].extra
    }
}
