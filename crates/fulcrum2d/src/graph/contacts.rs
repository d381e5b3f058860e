//! Contacts: beginning and ending them, and reading them.

use glam::Vec2;

use crate::base::each::Each;
use crate::base::wide::{Block, LANES};
use crate::geometry::manifold::Manifold;
use crate::graph::records::{ContactLane, Forces};
use crate::graph::{ContactBlock, Edit, Flags, Graph, Pair, Place, Surface};
use crate::model::Model;
use crate::model::party::meeting;

/// A place where two colliders touch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// Where it is, midway between the surfaces.
    pub point: Vec2,
    /// The distance between the surfaces; negative if they overlap.
    pub separation: f32,
    /// The force that presses them apart, in kg·units/s².
    pub normal_force: f32,
}

meeting! {
    /// A patch where two colliders touch. An outline or polyline may touch one collider in several.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Contact {
        /// The unit normal, from `a` toward `b`.
        pub normal: Vec2,
        /// The friction force on `b` along `normal.perp()`, in kg·units/s².
        pub tangent_force: f32,
        points: [ContactPoint; 2],
        count: usize,
    }
}

impl Contact {
    /// Its one or two points.
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..self.count]
    }
}

/// A contact that is in a batch.
#[derive(Clone, Copy)]
pub(crate) struct Solved<'a> {
    pub block: &'a ContactBlock,
    pub set: u16,
    /// Its index in its set, which the block's columns take as a lane.
    pub lane: usize,
}

impl Graph {
    /// A pair's contact, if it is being solved.
    #[inline(always)]
    pub fn solved(&self, pair: u32) -> Option<Solved<'_>> {
        let Place::Solving { batch, set, index } = self.links.pairs[pair].place else { return None };
        let block = &self.batches[batch as usize].set(set.into()).contacts.blocks[index as usize / LANES];
        Some(Solved { block, set, lane: index as usize })
    }

    /// The manifold of a contact that is being solved.
    pub fn manifold_of(&self, pair: u32) -> Option<Manifold> {
        self.solved(pair).map(|Solved { block, lane, .. }| block.manifold.get(lane))
    }

    /// Scales the forces that a contact which is being solved will be warm started with.
    pub fn scale_forces(&mut self, pair: u32, share: f32) {
        let Place::Solving { batch, set, index } = self.links.pairs[pair].place else { return };
        let forces = &mut self.batches[batch as usize].set_mut(set).contacts.block_mut(index).forces;
        let [first, second] = &mut forces.normal;
        [first, second, &mut forces.friction, &mut forces.rolling]
            .into_iter()
            .for_each(|column| column[index as usize] *= share);
    }

    #[inline]
    pub(super) fn contact_lane(&self, index: u32) -> Option<ContactLane> {
        match self.links.pairs[index].place {
            Place::Solving { batch, set, index } => {
                Some(self.batches[batch as usize].set(set.into()).contacts.get(index))
            }
            Place::Dormant(at) => Some(self.dormant[at as usize].1),
            _ => None,
        }
    }

    /// A pair's contact, if it is touching, with `side` as `a`.
    pub fn contact_of(&self, model: &Model, index: u32, side: usize) -> Option<Contact> {
        let pair = &self.links.pairs[index];
        let lane = self.contact_lane(index).filter(|_| pair.flags.contains(Flags::TOUCHING))?;
        let poses = pair.bodies.each(|body| model.bodies.poses[body]);
        let geometry = lane.manifold.at(poses);
        let (mut points, mut count) = ([ContactPoint::default(); 2], 0);
        let nearest = usize::from(geometry.gaps[1] < geometry.gaps[0]);
        for i in 0..if lane.manifold.paired > 0.0 { 2 } else { 1 } {
            let (separation, normal_force) = (geometry.gaps[i], lane.forces.normal[i]);
            if i == nearest || normal_force > 0.0 || separation < model.settings.slop {
                points[count] =
                    ContactPoint { point: poses[1].position + geometry.arms[1][i], separation, normal_force };
                count += 1;
            }
        }
        let parties = model.parties_of([pair.colliders[side], pair.colliders[1 - side]]);
        let normal = if side == 0 { geometry.normal } else { -geometry.normal };
        Some(Contact::between(parties, normal, lane.forces.friction, points, count))
    }
}

impl Edit<'_> {
    /// Makes a contact of a pair that was apart, or renews one. `gaps` are those of its points. Returns whether it is new.
    pub fn put_contact(&mut self, pair: u32, manifold: Manifold, gaps: [f32; 2], surface: Surface) -> bool {
        let Pair { place, bodies, .. } = self.graph.links.pairs[pair];
        match place {
            Place::Solving { batch, set, index } => {
                let block = self.graph.batches[batch as usize].set_mut(set).contacts.block_mut(index);
                block.renew(index as usize, manifold, gaps);
                block.surface.set(index as usize, surface);
                false
            }
            Place::Apart(at) => {
                let watch = self.graph.apart.get(at);
                self.add_link(bodies);
                self.idle_pair(pair);
                self.graph.links.list_contact(pair, true);
                self.place_contact(watch, ContactLane { manifold, surface, forces: Forces::default() });
                true
            }
            _ => unreachable!("only pairs that are solved or apart are collided"),
        }
    }

    /// Moves a pair that is being solved among those that are apart.
    pub fn separate(&mut self, pair: u32) {
        if self.graph.links.pairs[pair].is_contact() {
            let (watch, _) = self.lift_contact(pair);
            self.contact_ceased(pair);
            self.graph.links.pairs[pair].place = Place::Apart(self.graph.apart.push(watch));
        }
    }
}
