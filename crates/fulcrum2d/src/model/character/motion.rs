//! A character's velocity, and what changes it.

use glam::Vec2;

use super::{CharacterContact, CharacterData};
use crate::base::error::LARGEST;
use crate::base::thresholds::FOOT_GRIP;
use crate::model::Model;

impl CharacterContact {
    /// The way to the right along it, if it is ground.
    pub(crate) fn tangent(&self) -> Vec2 {
        -self.normal.perp()
    }
}

impl CharacterData {
    /// Its velocity through the air, or as it leaves its ground and relative to that.
    pub fn velocity(&self) -> Vec2 {
        self.gait.right() * (self.walk + self.drift) + self.gait.up * self.rise + self.recoil
    }

    /// The ground that it will walk on in the next step.
    pub fn footing(&self) -> Option<CharacterContact> {
        self.ground.filter(|_| self.rise <= 0.0 && !self.flying)
    }

    /// Its speed to the right along its ground, of its own doing or from a knock.
    pub fn pace(&self) -> f32 {
        self.walk + self.recoil.dot(self.gait.right())
    }

    /// Changes its velocity from outside.
    pub fn knock(&mut self, change: Vec2) {
        let lift = if self.flying { 0.0 } else { change.dot(self.gait.up) };
        self.recoil = (self.recoil + change - self.gait.up * lift).clamp(Vec2::splat(-LARGEST), Vec2::splat(LARGEST));
        self.rise = (self.rise + lift).clamp(if self.footing().is_some() { 0.0 } else { -LARGEST }, LARGEST);
    }

    /// Changes the speed that it is asked to walk at. As far as it was only walking against its recoil, both end together.
    /// Otherwise letting go of the stick would speed up a wall jump, or fling one that hangs from a rope.
    pub fn set_walk(&mut self, speed: f32) {
        let (way, right) = (self.walk.signum(), self.gait.right());
        let given_up = self.walk.abs() - (way * speed).max(0.0);
        let shed = given_up.min(-way * self.recoil.dot(right));
        if shed > 0.0 {
            self.recoil += right * (way * shed);
        }
        self.walk = speed;
    }

    /// Starts or ends flight. On foot, the upward part of its recoil is gravity's to take away.
    pub fn set_flying(&mut self, flying: bool) {
        if std::mem::replace(&mut self.flying, flying) && !flying {
            let recoil = std::mem::take(&mut self.recoil);
            self.knock(recoil);
        }
    }
}

impl Model {
    /// The speed of the conveyor that a character stands on.
    pub fn belt_under(&self, ground: &CharacterContact) -> f32 {
        let Ok(index) = self.resolve_collider(ground.collider) else { return 0.0 };
        let collider = &self.colliders[index];
        let nearest = |_| collider.shape.nearest_core(self.bodies.frame(collider.body).unapply(ground.point)).0;
        collider.material_at(collider.segments().map_or(0, nearest)).conveyor_speed
    }

    /// The part of its ground's velocity that a character does not take on.
    ///
    /// A light ball that its weight squeezes out must not catapult it. So a dynamic body changes its sideways velocity only
    /// in the ratio of their masses, and by what friction adds. While it slips, the body's spin does not lift it either.
    pub fn slip_under(&self, character: &CharacterData, ground: u32, velocity: Vec2) -> Vec2 {
        let (right, up) = (character.gait.right(), character.gait.up);
        let change = (velocity - character.carried).dot(right);
        let share = || self.bodies.data[ground].mass.mass / self.character_mass(character.body);
        let excess =
            if self.bodies.is_dynamic(ground) { change.abs() * (1.0 - share()) - self.grip_of(character) } else { 0.0 };
        if excess <= 0.0 {
            return Vec2::ZERO;
        }
        right * excess.copysign(change) + up * (velocity - self.bodies.velocities[ground].linear).dot(up)
    }

    /// The most speed that friction underfoot gives a character in one step.
    pub fn grip_of(&self, character: &CharacterData) -> f32 {
        FOOT_GRIP * self.fall_rate(character.body).abs() * self.dt
    }

    /// A character's velocity relative to the body that it stands on, if any, as things stand.
    pub fn own_velocity(&self, character: &CharacterData) -> Vec2 {
        let along = |ground: CharacterContact| ground.tangent() * (character.pace() + self.belt_under(&ground));
        character.footing().map_or(character.velocity(), along)
    }

    /// Gives a character a velocity in the world, and leaves what it was asked to do.
    pub fn set_character_velocity(&mut self, at: usize, velocity: Vec2) {
        let character = &self.characters.list[at];
        let (relative, least) = (velocity - character.carried, 0.1 * self.settings.sleep_speed);
        let stays = character.ground.filter(|ground| !character.flying && relative.dot(ground.normal) <= least);
        let pace = stays.map(|ground| relative.dot(ground.tangent()) - self.belt_under(&ground));
        let character = &mut self.characters.list[at];
        if let Some(pace) = pace {
            (character.recoil, character.rise) = (character.gait.right() * (pace - character.walk), 0.0);
        } else {
            (character.ground, character.carried) = (None, Vec2::ZERO);
            character.knock(velocity - character.velocity());
        }
    }

    /// Has a character that was idle go on at the velocity of its body. As far as that is the way that it is asked to
    /// walk, it counts as walking.
    pub fn resume_character(&mut self, body: u32, velocity: Vec2) {
        if let Some(at) = self.characters.find(body) {
            let character = &mut self.characters.list[at];
            let (right, walk) = (character.gait.right(), character.walk);
            let walked = velocity.dot(right).clamp(walk.min(0.0), walk.max(0.0));
            character.knock(velocity + right * (walk - walked) - character.velocity());
        }
    }

    /// Knocks a character by what a force adds in one step. On the ground, what is less than its weight does not lift it.
    pub fn urge_character(&mut self, at: usize, change: Vec2) {
        let weight = self.fall_rate(self.characters.list[at].body) * self.dt;
        let character = &mut self.characters.list[at];
        let lift = change.dot(character.gait.up);
        let is_borne = character.footing().is_some() && lift <= weight;
        character.knock(if is_borne { change.project_onto_normalized(character.gait.right()) } else { change });
    }
}
