//! Explosions.

use std::f32::consts::PI;

use glam::Vec2;

use super::body::knock_of;
use super::{Body, World};
use crate::base::error::{Quantity, Result, bounded, bounded_vector, finite, non_negative, positive};
use crate::base::math::{Aabb, angle_of, rotation_of};
use crate::base::setters::{setters, unsetters};
use crate::base::sort::sort_by_key;
use crate::base::twist::Twist;
use crate::base::wide::{Real, Vector};
use crate::stages::query::{QueryFilter, each_near, first_hit, nearest_point_of, ray_against};

/// The rays that are spread over the side of a body that faces a blast.
const RAYS: u32 = 16;

/// A radial blast, for [`World::explode`].
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Explosion {
    center: Vec2,
    radius: f32,
    impulse: f32,
    filter: QueryFilter,
    by_width: bool,
    blocked: bool,
    max_speed: Option<f32>,
}

impl Explosion {
    /// A blast that gives `impulse`, in kg·units/s, to a body at its center, fading evenly to nothing
    /// at `radius`. A negative impulse pulls inward.
    pub fn new(center: impl Into<Vec2>, radius: f32, impulse: f32) -> Self {
        let filter = QueryFilter::default();
        Self { center: center.into(), radius, impulse, filter, by_width: false, blocked: false, max_speed: None }
    }

    setters! {
        /// Which colliders feel it, or block it. Default: all but sensors.
        filter: QueryFilter,
        /// Makes the impulse one for each unit of the width that faces the blast, spread over that width, so that a chip
        /// gets less than a wall. Default: false.
        by_width: bool,
        /// Lets static and kinematic bodies shield what is behind them, by the share of it that they hide. Default: false.
        blocked: bool,
        /// The most speed that it gives a body's center of mass, in units/s. Default: any.
        max_speed: f32,
    }

    unsetters! {
        without_max_speed: max_speed,
    }

    fn check(&self) -> Result<()> {
        bounded_vector("center", self.center)?;
        non_negative(Quantity::Radius, bounded(Quantity::Radius, self.radius)?)?;
        finite(Quantity::Impulse, self.impulse)?;
        self.max_speed.map(|speed| positive(Quantity::MaxSpeed, speed)).transpose()?;
        self.filter.check()
    }

    fn impulse_at(&self, distance: f32) -> f32 {
        self.impulse * (1.0 - distance / self.radius).floored(0.0)
    }
}

/// A collider in range, and its nearest point.
#[derive(Clone, Copy)]
struct Target {
    body: u32,
    distance: f32,
    collider: u32,
    point: Vec2,
}

impl World {
    /// Strikes each dynamic body in range, and each character that can be knocked back, once, and away from the blast: at its
    /// nearest point, unless the blast goes [by width](Explosion::by_width). [Breakable](crate::Breakable) colliders that
    /// get more than they bear shatter.
    pub fn explode(&mut self, explosion: Explosion) -> Result<()> {
        explosion.check()?;
        let targets = self.targets_of(&explosion);
        let mut velocities = self.strikes_of(&explosion, &targets)?;
        let breaks = |target: &&Target| {
            let limit = self.model.colliders[target.collider].breakable().map(|it| it.impulse);
            limit.is_some_and(|limit| self.brunt_of(&explosion, **target) > limit)
        };
        let broken: Vec<_> =
            targets.iter().filter(breaks).map(|it| (self.model.collider_id(it.collider), it.point)).collect();
        let shatter =
            |world: &mut Self| broken.iter().for_each(|&(collider, point)| _ = world.shatter(collider, point));
        // By width, the shards can each take their share. Otherwise each would get as much as the whole.
        if explosion.by_width && !broken.is_empty() {
            shatter(self);
            velocities = self.strikes_of(&explosion, &self.targets_of(&explosion)).unwrap_or_default();
        }
        for (body, velocity) in velocities {
            match self.model.knockable(body) {
                Some(at) => self.model.characters.list[at].knock(velocity.linear),
                None => self.edit().set_dynamic_velocity(body, velocity),
            }
        }
        if !explosion.by_width {
            shatter(self);
        }
        Ok(())
    }

    fn feels_blasts(&self, body: u32) -> bool {
        self.model.bodies.is_dynamic(body) || self.model.knockable(body).is_some()
    }

    /// The colliders that a blast may move or break, by body and then by distance.
    fn targets_of(&self, &Explosion { center, radius, ref filter, .. }: &Explosion) -> Vec<Target> {
        let mut targets = Vec::new();
        each_near(self.view(), Aabb::new(center, center).grown(radius), filter, |collider| {
            let data = &self.model.colliders[collider];
            if self.feels_blasts(data.body) || data.breakable().is_some() {
                let point = nearest_point_of(&self.model, collider, center);
                let target = Target { body: data.body, distance: point.distance(center), collider, point };
                targets.extend((target.distance < radius).then_some(target));
            }
        });
        sort_by_key(&mut targets, |target| (target.body, target.distance, target.collider));
        targets
    }

