//! What the solver tells the stages after it.

use super::Context;
use super::bodies::BodyRows;
use super::rows::{Marks, Rows};
use crate::World;
use crate::continuous::Blow;
use crate::island::{Batch, FEW, is_anchored};
use crate::math::{Pose, Twist};
use crate::narrow_phase::Geometry;
use crate::pair::{Pair, Place};
use crate::sort::{indices_of, key_of};
use crate::wide::{Block, LANES, Real, lanes_in};

/// A body that did not go where the narrow phase expected it to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stray {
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
    fn of((pair, bodies): (u32, [u32; 2]), rows: &Rows, lane: usize, velocities: [Twist; 2], dt: f32) -> Self {
        let (normal, opening) = ([0, 1].map(|i| rows.totals[i][lane]), rows.bearing_at(lane).opening(velocities));
        let speeds = [0, 1].map(|i| if normal[i] > 0.0 { -opening[i] } else { 0.0 });
        let times = [0, 1]
            .map(|i| if speeds[i] > 0.0 { (rows.gaps[i][lane] / speeds[i]).floored(0.0).capped(dt) } else { f32::MAX });
        let time = times[0].at_most(times[1]).capped(dt);
        let shifts = velocities.map(|velocity| velocity.scaled(time));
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
    toggled: Vec<(u32, bool)>,
    strikes: Vec<Strike>,
    /// The strikes that bounced, in no order that can be relied on.
    pub bounces: Vec<Strike>,
    order: Vec<u64>,
    pub broken: Vec<u32>,
    /// Bodies that left the range. Later stages add to these.
    pub runaways: Vec<u32>,
    pub strays: Vec<Stray>,
    pub strains: Vec<Strain>,
    pub drowsy: Vec<u32>,
}

impl Reports {
    pub(super) fn append(&mut self, other: &mut Self) {
        self.toggled.append(&mut other.toggled);
        self.strikes.append(&mut other.strikes);
        self.bounces.append(&mut other.bounces);
        self.broken.append(&mut other.broken);
        self.runaways.append(&mut other.runaways);
        self.strays.append(&mut other.strays);
        self.strains.append(&mut other.strains);
        self.drowsy.append(&mut other.drowsy);
    }
}

/// Turns the masks that the kernels left into lists.
pub(super) fn collect(context: &Context<'_>, batch: &mut Batch, bodies: &[BodyRows], rows: &[Rows]) {
    // The joints of a batch that is one large island are not looked at.
    let first = batch.members.first().map(|&body| &context.graph.islands[context.graph.nodes[body as usize].island]);
    let has_few = first.is_some_and(|island| island.is_few() || batch.members.len() > island.len as usize);
    let (reports, heeded) =
        (&mut batch.reports, if has_few && context.structures.heeds_strain() { u8::MAX } else { 0 });
    for rows in &bodies[1..] {
        reports.drowsy.extend(lanes_in(rows.drowsy).map(|lane| rows.bodies[lane]));
        reports.runaways.extend(lanes_in(rows.runaway).map(|lane| rows.bodies[lane]));
        let is_held = |&lane: &usize| context.graph.nodes[rows.bodies[lane] as usize].contacts() > 0;
        let held = lanes_in(rows.whirled | rows.whirled_far).filter(is_held).fold(0, |held, lane| held | 1 << lane);
        let far = rows.strayed_far | rows.whirled_far & held;
        let stray = |lane: usize| Stray { body: rows.bodies[lane], far: far >> lane & 1 != 0, sunk: false };
        reports.strays.extend(lanes_in(rows.strayed | far | held).map(stray));
    }
    let tables = &context.tables;
    for (number, set) in batch.contacts.as_flattened().iter().enumerate() {
        let (own, anchored) = (&rows[set.first_row..], is_anchored(number));
        for (index, (watch, contact)) in set.watches.blocks.iter().zip(&set.contacts.blocks).enumerate() {
            let (rows, half) = (&own[index / 2], index % 2);
            let Marks { toggled, struck, sunk, strained, stacked, .. } = rows.marks[half];
            if toggled | struck | sunk | strained | stacked == 0 {
                continue;
            }
            let strike = |lane: usize| {
                let [a, b] = watch.bodies.get(lane);
                let first = if anchored { tables.velocities.get(a) } else { tables.previous.get(a) };
                Strike::of(
                    (watch.pair[lane], [a, b]),
                    rows,
                    half * LANES + lane,
                    [first, tables.previous.get(b)],
                    context.dt,
                )
            };
            let touching = &contact.forces.touching;
            reports.toggled.extend(lanes_in(toggled).map(|lane| (watch.pair[lane], touching[lane] > 0.0)));
            reports.strays.extend(lanes_in(sunk).map(|lane| Stray {
                body: watch.bodies[1][lane],
                far: !anchored,
                sunk: true,
            }));
            reports.strikes.extend(lanes_in(struck).map(strike));
            let strain = |kind: Strained| move |lane: usize| Strain { bodies: watch.bodies.get(lane), kind };
            let may_stand = |&lane: &usize| {
                let nodes = watch.bodies.get(lane).map(|body| &context.graph.nodes[body as usize]);
                let has_strut = nodes.iter().any(|node| (1..=2).contains(&node.contacts()));
                match context.structures.heeds_footings() {
                    true => anchored || has_strut,
                    false => has_strut && context.graph.islands[nodes[1].island].len <= 8 * FEW,
                }
            };
            reports.strains.extend(lanes_in(strained).map(strain(Strained::Unlike)));
            reports.strains.extend(lanes_in(stacked).filter(may_stand).map(strain(Strained::Stacked)));
        }
    }
    batch.joints.iter().for_each(|set| set.report(heeded, reports));
    batch.linkages.iter().for_each(|linkage| linkage.report(context, heeded != 0, reports));
}

