//! Resolving one impact.

use glam::Vec2;

use super::impulse::{Colliding, Row, to_twist, to_vector};
use super::sweep::Impact;
use super::{Resolver, Scope, Sweeper, anchored_mass, dwarfs};
use crate::base::each::Each;
use crate::base::math::Pose;
use crate::base::twist::Twist;
use crate::base::wide::Real;
use crate::geometry::manifold::{Geometry, Manifold};
use crate::model::body::is_in_range;
use crate::model::events::Collision;
use crate::model::hook::{Approach, Hook};
use crate::stages::paths::{Leg, Path, path_of};
use crate::stages::review::{is_reviewed, review};

impl Sweeper<'_> {
    /// The steady part of a body's acceleration in this step: what it had, up to that of gravity.
    pub(super) fn falling(&self, body: u32) -> Vec2 {
        if !self.model.bodies.is_dynamic(body) {
            return Vec2::ZERO;
        }
        let gained =
            (self.model.bodies.velocities[body].linear - self.model.bodies.previous[body].linear) / self.model.dt;
        gained.clamp_length_max(
            self.model.settings.gravity.length() * self.model.bodies.loads[body].gravity_scale().abs(),
        )
    }

    /// The time that a body's final velocity is true for: the middle of its last substep.
    fn velocity_time(&self, body: u32) -> f32 {
        self.model.dt - 0.5 * self.model.dt / self.links.substeps_of(self.model, body) as f32
    }

    /// The contact of an impact at its time, unless the sweep only paused there.
    fn geometry_of(&self, impact: &Impact, poses: [Pose; 2]) -> Option<Geometry> {
        let encounter = self.encounter_at(impact.colliders, impact.time());
        let relative = encounter.relative_at(impact.time());
        let part_pair = encounter.part_pair(impact.parts, &relative);
        let patch = Some(part_pair.collide())
            .filter(|patch| patch.count > 0.0 && patch.nearest_gap() <= self.model.settings.slop)?;
        let patch = part_pair.screen(patch, true)?;
        let mut geometry = Manifold::new(patch, encounter.origins()[0], relative.pose, 0.0).at(poses);
        if patch.count < 2.0 {
            geometry.gaps[1] = f32::MAX;
        }
        Some(geometry)
    }

    /// The velocity that would take a body straight from where it is at some time to where it should end the step.
    pub(super) fn way_on(&self, body: u32, time: f32) -> Twist {
        let (swept, mut last) = (self.state.swept(body), path_of(self.model, body).velocity);
        let (first, left) = (swept.first_leg, self.model.dt - time);
        if time < first.dt {
            last = last.plus(first.velocity.minus(last).scaled((first.dt - time) / left));
        }
        if swept.owed.is_zero() { last } else { last.plus(swept.owed.scaled(left.inverse())) }
    }
}

