//! Colliding one pair of hulls, as sweeps and queries do.
//!
//! The narrow phase has a pair in each lane. Here there is only one, so each lane takes a face instead. That leaves no loop
//! whose length depends on the hulls, and so none to mispredict. The bits are the same either way.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use glam::Vec2;

use super::collide::{Face, Faces, Patch, collide, collide_edges};
use super::shape::{Corner, Hull};
use crate::base::math::Pose;
use crate::base::settings::Settings;
use crate::base::wide::{Block, Field, LANES, Real, Simd, Vector, Wide, dispatch, splat_vec, transposed};

/// A hull with a corner in each lane. Lanes past its last have its first again.
struct Spread<S: Simd> {
    simd: S,
    wide: Corner<Wide<S>>,
    points: <Vec2 as Field>::Block,
    normals: <Vec2 as Field>::Block,
}

impl<S: Simd> Spread<S> {
    #[inline(always)]
    fn load(simd: S, corners: &[Corner]) -> Corner<Wide<S>> {
        let mut lanes = [&corners[0]; LANES];
        for (lane, corner) in lanes.iter_mut().enumerate().skip(1) {
            *corner = &corners[select_unpredictable(lane < corners.len(), lane, 0)];
        }
        transposed(simd, lanes)
    }

    #[inline(always)]
    fn new(simd: S, wide: Corner<Wide<S>>) -> Self {
        let mut spread = Self { simd, wide, points: Default::default(), normals: Default::default() };
        spread.points.store(wide.point);
        spread.normals.store(wide.normal);
        spread
    }

    #[inline(always)]
    fn face(&self, lane: usize) -> Face<f32> {
        Face { start: self.points.get(lane), end: self.points.get(lane + 1), normal: self.normals.get(lane) }
    }
}

impl<S: Simd> Faces<f32> for Spread<S> {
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
pub(crate) fn collide_hulls(a: &Hull<'_>, b: &Hull<'_>, frame: &Pose, settings: &Settings) -> Patch {
    let radii = [a.radius, b.radius];
    // A disc takes one short loop, and a hull with more corners than lanes is rare.
    if ![a, b].iter().all(|hull| (2..=LANES).contains(&hull.corners.len())) {
        return collide(a.corners, b.placed(*frame, &mut ArrayVec::new()), radii, settings.slop);
    }
    dispatch!(settings.level, simd => {
        let frame = Pose { position: splat_vec(simd, frame.position), rotation: splat_vec(simd, frame.rotation) };
        let (a, b) = (Spread::load(simd, a.corners), Spread::load(simd, b.corners).placed(frame));
        collide_edges(&Spread::new(simd, a), &Spread::new(simd, b), radii, settings.slop)
    })
}
