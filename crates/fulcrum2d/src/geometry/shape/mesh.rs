//! A solid compound as a half-edge mesh.
//!
//! Its convex parts share whole edges, and each such edge knows its *twin* in the part beyond. An edge with no twin is on the
//! boundary. All else about the boundary, its rings and the wedge of solid at each corner, is found by turning about a
//! vertex from twin to twin. So some parts can be [replaced](Compound::replace) in a time that does not depend on the rest.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compound::Compound;
use super::hull::{corners_of, heading};
use super::page::{HalfEdge, PAGE, Page};
use super::tree::halve;
use super::{Corner, MAX_CORNERS, Rim, Shape};
use crate::base::each::Each;
use crate::base::math::{Aabb, Pose, bits_of};
use crate::base::wide::Real;

/// The corners of a convex part, counter-clockwise.
pub(crate) type Polygon = ArrayVec<Vec2, MAX_CORNERS>;

#[derive(Clone, Debug, Default)]
pub(super) struct Boundary {
    /// With the solid on their left.
    pub rings: Vec<Vec<Vec2>>,
    /// By page, the place of each corner among the points of the rings.
    places: Vec<Vec<u32>>,
}

impl Boundary {
    pub fn placed(&self, pose: Pose) -> Self {
        let rings = self.rings.iter().map(|ring| ring.iter().map(|&point| pose.apply(point)).collect()).collect();
        Self { rings, places: self.places.clone() }
    }
}

/// Edges that wait for their twins, by their ends.
type Unmatched = FxHashMap<[u64; 2], HalfEdge>;

impl Compound {
    pub fn edges_of(&self, part: u32) -> impl Iterator<Item = HalfEdge> + use<> {
        (0..self.corners(part).len()).map(move |corner| HalfEdge::new(part, corner))
    }

    /// The same edge in the part beyond it, unless it is on the boundary.
    pub fn twin(&self, edge: HalfEdge) -> Option<HalfEdge> {
        let page = self.page(edge.part());
        Some(page.twins[page.index(edge)]).filter(|&twin| twin != HalfEdge::NONE)
    }

    /// The next edge of the same part.
    fn after(&self, edge: HalfEdge) -> HalfEdge {
        let next = edge.corner() + 1;
        HalfEdge::new(edge.part(), if next < self.corners(edge.part()).len() { next } else { 0 })
    }

    fn before(&self, edge: HalfEdge) -> HalfEdge {
        HalfEdge::new(edge.part(), edge.corner().checked_sub(1).unwrap_or(self.corners(edge.part()).len() - 1))
    }

    pub fn ends(&self, edge: HalfEdge) -> [Vec2; 2] {
        [edge, self.after(edge)].each(|it| self.corners(it.part())[it.corner()].point)
    }

    /// Follows a ring that bounds some parts, from one of its edges. `inner` gives the twin of an edge that is between two of
    /// those parts. `visit` is given each corner on the way, and whether the ring leaves its vertex there.
    pub fn follow_ring(
        &self,
        first: HalfEdge,
        inner: impl Fn(HalfEdge) -> Option<HalfEdge>,
        mut visit: impl FnMut(HalfEdge, bool),
    ) {
        // Twins and successors are both one-to-one, so this comes back to where it began.
        let mut edge = first;
        loop {
            let twin = inner(edge);
            visit(edge, twin.is_none());
            edge = self.after(twin.unwrap_or(edge));
            if edge == first {
                return;
            }
        }
    }

