//! Telling a body that is on its way through a one-way collider from one that has cleared it.

use glam::Vec2;

use crate::base::each::Each;
use crate::base::math::Pose;
use crate::geometry::shape::Hull;
use crate::model::Model;

/// Whether a hull reaches under the line `y = top` anywhere from `x = left` to `right`. `frame` places it in those axes.
fn reaches_under(hull: Hull<'_>, frame: Pose, [left, right]: [f32; 2], top: f32) -> bool {
    (0..hull.corners.len()).any(|i| {
        let [a, b] = [hull.corners[i].point, hull.edge_end(i)].each(|point| frame.apply(point));
        let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
        let height_at = |x: f32| {
            if b.x > a.x { a.y + (b.y - a.y) * ((x - a.x) / (b.x - a.x)).clamp(0.0, 1.0) } else { a.y.min(b.y) }
        };
        b.x > left && a.x < right && height_at(left).min(height_at(right)) - hull.radius < top
    })
}

/// Whether some other part of a collider's body is still under the surface that one part has met.
///
/// The surface is that of `platform`, a hull of the collider `ledge`, which faces `normal` there. `frame` is the
/// body's, in the platform's axes.
pub(super) fn hangs_through(
    model: &Model,
    ledge: u32,
    platform: Hull<'_>,
    normal: Vec2,
    frame: Pose,
    (collider, part): (u32, u32),
) -> bool {
    let axes: Pose = Pose { position: Vec2::ZERO, rotation: -normal.perp() };
    let (mut span, mut top) = ([f32::MAX, f32::MIN], f32::MIN);
    for point in platform.corners.iter().map(|corner| axes.unapply(corner.point)) {
        (span, top) = ([span[0].min(point.x), span[1].max(point.x)], top.max(point.y));
    }
    let (frame, slop) = (axes.relative(frame), model.settings.slop);
    let (span, top) = ([span[0] + 2.0 * slop, span[1] - 2.0 * slop], top + platform.radius - 2.0 * slop);
    let own = model.bodies.colliders_of(model.colliders[collider].body);
    own.filter(|&own| !model.colliders[own].is_sensor() && model.may_meet([ledge, own])).any(|own| {
        let shape = &model.colliders[own].shape;
        shape
            .parts()
            .any(|other| (own, other) != (collider, part) && reaches_under(shape.part(other), frame, span, top))
    })
}
