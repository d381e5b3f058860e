//! Bounces in company: finding the contacts and joints that a bounce must be resolved with.
//!
//! A group grows outward from a contact that is due, over joints and over contacts that are near enough to take
//! part. Where it has to stop short, the bodies at its edge are left free, which keeps momentum.

mod reflect;

use reflect::{Point, Reflection};

use super::{Approach, noted_speed, threshold};
use crate::base::sort::{indices_of, key_of};
use crate::base::team::lock;
use crate::base::thresholds::{GROUP_BUDGET, LIVELY_RESTITUTION, LOADED_ACCELERATION, SMALL_GROUP, UPROAR_BOUNCES};
use crate::base::twist::Twist;
use crate::base::wide::{LANES, Real, lanes_in};
use crate::graph::{Batch, JointIndex, Links, Place, is_anchored, is_overflow};
use crate::model::body::Partner;
use crate::solver::bodies::BodyRows;
use crate::solver::contacts::ContactRows;
use crate::solver::joints::strike_joint;
use crate::solver::{Context, Seats, Strike};

/// A solve has converged when no sweep changes a speed by more than this share of the bounce's.
const TOLERANCE: f32 = 1e-5;
/// The visits to rows that a group may take for each contact of its budget.
const VISITS: usize = 40;

#[derive(Default)]
pub(in crate::solver) struct Groups {
    /// For each bounce that is due in company: its island, its pair, and a bit for whether it would be lost in an uproar.
    seeds: Vec<u64>,
    /// For each seat: the last group that it was put in, and the last in which its links were followed.
    stamps: Vec<[u32; 2]>,
    stamp: u32,
    members: Vec<u32>,
    contacts: Vec<u32>,
    joints: Vec<JointIndex>,
    reflection: Reflection,
}

/// A batch at the start of a substep. Its seats have the coasting velocities.
struct Substep<'a, 'b> {
    context: &'a Context<'a>,
    links: &'a Links,
    seats: Seats<'a>,
    seated: &'a [BodyRows],
    batch: &'b mut Batch,
    rows: &'b mut [ContactRows],
    elapsed: f32,
}

impl Substep<'_, '_> {
    /// A contact's set and its index there.
    fn place_of(&self, pair: u32) -> Option<(usize, usize)> {
        let Place::Solving { set, index, .. } = self.links.pairs()[pair].place else { return None };
        Some((set.into(), index as usize))
    }

    fn rows_of(&self, (set, index): (usize, usize)) -> usize {
        self.batch.set(set).first_row + index / LANES
    }

    /// A body's coasting velocity, and where it would have begun the substep had it always had that.
    fn motion_of(&self, body: u32) -> (Twist, Twist) {
        let (context, seats) = (self.context, self.seats);
        if !self.links.nodes()[body].is_dynamic() {
            let velocity = context.tables.velocities.get(body);
            return (velocity, velocity.scaled(self.elapsed));
        }
        let seat = context.links.seats()[body];
        let velocity = seats.velocities.get(seat);
        let shift = Twist::new(seats.shifts[seat as usize].position, velocity.turned());
        (velocity.plain(), shift.minus(seats.late.get(seat).scaled(context.h)))
    }

    fn approaches(&self, pair: u32, place: (usize, usize)) -> [Approach<f32>; 2] {
        let ([a, b], rows, lane) = (self.links.pairs()[pair].bodies, &self.rows[self.rows_of(place)], place.1);
        let (jacobian, motions) = (rows.jacobian_at(lane), [self.motion_of(a), self.motion_of(b)]);
        let (speeds, opened) =
            (jacobian.opening([motions[0].0, motions[1].0]), jacobian.opening([motions[0].1, motions[1].1]));
        let scale = if is_anchored(place.0) { self.context.tables.loads.get(b).gravity_scale() } else { 0.0 };
        let mut fall = jacobian.normal.dot(self.context.settings.gravity) * scale;
        if !self.seats.bounces.lifts.is_empty() {
            let lift = |body: u32| self.seats.bounces.lift_of(self.context, body);
            fall += jacobian.normal.dot(lift(b) - lift(a));
        }
        let approach = |i: usize| Approach { gap: rows.gaps[i][lane] + opened[i], speed: speeds[i], fall };
        [approach(0), approach(1)]
    }

    fn is_jointed(&self, body: u32) -> bool {
        !(self.batch.joints().is_empty() && self.batch.linkages().is_empty())
            && self.links.nodes()[body].is_dynamic()
            && self.context.tables.joints.len(body) > 0
    }

    fn is_crowded(&self, [a, b]: [u32; 2]) -> bool {
        self.contacts_of(a) + self.contacts_of(b) > SMALL_GROUP - 2
    }

    fn contacts_of(&self, body: u32) -> usize {
        self.links.nodes()[body].contacts()
    }
}

