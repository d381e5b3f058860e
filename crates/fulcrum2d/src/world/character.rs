//! Making, reading and steering characters.

use glam::Vec2;

use crate::base::arena::BodyId;
use crate::base::error::Quantity;
use crate::base::error::{Error, Result, bounded, bounded_vector, direction};
use crate::base::math::angle_of;
use crate::base::wide::Vector;
use crate::model::body::BodyType;
use crate::model::character::{CharacterContact, CharacterData, CharacterDef};
use crate::stages::drives::halt;
use crate::world::World;

/// A character, for reading. See [`World::character`]. Its pose and true velocity are its body's.
#[derive(Clone, Copy, Debug)]
pub struct Character<'w> {
    pub(super) world: &'w World,
    pub(super) data: &'w CharacterData,
}

impl<'w> Character<'w> {
    /// The body that it is.
    pub fn body(self) -> BodyId {
        self.world.model.bodies.id(self.data.body)
    }

    /// What it stood on at the end of the last step.
    pub fn ground(self) -> Option<CharacterContact> {
        self.data.ground
    }

    /// Whether it has [ground](Character::ground).
    pub fn is_grounded(self) -> bool {
        self.data.ground.is_some()
    }

    /// What stopped or shoved it in the last step, in order: walls, ceilings, bodies that it pushed,
    /// and the ground that it landed on.
    pub fn hits(self) -> &'w [CharacterContact] {
        &self.data.hits
    }

    /// Whether it is caught in an overlap that it has no way out of, as under a closing door.
    pub fn is_squeezed(self) -> bool {
        self.data.squeezed
    }

    /// The speed to its right that it was last asked for, in units/s.
    pub fn walk_speed(self) -> f32 {
        self.data.walk
    }

    /// Its speed along its up direction, in units/s. Zero while it stands or walks.
    pub fn vertical_speed(self) -> f32 {
        self.data.rise
    }

    /// Its unit up direction.
    pub fn up(self) -> Vec2 {
        self.data.gait.up
    }

    /// Its settings, which [`World::create_character`] takes back changed.
    pub fn def(self) -> CharacterDef {
        self.data.gait.def()
    }
}

/// A character, for steering. See [`World::character_mut`]. It moves in the next step.
#[derive(Debug)]
pub struct CharacterMut<'w> {
    pub(super) world: &'w mut World,
    pub(super) at: usize,
}

impl CharacterMut<'_> {
    fn data(&mut self) -> &mut CharacterData {
        &mut self.world.model.characters.list[self.at]
    }

    /// The same character, for reading.
    pub fn get(&self) -> Character<'_> {
        Character { world: self.world, data: &self.world.model.characters.list[self.at] }
    }

    /// Keeps it going to its right at `speed` units/s, or to its left if that is negative: along the
    /// ground and relative to it, or level through the air.
    pub fn walk(&mut self, speed: f32) -> Result<()> {
        let (speed, data) = (bounded("walking speed", speed)?, self.data());
        (data.walk, data.flying) = (speed, false);
        Ok(())
    }

    /// Sets its upward speed, in units/s. This works in the air too, for a second jump or to cut one
    /// short; for a plain jump, check [`Character::is_grounded`] first.
    pub fn jump(&mut self, speed: f32) -> Result<()> {
        let (speed, data) = (bounded("jumping speed", speed)?, self.data());
        (data.rise, data.flying) = (speed, false);
        Ok(())
    }

    /// Keeps it going at a velocity, in units/s, until it is told to walk or jump. It slides along
    /// whatever it meets, and neither falls nor is carried. For ladders, water and views from above.
    pub fn fly(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        let (velocity, data) = (bounded_vector(Quantity::Velocity, velocity.into())?, self.data());
        (data.walk, data.rise) = (velocity.dot(data.gait.right()), velocity.dot(data.gait.up));
        (data.drift, data.flying) = (0.0, true);
        Ok(())
    }

    /// Lets it fall through the [one-way](crate::ColliderDef::one_way) collider that it stands on.
    /// On other ground, and in the air, this does nothing.
    pub fn drop_through(&mut self) {
        self.data().dropping = true;
    }

    /// Changes its up direction, and turns its body about its origin by as much. Call it each step
    /// to walk around a planet.
    pub fn set_up(&mut self, up: impl Into<Vec2>) -> Result<()> {
        let (up, old) = (direction("the up direction", up.into())?, self.get().up());
        if up == old {
            return Ok(());
        }
        let &mut CharacterData { ground, carried, drift, gait, .. } = self.data();
        let mut body = self.world.body_mut(self.get().body())?;
        body.teleport(body.get().position(), angle_of(old.unrotate(up).rotate(body.get().rotation())))?;
        let data = self.data();
        (data.gait.up, data.carried, data.drift) = (up, carried, drift);
        data.ground = ground.filter(|ground| ground.normal.dot(up) >= gait.floor_cosine());
        Ok(())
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
        let (body, gait) = (self.model.bodies.resolve(body)?, def.resolve(&self.model.settings)?);
        match self.model.characters.find(body) {
            Ok(at) => {
                let character = &mut self.model.characters.list[at];
                character.ground.take_if(|ground| ground.normal.dot(gait.up) < gait.floor_cosine());
                character.gait = gait;
            }
            Err(_) if self.model.bodies.data[body].kind != BodyType::Kinematic => {
                return Err(Error::Unsupported("only a kinematic body can be made a character"));
            }
            Err(at) => self.model.characters.list.insert(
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
        let at = self.model.resolve_character(body)?;
        let body = self.model.characters.list.remove(at).body;
        halt(&mut self.edit(), body);
        Ok(())
    }

    /// Reads the character that a body is.
    pub fn character(&self, body: BodyId) -> Result<Character<'_>> {
        Ok(Character { world: self, data: &self.model.characters.list[self.model.resolve_character(body)?] })
    }

    /// Steers the character that a body is.
    pub fn character_mut(&mut self, body: BodyId) -> Result<CharacterMut<'_>> {
        Ok(CharacterMut { at: self.model.resolve_character(body)?, world: self })
    }

    /// Every character.
    pub fn characters(&self) -> impl Iterator<Item = Character<'_>> {
        self.model.characters.list.iter().map(|data| Character { world: self, data })
    }
}
