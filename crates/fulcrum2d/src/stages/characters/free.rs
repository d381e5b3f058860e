//! The part of a move that is not the character's own doing: being carried, shoved and freed.

use glam::Vec2;

use super::mover::{MAX_SLIDES, Mover};
use super::probe::{ProbeHit, Spot};
use super::push::Slip;
use crate::broad_phase::Layer;
use crate::model::character::CharacterContact;
use crate::model::collider::Traits;
use crate::stages::query::nearest_point_of;
use crate::stages::review::can_bear;

/// The most overlaps that are undone in one step.
const MAX_NUDGES: usize = 8;

/// The sine of the narrowest wedge that a character is squeezed out of. It then moves at most five times its depth.
const LEAST_WEDGE: f32 = 0.2;

/// A buried character looks for room at this many distances, each a quarter of its size farther.
const MAX_RINGS: u16 = 32;

impl Mover<'_> {
    /// Moves along the chosen things that are in the way, whatever their slope.
    pub(super) fn slide(
        &mut self,
        mut motion: Vec2,
        chosen: impl Fn(&ProbeHit) -> bool,
        mut met: impl FnMut(&mut Self, &ProbeHit),
    ) {
        let wish = motion;
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(motion, &chosen) else { return };
            met(self, &hit);
            motion = (motion * (1.0 - hit.fraction)).reject_from_normalized(hit.normal);
            if motion.dot(wish) <= 0.0 {
                return;
            }
        }
    }

    /// Begins the real move by going with the ground.
    pub(super) fn ride(&mut self) {
        self.probe.start = Some(self.walker.start);
        self.data.hits.clear();
        let travel = self.data.ground.map(|ground| self.travel_with(ground));
        (self.data.carried, self.data.shoved) = (Vec2::ZERO, Vec2::ZERO);
        if let Some(travel) = travel {
            self.be_carried(if self.is_tremor(travel) { Vec2::ZERO } else { travel }, false);
        }
    }

    /// How far its ground takes it: along the arc of the point that it stands on or, if it slips, along the tangent to that.
    fn travel_with(&mut self, ground: CharacterContact) -> Vec2 {
        let (model, body) = (self.probe.view.model, ground.body.0.index);
        let moved = model.bodies.moves[body];
        let arm = ground.point - (model.bodies.poses[body].position - moved.linear);
        let slip = model.slip_under(self.data, body, moved.at(arm) / model.dt);
        if slip == Vec2::ZERO {
            return self.probe.travel(body, ground.point);
        }
        self.walker.slip = Some(Slip { body, arm, velocity: slip.reject_from_normalized(ground.normal) });
        moved.at(arm) - slip * model.dt
    }

    /// Goes with the character underfoot as far as that has gone its own way.
    pub(super) fn follow_bearer(&mut self) {
        if let Some(ground) = self.data.ground.filter(|_| self.walker.depth > 0) {
            self.be_carried(self.probe.travel(ground.body.0.index, ground.point) - self.walker.ridden, true);
        }
    }

    /// `among_characters` says that those are where they count as being, and so can be in the way.
    fn be_carried(&mut self, travel: Vec2, among_characters: bool) {
        let Some(ground) = self.data.ground.filter(|_| !self.data.flying) else { return };
        let (before, model, up) = (self.walker.position, self.probe.view.model, self.probe.up);
        // A lift is not held back by a crate on its rider's head. The solver will raise that too.
        let stops = |hit: &ProbeHit| match model.bodies.is_dynamic(hit.body) {
            true => hit.normal.dot(up) >= -0.5,
            false => among_characters || model.active_character(hit.body).is_none(),
        };
        self.slide(travel, |hit| hit.body != ground.body.0.index && stops(hit), |_, _| {});
        self.data.ground = Some(CharacterContact { point: ground.point + travel, ..ground });
        self.data.carried += (self.walker.position - before) / model.dt;
    }

    /// Gives way to what ran into the character, however fast and thin it is. Returns whether that moved it, and so may have
    /// taken it into another side of the same body, or into a character that must give way in turn.
    pub(super) fn give_way(&mut self) -> bool {
        let (start, before, bodies) = (self.walker.start, self.walker.position, &self.probe.view.model.bodies);
        self.probe.start = Some(start);
        let near = self.probe.lend_bodies(&[Layer::Driven, Layer::Awake], start, before - start);
        near.iter().filter(|&&body| !bodies.moves[body].is_zero()).for_each(|&body| self.give_way_to(body));
        self.probe.return_bodies(near);
        self.walker.position.distance(before) > 0.01 * self.probe.skin
    }

    fn give_way_to(&mut self, body: u32) {
        let (view, start) = (self.probe.view, self.walker.start);
        let is_dynamic = self.probe.is_dynamic(body);
        let is_pushed = self.data.pushing.contains(&body);
        let is_ground = self.data.ground.is_some_and(|ground| ground.body.0.index == body);
        let own_velocity = view.model.own_velocity(self.data);
        let bears = is_dynamic && can_bear(view, body, self.data.body);
        if is_dynamic && !is_pushed && !bears && own_velocity == Vec2::ZERO {
            return;
        }
        // Seen from that body, it is the character that came from somewhere.
        let travel = self.probe.travel(body, start + self.probe.foot());
        let (from, own, is_character) = (start + travel, self.walker.position - start, self.probe.is_character(body));
        let (motion, up, floor_cosine) = (self.walker.position - from, self.probe.up, self.probe.floor_cosine);
        let yields = |hit: &ProbeHit| match is_character {
            // Of two characters, the one that was taken farther toward the other has its way.
            true => travel.dot(hit.normal) > (-own.dot(hit.normal)).max(0.0),
            false => !is_ground || self.data.flying || hit.normal.dot(up) < floor_cosine,
        };
        if motion.length() < 0.01 * self.probe.skin {
            return;
        }
        let depth_of = |hit: &ProbeHit| -motion.dot(hit.normal) * (1.0 - hit.fraction);
        let hits = self.probe.obstacles(from, motion).filter(|hit| hit.body == body && yields(hit));
        let Some(&hit) = hits.max_by(|a, b| depth_of(a).total_cmp(&depth_of(b))) else { return };

        // What it was about to do anyway counts toward that, and is not done twice.
        let (depth, before) = (depth_of(&hit), self.walker.position);
        let intended = (own_velocity * view.model.dt - self.walker.credit).dot(hit.normal);
        // The solver has kept any other dynamic body out of it. But that may have followed it past where it started.
        let is_left_out = is_pushed || is_ground || bears && self.probe.is_floor(hit.normal);
        let follows = is_dynamic && !is_left_out;
        let depth = if follows { depth.min(intended).max(0.0) } else { depth };
        let is_firm = |other: &ProbeHit| match view.model.bodies.is_dynamic(other.body) {
            true => other.normal.dot(up) >= floor_cosine,
            false => view.model.active_character(other.body).is_none(),
        };
        self.slide(self.way_out(hit.normal, depth), |other| other.body != body && is_firm(other), |_, _| {});
        let outruns = follows || intended >= depth && self.data.footing().is_none();
        if self.probe.is_floor(hit.normal) && !self.data.flying && !outruns {
            return self.land(&hit, view.model.dt);
        }
        let credit = hit.normal * intended.min(depth).max(0.0);
        self.walker.credit += credit;
        if !outruns {
            self.report(&hit);
            self.data.shoved +=
                if is_dynamic { Vec2::ZERO } else { (self.walker.position - before - credit) / view.model.dt };
        }
    }

    /// The motion that gains some distance from a surface. From a floor it is straight up, so that
    /// a character does not creep down a slope.
    fn way_out(&self, normal: Vec2, distance: f32) -> Vec2 {
        let up = self.probe.up;
        if self.probe.is_floor(normal) { up * (distance / normal.dot(up)) } else { normal * distance }
    }

    /// The overlap that most needs undoing. A dynamic body is the solver's to move, unless it is underfoot.
    fn deepest_at(&mut self, position: Vec2) -> Option<ProbeHit> {
        self.probe.look_around(position);
        let (probe, rising) = (&self.probe, self.data.rise > 0.0);
        let counts = |hit: &&ProbeHit| {
            let passing = rising && probe.view.model.colliders[hit.collider].one_way().is_some();
            hit.gap < 0.9 * probe.skin && !passing && (!probe.is_dynamic(hit.body) || probe.is_floor(hit.normal))
        };
        probe.found().iter().filter(counts).min_by(|a, b| a.gap.total_cmp(&b.gap)).copied()
    }

    /// Gets out of overlaps, without passing through anything that it is still outside.
    pub(super) fn get_free(&mut self) {
        let (view, skin) = (self.probe.view, self.probe.skin);
        let mut deepest = self.deepest_at(self.walker.position);
        if self.is_buried() {
            self.dig_out();
            deepest = self.deepest_at(self.walker.position);
        }
        for _ in 0..MAX_NUDGES {
            let (Some(hit), before) = (deepest, self.walker.position) else { break };
            let outside = |other: &ProbeHit| other.gap > -skin && !view.model.bodies.is_dynamic(other.body);
            let mut blocker = None;
            self.slide(self.way_out(hit.normal, skin - hit.gap), outside, |_, other| blocker = Some(other.normal));
            // In a wedge, the rest of the way out runs along what is in the way.
            if let Some(along) = blocker.map(Vec2::perp).filter(|along| along.dot(hit.normal).abs() > LEAST_WEDGE) {
                let left = skin - hit.gap - (self.walker.position - before).dot(hit.normal);
                self.advance(along * (left.max(0.0) / along.dot(hit.normal)), outside);
            }
            if self.walker.position == before {
                break;
            }
            deepest = self.deepest_at(self.walker.position);
        }
        self.data.squeezed = deepest.is_some_and(|hit| hit.gap < -skin);
    }

    /// Whether the character's middle is inside a tile that stands still.
    fn is_buried(&self) -> bool {
        let (view, middle) = (self.probe.view, self.walker.position + self.probe.bounds.center());
        let holds = |hit: &ProbeHit| {
            view.broad.layer(hit.collider) == Layer::Static
                && view.model.colliders[hit.collider].traits.contains(Traits::SEAMED)
                && nearest_point_of(view.model, hit.collider, middle) == middle
        };
        self.probe.found().iter().any(holds)
    }

    /// Deep among tiles no one of them knows the way out, so this tries places farther and farther off.
    fn dig_out(&mut self) {
        let (up, spacing) = (self.probe.up, 0.25 * self.probe.bounds.size().max_element());
        for ring in 1..=MAX_RINGS {
            for way in [up, up.perp(), -up.perp(), -up] {
                let position = self.walker.position + way * (spacing * f32::from(ring));
                if self.probe.has_room(position) {
                    (self.walker.position, self.data.ground) = (position, None);
                    return;
                }
            }
        }
    }

    /// Sinks past the one-way collider underfoot, far enough to count as being on the way through.
    pub(super) fn drop_through(&mut self) {
        let view = self.probe.view;
        let one_way = |collider: u32| view.model.colliders[collider].one_way().is_some();
        let Some((collider, Spot { normal, .. })) = self.ground() else { return };
        if one_way(collider) {
            let sink = self.way_out(normal, self.probe.skin + 3.0 * view.model.settings.slop);
            self.advance(-sink, |hit| !one_way(hit.collider));
            self.data.ground = None;
        }
    }
}