impl Groups {
    /// Resolves the bounces of a batch that are due in company, `elapsed` seconds into the step.
    pub fn resolve<'a>(
        &mut self,
        context: &'a Context<'a>,
        (seats, seated): (Seats<'a>, &'a [BodyRows]),
        batch: &mut Batch,
        rows: &mut [ContactRows],
        elapsed: f32,
    ) {
        let mut substep = Substep { context, links: context.links, seats, seated, batch, rows, elapsed };
        let mut seeds = std::mem::take(&mut self.seeds);
        find_seeds(&substep, &mut seeds);
        if !seeds.is_empty() {
            seeds.sort_unstable();
            self.stamps.clear();
            self.stamps.resize(seated.len() * LANES, [0; 2]);
            self.stamp = 0;
        }
        for island in seeds.chunk_by(|&a, &b| indices_of(a)[0] == indices_of(b)[0]) {
            let (mut left, uproar) = (GROUP_BUDGET, island.len() > UPROAR_BOUNCES);
            for &seed in island.iter().filter(|&&seed| !uproar || seed & 1 == 0) {
                self.resolve_around(&mut substep, indices_of(seed)[1] >> 1, uproar, &mut left);
            }
        }
        seeds.clear();
        self.seeds = seeds;
    }

    fn resolve_around(&mut self, substep: &mut Substep<'_, '_>, pair: u32, uproar: bool, left: &mut usize) {
        let (context, [a, b]) = (substep.context, substep.links.pairs()[pair].bodies);
        let crowded = substep.is_crowded([a, b]);
        if crowded && *left <= SMALL_GROUP {
            return;
        }
        let jointed = substep.is_jointed(a) || substep.is_jointed(b);

        let Some(place @ (set, index)) = substep.place_of(pair) else { return };
        let surface = &substep.batch.set(set).contacts.blocks[index / LANES].surface;
        let (restitution, threshold) = (surface.restitution[index], threshold(context, surface.event_speed[index]));
        let matters =
            restitution >= LIVELY_RESTITUTION || substep.links.islands()[substep.links.nodes()[b].island].is_few();
        let granted = if jointed || !uproar && matters { *left } else { 0 };
        if crowded && granted <= SMALL_GROUP {
            return;
        }
        let [first, second] = substep.approaches(pair, place);
        // An earlier group may have dealt with it.
        if first.arrival(threshold, 0.0, context.h).at_most(second.arrival(threshold, 0.0, context.h)) >= context.h {
            return;
        }

        // What a bounce returns, and so what an error in it costs, grows with the restitution.
        let budget = (GROUP_BUDGET as f32 * (0.04 + 0.96 * (restitution * restitution).capped(1.0))) as usize;
        let (limit, speed) = (granted.max(SMALL_GROUP), -first.speed.at_most(second.speed));
        let whole = self.grow(substep, pair, [budget.min(limit), limit], 2.0 * speed * context.h);
        let size = self.contacts.len() + self.joints.len();
        if size > 1 && (whole || limit > SMALL_GROUP) {
            *left = left.saturating_sub(if size > SMALL_GROUP { size } else { 0 });
            // Few rows cost little, and may be a heavy body on a light one. Many need be right only to within the bounce.
            let (tolerance, visits) = match size <= SMALL_GROUP && !uproar || whole && jointed {
                true => (TOLERANCE, VISITS * (GROUP_BUDGET / 2 + 16 * self.joints.len())),
                false => (
                    30.0 * TOLERANCE / (restitution * restitution).floored(0.03),
                    VISITS * (budget + 4 * self.joints.len()),
                ),
            };
            self.reflection.clear(tolerance * speed, visits);
            self.reflect(substep, speed);
        }
    }

    /// Lists up to so many contacts, and so many links in all, around a pair, nearest first, leaving out contacts that are wider
    /// open than `reach`. Returns whether those are all.
    fn grow(&mut self, substep: &Substep<'_, '_>, seed: u32, [most, limit]: [usize; 2], reach: f32) -> bool {
        let (links, seats) = (substep.links, &substep.links.seats().0);
        let Self { stamps, stamp, members, contacts, joints, .. } = self;
        *stamp += 1;
        members.clear();
        contacts.clear();
        joints.clear();
        let admit = |body: u32, stamps: &mut [[u32; 2]], members: &mut Vec<u32>| {
            let own = &mut stamps[seats[body as usize] as usize][0];
            if links.nodes()[body].is_dynamic() && std::mem::replace(own, *stamp) != *stamp {
                members.push(body);
            }
        };
        links.pairs()[seed].bodies.into_iter().for_each(|body| admit(body, stamps, members));
        contacts.push(seed);
        let (mut next, mut whole) = (0, true);
        while let Some(&body) = members.get(next) {
            next += 1;
            stamps[seats[body as usize] as usize][1] = *stamp;
            let is_done = |other: u32, stamps: &[[u32; 2]]| stamps[seats[other as usize] as usize][1] == *stamp;
            for (end, Partner { body: other, .. }) in substep.context.tables.joints.iter(body) {
                let link = substep.batch.index_of(links.joint_place(end / 2));
                if let Some(link) = link.filter(|_| !is_done(other, stamps)) {
                    if contacts.len() + joints.len() == limit {
                        return false;
                    }
                    joints.push(link);
                    admit(other, stamps, members);
                }
            }
            // Once contacts have run out, only joints are followed.
            if !whole {
                continue;
            }
            for (pair, _, other) in links.contacts_of(body) {
                let Some(place) = (pair != seed && !is_done(other, stamps)).then(|| substep.place_of(pair)).flatten()
                else {
                    continue;
                };
                let is_near = |approach: &Approach<f32>| {
                    approach.gap.at_most(approach.gap_at(substep.context.h, substep.context.h)) < reach
                };
                if substep.approaches(pair, place).iter().any(is_near) {
                    if contacts.len() >= most || contacts.len() + joints.len() == limit {
                        whole = false;
                        break;
                    }
                    contacts.push(pair);
                    admit(other, stamps, members);
                }
            }
        }
        whole
    }

    /// Resolves the group that was grown, for a bounce at some speed.
    fn reflect(&mut self, substep: &mut Substep<'_, '_>, speed: f32) {
        let (context, seats, seated, reflection) =
            (substep.context, substep.seats, substep.seated, &mut self.reflection);
        let inverse_masses = |seat: u32| {
            context.tables.inertias[seated[seat as usize / LANES].seats.bodies().get(seat as usize) as usize]
                .inverse_masses()
        };
        for &link in &self.joints {
            strike_joint(substep.batch, context, seats.standing(), link, &mut |joint_row, given| {
                reflection.add_joint_row(seats, &inverse_masses, joint_row, given);
                0.0
            });
        }
        for &pair in &self.contacts {
            let Some(place @ (set, lane)) = substep.place_of(pair) else { continue };
            let (rows, approaches) = (&substep.rows[substep.rows_of(place)], substep.approaches(pair, place));
            let surface = &substep.batch.set(set).contacts.blocks[lane / LANES].surface;
            let load = (rows.impulses[0][lane] + rows.impulses[1][lane])
                * (rows.inverse_masses[0][0][lane] + rows.inverse_masses[1][0][lane]);
            let point = |i: usize| Point {
                approach: approaches[i],
                restitution: surface.restitution[lane],
                // An inelastic contact that closes about as fast must be stopped in its turn.
                threshold: threshold(
                    context,
                    if surface.restitution[lane] == 0.0 {
                        surface.event_speed[lane].capped(0.1 * speed)
                    } else {
                        surface.event_speed[lane]
                    },
                ),
                bounce_speed: surface.bounce_speed[lane],
                slop: surface.slop[lane],
                holds: surface.restitution[lane] == 0.0
                    || load > LOADED_ACCELERATION * context.settings.unit * context.h,
            };
            let anchor = is_anchored(set).then(|| context.tables.velocities.get(rows.seats[0].get(lane)));
            let points = &[point(0), point(1)][..rows.points_at(lane)];
            reflection.add_contact(&inverse_masses, (rows, lane), anchor, points, surface.conveyor_speed[lane]);
        }

        while let Some(time) = reflection.next(context, seats) {
            for (index, speed, normal, tangent) in reflection.strikes() {
                let pair = self.contacts[index];
                let Some(place) = substep.place_of(pair) else { continue };
                let rows = substep.rows_of(place);
                substep.rows[rows].masks.bounced |= 1 << (place.1 % LANES);
                if speed > noted_speed(context) {
                    let shift = |body: u32| {
                        let (velocity, shift) = substep.motion_of(body);
                        shift.plus(velocity.scaled(time))
                    };
                    let [a, b] = substep.links.pairs()[pair].bodies;
                    let (time, shifts) = (substep.elapsed + time, [shift(a), shift(b)]);
                    lock(&seats.bounces.strikes).push(Strike {
                        pair,
                        bodies: [a, b],
                        time,
                        speed,
                        normal,
                        tangent,
                        shifts,
                    });
                }
            }
        }
        let mut impulses = reflection.joint_impulses();
        for &link in &self.joints {
            strike_joint(substep.batch, context, seats.standing(), link, &mut |_, _| impulses.next().unwrap_or(0.0));
        }
    }
}

/// Lists the contacts that are due, and whose bodies have other contacts or joints.
fn find_seeds(substep: &Substep<'_, '_>, seeds: &mut Vec<u64>) {
    for (number, set) in substep.batch.sets() {
        for (index, due) in substep.seats.bounces.due_among(set.first_row, set.watches.blocks.len()) {
            let watch = &set.watches.blocks[index];
            for lane in lanes_in(due) {
                let (a, b) = (watch.bodies[0][lane], watch.bodies[1][lane]);
                let has_company = |body: u32| substep.contacts_of(body) > 1 || substep.is_jointed(body);
                if is_overflow(number) || has_company(a) || has_company(b) {
                    let is_lost = substep.is_crowded([a, b]) && !substep.is_jointed(a) && !substep.is_jointed(b);
                    seeds.push(key_of([substep.links.nodes()[b].island, watch.pair[lane] << 1 | u32::from(is_lost)]));
                }
            }
        }
    }
}
