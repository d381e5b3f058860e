//! Contacts as users see them.

use super::Flags;
use crate::{BodyId, ColliderId, Vec2, World};

/// A place where two colliders touch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// Where it is, midway between the surfaces.
    pub point: Vec2,
    /// The distance between the surfaces; negative if they overlap.
    pub separation: f32,
    /// The force that presses them apart, in kg·units/s².
    pub normal_force: f32,
}

/// A patch where two colliders touch. An outline or polyline may touch one collider in several.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The first collider.
    pub a: ColliderId,
    /// The second collider.
    pub b: ColliderId,
    /// The body of `a`.
    pub body_a: BodyId,
    /// The body of `b`.
    pub body_b: BodyId,
    /// The unit normal, from `a` toward `b`.
    pub normal: Vec2,
    /// The friction force on `b` along `normal.perp()`, in kg·units/s².
    pub tangent_force: f32,
    points: [ContactPoint; 2],
    count: usize,
}

impl Contact {
    /// Its one or two points.
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..self.count]
    }
}

impl World {
    /// A pair's contact, if it is touching, with `side` as `a`.
    pub(crate) fn contact_of(&self, index: u32, side: usize) -> Option<Contact> {
        let pair = &self.pairs.list[index];
        let lane = self.contact_lane(index).filter(|_| pair.flags.contains(Flags::TOUCHING))?;
        let poses = pair.bodies.map(|body| self.bodies.poses[body]);
        let geometry = lane.manifold.at(poses);
        let (mut points, mut count) = ([ContactPoint::default(); 2], 0);
        let nearest = usize::from(geometry.gaps[1] < geometry.gaps[0]);
        for i in 0..if lane.manifold.paired > 0.0 { 2 } else { 1 } {
            let (separation, normal_force) = (geometry.gaps[i], lane.forces.normal[i]);
            if i == nearest || normal_force > 0.0 || separation < self.settings.slop {
                points[count] =
                    ContactPoint { point: poses[1].position + geometry.arms[1][i], separation, normal_force };
                count += 1;
            }
        }
        let crate::Touch { a, b, body_a, body_b } = self.touch_of([pair.colliders[side], pair.colliders[1 - side]]);
        let normal = if side == 0 { geometry.normal } else { -geometry.normal };
        Some(Contact { a, b, body_a, body_b, normal, tangent_force: lane.forces.friction, points, count })
    }
}
