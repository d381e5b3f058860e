//! Characters, which are kinematic bodies that the step walks.

use fulcrum2d::{BodyId, CharacterContact, ColliderId, Vec2};

use crate::types::defs::CharacterDef;
use crate::wire::Def;

calls! {
    CALLS;
    character [read world, body: BodyId => body] {
        /// Whether a body is a character.
        fn f2d_character_exists() -> bool { world.character(body).is_ok() }
    }
    character [read world, character: BodyId => world.character(character)?] {
        /// Its settings.
        fn f2d_character_def() -> CharacterDef { CharacterDef::of(character) }
        /// What it stands on.
        fn f2d_character_ground() -> Option<CharacterContact> { character.ground() }
        /// Whether it stands on anything.
        fn f2d_character_is_grounded() -> bool { character.is_grounded() }
        /// What it touches beside it, even at rest.
        fn f2d_character_wall() -> Option<CharacterContact> { character.wall() }
        /// What it touches over it.
        fn f2d_character_ceiling() -> Option<CharacterContact> { character.ceiling() }
        /// All that it touches.
        fn f2d_character_contacts() -> Vec<CharacterContact> { character.contacts().to_vec() }
        /// What stopped or shoved it in the last step.
        fn f2d_character_hits() -> Vec<CharacterContact> { character.hits().to_vec() }
        /// The water that it is in.
        fn f2d_character_water() -> Option<ColliderId> { character.water() }
        /// Whether it is caught between things that leave it no room.
        fn f2d_character_is_squeezed() -> bool { character.is_squeezed() }
        /// Whether it moves without gravity.
        fn f2d_character_is_flying() -> bool { character.is_flying() }
        /// The speed that it was told to walk at, in units/s.
        fn f2d_character_walk_speed() -> f32 { character.walk_speed() }
        /// Upward, in units/s.
        fn f2d_character_vertical_speed() -> f32 { character.vertical_speed() }
        /// In units/s. One that is set, as for a dash, lasts as a knock does.
        fn f2d_character_velocity() -> Vec2 { character.velocity() }
        /// In kg.
        fn f2d_character_mass() -> f32 { character.mass() }
    }
    character [write world, body: BodyId => body] {
        /// Makes a kinematic body a character, or changes the settings of one. Its solid colliders are its shape.
        fn f2d_character_set_def(def: Def<CharacterDef>) { world.create_character(body, def.0.to_engine())? }
        /// Makes it a plain kinematic body again.
        fn f2d_character_remove() { world.remove_character(body)? }
    }
    character [write world, character: BodyId => world.character_mut(character)?] {
        /// Keeps it going to its right, in units/s, or to its left if that is negative.
        fn f2d_character_walk(speed: f32) { character.walk(speed)? }
        /// Sets its upward speed, in the air too.
        fn f2d_character_jump(speed: f32) { character.jump(speed)? }
        /// Has it move without gravity, until it walks or jumps.
        fn f2d_character_fly(velocity: Vec2) { character.fly(velocity)? }
        /// Gives it a velocity.
        fn f2d_character_set_velocity(velocity: Vec2) { character.set_velocity(velocity)? }
        /// Lets it fall through the one-way collider that it stands on.
        fn f2d_character_drop_through() { character.drop_through() }
        /// Turns which way is up for it, as on a planet.
        fn f2d_character_turn_up(up: Vec2) { character.set_up(up)? }
    }
}
