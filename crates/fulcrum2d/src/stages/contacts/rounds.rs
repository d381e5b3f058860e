//! Gathering stale pairs, and colliding them in rounds until each is known to meet in this step or not.

use arrayvec::ArrayVec;
use glam::Vec2;

use super::commit::Change;
use super::examine::{Findings, examine};
use super::judge::Judge;
use super::watch::stale_lanes;
use crate::base::each::Each;
use crate::base::wide::{
    Block, LANES, Level, Shortlist, Simd, dispatch, prefetch, prefetch_ahead, prefetch_part, splat_vec,
};

use crate::geometry::shape::{Corner, MAX_CORNERS};
use crate::graph::{Chunk, View};
use crate::model::collider::Traits;
use crate::stages::route::Spent;

/// The blocks whose stale pairs are listed at once.
const SPAN: usize = 32;
/// Jobs are put off until there are so many, or they are from so many spans, so that they fill the lanes.
const ENOUGH_JOBS: usize = 128;
pub(super) const MAX_SPANS: usize = 32;
const MAX_JOBS: usize = ENOUGH_JOBS + SPAN * LANES;

/// A pair that is to be collided.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job<'a> {
    pub hulls: [&'a [Corner]; 2],
    pub radii: [f32; 2],
    pub bodies: [u32; 2],
    pub colliders: [u32; 2],
    pub parts: [u32; 2],
    /// How far into the step the pair is known not to touch, in seconds.
    pub time: f32,
    /// The pair's span, and its lane within that.
    pub span: u8,
    pub slot: u8,
    pub traits: Traits,
    /// Whether it is a contact already.
    pub solving: bool,
}

struct Backlog<'a> {
    jobs: ArrayVec<Job<'a>, MAX_JOBS>,
    /// The jobs whose second hull is a disc, whose first alone is, of small hulls, and of large ones.
    queues: [ArrayVec<u16, MAX_JOBS>; 4],
}

impl<'a> Backlog<'a> {
    fn add(&mut self, view: View<'a>, (span, chunk): (usize, &Chunk<'_>), slots: &[u32]) {
        // All that a job needs is sent for before any of it is used, since little of it is in the cache.
        for &slot in slots {
            let (watch, lane) = (&chunk.watches()[slot as usize / LANES], slot as usize);
            for side in 0..2 {
                prefetch(&view.model.colliders[watch.colliders[side][lane]].shape);
            }
        }
        for &slot in slots {
            let (watch, lane) = (&chunk.watches()[slot as usize / LANES], slot as usize);
            let colliders = watch.colliders.get(lane);
            let (a, b) = (&view.model.colliders[colliders[0]], &view.model.colliders[colliders[1]]);
            let traits = a.traits | b.traits;
            let (parts, hulls) = if traits.contains(Traits::COMPOUND) {
                let parts = view.links.pairs()[watch.pair[lane]].parts;
                (parts, [a.shape.part(parts[0]).corners, b.shape.part(parts[1]).corners])
            } else {
                ([0, 0], [&*a.shape.corners, &*b.shape.corners])
            };
            for (hull, body) in hulls.into_iter().zip(watch.bodies.get(lane)) {
                hull.first().into_iter().for_each(|corner| prefetch_part(corner, 0, 0..128));
                prefetch(&view.model.bodies.origins[body]);
                prefetch(&view.model.bodies.extents[body]);
            }
            if let Some(contacts) = &chunk.contacts {
                prefetch(&contacts[slot as usize / LANES].manifold);
            }
            let [first, second] = hulls.each(<[Corner]>::len);
            let queue =
                usize::from(second > 1) * (1 + usize::from(first > 1) * (1 + usize::from(first.max(second) > 4)));
            self.queues[queue].push(self.jobs.len() as u16);
            self.jobs.push(Job {
                hulls,
                radii: [a.shape.radius, b.shape.radius],
                bodies: watch.bodies.get(lane),
                colliders,
                parts,
                time: 0.0,
                span: span as u8,
                slot: slot as u8,
                traits,
                solving: chunk.contacts.is_some(),
            });
        }
    }

    #[inline(always)]
    fn work_off<S: Simd>(&mut self, simd: S, judge: &mut Judge<'_, '_>) {
        let (nowhere, mut findings) = (splat_vec(simd, Vec2::ZERO), Findings::default());
        let mut bundles = [[Corner { point: nowhere, normal: nowhere }; MAX_CORNERS]; 2];
        for queue in &mut self.queues {
            let mut round = 0;
            while !queue.is_empty() {
                let mut kept = 0;
                for start in (0..queue.len()).step_by(LANES) {
                    let (count, mut jobs, mut chosen) =
                        ((queue.len() - start).min(LANES), [&self.jobs[0]; LANES], [0; LANES]);
                    for lane in 0..LANES {
                        chosen[lane] = queue[start + lane.min(count - 1)];
                        jobs[lane] = &self.jobs[usize::from(chosen[lane])];
                    }
                    examine(simd, judge.view.model, &jobs, round, &mut bundles, &mut findings);
                    for lane in crate::base::wide::lanes_in(judge.judge(&jobs[..count], &findings, round)) {
                        self.jobs[usize::from(chosen[lane])].time = findings.next_time[lane];
                        (queue[kept], kept) = (chosen[lane], kept + 1);
                    }
                }
                queue.truncate(kept);
                round += 1;
            }
        }
        self.jobs.clear();
        judge.spans.clear();
    }

    #[inline(never)]
    fn settle(&mut self, level: Level, judge: &mut Judge<'_, '_>) {
        dispatch!(level, simd => self.work_off(simd, judge));
    }
}

/// Collides those pairs of some chunks that have moved, and lists in `changes` what their lanes cannot hold.
pub(super) fn collide_stale<'a>(
    view: View<'_>,
    spent: &Spent,
    chunks: &mut dyn Iterator<Item = Chunk<'a>>,
    changes: &mut Vec<Change>,
) {
    let (model, level) = (view.model, view.model.settings.level);
    let mut backlog = Backlog { jobs: ArrayVec::new(), queues: [const { ArrayVec::new_const() }; 4] };
    let (mut judge, mut stale) =
        (Judge { view, spent, spans: ArrayVec::new(), changes }, Shortlist::<{ SPAN * LANES }>::new());
    for mut chunk in chunks {
        while let Some(span) = chunk.split_off(SPAN) {
            let ahead = span.contacts.is_none().then_some(model.dt);
            dispatch!(level, simd => for (watch, index) in span.watches().iter().zip(0..) {
                prefetch_ahead(watch, 6);
                stale.add(index, stale_lanes(simd, &model.bodies, watch, ahead));
            });
            let slots = stale.take();
            if !slots.is_empty() {
                backlog.add(view, (judge.spans.len(), &span), slots);
                judge.spans.push(span);
            }
            if backlog.jobs.len() >= ENOUGH_JOBS || judge.spans.is_full() {
                backlog.settle(level, &mut judge);
            }
        }
    }
    if !backlog.jobs.is_empty() {
        backlog.settle(level, &mut judge);
    }
}
