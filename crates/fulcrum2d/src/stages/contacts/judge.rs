//! Acting on what a round found, as far as that can be done within the pairs' own lanes.

use arrayvec::ArrayVec;

use super::commit::{Change, Outcome};
use super::examine::{EVENTFUL, Findings, MAX_ROUNDS, contact_slack};
use super::rounds::{Job, MAX_SPANS};
use crate::base::each::Each;
use crate::base::wide::{Block, LANES, Real, lanes_in, live_lanes};
use crate::geometry::manifold::Manifold;
use crate::geometry::motion::Relative;
use crate::graph::{Chunk, View};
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
    /// Acts on the findings for eight jobs or fewer. Returns the lanes that need another round.
    #[inline(never)]
    pub fn judge(&mut self, jobs: &[&Job<'_>], found: &Findings, round: usize) -> u8 {
        let (live, last, mut solving) = (live_lanes(jobs.len()), round + 1 == MAX_ROUNDS, 0);
        for (lane, job) in jobs.iter().enumerate() {
            solving |= u8::from(job.solving) << lane;
            if round == 0 {
                let span = &mut self.spans[usize::from(job.span)];
                span.set_pose(job.slot.into(), found.pose.get(lane));
                span.set_slack(job.slot.into(), found.slack[lane], found.radian[lane]);
            }
        }
        for lane in lanes_in(found.renewed & live) {
            self.renew(jobs[lane], found.manifold.get(lane), found.patch.gaps.get(lane));
        }

        let (mut open, mut finished) = (live & !found.renewed, found.finished);
        for lane in lanes_in(found.near & open) {
            open ^= u8::from(self.meet(jobs[lane], found, lane)) << lane;
            // A pair that was screened out at a hidden corner may yet go on to an open face, as a
            // ball does in a hollow. One that is deep behind the surface is its neighbors' business.
            let nearest = found.patch.gaps[0][lane].at_most(found.patch.gaps[1][lane]);
            finished |= u8::from(last || nearest < -self.view.model.settings.margin) << lane;
        }
        let mut gone = 0;
        for lane in lanes_in(open & finished & found.far) {
            let [a, b] = jobs[lane].colliders;
            gone |= u8::from(!self.view.broad.bounds(a).overlaps(self.view.broad.bounds(b))) << lane;
        }
        for lane in lanes_in(gone | open & finished & solving) {
            self.change(
                jobs[lane],
                if gone >> lane & 1 != 0 { Outcome::Gone(jobs[lane].colliders) } else { Outcome::Apart },
            );
        }
        if last {
            lanes_in(open & !finished).for_each(|lane| self.change(jobs[lane], Outcome::Swept(found.next_time[lane])));
        }
        if last { 0 } else { open & !finished }
    }

    #[inline(always)]
    fn change(&mut self, job: &Job<'_>, outcome: Outcome) {
        let slot = usize::from(job.slot);
        let pair = self.spans[usize::from(job.span)].watches()[slot / LANES].pair[slot];
        self.changes.push(Change { pair, outcome, material: None, bullet: false });
    }

    #[inline(always)]
    fn renew(&mut self, job: &Job<'_>, manifold: Manifold, gaps: [f32; 2]) {
        if let Some(contacts) = &mut self.spans[usize::from(job.span)].contacts {
            contacts[usize::from(job.slot) / LANES].renew(job.slot.into(), manifold, gaps);
        }
    }

    /// Makes a contact of a pair that is near. Returns false if the contact is screened out.
    #[inline(always)]
    fn meet(&mut self, job: &Job<'_>, found: &Findings, lane: usize) -> bool {
        let (view, slot) = (self.view, usize::from(job.slot));
        let mut near = Near {
            manifold: found.manifold.get(lane),
            approach: found.approach.get(lane),
            gaps: found.patch.gaps.get(lane),
            travel: found.travel[lane],
        };
        let mut curved = found.patch.curved[lane];
        if job.traits.intersects(PartPair::SCREENED) {
            let origins = job.bodies.each(|body| view.model.bodies.origins[body].position);
            let poses = job.bodies.each(|body| view.model.bodies.poses[body]);
            let relative = Relative {
                pose: found.pose.get(lane),
                ..Relative::new(poses, job.bodies.each(|body| view.model.bodies.velocities[body]))
            };
            let part_pair = PartPair::of(view, job.colliders, job.parts, relative.frame(origins));
            let (patch, running) =
                (found.patch.get(lane), near.travel > 2.0 * view.model.settings.margin && near.approach[0] > 0.0);
            let ahead = || if running { part_pair.face_ahead(patch) } else { None };
            let Some(patch) = part_pair.screen(patch, job.solving).or_else(ahead) else {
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
        let (margin, eventful) = (view.model.settings.margin, job.time > 0.0 || job.traits.intersects(EVENTFUL));
        let slack = if eventful { -1.0 } else { contact_slack(found.thickness[lane], curved, margin) };
        self.spans[usize::from(job.span)].set_slack(slot, slack, found.reach[lane]);

        let quiet = || {
            (job.time == 0.0 || near.travel < 4.0 * margin)
                && !job.traits.intersects(REVIEWED)
                && route(view.model, job.colliders, &near, self.spent) == Route::Solver
        };
        if job.solving && (!eventful || quiet()) {
            self.renew(job, near.manifold, near.gaps);
        } else {
            self.change(job, Outcome::Near(near));
        }
        true
    }
}
