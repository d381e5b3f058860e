//! Ray and shape casts.

use super::ray::Ray;
use crate::broad_phase::Layer;
use crate::error::{bounded, bounded_vector};
use crate::math::Pose;
use crate::narrow_phase::{Meeting, Patch};
use crate::shape::Depth;
use crate::sort::sort_by_key;
use crate::wide::{Real, Vector};
use crate::{Aabb, BodyId, ColliderId, QueryFilter, Result, Shape, Vec2, World};

/// Newton's method on a convex distance needs far fewer, even at a graze.
const MAX_SAMPLES: usize = 48;

/// What a cast hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The collider.
    pub collider: ColliderId,
    /// Its body.
    pub body: BodyId,
    /// The point on its surface.
    pub point: Vec2,
    /// Its unit normal there.
    pub normal: Vec2,
    /// How much of the translation came before the hit, from 0 to 1.
    pub fraction: f32,
}

/// A moving shape as it reaches one part of a collider, in that collider's frame.
pub(crate) struct Arrival<'a> {
    pub fraction: f32,
    pub meeting: Meeting<'a>,
    pub patch: Patch,
    /// The ends of the stretch of the collider's surface that is nearest.
    pub span: [Vec2; 2],
}

impl World {
    fn cast_hit(&self, collider: u32, point: Vec2, normal: Vec2, fraction: f32) -> CastHit {
        CastHit {
            collider: self.collider_id(collider),
            body: self.bodies.id(self.colliders[collider].body),
            point,
            normal,
            fraction,
        }
    }

    /// The earliest of the hits that `test` finds along a box's sweep.
    pub(crate) fn first_hit(
        &self,
        from: Aabb,
        translation: Vec2,
        filter: QueryFilter,
        mut test: impl FnMut(u32) -> Option<CastHit>,
    ) -> Option<CastHit> {
        let mut first: Option<CastHit> = None;
        self.broad.cast(self.settings.level, Layer::ALL, from, translation, &mut |collider| {
            if self.passes(collider, filter)
                && let Some(hit) = test(collider)
                && first.is_none_or(|first| (hit.fraction, hit.collider) < (first.fraction, first.collider))
            {
                first = Some(hit);
            }
            first.map_or(1.0, |first| first.fraction)
        });
        first
    }

    pub(crate) fn ray_against(&self, collider: u32, origin: Vec2, translation: Vec2) -> Option<CastHit> {
        let frame = self.bodies.frame(self.colliders[collider].body);
        let ray = Ray { origin: frame.unapply(origin), translation: frame.rotation.unrotate(translation) };
        let (fraction, normal) = ray.enter(&self.colliders[collider].shape)?;
        Some(self.cast_hit(collider, origin + translation * fraction, frame.rotation.rotate(normal), fraction))
    }

    /// The first surface that a ray enters on its way from `origin` by `translation`.
    /// A ray does not hit a surface that it leaves, nor the back of a one-sided polyline.
    pub fn cast_ray(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Result<Option<CastHit>> {
        let (origin, translation) =
            (bounded_vector("origin", origin.into())?, bounded_vector("translation", translation.into())?);
        Ok(self.first_hit(Aabb::new(origin, origin), translation, filter, |collider| {
            self.ray_against(collider, origin, translation)
        }))
    }

    /// Where a ray first enters each collider on its way, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: impl Into<Vec2>,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Result<Vec<CastHit>> {
        let (origin, translation) =
            (bounded_vector("origin", origin.into())?, bounded_vector("translation", translation.into())?);
        let mut hits = Vec::new();
        self.first_hit(Aabb::new(origin, origin), translation, filter, |collider| {
            hits.extend(self.ray_against(collider, origin, translation));
            None
        });
        sort_by_key(&mut hits, |hit| (hit.fraction, hit.collider));
        Ok(hits)
    }

    /// The first thing that a shape runs into as it moves from a pose by `translation`.
    ///
    /// What it touches at the start counts, at a fraction of zero, only if it is moving further in.
    /// Seams do not stop it, and one-way colliders do only from their solid side.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        position: impl Into<Vec2>,
        angle: f32,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Result<Option<CastHit>> {
        let pose = Pose::new(bounded_vector("position", position.into())?, bounded("angle", angle)?);
        let translation = bounded_vector("translation", translation.into())?;
        let from = shape.bounds().placed(pose);
        Ok(self.first_hit(from, translation, filter, |collider| self.shape_against(collider, shape, pose, translation)))
    }

    /// Where a moving shape first runs into one collider.
    fn shape_against(&self, collider: u32, shape: &Shape, pose: Pose, translation: Vec2) -> Option<CastHit> {
        let frame = self.bodies.frame(self.colliders[collider].body);
        let sweep = frame.rotation.unrotate(translation);
        let mut first: Option<CastHit> = None;
        self.each_arrival(collider, shape, pose, translation, 0.0, |Arrival { fraction, patch, span, .. }| {
            if patch.normal.dot(sweep) < -1e-5 * sweep.length() && first.is_none_or(|first| fraction < first.fraction) {
                let (point, normal) = (frame.apply(span[0].midpoint(span[1])), frame.rotation.rotate(patch.normal));
                first = Some(self.cast_hit(collider, point, normal, fraction));
            }
            first.map_or(1.0, |first| first.fraction)
        });
        first
    }

    /// Visits each part of a collider as a moving shape comes within `skin` of its open side.
    /// `visit` returns the fraction past which nothing more is wanted.
    pub(crate) fn each_arrival(
        &self,
        collider: u32,
        shape: &Shape,
        pose: Pose,
        translation: Vec2,
        skin: f32,
        mut visit: impl FnMut(Arrival<'_>) -> f32,
    ) {
        let frame = self.bodies.frame(self.colliders[collider].body);
        let (start, sweep) = (frame.relative(pose), frame.rotation.unrotate(translation));
        let tolerance =
            0.02 * self.settings.slop + 4.0 * f32::EPSILON * (start.position.abs() + sweep.abs()).max_element();
        let mut limit = 1.0;
        self.colliders[collider].shape.near_parts(shape, Depth::Solid, start, sweep, skin + tolerance, |parts| {
            let mut fraction = 0.0;
            for _ in 0..MAX_SAMPLES {
                let meeting = Meeting::with_shape(self, collider, shape, parts, start.moved_by(sweep * fraction));
                let patch = meeting.collide();
                if patch.gap < skin + tolerance {
                    let Some(patch) = meeting.screen(patch, false) else { return };
                    let i = usize::from(patch.gaps[1] < patch.gaps[0]);
                    let depth = if patch.flipped > 0.0 { patch.radius } else { -(patch.radius + patch.gaps[i]) };
                    let flat = (patch.gaps[0] - patch.gaps[1]).abs() < tolerance;
                    let span = if flat { patch.points } else { [patch.points[i]; 2] };
                    let span = span.map(|point| point + patch.normal * depth);
                    limit = visit(Arrival { fraction, meeting, patch, span });
                    return;
                }
                fraction += (patch.gap - skin) / (-patch.normal.dot(sweep)).floored(crate::math::TINY);
                if fraction > limit {
                    return;
                }
            }
        });
    }
}
