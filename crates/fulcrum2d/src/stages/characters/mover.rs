//! One step of a character's own motion: along the ground, up ledges, or through the air.

use glam::Vec2;

use super::probe::{Probe, ProbeHit, Spot};
use crate::base::error::LARGEST;
use crate::base::math::nearest_on_segment;
use crate::model::character::CharacterData;

/// The most surfaces that one motion follows. What is left of it then is lost.
pub(super) const MAX_SLIDES: usize = 12;

/// The least cosine between a normal and up that holds anything up, so that rounding makes no wall a floor.
const LEAST_SUPPORT: f32 = 0.02;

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

pub(super) struct Mover<'a> {
    pub probe: Probe<'a>,
    pub data: &'a mut CharacterData,
    bumps: &'a mut Vec<Bump>,
    pub start: Vec2,
    pub position: Vec2,
}

impl<'a> Mover<'a> {
    pub fn new(mut probe: Probe<'a>, data: &'a mut CharacterData, bumps: &'a mut Vec<Bump>, start: Vec2) -> Self {
        probe.start = Some(start);
        Self { probe, data, bumps, start, position: start }
    }

    /// Makes the whole move, and returns where it ends.
    pub fn take(mut self) -> Vec2 {
        let (dt, stood, jumped) = (self.probe.view.model.dt, self.data.ground.is_some(), self.data.rise > 0.0);
        self.data.hits.clear();
        self.ride();
        self.give_way();
        self.get_free();
        if std::mem::take(&mut self.data.dropping) {
            self.drop_through();
        }
        if self.data.flying {
            self.slide(self.data.velocity() * dt, |_| true, Self::strike);
            self.data.ground = self.footing(self.position, None).map(|(on, spot)| self.probe.contact(on, spot, 0.0));
            return self.position;
        }
        if self.data.rise > 0.0 || self.probe.view.model.fall_rate(self.data.body) < 0.0 {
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
        let view = self.probe.view;
        self.data.walk == 0.0
            && self.data.ground.is_some_and(|ground| self.probe.is_dynamic(ground.body.0.index))
            && self.position.distance(self.start) < 0.1 * view.model.settings.sleep_speed * view.model.dt
    }

    /// The collider underfoot, unless it has been removed.
    pub fn ground(&self) -> Option<(u32, Spot)> {
        let ground = self.data.ground?;
        let collider = self.probe.view.model.resolve_collider(ground.collider).ok()?;
        Some((collider, Spot { point: ground.point, normal: ground.normal }))
    }

    fn stand_on(&mut self, collider: u32, spot: Spot) {
        self.data.ground = Some(self.probe.contact(collider, spot, 0.0));
        (self.data.rise, self.data.drift) = (0.0, 0.0);
    }

    /// Moves until one of the chosen things is in the way, and returns that.
    pub fn advance(&mut self, motion: Vec2, chosen: impl Fn(&ProbeHit) -> bool) -> Option<ProbeHit> {
        let hit = self.probe.cast(self.position, motion, chosen);
        self.position += motion * hit.map_or(1.0, |hit| hit.fraction);
        hit
    }

    /// Adds to the hits, unless that surface is already among them.
    pub fn report(&mut self, hit: &ProbeHit) {
        let (bodies, spot) = (&self.probe.view.model.bodies, hit.spot());
        let theirs = bodies.velocities[hit.body].at(spot.point - bodies.poses[hit.body].position);
        let approach = (theirs - self.data.velocity() - self.data.carried).dot(spot.normal);
        let contact = self.probe.contact(hit.collider, spot, approach.max(0.0));
        if !self.data.hits.iter().any(|old| old.collider == contact.collider && old.normal.dot(contact.normal) > 0.99) {
            self.data.hits.push(contact);
        }
    }

    /// Has what was met pushed, if it is dynamic.
    pub fn bump(&mut self, hit: &ProbeHit) {
        if self.probe.is_dynamic(hit.body) && self.bumps.iter().all(|bump| bump.body != hit.body) {
            // Flat against a crate, it pushes as near to the middle as it can, so as not to tip it.
            let center = self.probe.view.model.bodies.poses[hit.body].position;
            self.bumps.push(Bump {
                body: hit.body,
                point: nearest_on_segment(hit.span[0], hit.span[1], center),
                normal: hit.normal,
                velocity: self.data.velocity() + self.data.carried,
                landing: self.probe.is_floor(hit.normal) && !self.data.flying,
            });
        }
    }

    fn strike(&mut self, hit: &ProbeHit) {
        self.report(hit);
        self.bump(hit);
    }

    pub fn land(&mut self, hit: &ProbeHit) {
        self.strike(hit);
        self.stand_on(hit.collider, hit.spot());
    }

    /// Whether a point is no more than a step above some ground, were that to go on at its slope.
    fn is_within_step(&self, point: Vec2, ground: Spot) -> bool {
        let height = (point - ground.point).dot(ground.normal) / ground.normal.dot(self.probe.up);
        height <= self.data.gait.step_height + 0.25 * self.probe.skin
    }

    /// What the character would stand on at a position, having walked there `from` some ground.
    fn footing(&mut self, position: Vec2, from: Option<Spot>) -> Option<(u32, Spot)> {
        self.probe.look_around(position);
        let (probe, gait) = (&self.probe, self.data.gait);
        let lift = |hit: &ProbeHit| hit.normal.dot(gait.up);
        let supports = || probe.found().iter().filter(|hit| lift(hit) > LEAST_SUPPORT);
        let best = supports().max_by(|a, b| lift(a).total_cmp(&lift(b)))?;
        if probe.is_floor(best.normal) {
            return Some((best.collider, best.spot()));
        }
        // A round foot on the edge of a step has a steep normal, yet stands on the tread. On the edge
        // of a cliff it slips off.
        let perch = supports().find_map(|hit| {
            let tread = hit.tread.filter(|tread| probe.is_floor(tread.normal))?;
            let climbing = hit.normal.dot(gait.right()) * self.data.walk < 0.0;
            let holds = self.is_within_step(tread.point, from?)
                && (climbing || probe.has_floor_within(position, gait.step_height.max(gait.snap_distance)));
            holds.then_some((hit.collider, tread))
        });
        // Between two surfaces that are each too steep, it can fall no farther.
        let opposes = |other: &ProbeHit| {
            let across = other.normal.dot(gait.right()) * best.normal.dot(gait.right());
            across < 0.0 && lift(other) > -LEAST_SUPPORT
        };
        let wedged = || probe.found().iter().any(opposes);
        perch.or_else(|| wedged().then_some((best.collider, Spot { normal: gait.up, ..best.spot() })))
    }

    /// Where the character would come to rest within some depth below a position, and on what.
    fn sound(&mut self, position: Vec2, depth: f32) -> Option<(Vec2, ProbeHit)> {
        let drop = self.probe.up * -(depth + self.probe.skin);
        self.probe.cast(position, drop, |_| true).map(|hit| (position + drop * hit.fraction, hit))
    }

    fn walk(&mut self, duration: f32) {
        let Some((collider, mut ground)) = self.ground() else {
            self.data.ground = None;
            return self.fall(duration);
        };
        self.data.rise = 0.0;
        let distance = (self.data.walk + self.probe.view.model.colliders[collider].material.conveyor_speed) * duration;
        let mut left = distance;
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(ground.normal.perp() * -left, |_| true) else { break };
            left *= 1.0 - hit.fraction;
            if self.probe.is_floor(hit.normal) {
                ground = hit.spot();
            } else if let Some((share, tread)) = self.step_up(left, ground) {
                (left, ground) = (left * (1.0 - share), tread);
            } else {
                self.strike(&hit);
                break;
            }
        }
        // Going over a crest leaves it above the far side, by as much as the two slopes explain.
        let (snap, up) = (self.data.gait.snap_distance, self.probe.up);
        let fall_of = |spot: Spot| (distance * spot.normal.perp_dot(up) / spot.normal.dot(up)).abs();
        let depth = if snap > 0.0 { snap.max(2.0 * distance.abs()) } else { 0.0 };
        self.data.ground = None;
        if let Some((position, _)) = self.sound(self.position, depth)
            && let Some((collider, spot)) = self.footing(position, Some(ground))
            && self.position.distance(position) <= snap + 2.0 * self.probe.skin + fall_of(ground) + fall_of(spot)
        {
            self.position = position;
            self.stand_on(collider, spot);
        }
    }

