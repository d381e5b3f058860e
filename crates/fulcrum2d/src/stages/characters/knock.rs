//! Dynamic bodies that knock a character back.
//!
//! The solver stops a body of mass `M` at a character as at a wall, with some impulse `J`. Between it and a mass `m` the
//! impulse would have been `J m / (m + M)`. So the character should have gained `w = J / (m + M)`, and the body has lost
//! `J M / (m + M)` too much, which is the same `w` of its speed. Giving both `w` makes the impact right, bounce and all.

use glam::Vec2;

use super::Walkers;
use super::probe::{Probe, Scratch};
use crate::base::twist::Twist;
use crate::broad_phase::Layer;
use crate::graph::Edit;
use crate::stages::review::can_bear;

/// A body that is about to hit a character.
#[derive(Clone, Copy)]
pub(super) struct Blow {
    character: usize,
    body: u32,
    /// From its center to the point that hits, and the way from there into the character.
    arm: Vec2,
    normal: Vec2,
    /// That point's speed along the normal, and how much faster than the character this is.
    speed: f32,
    closing: f32,
}

/// Lists the blows of this step. Proxies must cover the paths that their bodies are about to take.
pub(crate) fn foresee_blows(edit: &Edit<'_>, Walkers { moving, blows, scratch, .. }: &mut Walkers) {
    let (view, model, no_hook) = (edit.view(), &*edit.model, &mut |_: &mut _| {});
    for walker in moving.iter().filter(|walker| model.characters.list[walker.at].gait.knock_back) {
        let character = &model.characters.list[walker.at];
        let mut probe = Probe::new(view, character.body, character.gait, no_hook, scratch);
        let own = model.bodies.velocities[character.body].linear;
        let near = probe.lend_bodies(&[Layer::Awake], walker.start, own * model.dt);
        for &body in near.iter().filter(|body| !character.pushing.contains(body)) {
            let (center, velocity) = (model.bodies.poses[body].position, model.bodies.velocities[body]);
            let motion = (own - velocity.at(walker.start + probe.bounds.center() - center)) * model.dt;
            let Some(hit) = probe.cast(walker.start, motion, |hit| hit.body == body) else { continue };
            let (arm, normal) = (hit.spot().point - center, hit.normal);
            let speed = velocity.at(arm).dot(normal);
            if !(probe.is_floor(normal) && can_bear(view, body, character.body)) {
                blows.push(Blow { character: walker.at, body, arm, normal, speed, closing: speed - own.dot(normal) });
            }
        }
        probe.return_bodies(near);
    }
}

/// Shares a blow between the body and the character, unless that is backed by something that cannot yield.
pub(super) fn share(edit: &mut Edit<'_>, blow: Blow, scratch: &mut Scratch) {
    let Blow { character: at, body, arm, normal, speed, closing } = blow;
    let (model, character) = (&*edit.model, &edit.model.characters.list[at]);
    let lost = (speed - model.bodies.velocities[body].at(arm).dot(normal)).min(2.0 * closing);
    let (position, no_hook) = (model.bodies.position(character.body), &mut |_: &mut _| {});
    let mut probe = Probe::new(edit.view(), character.body, character.gait, no_hook, scratch);
    // On the ground it gives way only along that.
    let way = match character.footing() {
        Some(ground) if normal.dot(ground.normal) < 0.0 => normal.reject_from_normalized(ground.normal),
        _ => normal,
    };
    let is_backed = probe.cast(position, way * probe.skin, |hit| !model.bodies.is_dynamic(hit.body)).is_some();
    if lost <= 0.0 || is_backed || !model.bodies.is_dynamic(body) {
        return;
    }
    let theirs = model.inverse_mass_at(body, model.bodies.poses[body].position + arm, normal);
    let own = 1.0 / model.character_mass(character.body);
    let impulse = lost / (theirs + own * way.length_squared());
    let refund = normal * (lost / theirs - impulse);
    if let Ok(velocity) = model.velocity_after(body, Twist::new(refund, arm.perp_dot(refund))) {
        edit.set_dynamic_velocity(body, velocity);
        edit.model.urge_character(at, way * (impulse * own));
    }
}
