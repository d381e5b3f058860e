//! Going between frames, in numbers that read well in a file.

use fulcrum_scene::{EditorFlags, Entity, Scene};
use glam::{Affine2, Vec2};

/// From an entity's own frame to the scene's. No entity means the scene itself.
pub fn frame_of(scene: &Scene, entity: Option<Entity>) -> Affine2 {
    entity.and_then(|entity| scene.entity(entity)).map_or(Affine2::IDENTITY, |entity| entity.world_transform())
}

/// A point of the scene, as `frame` has it.
pub fn local_point(frame: Affine2, point: Vec2) -> [f32; 2] {
    tidy_point(frame.matrix2.inverse() * (point - frame.translation))
}

/// The short decimal that `value` is but for rounding, if there is one: 0.3 for 0.30000001.
pub fn tidy(value: f32) -> f32 {
    tidy_within(value, 4e-6)
}

/// [`tidy`] for degrees, whose rounding is that of radians made larger.
pub fn tidy_angle(degrees: f32) -> f32 {
    tidy_within(degrees, 1e-4)
}

/// A number to five digits, however small it is.
pub fn significant(value: f32) -> f32 {
    format!("{value:.4e}").parse().unwrap_or(value)
}

/// Whether an entity, or one above it, has one of the editor's flags.
pub fn is_flagged(scene: &Scene, entity: Entity, flag: fn(&EditorFlags) -> bool) -> bool {
    std::iter::successors(scene.entity(entity), |entity| scene.entity(entity.parent()?))
        .any(|it| flag(&it.def().editor))
}

/// Whether the pointer passes over an entity.
pub fn is_out_of_reach(scene: &Scene, entity: Entity) -> bool {
    !scene.is_playing() && is_flagged(scene, entity, |flags| flags.locked || flags.hidden)
}

pub fn tidy_point(point: Vec2) -> [f32; 2] {
    point.to_array().map(tidy)
}

fn tidy_within(value: f32, slack: f32) -> f32 {
    // Adding zero turns a negative zero into zero.
    let rounded = [1e2, 1e4].into_iter().map(|scale| ((f64::from(value) * scale).round() / scale) as f32 + 0.0);
    rounded.into_iter().find(|short| (short - value).abs() <= slack + 2e-7 * value.abs()).unwrap_or(value)
}

/// The turn from one direction to another, in degrees. Unlike `Vec2::angle_to`, it is exact near zero.
pub fn degrees_between(from: Vec2, to: Vec2) -> f32 {
    Vec2::new(from.dot(to), from.perp_dot(to)).to_angle().to_degrees()
}

/// How far along the segment from `a` to `b` it comes nearest to `point`, from 0 to 1.
pub fn share_along(a: Vec2, b: Vec2, point: Vec2) -> f32 {
    ((point - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

pub fn distance_to_segment(a: Vec2, b: Vec2, point: Vec2) -> f32 {
    a.lerp(b, share_along(a, b, point)).distance(point)
}