impl World {
    /// Acts on what the solver found about contacts and joints.
    pub(crate) fn digest_reports(&mut self) {
        self.forget_grazes();
        let mut reports = std::mem::take(&mut self.solver.reports);
        reports.toggled.drain(..).for_each(|(pair, touching)| self.set_touching(pair, touching));
        reports.strikes.drain(..).for_each(|strike| self.digest_strike(strike));
        // The bounces of one pair are in order already, so this order is independent of the threads.
        reports.order.extend(reports.bounces.iter().zip(0..).map(|(strike, i)| key_of([strike.pair, i])));
        reports.order.sort_unstable();
        reports.order.drain(..).for_each(|key| self.digest_strike(reports.bounces[indices_of(key)[1] as usize]));
        reports.broken.drain(..).for_each(|joint| self.break_joint(joint));
        self.solver.reports = reports;
    }

    /// A body's pose when it had moved by `shift` in this step.
    pub(crate) fn pose_after(&self, body: u32, shift: Twist) -> Pose {
        self.bodies.poses[body].advanced(shift.minus(self.bodies.moves[body]), 1.0)
    }

    fn digest_strike(&mut self, Strike { pair, bodies, time, shifts, speed, normal, tangent }: Strike) {
        let Pair { place: Place::Solving { batch, set, index }, colliders, .. } = self.pairs.list[pair] else {
            return;
        };
        let impulse = normal[0] + normal[1];
        if speed <= self.settings.hit_speed || impulse <= 0.0 {
            return;
        }
        let block =
            &self.islands.batches[batch as usize].sets()[usize::from(set)].contacts.blocks[index as usize / LANES];
        let poses = [self.pose_after(bodies[0], shifts[0]), self.pose_after(bodies[1], shifts[1])];
        let Geometry { normal: direction, arms: [_, arms], gaps } = block.manifold.get(index as usize).at(poses);
        let level = (gaps[0] - gaps[1]).abs() < block.surface.slop[index as usize];
        let point = poses[1].position
            + if level { arms[0].lerp(arms[1], normal[1] / impulse) } else { arms[usize::from(gaps[1] < gaps[0])] };
        let hit = self
            .hit_of(colliders, &Blow { time, poses, point, normal: direction, speed, impulses: [impulse, tangent] });
        self.upcoming.hits.push(hit);
    }
}
