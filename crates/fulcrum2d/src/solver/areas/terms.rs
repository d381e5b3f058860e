//! What one area does to one collider in one substep.

use std::f32::consts::PI;
use std::ops::Range;

use glam::Vec2;

use super::response::{Loads, Quartet, Sums};
use super::{Bather, Figure, Medium, Seated, Shore, Surround, Term};
use crate::base::math::{Pose, TINY};
use crate::base::twist::{SolverVelocity, Twist};
use crate::base::wide::{
    Block, Column, Field, LANES, Offsets, Real, Simd, Vector, Wide, dispatch, gather, sin_cos, splat, store_records,
};
use crate::geometry::wetted::{Clipper, Edge, Spread, Wetted};
use crate::model::collider::Attraction;
use crate::solver::Context;

/// The binary digits of a falloff's fraction that count.
const FALLOFF_DIGITS: u32 = 12;

/// An attraction moves a body by at most this share of its distance in a substep from rest. Nearer the center than that
/// allows, it becomes a spring that turns by a tenth of a radian in a substep. It does so smoothly: a kink would add energy.
const STEEPEST_PULL: f32 = 0.01;

impl Term {
    /// Terms of one class are worked on together. The last class is done one at a time.
    pub(super) fn class(&self) -> u32 {
        let size = match &self.figure {
            Figure::Disc(..) => 0,
            Figure::Edges(_, edges) => (edges.len().max(4) - 1).ilog2(),
        };
        match self.shore {
            Shore::Far => size,
            Shore::Line(..) => 31 + size,
            Shore::Parts(_) => 63,
        }
    }
}

/// An edge of each lane's figure, from its body's center.
pub(super) type EdgeBlock = [<Vec2 as Field>::Block; 2];

/// Up to eight terms of one medium and one class. Its empty lanes repeat the first.
#[derive(Clone, Default)]
pub(super) struct TermBlock {
    terms: [u32; LANES],
    len: usize,
    medium: usize,
    is_inside: bool,
    pub bodies: Offsets,
    pub seats: Offsets,
    /// Each body's at the start of the step.
    position: <Vec2 as Field>::Block,
    rotation: <Vec2 as Field>::Block,
    pub reach: Column<f32>,
    pub inverse_masses: [Column<f32>; 2],
    /// Of a disc, from the body's center.
    origin: <Vec2 as Field>::Block,
    radius: Column<f32>,
    /// Some of the bath's. Lanes with fewer edges have some of no length.
    edges: Range<usize>,
    /// All of the figure's area, if it is inside: its total, its moment and its polar moment.
    whole: (Column<f32>, <Vec2 as Field>::Block, Column<f32>),
    normal: <Vec2 as Field>::Block,
    depth: Column<f32>,
    share: Column<f32>,
}

/// A substep, which begins `elapsed` seconds into the step.
pub(super) struct Moment<'a> {
    pub context: &'a Context<'a>,
    pub surround: &'a Surround,
    pub edges: &'a [EdgeBlock],
    pub elapsed: f32,
}

impl TermBlock {
    pub fn terms(&self) -> &[u32] {
        &self.terms[..self.len]
    }

    /// Makes an empty block that of some terms.
    #[inline]
    pub fn fill(
        &mut self,
        context: &Context<'_>,
        surround: &Surround,
        (own, terms, bathers): (impl Iterator<Item = u32>, &[Term], &[Bather]),
        edges: &mut Vec<EdgeBlock>,
    ) {
        self.len = self.terms.iter_mut().zip(own).map(|(lane, term)| *lane = term).count();
        let [mut bodies, mut seats, mut firsts, mut counts] = [Column::<u32>::default(); 4];
        for lane in 0..LANES {
            let term = &terms[self.terms[if lane < self.len { lane } else { 0 }] as usize];
            bodies[lane] = bathers[term.bather as usize].body;
            (seats[lane], self.share[lane]) = (context.links.seats()[bodies[lane]], term.share);
            (self.medium, self.is_inside) = (term.medium as usize, matches!(term.shore, Shore::Far));
            let (Figure::Disc(origin, _) | Figure::Edges(origin, _)) = term.figure;
            self.origin.set(lane, origin);
            match (&term.figure, &term.shore) {
                (_, Shore::Parts(_)) => {}
                (Figure::Disc(_, radius), _) => self.radius[lane] = *radius,
                (Figure::Edges(_, edges), _) => (firsts[lane], counts[lane]) = (edges.start, edges.len() as u32),
            }
            if let Shore::Line(normal, depth) = term.shore {
                self.normal.set(lane, normal);
                self.depth[lane] = depth;
            }
        }
        (self.bodies, self.seats) =
            dispatch!(context.settings.level, simd => (Offsets::of(simd, &bodies), Offsets::of(simd, &seats)));
        self.edges = edges.len()..edges.len() + counts.0.into_iter().max().unwrap_or(0) as usize;
        edges.resize(self.edges.end, EdgeBlock::default());
        let own = &mut edges[self.edges.clone()];
        dispatch!(context.settings.level, simd => self.load(simd, context, (&surround.edges, [firsts, counts]), own));
    }

