//! Sensors, which are judged after all else, on the paths that bodies really took.

use glam::Vec2;

use crate::base::each::Each;
use crate::base::sort::sort_by_key;
use crate::base::twist::Twist;
use crate::base::wide::Real;
use crate::geometry::shape::Depth;
use crate::graph::Edit;
use crate::model::Model;
use crate::model::collider::Traits;
use crate::solver::Strike;
use crate::stages::paths::{Bend, Encounter, Leg, Path, SHORTEST, list_bends, path_of};

/// Samples after which a body that is still grazing a sensor is taken to have missed it.
const MAX_SAMPLES: usize = 64;

/// The gap between the colliders at the end of the step, or less if it is wide.
fn final_gap(encounter: &Encounter<'_>) -> f32 {
    let (relative, range) =
        (encounter.relative_at(encounter.view.model.dt), 4.0 * encounter.view.model.settings.margin);
    if !encounter.traits().contains(Traits::COMPOUND) {
        return encounter.part_pair([0, 0], &relative).collide().gap;
    }
    let ([a, b], mut least) =
        (encounter.colliders.each(|collider| &encounter.view.model.colliders[collider].shape), range);
    a.near_parts(b, Depth::Solid, relative.frame(encounter.origins()), Vec2::ZERO, range, |parts| {
        if least >= -range {
            least = least.at_most(encounter.part_pair(parts, &relative).collide().gap);
        }
    });
    least
}

/// Whether the colliders overlap at any time between two others.
fn crosses(encounter: &Encounter<'_>, from: f32, until: f32) -> bool {
    let (start, mut crossed) = (encounter.relative_at(from), false);
    encounter.for_each_near(Depth::Solid, &start, until - from, |parts| {
        let mut time = from;
        for _ in 0..MAX_SAMPLES {
            if crossed || time > until {
                return;
            }
            let relative = encounter.relative_at(time);
            let patch = encounter.part_pair(parts, &relative).collide();
            crossed = patch.gap < 0.0;
            time += relative.safe_time(
                patch.normal,
                patch.gap.floored(0.0) + 0.2 * encounter.view.model.settings.slop,
                encounter.swings(),
                until - time,
            );
        }
    });
    crossed
}

/// The ways that bodies took through a step.
#[derive(Clone, Copy)]
struct Ways<'a> {
    model: &'a Model,
    /// Sorted.
    legs: &'a [Leg],
}

impl Ways<'_> {
    /// The stretches of a body's way through this step: when each begins and ends, and its path.
    fn legs_of(&self, body: u32) -> impl Iterator<Item = (f32, f32, Path)> + '_ {
        let legs = self.legs;
        let ended = &legs[legs.partition_point(|leg| leg.body < body)..legs.partition_point(|leg| leg.body <= body)];
        let last = (ended.last().map_or(0.0, |leg| leg.until), self.model.dt, path_of(self.model, body));
        ended.iter().map(|leg| (leg.from, leg.until, leg.path)).chain([last])
    }

    /// A bound on how far any point of a body's outline moved in this step.
    #[inline(always)]
    fn distance_moved(&self, body: u32) -> f32 {
        let swing = self.model.bodies.extents[body].swing;
        let length = |(from, until, path): (f32, f32, Path)| {
            (path.velocity.linear.length() + path.velocity.angular.abs() * swing) * (until - from)
        };
        if self.legs.is_empty() {
            length((0.0, self.model.dt, path_of(self.model, body)))
        } else {
            self.legs_of(body).map(length).sum()
        }
    }

    fn passed_through(&self, encounter: Encounter<'_>) -> bool {
        self.legs_of(encounter.bodies[0]).any(|a| {
            self.legs_of(encounter.bodies[1]).any(|b| {
                let (from, until) = (a.0.at_least(b.0), a.1.at_most(b.1));
                from < until && crosses(&Encounter { paths: [a.2, b.2], ..encounter }, from, until)
            })
        })
    }
}

fn sort_legs(legs: &mut [Leg]) {
    sort_by_key(legs, |leg| (leg.body, leg.until.to_bits(), leg.from.to_bits()));
}

/// Gives legs to the bodies that bounced and have none yet, and sorts them all. `bends` is scratch.
pub(crate) fn trace_bounces(model: &Model, bounces: &[Strike], legs: &mut Vec<Leg>, bends: &mut Vec<Bend>) {
    sort_legs(legs);
    list_bends(model, bounces, &|body| legs.binary_search_by_key(&body, |leg| leg.body).is_err(), bends);
    sort_by_key(bends, |bend| (bend.body, bend.key()));
    for own in bends.chunk_by(|a, b| a.body == b.body) {
        let (body, mut from, mut start) = (own[0].body, 0.0, Twist::ZERO);
        let ends = own.iter().map(|bend| (bend.time, bend.shift)).chain([(model.dt, model.bodies.moves[body].plain())]);
        for (until, shift) in ends {
            if until > from + SHORTEST * model.dt {
                let velocity = shift.minus(start).scaled(1.0 / (until - from));
                let path = Path { end: model.pose_after(body, shift), velocity, dt: until };
                legs.push(Leg { body, from, until, path });
                (from, start) = (until, shift);
            }
        }
    }
    sort_legs(legs);
}

/// Says which colliders entered and left sensors, given the sorted legs of the bodies that did not go straight.
pub(crate) fn update_sensors(edit: &mut Edit<'_>, legs: &[Leg]) {
    // Going backward, a pair that leaves the list is replaced by one that is done.
    for at in (0..edit.graph.sensing().len()).rev() {
        let sensing = edit.graph.sensing()[at];
        let pair = edit.graph.links().pairs()[sensing.pair];
        let ways = Ways { model: edit.model, legs };
        let moved = ways.distance_moved(pair.bodies[0]) + ways.distance_moved(pair.bodies[1]);
        let mut slack = sensing.slack - moved;
        if slack < 0.0 {
            let paths = pair.bodies.each(|body| path_of(edit.model, body));
            let encounter = Encounter { view: edit.view(), colliders: pair.colliders, bodies: pair.bodies, paths };
            let gap = final_gap(&encounter);
            let fast = gap >= 0.0 && moved > gap && !encounter.traits().contains(Traits::DISCRETE);
            if fast && !pair.is_sensing() && ways.passed_through(encounter) {
                edit.announce_as(sensing.pair, true);
            }
            edit.announce_as(sensing.pair, gap < 0.0);
            slack = gap.abs();
            if gap > 0.0 && !edit.broad.bounds(pair.colliders[0]).overlaps(edit.broad.bounds(pair.colliders[1])) {
                edit.destroy_pair(sensing.pair);
                continue;
            }
        }
        edit.graph.set_sensor_slack(at, slack);
        if !pair.bodies.iter().any(|&body| edit.model.bodies.is_moving(body)) {
            edit.idle_pair(sensing.pair);
        }
    }
}
