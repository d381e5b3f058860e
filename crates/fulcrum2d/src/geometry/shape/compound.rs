//! Shapes of many hulls.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::hull::{corners_of, heading};
use super::tree::PartTree;
use super::{Corner, Rim, Shape};
use crate::base::each::Each;
use crate::base::math::{Aabb, Pose, nearest_on_segment};
use crate::base::sort::key_of;
use crate::base::wide::Real;

/// The most corners in a piece of an outline.
pub(super) const PIECE_CORNERS: usize = 8;

/// The boundary that a compound was made from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Boundary {
    /// Rings with the solid on their left.
    Rings(Vec<Vec<Vec2>>),
    /// A polyline. Each part is one of its segments.
    Line { one_sided: bool },
}

#[derive(Clone, Debug)]
pub(crate) struct Compound {
    /// Where each part's corners start, and where the last part's end.
    pub starts: Vec<u32>,
    /// One for each corner.
    pub rims: Vec<Rim>,
    pub tree: PartTree,
    /// The same for the edges that lie in the open, by part. `None` if those are all of them.
    pub skin: Option<PartTree>,
    pub boundary: Boundary,
    /// For each corner of an outline, its place among the points of the rings.
    pub places: Vec<u32>,
    pub thickness: f32,
}

impl Compound {
    fn new(corners: &[Corner], starts: Vec<u32>, rims: Vec<Rim>, boundary: Boundary, thickness: f32) -> Self {
        let parts = || starts.windows(2).map(|part| part[0] as usize..part[1] as usize);
        let tree = PartTree::new(parts().map(|part| Aabb::around(corners[part].iter().map(|it| it.point))).zip(0..));
        let has_skin = rims.iter().any(Rim::has_open_edge) && !rims.iter().all(Rim::has_open_edge);
        let skins = parts().map(|part| Aabb::around(open_ends(&corners[part.clone()], &rims[part])));
        let skin = has_skin.then(|| PartTree::new(skins.zip(0..).filter(|&(bounds, _)| bounds != Aabb::EMPTY)));
        let places = match &boundary {
            Boundary::Rings(rings) => places_in(rings, &mut parts().map(|part| &corners[part])),
            Boundary::Line { .. } => Vec::new(),
        };
        Self { starts, rims, tree, skin, boundary, places, thickness }
    }
}

/// Finds each corner of some pieces among the points of the rings. Where rings touch, two points are one, and the edge
/// that leaves the corner tells them apart.
fn places_in(rings: &[Vec<Vec2>], pieces: &mut dyn Iterator<Item = &[Corner]>) -> Vec<u32> {
    let key = |from: Vec2, to: Vec2| [from, to].each(|point| key_of(point.to_array().each(f32::to_bits)));
    let mut known = FxHashMap::default();
    let edges = rings.iter().flat_map(|ring| (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()])));
    for ((from, to), place) in edges.zip(0..) {
        known.insert(key(from, to), place);
        known.insert(key(from, from), place);
    }
    let mut places = Vec::new();
    for piece in pieces {
        for (i, &Corner { point, .. }) in piece.iter().enumerate() {
            let found = known.get(&key(point, piece[(i + 1) % piece.len()].point));
            places.push(found.or(known.get(&key(point, point))).copied().unwrap_or(0));
        }
    }
    places
}

/// Both ends of each edge of a hull that lies in the open.
pub(super) fn open_ends<'a>(corners: &'a [Corner], rims: &'a [Rim]) -> impl Iterator<Item = Vec2> + 'a {
    let before = rims.last().into_iter().chain(rims);
    let around = corners.iter().zip(rims).zip(before);
    around.filter(|((_, own), before)| own.has_open_edge() || before.has_open_edge()).map(|((it, _), _)| it.point)
}

pub(crate) fn assemble(
    corners: Vec<Corner>,
    starts: Vec<u32>,
    rims: Vec<Rim>,
    boundary: Boundary,
    thickness: f32,
) -> Shape {
    let compound = Compound::new(&corners, starts, rims, boundary, thickness);
    Shape { corners: corners.into(), radius: 0.0, compound: Some(Arc::new(compound)) }
}

