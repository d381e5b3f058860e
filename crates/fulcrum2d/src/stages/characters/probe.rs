//! What a character would meet at some position, or on some way.

use glam::Vec2;

use crate::base::each::Each;
use crate::base::math::{Aabb, Pose};
use crate::base::sort::sort_by_key;
use crate::base::thresholds::SKIN;
use crate::base::twist::Twist;
use crate::base::wide::{Vector, sin_cos};
use crate::broad_phase::Layer;
use crate::geometry::shape::Depth;
use crate::graph::View;
use crate::model::character::{CharacterContact, Gait};
use crate::model::collider::Traits;
use crate::model::hook::{Approach, Hook};
use crate::stages::query::{QueryFilter, each_arrival, each_near, first_hit, ray_against};
use crate::stages::screen::PartPair;

/// A point of a surface, and the normal there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub point: Vec2,
    pub normal: Vec2,
}

/// A meeting with one part of a collider.
#[derive(Clone, Copy, Debug)]
pub(super) struct ProbeHit {
    pub collider: u32,
    pub body: u32,
    /// The character's collider.
    pub own: u32,
    /// How much of the motion came before it.
    pub fraction: f32,
    pub gap: f32,
    /// From the collider toward the character.
    pub normal: Vec2,
    /// The ends of the stretch of the collider's surface that is nearest.
    pub span: [Vec2; 2],
    /// The same with all that is nearly as near, which does not jump as a flat face rocks.
    pub face: [Vec2; 2],
    /// If that is a corner, the most level spot on it.
    pub tread: Option<Spot>,
}

impl ProbeHit {
    pub fn spot(&self) -> Spot {
        Spot { point: self.span[0].midpoint(self.span[1]), normal: self.normal }
    }
}

#[derive(Default)]
pub(super) struct Scratch {
    near: Vec<u32>,
    found: Vec<ProbeHit>,
    /// These are lent out, to be read while the probe is used.
    way: Vec<ProbeHit>,
    bodies: Vec<u32>,
}

impl Scratch {
    /// What the last look found.
    pub fn found(&self) -> &[ProbeHit] {
        &self.found
    }
}

pub(super) struct Probe<'a> {
    pub view: View<'a>,
    pub body: u32,
    pub up: Vec2,
    pub skin: f32,
    pub floor_cosine: f32,
    /// The bounds of the character's solid colliders, about its origin and along the world's axes.
    pub bounds: Aabb,
    /// Where it began this step, once all else has moved.
    pub start: Option<Vec2>,
    /// Where it last looked around, if it has cast nothing since.
    looked_at: Option<Vec2>,
    hook: Hook<'a>,
    scratch: &'a mut Scratch,
}

impl<'a> Probe<'a> {
    pub fn new(view: View<'a>, body: u32, gait: Gait, hook: Hook<'a>, scratch: &'a mut Scratch) -> Self {
        let (skin, floor_cosine) = (SKIN * view.model.settings.slop, gait.floor_cosine());
        let mut probe = Self {
            view,
            body,
            up: gait.up,
            skin,
            floor_cosine,
            bounds: Aabb::EMPTY,
            start: None,
            looked_at: None,
            hook,
            scratch,
        };
        let bounds = |collider: u32| view.model.colliders[collider].shape.bounds().placed(probe.pose_at(Vec2::ZERO));
        probe.bounds = probe.solids().map(bounds).reduce(Aabb::union).unwrap_or(Aabb::new(Vec2::ZERO, Vec2::ZERO));
        probe
    }

