//! Colliding one pair of hulls, as sweeps and queries do.
//!
//! The narrow phase has a pair in each lane. Here there is only one, so each lane takes a face instead. That leaves no loop
//! whose length depends on the hulls, and so none to mispredict. The bits are the same either way.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use glam::Vec2;

use super::collide::{Face, Faces, Patch, collide, collide_edges};
use super::shape::{Corner, Hull};
use crate::base::each::Each;
use crate::base::math::Pose;
use crate::base::wide::{
    Block, EVERY_LANE, Field, LANES, Level, Real, Simd, Vector, Wide, dispatch, splat_vec, transposed,
};

/// A hull with a corner in each lane. Lanes past its last have its first again.
struct WideHull<S: Simd> {
    simd: S,
    wide: Corner<Wide<S>>,
    points: <Vec2 as Field>::Block,
    normals: <Vec2 as Field>::Block,
}

impl<S: Simd> WideHull<S> {
    #[inline(always)]
    fn load(simd: S, corners: &[Corner]) -> Corner<Wide<S>> {
        transposed(simd, EVERY_LANE.each(|lane| &corners[select_unpredictable(lane < corners.len(), lane, 0)]))
    }

    #[inline(always)]
    fn new(simd: S, wide: Corner<Wide<S>>) -> Self {
        let mut hull = Self { simd, wide, points: Default::default(), normals: Default::default() };
        hull.points.store(wide.point);
        hull.normals.store(wide.normal);
        hull
    }

    #[inline(always)]
    fn face(&self, lane: usize) -> Face<f32> {
        Face { start: self.points.get(lane), end: self.points.get(lane + 1), normal: self.normals.get(lane) }
    }
}

impl<S: Simd> Faces<f32> for WideHull<S> {
    #[inline(always)]
    fn best_face(&self, other: &Self) -> (Face<f32>, f32) {
        let Corner { point, normal } = self.wide;
        let mut least = normal.dot(splat_vec(self.simd, other.points.get(0)));
        for lane in 1..LANES {
            least = least.at_most(normal.dot(splat_vec(self.simd, other.points.get(lane))));
        }
        let (lane, most) = (least - normal.dot(point)).greatest();
        (self.face(lane), most)
    }

    #[inline(always)]
    fn opposing_face(&self, normal: Vec2) -> Face<f32> {
        self.face((-splat_vec(self.simd, normal).dot(self.wide.normal)).greatest().0)
    }

    #[inline(always)]
    fn lowest(&self, direction: Vec2) -> f32 {
        -(-splat_vec(self.simd, direction).dot(self.wide.point)).greatest().1
    }
}

/// Collides two hulls. `frame` is the second's frame as seen from the first's.
#[inline(never)]
pub(crate) fn collide_hulls(a: &Hull<'_>, b: &Hull<'_>, frame: &Pose, level: Level, slop: f32) -> Patch {
    let radii = [a.radius, b.radius];
    // A disc takes one short loop, and a hull with more corners than lanes is rare.
    if ![a, b].iter().all(|hull| (2..=LANES).contains(&hull.corners.len())) {
        return collide(a.corners, b.placed(*frame, &mut ArrayVec::new()), radii, slop);
    }
    dispatch!(level, simd => {
        let frame = Pose { position: splat_vec(simd, frame.position), rotation: splat_vec(simd, frame.rotation) };
        let (a, b) = (WideHull::load(simd, a.corners), WideHull::load(simd, b.corners).placed(frame));
        collide_edges(&WideHull::new(simd, a), &WideHull::new(simd, b), radii, slop)
    })
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, TAU};

    use super::*;
    use crate::base::wide::SimdLevel;
    use crate::geometry::shape::{MAX_CORNERS, Shape};

    #[test]
    fn a_lone_pair_gets_the_patch_that_the_narrow_phase_gives() {
        let (mut rng, mut counts) = (fastrand::Rng::with_seed(1), [0; 3]);
        for _ in 0..4000 {
            // Regular shapes at whole quarter turns and half meters have faces that tie.
            let is_regular = rng.bool();
            let shapes = [0, 1].each(|_| {
                let (count, radius) = (rng.usize(2..=MAX_CORNERS), 0.1 * f32::from(rng.u8(0..2)));
                let angle = |i: usize| (i as f32 + if is_regular { 0.5 } else { 0.8 * rng.f32() }) * TAU / count as f32;
                match (0..count).map(angle).map(Vec2::from_angle).collect::<Vec<_>>()[..] {
                    [a, b] => Shape::capsule(a, b, 0.1 + radius),
                    ref ring => Shape::convex_hull(ring.iter().copied()).unwrap().rounded(radius),
                }
                .unwrap()
            });
            let mut draw = |unit: f32| unit * if is_regular { f32::from(rng.i8(-4..5)) } else { 8.0 * rng.f32() - 4.0 };
            let (frame, [a, b]) =
                (Pose::new(Vec2::new(draw(0.5), draw(0.5)), draw(FRAC_PI_2)), [0, 1].each(|i| shapes[i].part(0)));
            let expected = collide(a.corners, b.placed(frame, &mut ArrayVec::new()), [a.radius, b.radius], 0.005);
            counts[expected.count as usize] += 1;
            for level in SimdLevel::available() {
                let found = collide_hulls(&a, &b, &frame, level.resolve().unwrap(), 0.005);
                assert_eq!(format!("{found:?}"), format!("{expected:?}"), "at {level}");
            }
        }
        assert!(counts.iter().all(|&count| count > 5), "patches with 0, 1 and 2 points: {counts:?}");
    }
}