    /// Copies what stays the same throughout a step into lanes.
    #[inline(always)]
    fn load<S: Simd>(
        &mut self,
        simd: S,
        Context { tables, .. }: &Context<'_>,
        (all, [firsts, counts]): (&[Edge], [Column<u32>; 2]),
        edges: &mut [EdgeBlock],
    ) {
        let (pose, inertia) = (tables.poses.gather(simd, &self.bodies), gather(simd, tables.inertias, &self.bodies));
        self.position.store(pose.position);
        self.rotation.store(pose.rotation);
        self.reach.store(gather(simd, tables.extents, &self.bodies).reach);
        self.inverse_masses[0].store(inertia.inverse_mass);
        self.inverse_masses[1].store(inertia.inverse_inertia);
        let (origin, square) = (self.origin.load(simd), self.radius.load(simd) * self.radius.load(simd));
        let mut whole = Wetted::nothing(splat(simd, 0.0));
        whole.area = Spread::at(origin, square * PI);
        whole.area.polar += square * square * (0.5 * PI);
        for (block, i) in edges.iter_mut().zip(0..) {
            let mut indices = Column::default();
            for lane in 0..LANES {
                indices[lane] = if i < counts[lane] { firsts[lane] + i } else { 0 };
            }
            let Edge { from, to } = gather(simd, all, &indices);
            block[0].store(from + origin);
            block[1].store(to + origin);
            whole.add_triangle(from + origin, to + origin);
        }
        self.whole.0.store(whole.area.total);
        self.whole.1.store(whole.area.moment);
        self.whole.2.store(whole.area.polar);
    }
}

/// A body and a medium at the start of a substep. Vectors are in the world unless they say otherwise.
#[derive(Clone, Copy)]
struct Meeting<R: Real> {
    /// From the center of the area's body to this one's, at the start of the step, and what has been added to that.
    arm: R::Vec,
    shift: R::Vec,
    rotation: R::Vec,
    /// How far the area has turned in this step, and its rotation.
    turn: R::Vec,
    facing: R::Vec,
    /// The fluid's velocity at the body's center, and the body's through the fluid, in its own frame.
    stream: Twist<R>,
    through: Twist<R>,
}

impl Medium {
    #[inline(always)]
    fn turn_after(&self, elapsed: f32) -> Vec2 {
        if self.velocity.angular == 0.0 { Vec2::X } else { sin_cos::<f32>(self.velocity.angular * elapsed) }
    }
}

#[inline(always)]
fn spread<R: Real>(like: R, vector: Vec2) -> R::Vec {
    R::Vec::new(like.constant(vector.x), like.constant(vector.y))
}

impl<R: Real> Meeting<R> {
    #[inline(always)]
    fn new(medium: &Medium, start: Pose<R>, shift: R::Vec, (velocity, turned): (Twist<R>, R), elapsed: f32) -> Self {
        let turn = medium.turn_after(elapsed);
        let (facing, rotation) = (turn.rotate(medium.pose.rotation), start.rotation.rotate(sin_cos(turned)));
        let arm = start.position - spread(turned, medium.pose.position);
        let shift = shift - spread(turned, medium.velocity.linear * elapsed);
        let spin = turned.constant(medium.velocity.angular);
        let linear = spread(turned, medium.velocity.linear + facing.rotate(medium.flow)) + (arm + shift).perp() * spin;
        let through = Twist::new(rotation.unrotate(velocity.linear - linear), velocity.angular - spin);
        let (turn, facing) = (spread(turned, turn), spread(turned, facing));
        Self { arm, shift, rotation, turn, facing, stream: Twist::new(linear, spin), through }
    }