    /// The velocity that a blast leaves each body with, or what it adds to a character's.
    fn strikes_of(&self, explosion: &Explosion, targets: &[Target]) -> Result<Vec<(u32, Twist)>> {
        let strike = |own: &[Target]| {
            let (body, mut blow) = (own[0].body, self.blow_to(explosion, own));
            let is_character = self.model.knockable(body).is_some();
            if let Some(speed) = explosion.max_speed {
                let mass =
                    if is_character { self.model.character_mass(body) } else { self.model.bodies.data[body].mass.mass };
                blow = blow.scaled((speed * mass / blow.linear.length()).capped(1.0));
            }
            match is_character {
                true => knock_of(&self.model, body, blow.linear).map(|change| (body, Twist::new(change, 0.0))),
                false => Ok((body, self.model.velocity_after(body, blow)?)),
            }
        };
        targets.chunk_by(|a, b| a.body == b.body).filter(|own| self.feels_blasts(own[0].body)).map(strike).collect()
    }

    /// The size of the impulse on one collider. From inside, a blast pushes every way at once.
    fn brunt_of(&self, explosion: &Explosion, target: Target) -> f32 {
        if target.distance > self.model.settings.least_size {
            return self.blow_to(explosion, &[target]).linear.length();
        }
        let size = self.model.colliders[target.collider].shape.bounds().size();
        explosion.impulse.abs() * if explosion.by_width { size.max_element().min(explosion.radius) } else { 1.0 }
    }

    /// The impulse on some colliders of one body, the nearest first, about its center.
    fn blow_to(&self, explosion: &Explosion, own: &[Target]) -> Twist {
        let (Target { body, distance, point, .. }, center) = (own[0], explosion.center);
        let (pose, is_outside) = (self.model.bodies.poses[body], distance > self.model.settings.least_size);
        let about_center = |push: Vec2, point: Vec2| Twist::new(push, (point - pose.position).perp_dot(push));
        // From inside a body, the blast pushes toward its center of mass. The origin of any other may be far from its middle.
        let middle = || Body { world: self, index: body }.bounds().map(|bounds| bounds.center());
        let inward = || (!self.model.bodies.is_dynamic(body)).then(middle).flatten().unwrap_or(pose.position) - point;
        let away = if is_outside { point - center } else { inward() }.normalize_or_zero();
        let whole = about_center(away * explosion.impulse_at(distance), point);
        match (explosion.by_width, explosion.blocked && is_outside) {
            (false, false) => return whole,
            (true, _) if !is_outside => return whole.scaled(self.width_of(own, away)),
            _ => {}
        }
        let (mut spread, mut reached, mut open) = (Twist::ZERO, 0, 0);
        let [from, to] = self.angles_of(own, center, away);
        for ray in 0..RAYS {
            let angle = from + (to - from) * (ray as f32 + 0.5) / RAYS as f32;
            let way = away.rotate(rotation_of(angle.into()));
            let hits =
                own.iter().filter_map(|it| ray_against(&self.model, it.collider, center, way * explosion.radius));
            let Some(hit) = hits.reduce(|a, b| if b.fraction < a.fraction { b } else { a }) else { continue };
            reached += 1;
            if !(explosion.blocked && self.is_shielded(explosion, body, hit.point)) {
                // The width of a ray is its share of the angle, times how far it has come.
                let distance = hit.fraction * explosion.radius;
                let push = way * (explosion.impulse_at(distance) * distance * (to - from) / RAYS as f32);
                (spread, open) = (spread.plus(about_center(push, hit.point)), open + 1);
            }
        }
        match reached {
            _ if explosion.by_width => spread,
            0 => whole.scaled(f32::from(!self.is_shielded(explosion, body, point))),
            _ => whole.scaled(open as f32 / reached as f32),
        }
    }

    /// Each corner of some colliders of one body in the world, with the radius around it.
    fn corners_of<'a>(&'a self, own: &'a [Target]) -> impl Iterator<Item = (Vec2, f32)> + 'a {
        let (frame, shapes) =
            (self.model.bodies.frame(own[0].body), own.iter().map(|it| &self.model.colliders[it.collider].shape));
        shapes.flat_map(move |shape| shape.all_corners().map(move |corner| (frame.apply(corner.point), shape.radius)))
    }

    /// How wide they are across a direction.
    fn width_of(&self, own: &[Target], way: Vec2) -> f32 {
        let reach =
            |side: Vec2| self.corners_of(own).map(|(point, radius)| side.dot(point) + radius).fold(f32::MIN, f32::max);
        reach(way.perp()) + reach(-way.perp())
    }

    /// The angles between which they lie as seen from a point, in radians from a direction that meets them.
    fn angles_of(&self, own: &[Target], from: Vec2, way: Vec2) -> [f32; 2] {
        self.corners_of(own).fold([0.0; 2], |[low, high], (point, radius)| {
            let (angle, half) =
                (angle_of(way.unrotate(point - from)), libm::asinf((radius / point.distance(from)).capped(1.0)));
            [low.at_most(angle - half).floored(-PI), high.at_least(angle + half).capped(PI)]
        })
    }

    /// Whether a wall stands between a blast and a point of a body.
    fn is_shielded(&self, Explosion { center, filter, .. }: &Explosion, body: u32, point: Vec2) -> bool {
        // What lies against a wall is not behind it.
        let way = (point - *center) - (point - *center).clamp_length_max(self.model.settings.slop);
        let is_wall = |collider: u32| {
            let data = &self.model.colliders[collider];
            data.body != body
                && !data.is_sensor()
                && !self.model.bodies.is_dynamic(data.body)
                && self.model.characters.find(data.body).is_none()
        };
        let mut test =
            |collider: u32| is_wall(collider).then(|| ray_against(&self.model, collider, *center, way)).flatten();
        first_hit(self.view(), Aabb::new(*center, *center), way, filter, &mut test as &mut dyn FnMut(u32) -> _)
            .is_some()
    }
}
