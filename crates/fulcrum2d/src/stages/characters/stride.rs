//! One step of a character's own motion: along the ground, up ledges, or through the air.

use glam::Vec2;

use super::feel::{Brush, Feeler, LEAST_SUPPORT, Spot};
use crate::base::error::LARGEST;
use crate::base::math::nearest_on_segment;
use crate::model::character::CharacterData;

/// The most surfaces that one motion follows. What is left of it then is lost.
pub(super) const MAX_SLIDES: usize = 12;

/// A dynamic body that a character ran into.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bump {
    pub body: u32,
    pub point: Vec2,
    pub normal: Vec2,
    /// The character's, in the world.
    pub velocity: Vec2,
    pub landing: bool,
}

pub(super) struct Stride<'a> {
    pub feeler: Feeler<'a>,
    pub data: &'a mut CharacterData,
    bumps: &'a mut Vec<Bump>,
    pub start: Vec2,
    pub position: Vec2,
}

impl<'a> Stride<'a> {
    pub fn new(mut feeler: Feeler<'a>, data: &'a mut CharacterData, bumps: &'a mut Vec<Bump>, start: Vec2) -> Self {
        feeler.start = Some(start);
        Self { feeler, data, bumps, start, position: start }
    }

    /// Makes the whole move, and returns where it ends.
    pub fn take(mut self) -> Vec2 {
        let (dt, stood, jumped) = (self.feeler.view.model.dt, self.data.ground.is_some(), self.data.rise > 0.0);
        self.data.hits.clear();
        self.ride();
        self.give_way();
        self.get_free();
        if std::mem::take(&mut self.data.dropping) {
            self.drop_through();
        }
        if self.data.flying {
            self.slide(self.data.velocity() * dt, |_| true, Self::strike);
            self.data.ground = self.footing(self.position, None).map(|(on, spot)| self.feeler.contact(on, spot, 0.0));
            return self.position;
        }
        if self.data.rise > 0.0 || self.feeler.view.model.fall_rate(self.data.body) < 0.0 {
            self.data.ground = None;
        }
        if self.data.ground.is_some() {
            self.walk(dt)
        } else {
            self.fall(dt)
        }

        if stood && self.data.ground.is_none() {
            // It keeps the ground's velocity, except that a sinking lift does not spoil a jump.
            let (carried, gait) = (self.data.carried, self.data.gait);
            self.data.drift = carried.dot(gait.right());
            self.data.rise += if jumped { carried.dot(gait.up).max(0.0) } else { carried.dot(gait.up) };
        }
        if self.data.ground.is_none() {
            self.data.carried = Vec2::ZERO;
        } else if self.is_only_trembling() {
            (self.position, self.data.carried) = (self.start, Vec2::ZERO);
        }
        self.position
    }

    /// Whether all that moved it is the settling of a dynamic body, which following would keep awake.
    fn is_only_trembling(&self) -> bool {
        let view = self.feeler.view;
        self.data.walk == 0.0
            && self.data.ground.is_some_and(|ground| self.feeler.is_dynamic(ground.body.0.index))
            && self.position.distance(self.start) < 0.1 * view.model.settings.sleep_speed * view.model.dt
    }

    /// The collider underfoot, unless it has been removed.
    pub fn ground(&self) -> Option<(u32, Spot)> {
        let ground = self.data.ground?;
        let collider = self.feeler.view.model.resolve_collider(ground.collider).ok()?;
        Some((collider, Spot { point: ground.point, normal: ground.normal }))
    }

    fn stand_on(&mut self, collider: u32, spot: Spot) {
        self.data.ground = Some(self.feeler.contact(collider, spot, 0.0));
        (self.data.rise, self.data.drift) = (0.0, 0.0);
    }

    /// Moves until one of the chosen things is in the way, and returns that.
    pub fn advance(&mut self, motion: Vec2, chosen: impl Fn(&Brush) -> bool) -> Option<Brush> {
        let brush = self.feeler.cast(self.position, motion, chosen);
        self.position += motion * brush.map_or(1.0, |brush| brush.fraction);
        brush
    }

