//! The paths that bodies take through a step, once it has been solved.
//!
//! The straight path from a body's start to its end cuts the corner of a bounce. It would miss a sensor at the wall,
//! and meet things that the body never came near. So a way is made of *legs*, between the bends that impacts put in it.

use glam::Vec2;

use crate::base::each::Each;
use crate::base::math::{Pose, nearest_on_segment};
use crate::base::sort::key_of;
use crate::base::twist::Twist;
use crate::base::wide::Real;
use crate::geometry::motion::Relative;
use crate::geometry::shape::{Depth, Hull};
use crate::graph::View;
use crate::model::Model;
use crate::model::collider::Traits;
use crate::solver::Strike;
use crate::stages::screen::PartPair;

/// A leg that is a smaller share of the step than this has no velocity worth the name.
pub(crate) const SHORTEST: f32 = 1e-2;

/// A body's center moving and turning steadily, to where it will end the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    pub end: Pose,
    pub velocity: Twist,
    /// When it reaches its end, in seconds.
    pub dt: f32,
}

impl Path {
    pub const NONE: Self = Self { end: Pose::IDENTITY, velocity: Twist::ZERO, dt: 0.0 };

    pub fn at(&self, time: f32) -> Pose {
        if self.velocity.angular == 0.0 {
            return self.end.moved_by(self.velocity.linear * (time - self.dt));
        }
        self.end.advanced(self.velocity, time - self.dt)
    }
}

/// Two colliders on their paths.
#[derive(Clone, Copy)]
pub(crate) struct Encounter<'a> {
    pub view: View<'a>,
    pub colliders: [u32; 2],
    pub bodies: [u32; 2],
    pub paths: [Path; 2],
}

impl Encounter<'_> {
    /// When the first of the paths ends.
    pub fn end(&self) -> f32 {
        self.paths[0].dt.at_most(self.paths[1].dt)
    }

    pub fn relative_at(&self, time: f32) -> Relative {
        Relative::new(
            [self.paths[0].at(time), self.paths[1].at(time)],
            [self.paths[0].velocity, self.paths[1].velocity],
        )
    }

    pub fn origins(&self) -> [Vec2; 2] {
        self.bodies.each(|body| self.view.model.bodies.origins[body].position)
    }

    pub fn swings(&self) -> [f32; 2] {
        self.bodies.each(|body| self.view.model.bodies.extents[body].swing)
    }

    pub fn traits(&self) -> Traits {
        self.view.model.colliders[self.colliders[0]].traits | self.view.model.colliders[self.colliders[1]].traits
    }

    pub fn part_pair(&self, parts: [u32; 2], relative: &Relative) -> PartPair<'_> {
        PartPair::of(self.view, self.colliders, parts, relative.frame(self.origins()))
    }

    pub fn hulls(&self, parts: [u32; 2]) -> [Hull<'_>; 2] {
        [0, 1].each(|i| self.view.model.colliders[self.colliders[i]].shape.part(parts[i]))
    }

    /// A gap that the bodies keep from some time to the end, however they turn.
    #[inline]
    pub fn clearance(&self, from: f32) -> f32 {
        let [a, b] = self.paths.each(|path| path.end.position + path.velocity.linear * (from - path.dt));
        let way = (self.paths[1].velocity.linear - self.paths[0].velocity.linear) * (self.end() - from);
        let [p, q] = self.bodies.each(|body| self.view.model.bodies.extents[body].reach);
        nearest_on_segment(b - a, b - a + way, Vec2::ZERO).length() - p - q
    }

    /// Visits the pairs of parts that may meet within `duration`, given how they start.
    pub fn for_each_near(&self, depth: Depth, start: &Relative, duration: f32, mut visit: impl FnMut([u32; 2])) {
        if !self.traits().contains(Traits::COMPOUND) {
            return visit([0, 0]);
        }
        let [a, b] = self.colliders.each(|collider| &self.view.model.colliders[collider].shape);
        let (sweep, deviation) = start.corridor(self.swings()[1], duration);
        a.near_parts(b, depth, start.frame(self.origins()), sweep, deviation + self.view.model.settings.slop, visit);
    }
}

/// A stretch of a body's way that an impact ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub body: u32,
    pub from: f32,
    pub until: f32,
    pub path: Path,
}

/// A bounce that the solver gave a body, and how far that had moved by then.
#[derive(Clone, Copy)]
pub(crate) struct Bend {
    pub body: u32,
    pub time: f32,
    pub pair: u32,
    pub shift: Twist,
}

impl Bend {
    /// What sorts the bends of one body by time.
    pub fn key(&self) -> u64 {
        key_of([self.time.to_bits(), self.pair])
    }
}

/// A body's last path, which ends where the body is now.
#[inline]
pub(crate) fn path_of(model: &Model, body: u32) -> Path {
    Path { end: model.bodies.poses[body], velocity: model.bodies.moves[body].scaled(1.0 / model.dt), dt: model.dt }
}

/// Lists the bounces of some dynamic bodies, in no order that can be relied on. Slow ones bend a path by less than the margin.
pub(crate) fn list_bends(model: &Model, bounces: &[Strike], chosen: &dyn Fn(u32) -> bool, bends: &mut Vec<Bend>) {
    bends.clear();
    for strike in bounces.iter().filter(|strike| strike.speed * model.dt > model.settings.margin) {
        for (body, shift) in strike.bodies.into_iter().zip(strike.shifts) {
            if model.bodies.is_dynamic(body) && chosen(body) {
                bends.push(Bend { body, time: strike.time, pair: strike.pair, shift });
            }
        }
    }
}

/// Makes each body's move that of the whole step, where it was that of its last path, and forgets the legs.
pub(crate) fn sum_legs(model: &mut Model, legs: &mut Vec<Leg>) {
    for leg in &mut *legs {
        leg.path.velocity = leg.path.velocity.minus(path_of(model, leg.body).velocity);
    }
    for Leg { body, from, until, path } in legs.drain(..) {
        model.bodies.moves[body] = model.bodies.moves[body].plus(path.velocity.scaled(until - from));
    }
}
