//! Making, reading and steering characters.

use glam::Vec2;

use crate::base::arena::{BodyId, ColliderId};
use crate::base::error::Quantity;
use crate::base::error::{Error, Result, bounded, bounded_vector, direction};
use crate::base::math::angle_of;
use crate::base::wide::Vector;
use crate::model::body::BodyType;
use crate::model::character::{CharacterContact, CharacterData, CharacterDef};
use crate::stages::areas::submersion;
use crate::stages::drives::halt;
use crate::world::World;

/// A character, for reading. See [`World::character`]. Its pose, and how fast it really moved, are its body's.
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

    /// All that it touched at the end of the last step, whether or not it was moving that way.
    pub fn contacts(self) -> &'w [CharacterContact] {
        &self.data.touches
    }

    /// The first of those that is too steep to be a floor or a ceiling. Its normal says which side it is on.
    pub fn wall(self) -> Option<CharacterContact> {
        self.data.touches.iter().copied().find(|it| it.normal.dot(self.up()).abs() < self.data.gait.floor_cosine())
    }

    /// The first of those that is over its head.
    pub fn ceiling(self) -> Option<CharacterContact> {
        self.data.touches.iter().copied().find(|it| -it.normal.dot(self.up()) >= self.data.gait.floor_cosine())
    }

    /// The [water](crate::Water) that it is in, if any; its body [says how deep](crate::Body::submerged). Water does not move
    /// it: to swim, [fly](CharacterMut::fly).
    pub fn water(self) -> Option<ColliderId> {
        submersion(self.world.view(), self.data.body).1.map(|area| self.world.model.collider_id(area))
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

    /// The velocity in the world, in units/s, that it will go on at if nothing is in its way.
    pub fn velocity(self) -> Vec2 {
        self.world.model.own_velocity(self.data) + self.data.carried
    }

    /// Whether it was last told to [fly](CharacterMut::fly).
    pub fn is_flying(self) -> bool {
        self.data.flying
    }

    /// Its mass in kg: that of its solid colliders, unless its body was given one.
    pub fn mass(self) -> f32 {
        self.world.model.character_mass(self.data.body)
    }

    /// The steepest ground that it stands on, in radians.
    pub fn max_slope(self) -> f32 {
        self.data.gait.max_slope
    }

    /// The highest ledge that it walks onto.
    pub fn step_height(self) -> f32 {
        self.data.gait.step_height
    }

    /// The deepest drop that it walks down without leaving the ground.
    pub fn snap_distance(self) -> f32 {
        self.data.gait.snap_distance
    }

    /// The most force with which it pushes, in kg·units/s².
    pub fn push_force(self) -> f32 {
        self.world.model.push_force(self.data)
    }

    /// Whether it can be [knocked back](CharacterDef::knock_back).
    pub fn has_knock_back(self) -> bool {
        self.data.gait.knock_back
    }

    /// How fast it loses the speed of a knock, in units/s².
    pub fn recovery(self) -> f32 {
        self.data.gait.recovery
    }

    /// Its unit up direction.
    pub fn up(self) -> Vec2 {
        self.data.gait.up
    }

    /// Its settings, which [`World::create_character`] takes back changed.
    pub fn def(self) -> CharacterDef {
        self.data.gait.def(&self.world.model.settings)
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
        data.set_flying(false);
        data.set_walk(speed);
        Ok(())
    }

    /// Sets its upward speed, in units/s. This works in the air too, for a second jump or to cut one
    /// short; for a plain jump, check [`Character::is_grounded`] first.
    pub fn jump(&mut self, speed: f32) -> Result<()> {
        let (speed, data) = (bounded("jumping speed", speed)?, self.data());
        data.set_flying(false);
        data.rise = speed;
        Ok(())
    }

    /// Gives it a velocity in the world, in units/s, as for a dash or a wall jump, whether or not it can be knocked back.
    ///
    /// It goes on walking or flying as it was told, and the difference lasts as a knock does: through the air, until it has
    /// [recovered](CharacterDef::recovery) on the ground. On the ground, a velocity that points into that keeps it there.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        self.world.model.set_character_velocity(self.at, bounded_vector(Quantity::Velocity, velocity.into())?);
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
        let &mut CharacterData { ground, carried, drift, gait, recoil, .. } = self.data();
        let mut body = self.world.body_mut(self.get().body())?;
        body.teleport(body.get().position(), angle_of(old.unrotate(up).rotate(body.get().rotation())))?;
        let data = self.data();
        (data.gait.up, data.carried, data.drift) = (up, carried, drift);
        data.recoil = old.unrotate(up).rotate(recoil);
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
            Some(at) => {
                let character = &mut self.model.characters.list[at];
                character.ground.take_if(|ground| ground.normal.dot(gait.up) < gait.floor_cosine());
                character.gait = gait;
                if !character.flying {
                    character.recoil = character.recoil.reject_from_normalized(gait.up);
                }
            }
            None if self.model.bodies.data[body].kind != BodyType::Kinematic => {
                return Err(Error::Unsupported("only a kinematic body can be made a character"));
            }
            None => {
                self.model.characters.add(CharacterData::new(body, gait));
                self.model.pass_on_traits(body);
                self.edit().refresh_constraints(body);
            }
        }
        Ok(())
    }

    /// Makes a character a plain body again. If that is kinematic, it stands still.
    pub fn remove_character(&mut self, body: BodyId) -> Result<()> {
        let at = self.model.resolve_character(body)?;
        let body = self.model.characters.list[at].body;
        self.model.characters.remove(body);
        self.model.pass_on_traits(body);
        if self.model.bodies.data[body].kind == BodyType::Kinematic {
            self.model.bodies.loads[body].linear = Vec2::ZERO;
        }
        self.edit().wake_around(body);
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
        self.model.characters.iter().map(|data| Character { world: self, data })
    }
}
