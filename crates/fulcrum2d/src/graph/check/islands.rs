//! Islands, and the seats of their bodies.

use super::Checker;
use crate::base::math::NONE;
use crate::base::saved::{Checked, ensure};
use crate::base::settings::checked_substeps;
use crate::base::thresholds::SPLIT_STEPS;
use crate::base::wide::LANES;
use crate::model::body::State;

impl Checker<'_> {
    pub(super) fn check_islands(&self) -> Checked {
        let (nodes, status, mut members) = (&self.graph.links.nodes.0, &self.model.bodies.status.0, 0);
        for index in self.graph.links.islands.indices() {
            let island = &self.graph.links.islands[index];
            let state = if island.batch == NONE { State::Asleep } else { State::Awake };
            // A list whose every link points back at the one before cannot loop.
            let (mut previous, mut body, mut len) = (NONE, island.first, 0);
            while body != NONE {
                let node = nodes.get(body as usize).ok_or("a body of an island does not exist")?;
                ensure(
                    (node.island, node.previous, status[body as usize].state) == (index, previous, state),
                    "an island's list is broken",
                )?;
                ensure(
                    !self.graph.links.editions.is_fixed(body),
                    "a body of an island would be left out of snapshots",
                )?;
                (previous, body, len) = (body, node.next, len + 1);
            }
            ensure(len > 0 && len == island.len, "an island has the wrong length")?;
            ensure(island.restless < SPLIT_STEPS, "an island's timer is out of range")?;
            ensure(checked_substeps(island.wish.max(1)).is_ok(), "an island asks for too many substeps")?;
            members += len as usize;
        }

        let counts = [
            (0..nodes.len() as u32).filter(|&body| self.model.bodies.is_dynamic(body)).count(),
            nodes.iter().filter(|node| node.island != NONE).count(),
        ];
        ensure(counts == [members; 2], "the bodies in islands are not the dynamic ones")
    }

    pub(super) fn check_seats(&self) -> Checked {
        let (bodies, mut seated) = (&self.model.bodies, 0);
        for (batch, index) in self.graph.batches.iter().zip(0..) {
            for (&body, seat) in batch.members.iter().zip(LANES as u32..) {
                let awake = bodies.status.0.get(body as usize).is_some_and(|node| node.state == State::Awake);
                ensure(
                    awake && (self.graph.links.batch_of(body), self.graph.links.seats[body]) == (index, seat),
                    "a body is in the wrong seat",
                )?;
                ensure(
                    batch.substeps == self.graph.links.substeps_of(self.model, body),
                    "a batch has the wrong substeps",
                )?;
            }
            seated += batch.members.len();
        }
        let counts = [
            bodies.status.0.iter().filter(|node| node.state == State::Awake).count(),
            self.graph.links.seats.0.iter().filter(|&&seat| seat != 0).count(),
        ];
        ensure(counts == [seated; 2], "the seated bodies are not the awake ones")
    }

    /// The batch of the one island that a constraint's dynamic bodies are in; [`NONE`] if it sleeps.
    pub(super) fn batch_of_link(&self, bodies: [u32; 2]) -> Checked<u32> {
        let first = self.dynamic_among(bodies).next().ok_or("a constraint has no dynamic body")?;
        let island = |body: u32| self.graph.links.nodes[body].island;
        ensure(
            self.dynamic_among(bodies).all(|body| island(body) == island(first)),
            "linked bodies are in two islands",
        )?;
        Ok(self.graph.links.batch_of(first))
    }
}
