//! The part of a shape that is inside an area, and how much of its boundary faces a stream.
//!
//! By Green's theorem the moments of a region are sums over its edges, of the triangles that they make with any one point. Put
//! that point on the waterline, and the edges along the waterline add nothing. So each edge of the shape is clipped by
//! itself, in any order and eight at a time, however concave the shape is.

use glam::Vec2;

use crate::base::math::{Aabb, Pose, TINY};
use crate::base::twist::Twist;
use crate::base::wide::{Real, Vector, WideVec, atan2, pick, record};
use crate::geometry::shape::{Corner, Depth, Shape};

/// An edge with the solid on its left.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Edge<R: Real = f32> {
    pub from: R::Vec,
    pub to: R::Vec,
}

record!(Edge [a, b, c, d] { from: WideVec { x: a, y: b }, to: WideVec { x: c, y: d } });

impl Edge {
    pub const NOTHING: Self = Self { from: Vec2::ZERO, to: Vec2::ZERO };

    pub fn around(ring: &[Vec2]) -> impl Iterator<Item = Self> + '_ {
        (0..ring.len()).map(|i| Self { from: ring[i], to: ring[(i + 1) % ring.len()] })
    }
}

/// The integrals of 1, `r` and `r²` over some weight.
#[derive(Clone, Copy)]
pub(crate) struct Spread<R: Real> {
    pub total: R,
    pub moment: R::Vec,
    pub polar: R,
}

impl<R: Real> Spread<R> {
    /// A weight at one point.
    #[inline(always)]
    pub fn at(point: R::Vec, total: R) -> Self {
        Self { total, moment: point * total, polar: point.dot(point) * total }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { total: self.total + other.total, moment: self.moment + other.moment, polar: self.polar + other.polar }
    }

    #[inline(always)]
    pub fn times(self, by: R) -> Self {
        Self { total: self.total * by, moment: self.moment * by, polar: self.polar * by }
    }

    /// The same weight, moved.
    #[inline(always)]
    pub fn moved(self, by: R::Vec) -> Self {
        let moment = self.moment + by * self.total;
        Self { total: self.total, moment, polar: self.polar + by.dot(self.moment + moment) }
    }
}

/// What a shape has in a fluid.
#[derive(Clone, Copy)]
pub(crate) struct Wetted<R: Real> {
    pub area: Spread<R>,
    /// The area that its boundary sweeps in a second as it goes through the fluid: the width that faces its way, times
    /// its speed.
    pub flux: Spread<R>,
}

impl<R: Real> Wetted<R> {
    #[inline(always)]
    pub fn nothing(zero: R) -> Self {
        let none = Spread::at(R::Vec::new(zero, zero), zero);
        Self { area: none, flux: none }
    }

    #[inline(always)]
    pub fn moved(self, by: R::Vec) -> Self {
        Self { area: self.area.moved(by), flux: self.flux.moved(by) }
    }

    #[inline(always)]
    pub fn add_triangle(&mut self, a: R::Vec, b: R::Vec) {
        let (total, sum) = (a.perp_dot(b) * 0.5, a + b);
        let polar = (sum.dot(sum) - a.dot(b)) * total * (1.0 / 6.0);
        self.area = self.area.plus(Spread { total, moment: sum * (total * (1.0 / 3.0)), polar });
    }

    #[inline(always)]
    pub fn add_flux(&mut self, a: R::Vec, b: R::Vec, velocity: Twist<R>) {
        let middle = (a + b) * velocity.angular.constant(0.5);
        self.flux = self.flux.plus(Spread::at(middle, velocity.at(middle).perp_dot(b - a).floored(0.0)));
    }

    /// Adds what an edge has below a waterline through the origin, given the shape's velocity through the fluid there.
    #[inline(always)]
    pub fn add_edge(&mut self, Edge { from, to }: Edge<R>, up: R::Vec, velocity: Twist<R>) {
        let heights = [up.dot(from), up.dot(to)];
        let wet = [heights[0].under(0.0), heights[1].under(0.0)];
        let share = heights[0].abs() / (heights[0].abs() + heights[1].abs()).floored(TINY);
        // An edge that is dry throughout shrinks to one of its points.
        let crossing = from + (to - from) * share;
        let (a, b) = (pick(wet[0], from, crossing), pick(wet[1], to, crossing));
        self.add_triangle(a, b);
        self.add_flux(a, b, velocity);
    }

    /// What a disc about the origin has below a waterline at some height.
    ///
    /// With half of its chord `s` and half of its angle `α`, that is a sector and a triangle. The chord is dry, so it is taken
    /// from the width that all of the segment turns to the stream.
    #[inline(always)]
    pub fn of_disc(radius: R, up: R::Vec, height: R, velocity: R::Vec) -> Self {
        let (height, square) = (height.within(radius), radius * radius);
        let half = ((radius - height) * (radius + height)).sqrt();
        let angle = atan2::<R>(R::Vec::new(-height, half));
        let area = Spread {
            total: square * angle + height * half,
            moment: up * (half * half * half * (-2.0 / 3.0)),
            polar: square * square * angle * 0.5 + height * half * (square + height * height * 2.0) * (1.0 / 6.0),
        };
        // How far it reaches to either side of the stream, times the speed.
        let (speed, rise, side) = (velocity.length(), up.perp_dot(velocity), up.dot(velocity));
        let (round, corner) = (radius * speed, half * side.abs());
        let reaches = pick((radius * rise).above(height * speed), height * rise + corner, round)
            + pick((-radius * rise).above(height * speed), corner - height * rise, round);
        let flux = pick(area.total.over(0.0), (reaches - half * side.floored(0.0) * 2.0).floored(0.0), radius.zero());
        Self { area, flux: Spread::at(area.moment * area.total.inverse(), flux) }
    }
}