    /// What a body bears for having something in a medium, given in its own frame and about its center.
    #[inline(always)]
    fn loads(&self, medium: &Medium, wetted: Wetted<R>, share: R, inverse_masses: [R; 2], h: f32) -> Loads<R> {
        let (share, zero) = (wetted.area.total * share, share.zero());
        let mut dampers = wetted.area.times(zero + medium.viscous).plus(wetted.flux.times(zero + medium.form));
        if medium.damping != Vec2::ZERO {
            dampers.total = dampers.total + share * inverse_masses[0].inverse() * medium.damping.x;
            dampers.polar = dampers.polar + share * inverse_masses[1].inverse() * medium.damping.y;
        }
        let dampers = Spread { moment: self.rotation.rotate(dampers.moment), ..dampers };
        let displaced = wetted.area.times(zero + medium.density);
        let pull = match medium.attraction {
            Some((center, attraction)) => {
                pull_of::<R>(attraction, self.facing.rotate(spread(zero, center)) - self.arm - self.shift, h) * share
            }
            None => R::Vec::new(zero, zero),
        };
        let drive = resistance(dampers, self.stream);
        Loads {
            displaced: Quartet::new(self.rotation.rotate(displaced.moment), displaced.total, zero),
            dampers: Quartet::new(dampers.moment, dampers.total, dampers.polar),
            drive: Quartet::new(drive.linear, drive.angular, if medium.density > 0.0 { share } else { zero }),
            pull: Quartet::new(pull, zero, share),
        }
    }
}

/// The force and the torque that it takes to move some dampers at a velocity.
#[inline(always)]
pub(super) fn resistance<R: Real>(dampers: Spread<R>, velocity: Twist<R>) -> Twist<R> {
    let lever = dampers.moment.perp();
    let linear = velocity.linear * dampers.total + lever * velocity.angular;
    Twist::new(linear, lever.dot(velocity.linear) + dampers.polar * velocity.angular)
}

/// The acceleration that an attraction gives a body, given the way from that to its center and the length of a substep.
#[inline(always)]
pub(crate) fn pull_of<R: Real>(attraction: Attraction, way: R::Vec, h: f32) -> R::Vec {
    let Attraction { acceleration, at_distance, falloff } = attraction;
    let distance = way.length().floored(TINY);
    let ratio = if falloff < 0.0 { distance * (1.0 / at_distance) } else { distance.constant(at_distance) / distance };
    // A power from products and square roots alone has the same bits everywhere.
    let (mut root, mut size) = (ratio.capped(1e6), distance.constant(acceleration));
    for _ in 0..falloff.abs() as u32 {
        size = size * root;
    }
    let mut digits = ((falloff.abs() * (1 << FALLOFF_DIGITS) as f32) as u32) << (u32::BITS - FALLOFF_DIGITS);
    while digits != 0 {
        root = root.sqrt();
        size = if digits >> (u32::BITS - 1) == 1 { size * root } else { size };
        digits <<= 1;
    }
    let steepest = STEEPEST_PULL / (h * h);
    let steepness = (size / distance * (1.0 / steepest)).within(distance.constant(1e6));
    way * (steepness / (steepness * steepness + 1.0).sqrt() * steepest)
}

impl TermBlock {
    /// Its bodies' velocities as the substep begins. The first substep has accelerated those of the seats already.
    #[inline(always)]
    pub fn velocities<S: Simd>(&self, simd: S, moment: &Moment<'_>, seats: &Seated<'_>) -> SolverVelocity<Wide<S>> {
        match moment.elapsed == 0.0 {
            true => moment.context.tables.velocities.gather(simd, &self.bodies).with_turned(splat(simd, 0.0)),
            false => gather(simd, seats.velocities, &self.seats),
        }
    }

    /// The acceleration that replaces the world's gravity in its area, if any does.
    #[inline(always)]
    pub fn gravity(&self, moment: &Moment<'_>) -> Option<Vec2> {
        let medium = &moment.surround.media[self.medium];
        medium.gravity.map(|gravity| medium.turn_after(moment.elapsed).rotate(medium.pose.rotation).rotate(gravity))
    }

    /// What each lane has in its medium, in its body's frame.
    #[inline(always)]
    fn wetted<S: Simd>(&self, simd: S, meeting: &Meeting<Wide<S>>, edges: &[EdgeBlock]) -> Wetted<Wide<S>> {
        let (mut wetted, origin, radius) =
            (Wetted::nothing(splat(simd, 0.0)), self.origin.load(simd), self.radius.load(simd));
        if self.is_inside {
            let (total, moment, polar) = &self.whole;
            wetted.area = Spread { total: total.load(simd), moment: moment.load(simd), polar: polar.load(simd) };
            if edges.is_empty() {
                wetted.flux = Spread::at(origin, meeting.through.at(origin).length() * radius * 2.0);
            }
            for [from, to] in edges {
                wetted.add_flux(from.load(simd), to.load(simd), meeting.through);
            }
            return wetted;
        }
        let normal = self.normal.load(simd);
        let turned = meeting.turn.rotate(normal);
        let depth = self.depth.load(simd) + (normal - turned).dot(meeting.arm) - turned.dot(meeting.shift);
        // Any line beyond the body gives the same, and a near one rounds least.
        let (depth, up) = (depth.within(self.reach.load(simd) * 1.01), meeting.rotation.unrotate(turned));
        if edges.is_empty() {
            return Wetted::of_disc(radius, up, depth - up.dot(origin), meeting.through.at(origin)).moved(origin);
        }
        let anchor = up * depth;
        let velocity = Twist::new(meeting.through.at(anchor), meeting.through.angular);
        for [from, to] in edges {
            wetted.add_edge(Edge { from: from.load(simd) - anchor, to: to.load(simd) - anchor }, up, velocity);
        }
        wetted.moved(anchor)
    }

