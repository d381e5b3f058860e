//! Shapes.
//!
//! Every shape is made of *hulls*: convex rings of up to [`MAX_CORNERS`] corners, grown by a radius.
//! A circle is a hull of one corner, and a capsule or segment is one of two. Outlines, polylines and
//! large polygons are *compounds* of many hulls, which know which of their edges and corners lie on
//! the true boundary. So one pair of kernels collides everything.

mod compound;
mod derived;
mod hull;
mod inspect;
mod mass;
mod mesh;
mod page;
mod rim;
mod tree;

use std::sync::{Arc, LazyLock};

pub(crate) use compound::{Compound, Form, PIECE_CORNERS, assemble};
pub(crate) use derived::arc_step;
use glam::Vec2;
pub(crate) use hull::{Corner, Hull, MAX_CORNERS, heading};
pub use inspect::ShapeKind;
pub use mass::MassProperties;
pub(crate) use mass::Moments;
pub(crate) use mesh::{Polygon, Replacement, solid};
pub(crate) use page::HalfEdge;
pub(crate) use rim::Rim;
pub(crate) use tree::{Depth, PartTree};

use crate::base::error::{Error, Result, bounded, bounded_vector, non_negative, positive};
use crate::base::math::{Aabb, Pose};
use crate::geometry::outline::Outline;

/// A checked piece of geometry, in the frame of the body that it is given to.
///
/// Clones share their points, so one shape can serve any number of colliders.
#[derive(Clone, Debug)]
pub struct Shape {
    /// The corners of its hull, unless it is a compound.
    pub(crate) corners: Arc<[Corner]>,
    pub(crate) radius: f32,
    pub(crate) compound: Option<Arc<Compound>>,
}

/// How the points of a [`Shape::polyline`] are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct PolylineDef {
    /// Whether the last point is joined to the first.
    pub closed: bool,
    /// Whether it collides only on its left.
    pub one_sided: bool,
}

impl PolylineDef {
    /// Joins the last point to the first. Default: open.
    pub fn closed(self, closed: bool) -> Self {
        Self { closed, ..self }
    }

    /// Collides only on the left, as seen walking along the points: on top, for ground given from
    /// left to right. Things pass through from the other side. Default: both sides collide.
    pub fn one_sided(self, one_sided: bool) -> Self {
        Self { one_sided, ..self }
    }
}

