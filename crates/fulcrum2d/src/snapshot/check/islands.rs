//! Islands, and the seats of their bodies.

use super::{Checked, ensure};
use crate::World;
use crate::body::State;
use crate::island::SPLIT_PATIENCE;
use crate::math::NONE;
use crate::wide::LANES;
use crate::world::checked_substeps;

impl World {
    pub(super) fn check_islands(&self) -> Checked {
        let (nodes, mut members) = (&self.bodies.nodes.0, 0);
        for index in self.islands.list.indices() {
            let island = &self.islands.list[index];
            let state = if island.batch == NONE { State::Asleep } else { State::Awake };
            // A list whose every link points back at the one before cannot loop.
            let (mut previous, mut body, mut len) = (NONE, island.first, 0);
            while body != NONE {
                let node = nodes.get(body as usize).ok_or("a body of an island does not exist")?;
                ensure(
                    (node.island, node.previous, node.state) == (index, previous, state),
                    "an island's list is broken",
                )?;
                (previous, body, len) = (body, node.next, len + 1);
            }
            ensure(len > 0 && len == island.len, "an island has the wrong length")?;
            ensure(island.restless < SPLIT_PATIENCE, "an island's timer is out of range")?;
            ensure(checked_substeps(island.wish.max(1)).is_ok(), "an island asks for too many substeps")?;
            members += len as usize;
        }
        let claimed = self.structures.claims.iter().flat_map(|claim| [&claim.body, &claim.other]);
        let exists = |&body: &u32| (body as usize) < nodes.len();
        ensure(claimed.chain(&self.structures.members).all(exists), "a body of a structure does not exist")?;
        let counts = [
            nodes.iter().filter(|node| node.is_dynamic()).count(),
            nodes.iter().filter(|node| node.island != NONE).count(),
        ];
        ensure(counts == [members; 2], "the bodies in islands are not the dynamic ones")
    }

    pub(super) fn check_seats(&self) -> Checked {
        let (bodies, mut seated) = (&self.bodies, 0);
        for (batch, index) in self.islands.batches.iter().zip(0..) {
            for (&body, seat) in batch.members.iter().zip(LANES as u32..) {
                let awake = bodies.nodes.0.get(body as usize).is_some_and(|node| node.state == State::Awake);
                ensure(
                    awake && (self.batch_of(body), bodies.seats[body]) == (index, seat),
                    "a body is in the wrong seat",
                )?;
                ensure(batch.substeps == self.substeps_of(body), "a batch has the wrong substeps")?;
            }
            seated += batch.members.len();
        }
        let counts = [
            bodies.nodes.0.iter().filter(|node| node.state == State::Awake).count(),
            bodies.seats.0.iter().filter(|&&seat| seat != 0).count(),
        ];
        ensure(counts == [seated; 2], "the seated bodies are not the awake ones")
    }

    /// The batch of the one island that a constraint's dynamic bodies are in; [`NONE`] if it sleeps.
    pub(super) fn batch_of_link(&self, bodies: [u32; 2]) -> Checked<u32> {
        let first = self.dynamic_among(bodies).next().ok_or("a constraint has no dynamic body")?;
        let island = |body: u32| self.bodies.nodes[body].island;
        ensure(
            self.dynamic_among(bodies).all(|body| island(body) == island(first)),
            "linked bodies are in two islands",
        )?;
        Ok(self.batch_of(first))
    }
}
