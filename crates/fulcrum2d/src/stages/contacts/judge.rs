//! Acting on what a round found, as far as that can be done within the pairs' own lanes.

use arrayvec::ArrayVec;

use super::commit::{Change, Outcome};
use super::examine::{EVENTFUL, Findings, MAX_ROUNDS, contact_radian, contact_slack};
use super::jobs::{Berth, Job, JobBlock};
use super::rounds::MAX_SPANS;
use crate::base::each::Each;
use crate::base::math::Pose;
use crate::base::wide::{Block, LANES, Real, lanes_in};
use crate::geometry::manifold::Manifold;
use crate::geometry::motion::Relative;
use crate::graph::{Chunk, View, WatchBlock};
use crate::model::collider::Traits;
use crate::stages::review::REVIEWED;
use crate::stages::route::{Near, Route, Spent, route};
use crate::stages::screen::PartPair;

/// The lanes of some jobs, and where to note what cannot be settled in them.
pub(super) struct Judge<'a, 'b> {
    pub view: View<'a>,
    pub spent: &'a Spent,
    pub spans: ArrayVec<Chunk<'b>, MAX_SPANS>,
    pub changes: &'a mut Vec<Change>,
}

impl Judge<'_, '_> {
    /// The block that has a pair's watch.
    #[inline(always)]
    pub fn watch_at(&self, berth: Berth) -> &WatchBlock {
        &self.spans[usize::from(berth.span)].watches()[usize::from(berth.slot) / LANES]
    }

    /// Acts on the findings for the `live` lanes of some jobs. Returns the lanes that need another round.
    #[inline(never)]
    pub fn judge(&mut self, jobs: &JobBlock<'_>, live: u8, found: &Findings, round: usize) -> u8 {
        let last = round + 1 == MAX_ROUNDS;
        for lane in lanes_in(if round == 0 { live } else { 0 }) {
            let (span, slot) = (&mut self.spans[usize::from(jobs.berths[lane].span)], jobs.berths[lane].slot.into());
            span.set_watch(
                slot,
                Pose { position: found.center.get(lane), ..found.pose.get(lane) },
                found.slack[lane],
                found.radian[lane],
            );
        }
        for lane in lanes_in(found.renewed & live) {
            self.renew(jobs.berths[lane], found.manifold.get(lane), found.patch.gaps.get(lane));
        }

        let (mut open, mut finished) = (live & !found.renewed, found.finished);
        for lane in lanes_in(found.near & open) {
            open ^= u8::from(self.meet(&jobs.get(lane), found, lane)) << lane;
            // A pair that was screened out at a hidden corner may yet go on to an open face, as a
            // ball does in a hollow. One that is deep behind the surface is its neighbors' business.
            let nearest = found.patch.gaps[0][lane].at_most(found.patch.gaps[1][lane]);
            finished |= u8::from(last || nearest < -self.view.model.settings.margin) << lane;
        }
        let mut gone = 0;
        for lane in lanes_in(open & finished & found.far) {
            let [a, b] = self.colliders_at(jobs.berths[lane]);
            gone |= u8::from(!self.view.broad.bounds(a).overlaps(self.view.broad.bounds(b))) << lane;
        }
        for lane in lanes_in(gone | open & finished & found.solving) {
            let berth = jobs.berths[lane];
            self.change(
                berth,
                if gone >> lane & 1 != 0 { Outcome::Gone(self.colliders_at(berth)) } else { Outcome::Apart },
            );
        }
        for lane in lanes_in(if last { open & !finished } else { 0 }) {
            self.change(jobs.berths[lane], Outcome::Swept(found.next_time[lane]));
        }
        if last { 0 } else { open & !finished }
    }

    #[inline(always)]
    fn colliders_at(&self, berth: Berth) -> [u32; 2] {
        self.watch_at(berth).colliders.get(berth.slot.into())
    }

    #[inline(always)]
    fn change(&mut self, berth: Berth, outcome: Outcome) {
        let pair = self.watch_at(berth).pair[berth.slot.into()];
        self.changes.push(Change { pair, outcome, material: None, bullet: false });
    }

    #[inline(always)]
    fn renew(&mut self, Berth { span, slot }: Berth, manifold: Manifold, gaps: [f32; 2]) {
        if let Some(contacts) = &mut self.spans[usize::from(span)].contacts {
            contacts[usize::from(slot) / LANES].renew(slot.into(), manifold, gaps);
        }
    }

    /// Makes a contact of a pair that is near. Returns false if the contact is screened out.
    #[inline(always)]
    fn meet(&mut self, job: &Job<'_>, found: &Findings, lane: usize) -> bool {
        let (view, slot, colliders) = (self.view, usize::from(job.berth.slot), self.colliders_at(job.berth));
        let mut near = Near {
            manifold: found.manifold.get(lane),
            approach: found.approach.get(lane),
            gaps: found.patch.gaps.get(lane),
            travel: found.travel[lane],
        };
        let mut curved = found.patch.curved[lane];
        if job.has(PartPair::SCREENED) {
            let origins = job.bodies.each(|body| view.model.bodies.origins[body].position);
            let poses = job.bodies.each(|body| view.model.bodies.poses[body]);
            let relative = Relative {
                pose: found.pose.get(lane),
                ..Relative::new(poses, job.bodies.each(|body| view.model.bodies.velocities[body]))
            };
            let parts = match job.has(Traits::COMPOUND) {
                true => view.links.pairs()[self.watch_at(job.berth).pair[slot]].parts,
                false => [0, 0],
            };
            let part_pair = PartPair::of(view, colliders, parts, relative.frame(origins));
            let (patch, running) =
                (found.patch.get(lane), near.travel > 2.0 * view.model.settings.margin && near.approach[0] > 0.0);
            let ahead = || if running { part_pair.face_ahead(patch) } else { None };
            let Some(patch) = part_pair.screen(patch, job.is_solving()).or_else(ahead) else {
                return false;
            };
            // A flat body that would be deep behind a face on reaching it has been stopped by the one before.
            if job.time > 0.0 && patch.radius == 0.0 && patch.nearest_gap() < -view.model.settings.slop {
                return false;
            }
            near.manifold = Manifold::new(patch, origins[0], relative.pose, job.time);
            near.approach = [0, 1].each(|i| relative.approach(&patch, i, origins[0]));
            (near.gaps, curved) = (patch.gaps, patch.curved);
        }

        // Impacts must be seen afresh.
        let (margin, eventful) = (view.model.settings.margin, job.time > 0.0 || job.has(EVENTFUL));
        let slack = if eventful { -1.0 } else { contact_slack(found.thickness[lane], curved, margin) };
        let radian = contact_radian(near.manifold.flipped, [found.reach[lane], found.swing[lane]]);
        self.spans[usize::from(job.berth.span)].set_slack(slot, slack, radian);

        let quiet = || {
            (job.time == 0.0 || near.travel < 4.0 * margin)
                && !job.has(REVIEWED)
                && route(view.model, colliders, &near, self.spent) == Route::Solver
        };
        if job.is_solving() && (!eventful || quiet()) {
            self.renew(job.berth, near.manifold, near.gaps);
        } else {
            self.change(job.berth, Outcome::Near(near));
        }
        true
    }
}