    /// Tries to go on by rising, crossing and coming down. Returns the share of the distance that
    /// this made good, and the new ground.
    fn step_up(&mut self, distance: f32, ground: Spot) -> Option<(f32, Spot)> {
        let gait = self.data.gait;
        let height = gait.step_height * self.probe.clearance(self.position, gait.up * gait.step_height);
        let (raised, across) = (self.position + gait.up * height, gait.right() * distance);
        let share = self.probe.clearance(raised, across);
        if share == 0.0 || height == 0.0 {
            return None;
        }
        let (position, below) = self.sound(raised + across * share, height + distance.abs())?;
        let (_, tread) = self.footing(position, Some(ground))?;
        let holds =
            self.probe.is_floor(below.normal) || below.tread.is_some_and(|tread| self.probe.is_floor(tread.normal));
        (holds && self.is_within_step(tread.point, ground)).then(|| {
            self.position = position;
            (share, tread)
        })
    }

    fn fall(&mut self, duration: f32) {
        let (up, right) = (self.probe.up, self.data.gait.right());
        // Moving at the mean speed makes the arc exact, so a jump's height is the same at any step length.
        let gain = (-self.probe.view.model.fall_rate(self.data.body) * duration).clamp(-LARGEST, LARGEST);
        let mut motion = (self.data.velocity() + up * (0.5 * gain)) * duration;
        self.data.rise = (self.data.rise + gain).clamp(-LARGEST, LARGEST);
        let (mut left, mut last) = (duration, None);
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(motion, |_| true) else { return };
            let normal = hit.normal;
            (motion, left) = (motion * (1.0 - hit.fraction), left * (1.0 - hit.fraction));
            if self.probe.is_floor(normal) {
                self.land(&hit);
                return self.walk(left);
            }
            self.strike(&hit);
            if normal.dot(right) * self.data.drift < 0.0 {
                self.data.drift = 0.0;
            }
            if self.probe.is_floor(-normal) {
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
