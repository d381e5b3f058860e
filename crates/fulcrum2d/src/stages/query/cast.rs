//! Ray and shape casts.

use glam::Vec2;

use super::passes;
use crate::base::arena::{BodyId, ColliderId};
use crate::base::each::Each;
use crate::base::math::{Aabb, Pose};
use crate::base::wide::{Real, Vector};
use crate::broad_phase::Layer;
use crate::geometry::collide::Patch;
use crate::geometry::ray::{Entry, Ray};
use crate::geometry::shape::{Depth, Shape};
use crate::graph::View;
use crate::model::Model;
use crate::stages::query::QueryFilter;
use crate::stages::screen::PartPair;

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
    /// The index of the [edge](crate::Shape::edge) of its shape that was hit; at a corner, one of the two that meet
    /// there. A circle has none.
    pub edge: Option<usize>,
}

/// A moving shape as it reaches one part of a collider, in that collider's frame.
pub(crate) struct Arrival<'a> {
    pub fraction: f32,
    pub parts: [u32; 2],
    pub part_pair: PartPair<'a>,
    pub patch: Patch,
    /// The ends of the stretch of the collider's surface that is nearest.
    pub span: [Vec2; 2],
}

impl Arrival<'_> {
    /// The stretch of the collider's surface that is no more than `slack` farther from the shape than the nearest is.
    pub fn face(&self, slack: f32) -> [Vec2; 2] {
        let (Patch { points, gaps, .. }, i) = (self.patch, usize::from(self.patch.gaps[1] < self.patch.gaps[0]));
        if self.span[0] != self.span[1] {
            return self.span;
        }
        let share = slack / (gaps[1 - i] - gaps[i]).max(slack);
        [self.span[0], self.span[0] + (points[1 - i] - points[i]) * share]
    }
}

fn cast_hit(model: &Model, collider: u32, point: Vec2, normal: Vec2, fraction: f32, edge: Option<usize>) -> CastHit {
    CastHit {
        collider: model.collider_id(collider),
        body: model.bodies.id(model.colliders[collider].body),
        point,
        normal,
        fraction,
        edge,
    }
}

pub(crate) fn ray_against(model: &Model, collider: u32, origin: Vec2, translation: Vec2) -> Option<CastHit> {
    let frame = model.bodies.frame(model.colliders[collider].body);
    let (shape, magnitude) =
        (&model.colliders[collider].shape, |point: Vec2| point.abs().max(frame.position.abs()).max_element());
    let ray = Ray {
        origin: frame.unapply(origin),
        translation: frame.rotation.unrotate(translation),
        magnitude: magnitude(origin),
    };
    let entry @ Entry { fraction, normal, part, corner } = ray.enter(shape)?;
    let point = origin + translation * fraction;
    let point = entry.foothold(shape, frame.unapply(point), magnitude(point)).map_or(point, |local| frame.apply(local));
    Some(cast_hit(model, collider, point, frame.rotation.rotate(normal), fraction, shape.edge_from(part, corner)))
}

/// The earliest of the hits that `test` finds along a box's sweep.
pub(crate) fn first_hit(
    view: View<'_>,
    from: Aabb,
    translation: Vec2,
    filter: &QueryFilter,
    mut test: impl FnMut(u32) -> Option<CastHit>,
) -> Option<CastHit> {
    let mut first: Option<CastHit> = None;
    view.broad.cast(view.model.settings.level, Layer::ALL, from, translation, &mut |collider| {
        if passes(view.model, collider, filter)
            && let Some(hit) = test(collider)
            && first.is_none_or(|first| (hit.fraction, hit.collider) < (first.fraction, first.collider))
        {
            first = Some(hit);
        }
        first.map_or(1.0, |first| first.fraction)
    });
    first
}

/// Where a moving shape first runs into one collider.
pub(crate) fn shape_against(
    view: View<'_>,
    collider: u32,
    shape: &Shape,
    pose: Pose,
    translation: Vec2,
) -> Option<CastHit> {
    let frame = view.model.bodies.frame(view.model.colliders[collider].body);
    let sweep = frame.rotation.unrotate(translation);
    let mut first: Option<CastHit> = None;
    each_arrival(view, collider, shape, pose, translation, 0.0, |Arrival { fraction, parts, patch, span, .. }| {
        if patch.normal.dot(sweep) < -1e-5 * sweep.length() && first.is_none_or(|first| fraction < first.fraction) {
            let (point, normal) = (frame.apply(span[0].midpoint(span[1])), frame.rotation.rotate(patch.normal));
            let edge = view.model.colliders[collider].shape.edge_facing(parts[0], patch.normal);
            first = Some(cast_hit(view.model, collider, point, normal, fraction, edge));
        }
        first.map_or(1.0, |first| first.fraction)
    });
    first
}

/// Visits each part of a collider as a moving shape comes within `skin` of its open side.
/// `visit` returns the fraction past which nothing more is wanted.
pub(crate) fn each_arrival(
    view: View<'_>,
    collider: u32,
    shape: &Shape,
    pose: Pose,
    translation: Vec2,
    skin: f32,
    mut visit: impl FnMut(Arrival<'_>) -> f32,
) {
    let frame = view.model.bodies.frame(view.model.colliders[collider].body);
    let (start, sweep) = (frame.relative(pose), frame.rotation.unrotate(translation));
    let tolerance =
        0.02 * view.model.settings.slop + 4.0 * f32::EPSILON * (start.position.abs() + sweep.abs()).max_element();
    let mut limit = 1.0;
    view.model.colliders[collider].shape.near_parts(shape, Depth::Solid, start, sweep, skin + tolerance, |parts| {
        let mut fraction = 0.0;
        for _ in 0..MAX_SAMPLES {
            let part_pair = PartPair::with_shape(view, collider, shape, parts, start.moved_by(sweep * fraction));
            let patch = part_pair.collide();
            if patch.gap < skin + tolerance {
                let Some(patch) = part_pair.screen(patch, false) else { return };
                let i = usize::from(patch.gaps[1] < patch.gaps[0]);
                let depth = if patch.flipped > 0.0 { patch.radius } else { -(patch.radius + patch.gaps[i]) };
                let flat = (patch.gaps[0] - patch.gaps[1]).abs() < tolerance;
                let span = if flat { patch.points } else { [patch.points[i]; 2] };
                let span = span.each(|point| point + patch.normal * depth);
                limit = visit(Arrival { fraction, parts, part_pair, patch, span });
                return;
            }
            fraction += (patch.gap - skin) / (-patch.normal.dot(sweep)).floored(crate::base::math::TINY);
            if fraction > limit {
                return;
            }
        }
    });
}
