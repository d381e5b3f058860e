//! Finding the pairs that have moved enough to be collided again. Keeping a contact while its bodies
//! have barely moved is Erin Catto's contact recycling.

use crate::base::wide::{Mask, Real, Simd, Vector, gather, splat};
use crate::geometry::motion::Relative;
use crate::graph::WatchBlock;
use crate::model::body::Bodies;

/// The lanes that have used up their slack. With `ahead`, the motion of a coming step that long
/// counts too: pairs that are apart must be caught before they touch.
#[inline(always)]
pub(super) fn stale_lanes<S: Simd>(simd: S, bodies: &Bodies, watch: &WatchBlock, ahead: Option<f32>) -> u8 {
    let poses = [gather(simd, &bodies.poses.0, &watch.bodies[0]), gather(simd, &bodies.poses.0, &watch.bodies[1])];
    let (now, then, reach) = (poses[0].relative(poses[1]), watch.pose.load(simd), watch.reach.load(simd));
    let mut moved = (now.position - then.position).length() + (now.rotation - then.rotation).length() * reach;
    if let Some(dt) = ahead {
        let velocities = [
            gather(simd, &bodies.velocities.0, &watch.bodies[0]),
            gather(simd, &bodies.velocities.0, &watch.bodies[1]),
        ];
        moved += Relative::new(poses, velocities).travel(reach, splat(simd, dt));
    }
    moved.above(watch.slack.load(simd)).bits()
}
