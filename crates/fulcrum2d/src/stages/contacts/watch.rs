//! Finding the pairs that have moved enough to be collided again. Keeping a contact while its bodies
//! have barely moved is Erin Catto's contact recycling.

use super::rounds::Scratch;
use crate::base::wide::{LANES, Mask, Real, Simd, Vector, gather, lanes_in, splat};
use crate::geometry::motion::Relative;
use crate::graph::{View, WatchBlock};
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

/// Queues the stale pairs of some blocks. Returns whether there are any.
#[inline(always)]
pub(super) fn find_stale<S: Simd>(
    simd: S,
    view: View<'_>,
    watches: &[WatchBlock],
    apart: bool,
    scratch: &mut Scratch,
) -> bool {
    let mut any = false;
    for (index, watch) in watches.iter().enumerate() {
        for lane in lanes_in(stale_lanes(simd, &view.model.bodies, watch, apart.then_some(view.model.dt))) {
            scratch.queue(view, watch, index * LANES + lane);
            any = true;
        }
    }
    any
}