impl Resolver<'_, '_> {
    pub(super) fn resolve(&mut self, impact: Impact, hook: Hook<'_>, clumping: &mut Vec<u32>) {
        let (time, colliders) = (impact.time(), impact.colliders);
        let bodies = colliders.each(|collider| self.edit.model.colliders[collider].body);
        let poses = bodies.each(|body| self.sweeper().path_at(body, time).at(time));
        let Some(geometry) = self.sweeper().geometry_of(&impact, poses) else {
            return self.resume(bodies, impact.owner, time, clumping);
        };

        let falling = bodies.each(|body| self.sweeper().falling(body));
        let velocity_at = |i: usize| {
            to_vector(self.edit.model.bodies.velocities[bodies[i]])
                + (falling[i] * (time - self.sweeper().velocity_time(bodies[i]))).extend(0.0)
        };
        let velocities = [0, 1].each(velocity_at);
        let before =
            Colliding::new(velocities, bodies.each(|body| self.state.mounts.mobility_of(self.edit.model, body)));
        let nearest = usize::from(geometry.gaps[1] < geometry.gaps[0]);
        let touch = geometry.gaps.each(|gap| gap < geometry.gaps[nearest].floored(0.0) + self.edit.model.settings.slop);
        let closing = |i: usize| -before.speed(Row::along(geometry.normal, [geometry.arms[0][i], geometry.arms[1][i]]));
        let speed = (0..2).filter(|&i| touch[i]).map(closing).fold(0.0, f32::at_least);

        let mut material = self.edit.model.material_of(colliders, impact.parts);
        if is_reviewed(self.edit.view(), colliders) {
            let (point, velocities) = (poses[1].position + geometry.arms[1][nearest], before.velocities.each(to_twist));
            let approach =
                Approach { colliders, parts: impact.parts, poses, velocities, point, normal: geometry.normal, speed };
            let Some(reviewed) = review(self.edit.view(), hook, &approach) else {
                self.state.vetoed.insert(colliders);
                return;
            };
            material = reviewed;
        }
        bodies.into_iter().for_each(|body| self.edit.wake(body));
        self.edit.graze(colliders);

        let (mut after, restitution) = (before, material.restitution_at(speed));
        let mut found = after.collide(&geometry, touch, material, restitution);
        if self.knock_loose(bodies, found.normal[0] + found.normal[1]) {
            after = Colliding {
                mobilities: bodies.each(|body| self.state.mounts.mobility_of(self.edit.model, body)),
                ..before
            };
            found = after.collide(&geometry, touch, material, restitution);
        }
        let (normal, tangent) = (found.normal, found.tangent);
        let total = normal[0] + normal[1];
        let arms = geometry
            .arms
            .each(|arms| if total > 0.0 { arms[0].lerp(arms[1], normal[1] / total) } else { arms[nearest] });
        let mut collision = Collision {
            time,
            poses,
            point: poses[1].position + arms[1],
            normal: geometry.normal,
            speed,
            impulses: [total, tangent],
        };
        let stuck = self.try_to_stick(colliders, Colliding { mobilities: after.mobilities, ..before }, &mut collision);
        after = stuck.unwrap_or(after);
        if speed > self.edit.model.settings.hit_speed {
            let hit = self.edit.model.hit_of(colliders, &collision);
            self.edit.events.hits.push(hit);
        }

        // A path is a mean over the step, and not quite the velocity. It gets the same impulse, and then what more it
        // takes to stop closing. Both are equal and opposite, so the center of mass keeps its course.
        let changes = [0, 1].each(|i| after.velocities[i] - before.velocities[i]);
        // But a limb that dwarfs what it meets keeps its path, as its machine would, whose anchor takes the momentum.
        let model = &*self.edit.model;
        let keeps = |i: usize| anchored_mass(model, bodies[i]).is_some() && dwarfs(model, bodies[i], bodies[1 - i]);
        let yields = [0, 1].each(|i| f32::from(!keeps(i)));
        // And a busy body keeps its own for now, and is owed the change.
        let give = |i: usize| after.mobility_along(i, Row::along(geometry.normal, arms));
        let later = [0, 1].each(|i| self.takes_on(bodies[i], bodies[1 - i], || yields[i] * give(i) / give(1 - i)));
        let way = |i: usize| match later[i] {
            true => to_vector(path_of(self.edit.model, bodies[i]).velocity),
            false => to_vector(self.sweeper().way_on(bodies[i], time)) + changes[i] * yields[i],
        };
        let mobility = |i: usize| after.mobilities[i] * (yields[i] * f32::from(!later[i]));
        let mut paths = Colliding::new([0, 1].each(way), [0, 1].each(mobility));
        if stuck.is_some() {
            paths.join(poses.each(|pose| collision.point - pose.position));
        } else {
            // What has sunk past the slop is eased back out on the way.
            let (slop, rate) = (
                self.edit.model.settings.allowance(self.edit.model.bodies.least_thickness(bodies)),
                (self.edit.model.dt - time).at_least(0.01 * self.edit.model.dt).inverse(),
            );
            paths.part(&geometry, touch, geometry.gaps.each(|gap| (-gap - slop).floored(0.0).capped(slop) * rate));
        }
        for i in (0..2).filter(|&i| later[i]) {
            self.owe(bodies[i], time, to_twist((changes[i] + after.mobilities[i] * paths.taken[i]) * yields[i]));
        }
        let scope = if restitution > 0.0 { self.state.swept(impact.owner).scope } else { Scope::Deep };
        self.send_on(
            bodies,
            &collision,
            changes.each(to_twist),
            [0, 1].each(|i| (!later[i]).then(|| to_twist(paths.velocities[i]))),
            scope.max(Scope::Deep),
            clumping,
        );
    }

