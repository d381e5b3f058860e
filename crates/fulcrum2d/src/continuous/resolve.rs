//! Resolving one impact.

use super::impulse::{Colliding, Row, to_vector};
use super::sweep::Impact;
use super::{Leg, MAX_IMPACTS, Scope};
use crate::body::is_in_range;
use crate::math::{Pose, Twist};
use crate::narrow_phase::{Geometry, Hook, Manifold};
use crate::wide::{Real, atan2};
use crate::{Hit, Placement, Touch, Vec2, World};

/// An impact in the engine's terms.
pub(crate) struct Blow {
    pub time: f32,
    /// Of the bodies' centers, at that time.
    pub poses: [Pose; 2],
    pub point: Vec2,
    pub normal: Vec2,
    pub speed: f32,
    /// Along the normal and along the tangent.
    pub impulses: [f32; 2],
}

impl World {
    pub(crate) fn hit_of(&self, colliders: [u32; 2], blow: &Blow) -> Hit {
        let Touch { a, b, body_a, body_b } = self.touch_of(colliders);
        let Blow { time, poses, point, normal, speed: approach_speed, impulses: [normal_impulse, tangent_impulse] } =
            *blow;
        let [pose_a, pose_b] = [0, 1].map(|i| Placement {
            position: poses[i].apply(self.bodies.origins[self.colliders[colliders[i]].body].position),
            angle: atan2::<f32>(poses[i].rotation),
        });
        Hit {
            a,
            b,
            body_a,
            body_b,
            point,
            normal,
            approach_speed,
            normal_impulse,
            tangent_impulse,
            time,
            pose_a,
            pose_b,
        }
    }

    /// The steady part of a body's acceleration in this step: what it had, up to that of gravity.
    fn falling(&self, body: u32) -> Vec2 {
        if !self.bodies.nodes[body].is_dynamic() {
            return Vec2::ZERO;
        }
        let gained = (self.bodies.velocities[body].linear - self.bodies.previous[body].linear) / self.dt;
        gained.clamp_length_max(self.settings.gravity.length() * self.bodies.loads[body].extra.abs())
    }

    /// The time that a body's final velocity is true for: the middle of its last substep.
    fn velocity_time(&self, body: u32) -> f32 {
        self.dt - 0.5 * self.dt / self.substeps_of(body) as f32
    }

    /// The contact of an impact at its time, unless the sweep only paused there.
    fn geometry_of(&self, impact: &Impact, poses: [Pose; 2]) -> Option<Geometry> {
        let encounter = self.encounter(impact.colliders);
        let relative = encounter.relative_at(impact.time());
        let meeting = encounter.meeting(impact.parts, &relative);
        let patch =
            Some(meeting.collide()).filter(|patch| patch.count > 0.0 && patch.nearest_gap() <= self.settings.slop)?;
        let patch = meeting.screen(patch, true)?;
        let mut geometry = Manifold::new(patch, encounter.origins()[0], relative.pose, 0.0).at(poses);
        if patch.count < 2.0 {
            geometry.gaps[1] = f32::MAX;
        }
        Some(geometry)
    }

    pub(super) fn resolve(&mut self, impact: Impact, hook: Hook<'_>) {
        let (time, colliders) = (impact.time(), impact.colliders);
        let bodies = colliders.map(|collider| self.colliders[collider].body);
        let poses = bodies.map(|body| self.path_of(body).at(time));
        let Some(geometry) = self.geometry_of(&impact, poses) else {
            // A body that is waiting has no sweep to go on with, so the other takes it over.
            let other = bodies[usize::from(impact.owner == bodies[0])];
            if self.continuous.flight(impact.owner).impacts < MAX_IMPACTS {
                return self.resume(impact.owner, time);
            }
            self.continuous.widen(other, Scope::Deep);
            self.resume(other, time);
            return self.queue_first_impact(impact.owner, time);
        };

        let falling = bodies.map(|body| self.falling(body));
        let velocity_at = |i: usize| {
            to_vector(self.bodies.velocities[bodies[i]])
                + (falling[i] * (time - self.velocity_time(bodies[i]))).extend(0.0)
        };
        let before =
            Colliding { velocities: [0, 1].map(velocity_at), mobilities: bodies.map(|body| self.mobility_of(body)) };
        let nearest = usize::from(geometry.gaps[1] < geometry.gaps[0]);
        let touch = geometry.gaps.map(|gap| gap < geometry.gaps[nearest].floored(0.0) + self.settings.slop);
        let closing = |i: usize| -before.speed(Row::along(geometry.normal, [geometry.arms[0][i], geometry.arms[1][i]]));
        let speed = (0..2).filter(|&i| touch[i]).map(closing).fold(0.0, f32::at_least);

        let mut material = self.material_of(colliders);
        if self.is_hooked(colliders) {
            let Some(reviewed) =
                self.ask_hook(hook, colliders, poses[1].position + geometry.arms[1][nearest], geometry.normal, speed)
            else {
                self.continuous.vetoed.push(colliders);
                return self.queue_first_impact(impact.owner, time);
            };
            material = reviewed;
        }
        bodies.into_iter().for_each(|body| self.wake(body));
        self.graze(colliders);

        let (mut after, restitution) = (before, material.restitution_at(speed));
        let (mut normal, mut tangent) = after.collide(&geometry, touch, material, restitution);
        if self.knock_loose(bodies, normal[0] + normal[1]) {
            after = Colliding { mobilities: bodies.map(|body| self.mobility_of(body)), ..before };
            (normal, tangent) = after.collide(&geometry, touch, material, restitution);
        }
        let total = normal[0] + normal[1];
        let arms = geometry
            .arms
            .map(|arms| if total > 0.0 { arms[0].lerp(arms[1], normal[1] / total) } else { arms[nearest] });
        let mut blow = Blow {
            time,
            poses,
            point: poses[1].position + arms[1],
            normal: geometry.normal,
            speed,
            impulses: [total, tangent],
        };
        if let Some(stuck) =
            self.try_to_stick(colliders, Colliding { mobilities: after.mobilities, ..before }, &mut blow)
        {
            after = stuck;
        }
        if speed > self.settings.hit_speed {
            let hit = self.hit_of(colliders, &blow);
            self.upcoming.hits.push(hit);
        }
        self.send_on(bodies, &blow, &after, (restitution > 0.0).then_some(falling));
    }

