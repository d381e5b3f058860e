//! Keeping a child pair for each two parts of a family that are near each other.

use std::ops::Range;

use glam::Vec2;

use super::watch::stale_lanes;
use crate::base::each::Each;
use crate::base::math::{Aabb, Pose};
use crate::base::sort::{indices_of, key_of, sort_by_key};
use crate::base::team::{PerWorker, Team};
use crate::base::wide::{Block, dispatch, lanes_in};
use crate::geometry::motion::Relative;
use crate::geometry::shape::{Depth, Hull, Shape};
use crate::graph::{Edit, View, Watch, WatchBlock};
use crate::model::Model;

/// The least number of blocks of families in one piece of work.
const CHUNK: usize = crate::base::team::sized(8);

#[derive(Default)]
pub(super) struct Scratch {
    workers: PerWorker<Found>,
    surveys: Vec<Survey>,
    near: Vec<[u32; 2]>,
    order: Vec<u64>,
}

#[derive(Default)]
struct Found {
    surveys: Vec<Survey>,
    near: Vec<[u32; 2]>,
}

/// What was found for a family that had moved.
struct Survey {
    root: u32,
    /// Its new watch, and where its pairs of near parts are listed; `None` if its colliders have parted.
    renewal: Option<(Watch, Range<usize>)>,
}

/// Whether a part of a shape could give a contact to a hull that moves from `pose` by `sweep`.
///
/// Many pieces of an outline may reach its boundary only at a corner. Whatever touches that corner
/// also touches the pieces whose open edges meet there, so the rest matter only to what is buried in them.
fn is_exposed_to(shape: &Shape, part: u32, other: Hull<'_>, pose: Pose, sweep: Vec2, reach: f32) -> bool {
    let Some(rims) = shape.rims(part) else { return true };
    let hull = shape.part(part);
    let region = Aabb::around(other.corners.iter().map(|corner| pose.apply(corner.point))).swept(sweep).grown(reach);
    let is_near =
        |i: usize| rims[i].has_open_edge() && Aabb::new(hull.corners[i].point, hull.edge_end(i)).overlaps(region);
    let is_buried = |middle: Vec2| hull.nearest_in_core(middle).distance(middle) <= reach + sweep.length();
    (0..rims.len()).any(is_near) || is_buried(pose.apply(other.middle()))
}

/// Lists the pairs of parts that may give a contact while `b` moves from `frame` by `sweep`, and by
/// `distance` any way.
fn list_near([a, b]: [&Shape; 2], frame: Pose, sweep: Vec2, distance: f32, slack: f32, near: &mut Vec<[u32; 2]>) {
    let back = frame.relative(Pose::IDENTITY);
    if a.compound.is_some() && b.compound.is_some() {
        let (reach, back_sweep) = (distance + a.radius + b.radius, back.rotation.rotate(-sweep));
        return a.near_parts(b, Depth::Solid, frame, sweep, distance, |[i, j]| {
            if is_exposed_to(a, i, b.part(j), frame, sweep, reach)
                && is_exposed_to(b, j, a.part(i), back, back_sweep, reach)
            {
                near.push([i, j]);
            }
        });
    }
    // A lone hull meets the boundary, or else is buried in one part.
    a.near_parts(b, Depth::Skin, frame, sweep, distance, |parts| near.push(parts));
    if a.mesh().is_some() {
        a.parts_at(frame.apply(b.part(0).middle()), slack, |part| near.push([part, 0]));
    } else if b.mesh().is_some() {
        b.parts_at(back.apply(a.part(0).middle()), slack, |part| near.push([0, part]));
    }
}

pub(super) fn update_families(edit: &mut Edit<'_>, scratch: &mut Scratch, team: &mut Team) {
    let Scratch { workers, surveys, order, near } = scratch;
    let (view, blocks) = (edit.view(), edit.graph.watched_families());
    workers.fit(team);
    let (size, share) = team.pieces(blocks.len(), CHUNK);
    team.for_each(share, blocks.chunks(size), |blocks, worker| {
        let Found { surveys, near } = &mut *workers.of(worker);
        for watch in blocks {
            surveys.extend(lanes_in(stale_families(view.model, watch)).map(|lane| survey(view, watch.get(lane), near)));
        }
    });

    for found in workers.all() {
        for (_, range) in found.surveys.iter_mut().filter_map(|survey| survey.renewal.as_mut()) {
            *range = range.start + near.len()..range.end + near.len();
        }
        surveys.append(&mut found.surveys);
        near.append(&mut found.near);
    }
    // Going by pair makes the order independent of the threads.
    order.extend(surveys.iter().zip(0..).map(|(survey, i)| key_of([survey.root, i])));
    order.sort_unstable();
    for key in order.drain(..) {
        let Survey { root, ref renewal } = surveys[indices_of(key)[1] as usize];
        match renewal {
            Some((watch, range)) => edit.renew_family(*watch, &near[range.clone()]),
            None => edit.destroy_pair(root),
        }
    }
    surveys.clear();
    near.clear();
}

#[inline(never)]
fn stale_families(model: &Model, watch: &WatchBlock) -> u8 {
    dispatch!(model.settings.level, simd => stale_lanes(simd, model, watch, true))
}

/// A distance within which no part of a compound comes to a point, if it is over `least`.
fn clearance(shape: &Shape, point: Vec2, least: f32) -> Option<f32> {
    let tree = shape.compound.as_ref()?.trees(Depth::Solid);
    Some(tree.clearance(point, least + shape.radius)? - shape.radius)
}

fn survey(view: View<'_>, watch: Watch, near: &mut Vec<[u32; 2]>) -> Survey {
    let (root, [a, b], bodies) = (watch.pair, watch.colliders, &view.model.bodies);
    if !view.broad.bounds(a).overlaps(view.broad.bounds(b)) {
        return Survey { root, renewal: None };
    }
    let relative =
        Relative::new(watch.bodies.each(|body| bodies.poses[body]), watch.bodies.each(|body| bodies.velocities[body]));
    let frame = relative.frame(watch.bodies.each(|body| bodies.origins[body].position));
    let extent = bodies.extents[watch.bodies[1]];
    let (sweep, deviation) = relative.corridor(extent.swing, view.model.dt);
    // More slack means fewer visits here, but more children to watch.
    let slack = (0.25 * extent.thickness).clamp(view.model.settings.slop, 1.5 * view.model.settings.margin);
    // What moves fast would use that up in every step.
    let slack = slack + (3.0 * sweep.length()).min(0.5 * extent.reach).min(8.0 * view.model.settings.margin);
    let (shapes, start) = ([&view.model.colliders[a].shape, &view.model.colliders[b].shape], near.len());
    list_near(shapes, frame, sweep, deviation + slack + 0.5 * view.model.settings.margin, slack, near);
    sort_by_key(&mut near[start..], |&parts| key_of(parts));
    let mut watch = Watch { pose: relative.pose, reach: extent.swing, slack, ..watch };
    if near.len() == start {
        // It is worth more than the usual slack only if it outlasts a few steps.
        let (center, grown) =
            (frame.apply(-bodies.origins[watch.bodies[1]].position), extent.reach + view.model.settings.margin);
        if let Some(distance) = clearance(shapes[0], center, grown + slack + sweep.length()) {
            (watch.reach, watch.slack) = (0.0, distance - grown);
        }
    }
    Survey { root, renewal: Some((watch, start..near.len())) }
}
