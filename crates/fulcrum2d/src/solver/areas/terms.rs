//! What one area does to one collider in one substep.

use std::ops::Range;

use glam::Vec2;

use super::response::{Loads, Quartet, Sums};
use super::{Figure, Medium, Seated, Shore, Surround, Term};
use crate::base::math::{Pose, TINY};
use crate::base::twist::Twist;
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
    pub fn class(&self) -> u32 {
        match (&self.figure, &self.shore) {
            (_, Shore::Parts(_)) => 31,
            (Figure::Disc(..), _) => 0,
            (Figure::Edges(_, edges), _) => 1 + (edges.len().max(4) - 1).ilog2(),
        }
    }
}

/// Up to eight terms of one medium and one class. Its empty lanes repeat the first.
#[derive(Clone, Default)]
pub(super) struct TermBlock {
    terms: Range<usize>,
    bodies: Offsets,
    seats: Offsets,
    /// Of the figure, from the body's center.
    origin: <Vec2 as Field>::Block,
    radius: Column<f32>,
    /// Each lane's edges, and the most that any has.
    first: Column<u32>,
    count: Column<u32>,
    most: u32,
    normal: <Vec2 as Field>::Block,
    depth: Column<f32>,
    share: Column<f32>,
}

pub(super) fn pack(context: &Context<'_>, terms: &[Term], blocks: &mut Vec<TermBlock>) {
    blocks.clear();
    let mut start = 0;
    for own in
        terms.chunk_by(|a, b| (a.medium, a.class()) == (b.medium, b.class())).flat_map(|alike| alike.chunks(LANES))
    {
        let (mut block, mut bodies, mut seats) = (TermBlock::default(), Column::default(), Column::default());
        for lane in 0..LANES {
            let term = own.get(lane).unwrap_or(&own[0]);
            (bodies[lane], seats[lane], block.share[lane]) = (term.body, context.links.seats()[term.body], term.share);
            if let Shore::Line(normal, depth) = term.shore {
                block.normal.set(lane, normal);
                block.depth[lane] = depth;
            }
            let (Figure::Disc(origin, _) | Figure::Edges(origin, _)) = term.figure;
            block.origin.set(lane, origin);
            match &term.figure {
                Figure::Disc(_, radius) => block.radius[lane] = *radius,
                Figure::Edges(_, edges) => (block.first[lane], block.count[lane]) = (edges.start, edges.len() as u32),
            }
            block.most = block.most.max(block.count[lane]);
        }
        (block.terms, block.bodies, block.seats) =
            (start..start + own.len(), Offsets::of(&bodies), Offsets::of(&seats));
        start += own.len();
        blocks.push(block);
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

#[inline(always)]
fn spread<R: Real>(like: R, vector: Vec2) -> R::Vec {
    R::Vec::new(like.constant(vector.x), like.constant(vector.y))
}

impl<R: Real> Meeting<R> {
    #[inline(always)]
    fn new(medium: &Medium, start: Pose<R>, shift: R::Vec, (velocity, turned): (Twist<R>, R), elapsed: f32) -> Self {
        let turn = sin_cos::<f32>(medium.velocity.angular * elapsed);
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
        dampers.total = dampers.total + share * inverse_masses[0].inverse() * medium.damping.x;
        dampers.polar = dampers.polar + share * inverse_masses[1].inverse() * medium.damping.y;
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

#[inline(always)]
fn sum_block<S: Simd>(
    simd: S,
    (context, surround): (&Context<'_>, &Surround),
    (block, medium): (&TermBlock, &Medium),
    seats: &Seated<'_>,
    elapsed: f32,
    out: &mut [[Quartet; LANES]; 4],
) {
    let (velocity, tables) = (gather(simd, seats.velocities, &block.seats), &context.tables);
    let (start, shift) = (tables.poses.gather(simd, &block.bodies), gather(simd, seats.shifts, &block.seats).position);
    let meeting = Meeting::<Wide<S>>::new(medium, start, shift, (velocity.plain(), velocity.turned()), elapsed);
    let (normal, origin) = (block.normal.load(simd), block.origin.load(simd));
    let turned = meeting.turn.rotate(normal);
    let depth = block.depth.load(simd) + (normal - turned).dot(meeting.arm) - turned.dot(meeting.shift);
    // Any line beyond the body gives the same, and a near one rounds least.
    let depth = depth.within(gather(simd, tables.extents, &block.bodies).reach * 1.01);
    let up = meeting.rotation.unrotate(turned);
    let wetted = if block.most == 0 {
        Wetted::of_disc(block.radius.load(simd), up, depth - up.dot(origin), meeting.through.at(origin)).moved(origin)
    } else {
        let (mut wetted, anchor) = (Wetted::nothing(splat(simd, 0.0)), up * depth);
        let (offset, velocity) = (origin - anchor, Twist::new(meeting.through.at(anchor), meeting.through.angular));
        for i in 0..block.most {
            let mut indices = Column::default();
            for lane in 0..LANES {
                indices[lane] = if i < block.count[lane] { block.first[lane] + i } else { 0 };
            }
            let Edge { from, to } = gather(simd, &surround.edges, &indices);
            wetted.add_edge(Edge { from: from + offset, to: to + offset }, up, velocity);
        }
        wetted.moved(anchor)
    };
    let inertia = gather(simd, tables.inertias, &block.bodies);
    let inverse_masses = [inertia.inverse_mass, inertia.inverse_inertia];
    let loads = meeting.loads(medium, wetted, block.share.load(simd), inverse_masses, context.h);
    store_records(simd, &mut out[0], loads.displaced);
    store_records(simd, &mut out[1], loads.dampers);
    store_records(simd, &mut out[2], loads.drive);
    store_records(simd, &mut out[3], loads.pull);
}

/// The same for a term at a corner of its area.
fn sum_one(
    (context, surround): (&Context<'_>, &Surround),
    (term, medium): (&Term, &Medium),
    seats: &Seated<'_>,
    elapsed: f32,
    clipper: &mut Clipper,
) -> [Quartet; 4] {
    let (seat, mut wetted) = (context.links.seats()[term.body] as usize, Wetted::nothing(0.0));
    let (start, velocity) = (context.tables.poses.get(term.body), seats.velocities[seat]);
    let meeting =
        Meeting::<f32>::new(medium, start, seats.shifts[seat].position, (velocity.plain(), velocity.turned()), elapsed);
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
    let inverse_masses = context.tables.inertias[term.body as usize].inverse_masses().into();
    let Loads { displaced, dampers, drive, pull } =
        meeting.loads(medium, wetted, term.share, inverse_masses, context.h);
    [displaced, dampers, drive, pull]
}

#[inline(never)]
fn sum_lanes(
    known: (&Context<'_>, &Surround),
    block: (&TermBlock, &Medium),
    seats: &Seated<'_>,
    elapsed: f32,
    out: &mut [[Quartet; LANES]; 4],
) {
    dispatch!(known.0.settings.level, simd => sum_block(simd, known, block, seats, elapsed, out));
}

/// Adds what each term does to the sums of its body.
pub(super) fn sum(
    context: &Context<'_>,
    surround: &Surround,
    (terms, blocks): (&[Term], &[TermBlock]),
    seats: &Seated<'_>,
    elapsed: f32,
    (sums, clipper): (&mut Sums, &mut Clipper),
) {
    let mut lanes = [[Quartet::ZERO; LANES]; 4];
    for block in blocks {
        let own = &terms[block.terms.clone()];
        let (medium, is_wide) = (&surround.media[own[0].medium as usize], matches!(own[0].shore, Shore::Line(..)));
        if is_wide {
            sum_lanes((context, surround), (block, medium), seats, elapsed, &mut lanes);
        }
        let facing = || sin_cos::<f32>(medium.velocity.angular * elapsed).rotate(medium.pose.rotation);
        let gravity = medium.gravity.map(|gravity| facing().rotate(gravity));
        for (lane, term) in own.iter().enumerate() {
            let loads = match is_wide {
                true => [lanes[0][lane], lanes[1][lane], lanes[2][lane], lanes[3][lane]],
                false => sum_one((context, surround), (term, medium), seats, elapsed, clipper),
            };
            sums.add(block.seats.get(lane) as usize, loads, gravity);
        }
    }
}
