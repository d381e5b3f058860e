//! Shapes that are made from curves or from other shapes.

use std::f64::consts::TAU;

use glam::Vec2;

use super::{Hull, Shape, ShapeKind, check_points, hull};
use crate::base::error::{Error, Result, bounded_vector, positive, require};
use crate::base::math::{angle_of, rotation_of};
use crate::geometry::outline::Outline;

/// With points evenly spaced in the angle `t` of `(a cos t, b sin t)`, a chord is at most `a · Δt² / 8` off the curve.
const ELLIPSE_POINTS: u32 = 48;

/// The most sides in a full turn of an arc.
const FINEST: f32 = 1024.0;

/// The angle of the longest chord that is within some tolerance of its arc. One of angle θ is `r (1 − cos θ/2) ≤ r θ² / 8` off.
pub(crate) fn arc_step(radius: f32, tolerance: f32) -> f32 {
    (8.0 * tolerance / radius).sqrt().clamp(TAU as f32 / FINEST, TAU as f32 / 8.0)
}

/// What to multiply the spokes between the ends of an arc by, so that `n` triangles of angle `θ` have its area.
///
/// With a factor `f` they have `r² sin θ (2f + (n − 2) f²) / 2`, and the sector has `r² n θ / 2`.
fn bulge(steps: f32, turn: f32) -> f32 {
    let wanted = if turn > 1e-3 { turn / libm::sinf(turn / steps) } else { steps };
    wanted / (1.0 + (1.0 + (steps - 2.0) * wanted).sqrt())
}

impl Hull<'_> {
    /// A ring with arcs cut into steps of at most some angle. Its corners lie on the hull's surface, or else, with
    /// `same_area`, just so far out that it loses no area.
    fn traced(&self, step: f32, same_area: bool) -> Vec<Vec2> {
        let mut ring = Vec::new();
        for (i, corner) in self.corners.iter().enumerate() {
            let before = self.corners[i.checked_sub(1).unwrap_or(self.corners.len() - 1)].normal;
            let (from, turn) = match self.corners.len() {
                1 => (Vec2::X, TAU as f32),
                _ => (before, angle_of(Vec2::new(before.dot(corner.normal), before.perp_dot(corner.normal).abs()))),
            };
            let steps = libm::ceilf(turn / step).max(if same_area && turn > 0.05 * step { 2.0 } else { 1.0 });
            let factor = |i: u32| match self.corners.len() {
                1 if same_area => (turn / (steps * libm::sinf(turn / steps))).sqrt(),
                _ if same_area && i > 0 && i < steps as u32 => bulge(steps, turn),
                _ => 1.0,
            };
            let spoke = |i: u32| from.rotate(rotation_of((turn * i as f32 / steps).into())) * self.radius;
            // A full turn ends where it began.
            let spokes = 0..steps as u32 + u32::from(self.corners.len() > 1 || !same_area);
            ring.extend(spokes.map(|i| corner.point + spoke(i) * factor(i)));
        }
        hull::ring_around(&ring)
    }
}

impl Shape {
    /// An ellipse about the origin, with these radii along x and y.
    ///
    /// It is a rounded polygon, so it has no corner to rock on, and lies within 0.3% of the longer radius of the true
    /// curve. Equal radii give a circle.
    pub fn ellipse(radius_x: f32, radius_y: f32) -> Result<Self> {
        let radii = Vec2::new(positive("radius", radius_x)?, positive("radius", radius_y)?);
        if radius_x == radius_y {
            return Self::circle(radius_x);
        }
        // A curve stays convex when it is moved inward by less than its least radius of curvature, here b² / a.
        let rounding = 0.9 * radii.min_element() * (radii.min_element() / radii.max_element());
        let inset = |i: u32| {
            let spoke = rotation_of(TAU * f64::from(i) / f64::from(ELLIPSE_POINTS));
            spoke * radii - (spoke * Vec2::new(radius_y, radius_x) / radii.max_element()).normalize() * rounding
        };
        Self::of_convex(&hull::ring_around(&(0..ELLIPSE_POINTS).map(inset).collect::<Vec<_>>()))?.rounded(rounding)
    }

