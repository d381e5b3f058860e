//! A pair's working data, and moving it from place to place.

use super::{Pair, Place, Sensing};
use crate::World;
use crate::body::Bodies;
use crate::collider::Material;
use crate::math::{NONE, Pose};
use crate::narrow_phase::Manifold;
use crate::wide::{Block, LANES, lane_record};

lane_record! {
    /// Tells when a pair must be collided again: once it has moved by more than its slack.
    struct Watch / WatchBlock {
        bodies: [u32; 2],
        /// The second body's center as seen from the first's, when they were last collided.
        pose: Pose,
        /// What one radian of the second body's turning counts as.
        reach: f32,
        /// Negative to have the pair collided whatever happens.
        slack: f32,
        pair: u32,
        colliders: [u32; 2],
    }
}

lane_record! {
    /// What a contact needs to know of its colliders.
    struct Surface / SurfaceBlock {
        friction: f32,
        conveyor_speed: f32,
        /// Rolling resistance times the radius.
        rolling: f32,
        restitution: f32,
        /// Impacts faster than this bounce.
        bounce_speed: f32,
        /// Impacts faster than this are resolved at their own instants, as bounces must be.
        event_speed: f32,
        /// The colliders touch when they are nearer than this.
        slop: f32,
        /// How deep the second body may sink into a first that is a wall to it, or where either is a
        /// compound. For other pairs there is no limit.
        allowance: f32,
    }
}

lane_record! {
    /// The solver's last answer, from which it starts again. These are forces rather than impulses,
    /// so that they stay right when the substep changes.
    struct Forces / ForcesBlock {
        normal: [f32; 2],
        friction: f32,
        rolling: f32,
        /// One if the solver last found the pair touching, else zero.
        touching: f32,
    }
}

lane_record! {
    /// A pair that is near enough to be solved.
    struct ContactLane / ContactBlock {
        manifold: Manifold,
        surface: Surface,
        forces: Forces,
    }
}

impl ContactBlock {
    /// Gives a contact a new manifold, whose points have these gaps, and carries its forces over.
    #[inline(always)]
    pub fn renew(&mut self, lane: usize, manifold: Manifold, gaps: [f32; 2]) {
        if manifold.paired != self.manifold.paired[lane] {
            let total = self.forces.normal[0][lane] + self.forces.normal[1][lane];
            self.forces.normal.set(lane, if gaps[1] < gaps[0] { [0.0, total] } else { [total, 0.0] });
        }
        self.manifold.set(lane, manifold);
    }
}

impl World {
    pub(crate) fn material_of(&self, [a, b]: [u32; 2]) -> Material {
        self.colliders[a].material.mixed(self.colliders[b].material)
    }

    /// Whether the first of two bodies is as a wall to the second: it cannot yield, or is far larger and heavier.
    pub(crate) fn is_wall_to(&self, [a, b]: [u32; 2]) -> bool {
        let Bodies { nodes, extents, inertias, .. } = &self.bodies;
        !nodes[a].is_dynamic()
            || extents[a].reach > 4.0 * extents[b].reach && inertias[a].inverse_mass < inertias[b].inverse_mass
    }

    /// How deep the second of two bodies may sink into a first that is a wall to it. A dynamic wall gives way too,
    /// and need only keep things well out of its middle.
    pub(crate) fn wall_allowance(&self, [a, b]: [u32; 2]) -> f32 {
        let own = if self.bodies.nodes[a].is_dynamic() { 0.25 * self.bodies.extents[a].thickness } else { 0.0 };
        self.settings.allowance(self.bodies.extents[b].thickness).max(own)
    }

    pub(crate) fn surface_of(&self, pair: &Pair, material: Material) -> Surface {
        let [a, b] = pair.colliders.map(|collider| self.colliders[collider].shape.radius);
        let allowance = if pair.colliders.iter().any(|&collider| self.colliders[collider].shape.compound.is_some()) {
            self.settings.allowance(self.bodies.extents[pair.bodies[1]].thickness)
        } else if self.is_wall_to(pair.bodies) {
            self.wall_allowance(pair.bodies)
        } else {
            crate::error::LARGEST
        };
        let bounce_speed = if material.restitution > 0.0 { material.restitution_threshold } else { f32::MAX };
        Surface {
            friction: material.friction,
            conveyor_speed: material.conveyor_speed,
            // A ball that rolls on a large round hill is resisted by its own radius, not the hill's.
            rolling: material.rolling_resistance * if b > 0.0 { b } else { a },
            restitution: material.restitution,
            bounce_speed,
            event_speed: bounce_speed,
            slop: self.settings.slop * self.settings.fineness(self.bodies.extents[pair.bodies[1]].reach),
            allowance,
        }
    }