    /// Changes the velocities of the dynamic ones of two bodies, gives them any new paths, and sweeps those.
    fn send_on(
        &mut self,
        bodies: [u32; 2],
        collision: &Collision,
        changes: [Twist; 2],
        paths: [Option<Twist>; 2],
        scope: Scope,
        clumping: &mut Vec<u32>,
    ) {
        let spent = bodies.iter().any(|&body| self.state.swept(body).is_spent());
        let dynamic = bodies.each(|body| self.edit.model.bodies.is_dynamic(body));
        for i in (0..2).filter(|&i| dynamic[i]) {
            let body = bodies[i];
            self.edit.model.bodies.velocities[body] = self.edit.model.bodies.velocities[body].plus(changes[i]);
            self.edit.model.bodies.previous[body] = self.edit.model.bodies.previous[body].plus(changes[i]);
            if let Some(path) = paths[i].filter(|_| !spent) {
                self.redirect(body, collision.time, collision.poses[i], path);
                let swept = self.state.widen(body, scope);
                match swept.is_busy() || !dwarfs(self.edit.model, body, bodies[1 - i]) {
                    true => swept.impacts += 1,
                    false => swept.repeats += 1,
                }
            }
        }
        if spent {
            return self.clump(bodies, collision.time, clumping);
        }
        (0..2).filter(|&i| dynamic[i] && paths[i].is_some()).for_each(|i| self.sweep(bodies[i], collision.time));
    }

    /// Goes on with a sweep that paused. That counts as an impact, so that it cannot go on for ever.
    fn resume(&mut self, bodies: [u32; 2], owner: u32, time: f32, clumping: &mut Vec<u32>) {
        if self.state.swept(owner).is_spent() {
            return self.clump(bodies, time, clumping);
        }
        self.state.by_body[owner].impacts += 1;
        self.go_on(owner, time);
    }

    /// Sends a body straight to where it should end the step, and sweeps it.
    pub(super) fn go_on(&mut self, body: u32, time: f32) {
        self.redirect(body, time, self.sweeper().path_at(body, time).at(time), self.sweeper().way_on(body, time));
        self.sweep(body, time);
    }

    fn end_leg(&mut self, body: u32, time: f32) {
        let path = path_of(self.edit.model, body);
        let swept = self.state.widen(body, Scope::Walls);
        (swept.turns, swept.load, swept.owed) = (swept.turns + 1, 0.0, Twist::ZERO);
        let (from, first) =
            (std::mem::replace(&mut swept.since, time), std::mem::replace(&mut swept.first_leg, Path::NONE));
        let bend = first.dt.at_most(time).at_least(from);
        let legs = [Leg { body, from, until: bend, path: first }, Leg { body, from: bend, until: time, path }];
        self.legs.extend(legs.into_iter().filter(|leg| leg.from < leg.until));
    }

    /// Sends a body on from `pose` along a new path, for the rest of the step.
    pub(super) fn redirect(&mut self, body: u32, time: f32, pose: Pose, path: Twist) {
        self.end_leg(body, time);
        let (end, bodies) = (pose.advanced(path, self.edit.model.dt - time), &mut self.edit.model.bodies);
        if !is_in_range(end.position, bodies.velocities[body]) {
            (bodies.poses[body], bodies.moves[body], bodies.velocities[body]) = (pose, Twist::ZERO, Twist::ZERO);
            bodies.previous[body] = Twist::ZERO;
            return self.runaways.push(body);
        }
        bodies.poses[body] = Pose { position: end.position, rotation: end.rotation.normalize() };
        bodies.moves[body] = path.scaled(self.edit.model.dt).with_rest_time(0.0);
        self.cover_rest_of_path(body, time);
    }
}
