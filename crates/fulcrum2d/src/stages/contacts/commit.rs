//! Changing the contact graph to match what the rounds found. This is the serial part.

use crate::base::each::Each;
use crate::base::sort::indices_of;
use crate::base::thresholds::KNOCK_SPEED;
use crate::base::wide::{Real, prefetch};
use crate::graph::{Edit, Island, Pair, View, surface_of};
use crate::model::Model;
use crate::model::collider::{Material, Traits};
use crate::model::hook::{Approach, Hook};
use crate::stages::review::{is_reviewed, review};
use crate::stages::route::{Forecast, Near, Route, Spent, route};

/// What a change will touch is sent for so many changes before.
const AHEAD: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) enum Outcome {
    /// The proxies of these colliders no longer overlap.
    Gone([u32; 2]),
    Apart,
    /// The pair may meet from this time on, and is left to the sweeps after the solve.
    Swept(f32),
    Near(Near),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub pair: u32,
    pub outcome: Outcome,
    /// Filled in for the pairs that go to the solver.
    pub material: Option<Material>,
    pub bullet: bool,
}

pub(super) fn commit_changes(
    edit: &mut Edit<'_>,
    (changes, order): (&mut Vec<Change>, &mut Vec<u64>),
    hook: Hook<'_>,
    spent: &Spent,
    forecast: &mut Forecast,
) {
    // Going by pair makes the order independent of the threads.
    order.extend(changes.iter().zip(0u64..).map(|(change, i)| u64::from(change.pair) << 32 | i));
    order.sort_unstable();

    // A hash map cannot be asked to prefetch, but lookups in a short loop overlap.
    for change in &*changes {
        if let Outcome::Gone(colliders) = change.outcome {
            std::hint::black_box(edit.graph.links().between(colliders));
        }
    }

    // Impacts are picked out first, since no contact that a body expects after one can be trusted.
    let mut kept = 0;
    for i in 0..order.len() {
        if let Some(&key) = order.get(i + 2 * AHEAD) {
            prefetch(&edit.graph.links().pairs()[indices_of(key)[0]]);
        }
        if let Some([pair, index]) = order.get(i + AHEAD).copied().map(indices_of) {
            edit.graph.prefetch_around(edit.model, pair, matches!(changes[index as usize].outcome, Outcome::Gone(_)));
        }
        let change = &mut changes[order[i] as u32 as usize];
        let pair = change.pair;
        match &change.outcome {
            Outcome::Gone(_) => edit.destroy_pair(pair),
            Outcome::Apart => edit.separate(pair),
            Outcome::Swept(time) => leave_to_sweeps(edit, forecast, pair, *time),
            Outcome::Near(near) => match material_for(edit, pair, near, hook) {
                None => edit.separate(pair),
                material => match route(edit.model, edit.graph.links().pairs()[pair].colliders, near, spent) {
                    Route::Solver => change.material = material,
                    Route::Sweeps => leave_to_sweeps(edit, forecast, pair, near.manifold.time),
                    Route::SweepsIfAlone => {
                        expect_impact(edit, forecast, pair, near.manifold.time);
                        (change.material, change.bullet) = (material, true);
                    }
                },
            },
        }
        order[kept] = order[i];
        kept += usize::from(change.material.is_some());
    }
    order.truncate(kept);
    // How long it takes a pair to close by its slop.
    let slop = edit.model.settings.slop;
    let window = |near: &Near| slop * near.speed(slop).inverse();
    for &key in &*order {
        if let Change { pair, outcome: Outcome::Near(ref near), bullet: true, .. } = changes[key as u32 as usize] {
            for body in edit.graph.links().pairs()[pair].bodies {
                forecast.count_meeting(body, near.manifold.time, 0.5 * window(near));
            }
        }
    }
    for key in order.drain(..) {
        let Change { pair, outcome: Outcome::Near(ref near), material: Some(material), bullet } =
            changes[key as u32 as usize]
        else {
            continue;
        };
        let (time, bodies) = (near.manifold.time, edit.graph.links().pairs()[pair].bodies);
        let first = bodies.each(|body| forecast.of(body).time).into_iter().fold(f32::MAX, f32::at_most);
        let together =
            || bodies.iter().any(|&body| forecast.of(body).is_several()) && time <= first + 0.5 * window(near);
        if (bullet || time > 0.0 && first < time) && !together() {
            leave_to_sweeps(edit, forecast, pair, time);
        } else {
            hand_to_solver(edit, pair, near, material);
        }
    }
    changes.clear();
}

