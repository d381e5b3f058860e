//! Moving characters.
//!
//! A character moves twice in a step. For the solver it *coasts* along the straight path that it is likely to take
//! ([`plan`]), so that contacts and joints feel its speed. Once all else has come to its final pose, it is taken back to
//! its start and makes its real move. So it ends each step exactly on its ground, however that moved.
//!
//! The real move has two phases, so that no character blocks another by not having moved yet. First all are carried and
//! shoved ([`free`]). Then each goes its own way ([`mover`]), after the one that it stands on. What a character does to
//! dynamic bodies, and they to it, is in [`push`], [`knock`] and [`tether`].

mod free;
mod knock;
mod mover;
mod plan;
mod probe;
mod push;
mod tether;

use glam::Vec2;
pub(crate) use knock::foresee_blows;
use mover::Mover;
use probe::{Probe, ProbeHit, Scratch};

use crate::base::sort::sort_by_key;
use crate::base::thresholds::STRAIGHT_COSINE;
use crate::base::twist::Twist;
use crate::graph::Edit;
use crate::model::Model;
use crate::model::body::is_in_range;
use crate::model::character::{CharacterData, MAX_CHAIN};
use crate::model::hook::Hook;
use crate::stages::drives::{arrive, coast};

/// One character's part in this step.
#[derive(Default)]
struct Walker {
    /// Its place among the characters.
    at: usize,
    /// Where it began, and where it has come to.
    start: Vec2,
    position: Vec2,
    /// The lowest of the characters that it stands on, or itself; how many are under it; and the mass of those on it, in kg.
    base: u32,
    depth: usize,
    burden: f32,
    /// How far the character under it had moved by the end of the first phase.
    ridden: Vec2,
    /// As much of its own motion as it has been given already, or must do without.
    credit: Vec2,
    /// How far ropes take it in, without giving it speed.
    tug: Vec2,
    /// What the solver is not to see of its velocity, because a rope will have taken that by the end of the step.
    restraint: Vec2,
    /// Whether it had ground at the start, and the speed of the conveyor that this is.
    stood: bool,
    belt: f32,
    /// The dynamic body that it has come down on, and how fast, in units/s.
    landing: Option<(ProbeHit, f32)>,
    slip: Option<push::Slip>,
    /// Whether it walks into a dynamic body, and how it pushes that.
    is_pressing: bool,
    effort: Option<push::Effort>,
}

/// Working lists.
#[derive(Default)]
pub(crate) struct Walkers {
    /// The characters that move in this step, stack by stack and from the bottom up.
    moving: Vec<Walker>,
    /// By character, its place in that list.
    places: Vec<usize>,
    trains: push::Trains,
    blows: Vec<knock::Blow>,
    scratch: Scratch,
}

