//! Contacts that someone has a say in before they are solved: the user's hook, or a character.
//!
//! To the solver a character is a wall that nothing can stop. Against what holds it up, and what it pushes, that would
//! crush. So those contacts are left out, and the [character stage](super::characters) acts for them with finite forces.

use crate::graph::View;
use crate::model::collider::{Material, Traits};
use crate::model::hook::{Approach, Hook};

/// The traits of the colliders whose contacts are reviewed.
pub(crate) const REVIEWED: Traits = Traits::HOOKED.union(Traits::CHARACTER);

pub(crate) fn is_reviewed(view: View<'_>, colliders: [u32; 2]) -> bool {
    colliders.iter().any(|&collider| view.model.colliders[collider].traits.intersects(REVIEWED))
}

/// The material of a contact, or `None` if it is not to be solved.
pub(crate) fn review(view: View<'_>, hook: Hook<'_>, approach: &Approach) -> Option<Material> {
    let (model, colliders) = (view.model, approach.colliders);
    let is_its_own = |side: usize| {
        let (own, other) = (model.colliders[colliders[side]].body, model.colliders[colliders[1 - side]].body);
        let character = &model.characters.list[model.active_character(own)?];
        let lift = approach.normal.dot(character.gait.up) * [-1.0, 1.0][side];
        Some(character.pushing.contains(&other) || lift >= character.gait.floor_cosine() && can_bear(view, other, own))
    };
    if (0..2).any(|side| is_its_own(side) == Some(true)) {
        None
    } else if model.is_hooked(colliders) {
        model.ask_hook(hook, approach)
    } else {
        Some(model.material_of(colliders, approach.parts))
    }
}

/// Whether a dynamic body that comes up under a character should lift it, and not bounce off: something else holds it, or
/// it is the heavier, or the character stands on it already.
pub(crate) fn can_bear(View { model, links, .. }: View<'_>, body: u32, character: u32) -> bool {
    let stands = |at: usize| model.characters.list[at].ground.is_some_and(|ground| ground.body.0.index == body);
    links.linked_to(model, body).any(|other| other != character)
        || model.characters.find(character).is_some_and(stands)
        || model.bodies.data[body].mass.mass > model.character_mass(character)
}
