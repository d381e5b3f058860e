//! Colliding stale pairs, eight at a time, until each is known to meet in this step or not.

use glam::Vec2;

use super::commit::{Change, Outcome};
use crate::base::math::Pose;
use crate::base::thresholds::CORNER_ANGLE;
use crate::base::wide::{Block, Column, Field, LANES, Real, Simd, Wide, gather, splat, splat_vec, transposed};
use crate::geometry::collide::{PatchBlock, collide};
use crate::geometry::manifold::{Manifold, ManifoldBlock};
use crate::geometry::motion::Relative;
use crate::geometry::shape::{Corner, MAX_CORNERS};
use crate::graph::{Chunk, View, WatchBlock};
use crate::model::collider::Traits;
use crate::stages::route::{Near, Route, Spent, route};
use crate::stages::screen::PartPair;

/// A pair that is still undecided after this many rounds is left to the sweeps after the solve.
const MAX_ROUNDS: usize = 12;

#[derive(Clone, Copy, Debug)]
struct Job {
    /// The pair's lane within its chunk.
    slot: u16,
    traits: Traits,
    bodies: [u32; 2],
    colliders: [u32; 2],
    parts: [u32; 2],
    /// How far into the step the pair is known not to touch, in seconds.
    time: f32,
}

/// What one round finds for eight pairs.
#[derive(Default)]
struct Findings {
    patch: PatchBlock,
    manifold: ManifoldBlock,
    pose: <Pose as Field>::Block,
    approach: [Column<f32>; 2],
    travel: Column<f32>,
    next_time: Column<f32>,
    /// The sum of the hulls' radii.
    grown: Column<f32>,
    /// Of the second body.
    reach: Column<f32>,
    swing: Column<f32>,
    thickness: Column<f32>,
}

impl Findings {
    /// Whether two corners will meet in the time that is `left`, but only after the normal between them has swung.
    #[inline(always)]
    fn is_premature(&self, lane: usize, left: f32, dt: f32) -> bool {
        let (gap, approach, speed) = (self.patch.gap[lane], self.approach[0][lane], self.travel[lane] / dt);
        // They slide for `gap / approach` seconds, and the normal turns by that distance over the one between the cores.
        let swing = CORNER_ANGLE * (gap + self.grown[lane]) * approach;
        self.patch.curved[lane] > 0.0
            && gap > 0.0
            && approach * left > gap
            && (speed * speed - approach * approach) * gap * gap > swing * swing
    }
}

#[derive(Default)]
pub(super) struct Scratch {
    /// Pairs whose second hull is a disc, whose first alone is, of small hulls, and of large ones.
    queues: [Vec<Job>; 4],
    findings: Findings,
    pub changes: Vec<Change>,
}

impl Scratch {
    #[inline]
    pub fn queue(&mut self, view: View<'_>, watch: &WatchBlock, slot: usize) {
        let colliders = watch.colliders.get(slot);
        let (a, b) = (&view.model.colliders[colliders[0]], &view.model.colliders[colliders[1]]);
        let traits = a.traits | b.traits;
        let parts = if traits.contains(Traits::COMPOUND) { view.links.pairs()[watch.pair[slot]].parts } else { [0, 0] };
        let queue = match (a.shape.part_range(parts[0]).len(), b.shape.part_range(parts[1]).len()) {
            (_, 1) => 0,
            (1, _) => 1,
            (..=4, ..=4) => 2,
            _ => 3,
        };
        self.queues[queue].push(Job {
            slot: slot as u16,
            traits,
            bodies: watch.bodies.get(slot),
            colliders,
            parts,
            time: 0.0,
        });
    }
}

type Bundle<S> = [Corner<Wide<S>>; MAX_CORNERS];

/// Loads one side's hulls, padding the shorter ones with their first corner. Returns the longest
/// one's length, and the radii.
#[inline(always)]
fn load_hulls<S: Simd>(simd: S, view: View<'_>, jobs: &[Job], side: usize, bundle: &mut Bundle<S>) -> (usize, Wide<S>) {
    let (mut hulls, mut radii, mut longest): ([&[Corner]; LANES], _, _) = ([&[]; LANES], Column::default(), 0);
    for lane in 0..LANES {
        let job = &jobs[lane.min(jobs.len() - 1)];
        let hull = view.model.colliders[job.colliders[side]].shape.part(job.parts[side]);
        (hulls[lane], radii[lane], longest) = (hull.corners, hull.radius, hull.corners.len().max(longest));
    }
    let mut firsts = [&hulls[0][0]; LANES];
    for lane in 1..LANES {
        firsts[lane] = &hulls[lane][0];
    }
    for (i, slot) in bundle[..longest].iter_mut().enumerate() {
        let mut corners = firsts;
        for lane in 0..LANES {
            corners[lane] = hulls[lane].get(i).unwrap_or(firsts[lane]);
        }
        *slot = transposed(simd, corners);
    }
    (longest, radii.load(simd))
}

