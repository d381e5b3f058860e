//! Colliding two hulls.
//!
//! The cores are tested on the normals of their faces. The face that separates them best is the
//! *reference*, and the edge of the other hull that most opposes it is clipped to its length. Both
//! ends of the clipped edge are kept however far off they are: the solver lets them close the gap
//! and no more, which stops a tumbling box when its second corner lands.

use glam::Vec2;

use crate::base::math::TINY;
use crate::base::wide::{Mask, Real, Simd, Vector, Wide, lane_record, pick};
use crate::geometry::shape::Corner;

/// How two hulls meet, or would. All of it is in the frame in which the hulls were given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch<R: Real = f32> {
    /// From the first hull toward the second.
    pub normal: R::Vec,
    /// The distance between the hulls along the normal; negative if they overlap.
    pub gap: R,
    /// Points on the core of the hull that is not the reference. If there is one, it is given twice.
    pub points: [R::Vec; 2],
    /// The distance between the surfaces at each point.
    pub gaps: [R; 2],
    /// The radius of the hull that the points are on.
    pub radius: R,
    /// The number of points. Sharp corners that face each other have none.
    pub count: R,
    /// One if the second hull is the reference, else zero.
    pub flipped: R,
    /// One if the normal runs from corner to corner, and so swings as the hulls move.
    pub curved: R,
}

lane_record!(impl Patch / PatchBlock { normal: Vec2, gap: f32, points: [Vec2; 2], gaps: [f32; 2], radius: f32, count: f32, flipped: f32, curved: f32, });

impl PatchBlock {
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, patch: Patch<Wide<S>>) {
        self.normal.store(patch.normal);
        self.gap.store(patch.gap);
        for i in 0..2 {
            self.points[i].store(patch.points[i]);
            self.gaps[i].store(patch.gaps[i]);
        }
        self.radius.store(patch.radius);
        self.count.store(patch.count);
        self.flipped.store(patch.flipped);
        self.curved.store(patch.curved);
    }
}

