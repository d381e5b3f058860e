//! A run of a compound's parts. A cut rebuilds only the pages that it changes, and shares the rest with the old shape.

use glam::Vec2;

use super::tree::PartTree;
use super::{Corner, Depth, Hull, Moments, Rim};
use crate::base::math::{Aabb, NONE};

/// The parts in a page. A cut costs about one page for each few parts that it touches, and a tree over all pages.
pub(super) const PAGE: u32 = 128;

/// A corner of a part, and the edge that leaves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct HalfEdge(u32);

impl HalfEdge {
    pub(super) const NONE: Self = Self(NONE);

    pub fn new(part: u32, corner: usize) -> Self {
        Self(part << 4 | corner as u32)
    }

    pub fn part(self) -> u32 {
        self.0 >> 4
    }

    pub fn corner(self) -> usize {
        self.0 as usize & 15
    }
}

const _: () = assert!(super::MAX_CORNERS <= 16);

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Page {
    pub corners: Vec<Corner>,
    /// One for each corner.
    pub rims: Vec<Rim>,
    /// Where each part's corners start, and where the last part's end. A part with none is vacant.
    starts: [u16; PAGE as usize + 1],
    /// How many parts have been pushed.
    pub len: u16,
    pub tree: PartTree,
    /// The same for the edges that lie in the open, by part. `None` if those are all of them.
    skin: Option<PartTree>,
    /// For each corner, the same edge in the part beyond it, if there is one.
    pub twins: Vec<HalfEdge>,
    /// Of the cores, at unit density, and the length of their open edges.
    pub moments: Moments,
    pub perimeter: f64,
}

/// Both ends of each edge of a hull that lies in the open.
pub(super) fn open_ends<'a>(corners: &'a [Corner], rims: &'a [Rim]) -> impl Iterator<Item = Vec2> + 'a {
    let before = rims.last().into_iter().chain(rims);
    let around = corners.iter().zip(rims).zip(before);
    around.filter(|((_, own), before)| own.has_open_edge() || before.has_open_edge()).map(|((it, _), _)| it.point)
}

impl Page {
    /// It has room for so many corners.
    pub fn new(room: usize) -> Self {
        Self {
            corners: Vec::with_capacity(room),
            rims: Vec::with_capacity(room),
            starts: [0; PAGE as usize + 1],
            len: 0,
            tree: PartTree::default(),
            skin: None,
            twins: Vec::with_capacity(room),
            moments: Moments::ZERO,
            perimeter: 0.0,
        }
    }

    /// Where a part's corners lie among the page's.
    #[inline(always)]
    pub fn range(&self, part: u32) -> std::ops::Range<usize> {
        let slot = (part % PAGE) as usize;
        self.starts[slot].into()..self.starts[slot + 1].into()
    }

    /// The place of a corner in the page's lists.
    #[inline(always)]
    pub fn index(&self, edge: HalfEdge) -> usize {
        self.range(edge.part()).start + edge.corner()
    }

    /// Adds a part. Its corners that are given no rims lie in the open, and those that are given no twins have none.
    pub fn push(&mut self, corners: &[Corner], rims: &[Rim], twins: &[HalfEdge]) {
        self.corners.extend_from_slice(corners);
        self.rims.extend_from_slice(rims);
        self.rims.resize(self.corners.len(), Rim { open: Rim::WHOLE_EDGE, wedge: None });
        self.twins.extend_from_slice(twins);
        self.twins.resize(self.corners.len(), HalfEdge::NONE);
        self.len += 1;
        self.starts[usize::from(self.len)..].fill(self.corners.len() as u16);
    }

    pub fn tree_for(&self, depth: Depth) -> &PartTree {
        self.skin.as_ref().filter(|_| depth == Depth::Skin).unwrap_or(&self.tree)
    }

    /// Works out all that follows from the corners and the rims, given the number of its first part.
    pub fn index_parts(&mut self, first: u32) {
        let (mut solids, mut skins) = (Vec::with_capacity(self.len.into()), Vec::with_capacity(self.len.into()));
        (self.moments, self.perimeter) = (Moments::ZERO, 0.0);
        for part in first..first + u32::from(self.len) {
            let (corners, rims) = (&self.corners[self.range(part)], &self.rims[self.range(part)]);
            if corners.is_empty() {
                continue;
            }
            let hull = Hull { corners, radius: 0.0 };
            solids.push((hull.core_bounds(), part));
            skins.extend(rims.iter().any(Rim::has_open_edge).then(|| (Aabb::around(open_ends(corners, rims)), part)));
            self.moments = self.moments + hull.moments();
            self.perimeter += f64::from(hull.open_length(rims));
        }
        self.skin = (!self.rims.iter().all(Rim::has_open_edge)).then(|| PartTree::of_parts(skins));
        self.tree = PartTree::of_parts(solids);
    }
}