#[inline(always)]
fn examine<S: Simd>(
    simd: S,
    view: View<'_>,
    jobs: &[Job],
    ahead: bool,
    bundles: &mut [Bundle<S>; 2],
    findings: &mut Findings,
) {
    let (mut indices, mut times) = (<[Column<u32>; 2]>::default(), Column::default());
    for lane in 0..LANES {
        let job = &jobs[lane.min(jobs.len() - 1)];
        indices.set(lane, job.bodies);
        times[lane] = job.time;
    }
    let (bodies, [a, b], time) = (&view.model.bodies, &indices, times.load(simd));
    let velocities = [gather(simd, &bodies.velocities.0, a), gather(simd, &bodies.velocities.0, b)];
    let mut poses = [gather(simd, &bodies.poses.0, a), gather(simd, &bodies.poses.0, b)];
    if ahead {
        poses = [poses[0].advanced(velocities[0], time), poses[1].advanced(velocities[1], time)];
    }
    let relative = Relative::new(poses, velocities);
    let origins = [gather(simd, &bodies.origins.0, a).position, gather(simd, &bodies.origins.0, b).position];

    let (count_a, radius_a) = load_hulls(simd, view, jobs, 0, &mut bundles[0]);
    let (count_b, radius_b) = load_hulls(simd, view, jobs, 1, &mut bundles[1]);
    let frame = relative.frame(origins);
    for corner in &mut bundles[1][..count_b] {
        *corner = corner.placed(frame);
    }
    let slop = view.model.settings.slop;
    let patch = collide(&bundles[0][..count_a], &bundles[1][..count_b], [radius_a, radius_b], slop);

    let extents = [gather(simd, &bodies.extents.0, a), gather(simd, &bodies.extents.0, b)];
    let dt = splat(simd, view.model.dt);
    let distance = patch.gap.at_least(view.model.settings.fineness(extents[1].reach) * (0.5 * slop));
    findings.grown.store(radius_a + radius_b);
    findings
        .next_time
        .store(time + relative.safe_time(patch.normal, distance, [extents[0].swing, extents[1].swing], dt - time));
    findings.travel.store(relative.travel(extents[1].swing, dt));
    findings.approach[0].store(relative.approach(&patch, 0, origins[0]));
    findings.approach[1].store(relative.approach(&patch, 1, origins[0]));
    findings.manifold.store(Manifold::new(patch, origins[0], relative.pose, time));
    findings.patch.store(patch);
    findings.pose.store(relative.pose);
    findings.reach.store(extents[1].reach);
    findings.swing.store(extents[1].swing);
    findings.thickness.store(extents[1].thickness);
}

/// The lanes of one piece of work, and where to note what cannot be settled in them.
struct Judge<'a> {
    view: View<'a>,
    spent: &'a Spent,
    chunk: Chunk<'a>,
    changes: &'a mut Vec<Change>,
}

