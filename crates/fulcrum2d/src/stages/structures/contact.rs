//! Reading the contacts of a body, as the last solve left them.

use glam::Vec2;

use super::{Marks, Search, Survey};
use crate::base::each::Each;
use crate::graph::{ContactBlock, Links, Solved, is_anchored};
use crate::model::Model;
use crate::solver::Context;

/// A contact that is being solved, as one of its bodies sees it.
#[derive(Clone, Copy)]
pub(super) struct ContactView<'a> {
    survey: &'a Survey<'a>,
    pub bodies: [u32; 2],
    /// The side that the body is on.
    pub side: usize,
    pub pair: u32,
    pub block: &'a ContactBlock,
    pub set: u16,
    pub lane: usize,
}

impl ContactView<'_> {
    pub(super) fn own(&self) -> u32 {
        self.bodies[self.side]
    }

    pub(super) fn other(&self) -> u32 {
        self.bodies[1 - self.side]
    }

    pub(super) fn is_anchored(&self) -> bool {
        is_anchored(self.set.into())
    }

    #[inline]
    pub(super) fn force(&self) -> f32 {
        self.block.forces.normal[0][self.lane] + self.block.forces.normal[1][self.lane]
    }

    /// From the body toward the other.
    #[inline]
    pub(super) fn normal(&self) -> Vec2 {
        let manifold = &self.block.manifold;
        let reference = usize::from(manifold.flipped[self.lane] > 0.5);
        let local = Vec2::new(manifold.normal.x[self.lane], manifold.normal.y[self.lane]);
        self.survey.model.bodies.poses[self.bodies[reference]].rotation.rotate(local)
            * if reference == self.side { 1.0 } else { -1.0 }
    }

    /// How far the passes would let it give under its force.
    pub(super) fn deflection(&self) -> f32 {
        let inverse_masses = self.bodies.each(|body| self.survey.model.inverse_mass(body));
        let h = substep_of(self.survey.model, self.survey.graph.links(), self.bodies[1]);
        Context::contact_deflection(self.force() * (inverse_masses[0] + inverse_masses[1]), h)
    }

    /// The body's velocity relative to the other's, at the center of the smaller.
    #[inline]
    pub(super) fn velocity(&self) -> Vec2 {
        let bodies = &self.survey.model.bodies;
        let ([a, b], [from, to]) =
            (self.bodies.each(|it| bodies.velocities[it]), self.bodies.each(|it| bodies.poses[it].position));
        (a.at(to - from) - b.linear) * if self.side == 0 { 1.0 } else { -1.0 }
    }
}

impl Survey<'_> {
    /// A pair's contact as one of its sides sees it, if it is being solved.
    #[inline(always)]
    pub(super) fn contact(&self, (pair, side): (u32, usize)) -> Option<ContactView<'_>> {
        let Solved { block, set, lane } = self.graph.solved(pair)?;
        Some(ContactView {
            survey: self,
            bodies: self.graph.links().pairs()[pair].bodies,
            side,
            pair,
            block,
            set,
            lane,
        })
    }

    /// The contacts of an awake body.
    #[inline]
    pub(super) fn contacts_of(&self, body: u32) -> impl Iterator<Item = ContactView<'_>> {
        self.graph.links().contacts_of(body).filter_map(|(pair, side, _)| self.contact((pair, side)))
    }

    /// Lists the contacts between the bodies of the walk and others.
    pub(super) fn list_outside(&self, search: &mut Search) {
        let links = self.graph.links();
        search.outside.clear();
        for i in 0..search.found.len() {
            for (index, side, other) in links.contacts_of(search.found[i]) {
                if !search.has(other, Marks::FOUND) {
                    search.outside.push((index, side, other));
                }
            }
        }
    }
}

/// The length of a substep for an awake body.
pub(super) fn substep_of(model: &Model, links: &Links, body: u32) -> f32 {
    model.dt / links.substeps_of(model, body) as f32
}
