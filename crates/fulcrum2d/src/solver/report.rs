//! What the solver tells the stages after it.

use std::sync::atomic::AtomicU64;

use super::Context;
use super::bodies::BodyRows;
use crate::base::each::Each;
use crate::base::thresholds::FEW_BODIES;
use crate::base::twist::Twist;
use crate::base::wide::{Block, Real, lanes_in};
use crate::graph::{Batch, is_anchored};
use crate::solver::contacts::{Alerts, ContactRows};

/// A body that did not go where the narrow phase expected it to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweepRequest {
    pub body: u32,
    /// It strayed far enough to pass through another dynamic body.
    pub far: bool,
    /// A contact let it in too deep, or may have.
    pub sunk: bool,
}

/// A constraint that carries a load which is heavy for its bodies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strain {
    pub bodies: [u32; 2],
    pub kind: Strained,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Strained {
    Joint,
    /// A contact where light meets heavy.
    Unlike,
    /// A flat contact that may be in a tower.
    Stacked,
}

/// A contact that stopped a fast approach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub pair: u32,
    pub bodies: [u32; 2],
    /// Seconds into the step, and how far each body had moved by then.
    pub time: f32,
    pub shifts: [Twist; 2],
    pub speed: f32,
    pub normal: [f32; 2],
    pub tangent: f32,
}

impl Strike {
    /// One that the passes stopped. Until then, each body is taken to have kept the velocity that it began the step with.
    fn of((pair, bodies): (u32, [u32; 2]), rows: &ContactRows, lane: usize, velocities: [Twist; 2], dt: f32) -> Self {
        let (normal, opening) = ([0, 1].each(|i| rows.totals[i][lane]), rows.jacobian_at(lane).opening(velocities));
        let speeds = [0, 1].each(|i| if normal[i] > 0.0 { -opening[i] } else { 0.0 });
        let times = [0, 1].each(|i| {
            if speeds[i] > 0.0 { (rows.gaps[i][lane] / speeds[i]).floored(0.0).capped(dt) } else { f32::MAX }
        });
        let time = times[0].at_most(times[1]).capped(dt);
        let shifts = velocities.each(|velocity| velocity.scaled(time));
        Self {
            pair,
            bodies,
            time,
            shifts,
            speed: speeds[0].at_least(speeds[1]),
            normal,
            tangent: rows.friction_total[lane],
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reports {
    /// Pairs that began or ceased to touch.
    pub toggled: Vec<(u32, bool)>,
    pub strikes: Vec<Strike>,
    /// The strikes that bounced, in no order that can be relied on.
    pub bounces: Vec<Strike>,

    pub broken: Vec<u32>,
    /// Bodies that left the range. Later stages add to these.
    pub runaways: Vec<u32>,
    pub sweep_requests: Vec<SweepRequest>,
    pub strains: Vec<Strain>,
    pub resting: Vec<u32>,
}

impl Reports {
    pub(super) fn append(&mut self, other: &mut Self) {
        self.toggled.append(&mut other.toggled);
        self.strikes.append(&mut other.strikes);
        self.bounces.append(&mut other.bounces);
        self.broken.append(&mut other.broken);
        self.runaways.append(&mut other.runaways);
        self.sweep_requests.append(&mut other.sweep_requests);
        self.strains.append(&mut other.strains);
        self.resting.append(&mut other.resting);
    }
}

/// Turns the masks that the kernels left into lists.
pub(super) fn collect(
    context: &Context<'_>,
    batch: &Batch,
    bodies: &[BodyRows],
    (rows, alerts): (&[ContactRows], &[AtomicU64]),
    reports: &mut Reports,
) {
    // The joints of a batch that is one large island are not looked at.
    let first = batch.members().first().map(|&body| &context.links.islands()[context.links.nodes()[body].island]);
    let has_few = first.is_some_and(|island| island.is_few() || batch.members().len() > island.len as usize);
    let heeded = if has_few && context.scrutiny.strain { u8::MAX } else { 0 };
    for rows in &bodies[1..] {
        reports.resting.extend(lanes_in(rows.resting).map(|lane| rows.seats.bodies().get(lane)));
        reports.runaways.extend(lanes_in(rows.runaway).map(|lane| rows.seats.bodies().get(lane)));
        let is_held = |&lane: &usize| context.links.nodes()[rows.seats.bodies().get(lane)].contacts() > 0;
        let held =
            lanes_in(rows.off_tangent | rows.far_off_tangent).filter(is_held).fold(0, |held, lane| held | 1 << lane);
        let far = rows.far_off_path | rows.far_off_tangent & held;
        let request =
            |lane: usize| SweepRequest { body: rows.seats.bodies().get(lane), far: far >> lane & 1 != 0, sunk: false };
        reports.sweep_requests.extend(lanes_in(rows.off_path | far | held).map(request));
    }
    let tables = &context.tables;
    for (number, set) in batch.sets() {
        let (own, anchored) = (&rows[set.first_row..], is_anchored(number));
        for (index, (watch, alerts)) in set.watches.blocks.iter().zip(&alerts[set.first_row..]).enumerate() {
            let Some(Alerts { toggled, begun, struck, sunk, strained, stacked, .. }) = Alerts::kept(alerts) else {
                continue;
            };
            let rows = &own[index];
            let strike = |lane: usize| {
                let [a, b] = watch.bodies.get(lane);
                let first = if anchored { tables.velocities.get(a) } else { tables.previous.get(a) };
                Strike::of((watch.pair[lane], [a, b]), rows, lane, [first, tables.previous.get(b)], context.dt)
            };

            reports.toggled.extend(lanes_in(toggled).map(|lane| (watch.pair[lane], begun >> lane & 1 != 0)));
            reports.sweep_requests.extend(lanes_in(sunk).map(|lane| SweepRequest {
                body: watch.bodies[1][lane],
                far: !anchored,
                sunk: true,
            }));
            reports.strikes.extend(lanes_in(struck).map(strike));
            let strain = |kind: Strained| move |lane: usize| Strain { bodies: watch.bodies.get(lane), kind };
            let may_stand = |&lane: &usize| {
                let nodes = watch.bodies.get(lane).each(|body| &context.links.nodes()[body]);
                let has_strut = nodes.iter().any(|node| (1..=2).contains(&node.contacts()));
                match context.scrutiny.footings {
                    true => anchored || has_strut,
                    false => has_strut && context.links.islands()[nodes[1].island].len <= 8 * FEW_BODIES,
                }
            };
            reports.strains.extend(lanes_in(strained).map(strain(Strained::Unlike)));
            reports.strains.extend(lanes_in(stacked).filter(may_stand).map(strain(Strained::Stacked)));
        }
    }
    for block in batch.joints().iter().flat_map(|set| &set.lanes.blocks) {
        reports.broken.extend(lanes_in(block.alerts[0] as u8).map(|lane| block.joint(lane)));
        let strained = lanes_in(block.alerts[1] as u8 & heeded);
        reports.strains.extend(strained.map(|lane| Strain { bodies: block.bodies().get(lane), kind: Strained::Joint }));
    }
    batch.linkages().iter().for_each(|linkage| super::joints::report_linkage(linkage, context, heeded != 0, reports));
}
