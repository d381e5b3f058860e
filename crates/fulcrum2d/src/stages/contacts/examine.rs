//! Colliding eight pairs, and sorting them by what is to become of each.

use super::rounds::Job;
use crate::base::math::Pose;
use crate::base::thresholds::CORNER_ANGLE;
use crate::base::wide::{
    Block, Column, Field, LANES, Mask, Offsets, Real, Simd, Wide, WideMask, gather, pick, splat, transposed,
};
use crate::geometry::collide::{Patch, PatchBlock, collide};
use crate::geometry::manifold::{Manifold, ManifoldBlock};
use crate::geometry::motion::Relative;
use crate::geometry::shape::{Corner, MAX_CORNERS};
use crate::model::Model;
use crate::model::collider::Traits;
use crate::stages::review::REVIEWED;
use crate::stages::screen::PartPair;

/// A pair that is still undecided after this many rounds is left to the sweeps after the solve.
pub(super) const MAX_ROUNDS: usize = 12;

/// The traits of the colliders whose contacts must be seen afresh in every step.
pub(super) const EVENTFUL: Traits = Traits::STICKY.union(REVIEWED);

/// What one round finds for eight pairs.
#[derive(Default)]
pub(super) struct Findings {
    pub patch: PatchBlock,
    pub manifold: ManifoldBlock,
    pub pose: <Pose as Field>::Block,
    pub approach: [Column<f32>; 2],
    pub travel: Column<f32>,
    /// The time of the next round.
    pub next_time: Column<f32>,
    /// What the pair's watch should be given, unless it becomes a contact by way of the screen or the graph.
    pub slack: Column<f32>,
    pub radian: Column<f32>,
    /// Of the second body.
    pub reach: Column<f32>,
    pub thickness: Column<f32>,
    /// The lanes that are near enough for a contact, and those of them that are contacts already and need only the new manifold.
    pub near: u8,
    pub renewed: u8,
    /// The lanes that cannot meet in this step unless they do now, and those that are so far apart that they may have parted for good.
    pub finished: u8,
    pub far: u8,
}

pub(super) type Bundle<S> = [Corner<Wide<S>>; MAX_CORNERS];