    /// The solid that it covers. Its arcs become edges that stray inward by at most `tolerance`, or by a 200,000th of
    /// its radius if that is more.
    ///
    /// # Errors
    /// If it is a line with no thickness.
    pub fn to_outline(&self, tolerance: f32) -> Result<Outline> {
        require(tolerance >= 0.0, "tolerance", "zero or more", tolerance)?;
        if self.radius == 0.0 {
            return match self.kind() {
                ShapeKind::Segment | ShapeKind::Polyline => Err(Error::NoArea),
                _ => Ok(Outline::of_solids(self.rings())?),
            };
        }
        let step = arc_step(self.radius, tolerance);
        Ok(Outline::of_solids(self.parts().map(|part| self.part(part).traced(step, false)).collect())?)
    }

    /// The rings of the solid that it covers, with each arc made of edges that keep its area. Those stray by about
    /// `tolerance` either way, but there are from 32 to 256 of them in a full turn.
    pub(crate) fn straight_rings(&self, tolerance: f32) -> Result<Vec<Vec<Vec2>>> {
        if self.radius == 0.0 {
            return if self.is_solid() { Ok(self.rings()) } else { Err(Error::NoArea) };
        }
        let step = arc_step(self.radius, 1.5 * tolerance).clamp(TAU as f32 / 255.9, TAU as f32 / 31.9);
        let rings = self.parts().map(|part| self.part(part).traced(step, true)).collect();
        Ok(if self.compound.is_some() { Outline::of_solids(rings)?.to_rings() } else { rings })
    }

    /// The same as a shape.
    pub(crate) fn straightened(&self, tolerance: f32) -> Result<Self> {
        if self.radius == 0.0 && self.is_solid() {
            return Ok(self.clone());
        }
        Self::outline(&Outline::of_solids(self.straight_rings(tolerance)?)?)
    }

    /// This shape stretched about the origin by a factor along x and one along y. A negative factor mirrors it.
    ///
    /// The result is exact unless the shape is rounded and the factors differ in size. Then a circle becomes an
    /// [ellipse](Shape::ellipse), and any other a polygon or outline whose arcs are within 0.2% of their radius.
    /// A mirrored one-sided polyline has its points reversed, so that its solid side is mirrored too.
    pub fn scaled(self, factors: impl Into<Vec2>) -> Result<Self> {
        let factors = bounded_vector("scale", factors.into())?;
        let size = factors.abs();
        require(size.min_element() > 0.0, "scale", "other than zero", 0.0)?;
        if factors == Vec2::ONE {
            return Ok(self);
        }
        let (kind, mut rings) = (self.kind(), self.rings());
        if self.radius > 0.0 && size.x != size.y {
            return match kind {
                ShapeKind::Circle => {
                    Self::ellipse(self.radius * size.x, self.radius * size.y)?.placed(rings[0][0] * factors, 0.0)
                }
                _ => Self::outline(&self.to_outline(0.002 * self.radius)?)?.scaled(factors),
            };
        }
        let keeps_sides = self.polyline_def().map_or(rings[0].len() > 2, |def| def.one_sided);
        for ring in &mut rings {
            ring.iter_mut().for_each(|point| *point *= factors);
            check_points(ring)?;
            if keeps_sides && (factors.x < 0.0) != (factors.y < 0.0) {
                ring.reverse();
            }
        }
        let core = match (kind, self.polyline_def()) {
            (_, Some(def)) => Self::of_line(rings.swap_remove(0), def)?,
            (ShapeKind::Circle, _) => return Self::circle(self.radius * size.x)?.placed(rings[0][0], 0.0),
            (ShapeKind::Capsule, _) => return Self::capsule(rings[0][0], rings[0][1], self.radius * size.x),
            (ShapeKind::Segment, _) => Self::segment(rings[0][0], rings[0][1])?,
            _ if self.compound.is_none() && hull::turns_left_throughout(&rings[0]) => Self::of_hull(&rings[0], 0.0),
            _ => Self::outline(&Outline::of_solids(rings)?)?,
        };
        core.rounded(self.radius * size.x)
    }
}
