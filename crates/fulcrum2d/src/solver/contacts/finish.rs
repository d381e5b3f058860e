//! Keeping what a step found for contacts, and noting what should be reported.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};

use super::{ContactRows, SOFTNESS, Setting, load_both};
use crate::base::wide::{Mask, Real, Simd, gather, lanes_in, pick, splat};
use crate::graph::{ContactBlock, WatchBlock};
use crate::solver::Context;

/// What should be reported of a block, with one bit for each contact.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::solver) struct Alerts {
    /// Lanes that began or ceased to touch, and of those, the ones that began.
    pub toggled: u8,
    pub begun: u8,
    /// Lanes that were hit, and that sank too deep or may have.
    pub struck: u8,
    pub sunk: u8,
    /// Lanes that are strained where light meets heavy, and that are strained and flat.
    pub strained: u8,
    pub stacked: u8,
    padding: [u8; 2],
}

impl Alerts {
    /// What was kept for a block, unless that is nothing. Few blocks have any, so these are not with the rows.
    #[inline]
    pub fn kept(slot: &AtomicU64) -> Option<Self> {
        Some(slot.load(Relaxed)).filter(|&bits| bits != 0).map(bytemuck::cast)
    }
}

#[inline(always)]
pub(super) fn finish_all<S: Simd>(
    simd: S,
    setting: &Setting<'_>,
    rows: &[ContactRows],
    contacts: &mut [ContactBlock],
    watches: &[WatchBlock],
) {
    for ((rows, contact), watch) in rows.iter().zip(contacts).zip(watches) {
        let alerts = finish(simd, setting.context, rows, contact, watch);
        setting.alerts[rows.index as usize].store(bytemuck::cast(alerts), Relaxed);
    }
}

#[inline(always)]
fn finish<S: Simd>(
    simd: S,
    context: &Context<'_>,
    rows: &ContactRows,
    contact: &mut ContactBlock,
    watch: &WatchBlock,
) -> Alerts {
    let (settings, rate, zero) = (context.settings, context.rate, splat(simd, 0.0));
    let slop = contact.surface.slop.load(simd);
    let (forces, masks, impulses) = (&mut contact.forces, &rows.masks, load_both(simd, &rows.impulses));
    forces.normal[0].store(impulses[0] * rate);
    forces.normal[1].store(impulses[1] * rate);
    forces.friction.store(rows.friction_impulse.load(simd) * rate);

    if rows.bounces {
        contact.surface.event_speed = contact.surface.bounce_speed;
    }

    let (totals, gaps) = (load_both(simd, &rows.totals), load_both(simd, &rows.allowed));
    let (pushed, gap) = ([totals[0].over(0.0), totals[1].over(0.0)], gaps[0].at_most(gaps[1]));
    // Colliders that touch must part by a little more than it took them to meet.
    let touched = forces.touching.load(simd);
    let touching = pushed[0] | pushed[1] | gap.below((touched + 1.0) * slop);
    let toggled = ((touching.bits() | masks.bounced) ^ touched.over(0.5).bits()) & masks.live;
    forces.touching.store(pick(touching, zero + 1.0, zero));
    lanes_in(masks.bounced).for_each(|lane| forces.touching[lane] = 1.0);
    let struck = (pushed[0].bits() & masks.fast[0] | pushed[1].bits() & masks.fast[1]) & masks.live & !masks.bounced;

    // Between two dynamic bodies, settling a little further under load is not sinking.
    let [a, b] = [rows.inverse_masses[0][0].load(simd), rows.inverse_masses[1][0].load(simd)];
    let (allowance, start) = (contact.surface.allowance.load(simd), load_both(simd, &rows.gaps));
    let floor = (allowance * -2.0).at_most(start[0].at_most(start[1]) - pick(a.over(0.0), allowance * 0.25, zero));
    let sunk = (masks.unseen | gap.below(floor).bits()) & masks.live;

    // It may be on the path of a load where light meets heavy, and in a tower if it is flat.
    let strain = (totals[0] + totals[1]) * (a + b) * (1.0 / context.dt);
    let unlike = a.over(0.0) & a.at_least(b).above(a.at_most(b) * 2.0);
    let strained = (unlike & strain.over(SOFTNESS.strain_at(settings.slop, context))).bits() & masks.live;
    let mut stacked = 0;
    if context.scrutiny.strain {
        let deflection = strain / (zero + SOFTNESS.strain_at(1.0, context));
        let flat = deflection.above(settings.tower_deflection(zero)) & contact.manifold.paired.load(simd).over(0.0);
        if flat.any() {
            let thickness = gather(simd, context.tables.extents, &watch.bodies[1]).thickness;
            stacked = (flat & deflection.above(settings.tower_deflection(thickness))).bits() & masks.live;
        }
    }
    Alerts { toggled, begun: toggled & !touched.over(0.5).bits(), struck, sunk, strained, stacked, padding: [0; 2] }
}