    /// Puts an idle pair where the next step will look at it.
    pub(crate) fn rouse_pair(&mut self, index: u32) {
        let pairs = &mut self.pairs;
        let pair = &mut pairs.list[index];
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
                pairs.sensing.push(Sensing { pair: index, slack: -1.0 });
                Place::Sensing(pairs.sensing.len() as u32 - 1)
            }
            Place::Idle if pair.family != NONE => Place::Family(pairs.watched_families.push(watch)),
            Place::Idle => Place::Apart(pairs.apart.push(watch)),
            place => place,
        };
    }

    pub(crate) fn rouse_pairs_of(&mut self, body: u32) {
        self.for_each_edge(body, |world, pair, _| world.rouse_pair(pair));
    }

    /// Takes a pair from wherever it is, and forgets what was kept there.
    pub(crate) fn idle_pair(&mut self, index: u32) {
        let pairs = &mut self.pairs;
        let place = pairs.list[index].place;
        let moved = match place {
            Place::Idle => None,
            Place::Apart(at) => pairs.apart.swap_remove(at).map(|watch| watch.pair),
            Place::Family(at) => pairs.watched_families.swap_remove(at).map(|watch| watch.pair),
            Place::Sensing(at) => {
                pairs.sensing.swap_remove(at as usize);
                pairs.sensing.get(at as usize).map(|sensing| sensing.pair)
            }
            Place::Solving { .. } | Place::Dormant(_) => {
                self.lift_contact(index);
                return self.contact_ceased(index);
            }
        };
        pairs.list[index].place = Place::Idle;
        if let Some(moved) = moved {
            pairs.list[moved].place = place;
        }
    }

    /// Notes that a contact which was lifted will not be put back.
    pub(crate) fn contact_ceased(&mut self, index: u32) {
        self.set_touching(index, false);
        self.cut_link(self.pairs.list[index].bodies);
    }

    /// Takes a contact from the solver or from sleep, to be put somewhere else.
    #[inline]
    pub(crate) fn lift_contact(&mut self, index: u32) -> (Watch, ContactLane) {
        let place = std::mem::replace(&mut self.pairs.list[index].place, Place::Idle);
        let (lifted, moved) = match place {
            Place::Solving { batch, set, index: at } => self.unseat_contact(batch, set, at),
            Place::Dormant(at) => {
                let lifted = self.pairs.dormant.swap_remove(at as usize);
                (lifted, self.pairs.dormant.get(at as usize).map(|(watch, _)| watch.pair))
            }
            _ => unreachable!("only a contact can be lifted"),
        };
        if let Some(moved) = moved {
            self.pairs.list[moved].place = place;
        }
        lifted
    }

    #[inline]
    pub(crate) fn contact_lane(&self, index: u32) -> Option<ContactLane> {
        match self.pairs.list[index].place {
            Place::Solving { batch, set, index } => {
                Some(self.islands.batches[batch as usize].sets()[usize::from(set)].contacts.get(index))
            }
            Place::Dormant(at) => Some(self.pairs.dormant[at as usize].1),
            _ => None,
        }
    }

    /// The manifold of a contact that is being solved.
    pub(crate) fn manifold_of(&self, index: u32) -> Option<Manifold> {
        let Place::Solving { batch, set, index } = self.pairs.list[index].place else { return None };
        let blocks = &self.islands.batches[batch as usize].sets()[usize::from(set)].contacts.blocks;
        Some(blocks[index as usize / LANES].manifold.get(index as usize))
    }

    /// Has a pair collided afresh, with its bodies' and colliders' present properties.
    fn refresh_pair(&mut self, index: u32) {
        let pair = self.pairs.list[index];
        let surface = |world: &Self| world.surface_of(&pair, world.material_of(pair.colliders));
        match pair.place {
            Place::Idle if pair.is_sensor() => self.rouse_pair(index),
            Place::Idle => {}
            Place::Apart(at) => self.pairs.apart.block_mut(at).slack[at as usize] = -1.0,
            Place::Family(at) => self.pairs.watched_families.block_mut(at).slack[at as usize] = -1.0,
            Place::Sensing(at) => self.pairs.sensing[at as usize].slack = -1.0,
            Place::Solving { batch, set, index: at } => {
                let surface = surface(self);
                let set = self.islands.batches[batch as usize].set_mut(set);
                set.watches.block_mut(at).slack[at as usize] = -1.0;
                set.contacts.block_mut(at).surface.set(at as usize, surface);
            }
            Place::Dormant(at) => {
                self.pairs.dormant[at as usize].1.surface = surface(self);
                self.pairs.dormant[at as usize].0.slack = -1.0;
            }
        }
    }

    pub(crate) fn refresh_pairs_of(&mut self, collider: u32) {
        self.for_each_edge(self.colliders[collider].body, |world, pair, side| {
            if world.pairs.list[pair].colliders[side] == collider {
                world.refresh_pair(pair);
            }
        });
    }

    /// Refreshes all that is cached about a body in its pairs and joints.
    pub(crate) fn refresh_constraints(&mut self, body: u32) {
        self.for_each_edge(body, |world, pair, _| world.refresh_pair(pair));
        self.for_each_joint(body, Self::refresh_joint);
    }
}
