//! The part of a move that is not the character's own doing: being carried, shoved and freed.

use glam::Vec2;

use super::mover::{MAX_SLIDES, Mover};
use super::probe::{ProbeHit, Spot};
use crate::broad_phase::Layer;
use crate::model::character::CharacterContact;
use crate::model::collider::Traits;
use crate::stages::query::nearest_point_of;

/// The most overlaps that are undone in one step.
const MAX_NUDGES: usize = 8;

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

    /// Moves with the ground.
    pub(super) fn ride(&mut self) {
        let (start, view, up) = (self.position, self.probe.view, self.probe.up);
        if let Some(ground) =
            self.data.ground.filter(|ground| view.model.bodies.resolve(ground.body).is_ok() && !self.data.flying)
        {
            let (body, travel) = (ground.body.0.index, self.probe.travel(ground.body.0.index, ground.point));
            // A lift is not held back by a crate on its rider's head. The solver will raise that too.
            let lifted = |hit: &ProbeHit| view.model.bodies.is_dynamic(hit.body) && hit.normal.dot(up) < -0.5;
            self.slide(travel, |hit| hit.body != body && !lifted(hit), |_, _| {});
            self.data.ground = Some(CharacterContact { point: ground.point + travel, ..ground });
        }
        self.data.carried = (self.position - start) / view.model.dt;
    }

    /// Gives way to the driven bodies that ran into the character, however fast and thin they are.
    pub(super) fn give_way(&mut self) {
        let (view, ground) = (self.probe.view, self.data.ground.map(|ground| ground.body.0.index));
        for &body in &view.model.bodies.driven {
            let moved = view.model.bodies.moves[body];
            let (reach, center) = (view.model.bodies.extents[body].reach, view.model.bodies.poses[body].position);
            let range = reach + moved.linear.length() + self.probe.bounds.reach_from(Vec2::ZERO) + self.probe.skin;
            let near = center.distance(self.position) <= range + self.position.distance(self.start);
            if !near || moved.is_zero() || ground == Some(body) || view.model.characters.find(body).is_ok() {
                continue;
            }
            // Seen from that body, it is the character that came from somewhere.
            let from = self.start + self.probe.travel(body, self.start + self.probe.foot());
            let motion = self.position - from;
            let Some(hit) = self.probe.cast(from, motion, |hit| hit.body == body) else { continue };
            let depth = -motion.dot(hit.normal) * (1.0 - hit.fraction);
            let outrun = self.data.ground.is_none() && self.data.velocity().dot(hit.normal) * view.model.dt >= depth;
            if !outrun {
                self.slide(self.way_out(hit.normal, depth), |hit| hit.body != body, Self::bump);
                if self.probe.is_floor(hit.normal) && !self.data.flying {
                    self.land(&hit);
                } else {
                    self.report(&hit);
                }
            }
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
        let mut deepest = self.deepest_at(self.position);
        if self.is_buried() {
            self.dig_out();
            deepest = self.deepest_at(self.position);
        }
        for _ in 0..MAX_NUDGES {
            let (Some(hit), before) = (deepest, self.position) else { break };
            let outside = |other: &ProbeHit| other.gap > -skin && !view.model.bodies.is_dynamic(other.body);
            self.slide(self.way_out(hit.normal, skin - hit.gap), outside, |_, _| {});
            if self.position == before {
                break;
            }
            deepest = self.deepest_at(self.position);
        }
        self.data.squeezed = deepest.is_some_and(|hit| hit.gap < -skin);
    }

    /// Whether the character's middle is inside a tile that stands still.
    fn is_buried(&self) -> bool {
        let (view, middle) = (self.probe.view, self.position + self.probe.bounds.center());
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
                let position = self.position + way * (spacing * f32::from(ring));
                if self.probe.has_room(position) {
                    (self.position, self.data.ground) = (position, None);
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
