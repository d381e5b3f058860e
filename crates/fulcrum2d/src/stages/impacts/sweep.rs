//! Finding a body's first impact along its path.

use std::cmp::Reverse;

use glam::Vec2;

use super::{Queue, Scope, Sweeper, is_crowded, is_limb};
use crate::base::each::Each;
use crate::base::math::{Aabb, reciprocal};
use crate::base::thresholds::{CREEP_SHARE, SETTLING_SHARE, WEDGED_SHARE};
use crate::base::wide::Real;
use crate::broad_phase::Layer;
use crate::geometry::lone::collide_hulls;
use crate::geometry::motion::Relative;
use crate::geometry::shape::Depth;
use crate::model::collider::{ColliderData, Traits};
use crate::stages::paths::{Encounter, Path, path_of};
use crate::stages::screen::PartPair;

/// A sweep that has not finished after this many samples stops at the last, and resumes from there.
const MAX_SAMPLES: usize = 40;

/// The share of a sweep by which a search looks past its best impact, for rounding.
const LEEWAY: f32 = 1e-3;

/// How deep two colliders may get before a sweep steps in.
#[derive(Clone, Copy)]
struct Limit {
    /// They touch when they are nearer than this.
    near: f32,
    depth: f32,
    /// They are closing if they come nearer by this much in the rest of the step.
    creep: f32,
    /// Whether the depth is measured from the surface, rather than from however deep they began.
    absolute: bool,
}

impl Limit {
    fn floor(self, first_gap: f32) -> f32 {
        if self.absolute { -self.depth } else { first_gap.capped(0.0) - self.depth }
    }
}

/// The share of its sweep at which a box that meets another first does.
fn entry(moving: Aabb, sweep: Vec2, other: Aabb) -> f32 {
    let inverse = reciprocal(sweep);
    ((other.min - moving.max) * inverse).min((other.max - moving.min) * inverse).max_element()
}

/// A queued impact. The order is by time, and total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Impact {
    /// The bits of a time that is not negative, which sort as the time does.
    time: u32,
    pub colliders: [u32; 2],
    pub parts: [u32; 2],
    /// The body whose sweep found it.
    pub owner: u32,
    /// Each body's count of turns when it was found.
    pub stamps: [u32; 2],
}

impl Impact {
    pub fn time(&self) -> f32 {
        f32::from_bits(self.time)
    }
}

/// The time, up to `until`, at which two parts touch on their way to sinking past the limit.
/// Going on to the limit is what tells an impact from a graze.
fn time_of_impact(
    encounter: &Encounter<'_>,
    parts: [u32; 2],
    start: Relative,
    from: f32,
    until: f32,
    limit: Limit,
) -> Option<f32> {
    let (dt, screened) = (encounter.end(), encounter.traits().intersects(PartPair::SCREENED));
    let (mut time, mut relative, mut floor, mut touched) = (from, start, None, None);
    let ([a, b], origins, swings) = (encounter.hulls(parts), encounter.origins(), encounter.swings());
    let settings = &encounter.view.model.settings;
    for _ in 0..MAX_SAMPLES {
        let mut patch = collide_hulls(&a, &b, &relative.frame(origins), settings.level, settings.slop);
        let mut solid = patch.count > 0.0 && patch.nearest_gap() < limit.near;
        if solid && screened {
            match encounter.part_pair(parts, &relative).screen(patch, touched.is_some()) {
                Some(screened) => patch = screened,
                None if patch.gap < -4.0 * limit.near => return None,
                None => solid = false,
            }
        }
        let floor = *floor.get_or_insert(limit.floor(patch.gap));
        let closing = solid
            && (0..2).any(|i| {
                patch.gaps[i] < limit.near && relative.approach(&patch, i, origins[0]) * (dt - from) > limit.creep
            });
        if patch.gap >= limit.near {
            touched = None;
        } else if closing && (touched.is_none() || patch.gap > -0.25 * limit.near) {
            touched = Some(time);
        }
        if closing && patch.gap < floor + 0.25 * limit.near {
            return touched.filter(|&time| time <= until);
        }

        let distance =
            if patch.gap >= limit.near { patch.gap } else { (patch.gap - floor).at_least(0.25 * limit.near) };
        time += relative.safe_time(patch.normal, distance, swings, dt - time);
        if time.is_nan() || time >= dt || touched.unwrap_or(time) > until {
            return None;
        }
        relative = encounter.relative_at(time);
    }
    Some(time).filter(|&time| time <= until)
}

