//! One step of a character's own motion: along the ground, up ledges, or through the air.

use glam::Vec2;

use super::Walker;
use super::probe::{Probe, ProbeHit, Spot};
use crate::base::error::LARGEST;
use crate::model::character::{CharacterContact, CharacterData};

/// The most surfaces that one motion follows. What is left of it then is lost.
pub(super) const MAX_SLIDES: usize = 12;

/// The least cosine between a normal and up that holds anything up, so that rounding makes no wall a floor.
const LEAST_SUPPORT: f32 = 0.02;

/// Adds a contact to a list, unless that surface is already in it.
fn add_once(list: &mut Vec<CharacterContact>, contact: CharacterContact) {
    if !list.iter().any(|old| old.collider == contact.collider && old.normal.dot(contact.normal) > 0.99) {
        list.push(contact);
    }
}

pub(super) struct Mover<'a> {
    pub probe: Probe<'a>,
    pub data: &'a mut CharacterData,
    pub walker: &'a mut Walker,
}

impl<'a> Mover<'a> {
    pub fn new(probe: Probe<'a>, data: &'a mut CharacterData, walker: &'a mut Walker) -> Self {
        Self { probe, data, walker }
    }

    /// Makes the second phase of the move.
    pub fn take(&mut self) {
        let (model, gait, jumped) = (self.probe.view.model, self.data.gait, self.data.rise > 0.0);
        self.probe.start = Some(self.walker.start);
        self.follow_bearer();
        self.get_free();
        if std::mem::take(&mut self.data.dropping) {
            self.drop_through();
        }
        self.slide(self.walker.tug, |_| true, Self::report);
        if self.data.flying {
            self.slide(self.data.velocity() * model.dt - self.walker.credit, |_| true, Self::strike);
            self.data.ground =
                self.footing(self.walker.position, None).map(|(on, spot)| self.probe.contact(on, spot, 0.0));
            return self.list_touches();
        }
        let belt = self.data.ground.map_or(Vec2::ZERO, |ground| ground.tangent() * self.walker.belt);
        let is_hoisted = self.walker.tug.dot(gait.up) > self.probe.skin;
        if self.data.rise > 0.0 || is_hoisted || model.fall_rate(self.data.body) < 0.0 {
            self.data.ground = None;
        }
        if self.data.ground.is_some() {
            self.walk(model.dt)
        } else {
            // Its ground has carried it for this step already, but a conveyor has not.
            self.walker.credit -= belt * model.dt;
            self.fall(model.dt)
        }

        if self.walker.stood && self.data.ground.is_none() {
            // It keeps the ground's velocity, except that a sinking lift does not spoil a jump.
            let carried = self.data.carried + belt;
            self.data.drift = carried.dot(gait.right());
            self.data.rise += if jumped { carried.dot(gait.up).max(0.0) } else { carried.dot(gait.up) };
        }
        if self.data.ground.is_none() {
            self.data.carried = Vec2::ZERO;
        } else if self.is_tremor(self.walker.position - self.walker.start) {
            (self.walker.position, self.data.carried) = (self.walker.start, Vec2::ZERO);
        }
        self.list_touches();
    }

    /// Whether a move is only the settling of a dynamic body underfoot, which following would keep awake.
    pub fn is_tremor(&self, travel: Vec2) -> bool {
        let model = self.probe.view.model;
        self.data.walk == 0.0
            && self.data.ground.is_some_and(|ground| self.probe.is_dynamic(ground.body.0.index))
            && travel.length() < 0.1 * model.settings.sleep_speed * model.dt
    }

    fn list_touches(&mut self) {
        self.probe.look_around(self.walker.position);
        let (probe, CharacterData { touches, ground, .. }) = (&self.probe, &mut *self.data);
        touches.clear();
        for hit in probe.found() {
            // The edge of a step that it stands on is ground, however steep the normal there.
            let tread = hit.tread.filter(|tread| ground.is_some_and(|ground| ground.point == tread.point));
            add_once(touches, probe.contact(hit.collider, tread.unwrap_or(hit.spot()), 0.0));
        }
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
        let hit = self.probe.cast(self.walker.position, motion, chosen);
        self.walker.position += motion * hit.map_or(1.0, |hit| hit.fraction);
        hit
    }

    fn approach_to(&self, hit: &ProbeHit) -> f32 {
        (self.probe.velocity_of(hit) - self.data.velocity() - self.data.carried).dot(hit.normal).max(0.0)
    }

    /// Adds to the hits.
    pub fn report(&mut self, hit: &ProbeHit) {
        let contact = self.probe.contact(hit.collider, hit.spot(), self.approach_to(hit));
        add_once(&mut self.data.hits, contact);
    }

