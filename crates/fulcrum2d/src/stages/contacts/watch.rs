//! Finding the pairs that have moved enough to be collided again. Keeping a contact while its bodies
//! have barely moved is Erin Catto's contact recycling.

use crate::base::wide::{Mask, Real, Simd, Vector, gather, splat};
use crate::geometry::motion::Relative;
use crate::graph::WatchBlock;
use crate::model::Model;

/// The lanes that have used up their slack. For pairs that are apart, the motion of the coming step counts too: they
/// must be caught before they touch.
#[inline(always)]
pub(super) fn stale_lanes<S: Simd>(simd: S, model: &Model, watch: &WatchBlock, is_apart: bool) -> u8 {
    let (bodies, [a, b]) = (&model.bodies, &watch.bodies);
    let poses = [gather(simd, &bodies.poses.0, a), gather(simd, &bodies.poses.0, b)];
    let (now, then, reach) = (poses[0].relative(poses[1]), watch.pose.load(simd), watch.reach.load(simd));
    let shift = now.position - then.position;
    let (mut squared, mut moved) = (shift.dot(shift), (now.rotation - then.rotation).length() * reach);
    if is_apart {
        let velocities = [gather(simd, &bodies.velocities.0, a), gather(simd, &bodies.velocities.0, b)];
        let (sweep, deviation) = Relative::new(poses, velocities).rough_corridor(reach, splat(simd, model.dt));
        // No point of a straight sweep is farther off than both of its ends.
        (squared, moved) = (squared.at_least((shift + sweep).dot(shift + sweep)), moved + deviation);
    }
    (squared.sqrt() + moved).above(watch.slack.load(simd)).bits()
}
