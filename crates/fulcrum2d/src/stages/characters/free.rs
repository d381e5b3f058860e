//! The part of a stride that is not the character's own doing: being carried, shoved and freed.

use glam::Vec2;

use super::feel::{Brush, Spot};
use super::stride::{MAX_SLIDES, Stride};
use crate::broad_phase::Layer;
use crate::model::character::CharacterContact;
use crate::model::collider::Traits;
use crate::stages::query::nearest_point_of;

/// The most overlaps that are undone in one step.
const MAX_NUDGES: usize = 8;

/// A buried character looks for room at this many distances, each a quarter of its size farther.
const MAX_RINGS: u16 = 32;

impl Stride<'_> {
    /// Moves along the chosen things that are in the way, whatever their slope.
    pub(super) fn slide(
        &mut self,
        mut motion: Vec2,
        chosen: impl Fn(&Brush) -> bool,
        mut met: impl FnMut(&mut Self, &Brush),
    ) {
        let wish = motion;
        for _ in 0..MAX_SLIDES {
            let Some(brush) = self.advance(motion, &chosen) else { return };
            met(self, &brush);
            motion = (motion * (1.0 - brush.fraction)).reject_from_normalized(brush.normal);
            if motion.dot(wish) <= 0.0 {
                return;
            }
        }
    }

    /// Moves with the ground.
    pub(super) fn ride(&mut self) {
        let (start, view, up) = (self.position, self.feeler.view, self.feeler.up);
        if let Some(ground) =
            self.data.ground.filter(|ground| view.model.bodies.resolve(ground.body).is_ok() && !self.data.flying)
        {
            let (body, travel) = (ground.body.0.index, self.feeler.travel(ground.body.0.index, ground.point));
            // A lift is not held back by a crate on its rider's head. The solver will raise that too.
            let lifted = |brush: &Brush| view.model.bodies.is_dynamic(brush.body) && brush.normal.dot(up) < -0.5;
            self.slide(travel, |brush| brush.body != body && !lifted(brush), |_, _| {});
            self.data.ground = Some(CharacterContact { point: ground.point + travel, ..ground });
        }
        self.data.carried = (self.position - start) / view.model.dt;
    }

    /// Gives way to the driven bodies that ran into the character, however fast and thin they are.
    pub(super) fn give_way(&mut self) {
        let (view, ground) = (self.feeler.view, self.data.ground.map(|ground| ground.body.0.index));
        for &body in &view.model.bodies.driven {
            let moved = view.model.bodies.moves[body];
            let (reach, center) = (view.model.bodies.extents[body].reach, view.model.bodies.poses[body].position);
            let range = reach + moved.linear.length() + self.feeler.bounds.reach_from(Vec2::ZERO) + self.feeler.skin;
            let near = center.distance(self.position) <= range + self.position.distance(self.start);
            if !near || moved.is_zero() || ground == Some(body) || view.model.characters.find(body).is_ok() {
                continue;
            }
            // Seen from that body, it is the character that came from somewhere.
            let from = self.start + self.feeler.travel(body, self.start + self.feeler.foot());
            let motion = self.position - from;
            let Some(brush) = self.feeler.cast(from, motion, |brush| brush.body == body) else { continue };
            let depth = -motion.dot(brush.normal) * (1.0 - brush.fraction);
            let outrun = self.data.ground.is_none() && self.data.velocity().dot(brush.normal) * view.model.dt >= depth;
            if !outrun {
                self.slide(self.way_out(brush.normal, depth), |brush| brush.body != body, Self::bump);
                if self.feeler.is_floor(brush.normal) && !self.data.flying {
                    self.land(&brush);
                } else {
                    self.report(&brush);
                }
            }
        }
    }

    /// The motion that gains some distance from a surface. From a floor it is straight up, so that
    /// a character does not creep down a slope.
    fn way_out(&self, normal: Vec2, distance: f32) -> Vec2 {
        let up = self.feeler.up;
        if self.feeler.is_floor(normal) { up * (distance / normal.dot(up)) } else { normal * distance }
    }

    /// The overlap that most needs undoing. A dynamic body is the solver's to move, unless it is underfoot.
    fn deepest_at(&mut self, position: Vec2) -> Option<Brush> {
        self.feeler.look_around(position);
        let (feeler, rising) = (&self.feeler, self.data.rise > 0.0);
        let counts = |brush: &&Brush| {
            let passing = rising && feeler.view.model.colliders[brush.collider].one_way().is_some();
            brush.gap < 0.9 * feeler.skin
                && !passing
                && (!feeler.is_dynamic(brush.body) || feeler.is_floor(brush.normal))
        };
        feeler.brushes().iter().filter(counts).min_by(|a, b| a.gap.total_cmp(&b.gap)).copied()
    }

    /// Gets out of overlaps, without passing through anything that it is still outside.
    pub(super) fn get_free(&mut self) {
        let (view, skin) = (self.feeler.view, self.feeler.skin);
        let mut deepest = self.deepest_at(self.position);
        if self.is_buried() {
            self.dig_out();
            deepest = self.deepest_at(self.position);
        }
        for _ in 0..MAX_NUDGES {
            let (Some(brush), before) = (deepest, self.position) else { break };
            let outside = |other: &Brush| other.gap > -skin && !view.model.bodies.is_dynamic(other.body);
            self.slide(self.way_out(brush.normal, skin - brush.gap), outside, |_, _| {});
            if self.position == before {
                break;
            }
            deepest = self.deepest_at(self.position);
        }
        self.data.squeezed = deepest.is_some_and(|brush| brush.gap < -skin);
    }

    /// Whether the character's middle is inside a tile that stands still.
    fn is_buried(&self) -> bool {
        let (view, middle) = (self.feeler.view, self.position + self.feeler.bounds.center());
        let holds = |brush: &Brush| {
            view.broad.layer(brush.collider) == Layer::Static
                && view.model.colliders[brush.collider].traits.contains(Traits::SEAMED)
                && nearest_point_of(view.model, brush.collider, middle) == middle
        };
        self.feeler.brushes().iter().any(holds)
    }

    /// Deep among tiles no one of them knows the way out, so this tries places farther and farther off.
    fn dig_out(&mut self) {
        let (up, spacing) = (self.feeler.up, 0.25 * self.feeler.bounds.size().max_element());
        for ring in 1..=MAX_RINGS {
            for way in [up, up.perp(), -up.perp(), -up] {
                let position = self.position + way * (spacing * f32::from(ring));
                if self.feeler.has_room(position) {
                    (self.position, self.data.ground) = (position, None);
                    return;
                }
            }
        }
    }

    /// Sinks past the one-way collider underfoot, far enough to count as being on the way through.
    pub(super) fn drop_through(&mut self) {
        let view = self.feeler.view;
        let one_way = |collider: u32| view.model.colliders[collider].one_way().is_some();
        let Some((collider, Spot { normal, .. })) = self.ground() else { return };
        if one_way(collider) {
            let sink = self.way_out(normal, self.feeler.skin + 3.0 * view.model.settings.slop);
            self.advance(-sink, |brush| !one_way(brush.collider));
            self.data.ground = None;
        }
    }
}
