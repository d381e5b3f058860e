//! Colliding eight pairs, and sorting them by what is to become of each.

use arrayvec::ArrayVec;
use glam::Vec2;

use super::jobs::{Job, JobBlock};
use crate::base::math::Pose;
use crate::base::thresholds::{CORNER_ANGLE, WATCHED_RANGE};
use crate::base::wide::{Column, Field, LANES, Mask, Offsets, Real, Simd, Wide, gather, pick, splat, transposed};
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
    pub center: <Vec2 as Field>::Block,
    /// Of the second body.
    pub reach: Column<f32>,
    pub swing: Column<f32>,
    pub thickness: Column<f32>,
    /// The lanes that are near enough for a contact, and those of them that are contacts already and need only the new manifold.
    pub near: u8,
    pub renewed: u8,
    /// The lanes that cannot meet in this step unless they do now, and those that are so far apart that they may have parted for good.
    pub finished: u8,
    pub far: u8,
    /// The lanes that are contacts already.
    pub solving: u8,
}

pub(super) type Bundle<S> = ArrayVec<Corner<Wide<S>>, MAX_CORNERS>;

/// Loads one side's hulls, padding the shorter ones with their first corner.
#[inline(always)]
fn load_hulls<S: Simd>(simd: S, hulls: &[&[Corner]; LANES], bundle: &mut Bundle<S>) {
    let (mut firsts, mut longest) = ([&hulls[0][0]; LANES], 0);
    for (first, hull) in firsts.iter_mut().zip(hulls) {
        (*first, longest) = (&hull[0], longest.max(hull.len()));
    }
    bundle.clear();
    bundle.push(transposed(simd, firsts));
    for i in 1..longest {
        let mut corners = firsts;
        for (corner, hull) in corners.iter_mut().zip(hulls) {
            *corner = &hull[std::hint::select_unpredictable(i < hull.len(), i, 0)];
        }
        bundle.push(transposed(simd, corners));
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

/// What a radian of the second body's turning counts as for a contact. It moves the points of its core by its `swing`,
/// which is none for a wheel; but if the plane is its own, that moves by its `reach`.
#[inline(always)]
pub(super) fn contact_radian<R: Real>(flipped: R, [reach, swing]: [R; 2]) -> R {
    pick(flipped.over(0.5), reach, swing)
}

#[inline(always)]
pub(super) fn examine<S: Simd>(
    simd: S,
    model: &Model,
    block: &JobBlock<'_>,
    round: usize,
    bundles: &mut [Bundle<S>; 2],
    findings: &mut Findings,
) {
    let (bodies, settings) = (&model.bodies, &model.settings);
    load_hulls(simd, &block.hulls[0], &mut bundles[0]);
    load_hulls(simd, &block.hulls[1], &mut bundles[1]);
    let ([a, b], time) = (&Offsets::of_both(simd, &block.bodies), block.time.load(simd));
    let velocities = [gather(simd, &bodies.velocities.0, a), gather(simd, &bodies.velocities.0, b)];
    let mut poses = [gather(simd, &bodies.poses.0, a), gather(simd, &bodies.poses.0, b)];
    if round > 0 {
        poses = [poses[0].advanced(velocities[0], time), poses[1].advanced(velocities[1], time)];
    }
    let relative = Relative::new(poses, velocities);
    let origins = [gather(simd, &bodies.origins.0, a).position, gather(simd, &bodies.origins.0, b).position];
    let (swing, extent) = (gather(simd, &bodies.extents.0, a).swing, gather(simd, &bodies.extents.0, b));
    let frame = relative.frame(origins);
    for corner in &mut bundles[1] {
        *corner = corner.placed(frame);
    }
    let radii = [block.radii[0].load(simd), block.radii[1].load(simd)];
    let patch = collide(&bundles[0], &bundles[1], radii, settings.slop);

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
        findings.swing.store(extent.swing);
        findings.thickness.store(extent.thickness);
    }
    let unusual = block.have(simd, u32::from(PartPair::SCREENED.union(EVENTFUL).bits()) | Job::APART);
    let (renewed, slack) = (
        if round == 0 { near & !unusual } else { never },
        (patch.gap - 0.5 * settings.margin).floored(0.2 * settings.slop),
    );
    // Hulls that are clear of each other can meet only by closing along the normal. So the disc within which the second may
    // move is widened on its far side, and still touches the plane that it must not pass.
    let is_clear = !near & slack.over(0.2 * settings.slop);
    let widening = pick(is_clear, slack * WATCHED_RANGE[0] + WATCHED_RANGE[1] * settings.margin, slack.zero());
    findings.center.store(relative.pose.position + patch.normal * widening);
    findings.slack.store(pick(
        renewed,
        contact_slack(extent.thickness, patch.curved, settings.margin),
        slack + widening,
    ));
    findings.radian.store(pick(renewed, contact_radian(patch.flipped, [extent.reach, extent.swing]), extent.swing));
    findings.pose.store(relative.pose);
    findings.next_time.store(next_time);
    // The children of a family come and go with their parent's say.
    let far = slack.above((extent.thickness * 0.5).capped(4.0 * settings.margin))
        & !block.have(simd, Traits::COMPOUND.bits().into());
    (findings.near, findings.renewed, findings.finished, findings.far) =
        (near.bits(), renewed.bits(), finished.bits(), far.bits());
    findings.solving = !block.have(simd, Job::APART).bits();
}
