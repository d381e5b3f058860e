//! What areas do to the bodies in them, which is worked out afresh in every substep.
//!
//! A force that depends on position adds energy unless it is found where the body is when it acts. So each substep clips each
//! collider against the areas that it is in ([`terms`]), sums the results by body, and turns those into the change of velocity
//! that stands beside gravity's ([`response`]). The passes and the direct solve then see nothing but another gravity.

mod response;
mod terms;

use std::ops::Range;

use glam::Vec2;
use response::{Response, Sums};
use terms::TermBlock;
pub(crate) use terms::pull_of;

use super::Context;
use super::bodies::BodyRows;
use crate::base::math::Pose;
use crate::base::twist::{SolverVelocity, Twist};
use crate::base::wide::{Block, LANES};
use crate::geometry::shape::Corner;
use crate::geometry::wetted::{Clipper, Edge};
use crate::model::collider::Attraction;

/// One fluid of an area, as it is at the start of the step. The first of an area's also has its fields.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Medium {
    /// Of the center of the area's body.
    pub pose: Pose,
    pub velocity: Twist,
    /// Relative to that body, in its frame.
    pub flow: Vec2,
    /// What the wetted area is multiplied by for the mass that it displaces, in kg/units², and for the weight of its
    /// dampers, in kg/units²/s; and the same for the flux, in kg/units².
    pub density: f32,
    pub viscous: f32,
    pub form: f32,
    /// Linear and angular, in 1/s.
    pub damping: Vec2,
    /// Both in the body's frame, the second from its center.
    pub gravity: Option<Vec2>,
    pub attraction: Option<(Vec2, Attraction)>,
}

/// What is clipped of a collider.
#[derive(Clone, Debug)]
pub(crate) enum Figure {
    /// Its center, from its body's, and its radius.
    Disc(Vec2, f32),
    /// Some of [`Surround::edges`], and the origin that those are measured from, as seen from the center.
    Edges(Vec2, Range<u32>),
}

/// The boundary of an area, near a collider.
#[derive(Clone, Debug)]
pub(crate) enum Shore {
    /// One outward normal in the world, and how far the body's center is behind that line. That is vast if there is none.
    Line(Vec2, f32),
    /// Some of [`Surround::parts`].
    Parts(Range<u32>),
}

/// A collider in a medium.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub body: u32,
    pub medium: u32,
    pub figure: Figure,
    pub shore: Shore,
    /// One over the area of all of its body's solids.
    pub share: f32,
}

/// A tire on a floor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tread {
    pub body: u32,
    /// Where it is, from the body's center, and the unit direction that it rolls in. Both are in the body's frame.
    pub arm: Vec2,
    pub forward: Vec2,
    /// The greatest forces along that and across it.
    pub limits: [f32; 2],
    /// Of the floor under it.
    pub velocity: Vec2,
}

/// A body that some area acts on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bather {
    pub body: u32,
    /// The acceleration that its constraints gave it in its last substep. The solver brings this up to date.
    pub reaction: Twist,
    /// The greatest acceleration that friction with a floor gives it, and the floor's velocity at its center.
    pub grip: f32,
    pub floor: Twist,
    /// Of the densest water that it is in.
    pub density: f32,
    /// The share of it that was in water in the last substep, which the solver fills in.
    pub submerged: f32,
}

/// What all batches read of the areas.
#[derive(Default)]
pub(crate) struct Surround {
    /// The smaller areas come first.
    pub media: Vec<Medium>,
    /// The first is [nothing](Edge::NOTHING).
    pub edges: Vec<Edge>,
    /// Faces of areas, from the centers of their bodies, and those that each convex part has.
    pub faces: Vec<Corner>,
    pub parts: Vec<Range<u32>>,
}

/// The same for one batch, with its working arrays.
#[derive(Default)]
pub(crate) struct Bath {
    pub bathers: Vec<Bather>,
    /// By medium, and those of one medium by [class](Term::class).
    pub terms: Vec<Term>,
    /// Those of one body are together.
    pub treads: Vec<Tread>,
    blocks: Vec<TermBlock>,
    sums: Sums,
    /// One for each block of seats that has a bather, and where that is among them.
    responses: Vec<Response>,
    places: Vec<u32>,
    clipper: Clipper,
}

/// The seats of a batch, as areas read and change them.
pub(super) struct Seated<'a> {
    pub rows: &'a mut [BodyRows],
    pub velocities: &'a mut [SolverVelocity],
    pub shifts: &'a [Pose],
}

impl Bath {
    pub fn clear(&mut self) {
        self.bathers.clear();
        self.terms.clear();
        self.treads.clear();
    }

    /// Sets it up for a step, once the bodies are loaded.
    pub(super) fn prepare(&mut self, context: &Context<'_>, rows: &mut [BodyRows]) {
        self.sums.grow(rows.len());

        self.responses.clear();
        self.places.clear();
        self.places.resize(rows.len(), u32::MAX);
        for bather in &self.bathers {
            let seat = context.links.seats()[bather.body] as usize;
            let (place, rows) = (&mut self.places[seat / LANES], &mut rows[seat / LANES]);
            if *place == u32::MAX {
                *place = self.responses.len() as u32;
                self.responses.push(Response::new(seat / LANES, rows));
            }
            rows.in_area |= 1 << (seat % LANES);
            self.responses[*place as usize].add(seat, bather, context.h);
        }
        terms::pack(context, &self.terms, &mut self.blocks);
    }

    /// Sets what the substep that begins `elapsed` seconds into the step adds to the velocities. The first substep's have been
    /// accelerated already, and are corrected. `lifts` gets what they add to the gravity of each seat.
    pub(super) fn act(
        &mut self,
        context: &Context<'_>,
        surround: &Surround,
        mut seats: Seated<'_>,
        (elapsed, lifts): (f32, &mut Vec<Twist>),
    ) {
        let Self { terms, treads, blocks, sums, responses, places, clipper, .. } = self;
        lifts.resize(seats.rows.len() * LANES, Twist::ZERO);
        terms::sum(context, surround, (terms, blocks), &seats, elapsed, (sums, clipper));
        response::find(context, responses, &seats, (sums, lifts), elapsed == 0.0);
        for own in treads.chunk_by(|a, b| a.body == b.body) {
            let seat = context.links.seats()[own[0].body] as usize;
            responses[places[seat / LANES] as usize].roll(context, seat, own, &seats);
        }
        response::apply(context, responses, &mut seats, elapsed == 0.0);
    }

    /// Notes what the step has left of each bather.
    pub(super) fn finish(&mut self, context: &Context<'_>, velocities: &[SolverVelocity]) {
        for bather in &mut self.bathers {
            let seat = context.links.seats()[bather.body] as usize;
            let response = &self.responses[self.places[seat / LANES] as usize];
            bather.reaction = velocities[seat].minus(response.free.get(seat)).scaled(context.rate);
            bather.submerged = response.submerged[seat];
        }
    }
}
