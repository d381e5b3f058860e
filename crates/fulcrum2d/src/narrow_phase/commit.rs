//! Changing the contact graph to match what the rounds found. This is the serial part.

use super::{Hook, Manifold};
use crate::World;
use crate::collider::{Material, Traits};
use crate::island::Island;
use crate::pair::{ContactLane, Forces, Pair, Place};
use crate::wide::{Block, Real};

/// A body that crosses this many of its own widths in a step is a bullet.
const BULLET_WIDTHS: f32 = 4.0;

/// An inelastic impact at more than this many m/s, in an island of few bodies, is resolved at its own instant
/// as a bounce is. The passes would blur it, and start the next substep from its impulse.
const KNOCK: f32 = 1.0;

/// A pair that touches, nearly does, or will in this step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Near {
    pub manifold: Manifold,
    /// At each point.
    pub approach: [f32; 2],
    pub gaps: [f32; 2],
    /// How far the bodies move in a step, relative to each other.
    pub travel: f32,
}

impl Near {
    /// The fastest approach of the points that meet first.
    fn speed(&self, slop: f32) -> f32 {
        let first = self.gaps[0].at_most(self.gaps[1]) + slop;
        (0..2).filter(|&i| self.gaps[i] < first).map(|i| self.approach[i]).fold(0.0, f32::at_least)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    Solver,
    /// The sweeps after the solve, for a sticking hit.
    Sweeps,
    /// The same for a bullet, which goes on far along a path that nobody foresaw. But the sweeps take one
    /// contact at a time, so several at one instant go to the solver.
    SweepsIfAlone,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Verdict {
    /// The proxies no longer overlap.
    Gone,
    Apart,
    /// The pair may meet from this time on, and is left to the sweeps after the solve.
    Swept(f32),
    Near(Near),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub pair: u32,
    pub verdict: Verdict,
    /// Filled in for the pairs that go to the solver.
    pub material: Option<Material>,
    pub bullet: bool,
}

impl World {
    /// Who resolves a meeting.
    pub(super) fn route(&self, colliders: [u32; 2], near: &Near) -> Route {
        let [a, b] = colliders.map(|collider| &self.colliders[collider]);
        let (traits, settings) = (a.traits | b.traits, &self.settings);
        let sticks = traits.contains(Traits::STICKY)
            && near.speed(settings.slop) > 2.0 * settings.sleep_speed
            && self.sticking(colliders).is_some();
        // Only the solver can pass an impulse along a chain of joints, or to a motor or a limit.
        let bullet = near.manifold.time > 0.0
            && near.travel > 0.25 * settings.unit
            && near.travel > 2.0 * BULLET_WIDTHS * self.bodies.least_thickness([a.body, b.body])
            && !self.is_tethered(a.body)
            && !self.is_tethered(b.body);
        let spent = || self.continuous.was_spent(a.body) || self.continuous.was_spent(b.body);
        match (sticks, bullet) {
            (false, false) => Route::Solver,
            _ if traits.contains(Traits::DISCRETE) || spent() => Route::Solver,
            (true, _) => Route::Sweeps,
            (false, true) => Route::SweepsIfAlone,
        }
    }

    pub(super) fn commit_changes(&mut self, hook: Hook<'_>) {
        let (mut changes, mut order) =
            (std::mem::take(&mut self.narrow.changes), std::mem::take(&mut self.narrow.order));
        self.narrow.workers.all().for_each(|mut scratch| changes.append(&mut scratch.changes));
        // Going by pair makes the order independent of the threads.
        order.extend(changes.iter().zip(0u64..).map(|(change, i)| u64::from(change.pair) << 32 | i));
        order.sort_unstable();

        // Impacts are picked out first, since no contact that a body expects after one can be trusted.
        order.retain(|&key| {
            let change = &mut changes[key as u32 as usize];
            let pair = change.pair;
            match &change.verdict {
                Verdict::Gone => self.destroy_pair(pair),
                Verdict::Apart => self.separate(pair),
                Verdict::Swept(time) => self.leave_to_sweeps(pair, *time),
                Verdict::Near(near) => match self.review(pair, near, hook) {
                    None => self.separate(pair),
                    material => match self.route(self.pairs.list[pair].colliders, near) {
                        Route::Solver => change.material = material,
                        Route::Sweeps => self.leave_to_sweeps(pair, near.manifold.time),
                        Route::SweepsIfAlone => {
                            self.expect_impact(pair, near.manifold.time);
                            (change.material, change.bullet) = (material, true);
                        }
                    },
                },
            }
            change.material.is_some()
        });
        // How long it takes a pair to close by its slop.
        let window = |world: &Self, near: &Near| world.settings.slop * near.speed(world.settings.slop).inverse();
        for &key in &order {
            if let Change { pair, verdict: Verdict::Near(ref near), bullet: true, .. } = changes[key as u32 as usize] {
                for body in self.pairs.list[pair].bodies {
                    self.continuous.count_meeting(body, near.manifold.time, 0.5 * window(self, near));
                }
            }
        }
        for key in order.drain(..) {
            let Change { pair, verdict: Verdict::Near(ref near), material: Some(material), bullet } =
                changes[key as u32 as usize]
            else {
                continue;
            };
            let (time, bodies) = (near.manifold.time, self.pairs.list[pair].bodies);
            let first = bodies.map(|body| self.continuous.first_impact(body)).into_iter().fold(f32::MAX, f32::at_most);
            let together = || {
                bodies.iter().any(|&body| self.continuous.meets_several(body))
                    && time <= first + 0.5 * window(self, near)
            };
            if (bullet || time > 0.0 && first < time) && !together() {
                self.leave_to_sweeps(pair, time);
            } else {
                self.hand_to_solver(pair, near, material);
            }
        }
        changes.clear();
        (self.narrow.changes, self.narrow.order) = (changes, order);
    }

    /// Moves a pair that is being solved among those that are apart.
    fn separate(&mut self, pair: u32) {
        if self.pairs.list[pair].is_contact() {
            let (watch, _) = self.lift_contact(pair);
            self.contact_ceased(pair);
            self.pairs.list[pair].place = Place::Apart(self.pairs.apart.push(watch));
        }
    }

    fn leave_to_sweeps(&mut self, pair: u32, time: f32) {
        self.separate(pair);
        self.expect_impact(pair, time);
    }

    fn expect_impact(&mut self, pair: u32, time: f32) {
        for body in self.pairs.list[pair].bodies {
            if self.bodies.nodes[body].is_dynamic() {
                self.wake_island_of(body);
                self.continuous.expect_impact(body, time);
            }
        }
    }

    /// Whether a pair's bodies are in small islands, and are neither jointed to others nor far apart in mass, which
    /// the direct solve sees to.
    fn is_among_few(&self, pair: &Pair) -> bool {
        let island = |body: u32| self.islands.list.get(self.bodies.nodes[body].island);
        pair.bodies.iter().all(|&body| island(body).is_none_or(Island::is_few) && !self.is_tethered(body))
            && !self.is_lopsided(pair.bodies)
            && !self.is_lopsided([pair.bodies[1], pair.bodies[0]])
    }

    /// Whether a round body is running fast along a curve that is made of many faces. Turning it by θ at once costs it
    /// θ²/2 of its speed, so it must be turned by each face in its time, and not by all of a substep's together.
    fn is_on_track(&self, pair: &Pair, near: &Near) -> bool {
        let closing = near.approach[0].at_least(near.approach[1]) * self.dt;
        near.travel > 2.0 * self.settings.margin
            && (1e-3 * near.travel..0.25 * near.travel).contains(&closing)
            && self.colliders[pair.colliders[1]].shape.radius > 0.0
            && self.colliders[pair.colliders[0]].traits.intersects(Traits::COMPOUND | Traits::SEAMED)
            && !self.bodies.nodes[pair.bodies[0]].is_dynamic()
    }

    fn hand_to_solver(&mut self, index: u32, near: &Near, material: Material) {
        let pair = self.pairs.list[index];
        let (mut surface, speed) = (self.surface_of(&pair, material), near.speed(self.settings.slop));
        if self.is_on_track(&pair, near) {
            surface.event_speed = 0.0;
        } else if speed > KNOCK * self.settings.unit && self.is_among_few(&pair) {
            surface.event_speed = surface.event_speed.capped(0.5 * KNOCK * self.settings.unit);
        }
        match pair.place {
            Place::Solving { batch, set, index: at } => {
                let block = self.islands.batches[batch as usize].set_mut(set).contacts.block_mut(at);
                block.renew(at as usize, near.manifold, near.gaps);
                block.surface.set(at as usize, surface);
                if near.manifold.time > 0.0 || speed > KNOCK * self.settings.unit {
                    self.claim_for_meeting(pair.bodies, speed);
                }
            }
            Place::Apart(at) => {
                let watch = self.pairs.apart.get(at);
                self.add_link(pair.bodies);
                self.claim_for_meeting(pair.bodies, speed);
                self.idle_pair(index);
                self.seat_contact(watch, ContactLane { manifold: near.manifold, surface, forces: Forces::default() });
            }
            _ => unreachable!("only pairs that are solved or apart are collided"),
        }
    }
}