    fn all_edges(&self) -> impl Iterator<Item = HalfEdge> + '_ {
        (0..self.slots()).flat_map(|part| self.edges_of(part))
    }

    /// Its rings, of which the first begin at these edges.
    fn trace(&self, firsts: &[HalfEdge]) -> Boundary {
        let mut places: Vec<Vec<u32>> = self.pages.iter().map(|page| vec![u32::MAX; page.corners.len()]).collect();
        let (mut rings, mut count) = (Vec::new(), 0);
        let spot = |edge: HalfEdge| ((edge.part() / PAGE) as usize, self.page(edge.part()).index(edge));
        for first in firsts.iter().copied().chain(self.all_edges()) {
            let (page, index) = spot(first);
            if places[page][index] != u32::MAX || self.twin(first).is_some() {
                continue;
            }
            let (mut ring, mut last) = (Vec::new(), Vec::new());
            self.follow_ring(
                first,
                |edge| self.twin(edge),
                |edge, leaves| {
                    let (page, index) = spot(edge);
                    places[page][index] = count + ring.len() as u32;
                    if leaves {
                        ring.push(self.pages[page].corners[index].point);
                        last.clear();
                    } else {
                        last.push((page, index));
                    }
                },
            );
            // The corners after the ring's last edge are at its first point.
            last.into_iter().for_each(|(page, index)| places[page][index] = count);
            count += ring.len() as u32;
            rings.push(ring);
        }
        Boundary { rings, places }
    }

    /// Has its rings come in the order of these, and begin where they do.
    pub(super) fn trace_as(&mut self, rings: &[Vec<Vec2>]) {
        let key = |ring: &Vec<Vec2>| [ring[0], ring[1]].each(bits_of);
        let mut firsts = Unmatched::default();
        firsts.extend(rings.iter().map(|ring| (key(ring), HalfEdge::NONE)));
        for edge in self.all_edges().filter(|&edge| self.twin(edge).is_none()) {
            firsts.entry(self.ends(edge).each(bits_of)).and_modify(|first| *first = edge);
        }
        let firsts: Vec<_> = rings.iter().map(|ring| firsts[&key(ring)]).filter(|&it| it != HalfEdge::NONE).collect();
        self.boundary = self.trace(&firsts).into();
    }

    fn boundary(&self) -> &Boundary {
        self.boundary.get_or_init(|| self.trace(&[]))
    }

    /// A solid's rings, with the solid on their left.
    pub fn rings(&self) -> &[Vec<Vec2>] {
        &self.boundary().rings
    }

    /// The place of a solid's corner among the points of its rings, unless it is inside.
    pub(super) fn place_of(&self, edge: HalfEdge) -> Option<u32> {
        let index = self.page(edge.part()).index(edge);
        Some(self.boundary().places[(edge.part() / PAGE) as usize][index]).filter(|&place| place != u32::MAX)
    }

    fn corner_mut(&mut self, edge: HalfEdge) -> (&mut HalfEdge, &mut Rim) {
        let page = Arc::make_mut(&mut self.pages[(edge.part() / PAGE) as usize]);
        let index = page.index(edge);
        (&mut page.twins[index], &mut page.rims[index])
    }

    /// Makes an edge the twin of one that waits for it, if any does.
    fn link(&mut self, edge: HalfEdge, waiting: &mut Unmatched) -> bool {
        let [from, to] = self.ends(edge).each(bits_of);
        let Some(twin) = waiting.remove(&[to, from]) else { return false };
        for [one, other] in [[edge, twin], [twin, edge]] {
            let (twin, rim) = self.corner_mut(one);
            (*twin, rim.open) = (other, Rim::HIDDEN_EDGE);
        }
        true
    }

    /// The same, or else has it wait.
    fn offer(&mut self, edge: HalfEdge, waiting: &mut Unmatched) {
        if !self.link(edge, waiting) {
            waiting.insert(self.ends(edge).each(bits_of), edge);
        }
    }

    /// Finds the twins of the edges whose rims say that they have one.
    pub(super) fn link_hidden_edges(&mut self) {
        let is_hidden = |edge: &HalfEdge| !self.rims(edge.part())[edge.corner()].has_open_edge();
        let (hidden, mut waiting) = (self.all_edges().filter(is_hidden).collect::<Vec<_>>(), Unmatched::default());
        hidden.into_iter().for_each(|edge| self.offer(edge, &mut waiting));
    }

    /// Lists the corners around a vertex that the solid joins to one, and returns the wedge that they fill.
    fn fan_at(&self, corner: HalfEdge, fan: &mut Vec<HalfEdge>) -> Option<[Vec2; 2]> {
        let (mut leaving, mut arriving) = (corner, self.before(corner));
        fan.push(corner);
        while let Some(twin) = self.twin(leaving) {
            leaving = self.after(twin);
            if leaving == corner {
                return None;
            }
            fan.push(leaving);
        }
        while let Some(twin) = self.twin(arriving) {
            fan.push(twin);
            arriving = self.before(twin);
        }
        let ([point, after], [before, _]) = (self.ends(leaving), self.ends(arriving));
        let (forward, back) = (heading(point, after), heading(point, before));
        (forward.perp_dot(back) > 0.0).then_some([forward, back])
    }

    /// Numbers for so many new parts, in pages that have lost parts if they have room, since those lie in the same place.
    fn vacancies(&self, removed: &[u32], count: usize) -> Vec<u32> {
        let is_vacant = |part: &u32| *part >= self.slots() || self.corners(*part).is_empty();
        let mut near: Vec<u32> = removed.iter().map(|part| part / PAGE).collect();
        near.dedup();
        let is_empty = |&page: &u32| self.pages.get(page as usize).is_none_or(|page| page.corners.is_empty());
        let slots = |page: u32| page * PAGE..(page + 1) * PAGE;
        let others = near.into_iter().chain((0..).filter(is_empty)).flat_map(slots).filter(is_vacant);
        removed.iter().copied().chain(others).take(count).collect()
    }

    /// Rebuilds a page without some parts and with others, both in rising order.
    fn rewrite_page(&mut self, index: u32, removed: &[u32], added: &[(u32, &Polygon)]) {
        self.pages.resize_with(self.pages.len().max(index as usize + 1), || Arc::new(Page::new(0)));
        let (old, mut added) = (&self.pages[index as usize], added.iter().peekable());
        let mut page = Page::new(old.corners.len() + 5 * added.len());
        let mut part = index * PAGE;
        while part < index * PAGE + u32::from(old.len) || added.peek().is_some() {
            match added.next_if(|(at, _)| *at == part) {
                Some((_, ring)) => page.push(&corners_of(ring).collect::<ArrayVec<Corner, MAX_CORNERS>>(), &[], &[]),
                None => {
                    let kept = if removed.binary_search(&part).is_ok() { 0..0 } else { old.range(part) };
                    page.push(&old.corners[kept.clone()], &old.rims[kept.clone()], &old.twins[kept]);
                }
            }
            part += 1;
        }
        self.pages[index as usize] = Arc::new(page);
    }

    /// This solid with some parts, in rising order, replaced by the parts of some *faces*. Edges that coincide become twins,
    /// unless they are in two different faces: those are the sides of a crack. The other parts keep their numbers.
    pub fn replace(&self, removed: &[u32], faces: &[Vec<Polygon>]) -> Replacement {
        let (compound, added, changed, pages) = self.replace_unfinished(removed, faces);
        let is_empty = compound.pages.iter().all(|page| page.corners.is_empty());
        let shape = (!is_empty).then(|| compound.finish(&|page| pages.binary_search(&page).is_ok(), None));
        Replacement { shape, added, changed }
    }

    /// Also returns the new parts, the parts whose rims changed, and the pages that must be indexed again.
    fn replace_unfinished(&self, removed: &[u32], faces: &[Vec<Polygon>]) -> (Self, Vec<u32>, Vec<u32>, Vec<u32>) {
        let (mut new, polygons) = (Self::default(), faces.iter().flatten().collect::<Vec<_>>());
        new.pages.clone_from(&self.pages);
        let (mut added, mut numbers) = (vec![0; polygons.len()], self.vacancies(removed, polygons.len()));
        numbers.sort_unstable();
        let placed: Vec<_> = numbers.into_iter().zip(in_pages(&polygons)).collect();
        placed.iter().for_each(|&(part, index)| added[index as usize] = part);
        let placed: Vec<_> = placed.into_iter().map(|(part, index)| (part, polygons[index as usize])).collect();
        let mut pages: Vec<u32> = removed.iter().chain(&added).map(|part| part / PAGE).collect();
        sort_and_dedup(&mut pages);
        for &page in &pages {
            let [from, to] = [page, page + 1].each(|page| placed.partition_point(|it| it.0 < page * PAGE));
            new.rewrite_page(page, removed, &placed[from..to]);
        }

        let beyond = removed.iter().flat_map(|&part| self.edges_of(part)).filter_map(|edge| self.twin(edge));
        let shore: Vec<_> = beyond.filter(|edge| removed.binary_search(&edge.part()).is_err()).collect();
        let (mut outside, mut inside, mut parts) = (Unmatched::default(), Unmatched::default(), &added[..]);
        for &edge in &shore {
            let (twin, rim) = new.corner_mut(edge);
            (*twin, rim.open) = (HalfEdge::NONE, Rim::WHOLE_EDGE);
            outside.insert(self.ends(edge).each(bits_of), edge);
        }
        for face in faces {
            inside.clear();
            for &part in parts.split_off(..face.len()).unwrap_or_default() {
                for edge in new.edges_of(part) {
                    if outside.is_empty() || !new.link(edge, &mut outside) {
                        new.offer(edge, &mut inside);
                    }
                }
            }
        }
        pages.extend(shore.iter().filter(|&&edge| new.twin(edge).is_none()).map(|edge| edge.part() / PAGE));
        sort_and_dedup(&mut pages);

        let mut corners: Vec<_> = added.iter().flat_map(|&part| new.edges_of(part)).collect();
        corners.extend(shore.iter().flat_map(|&edge| [edge, self.after(edge)]));
        let mut changed = added.clone();
        new.renew_wedges(&corners, &mut changed);
        sort_and_dedup(&mut changed);
        (new, added, changed, pages)
    }

    /// Brings up to date the wedges at the vertices of some corners, and lists the parts in which any has changed.
    fn renew_wedges(&mut self, corners: &[HalfEdge], changed: &mut Vec<u32>) {
        let (mut done, mut fan) = (FxHashSet::default(), Vec::new());
        done.reserve(corners.len());
        for &corner in corners {
            let wedge = if done.contains(&corner) { continue } else { self.fan_at(corner, &mut fan) };
            for corner in fan.drain(..) {
                done.insert(corner);
                if self.rims(corner.part())[corner.corner()].wedge != wedge {
                    self.corner_mut(corner).1.wedge = wedge;
                    changed.push(corner.part());
                }
            }
        }
    }
}