/// A corner of a ring that is being clipped, and whether the edge that leaves it is the shape's own.
type Clipped = (Vec2, bool);

/// Working lists.
#[derive(Default)]
pub(crate) struct Clipper([Vec<Clipped>; 2]);

impl Clipper {
    /// Adds what some rings have behind all of some faces, by Sutherland and Hodgman's method. `place` takes a face to the frame of
    /// the rings, which are end to end.
    pub fn add(
        &mut self,
        wetted: &mut Wetted<f32>,
        mut edges: &[Edge],
        faces: &[Corner],
        place: Pose,
        velocity: Twist,
    ) {
        let [ring, next] = &mut self.0;
        while let Some(first) = edges.first() {
            let len = edges.iter().position(|edge| edge.to == first.from).map_or(edges.len(), |last| last + 1);
            ring.clear();
            ring.extend(edges.split_off(..len).unwrap_or_default().iter().map(|edge| (edge.from, true)));
            for face in faces.iter().map(|face| face.placed(place)) {
                next.clear();
                for (i, &(from, is_own)) in ring.iter().enumerate() {
                    let to = ring.get(i + 1).unwrap_or(&ring[0]).0;
                    let (a, b) = (face.normal.dot(from - face.point), face.normal.dot(to - face.point));
                    next.extend((a < 0.0).then_some((from, is_own)));
                    next.extend(
                        ((a < 0.0) != (b < 0.0)).then(|| (from + (to - from) * (a / (a - b)), is_own && b < 0.0)),
                    );
                }
                std::mem::swap(ring, next);
            }
            for (i, &(from, is_own)) in ring.iter().enumerate() {
                let to = ring.get(i + 1).unwrap_or(&ring[0]).0;
                wetted.add_triangle(from, to);
                if is_own {
                    wetted.add_flux(from, to, velocity);
                }
            }
        }
    }
}

/// How a box lies to a solid.
#[derive(Clone, Copy)]
pub(crate) enum Lie {
    Outside,
    Inside,
    /// Only this edge of the solid passes through it.
    Across(Corner),
    /// Several do.
    AtCorner,
}

/// The least and the greatest height of a box over a face.
fn heights(bounds: Aabb, face: Corner) -> [f32; 2] {
    let (middle, half) = (face.normal.dot(bounds.center() - face.point), 0.5 * face.normal.abs().dot(bounds.size()));
    [middle - half, middle + half]
}

impl Shape {
    /// How a disc lies to it, if it is one convex polygon and that is plain to see.
    #[inline]
    pub(crate) fn lie_of_disc(&self, center: Vec2, radius: f32) -> Option<Lie> {
        let mut lie = Some(Lie::Inside).filter(|_| self.corners.len() > 2);
        for &face in &*self.corners {
            let height = face.normal.dot(center - face.point);
            if height > radius {
                return Some(Lie::Outside);
            } else if height > -radius {
                lie = matches!(lie, Some(Lie::Inside)).then_some(Lie::Across(face));
            }
        }
        lie
    }

    /// How a box lies to it, if it has no radius.
    pub(crate) fn lie_of(&self, bounds: Aabb) -> Lie {
        let mut lie = None;
        self.parts_in(Depth::Skin, bounds, &mut |part| {
            let (hull, rims) = (self.part(part), self.rims(part));
            for (i, &face) in hull.corners.iter().enumerate() {
                let [low, high] = heights(bounds, face);
                if low < 0.0
                    && high > 0.0
                    && rims.is_none_or(|rims| rims[i].has_open_edge())
                    && Aabb::new(face.point, hull.edge_end(i)).overlaps(bounds)
                {
                    lie = Some(if lie.is_none() { Lie::Across(face) } else { Lie::AtCorner });
                }
            }
        });
        lie.unwrap_or_else(|| if self.core_contains(bounds.center()) { Lie::Inside } else { Lie::Outside })
    }

    /// Lists the faces that pass through a box, of each part that reaches into it. `end` is called after each part.
    pub(crate) fn faces_in(&self, bounds: Aabb, faces: &mut Vec<Corner>, end: &mut dyn FnMut(usize)) {
        self.parts_in(Depth::Solid, bounds, &mut |part| {
            let corners = self.part(part).corners;
            if corners.iter().all(|&face| heights(bounds, face)[0] < 0.0) {
                faces.extend(corners.iter().filter(|&&face| heights(bounds, face)[1] > 0.0));
                end(faces.len());
            }
        });
    }
}