fn leave_to_sweeps(edit: &mut Edit<'_>, forecast: &mut Forecast, pair: u32, time: f32) {
    edit.separate(pair);
    expect_impact(edit, forecast, pair, time);
}

fn expect_impact(edit: &mut Edit<'_>, forecast: &mut Forecast, pair: u32, time: f32) {
    for body in edit.graph.links().pairs()[pair].bodies {
        if edit.model.bodies.is_dynamic(body) {
            edit.wake_island_of(body);
            forecast.expect_impact(body, time);
        }
    }
}

/// The material of a pair that is near, after its review.
fn material_for(edit: &mut Edit<'_>, pair: u32, near: &Near, hook: Hook<'_>) -> Option<Material> {
    let pair = edit.graph.links().pairs()[pair];
    if !is_reviewed(edit.view(), pair.colliders) {
        return Some(edit.model.material_of(pair.colliders, pair.parts));
    }
    let poses = pair
        .bodies
        .each(|body| edit.model.bodies.poses[body].advanced(edit.model.bodies.velocities[body], near.manifold.time));
    let (geometry, i) = (near.manifold.at(poses), usize::from(near.gaps[1] < near.gaps[0]));
    let approach = Approach {
        colliders: pair.colliders,
        parts: pair.parts,
        poses,
        velocities: pair.bodies.each(|body| edit.model.bodies.velocities[body]),
        point: poses[1].position + geometry.arms[1][i],
        normal: geometry.normal,
        speed: near.approach[i].floored(0.0),
    };
    let material = review(edit.view(), hook, &approach);
    edit.graph.set_vetoed(pair.root, material.is_none());
    material
}

/// Whether a pair's bodies are in small islands, and are neither jointed to others nor far apart in mass, which
/// the direct solve sees to.
fn is_among_few(view: View<'_>, pair: &Pair) -> bool {
    let island = |body: u32| view.links.islands().get(view.links.nodes()[body].island);
    pair.bodies.iter().all(|&body| island(body).is_none_or(Island::is_few) && !view.model.needs_solver(body))
        && !view.model.is_lopsided(pair.bodies)
        && !view.model.is_lopsided([pair.bodies[1], pair.bodies[0]])
}

/// Whether a free round body is running fast along a curve that is made of many faces. Turning it by θ at once costs it
/// θ²/2 of its speed, so it must be turned by each face in its time, and not by all of a substep's together.
fn is_on_track(model: &Model, pair: &Pair, near: &Near) -> bool {
    let closing = near.approach[0].at_least(near.approach[1]) * model.dt;
    near.travel > 2.0 * model.settings.margin
        && (1e-3 * near.travel..0.25 * near.travel).contains(&closing)
        && model.colliders[pair.colliders[1]].shape.radius > 0.0
        && model.colliders[pair.colliders[0]].traits.intersects(Traits::COMPOUND | Traits::SEAMED)
        && !model.bodies.is_dynamic(pair.bodies[0])
        && !model.needs_solver(pair.bodies[1])
}

fn hand_to_solver(edit: &mut Edit<'_>, index: u32, near: &Near, material: Material) {
    let pair = edit.graph.links().pairs()[index];
    let (mut surface, speed) = (surface_of(edit.model, &pair, material), near.speed(edit.model.settings.slop));
    if is_on_track(edit.model, &pair, near) {
        surface.event_speed = 0.0;
    } else if speed > KNOCK_SPEED * edit.model.settings.unit && is_among_few(edit.view(), &pair) {
        surface.event_speed = surface.event_speed.capped(0.5 * KNOCK_SPEED * edit.model.settings.unit);
    }
    let is_new = edit.put_contact(index, near.manifold, near.gaps, surface);
    if is_new || near.manifold.time > 0.0 || speed > KNOCK_SPEED * edit.model.settings.unit {
        edit.claim_for_meeting(pair.bodies, speed);
    }
}