    /// Gives the dynamic ones of two bodies new paths, and sweeps those. After a bounce they go on
    /// falling; otherwise they may be resting on each other, and do not.
    fn send_on(&mut self, bodies: [u32; 2], blow: &Blow, after: &Colliding, falling: Option<[Vec2; 2]>) {
        // Meeting a body that is waiting out the step means waiting too.
        let blocked = bodies.iter().any(|&body| self.continuous.flight(body).impacts >= MAX_IMPACTS);
        let dynamic = bodies.map(|body| self.bodies.nodes[body].is_dynamic());
        for i in (0..2).filter(|&i| dynamic[i]) {
            let velocity = Twist::new(after.velocities[i].truncate(), after.velocities[i].z);
            self.redirect(
                bodies[i],
                blow.time,
                blow.poses[i],
                velocity,
                falling.map_or(Vec2::ZERO, |falling| falling[i]),
            );
            let counts = !self.dwarfs(bodies[i], bodies[1 - i]);
            let flight = self.continuous.widen(bodies[i], if falling.is_some() { Scope::Exact } else { Scope::Deep });
            flight.impacts = flight.impacts.saturating_add(counts.into()).max(if blocked { MAX_IMPACTS } else { 0 });
            self.wait_if_spent(bodies[i], blow.poses[i]);
        }
        (0..2).filter(|&i| dynamic[i]).for_each(|i| self.queue_first_impact(bodies[i], blow.time));
    }

    /// Goes on with a sweep that paused. That counts as an impact, so that it cannot go on for ever.
    fn resume(&mut self, body: u32, time: f32) {
        let pose = self.path_of(body).at(time);
        self.end_leg(body, time);
        self.continuous.flights[body].impacts += 1;
        self.wait_if_spent(body, pose);
        self.queue_first_impact(body, time);
    }

    fn end_leg(&mut self, body: u32, time: f32) {
        let path = self.path_of(body);
        let flight = self.continuous.widen(body, Scope::Walls);
        flight.turns += 1;
        let from = std::mem::replace(&mut flight.since, time);
        self.continuous.legs.push(Leg { body, from, until: time, path });
    }

    fn wait_if_spent(&mut self, body: u32, pose: Pose) {
        if self.continuous.flight(body).impacts >= MAX_IMPACTS {
            (self.bodies.poses[body], self.bodies.moves[body]) = (pose, Twist::ZERO);
        }
    }

    /// Sends a body on from `pose` with a new velocity, for the rest of the step.
    fn redirect(&mut self, body: u32, time: f32, pose: Pose, velocity: Twist, falling: Vec2) {
        self.end_leg(body, time);
        let (left, lag) = (self.dt - time, self.velocity_time(body) - time);
        let mean = Twist::new(velocity.linear + falling * (0.5 * left), velocity.angular);
        let end = pose.advanced(mean, left);
        let bodies = &mut self.bodies;
        if !is_in_range(end.position, velocity) {
            (bodies.poses[body], bodies.moves[body], bodies.velocities[body]) = (pose, Twist::ZERO, Twist::ZERO);
            bodies.previous[body] = Twist::ZERO;
            return self.solver.reports.runaways.push(body);
        }
        bodies.poses[body] = Pose { position: end.position, rotation: end.rotation.normalize() };
        bodies.moves[body] = mean.scaled(self.dt);
        bodies.velocities[body] = Twist::new(velocity.linear + falling * lag, velocity.angular);
        bodies.previous[body].linear = bodies.velocities[body].linear - falling * self.dt;
        self.cover_flight(body, time);
    }
}