impl Judge<'_> {
    /// Acts on the findings for eight jobs or fewer. Those that need another round are moved to
    /// `jobs[*kept..]`.
    #[inline(never)]
    fn judge(
        &mut self,
        jobs: &mut [Job],
        range: std::ops::Range<usize>,
        kept: &mut usize,
        found: &Findings,
        round: usize,
    ) {
        let (settings, dt) = (&self.view.model.settings, self.view.model.dt);
        for (lane, index) in range.enumerate() {
            let job = jobs[index];
            let slot = usize::from(job.slot);
            if round == 0 {
                let slack = (found.patch.gap[lane] - 0.5 * settings.margin).floored(0.2 * settings.slop);
                self.chunk.set_pose(slot, found.pose.get(lane));
                self.chunk.set_slack(slot, slack, found.swing[lane]);
            }
            // A fast pair that is merely near may be passing by, so it must really touch.
            let discrete = job.traits.contains(Traits::DISCRETE);
            let fineness = settings.fineness(found.reach[lane]);
            let (slop, margin) = (settings.slop * fineness, settings.margin * fineness);
            let slow = round == 0 && (discrete || found.travel[lane] < 2.0 * margin);
            let nearest = found.patch.gaps[0][lane].at_most(found.patch.gaps[1][lane]);
            let near = found.patch.count[lane] > 0.0 && nearest < if slow { margin } else { slop };
            if near && !discrete && round + 1 < MAX_ROUNDS && found.is_premature(lane, dt - job.time, dt) {
                let share = (nearest / (0.5 * slop)).capped(1.0);
                let time = job.time + (found.next_time[lane] - job.time) * share;
                if time < dt {
                    jobs[*kept] = Job { time, ..job };
                    *kept += 1;
                    continue;
                }
            }
            if near && self.meet(job, found, lane) {
                continue;
            }
            // A pair that was screened out at a hidden corner may yet go on to an open face, as a
            // ball does in a hollow. One that is deep behind the surface is its neighbors' business.
            let hopeless = near && (nearest < -settings.margin || round + 1 == MAX_ROUNDS);
            if discrete || hopeless || found.next_time[lane] >= dt || found.next_time[lane].is_nan() {
                self.part(job, found.thickness[lane]);
            } else if round + 1 < MAX_ROUNDS {
                jobs[*kept] = Job { time: found.next_time[lane], ..job };
                *kept += 1;
            } else {
                self.change(job, Outcome::Swept(found.next_time[lane]));
            }
        }
    }

    fn change(&mut self, job: Job, outcome: Outcome) {
        let slot = usize::from(job.slot);
        self.changes.push(Change {
            pair: self.chunk.watches()[slot / LANES].pair[slot],
            outcome,
            material: None,
            bullet: false,
        });
    }

    #[inline(always)]
    fn part(&mut self, job: Job, thickness: f32) {
        let slot = usize::from(job.slot);
        let far = self.chunk.watches()[slot / LANES].slack[slot]
            > (0.5 * thickness).at_most(4.0 * self.view.model.settings.margin);
        let bounds = |side: usize| self.view.broad.bounds(job.colliders[side]);
        // The children of a family come and go with their parent's say.
        if far && !job.traits.contains(Traits::COMPOUND) && !bounds(0).overlaps(bounds(1)) {
            self.change(job, Outcome::Gone);
        } else if self.chunk.contacts.is_some() {
            self.change(job, Outcome::Apart);
        }
    }

    /// Makes a contact of a pair that is near. Returns false if the contact is screened out.
    #[inline(always)]
    fn meet(&mut self, job: Job, found: &Findings, lane: usize) -> bool {
        let (view, slot) = (self.view, usize::from(job.slot));
        let mut near = Near {
            manifold: found.manifold.get(lane),
            approach: found.approach.get(lane),
            gaps: found.patch.gaps.get(lane),
            travel: found.travel[lane],
        };
        let mut curved = found.patch.curved[lane];
        if job.traits.intersects(PartPair::SCREENED) {
            let origins = job.bodies.map(|body| view.model.bodies.origins[body].position);
            let poses = job.bodies.map(|body| view.model.bodies.poses[body]);
            let relative = Relative {
                pose: found.pose.get(lane),
                ..Relative::new(poses, job.bodies.map(|body| view.model.bodies.velocities[body]))
            };
            let part_pair = PartPair::of(view, job.colliders, job.parts, relative.frame(origins));
            let (patch, running) =
                (found.patch.get(lane), near.travel > 2.0 * view.model.settings.margin && near.approach[0] > 0.0);
            let ahead = || if running { part_pair.face_ahead(patch) } else { None };
            let Some(patch) = part_pair.screen(patch, self.chunk.contacts.is_some()).or_else(ahead) else {
                return false;
            };
            // A flat body that would be deep behind a face on reaching it has been stopped by the one before.
            if job.time > 0.0 && patch.radius == 0.0 && patch.nearest_gap() < -view.model.settings.slop {
                return false;
            }
            near.manifold = Manifold::new(patch, origins[0], relative.pose, job.time);
            near.approach = [0, 1].map(|i| relative.approach(&patch, i, origins[0]));
            (near.gaps, curved) = (patch.gaps, patch.curved);
        }

        // A contact is kept until its bodies have slid by a small share of the second one's width. A
        // normal between two corners swings as they slide, and is kept for less. Impacts must be seen afresh.
        let eventful = job.time > 0.0 || job.traits.intersects(Traits::STICKY | Traits::HOOKED);
        let slack = (0.2 * found.thickness[lane]).at_most(view.model.settings.margin) * (1.0 - 0.8 * curved);
        self.chunk.set_slack(slot, if eventful { -1.0 } else { slack }, found.reach[lane]);

        let quiet = || {
            (job.time == 0.0 || near.travel < 4.0 * view.model.settings.margin)
                && !job.traits.contains(Traits::HOOKED)
                && route(view.model, job.colliders, &near, self.spent) == Route::Solver
        };
        match &mut self.chunk.contacts {
            Some(contacts) if !eventful || quiet() => contacts[slot / LANES].renew(slot, near.manifold, near.gaps),
            _ => self.change(job, Outcome::Near(near)),
        }
        true
    }
}

/// Works off the queues.
#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, view: View<'_>, spent: &Spent, chunk: Chunk<'_>, scratch: &mut Scratch) {
    let mut judge = Judge { view, spent, chunk, changes: &mut scratch.changes };
    let nowhere = splat_vec(simd, Vec2::ZERO);
    let mut bundles = [[Corner { point: nowhere, normal: nowhere }; MAX_CORNERS]; 2];
    for jobs in &mut scratch.queues {
        let mut round = 0;
        while !jobs.is_empty() {
            let mut kept = 0;
            for start in (0..jobs.len()).step_by(LANES) {
                let range = start..jobs.len().min(start + LANES);
                examine(simd, view, &jobs[range.clone()], round > 0, &mut bundles, &mut scratch.findings);
                judge.judge(jobs, range, &mut kept, &scratch.findings, round);
            }
            jobs.truncate(kept);
            round += 1;
        }
    }
}
