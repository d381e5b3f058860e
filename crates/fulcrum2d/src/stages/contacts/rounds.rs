//! Gathering stale pairs, and colliding them in rounds until each is known to meet in this step or not.

use arrayvec::ArrayVec;

use super::commit::Change;
use super::examine::{Findings, examine};
use super::jobs::{Berth, Job, Queue};
use super::judge::Judge;
use super::watch::stale_lanes;
use crate::base::wide::{
    Block, LANES, Shortlist, Simd, dispatch, lanes_in, live_lanes, prefetch, prefetch_ahead, prefetch_at,
    prefetch_start,
};
use crate::graph::{Chunk, View};
use crate::model::collider::Traits;
use crate::stages::route::Spent;

/// The blocks whose stale pairs are listed at once.
const SPAN: usize = 32;
/// Jobs are put off until their queue is full, or they are from so many spans, so that they fill the lanes.
pub(super) const MAX_SPANS: usize = 32;
/// Stale pairs are made jobs once there are so many, and each one's colliders are sent for so many pairs before.
const ENOUGH_PAIRS: usize = 128;
const AHEAD: usize = 8;

/// Stale pairs, each as its span times the lanes of a span, plus its lane.
type Stale = Shortlist<{ ENOUGH_PAIRS + SPAN * LANES }>;

fn berth_of(entry: u32) -> Berth {
    Berth { span: (entry as usize / (SPAN * LANES)) as u8, slot: entry as u8 }
}

/// Makes a job of a pair, and sends for what that will need: little of it is in the cache.
#[inline(always)]
fn job_for<'a>(view: View<'a>, chunk: &Chunk<'_>, berth: Berth) -> Job<'a> {
    let (watch, lane) = (&chunk.watches()[usize::from(berth.slot) / LANES], usize::from(berth.slot));
    let (a, b) = (&view.model.colliders[watch.colliders[0][lane]], &view.model.colliders[watch.colliders[1][lane]]);
    let (traits, bodies) = (a.traits | b.traits, watch.bodies.get(lane));
    let hulls = if traits.contains(Traits::COMPOUND) {
        let parts = view.links.pairs()[watch.pair[lane]].parts;
        [a.shape.part(parts[0]).corners, b.shape.part(parts[1]).corners]
    } else {
        [&*a.shape.corners, &*b.shape.corners]
    };
    for side in 0..2 {
        prefetch_start(hulls[side], 128);
        prefetch_at(&view.model.bodies.origins.0, bodies[side]);
        prefetch_at(&view.model.bodies.extents.0, bodies[side]);
    }
    let apart = chunk.contacts.as_ref().map_or(Job::APART, |contacts| {
        prefetch(&contacts[lane / LANES].manifold);
        0
    });
    let radii = [a.shape.radius, b.shape.radius];
    Job { hulls, radii, bodies, time: 0.0, berth, traits: u32::from(traits.bits()) | apart }
}

#[inline(never)]
fn add_jobs<'a>(stale: &[u32], queues: &mut [Queue<'a>; 4], judge: &mut Judge<'a, '_>) {
    let send_for = |judge: &Judge<'_, '_>, entry: u32| {
        let colliders = judge.watch_at(berth_of(entry)).colliders.get(entry as usize);
        colliders.into_iter().for_each(|collider| prefetch(&judge.view.model.colliders[collider].shape));
    };
    stale.iter().take(AHEAD).for_each(|&entry| send_for(judge, entry));
    for (i, &entry) in stale.iter().enumerate() {
        if let Some(&later) = stale.get(i + AHEAD) {
            send_for(judge, later);
        }
        let berth = berth_of(entry);
        let job = job_for(judge.view, &judge.spans[usize::from(berth.span)], berth);
        let queue = &mut queues[job.class()];
        if queue.push(job) {
            settle(std::slice::from_mut(queue), judge);
        }
    }
}

#[inline(always)]
fn work_off<'a, S: Simd>(simd: S, queues: &mut [Queue<'a>], judge: &mut Judge<'a, '_>) {
    let mut findings = Findings::default();
    let mut bundles = [ArrayVec::new(), ArrayVec::new()];
    for Queue { blocks, len } in queues {
        let mut round = 0;
        while *len > 0 {
            let mut kept = 0;
            for index in 0..len.div_ceil(LANES) {
                examine(simd, judge.view.model, &blocks[index], round, &mut bundles, &mut findings);
                for lane in lanes_in(judge.judge(&blocks[index], live_lanes(*len - index * LANES), &findings, round)) {
                    let job = Job { time: findings.next_time[lane], ..blocks[index].get(lane) };
                    blocks[kept / LANES].set(kept, job);
                    kept += 1;
                }
            }
            (*len, round) = (kept, round + 1);
        }
    }
}

#[inline(never)]
fn settle<'a>(queues: &mut [Queue<'a>], judge: &mut Judge<'a, '_>) {
    dispatch!(judge.view.model.settings.level, simd => work_off(simd, queues, judge));
}

/// Collides those pairs of some chunks that have moved, and lists in `changes` what their lanes cannot hold.
pub(super) fn collide_stale<'a>(
    view: View<'_>,
    spent: &Spent,
    chunks: &mut dyn Iterator<Item = Chunk<'a>>,
    changes: &mut Vec<Change>,
) {
    let model = view.model;
    let mut queues = [Queue::new(), Queue::new(), Queue::new(), Queue::new()];
    let mut judge = Judge { view, spent, spans: ArrayVec::new(), changes };
    let mut stale = Stale::new();
    let mut chunk = chunks.next();
    while chunk.is_some() {
        dispatch!(model.settings.level, simd => while let Some(rest) = &mut chunk && !judge.spans.is_full() && stale.has_room(SPAN) {
            let Some(span) = rest.split_off(SPAN) else {
                chunk = chunks.next();
                continue;
            };
            let (is_apart, known) = (span.contacts.is_none(), stale.len());
            for (watch, index) in span.watches().iter().zip((judge.spans.len() * SPAN) as u32..) {
                prefetch_ahead(watch, 6);
                stale.add(index, stale_lanes(simd, model, watch, is_apart));
            }
            if stale.len() > known {
                judge.spans.push(span);
            }
        });
        add_jobs(stale.take(), &mut queues, &mut judge);
        if judge.spans.is_full() || chunk.is_none() && !judge.spans.is_empty() {
            settle(&mut queues, &mut judge);
            judge.spans.clear();
        }
    }
}
