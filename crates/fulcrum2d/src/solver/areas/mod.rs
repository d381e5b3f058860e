//! What areas do to the bodies in them, which is worked out afresh in every substep.
//!
//! A force that depends on position adds energy unless it is found where the body is when it acts. So each substep clips each
//! collider against the areas that it is in ([`terms`]), sums the results by body, and turns those into the change of velocity
//! that stands beside gravity's ([`response`]). The passes and the direct solve then see nothing but another gravity.
//!
//! Nearly every body has just one term. So its last term is its *lead*, in whose lane its response is worked out at once, and only
//! the others are summed through memory.

mod response;
mod terms;

use std::ops::Range;

use glam::Vec2;
use response::{Response, Sums};
pub(crate) use terms::pull_of;
use terms::{EdgeBlock, TermBlock};

use super::Context;
use super::bodies::BodyRows;
use crate::base::math::{NONE, Pose};
use crate::base::sort::{indices_of, key_of};
use crate::base::twist::{SolverVelocity, Twist};
use crate::base::wide::{Block, LANES, dispatch};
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
    /// There is none: all of the collider is inside.
    Far,
    /// One outward normal in the world, and how far the body's center is behind that line.
    Line(Vec2, f32),
    /// Some of [`Surround::parts`].
    Parts(Range<u32>),
}

/// A collider in a medium.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    /// Its body's place among the bathers.
    pub bather: u32,
    pub medium: u32,
    pub figure: Figure,
    pub shore: Shore,
    /// One over the area of all of its body's solids.
    pub share: f32,
}

/// A tire on a floor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tread {
    pub bather: u32,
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
    /// The first does nothing, and then the smaller areas come first.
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
    pub terms: Vec<Term>,
    /// Those of one body are together.
    pub treads: Vec<Tread>,
    /// By bather, its lead, whether it has other terms, and its lane among all the responses.
    leads: Vec<(u32, bool)>,
    lanes: Vec<u32>,
    /// The terms in the order of the blocks.
    order: Vec<u64>,
    /// The leads come last, and each block of them has a response.
    blocks: Vec<TermBlock>,
    edges: Vec<EdgeBlock>,
    responses: Vec<Response>,
    sums: Sums,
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

    /// Finds each bather's lead, and sorts the terms. A body whose last term cannot go in a lane, or that has none, is led by
    /// one that does nothing.
    fn sort_terms(&mut self) {
        let Self { bathers, terms, leads, order, .. } = self;
        leads.clear();
        leads.resize(bathers.len(), (NONE, false));
        for (term, index) in terms.iter().zip(0..) {
            let (lead, has_more) = &mut leads[term.bather as usize];
            *has_more = *lead != NONE;
            *lead = if *has_more && terms[*lead as usize].medium > term.medium { *lead } else { index };
        }
        for (lead, bather) in leads.iter_mut().zip(0..) {
            if terms.get(lead.0 as usize).is_none_or(|term| matches!(term.shore, Shore::Parts(_))) {
                *lead = (terms.len() as u32, lead.0 != NONE);
                terms.push(Term {
                    bather,
                    medium: 0,
                    figure: Figure::Disc(Vec2::ZERO, 0.0),
                    shore: Shore::Far,
                    share: 0.0,
                });
            }
        }
        order.clear();
        order.extend(terms.iter().zip(0..).map(|(term, index)| {
            let (lead, has_more) = leads[term.bather as usize];
            key_of([u32::from(lead == index) << 31 | term.medium << 7 | term.class() << 1 | u32::from(has_more), index])
        }));
        order.sort_unstable();
    }

    /// Sets it up for a step, once the bodies are loaded.
    pub(super) fn prepare(&mut self, context: &Context<'_>, surround: &Surround, rows: &mut [BodyRows]) {
        self.sort_terms();
        let Self { bathers, terms, lanes, order, blocks, edges, responses, sums, .. } = self;
        blocks.clear();
        edges.clear();
        responses.clear();
        lanes.resize(bathers.len(), 0);
        let alike = order.chunk_by(|&a, &b| indices_of(a)[0] == indices_of(b)[0]);
        for keys in alike.flat_map(|keys| keys.chunks(LANES)) {
            let (rank, own) = (indices_of(keys[0])[0], keys.iter().map(|&key| indices_of(key)[1]));
            blocks.push(TermBlock::default());
            let Some(block) = blocks.last_mut() else { continue };
            block.fill(context, surround, (own, terms, bathers), edges);
            if rank >> 31 == 1 {
                let members = block.terms().iter().map(|&term| terms[term as usize].bather as usize);
                members.clone().zip((responses.len() * LANES) as u32..).for_each(|(bather, lane)| lanes[bather] = lane);
                responses.push(Response::default());
                let Some(response) = responses.last_mut() else { continue };
                response.fill(context, block, members.map(|bather| &bathers[bather]), rows, rank & 1 == 1);
            }
        }
        sums.grow(responses.len());
    }

    /// Sets what the substep that begins `elapsed` seconds into the step adds to the velocities. The first substep's have been
    /// accelerated already, and are corrected. `lifts` gets what that one adds to the gravity of each seat.
    #[inline(never)]
    pub(super) fn act(
        &mut self,
        context: &Context<'_>,
        surround: &Surround,
        mut seats: Seated<'_>,
        (elapsed, lifts): (f32, &mut Vec<Twist>),
    ) {
        let Self { terms, treads, lanes, blocks, edges, responses, sums, clipper, .. } = self;
        let (others, leads) = blocks.split_at(blocks.len() - responses.len());
        let moment = terms::Moment { context, surround, edges, elapsed };
        lifts.resize(seats.rows.len() * LANES, Twist::ZERO);
        for block in others {
            block.add_to(sums, &moment, (terms, lanes), &seats, clipper);
        }
        dispatch!(context.settings.level, simd => {
            for (index, (block, response)) in leads.iter().zip(responses.iter_mut()).enumerate() {
                response.find(simd, &moment, block, &seats, (&mut *sums, index), lifts);
            }
        });
        for own in treads.chunk_by(|a, b| a.bather == b.bather) {
            let lane = lanes[own[0].bather as usize] as usize;
            responses[lane / LANES].roll(context, &leads[lane / LANES], lane % LANES, own, &seats);
        }
        dispatch!(context.settings.level, simd => for (block, response) in leads.iter().zip(responses.iter_mut()) {
            response.apply(simd, block, &mut seats, elapsed == 0.0);
        });
    }

    /// Notes what the step has left of each bather.
    pub(super) fn finish(&mut self, context: &Context<'_>, velocities: &[SolverVelocity]) {
        for (bather, &lane) in self.bathers.iter_mut().zip(&self.lanes) {
            let (seat, lane) = (context.links.seats()[bather.body] as usize, lane as usize);
            let response = &self.responses[lane / LANES];
            bather.reaction = velocities[seat].minus(response.free.get(lane)).scaled(context.rate);
            bather.submerged = response.submerged[lane];
        }
    }
}
