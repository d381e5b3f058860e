//! Moving a pair's record from [place](Place) to place.

use crate::base::math::{NONE, Pose};
use crate::base::wide::{Block, LANES, prefetch};
use crate::graph::pairs::Sensing;
use crate::graph::records::ContactLane;
use crate::graph::{Edit, Graph, Place, Watch, WatchBlock, surface_of};
use crate::model::Model;

impl Graph {
    /// Starts to fetch what a change to a pair will touch, once the pair itself has come. `parting` says that it will be
    /// destroyed, and otherwise it is to begin or cease to be a contact.
    #[inline]
    pub fn prefetch_around(&self, model: &Model, index: u32, parting: bool) {
        let (links, pair) = (&self.links, &self.links.pairs[index]);
        for side in 0..2 {
            if parting {
                prefetch(&links.first_edges[pair.colliders[side]]);
                for edge in [pair.previous[side], pair.next[side]] {
                    prefetch(&links.pairs[if edge == NONE { index } else { edge / 2 }]);
                }
            } else {
                prefetch(&links.nodes[pair.bodies[side]]);
                links.contacts.prefetch(pair.bodies[side], 2 * index + side as u32);
                prefetch(&model.colliders[pair.colliders[side]]);
                prefetch(&model.bodies.inertias[pair.bodies[side]]);
                prefetch(&model.bodies.extents[pair.bodies[side]]);
            }
        }

        match pair.place {
            Place::Apart(at) => prefetch(&self.apart.blocks[at as usize / LANES]),
            Place::Solving { batch, set, index } => {
                let set = self.batches[batch as usize].set(set.into());
                prefetch(&set.watches.blocks[index as usize / LANES]);
                prefetch(&set.contacts.blocks[index as usize / LANES]);
            }
            _ => {}
        }
    }

    /// The families that have a body which is moving.
    pub fn watched_families(&self) -> &[WatchBlock] {
        &self.watched_families.blocks
    }

    /// The sensor pairs that have such a body, or have changed.
    pub fn sensing(&self) -> &[Sensing] {
        &self.sensing
    }

    pub fn set_sensor_slack(&mut self, at: usize, slack: f32) {
        self.sensing[at].slack = slack;
    }
}

impl Edit<'_> {
    /// Puts an idle pair where the next step will look at it.
    pub(super) fn activate_pair(&mut self, index: u32) {
        let graph = &mut *self.graph;
        let pair = &mut graph.links.pairs[index];
        let watch = Watch {
            bodies: pair.bodies,
            pose: Pose::IDENTITY,
            reach: 0.0,
            slack: -1.0,
            pair: index,
            colliders: pair.colliders,
        };
        pair.place = match pair.place {
            Place::Idle if pair.is_sensor() => {
                graph.sensing.push(Sensing { pair: index, slack: -1.0 });
                Place::Sensing(graph.sensing.len() as u32 - 1)
            }
            Place::Idle if pair.family != NONE => Place::Family(graph.watched_families.push(watch)),
            Place::Idle => Place::Apart(graph.apart.push(watch)),
            place => place,
        };
    }

    pub fn activate_pairs_of(&mut self, body: u32) {
        self.for_each_edge(body, |edit, pair, _| edit.activate_pair(pair));
    }

    /// Takes a pair from wherever it is, and forgets what was kept there.
    pub fn idle_pair(&mut self, index: u32) {
        let graph = &mut *self.graph;
        let place = graph.links.pairs[index].place;
        let moved = match place {
            Place::Idle => None,
            Place::Apart(at) => graph.apart.swap_remove(at).map(|watch| watch.pair),
            Place::Family(at) => graph.watched_families.swap_remove(at).map(|watch| watch.pair),
            Place::Sensing(at) => {
                graph.sensing.swap_remove(at as usize);
                graph.sensing.get(at as usize).map(|sensing| sensing.pair)
            }
            Place::Solving { .. } | Place::Dormant(_) => {
                self.lift_contact(index);
                return self.contact_ceased(index);
            }
        };
        graph.links.pairs[index].place = Place::Idle;
        if let Some(moved) = moved {
            graph.links.pairs[moved].place = place;
        }
    }

    /// Notes that a contact which was lifted will not be put back.
    pub(super) fn contact_ceased(&mut self, index: u32) {
        self.graph.links.list_contact(index, false);
        self.set_touching(index, false);
        self.cut_link(self.graph.links.pairs[index].bodies);
    }

    /// Takes a contact from the solver or from sleep, to be put somewhere else.
    #[inline]
    pub(super) fn lift_contact(&mut self, index: u32) -> (Watch, ContactLane) {
        let place = std::mem::replace(&mut self.graph.links.pairs[index].place, Place::Idle);
        let (lifted, moved) = match place {
            Place::Solving { batch, set, index: at } => self.take_contact(batch, set, at),
            Place::Dormant(at) => {
                let lifted = self.graph.dormant.swap_remove(at as usize);
                (lifted, self.graph.dormant.get(at as usize).map(|(watch, _)| watch.pair))
            }
            _ => unreachable!("only a contact can be lifted"),
        };
        if let Some(moved) = moved {
            self.graph.links.pairs[moved].place = place;
        }
        lifted
    }

    /// Has a pair collided afresh, with its bodies' and colliders' present properties.
    pub(super) fn refresh_pair(&mut self, index: u32) {
        let pair = self.graph.links.pairs[index];
        let surface = |model: &Model| surface_of(model, &pair, model.material_of(pair.colliders, pair.parts));
        match pair.place {
            Place::Idle if pair.is_sensor() => self.activate_pair(index),
            Place::Idle => {}
            Place::Apart(at) => self.graph.apart.block_mut(at).slack[at as usize] = -1.0,
            Place::Family(at) => self.graph.watched_families.block_mut(at).slack[at as usize] = -1.0,
            Place::Sensing(at) => self.graph.sensing[at as usize].slack = -1.0,
            Place::Solving { batch, set, index: at } => {
                let surface = surface(self.model);
                let set = self.graph.batches[batch as usize].set_mut(set);
                set.watches.block_mut(at).slack[at as usize] = -1.0;
                set.contacts.block_mut(at).surface.set(at as usize, surface);
            }
            Place::Dormant(at) => {
                self.graph.dormant[at as usize].1.surface = surface(self.model);
                self.graph.dormant[at as usize].0.slack = -1.0;
            }
        }
    }

    pub fn refresh_pairs_of(&mut self, collider: u32) {
        self.for_each_edge_at(collider, |edit, pair, _| edit.refresh_pair(pair));
    }

    /// Refreshes all that is cached about a body in its pairs and joints.
    pub fn refresh_constraints(&mut self, body: u32) {
        self.for_each_edge(body, |edit, pair, _| edit.refresh_pair(pair));
        self.for_each_joint(body, Self::remount_joint);
    }
}