fn checked_points(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Vec<Vec2>> {
    let points: Vec<Vec2> = points.into_iter().map(Into::into).collect();
    check_points(&points).map(|()| points)
}

#[inline(never)]
pub(crate) fn check_points(points: &[Vec2]) -> Result<()> {
    points.iter().try_for_each(|&point| bounded_vector("a point", point).map(drop))
}

impl Shape {
    pub(crate) fn of_hull(points: &[Vec2], radius: f32) -> Self {
        Self { corners: hull::corners_of(points).collect(), radius, compound: None }
    }

    /// A disc about the origin.
    pub fn circle(radius: f32) -> Result<Self> {
        // All discs share their one corner, which then stays in the cache.
        static CENTER: LazyLock<Shape> = LazyLock::new(|| Shape::of_hull(&[Vec2::ZERO], 0.0));
        Ok(Self { radius: positive("radius", radius)?, ..CENTER.clone() })
    }

    /// A box about the origin, given by its full width and height.
    pub fn rectangle(width: f32, height: f32) -> Result<Self> {
        let (x, y) = (positive("width", width)? * 0.5, positive("height", height)? * 0.5);
        if x == 0.0 || y == 0.0 {
            return Err(Error::NoArea);
        }
        Ok(Self::of_hull(&[Vec2::new(-x, -y), Vec2::new(x, -y), Vec2::new(x, y), Vec2::new(-x, y)], 0.0))
    }

    /// All points within `radius` of the line from `a` to `b`.
    pub fn capsule(a: impl Into<Vec2>, b: impl Into<Vec2>, radius: f32) -> Result<Self> {
        let mut ends = checked_points([a.into(), b.into()])?;
        ends.dedup();
        Ok(Self::of_hull(&ends, positive("radius", radius)?))
    }

    /// A line with no thickness and no mass. Both of its sides collide.
    pub fn segment(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Result<Self> {
        let ends = checked_points([a.into(), b.into()])?;
        if ends[0] == ends[1] {
            return Err(Error::NoLength);
        }
        Ok(Self::of_hull(&ends, 0.0))
    }

    /// A convex polygon with any number of points, in either winding. Repeated and collinear points
    /// are dropped. For points that turn inward, use [`Shape::outline`].
    pub fn convex(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self> {
        Self::of_convex(&checked_points(points)?)
    }

    /// The smallest convex polygon that holds some points, which may come in any order.
    pub fn convex_hull(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Self> {
        Self::of_convex(&hull::ring_around(&checked_points(points)?))
    }

    fn of_convex(points: &[Vec2]) -> Result<Self> {
        let ring = hull::convex_ring(points)?;
        if ring.len() <= MAX_CORNERS {
            return Ok(Self::of_hull(&ring, 0.0));
        }
        Self::outline(&Outline::new([ring])?)
    }

    /// The solid inside an outline: concave, with holes and separate parts, and exact.
    pub fn outline(outline: &Outline) -> Result<Self> {
        outline.rings().try_for_each(check_points)?;
        let rings = outline.to_rings();
        if let [ring] = &rings[..]
            && ring.len() <= MAX_CORNERS
            && hull::turns_left_throughout(ring)
        {
            return Ok(Self::of_hull(ring, 0.0));
        }
        Ok(solid(outline.polygons(), &rings))
    }

    /// A line through the points, with no thickness and no mass. It is smooth at its joins and
    /// collides up to its ends.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<Vec2>>, def: PolylineDef) -> Result<Self> {
        Self::of_line(checked_points(points)?, def)
    }

    fn of_line(mut points: Vec<Vec2>, def: PolylineDef) -> Result<Self> {
        points.dedup();
        let returns = points.len() > 2 && points.first() == points.last();
        if returns {
            points.pop();
        }
        if points.len() < 2 {
            return Err(Error::NoLength);
        }
        let closed = (def.closed || returns) && points.len() > 2;
        Ok(compound::line(points, closed, def.one_sided))
    }

    /// This shape grown outward by `radius`, which rounds its corners.
    ///
    /// A concave outline or a polyline weighs as if the growth never overlapped itself.
    pub fn rounded(self, radius: f32) -> Result<Self> {
        let radius = bounded("radius", self.radius + non_negative("rounding radius", radius)?)?;
        Ok(Self { radius, ..self })
    }

    /// This shape turned by `angle` radians about the origin, then moved by `offset`.
    pub fn placed(self, offset: impl Into<Vec2>, angle: f32) -> Result<Self> {
        self.at_pose(Pose::new(bounded_vector("offset", offset.into())?, bounded("angle", angle)?))
    }

    pub(crate) fn at_pose(self, pose: Pose) -> Result<Self> {
        if pose == Pose::IDENTITY {
            return Ok(self);
        }
        self.all_corners().try_for_each(|corner| bounded_vector("a point", pose.apply(corner.point)).map(drop))?;
        let core = match &self.compound {
            Some(compound) => compound.placed(pose),
            None => Self { corners: self.corners.iter().map(|corner| corner.placed(pose)).collect(), ..self.clone() },
        };
        Ok(Self { radius: self.radius, ..core })
    }

    /// The shape's bounds in its own frame.
    pub fn bounds(&self) -> Aabb {
        self.core_bounds().grown(self.radius)
    }

    /// Mass, center and inertia at a density, in kg per square unit.
    pub fn mass_properties(&self, density: f32) -> MassProperties {
        self.moments().times(density.into()).properties()
    }

    /// The bounds without the radius.
    pub(crate) fn core_bounds(&self) -> Aabb {
        match &self.compound {
            Some(compound) => compound.trees(Depth::Solid).bounds(),
            None => self.part(0).core_bounds(),
        }
    }

    /// Whether two shapes are clones of one, but for their radii.
    pub(crate) fn shares_points_with(&self, other: &Self) -> bool {
        self.address() == other.address()
    }

    /// What tells it and its clones from other shapes, for as long as one of them lives.
    pub(crate) fn address(&self) -> *const () {
        self.compound.as_ref().map_or(self.corners.as_ptr().cast(), |compound| Arc::as_ptr(compound).cast())
    }

    /// Goes by value, since a shape that was read from a snapshot's bytes shares nothing with its original.
    pub(crate) fn has_corners_of(&self, other: &Self) -> bool {
        let bits = |shape, part| bytemuck::cast_slice::<_, u32>(Self::part(shape, part).corners);
        self.shares_points_with(other)
            || self.part_slots() == other.part_slots()
                && (0..self.part_slots()).all(|part| bits(self, part) == bits(other, part))
    }

    /// The corners of all hulls, one after another.
    pub(crate) fn all_corners(&self) -> impl Iterator<Item = &Corner> {
        let pages = self.compound.as_ref().map_or(&[][..], |compound| &compound.pages);
        self.corners.iter().chain(pages.iter().flat_map(|page| &page.corners))
    }

    /// One more than the highest number that a part may have.
    pub(crate) fn part_slots(&self) -> u32 {
        self.compound.as_ref().map_or(1, |compound| compound.slots())
    }

    pub(crate) fn has_part(&self, part: u32) -> bool {
        part < self.part_slots() && !self.part(part).corners.is_empty()
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.part_slots()).filter(|&part| self.has_part(part))
    }

    #[inline(always)]
    pub(crate) fn part(&self, part: u32) -> Hull<'_> {
        let corners = self.compound.as_ref().map_or(&*self.corners, |compound| compound.corners(part));
        Hull { corners, radius: self.radius }
    }

    /// Whether it covers any area.
    pub(crate) fn is_solid(&self) -> bool {
        self.radius > 0.0 || self.corners.len() > 2 || self.mesh().is_some()
    }

    /// Half the shape's width where it is narrowest; for an outline, where it is typical.
    pub(crate) fn thickness(&self) -> f32 {
        self.radius
            + self.compound.as_ref().map_or_else(|| self.part(0).core_thickness(), |compound| compound.thickness)
    }

    /// The part that is nearest to a point, the nearest point of its core, and how far that is.
    pub(crate) fn nearest_core(&self, point: Vec2) -> (u32, Vec2, f32) {
        let (mut best, mut core, mut distance) = (0, point, f32::MAX);
        self.search_parts(
            |bounds| bounds.distance_to(point),
            |part| {
                let nearest = self.part(part).nearest_in_core(point);
                if nearest.distance(point) < distance {
                    (best, core, distance) = (part, nearest, nearest.distance(point));
                }
                (distance - self.radius).max(0.0)
            },
        );
        (best, core, distance)
    }

    /// Whether a point is in its core, or is out of that by no more than rounding.
    pub(crate) fn core_contains(&self, point: Vec2) -> bool {
        let mut contains = self.compound.is_none() && self.part(0).core_contains(point);
        self.parts_at(point, 4.0 * f32::EPSILON * point.abs().max_element(), |_| contains = true);
        contains
    }

    /// The shape's nearest point: the point itself, if that is inside.
    pub(crate) fn nearest_point(&self, point: Vec2) -> Vec2 {
        let (_, core, distance) = self.nearest_core(point);
        // On a cut between two pieces of an outline, rounding can leave a point just outside both.
        let rounding = if self.compound.is_some() { 4.0 * f32::EPSILON * point.abs().max_element() } else { 0.0 };
        if distance <= self.radius + rounding { point } else { core + (point - core) * (self.radius / distance) }
    }
}