    /// Adds to the hits, unless that surface is already among them.
    pub fn report(&mut self, brush: &Brush) {
        let (bodies, spot) = (&self.feeler.view.model.bodies, brush.spot());
        let theirs = bodies.velocities[brush.body].at(spot.point - bodies.poses[brush.body].position);
        let approach = (theirs - self.data.velocity() - self.data.carried).dot(spot.normal);
        let hit = self.feeler.contact(brush.collider, spot, approach.max(0.0));
        if !self.data.hits.iter().any(|old| old.collider == hit.collider && old.normal.dot(hit.normal) > 0.99) {
            self.data.hits.push(hit);
        }
    }

    /// Has what was met pushed, if it is dynamic.
    pub fn bump(&mut self, brush: &Brush) {
        if self.feeler.is_dynamic(brush.body) && self.bumps.iter().all(|bump| bump.body != brush.body) {
            // Flat against a crate, it pushes as near to the middle as it can, so as not to tip it.
            let center = self.feeler.view.model.bodies.poses[brush.body].position;
            self.bumps.push(Bump {
                body: brush.body,
                point: nearest_on_segment(brush.span[0], brush.span[1], center),
                normal: brush.normal,
                velocity: self.data.velocity() + self.data.carried,
                landing: self.feeler.is_floor(brush.normal) && !self.data.flying,
            });
        }
    }

    fn strike(&mut self, brush: &Brush) {
        self.report(brush);
        self.bump(brush);
    }

    pub fn land(&mut self, brush: &Brush) {
        self.strike(brush);
        self.stand_on(brush.collider, brush.spot());
    }

    /// Whether a point is no more than a step above some ground, were that to go on at its slope.
    fn is_within_step(&self, point: Vec2, ground: Spot) -> bool {
        let height = (point - ground.point).dot(ground.normal) / ground.normal.dot(self.feeler.up);
        height <= self.data.gait.step_height + 0.25 * self.feeler.skin
    }

    /// What the character would stand on at a position, having walked there `from` some ground.
    fn footing(&mut self, position: Vec2, from: Option<Spot>) -> Option<(u32, Spot)> {
        self.feeler.look_around(position);
        let (feeler, gait) = (&self.feeler, self.data.gait);
        let lift = |brush: &Brush| brush.normal.dot(gait.up);
        let supports = || feeler.brushes().iter().filter(|brush| lift(brush) > LEAST_SUPPORT);
        let best = supports().max_by(|a, b| lift(a).total_cmp(&lift(b)))?;
        if feeler.is_floor(best.normal) {
            return Some((best.collider, best.spot()));
        }
        // A round foot on the edge of a step has a steep normal, yet stands on the tread. On the edge
        // of a cliff it slips off.
        let perch = supports().find_map(|brush| {
            let tread = brush.tread.filter(|tread| feeler.is_floor(tread.normal))?;
            let climbing = brush.normal.dot(gait.right()) * self.data.walk < 0.0;
            let holds = self.is_within_step(tread.point, from?)
                && (climbing || feeler.has_floor_within(position, gait.step_height.max(gait.snap_distance)));
            holds.then_some((brush.collider, tread))
        });
        // Between two surfaces that are each too steep, it can fall no farther.
        let opposes = |other: &Brush| {
            let across = other.normal.dot(gait.right()) * best.normal.dot(gait.right());
            across < 0.0 && lift(other) > -LEAST_SUPPORT
        };
        let wedged = || feeler.brushes().iter().any(opposes);
        perch.or_else(|| wedged().then_some((best.collider, Spot { normal: gait.up, ..best.spot() })))
    }

    /// Where the character would come to rest within some depth below a position, and on what.
    fn sound(&mut self, position: Vec2, depth: f32) -> Option<(Vec2, Brush)> {
        let drop = self.feeler.up * -(depth + self.feeler.skin);
        self.feeler.cast(position, drop, |_| true).map(|brush| (position + drop * brush.fraction, brush))
    }

