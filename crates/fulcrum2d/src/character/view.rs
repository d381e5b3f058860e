//! Reading and steering a character.

use super::CharacterData;
use crate::error::{bounded, bounded_vector, direction};
use crate::math::angle_of;
use crate::wide::Vector;
use crate::{BodyId, CharacterDef, ColliderId, Result, Vec2, World};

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

/// A character, for reading. See [`World::character`]. Its pose and true velocity are its body's.
#[derive(Clone, Copy, Debug)]
pub struct Character<'w> {
    pub(super) world: &'w World,
    pub(super) data: &'w CharacterData,
}

impl<'w> Character<'w> {
    /// The body that it is.
    pub fn body(self) -> BodyId {
        self.world.bodies.id(self.data.body)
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
        &mut self.world.characters.list[self.at]
    }

    /// The same character, for reading.
    pub fn get(&self) -> Character<'_> {
        Character { world: self.world, data: &self.world.characters.list[self.at] }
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
        let (velocity, data) = (bounded_vector("velocity", velocity.into())?, self.data());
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
