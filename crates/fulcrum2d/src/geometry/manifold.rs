//! A contact that can be kept while its bodies move a little.

use glam::Vec2;

use crate::base::math::Pose;
use crate::base::wide::{Real, Simd, Vector, Wide, lane_record, pick};
use crate::geometry::collide::Patch;

/// A plane that is fixed to one body, the reference, and up to two points that are fixed to the
/// other. Each is given relative to its body's center.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Manifold<R: Real = f32> {
    /// The plane's normal, pointing away from the reference.
    pub normal: R::Vec,
    /// The height along the normal at which a point touches.
    pub plane: R,
    pub points: [R::Vec; 2],
    /// The radius around the points.
    pub radius: R,
    /// One if the second body is the reference, else zero.
    pub flipped: R,
    /// One if there are two points, else zero.
    pub paired: R,
    /// When in the step the bodies are expected to meet, in seconds. Zero if they are near already.
    pub time: R,
}

lane_record!(impl Manifold / ManifoldBlock { normal: Vec2, plane: f32, points: [Vec2; 2], radius: f32, flipped: f32, paired: f32, time: f32, });

impl Default for Manifold {
    fn default() -> Self {
        crate::base::wide::Block::get(&ManifoldBlock::default(), 0)
    }
}

impl ManifoldBlock {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Manifold<Wide<S>> {
        Manifold {
            normal: self.normal.load(simd),
            plane: self.plane.load(simd),
            points: [self.points[0].load(simd), self.points[1].load(simd)],
            radius: self.radius.load(simd),
            flipped: self.flipped.load(simd),
            paired: self.paired.load(simd),
            time: self.time.load(simd),
        }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, manifold: Manifold<Wide<S>>) {
        self.normal.store(manifold.normal);
        self.plane.store(manifold.plane);
        self.points[0].store(manifold.points[0]);
        self.points[1].store(manifold.points[1]);
        self.radius.store(manifold.radius);
        self.flipped.store(manifold.flipped);
        self.paired.store(manifold.paired);
        self.time.store(manifold.time);
    }
}

/// A manifold at some poses, along the world's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Geometry<R: Real = f32> {
    /// From the first body toward the second.
    pub normal: R::Vec,
    /// From each body's center to each point.
    pub arms: [[R::Vec; 2]; 2],
    pub gaps: [R; 2],
}

/// The same, as a solver needs it.
pub(crate) struct Levers<R: Real> {
    pub normal: R::Vec,
    /// `r × n` for each body and each point, and `r × n⊥` for each body and the nearer point.
    pub of_normal: [[R; 2]; 2],
    pub of_tangent: [R; 2],
    pub gaps: [R; 2],
}

impl<R: Real> Manifold<R> {
    /// From a patch in the first body's frame. `origin` is that frame's origin and `second` is the
    /// other body's center, both as seen from the first body's center.
    #[inline(always)]
    pub fn new(patch: Patch<R>, origin: R::Vec, second: Pose<R>, time: R) -> Self {
        let flipped = patch.flipped.over(0.5);
        let points = [patch.points[0] + origin, patch.points[1] + origin];
        Self {
            normal: pick(flipped, second.rotation.unrotate(-patch.normal), patch.normal),
            plane: patch.normal.dot(pick(flipped, second.position - points[0], points[0])) - patch.gaps[0],
            points: [
                pick(flipped, points[0], second.unapply(points[0])),
                pick(flipped, points[1], second.unapply(points[1])),
            ],
            radius: patch.radius,
            flipped: patch.flipped,
            paired: (patch.count - 1.0).floored(0.0),
            time,
        }
    }

    /// The levers of the arms that [`Manifold::at`] gives, for half the work.
    ///
    /// Turning both vectors leaves their products alone, so the plane's normal is taken into the frame of the points.
    /// The other body's levers differ from those by the lever of the line between the centers.
    #[inline(always)]
    pub fn levers_at(&self, [a, b]: [Pose<R>; 2]) -> Levers<R> {
        let (flipped, zero, between) = (self.flipped.over(0.5), self.plane.zero(), b.position - a.position);
        let outward = pick(flipped, b.rotation, a.rotation).rotate(self.normal);
        let local = pick(flipped, a.rotation, b.rotation).unrotate(outward);
        let sign = pick(flipped, zero.constant(-1.0), zero.constant(1.0));
        let normal = outward * sign;
        let (along, across) = (normal.dot(between), between.perp_dot(normal));
        let (height, heights) = (along - self.plane, [local.dot(self.points[0]), local.dot(self.points[1])]);
        let (gaps, lowest) = ([height + heights[0], height + heights[1]], heights[0].at_most(heights[1]));
        let own = [self.points[0].perp_dot(local) * sign, self.points[1].perp_dot(local) * sign];
        let tangent = (lowest - (self.radius + (height + lowest) * 0.5)) * sign;
        let (first, second) = (pick(flipped, zero, across), pick(flipped, across, zero));
        Levers {
            normal,
            of_normal: [[own[0] + first, own[1] + first], [own[0] - second, own[1] - second]],
            of_tangent: [tangent + pick(flipped, zero, along), tangent - pick(flipped, along, zero)],
            gaps,
        }
    }

    /// The contact with the bodies' centers at these poses.
    #[inline(always)]
    pub fn at(&self, [a, b]: [Pose<R>; 2]) -> Geometry<R> {
        let flipped = self.flipped.over(0.5);
        let outward = pick(flipped, b.rotation, a.rotation).rotate(self.normal);
        let rotation = pick(flipped, a.rotation, b.rotation);
        let between = b.position - a.position;
        let normal = pick(flipped, -outward, outward);
        let height = normal.dot(between) - self.plane;
        let mut geometry = Geometry { normal, arms: [[between; 2]; 2], gaps: [height; 2] };
        for i in 0..2 {
            let core = rotation.rotate(self.points[i]);
            geometry.gaps[i] = height + outward.dot(core);
            let arm = core - outward * (self.radius + geometry.gaps[i] * 0.5);
            geometry.arms[1][i] = pick(flipped, arm - between, arm);
            geometry.arms[0][i] = pick(flipped, arm, arm + between);
        }
        geometry
    }
}