impl<R: Real> Patch<R> {
    /// The same patch with the hulls' roles exchanged.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self {
            normal: -self.normal,
            points: [self.points[1], self.points[0]],
            gaps: [self.gaps[1], self.gaps[0]],
            flipped: -self.flipped + 1.0,
            ..self
        }
    }

    #[inline(always)]
    pub fn nearest_gap(&self) -> R {
        self.gaps[0].at_most(self.gaps[1])
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Face<R: Real> {
    pub start: R::Vec,
    pub end: R::Vec,
    pub normal: R::Vec,
}

impl<R: Real> Face<R> {
    #[inline(always)]
    pub fn of(hull: &[Corner<R>], i: usize) -> Self {
        let end = hull[if i + 1 < hull.len() { i + 1 } else { 0 }].point;
        Self { start: hull[i].point, end, normal: hull[i].normal }
    }

    #[inline(always)]
    fn pick(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self {
            start: pick(mask, yes.start, no.start),
            end: pick(mask, yes.end, no.end),
            normal: pick(mask, yes.normal, no.normal),
        }
    }
}

#[inline(always)]
pub(crate) fn separation<R: Real>(face: Corner<R>, other: &[Corner<R>]) -> R {
    other.lowest(face.normal) - face.normal.dot(face.point)
}

/// The patch of an edge against a reference face that it must overlap by `overlap` along its length.
#[inline(always)]
pub(crate) fn clip<R: Real>(reference: Face<R>, edge: Face<R>, radii: [R; 2], overlap: f32) -> Patch<R> {
    let (normal, tangent) = (reference.normal, reference.normal.perp());
    let length = tangent.dot(reference.end - reference.start);
    // The edge runs against the face, so its start is the upper end.
    let (upper, lower) = (tangent.dot(edge.start - reference.start), tangent.dot(edge.end - reference.start));
    let (along, per_length) = (edge.start - edge.end, length.constant(1.0) / (upper - lower).floored(TINY));
    let points = [
        edge.end + along * (-lower * per_length).floored(0.0).capped(1.0),
        edge.start - along * ((upper - length) * per_length).floored(0.0).capped(1.0),
    ];
    let grown = radii[0] + radii[1];
    let gaps = [normal.dot(points[0] - reference.start) - grown, normal.dot(points[1] - reference.start) - grown];
    let zero = length.zero();
    let count = pick(upper.over(overlap) & (length - lower).over(overlap), zero + 2.0, zero);
    Patch { normal, gap: gaps[0].at_most(gaps[1]), points, gaps, radius: radii[1], count, flipped: zero, curved: zero }
}

/// Collides a hull with a disc.
#[inline(always)]
fn collide_point<R: Real>(hull: &[Corner<R>], disc: &[Corner<R>], radii: [R; 2]) -> Patch<R> {
    let point = disc[0].point;
    let (face, height) = hull.best_face(disc);
    let (before, after) = (face.normal.perp().dot(point - face.start), face.normal.perp().dot(point - face.end));
    let offset = point - pick(after.under(0.0), face.start, face.end);
    let (distance, zero, one) = (offset.length(), height.zero(), height.constant(1.0));
    // On the line of a capsule's core, rounding alone can make both faces look inward.
    let inside = (height + distance * 1e-5).under(0.0);
    let curved = !(inside | (before.over(0.0) & after.under(0.0))) & distance.over(1e-15);
    // Two discs with one center have no face to part by, and part upward.
    let face_normal = pick(face.normal.dot(face.normal).over(0.5), face.normal, R::Vec::new(zero, one));
    let normal = pick(curved, offset * (one / distance.floored(TINY)), face_normal);
    let gap = pick(curved, distance, height) - radii[0] - radii[1];
    Patch {
        normal,
        gap,
        points: [point; 2],
        gaps: [gap; 2],
        radius: radii[1],
        count: one,
        flipped: zero,
        curved: pick(curved, one, zero),
    }
}

/// What colliding two hulls asks of each.
pub(crate) trait Faces<R: Real> {
    /// Its face that `other` lies farthest outside, and by how much. Of equals the first wins.
    fn best_face(&self, other: &Self) -> (Face<R>, R);
    /// Its first face of those that most oppose a normal.
    fn opposing_face(&self, normal: R::Vec) -> Face<R>;
    /// How far along a direction its lowest corner lies.
    fn lowest(&self, direction: R::Vec) -> R;
}

impl<R: Real> Faces<R> for [Corner<R>] {
    /// The copies of its first corner that pad a short hull in a wide bundle never win.
    #[inline(always)]
    fn best_face(&self, other: &Self) -> (Face<R>, R) {
        let (mut best, mut most) = (Face::of(self, 0), separation(self[0], other));
        for i in 1..self.len() {
            let distance = separation(self[i], other);
            best = Face::pick(distance.above(most), Face::of(self, i), best);
            most = distance.at_least(most);
        }
        (best, most)
    }

    #[inline(always)]
    fn opposing_face(&self, normal: R::Vec) -> Face<R> {
        let (mut best, mut least) = (Face::of(self, 0), normal.dot(self[0].normal));
        for i in 1..self.len() {
            let alignment = normal.dot(self[i].normal);
            best = Face::pick(alignment.below(least), Face::of(self, i), best);
            least = alignment.at_most(least);
        }
        best
    }

    #[inline(always)]
    fn lowest(&self, direction: R::Vec) -> R {
        let mut least = direction.dot(self[0].point);
        for corner in &self[1..] {
            least = least.at_most(direction.dot(corner.point));
        }
        least
    }
}

/// Collides two hulls that both have edges.
#[inline(always)]
pub(super) fn collide_edges<R: Real, H: Faces<R> + ?Sized>(a: &H, b: &H, radii: [R; 2], slop: f32) -> Patch<R> {
    let ((face_a, apart_a), (face_b, apart_b)) = (a.best_face(b), b.best_face(a));
    // The first hull keeps the reference in a near tie, so that it does not flicker.
    let flipped = apart_b.above(apart_a + 0.02 * slop);
    let reference = Face::pick(flipped, face_b, face_a);
    let edge = Face::pick(flipped, a.opposing_face(face_b.normal), b.opposing_face(face_a.normal));
    let (apart, grown) = (pick(flipped, apart_b, apart_a), radii[0] + radii[1]);
    let radii = [pick(flipped, radii[1], radii[0]), pick(flipped, radii[0], radii[1])];
    let mut patch = clip(reference, edge, radii, 0.02 * slop);
    patch.gap = apart - grown;

    // Cores that do not overlap may be nearest at two corners, where no face gives the distance.
    let (unclipped, rounded) = (patch.count.under(1.0), grown.over(0.0));
    let candidate = apart.over(-0.02 * slop) & (unclipped | rounded);
    if candidate.any() {
        let (mut corner, mut tip) = (reference.start, edge.start);
        let mut least = (tip - corner).dot(tip - corner);
        for (from, to) in [(reference.start, edge.end), (reference.end, edge.start), (reference.end, edge.end)] {
            let square = (to - from).dot(to - from);
            let nearer = square.below(least);
            (corner, tip, least) = (pick(nearer, from, corner), pick(nearer, to, tip), square.at_most(least));
        }
        let normal = (tip - corner) * (least.constant(1.0) / least.sqrt().floored(TINY));
        let toward_b = pick(flipped, -normal, normal);
        let distance = b.lowest(toward_b) + a.lowest(-toward_b);
        let better = distance.above(apart + 0.01 * slop) | (unclipped & rounded & distance.above(apart - 0.1 * slop));
        let cornered = candidate & better & least.over(1e-30);
        let (gap, zero) = (distance - grown, least.zero());
        patch = Patch {
            normal: pick(cornered, normal, patch.normal),
            gap: pick(cornered, gap, patch.gap),
            points: [pick(cornered, tip, patch.points[0]), pick(cornered, tip, patch.points[1])],
            gaps: [pick(cornered, gap, patch.gaps[0]), pick(cornered, gap, patch.gaps[1])],
            // Round hulls always have a point to meet at.
            count: pick(candidate & rounded, pick(cornered, zero + 1.0, zero + 2.0), patch.count),
            curved: pick(cornered, zero + 1.0, zero),
            ..patch
        };
    }

    let mirrored = patch.mirrored();
    Patch {
        normal: pick(flipped, mirrored.normal, patch.normal),
        points: [
            pick(flipped, mirrored.points[0], patch.points[0]),
            pick(flipped, mirrored.points[1], patch.points[1]),
        ],
        gaps: [pick(flipped, mirrored.gaps[0], patch.gaps[0]), pick(flipped, mirrored.gaps[1], patch.gaps[1])],
        flipped: pick(flipped, mirrored.flipped, patch.flipped),
        ..patch
    }
}

/// Collides two hulls that are given in one frame. In a wide bundle, either all or none of the
/// second hulls are discs; if none is, the same goes for the first.
#[inline(always)]
pub(crate) fn collide<R: Real>(a: &[Corner<R>], b: &[Corner<R>], radii: [R; 2], slop: f32) -> Patch<R> {
    if a.len() > 1 && b.len() > 1 {
        return collide_edges(a, b, radii, slop);
    }
    let mirror = b.len() > 1;
    let (hull, disc, radii) = if mirror { (b, a, [radii[1], radii[0]]) } else { (a, b, radii) };
    let patch = collide_point(hull, disc, radii);
    if mirror { patch.mirrored() } else { patch }
}