    fn walk(&mut self, duration: f32) {
        let Some((collider, mut ground)) = self.ground() else {
            self.data.ground = None;
            return self.fall(duration);
        };
        self.data.rise = 0.0;
        let distance = (self.data.walk + self.feeler.view.model.colliders[collider].material.conveyor_speed) * duration;
        let mut left = distance;
        for _ in 0..MAX_SLIDES {
            let Some(brush) = self.advance(ground.normal.perp() * -left, |_| true) else { break };
            left *= 1.0 - brush.fraction;
            if self.feeler.is_floor(brush.normal) {
                ground = brush.spot();
            } else if let Some((share, tread)) = self.step_up(left, ground) {
                (left, ground) = (left * (1.0 - share), tread);
            } else {
                self.strike(&brush);
                break;
            }
        }
        // Going over a crest leaves it above the far side, by as much as the two slopes explain.
        let (snap, up) = (self.data.gait.snap_distance, self.feeler.up);
        let fall_of = |spot: Spot| (distance * spot.normal.perp_dot(up) / spot.normal.dot(up)).abs();
        let depth = if snap > 0.0 { snap.max(2.0 * distance.abs()) } else { 0.0 };
        self.data.ground = None;
        if let Some((position, _)) = self.sound(self.position, depth)
            && let Some((collider, spot)) = self.footing(position, Some(ground))
            && self.position.distance(position) <= snap + 2.0 * self.feeler.skin + fall_of(ground) + fall_of(spot)
        {
            self.position = position;
            self.stand_on(collider, spot);
        }
    }

    /// Tries to go on by rising, crossing and coming down. Returns the share of the distance that
    /// this made good, and the new ground.
    fn step_up(&mut self, distance: f32, ground: Spot) -> Option<(f32, Spot)> {
        let gait = self.data.gait;
        let height = gait.step_height * self.feeler.clearance(self.position, gait.up * gait.step_height);
        let (raised, across) = (self.position + gait.up * height, gait.right() * distance);
        let share = self.feeler.clearance(raised, across);
        if share == 0.0 || height == 0.0 {
            return None;
        }
        let (position, below) = self.sound(raised + across * share, height + distance.abs())?;
        let (_, tread) = self.footing(position, Some(ground))?;
        let holds =
            self.feeler.is_floor(below.normal) || below.tread.is_some_and(|tread| self.feeler.is_floor(tread.normal));
        (holds && self.is_within_step(tread.point, ground)).then(|| {
            self.position = position;
            (share, tread)
        })
    }

    fn fall(&mut self, duration: f32) {
        let (up, right) = (self.feeler.up, self.data.gait.right());
        // Moving at the mean speed makes the arc exact, so a jump's height is the same at any step length.
        let gain = (-self.feeler.view.model.fall_rate(self.data.body) * duration).clamp(-LARGEST, LARGEST);
        let mut motion = (self.data.velocity() + up * (0.5 * gain)) * duration;
        self.data.rise = (self.data.rise + gain).clamp(-LARGEST, LARGEST);
        let (mut left, mut last) = (duration, None);
        for _ in 0..MAX_SLIDES {
            let Some(brush) = self.advance(motion, |_| true) else { return };
            let normal = brush.normal;
            (motion, left) = (motion * (1.0 - brush.fraction), left * (1.0 - brush.fraction));
            if self.feeler.is_floor(normal) {
                self.land(&brush);
                return self.walk(left);
            }
            self.strike(&brush);
            if normal.dot(right) * self.data.drift < 0.0 {
                self.data.drift = 0.0;
            }
            if self.feeler.is_floor(-normal) {
                self.data.rise = self.data.rise.min(0.0);
                motion -= up * motion.dot(up).max(0.0);
            } else if normal.dot(right) * motion.dot(right) < 0.0 {
                // Pressing against a steep slope neither climbs it nor slows the way down.
                motion = motion.project_onto_normalized(up);
            }
            motion -= normal * motion.dot(normal).min(0.0);
            if last.replace(normal).is_some_and(|last: Vec2| last.dot(right) * normal.dot(right) < 0.0) {
                break;
            }
        }
        if self.data.rise > 0.0 {
            self.data.rise = 0.0;
        } else if let Some((collider, spot)) = self.footing(self.position, None) {
            self.stand_on(collider, spot);
        }
    }
}