fn sort_and_dedup(numbers: &mut Vec<u32>) {
    numbers.sort_unstable();
    numbers.dedup();
}

/// The indices of some polygons, in an order in which each page of them lies close together.
fn in_pages(polygons: &[&Polygon]) -> Vec<u32> {
    fn arrange(parts: &mut [(Aabb, u32)]) {
        if parts.len() > PAGE as usize {
            let middle = (parts.len() / 2).next_multiple_of(PAGE as usize);
            halve(parts, middle);
            <[_; 2]>::from(parts.split_at_mut(middle)).each(arrange);
        }
    }
    let mut parts: Vec<_> = polygons.iter().map(|polygon| Aabb::around(polygon.iter().copied())).zip(0..).collect();
    arrange(&mut parts);
    let mut order: Vec<u32> = parts.into_iter().map(|part| part.1).collect();
    // The standard library does not promise in what order it leaves each half.
    order.chunks_mut(PAGE as usize).for_each(<[u32]>::sort_unstable);
    order
}

/// What [`Compound::replace`] makes.
#[derive(Clone)]
pub(crate) struct Replacement {
    /// `None` if no part is left.
    pub shape: Option<Shape>,
    /// The number of each new part, face by face.
    pub added: Vec<u32>,
    /// The same with the parts whose rims have changed, in rising order.
    pub changed: Vec<u32>,
}

/// A solid of some convex parts, of which there must be one at least. If its rings are given, it keeps their order.
pub(crate) fn solid(parts: Vec<Polygon>, rings: &[Vec<Vec2>]) -> Shape {
    let mut compound = Compound::default().replace_unfinished(&[], &[parts]).0;
    if !rings.is_empty() {
        compound.trace_as(rings);
    }
    compound.finish(&|_| true, thickness_of(rings))
}

/// The area of some rings over their length, which does not depend on how they were split into parts.
fn thickness_of(rings: &[Vec<Vec2>]) -> Option<f32> {
    let origin = *rings.first()?.first()?;
    let edges = || rings.iter().flat_map(|ring| ring.iter().copied().zip(ring.iter().copied().cycle().skip(1)));
    let area: f64 = edges().map(|(a, b)| f64::from((a - origin).perp_dot(b - a)) * 0.5).sum();
    Some(((area / edges().map(|(a, b)| f64::from(a.distance(b))).sum::<f64>()) as f32).floored(0.0))
}