    /// What each of its terms does, given its body's velocity.
    #[inline(always)]
    pub fn loads<S: Simd>(
        &self,
        simd: S,
        moment: &Moment<'_>,
        seats: &Seated<'_>,
        velocity: SolverVelocity<Wide<S>>,
    ) -> Loads<Wide<S>> {
        let (medium, shift) = (&moment.surround.media[self.medium], gather(simd, seats.shifts, &self.seats).position);
        let start = Pose { position: self.position.load(simd), rotation: self.rotation.load(simd) };
        let meeting =
            Meeting::<Wide<S>>::new(medium, start, shift, (velocity.plain(), velocity.turned()), moment.elapsed);
        let wetted = self.wetted(simd, &meeting, &moment.edges[self.edges.clone()]);
        let inverse_masses = [self.inverse_masses[0].load(simd), self.inverse_masses[1].load(simd)];
        meeting.loads(medium, wetted, self.share.load(simd), inverse_masses, moment.context.h)
    }

    /// The same for the term of one lane, which is at a corner of its area.
    fn loads_at_corner(
        &self,
        lane: usize,
        term: &Term,
        moment: &Moment<'_>,
        seats: &Seated<'_>,
        clipper: &mut Clipper,
    ) -> [Quartet; 4] {
        let &Moment { context, surround, elapsed, .. } = moment;
        let (body, seat, medium) = (self.bodies.get(lane), self.seats.get(lane) as usize, &surround.media[self.medium]);
        let velocity =
            if elapsed == 0.0 { context.tables.velocities.get(body) } else { seats.velocities[seat].plain() };
        let (start, motion) = (context.tables.poses.get(body), (velocity, seats.velocities[seat].turned()));
        let meeting = Meeting::<f32>::new(medium, start, seats.shifts[seat].position, motion, elapsed);
        let mut wetted = Wetted::nothing(0.0);
        if let (&Figure::Edges(origin, ref edges), Shore::Parts(parts)) = (&term.figure, &term.shore) {
            let span = |range: &Range<u32>| range.start as usize..range.end as usize;
            let own = Pose { position: meeting.arm + meeting.shift, rotation: meeting.rotation }.at(origin);
            let place = own.relative(Pose { position: Vec2::ZERO, rotation: meeting.facing });
            let velocity = Twist::new(meeting.through.at(origin), meeting.through.angular);
            for faces in &surround.parts[span(parts)] {
                clipper.add(&mut wetted, &surround.edges[span(edges)], &surround.faces[span(faces)], place, velocity);
            }
            wetted = wetted.moved(origin);
        }
        let inverse_masses = [self.inverse_masses[0][lane], self.inverse_masses[1][lane]];
        let Loads { displaced, dampers, drive, pull } =
            meeting.loads(medium, wetted, term.share, inverse_masses, context.h);
        [displaced, dampers, drive, pull]
    }

    /// Adds what each of its terms does to the sums of its bather, whose lane is in `lanes`.
    #[inline(never)]
    pub fn add_to(
        &self,
        sums: &mut Sums,
        moment: &Moment<'_>,
        (terms, lanes): (&[Term], &[u32]),
        seats: &Seated<'_>,
        clipper: &mut Clipper,
    ) {
        let (mut out, is_wide) =
            ([[Quartet::ZERO; LANES]; 4], !matches!(terms[self.terms[0] as usize].shore, Shore::Parts(_)));
        if is_wide {
            dispatch!(moment.context.settings.level, simd => {
                let loads = self.loads(simd, moment, seats, self.velocities(simd, moment, seats));
                store_records(simd, &mut out[0], loads.displaced);
                store_records(simd, &mut out[1], loads.dampers);
                store_records(simd, &mut out[2], loads.drive);
                store_records(simd, &mut out[3], loads.pull);
            });
        }
        let gravity = self.gravity(moment);
        for (lane, term) in self.terms().iter().map(|&term| &terms[term as usize]).enumerate() {
            let loads = match is_wide {
                true => [out[0][lane], out[1][lane], out[2][lane], out[3][lane]],
                false => self.loads_at_corner(lane, term, moment, seats, clipper),
            };
            sums.add(lanes[term.bather as usize] as usize, loads, gravity);
        }
    }
}