/// Loads one side's hulls, padding the shorter ones with their first corner. Returns the longest one's length.
#[inline(always)]
fn load_hulls<S: Simd>(simd: S, jobs: &[&Job<'_>; LANES], side: usize, bundle: &mut Bundle<S>) -> usize {
    let (mut hulls, mut shortest, mut longest) = ([jobs[0].hulls[side]; LANES], MAX_CORNERS, 0);
    for (hull, job) in hulls.iter_mut().zip(jobs) {
        *hull = job.hulls[side];
        (shortest, longest) = (shortest.min(hull.len()), longest.max(hull.len()));
    }
    for (i, slot) in bundle[..longest].iter_mut().enumerate() {
        let mut corners = [&hulls[0][0]; LANES];
        if i < shortest {
            for (corner, hull) in corners.iter_mut().zip(&hulls) {
                *corner = &hull[i];
            }
        } else {
            for (corner, hull) in corners.iter_mut().zip(&hulls) {
                *corner = &hull[std::hint::select_unpredictable(i < hull.len(), i, 0)];
            }
        }
        *slot = transposed(simd, corners);
    }
    longest
}

/// Eight jobs, but for their hulls.
#[derive(Default)]
struct JobBlock {
    bodies: [Column<u32>; 2],
    radii: [Column<f32>; 2],
    time: Column<f32>,
    traits: Column<u32>,
}

impl JobBlock {
    /// Stands among the traits for a pair that is not a contact.
    const APART: u32 = 1 << u16::BITS;

    #[inline(always)]
    fn of(jobs: &[&Job<'_>; LANES]) -> Self {
        let mut block = Self::default();
        for (lane, job) in jobs.iter().enumerate() {
            block.bodies.set(lane, job.bodies);
            block.radii.set(lane, job.radii);
            block.time[lane] = job.time;
            block.traits[lane] = u32::from(job.traits.bits()) | if job.solving { 0 } else { Self::APART };
        }
        block
    }

    #[inline(always)]
    fn have<S: Simd>(&self, simd: S, traits: u32) -> WideMask<S> {
        let mut found = Column::default();
        for lane in 0..LANES {
            found[lane] = (self.traits[lane] & traits) as i32 as f32;
        }
        found.load(simd).over(0.0)
    }
}

/// Whether two corners will meet in the time that is `left`, but only after the normal between them has swung.
/// `grown` is the sum of the hulls' radii.
#[inline(always)]
fn is_premature<R: Real>(patch: &Patch<R>, grown: R, approach: R, speed: R, left: R) -> R::Mask {
    // They slide for `gap / approach` seconds, and the normal turns by that distance over the one between the cores.
    let (gap, swing) = (patch.gap, (patch.gap + grown) * approach * CORNER_ANGLE);
    patch.curved.over(0.0)
        & gap.over(0.0)
        & (approach * left).above(gap)
        & ((speed * speed - approach * approach) * gap * gap).above(swing * swing)
}

/// How far a contact's bodies may slide before it is collided again: a small share of the second one's width. A normal
/// between two corners swings as they slide, and is kept for less.
#[inline(always)]
pub(super) fn contact_slack<R: Real>(thickness: R, curved: R, margin: f32) -> R {
    (thickness * 0.2).capped(margin) * (curved * -0.8 + 1.0)
}

#[inline(always)]
pub(super) fn examine<S: Simd>(
    simd: S,
    model: &Model,
    jobs: &[&Job<'_>; LANES],
    round: usize,
    bundles: &mut [Bundle<S>; 2],
    findings: &mut Findings,
) {
    let (block, bodies, settings) = (JobBlock::of(jobs), &model.bodies, &model.settings);
    let counts = [load_hulls(simd, jobs, 0, &mut bundles[0]), load_hulls(simd, jobs, 1, &mut bundles[1])];
    let ([a, b], time) = (&[Offsets::of(&block.bodies[0]), Offsets::of(&block.bodies[1])], block.time.load(simd));
    let velocities = [gather(simd, &bodies.velocities.0, a), gather(simd, &bodies.velocities.0, b)];
    let mut poses = [gather(simd, &bodies.poses.0, a), gather(simd, &bodies.poses.0, b)];
    if round > 0 {
        poses = [poses[0].advanced(velocities[0], time), poses[1].advanced(velocities[1], time)];
    }
    let relative = Relative::new(poses, velocities);
    let origins = [gather(simd, &bodies.origins.0, a).position, gather(simd, &bodies.origins.0, b).position];
    let (swing, extent) = (gather(simd, &bodies.extents.0, a).swing, gather(simd, &bodies.extents.0, b));
    let frame = relative.frame(origins);
    for corner in &mut bundles[1][..counts[1]] {
        *corner = corner.placed(frame);
    }
    let radii = [block.radii[0].load(simd), block.radii[1].load(simd)];
    let patch = collide(&bundles[0][..counts[0]], &bundles[1][..counts[1]], radii, settings.slop);

    let (dt, fineness) = (splat(simd, model.dt), settings.fineness(extent.reach));
    let (slop, margin) = (fineness * settings.slop, fineness * settings.margin);
    let mut next_time =
        time + relative.safe_time(patch.normal, patch.gap.at_least(slop * 0.5), [swing, extent.swing], dt - time);
    let (travel, nearest) = (relative.travel(extent.swing, dt), patch.nearest_gap());
    let (discrete, never) = (block.have(simd, Traits::DISCRETE.bits().into()), dt.below(dt));
    // A fast pair that is merely near may be passing by, so it must really touch.
    let slow = if round == 0 { discrete | travel.below(margin * 2.0) } else { never };
    let mut near = patch.count.over(0.0) & nearest.below(pick(slow, margin, slop));
    let mut finished = discrete | !next_time.below(dt);
    if near.any() {
        let approach = [relative.approach(&patch, 0, origins[0]), relative.approach(&patch, 1, origins[0])];
        if round + 1 < MAX_ROUNDS {
            let sooner = time + (next_time - time) * (nearest / (slop * 0.5)).capped(1.0);
            let premature = is_premature(&patch, radii[0] + radii[1], approach[0], travel / dt, dt - time);
            let put_off = near & !discrete & premature & sooner.below(dt);
            (near, finished, next_time) = (near & !put_off, finished & !put_off, pick(put_off, sooner, next_time));
        }
        findings.approach[0].store(approach[0]);
        findings.approach[1].store(approach[1]);
        findings.manifold.store(Manifold::new(patch, origins[0], relative.pose, time));
        findings.patch.store(patch);
        findings.travel.store(travel);
        findings.reach.store(extent.reach);
        findings.thickness.store(extent.thickness);
    }
    let unusual = block.have(simd, u32::from(PartPair::SCREENED.union(EVENTFUL).bits()) | JobBlock::APART);
    let (renewed, slack) = (
        if round == 0 { near & !unusual } else { never },
        (patch.gap - 0.5 * settings.margin).floored(0.2 * settings.slop),
    );
    findings.slack.store(pick(renewed, contact_slack(extent.thickness, patch.curved, settings.margin), slack));
    findings.radian.store(pick(renewed, extent.reach, extent.swing));
    findings.pose.store(relative.pose);
    findings.next_time.store(next_time);
    // The children of a family come and go with their parent's say.
    let far = slack.above((extent.thickness * 0.5).capped(4.0 * settings.margin))
        & !block.have(simd, Traits::COMPOUND.bits().into());
    (findings.near, findings.renewed, findings.finished, findings.far) =
        (near.bits(), renewed.bits(), finished.bits(), far.bits());
}