    /// Loses as much of its drift and its recoil as would take it into a wall or a ceiling.
    fn strike(&mut self, hit: &ProbeHit) {
        self.report(hit);
        let right = self.data.gait.right();
        let across = hit.normal.dot(right);
        if !self.data.flying && (across == 0.0 || self.probe.is_floor(-hit.normal)) {
            return;
        }
        let way = if self.data.flying { -hit.normal } else { right * -across.signum() };
        let mut room = (self.probe.velocity_of(hit) - self.data.carried).dot(way).max(0.0);
        let drift = self.data.drift * right.dot(way);
        self.data.drift -= (drift - room).max(0.0) * right.dot(way);
        room -= drift.clamp(0.0, room);
        self.data.recoil -= way * (self.data.recoil.dot(way) - room).max(0.0);
    }

    /// Comes down on some ground, which carries it sideways for the `duration` that is left of the step.
    pub fn land(&mut self, hit: &ProbeHit, duration: f32) {
        self.report(hit);
        if self.probe.is_dynamic(hit.body) && self.walker.landing.is_none() {
            self.walker.landing = Some((*hit, self.approach_to(hit)));
        }
        let (right, along, velocity) = (self.data.gait.right(), -hit.normal.perp(), self.probe.velocity_of(hit));
        let already = self.data.carried.dot(right);
        // What it kept from its last ground is what this one has to change.
        self.data.carried += right * self.data.drift;
        let across = (velocity - self.probe.view.model.slip_under(self.data, hit.body, velocity)).dot(right);
        self.data.carried += right * (across - already - self.data.drift);
        self.walker.credit -= along * ((across - already) * duration / along.dot(right));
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
        let (Some(contact), Some((_, mut ground))) = (self.data.ground, self.ground()) else {
            self.data.ground = None;
            return self.fall(duration);
        };
        self.data.rise = 0.0;
        let distance = (self.data.pace() + self.probe.view.model.belt_under(&contact)) * duration
            - std::mem::take(&mut self.walker.credit).dot(contact.tangent());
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
        if let Some((position, _)) = self.sound(self.walker.position, depth)
            && let Some((collider, spot)) = self.footing(position, Some(ground))
            && self.walker.position.distance(position) <= snap + 2.0 * self.probe.skin + fall_of(ground) + fall_of(spot)
        {
            self.walker.position = position;
            self.stand_on(collider, spot);
        }
    }

    /// Tries to go on by rising, crossing and coming down. Returns the share of the distance that
    /// this made good, and the new ground.
    pub fn step_up(&mut self, distance: f32, ground: Spot) -> Option<(f32, Spot)> {
        let gait = self.data.gait;
        let height = gait.step_height * self.probe.clearance(self.walker.position, gait.up * gait.step_height);
        let (raised, across) = (self.walker.position + gait.up * height, gait.right() * distance);
        let share = self.probe.clearance(raised, across);
        if share == 0.0 || height == 0.0 {
            return None;
        }
        let (position, below) = self.sound(raised + across * share, height + distance.abs())?;
        let (_, tread) = self.footing(position, Some(ground))?;
        let holds =
            self.probe.is_floor(below.normal) || below.tread.is_some_and(|tread| self.probe.is_floor(tread.normal));
        (holds && self.is_within_step(tread.point, ground)).then(|| {
            self.walker.position = position;
            (share, tread)
        })
    }

    fn fall(&mut self, duration: f32) {
        let (up, right) = (self.probe.up, self.data.gait.right());
        // Moving at the mean speed makes the arc exact, so a jump's height is the same at any step length.
        let gain = (-self.probe.view.model.fall_rate(self.data.body) * duration).clamp(-LARGEST, LARGEST);
        let mut motion =
            (self.data.velocity() + up * (0.5 * gain)) * duration - std::mem::take(&mut self.walker.credit);
        self.data.rise = (self.data.rise + gain).clamp(-LARGEST, LARGEST);
        let (mut left, mut last) = (duration, None);
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(motion, |_| true) else { return };
            let normal = hit.normal;
            (motion, left) = (motion * (1.0 - hit.fraction), left * (1.0 - hit.fraction));
            if self.probe.is_floor(normal) {
                self.land(&hit, left);
                return self.walk(left);
            }
            self.strike(&hit);
            if self.probe.is_floor(-normal) {
                self.data.rise =
                    self.data.rise.min((self.probe.velocity_of(&hit) - self.data.carried).dot(up).max(0.0));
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
        } else if let Some((collider, spot)) = self.footing(self.walker.position, None) {
            self.stand_on(collider, spot);
        }
    }
}