impl Sweeper<'_> {
    /// The path that a body is on at some time.
    pub(super) fn path_at(&self, body: u32, time: f32) -> Path {
        let first = self.state.by_body.0.get(body as usize).map(|swept| &swept.first_leg);
        first.filter(|first| time < first.dt).copied().unwrap_or_else(|| path_of(self.model, body))
    }

    pub(super) fn encounter_at(&self, colliders: [u32; 2], time: f32) -> Encounter<'_> {
        let bodies = [self.model.colliders[colliders[0]].body, self.model.colliders[colliders[1]].body];
        Encounter {
            view: self.view(),
            colliders,
            bodies,
            paths: [self.path_at(bodies[0], time), self.path_at(bodies[1], time)],
        }
    }

    fn limit_of(&self, encounter: &Encounter<'_>, owner: u32) -> Limit {
        // A pile is the solver's work. The sweeps would only rattle about in it, once they have brought a bullet there.
        let (swept, crowded) =
            (self.state.swept(owner), encounter.bodies.iter().any(|&body| is_crowded(self.links, body)));
        let is_arriving = swept.expected.time < f32::MAX && swept.turns == 0;
        let scope = if crowded && !is_arriving { swept.scope.min(Scope::Deep) } else { swept.scope };
        let [a, b] = encounter.bodies.each(|body| self.model.bodies.extents[body].thickness);
        let yielding_outline =
            encounter.traits().contains(Traits::COMPOUND) && self.model.bodies.is_dynamic(encounter.bodies[0]);
        if self.model.is_wall_to(encounter.bodies) && !yielding_outline {
            let near = self.model.settings.allowance(b);
            let depth = if scope == Scope::Exact { near } else { self.model.wall_allowance(encounter.bodies) };
            // A limb need only keep its own middle out of a wall, and may sink further into one that is far thicker than
            // it is. Near the middle of a wall, the nearest way out may be the far side.
            let depth = if is_limb(self.model, encounter.bodies[1]) && scope != Scope::Exact {
                depth.at_least(0.6 * b + 0.4 * (a - 2.0 * b).floored(0.0).at_most(2.0 * b))
            } else {
                depth
            };
            return Limit { near, depth: 1.5 * depth, creep: CREEP_SHARE * near, absolute: true };
        }
        let near = self.model.settings.allowance(a.at_most(b));
        let exact = Limit { near, depth: 1.5 * near, creep: CREEP_SHARE * near, absolute: true };
        if scope == Scope::Exact || encounter.traits().intersects(Traits::STICKY) {
            exact
        } else if encounter.traits().contains(Traits::COMPOUND) {
            // An outline has notches and thin parts to get lost in, so it is guarded much as a wall is. But
            // bodies that were spent in the last step are wedged, and only the solver can ease them.
            match encounter.bodies.iter().any(|&body| self.state.spent.contains(body)) {
                true => Limit { depth: exact.depth.at_least(WEDGED_SHARE * a.at_most(b)), absolute: false, ..exact },
                false => Limit { creep: SETTLING_SHARE * near, ..exact },
            }
        } else {
            Limit { depth: a.at_most(b), absolute: false, ..exact }
        }
    }

    /// A body's earliest impact from some time on. Given a queue for `all`, it puts the earliest with each collider there instead.
    pub(super) fn first_impact_of(&self, body: u32, from: f32, mut all: Option<&mut Queue>) -> Option<Impact> {
        let swept = self.state.swept(body);
        let (path, from) = (path_of(self.model, body), from.at_least(swept.since).at_least(swept.first_leg.dt));
        let duration = self.model.dt - from;
        let layers = match swept.scope {
            _ if duration <= 0.0 => return None,
            Scope::Walls => Layer::UNYIELDING,
            _ => Layer::ALL,
        };
        if swept.scope == Scope::Walls {
            // Most bodies that are knocked off their paths are nowhere near a wall.
            let (end, mut is_near) = (path.end.position, false);
            let around = Aabb::new(end, end - path.velocity.linear * duration)
                .grown(self.model.bodies.extents[body].reach + self.model.settings.margin);
            self.broad.overlap(self.model.settings.level, layers, around, &mut |_| is_near = true);
            if !is_near {
                return None;
            }
        }
        let start = path.at(from);
        let ignored = |collider: u32| {
            let collider = &self.model.colliders[collider];
            collider.traits.intersects(Traits::SENSOR | Traits::DISCRETE) || collider.filter.meets_nothing()
        };
        let is_in_scope = |collider: u32| {
            let ColliderData { traits, body, .. } = self.model.colliders[collider];
            swept.scope != Scope::Outlines || traits.contains(Traits::COMPOUND) || !self.model.bodies.is_dynamic(body)
        };
        let mut first: Option<Impact> = None;
        for collider in self.model.bodies.colliders_of(body).filter(|&collider| !ignored(collider)) {
            // The box stands for the collider at any angle that it reaches; only its center moves on.
            let bounds = self.broad.bounds_while_turning(self.model, collider, start, path.velocity.angular * duration);
            let sweep = path.velocity.linear * duration;
            self.broad.cast(self.model.settings.level, layers, bounds, sweep, &mut |other| {
                // The search skips boxes that are met after the best impact so far. So none may be found
                // before its box is met, or the result would depend on the shape of the trees.
                let earliest = || from + duration * (entry(bounds, sweep, self.broad.bounds(other)) - 0.5 * LEEWAY);
                if !ignored(other) && self.model.colliders[other].body != body && is_in_scope(other) {
                    self.sweep_pair([collider, other], body, from, &earliest, &mut first);
                    if let Some(all) = &mut all {
                        all.extend(first.take().map(Reverse));
                    }
                }
                first.map_or(1.0, |first| ((first.time() - from) / duration + LEEWAY).capped(1.0))
            });
        }
        first
    }

    /// The next impact of an impact's colliders, on their present paths.
    pub(super) fn next_impact_of_pair(&self, last: &Impact) -> Option<Impact> {
        let mut next = None;
        self.sweep_pair(last.colliders, last.owner, last.time(), &|| 0.0, &mut next);
        next
    }

    /// Replaces `first` if two colliders meet before it.
    #[inline(always)]
    fn sweep_pair(
        &self,
        colliders: [u32; 2],
        owner: u32,
        from: f32,
        earliest: &dyn Fn() -> f32,
        first: &mut Option<Impact>,
    ) {
        #[cfg(test)]
        super::PAIRS.set(super::PAIRS.get() + 1);
        let colliders = self.model.in_pair_order(colliders);
        let bodies = [self.model.colliders[colliders[0]].body, self.model.colliders[colliders[1]].body];
        let mut from = from.at_least(self.state.swept(bodies[0]).since).at_least(self.state.swept(bodies[1]).since);
        while from < self.model.dt && !self.is_settled(bodies) {
            let encounter = self.encounter_at(colliders, from);
            self.sweep_encounter(&encounter, owner, from, earliest, first);
            from = encounter.end();
        }
    }

    #[inline(always)]
    fn sweep_encounter(
        &self,
        encounter: &Encounter<'_>,
        owner: u32,
        from: f32,
        earliest: &dyn Fn() -> f32,
        first: &mut Option<Impact>,
    ) {
        let (colliders, end, clearance) = (encounter.colliders, encounter.end(), encounter.clearance(from));
        if clearance > self.model.settings.slop {
            return;
        }
        let limit = self.limit_of(encounter, owner);
        // The screen may find a deeper contact than the shapes themselves have.
        if clearance > 0.5 * limit.near - limit.depth && !encounter.traits().intersects(PartPair::SCREENED) {
            return;
        }

        // Most neighbors move along with the body, and cannot get deep enough to matter.
        let ([a, b], swings) = (encounter.paths.each(|path| path.velocity), encounter.swings());
        let speed = a.linear.distance(b.linear) + a.angular.abs() * swings[0] + b.angular.abs() * swings[1];
        let harmless = if limit.absolute { limit.creep } else { limit.depth };
        if speed * (end - from) < harmless || !self.model.may_meet(colliders) || self.state.vetoed.contains(&colliders)
        {
            return;
        }
        let start = encounter.relative_at(from);
        encounter.for_each_near(Depth::Skin, &start, end - from, |parts| {
            let until = first.map_or(self.model.dt, |first| first.time());
            if let Some(time) = time_of_impact(encounter, parts, start, from, until, limit) {
                let impact = Impact {
                    time: (earliest().capped(self.model.dt).at_least(time) + 0.0).to_bits(),
                    colliders,
                    parts,
                    owner,
                    stamps: encounter.bodies.each(|body| self.state.swept(body).turns),
                };
                *first = Some(first.map_or(impact, |first| first.min(impact)));
            }
        });
    }
}