    fn solids(&self) -> impl Iterator<Item = u32> + use<'a> {
        let view = self.view;
        view.model.bodies.colliders_of(self.body).filter(|&own| !view.model.colliders[own].is_sensor())
    }

    fn pose_at(&self, position: Vec2) -> Pose {
        Pose { position, ..self.view.model.bodies.poses[self.body] }
    }

    pub fn is_floor(&self, normal: Vec2) -> bool {
        normal.dot(self.up) >= self.floor_cosine
    }

    pub fn is_dynamic(&self, body: u32) -> bool {
        self.view.model.bodies.is_dynamic(body)
    }

    /// The point below the character's middle that is as low as any of it, from its origin.
    pub fn foot(&self) -> Vec2 {
        let (pose, middle) = (self.pose_at(Vec2::ZERO), self.bounds.center());
        let depths = self.solids().map(|own| &self.view.model.colliders[own].shape).flat_map(|shape| {
            shape.all_corners().map(move |corner| (middle - pose.apply(corner.point)).dot(self.up) + shape.radius)
        });
        middle - self.up * depths.fold(0.0, f32::max)
    }

    pub fn contact(&self, collider: u32, Spot { point, normal }: Spot, approach_speed: f32) -> CharacterContact {
        let body = self.view.model.bodies.id(self.view.model.colliders[collider].body);
        CharacterContact { collider: self.view.model.collider_id(collider), body, point, normal, approach_speed }
    }

    /// How far a body's move in this step took the part of it that began at a point.
    pub fn travel(&self, body: u32, point: Vec2) -> Vec2 {
        let bodies = &self.view.model.bodies;
        let Twist { linear, angular, .. } = bodies.moves[body];
        if angular == 0.0 {
            return linear;
        }
        let arm = point - (bodies.poses[body].position - linear);
        linear + (sin_cos::<f32>(angular).rotate(arm) - arm)
    }

    /// Whether the character would be in a collider by more than some depth, on whichever side.
    fn sinks_into(&self, collider: u32, position: Vec2, depth: f32) -> bool {
        let other = &self.view.model.colliders[collider];
        let (pose, mut sinks) = (self.view.model.bodies.frame(other.body).relative(self.pose_at(position)), false);
        for shape in
            self.solids().filter(|&own| self.meets(own, collider)).map(|own| &self.view.model.colliders[own].shape)
        {
            other.shape.near_parts(shape, Depth::Solid, pose, Vec2::ZERO, 0.0, |parts| {
                sinks = sinks || PartPair::with_shape(self.view, collider, shape, parts, pose).collide().gap < -depth;
            });
        }
        sinks
    }

    /// Whether the character would overlap nothing at a position.
    pub fn has_room(&mut self, position: Vec2) -> bool {
        self.look_around(position);
        !self.scratch.near.iter().any(|&collider| self.sinks_into(collider, position, 0.0))
    }

    /// Whether the character began this step on its way through a one-way collider that has since moved.
    fn was_passing(&self, collider: u32) -> bool {
        let other = &self.view.model.colliders[collider];
        let moved = other.one_way().is_some() && !self.view.model.bodies.moves[other.body].is_zero();
        self.start.filter(|_| moved).is_some_and(|start| {
            self.sinks_into(
                collider,
                start + self.travel(other.body, start + self.foot()),
                2.0 * self.view.model.settings.slop,
            )
        })
    }

    /// The first floor that the character touches at a position.
    pub fn floor_at(&mut self, position: Vec2) -> Option<CharacterContact> {
        self.look_around(position);
        let floor = self.found().iter().find(|hit| self.is_floor(hit.normal))?;
        Some(self.contact(floor.collider, floor.spot(), 0.0))
    }

    fn meets(&self, own: u32, other: u32) -> bool {
        let [own, other] = [own, other].each(|collider| &self.view.model.colliders[collider]);
        own.body != other.body
            && own.filter.meets(other.filter)
            && !self.view.model.joints_forbid_contact(own.body, other.body)
    }

    /// How much higher than it is a collider counts as being, if it belongs to a character that this one bears.
    fn headroom_of(&self, collider: u32) -> Vec2 {
        let (model, other) = (self.view.model, &self.view.model.colliders[collider]);
        let rider = other.traits.contains(Traits::CHARACTER).then(|| model.active_character(other.body)).flatten();
        let is_borne = |&at: &usize| model.bearers_of(at).any(|bearer| model.characters.list[bearer].body == self.body);
        rider.filter(is_borne).map_or(Vec2::ZERO, |at| model.characters.list[at].headroom)
    }

    /// Lists in rising order the solid colliders near a way.
    fn list_near(&self, from: Vec2, motion: Vec2, range: f32, near: &mut Vec<u32>) {
        let bounds = Aabb::new(self.bounds.min + from, self.bounds.max + from).swept(motion);
        near.clear();
        each_near(self.view, bounds.grown(range + self.view.model.settings.margin), &QueryFilter::default(), |other| {
            near.extend(self.solids().any(|own| self.meets(own, other)).then_some(other));
        });
        near.sort_unstable();
    }

    /// Every part that comes within `range` on a way, as it first does so.
    fn gather(&mut self, from: Vec2, motion: Vec2, range: f32) -> &[ProbeHit] {
        let (view, pose, up, mut near) =
            (self.view, self.pose_at(from), self.up, std::mem::take(&mut self.scratch.near));
        self.list_near(from, motion, range, &mut near);
        self.scratch.found.clear();
        self.looked_at = None;
        let pairs = self.solids().flat_map(|own| near.iter().map(move |&collider| (own, collider)));
        for (own, collider) in pairs {
            if !self.meets(own, collider) || self.was_passing(collider) {
                continue;
            }
            let body = view.model.colliders[collider].body;
            let (frame, pose) = (view.model.bodies.frame(body), pose.moved_by(-self.headroom_of(collider)));
            each_arrival(view, collider, &view.model.colliders[own].shape, pose, motion, range, |arrival| {
                let normal = frame.rotation.rotate(arrival.patch.normal);
                let tread = arrival.part_pair.tread(arrival.span[0], arrival.patch.normal, frame.rotation.unrotate(up));
                let hit = ProbeHit {
                    collider,
                    body,
                    own,
                    fraction: arrival.fraction,
                    gap: arrival.patch.gap,
                    normal,
                    span: arrival.span.each(|point| frame.apply(point)),
                    face: arrival.face(view.model.settings.margin).each(|point| frame.apply(point)),
                    tread: tread.map(|tread| tread.placed(frame)).map(|at| Spot { point: at.point, normal: at.normal }),
                };
                let approach = || Approach {
                    colliders: [collider, own],
                    parts: arrival.parts,
                    poses: [view.model.bodies.poses[body], pose.moved_by(motion * arrival.fraction)],
                    velocities: [view.model.bodies.velocities[body], Twist::new(motion / view.model.dt, 0.0)],
                    point: hit.span[0],
                    normal,
                    speed: (-normal.dot(motion) / view.model.dt).max(0.0),
                };
                if !view.model.is_hooked([collider, own]) || view.model.ask_hook(self.hook, &approach()).is_some() {
                    self.scratch.found.push(hit);
                }
                1.0
            });
        }
        self.scratch.near = near;
        &self.scratch.found
    }

    /// What the character touches or overlaps at a position, by the last look.
    pub fn found(&self) -> &[ProbeHit] {
        &self.scratch.found
    }

    /// Finds what the character touches or overlaps at a position, for [`Probe::found`].
    pub fn look_around(&mut self, position: Vec2) {
        if self.looked_at != Some(position) {
            self.gather(position, Vec2::ZERO, 1.5 * self.skin);
            self.looked_at = Some(position);
        }
    }

    /// All that stops a motion.
    pub fn obstacles(&mut self, from: Vec2, motion: Vec2) -> impl Iterator<Item = &ProbeHit> {
        // What the motion would sink into by less than rounding does not stop it.
        let length = motion.length();
        let graze = (1e-4 * length).min(0.01 * self.skin).max(1e-6 * length);
        let found = if length > 0.0 { self.gather(from, motion, self.skin) } else { &[] };
        found.iter().filter(move |hit| hit.normal.dot(motion) < -graze)
    }

    /// The first of the chosen things that stops a motion.
    pub fn cast(&mut self, from: Vec2, motion: Vec2, chosen: impl Fn(&ProbeHit) -> bool) -> Option<ProbeHit> {
        self.obstacles(from, motion).filter(|hit| chosen(hit)).min_by(|a, b| a.fraction.total_cmp(&b.fraction)).copied()
    }

    /// All that stops a motion, nearest first.
    pub fn lend_way(&mut self, from: Vec2, motion: Vec2) -> Vec<ProbeHit> {
        let mut way = std::mem::take(&mut self.scratch.way);
        way.clear();
        way.extend(self.obstacles(from, motion));
        sort_by_key(&mut way, |hit| hit.fraction);
        way
    }

    pub fn return_way(&mut self, way: Vec<ProbeHit>) {
        self.scratch.way = way;
    }

    /// The other bodies of some layers whose proxies come near a way, in rising order.
    pub fn lend_bodies(&mut self, layers: &[Layer], from: Vec2, motion: Vec2) -> Vec<u32> {
        let (mut bodies, model) = (std::mem::take(&mut self.scratch.bodies), self.view.model);
        let bounds =
            Aabb::new(self.bounds.min + from, self.bounds.max + from).swept(motion).grown(model.settings.margin);
        bodies.clear();
        self.view.broad.overlap(model.settings.level, layers, bounds, &mut |other| {
            bodies.extend(Some(model.colliders[other].body).filter(|&body| body != self.body));
        });
        bodies.sort_unstable();
        bodies.dedup();
        bodies
    }

    pub fn return_bodies(&mut self, bodies: Vec<u32>) {
        self.scratch.bodies = bodies;
    }

    /// The velocity of what was met, where it was met.
    pub fn velocity_of(&self, hit: &ProbeHit) -> Vec2 {
        let bodies = &self.view.model.bodies;
        bodies.velocities[hit.body].at(hit.spot().point - bodies.poses[hit.body].position)
    }

    pub fn is_character(&self, body: u32) -> bool {
        self.view.model.active_character(body).is_some()
    }

    /// The share of a motion that is free.
    pub fn clearance(&mut self, from: Vec2, motion: Vec2) -> f32 {
        self.cast(from, motion, |_| true).map_or(1.0, |hit| hit.fraction)
    }

    /// Whether there is anything to stand on within some depth below the character's foot.
    pub fn has_floor_within(&self, position: Vec2, depth: f32) -> bool {
        let (origin, ray) = (position + self.foot(), self.up * -(depth + self.skin));
        let hit = first_hit(self.view, Aabb::new(origin, origin), ray, &QueryFilter::default(), |other| {
            ray_against(self.view.model, other, origin, ray).filter(|_| self.solids().any(|own| self.meets(own, other)))
        });
        hit.is_some_and(|hit| self.is_floor(hit.normal))
    }
}
