//! Moving characters.
//!
//! A character moves twice in a step. For the solver it *coasts* along the straight path that it is
//! likely to take, cut short at whatever is in the way, so that contacts and joints feel its speed
//! and nothing is crushed. Once all else has come to its final pose, the character is taken back to
//! its start and makes its real move. So it ends each step exactly on its ground, however that moved.

mod free;
mod mover;
mod probe;

use glam::Vec2;
use mover::{Bump, Mover};
use probe::{Probe, Scratch};

use crate::base::thresholds::{MAX_CHARACTER_LOAD, PUSH_ACCELERATION};
use crate::base::twist::Twist;
use crate::graph::Edit;
use crate::model::body::{BodyType, State, is_in_range};
use crate::model::character::{CharacterContact, CharacterData};
use crate::model::hook::Hook;
use crate::stages::drives::{arrive, coast};

/// Working lists.
#[derive(Default)]
pub(crate) struct Walkers {
    /// The characters that move in this step, each with where it began.
    moving: Vec<(usize, Vec2)>,
    bumps: Vec<Bump>,
    scratch: Scratch,
}

/// Gives each character the velocity that the solver is to see.
pub(crate) fn coast_characters(edit: &mut Edit<'_>, Walkers { moving, scratch, .. }: &mut Walkers) {
    moving.clear();
    for at in 0..edit.model.characters.list.len() {
        let character = &edit.model.characters.list[at];
        let (body, start) = (character.body, edit.model.bodies.position(character.body));
        if edit.model.bodies.data[body].kind != BodyType::Kinematic
            || edit.model.bodies.status[body].state == State::Disabled
        {
            continue;
        }
        let no_hook = &mut |_: &mut _| {};
        let mut probe = Probe::new(edit.view(), body, character.gait, no_hook, scratch);
        // One that has just been put on a platform rides it from the first step.
        let put_down = character.rise == 0.0 && !character.flying;
        let ground = character.ground.or_else(|| put_down.then(|| probe.floor_at(start))?);
        let own = match ground {
            Some(ground) if character.rise == 0.0 => -ground.normal.perp() * character.walk,
            _ => character.velocity(),
        };
        let mut velocity = character.carried + own * probe.clearance(start, own * edit.model.dt);
        // It must not ram the dynamic body that it came down with into the floor.
        if ground.is_some_and(|ground| edit.model.bodies.is_dynamic(ground.body.0.index)) {
            velocity -= character.gait.up * velocity.dot(character.gait.up).min(0.0);
        }
        edit.model.characters.list[at].ground = ground;
        coast(edit, body, velocity);
        moving.push((at, start));
    }
}

/// Makes each character's real move, among the final poses of all else.
pub(crate) fn move_characters(edit: &mut Edit<'_>, walkers: &mut Walkers, hook: Hook<'_>, runaways: &mut Vec<u32>) {
    let Walkers { moving, bumps, scratch } = walkers;
    for &(at, start) in &*moving {
        // It moves as a copy, so that the model can be read meanwhile.
        let mut character = CharacterData {
            hits: std::mem::take(&mut edit.model.characters.list[at].hits),
            ..edit.model.characters.list[at]
        };
        let probe = Probe::new(edit.view(), character.body, character.gait, hook, scratch);
        let mut end = Mover::new(probe, &mut character, bumps, start).take();
        if !is_in_range(end, Twist::new((end - start) / edit.model.dt, 0.0)) {
            runaways.push(character.body);
            (end, character.rise) = (start, 0.0);
            bumps.clear();
        }
        arrive(edit, character.body, start, end);
        bumps.drain(..).for_each(|bump| push_aside(edit, &character, bump));
        weigh_down(edit, &character);
        edit.model.characters.list[at] = character;
    }
}

/// Brings a dynamic body toward the speed of the character that ran into it.
fn push_aside(edit: &mut Edit<'_>, character: &CharacterData, Bump { body, point, normal, velocity, landing }: Bump) {
    let theirs = edit.model.bodies.velocities[body].at(point - edit.model.bodies.poses[body].position);
    let (approach, inverse_mass) = ((theirs - velocity).dot(normal), edit.model.inverse_mass_at(body, point, normal));
    let mass = edit.model.character_mass(character.body);
    let force = character.gait.push_force.unwrap_or(mass * PUSH_ACCELERATION * edit.model.settings.unit);
    let impulse = if landing {
        approach / (inverse_mass + 1.0 / mass)
    } else {
        (approach / inverse_mass).min(force * edit.model.dt)
    };
    let (push, arm) = (normal * -impulse, point - edit.model.bodies.poses[body].position);
    // An impulse that would take the body past the largest speed is refused, and not needed.
    if impulse > 0.0
        && let Ok(velocity) = edit.model.velocity_after(body, Twist::new(push, arm.perp_dot(push)))
    {
        edit.set_dynamic_velocity(body, velocity);
    }
}

/// Loads a character's ground with its weight for the next step. That alone keeps nothing awake.
fn weigh_down(edit: &mut Edit<'_>, character: &CharacterData) {
    let Some(CharacterContact { body, point, .. }) = character.ground else { return };
    let (ground, up) = (body.0.index, character.gait.up);
    if edit.model.bodies.status[ground].state == State::Awake && !character.flying {
        let mass = edit
            .model
            .character_mass(character.body)
            .min(MAX_CHARACTER_LOAD / edit.model.inverse_mass_at(ground, point, up));
        let weight = up * (-mass * edit.model.fall_rate(character.body));
        let torque = (point - edit.model.bodies.poses[ground].position).perp_dot(weight);
        edit.model.bodies.loads[ground] = edit.model.bodies.loads[ground].plus(Twist::new(weight, torque));
    }
}
