//! Cutting a solid where a tool touches it, and nowhere else.
//!
//! The convex parts that the tool comes near are taken out as one *region*. Its rings are partly the solid's own boundary,
//! and partly a *shore* of edges that it shares with the parts that stay. The tool does not reach the shore, so whatever it
//! makes of the region has the same shore, and fits back edge to edge.

use glam::Vec2;
use rustc_hash::FxHashSet;

use crate::base::each::Each;
use crate::base::error::Result;
use crate::base::math::{Pose, bits_of};
use crate::geometry::outline::{Outline, Points, Tidying, overlay, signed_area, split};
use crate::geometry::proximity::between_hulls;
use crate::geometry::shape::{Compound, Depth, HalfEdge, Polygon, Shape, check_points, solid};

/// What is done to a solid, in the solid's frame. Rings have the tool's solid on their left.
#[derive(Clone, Copy)]
pub(crate) enum Operation<'a> {
    Subtract(&'a [Vec<Vec2>]),
    /// It leaves no hole of less than some area.
    Add(&'a [Vec<Vec2>], f32),
    Split(&'a [[Vec2; 2]]),
}

/// What an operation makes of a region.
pub(crate) struct Surgery {
    /// The parts of the region, in rising order.
    pub removed: Vec<u32>,
    /// The parts that replace them. Those of one face are connected.
    pub faces: Vec<Vec<Polygon>>,
    /// How much more area those have.
    pub growth: f64,
}

/// After so many rounds of taking in its neighbors, a region that will not fit back becomes the whole solid.
const MAX_WIDENINGS: usize = 3;

/// The width under which what a cut leaves of a solid is a sliver. Removing one along the whole of the solid would change its
/// area by a few parts in 100,000. It is at most `most`, unless rounding is coarser than that.
pub(crate) fn sliver_width(shape: &Shape, most: f32) -> f32 {
    let rounding = 4.0 * f32::EPSILON * shape.core_bounds().reach_from(Vec2::ZERO);
    (5e-5 * shape.moments().area().sqrt() as f32).min(most).max(rounding)
}

impl Shape {
    /// It as a mesh, which is what a cut works on. `tolerance` is that of its arcs.
    pub(crate) fn meshed(&self, tolerance: f32) -> Result<Self> {
        let shape = self.straightened(tolerance)?;
        Ok(if shape.mesh().is_some() { shape } else { solid(vec![shape.polygon(0)], &[]) })
    }

    /// A mesh of one part as a plain hull, which is quicker to collide.
    pub(crate) fn unmeshed(self) -> Self {
        let only = Some(self.parts().take(2).collect::<Vec<_>>()).filter(|parts| parts.len() == 1);
        only.map_or_else(|| self.clone(), |parts| Self::of_hull(&self.polygon(parts[0]), self.radius))
    }

    pub(crate) fn polygon(&self, part: u32) -> Polygon {
        self.part(part).corners.iter().map(|corner| corner.point).collect()
    }

    /// The parts that come within some distance of another shape in the same frame, in rising order.
    pub(crate) fn parts_near(&self, other: &Self, distance: f32) -> Vec<u32> {
        let mut near = Vec::new();
        self.near_parts(other, Depth::Solid, Pose::IDENTITY, Vec2::ZERO, distance, |[own, theirs]| {
            if near.last() != Some(&own) && between_hulls([self.part(own), other.part(theirs)]).distance <= distance {
                near.push(own);
            }
        });
        near.sort_unstable();
        near.dedup();
        near
    }
}

/// Some parts of a mesh, as one solid.
#[derive(Default)]
struct Region {
    rings: Vec<Vec<Vec2>>,
    points: Points,
    /// The ends of each edge of its shore, and all of those as a set.
    shore: Vec<[u64; 2]>,
    pinned: Points,
}

impl Region {
    fn of(mesh: &Compound, parts: &[u32]) -> Self {
        let inner = |edge: HalfEdge| mesh.twin(edge).filter(|twin| parts.binary_search(&twin.part()).is_ok());
        let (mut region, mut traced) = (Self::default(), FxHashSet::default());
        for first in parts.iter().flat_map(|&part| mesh.edges_of(part)) {
            if traced.contains(&first) || inner(first).is_some() {
                continue;
            }
            let mut ring = Vec::new();
            mesh.follow_ring(first, inner, |edge, leaves| {
                if leaves {
                    traced.insert(edge);
                    ring.push(mesh.ends(edge)[0]);
                    region.shore.extend(mesh.twin(edge).map(|_| mesh.ends(edge).each(bits_of)));
                }
            });
            region.points.extend(ring.iter().map(|&point| bits_of(point)));
            region.rings.push(ring);
        }
        region.pinned.extend(region.shore.iter().flatten());
        region
    }

    fn operate(&self, operation: Operation<'_>, tolerance: f32) -> Result<Vec<Outline>> {
        let (tidying, pinned) = (Tidying { tolerance, old: &self.points, pinned: &self.pinned }, &self.pinned);
        let outlines = match operation {
            Operation::Subtract(tool) => overlay(self.rings.clone(), tool, pinned)?.into_iter().collect(),
            Operation::Split(segments) => split(&self.rings, segments, pinned)?,
            Operation::Add(tool, least) => {
                let mut rings =
                    overlay([&self.rings, tool].concat(), &[], pinned)?.map_or(Vec::new(), |it| it.to_rings());
                let is_new = |point: &Vec2| !self.points.contains(&bits_of(*point));
                rings
                    .retain(|ring| !((-f64::from(least)..0.0).contains(&signed_area(ring)) && ring.iter().any(is_new)));
                overlay(rings, &[], pinned)?.into_iter().collect()
            }
        };
        Ok(outlines.into_iter().filter_map(|outline| tidying.of(outline)).flat_map(|it| it.parts()).collect())
    }

    /// Whether some parts have each edge of its shore. Rounding may have bent a long edge across a vertex of that.
    fn is_fitted_by(&self, faces: &[Vec<Polygon>]) -> bool {
        let mut missing = FxHashSet::default();
        missing.extend(self.shore.iter().copied());
        for polygon in faces.iter().flatten() {
            (0..polygon.len())
                .for_each(|i| _ = missing.remove(&[i, (i + 1) % polygon.len()].each(|i| bits_of(polygon[i]))));
        }
        missing.is_empty()
    }
}

/// Does an operation to some parts of a mesh, in rising order, which must be all that the tool comes near.
pub(crate) fn operate(
    mesh: &Compound,
    mut removed: Vec<u32>,
    operation: Operation<'_>,
    tolerance: f32,
) -> Result<Surgery> {
    let mut widenings = 0;
    loop {
        let region = Region::of(mesh, &removed);
        let outlines = region.operate(operation, tolerance)?;
        outlines.iter().flat_map(Outline::rings).try_for_each(check_points)?;
        let faces: Vec<Vec<Polygon>> = outlines.iter().map(Outline::polygons).collect();
        if region.is_fitted_by(&faces) {
            let before: f64 = region.rings.iter().map(|ring| signed_area(ring)).sum();
            let growth = outlines.iter().flat_map(Outline::rings).map(signed_area).sum::<f64>() - before;
            return Ok(Surgery { removed, faces, growth });
        }
        // The whole solid has no shore, and so always fits.
        widenings += 1;
        let beyond = removed.iter().flat_map(|&part| mesh.edges_of(part)).filter_map(|edge| mesh.twin(edge));
        let mut wider: Vec<u32> = beyond.map(HalfEdge::part).chain(removed.iter().copied()).collect();
        wider.extend((0..mesh.slots()).filter(|&part| widenings > MAX_WIDENINGS && !mesh.corners(part).is_empty()));
        wider.sort_unstable();
        wider.dedup();
        removed = wider;
    }
}