/// Lets a closure move a character, which is a copy meanwhile so that the model can be read.
fn with_mover<T>(
    edit: &mut Edit<'_>,
    (walker, scratch): (&mut Walker, &mut Scratch),
    hook: Hook<'_>,
    act: impl FnOnce(&mut Mover<'_>) -> T,
) -> T {
    let at = walker.at;
    let mut data = edit.model.characters.list[at].lend();
    let probe = Probe::new(edit.view(), data.body, data.gait, hook, scratch);
    let result = act(&mut Mover::new(probe, &mut data, walker));
    edit.model.characters.list[at] = data;
    result
}

/// Puts a character's body at a position, as if it had gone straight there, unless that is out of range.
fn put(edit: &mut Edit<'_>, walker: &Walker, position: Vec2) -> bool {
    let is_sound = is_in_range(position, Twist::new((position - walker.start) / edit.model.dt, 0.0));
    arrive(
        edit,
        edit.model.characters.list[walker.at].body,
        walker.start,
        if is_sound { position } else { walker.start },
    );
    is_sound
}

/// Gives each character the velocity that the solver is to see, and loads what it pushes.
pub(crate) fn coast_characters(edit: &mut Edit<'_>, walkers: &mut Walkers) {
    let Walkers { moving, places, trains, scratch, .. } = walkers;
    moving.clear();
    trains.clear();
    for at in edit.model.characters.in_order() {
        let body = edit.model.characters.list[at].body;
        if edit.model.active_character(body).is_some() {
            let start = edit.model.bodies.position(body);
            moving.push(Walker { at, start, position: start, ..Walker::default() });
        }
    }
    moving.iter().for_each(|walker| plan::find_ground(edit, walker.at, scratch));
    order_by_support(edit.model, moving, places);
    for walker in moving {
        plan::prepare(edit, walker);
        // The hook is for contacts that happen, and the real move will ask it.
        let mut velocity = with_mover(edit, (walker, scratch), &mut |_| {}, |mover| mover.plan(trains));
        velocity += push::lift(edit, walker, trains) - walker.restraint;
        push::exert(edit, walker, trains);
        coast(edit, edit.model.characters.list[walker.at].body, velocity);
    }
}

fn order_by_support(model: &Model, moving: &mut [Walker], places: &mut Vec<usize>) {
    let body_of = |at: usize| model.characters.list[at].body;
    for walker in &mut *moving {
        walker.base = body_of(model.bearers_of(walker.at).last().unwrap_or(walker.at));
        (walker.depth, walker.burden) = (model.bearers_of(walker.at).count(), 0.0);
    }
    if moving.iter().any(|walker| walker.depth > 0) {
        sort_by_key(moving, |walker| (walker.base, walker.depth, body_of(walker.at)));
    }
    places.resize(model.characters.list.len(), 0);
    moving.iter().zip(0..).for_each(|(walker, place)| places[walker.at] = place);
    for place in (0..moving.len()).rev() {
        let Walker { at, burden, .. } = moving[place];
        if let Some(bearer) = model.bearers_of(at).next() {
            moving[places[bearer]].burden += burden + model.character_mass(body_of(at));
        }
    }
}

/// Makes each character's real move, among the final poses of all else.
pub(crate) fn move_characters(edit: &mut Edit<'_>, walkers: &mut Walkers, hook: Hook<'_>, runaways: &mut Vec<u32>) {
    let Walkers { moving, places, trains, blows, scratch } = walkers;
    for walker in &mut *moving {
        push::measure(edit.model, walker, trains);
        with_mover(edit, (walker, scratch), hook, |mover| mover.ride());
        put(edit, walker, walker.position);
    }
    for _ in 0..MAX_CHAIN {
        let mut has_moved = false;
        for walker in &mut *moving {
            let before = walker.position;
            has_moved |= with_mover(edit, (walker, scratch), hook, |mover| mover.give_way());
            if walker.position != before {
                put(edit, walker, walker.position);
            }
        }
        if !has_moved {
            break;
        }
    }

    // Some may have been picked up by others.
    order_by_support(edit.model, moving, places);
    for stack in moving.chunk_by_mut(|a, b| a.base == b.base) {
        find_headroom(edit, stack, hook, scratch);
        stack.iter_mut().for_each(|walker| finish(edit, walker, hook, scratch, runaways));
    }
    blows.drain(..).for_each(|blow| knock::share(edit, blow, scratch));
}

/// Makes the second phase of one character's move.
fn finish(edit: &mut Edit<'_>, walker: &mut Walker, hook: Hook<'_>, scratch: &mut Scratch, runaways: &mut Vec<u32>) {
    edit.model.characters.list[walker.at].headroom = Vec2::ZERO;
    with_mover(edit, (walker, scratch), hook, |mover| mover.take());
    if !put(edit, walker, walker.position) {
        let character = &mut edit.model.characters.list[walker.at];
        runaways.push(character.body);
        (character.rise, character.recoil) = (0.0, Vec2::ZERO);
        character.pushing.clear();
        return;
    }
    // The solver may have been kept from these contacts, which events are to tell of all the same.
    for hit in scratch.found() {
        if hit.gap < edit.model.settings.slop && edit.model.bodies.is_dynamic(hit.body) {
            edit.graze([hit.own, hit.collider]);
        }
    }
    push::brake_ground(edit, walker);
    push::weigh_down(edit, walker);
    edit.model.characters.list[walker.at].pushing.clear();
}

/// Finds how high each character that stands on another has room to be taken in this step. Those under it see it as being
/// up there, so that it stops them only when it would itself be stopped.
fn find_headroom(edit: &mut Edit<'_>, stack: &mut [Walker], hook: Hook<'_>, scratch: &mut Scratch) {
    for walker in stack.iter_mut().rev().take_while(|walker| walker.depth > 0) {
        let (model, list) = (&*edit.model, &edit.model.characters.list);
        let under = || model.bearers_of(walker.at);
        let reach = |at: usize| match model.own_velocity(&list[at]).length() {
            0.0 => 0.0,
            speed => speed * model.dt + list[at].gait.step_height,
        };
        let CharacterData { gait, ground, .. } = &list[walker.at];
        let raise = gait.up * under().map(reach).sum::<f32>();
        let across =
            under().map(|at| model.own_velocity(&list[at]) * model.dt).sum::<Vec2>().reject_from_normalized(gait.up);
        let (up, bearer) = (gait.up, ground.map(|ground| ground.body.0.index));
        walker.ridden = under().next().map_or(Vec2::ZERO, |at| model.bodies.moves[list[at].body].linear);
        let headroom = with_mover(edit, (walker, scratch), hook, |Mover { probe, walker, .. }| {
            // One on another's shoulder that cannot go along is in its way.
            probe.look_around(walker.position);
            let is_on_shoulder =
                !probe.found().iter().any(|hit| Some(hit.body) == bearer && hit.normal.dot(up) > STRAIGHT_COSINE);
            let share = if is_on_shoulder { probe.clearance(walker.position, across) } else { 1.0 };
            if share < 1.0 { across * share } else { raise * probe.clearance(walker.position, raise) }
        });
        edit.model.characters.list[walker.at].headroom = headroom;
    }
}
