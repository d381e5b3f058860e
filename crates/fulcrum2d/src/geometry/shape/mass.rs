//! Area, center and inertia.

use std::ops::Add;

use glam::Vec2;

use super::hull::heading;
use super::{Hull, Shape};
use crate::base::each::Each;
use crate::base::saved::stored;

/// How mass is spread over a shape or body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MassProperties {
    /// The mass, in kg.
    pub mass: f32,
    /// The center of mass, in the body's frame.
    pub center: Vec2,
    /// The rotational inertia about the center of mass, in kg·m².
    pub inertia: f32,
}

impl MassProperties {
    /// A mass in kg, its center in the body's frame, and the inertia about that center in kg·m².
    pub fn new(mass: f32, center: impl Into<Vec2>, inertia: f32) -> Self {
        Self { mass, center: center.into(), inertia }
    }
}

/// The integrals of 1, x, y and x² + y² over a region. They add up, and `f64` keeps enough digits
/// to move the last to a center that is far from the origin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    area: f64,
    x: f64,
    y: f64,
    polar: f64,
}

stored!(Moments { area, x, y, polar });

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { area: self.area + other.area, x: self.x + other.x, y: self.y + other.y, polar: self.polar + other.polar }
    }
}

fn widen(point: Vec2) -> (f64, f64) {
    (point.x.into(), point.y.into())
}

impl Moments {
    pub const ZERO: Self = Self { area: 0.0, x: 0.0, y: 0.0, polar: 0.0 };

    pub fn area(self) -> f64 {
        self.area
    }

    /// The first and the last, which are never negative.
    pub fn sizes(self) -> [f32; 2] {
        [self.area as f32, self.polar as f32]
    }

    pub fn times(self, by: f64) -> Self {
        Self { area: self.area * by, x: self.x * by, y: self.y * by, polar: self.polar * by }
    }

    pub fn properties(self) -> MassProperties {
        if self.area == 0.0 {
            return MassProperties::default();
        }
        let (x, y) = (self.x / self.area, self.y / self.area);
        let inertia = self.polar - self.area * (x * x + y * y);
        MassProperties::new(self.area as f32, [x as f32, y as f32], inertia as f32)
    }

    fn moved(self, (x, y): (f64, f64)) -> Self {
        Self {
            area: self.area,
            x: self.x + self.area * x,
            y: self.y + self.area * y,
            polar: self.polar + 2.0 * (self.x * x + self.y * y) + self.area * (x * x + y * y),
        }
    }

    /// The signed triangle between the origin and two points.
    fn triangle((ax, ay): (f64, f64), (bx, by): (f64, f64)) -> Self {
        let area = 0.5 * (ax * by - ay * bx);
        let squares = ax * ax + ax * bx + bx * bx + ay * ay + ay * by + by * by;
        Self { area, x: area * (ax + bx) / 3.0, y: area * (ay + by) / 3.0, polar: area * squares / 6.0 }
    }

    /// The slice of a disc about the origin between two unit vectors that are `angle` apart.
    fn sector(radius: f64, (ax, ay): (f64, f64), (bx, by): (f64, f64), angle: f64) -> Self {
        let (square, arm) = (radius * radius, radius * radius * radius / 3.0);
        Self {
            area: 0.5 * angle * square,
            x: arm * (by - ay),
            y: arm * (ax - bx),
            polar: 0.25 * angle * square * square,
        }
    }

    /// A ring grown by `radius`: the ring, a band along each edge and a sector at each corner.
    fn ring(points: &[Vec2], radius: f64) -> Self {
        let origin = widen(points[0]);
        if points.len() == 1 {
            return Self::sector(radius, (1.0, 0.0), (1.0, 0.0), std::f64::consts::TAU).moved(origin);
        }
        let local = |point: Vec2| (f64::from(point.x) - origin.0, f64::from(point.y) - origin.1);
        let mut total = Self::ZERO;
        for i in 0..points.len() {
            let [a, b, c] = [0, 1, 2].each(|step| points[(i + step) % points.len()]);
            let (start, end) = (local(a), local(b));
            total = total + Self::triangle(start, end);
            if radius > 0.0 {
                let (n, m) = (widen(-heading(a, b).perp()), widen(-heading(b, c).perp()));
                let (edge, out) = ((end.0 - start.0, end.1 - start.1), (n.0 * radius, n.1 * radius));
                let far = (edge.0 + out.0, edge.1 + out.1);
                let band = Self::triangle(out, far) + Self::triangle(far, edge);
                // Adding zero makes a full reversal half a turn outward, never inward.
                let angle = libm::atan2(n.0 * m.1 - n.1 * m.0 + 0.0, n.0 * m.0 + n.1 * m.1);
                total = total + band.moved(start) + Self::sector(radius, n, m, angle).moved(end);
            }
        }
        total.moved(origin)
    }
}

impl Hull<'_> {
    /// The moments at unit density.
    pub fn moments(&self) -> Moments {
        let mut points = [Vec2::ZERO; super::MAX_CORNERS];
        points.iter_mut().zip(self.corners).for_each(|(point, corner)| *point = corner.point);
        Moments::ring(&points[..self.corners.len()], self.radius.into())
    }
}

impl Shape {
    /// The moments at unit density.
    pub(crate) fn moments(&self) -> Moments {
        match self.mesh() {
            Some(mesh) if self.radius == 0.0 => mesh.moments,
            Some(mesh) => {
                mesh.rings().iter().map(|ring| Moments::ring(ring, self.radius.into())).fold(Moments::ZERO, Add::add)
            }
            None => self.parts().map(|part| self.part(part).moments()).fold(Moments::ZERO, Add::add),
        }
    }
}