/// A solid from its rings and its convex pieces, which index the rings' points in order.
pub(super) fn solid(rings: Vec<Vec<Vec2>>, pieces: &[Vec<u32>]) -> Shape {
    // Each point of the rings, with the points before and after it.
    let around = |ring: &[Vec2], i: usize| [ring.len() - 1, 0, 1].each(|step| ring[(i + step) % ring.len()]);
    let points: Vec<[Vec2; 3]> = rings.iter().flat_map(|ring| (0..ring.len()).map(move |i| around(ring, i))).collect();

    let (mut corners, mut starts, mut rims) = (Vec::new(), vec![0], Vec::new());
    for piece in pieces {
        let ring: Vec<Vec2> = piece.iter().map(|&index| points[index as usize][1]).collect();
        for (i, &index) in piece.iter().enumerate() {
            let [before, point, after] = points[index as usize];
            let (forward, back) = (heading(point, after), heading(point, before));
            let on_boundary = ring[(i + 1) % ring.len()] == after;
            rims.push(Rim {
                open: if on_boundary { Rim::WHOLE_EDGE } else { Rim::HIDDEN_EDGE },
                wedge: (forward.perp_dot(back) > 0.0).then_some([forward, back]),
            });
        }
        corners.extend(corners_of(&ring));
        starts.push(corners.len() as u32);
    }

    // Area over perimeter is half the width of a strip, whatever the strip's course.
    let perimeter: f64 = points.iter().map(|p| f64::from(p[1].distance(p[2]))).sum();
    let area: f64 = points.iter().map(|p| f64::from((p[1] - points[0][1]).perp_dot(p[2] - p[1])) * 0.5).sum();
    assemble(corners, starts, rims, Boundary::Rings(rings), ((area / perimeter) as f32).floored(0.0))
}

/// A polyline through distinct points.
pub(super) fn line(points: Vec<Vec2>, closed: bool, one_sided: bool) -> Shape {
    let n = points.len();
    let point = |i: usize| (closed || (n..2 * n).contains(&i)).then(|| points[i % n]);
    let (mut corners, mut starts, mut rims) = (Vec::new(), vec![0], Vec::new());
    for i in n..2 * n {
        let (Some(start), Some(end)) = (point(i), point(i + 1)) else { break };
        corners.extend(corners_of(&[start, end]));
        starts.push(corners.len() as u32);
        for (here, other, beyond) in [(start, end, point(i - 1)), (end, start, point(i + 2))] {
            let mut rim = Rim { open: Rim::WHOLE_EDGE, wedge: Some([heading(here, other); 2]) };
            if let Some(beyond) = beyond {
                rim.cover(heading(here, beyond));
            }
            rims.push(rim);
        }
    }
    assemble(corners, starts, rims, Boundary::Line { one_sided }, 0.0)
}

impl Compound {
    /// This compound at a pose, given its corners there.
    pub(super) fn placed(&self, pose: Pose, corners: &[Corner]) -> Self {
        let boundary = match &self.boundary {
            Boundary::Rings(rings) => {
                Boundary::Rings(rings.iter().map(|ring| ring.iter().map(|&p| pose.apply(p)).collect()).collect())
            }
            line @ Boundary::Line { .. } => line.clone(),
        };
        let rims = self.rims.iter().map(|rim| rim.turned(pose.rotation)).collect();
        Self::new(corners, self.starts.clone(), rims, boundary, self.thickness)
    }
}

impl Shape {
    /// Whether this is an outline, or a polygon large enough to be kept as one.
    pub(crate) fn is_solid_compound(&self) -> bool {
        self.compound.as_ref().is_some_and(|compound| matches!(compound.boundary, Boundary::Rings(_)))
    }

    /// The normal of the side that collides, if the part belongs to a one-sided polyline.
    pub(crate) fn front_of(&self, part: u32) -> Option<Vec2> {
        let one_sided = matches!(self.compound.as_ref()?.boundary, Boundary::Line { one_sided: true });
        one_sided.then(|| self.part(part).corners[1].normal)
    }

    /// The point of a compound's core boundary that is nearest to `point`, with its edge's normal.
    pub(crate) fn nearest_boundary(&self, point: Vec2) -> Option<Corner> {
        let compound = self.compound.as_ref()?;
        let (mut best, mut distance) = (None, f32::MAX);
        compound.tree.search(
            |bounds| bounds.distance_to(point),
            |part| {
                let hull = self.part(part);
                for (i, rim) in compound.rims[self.part_range(part)].iter().enumerate() {
                    let nearest = nearest_on_segment(hull.corners[i].point, hull.edge_end(i), point);
                    if rim.has_open_edge() && nearest.distance(point) < distance {
                        distance = nearest.distance(point);
                        best = Some(Corner { point: nearest, normal: hull.corners[i].normal });
                    }
                }
                distance
            },
        );
        best
    }
}
